/* Cloning live trees. No hook runs until the copies are whole, so the originals can hold their own
 * index in the list meanwhile, and rebinding a reference needs no map. */
#include "world/pool.h"

typedef struct Entry {
    TrpObject *source, *copy;
    uint32_t next;     /* the source's own `next_`, which holds this entry's index meanwhile */
    uint32_t parent;   /* an entry, or TRP_NO_NODE for a root of the set */
    uint32_t instance; /* of the copy */
    uint32_t place;    /* of the copy */
} Entry;

typedef struct Clone {
    TrpWorld *world;
    TrpActor *parent;
    Entry *entries;
    uint32_t count, capacity;
    TrpPool *pools;    /* those that it wants slots of */
    uint32_t starting; /* how many of its objects have a lifecycle */
    bool has_registration;
    bool pending; /* trp_start has to find the copies; otherwise they are listed */
    bool refused; /* for a reason that has been reported */
} Clone;

static const Entry *entry_of(const Clone *clone, const TrpObject *object) {
    return object->next_ < clone->count && clone->entries[object->next_].source == object
               ? &clone->entries[object->next_]
               : NULL;
}

static TrpActor *destination(const Clone *clone, const TrpObject *root) {
    return clone->parent ? clone->parent : trp_parent(root);
}

TRP_ALWAYS_INLINE bool list_object(Clone *clone, TrpObject *object, uint32_t parent) {
    if (TRP_UNLIKELY(clone->count == clone->capacity)) {
        clone->entries = trp_world_scratch(clone->world, (clone->count + 1u) * sizeof(Entry));
        clone->capacity = (uint32_t)(clone->world->scratch.capacity / sizeof(Entry));
        if (!clone->entries) {
            return trp_out_of_memory(trp_world_log(clone->world));
        }
    }
    Entry *entry = &clone->entries[clone->count++];
    entry->source = object;
    entry->next = object->next_;
    entry->parent = parent;
    TrpPool *pool = trp_pool_of(object);
    if (!pool->wanted++) {
        pool->next_wanted = clone->pools;
        clone->pools = pool;
    }
    return true;
}

/* Each actor, then its components, then its children. Gives how many levels lie below the root. */
static bool list_actors(Clone *clone, TrpActor *root, uint32_t *levels) {
    const TrpWorld *world = clone->world;
    uint32_t parent = TRP_NO_NODE, deepest = 0;
    for (TrpActor *actor = root;;) {
        uint32_t index = clone->count;
        if (!list_object(clone, &actor->super, parent)) {
            return false;
        }
        for (uint32_t place = actor->first_component_; place;) {
            TrpObject *component = trp_object_at(world, place);
            if (!list_object(clone, component, index)) {
                return false;
            }
            place = component->next_;
        }
        deepest = actor->depth_ > deepest ? actor->depth_ : deepest;
        uint32_t next = actor->first_child_;
        for (parent = index; !next; parent = clone->entries[parent].parent) {
            if (clone->entries[parent].parent == TRP_NO_NODE) {
                *levels = deepest - root->depth_;
                return true;
            }
            next = clone->entries[parent].next;
        }
        actor = trp_actor_at(world, next);
    }
}

static bool list_tree(Clone *clone, TrpObject *root) {
    uint32_t levels = 0;
    if (!(root->state_ & TRP_IS_ACTOR ? list_actors(clone, (TrpActor *)root, &levels)
                                      : list_object(clone, root, TRP_NO_NODE))) {
        return false;
    }
    if (!root->parent_ && clone->parent) {
        return trp_check_spawnable(root->kind_->cls, TRP_NOWHERE);
    }
    return trp_check_parent(clone->world, destination(clone, root), root->kind_->cls, levels);
}

/* Whether or not the listing was `done`, the pools stop counting. */
static bool reserve_slots(Clone *clone, bool done) {
    done = done && trp_check_room(clone->world, clone->count);
    for (TrpPool *pool = clone->pools; pool; pool = pool->next_wanted) {
        done = done && trp_pool_reserve(clone->world, pool->kind.cls, pool->wanted);
        clone->starting += pool->has_lifecycle ? pool->wanted : 0;
        clone->has_registration |= trp_class_has_registration(pool->kind.cls);
        pool->wanted = 0;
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
    if (!trp_instances_create(world, trp_instance_of(world, source)->baked, source->node_, 1,
                              &entry->instance)) {
        return false;
    }
    TrpInstance *instance = &world->instances.items[entry->instance];
    instance->requested = parent && trp_instance_of(world, source)->requested;
    memset(trp_members(instance), 0, instance->count * sizeof(uint32_t));
    return true;
}

/* Unreflected and transient fields take the class's defaults. */
TRP_ALWAYS_INLINE void copy_fields(TrpObject *copy, const TrpObject *source, const TrpPool *pool) {
    const TrpClass *cls = pool->kind.cls;
    if (pool->keeps_every_byte) {
        trp_copy_body(copy, source, cls->layout.size);
    } else {
        trp_copy_body(copy, cls->defaults, cls->layout.size);
        trp_value_copy_kept(&cls->layout, copy, source);
        copy->node_ = source->node_;
    }
}

/* Entries come in tree order, so a copy is its parent's last child so far, and a component follows
 * its actor or the component before it. Roots are linked once all is well. */
TRP_ALWAYS_INLINE void link_copy(const Clone *clone, const Entry *entry, const Entry *parent) {
    TrpActor *above = (TrpActor *)parent->copy;
    entry->copy->parent_ = parent->place;
    if (!(entry->source->state_ & TRP_IS_ACTOR)) {
        *(entry - 1 == parent ? &above->first_component_ : &entry[-1].copy->next_) = entry->place;
    } else {
        trp_link(clone->world, entry->copy, above);
    }
}

static void make_copies(const Clone *clone) {
    TrpWorld *world = clone->world;
    TrpInstance *instances = world->instances.items;
    for (Entry *entry = clone->entries, *end = entry + clone->count; entry < end; entry++) {
        const TrpObject *source = entry->source;
        const TrpPool *pool = trp_pool_of(source);
        const Entry *parent = entry->parent != TRP_NO_NODE ? &clone->entries[entry->parent] : NULL;
        const TrpActor *above =
            parent ? (const TrpActor *)parent->copy : destination(clone, source);
        TrpObject *copy = entry->copy = trp_pool_take(world, pool->kind.cls);
        uint32_t state = trp_state_when_made(pool, clone->pending) |
                         (source->state_ & TRP_IS_ACTOR) |
                         (source->enabled_ && (!above || trp_is_active(above)) ? TRP_ACTIVE : 0);
        TrpInstance *instance = &instances[entry->instance];
        trp_members(instance)[source->node_ - instance->root] = entry->place = trp_place_of(copy);
        instance->live++;
        copy_fields(copy, source, pool);
        trp_set_instance_and_state(copy, entry->instance, state);
        copy->next_ = 0;
        if (state & TRP_IS_ACTOR) {
            TrpActor *actor = (TrpActor *)copy;
            actor->first_child_ = actor->first_component_ = 0;
            actor->depth_ = above ? (uint16_t)(above->depth_ + 1) : 0;
            actor->flags_ = 0;
        }
        if (parent) {
            link_copy(clone, entry, parent);
        }
    }
}

TRP_ALWAYS_INLINE void rebind(void *user, TrpHandle *ref, const TrpType *type) {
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
    for (uint32_t i = 0; plan->has_refs && i < plan->slots.count; i++) {
        TrpSlot slot = plan->slots.items[i];
        void *value = (char *)copy + slot.offset;
        if (slot.type->kind == TRP_TYPE_REF) {
            rebind(clone, value, slot.type);
        } else {
            trp_value_visit_refs(slot.type, value, rebind, clone);
        }
    }
    return done && (!(entry->source->state_ & TRP_HAS_EXTRAS) ||
                    trp_extras_copy(clone->world, copy, entry->source));
}

/* Gives each entry its index and its instance or, if memory runs out, none an instance. */
static bool number_entries(Clone *clone) {
    TrpWorld *world = clone->world;
    uint64_t first_serial = world->head.next_serial;
    for (uint32_t i = 0; i < clone->count; i++) {
        Entry *entry = &clone->entries[i];
        entry->source->next_ = i;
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
    if (made) {
        make_copies(clone);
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
    trp_start_listed(world, first, clone->has_registration);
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
    if (!count || !reserve_slots(&clone, list_set(&clone, roots, count))) {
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
