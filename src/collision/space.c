/* Following shapes as they move, and reporting their contacts. A shape that stays within its loose
 * bounds is tested against the neighbours that it already has, and never touches the tree. */
#include "collision/space.h"

static TrpSpace *space_of(const TrpWorld *world) {
    return trp_system_find_(world, &trp_collision_system);
}

static void mark_stale(TrpSpace *space, uint32_t index) {
    if (!space->proxies.items[index].stale) {
        space->proxies.items[index].stale = true;
        space->stale.items[space->stale.count++] = index;
    }
}

/* ---- Pairs ---- */

static TrpProxy *proxy_at_end(const TrpSpace *space, uint32_t end) {
    return &space->proxies.items[trp_pair_end(&space->pairs, end)->thing];
}

static bool set_touching(TrpSpace *space, uint32_t end, bool touching) {
    TrpPair *pair = trp_pair_at(&space->pairs, end);
    if (pair->contacts == touching) {
        return true;
    }
    TrpActor *a = proxy_at_end(space, end)->actor, *b = proxy_at_end(space, end ^ 1)->actor;
    if (!touching) {
        trp_contact_end(a, b);
    } else if (!trp_contact_begin(a, b)) {
        return false;
    }
    pair->contacts = touching;
    return true;
}

static void remove_pair(TrpSpace *space, uint32_t end) {
    set_touching(space, end, false);
    trp_pairs_unlink(&space->pairs, end, &proxy_at_end(space, end)->first_end);
    trp_pairs_unlink(&space->pairs, end ^ 1, &proxy_at_end(space, end ^ 1)->first_end);
    trp_pairs_give_back(&space->pairs, end);
}

typedef struct Search {
    TrpWorld *world;
    uint32_t index;
    bool failed;
} Search;

static void pair_with(void *user, uint32_t index) {
    Search *search = user;
    TrpSpace *space = space_of(search->world);
    TrpProxy *proxy = &space->proxies.items[search->index], *other = &space->proxies.items[index];
    if (other->is_neighbour || !trp_may_overlap(proxy, other)) {
        return;
    }
    if (!trp_pairs_reserve(trp_world_allocator(search->world), &space->pairs)) {
        search->failed = true;
        return;
    }
    uint32_t end = trp_pairs_take(&space->pairs);
    trp_pairs_link(&space->pairs, end, search->index, &proxy->first_end);
    trp_pairs_link(&space->pairs, end ^ 1, index, &other->first_end);
}

static bool find_neighbours(TrpWorld *world, TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    for (uint32_t end = proxy->first_end, next; end; end = next) {
        next = trp_pair_end(&space->pairs, end)->next;
        TrpProxy *other = proxy_at_end(space, end ^ 1);
        other->is_neighbour =
            trp_may_overlap(proxy, other) && trp_bounds_overlap(&proxy->loose, &other->loose);
        if (!other->is_neighbour) {
            remove_pair(space, end);
        }
    }
    Search search = {.world = world, .index = index};
    if (proxy->channels && trp_space_has(space, index)) {
        trp_space_query(space, &proxy->loose, ~proxy->ignores, pair_with, &search);
    }
    for (uint32_t end = proxy->first_end; end; end = trp_pair_end(&space->pairs, end)->next) {
        proxy_at_end(space, end ^ 1)->is_neighbour = false;
    }
    proxy->needs_pairs = search.failed;
    return !search.failed || trp_out_of_memory(trp_world_log(world));
}

static bool are_touching(const TrpSpace *space, const TrpProxy *proxy, const TrpProxy *other) {
    const TrpCompound *compound = other->geometry.compound;
    return !(compound && compound->kind->is_vast && trp_is_clear(space, proxy, 0)) &&
           trp_geometries_touch(&proxy->geometry, &other->geometry);
}

/* If both of a pair have moved, it is tested only once, by the later of the two. */
static bool test_neighbours(TrpSpace *space, const TrpProxy *proxy) {
    for (uint32_t end = proxy->first_end; end; end = trp_pair_end(&space->pairs, end)->next) {
        const TrpProxy *other = proxy_at_end(space, end ^ 1);
        if (!other->moved && !set_touching(space, end, are_touching(space, proxy, other))) {
            return false;
        }
    }
    return true;
}

/* If memory runs out, the remaining proxies stay listed for the next frame. */
static void update_contacts(TrpWorld *world) {
    TrpSpace *space = trp_space_current(world);
    for (; space && space->moved.count; space->moved.count--) {
        uint32_t index = space->moved.items[space->moved.count - 1];
        TrpProxy *proxy = &space->proxies.items[index];
        if (proxy->shape && ((proxy->needs_pairs && !find_neighbours(world, space, index)) ||
                             !test_neighbours(space, proxy))) {
            return;
        }
        proxy->moved = false;
    }
}

/* ---- Proxies ---- */

static void withdraw(TrpWorld *world, TrpSpace *space, uint32_t index) {
    while (space->proxies.items[index].first_end) {
        remove_pair(space, space->proxies.items[index].first_end);
    }
    trp_tree_remove(&space->tree, trp_world_allocator(world), index);
    trp_tree_remove(&space->vast, trp_world_allocator(world), index);
}

/* Adds a margin, and room for several more steps like the last one, unless that was a teleport. */
static void loosen(TrpBounds *bounds, TrpVec3 step) {
    const float steps_ahead = 8, size = trp_bounds_size(bounds), margin = size / 16;
    const float parts[] = {step.x, step.y, step.z};
    float length = trp_vec3_length(step);
    float steps = length > 0 && length < size ? trp_minf(steps_ahead, 2 * size / length) : 0;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] += trp_minf(parts[axis] * steps, 0) - margin;
        bounds->high[axis] += trp_maxf(parts[axis] * steps, 0) + margin;
    }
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

/* False if memory runs out. */
static bool refresh(TrpWorld *world, TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    const TrpShape *shape = proxy->shape;
    const TrpShapeKind *kind = trp_kind_of(shape);
    TrpMatrix place = trp_shape_place(shape, proxy->actor);
    if (!trp_next_move_is_heard(proxy->actor)) {
        return false;
    }
    if (!kind->parts) {
        drop_compound(world, proxy);
    } else if (!update_compound(world, proxy)) {
        return false;
    }
    TrpCompound *compound = proxy->geometry.compound;
    TrpSolid solid =
        compound ? trp_compound_place(compound, &place) : kind->solid(shape, &place, NULL);
    if (!trp_solid_is_valid(&solid)) {
        note_fault(world, proxy,
                   "has a position, rotation, scale or size that is NaN, infinite or beyond 1e15, "
                   "or a negative size; it is left out until that is mended");
        withdraw(world, space, index);
        return true;
    }
    if (compound) {
        note_fault(world, proxy, compound->fault);
    } else {
        proxy->warned = false;
    }
    if (compound && kind->is_empty && kind->is_empty(shape, compound->data)) {
        withdraw(world, space, index);
        return true;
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
        withdraw(world, space, index); /* it may have been of another kind */
    }
    if (!present || proxy->channels != shape->channels ||
        !trp_bounds_contain(&proxy->loose, &bounds) ||
        trp_bounds_size(&proxy->loose) > 4 * trp_bounds_size(&bounds)) {
        if (present) { /* most shapes never move, and those keep tight bounds */
            loosen(&bounds, trp_vec3_subtract(solid.centre, proxy->geometry.solid.centre));
        }
        if (!trp_tree_put(tree, trp_world_allocator(world), index, &bounds, shape->channels)) {
            return false;
        }
        proxy->loose = bounds;
        proxy->needs_pairs = true;
    }
    proxy->needs_pairs |= proxy->ignores != shape->ignores;
    proxy->channels = shape->channels;
    proxy->ignores = shape->ignores;
    proxy->overlaps = shape->overlaps;
    proxy->geometry.solid = solid;
    if (!proxy->moved) {
        proxy->moved = true;
        space->moved.items[space->moved.count++] = index;
    }
    return true;
}

static bool add_proxy(TrpWorld *world, TrpSpace *space, TrpShape *shape) {
    const TrpAllocator *allocator = trp_world_allocator(world);
    while (!space->first_unused) {
        uint32_t index = space->proxies.count;
        if (!trp_list_reserve(allocator, &space->stale, index) ||
            !trp_list_reserve(allocator, &space->moved, index) ||
            !trp_list_add(allocator, &space->proxies)) {
            return false;
        }
        space->first_unused = index;
    }
    TrpProxy *proxy = &space->proxies.items[space->first_unused];
    shape->proxy_ = space->first_unused;
    space->first_unused = proxy->first_end;
    *proxy = (TrpProxy){
        .actor = trp_parent(shape), .shape = shape, .stale = proxy->stale, .moved = proxy->moved};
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
        withdraw(world, space_of(world), shape->proxy_);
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
        withdraw(world, space, shape->proxy_);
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
    bool done = (space_of(world) && space_of(world)->complete) || complete(world);
    TrpSpace *space = space_of(world);
    uint32_t refreshed = 0;
    while (done && refreshed < space->stale.count) {
        uint32_t index = space->stale.items[refreshed];
        TrpProxy *proxy = &space->proxies.items[index];
        done = !trp_is_active(proxy->shape) || refresh(world, space, index);
        proxy->stale = !done;
        refreshed += done;
    }
    if (refreshed) {
        trp_any_remove(&space->stale.any, 0, refreshed, sizeof *space->stale.items);
    }
    return done || trp_out_of_memory(trp_world_log(world)) ? space : NULL;
}

/* ---- The system ---- */

/* A reload may move objects in memory, but the old address still holds the handle. It may also
 * change the data that compounds were built from. */
static void follow_reload(TrpWorld *world, const TrpSpace *space) {
    for (uint32_t i = 0; i < space->proxies.count; i++) {
        TrpProxy *proxy = &space->proxies.items[i];
        if (proxy->shape) {
            proxy->shape =
                (TrpShape *)trp_resolve_(world, trp_up(TrpObject, proxy->shape)->handle_);
            proxy->actor = trp_parent(proxy->shape);
        }
        if (proxy->geometry.compound) {
            trp_shape_changed(proxy->shape);
        }
    }
}

static void update_shapes_of(TrpWorld *world, void *space, const TrpObjectEvent *event) {
    const TrpActor *actor = trp_cast(TrpActor, event->object);
    (void)space;
    trp_space_update(trp_cast(TrpShape, event->object));
    for (uint32_t place = actor ? actor->first_component_ : 0; place;) {
        TrpObject *component = trp_object_at(world, place);
        trp_space_update(trp_cast(TrpShape, component));
        place = component->next_;
    }
}

static bool has_shape(const TrpActor *actor) {
    return trp_component(TrpShape, actor) != NULL;
}

static void run_frame(TrpWorld *world, void *space, float dt) {
    (void)space;
    (void)dt;
    update_contacts(world);
}

static void on_world(TrpWorld *world, void *space, TrpWorldEvent event) {
    if (event == TRP_WORLD_SETTLE) {
        update_contacts(world);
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
