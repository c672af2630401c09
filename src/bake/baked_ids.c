/* Finding a baked node by its scope and id. */
#include "bake/baked.h"

#include <string.h>

uint32_t trp_id_hash(const char *id, size_t length) {
    return (uint32_t)trp_hash(id, length, 0);
}

static uint64_t key_of(const void *item) {
    const TrpBakedNode *node = item;
    return (uint64_t)node->scope << 32 | node->id_hash;
}

/* The search starts after the root, which has no id. */
uint32_t trp_baked_part(const TrpBaked *baked, uint32_t scope, const char *id, size_t length) {
    TRP_EACH_CANDIDATE (at, baked->by_id, (uint64_t)scope << 32 | trp_id_hash(id, length), 1,
                        baked->nodes.count) {
        const TrpBakedNode *node = &baked->nodes.items[at];
        if (node->scope == scope && *node->id == *id && strncmp(node->id, id, length) == 0 &&
            !node->id[length]) {
            return at;
        }
    }
    return TRP_NO_NODE;
}

void trp_baked_prefetch_id(const TrpBaked *baked, const char *id) {
    trp_list_index_prefetch(baked->by_id, trp_id_hash(id, strlen(id)));
}

void trp_baked_index_ids(TrpBaked *baked) {
    trp_list_index_update(&baked->registry->allocator, &baked->by_id, &baked->nodes.any,
                          sizeof(TrpBakedNode), key_of);
}
