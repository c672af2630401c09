/* Cloning live trees, in one walk, and rebinding their references with no map. */
#include "world/pool.h"
#include "world/time_scale.h"

typedef struct Entry {
    TrpObject *source, *copy;
    uint32_t next;        /* the source's own `next_`, while that holds this entry's index */
    uint32_t end;         /* of a root of the set: one past the last entry of its tree */
    size_t holder_before; /* of a copy that can hold references: the last such, plus one */
} Entry;

typedef struct Clone {
    TrpWorld *world;
    TrpActor *parent;
    Entry *entries, *end, *limit;
    size_t last_holder; /* plus one */
    uint64_t first_serial;
    uint64_t objects; /* of the trees that were counted beforehand */
    bool has_registration;
    bool pending; /* trp_start has to find the copies; otherwise they are listed */
} Clone;

/* An original actor and its copy. */
typedef struct Pair {
    TrpActor *source, *copy;
    uint32_t active; /* the copy's TRP_ACTIVE */
} Pair;

_Static_assert(TRP_ACTIVE == true, "`enabled` is used as a mask");

/* The instance that a copy is in, and its original's. */
typedef struct Family {
    uint32_t source_index, index, root, count;
    uint32_t *members, *live;
} Family;

TRP_ALWAYS_INLINE Pair pair_of(TrpActor *source, TrpActor *copy) {
    return (Pair){source, copy, copy ? copy->super.state_ & TRP_ACTIVE : TRP_ACTIVE};
}

static uint32_t count_of(const Clone *clone) {
    return clone->entries ? (uint32_t)(clone->end - clone->entries) : 0;
}

static TrpActor *destination(const Clone *clone, const TrpObject *root) {
    return clone->parent ? clone->parent : trp_parent(root);
}

static bool out_of_memory(const Clone *clone) {
    return trp_out_of_memory(trp_world_log(clone->world));
}

static bool is_watched(TrpWorld *world, const TrpObject *root) {
    const TrpKind *passed = NULL;
    for (const TrpObject *at = root; at; at = trp_next_object(world, root, at)) {
        if (at->kind_ != passed && trp_start_is_watched(world, at->kind_->cls)) {
            return true;
        }
        passed = at->kind_;
    }
    return false;
}

/* A tree is measured only if its copy would lie deeper than it, or might not fit in the world. */
static bool check_tree(Clone *clone, TrpObject *root) {
    const TrpWorld *world = clone->world;
    const TrpActor *parent = destination(clone, root), *top = trp_cast(TrpActor, root);
    if (!root->parent_ && parent) {
        return trp_check_spawnable(root->kind_->cls, TRP_NOWHERE);
    }
    uint32_t levels = 0;
    if ((top && parent && parent->depth_ >= top->depth_) ||
        world->object_count > TRP_MAX_OBJECTS / 2) {
        for (const TrpObject *at = root; at; at = trp_next_object(world, root, at)) {
            const TrpActor *actor = trp_cast(TrpActor, at);
            uint32_t level = top && actor ? (uint32_t)actor->depth_ - top->depth_ : 0;
            levels = level > levels ? level : levels;
            clone->objects++;
        }
    }
    clone->pending |= trp_must_pend(world, parent, true) ||
                      (world->class_events && is_watched(clone->world, root));
    return trp_check_room(world, clone->objects) &&
           trp_check_parent(world, parent, root->kind_->cls, levels);
}

static bool grow_entries(Clone *clone) {
    size_t count = count_of(clone);
    Entry *entries = trp_world_scratch(clone->world, (count + 1) * sizeof(Entry));
    if (entries) {
        clone->entries = entries;
        clone->end = entries + count;
        clone->limit = entries + clone->world->scratch.capacity / sizeof(Entry);
    }
    return entries || out_of_memory(clone);
}

/* It lasts until the next instance is made. */
TRP_ALWAYS_INLINE Family family_of(const TrpWorld *world, const TrpObject *source, uint32_t index) {
    TrpInstance *instance = &world->instances.items[index];
    return (Family){source->instance_,     index,          instance->root, instance->count,
                    trp_members(instance), &instance->live};
}

TRP_ALWAYS_INLINE bool belongs(const TrpObject *source, const Family *family) {
    return source->instance_ == family->source_index &&
           source->node_ - family->root < family->count;
}

static uint32_t start_instance(const Clone *clone, const TrpObject *source, bool is_root) {
    TrpWorld *world = clone->world;
    uint32_t index =
        trp_instance_create(world, trp_instance_of(world, source)->baked, source->node_);
    if (index == TRP_NO_NODE) {
        (void)out_of_memory(clone);
    } else {
        world->instances.items[index].requested =
            !is_root && trp_instance_of(world, source)->requested;
    }
    return index;
}

/* A copy joins its parent's instance if its original was in its parent's. So the copy of a prefab
 * instance is one too, with the same addresses inside it. */
static bool choose_family(const Clone *clone, const TrpObject *source, Pair above, Family *family) {
    if (above.source) {
        *family = family_of(clone->world, &above.source->super, above.copy->super.instance_);
    }
    if (!belongs(source, family)) {
        uint32_t index = start_instance(clone, source, !above.source);
        if (index == TRP_NO_NODE) {
            return false;
        }
        *family = family_of(clone->world, source, index);
    }
    return true;
}

TRP_NEVER_INLINE bool make_room(Clone *clone, TrpPool *pool) {
    return (clone->end != clone->limit || grow_entries(clone)) &&
           trp_pool_reserve(clone->world, pool->kind.cls, 1);
}

/* The copy has no links yet, and still shares its original's strings and arrays. NULL, with an
 * error, on failure. For a root, `above` has no source, and its copy is the destination. */
TRP_ALWAYS_INLINE TrpObject *copy_object(Clone *clone, TrpObject *source, Pair above,
                                         Family *family, uint32_t is_actor) {
    TrpWorld *world = clone->world;
    TrpPool *pool = trp_pool_of(source);
    if (TRP_UNLIKELY(clone->end == clone->limit || !pool->free_count) && !make_room(clone, pool)) {
        return NULL;
    }
    /* The last copy's family mostly serves again. One that a component began fits no other. */
    if (TRP_UNLIKELY(!belongs(source, family) ||
                     (is_actor && family->index != above.copy->super.instance_)) &&
        !choose_family(clone, source, above, family)) {
        return NULL;
    }
    uint32_t *member = &family->members[source->node_ - family->root];
    TrpObject *copy = trp_pool_take(world, pool);
    Entry *entry = clone->end++;
    entry->source = source;
    entry->copy = copy;
    if (pool->has_refs) {
        entry->holder_before = clone->last_holder;
        clone->last_holder = (size_t)(clone->end - clone->entries);
    }
    *member = trp_place_of(copy);
    ++*family->live;
    uint32_t state =
        pool->state_when_made[clone->pending] | is_actor | (above.active & source->enabled_);
    trp_copy_body(copy, source, pool->size, is_actor);
    trp_reset_gaps(copy, pool);
    trp_set_instance_and_state(copy, family->index, state);
    copy->next_ = 0;
    if (is_actor) {
        TrpActor *actor = (TrpActor *)copy;
        actor->first_child_ = actor->first_component_ = 0;
        actor->depth_ = above.copy ? (uint16_t)(above.copy->depth_ + 1) : 0;
        actor->flags_ = 0;
    }
    return copy;
}

TRP_ALWAYS_INLINE bool copy_belongings(const Clone *clone, TrpObject *copy,
                                       const TrpObject *source) {
    const TrpPool *pool = trp_pool_of(source);
    return ((!pool->has_storage || !trp_value_owns_storage(pool->plan, copy) ||
             trp_value_own(trp_store_of(copy), &copy->kind_->cls->layout, copy, TRP_COPY_CLONE)) &&
            (!(source->state_ & TRP_HAS_EXTRAS) || trp_extras_copy(clone->world, copy, source))) ||
           out_of_memory(clone);
}

TRP_ALWAYS_INLINE bool list_if_it_starts(Clone *clone, TrpObject *copy) {
    const TrpPool *pool = trp_pool_of(copy);
    if (!pool->has_lifecycle || clone->pending) {
        return true;
    }
    clone->has_registration |= pool->has_registration;
    return trp_list_push(&clone->world->heap.source, &clone->world->starting, copy) ||
           out_of_memory(clone);
}

/* An actor starts after its components. */
TRP_ALWAYS_INLINE bool copy_components(Clone *clone, Pair actor, Family *family) {
    uint32_t *link = &actor.copy->first_component_;
    for (uint32_t place = actor.source->first_component_; place;) {
        TrpObject *source = trp_object_at(clone->world, place);
        TrpObject *copy = copy_object(clone, source, actor, family, 0);
        if (!copy) {
            return false;
        }
        copy->parent_ = trp_place_of(&actor.copy->super);
        *link = trp_place_of(copy);
        link = &copy->next_;
        place = source->next_;
        if (!copy_belongings(clone, copy, source) || !list_if_it_starts(clone, copy)) {
            return false;
        }
    }
    return list_if_it_starts(clone, &actor.copy->super);
}

/* Each actor, then its components, then its children. The root is left unlinked. */
static bool copy_actors(Clone *clone, TrpActor *root, Pair above) {
    TrpWorld *world = clone->world;
    Family family = {0};
    TrpActor *elder = NULL; /* the copy of the sibling before */
    for (TrpActor *source = root;;) {
        TrpActor *copy =
            (TrpActor *)copy_object(clone, &source->super, above, &family, TRP_IS_ACTOR);
        if (copy && above.source) {
            copy->super.parent_ = trp_place_of(&above.copy->super);
            copy->previous_ = elder ? trp_place_of(&elder->super) : 0;
            *(elder ? &elder->super.next_ : &above.copy->first_child_) = trp_place_of(&copy->super);
        }
        if (!copy || !copy_belongings(clone, &copy->super, &source->super) ||
            !copy_components(clone, pair_of(source, copy), &family)) {
            return false;
        }
        if (source->first_child_) {
            above = pair_of(source, copy);
            elder = NULL;
            source = trp_actor_at(world, source->first_child_);
            continue;
        }
        while (source != root && !source->super.next_) {
            trp_actor_at(world, above.copy->first_child_)->previous_ = trp_place_of(&copy->super);
            source = above.source;
            copy = above.copy;
            if (source != root) {
                above = pair_of(trp_actor_at(world, source->super.parent_),
                                trp_actor_at(world, copy->super.parent_));
            }
        }
        if (source == root) {
            return true;
        }
        elder = copy;
        source = trp_actor_at(world, source->super.next_);
    }
}

static bool copy_tree(Clone *clone, TrpObject *root) {
    size_t first = count_of(clone);
    Pair above = pair_of(NULL, destination(clone, root));
    bool done;
    if (root->state_ & TRP_IS_ACTOR) {
        done = copy_actors(clone, (TrpActor *)root, above);
    } else {
        TrpObject *copy = copy_object(clone, root, above, &(Family){0}, 0);
        done = copy && copy_belongings(clone, copy, root) && list_if_it_starts(clone, copy);
    }
    if (count_of(clone) > first) {
        clone->entries[first].end = count_of(clone);
    }
    return done;
}

/* One instance lists its members anyway. For several, each original holds its own index in the
 * entries meanwhile. */
typedef struct Copies {
    const TrpWorld *world;
    Family only; /* zeroed if there are several */
    const Entry *entries;
    uint32_t marked;
} Copies;

/* NULL if the object was not copied. */
TRP_ALWAYS_INLINE TrpObject *copy_of(const Copies *copies, const TrpObject *object) {
    if (copies->only.members && belongs(object, &copies->only)) {
        uint32_t place = copies->only.members[object->node_ - copies->only.root];
        return place ? trp_object_at(copies->world, place) : NULL;
    }
    return object->next_ < copies->marked && copies->entries[object->next_].source == object
               ? copies->entries[object->next_].copy
               : NULL;
}

TRP_ALWAYS_INLINE void rebind(void *user, TrpHandle *ref, const TrpType *type) {
    const Copies *copies = user;
    const TrpObject *target = trp_resolve_(copies->world, *ref & ~TRP_UNFIT_);
    const TrpObject *copy = target ? copy_of(copies, target) : NULL;
    (void)type;
    if (copy) {
        *ref = copy->handle_ | (*ref & TRP_UNFIT_);
    }
}

static void rebind_all(const Clone *clone, TrpObject *const *roots, size_t count,
                       TrpObject **results) {
    Entry *entries = clone->entries;
    Copies copies = {.world = clone->world, .entries = entries, .marked = count_of(clone)};
    if (clone->world->head.next_serial == clone->first_serial + 1) {
        copies.only = family_of(clone->world, entries->source, entries->copy->instance_);
        copies.marked = 0;
    }
    for (uint32_t i = 0; i < copies.marked; i++) {
        entries[i].next = entries[i].source->next_;
        entries[i].source->next_ = i;
    }
    for (size_t holder = clone->last_holder; holder; holder = entries[holder - 1].holder_before) {
        TrpObject *copy = entries[holder - 1].copy;
        const TrpPlan *plan = trp_pool_of(copy)->plan;
        for (const TrpSlot *slot = plan->slots.items, *end = slot + plan->slots.count; slot < end;
             slot++) {
            void *value = (char *)copy + slot->offset;
            if (!*(const TrpHandle *)value) {
                continue; /* a null reference, or an empty string or array */
            }
            if (slot->type->kind == TRP_TYPE_REF) {
                rebind(&copies, value, slot->type);
            } else if (slot->type->plan_->has_refs) {
                trp_value_visit_refs(slot->type, value, rebind, &copies);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = copy_of(&copies, roots[i]);
    }
    for (uint32_t i = 0; i < copies.marked; i++) {
        entries[i].source->next_ = entries[i].next;
    }
}

/* Links in the roots of whatever was copied, and takes them out again unless all is `done`. */
static bool settle(const Clone *clone, bool done) {
    TrpWorld *world = clone->world;
    world->object_count += count_of(clone);
    for (uint32_t i = 0; i < count_of(clone); i = clone->entries[i].end) {
        const Entry *entry = &clone->entries[i];
        const TrpClass *cls = entry->copy->kind_->cls;
        TrpActor *parent = destination(clone, entry->source);
        /* Two components of one set may be the twins that an actor cannot have. */
        done = done && (cls->is_actor || trp_check_parent(world, parent, cls, 0));
        trp_link(world, entry->copy, parent);
        if (TRP_UNLIKELY(world->scaled_actors)) {
            world->time_scales_changed = true; /* the copied timers have their originals' scales */
            done = done && (trp_time_scales_start(world, entry->copy) || out_of_memory(clone));
        }
    }
    for (uint32_t i = 0; !done && i < count_of(clone); i = clone->entries[i].end) {
        trp_discard(world, clone->entries[i].copy);
    }
    return done;
}

/* Whatever generated them will do so again, when its own copy starts. */
static void drop_transient_additions(const Clone *clone) {
    for (uint32_t first = 0; first < count_of(clone); first = clone->entries[first].end) {
        for (uint32_t i = first + 1; i < clone->entries[first].end; i++) {
            TrpObject *copy = clone->entries[i].copy;
            if (trp_class_of_(copy) &&
                trp_is_transient_addition(copy, trp_up(TrpObject, trp_parent(copy)))) {
                trp_discard(clone->world, copy);
            }
        }
    }
}

/* Lists in `tops` the roots that neither lie inside another nor were given before. */
static bool list_tops(const Clone *clone, TrpObject *const *roots, size_t count, TrpObject **tops,
                      size_t *top_count) {
    TrpWorld *world = clone->world;
    TrpMap first_given = {0};
    bool done = true;
    for (size_t i = count; done && i--;) {
        done = trp_map_set_number(&world->heap.source, &first_given, trp_place_of(roots[i]), i);
    }
    for (size_t i = 0; done && i < count; i++) {
        const TrpMapEntry *given = trp_map_find(&first_given, trp_place_of(roots[i]));
        uint32_t above = roots[i]->parent_;
        while (above && !trp_map_find(&first_given, above)) {
            above = trp_object_at(world, above)->parent_;
        }
        if (!above && given && given->number == i) {
            tops[(*top_count)++] = roots[i];
        }
    }
    trp_map_free(&world->heap.source, &first_given);
    return done;
}

/* No copy is made unless every tree passes its checks. */
static bool copy_trees(Clone *clone, TrpObject *const *tops, size_t count) {
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = check_tree(clone, tops[i]);
    }
    for (size_t i = 0; done && i < count; i++) {
        done = copy_tree(clone, tops[i]);
    }
    return done;
}

static bool copy_set(Clone *clone, TrpObject *const *roots, size_t count) {
    if (count == 1) {
        return copy_trees(clone, roots, 1);
    }
    const TrpAllocator *allocator = &clone->world->heap.source;
    TrpObject **tops = trp_allocate(allocator, count, sizeof *tops);
    size_t top_count = 0;
    bool done = tops && list_tops(clone, roots, count, tops, &top_count)
                    ? copy_trees(clone, tops, top_count)
                    : out_of_memory(clone);
    trp_free(allocator, tops, count, sizeof *tops);
    return done;
}

bool trp_clone_set_(TrpObject *const *roots, size_t count, TrpActor *parent, TrpObject **copies) {
    if (!trp_check_items(NULL, roots, count) || !trp_check_items(NULL, copies, count)) {
        return false;
    }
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
    if (!world) {
        return true;
    }
    Clone clone = {.world = world, .parent = parent, .first_serial = world->head.next_serial};
    uint32_t first_starting = world->starting.count;
    bool done = copy_set(&clone, roots, count);
    if (done) {
        rebind_all(&clone, roots, count, copies);
    }
    if (!settle(&clone, done)) {
        world->starting.count = first_starting;
        world->head.next_serial = clone.first_serial;
        return false;
    }
    if (TRP_UNLIKELY(world->has_transients)) {
        drop_transient_additions(&clone);
    }
    if (clone.pending) {
        return trp_start(world, copies, count);
    }
    trp_start_listed(world, first_starting, clone.has_registration);
    return true;
}

TrpObject *trp_clone_(TrpObject *object, TrpActor *parent) {
    TrpObject *copy = NULL;
    return trp_clone_set_(&object, 1, parent, &copy) ? copy : NULL;
}
