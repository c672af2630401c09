#include "world/safe_point.h"

#include <troupe/snapshot.h>

typedef struct TrpWaitingForSafePoint {
    struct TrpWaitingForSafePoint *next;
    TrpSafePointCall *call;
    size_t size;
    void *data[];
} Waiting;

bool trp_at_safe_point(TrpWorld *world, TrpSafePointCall *call, const void *data, size_t size) {
    if (world->is_past_safe_points) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "the world has ended, so it cannot be saved");
    }
    Waiting **end = &world->safe_point_calls;
    for (; *end; end = &(*end)->next) {
        if ((*end)->call == call && (*end)->size == size && memcmp((*end)->data, data, size) == 0) {
            return true;
        }
    }
    if (!(*end = trp_allocate(&world->heap.source, 1, sizeof(Waiting) + size))) {
        return trp_out_of_memory(trp_world_log(world));
    }
    (*end)->call = call;
    (*end)->size = size;
    memcpy((*end)->data, data, size);
    return true;
}

bool trp_first_at_safe_point(TrpWorld *world, TrpSafePointCall *call) {
    Waiting *first = trp_new(&world->heap.source, Waiting);
    if (!first) {
        return trp_out_of_memory(trp_world_log(world));
    }
    first->call = call;
    first->next = world->safe_point_calls;
    world->safe_point_calls = first;
    return true;
}

/* What these calls ask for waits for the next point, or one that asks again would never end. */
static void run_calls(TrpWorld *world, bool can_run) {
    Waiting *waiting = world->safe_point_calls;
    world->safe_point_calls = NULL;
    for (Waiting *next; waiting; waiting = next) {
        next = waiting->next;
        waiting->call(world, waiting->data, can_run);
        trp_free(&world->heap.source, waiting, 1, sizeof *waiting + waiting->size);
    }
}

void trp_reach_safe_point(TrpWorld *world) {
    if (TRP_UNLIKELY(world->safe_point_calls)) {
        run_calls(world, true);
    }
}

static bool has_teardown(const TrpWorld *world) {
    const TrpScene *scene = trp_scene_next(world, NULL);
    while (scene && !(trp_up(TrpObject, scene)->state_ & TRP_TEARDOWN)) {
        scene = trp_scene_next(world, scene);
    }
    return scene != NULL;
}

static void destroy_scenes(TrpWorld *world) {
    world->ending = true;
    while (world->first_scene) {
        trp_destroy_(trp_object_at(world, world->first_scene));
    }
    if (!world->is_past_safe_points) {
        trp_systems_tell(world, TRP_WORLD_ENDS);
    }
}

/* The next safe point would find nothing left, and a game that saves as it quits would lose all. */
void trp_end_scenes(TrpWorld *world) {
    trp_reach_safe_point(world);
    TrpSnapshot *before = has_teardown(world) ? trp_snapshot_create(world) : NULL;
    destroy_scenes(world);
    world->is_past_safe_points = true;
    if (before && world->safe_point_calls) {
        trp_snapshot_rewind(before);
        run_calls(world, true);
    }
    trp_snapshot_destroy(before);
    run_calls(world, false);
}

void trp_world_abandon(TrpWorld *world, bool is_linked) {
    world->first_scene = is_linked ? world->first_scene : 0;
    destroy_scenes(world);
    world->is_past_safe_points = true;
    run_calls(world, false);
    trp_world_destroy(world);
}
