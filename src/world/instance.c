/* The records of which spawn each object came from. */
#include "world/world.h"

static bool make_room(TrpWorld *world, const TrpBaked *baked, size_t count) {
    const TrpAllocator *allocator = &world->allocator;
    size_t in_use = world->instances.count - world->unused_instances;
    return trp_list_reserve(allocator, &world->instances, in_use + count) &&
           (!world->indexes_serials ||
            trp_map_reserve(allocator, &world->by_serial, in_use + count)) &&
           (baked->cls ||
            trp_map_reserve(allocator, &world->scene_uses, world->scene_uses.count + 1u));
}

static bool add_member_lists(TrpWorld *world, const uint32_t *indices, size_t count,
                             uint32_t nodes) {
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t *many = done ? trp_resize(&world->allocator, NULL, 0, nodes * sizeof *many) : NULL;
        world->instances.items[indices[i]].members.many = many;
        done = many != NULL;
    }
    return done;
}

bool trp_instances_create(TrpWorld *world, const TrpBaked *baked, uint32_t root, size_t count,
                          uint32_t *indices) {
    if (!make_room(world, baked, count)) {
        return false;
    }
    TrpInstance made = {.baked = baked,
                        .serial = world->head.next_serial,
                        .root = root,
                        .count = baked->nodes.items[root].end - root};
    TrpInstance *instances = world->instances.items;
    uint32_t unused = world->first_unused_instance;
    size_t reused = count < world->unused_instances ? count : world->unused_instances;
    for (size_t i = 0; i < count; i++, made.serial++) {
        uint32_t index = indices[i] = i < reused ? unused - 1 : world->instances.count++;
        unused = i < reused ? instances[index].root : unused;
        instances[index] = made;
    }
    world->first_unused_instance = unused;
    world->unused_instances -= (uint32_t)reused;
    for (size_t i = 0; world->indexes_serials && i < count; i++) {
        trp_map_set_number(&world->allocator, &world->by_serial, instances[indices[i]].serial,
                           indices[i]);
    }
    TrpMapEntry *uses =
        baked->cls ? NULL
                   : trp_map_add(&world->allocator, &world->scene_uses, trp_pointer_key(baked));
    if (uses) {
        uses->number += count;
    }
    if (made.count > TRP_INLINE_MEMBERS && !add_member_lists(world, indices, count, made.count)) {
        while (count--) {
            trp_instance_release(world, indices[count]);
        }
        return false;
    }
    world->head.next_serial = made.serial;
    return true;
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
    world->unused_instances++;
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
