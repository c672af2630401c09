/* Cloning live trees. No hook runs until the copies are whole, so the originals can hold their own
 * index in the list meanwhile, and rebinding a reference needs no map. */
#include "world/pool.h"

typedef struct Entry {
    TrpObject *source, *copy;
    uint32_t next;     /* the source's own `next_`, which holds this entry's index meanwhile */
    uint32_t parent;   /* an entry, or TRP_NO_NODE for a root of the set */
    uint32_t instance; /* of the copy */
} Entry;

typedef struct Clone {
    TrpWorld *world;
    TrpActor *parent;
    Entry *entries;
    uint32_t count;
    uint32_t starting; /* how many of them have a lifecycle */
    bool pending;      /* trp_start has to find the copies; otherwise they are listed */
    bool refused;      /* for a reason that has been reported */
} Clone;

static const Entry *entry_of(const Clone *clone, const TrpObject *object) {
    return object->next_ < clone->count && clone->entries[object->next_].source == object
               ? &clone->entries[object->next_]
               : NULL;
}

static TrpActor *destination(const Clone *clone, const TrpObject *root) {
    return clone->parent ? clone->parent : trp_parent(root);
}

static bool list_tree(Clone *clone, TrpObject *root) {
    TrpWorld *world = clone->world;
    uint32_t top = root->state_ & TRP_IS_ACTOR ? ((TrpActor *)root)->depth_ : 0, deepest = top;
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        clone->entries = trp_world_scratch(world, (clone->count + 1u) * sizeof(Entry));
        if (!clone->entries) {
            clone->count = 0;
            return trp_out_of_memory(trp_world_log(world));
        }
        clone->entries[clone->count++] = (Entry){
            .source = object, .next = object->next_, .parent = object == root ? TRP_NO_NODE : 0};
        if (object->state_ & TRP_IS_ACTOR && ((TrpActor *)object)->depth_ > deepest) {
            deepest = ((TrpActor *)object)->depth_;
        }
    }
    if (!root->parent_ && clone->parent) {
        return trp_check_spawnable(root->kind_->cls, TRP_NOWHERE);
    }
    return trp_check_parent(world, destination(clone, root), root->kind_->cls, deepest - top);
}

static bool reserve_slots(Clone *clone) {
    for (uint32_t i = 0; i < clone->count; i++) {
        trp_pool_of(clone->entries[i].source)->wanted++;
    }
    bool done = trp_check_room(clone->world, clone->count);
    for (uint32_t i = 0; i < clone->count; i++) {
        TrpPool *pool = trp_pool_of(clone->entries[i].source);
        if (pool->wanted) {
            done = done && trp_pool_reserve(clone->world, pool->kind.cls, pool->wanted);
            clone->starting += pool->has_lifecycle ? pool->wanted : 0;
            pool->wanted = 0;
        }
    }
    return done;
}

/* A copy joins its parent's instance if its original was in its parent's. So the copy of a prefab
 * instance is one too, with the same addresses inside it. */
static bool choose_instance(Clone *clone, Entry *entry) {
    TrpWorld *world = clone->world;
    const TrpObject *source = entry->source;
    const Entry *parent = entry->parent != TRP_NO_NODE ? &clone->entries[entry->parent] : NULL;
    if (parent && parent->source->instance_ == source->instance_) {
        const TrpInstance *instance = &world->instances.items[parent->instance];
        if (source->node_ - instance->root < instance->count) {
            entry->instance = parent->instance;
            return true;
        }
    }
    entry->instance =
        trp_instance_create(world, trp_instance_of(world, source)->baked, source->node_);
    if (entry->instance == TRP_NO_NODE) {
        return false;
    }
    TrpInstance *instance = &world->instances.items[entry->instance];
    instance->requested = parent && trp_instance_of(world, source)->requested;
    memset(trp_members(instance), 0, instance->count * sizeof(uint32_t));
    return true;
}

/* Unreflected and transient fields take the class's defaults. */
static void copy_fields(TrpObject *copy, const TrpObject *source, const TrpPool *pool) {
    const TrpClass *cls = pool->kind.cls;
    if (pool->keeps_every_byte) {
        trp_copy_body(copy, source, cls->layout.size);
    } else {
        trp_copy_body(copy, cls->defaults, cls->layout.size);
        trp_value_copy_kept(&cls->layout, copy, source);
    }
}

static void make_copy(Clone *clone, Entry *entry) {
    TrpWorld *world = clone->world;
    const TrpObject *source = entry->source;
    TrpPool *pool = trp_pool_of(source);
    TrpObject *copy = entry->copy = trp_pool_take(world, pool, source->handle_ & TRP_DEAD_CLASS);
    TrpActor *parent = entry->parent == TRP_NO_NODE
                           ? destination(clone, source)
                           : (TrpActor *)clone->entries[entry->parent].copy;
    bool active = source->enabled_ && (!parent || trp_is_active(parent));
    uint32_t state = trp_state_when_made(pool, clone->pending);
    copy_fields(copy, source, pool);
    copy->instance_ = entry->instance & TRP_INDEX_MASK;
    copy->state_ = (uint8_t)(state | (source->state_ & TRP_IS_ACTOR) | (active ? TRP_ACTIVE : 0));
    copy->node_ = source->node_;
    if (source->state_ & TRP_IS_ACTOR) {
        TrpActor *actor = (TrpActor *)copy;
        actor->first_child_ = actor->first_component_ = 0;
        actor->depth_ = parent ? (uint16_t)(parent->depth_ + 1) : 0;
        actor->flags_ = 0;
    }
    TrpInstance *instance = &world->instances.items[entry->instance];
    trp_members(instance)[source->node_ - instance->root] = trp_place_of(copy);
    instance->live++;
    if (entry->parent == TRP_NO_NODE) {
        return;
    }
    if (source->state_ & TRP_IS_ACTOR || entry[-1].copy == &parent->super) {
        trp_link(world, copy, parent);
    } else { /* a component that follows another */
        copy->parent_ = entry[-1].copy->parent_;
        copy->next_ = 0;
        entry[-1].copy->next_ = trp_place_of(copy);
    }
}

static void rebind(void *user, TrpHandle *ref, const TrpType *type) {
    const Clone *clone = user;
    const TrpObject *target = trp_resolve_(clone->world, *ref & ~TRP_UNFIT_);
    const Entry *entry = target ? entry_of(clone, target) : NULL;
    (void)type;
    if (entry) {
        *ref = entry->copy->handle_ | (*ref & TRP_UNFIT_);
    }
}

/* After a failure it goes on, so that no copy is left sharing its original's array. */
static bool fill_copy(Clone *clone, const Entry *entry) {
    TrpObject *copy = entry->copy;
    const TrpPlan *plan = trp_pool_of(copy)->plan;
    const TrpType *layout = &copy->kind_->cls->layout;
    bool done = !trp_value_owns_storage(plan, copy) ||
                trp_value_own(trp_store_of(copy), layout, copy, TRP_COPY_CLONE);
    if (plan->has_refs) {
        trp_value_visit_refs(layout, copy, rebind, clone);
    }
    return done && (!(entry->source->state_ & TRP_HAS_EXTRAS) ||
                    trp_extras_copy(clone->world, copy, entry->source));
}

/* Gives each entry its parent and its instance or, if memory runs out, none an instance. */
static bool number_entries(Clone *clone) {
    TrpWorld *world = clone->world;
    uint64_t first_serial = world->head.next_serial;
    for (uint32_t i = 0; i < clone->count; i++) {
        Entry *entry = &clone->entries[i];
        entry->source->next_ = i;
        if (entry->parent != TRP_NO_NODE) {
            entry->parent = trp_object_at(world, entry->source->parent_)->next_;
        }
        if (!choose_instance(clone, entry)) {
            while (i--) {
                const TrpInstance *instance = &world->instances.items[clone->entries[i].instance];
                if (instance->baked) {
                    trp_instance_release(world, clone->entries[i].instance);
                }
            }
            world->head.next_serial = first_serial;
            return false;
        }
    }
    return true;
}

/* Leaves the copies of the listed trees linked in, but not started. */
static bool copy_listed(Clone *clone, TrpObject *const *roots, size_t count, TrpObject **copies) {
    TrpWorld *world = clone->world;
    bool made = number_entries(clone), done = made;
    for (uint32_t i = 0; made && i < clone->count; i++) {
        make_copy(clone, &clone->entries[i]);
    }
    for (uint32_t i = 0; made && i < clone->count; i++) {
        done &= fill_copy(clone, &clone->entries[i]);
    }
    for (size_t i = 0; done && i < count; i++) {
        copies[i] = entry_of(clone, roots[i])->copy;
    }
    for (uint32_t i = 0; i < clone->count; i++) {
        clone->entries[i].source->next_ = clone->entries[i].next;
    }
    world->object_count += made ? clone->count : 0;
    for (uint32_t i = 0; made && i < clone->count; i++) {
        const Entry *entry = &clone->entries[i];
        if (entry->parent != TRP_NO_NODE) {
            continue;
        }
        const TrpClass *cls = entry->copy->kind_->cls;
        TrpActor *parent = destination(clone, entry->source);
        /* Two components of one set may be the twins that an actor cannot have. */
        bool fits = cls->is_actor || trp_check_parent(world, parent, cls, 0);
        clone->refused |= !fits;
        done &= fits;
        trp_link(world, entry->copy, parent);
    }
    for (uint32_t i = 0; made && !done && i < clone->count; i++) {
        if (clone->entries[i].parent == TRP_NO_NODE) {
            trp_discard(world, clone->entries[i].copy);
        }
    }
    return done || (!clone->refused && trp_out_of_memory(trp_world_log(world)));
}

/* An actor starts after its components, which are the entries between it and the next actor or
 * root. */
static void start_listed(const Clone *clone) {
    TrpWorld *world = clone->world;
    uint32_t first = world->starting.count, listed = 0;
    for (uint32_t i = 1, waiting = 0; listed < clone->starting; i++) {
        bool is_component = i < clone->count && clone->entries[i].parent != TRP_NO_NODE &&
                            !(clone->entries[i].copy->state_ & TRP_IS_ACTOR);
        TrpObject *copy = clone->entries[is_component ? i : waiting].copy;
        waiting = is_component ? waiting : i;
        if (trp_pool_of(copy)->has_lifecycle) {
            world->starting.items[first + listed++] = copy;
        }
    }
    world->starting.count += listed;
    trp_start_listed(world, first);
}

/* Lists each root's tree, passing over a root that lies inside another or is given twice. */
static bool list_set(Clone *clone, TrpObject *const *roots, size_t count) {
    if (count == 1) {
        return list_tree(clone, roots[0]);
    }
    TrpWorld *world = clone->world;
    TrpMap first_given = {0};
    bool done = true;
    for (size_t i = count; done && i--;) {
        done = trp_map_set_number(&world->heap.source, &first_given, trp_place_of(roots[i]), i) ||
               trp_out_of_memory(trp_world_log(world));
    }
    for (size_t i = 0; done && i < count; i++) {
        const TrpMapEntry *given = trp_map_find(&first_given, trp_place_of(roots[i]));
        uint32_t above = roots[i]->parent_;
        while (above && !trp_map_find(&first_given, above)) {
            above = trp_object_at(world, above)->parent_;
        }
        done = above || !given || given->number != i || list_tree(clone, roots[i]);
    }
    trp_map_free(&world->heap.source, &first_given);
    return done;
}

bool trp_clone_set_(TrpObject *const *roots, size_t count, TrpActor *parent, TrpObject **copies) {
    TrpWorld *world = count ? trp_live_world(roots[0]) : NULL;
    if (!trp_check_serial(world, "cloning")) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!world || trp_live_world(roots[i]) != world) {
            return world &&
                   trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                             "object %zu of the set to clone is not alive in its world", i);
        }
    }
    Clone clone = {.world = world, .parent = parent};
    if (!count || !list_set(&clone, roots, count) || !reserve_slots(&clone)) {
        return !count;
    }
    for (size_t i = 0; i < count; i++) {
        clone.pending |= trp_must_pend(world, destination(&clone, roots[i]), clone.starting != 0);
    }
    if (!trp_reserve_starting(world, clone.starting) ||
        !copy_listed(&clone, roots, count, copies)) {
        return false;
    }
    if (clone.pending) {
        return trp_start(world, copies, count);
    }
    start_listed(&clone);
    return true;
}

TrpObject *trp_clone_(TrpObject *object, TrpActor *parent) {
    TrpObject *copy = NULL;
    return trp_clone_set_(&object, 1, parent, &copy) ? copy : NULL;
}
