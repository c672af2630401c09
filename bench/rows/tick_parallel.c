/* Whole frames of a world whose components each do two hundred dependent multiplications. */
#include "shared/stage.h"

#include <troupe/thread_pool.h>

enum { THINKERS = 100000, STEPS = 200, FRAMES_IN_A_PASS = 2 };

TRP_CLASS(Thinker, TrpComponent);
struct Thinker {
    TRP_EXTENDS(Thinker, TrpComponent);
    uint64_t seed, thought;
};

/* Each step needs the one before, so the time is the processor's and not the memory's. */
static uint64_t think(uint64_t thought) {
    for (int step = 0; step < STEPS; step++) {
        thought = (thought ^ thought >> 29) * 0xBF58476D1CE4E5B9u;
    }
    return thought;
}

static void thinker_tick(Thinker *self, float dt) {
    (void)dt;
    self->thought = think(self->thought);
}

TRP_DEFINE(Thinker, .tick = thinker_tick, .tick_parallel = true);

static void time_frames(Bench *bench, uint32_t threads) {
    TrpThreadPool *pool = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = threads});
    BENCH_REQUIRE(pool != NULL);
    TrpWorld *world = stage_create_with(&(TrpWorldOptions){.jobs = trp_thread_pool_jobs(pool)});
    trp_register(Thinker, trp_registry(world));
    TrpComponentClass cls = trp_class_as(TrpComponent, trp_class(Thinker, world));
    TrpActor *actor = NULL;
    uint64_t expected = 0;
    for (uint32_t i = 0; i < THINKERS; i++) {
        TrpComponent *component = stage_add_component(world, cls, i, &actor);
        Thinker *thinker = trp_cast(Thinker, component);
        BENCH_REQUIRE(thinker != NULL);
        thinker->thought = thinker->seed = i + 1;
        expected += think(think(thinker->seed));
    }
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            trp_world_tick(world, 1.0f / 60);
        }
        bench_stop(bench, (size_t)THINKERS * FRAMES_IN_A_PASS);
        uint64_t sum = 0;
        TRP_EACH (Thinker, thinker, world) {
            sum += thinker->thought;
            thinker->thought = thinker->seed;
        }
        bench_expect(bench, sum, expected);
    }
    stage_destroy(world);
    trp_thread_pool_destroy(pool);
}

static void time_two_threads(Bench *bench) {
    time_frames(bench, 2);
}

static void time_one_thread(Bench *bench) {
    time_frames(bench, 1);
}

BENCH_SIDES({"tick_parallel", time_two_threads, BENCH_OURS, "one thread", 1.8},
            {"tick_parallel", time_one_thread, BENCH_BASELINE});
