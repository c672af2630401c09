/* Ticking in flecs: one system over a table for each class. */
#include "shared/movers.h"

#include <flecs.h>

static ECS_COMPONENT_DECLARE(Motion);

static void move(ecs_iter_t *rows) {
    Motion *motions = ecs_field(rows, Motion, 0);
    float dt = rows->delta_time;
    for (int32_t i = 0, count = rows->count; i < count; i++) {
        motion_step(&motions[i], dt);
    }
}

static void time_systems(Bench *bench) {
    static ecs_entity_t movers[MOVERS];
    ecs_world_t *world = ecs_init();
    ECS_COMPONENT_DEFINE(world, Motion);
    ECS_SYSTEM(world, move, EcsOnUpdate, Motion);
    ecs_entity_t classes[MOVER_CLASSES];
    for (int i = 0; i < MOVER_CLASSES; i++) {
        classes[i] = ecs_new(world);
    }
    for (uint32_t i = 0; i < MOVERS; i++) {
        Motion motion = mover_start(i);
        movers[i] = ecs_new_w_id(world, classes[mover_class(i)]);
        ecs_set_ptr(world, movers[i], Motion, &motion);
    }
    for (uint64_t expected = movers_checksum(); bench_next_pass(bench);) {
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            bench_start(bench);
            ecs_progress(world, FRAME_SECONDS);
            bench_stop(bench, MOVERS);
        }
        uint64_t sum = 0;
        for (uint32_t i = 0; i < MOVERS; i++) {
            sum += motion_finish(ecs_get_mut(world, movers[i], Motion));
        }
        bench_expect(bench, sum, expected);
    }
    ecs_fini(world);
}

BENCH_SIDES({"tick", time_systems, BENCH_RIVAL, "flecs systems"});
