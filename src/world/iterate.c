/* Loops over objects: by class, over an actor's children or components, and through a tree. */
#include "world/pool.h"

TrpEach trp_each_(const TrpWorld *world, const TrpClass *base) {
    if (!world || !base) {
        return (TrpEach){0};
    }
    return (TrpEach){.world = &world->head,
                     .base = base,
                     .next_serial = world->head.next_serial,
                     .number = base->is_interface ? 1 : base->number,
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

bool trp_each_advance_(TrpEach *loop) {
    const TrpWorld *world = (const TrpWorld *)loop->world;
    const TrpClass *base = loop->base;
    uint32_t last = base->is_interface ? world->head.kinds.count : base->last_descendant;
    for (; loop->number <= last; loop->number++, loop->block = 0) {
        const TrpPool *pool = trp_pool_find(world, loop->number);
        if (pool && trp_kind_is_a(&pool->kind, base) &&
            (pool->kind.cls == base || pool->kind.cls->info != &trp_info_TrpScene) &&
            next_block(loop, world, pool)) {
            return true;
        }
    }
    return false;
}

static TrpObject *object_or_null(const TrpWorld *world, uint32_t place) {
    return place ? trp_object_at(world, place) : NULL;
}

static bool still_belongs(const TrpSiblings *loop, const TrpObject *object) {
    return trp_parent(object) == loop->parent;
}

/* If the loop's body took the current object away, the loop goes on from the one that followed it.
 * If that was moved away as well, the only safe place left is the start. */
static TrpObject *step(const TrpSiblings *loop, const TrpWorld *world) {
    if (loop->current) {
        TrpObject *next = still_belongs(loop, loop->current)
                              ? object_or_null(world, loop->current->next_)
                              : loop->following;
        while (next && !trp_class_of_(next)) {
            next = object_or_null(world, next->next_);
        }
        if (!next || still_belongs(loop, next)) {
            return next;
        }
    }
    return object_or_null(world, loop->children ? loop->parent->first_child_
                                                : loop->parent->first_component_);
}

TrpObject *trp_next_sibling_(TrpSiblings *loop, const TrpInfo *target, int depth) {
    const TrpWorld *world = trp_live_world(loop->parent);
    if (!world) {
        return NULL;
    }
    if (!loop->current) {
        loop->next_serial = world->head.next_serial;
    }
    for (TrpObject *next; (next = step(loop, world)) != NULL;) {
        loop->current = next;
        loop->following = object_or_null(world, next->next_);
        if (trp_fits_(next->kind_, target, depth) &&
            (world->head.next_serial == loop->next_serial ||
             trp_is_older_(next, loop->next_serial))) {
            return next;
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
    TrpObject *component = cls ? next_component(actor, NULL) : NULL;
    while (component && !trp_kind_is_a(component->kind_, cls)) {
        component = next_component(actor, component);
    }
    return component;
}

TrpObject *trp_next_in_tree_(const TrpObject *root, const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    return world ? trp_next_object(world, root, object) : NULL;
}
