/* The module as a system of the world, and the component that holds an actor's effects. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

/* ---- The state ---- */

TrpAbilities *trp_abilities_of(const void *object) {
    TrpWorld *world = trp_class_if_alive(object) ? trp_world((const TrpObject *)object) : NULL;
    return world ? trp_system_state(world, &trp_abilities_system) : NULL;
}

TrpAbilities *trp_abilities_enter(const void *object, const char *call) {
    TrpAbilities *abilities = trp_abilities_of(object);
    if (!abilities || !trp_world_enter(abilities->world, call)) {
        return NULL;
    }
    if (abilities->is_in_cue) {
        trp_report(trp_log(abilities->world), TRP_ERROR, TRP_BAD_CALL, (TrpLocation){0},
                   "%s is not for a cue's listener, since a cue changes no state", call);
        trp_world_leave(abilities->world);
        return NULL;
    }
    if (++abilities->depth > TRP_MAX_EFFECT_DEPTH && !abilities->is_stopped) {
        abilities->is_stopped = true;
        trp_report(trp_log(abilities->world), TRP_WARNING, TRP_RUNAWAY, (TrpLocation){0},
                   "effects and abilities have set one another off %d deep, at %s on a %s, so the "
                   "rest are stopped",
                   TRP_MAX_EFFECT_DEPTH, call, trp_class_name(trp_class_if_alive(object)));
    }
    return abilities;
}

/* Once stopped, nothing starts until the outermost call returns. So branches end at once too. */
void trp_abilities_leave(TrpAbilities *abilities) {
    if (abilities) {
        abilities->is_stopped &= --abilities->depth > 0;
        trp_world_leave(abilities->world);
    }
}

bool trp_abilities_grow(TrpAbilities *abilities, TrpArray *list, size_t item_size) {
    const TrpAllocator *allocator = trp_world_allocator(abilities->world);
    uint32_t capacity = list->capacity ? 2 * list->capacity : 16;
    void *items = capacity > list->capacity
                      ? allocator->resize(allocator->user, list->items, list->capacity * item_size,
                                          capacity * item_size)
                      : NULL;
    if (!items) {
        trp_report(trp_log(abilities->world), TRP_ERROR, TRP_OUT_OF_MEMORY, (TrpLocation){0},
                   "out of memory");
        return false;
    }
    *list = (TrpArray){items, list->count, capacity};
    return true;
}

/* ---- The component ---- */

/* Actors whose effects fall due together take them in the order in which they got their turns. */
static void take_turn(TrpAbilities *abilities, TrpAbilitySystem *system) {
    system->turn_ = ++abilities->turns;
    system->queued_ = INFINITY;
}

static void clear_flag(void *flag) {
    ((TrpLiveFlag *)flag)->is_set = false;
}

static const TrpStructHooks flag_hooks = {
    .written = "is_set", .read = "is_set", .fill = clear_flag};

TRP_DEFINE_HOOKED_STRUCT(TrpLiveFlag, &flag_hooks, TRP_PROPERTY(TrpLiveFlag, is_set));

/* A scene or prefab that was written during play holds effects, but no clock and no pushed tags.
 * begin_play pushes those again. */
static void adopt_written_effects(TrpAbilities *abilities, TrpAbilitySystem *system) {
    if (!system->has_applied_.is_set && (system->effects.count || system->pushed_.count)) {
        system->has_applied_.is_set = true;
        system->pushed_.count = 0;
        trp_effects_restart(system);
        trp_attributes_refresh(abilities, trp_parent(system));
    }
}

TrpAbilitySystem *trp_ability_system_(TrpActor *actor) {
    TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    if (!trp_class_if_alive(actor) || trp_is_ending(actor) || trp_is_ending(system)) {
        return NULL;
    }
    system = system ? system : trp_spawn(actor, trp_class(TrpAbilitySystem, actor), actor);
    /* That of a deferred actor is in use before it registers. */
    TrpAbilities *abilities = system && !system->turn_ ? trp_abilities_of(system) : NULL;
    if (abilities) {
        take_turn(abilities, system);
        adopt_written_effects(abilities, system);
        trp_schedule_all(abilities, system);
    }
    return system;
}

static void queue_cues(TrpAbilities *abilities, const TrpAbilitySystem *system, TrpCuePhase phase) {
    TRP_EACH_ITEM (active, system->effects) {
        const TrpGameplayEffect *effect = trp_defaults(active->effect);
        if (effect) {
            trp_cues_queue(abilities, trp_parent(system), &effect->cues, phase, active->source);
        }
    }
}

static void system_defaults(TrpAbilitySystem *self) {
    self->rate_ = 1;
    self->queued_ = INFINITY;
}

/* The rest is done when the load or the reload ends. */
static bool note_restored(TrpAbilities *abilities, TrpAbilitySystem *system) {
    TRP_EACH_ITEM (active, system->effects) {
        trp_effect_fit_patch(system, active);
    }
    return trp_abilities_push(abilities, &abilities->restored, trp_ref(TrpAbilitySystem, system));
}

static void system_on_register(TrpAbilitySystem *self) {
    TrpAbilities *abilities = trp_abilities_of(self);
    if (!abilities) {
        return;
    }
    adopt_written_effects(abilities, self);
    if (!self->turn_) {
        take_turn(abilities, self);
        /* One that a patch removed, and a later one brings back, has no entry. So attributes
         * that registered before it have counted stacks which the patch may not allow. */
        if (trp_world_is_restoring(abilities->world)) {
            note_restored(abilities, self);
            trp_attributes_refresh(abilities, trp_parent(self));
        }
    }
    trp_schedule_all(abilities, self);
    if (!trp_follows_server(self)) {
        queue_cues(abilities, self, TRP_CUE_STARTED);
    }
}

static void system_begin_play(TrpAbilitySystem *self) {
    TrpAbilities *abilities = trp_abilities_of(self);
    if (abilities) {
        trp_clock_follow_scale(abilities, self);
        /* A clone has the tags of its original's active abilities, though its own are at rest. */
        trp_tags_settle_all(abilities, self);
        if (trp_class_if_alive(self) && self->effects.count) {
            trp_release_lost_holds(self);
        }
    }
}

/* If the actor lives on, it gets back what it was before any effect. */
static void system_end_play(TrpAbilitySystem *self, TrpEndReason reason) {
    TrpAbilities *abilities = trp_abilities_of(self);
    if (!abilities || reason == TRP_END_WORLD_DESTROYED) {
        return;
    }
    if (trp_is_ending(trp_parent(self))) {
        queue_cues(abilities, self, TRP_CUE_ENDED);
        return;
    }
    bool was_in_cue = abilities->is_in_cue;
    abilities->is_in_cue = false;
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, trp_parent(self)) {
        trp_cancel_ability(ability);
        ability->has_started_.is_set = false;
    }
    while (trp_class_if_alive(self) && self->effects.count) {
        trp_effect_end(abilities, self, self->effects.count - 1);
    }
    abilities->is_in_cue = was_in_cue;
}

static const TrpActiveEffect *find_cued(const TrpAbilitySystem *system, TrpTag cue) {
    TRP_EACH_ITEM (active, system->effects) {
        const TrpGameplayEffect *effect = trp_defaults(active->effect);
        if (effect && trp_tags_has_exact(&effect->cues, cue)) {
            return active;
        }
    }
    return NULL;
}

static void follow_cues(TrpAbilities *abilities, TrpAbilitySystem *system) {
    TrpActor *actor = trp_parent(system);
    for (uint32_t i = system->cued_.count; i-- && trp_class_if_alive(system);) {
        TrpTag cue = system->cued_.items[i];
        if (!find_cued(system, cue)) {
            trp_tags_remove(&system->cued_, cue);
            trp_cues_send(abilities, actor, &(TrpTags){.items = &cue, .count = 1}, TRP_CUE_ENDED,
                          (TrpActorRef){0});
        }
    }
    for (uint32_t i = 0; trp_class_if_alive(system) && i < system->effects.count; i++) {
        const TrpGameplayEffect *effect = trp_defaults(system->effects.items[i].effect);
        TrpActorRef source = system->effects.items[i].source;
        for (uint32_t each = 0; effect && each < effect->cues.count; each++) {
            TrpTag cue = effect->cues.items[each];
            if (!trp_tags_has_exact(&system->cued_, cue) &&
                trp_array_push(system, &system->cued_, cue)) {
                trp_cues_send(abilities, actor, &(TrpTags){.items = &cue, .count = 1},
                              TRP_CUE_STARTED, source);
            }
        }
    }
}

/* A client gets the effects and the attributes' bases, and works out the rest itself. */
static void effects_changed(TrpAbilitySystem *self) {
    TrpAbilities *abilities = trp_follows_server(self)
                                  ? trp_abilities_enter(self, "following the server's effects")
                                  : NULL;
    if (abilities) {
        uint32_t first = abilities->changes.count;
        TrpActor *actor = trp_parent(self);
        trp_attributes_update_all(abilities, actor);
        follow_cues(abilities, self);
        trp_attributes_tell(abilities, actor, first, (TrpGameplayEffectClass){0}, (TrpActorRef){0});
        trp_abilities_leave(abilities);
    }
}

TRP_DEFINE_STRUCT(TrpCapturedAmount,
    TRP_PROPERTY(TrpCapturedAmount, key),
    TRP_PROPERTY(TrpCapturedAmount, value));

TRP_DEFINE_STRUCT(TrpActiveEffect,
    TRP_PROPERTY_OF(TrpActiveEffect, effect, TrpGameplayEffectClass),
    TRP_PROPERTY(TrpActiveEffect, source),
    TRP_PROPERTY(TrpActiveEffect, started),
    TRP_PROPERTY(TrpActiveEffect, acted),
    TRP_PROPERTY(TrpActiveEffect, number),
    TRP_PROPERTY(TrpActiveEffect, stacks),
    TRP_PROPERTY(TrpActiveEffect, holds),
    TRP_PROPERTY(TrpActiveEffect, surplus),
    TRP_PROPERTY(TrpActiveEffect, value),
    TRP_PROPERTY(TrpActiveEffect, period),
    TRP_ARRAY_OF(TrpActiveEffect, captured, TrpCapturedAmount));

#define STATE(field, label) TRP_PROPERTY(TrpAbilitySystem, field, .name = label, .read_only = true)
#define SHARED(field, label) \
    TRP_PROPERTY(TrpAbilitySystem, field, .name = label, .read_only = true, .replicated = true)

TRP_DEFINE(TrpAbilitySystem,
    .one_per_actor = true,
    .defaults = system_defaults,
    .on_register = system_on_register,
    .begin_play = system_begin_play,
    .end_play = system_end_play,
    TRP_PROPERTIES(
        TRP_PROPERTY_OF(TrpAbilitySystem, immune_to, TrpQuery,
                        .tooltip = "Effects that match this are refused"),
        TRP_PROPERTY_OF(TrpAbilitySystem, on_attribute_changed, TrpAttributeChanged),
        TRP_PROPERTY_OF(TrpAbilitySystem, on_ability_event, TrpAbilityEvent),
        TRP_ARRAY_OF(TrpAbilitySystem, effects, TrpActiveEffect, .read_only = true,
                     .replicated = true, .on_change = effects_changed),
        TRP_PROPERTY_OF(TrpAbilitySystem, has_applied_, TrpLiveFlag, .name = "has_applied",
                        .read_only = true, .replicated = true),
        STATE(pushed_, "pushed"),
        STATE(last_number_, "last_number"),
        SHARED(clock_, "clock"),
        SHARED(since_, "since"),
        SHARED(rate_, "rate"),
        TRP_PROPERTY(TrpAbilitySystem, cued_, .name = "cued", .transient = true, .read_only = true)));

/* ---- Saves and reloads ---- */

static int compare_turns(const void *left, const void *right) {
    const TrpWake *a = left, *b = right;
    return a->turn != b->turn ? (a->turn > b->turn) - (a->turn < b->turn)
                              : (a->time > b->time) - (a->time < b->time);
}

/* An entry adds two things to a component's properties: its turn, by its position, and its `since`
 * as a time, which is moved if it is loaded into a world with another clock. */
static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    TrpAbilities *abilities = state;
    if (trp_writing(writer) == TRP_WRITING_HASH) {
        return;
    }
    abilities->is_reloading |= trp_writing(writer) == TRP_WRITING_RELOAD;
    abilities->sorted.count = 0;
    TRP_EACH (TrpAbilitySystem, system, world) {
        double position = abilities->sorted.count;
        if (!trp_abilities_push(
                abilities, &abilities->sorted,
                (TrpWake){position, system->turn_, trp_ref(TrpAbilitySystem, system)})) {
            trp_write_failure(writer);
            return;
        }
    }
    if (abilities->sorted.count) {
        qsort(abilities->sorted.items, abilities->sorted.count, sizeof(TrpWake), compare_turns);
    }
    TRP_EACH_ITEM (each, abilities->sorted) {
        const TrpAbilitySystem *system = trp_get(world, each->system);
        trp_write_begin(writer, "effect-clock");
        trp_write_object(writer, "object", trp_up(TrpObject, system));
        trp_write_time(writer, "since", system->since_);
        trp_write_text(writer, "idle", system->turn_ ? NULL : "true");
        trp_write_end(writer);
    }
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    TrpAbilities *abilities = state;
    TrpObject *object;
    (void)world;
    if (trp_entry_object(entry, "object", &object) == TRP_STAND_IN) {
        return TRP_LOAD_KEEP;
    }
    TrpAbilitySystem *system = trp_cast(TrpAbilitySystem, object);
    if (!system) {
        return TRP_LOADED;
    }
    if (!trp_entry_text(entry, "idle")) {
        take_turn(abilities, system);
    }
    return trp_entry_number(entry, "since", &system->since_) && note_restored(abilities, system)
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}

/* The files may have changed. A reload first does what on_register has done in a load. */
static void follow_patch(TrpAbilities *abilities) {
    if (abilities->is_reloading) {
        TRP_EACH (TrpActor, actor, abilities->world) {
            trp_attributes_refresh(abilities, actor);
        }
        TRP_EACH (TrpGameplayAbility, ability, abilities->world) {
            trp_ability_watch(ability);
        }
    }
    for (uint32_t i = 0; i < abilities->restored.count; i++) {
        TrpAbilitySystem *system = trp_get(abilities->world, abilities->restored.items[i]);
        for (uint32_t each = 0; trp_class_if_alive(system) && each < system->effects.count;
             each++) {
            trp_effect_capture_missing(abilities, system, each);
        }
        if (trp_class_if_alive(system)) {
            trp_attributes_refresh(abilities, trp_parent(system));
            trp_schedule_all(abilities, system);
        }
    }
    abilities->is_reloading = false;
}

static void settle_restored_tags(TrpAbilities *abilities) {
    for (uint32_t i = 0; i < abilities->restored.count; i++) {
        TrpAbilitySystem *system = trp_get(abilities->world, abilities->restored.items[i]);
        /* One that is deferred does this as it begins, whether or not it was saved meanwhile. */
        if (trp_class_if_alive(system) && !trp_is_deferred(system)) {
            trp_tags_settle_all(abilities, system);
        }
    }
    abilities->restored.count = 0;
}

/* ---- Carrying on without a server ---- */

static void leave_servers_clock(TrpAbilities *abilities) {
    TrpWorld *world = abilities->world;
    TRP_EACH (TrpAbilitySystem, system, world) {
        if (trp_follows_server(system)) {
            system->since_ += trp_world_time(world) - trp_server_time(world);
            system->cued_.count = 0;
            TRP_EACH_ITEM (active, system->effects) {
                system->last_number_ =
                    active->number > system->last_number_ ? active->number : system->last_number_;
            }
            (void)trp_abilities_push(abilities, &abilities->restored,
                                     trp_ref(TrpAbilitySystem, system));
        }
    }
}

/* Granted tags came as added ones. What an active ability waits for and holds stayed on the server.
 */
static void take_over(TrpAbilities *abilities, TrpAbilitySystem *system) {
    TrpActor *actor = trp_parent(system);
    trp_tags_settle_all(abilities, system);
    for (uint32_t i = 0; trp_class_if_alive(system) && i < system->pushed_.count; i++) {
        trp_remove_tag(actor, system->pushed_.items[i]);
    }
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, actor) {
        trp_cancel_ability(ability);
    }
    trp_release_lost_holds(trp_class_if_alive(system) ? system : NULL);
    if (trp_class_if_alive(system)) {
        trp_clock_follow_scale(abilities, system);
        trp_schedule_all(abilities, system);
    }
}

static void take_over_all(TrpAbilities *abilities) {
    for (uint32_t i = 0; i < abilities->restored.count; i++) {
        TrpAbilitySystem *system = trp_get(abilities->world, abilities->restored.items[i]);
        if (system) {
            take_over(abilities, system);
        }
    }
    abilities->restored.count = 0;
}

/* ---- The system ---- */

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    TrpAbilities *abilities = state;
    if (event == TRP_SYSTEM_STARTED) {
        abilities->world = world;
    } else if (event == TRP_RESTORE_BEGINS) {
        memset(&abilities->known, 0, sizeof abilities->known);
    } else if (event == TRP_RESTORE_ENDS) {
        follow_patch(abilities);
    } else if (event == TRP_RESTORE_ENDED) {
        settle_restored_tags(abilities);
    } else if (event == TRP_TAKEOVER_BEGINS) {
        leave_servers_clock(abilities);
    } else if (event == TRP_TAKEOVER_ENDS) {
        take_over_all(abilities);
    } else if (event == TRP_WORLD_ROLLED_BACK) {
        abilities->cues_taken = abilities->cues.count;
    } else if (event == TRP_WORLD_TIME_SCALED) {
        TRP_EACH (TrpAbilitySystem, system, world) {
            trp_clock_follow_scale(abilities, system);
        }
    }
}

static void run_effects(TrpWorld *world, void *state, float dt) {
    (void)world;
    trp_cues_drop_old(state);
    trp_schedule_run(state, dt);
}

static void run_abilities(TrpWorld *world, void *unused, float dt) {
    TrpAbilities *abilities = trp_system_state(world, &trp_abilities_system);
    (void)unused;
    if (abilities && abilities->watched.count) {
        trp_abilities_watch(abilities);
        trp_schedule_run(abilities, dt);
    }
}

/* A clone's PawnExtension grants its data again, and the clone has what lasts already. */
static bool grant(TrpWorld *world, void *state, TrpActor *pawn, const TrpClass *granted) {
    TrpGameplayEffectClass effect = trp_class_cast(TrpGameplayEffect, (TrpObjectClass){granted});
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, pawn);
    bool is_active = false;
    (void)world, (void)state;
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        is_active |= system->effects.items[i].effect.cls == granted;
    }
    if (!is_active) {
        trp_apply_effect_from(pawn, effect, pawn, 0);
    }
    return effect.cls != NULL;
}

/* Effects end before waiting graphs wake, and abilities after. */
const TrpSystem trp_abilities_system = {
    .name = "TrpEffects",
    .order = -10,
    .state_size = sizeof(TrpAbilities),
    .frame = run_effects,
    .on_world = on_world,
    .entries = "effect-clock",
    .save = save,
    .load = load,
    .explain = trp_abilities_explain,
    .check = trp_abilities_check,
    .grant = grant,
    .notice = TRP_INFO(TrpCueNotice),
    .on_notice = trp_cues_hear_server,
};

static const TrpSystem late_system = {.name = "TrpAbilities", .order = -1, .frame = run_abilities};

bool trp_offer_abilities(TrpRegistry *registry) {
    return trp_offer_module(registry, "abilities", trp_register_abilities);
}

bool trp_register_abilities(TrpRegistry *registry) {
    return trp_offer_abilities(registry) && trp_register(TrpGameplayAbility, registry) &&
           trp_register(TrpAttributeListener, registry) && trp_register(TrpCueListener, registry) &&
           trp_register_ability_nodes(registry) &&
           trp_register_system(registry, &trp_abilities_system) &&
           trp_register_system(registry, &late_system);
}
