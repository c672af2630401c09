/* Numbering pages. A slot whose generations are spent goes on under another number for the same
 * page, so its handles stay unique and it keeps its turn: which slots a world uses, and so its tick
 * order, does not depend on a past that a save leaves out. */
#include "world/internal.h"

enum { MOST_PAGES = TRP_PLACE_MASK >> TRP_SLOT_BITS_ };

uint32_t trp_page_add(TrpWorld *world, uint32_t slots, uint32_t first_block) {
    const TrpAllocator *allocator = &world->allocator;
    TrpWorldHead *head = &world->head;
    uint32_t page = head->page_ends.count, first = page << TRP_SLOT_BITS_;
    if (page == MOST_PAGES || !trp_list_reserve(allocator, &head->page_origins, page + 1u) ||
        !trp_list_reserve(allocator, &head->page_strides, page + 1u) ||
        !trp_list_reserve(allocator, &world->pages, page + 1u) ||
        !trp_list_push(allocator, &head->page_ends, first + slots)) {
        return TRP_NO_NODE;
    }
    world->pages.items[page] = (TrpPage){first_block, 0};
    head->page_origins.count = head->page_strides.count = world->pages.count = page + 1;
    return first;
}

void trp_page_move(TrpWorld *world, uint32_t first, const char *base, size_t stride) {
    for (; first; first = world->pages.items[first >> TRP_SLOT_BITS_].successor) {
        world->head.page_origins.items[first >> TRP_SLOT_BITS_] = (uintptr_t)base - first * stride;
        world->head.page_strides.items[first >> TRP_SLOT_BITS_] = stride;
    }
}

bool trp_slot_renumber(TrpWorld *world, TrpObject *dead) {
    uint32_t page = trp_place_of(dead) >> TRP_SLOT_BITS_,
             slot = trp_place_of(dead) % TRP_PAGE_SLOTS;
    TrpPage known = world->pages.items[page];
    if (!known.successor) {
        const TrpBlock *first = &world->blocks.items[known.first_block];
        known.successor = trp_page_add(
            world, world->head.page_ends.items[page] - (page << TRP_SLOT_BITS_), known.first_block);
        if (known.successor == TRP_NO_NODE) {
            return false;
        }
        trp_page_move(world, known.successor, first->base, first->pool->stride);
        world->pages.items[page] = known;
    }
    dead->handle_ = TRP_DEAD_CLASS | (known.successor + slot);
    return true;
}
