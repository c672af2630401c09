/* Taking and giving back slots: the inner steps of spawn, clone and destroy. */
#ifndef TRP_WORLD_POOL_H
#define TRP_WORLD_POOL_H

#include "base/bits.h"
#include "base/large.h"
#include "world/internal.h"

#include <string.h>

TRP_INLINE TrpPool *trp_pool_reserve(TrpWorld *world, const TrpClass *cls, size_t free_slots) {
    TrpPool *pool = trp_pool_find(world, cls->number);
    return pool && pool->free_count >= free_slots ? pool : trp_pool_grow(world, cls, free_slots);
}

TRP_INLINE char *trp_page_memory(TrpWorld *world, const TrpPool *pool, size_t size) {
    size_t alignment = pool->kind.cls->layout.alignment;
    return trp_heap_take(&world->heap, size,
                         alignment > TRP_CACHE_LINE ? alignment : TRP_CACHE_LINE);
}

TRP_INLINE bool trp_check_room(const TrpWorld *world, uint64_t objects) {
    return objects <= TRP_MAX_OBJECTS - world->object_count ||
           trp_error(trp_world_log(world), TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                     "that would take the world past the limit of %d objects", TRP_MAX_OBJECTS);
}

TRP_INLINE TrpObject *trp_object_in(const TrpBlock *block, uint32_t slot) {
    return (TrpObject *)(void *)(block->base + (size_t)slot * block->pool->stride);
}

/* The first block with a free slot, of which there is one. */
TRP_ALWAYS_INLINE TrpBlock *trp_pool_open_block(const TrpWorld *world, TrpPool *pool) {
    TrpBlock *block = pool->open;
    while (TRP_UNLIKELY(!block->free)) {
        block = pool->open = &world->blocks.items[pool->blocks.items[block->ordinal + 1]];
    }
    return block;
}

/* As trp_place_of, but it mostly need not wait for the slot's memory. */
TRP_ALWAYS_INLINE uint32_t trp_place_in(const TrpBlock *block, uint32_t slot,
                                        const TrpObject *object) {
    return TRP_UNLIKELY(block->is_renumbered) ? trp_place_of(object) : block->place + slot;
}

/* Taking several slots of one pool, with the pool's state held in registers meanwhile. */
typedef struct TrpSlots {
    TrpPool *pool;
    TrpBlock *block;
    uint64_t free;
    size_t stride;
} TrpSlots;

/* That many must be reserved, and all be taken before trp_slots_end. */
TRP_ALWAYS_INLINE TrpSlots trp_slots_begin(const TrpWorld *world, TrpPool *pool, uint32_t count) {
    TrpBlock *block = trp_pool_open_block(world, pool);
    pool->free_count -= count;
    return (TrpSlots){pool, block, block->free, pool->stride};
}

/* Takes the lowest free slot, which keeps ticks dense and makes their order depend on nothing but
 * which slots are in use. Its object is still dead. */
TRP_ALWAYS_INLINE TrpObject *trp_slots_take(const TrpWorld *world, TrpSlots *slots,
                                            uint32_t *place) {
    if (TRP_UNLIKELY(!slots->free)) {
        slots->block->free = 0;
        slots->block = trp_pool_open_block(world, slots->pool);
        slots->free = slots->block->free;
    }
    uint32_t slot = trp_lowest_bit(slots->free);
    TrpObject *object = (TrpObject *)(void *)(slots->block->base + slot * slots->stride);
    slots->free &= slots->free - 1;
    *place = trp_place_in(slots->block, slot, object);
    return object;
}

TRP_ALWAYS_INLINE void trp_slots_end(const TrpSlots *slots) {
    slots->block->free = slots->free;
}

/* Sets the kind and the handle of a slot that was just taken. */
TRP_ALWAYS_INLINE void trp_revive(TrpObject *object, const TrpPool *pool) {
    object->kind_ = &pool->kind;
    object->handle_ += pool->revival;
}

/* One slot must be reserved. Only the object's kind and handle are set. */
TRP_ALWAYS_INLINE TrpObject *trp_pool_take(const TrpWorld *world, TrpPool *pool) {
    uint32_t place;
    TrpSlots slots = trp_slots_begin(world, pool, 1);
    TrpObject *object = trp_slots_take(world, &slots, &place);
    trp_slots_end(&slots);
    trp_revive(object, pool);
    return object;
}

enum { TRP_INSTANCE_AND_STATE = offsetof(TrpObject, next_) + sizeof(uint32_t) };

TRP_ALWAYS_INLINE uint32_t trp_instance_and_state(const TrpObject *object) {
    uint32_t word;
    memcpy(&word, (const char *)object + TRP_INSTANCE_AND_STATE, sizeof word);
    return word;
}

/* The two share a word, which this writes once, wherever the compiler has put each. */
TRP_ALWAYS_INLINE void trp_set_instance_and_state(TrpObject *object, uint32_t instance,
                                                  uint32_t state) {
    static const TrpObject one_instance = {.instance_ = 1}, one_state = {.state_ = 1};
    uint32_t word = instance * trp_instance_and_state(&one_instance) +
                    state * trp_instance_and_state(&one_state);
    memcpy((char *)object + TRP_INSTANCE_AND_STATE, &word, sizeof word);
}

/* Whether new objects under `parent` must be left for trp_start to find. */
TRP_INLINE bool trp_must_pend(const TrpWorld *world, const TrpActor *parent, bool has_lifecycle) {
    return !trp_may_skip_start(world, parent) || (has_lifecycle && world->in_run);
}

/* Whether they must be left so because a system wants to see one of that class start. (systems.c)
 */
bool trp_start_is_watched(TrpWorld *world, const TrpClass *cls);

TRP_INLINE bool trp_reserve_starting(TrpWorld *world, size_t count) {
    return trp_list_reserve(&world->heap.source, &world->starting, world->starting.count + count) ||
           trp_out_of_memory(trp_world_log(world));
}

/* Copies from `piece` to twice that many bytes, as two pieces that may overlap. */
TRP_ALWAYS_INLINE void trp_copy_ends(char *to, const char *from, size_t size, size_t piece) {
    memcpy(to, from, piece);
    memcpy(to + size - piece, from + size - piece, piece);
}

/* Copies the bytes from `start` up to `size`, both multiples of 8. Objects are small, and a call to
 * memcpy would cost more than the copy. */
TRP_ALWAYS_INLINE void trp_copy_from(size_t start, void *object, const void *image, size_t size) {
    char *to = (char *)object + start;
    const char *from = (const char *)image + start;
    size_t left = size - start;
    if (left <= 32) {
        if (left >= 16) {
            trp_copy_ends(to, from, left, 16);
        } else if (left) {
            memcpy(to, from, 8);
        }
    } else if (left <= 64) {
        trp_copy_ends(to, from, left, 32);
    } else if (left <= 128) {
        trp_copy_ends(to, from, left, 64);
    } else {
        memcpy(to, from, left);
    }
}

/* Copies `node_`, `enabled_` and all that follows, except an actor's links, depth and flags. */
TRP_ALWAYS_INLINE void trp_copy_body(TrpObject *object, const TrpObject *image, size_t size,
                                     bool is_actor) {
    enum { NODE = TRP_INSTANCE_AND_STATE + sizeof(uint32_t) };
    memcpy((char *)object + NODE, (const char *)image + NODE, sizeof(uint32_t));
    if (is_actor) {
        trp_copy_from(offsetof(TrpActor, position_), object, image, sizeof(TrpActor));
    }
    trp_copy_from(is_actor ? sizeof(TrpActor) : sizeof(TrpObject), object, image, size);
}

/* A word of an object that has unreflected or transient bytes, or padding. */
typedef struct TrpGap {
    uint64_t kept; /* a mask of its other bytes */
    uint32_t offset;
} TrpGap;

/* Gives those bytes the values of the class's default object, as a clone has them. */
TRP_ALWAYS_INLINE void trp_reset_gaps(TrpObject *object, const TrpPool *pool) {
    const char *defaults = (const char *)pool->kind.cls->defaults;
    const TrpGap *gaps = pool->gaps.items;
    for (uint32_t left = pool->gaps.count; left--;) {
        TrpGap gap = gaps[left];
        uint64_t word, usual;
        memcpy(&word, (char *)object + gap.offset, sizeof word);
        memcpy(&usual, defaults + gap.offset, sizeof usual);
        word = usual ^ ((word ^ usual) & gap.kept);
        memcpy((char *)object + gap.offset, &word, sizeof word);
    }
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
    trp_change_log_add(&world->change_log, place, TRP_LOGGED_END);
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
