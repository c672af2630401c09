/* Abilities: granting, starting and ending them. */
#include "internal.h"

#include <troupe/input.h>
#include <troupe/time_scale.h>
#include <troupe/wait.h>

/* ---- Ending ---- */

static void clear_timers(TrpGameplayAbility *ability) {
    for (const TrpClass *cls = trp_class_if_alive(ability); cls; cls = trp_class_parent(cls)) {
        const TrpFunction *function;
        for (size_t i = 0; (function = trp_class_function_at(cls, i)) != NULL; i++) {
            if (!function->result && !function->parameters->count) {
                trp_timer_cancel(ability, function->name);
            }
        }
    }
}

/* If a listener starts it again meanwhile, what the new run holds comes after these. */
static void release_effects(TrpGameplayAbility *ability) {
    TrpWorld *world = trp_world(ability);
    for (uint32_t left = ability->held_.count;
         left-- && trp_class_if_alive(ability) && ability->held_.count;) {
        TrpEffectHandle handle = ability->held_.items[0];
        trp_array_remove(ability, &ability->held_, 0);
        trp_effect_release(world, handle, 1);
    }
}

void trp_end_ability_(TrpGameplayAbility *ability, bool cancelled) {
    TrpAbilities *abilities = ability && ability->is_active && !trp_follows_server(ability)
                                  ? trp_abilities_enter(ability, "ending an ability")
                                  : NULL;
    if (!abilities) {
        return;
    }
    TrpAbilitySystem *system = trp_component(TrpAbilitySystem, trp_parent(ability));
    ability->is_active = false;
    ability->was_cancelled_ = cancelled;
    trp_cancel_waits(ability);
    if (cancelled) {
        clear_timers(ability);
    }
    release_effects(ability);
    trp_tags_settle_all(abilities, system);
    trp_call(TrpGameplayAbility, ended, ability, cancelled);
    trp_abilities_leave(abilities);
}

static int cancel_others(TrpActor *actor, TrpQuery query, const TrpGameplayAbility *except) {
    int count = 0;
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, actor) {
        if (ability != except && ability->is_active && trp_query_picks(query, &ability->tags)) {
            trp_cancel_ability(ability);
            count++;
        }
    }
    return count;
}

int trp_cancel_abilities_(TrpActor *actor, TrpQuery query) {
    TrpAbilities *abilities = trp_abilities_enter(actor, "trp_cancel_abilities");
    int count = abilities ? cancel_others(actor, query, NULL) : 0;
    trp_abilities_leave(abilities);
    return count;
}

/* ---- Watching those that wait or repeat ---- */

static bool needs_watching(const TrpGameplayAbility *ability) {
    return ability->is_repeating_ || (ability->is_active && !ability->until_ended);
}

void trp_ability_watch(TrpGameplayAbility *ability) {
    TrpAbilities *abilities = trp_abilities_of(ability);
    if (abilities && !trp_is_deferred(ability) && !ability->is_watched_ &&
        needs_watching(ability)) {
        ability->is_watched_ = trp_abilities_push(abilities, &abilities->watched,
                                                  trp_ref(TrpGameplayAbility, ability));
    }
}

static bool is_done(const TrpGameplayAbility *ability) {
    return ability->is_active && !ability->until_ended && !trp_has_waits(ability);
}

static bool may_repeat(const TrpGameplayAbility *ability) {
    return ability->is_repeating_ && !ability->is_active && trp_cooldown_remaining(ability) == 0;
}

/* The list's order depends on the past, so the heap decides in which order actors are seen to. */
void trp_abilities_watch(TrpAbilities *abilities) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (ref, abilities->watched) {
        TrpGameplayAbility *ability = trp_get(abilities->world, *ref);
        if (!ability || !(ability->is_watched_ = needs_watching(ability))) {
            continue;
        }
        abilities->watched.items[kept++] = *ref;
        TrpAbilitySystem *system = is_done(ability) || may_repeat(ability)
                                       ? trp_component(TrpAbilitySystem, trp_parent(ability))
                                       : NULL;
        if (system) {
            system->has_finished_ability_ = true;
            trp_schedule_at(abilities, system, trp_world_time(abilities->world));
        }
    }
    abilities->watched.count = kept;
}

void trp_abilities_finish(TrpActor *actor) {
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, actor) {
        if (is_done(ability)) {
            trp_end_ability(ability);
        }
        if (trp_class_if_alive(ability) && may_repeat(ability) && trp_time_scale(ability) > 0) {
            trp_activate_ability(ability);
        }
    }
}

/* ---- Starting ---- */

/* Frames of 1/60 s do not add up exactly, and that must not cost a cooldown one more. */
#define TRP_COOLDOWN_TOLERANCE 1e-5

double trp_cooldown_remaining_(const TrpGameplayAbility *ability) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, trp_parent(ability));
    if (!system || !ability->has_started_.is_set) {
        return 0;
    }
    double remaining = ability->cooldown - fmax(trp_clock_now(system) - ability->started_, 0);
    return remaining > TRP_COOLDOWN_TOLERANCE ? remaining : 0;
}

static bool note_refusal(TrpAbilities *abilities, TrpGameplayAbility *ability) {
    TrpBuffer why = {.allocator = *trp_world_allocator(abilities->world)};
    bool is_refused = trp_ability_is_refused(abilities, ability, &why);
    if (trp_class_if_alive(ability)) {
        trp_string_set(ability, &ability->refusal, trp_buffer_text(&why));
    }
    trp_buffer_free(&why);
    return is_refused || !trp_class_if_alive(ability) || ability->is_active;
}

static bool still_runs(const TrpGameplayAbility *ability, uint32_t run) {
    return trp_class_if_alive(ability) && ability->is_active && ability->runs_ == run;
}

static void start(TrpAbilities *abilities, TrpGameplayAbility *ability, TrpAbilitySystem *system,
                  TrpActorRef source, float value) {
    TrpActor *actor = trp_parent(ability);
    uint32_t run = ++ability->runs_;
    ability->is_active = ability->has_started_.is_set = true;
    ability->was_cancelled_ = false;
    ability->started_ = trp_clock_now(system);
    trp_apply_effect_from(actor, ability->cost, actor, 0);
    if (still_runs(ability, run) && ability->cancels.compiled) {
        cancel_others(actor, ability->cancels, ability);
    }
    if (still_runs(ability, run) && ability->grants.count) {
        trp_tags_settle_all(abilities, system);
    }
    if (!still_runs(ability, run)) {
        return;
    }
    trp_call(TrpGameplayAbility, activate, ability, source, value);
    if (still_runs(ability, run) && is_done(ability)) {
        trp_end_ability(ability);
    } else if (trp_class_if_alive(ability) && ability->was_cancelled_) {
        trp_cancel_waits(ability); /* it was cancelled as it ran, and went on to wait */
    }
    trp_ability_watch(ability);
}

static bool try_to_start(TrpGameplayAbility *ability, TrpActorRef source, float value) {
    TrpAbilities *abilities = trp_abilities_enter(ability, "activating an ability");
    TrpAbilitySystem *system =
        abilities && !abilities->is_stopped && !note_refusal(abilities, ability)
            ? trp_ability_system(trp_parent(ability))
            : NULL;
    if (system) {
        start(abilities, ability, system, source, value);
    }
    trp_abilities_leave(abilities);
    return system != NULL;
}

bool trp_activate_ability_(TrpGameplayAbility *ability) {
    return try_to_start(ability, (TrpActorRef){0}, 0);
}

static const TrpTagDictionary *tags_of(const void *object) {
    return trp_registry_tags(trp_registry((const TrpObject *)object));
}

int trp_activate_abilities_(TrpActor *actor, TrpTag tag) {
    TrpAbilities *abilities = trp_abilities_enter(actor, "trp_activate_abilities");
    int count = 0;
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, abilities ? actor : NULL) {
        count += trp_tags_has(tags_of(actor), &ability->tags, tag) && trp_activate_ability(ability);
    }
    trp_abilities_leave(abilities);
    return count;
}

int trp_send_ability_event_(TrpActor *actor, TrpTag tag, TrpActor *source, float value) {
    TrpAbilities *abilities = trp_abilities_enter(actor, "trp_send_ability_event");
    TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    TrpActorRef from = trp_ref(TrpActor, source);
    int count = 0;
    if (abilities && !abilities->is_stopped && system) {
        trp_broadcast(TrpAbilityEvent, system, &system->on_ability_event, tag, from, value);
    }
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, abilities ? actor : NULL) {
        count += trp_tag_matches(tags_of(actor), tag, ability->on_event) &&
                 try_to_start(ability, from, value);
    }
    trp_abilities_leave(abilities);
    return count;
}

TrpEffectHandle trp_hold_effect_(TrpGameplayAbility *ability, TrpActor *target,
                                 TrpGameplayEffectClass effect, float value) {
    TrpAbilities *abilities =
        ability && ability->is_active ? trp_abilities_enter(ability, "trp_hold_effect") : NULL;
    if (!abilities) {
        return (TrpEffectHandle){0};
    }
    uint32_t run = ability->runs_;
    TrpEffectHandle handle = trp_effect_apply(target, effect, trp_parent(ability), value, true);
    if (handle.number &&
        !(still_runs(ability, run) && trp_array_push(ability, &ability->held_, handle))) {
        trp_effect_release(abilities->world, handle, 1);
    }
    trp_abilities_leave(abilities);
    return handle;
}

/* ---- Granting ---- */

static TrpGameplayAbility *find_granted(const TrpActor *actor, TrpGameplayAbilityClass cls) {
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, actor) {
        if (trp_class_if_alive(ability) == cls.cls && !trp_is_ending(ability)) {
            return ability;
        }
    }
    return NULL;
}

TrpGameplayAbility *trp_grant_ability_(TrpActor *actor, TrpGameplayAbilityClass ability) {
    TrpGameplayAbility *granted = find_granted(actor, ability);
    return granted || !ability.cls || !trp_class_if_alive(actor) || trp_is_ending(actor)
               ? granted
               : trp_spawn(actor, ability, actor);
}

bool trp_revoke_ability_(TrpActor *actor, TrpGameplayAbilityClass ability) {
    TrpGameplayAbility *granted = find_granted(actor, ability);
    trp_destroy(granted);
    return granted != NULL;
}

/* ---- The class ---- */

static int count_holds(TrpWorld *world, const TrpAbilitySystem *system, uint32_t number) {
    int count = 0;
    TRP_EACH (TrpGameplayAbility, ability, world) {
        TRP_EACH_ITEM (handle, ability->held_) {
            count += handle->number == number && trp_get(world, handle->system) == system;
        }
    }
    return count;
}

void trp_release_lost_holds(TrpAbilitySystem *system) {
    for (uint32_t i = system ? system->effects.count : 0; i-- && trp_class_if_alive(system);) {
        const TrpActiveEffect *active =
            i < system->effects.count ? &system->effects.items[i] : NULL;
        if (!active || !active->holds) {
            continue;
        }
        TrpWorld *world = trp_world(system);
        TrpEffectHandle handle = {trp_ref(TrpAbilitySystem, system), active->number, true};
        int lost = active->holds - count_holds(world, system, handle.number);
        if (lost > 0) {
            trp_effect_release(world, handle, lost);
        }
    }
}

/* A clone gets no waits and no input, so it cannot go on with what its original was doing. What
 * that one holds on other actors is not the clone's to take back. */
static void ability_begin_play(TrpGameplayAbility *self) {
    self->is_repeating_ = false;
    if (!self->is_active || self->runs_) {
        return;
    }
    for (uint32_t i = self->held_.count;
         i-- && trp_class_if_alive(self) && i < self->held_.count;) {
        TrpAbilitySystem *system = trp_get(self, self->held_.items[i].system);
        if (trp_parent(system) != trp_parent(self)) {
            trp_array_remove(self, &self->held_, i);
            trp_release_lost_holds(system); /* it may have been cloned along */
        }
    }
    trp_cancel_ability(self);
}

static void ability_end_play(TrpGameplayAbility *self, TrpEndReason reason) {
    TrpAbilities *abilities = trp_abilities_of(self);
    if (abilities && reason != TRP_END_WORLD_DESTROYED) {
        bool was_in_cue = abilities->is_in_cue;
        abilities->is_in_cue = false;
        trp_cancel_ability(self);
        release_effects(self); /* it may be destroyed in the middle of ending */
        abilities->is_in_cue = was_in_cue;
    }
}

static void ability_tag_changed(TrpGameplayAbility *self, TrpTag tag, bool present) {
    if (present && trp_tag_matches(tags_of(self), tag, self->on_tag)) {
        trp_activate_ability(self);
    }
}

static void ability_input(TrpGameplayAbility *self, const TrpInput *input) {
    if (!trp_tag_matches(tags_of(self), input->action, self->on_input) ||
        trp_follows_server(self)) {
        return;
    }
    if (input->pressed) {
        self->is_repeating_ = self->repeats && trp_ability_system(trp_parent(self));
        trp_ability_watch(self);
        trp_activate_ability(self);
    } else if (input->released) {
        self->is_repeating_ = false;
        trp_call(TrpGameplayAbility, released, self->is_active ? self : NULL);
    }
}

static bool always(TrpGameplayAbility *self) {
    (void)self;
    return true;
}

static void ignore_start(TrpGameplayAbility *self, TrpActorRef source, float value) {
    (void)self, (void)source, (void)value;
}

static void ignore_release(TrpGameplayAbility *self) {
    (void)self;
}

static void ignore_end(TrpGameplayAbility *self, bool cancelled) {
    (void)self, (void)cancelled;
}

static void end(TrpGameplayAbility *self) {
    trp_end_ability(self);
}

static void cancel(TrpGameplayAbility *self) {
    trp_cancel_ability(self);
}

#define STATE(field, label) \
    TRP_PROPERTY(TrpGameplayAbility, field, .name = label, .read_only = true)
#define SHARED(field, label) \
    TRP_PROPERTY(TrpGameplayAbility, field, .name = label, .read_only = true, .replicated = true)

TRP_DEFINE(TrpGameplayAbility,
    .on_register = trp_ability_watch,
    .begin_play = ability_begin_play,
    .end_play = ability_end_play,
    .tag_changed = ability_tag_changed,
    .input = ability_input,
    TRP_PROPERTIES(
        TRP_PROPERTY(TrpGameplayAbility, tags, .tooltip = "For queries on abilities"),
        TRP_PROPERTY(TrpGameplayAbility, on_input, .tooltip = "The input action that starts it"),
        TRP_PROPERTY(TrpGameplayAbility, on_event, .tooltip = "The event that starts it"),
        TRP_PROPERTY(TrpGameplayAbility, on_tag, .tooltip = "It starts when its actor gains this"),
        TRP_PROPERTY(TrpGameplayAbility, repeats, .tooltip = "While its input is held"),
        TRP_PROPERTY(TrpGameplayAbility, until_ended,
                     .tooltip = "It stays active until end_ability, even with no waits left"),
        TRP_PROPERTY_OF(TrpGameplayAbility, requirement, TrpQuery, .name = "requires",
                        .tooltip = "Its actor's tags must match this"),
        TRP_PROPERTY_OF(TrpGameplayAbility, blocks, TrpQuery,
                        .tooltip = "Abilities that match this cannot start while it is active"),
        TRP_PROPERTY_OF(TrpGameplayAbility, cancels, TrpQuery,
                        .tooltip = "As it starts, it cancels the abilities that match this"),
        TRP_PROPERTY(TrpGameplayAbility, grants, .tooltip = "Its actor has these while it is active"),
        TRP_PROPERTY_OF(TrpGameplayAbility, cost, TrpGameplayEffectClass),
        TRP_PROPERTY(TrpGameplayAbility, cooldown, .min = 0,
                     .tooltip = "Seconds from one start to the next"),
        SHARED(is_active, "is_active"),
        TRP_PROPERTY(TrpGameplayAbility, refusal, .transient = true, .read_only = true),
        TRP_PROPERTY_OF(TrpGameplayAbility, has_started_, TrpLiveFlag, .name = "has_started",
                        .read_only = true, .replicated = true),
        SHARED(started_, "started"),
        STATE(is_repeating_, "is_repeating"),
        TRP_ARRAY_OF(TrpGameplayAbility, held_, TrpEffectHandle, .name = "held", .read_only = true)),
    TRP_OVERRIDES(TrpGameplayAbility, .can_activate = always, .activate = ignore_start,
                  .released = ignore_release, .ended = ignore_end),
    TRP_FUNCTION(trp_activate_ability_, bool, activate_ability),
    TRP_FUNCTION(end, void, end_ability),
    TRP_FUNCTION(cancel, void, cancel_ability),
    TRP_PURE_FUNCTION(trp_cooldown_remaining_, double, cooldown_remaining));
