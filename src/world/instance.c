/* The records of which spawn each object came from. */
#include "world/pool.h"

enum { WORD_BITS = 64 };

static bool make_room(TrpWorld *world, const TrpBaked *baked) {
    const TrpAllocator *allocator = &world->allocator;
    uint32_t in_use = world->used_instances + 1;
    return (world->unused_instances.count > world->used_instances / WORD_BITS ||
            trp_list_push(allocator, &world->unused_instances, UINT64_MAX)) &&
           trp_list_reserve(allocator, &world->instances, in_use) &&
           (!world->indexes_serials || trp_map_reserve(allocator, &world->by_serial, in_use)) &&
           (baked->cls ||
            trp_map_reserve(allocator, &world->scene_uses, world->scene_uses.count + 1u));
}

/* The lowest unused record, which keeps the list short. */
static uint32_t take_record(TrpWorld *world) {
    uint64_t *word = &world->unused_instances.items[world->unused_cursor];
    for (; !*word; word++) {
        world->unused_cursor++;
    }
    uint32_t index = world->unused_cursor * WORD_BITS + trp_lowest_bit(*word);
    *word &= *word - 1;
    world->instances.count += index == world->instances.count;
    world->used_instances++;
    return index;
}

uint32_t trp_instance_create(TrpWorld *world, const TrpBaked *baked, uint32_t root) {
    const TrpAllocator *allocator = &world->allocator;
    uint32_t nodes = baked->nodes.items[root].end - root, *many = NULL;
    if (!make_room(world, baked) ||
        (nodes > TRP_INLINE_MEMBERS && !(many = trp_allocate(allocator, nodes, sizeof *many)))) {
        return TRP_NO_NODE;
    }
    uint32_t index = take_record(world);
    TrpInstance *instance = &world->instances.items[index];
    *instance = (TrpInstance){
        .baked = baked, .root = root, .count = nodes, .serial = world->head.next_serial++};
    if (many) {
        instance->members.many = many;
    }
    if (world->indexes_serials) {
        trp_map_set_number(allocator, &world->by_serial, instance->serial, index);
    }
    TrpMapEntry *uses =
        baked->cls ? NULL : trp_map_add(allocator, &world->scene_uses, trp_pointer_key(baked));
    if (uses) {
        uses->number++;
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
    world->unused_instances.items[index / WORD_BITS] |= (uint64_t)1 << index % WORD_BITS;
    if (world->unused_cursor > index / WORD_BITS) {
        world->unused_cursor = index / WORD_BITS;
    }
    world->used_instances--;
}

void trp_forget_serial_index(TrpWorld *world) {
    trp_map_free(&world->allocator, &world->by_serial);
    world->indexes_serials = false;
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
            if (instance->baked && instance->serial) {
                trp_map_set_number(&world->allocator, &world->by_serial, instance->serial, i);
            }
        }
        world->indexes_serials = true;
    }
    const TrpMapEntry *entry = trp_map_find(&world->by_serial, serial);
    return entry ? &world->instances.items[entry->number] : NULL;
}

static void set_serial(TrpWorld *world, TrpInstance *instance, uint64_t serial) {
    trp_map_remove(&world->by_serial, instance->serial);
    instance->serial = serial;
    trp_map_set_number(&world->allocator, &world->by_serial, serial,
                       (uint64_t)(instance - world->instances.items));
}

bool trp_instance_renumber(TrpWorld *world, TrpInstance *instance, uint64_t serial) {
    TrpInstance *holder = trp_instance_find(world, serial);
    if (!world->indexes_serials) {
        return false;
    }
    if (holder && holder != instance) {
        set_serial(world, holder, world->head.next_serial++);
    }
    set_serial(world, instance, serial);
    return true;
}

bool trp_hold_scene(TrpWorld *world, TrpBaked *baked) {
    if (!trp_list_push(&world->heap.source, &world->held_scenes, baked)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    baked->holders++;
    world->may_release_scenes = true;
    return true;
}

/* Snapshots hold the scenes that they need themselves. */
TrpHeldScenes trp_release_scenes(TrpWorld *world) {
    if (!world->may_release_scenes) {
        return world->held_scenes;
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
    return world->held_scenes;
}

bool trp_is_older_(const TrpObject *object, uint64_t serial) {
    return trp_instance_of(object->kind_->world, object)->serial < serial;
}
