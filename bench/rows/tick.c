/* Whole frames of a world whose components move themselves. */
#include "shared/movers.h"
#include "shared/stage.h"

TRP_CLASS(Mover, TrpComponent);
struct Mover {
    TRP_EXTENDS(Mover, TrpComponent);
    Motion motion;
};
TRP_DEFINE(Mover);

#define DECLARE(T) \
    TRP_CLASS(T, Mover); \
    struct T { \
        TRP_EXTENDS(T, Mover); \
    };
#define TICKS_IN_RUNS(T) \
    DECLARE(T) \
    static void T##_run(T *first, size_t count, size_t stride, float dt) { \
        for (size_t i = 0; i < count; i++) { \
            motion_step(&trp_run_at(first, stride, i)->super.motion, dt); \
        } \
    } \
    TRP_DEFINE(T, .tick_run = T##_run);
#define TICKS_ALONE(T) \
    DECLARE(T) \
    static void T##_step(T *self, float dt) { \
        motion_step(&self->super.motion, dt); \
    } \
    TRP_DEFINE(T, .tick = T##_step);
#define EACH_CLASS(X, T) X(T##0) X(T##1) X(T##2) X(T##3) X(T##4) X(T##5) X(T##6) X(T##7)
#define REGISTERED(T) \
    (trp_register(T, trp_registry(world)), trp_class_cast(TrpComponent, trp_class(T, world))),

EACH_CLASS(TICKS_IN_RUNS, Run)
EACH_CLASS(TICKS_ALONE, Alone)

static void time_frames(Bench *bench, TrpWorld *world, const TrpComponentClass *classes) {
    TrpActor *actor = NULL;
    for (uint32_t i = 0; i < MOVERS; i++) {
        TrpComponent *component = stage_add_component(world, classes[mover_class(i)], i, &actor);
        Mover *mover = trp_cast(Mover, component);
        BENCH_REQUIRE(mover != NULL);
        mover->motion = mover_start(i);
    }
    for (uint64_t expected = movers_checksum(); bench_next_pass(bench);) {
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            bench_start(bench);
            trp_world_tick(world, FRAME_SECONDS);
            bench_stop(bench, MOVERS);
        }
        uint64_t sum = 0;
        TRP_EACH (Mover, mover, world) {
            sum += motion_finish(&mover->motion);
        }
        bench_expect(bench, sum, expected);
    }
    stage_destroy(world);
}

static void time_tick_run(Bench *bench) {
    TrpWorld *world = stage_create();
    time_frames(bench, world, (TrpComponentClass[]){EACH_CLASS(REGISTERED, Run)});
}

static void time_tick_alone(Bench *bench) {
    TrpWorld *world = stage_create();
    time_frames(bench, world, (TrpComponentClass[]){EACH_CLASS(REGISTERED, Alone)});
}

BENCH_SIDES({"tick", time_tick_run, BENCH_OURS, "virtual calls", 6},
            {"tick", time_tick_alone, BENCH_MARK, "with .tick for .tick_run"});
