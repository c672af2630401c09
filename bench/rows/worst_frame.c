/* The spread of frame times in a world of 100,000 actors that move themselves, where each frame
 * destroys 1,000 at random and spawns 1,000. A frame's time is its thread's processor time, so that
 * other programs do not count. Every frame counts, from the first. */
#include "shared/stage.h"

#include <stdlib.h>
#include <time.h>

enum { ACTORS = 100000, CHURN = 1000, FRAMES = 2000 };

TRP_CLASS(Fuse, TrpComponent);
struct Fuse {
    TRP_EXTENDS(Fuse, TrpComponent);
    float left;
};
TRP_DEFINE(Fuse, TRP_PROPERTIES(TRP_PROPERTY(Fuse, left)));

TRP_CLASS(Rocket, TrpActor);
struct Rocket {
    TRP_EXTENDS(Rocket, TrpActor);
    FuseRef fuse;
    uint32_t frames;
};

static void rocket_tick(Rocket *self, float dt) {
    self->frames++;
    trp_set_position(self, trp_vec3_add(trp_position(self), trp_vec3(0, dt, 0)));
}

TRP_DEFINE(Rocket, .tick = rocket_tick, TRP_COMPONENT(fuse, Fuse));

static double thread_nanoseconds(void) {
    struct timespec now;
    BENCH_REQUIRE(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void play_frame(TrpWorld *world, TrpActorRef *rockets, uint32_t count, uint64_t *seed) {
    RocketClass cls = trp_class(Rocket, world);
    for (uint32_t i = 0; i < count / (ACTORS / CHURN); i++) {
        TrpActorRef *chosen = &rockets[bench_random(seed) % count];
        trp_destroy(trp_get(world, *chosen));
        *chosen = trp_ref(TrpActor, trp_spawn(world, cls, NULL));
    }
    trp_world_tick(world, 1.0f / 60);
}

static TrpWorld *launch(TrpActorRef *rockets, uint32_t count) {
    TrpWorld *world = stage_create();
    trp_register(Rocket, trp_registry(world));
    BENCH_REQUIRE(trp_spawn_many(world, trp_class(Rocket, world), NULL, count, rockets));
    return world;
}

/* Reports the time that `quicker` of the frames stay within. */
static void time_frames(Bench *bench, size_t quicker) {
    TrpActorRef *rockets = bench_allocate(ACTORS, sizeof *rockets);
    TrpWorld *world = launch(rockets, ACTORS);
    double *times = bench_allocate(FRAMES, sizeof *times);
    uint64_t seed = 1, sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = thread_nanoseconds();
        play_frame(world, rockets, ACTORS, &seed);
        times[frame] = thread_nanoseconds() - start;
    }
    BENCH_REQUIRE(trp_world_object_count(world) == 2 * ACTORS + 1);
    TRP_EACH (Rocket, rocket, world) {
        sum += rocket->frames;
    }
    bench_checksum(bench, sum);
    qsort(times, FRAMES, sizeof *times, compare_times);
    bench_report_nanoseconds(bench, times[quicker - 1]);
    free(times);
    free(rockets);
    stage_destroy(world);
}

static void time_nearly_worst(Bench *bench) {
    time_frames(bench, FRAMES - FRAMES / 1000);
}

static void time_median(Bench *bench) {
    time_frames(bench, FRAMES / 2);
}

/* A smaller world, so that an hour of it takes seconds. */
static void time_after(Bench *bench, int seconds) {
    enum { FEW_ACTORS = 2000, FRAMES_IN_A_PASS = 600 };
    static TrpActorRef rockets[FEW_ACTORS];
    TrpWorld *world = launch(rockets, FEW_ACTORS);
    uint64_t seed = 1;
    for (int frame = 0; frame < 60 * seconds; frame++) {
        play_frame(world, rockets, FEW_ACTORS, &seed);
    }
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            play_frame(world, rockets, FEW_ACTORS, &seed);
        }
        bench_stop(bench, FRAMES_IN_A_PASS);
        bench_expect(bench, trp_world_object_count(world), 2 * FEW_ACTORS + 1);
    }
    stage_destroy(world);
}

static void time_old(Bench *bench) {
    time_after(bench, 60 * 60);
}

static void time_young(Bench *bench) {
    time_after(bench, 0);
}

BENCH_SIDES({"frame_99.9", time_nearly_worst, BENCH_OURS, "the median frame"},
            {"frame_99.9", time_median, BENCH_BASELINE},
            {"frame_aged", time_old, BENCH_OURS, "a new world"},
            {"frame_aged", time_young, BENCH_SMALLER});
