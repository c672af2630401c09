/* Following shapes as they move. One that stays within its loose bounds never touches the tree. */
#include "collision/neighbours.h"

static TrpSpace *space_of(const TrpWorld *world) {
    return trp_system_find_(world, &trp_collision_system);
}

static void mark_stale(TrpSpace *space, uint32_t index) {
    if (!space->proxies.items[index].stale) {
        space->proxies.items[index].stale = true;
        space->stale.items[space->stale.count++] = index;
    }
}

/* ---- Proxies ---- */

static void withdraw(TrpSpace *space, uint32_t index) {
    trp_neighbours_drop(space, index);
    trp_tree_remove(&space->tree, index);
    trp_tree_remove(&space->vast, index);
}

/* Adds a margin, and room for several steps like this one. False, with only the margin added, if it
 * is a teleport or no step at all. */
static bool loosen(TrpBounds *bounds, TrpVec3 step) {
    const float steps_ahead = 8, size = trp_bounds_size(bounds), margin = size / 16;
    const float parts[] = {step.x, step.y, step.z};
    float length = trp_vec3_length(step);
    float steps = length > 0 && length < size ? trp_minf(steps_ahead, 2 * size / length) : 0;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] += trp_minf(parts[axis] * steps, 0) - margin;
        bounds->high[axis] += trp_maxf(parts[axis] * steps, 0) + margin;
    }
    return steps > 0;
}

/* Warns once, until the shape has been without a fault. */
static void note_fault(const TrpWorld *world, TrpProxy *proxy, const char *fault) {
    if (fault && !proxy->warned) {
        TrpBuffer address = {.allocator = *trp_work_allocator(world)};
        trp_address(proxy->shape, NULL, &address);
        trp_warning(trp_world_log(world), TRP_BAD_SHAPE, TRP_NOWHERE, "the %s '%s' %s",
                    trp_class_name(trp_class_of(TrpShape, proxy->shape).cls),
                    trp_buffer_text(&address), fault);
        trp_buffer_free(&address);
    }
    proxy->warned = fault != NULL;
}

static void drop_compound(TrpWorld *world, TrpProxy *proxy) {
    if (proxy->geometry.compound) {
        trp_compound_free(proxy->geometry.compound, trp_world_allocator(world));
        trp_delete(trp_world_allocator(world), proxy->geometry.compound);
        proxy->geometry.compound = NULL;
    }
}

/* False if memory runs out. */
static bool update_compound(TrpWorld *world, TrpProxy *proxy) {
    TrpCompound *compound = proxy->geometry.compound;
    compound = proxy->geometry.compound =
        compound ? compound : trp_new(trp_world_allocator(world), TrpCompound);
    return compound && (trp_compound_is_current(compound, proxy->shape) ||
                        trp_compound_prepare(compound, trp_world_allocator(world), proxy->shape));
}

static bool differ_only_in_place(const TrpSolid *a, const TrpSolid *b) {
    bool is_same = a->core == b->core && a->radius == b->radius;
    for (int i = 0; is_same && a->core != TRP_CORE_POINT && i < 3; i++) {
        is_same = a->half[i] == b->half[i] && a->axes[i].x == b->axes[i].x &&
                  a->axes[i].y == b->axes[i].y && a->axes[i].z == b->axes[i].z;
    }
    return is_same;
}

static void take_channels(TrpSpace *space, TrpProxy *proxy) {
    proxy->channels = proxy->shape->channels;
    proxy->ignores = proxy->shape->ignores;
    for (uint32_t left = proxy->ignores; left; left &= left - 1) {
        space->ignorers[trp_lowest_bit(left)] |= proxy->channels;
    }
}

static bool put(TrpWorld *world, TrpSpace *space, TrpTree *tree, uint32_t index, TrpBounds bounds) {
    TrpProxy *proxy = &space->proxies.items[index];
    if (!trp_tree_put(tree, trp_world_allocator(world), index, &bounds, proxy->shape->channels)) {
        return false;
    }
    proxy->loose = bounds;
    trp_neighbours_doubt(space, index);
    return true;
}

/* Reading the whole of a solid that was just written a field at a time would stall the processor.
 */
static void set_solid(TrpSolid *kept, const TrpSolid *solid) {
    if (kept->core == TRP_CORE_POINT && solid->core == TRP_CORE_POINT) {
        kept->centre = solid->centre;
        kept->radius = solid->radius;
    } else {
        *kept = *solid;
    }
}

/* ARRIVING is up to date, but still has to be put in the ordinary tree. */
typedef enum Refreshed { OUT_OF_MEMORY, UP_TO_DATE, ARRIVING } Refreshed;

static Refreshed refresh(TrpWorld *world, TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    const TrpShape *shape = proxy->shape;
    const TrpShapeKind *kind = trp_kind_of(shape);
    TrpMatrix place = trp_world_transform(proxy->actor);
    trp_place_offset(&place, shape);
    if (!trp_next_move_is_heard(proxy->actor)) {
        return OUT_OF_MEMORY;
    }
    if (!kind->parts) {
        drop_compound(world, proxy);
    } else if (!update_compound(world, proxy)) {
        return OUT_OF_MEMORY;
    }
    TrpCompound *compound = proxy->geometry.compound;
    TrpSolid solid =
        compound ? trp_compound_place(compound, &place) : kind->solid(shape, &place, NULL);
    if (!trp_solid_is_valid(&solid)) {
        note_fault(world, proxy,
                   "has a position, rotation, scale or size that is NaN, infinite or beyond 1e15, "
                   "or a negative size; it is left out until that is mended");
        withdraw(space, index);
        return UP_TO_DATE;
    }
    if (compound) {
        note_fault(world, proxy, compound->fault);
    } else {
        proxy->warned = false;
    }
    if (compound && kind->is_empty && kind->is_empty(shape, compound->data)) {
        withdraw(space, index);
        return UP_TO_DATE;
    }
    TrpBounds bounds = trp_solid_bounds(&solid);
    TrpTree *tree = compound && kind->is_vast ? &space->vast : &space->tree;
    space->vast_changes += tree == &space->vast;
    if (proxy->clearance.radius > 0 &&
        (compound || !differ_only_in_place(&solid, &proxy->geometry.solid))) {
        proxy->clearance.radius = 0;
    }
    bool present = trp_tree_has(tree, index);
    if (!present) {
        withdraw(space, index); /* it may have been of another kind */
    }
    bool is_arriving = !present && tree == &space->tree;
    if (is_arriving) {
        proxy->loose = bounds; /* most shapes never move, and those keep tight bounds */
    } else if (!present || proxy->channels != shape->channels ||
               !trp_bounds_contain(&proxy->loose, &bounds) ||
               trp_bounds_size(&proxy->loose) > 4 * trp_bounds_size(&bounds)) {
        if (present) {
            loosen(&bounds, trp_vec3_subtract(solid.centre, proxy->geometry.solid.centre));
        }
        if (!put(world, space, tree, index, bounds)) {
            return OUT_OF_MEMORY;
        }
    }
    if (is_arriving || proxy->channels != shape->channels || proxy->ignores != shape->ignores) {
        take_channels(space, proxy);
        trp_neighbours_doubt(space, index);
    }
    proxy->overlaps = shape->overlaps;
    set_solid(&proxy->geometry.solid, &solid);
    if (!proxy->moved) {
        proxy->moved = true;
        space->moved.items[space->moved.count++] = index;
    }
    return is_arriving ? ARRIVING : UP_TO_DATE;
}

static TrpTreeEntry entry_of(void *space, uint32_t index) {
    const TrpProxy *proxy = &((const TrpSpace *)space)->proxies.items[index];
    return (TrpTreeEntry){proxy->loose, proxy->channels, index, 0};
}

/* The arrivals gather at the front of the list. If memory runs out, what is left stays stale. */
static bool refresh_stale(TrpWorld *world, TrpSpace *space) {
    uint32_t *stale = space->stale.items, left = 0;
    bool done = true;
    for (uint32_t i = 0; i < space->stale.count; i++) {
        TrpProxy *proxy = &space->proxies.items[stale[i]];
        Refreshed outcome = !done                         ? OUT_OF_MEMORY
                            : trp_is_active(proxy->shape) ? refresh(world, space, stale[i])
                                                          : UP_TO_DATE;
        done = outcome != OUT_OF_MEMORY;
        proxy->stale = outcome != UP_TO_DATE;
        stale[left] = stale[i];
        left += proxy->stale;
    }
    bool rebuilds = done && trp_tree_prefers_rebuilding(&space->tree, left);
    done = done && (!rebuilds || trp_tree_rebuild(&space->tree, trp_world_allocator(world), stale,
                                                  left, entry_of, space));
    while (done && left) {
        TrpProxy *proxy = &space->proxies.items[stale[left - 1]];
        done = rebuilds || put(world, space, &space->tree, stale[left - 1], proxy->loose);
        proxy->stale = !done;
        left -= done;
    }
    space->stale.count = left;
    return done;
}

const TrpProxy *trp_space_prepare_move(TrpWorld *world, TrpSpace *space, uint32_t index,
                                       TrpVec3 motion, float skin) {
    TrpProxy *proxy = &space->proxies.items[index];
    if (trp_in_parallel(world)) {
        return space->unpaired.count ? NULL : proxy;
    }
    TrpBounds bounds = trp_solid_swept_bounds(&proxy->geometry.solid, motion, skin);
    if (trp_bounds_contain(&proxy->loose, &bounds)) {
        return !space->unpaired.count || trp_neighbours_find_all(world, space) ? proxy : NULL;
    }
    bounds = trp_solid_bounds(&proxy->geometry.solid);
    return loosen(&bounds, motion) && put(world, space, &space->tree, index, bounds) &&
                   trp_neighbours_find(world, space, index)
               ? proxy
               : NULL;
}

/* ---- The shapes of each actor ---- */

static uint32_t *first_of_actor(const TrpWorld *world, const TrpSpace *space,
                                const TrpObject *actor) {
    size_t slot = trp_slot_number(world, actor->handle_);
    return slot < space->by_actor.count ? &space->by_actor.items[slot] : NULL;
}

static bool reserve_actor(TrpWorld *world, TrpSpace *space, const TrpActor *actor) {
    size_t slot = trp_slot_number(world, actor->super.handle_), known = space->by_actor.count;
    return slot < known ||
           trp_any_insert(trp_world_allocator(world), &space->by_actor.any, known,
                          trp_align_up(slot + 1, TRP_BLOCK_SLOTS) - known, sizeof(uint32_t));
}

static void join_actor(const TrpWorld *world, TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    proxy->actor_slot = (uint32_t)trp_slot_number(world, proxy->actor->super.handle_);
    uint32_t *first = &space->by_actor.items[proxy->actor_slot];
    proxy->previous_of_actor = 0;
    proxy->next_of_actor = *first;
    space->proxies.items[*first].previous_of_actor = index;
    *first = index;
}

static void leave_actor(TrpSpace *space, const TrpProxy *proxy) {
    TrpProxy *proxies = space->proxies.items;
    proxies[proxy->next_of_actor].previous_of_actor = proxy->previous_of_actor;
    *(proxy->previous_of_actor ? &proxies[proxy->previous_of_actor].next_of_actor
                               : &space->by_actor.items[proxy->actor_slot]) = proxy->next_of_actor;
}

/* ---- Shapes that come, change and go ---- */

static bool add_proxy(TrpWorld *world, TrpSpace *space, TrpShape *shape) {
    const TrpAllocator *allocator = trp_world_allocator(world);
    if (!reserve_actor(world, space, trp_parent(shape))) {
        return false;
    }
    while (!space->first_unused) {
        uint32_t index = space->proxies.count;
        if (!trp_list_reserve(allocator, &space->stale, index) ||
            !trp_list_reserve(allocator, &space->moved, index) ||
            !trp_list_reserve(allocator, &space->unpaired, index) ||
            !trp_list_add(allocator, &space->proxies)) {
            return false;
        }
        space->first_unused = index;
    }
    TrpProxy *proxy = &space->proxies.items[space->first_unused];
    shape->proxy_ = space->first_unused;
    space->first_unused = proxy->first_end;
    *proxy = (TrpProxy){.actor = trp_parent(shape),
                        .shape = shape,
                        .stale = proxy->stale,
                        .moved = proxy->moved,
                        .unpaired = proxy->unpaired};
    join_actor(world, space, shape->proxy_);
    trp_track(proxy->actor);
    mark_stale(space, shape->proxy_);
    return true;
}

/* A disabled shape loses its contacts at once, so that no further overlap begins in this frame. */
void trp_space_update(TrpShape *shape) {
    TrpWorld *world = trp_live_world(shape);
    if (world && shape->proxy_ && trp_is_active(shape)) {
        mark_stale(space_of(world), shape->proxy_);
    } else if (world && shape->proxy_) {
        withdraw(space_of(world), shape->proxy_);
    }
}

void trp_shape_changed_(TrpShape *shape) {
    TrpWorld *world = trp_live_world(shape);
    if (world && shape->proxy_ && trp_may_change_shape(shape)) {
        TrpCompound *compound = space_of(world)->proxies.items[shape->proxy_].geometry.compound;
        if (compound) {
            compound->is_current = false;
        }
        trp_space_update(shape);
    }
}

/* Makes the space if need be, and takes in the shapes that it has missed for want of memory. */
static bool complete(TrpWorld *world) {
    TrpSpace *space = trp_system_state(world, &trp_collision_system);
    if (!space) {
        return false;
    }
    TRP_EACH (TrpShape, shape, world) {
        if (!shape->proxy_ && (trp_up(TrpObject, shape)->state_ & TRP_REGISTERED) &&
            !add_proxy(world, space, shape)) {
            return false;
        }
    }
    return space->complete = true;
}

void trp_space_add(TrpShape *shape) {
    TrpWorld *world = trp_world(shape);
    TrpSpace *space = space_of(world);
    if (space && space->complete ? (space->complete = add_proxy(world, space, shape))
                                 : complete(world)) {
        return;
    }
    (void)trp_out_of_memory(trp_world_log(world));
}

void trp_space_remove(TrpShape *shape) {
    TrpWorld *world = trp_world(shape);
    TrpSpace *space = space_of(world);
    if (shape->proxy_) {
        withdraw(space, shape->proxy_);
        leave_actor(space, &space->proxies.items[shape->proxy_]);
        drop_compound(world, &space->proxies.items[shape->proxy_]);
        space->proxies.items[shape->proxy_].shape = NULL;
        space->proxies.items[shape->proxy_].first_end = space->first_unused;
        space->first_unused = shape->proxy_;
        shape->proxy_ = 0;
    }
}

TrpSpace *trp_space_current(TrpWorld *world) {
    TrpSpace *ready = space_of(world);
    if (ready && ready->complete && !ready->stale.count) {
        return ready;
    }
    if (trp_in_parallel(world)) {
        return NULL; /* there are no shapes, or `settle` has reported that memory ran out */
    }
    TrpSpace *space = (ready && ready->complete) || complete(world) ? space_of(world) : NULL;
    return (space && refresh_stale(world, space)) || trp_out_of_memory(trp_world_log(world)) ? space
                                                                                             : NULL;
}

/* ---- The system ---- */

/* A reload may move objects in memory, but the old address still holds the handle. It may also
 * change the data that compounds were built from. */
static void follow_reload(TrpWorld *world, TrpSpace *space) {
    for (uint32_t i = 0; i < space->proxies.count; i++) {
        TrpProxy *proxy = &space->proxies.items[i];
        if (!proxy->shape) {
            continue;
        }
        proxy->shape = (TrpShape *)trp_resolve_(world, trp_up(TrpObject, proxy->shape)->handle_);
        proxy->actor = trp_parent(proxy->shape);
        if (!reserve_actor(world, space, proxy->actor)) {
            trp_space_remove(proxy->shape);
            space->complete = false; /* so it is taken in again */
            continue;
        }
        leave_actor(space, proxy);
        join_actor(world, space, i);
        if (proxy->geometry.compound) {
            trp_shape_changed(proxy->shape);
        }
    }
}

static void update_shapes_of(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    TrpSpace *space = state;
    if (!(event->object->state_ & TRP_IS_ACTOR)) {
        trp_space_update(trp_cast(TrpShape, event->object));
        return;
    }
    const uint32_t *first = first_of_actor(world, space, event->object);
    for (uint32_t index = first ? *first : 0; index;
         index = space->proxies.items[index].next_of_actor) {
        if (event->kind == TRP_OBJECT_MOVED) {
            mark_stale(space, index);
        } else {
            trp_space_update(space->proxies.items[index].shape);
        }
    }
}

static bool has_shape(const TrpActor *actor) {
    return trp_component(TrpShape, actor) != NULL;
}

static void run_frame(TrpWorld *world, void *space, float dt) {
    (void)space;
    (void)dt;
    trp_contacts_update(world);
}

static void on_world(TrpWorld *world, void *space, TrpWorldEvent event) {
    if (event == TRP_WORLD_SETTLE) {
        trp_contacts_update(world);
    } else if (event == TRP_WORLD_RELOCATED) {
        follow_reload(world, space);
    } else if (event == TRP_RESTORE_ENDS) {
        trp_overlaps_distrust_restored(world, has_shape);
    }
}

const TrpSystem trp_collision_system = {
    .name = "Collision",
    .phase = TRP_LAST_PHASE,
    .order = -2,
    .state_size = sizeof(TrpSpace),
    .frame = run_frame,
    .on_world = on_world,
    .events = TRP_OBJECT_MOVED | TRP_OBJECT_TOGGLED,
    .on_object = update_shapes_of,
};
