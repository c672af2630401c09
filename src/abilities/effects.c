/* Applying, stacking and removing effects. */
#include "internal.h"

#include <string.h>

TrpEffectInfo trp_effect_look_up(TrpGameplayEffectClass cls) {
    const TrpGameplayEffect *effect = trp_defaults(cls);
    if (!effect) {
        return (TrpEffectInfo){cls.cls, NULL, INFINITY, INFINITY, 0, false};
    }
    bool is_constant = effect->modifiers.count <= TRP_MAX_MODIFIERS;
    TRP_EACH_ITEM (modifier, effect->modifiers) {
        is_constant &= modifier->from == TRP_FROM_CONSTANT && isfinite(modifier->amount);
    }
    return (TrpEffectInfo){cls.cls,
                           effect,
                           effect->duration >= 0 ? effect->duration : INFINITY,
                           trp_effect_period(effect),
                           trp_effect_is_held(effect) ? effect->modifiers.count : 0,
                           is_constant};
}

bool trp_effect_matches(TrpAbilities *abilities, const TrpGameplayEffect *effect, TrpQuery query) {
    if (!query.compiled) {
        return false;
    }
    abilities->scratch.count = 0;
    TRP_EACH_ITEM (tag, effect->tags) {
        (void)trp_abilities_push(abilities, &abilities->scratch, *tag);
    }
    TRP_EACH_ITEM (tag, effect->grants) {
        (void)trp_abilities_push(abilities, &abilities->scratch, *tag);
    }
    return trp_query_matches(query, &abilities->scratch);
}

/* ---- Stacks ---- */

/* Those that no ability holds. */
static int64_t free_stacks(const TrpActiveEffect *active) {
    return (int64_t)active->stacks + active->surplus - active->holds;
}

static int clamp_count(int64_t count, int most) {
    return count < 0 ? 0 : count < most ? (int)count : most;
}

/* Free and held stacks are counted apart, so that taking one sort back leaves the other as it
 * would have been alone. `effect` is NULL if its class is missing. */
static void set_stacks(TrpActiveEffect *active, const TrpGameplayEffect *effect, int64_t unheld,
                       int64_t holds) {
    int most = !effect ? active->stacks : effect->max_stacks;
    most = most < 1 ? 1 : most;
    active->holds = clamp_count(holds, INT32_MAX);
    int64_t total = (int64_t)clamp_count(unheld, most) + active->holds;
    active->stacks = clamp_count(total, most);
    active->surplus = (int)(total - active->stacks);
}

/* ---- Changing attributes ---- */

/* Lists the attributes that the effect names and its target has, and gives how many they are. */
static uint32_t find_attributes(const TrpApplication *application, TrpAttributeAt *found) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < application->effect->modifiers.count && i < TRP_MAX_MODIFIERS; i++) {
        found[count] = trp_attribute_find(application->abilities, application->target,
                                          application->effect->modifiers.items[i].attribute.text);
        count += found[count].property != NULL;
    }
    return count;
}

static void tell_changes(const TrpApplication *application, uint32_t first) {
    if (application->abilities->changes.count > first) {
        trp_attributes_tell(application->abilities, application->target, first,
                            trp_effect_class(application->effect), application->source);
    }
}

/* The functions with room for every modifier return before any listener runs. Otherwise a chain of
 * effects would overrun a small stack before it reached its limit. */
TRP_NEVER_INLINE void update_attributes(const TrpApplication *application,
                                        TrpAbilitySystem *system) {
    TrpAttributeAt found[TRP_MAX_MODIFIERS];
    trp_attributes_update(application->abilities, system, found,
                          find_attributes(application, found));
}

/* After an effect's stacks have changed: brings attributes and tags in line, and tells the game. */
static void announce(const TrpApplication *application, TrpAbilitySystem *system) {
    TrpAbilities *abilities = application->abilities;
    uint32_t first = abilities->changes.count;
    if (trp_effect_is_held(application->effect)) {
        update_attributes(application, system);
    }
    if (application->effect->grants.count) {
        trp_tags_settle(abilities, system, &application->effect->grants);
    }
    tell_changes(application, first);
}

static void send_cues(const TrpApplication *application, TrpCuePhase phase) {
    if (application->effect->cues.count) {
        trp_cues_send(application->abilities, application->target, &application->effect->cues,
                      phase, application->source);
    }
}

/* Every new base is worked out from the old ones, before any is stored. */
TRP_NEVER_INLINE void store_bases(const TrpApplication *application) {
    TrpAttributeAt found[TRP_MAX_MODIFIERS];
    double bases[TRP_MAX_MODIFIERS];
    uint32_t count = find_attributes(application, found);
    for (uint32_t i = 0; i < count; i++) {
        bases[i] = trp_base_after(application, found[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        trp_attribute_value(found[i])->base = (float)bases[i];
    }
    trp_attributes_update(application->abilities,
                          trp_component(TrpAbilitySystem, application->target), found, count);
}

/* The cue comes first, since a listener may well destroy what has been hit. */
static void change_bases(const TrpApplication *application) {
    send_cues(application, TRP_CUE_PLAYED);
    uint32_t first = application->abilities->changes.count;
    store_bases(application);
    tell_changes(application, first);
}

static TrpApplication application_of(TrpAbilities *abilities, const TrpAbilitySystem *system,
                                     const TrpActiveEffect *active) {
    return (TrpApplication){.abilities = abilities,
                            .effect = trp_effect_info(abilities, active->effect)->effect,
                            .target = trp_parent(system),
                            .source = active->source,
                            .value = active->value,
                            .stacks = active->stacks};
}

static TrpActiveEffect *find_numbered(const TrpAbilitySystem *system, uint32_t number) {
    for (uint32_t i = 0; trp_class_if_alive(system) && i < system->effects.count; i++) {
        if (system->effects.items[i].number == number) {
            return &system->effects.items[i];
        }
    }
    return NULL;
}

/* Reads the inputs of an active effect again. Gives the effect, unless that has failed or ended. */
static TrpActiveEffect *read_again(TrpApplication *application, TrpAbilitySystem *system,
                                   TrpActiveEffect *active) {
    uint32_t number = active->number;
    active = trp_inputs_read(application, active) ? find_numbered(system, number) : NULL;
    return active && trp_inputs_capture(application, system, active) ? active : NULL;
}

void trp_effect_act(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index) {
    float inputs[TRP_MAX_MODIFIERS];
    TrpActiveEffect *active = &system->effects.items[index];
    TrpApplication application = application_of(abilities, system, active);
    application.inputs = inputs;
    const TrpEffectInfo *info = trp_effect_info(abilities, active->effect);
    active->acted += info->period;
    if (application.effect && (info->is_constant || read_again(&application, system, active))) {
        change_bases(&application);
    }
}

void trp_effect_fit_patch(const TrpAbilitySystem *system, TrpActiveEffect *active) {
    const TrpGameplayEffect *effect = trp_defaults(active->effect);
    if (!effect) {
        return;
    }
    set_stacks(active, effect, free_stacks(active), active->holds);
    active->stacks += !active->stacks;
    /* A period that is new or shorter must not catch up on the past. */
    if (active->period != (float)effect->period || !isfinite(active->acted)) {
        active->period = (float)effect->period;
        active->acted = fmax(active->acted, trp_clock_now(system) - trp_effect_period(effect));
    }
}

/* No ability is active in such a copy, so what was held is dropped. */
void trp_effects_restart(TrpAbilitySystem *system) {
    for (uint32_t i = system->effects.count; i--;) {
        TrpActiveEffect *active = &system->effects.items[i];
        set_stacks(active, trp_defaults(active->effect), free_stacks(active), 0);
        active->started = active->acted = trp_clock_now(system);
        if (!active->stacks) {
            trp_array_remove(system, &system->effects, i);
        }
    }
}

void trp_effect_capture_missing(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index) {
    TrpActiveEffect *active = &system->effects.items[index];
    TrpApplication application = application_of(abilities, system, active);
    uint32_t number = active->number;
    if (trp_is_ending(trp_get(system, active->source))) {
        application.source = (TrpActorRef){0}; /* as it is in a load */
    }
    for (uint32_t i = 0; active && application.effect && i < application.effect->modifiers.count;
         i++) {
        const TrpModifier *modifier = &application.effect->modifiers.items[i];
        if (!trp_captured_input(active, modifier)) {
            float input = trp_input_read(&application, modifier, NAN);
            active = find_numbered(system, number);
            active = active && trp_input_capture(system, active, modifier, input) ? active : NULL;
        }
    }
}

/* ---- Removing ---- */

/* Leaves the effect that many stacks of each sort, and ends it if that is none. */
static void reduce(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index,
                   int64_t unheld, int64_t holds) {
    TrpActiveEffect *active = &system->effects.items[index];
    TrpApplication application = application_of(abilities, system, active);
    bool is_gone = unheld <= 0 && holds <= 0;
    if (is_gone) {
        trp_array_remove(system, &system->effects, index);
    } else {
        set_stacks(active, application.effect, unheld, holds);
    }
    if (application.effect) {
        if (is_gone && application.effect->cues.count) {
            trp_cues_queue(abilities, application.target, &application.effect->cues, TRP_CUE_ENDED,
                           application.source);
        }
        announce(&application, system);
        if (is_gone && application.effect->cues.count) {
            trp_cues_tell(abilities, application.target, &application.effect->cues, TRP_CUE_ENDED,
                          application.source);
        }
    }
}

void trp_effect_end(TrpAbilities *abilities, TrpAbilitySystem *system, uint32_t index) {
    reduce(abilities, system, index, 0, 0);
}

static bool remove_stacks(TrpWorld *world, TrpEffectHandle handle, int64_t stacks, bool is_hold) {
    TrpAbilitySystem *system = trp_get(world, handle.system);
    const TrpActiveEffect *active = find_numbered(system, handle.number);
    TrpAbilities *abilities =
        active && (!is_hold || active->holds > 0) && !trp_follows_server(system)
            ? trp_abilities_enter(system, "trp_remove_effect")
            : NULL;
    if (abilities) {
        int64_t unheld = free_stacks(active);
        int64_t taken = is_hold ? 0 : stacks < unheld ? stacks : unheld;
        reduce(abilities, system, (uint32_t)(active - system->effects.items), unheld - taken,
               active->holds - (stacks - taken));
        trp_abilities_leave(abilities);
    }
    return abilities != NULL;
}

bool trp_remove_effect_(TrpWorld *world, TrpEffectHandle handle, int stacks) {
    return remove_stacks(world, handle, stacks > 0 ? stacks : (int64_t)UINT32_MAX, false);
}

void trp_effect_release(TrpWorld *world, TrpEffectHandle handle, int stacks) {
    remove_stacks(world, handle, stacks, true);
}

/* Removes those of the class and those that match, but not what is applied meanwhile. */
static int remove_all(TrpActor *target, const TrpClass *cls, TrpQuery query) {
    TrpAbilitySystem *system = trp_component(TrpAbilitySystem, target);
    TrpAbilities *abilities =
        trp_follows_server(system) ? NULL : trp_abilities_enter(system, "removing effects");
    if (!abilities) {
        return 0;
    }
    int removed = 0;
    uint32_t last = system->last_number_;
    for (uint32_t i = 0; trp_class_if_alive(system) && i < system->effects.count;) {
        const TrpActiveEffect *active = &system->effects.items[i++];
        const TrpGameplayEffect *effect = trp_defaults(active->effect);
        if (effect && active->number <= last &&
            (trp_class_is_a(active->effect.cls, cls) ||
             trp_effect_matches(abilities, effect, query))) {
            trp_effect_end(abilities, system, i - 1);
            removed++;
            i = 0; /* a listener may have changed the list */
        }
    }
    trp_abilities_leave(abilities);
    return removed;
}

int trp_remove_effects_(TrpActor *target, TrpGameplayEffectClass effect) {
    return remove_all(target, effect.cls, (TrpQuery){0});
}

int trp_remove_effects_matching_(TrpActor *target, TrpQuery query) {
    return remove_all(target, NULL, query);
}

/* ---- Applying ---- */

/* Puts the effect last, since the newest Override wins. It has no stacks if it is new. */
static TrpActiveEffect *make_newest(TrpAbilitySystem *system, TrpGameplayEffectClass cls) {
    uint32_t count = system->effects.count;
    for (uint32_t i = 0; i < count; i++) {
        TrpActiveEffect *items = system->effects.items;
        if (items[i].effect.cls == cls.cls) {
            TrpActiveEffect moved = items[i];
            memmove(&items[i], &items[i + 1], (count - 1 - i) * sizeof moved);
            items[count - 1] = moved;
            return &items[count - 1];
        }
    }
    TrpActiveEffect added = {.effect = cls, .number = ++system->last_number_};
    return trp_array_push(system, &system->effects, added) ? &system->effects.items[count] : NULL;
}

static TrpEffectHandle add_stack(const TrpApplication *application, bool is_hold) {
    const TrpGameplayEffect *effect = application->effect;
    TrpAbilitySystem *system = trp_ability_system(application->target);
    TrpActiveEffect *active = system ? make_newest(system, trp_effect_class(effect)) : NULL;
    if (!active) {
        return (TrpEffectHandle){0};
    }
    bool is_new = !active->stacks;
    if (!trp_inputs_capture(application, system, active) && is_new) {
        trp_array_remove(system, &system->effects, system->effects.count - 1);
        return (TrpEffectHandle){0};
    }
    active->source = application->source;
    active->period = (float)effect->period;
    active->value = isnan(application->value) ? 0 : application->value;
    set_stacks(active, effect, free_stacks(active) + !is_hold, (int64_t)active->holds + is_hold);
    system->has_applied_.is_set = true;
    active->started = trp_clock_start(application->abilities, system, effect);
    active->acted = is_new ? active->started : active->acted;
    trp_schedule_effect(application->abilities, system, active);
    TrpEffectHandle handle = {trp_ref(TrpAbilitySystem, system), active->number, true};
    bool has_cues = is_new && effect->cues.count;
    if (has_cues) {
        trp_cues_queue(application->abilities, application->target, &effect->cues, TRP_CUE_STARTED,
                       application->source);
    }
    announce(application, system);
    if (has_cues && find_numbered(system, handle.number)) {
        trp_cues_tell(application->abilities, application->target, &effect->cues, TRP_CUE_STARTED,
                      application->source);
    }
    return handle;
}

static bool is_accepted(const TrpApplication *application) {
    TrpRefusal refusal = trp_effect_refusal(application, NULL);
    if (refusal == TRP_REFUSED_BROKEN) {
        TrpBuffer why = {.allocator = *trp_world_allocator(application->abilities->world)};
        trp_effect_refusal(application, &why);
        trp_report(trp_log(application->target), TRP_WARNING, TRP_UNKNOWN_PROPERTY,
                   (TrpLocation){0}, "%s is refused: %s",
                   trp_class_name(trp_effect_class(application->effect).cls),
                   trp_buffer_text(&why));
        trp_buffer_free(&why);
    }
    return refusal == TRP_ACCEPTED;
}

TrpEffectHandle trp_effect_apply(TrpActor *target, TrpGameplayEffectClass effect, TrpActor *source,
                                 float value, bool is_hold) {
    float inputs[TRP_MAX_MODIFIERS];
    TrpEffectHandle handle = {0};
    TrpApplication application = {
        NULL, trp_defaults(effect), target, trp_ref(TrpActor, source), value, 1, inputs};
    if (!application.effect || trp_follows_server(target) ||
        !(application.abilities = trp_abilities_enter(target, "trp_apply_effect"))) {
        return handle;
    }
    if (!application.abilities->is_stopped && is_accepted(&application) &&
        trp_inputs_read(&application, NULL)) {
        if (application.effect->removes.compiled) {
            trp_remove_effects_matching(target, application.effect->removes);
        }
        if (application.effect->cancels.compiled) {
            trp_cancel_abilities(target, application.effect->cancels);
        }
        if (application.effect->duration != 0) {
            handle = add_stack(&application, is_hold);
        } else {
            change_bases(&application);
            handle.applied = true;
        }
    }
    trp_abilities_leave(application.abilities);
    return handle;
}

TrpEffectHandle trp_apply_effect_(TrpActor *target, TrpGameplayEffectClass effect, TrpActor *source,
                                  float value) {
    return trp_effect_apply(target, effect, source, value, false);
}

/* ---- Asking ---- */

int trp_effect_stacks_(const TrpActor *target, TrpGameplayEffectClass effect) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, target);
    int64_t stacks = 0;
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        const TrpActiveEffect *active = &system->effects.items[i];
        stacks += trp_class_is_a(active->effect.cls, effect.cls) ? active->stacks : 0;
    }
    return stacks < INT32_MAX ? (int)stacks : INT32_MAX;
}

double trp_effect_remaining_(const TrpActor *target, TrpGameplayEffectClass effect) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, target);
    double longest = 0;
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        const TrpActiveEffect *active = &system->effects.items[i];
        const TrpGameplayEffect *defaults = trp_defaults(active->effect);
        if (defaults && trp_class_is_a(active->effect.cls, effect.cls)) {
            longest = fmax(longest, trp_effect_ends(active, defaults) - trp_clock_now(system));
        }
    }
    return longest;
}

/* ---- The class ---- */

TRP_DEFINE_ENUM(TrpModifierOperation,
    TRP_MEMBER(TRP_MODIFY_ADD, "Add"),
    TRP_MEMBER(TRP_MODIFY_PERCENT, "Percent"),
    TRP_MEMBER(TRP_MODIFY_MULTIPLY, "Multiply"),
    TRP_MEMBER(TRP_MODIFY_ADD_FINAL, "AddFinal"),
    TRP_MEMBER(TRP_MODIFY_OVERRIDE, "Override"));

TRP_DEFINE_ENUM(TrpAmountFrom,
    TRP_MEMBER(TRP_FROM_CONSTANT, "Constant"),
    TRP_MEMBER(TRP_FROM_SOURCE, "Source"),
    TRP_MEMBER(TRP_FROM_TARGET, "Target"),
    TRP_MEMBER(TRP_FROM_CALLER, "Caller"),
    TRP_MEMBER(TRP_FROM_FUNCTION, "Function"));

TRP_DEFINE_STRUCT(TrpModifier,
    TRP_PROPERTY(TrpModifier, attribute),
    TRP_PROPERTY_OF(TrpModifier, operation, TrpModifierOperation),
    TRP_PROPERTY(TrpModifier, amount),
    TRP_PROPERTY_OF(TrpModifier, from, TrpAmountFrom),
    TRP_PROPERTY(TrpModifier, of));

TRP_DEFINE_STRUCT(TrpEffectHandle,
    TRP_PROPERTY_OF(TrpEffectHandle, system, TrpAbilitySystemRef),
    TRP_PROPERTY(TrpEffectHandle, number),
    TRP_PROPERTY(TrpEffectHandle, applied));

static void effect_defaults(TrpGameplayEffect *self) {
    self->max_stacks = 1;
}

TRP_DEFINE(TrpGameplayEffect,
    .defaults = effect_defaults,
    TRP_PROPERTIES(
        TRP_PROPERTY(TrpGameplayEffect, duration,
                     .tooltip = "Seconds. 0 is instant; below 0 lasts until it is removed."),
        TRP_PROPERTY(TrpGameplayEffect, period, .min = 0,
                     .tooltip = "Above 0, it acts as an instant effect at the end of each period"),
        TRP_PROPERTY(TrpGameplayEffect, max_stacks, .min = 1),
        TRP_ARRAY_OF(TrpGameplayEffect, modifiers, TrpModifier),
        TRP_PROPERTY(TrpGameplayEffect, grants, .tooltip = "The target has these while it lasts"),
        TRP_PROPERTY(TrpGameplayEffect, cues),
        TRP_PROPERTY(TrpGameplayEffect, tags, .tooltip = "For queries on effects, with its grants"),
        TRP_PROPERTY_OF(TrpGameplayEffect, requirement, TrpQuery, .name = "requires",
                        .tooltip = "The target's tags must match this"),
        TRP_PROPERTY_OF(TrpGameplayEffect, immune_to, TrpQuery,
                        .tooltip = "Effects that match this are refused while it lasts"),
        TRP_PROPERTY_OF(TrpGameplayEffect, removes, TrpQuery,
                        .tooltip = "Applying it removes the effects that match this"),
        TRP_PROPERTY_OF(TrpGameplayEffect, cancels, TrpQuery,
                        .tooltip = "Applying it cancels the abilities that match this")));
