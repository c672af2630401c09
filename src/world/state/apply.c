#include "world/state/apply.h"

#include "world/state/away.h"
#include "world/state/entries.h"

/* One value that no longer fits must not cost the player the save, so its error is a warning. */
static void pass_on_once(void *user, const TrpDiagnostic *diagnostic) {
    TrpApply *apply = user;
    const char *message = diagnostic->message;
    if (diagnostic->code == TRP_OUT_OF_MEMORY) {
        apply->work.failed = true;
        return;
    }
    TrpMapEntry *entry = apply->is_muted ? NULL
                                         : trp_map_add(&apply->work.storage, &apply->heard,
                                                       trp_hash(message, strlen(message), 0));
    apply->work.failed |= !apply->is_muted && !entry;
    if (entry && !entry->number++) {
        trp_report(trp_world_log(apply->world),
                   diagnostic->severity == TRP_ERROR ? TRP_WARNING : diagnostic->severity,
                   diagnostic->code, diagnostic->location, "%s", message);
    }
}

static TrpTarget *target_of(const TrpApply *apply, const TrpObject *object) {
    TrpRestored *instance =
        object->instance_ < apply->index_count ? apply->by_index[object->instance_] : NULL;
    return instance ? &instance->targets[object->node_ - instance->match->root] : NULL;
}

static void list_object(TrpApply *apply, const TrpObject *object) {
    TrpTarget *target = target_of(apply, object);
    if (target) {
        apply->in_order.items[apply->in_order.count++] = target;
    }
}

/* The order in which a spawn starts its objects. */
static bool list_in_order(TrpApply *apply) {
    const TrpWorld *world = apply->world;
    apply->in_order.items = trp_apply_new(apply, TrpTarget *, world->object_count);
    for (TrpScene *scene = NULL; !apply->work.failed && (scene = trp_scene_next(world, scene));) {
        const TrpActor *root = &scene->super;
        for (const TrpActor *actor = root; actor; actor = trp_next_actor(world, root, actor)) {
            for (uint32_t place = actor->first_component_; place;) {
                const TrpObject *component = trp_object_at(world, place);
                list_object(apply, component);
                place = component->next_;
            }
            list_object(apply, &actor->super);
        }
    }
    return !apply->work.failed;
}

/* A parent, a class or `enabled` may have changed, and with it what is active and what ticks. */
static void refresh_states(TrpWorld *world) {
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TrpObject *root = trp_up(TrpObject, scene);
        for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
            trp_refresh_active(world, object);
            trp_sync_tick(world, object);
            if ((object->state_ & TRP_TEARDOWN) ||
                ((object->state_ & TRP_REGISTERED) && trp_class_has_teardown(object->kind_->cls))) {
                object->state_ |= TRP_TEARDOWN;
                trp_require_teardown(world, trp_up(TrpObject, trp_parent(object)));
            }
        }
    }
}

static bool apply_steps(TrpApply *apply) {
    TrpWorld *world = apply->world;
    const TrpDifference *difference = apply->difference;
    world->frame = difference->frame;
    world->time = difference->time;
    world->reached = difference->reached;
    world->random = difference->random;
    world->head.next_serial = difference->next_serial;
    if (!trp_match_instances(apply) || !trp_plan(apply) || !trp_build(apply) ||
        !list_in_order(apply) || !trp_apply_values(apply)) {
        return false;
    }
    trp_keep_regrouped_in_place(apply);
    refresh_states(world);
    const TrpTarget *current = trp_living(trp_apply_find(apply, difference->current_scene).target);
    world->chosen_scene =
        current ? trp_ref(TrpScene, trp_cast(TrpScene, current->object)).handle : 0;
    bool done = trp_begin_restoring_systems(apply);
    trp_away_forget_returned(apply);
    return done;
}

bool trp_apply(TrpApply *apply) {
    TrpAllocator allocator = apply->world->heap.source;
    trp_difference_start(&apply->work, allocator);
    apply->text.allocator = allocator;
    apply->log = (TrpLog){pass_on_once, apply};
    apply->kept = trp_kept_create(allocator);
    bool done = apply->kept && apply_steps(apply);
    return !apply->kept || apply->work.failed || apply->kept->store.failed
               ? trp_out_of_memory(trp_world_log(apply->world))
               : done;
}

void trp_apply_free(TrpApply *apply) {
    apply->world->is_restoring = false;
    trp_kept_free(apply->kept);
    trp_buffer_free(&apply->text);
    trp_difference_free(&apply->work);
}
