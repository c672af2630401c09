/* Spawning, destroying and cloning trees, and the memory that they take. */
#include "shared/nodes.h"

#include <stdlib.h>

typedef struct Forest {
    TrpWorld *world;
    TrpActorClass prefab;
    uint32_t size, trees, nodes;
    TrpActor *roots[SPAWNED_NODES];
    TrpActor *original;
} Forest;

static Forest forest;

static void forest_create(uint32_t size) {
    forest.world = nodes_stage_create();
    forest.prefab = nodes_prefab(forest.world, size);
    forest.size = size;
    forest.trees = SPAWNED_NODES / size;
    forest.nodes = forest.trees * size;
}

static void spawn_one_by_one(void) {
    for (uint32_t i = 0; i < forest.trees; i++) {
        forest.roots[i] = trp_spawn(forest.world, forest.prefab, NULL);
    }
}

static void spawn_together(void) {
    trp_spawn_many(forest.world, forest.prefab, NULL, forest.trees, NULL);
}

static void clone_one_by_one(void) {
    TrpScene *scene = trp_scene_current(forest.world);
    for (uint32_t i = 0; i < forest.trees; i++) {
        forest.roots[i] = trp_clone(forest.original, scene);
    }
}

static void destroy_one_by_one(void) {
    for (uint32_t i = 0; i < forest.trees; i++) {
        trp_destroy(forest.roots[i]);
    }
    trp_world_flush(forest.world);
}

static void check_forest(Bench *bench) {
    BENCH_REQUIRE(nodes_begun() == forest.nodes);
    bench_expect(bench, nodes_checksum(trp_scene_current(forest.world), forest.size),
                 copies_checksum(forest.size));
}

static void time_making(Bench *bench, void (*make)(void)) {
    while (bench_next_pass(bench)) {
        bench_start(bench);
        make();
        bench_stop(bench, forest.nodes);
        check_forest(bench);
        TRP_EACH_CHILD (TrpActor, root, trp_scene_current(forest.world)) {
            trp_destroy(root);
        }
        trp_world_flush(forest.world);
    }
    stage_destroy(forest.world);
}

static void time_spawn_1(Bench *bench) {
    forest_create(1);
    time_making(bench, spawn_together);
}

static void time_spawn_1_one_by_one(Bench *bench) {
    forest_create(1);
    time_making(bench, spawn_one_by_one);
}

static void time_spawn_16(Bench *bench) {
    forest_create(SMALL_TREE);
    time_making(bench, spawn_one_by_one);
}

static void time_spawn_256(Bench *bench) {
    forest_create(LARGE_TREE);
    time_making(bench, spawn_one_by_one);
}

static void time_clone_16(Bench *bench) {
    forest_create(SMALL_TREE);
    TrpScene *aside = trp_scene_create(forest.world, "originals");
    forest.original = trp_spawn(forest.world, forest.prefab, aside);
    nodes_begun();
    time_making(bench, clone_one_by_one);
}

static void time_destroy_16(Bench *bench) {
    forest_create(SMALL_TREE);
    size_t objects_before = trp_world_object_count(forest.world);
    while (bench_next_pass(bench)) {
        spawn_one_by_one();
        check_forest(bench);
        bench_start(bench);
        destroy_one_by_one();
        bench_stop(bench, forest.nodes);
        BENCH_REQUIRE(trp_world_object_count(forest.world) == objects_before);
    }
    stage_destroy(forest.world);
}

/* One-node trees in a random order, as a wave of projectiles would end. */
static void time_destroy_scattered(Bench *bench, bool together) {
    static TrpActorRef made[SPAWNED_NODES], refs[SPAWNED_NODES];
    forest_create(1);
    uint32_t *turns = bench_shuffled(SPAWNED_NODES, 1);
    while (bench_next_pass(bench)) {
        trp_spawn_many(forest.world, forest.prefab, NULL, SPAWNED_NODES, made);
        for (uint32_t i = 0; i < SPAWNED_NODES; i++) {
            refs[turns[i]] = made[i];
        }
        bench_start(bench);
        trp_destroy_many(forest.world, refs, together ? SPAWNED_NODES : 0);
        for (uint32_t i = 0; !together && i < SPAWNED_NODES; i++) {
            trp_destroy(trp_get(forest.world, refs[i]));
        }
        trp_world_flush(forest.world);
        bench_stop(bench, SPAWNED_NODES);
        bench_expect(bench, trp_world_object_count(forest.world), 1);
    }
    free(turns);
    stage_destroy(forest.world);
}

static void time_destroy_many(Bench *bench) {
    time_destroy_scattered(bench, true);
}

static void time_destroy_each(Bench *bench) {
    time_destroy_scattered(bench, false);
}

static void measure_memory_16(Bench *bench) {
    forest_create(SMALL_TREE);
    size_t before = bench_resident_bytes();
    spawn_one_by_one();
    bench_report_bytes(bench, (double)(bench_resident_bytes() - before) / forest.nodes);
    check_forest(bench);
    stage_destroy(forest.world);
}

BENCH_SIDES({"spawn_1", time_spawn_1, BENCH_OURS, "flecs, bulk call"},
            {"spawn_1", time_spawn_1_one_by_one, BENCH_MARK, "one by one"},
            {"spawn_16", time_spawn_16, BENCH_OURS, "flecs", 7},
            {"spawn_256", time_spawn_256, BENCH_OURS, "flecs", 8},
            {"destroy_16", time_destroy_16, BENCH_OURS, "flecs", 5},
            {"destroy_many", time_destroy_many, BENCH_OURS, "one by one"},
            {"destroy_many", time_destroy_each, BENCH_BASELINE},
            {"clone_16", time_clone_16, BENCH_OURS, "recursion with two maps", 6},
            {"memory_16", measure_memory_16, BENCH_OURS, "flecs", 1.3});
