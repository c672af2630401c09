#include "world/state/kept.h"

TrpKept *trp_kept_create(TrpAllocator allocator) {
    TrpKept *kept = trp_new(&allocator, TrpKept);
    if (kept) {
        trp_difference_start(&kept->store, allocator);
    }
    return kept;
}

static void *find_or_add(TrpKept *kept, TrpMap *map, uint64_t key, size_t size) {
    TrpMapEntry *entry = trp_map_add(&kept->store.arena.allocator, map, key);
    if (entry && !entry->pointer) {
        entry->pointer = trp_difference_take(&kept->store, 1, size);
    }
    kept->store.failed |= !entry;
    return entry ? entry->pointer : NULL;
}

TrpKeptObject *trp_kept_object(TrpKept *kept, TrpHandle object) {
    return find_or_add(kept, &kept->by_handle, object, sizeof(TrpKeptObject));
}

TrpKeptInstance *trp_kept_instance(TrpKept *kept, uint64_t serial) {
    return find_or_add(kept, &kept->by_serial, serial, sizeof(TrpKeptInstance));
}

void trp_kept_free(TrpKept *kept) {
    if (kept && !kept->sharers--) {
        TrpAllocator allocator = kept->store.arena.allocator;
        trp_map_free(&allocator, &kept->by_handle);
        trp_map_free(&allocator, &kept->by_serial);
        trp_difference_free(&kept->store);
        trp_delete(&allocator, kept);
    }
}

void trp_kept_install(TrpWorld *world, TrpKept *kept) {
    trp_kept_free(world->kept);
    world->kept = kept;
    if (!kept->store.arena.chunks) {
        trp_kept_free(kept);
        world->kept = NULL;
    }
}
