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

/* Reports the time that `quicker` of the frames stay within. */
static void time_frames(Bench *bench, size_t quicker) {
    TrpWorld *world = stage_create();
    trp_register(Rocket, trp_registry(world));
    RocketClass cls = trp_class(Rocket, world);
    TrpActorRef *rockets = bench_allocate(ACTORS, sizeof *rockets);
    double *times = bench_allocate(FRAMES, sizeof *times);
    BENCH_REQUIRE(trp_spawn_many(world, cls, NULL, ACTORS, rockets));
    uint64_t seed = 1, sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = thread_nanoseconds();
        for (int i = 0; i < CHURN; i++) {
            TrpActorRef *chosen = &rockets[bench_random(&seed) % ACTORS];
            trp_destroy(trp_get(world, *chosen));
            *chosen = trp_ref(TrpActor, trp_spawn(world, cls, NULL));
        }
        trp_world_tick(world, 1.0f / 60);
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

static void time_worst(Bench *bench) {
    time_frames(bench, FRAMES);
}

BENCH_SIDES({"frame_99.9", time_nearly_worst, BENCH_OURS, "our own median frame", 0.5},
            {"frame_99.9", time_median, BENCH_PEER},
            {"frame_99.9", time_worst, BENCH_MARK, "the slowest frame"});
