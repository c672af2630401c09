#include "base/map.h"

#include <string.h>

static TrpMapEntry *probe(const TrpMap *map, uint64_t key) {
    uint32_t i = trp_map_home(map, key);
    while (map->entries[i].key && map->entries[i].key != key) {
        i = (i + 1) & (map->capacity - 1);
    }
    return &map->entries[i];
}

/* Makes a copy with room for `total` entries. */
static bool copy_larger(const TrpAllocator *allocator, const TrpMap *map, size_t total,
                        TrpMap *copy) {
    if (total > 1u << 30) {
        return false;
    }
    TrpMap grown = {.count = map->count, .capacity = 4};
    while (grown.capacity / 2 < total) {
        grown.capacity *= 2;
    }
    size_t size = grown.capacity * sizeof *grown.entries;
    bool fits = size / sizeof *grown.entries == grown.capacity;
    grown.entries = fits ? trp_resize(allocator, NULL, 0, size) : NULL;
    if (!grown.entries) {
        return false;
    }
    trp_expect_filling(allocator, grown.entries, size);
    memset(grown.entries, 0, size);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key) {
            *probe(&grown, map->entries[i].key) = map->entries[i];
        }
    }
    *copy = grown;
    return true;
}

bool trp_map_reserve(const TrpAllocator *allocator, TrpMap *map, size_t total) {
    TrpMap old = *map;
    if (total <= old.capacity / 2) {
        return true;
    }
    if (!copy_larger(allocator, &old, total, map)) {
        return false;
    }
    trp_map_free(allocator, &old);
    return true;
}

TrpMapEntry *trp_map_add(const TrpAllocator *allocator, TrpMap *map, uint64_t key) {
    TrpMapEntry *entry = trp_map_find(map, key);
    if (!entry && trp_map_reserve(allocator, map, (size_t)map->count + 1)) {
        entry = probe(map, key);
        entry->key = key;
        map->count++;
    }
    return entry;
}

bool trp_map_set_pointer(const TrpAllocator *allocator, TrpMap *map, uint64_t key, void *pointer) {
    TrpMapEntry *entry = trp_map_add(allocator, map, key);
    if (entry) {
        entry->pointer = pointer;
    }
    return entry != NULL;
}

bool trp_map_set_number(const TrpAllocator *allocator, TrpMap *map, uint64_t key, uint64_t number) {
    TrpMapEntry *entry = trp_map_add(allocator, map, key);
    if (entry) {
        entry->number = number;
    }
    return entry != NULL;
}

/* Later entries slide back into the gap, so that churn leaves no tombstones behind. */
void trp_map_remove(TrpMap *map, uint64_t key) {
    TrpMapEntry *entry = trp_map_find(map, key);
    if (!entry) {
        return;
    }
    uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(entry - map->entries);
    for (uint32_t i = (gap + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        uint32_t home = trp_map_home(map, map->entries[i].key);
        if (((i - home) & mask) >= ((i - gap) & mask)) {
            map->entries[gap] = map->entries[i];
            gap = i;
        }
    }
    map->entries[gap] = (TrpMapEntry){0};
    map->count--;
}

void trp_map_free(const TrpAllocator *allocator, TrpMap *map) {
    trp_free(allocator, map->entries, map->capacity, sizeof *map->entries);
    *map = (TrpMap){0};
}

static bool grow_shared(const TrpAllocator *allocator, TrpMap *map, TrpOutgrownMaps *outgrown) {
    TrpMap grown;
    if (!trp_list_reserve(allocator, outgrown, outgrown->count + 1u) ||
        !copy_larger(allocator, map, (size_t)map->count + 1, &grown)) {
        return false;
    }
    outgrown->items[outgrown->count++] = *map;
    trp_publish(map->capacity, 0);
    trp_publish(map->entries, grown.entries);
    trp_publish(map->capacity, grown.capacity);
    return true;
}

bool trp_shared_map_set(const TrpAllocator *allocator, TrpMap *map, TrpOutgrownMaps *outgrown,
                        uint64_t key, void *pointer) {
    if (map->count >= map->capacity / 2 && !trp_map_find(map, key) &&
        !grow_shared(allocator, map, outgrown)) {
        return false;
    }
    TrpMapEntry *entry = probe(map, key);
    trp_publish(entry->pointer, pointer);
    if (!entry->key) {
        trp_publish(entry->key, key);
        trp_publish(map->count, map->count + 1);
    }
    return true;
}

void trp_outgrown_maps_free(const TrpAllocator *allocator, TrpOutgrownMaps *outgrown) {
    TRP_EACH_ITEM (map, *outgrown) {
        trp_map_free(allocator, map);
    }
    trp_list_free(allocator, outgrown);
}

uint64_t trp_hash(const void *bytes, size_t length, uint64_t seed) {
    const unsigned char *at = bytes;
    uint64_t hash = trp_hash_word(seed, length);
    for (; length >= 8; length -= 8, at += 8) {
        uint64_t word; /* every supported platform is little-endian */
        memcpy(&word, at, sizeof word);
        hash = trp_hash_word(hash, word);
    }
    uint64_t tail = 0;
    if (length >= 4) { /* in overlapping reads, since a loop's end is hard to predict */
        uint32_t low, high;
        memcpy(&low, at, sizeof low);
        memcpy(&high, at + length - 4, sizeof high);
        tail = low | (uint64_t)high << 8 * (length - 4);
    } else if (length) {
        tail = at[0] | (uint64_t)at[length / 2] << 8 * (length / 2) |
               (uint64_t)at[length - 1] << 8 * (length - 1);
    }
    hash = trp_hash_word(hash, tail);
    return hash ? hash : 1;
}
