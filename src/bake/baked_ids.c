/* Finding a baked node by its scope and id.
 *
 * A large scene's index must fit the cache, so it is not a TrpMap. Each slot is one word: a node's
 * index, under eight bits of its hash that spare most looks at the wrong node. 0 is an empty slot,
 * since the root has no id. */
#include "bake/baked.h"

#include <string.h>

enum { LOOK_AHEAD = 12, TAG_SHIFT = 24 };

/* Ids are short, and this is about half the work of trp_hash. */
uint32_t trp_id_hash(const char *id, size_t length) {
    uint64_t hash = length, word = 0;
    for (; length > sizeof word; length -= sizeof word, id += sizeof word) {
        memcpy(&word, id, sizeof word);
        hash = trp_hash_word(hash, word);
    }
    uint32_t ends[2] = {0};
    if (length >= sizeof *ends) {
        memcpy(&ends[0], id, sizeof *ends);
        memcpy(&ends[1], id + length - sizeof *ends, sizeof *ends);
    }
    for (size_t i = 0; length < sizeof *ends && i < length; i++) {
        ends[0] = ends[0] << 8 | (unsigned char)id[i];
    }
    return (uint32_t)trp_hash_word(hash * 0x9E3779B97F4A7C15u, (uint64_t)ends[1] << 32 | ends[0]);
}

/* The low bits choose a slot, and the top eight are the tag. */
static uint32_t hash_of(uint32_t scope, uint32_t id_hash) {
    return id_hash + scope * 0x9E3779B1u;
}

static uint32_t *home_of(const TrpBaked *baked, uint32_t hash) {
    return &baked->ids.items[hash & (baked->ids.count - 1)];
}

/* The slot of that node, or else the empty one where it would go. `length` is NULL for a whole
 * string. */
TRP_ALWAYS_INLINE uint32_t *probe(const TrpBaked *baked, uint32_t scope, uint32_t id_hash,
                                  const char *id, const size_t *length) {
    uint32_t hash = hash_of(scope, id_hash), mask = baked->ids.count - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &baked->ids.items[at];
        if (!*slot) {
            return slot;
        }
        const TrpBakedNode *node = &baked->nodes.items[*slot & TRP_INDEX_MASK];
        if ((*slot ^ hash) >> TAG_SHIFT == 0 && node->id_hash == id_hash && node->scope == scope &&
            (length ? strncmp(node->id, id, *length) == 0 && !node->id[*length]
                    : strcmp(node->id, id) == 0)) {
            return slot;
        }
    }
}

uint32_t trp_baked_part(const TrpBaked *baked, uint32_t scope, const char *id, size_t length) {
    uint32_t slot =
        baked->ids.count ? *probe(baked, scope, trp_id_hash(id, length), id, &length) : 0;
    return slot ? slot & TRP_INDEX_MASK : TRP_NO_NODE;
}

/* Each round needs what the one before has fetched: a slot, its node, and that node's id. */
void trp_baked_prefetch_ids(const TrpBaked *baked, const char *const *ids, uint32_t count) {
    const uint32_t *slots[TRP_ID_BATCH];
    count = baked->ids.count ? count : 0;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = home_of(baked, trp_id_hash(ids[i], strcspn(ids[i], "/")));
        trp_prefetch(slots[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        trp_prefetch_beyond(&baked->nodes.items[*slots[i] & TRP_INDEX_MASK], 0, 2);
    }
    for (uint32_t i = 0; i < count; i++) {
        trp_prefetch(baked->nodes.items[*slots[i] & TRP_INDEX_MASK].id);
    }
}

bool trp_baked_reserve_ids(TrpBaked *baked) {
    uint32_t nodes = baked->nodes.count, size = 4;
    if (nodes < 2 || nodes <= baked->ids.count / 2) {
        return true;
    }
    while (size / 2 < nodes) {
        size *= 2;
    }
    const TrpAllocator *allocator = &baked->registry->allocator;
    trp_list_free(allocator, &baked->ids);
    baked->indexed = 0;
    if (!trp_list_reserve(allocator, &baked->ids, size)) {
        return trp_out_of_memory(&baked->registry->log);
    }
    baked->ids.count = size;
    trp_expect_filling(allocator, baked->ids.items, size * sizeof(uint32_t));
    memset(baked->ids.items, 0, size * sizeof(uint32_t));
    return true;
}

uint32_t trp_baked_index_ids(TrpBaked *baked, uint32_t end) {
    const TrpBakedNode *nodes = baked->nodes.items;
    for (uint32_t i = baked->indexed ? baked->indexed : 1; i < end; i++) {
        if (i + LOOK_AHEAD < baked->nodes.count) {
            const TrpBakedNode *soon = &nodes[i + LOOK_AHEAD];
            trp_prefetch(home_of(baked, hash_of(soon->scope, soon->id_hash)));
        }
        uint32_t *slot = probe(baked, nodes[i].scope, nodes[i].id_hash, nodes[i].id, NULL);
        if (TRP_UNLIKELY(*slot)) {
            baked->indexed = i + 1;
            return *slot & TRP_INDEX_MASK;
        }
        *slot = (hash_of(nodes[i].scope, nodes[i].id_hash) >> TAG_SHIFT << TAG_SHIFT) | i;
    }
    baked->indexed = end;
    return TRP_NO_NODE;
}

bool trp_baked_index_all(TrpBaked *baked) {
    bool done = trp_baked_reserve_ids(baked);
    while (done && trp_baked_index_ids(baked, baked->nodes.count) != TRP_NO_NODE) {
    }
    return done;
}
