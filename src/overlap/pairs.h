/* Pairs of numbered things, where each thing can list its pairs and drop one in constant time.
 *
 * A pair has two ends, numbered 2 * pair and 2 * pair + 1. The caller keeps each thing's first end,
 * which is 0 while it has none. */
#ifndef TRP_OVERLAP_PAIRS_H
#define TRP_OVERLAP_PAIRS_H

#include "base/memory.h"

typedef struct TrpPairEnd {
    uint32_t thing;
    uint32_t next, previous; /* among that thing's ends */
} TrpPairEnd;

typedef struct TrpPair {
    TrpPairEnd ends[2];
    /* These are the caller's. They start as zero, and stay as they are when a pair is reused. */
    uint32_t contacts;
    bool announced, listed, crossed, restored;
} TrpPair;

typedef struct TrpPairs {
    TRP_ARRAY(TrpPair) all; /* the first is never used */
    uint32_t first_unused;
} TrpPairs;

TRP_INLINE TrpPair *trp_pair_at(const TrpPairs *pairs, uint32_t end) {
    return &pairs->all.items[end / 2];
}

TRP_INLINE TrpPairEnd *trp_pair_end(const TrpPairs *pairs, uint32_t end) {
    return &trp_pair_at(pairs, end)->ends[end % 2];
}

/* Makes room for one more. False if memory runs out. */
bool trp_pairs_reserve(const TrpAllocator *allocator, TrpPairs *pairs);
/* Takes a reserved pair and gives its first end. Link both ends next. */
uint32_t trp_pairs_take(TrpPairs *pairs);
/* Gives back the pair, once both its ends are unlinked. */
void trp_pairs_give_back(TrpPairs *pairs, uint32_t end);
/* Makes it the thing's first end. */
void trp_pairs_link(TrpPairs *pairs, uint32_t end, uint32_t thing, uint32_t *first);
void trp_pairs_unlink(TrpPairs *pairs, uint32_t end, uint32_t *first);

#endif
