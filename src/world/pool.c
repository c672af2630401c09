/* Growing pools page by page, and freeing the slots of destroyed objects. */
#include "world/pool.h"

enum {
    FIRST_PAGE_SLOTS = 4, /* a project has thousands of classes with few objects each */
    LARGEST_PAGE = 512 << 10
};

static bool list_gaps(TrpWorld *world, TrpPool *pool) {
    size_t words = pool->size / sizeof(uint64_t);
    size_t start = pool->kind.cls->is_actor ? offsetof(TrpActor, position_) : sizeof(TrpObject);
    uint64_t *kept = trp_allocate(&world->heap.source, words, sizeof *kept);
    if (!kept) {
        return false;
    }
    TRP_EACH_ITEM (range, pool->plan->kept) {
        memset((char *)kept + range->offset, 0xFF, range->size);
    }
    bool done = true;
    pool->gaps.count = 0;
    for (size_t i = start / sizeof *kept; done && i < words; i++) {
        TrpGap gap = {kept[i], (uint32_t)(i * sizeof *kept)};
        done = gap.kept == UINT64_MAX || trp_list_push(&world->allocator, &pool->gaps, gap);
    }
    trp_free(&world->heap.source, kept, words, sizeof *kept);
    return done;
}

/* A pool that no longer ticks stays in the list, where it has nothing to do. */
bool trp_pool_follow_class(TrpWorld *world, TrpPool *pool, const TrpClass *cls) {
    world->pool_changes++;
    pool->kind = cls->kind;
    pool->kind.world = world;
    pool->kind.allocator = &world->allocator;
    pool->plan = cls->layout.plan_;
    pool->has_refs = pool->plan->has_refs;
    pool->has_storage = pool->plan->has_storage;
    pool->has_lifecycle = trp_class_has_lifecycle(cls);
    pool->state_when_made[false] = pool->has_lifecycle ? 0 : TRP_REGISTERED | TRP_BEGUN;
    pool->state_when_made[true] = TRP_PENDING;
    pool->has_registration = trp_class_has_registration(cls);
    pool->size = (uint32_t)cls->layout.size;
    world->has_transients |= cls->settings.transient;
    if (!list_gaps(world, pool)) {
        return false;
    }
    if (cls->hooks[TRP_HOOK_TICK].count && !pool->ticks) {
        return pool->ticks = trp_list_push(&world->allocator, &world->ticking_pools, pool);
    }
    return true;
}

static TrpPool *create_pool(TrpWorld *world, const TrpClass *cls) {
    TrpPool *pool = trp_list_reserve(&world->allocator, &world->head.kinds, cls->number + 1u)
                        ? trp_heap_take(&world->heap, sizeof *pool, TRP_CACHE_LINE)
                        : NULL;
    if (!pool) {
        return NULL;
    }
    TrpHandle number = cls->number + world->head.class_offset;
    *pool = (TrpPool){.revival = (number << TRP_CLASS_SHIFT_) - TRP_DEAD_CLASS + TRP_GENERATION_ONE,
                      .stride = (uint32_t)trp_align_up(cls->layout.size, 8),
                      .next_page_slots = FIRST_PAGE_SLOTS};
    if (!trp_pool_follow_class(world, pool, cls)) {
        return NULL;
    }
    while (world->head.kinds.count <= cls->number) {
        world->head.kinds.items[world->head.kinds.count++] = &world->blank;
    }
    world->head.kinds.items[cls->number] = &pool->kind;
    return pool;
}

static void add_block(TrpWorld *world, TrpPool *pool, char *base, uint32_t place, uint32_t slots) {
    uint64_t present = UINT64_MAX >> (TRP_BLOCK_SLOTS - slots);
    world->blocks.items[world->blocks.count] = (TrpBlock){.base = base,
                                                          .free = present,
                                                          .retired = ~present,
                                                          .pool = pool,
                                                          .place = place,
                                                          .ordinal = pool->blocks.count,
                                                          .slots = (uint16_t)slots};
    pool->open = pool->open ? pool->open : &world->blocks.items[world->blocks.count];
    pool->blocks.items[pool->blocks.count++] = world->blocks.count++;
    pool->free_count += slots;
    for (uint32_t i = 0; i < slots; i++) {
        *(TrpObject *)(void *)(base + (size_t)i * pool->stride) =
            (TrpObject){.kind_ = &world->blank, .handle_ = world->unused_handle | (place + i)};
    }
}

/* Each pool points into the list, which may move. */
static bool reserve_blocks(TrpWorld *world, uint32_t more) {
    uintptr_t before = (uintptr_t)world->blocks.items;
    bool done = trp_list_reserve(&world->allocator, &world->blocks, world->blocks.count + more);
    for (uint32_t i = 0; before != (uintptr_t)world->blocks.items && i < world->head.kinds.count;
         i++) {
        TrpPool *pool = trp_pool_find(world, i);
        if (pool && pool->open) {
            pool->open = world->blocks.items + ((uintptr_t)pool->open - before) / sizeof(TrpBlock);
        }
    }
    return done;
}

static bool add_page(TrpWorld *world, TrpPool *pool) {
    uint32_t slots = pool->next_page_slots, fitting = LARGEST_PAGE / pool->stride;
    slots = slots < fitting ? slots : fitting;
    uint32_t blocks = (slots + TRP_BLOCK_SLOTS - 1) / TRP_BLOCK_SLOTS;
    const TrpAllocator *allocator = &world->allocator;
    if (!reserve_blocks(world, blocks) ||
        !trp_list_reserve(allocator, &pool->blocks, pool->blocks.count + blocks)) {
        return false;
    }
    char *base = trp_page_memory(world, pool, (size_t)slots * pool->stride);
    uint32_t place = base ? trp_page_add(world, slots, world->blocks.count) : TRP_NO_NODE;
    if (place == TRP_NO_NODE) {
        return false;
    }
    trp_page_move(world, place, base, pool->stride);
    for (uint32_t first = 0; first < slots; first += TRP_BLOCK_SLOTS) {
        add_block(world, pool, base + (size_t)first * pool->stride, place + first,
                  slots - first < TRP_BLOCK_SLOTS ? slots - first : TRP_BLOCK_SLOTS);
    }
    pool->next_page_slots *= 4;
    if (pool->next_page_slots > TRP_PAGE_SLOTS) {
        pool->next_page_slots = TRP_PAGE_SLOTS;
    }
    return true;
}

TrpPool *trp_pool_grow(TrpWorld *world, const TrpClass *cls, size_t free_slots) {
    TrpPool *pool = trp_pool_find(world, cls->number);
    pool = pool ? pool : create_pool(world, cls);
    while (pool && pool->free_count < free_slots) {
        pool = add_page(world, pool) ? pool : NULL;
    }
    if (!pool) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return pool;
}

void trp_pools_flush(TrpWorld *world) {
    while (world->first_dying) {
        TrpBlock *block = &world->blocks.items[world->first_dying - 1];
        TrpPool *pool = block->pool;
        const TrpType *layout = &pool->kind.cls->layout;
        for (uint64_t owning = block->owning; owning; owning &= owning - 1) {
            trp_value_release(&world->allocator, layout,
                              trp_object_in(block, trp_lowest_bit(owning)));
        }
        for (uint64_t spent = block->dying & block->retired; spent; spent &= spent - 1) {
            if (trp_slot_renumber(world, trp_object_in(block, trp_lowest_bit(spent)))) {
                block->retired &= ~trp_slot_bit(trp_lowest_bit(spent));
                block->is_renumbered = true;
            }
        }
        uint64_t freed = block->dying & ~block->retired;
        block->free |= freed;
        block->ticking &= ~block->dying;
        block->scaled &= ~block->dying;
        block->dying = block->owning = 0;
        pool->free_count += trp_bit_count(freed);
        pool->open = block < pool->open ? block : pool->open;
        world->first_dying = block->next_dying;
    }
}
