/* What the files of the abilities module share. It uses only Troupe's public headers.
 *
 * All that a game would miss lies in reflected properties, so clones, saves and reloads need almost
 * no code here. TrpAbilities holds only what can be worked out again.
 *
 * A callback can do anything. So each change is made whole before anyone is told of it, and no
 * pointer into an array is kept across a callback. */
#ifndef TRP_ABILITIES_INTERNAL_H
#define TRP_ABILITIES_INTERNAL_H

#include <troupe/abilities.h>
#include <troupe/extension.h>

/* Two moments of an actor's clock that are this near count as one. */
#define TRP_SAME_MOMENT 1e-6

/* What a name means on a class. `property` is NULL if it is no attribute there. */
typedef struct TrpAttributeInfo {
    const TrpClass *cls;
    const char *name;
    const TrpProperty *property;
    bool limits_others;
} TrpAttributeInfo;

/* What is asked of an effect's class all the time. `effect` is NULL if the class is missing. */
typedef struct TrpEffectInfo {
    const TrpClass *cls;
    const TrpGameplayEffect *effect;
    double duration, period; /* infinite if it has no end, or no period */
    uint32_t held_modifiers; /* how many count towards current values: all or none */
    bool is_constant;        /* every amount is, and is finite */
} TrpEffectInfo;

/* An attribute of one object. Zeroed, it is none. */
typedef struct TrpAttributeAt {
    TrpObject *object;
    const TrpProperty *property;
    bool limits_others;
} TrpAttributeAt;

typedef struct TrpAttributeChange {
    const TrpProperty *property;
    float before, after;
} TrpAttributeChange;

/* An actor's AbilitySystem has something to do at `time`, on the world's clock. */
typedef struct TrpWake {
    double time;
    uint64_t turn;
    TrpAbilitySystemRef system;
} TrpWake;

/* The module's state in one world. */
typedef struct TrpAbilities {
    TrpWorld *world;
    TRP_ARRAY(TrpWake) wakes;                 /* a heap */
    TRP_ARRAY(TrpAttributeChange) changes;    /* a stack of those that are yet to be told */
    TRP_ARRAY(TrpGameplayAbilityRef) watched; /* active until their waits are over */
    TRP_ARRAY(TrpAbilitySystemRef) restored;
    TRP_ARRAY(TrpCue) cues;
    TrpTags scratch; /* these two are working space */
    TRP_ARRAY(TrpWake) sorted;
    uint32_t cues_taken;
    uint32_t depth;
    uint64_t turns;
    double slack; /* how early a thing may fall due, so that rounding costs it no frame */
    bool is_waking, is_stopped, is_in_cue, is_reloading;
    struct {
        TrpAttributeInfo attributes[256];
        TrpEffectInfo effects[256];
    } known; /* caches, which a reload empties */
} TrpAbilities;

/* One application of an effect, or one of its periods. */
typedef struct TrpApplication {
    TrpAbilities *abilities;
    const TrpGameplayEffect *effect;
    TrpActor *target;
    TrpActorRef source;
    float value;
    int stacks;
    float *inputs; /* for each modifier, what its `from` gave */
} TrpApplication;

/* The sums of the formula. Start with TRP_NO_MODIFIERS. */
typedef struct TrpFormula {
    double add, percent, product, add_final, override;
    bool is_overridden;
} TrpFormula;
#define TRP_NO_MODIFIERS ((TrpFormula){.product = 1})

typedef struct TrpLimits {
    double low, high;
} TrpLimits;

TRP_INLINE size_t trp_cache_slot(uintptr_t key) {
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 56);
}

TRP_INLINE const TrpClass *trp_class_if_alive(const void *object) {
    return trp_class_of(TrpObject, (const TrpObject *)object).cls;
}

/* On a client, a replicated actor's effects and abilities only follow the server's. */
TRP_INLINE bool trp_follows_server(const void *object) {
    const TrpObject *base = object;
    return !trp_has_authority(base) && trp_is_replica(base);
}

TRP_INLINE TrpGameplayAttribute *trp_attribute_value(TrpAttributeAt at) {
    return (TrpGameplayAttribute *)(void *)((char *)at.object + at.property->offset);
}

/* Unlike a requirement, an empty query that picks things out picks none. */
TRP_INLINE bool trp_query_picks(TrpQuery query, const TrpTags *tags) {
    return query.compiled && trp_query_matches(query, tags);
}

/* ---- system.c ---- */

extern const TrpSystem trp_abilities_system;

/* NULL for NULL, a destroyed object or a default one. */
TrpAbilities *trp_abilities_of(const void *object);
/* Stand around whatever calls the game back. The first gives NULL if `call` cannot be made now,
 * and the second takes that. */
TrpAbilities *trp_abilities_enter(const void *object, const char *call);
void trp_abilities_leave(TrpAbilities *abilities);
/* Makes room for one more item in a list of TrpAbilities. False with an error. */
bool trp_abilities_grow(TrpAbilities *abilities, TrpArray *list, size_t item_size);
#define trp_abilities_push(abilities, list, ...) \
    (((list)->count < (list)->capacity || \
      trp_abilities_grow(abilities, &(list)->any, sizeof *(list)->items)) && \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* ---- attributes.c. A `name` must last as long as the registry. ---- */

bool trp_is_attribute(const TrpProperty *property);
TrpAttributeAt trp_attribute_find(TrpAbilities *abilities, const TrpActor *actor, const char *name);
/* For any text, with a warning if there is none. */
TrpAttributeAt trp_attribute_require(const TrpActor *actor, const char *name);
TrpGameplayAttribute trp_attribute_read(TrpAbilities *abilities, TrpAttributeAt at);
/* Whether the modifier is one of that attribute. */
bool trp_modifies(TrpAbilities *abilities, const TrpModifier *modifier, TrpAttributeAt at);
void trp_formula_add(TrpFormula *formula, const TrpModifier *modifier, float input, int stacks);
double trp_formula_result(const TrpFormula *formula, double base);
/* `system` is the actor's, or NULL. */
TrpLimits trp_attribute_limits(TrpAbilities *abilities, const TrpAbilitySystem *system,
                               TrpAttributeAt at);
/* Works out these attributes and those that they limit, and adds what changed to `changes`. */
void trp_attributes_update(TrpAbilities *abilities, const TrpAbilitySystem *system,
                           const TrpAttributeAt *list, uint32_t count);
/* The same for every attribute of an actor and its components, telling nobody. */
void trp_attributes_refresh(TrpAbilities *abilities, TrpActor *actor);
/* The same, but it lists the changes for trp_attributes_tell. */
void trp_attributes_update_all(TrpAbilities *abilities, TrpActor *actor);
/* Tells the listeners of the changes from `first` on, and takes those off the stack. */
void trp_attributes_tell(TrpAbilities *abilities, TrpActor *actor, uint32_t first,
                         TrpGameplayEffectClass effect, TrpActorRef source);

/* ---- amounts.c ---- */

/* NULL unless the effect has such a function, with the right signature. */
const TrpFunction *trp_amount_function(const TrpClass *effect, const char *name);
/* Gives `otherwise` if there is nothing to read. It may call the game. */
float trp_input_read(const TrpApplication *application, const TrpModifier *modifier,
                     float otherwise);
/* Fills `inputs`, which may call the game. `earlier` is NULL, or the effect as it is active: what
 * it captured stands in for a source that is gone. False, with a warning, if one is not finite. */
bool trp_inputs_read(TrpApplication *application, const TrpActiveEffect *earlier);
/* These two give false with an error. */
bool trp_input_capture(TrpAbilitySystem *system, TrpActiveEffect *active,
                       const TrpModifier *modifier, float input);
bool trp_inputs_capture(const TrpApplication *application, TrpAbilitySystem *system,
                        TrpActiveEffect *active);
/* NULL if nothing was captured for that modifier, and NaN if a patch added it and there was nothing
 * to read. It then does not count. */
const float *trp_captured_input(const TrpActiveEffect *active, const TrpModifier *modifier);
/* What an instant application would make of that attribute's base, before its limits. */
double trp_base_after(const TrpApplication *application, TrpAttributeAt at);

/* ---- effects.c ---- */

TRP_INLINE TrpGameplayEffectClass trp_effect_class(const TrpGameplayEffect *effect) {
    return trp_class_of(TrpGameplayEffect, effect);
}

TrpEffectInfo trp_effect_look_up(TrpGameplayEffectClass cls);

/* It lasts until the next call. */
TRP_INLINE const TrpEffectInfo *trp_effect_info(TrpAbilities *abilities,
                                                TrpGameplayEffectClass cls) {
    TrpEffectInfo *info = &abilities->known.effects[trp_cache_slot((uintptr_t)cls.cls)];
    if (info->cls != cls.cls || !info->effect) {
        *info = trp_effect_look_up(cls);
    }
    return info;
}

/* Whether its modifiers count towards current values, and leave bases alone. */
TRP_INLINE bool trp_effect_is_held(const TrpGameplayEffect *effect) {
    return effect->duration != 0 && !(effect->period > 0);
}

bool trp_effect_matches(TrpAbilities *abilities, const TrpGameplayEffect *effect, TrpQuery query);
/* trp_apply_effect_from. A held stack is counted apart, and is for trp_effect_release to remove. */
TrpEffectHandle trp_effect_apply(TrpActor *target, TrpGameplayEffectClass effect, TrpActor *source,
                                 float value, bool is_hold);
void trp_effect_release(TrpWorld *world, TrpEffectHandle handle, int stacks);
/* Ends the held stacks that no ability will take back, as a clone has. `system` may be NULL. */
void trp_release_lost_holds(TrpAbilitySystem *system);
/* For effects that a scene or prefab was written with, whose times are another world's. */
void trp_effects_restart(TrpAbilitySystem *system);
/* Brings its stacks and its period in line with its class. */
void trp_effect_fit_patch(const TrpAbilitySystem *system, TrpActiveEffect *active);
/* These three call the game, and take an index into the system's effects. */
void trp_effect_act(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index);
void trp_effect_capture_missing(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index);
void trp_effect_end(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index);

/* ---- schedule.c ---- */

double trp_clock_now(const TrpAbilitySystem *system);
void trp_clock_follow_scale(TrpAbilities *abilities, TrpAbilitySystem *system);
/* The time to note for an effect that starts now. */
double trp_clock_start(const TrpAbilities *abilities, const TrpAbilitySystem *system,
                       const TrpGameplayEffect *effect);
double trp_effect_period(const TrpGameplayEffect *effect);
double trp_effect_ends(const TrpActiveEffect *active, const TrpGameplayEffect *effect);
void trp_schedule_effect(TrpAbilities *abilities, TrpAbilitySystem *system,
                         const TrpActiveEffect *active);
void trp_schedule_all(TrpAbilities *abilities, TrpAbilitySystem *system);
void trp_schedule_at(TrpAbilities *abilities, TrpAbilitySystem *system, double time);
void trp_schedule_run(TrpAbilities *abilities, float dt);

/* ---- granted_tags.c ---- */

/* The class of an active effect or ability that grants exactly that tag, or NULL. */
const TrpClass *trp_granter_of(TrpAbilities *abilities, const TrpAbilitySystem *system, TrpTag tag);
/* Pushes or pops those of these tags, or of all, whose granters have come or gone. */
void trp_tags_settle(TrpAbilities *abilities, TrpAbilitySystem *system, const TrpTags *tags);
void trp_tags_settle_all(TrpAbilities *abilities, TrpAbilitySystem *system);

/* ---- ability.c ---- */

/* Ends each of the actor's abilities whose waits are over, and starts those that repeat. */
void trp_abilities_finish(TrpActor *actor);
/* Lists the ability among the `watched`, if it waits or repeats. */
void trp_ability_watch(TrpGameplayAbility *ability);
/* Schedules that for the actors which need it. */
void trp_abilities_watch(TrpAbilities *abilities);

/* ---- cues.c ---- */

/* What a server tells its clients of a cue that plays once. */
typedef struct TrpCueNotice {
    TrpTag tag;
    TrpActorRef source;
    TrpVec3 position;
} TrpCueNotice;
TRP_TYPE(TrpCueNotice);

void trp_cues_hear_server(TrpWorld *world, void *state, TrpActor *target, const void *notice);

/* The first is for trp_take_cue, the second for the listeners, and the third does both. */
void trp_cues_queue(TrpAbilities *abilities, const TrpActor *target, const TrpTags *tags,
                    TrpCuePhase phase, TrpActorRef source);
void trp_cues_tell(TrpAbilities *abilities, TrpActor *target, const TrpTags *tags,
                   TrpCuePhase phase, TrpActorRef source);
void trp_cues_send(TrpAbilities *abilities, TrpActor *target, const TrpTags *tags,
                   TrpCuePhase phase, TrpActorRef source);
void trp_cues_drop_old(TrpAbilities *abilities);

/* ---- refusals.c. `why` may be NULL, and otherwise gets the reason. ---- */

typedef enum TrpRefusal {
    TRP_ACCEPTED,
    TRP_REFUSED,       /* by a rule of the game */
    TRP_REFUSED_BROKEN /* by a mistake, which deserves a warning */
} TrpRefusal;

TrpRefusal trp_effect_refusal(const TrpApplication *application, TrpBuffer *why);
bool trp_ability_is_refused(TrpAbilities *abilities, const TrpGameplayAbility *ability,
                            TrpBuffer *why);

/* ---- explain.c, check.c, nodes.c ---- */

void trp_explain_number(TrpBuffer *text, const void *object, double number);
void trp_explain_seconds(TrpBuffer *text, const void *object, double seconds);
void trp_abilities_explain(TrpWorld *world, void *state, const TrpObject *object, TrpBuffer *text);
bool trp_abilities_check(const TrpClass *prefab, TrpLocation location);
bool trp_register_ability_nodes(TrpRegistry *registry);

#endif
