/* Loops over objects: by class, over an actor's children or components, and through a tree. */
#include "world/pool.h"

TrpEach trp_each_(const TrpWorld *world, const TrpClass *base) {
    if (!trp_check_given(NULL, world) || !base || !trp_check_class_home(world->registry, base)) {
        return (TrpEach){0};
    }
    return (TrpEach){.world = &world->head,
                     .base = base,
                     .next_serial = world->head.next_serial,
                     .number = base->is_interface ? 1 : trp_observe(base->first_descendant),
                     .running = true};
}

TrpEach trp_each_info_(const TrpWorld *world, const TrpInfo *base) {
    return trp_each_(world, world ? trp_class_(world->registry, base) : NULL);
}

static bool next_block(TrpEach *loop, const TrpWorld *world, const TrpPool *pool) {
    while (loop->block < pool->blocks.count) {
        const TrpBlock *block = &world->blocks.items[pool->blocks.items[loop->block++]];
        uint64_t live = ~(block->free | block->dying | block->retired);
        if (live) {
            loop->kind = &pool->kind;
            loop->stride = pool->stride;
            loop->at = block->base + (size_t)trp_lowest_bit(live) * pool->stride;
            loop->end = block->base + (size_t)(trp_highest_bit(live) + 1) * pool->stride;
            return true;
        }
    }
    return false;
}

/* NULL unless a loop over `base` visits the objects of that class. */
static const TrpPool *pool_under(const TrpWorld *world, uint32_t number, const TrpClass *base) {
    const TrpPool *pool = trp_pool_find(world, number);
    return pool && trp_kind_is_a(&pool->kind, base) &&
                   (pool->kind.cls == base || pool->kind.cls->info != &trp_info_TrpScene)
               ? pool
               : NULL;
}

/* The numbers of the classes that a loop visits, in order. A base's subclasses may be scattered
 * among thousands of others. */
typedef struct Subclasses {
    TRP_ARRAY(uint32_t) numbers;
    uint64_t pool_changes; /* the world's count when they were listed, plus one */
} Subclasses;

/* NULL if it cannot be listed now, for lack of memory or in a parallel tick. */
static const Subclasses *subclasses_of(TrpWorld *world, const TrpClass *base) {
    Subclasses *listed = trp_map_pointer(&world->subclasses, base->number);
    if (listed && listed->pool_changes == world->pool_changes + 1) {
        return listed;
    }
    if (trp_in_parallel(world) ||
        (!listed &&
         !(trp_map_reserve(&world->allocator, &world->subclasses, world->subclasses.count + 1u) &&
           (listed = trp_new(&world->allocator, Subclasses))))) {
        return NULL;
    }
    trp_map_set_pointer(&world->allocator, &world->subclasses, base->number, listed);
    listed->numbers.count = 0;
    for (uint32_t number = 1; number < world->head.kinds.count; number++) {
        if (pool_under(world, number, base) &&
            !trp_list_push(&world->allocator, &listed->numbers, number)) {
            return NULL;
        }
    }
    listed->pool_changes = world->pool_changes + 1;
    return listed;
}

/* The first number from that one on that may be a subclass's. */
static uint32_t skip_to_subclass(const Subclasses *listed, uint32_t number) {
    uint32_t low = 0, high = listed->numbers.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (listed->numbers.items[middle] < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < listed->numbers.count ? listed->numbers.items[low] : UINT32_MAX;
}

bool trp_each_advance_(TrpEach *loop) {
    enum { MOST_MISSES = 2 }; /* before the list is asked */
    TrpWorld *world = (TrpWorld *)loop->world;
    const TrpClass *base = loop->base;
    if (!base) { /* the loop was refused */
        return false;
    }
    uint32_t last =
        base->is_interface ? world->head.kinds.count : trp_observe(base->last_descendant);
    const Subclasses *listed = NULL;
    for (uint32_t misses = 0; loop->number <= last; loop->block = 0) {
        const TrpPool *pool = pool_under(world, loop->number, base);
        if (pool && next_block(loop, world, pool)) {
            return true;
        }
        if (!pool && ++misses == MOST_MISSES) {
            listed = subclasses_of(world, base);
        }
        loop->number = listed ? skip_to_subclass(listed, loop->number + 1) : loop->number + 1;
    }
    return false;
}

static TrpObject *object_or_null(const TrpWorld *world, uint32_t place) {
    return place ? trp_object_at(world, place) : NULL;
}

static uint64_t departures_so_far(const TrpWorld *world) {
    return world->forgotten_departures + world->departures.count;
}

TrpSiblings trp_siblings_(const TrpActor *parent, bool children) {
    const TrpWorld *world = trp_live_world(parent);
    TrpSiblings loop = {.parent = parent, .running = world != NULL};
    if (world) {
        loop.next = children ? parent->first_child_ : parent->first_component_;
        loop.departures_seen = departures_so_far(world);
    }
    if (world && loop.next) {
        loop.last = children ? trp_actor_at(world, loop.next)->previous_
                             : trp_component_before(world, parent, 0);
    }
    return loop;
}

static bool is_still_there(const TrpSiblings *loop, const TrpWorld *world, uint32_t place) {
    return trp_parent(trp_object_at(world, place)) == loop->parent;
}

/* What is left to visit lies from `next` to `last`. Newcomers join after that, so only departures
 * from its two ends concern the loop. */
static void catch_up(TrpSiblings *loop, const TrpWorld *world) {
    if (loop->departures_seen < world->forgotten_departures) {
        if (!is_still_there(loop, world, loop->next) || !is_still_there(loop, world, loop->last)) {
            loop->next = 0;
            (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                            "a loop over children or components lost its place, since the world "
                            "was flushed inside it or memory ran out");
        }
        loop->departures_seen = departures_so_far(world);
    }
    for (; loop->next && loop->departures_seen < departures_so_far(world);
         loop->departures_seen++) {
        TrpDeparture gone =
            world->departures.items[loop->departures_seen - world->forgotten_departures];
        if (gone.place == loop->next) {
            loop->next = gone.place == loop->last ? 0 : gone.next;
        } else if (gone.place == loop->last) {
            loop->last = gone.previous;
        }
    }
}

TrpObject *trp_next_sibling_(TrpSiblings *loop, const TrpInfo *target, int depth) {
    const TrpWorld *world = loop->next ? trp_live_world(loop->parent) : NULL;
    if (!world) {
        return NULL;
    }
    for (catch_up(loop, world); loop->next;) {
        TrpObject *object = trp_object_at(world, loop->next);
        loop->next = loop->next == loop->last ? 0 : object->next_;
        if (trp_fits_(object->kind_, target, depth)) {
            return object;
        }
    }
    return NULL;
}

static TrpObject *next_component(const TrpActor *actor, const TrpObject *after) {
    const TrpWorld *world = trp_live_world(actor);
    return world ? object_or_null(world, after ? after->next_ : actor->first_component_) : NULL;
}

TrpObject *trp_component_(const TrpActor *actor, const TrpInfo *target, int depth) {
    TrpObject *component = next_component(actor, NULL);
    while (component && !trp_fits_(component->kind_, target, depth)) {
        component = next_component(actor, component);
    }
    return component;
}

TrpObject *trp_component_of_class_(const TrpActor *actor, const TrpClass *cls) {
    TrpObject *component = cls && actor && trp_check_class_home(trp_registry(actor), cls)
                               ? next_component(actor, NULL)
                               : NULL;
    while (component && !trp_kind_is_a(component->kind_, cls)) {
        component = next_component(actor, component);
    }
    return component;
}

TrpObject *trp_next_in_tree_(const TrpObject *root, const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    return world ? trp_next_object(world, root, object) : NULL;
}

TrpTreeLoop trp_tree_loop_(TrpObject *root) {
    const TrpWorld *world = trp_live_world(root);
    return (TrpTreeLoop){trp_cast(TrpObject, root), world ? departures_so_far(world) : 0, true};
}

static bool is_on_the_way_up(const TrpWorld *world, const TrpObject *from, const TrpObject *root,
                             const TrpObject *wanted) {
    while (from && from != wanted && from != root) {
        from = object_or_null(world, from->parent_);
    }
    return from == wanted;
}

/* The walk follows links, which a destroyed object keeps and a moved one does not. */
static bool keeps_its_place(const TrpTreeLoop *loop, const TrpWorld *world,
                            const TrpObject *object) {
    bool is_alive = trp_class_of_(object) != NULL;
    if (loop->departures_seen < world->forgotten_departures) {
        return is_alive && is_on_the_way_up(world, object, loop->root, loop->root);
    }
    for (uint64_t i = loop->departures_seen; i < departures_so_far(world); i++) {
        const TrpObject *gone =
            trp_object_at(world, world->departures.items[i - world->forgotten_departures].place);
        if (trp_class_of_(gone) && gone != loop->root &&
            (!is_alive || is_on_the_way_up(world, object, loop->root, gone))) {
            return false;
        }
    }
    return true;
}

TrpObject *trp_tree_loop_next_(TrpTreeLoop *loop, const TrpObject *object) {
    const TrpWorld *world = trp_live_world(loop->root);
    if (!world) {
        return NULL;
    }
    if (!keeps_its_place(loop, world, object)) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "TRP_EACH_IN_TREE lost its place and stopped, since an actor was moved "
                        "inside it; collect the actors first, and move them after the loop");
        return NULL;
    }
    loop->departures_seen = departures_so_far(world);
    TrpObject *next = trp_next_object(world, loop->root, object);
    while (next && !trp_class_of_(next)) {
        next = trp_next_object(world, loop->root, next);
    }
    return next;
}
