/* Instantiating and deleting flecs prefabs. flecs does not rebind references, so that is written
 * here for the one known shape of tree, and the same loop stands in for begin_play. */
#include "shared/flecs_nodes.h"

typedef struct Forest {
    ecs_world_t *world;
    ecs_entity_t prefab;
    uint32_t size, trees, nodes, begun;
    uint32_t targets[LARGE_TREE];
    ecs_entity_t roots[SPAWNED_NODES];
} Forest;

static Forest forest;

static void forest_create(uint32_t size) {
    forest.world = flecs_nodes_world();
    forest.prefab = ecs_new_w_id(forest.world, EcsPrefab);
    flecs_nodes_build(forest.world, PARENT_STORAGE, forest.prefab, 0, size);
    forest.size = size;
    forest.trees = SPAWNED_NODES / size;
    forest.nodes = forest.trees * size;
    for (uint32_t i = 0; i < size; i++) {
        forest.targets[i] = node_target(i, size);
    }
}

static void rebind(ecs_entity_t root) {
    ecs_entity_t nodes[LARGE_TREE];
    flecs_nodes_list(forest.world, root, forest.size, nodes);
    for (uint32_t i = 0; i < forest.size; i++) {
        ecs_get_mut(forest.world, nodes[i], Link)->target = nodes[forest.targets[i]];
        forest.begun++;
    }
}

static void spawn_one_by_one(void) {
    for (uint32_t i = 0; i < forest.trees; i++) {
        forest.roots[i] = ecs_new_w_pair(forest.world, EcsIsA, forest.prefab);
        rebind(forest.roots[i]);
    }
}

/* For trees of one node, whose components then lie side by side in one column. */
static void spawn_together(void) {
    const ecs_entity_t *roots =
        ecs_bulk_new_w_id(forest.world, ecs_isa(forest.prefab), (int32_t)forest.trees);
    Link *links = ecs_get_mut(forest.world, roots[0], Link);
    for (uint32_t i = 0; i < forest.trees; i++) {
        links[i].target = forest.roots[i] = roots[i];
    }
    forest.begun += forest.trees;
}

static void destroy_one_by_one(void) {
    for (uint32_t i = 0; i < forest.trees; i++) {
        ecs_delete(forest.world, forest.roots[i]);
    }
}

static void check_forest(Bench *bench) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < forest.trees; i++) {
        ecs_entity_t nodes[LARGE_TREE];
        flecs_nodes_list(forest.world, forest.roots[i], forest.size, nodes);
        sum += flecs_nodes_checksum(forest.world, nodes, forest.size);
    }
    BENCH_REQUIRE(forest.begun == forest.nodes);
    forest.begun = 0;
    bench_expect(bench, sum, copies_checksum(forest.size));
}

static void time_making(Bench *bench, uint32_t size, void (*make)(void)) {
    forest_create(size);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        make();
        bench_stop(bench, forest.nodes);
        check_forest(bench);
        destroy_one_by_one();
    }
    ecs_fini(forest.world);
}

static void time_spawn_1(Bench *bench) {
    time_making(bench, 1, spawn_together);
}

static void time_spawn_1_one_by_one(Bench *bench) {
    time_making(bench, 1, spawn_one_by_one);
}

static void time_spawn_16(Bench *bench) {
    time_making(bench, SMALL_TREE, spawn_one_by_one);
}

static void time_spawn_256(Bench *bench) {
    time_making(bench, LARGE_TREE, spawn_one_by_one);
}

static void time_destroy_16(Bench *bench) {
    forest_create(SMALL_TREE);
    int32_t links_before = ecs_count(forest.world, Link);
    while (bench_next_pass(bench)) {
        spawn_one_by_one();
        check_forest(bench);
        bench_start(bench);
        destroy_one_by_one();
        bench_stop(bench, forest.nodes);
        BENCH_REQUIRE(ecs_count(forest.world, Link) == links_before);
    }
    ecs_fini(forest.world);
}

static void measure_memory_16(Bench *bench) {
    forest_create(SMALL_TREE);
    size_t before = bench_resident_bytes();
    spawn_one_by_one();
    bench_report_bytes(bench, (double)(bench_resident_bytes() - before) / forest.nodes);
    check_forest(bench);
    ecs_fini(forest.world);
}

BENCH_SIDES({"spawn_1", time_spawn_1, BENCH_PEER},
            {"spawn_1", time_spawn_1_one_by_one, BENCH_MARK, "flecs one by one"},
            {"spawn_16", time_spawn_16, BENCH_PEER}, {"spawn_256", time_spawn_256, BENCH_PEER},
            {"destroy_16", time_destroy_16, BENCH_PEER},
            {"memory_16", measure_memory_16, BENCH_PEER});
