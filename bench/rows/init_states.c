/* Taking pawns with four features to GameplayReady, and a frame once they are. */
#include "shared/stage.h"

#include <stdlib.h>

enum { PAWNS = 100000, FEATURES = 4, FRAMES = 10000 };

static const TrpSource prefabs[] = {
    {"hero.prefab",
     "<prefab name='Hero' extends='Component'><var name='input' type='int' value='1'/>"
     "<feature name='Hero'><gate state='InitState.DataAvailable' property='input'/>"
     "<gate state='InitState.DataInitialized' feature='PawnExtension'/></feature></prefab>"},
    {"health.prefab",
     "<prefab name='Health' extends='Component'><feature name='Health'>"
     "<gate state='InitState.DataInitialized' feature='PawnExtension'/></feature></prefab>"},
    {"camera.prefab",
     "<prefab name='Camera' extends='Component'><feature name='Camera'>"
     "<gate state='InitState.DataInitialized' feature='Hero'/></feature></prefab>"},
    {"knight.prefab",
     "<prefab name='Knight' extends='Character'><component id='camera' class='Camera'/>"
     "<component id='hero' class='Hero'/><component id='extension' class='PawnExtension'/>"
     "<component id='health' class='Health'/></prefab>"}};

static TrpWorld *create_world(void) {
    TrpWorld *world = stage_create();
    BENCH_REQUIRE(trp_project_add(trp_registry(world), prefabs, TRP_COUNT(prefabs)));
    return world;
}

/* The pawns all wait at once: they spawn, get controllers, get their data, and a frame finds it. */
static TrpActor *make_ready(TrpWorld *world, size_t count) {
    TrpPawnClass knight = trp_class_named(TrpPawn, world, "Knight");
    TrpControllerClass controller = trp_class(TrpController, world);
    TrpPawnDataClass data = trp_class(TrpPawnData, world);
    TrpActor *crowd = trp_spawn(world, trp_class(TrpActor, world), NULL);
    for (size_t i = 0; i < count; i++) {
        trp_spawn(world, knight, crowd);
    }
    TRP_EACH (TrpPawn, pawn, world) {
        trp_possess(trp_spawn(world, controller, crowd), pawn);
    }
    TRP_EACH (TrpPawnExtension, extension, world) {
        extension->pawn_data = data;
    }
    trp_world_tick(world, 1.0f / 60);
    return crowd;
}

static void expect_ready(Bench *bench, TrpWorld *world, size_t count) {
    size_t finished = 0;
    TRP_EACH (TrpPawn, pawn, world) {
        for (size_t i = 0; i < FEATURES; i++) {
            finished += trp_feature_at(pawn, i).finished;
        }
    }
    bench_expect(bench, finished / count, FEATURES);
}

static void time_readying(Bench *bench, size_t count) {
    TrpWorld *world = create_world();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        TrpActor *crowd = make_ready(world, count);
        bench_stop(bench, count);
        expect_ready(bench, world, count);
        trp_destroy(crowd);
        trp_world_flush(world);
    }
    stage_destroy(world);
}

static void time_frames(Bench *bench, size_t count) {
    TrpWorld *world = create_world();
    make_ready(world, count);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (size_t i = 0; i < FRAMES; i++) {
            trp_world_tick(world, 1.0f / 60);
        }
        bench_stop(bench, FRAMES);
        expect_ready(bench, world, count);
    }
    stage_destroy(world);
}

BENCH_AT_TWO_SIZES(time_readying, PAWNS)
BENCH_AT_TWO_SIZES(time_frames, PAWNS)

BENCH_SIDES(BENCH_SCALING("init_pawns", time_readying), BENCH_SCALING("init_frame", time_frames));
