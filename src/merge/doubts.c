/* Items on which the possible bases disagree. Nothing says which side changed such an item, so any
 * difference between the sides is a conflict. */
#include "merge/model.h"

enum { ABSENT = 1, IN_DOUBT };

/* Of what the item has in itself, and not of the items in it. */
static uint64_t own_hash(const Item *item, int version) {
    if (!item->in[version]) {
        return ABSENT;
    }
    TrpElement alone = *item->in[version];
    alone.first_child = NULL;
    return trp_element_hash(item->is_container ? &alone : item->in[version]);
}

void trp_merge_doubts(Merge *merge) {
    for (size_t i = 1; merge->doubts && i < merge->all.count; i++) {
        Item *item = merge->all.items[i];
        int side = item->in[OURS] && !item->is_hollow[OURS] ? OURS : THEIRS;
        if (!item->in[side] || item->is_hollow[side]) {
            continue;
        }
        TrpMapEntry *origin = trp_map_add(&merge->allocator, &merge->doubts->origins,
                                          trp_pointer_key(item->in[side]));
        if (!trp_merge_has_memory(merge, origin)) {
            return;
        }
        uint64_t hash = own_hash(item, BASE);
        origin->number = !origin->number || origin->number == hash ? hash : IN_DOUBT;
        if (merge->doubts->are_known && origin->number == IN_DOUBT &&
            own_hash(item, OURS) != own_hash(item, THEIRS)) {
            take_sides(item, TWO_SETTLEMENTS);
        }
    }
}
