/* Attributes, effects, abilities and cues. docs/abilities.md has the manual.
 *
 * This is an optional library: link troupe::abilities. A call on NULL or a destroyed object does
 * nothing and gives zero. Any callback may destroy any object. Seconds are the actor's own, under
 * its time scale. None of these calls is for a parallel tick, which may read attributes' fields. */
#ifndef TROUPE_ABILITIES_H
#define TROUPE_ABILITIES_H

#include <troupe/events.h>
#include <troupe/query.h>
#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

enum {
    TRP_MAX_MODIFIERS = 64,   /* of one effect */
    TRP_MAX_EFFECT_DEPTH = 32 /* effects and abilities that set one another off */
};

/* Call one of these before opening a project or a pack. The first turns the module on. The second
 * leaves that to the project's <use name="abilities"/>. */
TRP_API bool trp_register_abilities(TrpRegistry *registry);
TRP_API bool trp_offer_abilities(TrpRegistry *registry);

TRP_LIBRARY_CLASS(TrpGameplayEffect, TrpObject);
TRP_LIBRARY_CLASS(TrpGameplayAbility, TrpComponent);
TRP_LIBRARY_CLASS(TrpAbilitySystem, TrpComponent);

/* ---- Attributes ---- */

/* A property of an actor or a component. Read it directly. Change it by an effect, or set its base
 * with trp_set_attribute or trp_set. */
typedef struct TrpGameplayAttribute {
    float base, current;
} TrpGameplayAttribute;
TRP_LIBRARY_TYPE(TrpGameplayAttribute);

/* For a class's `defaults`. */
#define TRP_ATTRIBUTE(value) TRP_LITERAL_(TrpGameplayAttribute, value, value)

/* These look on the actor and then on its components, and warn if none has the attribute. */
#define trp_attribute(actor, name) trp_attribute_(TRP_UP_(TrpActor, actor), name)
#define trp_set_attribute(actor, name, base) \
    trp_set_attribute_(TRP_UP_(TrpActor, actor), name, base)
/* Appends how its value comes about. */
#define trp_attribute_explain(actor, name, text) \
    trp_attribute_explain_(TRP_UP_(TrpActor, actor), name, text)

/* An actor and its components hear of each change to a current value, if they implement this.
 * `effect` and `source` are the cause, and are null if the base was set directly. */
#define TRP_ATTRIBUTE_CHANGE_ \
    (TrpString, attribute), (float, before), (float, after), (TrpGameplayEffectClass, effect), \
        (TrpActorRef, source)
#define TrpAttributeListener_FUNCTIONS (void, attribute_changed, TRP_ATTRIBUTE_CHANGE_)
TRP_EXPORTED_INTERFACE(TRP_API, TrpAttributeListener);

/* ---- Effects ---- */

/* current = (base + sum of Add) * (1 + sum of Percent / 100) * product of Multiply
 *           + sum of AddFinal, or else the newest Override. */
typedef enum TrpModifierOperation {
    TRP_MODIFY_ADD,
    TRP_MODIFY_PERCENT,
    TRP_MODIFY_MULTIPLY,
    TRP_MODIFY_ADD_FINAL,
    TRP_MODIFY_OVERRIDE
} TrpModifierOperation;
TRP_LIBRARY_TYPE(TrpModifierOperation);

typedef enum TrpAmountFrom {
    TRP_FROM_CONSTANT,
    TRP_FROM_SOURCE, /* these two: the current value of the attribute `of` */
    TRP_FROM_TARGET,
    TRP_FROM_CALLER,
    /* The effect's function `of`. It gives a float, and takes these or the first few of them:
     * (TrpActorRef, target), (TrpActorRef, source), (float, value). */
    TRP_FROM_FUNCTION
} TrpAmountFrom;
TRP_LIBRARY_TYPE(TrpAmountFrom);

typedef struct TrpModifier {
    TrpString attribute;
    TrpModifierOperation operation;
    float amount; /* unless it is from a constant: a factor, for which 0 means 1 */
    TrpAmountFrom from;
    TrpString of;
} TrpModifier;
TRP_LIBRARY_TYPE(TrpModifier);

/* Never spawned: extend it in a prefab or in C. The last three queries match nothing while they
 * are empty. A query on effects sees their `tags` and `grants`. */
struct TrpGameplayEffect {
    TRP_EXTENDS(TrpGameplayEffect, TrpObject);
    double duration; /* 0 is instant; below 0 lasts until it is removed */
    double period;   /* above 0: acts as an instant one at the end of each period */
    int max_stacks;
    TRP_ARRAY(TrpModifier) modifiers;
    TrpTags grants; /* to the target, while it lasts */
    TrpTags cues;
    TrpTags tags;         /* of the effect itself */
    TrpQuery requirement; /* on the target's tags; `requires` in files */
    TrpQuery immune_to;   /* the effects that are refused while this one lasts */
    TrpQuery removes;     /* the effects that applying this one removes */
    TrpQuery cancels;     /* the abilities that it cancels */
};

/* Stands for an effect on one actor, with all its stacks. Keep it in a reflected property, and it
 * holds through clones, saves and reloads. */
typedef struct TrpEffectHandle {
    TrpAbilitySystemRef system;
    uint32_t number;
    bool applied; /* false if it was refused */
} TrpEffectHandle;
TRP_LIBRARY_TYPE(TrpEffectHandle);

/* Applies it whole or not at all. A missing attribute or function draws a warning; a requirement or
 * an immunity refuses it quietly. `source` may be NULL, and `value` is for TRP_FROM_CALLER. */
#define trp_apply_effect_from(target, effect, source, value) \
    trp_apply_effect_(TRP_UP_(TrpActor, target), TRP_EFFECT_(effect), TRP_UP_(TrpActor, source), \
                      value)
#define trp_apply_effect(target, effect) trp_apply_effect_from(target, effect, NULL, 0)
/* Appends why it would be refused. False, appending nothing, if it would not. */
#define trp_effect_explain(target, effect, source, text) \
    trp_effect_explain_(TRP_UP_(TrpActor, target), TRP_EFFECT_(effect), TRP_UP_(TrpActor, source), \
                        text)

/* False if it has ended already. 0 stacks means all; otherwise held ones go last. */
#define trp_remove_effect(context, handle) trp_remove_effect_(trp_world(context), handle, 0)
#define trp_remove_effect_stacks(context, handle, stacks) \
    trp_remove_effect_(trp_world(context), handle, stacks)
/* These give how many effects they removed. A class stands for its subclasses too. */
#define trp_remove_effects(target, effect) \
    trp_remove_effects_(TRP_UP_(TrpActor, target), TRP_EFFECT_(effect))
#define trp_remove_effects_matching(target, query) \
    trp_remove_effects_matching_(TRP_UP_(TrpActor, target), query)

#define trp_effect_stacks(target, effect) \
    trp_effect_stacks_(TRP_UP_(TrpActor, target), TRP_EFFECT_(effect))
/* In seconds: 0 if the actor lacks it, and infinite if it lasts until it is removed. */
#define trp_effect_remaining(target, effect) \
    trp_effect_remaining_(TRP_UP_(TrpActor, target), TRP_EFFECT_(effect))

/* ---- Abilities ---- */

/* The library's own. Clones and saves keep it, but it is false in what a scene or prefab makes. */
typedef struct TrpLiveFlag {
    bool is_set;
} TrpLiveFlag;
TRP_LIBRARY_TYPE(TrpLiveFlag);

/* `source` and `value` are those of the event that started it; otherwise they are null and 0. */
#define TrpGameplayAbility_FUNCTIONS \
    (bool, can_activate), (void, activate, (TrpActorRef, source), (float, value)), \
        (void, released), (void, ended, (bool, cancelled))
TRP_OVERRIDABLE(TrpGameplayAbility);

/* A component, which its actor has for as long as it is granted. It is active from `activate` until
 * its graphs have no waits left. A query on abilities sees their `tags`. */
struct TrpGameplayAbility {
    TRP_EXTENDS(TrpGameplayAbility, TrpComponent);
    TrpTags tags;
    /* It starts at this input action, at this event, or when its actor gains this tag. */
    TrpTag on_input, on_event, on_tag;
    bool repeats;         /* it starts again for as long as its input is held */
    bool until_ended;     /* it stays active until trp_end_ability */
    TrpQuery requirement; /* on its actor's tags; `requires` in files */
    TrpQuery blocks;      /* the abilities that cannot start while it is active */
    TrpQuery cancels;     /* those that it cancels as it starts */
    TrpTags grants;       /* to its actor, while it is active */
    TrpGameplayEffectClass cost;
    double cooldown; /* seconds from one start to the next */

    bool is_active;    /* this and the rest are the library's to change */
    TrpString refusal; /* why the last try failed, if it did */
    double started_;   /* on its AbilitySystem's clock */
    TRP_ARRAY(TrpEffectHandle) held_;
    TrpLiveFlag has_started_;
    bool is_repeating_;
    bool is_watched_, was_cancelled_;
    uint32_t runs_;
};

/* Gives the actor's ability of exactly that class, which is spawned if need be. */
#define trp_grant_ability(actor, ability) \
    ((TRP_TYPE_OF_((ability).type_))trp_grant_ability_(TRP_UP_(TrpActor, actor), \
                                                       TRP_ABILITY_(ability)))
/* Cancels and destroys it. False if the actor lacks it. */
#define trp_revoke_ability(actor, ability) \
    trp_revoke_ability_(TRP_UP_(TrpActor, actor), TRP_ABILITY_(ability))

/* Whether it started. */
#define trp_activate_ability(ability) trp_activate_ability_(TRP_UP_(TrpGameplayAbility, ability))
/* Tries each that has the tag, and gives how many started. */
#define trp_activate_abilities(actor, tag) trp_activate_abilities_(TRP_UP_(TrpActor, actor), tag)
/* The same for each whose `on_event` the tag matches. */
#define trp_send_ability_event(actor, tag, source, value) \
    trp_send_ability_event_(TRP_UP_(TrpActor, actor), tag, TRP_UP_(TrpActor, source), value)

/* Both end its waits and take back its tags and held effects. Cancelling also clears its timers. */
#define trp_end_ability(ability) trp_end_ability_(TRP_UP_(TrpGameplayAbility, ability), false)
#define trp_cancel_ability(ability) trp_end_ability_(TRP_UP_(TrpGameplayAbility, ability), true)
#define trp_cancel_abilities(actor, query) trp_cancel_abilities_(TRP_UP_(TrpActor, actor), query)
/* Applies an effect from an active ability's actor, until the ability ends. */
#define trp_hold_effect(ability, target, effect, value) \
    trp_hold_effect_(TRP_UP_(TrpGameplayAbility, ability), TRP_UP_(TrpActor, target), \
                     TRP_EFFECT_(effect), value)

#define trp_cooldown_remaining(ability) \
    trp_cooldown_remaining_(TRP_UP_(TrpGameplayAbility, ability))
/* Appends why it cannot start now. False, appending nothing, if it can. */
#define trp_ability_explain(ability, text) \
    trp_ability_explain_(TRP_UP_(TrpGameplayAbility, ability), text)

/* ---- Cues ---- */

typedef enum TrpCuePhase { TRP_CUE_PLAYED, TRP_CUE_STARTED, TRP_CUE_ENDED } TrpCuePhase;
TRP_LIBRARY_TYPE(TrpCuePhase);

typedef struct TrpCue {
    TrpTag tag;
    TrpCuePhase phase;
    TrpActorRef target, source;
    TrpVec3 position; /* the target's, which may be gone by now */
    uint64_t frame;
} TrpCue;

/* On a client it does nothing for a replicated actor, whose cues come from the server. */
#define trp_play_cue(target, tag, source) \
    trp_play_cue_(TRP_UP_(TrpActor, target), tag, TRP_UP_(TrpActor, source))
/* Takes the oldest cue that is left. Call it until it gives false, after each frame: the next two
 * drop them. They are in no save and no hash. */
TRP_API bool trp_take_cue(TrpWorld *world, TrpCue *cue);

/* The target and its components hear a cue at once, if they implement this. Meanwhile the calls
 * that change effects and abilities are errors. */
#define TrpCueListener_FUNCTIONS \
    (void, cue, (TrpTag, tag), (TrpCuePhase, phase), (TrpActorRef, source))
TRP_EXPORTED_INTERFACE(TRP_API, TrpCueListener);

/* ---- The component that holds an actor's effects ---- */

typedef struct TrpCapturedAmount {
    uint32_t key; /* a hash of the modifier's `from` and `of` */
    float value;
} TrpCapturedAmount;

typedef struct TrpActiveEffect {
    TrpGameplayEffectClass effect; /* null while its class is missing from the build */
    TrpActorRef source;
    double started, acted; /* on the component's clock: its last application, and last period */
    uint32_t number;
    int stacks;
    int holds;   /* how many stacks abilities will take back */
    int surplus; /* stacks past `max_stacks`, which holds have caused and which do not count */
    float value;
    float period; /* as it was, to tell when a patch changes it */
    TRP_ARRAY(TrpCapturedAmount) captured;
} TrpActiveEffect;

TRP_EVENT(TrpAttributeChanged, TRP_ATTRIBUTE_CHANGE_);
TRP_EVENT(TrpAbilityEvent, (TrpTag, tag), (TrpActorRef, source), (float, value));

/* An actor gains one when it first needs it. Put one in a prefab to set `immune_to`. */
struct TrpAbilitySystem {
    TRP_EXTENDS(TrpAbilitySystem, TrpComponent);
    TRP_ARRAY(TrpActiveEffect) effects; /* oldest first; only read them */
    TrpAttributeChanged on_attribute_changed;
    TrpQuery immune_to;

    /* The actor's own clock read `clock_` at the world's time `since_`, and runs at `rate_`. */
    double clock_, since_;
    float rate_;
    uint32_t last_number_;
    double queued_;
    uint64_t turn_;
    bool has_finished_ability_;
    TrpLiveFlag has_applied_;
    TrpTags pushed_;

    TrpAbilityEvent on_ability_event;
    TrpTags cued_; /* on a client: the cues that have started */
};

/* The actor's, which is added if need be. */
#define trp_ability_system(actor) trp_ability_system_(TRP_UP_(TrpActor, actor))

/* ==== What the macros above are made of ==== */

/* As trp_class_as, whose message would quote an argument that is already expanded. */
#define TRP_EFFECT_(effect) TRP_CLASS_AS_(TrpGameplayEffect, effect)
#define TRP_ABILITY_(ability) TRP_CLASS_AS_(TrpGameplayAbility, ability)

TRP_API TrpGameplayAttribute trp_attribute_(const TrpActor *actor, const char *name);
TRP_API bool trp_set_attribute_(TrpActor *actor, const char *name, float base);
TRP_API bool trp_attribute_explain_(const TrpActor *actor, const char *name, TrpBuffer *text);
TRP_API TrpEffectHandle trp_apply_effect_(TrpActor *target, TrpGameplayEffectClass effect,
                                          TrpActor *source, float value);
TRP_API bool trp_effect_explain_(const TrpActor *target, TrpGameplayEffectClass effect,
                                 const TrpActor *source, TrpBuffer *text);
TRP_API bool trp_remove_effect_(TrpWorld *world, TrpEffectHandle handle, int stacks);
TRP_API int trp_remove_effects_(TrpActor *target, TrpGameplayEffectClass effect);
TRP_API int trp_remove_effects_matching_(TrpActor *target, TrpQuery query);
TRP_API int trp_effect_stacks_(const TrpActor *target, TrpGameplayEffectClass effect);
TRP_API double trp_effect_remaining_(const TrpActor *target, TrpGameplayEffectClass effect);
TRP_API TrpGameplayAbility *trp_grant_ability_(TrpActor *actor, TrpGameplayAbilityClass ability);
TRP_API bool trp_revoke_ability_(TrpActor *actor, TrpGameplayAbilityClass ability);
TRP_API bool trp_activate_ability_(TrpGameplayAbility *ability);
TRP_API int trp_activate_abilities_(TrpActor *actor, TrpTag tag);
TRP_API int trp_send_ability_event_(TrpActor *actor, TrpTag tag, TrpActor *source, float value);
TRP_API void trp_end_ability_(TrpGameplayAbility *ability, bool cancelled);
TRP_API int trp_cancel_abilities_(TrpActor *actor, TrpQuery query);
TRP_API TrpEffectHandle trp_hold_effect_(TrpGameplayAbility *ability, TrpActor *target,
                                         TrpGameplayEffectClass effect, float value);
TRP_API double trp_cooldown_remaining_(const TrpGameplayAbility *ability);
TRP_API bool trp_ability_explain_(const TrpGameplayAbility *ability, TrpBuffer *text);
TRP_API void trp_play_cue_(TrpActor *target, TrpTag tag, TrpActor *source);
TRP_API TrpAbilitySystem *trp_ability_system_(TrpActor *actor);

TRP_END_C

#endif
