/* Spawning: copying a baked tree's images into pools, and patching its links and references. */
#include "world/parallel.h"
#include "world/pool.h"

/* The new objects by node index plus one, after an entry that stands for no node. */
typedef struct Made {
    TrpObject *object;
    TrpHandle handle;
} Made;

typedef struct Spawn {
    TrpWorld *world;
    const TrpBaked *baked;
    TrpActor *parent;
    Made *made;
    bool pending;            /* trp_start has to find the objects; otherwise they are listed */
    uint32_t first_starting; /* in `world->starting` */
} Spawn;

static bool reserve(Spawn *spawn, size_t trees) {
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
    spawn->first_starting = world->starting.count;
    if (!spawn->pending && !trp_reserve_starting(world, trees * baked->starting.count)) {
        return false;
    }
    spawn->made = trp_world_scratch(world, (baked->count + 1u) * sizeof(Made));
    if (!spawn->made) {
        return trp_out_of_memory(trp_world_log(world));
    }
    spawn->made[0] = (Made){0};
    return true;
}

static uint32_t place_of(const Made *made, uint32_t link) {
    return (uint32_t)made[link].handle & TRP_PLACE_MASK;
}

static void take_slots(const Spawn *spawn, uint32_t *members) {
    TrpWorld *world = spawn->world;
    const TrpBaked *baked = spawn->baked;
    Made *made = spawn->made;
    const uint32_t *node = baked->grouped.items;
    const TrpBakedGroup *group = baked->groups.items, *last = group + baked->groups.count;
    for (; group < last; group++) {
        TrpPool *pool = (TrpPool *)world->head.kinds.items[group->cls->number];
        TrpHandle class_bits = trp_class_bits(group->cls);
        for (const uint32_t *end = node + group->count; node < end; node++) {
            uint32_t index = *node;
            TrpObject *object = trp_pool_take(world, pool, class_bits);
            made[index + 1] = (Made){object, object->handle_};
            members[index] = trp_place_of(object);
        }
    }
}

static void copy_images(const Spawn *spawn, uint32_t instance) {
    const TrpBaked *baked = spawn->baked;
    const TrpBakedNode *nodes = baked->nodes.items;
    const Made *made = spawn->made;
    uint32_t depth = spawn->parent ? spawn->parent->depth_ + 1u : 0;
    const uint32_t *node = baked->grouped.items;
    const TrpBakedGroup *group = baked->groups.items, *last = group + baked->groups.count;
    for (; group < last; group++) {
        uint32_t state = trp_state_when_made(trp_pool_of(made[*node + 1].object), spawn->pending);
        size_t size = group->cls->layout.size;
        bool is_actor = group->cls->is_actor;
        for (const uint32_t *end = node + group->count; node < end; node++) {
            const TrpObject *image = nodes[*node].image;
            TrpObject *object = made[*node + 1].object;
            uint32_t own_state = image->state_ | state;
            trp_copy_body(object, image, size);
            object->parent_ = place_of(made, image->parent_);
            object->next_ = place_of(made, image->next_);
            object->instance_ = instance & TRP_INDEX_MASK;
            object->state_ = (uint8_t)own_state;
            if (is_actor) {
                const TrpActor *links = (const TrpActor *)image;
                TrpActor *actor = (TrpActor *)object;
                actor->previous_ = place_of(made, links->previous_);
                actor->first_child_ = place_of(made, links->first_child_);
                actor->first_component_ = place_of(made, links->first_component_);
                actor->depth_ = (uint16_t)(links->depth_ + depth);
            }
        }
    }
}

static TrpHandle bound(const Made *made, TrpHandle node_ref) {
    return made[(uint32_t)node_ref].handle | (node_ref & TRP_UNFIT_);
}

static void bind_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Spawn *spawn = user;
    (void)type;
    if (trp_ref_node(*ref) != TRP_NO_NODE) {
        *ref = bound(spawn->made, *ref);
    } else if (spawn->baked->home_world != spawn->world->id) {
        *ref = 0;
    }
}

/* After a failure it goes on, so that no object is left sharing an image's array. */
static bool bind_references(Spawn *spawn) {
    const TrpBaked *baked = spawn->baked;
    const Made *made = spawn->made;
    const TrpPatch *patch = baked->patches.items;
    for (uint32_t left = baked->patches.count; left; left--, patch++) {
        *(TrpHandle *)(void *)((char *)made[patch->node + 1].object + patch->offset) =
            bound(made, patch->target);
    }
    bool done = true;
    for (uint32_t i = 0; i < baked->deep.count; i++) {
        TrpObject *object = made[baked->deep.items[i] + 1].object;
        const TrpType *layout = &object->kind_->cls->layout;
        done &= trp_value_own(trp_store_of(object), layout, object, TRP_COPY_BAKED);
        trp_value_visit_refs(layout, object, bind_ref, spawn);
    }
    return done;
}

static void list_starting(const Spawn *spawn) {
    TrpWorld *world = spawn->world;
    const uint32_t *nodes = spawn->baked->starting.items;
    uint32_t count = spawn->baked->starting.count;
    for (uint32_t i = 0; i < count; i++) {
        world->starting.items[world->starting.count + i] = spawn->made[nodes[i] + 1].object;
    }
    world->starting.count += count;
}

/* Makes one tree from what was reserved. */
static TrpObject *instantiate(Spawn *spawn) {
    TrpWorld *world = spawn->world;
    uint32_t index = trp_instance_create(world, spawn->baked, 0);
    if (index == TRP_NO_NODE) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    TrpInstance *instance = &world->instances.items[index];
    instance->live = instance->count;
    world->object_count += instance->count;
    take_slots(spawn, trp_members(instance));
    copy_images(spawn, index);
    TrpObject *root = spawn->made[1].object;
    trp_link(world, root, spawn->parent);
    if (!bind_references(spawn)) {
        trp_discard(world, root);
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    if (!spawn->pending) {
        list_starting(spawn);
    }
    if (spawn->parent && !trp_is_active(spawn->parent)) {
        trp_refresh_active(world, root);
    }
    return root;
}

static bool start(const Spawn *spawn, TrpObject *const *roots, size_t count) {
    if (spawn->pending) {
        return trp_start(spawn->world, roots, count);
    }
    trp_start_listed(spawn->world, spawn->first_starting);
    return true;
}

static void abandon(const Spawn *spawn, TrpObject *const *roots, size_t count) {
    spawn->world->starting.count = spawn->first_starting;
    for (size_t i = 0; i < count; i++) {
        trp_discard(spawn->world, roots[i]);
    }
}

static bool prepare(Spawn *spawn, const TrpClass *cls, size_t trees) {
    TrpWorld *world = spawn->world;
    if (!world) {
        return false;
    }
    if (!cls || cls->kind.registry != world->registry) {
        return trp_error(trp_world_log(world), TRP_NOT_SPAWNABLE, TRP_NOWHERE, "cannot spawn %s",
                         cls ? "a class of another registry" : "a null class reference");
    }
    if (!trp_check_spawnable(cls, TRP_NOWHERE)) {
        return false;
    }
    if (!spawn->parent && !(spawn->parent = (TrpActor *)trp_scene_current(world))) {
        return trp_error(trp_world_log(world), TRP_NO_SCENE, TRP_NOWHERE,
                         "there is no scene to spawn %s in; create or load one first", cls->name);
    }
    spawn->baked = trp_class_baked(cls);
    if (!spawn->baked || !trp_check_parent(world, spawn->parent, cls, spawn->baked->depth)) {
        return false;
    }
    spawn->pending |= trp_must_pend(world, spawn->parent, spawn->baked->starting.count != 0);
    return reserve(spawn, trees);
}

TrpObject *trp_spawn_(TrpWorld *world, const TrpClass *cls, TrpActor *parent,
                      const TrpValue *values, size_t count, bool deferred) {
    if (trp_in_parallel(world)) {
        if (!deferred || trp_check_serial(world, "trp_spawn_deferred")) {
            trp_queue_spawn(world, cls, parent, values, count);
        }
        return NULL;
    }
    Spawn spawn = {.world = world, .parent = parent, .pending = deferred};
    TrpObject *root = prepare(&spawn, cls, 1) ? instantiate(&spawn) : NULL;
    if (!root) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!trp_set_value(root, values[i], false)) {
            abandon(&spawn, &root, 1);
            return NULL;
        }
    }
    if (count) {
        trp_refresh_active(world, root);
    }
    return deferred || start(&spawn, &root, 1) ? root : NULL;
}

bool trp_spawn_many_(TrpWorld *world, const TrpClass *cls, TrpActor *parent, size_t count,
                     TrpActorRef *refs) {
    Spawn spawn = {.world = world, .parent = parent};
    if (world && cls && !cls->is_actor) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "trp_spawn_many spawns actors, and %s is not one", cls->name);
    }
    if (!trp_check_serial(world, "trp_spawn_many") || !prepare(&spawn, cls, count)) {
        return false;
    }
    TrpObject **roots = trp_resize(&world->heap.source, NULL, 0, count * sizeof *roots);
    if (!roots) {
        return !count || trp_out_of_memory(trp_world_log(world));
    }
    size_t made = 0;
    for (; made < count && (roots[made] = instantiate(&spawn)) != NULL; made++) {
        if (refs) {
            refs[made].handle = roots[made]->handle_;
        }
    }
    if (made < count) {
        abandon(&spawn, roots, made);
    }
    bool done = made == count && start(&spawn, roots, count);
    trp_free(&world->heap.source, roots, count, sizeof *roots);
    return done;
}

bool trp_finish_spawn_(TrpObject *object) {
    TrpWorld *world = trp_live_world(object);
    return world && trp_check_serial(world, "trp_finish_spawn") && trp_start(world, &object, 1);
}

TrpScene *trp_scene_instantiate(TrpWorld *world, TrpBaked *baked) {
    Spawn spawn = {.world = world, .baked = baked, .pending = true};
    if (!trp_check_parent(world, NULL, baked->nodes.items[0].cls, baked->depth)) {
        return NULL;
    }
    if (!trp_list_push(&world->heap.source, &world->held_scenes, baked)) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    baked->holders++;
    world->may_release_scenes = true;
    return reserve(&spawn, 1) ? (TrpScene *)instantiate(&spawn) : NULL;
}

TrpObject *trp_instantiate_inert(TrpWorld *world, const TrpBaked *baked, TrpActor *parent) {
    Spawn spawn = {.world = world, .baked = baked, .parent = parent, .pending = true};
    return reserve(&spawn, 1) ? instantiate(&spawn) : NULL;
}
