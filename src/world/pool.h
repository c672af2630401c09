/* Taking and giving back slots: the inner steps of spawn, clone and destroy. */
#ifndef TRP_WORLD_POOL_H
#define TRP_WORLD_POOL_H

#include "base/bits.h"
#include "world/world.h"

#include <string.h>

TRP_INLINE TrpPool *trp_pool_reserve(TrpWorld *world, const TrpClass *cls, size_t free_slots) {
    TrpPool *pool = trp_pool_find(world, cls->number);
    return pool && pool->free_count >= free_slots ? pool : trp_pool_grow(world, cls, free_slots);
}

TRP_INLINE bool trp_check_room(const TrpWorld *world, uint64_t objects) {
    return objects <= TRP_MAX_OBJECTS - world->object_count ||
           trp_error(trp_world_log(world), TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                     "that would take the world past the limit of %d objects", TRP_MAX_OBJECTS);
}

/* The slots that are taken next mostly lie just ahead, and have long left the cache. */
TRP_INLINE void trp_prefetch_slots_after(const TrpObject *object) {
#if defined(__GNUC__)
    enum { AHEAD = 2048, CACHE_LINE = 64 };
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the page, where no pointer can */
    const char *ahead = (const char *)((uintptr_t)object + AHEAD);
    __builtin_prefetch(ahead, 1);
    __builtin_prefetch(ahead + CACHE_LINE, 1);
#else
    (void)object;
#endif
}

/* Takes the lowest free slot, which keeps ticks dense and makes their order depend on nothing but
 * which slots are in use. Only the object's kind and handle are set. One must be reserved. */
TRP_INLINE TrpObject *trp_pool_take(TrpWorld *world, TrpPool *pool, TrpHandle class_bits) {
    TrpBlock *block = &world->blocks.items[pool->blocks.items[pool->cursor]];
    while (TRP_UNLIKELY(!block->free)) {
        block = &world->blocks.items[pool->blocks.items[++pool->cursor]];
    }
    uint32_t slot = trp_lowest_bit(block->free);
    block->free &= block->free - 1;
    pool->free_count--;
    TrpObject *object = (TrpObject *)(void *)(block->base + (size_t)slot * pool->stride);
    trp_prefetch_slots_after(object);
    object->kind_ = &pool->kind;
    object->handle_ = ((object->handle_ & ~TRP_DEAD_CLASS) + TRP_GENERATION_ONE) | class_bits;
    return object;
}

TRP_INLINE TrpHandle trp_class_bits(const TrpClass *cls) {
    return (TrpHandle)cls->number << TRP_CLASS_SHIFT_;
}

/* The state in which an object is made. One that is not left pending has either nothing to run, and
 * so is as good as started, or a place in `world->starting`. */
TRP_INLINE uint32_t trp_state_when_made(const TrpPool *pool, bool pending) {
    return pending ? TRP_PENDING : pool->has_lifecycle ? 0 : TRP_REGISTERED | TRP_BEGUN;
}

/* Whether new objects under `parent` must be left for trp_start to find. */
TRP_INLINE bool trp_must_pend(const TrpWorld *world, const TrpActor *parent, bool has_lifecycle) {
    return !trp_may_skip_start(world, parent) || (has_lifecycle && world->in_run);
}

TRP_INLINE bool trp_reserve_starting(TrpWorld *world, size_t count) {
    return trp_list_reserve(&world->heap.source, &world->starting, world->starting.count + count) ||
           trp_out_of_memory(trp_world_log(world));
}

/* Copies all but the kind and the handle. Objects are small, and a call to memcpy would cost more
 * than the copy. */
TRP_INLINE void trp_copy_body(TrpObject *object, const TrpObject *image, size_t size) {
    enum { START = offsetof(TrpObject, parent_), STEP = 16, LARGE = 256 };
    char *to = (char *)object;
    const char *from = (const char *)image;
    if (size > LARGE) {
        memcpy(to + START, from + START, size - START);
        return;
    }
    for (size_t at = START; at + STEP < size; at += STEP) {
        memcpy(to + at, from + at, STEP);
    }
    memcpy(to + size - STEP, from + size - STEP, STEP);
}

/* From here on references to it read null. Its fields and links stay until the flush. */
TRP_INLINE void trp_pool_give_back(TrpWorld *world, TrpObject *object) {
    uint32_t place = trp_place_of(object), index = trp_block_index(world, place);
    TrpBlock *block = &world->blocks.items[index];
    uint64_t bit = trp_slot_bit(place);
    if (!block->dying) {
        block->next_dying = world->first_dying;
        world->first_dying = index + 1;
    }
    block->dying |= bit;
    if (trp_value_owns_storage(trp_pool_of(object)->plan, object)) {
        block->owning |= bit;
    }
    if (TRP_UNLIKELY((object->handle_ & TRP_GENERATION_MASK) == TRP_GENERATION_MASK)) {
        block->retired |= bit;
    }
    object->kind_ = &world->blank;
    object->handle_ |= TRP_DEAD_CLASS;
    object->state_ &= TRP_IS_ACTOR;
}

#endif
