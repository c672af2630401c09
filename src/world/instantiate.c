/* Where free slots lie side by side, several trees are made as one batch. Each is then the one
 * before it moved along by a fixed step, so its links come from one addition. */
#include "world/instantiate.h"

#include "world/members.h"
#include "world/pool.h"

/* A small tree's members are copied from the lists as one piece. */
enum { LEAST_ENTRIES = TRP_INLINE_MEMBERS + 1 };

/* The three lists are of the batch's first tree, by node index plus one, after no node. */
typedef struct Batch {
    TrpWorld *world;
    const TrpBaked *baked;
    TrpObject **objects;
    uint32_t *places;
    uint32_t *steps;   /* how many slots further on the next tree's is */
    uint32_t instance; /* the first of a run */
    uint32_t depth;
    bool pending;
} Batch;

/* Sixteen bytes of links. No field overflows, so whole words can be added. */
typedef struct Links {
    uint64_t words[2];
} Links;

TRP_ALWAYS_INLINE bool reserve(const TrpSpawn *spawn, size_t trees) {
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
    return true;
}

bool trp_reserve_trees(const TrpSpawn *spawn, size_t trees) {
    return reserve(spawn, trees);
}

static TrpPool *pool_for(const Batch *batch, const TrpBakedGroup *group) {
    return (TrpPool *)batch->world->head.kinds.items[group->cls->number];
}

/* How many of the trees can be made as one batch. */
static uint32_t count_fitting(const Batch *batch, size_t trees) {
    const TrpBakedGroup *group = batch->baked->groups.items;
    for (uint32_t left = batch->baked->groups.count; left && trees > 1; left--, group++) {
        size_t fitting =
            trp_pool_free_run(batch->world, pool_for(batch, group), trees * group->count) /
            group->count;
        trees = fitting < trees ? fitting : trees;
    }
    return trees ? (uint32_t)trees : 1;
}

TRP_ALWAYS_INLINE void take_slots(const Batch *batch, uint32_t trees) {
    TrpWorld *world = batch->world;
    TrpObject **objects = batch->objects + 1;
    uint32_t *places = batch->places + 1;
    const uint32_t *node = batch->baked->grouped.items;
    const TrpBakedGroup *group = batch->baked->groups.items;
    for (uint32_t left = batch->baked->groups.count; left; left--, group++) {
        const uint32_t *end = node + group->count;
        TrpSlots slots = trp_slots_begin(world, pool_for(batch, group), group->count);
        do {
            size_t at = *node;
            objects[at] = trp_slots_take(world, &slots, &places[at]);
            if (trees > 1) {
                batch->steps[at + 1] = group->count;
            }
        } while (++node < end);
        trp_slots_end(&slots);
        if (trees > 1) {
            trp_pool_take_run(world, slots.pool, (trees - 1) * group->count);
        }
    }
}

/* In bytes, from an object to its like in the next tree. Its kind is set. */
TRP_ALWAYS_INLINE size_t distance(const Batch *batch, uint32_t trees, uint32_t entry) {
    return trees > 1 ? (size_t)batch->steps[entry] * trp_pool_of(batch->objects[entry])->stride : 0;
}

TRP_ALWAYS_INLINE TrpObject *after(TrpObject *object, size_t bytes) {
    return (TrpObject *)(void *)((char *)object + bytes);
}

TRP_ALWAYS_INLINE Links links_at(const void *first) {
    Links links;
    memcpy(&links, first, sizeof links);
    return links;
}

TRP_ALWAYS_INLINE void step_and_write(void *to, Links *links, Links step) {
    links->words[0] += step.words[0];
    links->words[1] += step.words[1];
    memcpy(to, links, sizeof *links);
}

/* Writes the node's object of the first tree. */
TRP_ALWAYS_INLINE void copy_node(const Batch *batch, const TrpPool *pool, uint32_t node,
                                 size_t size, uint32_t state, bool is_actor) {
    const TrpObject *image = batch->baked->nodes.items[node].image;
    const uint32_t *places = batch->places;
    TrpObject *object = batch->objects[node + 1];
    trp_prefetch_slots_after(object, size);
    trp_revive(object, pool, pool->revival);
    object->parent_ = places[image->parent_];
    object->next_ = places[image->next_];
    trp_set_instance_and_state(object, batch->instance, state | image->state_);
    trp_copy_body(object, image, size, is_actor);
    if (is_actor) {
        const TrpActor *links = (const TrpActor *)image;
        TrpActor *actor = (TrpActor *)object;
        actor->previous_ = places[links->previous_];
        actor->first_child_ = places[links->first_child_];
        actor->first_component_ = places[links->first_component_];
        actor->depth_ = (uint16_t)(links->depth_ + batch->depth);
        actor->flags_ = 0;
    }
}

TRP_ALWAYS_INLINE void copy_images(const Batch *batch) {
    const uint32_t *node = batch->baked->grouped.items;
    const TrpBakedGroup *group = batch->baked->groups.items;
    for (uint32_t left = batch->baked->groups.count; left; left--, group++) {
        const uint32_t *end = node + group->count;
        const TrpPool *pool = pool_for(batch, group);
        uint32_t state = pool->state_when_made[batch->pending];
        size_t size = group->cls->layout.size;
        for (; group->cls->is_actor && node < end; node++) {
            copy_node(batch, pool, *node, size, state, true);
        }
        for (; node < end; node++) {
            copy_node(batch, pool, *node, size, state, false);
        }
    }
}

/* A node's objects in the trees after the first. */
typedef struct Repeats {
    TrpObject *first;
    const TrpObject *image;
    size_t distance, size;
    Links step, family_step; /* of an object's header, and of an actor's other links */
    uint32_t trees;
} Repeats;

/* With a constant `piece`, the loop has no branch; 0 stands for any size. */
TRP_ALWAYS_INLINE void write_repeats(const Repeats *repeats, bool is_actor, size_t piece) {
    const size_t start = is_actor ? offsetof(TrpActor, position_) : sizeof(TrpObject);
    const Repeats at = *repeats;
    TrpObject *object = at.first, *last = after(object, (at.trees - 1) * at.distance);
    const TrpPool *pool = trp_pool_of(object);
    TrpHandle revival = pool->revival;
    Links links = links_at(&object->parent_);
    Links family = is_actor ? links_at(&((TrpActor *)object)->previous_) : links;
    do {
        object = after(object, at.distance);
        trp_prefetch_slots_after(object, piece ? start + 2 * piece : at.size);
        trp_revive(object, pool, revival);
        step_and_write(&object->parent_, &links, at.step);
        if (is_actor) {
            step_and_write(&((TrpActor *)object)->previous_, &family, at.family_step);
        }
        if (piece) {
            trp_copy_ends((char *)object + start, (const char *)at.image + start, at.size - start,
                          piece);
        } else {
            trp_copy_from(start, object, at.image, at.size);
        }
    } while (object != last);
}

/* Roots follow one another as siblings. */
static void repeat_node(const Batch *batch, uint32_t trees, uint32_t node) {
    const TrpBakedNode *baked = &batch->baked->nodes.items[node];
    const TrpActor *image = (const TrpActor *)baked->image;
    const uint32_t *steps = batch->steps;
    TrpObject step = {.parent_ = steps[image->super.parent_],
                      .next_ = steps[node ? image->super.next_ : 1],
                      .instance_ = 1};
    Repeats repeats = {batch->objects[node + 1],         baked->image,
                       distance(batch, trees, node + 1), baked->cls->layout.size,
                       links_at(&step.parent_),          .trees = trees};
    if (baked->cls->is_actor) {
        const uint32_t family[4] = {steps[node ? image->previous_ : 1], steps[image->first_child_],
                                    steps[image->first_component_]};
        repeats.family_step = links_at(family);
        if (repeats.size - offsetof(TrpActor, position_) <= 64) {
            write_repeats(&repeats, true, 32);
        } else {
            write_repeats(&repeats, true, 0);
        }
    } else if (repeats.size - sizeof(TrpObject) - 16 <= 16) {
        write_repeats(&repeats, false, 16);
    } else {
        write_repeats(&repeats, false, 0);
    }
}

static void repeat_tree(const Batch *batch, uint32_t trees) {
    TrpActor *root = (TrpActor *)batch->objects[1];
    uint32_t place = batch->places[1], step = batch->steps[1], previous = root->previous_;
    root->super.next_ = place + step;
    root->previous_ = place - step;
    for (uint32_t node = 0; node < batch->baked->count; node++) {
        repeat_node(batch, trees, node);
    }
    uint32_t last = place + (trees - 1) * step;
    root->previous_ = previous;
    trp_object_at(batch->world, last)->next_ = 0;
    trp_actor_at(batch->world, trp_parent(root)->first_child_)->previous_ = last;
}

TRP_ALWAYS_INLINE void patch_references(const Batch *batch, uint32_t trees) {
    const TrpPatch *patch = batch->baked->patches.items;
    for (uint32_t left = batch->baked->patches.count; left; left--, patch++) {
        TrpHandle unfit = patch->target & TRP_UNFIT_;
        uint32_t to = (uint32_t)(patch->target - unfit);
        char *field = (char *)batch->objects[patch->node + 1] + patch->offset;
        const char *handle = (const char *)&batch->objects[to]->handle_;
        size_t field_step = distance(batch, trees, patch->node + 1),
               handle_step = distance(batch, trees, to);
        for (size_t tree = 0; tree < trees; tree++) {
            *(TrpHandle *)(void *)(field + tree * field_step) =
                *(const TrpHandle *)(const void *)(handle + tree * handle_step) | unfit;
        }
    }
}

TRP_ALWAYS_INLINE void list_members(const Batch *batch, uint32_t trees) {
    uint32_t count = batch->baked->count;
    TrpInstance *instance = batch->world->instances.items + batch->instance,
                *end = instance + trees;
    batch->world->object_count += trees * count;
    if (count <= TRP_INLINE_MEMBERS) {
        Links members = links_at(batch->places + 1), step = links_at(batch->steps + 1);
        memcpy(instance->members.few, &members, sizeof members);
        while (++instance < end) {
            step_and_write(instance->members.few, &members, step);
        }
        return;
    }
    memcpy(instance->members.many, batch->places + 1, count * sizeof(uint32_t));
    while (++instance < end) {
        for (uint32_t node = 0; node < count; node++) {
            instance->members.many[node] = instance[-1].members.many[node] + batch->steps[node + 1];
        }
    }
}

TRP_ALWAYS_INLINE void list_starting(const Batch *batch, uint32_t trees) {
    TrpWorld *world = batch->world;
    size_t count = batch->pending ? 0 : batch->baked->starting.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t entry = batch->baked->starting.items[i] + 1;
        TrpObject **listed = world->starting.items + world->starting.count + i;
        TrpObject *first = batch->objects[entry];
        size_t bytes = distance(batch, trees, entry);
        for (size_t tree = 0; tree < trees; tree++) {
            listed[tree * count] = after(first, tree * bytes);
        }
    }
    world->starting.count += trees * (uint32_t)count;
}

/* After a failure it goes on, so that no object is left sharing an image's array. */
TRP_ALWAYS_INLINE bool bind_deep_nodes(const Batch *batch, uint32_t trees) {
    bool done = true;
    TRP_EACH_ITEM (node, batch->baked->deep) {
        for (size_t tree = 0; tree < trees; tree++) {
            done &= trp_member_bind(batch->world, after(batch->objects[*node + 1],
                                                        tree * distance(batch, trees, *node + 1)));
        }
    }
    return done;
}

TRP_ALWAYS_INLINE bool make_batch(const Batch *batch, uint32_t trees, TrpActor *parent,
                                  TrpActorRef *refs) {
    take_slots(batch, trees);
    copy_images(batch);
    trp_link(batch->world, batch->objects[1], parent);
    if (trees > 1) {
        repeat_tree(batch, trees);
    }
    patch_references(batch, trees);
    list_members(batch, trees);
    list_starting(batch, trees);
    bool is_hidden = parent && !trp_is_active(parent), done = bind_deep_nodes(batch, trees);
    for (size_t tree = 0; (refs || is_hidden) && tree < trees; tree++) {
        TrpObject *root = after(batch->objects[1], tree * distance(batch, trees, 1));
        if (refs) {
            refs[tree].handle = root->handle_;
        }
        if (is_hidden) {
            trp_refresh_active(batch->world, root);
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
    if (!reserve(spawn, trees) ||
        !(spawn->pending || trp_reserve_starting(world, trees * baked->starting.count))) {
        return NULL;
    }
    size_t entries = baked->count < LEAST_ENTRIES ? LEAST_ENTRIES : baked->count + 1u;
    Batch batch = {world, baked,
                   trp_world_scratch(world, entries * (sizeof(TrpObject *) + 2 * sizeof(uint32_t))),
                   .depth = spawn->parent ? spawn->parent->depth_ + 1u : 0,
                   .pending = spawn->pending};
    uint32_t first_starting = world->starting.count;
    TrpObject *first_root = NULL;
    bool done = batch.objects != NULL;
    for (uint32_t count; done && trees; trees -= count) {
        batch.places = (uint32_t *)(void *)(batch.objects + entries);
        batch.steps = batch.places + entries;
        memset(batch.places, 0, LEAST_ENTRIES * sizeof(uint32_t));
        memset(batch.steps, 0, LEAST_ENTRIES * sizeof(uint32_t));
        count = count_fitting(&batch, trees);
        batch.instance = trp_instances_create(world, baked, &count);
        if (!(done = batch.instance != TRP_NO_NODE)) {
            break;
        }
        done = count > 1 ? make_batch(&batch, count, spawn->parent, refs)
                         : make_batch(&batch, 1, spawn->parent, refs);
        first_root = first_root ? first_root : batch.objects[1];
        refs = refs ? refs + count : NULL;
    }
    if (!done) {
        world->starting.count = first_starting;
        discard_last(world, first_root);
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return done ? first_root : NULL;
}
