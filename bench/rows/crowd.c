/* What a real game pays: 10,000 of the arena's goblins, which chase one actor. Costs are for each
 * goblin. */
#include "shared/crowd.h"
#include "crowd/goblin.h"
#include "shared/stage.h"

#include <troupe/save.h>

enum { OBJECTS_OF_A_GOBLIN = 11 };

typedef struct Crowd {
    TrpWorld *world;
    TrpActorRef prey;
    size_t other_objects;
    Enemy *goblins[GOBLINS];
} Crowd;

static Crowd crowd;

static void crowd_create(void) {
    TrpRegistry *registry = stage_create_registry();
    BENCH_REQUIRE(register_goblin(registry) && trp_project_open(registry, CROWD_FOLDER, NULL));
    TrpWorld *world = crowd.world = trp_world_create(registry, NULL);
    trp_scene_create(world, "crowd");
    TrpActor *prey = trp_spawn(world, trp_class(TrpActor, world), NULL);
    trp_set_position(prey, trp_vec3(PREY_AT, 0, PREY_AT));
    crowd.prey = trp_ref(TrpActor, prey);
    crowd.other_objects = trp_world_object_count(world);
}

static void spawn_goblins(void) {
    EnemyClass goblin = trp_class_named(Enemy, crowd.world, "Goblin");
    for (int i = 0; i < GOBLINS; i++) {
        int column = i % SIDE, row = i / SIDE;
        TrpVec3 position = trp_vec3((float)column * SPACING, 0, (float)row * SPACING);
        crowd.goblins[i] =
            trp_spawn_with(crowd.world, goblin, NULL, TRP_VALUE("position", TrpVec3, position),
                           TRP_VALUE("prey", TrpActorRef, crowd.prey));
    }
    trp_world_tick(crowd.world, STEP_SECONDS);
}

static void destroy_goblins(Enemy **goblins) {
    for (int i = 0; i < GOBLINS; i++) {
        trp_destroy(goblins[i]);
    }
    trp_world_flush(crowd.world);
}

static void expect_goblins(Bench *bench, const TrpWorld *world, size_t goblins) {
    bench_expect(bench, trp_world_object_count(world) - crowd.other_objects,
                 goblins * OBJECTS_OF_A_GOBLIN);
}

/* The idle frame lets collision finish with the goblins that have gone, off the clock. */
static void clear_goblins(Enemy **goblins) {
    destroy_goblins(goblins);
    trp_world_tick(crowd.world, 0);
}

static void time_spawn(Bench *bench) {
    crowd_create();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        spawn_goblins();
        bench_stop(bench, GOBLINS);
        expect_goblins(bench, crowd.world, GOBLINS);
        clear_goblins(crowd.goblins);
    }
    stage_destroy(crowd.world);
}

static void time_clone(Bench *bench) {
    static Enemy *copies[GOBLINS];
    crowd_create();
    spawn_goblins();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (int i = 0; i < GOBLINS; i++) {
            copies[i] = trp_clone(crowd.goblins[i], NULL);
        }
        bench_stop(bench, GOBLINS);
        expect_goblins(bench, crowd.world, (size_t)2 * GOBLINS);
        clear_goblins(copies);
    }
    stage_destroy(crowd.world);
}

static void time_destroy(Bench *bench) {
    crowd_create();
    while (bench_next_pass(bench)) {
        spawn_goblins();
        bench_start(bench);
        destroy_goblins(crowd.goblins);
        bench_stop(bench, GOBLINS);
        expect_goblins(bench, crowd.world, 0);
        trp_world_tick(crowd.world, 0);
    }
    stage_destroy(crowd.world);
}

/* Every pass plays the same frames, from a snapshot. */
static void time_frame(Bench *bench) {
    crowd_create();
    spawn_goblins();
    TrpSnapshot *start = trp_snapshot_create(crowd.world);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (int frame = 0; frame < FRAMES; frame++) {
            trp_world_tick(crowd.world, STEP_SECONDS);
        }
        bench_stop(bench, (size_t)FRAMES * GOBLINS);
        uint64_t steps = 0;
        for (int i = 0; i < GOBLINS; i++) {
            TrpVec3 position = trp_position(crowd.goblins[i]);
            steps += goblin_steps(i, position.x, position.z);
        }
        bench_checksum(bench, steps);
        BENCH_REQUIRE(trp_snapshot_restore(start));
    }
    trp_snapshot_destroy(start);
    stage_destroy(crowd.world);
}

static void time_hash(Bench *bench) {
    crowd_create();
    spawn_goblins();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        uint64_t hash = trp_world_hash(crowd.world);
        bench_stop(bench, GOBLINS);
        bench_checksum(bench, hash);
    }
    stage_destroy(crowd.world);
}

static void save(TrpBuffer *bytes) {
    BENCH_REQUIRE(trp_world_save_bytes(crowd.world, bytes, NULL, 0));
}

static TrpWorld *restore(const TrpBuffer *bytes) {
    return trp_world_load_bytes(trp_registry(crowd.world), bytes->data, bytes->length, NULL);
}

static void check_and_destroy(Bench *bench, TrpWorld *restored) {
    BENCH_REQUIRE(restored && trp_world_hash(restored) == trp_world_hash(crowd.world));
    expect_goblins(bench, restored, GOBLINS);
    trp_world_destroy(restored);
}

static void time_save(Bench *bench) {
    TrpBuffer bytes = {0};
    crowd_create();
    spawn_goblins();
    while (bench_next_pass(bench)) {
        trp_buffer_free(&bytes);
        bench_start(bench);
        save(&bytes);
        bench_stop(bench, GOBLINS);
    }
    check_and_destroy(bench, restore(&bytes));
    trp_buffer_free(&bytes);
    stage_destroy(crowd.world);
}

static void measure_save(Bench *bench) {
    TrpBuffer bytes = {0};
    crowd_create();
    spawn_goblins();
    save(&bytes);
    bench_report_bytes(bench, (double)bytes.length / GOBLINS);
    trp_buffer_free(&bytes);
    stage_destroy(crowd.world);
}

static void time_restore(Bench *bench) {
    TrpBuffer bytes = {0};
    crowd_create();
    spawn_goblins();
    save(&bytes);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        TrpWorld *restored = restore(&bytes);
        bench_stop(bench, GOBLINS);
        check_and_destroy(bench, restored);
    }
    trp_buffer_free(&bytes);
    stage_destroy(crowd.world);
}

BENCH_SIDES({"crowd_spawn", time_spawn}, {"crowd_clone", time_clone},
            {"crowd_destroy", time_destroy},
            {"crowd_frame", time_frame, BENCH_OURS, "flecs and Box2D's tree", 2},
            {"crowd_hash", time_hash}, {"crowd_save", time_save},
            {"crowd_save", measure_save, BENCH_MARK, "its size"}, {"crowd_restore", time_restore});
