/* Packs: loading the scene of the `load` row, at once and as a stream, and opening a large project.
 * Each includes opening the pack, and so its checksum, except for the stream. */
#include "harness/folder.h"
#include "shared/nodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <troupe/pack.h>
#include <troupe/stream.h>

enum { PREFABS = 5000, STREAMS = 5 };
static const double budget = 0.002;

static void add_file(const char *name, TrpBuffer text) {
    bench_write_file(name, text.data, text.length);
    trp_buffer_free(&text);
}

/* Of the current folder. */
static TrpBuffer pack_project(void) {
    TrpWorld *world = nodes_stage_create();
    TrpBuffer pack = {0};
    BENCH_REQUIRE(trp_project_pack(trp_registry(world), ".", NULL, &pack));
    stage_destroy(world);
    return pack;
}

/* ---- The large scene, from a pack that is inside the program ---- */

static TrpBuffer pack_scene(void) {
    bench_enter_folder();
    nodes_write_scene_file();
    return pack_project();
}

static void open_pack(TrpWorld *world, const TrpBuffer *pack) {
    BENCH_REQUIRE(trp_packs_open(trp_registry(world),
                                 &(TrpPack){"bench", pack->data, pack->length, true}, 1));
}

static void check_scene(Bench *bench, TrpScene *scene) {
    BENCH_REQUIRE(nodes_begun() == SCENE_NODES);
    bench_expect(bench, nodes_checksum(scene, LARGE_TREE), scene_checksum());
    stage_destroy(trp_world(scene));
}

static void time_load(Bench *bench) {
    TrpBuffer pack = pack_scene();
    while (bench_next_pass(bench)) {
        TrpWorld *world = nodes_stage_create();
        bench_start(bench);
        open_pack(world, &pack);
        TrpScene *scene = trp_scene_open(world, "bench.scene");
        bench_stop(bench, SCENE_NODES);
        check_scene(bench, scene);
    }
    trp_buffer_free(&pack);
}

/* The thread's processor time, so that other programs do not count. */
static double time_frame(TrpWorld *world) {
    struct timespec start, end;
    BENCH_REQUIRE(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start) == 0);
    trp_world_tick(world, 1.0f / 60);
    BENCH_REQUIRE(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end) == 0);
    return (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
}

/* With no other thread. As with the passes of other rows, the best of several streams counts. */
static void time_stream(Bench *bench) {
    TrpBuffer pack = pack_scene();
    double best = HUGE_VAL;
    for (int i = 0; i < STREAMS; i++) {
        TrpWorld *world = nodes_stage_create();
        open_pack(world, &pack);
        BENCH_REQUIRE(trp_stream_scene(world, "bench.scene", &(TrpStreamOptions){budget}));
        double slowest = 0;
        while (trp_stream_status(world, "bench.scene").is_streaming) {
            slowest = fmax(slowest, time_frame(world));
        }
        best = fmin(best, slowest);
        check_scene(bench, trp_stream_status(world, "bench.scene").scene);
    }
    bench_report_nanoseconds(bench, best);
    trp_buffer_free(&pack);
}

static void report_budget(Bench *bench) {
    bench_checksum(bench, scene_checksum());
    bench_report_nanoseconds(bench, budget * 1e9);
}

static void write_pack_file(void) {
    nodes_write_scene_file();
    add_file("bench.pack", pack_project());
}

static void time_first_load(Bench *bench) {
    bench_enter_folder();
    bench_prepare_apart(write_pack_file);
    bench_start(bench);
    TrpWorld *world = nodes_stage_create();
    BENCH_REQUIRE(trp_pack_open(trp_registry(world), "bench.pack"));
    TrpScene *scene = trp_scene_open(world, "bench.scene");
    bench_report_first(bench, SCENE_NODES);
    check_scene(bench, scene);
}

/* ---- The large project, from the disk on both sides ---- */

static void time_opening(Bench *bench, bool is_packed) {
    bench_enter_folder();
    for (unsigned i = 0; i < PREFABS; i++) {
        char name[32];
        TrpBuffer text = {0};
        snprintf(name, sizeof name, "Kind%u.prefab", i);
        nodes_write_kind(&text, i);
        add_file(name, text);
    }
    add_file("bench.pack", pack_project());
    while (bench_next_pass(bench)) {
        TrpWorld *world = nodes_stage_create();
        TrpRegistry *registry = trp_registry(world);
        BENCH_REQUIRE(trp_register_built_ins(registry));
        bench_start(bench);
        BENCH_REQUIRE(is_packed ? trp_pack_open(registry, "bench.pack")
                                : trp_project_open(registry, ".", NULL));
        TrpActor *actor = trp_spawn(world, trp_class_named(TrpActor, world, "Kind4321"), NULL);
        bench_stop(bench, 1);
        bench_expect(bench, (uint64_t)trp_position(trp_cast(TrpActor, trp_find(actor, "hand"))).z,
                     4321);
        stage_destroy(world);
    }
}

static void time_pack_open(Bench *bench) {
    time_opening(bench, true);
}

static void time_project_open(Bench *bench) {
    time_opening(bench, false);
}

BENCH_SIDES({"pack_load", time_load, BENCH_OURS, "flecs JSON", 15},
            {"first_pack_load", time_first_load, BENCH_OURS, "flecs JSON"},
            {"pack_open", time_pack_open, BENCH_OURS, "the same from XML", 20},
            {"pack_open", time_project_open, BENCH_BASELINE},
            {"stream", time_stream, BENCH_OURS, "the budget", 0.8},
            {"stream", report_budget, BENCH_BASELINE});
