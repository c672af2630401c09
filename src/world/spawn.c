/* Spawning: what may be spawned where, and starting what was made. */
#include "world/instantiate.h"
#include "world/parallel.h"
#include "world/pool.h"

/* Where the objects of the trees that were just made begin in `world->starting`. */
static uint32_t first_listed(const TrpSpawn *spawn, size_t trees) {
    return spawn->world->starting.count -
           (spawn->pending ? 0 : (uint32_t)trees * spawn->baked->starting.count);
}

/* The roots are their parent's last children, from `first` on. */
static bool start(const TrpSpawn *spawn, uint32_t first_starting, TrpObject *first, size_t count) {
    TrpWorld *world = spawn->world;
    if (!spawn->pending) {
        trp_start_listed(world, first_starting, spawn->baked->has_registration);
        return true;
    }
    TrpObject *roots[TRP_SPAWN_SET];
    roots[0] = first;
    for (size_t i = 1; i < count; i++) {
        roots[i] = trp_object_at(world, roots[i - 1]->next_);
    }
    return trp_start(world, roots, count);
}

static bool prepare(TrpSpawn *spawn, const TrpClass *cls) {
    TrpWorld *world = spawn->world;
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
    for (uint32_t i = 0; world->class_events && !spawn->pending && i < spawn->baked->groups.count;
         i++) {
        spawn->pending = trp_start_is_watched(world, spawn->baked->groups.items[i].cls);
    }
    return true;
}

TrpObject *trp_spawn_(TrpWorld *world, const TrpClass *cls, TrpActor *parent,
                      const TrpValue *values, size_t count, bool deferred) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    if (trp_in_parallel(world)) {
        if (!deferred || trp_check_serial(world, "trp_spawn_deferred")) {
            trp_queue_spawn(world, cls, parent, values, count);
        }
        return NULL;
    }
    TrpSpawn spawn = {.world = world, .parent = parent, .pending = deferred};
    TrpObject *root = prepare(&spawn, cls) ? trp_instantiate(&spawn, 1, NULL) : NULL;
    if (!root) {
        return NULL;
    }
    uint32_t first_starting = first_listed(&spawn, 1);
    for (size_t i = 0; i < count; i++) {
        if (!trp_set_value(root, values[i], false)) {
            world->starting.count = first_starting;
            trp_discard(world, root);
            return NULL;
        }
    }
    if (count) {
        trp_refresh_active(world, root);
    }
    return deferred || start(&spawn, first_starting, root, 1) ? root : NULL;
}

/* The hooks of earlier sets may have changed anything that was checked. */
static bool spawn_set(TrpWorld *world, const TrpClass *cls, TrpActor *parent, size_t count,
                      TrpActorRef *refs) {
    TrpSpawn spawn = {.world = world, .parent = parent};
    TrpObject *first = prepare(&spawn, cls) ? trp_instantiate(&spawn, count, refs) : NULL;
    return first && start(&spawn, first_listed(&spawn, count), first, count);
}

bool trp_spawn_many_(TrpWorld *world, const TrpClass *cls, TrpActor *parent, size_t count,
                     TrpActorRef *refs) {
    TrpSpawn spawn = {.world = world, .parent = parent};
    if (world && cls && !cls->is_actor) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "trp_spawn_many spawns actors, and %s is not one", cls->name);
    }
    bool done = trp_check_given(NULL, world) && trp_check_serial(world, "trp_spawn_many") &&
                prepare(&spawn, cls) && trp_reserve_trees(&spawn, count);
    size_t made = 0;
    while (done && made < count) {
        size_t set = count - made < TRP_SPAWN_SET ? count - made : TRP_SPAWN_SET;
        done = spawn_set(world, cls, spawn.parent, set, refs ? refs + made : NULL);
        made += done ? set : 0;
    }
    for (; refs && made < count; made++) {
        refs[made].handle = 0;
    }
    return done;
}

bool trp_finish_spawn_(TrpObject *object) {
    TrpWorld *world = trp_live_world(object);
    return world && trp_check_serial(world, "trp_finish_spawn") && trp_start(world, &object, 1);
}

TrpScene *trp_scene_instantiate(TrpWorld *world, TrpBaked *baked) {
    TrpSpawn spawn = {.world = world, .baked = baked, .pending = true};
    if (!trp_check_parent(world, NULL, baked->nodes.items[0].cls, baked->depth) ||
        !trp_hold_scene(world, baked)) {
        return NULL;
    }
    /* A world that has held as much has most of the room already. */
    if (world->heap.total < baked->arena.total / 4) {
        trp_heap_expect(&world->heap, baked->arena.total - baked->arena.left);
    }
    return (TrpScene *)trp_instantiate(&spawn, 1, NULL);
}

TrpObject *trp_tree_instantiate(TrpWorld *world, const TrpBaked *baked, TrpActor *parent) {
    TrpSpawn spawn = {.world = world, .baked = baked, .parent = parent, .pending = true};
    return trp_instantiate(&spawn, 1, NULL);
}
