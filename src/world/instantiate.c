/* A tree is made in three steps: take a slot for each node, copy the nodes' images into them, and
 * point the references at the new objects. */
#include "world/instantiate.h"

#include "world/members.h"
#include "world/pool.h"
#include "world/time_scale.h"

enum { BYTES_AHEAD = 6144 };

/* One tree that is being made. An image's links hold a node's index plus one, and 0 for no node, so
 * the two lists are indexed in the same way. */
typedef struct Tree {
    TrpWorld *world;
    const TrpBaked *baked;
    TrpObject **objects;
    uint32_t *places;
    uint32_t instance;
    uint32_t depth; /* of its root */
    bool pending;
} Tree;

bool trp_reserve_trees(const TrpSpawn *spawn, size_t trees) {
    TrpWorld *world = spawn->world;
    const TrpBaked *baked = spawn->baked;
    if (!trp_check_room(world, trees > TRP_MAX_OBJECTS ? trees : (uint64_t)trees * baked->count)) {
        return false;
    }
    TRP_EACH_ITEM (group, baked->groups) {
        if (!trp_pool_reserve(world, group->cls, trees * group->count)) {
            return false;
        }
    }
    return true;
}

static TrpPool *pool_for(const Tree *tree, const TrpBakedGroup *group) {
    return (TrpPool *)tree->world->head.kinds.items[group->cls->number];
}

TRP_ALWAYS_INLINE void take_slots(const Tree *tree) {
    const uint32_t *node = tree->baked->grouped.items;
    const TrpBakedGroup *group = tree->baked->groups.items;
    for (uint32_t left = tree->baked->groups.count; left; left--, group++) {
        const uint32_t *end = node + group->count;
        TrpSlots slots = trp_slots_begin(tree->world, pool_for(tree, group), group->count);
        do {
            size_t entry = (size_t)*node + 1;
            tree->objects[entry] = trp_slots_take(tree->world, &slots, &tree->places[entry]);
        } while (++node < end);
        trp_slots_end(&slots);
    }
}

TRP_ALWAYS_INLINE void copy_node(const Tree *tree, const TrpPool *pool, size_t node, size_t size,
                                 uint32_t state, bool is_actor) {
    const TrpObject *image = tree->baked->nodes.items[node].image;
    const uint32_t *places = tree->places;
    TrpObject *object = tree->objects[node + 1];
    /* The slots that are taken next mostly lie just ahead, and have long left the cache. */
    trp_prefetch_beyond(object, BYTES_AHEAD, size > TRP_CACHE_LINE ? 2 : 1);
    trp_revive(object, pool);
    object->parent_ = places[image->parent_];
    object->next_ = places[image->next_];
    trp_set_instance_and_state(object, tree->instance, state | image->state_);
    trp_copy_body(object, image, size, is_actor);
    if (is_actor) {
        const TrpActor *links = (const TrpActor *)image;
        TrpActor *actor = (TrpActor *)object;
        actor->previous_ = places[links->previous_];
        actor->first_child_ = places[links->first_child_];
        actor->first_component_ = places[links->first_component_];
        actor->depth_ = (uint16_t)(links->depth_ + tree->depth);
        actor->flags_ = 0;
    }
}

TRP_ALWAYS_INLINE void copy_images(const Tree *tree) {
    const uint32_t *node = tree->baked->grouped.items;
    const TrpBakedGroup *group = tree->baked->groups.items;
    for (uint32_t left = tree->baked->groups.count; left; left--, group++) {
        const uint32_t *end = node + group->count;
        const TrpPool *pool = pool_for(tree, group);
        uint32_t state = pool->state_when_made[tree->pending];
        size_t size = group->cls->layout.size;
        for (; group->cls->is_actor && node < end; node++) {
            copy_node(tree, pool, *node, size, state, true);
        }
        for (; node < end; node++) {
            copy_node(tree, pool, *node, size, state, false);
        }
    }
}

/* After a failure it goes on, so that no object is left sharing an image's array. */
TRP_ALWAYS_INLINE bool bind_references(const Tree *tree) {
    const TrpPatch *patch = tree->baked->patches.items;
    for (uint32_t left = tree->baked->patches.count; left; left--, patch++) {
        TrpHandle unfit = patch->target & TRP_UNFIT_;
        char *field = (char *)tree->objects[patch->node + 1] + patch->offset;
        *(TrpHandle *)(void *)field = tree->objects[patch->target - unfit]->handle_ | unfit;
    }
    bool done = true;
    TRP_EACH_ITEM (node, tree->baked->deep) {
        done &= trp_member_bind(tree->world, tree->objects[*node + 1]);
    }
    return done;
}

TRP_ALWAYS_INLINE void list_starting(const Tree *tree) {
    TrpWorld *world = tree->world;
    uint32_t first = world->starting.count, count = tree->pending ? 0 : tree->baked->starting.count;
    for (uint32_t i = 0; i < count; i++) {
        world->starting.items[first + i] = tree->objects[tree->baked->starting.items[i] + 1];
    }
    world->starting.count += count;
}

/* The tree is whole and linked even if this fails, so that it can be discarded. */
TRP_ALWAYS_INLINE bool make_tree(const Tree *tree, TrpActor *parent) {
    TrpWorld *world = tree->world;
    TrpInstance *instance = &world->instances.items[tree->instance];
    take_slots(tree);
    copy_images(tree);
    trp_link(world, tree->objects[1], parent);
    memcpy(trp_members(instance), tree->places + 1, instance->count * sizeof(uint32_t));
    world->object_count += instance->live = instance->count;
    list_starting(tree);
    bool done = bind_references(tree);
    if (parent && !trp_is_active(parent)) {
        trp_refresh_active(world, tree->objects[1]);
    }
    if (TRP_UNLIKELY(world->scaled_actors) && trp_time_scale(parent) != 1) {
        done = done && trp_time_scales_start(world, tree->objects[1]);
    }
    return done;
}

TRP_ALWAYS_INLINE bool start_lists(Tree *tree) {
    size_t entries = tree->baked->count + 1u;
    tree->objects =
        trp_world_scratch(tree->world, entries * (sizeof(TrpObject *) + sizeof(uint32_t)));
    if (tree->objects) {
        tree->places = (uint32_t *)(void *)(tree->objects + entries);
        tree->places[0] = 0;
    }
    return tree->objects != NULL;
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
    if (!trp_reserve_trees(spawn, trees) ||
        !(spawn->pending || trp_reserve_starting(world, trees * baked->starting.count))) {
        return NULL;
    }
    Tree tree = {world, baked, .depth = spawn->parent ? spawn->parent->depth_ + 1u : 0,
                 .pending = spawn->pending};
    uint32_t first_starting = world->starting.count;
    TrpObject *first_root = NULL;
    bool done = start_lists(&tree);
    for (size_t i = 0; done && i < trees; i++) {
        tree.instance = trp_instance_create(world, baked, 0);
        if (!(done = tree.instance != TRP_NO_NODE)) {
            break;
        }
        done = make_tree(&tree, spawn->parent);
        first_root = first_root ? first_root : tree.objects[1];
        if (refs) {
            refs[i].handle = tree.objects[1]->handle_;
        }
    }
    if (!done) {
        world->starting.count = first_starting;
        discard_last(world, first_root);
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return done ? first_root : NULL;
}

bool trp_members_create(TrpWorld *world, uint32_t instance, const uint32_t *slots) {
    TrpInstance *record = &world->instances.items[instance];
    Tree tree = {world, record->baked, .instance = instance, .pending = true};
    if (!trp_check_room(world, record->count)) {
        return false;
    }
    if (!start_lists(&tree)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    for (uint32_t node = 0; node < record->count; node++) {
        TrpObject *object = trp_slot_take(world, tree.baked->nodes.items[node].cls, slots[node]);
        if (!object) {
            return false;
        }
        tree.objects[node + 1] = object;
        tree.places[node + 1] = trp_place_of(object);
    }
    copy_images(&tree);
    memcpy(trp_members(record), tree.places + 1, record->count * sizeof(uint32_t));
    world->object_count += record->live = record->count;
    return bind_references(&tree) || trp_out_of_memory(trp_world_log(world));
}
