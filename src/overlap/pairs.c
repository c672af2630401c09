#include "overlap/pairs.h"

bool trp_pairs_reserve(const TrpAllocator *allocator, TrpPairs *pairs) {
    if (pairs->first_unused) {
        return true;
    }
    bool numbers_left = pairs->all.count < UINT32_MAX / 2;
    if (!numbers_left || (!pairs->all.count && !trp_list_add(allocator, &pairs->all)) ||
        !trp_list_add(allocator, &pairs->all)) {
        return false;
    }
    pairs->first_unused = 2 * (pairs->all.count - 1);
    return true;
}

uint32_t trp_pairs_take(TrpPairs *pairs) {
    uint32_t end = pairs->first_unused;
    pairs->first_unused = trp_pair_end(pairs, end)->next;
    return end;
}

void trp_pairs_give_back(TrpPairs *pairs, uint32_t end) {
    trp_pair_at(pairs, end)->ends[0] = (TrpPairEnd){.next = pairs->first_unused};
    pairs->first_unused = end & ~1u;
}

void trp_pairs_link(TrpPairs *pairs, uint32_t end, uint32_t thing, uint32_t *first) {
    *trp_pair_end(pairs, end) = (TrpPairEnd){.thing = thing, .next = *first};
    if (*first) {
        trp_pair_end(pairs, *first)->previous = end;
    }
    *first = end;
}

void trp_pairs_unlink(TrpPairs *pairs, uint32_t end, uint32_t *first) {
    TrpPairEnd links = *trp_pair_end(pairs, end);
    *(links.previous ? &trp_pair_end(pairs, links.previous)->next : first) = links.next;
    if (links.next) {
        trp_pair_end(pairs, links.next)->previous = links.previous;
    }
}
