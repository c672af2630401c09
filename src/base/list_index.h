/* Finding items by key in an array that is usually short, and may be very long.
 *
 * A short array has no index, and is searched. A long one gets an index, which narrows the search
 * to the positions that may hold the key. The caller checks each of those, so keys need not be
 * unique, and without the memory for an index a search is only slower.
 *
 * Items are appended, and keep their positions: removing one leaves a gap. Free the index when gaps
 * are closed or items move. */
#ifndef TRP_BASE_LIST_INDEX_H
#define TRP_BASE_LIST_INDEX_H

#include "base/memory.h"

enum { TRP_SHORT_LIST = 16 }; /* items, which are as quick to search as to index */

/* NULL stands for no index in all these calls. */
typedef struct TrpListIndex TrpListIndex;
typedef uint64_t TrpKeyOf(const void *item);

/* Takes in the items that were appended since the last call, if the array is long. */
void trp_list_index_update(const TrpAllocator *allocator, TrpListIndex **index,
                           const TrpArray *list, size_t item_size, TrpKeyOf *key_of);
/* The first position from `from` on that may have the key. It may lie past the array's end. */
uint32_t trp_list_index_next(const TrpListIndex *index, uint64_t key, uint32_t from);
/* Says that an item has become a gap, so that later searches for its key pass over it. */
void trp_list_index_remove(TrpListIndex *index, uint64_t key, uint32_t position);
void trp_list_index_free(const TrpAllocator *allocator, TrpListIndex **index);

/* Loops over the positions from `from` up to `count` that may have the key, in order. The key is
 * evaluated only if there is an index. */
#define TRP_EACH_CANDIDATE(at, index, key, from, count) \
    for (uint32_t at = (from); \
         ((at) = TRP_UNLIKELY(index) ? trp_list_index_next(index, key, at) : (at)) < (count); \
         (at)++)

#endif
