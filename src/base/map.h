/* The one hash map: from a non-zero 64-bit key to a number or a pointer. */
#ifndef TRP_BASE_MAP_H
#define TRP_BASE_MAP_H

#include "base/atomic.h"
#include "base/large.h"
#include "base/memory.h"

typedef struct TrpMapEntry {
    uint64_t key; /* 0 in an unused entry */
    union {
        uint64_t number;
        void *pointer;
    };
} TrpMapEntry;

/* Open addressing with linear probing, at most half full. A zeroed map is empty. The order of
 * `entries` must never decide behaviour. */
typedef struct TrpMap {
    TrpMapEntry *entries;
    uint32_t count, capacity;
} TrpMap;

/* The index at which the search for a key starts. */
TRP_INLINE uint32_t trp_map_home(const TrpMap *map, uint64_t key) {
    uint64_t mixed = (key ^ key >> 29) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(mixed >> 32) & (map->capacity - 1);
}

/* NULL if the key is absent. The pointer is valid until an entry is added or removed. */
TRP_INLINE TrpMapEntry *trp_map_find(const TrpMap *map, uint64_t key) {
    if (!map->count) {
        return NULL;
    }
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = trp_map_home(map, key); map->entries[i].key; i = (i + 1) & mask) {
        if (map->entries[i].key == key) {
            return &map->entries[i];
        }
    }
    return NULL;
}

/* For a key that will soon be wanted, in a map that may be larger than the cache. */
TRP_INLINE void trp_map_prefetch(const TrpMap *map, uint64_t key) {
    if (map->capacity) {
        trp_prefetch(&map->entries[trp_map_home(map, key)]);
    }
}

TRP_INLINE void *trp_map_pointer(const TrpMap *map, uint64_t key) {
    const TrpMapEntry *entry = trp_map_find(map, key);
    return entry ? entry->pointer : NULL;
}

TRP_INLINE uint64_t trp_pointer_key(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer;
}

/* After this, the map can hold `total` entries without allocating. */
bool trp_map_reserve(const TrpAllocator *allocator, TrpMap *map, size_t total);
/* The key's entry, added with a zero value if need be. NULL when memory runs out. */
TrpMapEntry *trp_map_add(const TrpAllocator *allocator, TrpMap *map, uint64_t key);
bool trp_map_set_pointer(const TrpAllocator *allocator, TrpMap *map, uint64_t key, void *pointer);
bool trp_map_set_number(const TrpAllocator *allocator, TrpMap *map, uint64_t key, uint64_t number);
void trp_map_remove(TrpMap *map, uint64_t key);
void trp_map_free(const TrpAllocator *allocator, TrpMap *map);

/* ---- A map of pointers that one thread writes while others read ----
 *
 * A key cannot be removed: set its value to NULL instead. */

/* The tables that such a map has outgrown. They are kept, since a reader may still be in one. */
typedef TRP_ARRAY(TrpMap) TrpOutgrownMaps;

/* Setting a key that is there already cannot fail. */
bool trp_shared_map_set(const TrpAllocator *allocator, TrpMap *map, TrpOutgrownMaps *outgrown,
                        uint64_t key, void *pointer);
/* When no other thread can be reading. */
void trp_outgrown_maps_free(const TrpAllocator *allocator, TrpOutgrownMaps *outgrown);

TRP_INLINE void *trp_shared_map_pointer(const TrpMap *map, uint64_t key) {
    if (!trp_observe(map->count)) {
        return NULL;
    }
    /* The capacity is 0 for the moment in which the writer changes tables. */
    TrpMap table;
    do {
        table.capacity = trp_observe(map->capacity);
        table.entries = trp_observe(map->entries);
    } while (TRP_UNLIKELY(!table.capacity || table.capacity != trp_observe(map->capacity)));
    for (uint32_t i = trp_map_home(&table, key);; i = (i + 1) & (table.capacity - 1)) {
        uint64_t found = trp_observe(table.entries[i].key);
        if (!found || found == key) {
            return found ? trp_observe(table.entries[i].pointer) : NULL;
        }
    }
}

/* Mixes one word into a hash. */
TRP_INLINE uint64_t trp_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 29;
}

/* Never zero, and the same on every platform. Pass one hash as the next one's seed to chain. */
uint64_t trp_hash(const void *bytes, size_t length, uint64_t seed);

#endif
