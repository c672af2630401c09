/* The records of which spawn each object came from. */
#include "world/world.h"

static bool count_scene_use(TrpWorld *world, const TrpBaked *baked) {
    TrpMapEntry *uses = trp_map_add(&world->allocator, &world->scene_uses, trp_pointer_key(baked));
    return uses && ++uses->number;
}

uint32_t trp_instance_create(TrpWorld *world, const TrpBaked *baked, uint32_t root) {
    const TrpAllocator *allocator = &world->allocator;
    uint32_t count = baked->nodes.items[root].end - root;
    uint32_t *many = NULL;
    if ((!world->first_unused_instance &&
         !trp_list_reserve(allocator, &world->instances, world->instances.count + 1u)) ||
        (world->indexes_serials &&
         !trp_map_reserve(allocator, &world->by_serial, world->by_serial.count + 1u)) ||
        (count > TRP_INLINE_MEMBERS &&
         !(many = trp_resize(allocator, NULL, 0, count * sizeof *many)))) {
        return TRP_NO_NODE;
    }
    if (!baked->cls && !count_scene_use(world, baked)) {
        trp_free(allocator, many, count, sizeof *many);
        return TRP_NO_NODE;
    }
    uint32_t index = world->first_unused_instance - 1;
    if (world->first_unused_instance) {
        world->first_unused_instance = world->instances.items[index].root;
    } else {
        index = world->instances.count++;
    }
    uint64_t serial = world->head.next_serial++;
    world->instances.items[index] = (TrpInstance){
        .baked = baked, .serial = serial, .root = root, .count = count, .members.many = many};
    if (world->indexes_serials) {
        trp_map_set_number(allocator, &world->by_serial, serial, index);
    }
    return index;
}

void trp_instance_release(TrpWorld *world, uint32_t index) {
    TrpInstance *instance = &world->instances.items[index];
    if (instance->count > TRP_INLINE_MEMBERS) {
        trp_free(&world->allocator, instance->members.many, instance->count, sizeof(uint32_t));
    }
    if (world->indexes_serials) {
        trp_map_remove(&world->by_serial, instance->serial);
    }
    uint64_t key = trp_pointer_key(instance->baked);
    TrpMapEntry *uses = instance->baked->cls ? NULL : trp_map_find(&world->scene_uses, key);
    if (uses && !--uses->number) {
        trp_map_remove(&world->scene_uses, key);
        world->may_release_scenes = true;
    }
    instance->baked = NULL;
    instance->root = world->first_unused_instance;
    world->first_unused_instance = index + 1;
}

/* Most games never look up an @n, so spawning pays for the index only once one has. */
TrpInstance *trp_instance_find(TrpWorld *world, uint64_t serial) {
    if (!world->indexes_serials) {
        if (!trp_map_reserve(&world->allocator, &world->by_serial, world->instances.count)) {
            (void)trp_out_of_memory(trp_world_log(world));
            return NULL;
        }
        for (uint32_t i = 0; i < world->instances.count; i++) {
            const TrpInstance *instance = &world->instances.items[i];
            if (instance->baked) {
                trp_map_set_number(&world->allocator, &world->by_serial, instance->serial, i);
            }
        }
        world->indexes_serials = true;
    }
    const TrpMapEntry *entry = trp_map_find(&world->by_serial, serial);
    return entry ? &world->instances.items[entry->number] : NULL;
}

/* Snapshots hold the scenes that they need themselves. */
void trp_release_scenes(TrpWorld *world) {
    if (!world->may_release_scenes) {
        return;
    }
    uint32_t kept = 0;
    TRP_EACH_ITEM (baked, world->held_scenes) {
        if (trp_map_find(&world->scene_uses, trp_pointer_key(*baked))) {
            world->held_scenes.items[kept++] = *baked;
        } else {
            trp_baked_release(*baked);
        }
    }
    world->held_scenes.count = kept;
    world->may_release_scenes = false;
}

bool trp_is_older_(const TrpObject *object, uint64_t serial) {
    return trp_instance_of(object->kind_->world, object)->serial < serial;
}
