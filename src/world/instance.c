/* The records of which spawn each object came from. */
#include "world/pool.h"

enum { WORD_BITS = 64 };

/* Afterwards an unused record follows the last that can be made. */
TRP_ALWAYS_INLINE bool make_room(TrpWorld *world, const TrpBaked *baked, uint32_t count) {
    const TrpAllocator *allocator = &world->allocator;
    uint32_t in_use = world->used_instances + count;
    while (TRP_UNLIKELY(world->unused_instances.count <= in_use / WORD_BITS)) {
        if (!trp_list_push(allocator, &world->unused_instances, UINT64_MAX)) {
            return false;
        }
    }
    return trp_list_reserve(allocator, &world->instances, in_use) &&
           (!world->indexes_serials || trp_map_reserve(allocator, &world->by_serial, in_use)) &&
           (baked->cls ||
            trp_map_reserve(allocator, &world->scene_uses, world->scene_uses.count + 1u));
}

/* The lowest unused records, which keeps those of one spawn side by side. */
TRP_ALWAYS_INLINE uint32_t take_records(TrpWorld *world, uint32_t *count) {
    uint64_t *word = &world->unused_instances.items[world->unused_cursor];
    for (; !*word; word++) {
        world->unused_cursor++;
    }
    uint32_t first = world->unused_cursor * WORD_BITS + trp_lowest_bit(*word), taken = 0;
    do {
        taken += trp_clear_lowest_bits(word++, *count - taken);
    } while (taken < *count && (first + taken) % WORD_BITS == 0 && (*word & 1));
    if (world->instances.count < first + taken) {
        world->instances.count = first + taken;
    }
    world->used_instances += *count = taken;
    return first;
}

static bool add_member_lists(TrpWorld *world, TrpInstance *instances, uint32_t count) {
    size_t size = instances->count * sizeof(uint32_t);
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        instances[i].members.many = done ? trp_resize(&world->allocator, NULL, 0, size) : NULL;
        done = instances[i].members.many != NULL;
    }
    return done;
}

TRP_ALWAYS_INLINE uint32_t create(TrpWorld *world, const TrpBaked *baked, uint32_t root,
                                  uint32_t *wanted, bool is_full) {
    if (!make_room(world, baked, *wanted)) {
        return TRP_NO_NODE;
    }
    uint32_t first = take_records(world, wanted), count = *wanted;
    uint32_t nodes = baked->nodes.items[root].end - root;
    const TrpInstance made = {
        .baked = baked, .root = root, .count = nodes, .live = nodes * is_full};
    uint64_t serial = world->head.next_serial;
    TrpInstance *instances = world->instances.items + first;
    for (TrpInstance *instance = instances; instance < instances + count; instance++) {
        trp_prefetch_slots_after(instance, sizeof *instance);
        memcpy(instance, &made, offsetof(TrpInstance, serial));
        instance->serial = serial++;
    }
    for (uint32_t i = 0; world->indexes_serials && i < count; i++) {
        trp_map_set_number(&world->allocator, &world->by_serial, instances[i].serial, first + i);
    }
    TrpMapEntry *uses =
        baked->cls ? NULL
                   : trp_map_add(&world->allocator, &world->scene_uses, trp_pointer_key(baked));
    if (uses) {
        uses->number += count;
    }
    if (nodes > TRP_INLINE_MEMBERS && !add_member_lists(world, instances, count)) {
        while (count--) {
            trp_instance_release(world, first + count);
        }
        return TRP_NO_NODE;
    }
    world->head.next_serial = serial;
    return first;
}

uint32_t trp_instances_create(TrpWorld *world, const TrpBaked *baked, uint32_t *count) {
    return *count > 1 ? create(world, baked, 0, count, true)
                      : create(world, baked, 0, &(uint32_t){1}, true);
}

uint32_t trp_instance_create(TrpWorld *world, const TrpBaked *baked, uint32_t root) {
    uint32_t index = create(world, baked, root, &(uint32_t){1}, false);
    if (index != TRP_NO_NODE) {
        TrpInstance *instance = &world->instances.items[index];
        memset(trp_members(instance), 0, instance->count * sizeof(uint32_t));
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
