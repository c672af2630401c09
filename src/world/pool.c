/* Growing pools page by page, and freeing the slots of destroyed objects. */
#include "world/pool.h"

enum {
    FIRST_PAGE_SLOTS = 4, /* a project has thousands of classes with few objects each */
    LARGEST_PAGE = 512 << 10,
    MOST_PAGES = 1 << (TRP_PLACE_BITS_ - TRP_SLOT_BITS_)
};

static bool keeps_every_byte(const TrpClass *cls) {
    size_t start = cls->is_actor ? offsetof(TrpActor, position_) : sizeof(TrpObject), kept = 0;
    TRP_EACH_ITEM (range, cls->layout.plan_->kept) {
        size_t end = range->offset + range->size;
        kept += end <= start ? 0 : end - (range->offset < start ? start : range->offset);
    }
    return kept == cls->layout.size - start;
}

/* A pool that no longer ticks stays in the list, where it has nothing to do. */
bool trp_pool_follow_class(TrpWorld *world, TrpPool *pool, const TrpClass *cls) {
    pool->kind = cls->kind;
    pool->kind.world = world;
    pool->kind.allocator = &world->allocator;
    pool->plan = cls->layout.plan_;
    pool->has_lifecycle = trp_class_has_lifecycle(cls);
    pool->keeps_every_byte = keeps_every_byte(cls);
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
    *pool = (TrpPool){.stride = (uint32_t)trp_align_up(cls->layout.size, 8),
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
                                                          .slots = slots};
    pool->blocks.items[pool->blocks.count++] = world->blocks.count++;
    pool->free_count += slots;
    for (uint32_t i = 0; i < slots; i++) {
        *(TrpObject *)(void *)(base + (size_t)i * pool->stride) =
            (TrpObject){.kind_ = &world->blank, .handle_ = TRP_DEAD_CLASS | (place + i)};
    }
}

static bool add_page(TrpWorld *world, TrpPool *pool) {
    uint32_t slots = pool->next_page_slots, fitting = LARGEST_PAGE / pool->stride;
    slots = slots < fitting ? slots : fitting;
    uint32_t blocks = (slots + TRP_BLOCK_SLOTS - 1) / TRP_BLOCK_SLOTS;
    const TrpAllocator *allocator = &world->allocator;
    if (world->head.pages.count == MOST_PAGES ||
        !trp_list_reserve(allocator, &world->head.pages, world->head.pages.count + 1u) ||
        !trp_list_reserve(allocator, &world->blocks, world->blocks.count + blocks) ||
        !trp_list_reserve(allocator, &pool->blocks, pool->blocks.count + blocks)) {
        return false;
    }
    char *base = trp_page_memory(world, pool, (size_t)slots * pool->stride);
    if (!base) {
        return false;
    }
    uint32_t place = world->head.pages.count << TRP_SLOT_BITS_;
    world->head.pages.items[world->head.pages.count++] =
        (TrpPage){base, (uint16_t)(pool->stride / 8), (uint16_t)slots, world->blocks.count};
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
                              block->base + (size_t)trp_lowest_bit(owning) * pool->stride);
        }
        uint64_t freed = block->dying & ~block->retired;
        block->free |= freed;
        block->ticking &= ~block->dying;
        block->dying = block->owning = 0;
        pool->free_count += trp_bit_count(freed);
        pool->cursor = block->ordinal < pool->cursor ? block->ordinal : pool->cursor;
        world->first_dying = block->next_dying;
    }
}
