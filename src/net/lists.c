#include "lists.h"

#include <stdlib.h>
#include <string.h>

static void *resize(TrpNetMemory *memory, void *block, size_t old_size, size_t size) {
    const TrpAllocator *allocator = &memory->allocator;
    char *resized = allocator->resize ? allocator->resize(allocator->user, block, old_size, size)
                                      : realloc(block, size);
    if (resized) {
        memset(resized + old_size, 0, size - old_size);
    }
    memory->ran_out |= !resized;
    return resized;
}

void *trp_net_allocate(TrpNetMemory *memory, size_t size) {
    return resize(memory, NULL, 0, size);
}

void trp_net_free(TrpNetMemory *memory, void *block, size_t size) {
    if (block && memory->allocator.resize) {
        memory->allocator.resize(memory->allocator.user, block, size, 0);
    } else {
        free(block);
    }
}

bool trp_net_grow(TrpNetMemory *memory, TrpArray *list, size_t total, size_t item_size) {
    size_t capacity = (size_t)list->capacity + list->capacity / 2;
    capacity = capacity > total ? capacity : total;
    if (total > INT32_MAX || capacity > SIZE_MAX / item_size) {
        memory->ran_out = true;
        return false;
    }
    void *items = resize(memory, list->items, list->capacity * item_size, capacity * item_size);
    if (items) {
        *list = (TrpArray){items, list->count, (uint32_t)capacity};
    }
    return items != NULL;
}

bool trp_net_append(TrpNetMemory *memory, TrpBytes *bytes, const void *more, size_t size) {
    if (!trp_net_reserve(memory, bytes, bytes->count + size)) {
        return false;
    }
    if (size) {
        memcpy(bytes->items + bytes->count, more, size);
        bytes->count += (uint32_t)size;
    }
    return true;
}

bool trp_net_assign(TrpNetMemory *memory, TrpBytes *bytes, const void *others, size_t size) {
    bytes->count = 0;
    return trp_net_append(memory, bytes, others, size);
}

bool trp_net_same_bytes(const TrpBytes *bytes, const void *others, size_t size) {
    return bytes->count == size && (!size || memcmp(bytes->items, others, size) == 0);
}

/* ---- Sets of ids ---- */

void trp_ids_put(TrpNetMemory *memory, TrpIdSet *set, uint32_t id, bool is_in) {
    if (is_in) {
        trp_ids_add(memory, set, id);
    } else {
        trp_ids_remove(set, id);
    }
}

void trp_ids_clear(TrpIdSet *set) {
    if (set->count) {
        memset(set->items, 0, set->count * sizeof *set->items);
    }
}

uint32_t trp_ids_next(const TrpIdSet *set, uint32_t after) {
    uint64_t wanted = UINT64_MAX << (after + 1) % 64;
    for (uint32_t index = (after + 1) / 64; index < set->count; index++, wanted = UINT64_MAX) {
        if (set->items[index] & wanted) {
            return index * 64 + trp_net_lowest_bit(set->items[index] & wanted);
        }
    }
    return 0;
}

/* ---- Blocks ---- */

static TrpBlockPool *find_pool(const TrpBlockPools *pools, size_t size) {
    TRP_EACH_ITEM (pool, pools->by_size) {
        if (pool->size == size) {
            return pool;
        }
    }
    return NULL;
}

static void push_free(TrpBlockPool *pool, void *block) {
    memcpy(block, &pool->first_free, sizeof pool->first_free);
    pool->first_free = block;
}

void *trp_block_take(TrpNetMemory *memory, TrpBlockPools *pools, size_t size) {
    enum { SLAB_SIZE = 16 << 10 };
    if (!find_pool(pools, size)) {
        (void)trp_net_push(memory, &pools->by_size, (TrpBlockPool){size, NULL});
    }
    TrpBlockPool *pool = find_pool(pools, size);
    if (pool && !pool->first_free && trp_net_push(memory, &pools->slabs, (TrpBytes){0})) {
        TrpBytes *slab = &pools->slabs.items[pools->slabs.count - 1];
        size_t count = SLAB_SIZE / size + 1;
        for (count = trp_net_reserve(memory, slab, count * size) ? count : 0; count--;) {
            push_free(pool, slab->items + count * size);
        }
    }
    void *block = pool ? pool->first_free : NULL;
    if (block) {
        memcpy(&pool->first_free, block, sizeof pool->first_free);
    }
    return block;
}

void trp_block_give_back(TrpBlockPools *pools, void *block, size_t size) {
    TrpBlockPool *pool = block ? find_pool(pools, size) : NULL;
    if (pool) {
        push_free(pool, block);
    }
}

void trp_block_pools_free(TrpNetMemory *memory, TrpBlockPools *pools) {
    TRP_EACH_ITEM (slab, pools->slabs) {
        trp_net_free_list(memory, slab);
    }
    trp_net_free_list(memory, &pools->slabs);
    trp_net_free_list(memory, &pools->by_size);
}

/* ---- Scratch memory ---- */

typedef struct TrpScratchBlock {
    struct TrpScratchBlock *next;
    size_t size;
} TrpScratchBlock;

enum { BLOCK_HEADER = 16 }; /* which keeps malloc's alignment */

void *trp_scratch_take(TrpScratch *scratch, size_t count, size_t size) {
    if (scratch->left < BLOCK_HEADER || (size && count > (scratch->left - BLOCK_HEADER) / size)) {
        return NULL;
    }
    size_t total = BLOCK_HEADER + count * size;
    TrpScratchBlock *block = trp_net_allocate(scratch->memory, total);
    if (!block) {
        return NULL;
    }
    *block = (TrpScratchBlock){scratch->blocks, total};
    scratch->blocks = block;
    scratch->left -= total;
    return (char *)block + BLOCK_HEADER;
}

static void *resize_scratch(void *scratch, void *block, size_t old_size, size_t size) {
    void *resized = size ? trp_scratch_take(scratch, 1, size) : NULL;
    return resized && block ? memcpy(resized, block, old_size < size ? old_size : size) : resized;
}

TrpAllocator trp_scratch_allocator(TrpScratch *scratch) {
    return (TrpAllocator){resize_scratch, scratch};
}

void trp_scratch_free(TrpScratch *scratch) {
    while (scratch->blocks) {
        TrpScratchBlock *block = scratch->blocks;
        scratch->blocks = block->next;
        trp_net_free(scratch->memory, block, block->size);
    }
}
