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

/* A parent, a class or `enabled` may have changed, and with it what is active and what ticks. */
TRP_ALWAYS_INLINE void refresh_state(TrpWorld *world, TrpObject *object, const TrpActor *parent) {
    bool is_active = object->enabled_ && (!parent || trp_is_active(parent));
    if (object->state_ & (TRP_REGISTERED | TRP_TEARDOWN)) {
        trp_refresh_active(world, object);
        trp_sync_tick(world, object);
        if ((object->state_ & TRP_TEARDOWN) || trp_class_has_teardown(object->kind_->cls)) {
            object->state_ |= TRP_TEARDOWN;
            trp_require_teardown(world, trp_up(TrpObject, (TrpActor *)parent));
        }
    } else {
        object->state_ =
            (uint8_t)((object->state_ & ~(unsigned)TRP_ACTIVE) | (is_active ? TRP_ACTIVE : 0));
    }
}

/* An object with no hooks to run is as good as resumed, as it is in a spawn. */
TRP_ALWAYS_INLINE void list_object(TrpApply *apply, TrpObject *object) {
    TrpTarget *target = target_of(apply, object);
    if (!target) {
        return;
    }
    trp_prefetch_next_of_class(object);
    apply->in_order.items[apply->in_order.count++] = target;
    bool is_plain = target->begun == object->kind_->cls && !target->changes_actor;
    if (!is_plain) {
        (void)trp_apply_push(apply, &apply->patched, target);
    }
    if (trp_is_resumed(target) && is_plain && !trp_pool_of(object)->has_lifecycle) {
        object->state_ ^= TRP_PENDING | TRP_REGISTERED | TRP_BEGUN;
    } else if (trp_is_resumed(target)) {
        apply->resuming.items[apply->resuming.count++] = (TrpResuming){object, target->begun};
    }
    if ((object->state_ & TRP_IS_ACTOR) && target->parent && target->begun &&
        (target->is_placed || !target->instance->match->is_unchanged)) {
        (void)trp_apply_push(apply, &apply->regrouped, target);
    }
}

static bool settle_actor(TrpApply *apply, TrpActor *actor) {
    TrpWorld *world = apply->world;
    const TrpActor *parent =
        actor->super.parent_ ? trp_actor_at(world, actor->super.parent_) : NULL;
    actor->depth_ = parent ? (uint16_t)(parent->depth_ + 1) : 0;
    refresh_state(world, &actor->super, parent);
    for (uint32_t place = actor->first_component_; place;) {
        TrpObject *component = trp_object_at(world, place);
        refresh_state(world, component, actor);
        list_object(apply, component);
        place = component->next_;
    }
    list_object(apply, &actor->super);
    return actor->depth_ <= TRP_MAX_HIERARCHY_DEPTH ||
           trp_error(trp_world_log(world), TRP_LIMIT_EXCEEDED, trp_apply_location(apply, 0),
                     "this is past the limit of %d levels of actors", TRP_MAX_HIERARCHY_DEPTH);
}

static bool settle_subtree(TrpApply *apply, TrpActor *root) {
    bool done = true;
    for (TrpActor *actor = root; done && actor; actor = trp_next_actor(apply->world, root, actor)) {
        done = settle_actor(apply, actor);
    }
    return done;
}

/* One walk over the new tree, in the order in which a spawn starts its objects. */
static bool settle_tree(TrpApply *apply) {
    const TrpWorld *world = apply->world;
    const TrpAllocator *storage = &apply->work.storage;
    apply->work.failed |= !trp_list_reserve(storage, &apply->in_order, world->object_count) ||
                          !trp_list_reserve(storage, &apply->resuming, world->object_count);
    bool done = !apply->work.failed;
    if (apply->difference->has_bystanders) {
        TRP_EACH_ITEM (each, apply->placed) {
            const TrpTarget *target = *each;
            bool is_top =
                target->object && (!target->parent || target->parent->instance->stands_by);
            done = done && (!is_top || settle_subtree(apply, (TrpActor *)target->object));
        }
    } else {
        for (TrpScene *scene = NULL; done && (scene = trp_scene_next(world, scene));) {
            done = settle_subtree(apply, &scene->super);
        }
    }
    return done && !apply->work.failed;
}

/* A migration may write `enabled` itself. */
static void migrate_outdated(TrpApply *apply) {
    trp_hooks_enter(apply->world);
    TRP_EACH_ITEM (target, apply->outdated) {
        trp_migrate(apply, *target);
        if (trp_class_of_((*target)->object)) {
            trp_refresh_active(apply->world, (*target)->object);
        }
    }
    trp_hooks_leave(apply->world);
}

static bool apply_steps(TrpApply *apply) {
    TrpWorld *world = apply->world;
    const TrpDifference *difference = apply->difference;
    world->frame = difference->frame;
    world->time = difference->time;
    world->reached = difference->reached;
    world->random = difference->random;
    world->head.next_serial = difference->next_serial;
    if (!trp_match_sources(apply) || !trp_plan(apply) || !trp_build(apply) ||
        !trp_apply_values(apply) || !settle_tree(apply)) {
        return false;
    }
    migrate_outdated(apply);
    trp_keep_regrouped_in_place(apply);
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
