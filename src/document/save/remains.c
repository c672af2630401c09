#include "document/save/remains.h"

static void free_remains(TrpRemains *remains) {
    TrpAllocator allocator = remains->arena.allocator;
    trp_document_free(remains->document);
    trp_map_free(&allocator, &remains->by_handle);
    trp_map_free(&allocator, &remains->by_serial);
    trp_arena_free(&remains->arena);
    trp_delete(&allocator, remains);
}

bool trp_remains_create(TrpWorld *world, TrpDocument *document) {
    world->remains = trp_new(&world->heap.source, TrpRemains);
    if (!world->remains) {
        trp_document_free(document);
        return trp_out_of_memory(trp_world_log(world));
    }
    world->remains->document = document;
    world->remains->arena.allocator = world->heap.source;
    world->free_remains = free_remains;
    return true;
}

TrpRemnants *trp_remnants_add(TrpWorld *world, TrpMap *map, uint64_t key) {
    TrpMapEntry *entry = trp_map_add(&world->heap.source, map, key);
    if (entry && !entry->pointer) {
        entry->pointer = trp_arena_new(&world->remains->arena, TrpRemnants, 1);
    }
    if (!entry || !entry->pointer) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return entry ? entry->pointer : NULL;
}

TrpRemnant *trp_remnant_add(TrpWorld *world, TrpRemnants *remnants, const TrpElement *element) {
    TrpRemnant *remnant = remnants ? trp_arena_new(&world->remains->arena, TrpRemnant, 1) : NULL;
    if (remnant) {
        remnant->element = element;
        *(remnants->last ? &remnants->last->next : &remnants->first) = remnant;
        remnants->last = remnant;
    } else if (remnants) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return remnant;
}

void trp_remains_trim(TrpWorld *world) {
    if (!world->remains->arena.chunks) {
        free_remains(world->remains);
        world->remains = NULL;
    }
}
