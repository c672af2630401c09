#include "base/list_index.h"

#include "base/map.h"

typedef TRP_ARRAY(uint32_t) Positions;

/* Most keys occur once, so the map holds a key's first position itself, plus one, in the low half
 * of its number. The high half is 0, or else which of the `repeats` has the others, plus one. */
struct TrpListIndex {
    TrpMap keys;
    TRP_ARRAY(Positions) repeats;
    uint32_t covered; /* this many items, from the first */
};

static uint64_t never_zero(uint64_t key) {
    return key | (uint64_t)1 << 63;
}

static bool cover_next(const TrpAllocator *allocator, TrpListIndex *index, uint64_t key) {
    TrpMapEntry *entry = trp_map_add(allocator, &index->keys, never_zero(key));
    if (entry && !entry->number) {
        entry->number = index->covered + 1;
        return true;
    }
    if (entry && !(entry->number >> 32) && trp_list_add(allocator, &index->repeats)) {
        entry->number |= (uint64_t)index->repeats.count << 32;
    }
    return entry && entry->number >> 32 &&
           trp_list_push(allocator, &index->repeats.items[(entry->number >> 32) - 1],
                         index->covered);
}

void trp_list_index_update(const TrpAllocator *allocator, TrpListIndex **index,
                           const TrpArray *list, size_t item_size, TrpKeyOf *key_of) {
    if (!*index && list->count > TRP_SHORT_LIST) {
        *index = trp_new(allocator, TrpListIndex);
    }
    for (TrpListIndex *own = *index; own && own->covered < list->count; own->covered++) {
        if (!cover_next(allocator, own, key_of((char *)list->items + own->covered * item_size))) {
            return;
        }
    }
}

uint32_t trp_list_index_next(const TrpListIndex *index, uint64_t key, uint32_t from) {
    if (!index || from >= index->covered) {
        return from;
    }
    const TrpMapEntry *entry = trp_map_find(&index->keys, never_zero(key));
    uint64_t number = entry ? entry->number : 0;
    if ((uint32_t)number > from) {
        return (uint32_t)number - 1;
    }
    Positions others = number >> 32 ? index->repeats.items[(number >> 32) - 1] : (Positions){0};
    uint32_t low = 0;
    for (uint32_t high = others.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        low = others.items[middle] < from ? middle + 1 : low;
        high = others.items[middle] < from ? high : middle;
    }
    return low < others.count ? others.items[low] : index->covered;
}

/* A key that occurs more than once stays, and costs a search only a look at the gap. */
void trp_list_index_remove(TrpListIndex *index, uint64_t key, uint32_t position) {
    const TrpMapEntry *entry = index ? trp_map_find(&index->keys, never_zero(key)) : NULL;
    if (entry && entry->number == (uint64_t)position + 1) {
        trp_map_remove(&index->keys, entry->key);
    }
}

void trp_list_index_free(const TrpAllocator *allocator, TrpListIndex **index) {
    if (*index) {
        TRP_EACH_ITEM (positions, (*index)->repeats) {
            trp_list_free(allocator, positions);
        }
        trp_list_free(allocator, &(*index)->repeats);
        trp_map_free(allocator, &(*index)->keys);
        trp_delete(allocator, *index);
        *index = NULL;
    }
}
