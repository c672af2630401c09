/* Finding a baked node by its scope and id. The table holds only node indices, and so is a quarter
 * the size of a TrpMap. */
#include "bake/baked.h"
#include "base/bits.h"

#include <string.h>

/* An entry is a node's index under the top bits of its id's hash. 0 is free: no root has an id. */
_Static_assert((int)TRP_MAX_OBJECTS <= (int)TRP_INDEX_MASK, "an entry must hold any node");

uint32_t trp_id_hash(const char *id, size_t length) {
    return (uint32_t)trp_hash(id, length, 0);
}

static uint32_t home_of(const TrpBaked *baked, uint32_t scope, uint32_t id_hash) {
    return (id_hash + scope * 0x9E3779B9u) & (baked->by_id.count - 1);
}

uint32_t trp_baked_part(const TrpBaked *baked, uint32_t scope, const char *id, size_t length) {
    const uint32_t *entries = baked->by_id.items, id_hash = trp_id_hash(id, length);
    for (uint32_t i = home_of(baked, scope, id_hash); entries && entries[i];
         i = (i + 1) & (baked->by_id.count - 1)) {
        const TrpBakedNode *node = &baked->nodes.items[entries[i] & TRP_INDEX_MASK];
        if ((entries[i] ^ id_hash) <= TRP_INDEX_MASK && node->scope == scope &&
            strncmp(node->id, id, length) == 0 && !node->id[length]) {
            return entries[i] & TRP_INDEX_MASK;
        }
    }
    return TRP_NO_NODE;
}

void trp_baked_prefetch_id(const TrpBaked *baked, const char *id) {
    if (baked->by_id.items) {
        trp_prefetch(&baked->by_id.items[home_of(baked, 0, trp_id_hash(id, strlen(id)))]);
    }
}

void trp_baked_list_id(TrpBaked *baked, uint32_t index) {
    const TrpBakedNode *node = &baked->nodes.items[index];
    uint32_t i = home_of(baked, node->scope, node->id_hash);
    while (baked->by_id.items[i]) {
        i = (i + 1) & (baked->by_id.count - 1);
    }
    baked->by_id.items[i] = (node->id_hash & ~(uint32_t)TRP_INDEX_MASK) | index;
}

void trp_baked_list_ids(TrpBaked *baked) {
    memset(baked->by_id.items, 0, baked->by_id.count * sizeof(uint32_t));
    for (uint32_t index = 1; index < baked->nodes.count; index++) {
        trp_baked_list_id(baked, index);
    }
}

bool trp_baked_reserve_ids(TrpBaked *baked, size_t count) {
    if (count <= baked->by_id.count / 2) {
        return true;
    }
    uint32_t size = 2u << trp_highest_bit(2 * count - 1);
    if (!trp_list_reserve(&baked->registry->allocator, &baked->by_id, size)) {
        return false;
    }
    trp_expect_filling(&baked->registry->allocator, baked->by_id.items, size * sizeof(uint32_t));
    baked->by_id.count = size;
    trp_baked_list_ids(baked);
    return true;
}
