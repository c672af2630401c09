/* The part of applying that runs the game's hooks. A hook may change anything, so each step looks
 * at an object again before it goes on.
 *
 * An object begins to play once for each of its classes. So one whose class was changed by a patch
 * hears end_play only for the classes that it loses, and begin_play only for those that it gains.
 */
#include "world/state/entries.h"
#include "world/systems.h"

static bool is_well(const TrpObject *object) {
    return trp_class_of_(object) && !(object->state_ & TRP_DYING);
}

static bool gains_classes(const TrpTarget *target) {
    return trp_is_resumed(target) && target->begun != trp_target_node(target)->cls;
}

static bool is_replaced(const TrpFormer *former) {
    return former->successor && former->successor->fate == TRP_FATE_LIVES;
}

static bool had_started(const TrpFormer *former) {
    return !former->record || !former->record->is_deferred;
}

/* What an object holds outside the world is let go before its successor takes the same. */
static void take_leave(TrpApply *apply) {
    TrpWorld *world = apply->world;
    bool some_move = false;
    TRP_EACH_ITEM (former, apply->leaving) {
        if (is_replaced(*former) && is_well((*former)->object)) {
            trp_announce(world, (*former)->object, TRP_OBJECT_REPLACED);
        }
        if (is_replaced(*former) && is_well((*former)->object)) {
            trp_end_play_down_to(world, (*former)->object,
                                 trp_target_node((*former)->successor)->cls);
        }
    }
    TRP_EACH_ITEM (target, apply->patched) {
        if ((*target)->changes_actor) {
            some_move = true;
            trp_unregister(world, (*target)->object);
        }
    }
    TRP_EACH_ITEM (former, apply->leaving) {
        if (is_replaced(*former)) {
            trp_unregister(world, (*former)->object);
        }
    }
    if (some_move) {
        trp_move_components(apply);
    }
}

/* Systems hear of each object that was made again, as its class hears on_register. So what they
 * count or build for each object is right in a load and a reload alike. A load makes the actors
 * that are leaving too, and their end will be heard. */
static void announce_made(const TrpApply *apply, TrpObjectEventKind kind) {
    TrpWorld *world = apply->world;
    if (!world->class_events) {
        return;
    }
    TRP_EACH_ITEM (target, apply->in_order) {
        if ((*target)->is_made && trp_is_resumed(*target) && is_well((*target)->object)) {
            trp_systems_track(world, (*target)->object);
            trp_announce(world, (*target)->object, kind);
        }
    }
    TRP_EACH_ITEM (former, apply->leaving) {
        if (!apply->difference->is_live && had_started(*former) && is_well((*former)->object)) {
            trp_systems_track(world, (*former)->object);
            trp_announce(world, (*former)->object, kind);
        }
    }
}

/* The objects have long left the cache, so each pass fetches those that it is coming to. */
static const TrpResuming *look_ahead(const TrpApply *apply, uint32_t index) {
    enum { AHEAD = 16 };
    if (index + AHEAD < apply->resuming.count) {
        trp_prefetch(apply->resuming.items[index + AHEAD].object);
    }
    return &apply->resuming.items[index];
}

static void register_resumed(TrpApply *apply) {
    TrpWorld *world = apply->world;
    for (uint32_t i = 0; i < apply->resuming.count; i++) {
        look_ahead(apply, i)->object->state_ &= (uint8_t)~TRP_PENDING;
    }
    announce_made(apply, TRP_OBJECT_CREATED);
    for (uint32_t i = 0; i < apply->resuming.count; i++) {
        const TrpResuming *each = look_ahead(apply, i);
        if (is_well(each->object)) {
            trp_register_as(world, each->object, each->begun);
        }
    }
    for (uint32_t i = 0; i < apply->resuming.count; i++) {
        TrpObject *object = look_ahead(apply, i)->object;
        if (is_well(object)) {
            object->state_ |= TRP_BEGUN;
            trp_sync_tick(world, object);
        }
    }
    announce_made(apply, TRP_OBJECT_BEGUN);
}

/* on_register ran once already for the world that was captured, so where it sets a timer or
 * draws a number again, what was captured wins. */
static void resume(TrpApply *apply) {
    TrpWorld *world = apply->world;
    uint64_t timers = world->next_timer_order, random = world->random;
    trp_systems_tell(world, TRP_RESTORE_REGISTERING);
    register_resumed(apply);
    world->random = random;
    if (world->next_timer_order != timers) {
        trp_set_saved_timers(apply);
    }
    trp_systems_tell(world, TRP_RESTORE_REGISTERED);
}

/* In a load these never started. They are here so that those that overlapped them or had heard of
 * them learn of their end, as they do in a reload. */
static void destroy_leaving(TrpApply *apply) {
    TRP_EACH_ITEM (former, apply->leaving) {
        if (!is_replaced(*former) && is_well((*former)->object) && had_started(*former)) {
            trp_systems_track(apply->world, (*former)->object);
            trp_announce(apply->world, (*former)->object, TRP_OBJECT_REMOVED);
        }
    }
    TRP_EACH_ITEM (former, apply->leaving) {
        if (is_well((*former)->object)) {
            trp_destroy_for(apply->world, (*former)->object, TRP_END_RELOADED);
        }
    }
}

/* A deferred object has yet to register, and finds its values then, as it does after a load. */
static void report_changes(const TrpApply *apply) {
    TRP_EACH_ITEM (changed, apply->changed) {
        TrpObject *object = trp_resolve_(apply->world, changed->object);
        if (object && !(object->state_ & TRP_PENDING)) {
            trp_property_notify(object, changed->property);
        }
    }
}

static void run_gained_hooks(const TrpApply *apply, TrpHook hook) {
    TRP_EACH_ITEM (each, apply->patched) {
        const TrpTarget *target = *each;
        if (gains_classes(target) && is_well(target->object)) {
            trp_run_phase_after(apply->world, target->object, hook, target->begun);
        }
    }
}

static bool start_new(TrpApply *apply) {
    TRP_ARRAY(TrpObject *) roots = {0};
    TRP_EACH_ITEM (each, apply->patched) {
        const TrpTarget *target = *each;
        if (!target->begun && (!target->parent || target->parent->begun) &&
            is_well(target->object)) {
            (void)trp_apply_push(apply, &roots, target->object);
        }
    }
    run_gained_hooks(apply, TRP_HOOK_ON_REGISTER);
    bool done = trp_start(apply->world, roots.items, roots.count);
    run_gained_hooks(apply, TRP_HOOK_BEGIN_PLAY);
    return done;
}

/* Whether the lineage is still that of the class. `known` remembers those that are. */
static bool is_current(TrpApply *apply, TrpMap *known, const char *lineage, const TrpClass *cls) {
    if (trp_map_pointer(known, trp_pointer_key(lineage)) == cls) {
        return true;
    }
    const TrpClass *saved, *now = cls;
    for (const char *rest = lineage; trp_lineage_next(cls->kind.registry, &rest, &saved);
         now = now->parent) {
        if (!now || saved != now) {
            return false;
        }
    }
    bool is_whole = !now || !now->parent;
    apply->work.failed |= is_whole && !trp_map_set_pointer(&apply->work.storage, known,
                                                           trp_pointer_key(lineage), (void *)cls);
    return is_whole;
}

/* A stand-in is left alone, since its class may come back. */
static void report_new_lineages(TrpApply *apply) {
    TrpMap known = {0};
    TRP_EACH_ITEM (each, apply->in_order) {
        const TrpTarget *target = *each;
        const char *lineage = trp_saved_lineage(target->record, target->former);
        const TrpKeptObject *kept =
            trp_map_pointer(&apply->kept->by_handle, target->object->handle_);
        if (lineage && is_well(target->object) && (target->object->state_ & TRP_BEGUN) &&
            !(kept && kept->lineage) &&
            !is_current(apply, &known, lineage, target->object->kind_->cls)) {
            trp_systems_announce(apply->world, &(TrpObjectEvent){.kind = TRP_OBJECT_RECLASSED,
                                                                 .object = target->object,
                                                                 .former_classes = lineage});
        }
    }
}

static void announce_arrivals(const TrpApply *apply) {
    TRP_EACH_ITEM (target, apply->in_order) {
        if ((*target)->is_made && trp_is_resumed(*target) && is_well((*target)->object)) {
            trp_systems_announce(apply->world, &(TrpObjectEvent){.kind = TRP_OBJECT_ARRIVED,
                                                                 .object = (*target)->object});
        }
    }
}

/* A hook may have cloned what was leaving, into an instance of a tree that is about to be freed.
 * Each such copy becomes an object of its own. */
static bool rehouse_copies(TrpWorld *world, const TrpApply *apply) {
    bool done = true;
    for (uint32_t i = 0, count = world->instances.count; i < count; i++) {
        const TrpInstance *instance = &world->instances.items[i];
        const TrpBaked *baked = instance->baked;
        if (baked && instance->serial >= apply->difference->next_serial &&
            (baked->cls ? baked->cls->baked != baked : baked->is_outdated)) {
            done &= trp_instance_split(world, i);
        }
    }
    return done;
}

bool trp_apply_finish(TrpApply *apply) {
    TrpWorld *world = apply->world;
    trp_hooks_enter(world);
    take_leave(apply);
    resume(apply);
    bool done = trp_end_restoring_systems(apply);
    destroy_leaving(apply);
    trp_systems_tell(world, TRP_RESTORE_ENDED);
    report_changes(apply);
    done &= start_new(apply);
    if ((world->class_events | world->tracked_events) & TRP_OBJECT_RECLASSED) {
        report_new_lineages(apply);
    }
    if (apply->difference->is_arrival) {
        announce_arrivals(apply);
    }
    done &= rehouse_copies(world, apply);
    trp_hooks_leave(world);
    if (apply->work.failed || apply->kept->store.failed) {
        done = trp_out_of_memory(trp_world_log(world));
    }
    if (apply->kept->store.failed) {
        apply->kept->store.entries.count = 0; /* the last of them may be incomplete */
    }
    trp_kept_install(world, apply->kept);
    apply->kept = NULL;
    return done;
}
