/* The tree of actors and components: linking, moving, enabling and walking it. */
#include "world/parallel.h"
#include "world/placing.h"
#include "world/systems.h"
#include "world/time_scale.h"

static uint32_t *list_of(TrpWorld *world, const TrpObject *object, TrpActor *parent) {
    if (!parent) {
        return &world->first_scene;
    }
    return object->state_ & TRP_IS_ACTOR ? &parent->first_child_ : &parent->first_component_;
}

void trp_link(TrpWorld *world, TrpObject *object, TrpActor *parent) {
    uint32_t place = trp_place_of(object), *first = list_of(world, object, parent);
    if (parent && !(object->state_ & TRP_IS_ACTOR)) {
        uint32_t last = trp_component_joins(world, parent, place);
        *(last ? &trp_object_at(world, last)->next_ : first) = place;
    } else if (!*first) {
        *first = ((TrpActor *)object)->previous_ = place;
    } else {
        TrpActor *eldest = trp_actor_at(world, *first);
        trp_object_at(world, eldest->previous_)->next_ = place;
        ((TrpActor *)object)->previous_ = eldest->previous_;
        eldest->previous_ = place;
    }
    object->parent_ = parent ? trp_place_of(&parent->super) : 0;
    object->next_ = 0;
}

void trp_forget_departures(TrpWorld *world) {
    world->forgotten_departures += world->departures.count;
    world->departures.count = 0;
}

void trp_unlink(TrpWorld *world, TrpObject *object) {
    TrpActor *parent = object->parent_ ? trp_actor_at(world, object->parent_) : NULL;
    uint32_t *first = list_of(world, object, parent);
    TrpDeparture gone = {.place = trp_place_of(object), .next = object->next_};
    trp_change_log_add(&world->change_log, gone.place, TRP_LOGGED_PARENT);
    if (parent && !(object->state_ & TRP_IS_ACTOR)) {
        gone.previous = trp_component_leaves(world, parent, object);
    } else {
        gone.previous = ((TrpActor *)object)->previous_;
        trp_actor_at(world, gone.next ? gone.next : *first)->previous_ = gone.previous;
    }
    *(*first == gone.place ? first : &trp_object_at(world, gone.previous)->next_) = gone.next;
    /* Destroying cannot fail. A loop that needed the lost record reports it. */
    if (!trp_list_push(&world->heap.source, &world->departures, gone)) {
        trp_forget_departures(world);
        world->forgotten_departures++;
    }
}

bool trp_check_parent(const TrpWorld *world, const TrpActor *parent, const TrpClass *cls,
                      uint32_t depth) {
    const TrpLog *log = trp_world_log(world);
    if (!parent) {
        return !world->ending || trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                                           "a world that is being destroyed cannot gain a scene");
    }
    if (trp_live_world(parent) != world || (parent->super.state_ & TRP_DYING)) {
        return trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                         "cannot put a %s under an actor that is %s", cls->name,
                         parent->super.kind_->world != world ? "not in its world"
                                                             : "destroyed or being destroyed");
    }
    if (cls->is_actor) {
        return parent->depth_ + 1u + depth <= TRP_MAX_HIERARCHY_DEPTH ||
               trp_error(log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                         "this %s would be past the limit of %d levels of actors", cls->name,
                         TRP_MAX_HIERARCHY_DEPTH);
    }
    const TrpObject *twin = trp_component_of_class_(parent, cls->unique_class);
    return trp_check_component(cls, parent->super.kind_->cls, trp_class_of_(twin), TRP_NOWHERE);
}

/* Gives whether that changed. */
static bool refresh_one(TrpWorld *world, TrpObject *object) {
    TrpActor *parent = object->parent_ ? trp_actor_at(world, object->parent_) : NULL;
    bool active = object->enabled_ && (!parent || trp_is_active(parent));
    if (active == trp_is_active(object)) {
        return false;
    }
    object->state_ ^= TRP_ACTIVE;
    trp_sync_tick(world, object);
    trp_announce(world, object, TRP_OBJECT_TOGGLED);
    return true;
}

void trp_refresh_active(TrpWorld *world, TrpObject *root) {
    for (TrpObject *object = root; object;) {
        bool below_is_unchanged = !refresh_one(world, object) && (object->state_ & TRP_IS_ACTOR);
        object = below_is_unchanged ? (TrpObject *)trp_actor_after(world, root, (TrpActor *)object)
                                    : trp_next_object(world, root, object);
    }
    if (TRP_UNLIKELY(world->scaled_actors)) {
        trp_time_scales_follow(world, root);
    }
}

void trp_set_enabled_(TrpObject *object, bool enabled) {
    TrpWorld *world = trp_live_world(object);
    if (trp_in_parallel(world)) {
        trp_queue_set_enabled(object, enabled);
        return;
    }
    if (trp_class_of_(object) && trp_check_writable(object) && object->enabled_ != enabled) {
        object->enabled_ = enabled;
        trp_log_change(object, TRP_LOGGED_ENABLED);
    }
    if (world && world->in_run) {
        trp_postpone(world, TRP_POSTPONED_REFRESH, object, NULL);
    } else if (world) {
        trp_refresh_active(world, object);
    }
}

static bool report_loop(const TrpWorld *world, const TrpActor *actor, const TrpActor *parent) {
    const TrpLog *log = trp_world_log(world);
    TrpBuffer loop = {.allocator = world->heap.source};
    trp_address(actor, NULL, &loop);
    for (const TrpActor *above = trp_parent(actor); parent != above; parent = trp_parent(parent)) {
        trp_buffer_append_text(&loop, " under ");
        trp_address(parent, NULL, &loop);
    }
    (void)trp_error(log, TRP_CYCLE, TRP_NOWHERE,
                    "an actor cannot go under itself or one below it: %s", trp_buffer_text(&loop));
    trp_buffer_free(&loop);
    return false;
}

static bool check_move(const TrpWorld *world, const TrpActor *actor, const TrpActor *parent) {
    const TrpClass *cls = actor->super.kind_->cls;
    if (!actor->super.parent_ || (actor->super.state_ & TRP_DYING)) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE, "%s cannot be moved",
                         actor->super.parent_ ? "an actor that is being destroyed" : "a scene");
    }
    if (trp_live_world(parent) != world) {
        return trp_check_parent(world, parent, cls, 0);
    }
    const TrpActor *above = parent;
    while (above->depth_ > actor->depth_) {
        above = trp_actor_at(world, above->super.parent_);
    }
    if (above == actor) {
        return report_loop(world, actor, parent);
    }
    uint32_t deepest = actor->depth_;
    for (const TrpActor *each = actor; each && parent->depth_ >= actor->depth_;
         each = trp_next_actor(world, actor, each)) {
        deepest = each->depth_ > deepest ? each->depth_ : deepest;
    }
    return trp_check_parent(world, parent, cls, deepest - actor->depth_);
}

bool trp_attach_(TrpActor *actor, TrpActor *parent, bool in_place) {
    TrpWorld *world = trp_live_world(actor);
    if (trp_in_parallel(world)) {
        return trp_queue_attach(actor, parent, in_place);
    }
    parent = parent ? parent : (TrpActor *)trp_scene_of(actor);
    if (!world || !parent || !check_move(world, actor, parent)) {
        return false;
    }
    if (world->in_run) {
        return trp_postpone(world, in_place ? TRP_POSTPONED_ATTACH_IN_PLACE : TRP_POSTPONED_ATTACH,
                            &actor->super, parent);
    }
    const TrpActor *former = trp_parent(actor);
    bool rescales = world->scaled_actors && trp_time_scale(former) != trp_time_scale(parent);
    if (rescales && !trp_time_scales_reserve(world, &actor->super)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    if (in_place && former != parent && !trp_keep_in_place(actor, parent)) {
        return false;
    }
    trp_unlink(world, &actor->super);
    trp_link(world, &actor->super, parent);
    int deeper = parent->depth_ + 1 - actor->depth_;
    for (TrpActor *each = actor; deeper && each; each = trp_next_actor(world, actor, each)) {
        each->depth_ = (uint16_t)(each->depth_ + deeper);
    }
    if (actor->super.state_ & TRP_TEARDOWN) {
        trp_require_teardown(world, &parent->super);
    }
    if (rescales) {
        trp_time_scales_refresh(world, &actor->super);
    }
    trp_actor_moved(actor);
    trp_refresh_active(world, &actor->super);
    /* It was waiting for a deferred parent or for its scene's stream, which may not reach it now.
     */
    bool was_waiting =
        (actor->super.state_ & TRP_PENDING) &&
        ((former->super.state_ & TRP_PENDING) ||
         (trp_origin_of(&actor->super).is_scene && trp_scene_of(former) != trp_scene_of(parent)));
    return !was_waiting || trp_finish_spawn(actor);
}

TrpActor *trp_parent_(const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    return world && object->parent_ ? trp_actor_at(world, object->parent_) : NULL;
}

TrpScene *trp_scene_of_(const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    while (world && object->parent_) {
        object = trp_object_at(world, object->parent_);
    }
    return world ? (TrpScene *)object : NULL;
}
