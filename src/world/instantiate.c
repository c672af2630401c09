/* Small trees are made in batches, one node of every tree at a time, so that what is known of the
 * node stays in registers. Slots are still handed out tree by tree. */
#include "world/instantiate.h"

#include "world/members.h"
#include "world/pool.h"

enum { OBJECTS_A_BATCH = 192 }; /* what it writes stays in the first-level cache */

/* The first two have a row of `trees` for each node index plus one, after one for no node. */
typedef struct Batch {
    TrpWorld *world;
    const TrpBaked *baked;
    TrpObject **objects;
    uint32_t *places;
    uint32_t *instances;
    uint32_t depth;
    bool pending;
} Batch;

static bool reserve(const TrpSpawn *spawn, size_t trees) {
    TrpWorld *world = spawn->world;
    const TrpBaked *baked = spawn->baked;
    if (!trp_check_room(world, trees > TRP_MAX_OBJECTS ? trees : (uint64_t)trees * baked->count)) {
        return false;
    }
    for (uint32_t i = 0; i < baked->groups.count; i++) {
        const TrpBakedGroup *group = &baked->groups.items[i];
        if (!trp_pool_reserve(world, group->cls, trees * group->count)) {
            return false;
        }
    }
    return spawn->pending || trp_reserve_starting(world, trees * baked->starting.count);
}

TRP_ALWAYS_INLINE void take_slots(const Batch *batch, size_t trees) {
    TrpWorld *world = batch->world;
    const TrpBaked *baked = batch->baked;
    TrpObject **objects = batch->objects + trees;
    uint32_t *places = batch->places + trees;
    const TrpBakedGroup *group = baked->groups.items, *last = group + baked->groups.count;
    for (; group < last; group++) {
        const uint32_t *first = baked->grouped.items + group->first, *end = first + group->count;
        TrpSlots slots = trp_slots_begin(world, group->cls, (uint32_t)trees * group->count);
        for (size_t tree = 0; tree < trees; tree++) {
            const uint32_t *node = first;
            do {
                size_t at = *node * trees + tree;
                objects[at] = trp_slots_take(world, &slots, &places[at]);
            } while (++node < end);
        }
        trp_slots_end(&slots);
    }
}

TRP_ALWAYS_INLINE void copy_node(const Batch *batch, size_t trees, uint32_t node, size_t size,
                                 uint32_t state, bool is_actor) {
    const TrpObject *image = batch->baked->nodes.items[node].image;
    const TrpActor *links = (const TrpActor *)image;
    TrpObject *const *objects = batch->objects + (node + 1) * trees;
    const uint32_t *places = batch->places;
    const uint32_t *parents = places + image->parent_ * trees,
                   *nexts = places + image->next_ * trees;
    const uint32_t *instances = batch->instances;
    state |= image->state_;
    for (size_t tree = 0; tree < trees; tree++) {
        TrpObject *object = objects[tree];
        memcpy(&object->parent_, &image->parent_, sizeof *image - offsetof(TrpObject, parent_));
        object->parent_ = parents[tree];
        object->next_ = nexts[tree];
        trp_set_instance_and_state(object, instances[tree], state);
        if (!is_actor) {
            trp_copy_from(sizeof(TrpObject), object, image, size);
            continue;
        }
        TrpActor *actor = (TrpActor *)object;
        memcpy(&actor->position_, &links->position_, sizeof *actor - offsetof(TrpActor, position_));
        trp_copy_from(sizeof(TrpActor), object, image, size);
        actor->previous_ = places[links->previous_ * trees + tree];
        actor->first_child_ = places[links->first_child_ * trees + tree];
        actor->first_component_ = places[links->first_component_ * trees + tree];
        actor->depth_ = (uint16_t)(links->depth_ + batch->depth);
        actor->flags_ = 0;
    }
}

TRP_ALWAYS_INLINE void copy_images(const Batch *batch, size_t trees) {
    const TrpBaked *baked = batch->baked;
    const uint32_t *node = baked->grouped.items;
    const TrpBakedGroup *group = baked->groups.items, *last = group + baked->groups.count;
    for (; group < last; group++) {
        const uint32_t *end = node + group->count;
        uint32_t state =
            trp_state_when_made(trp_pool_of(batch->objects[(*node + 1) * trees]), batch->pending);
        size_t size = group->cls->layout.size;
        for (; group->cls->is_actor && node < end; node++) {
            copy_node(batch, trees, *node, size, state, true);
        }
        for (; node < end; node++) {
            copy_node(batch, trees, *node, size, state, false);
        }
    }
}

TRP_ALWAYS_INLINE void patch_references(const Batch *batch, size_t trees) {
    const TrpPatch *patch = batch->baked->patches.items;
    for (uint32_t left = batch->baked->patches.count; left; left--, patch++) {
        TrpObject *const *holders = batch->objects + (patch->node + 1) * trees;
        TrpObject *const *targets = batch->objects + (uint32_t)patch->target * trees;
        TrpHandle unfit = patch->target & TRP_UNFIT_;
        size_t offset = patch->offset;
        for (size_t tree = 0; tree < trees; tree++) {
            *(TrpHandle *)(void *)((char *)holders[tree] + offset) = targets[tree]->handle_ | unfit;
        }
    }
}

TRP_ALWAYS_INLINE void list_members(const Batch *batch, size_t trees) {
    TrpWorld *world = batch->world;
    uint32_t count = batch->baked->count,
             starting = batch->pending ? 0 : batch->baked->starting.count;
    const uint32_t *starting_nodes = batch->baked->starting.items;
    TrpObject **listed = starting ? world->starting.items + world->starting.count : NULL;
    TrpInstance *instances = world->instances.items;
    for (size_t tree = 0; tree < trees; tree++) {
        TrpInstance *instance = &instances[batch->instances[tree]];
        uint32_t *members = trp_members(instance);
        const uint32_t *places = batch->places + trees + tree;
        instance->live = count;
        if (trees == 1) {
            memcpy(members, places, count * sizeof *members);
        }
        for (size_t node = 0; trees > 1 && node < count; node++) {
            members[node] = places[node * trees];
        }
        for (uint32_t i = 0; i < starting; i++) {
            *listed++ = batch->objects[(starting_nodes[i] + 1) * trees + tree];
        }
    }
    world->starting.count += (uint32_t)trees * starting;
    world->object_count += (uint32_t)trees * count;
}

TRP_ALWAYS_INLINE void make_objects(const Batch *batch, size_t trees) {
    memset(batch->places, 0, trees * sizeof *batch->places);
    take_slots(batch, trees);
    copy_images(batch, trees);
    patch_references(batch, trees);
    list_members(batch, trees);
}

static void link_roots(const Batch *batch, size_t trees, TrpActor *parent) {
    TrpObject *const *roots = batch->objects + trees;
    const uint32_t *places = batch->places + trees;
    trp_link(batch->world, roots[0], parent);
    for (size_t tree = 1; tree < trees; tree++) {
        roots[tree - 1]->next_ = places[tree];
        roots[tree]->parent_ = roots[0]->parent_;
        ((TrpActor *)roots[tree])->previous_ = places[tree - 1];
    }
    if (trees > 1) {
        trp_actor_at(batch->world, parent->first_child_)->previous_ = places[trees - 1];
    }
}

/* After a failure it goes on, so that no object is left sharing an image's array. */
static bool bind_deep_nodes(const Batch *batch, size_t trees) {
    bool done = true;
    TRP_EACH_ITEM (node, batch->baked->deep) {
        for (size_t tree = 0; tree < trees; tree++) {
            done &= trp_member_bind(batch->world, batch->objects[(*node + 1) * trees + tree]);
        }
    }
    return done;
}

static void discard_last(TrpWorld *world, TrpObject *first_root) {
    for (TrpObject *root = first_root, *next; root; root = next) {
        next = root->next_ ? trp_object_at(world, root->next_) : NULL;
        trp_discard(world, root);
    }
}

TrpObject *trp_instantiate(const TrpSpawn *spawn, size_t trees, TrpActorRef *refs) {
    TrpWorld *world = spawn->world;
    const TrpBaked *baked = spawn->baked;
    if (!reserve(spawn, trees)) {
        return NULL;
    }
    size_t most = trees > 1 && baked->count < OBJECTS_A_BATCH ? OBJECTS_A_BATCH / baked->count : 1;
    size_t cells = (baked->count + 1u) * most;
    Batch batch = {
        world, baked,
        trp_world_scratch(world, cells * sizeof(TrpObject *) + (cells + most) * sizeof(uint32_t)),
        .depth = spawn->parent ? spawn->parent->depth_ + 1u : 0, .pending = spawn->pending};
    uint32_t first_starting = world->starting.count;
    TrpObject *first_root = NULL;
    bool done = batch.objects != NULL, is_hidden = spawn->parent && !trp_is_active(spawn->parent);
    for (size_t count; done && trees; trees -= count) {
        count = trees < most ? trees : most;
        batch.places = (uint32_t *)(void *)(batch.objects + cells);
        batch.instances = batch.places + cells;
        if (!(done = trp_instances_create(world, baked, 0, count, batch.instances))) {
            break;
        }
        if (count == 1) {
            make_objects(&batch, 1);
        } else {
            make_objects(&batch, count);
        }
        link_roots(&batch, count, spawn->parent);
        TrpObject *const *roots = batch.objects + count;
        first_root = first_root ? first_root : roots[0];
        done = bind_deep_nodes(&batch, count);
        for (size_t tree = 0; refs && tree < count; tree++) {
            refs++->handle = roots[tree]->handle_;
        }
        for (size_t tree = 0; is_hidden && tree < count; tree++) {
            trp_refresh_active(world, roots[tree]);
        }
    }
    if (!done) {
        world->starting.count = first_starting;
        discard_last(world, first_root);
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return done ? first_root : NULL;
}
