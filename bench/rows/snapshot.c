/* Taking and restoring a snapshot of a world of 10,000 objects. */
#include "shared/nodes.h"

#include <stdlib.h>

enum { OBJECTS = 10000, TREES = OBJECTS / (3 * SMALL_TREE) + 1, NODES = TREES * SMALL_TREE };

static void time_snapshot(Bench *bench) {
    TrpWorld *world = nodes_stage_create();
    trp_spawn_many(world, nodes_prefab(world, SMALL_TREE), NULL, TREES, NULL);
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        trp_snapshot_retake(snapshot);
        bench_stop(bench, 0);
        TRP_EACH (Look, look, world) {
            look->color.x = 0;
        }
        bench_start(bench);
        trp_snapshot_restore(snapshot);
        bench_stop(bench, 1);
        bench_expect(bench, nodes_checksum(trp_scene_current(world), SMALL_TREE),
                     TREES * tree_checksum(0, SMALL_TREE));
    }
    trp_snapshot_destroy(snapshot);
    stage_destroy(world);
}

/* As large as a node's three objects. */
typedef union NodeBytes {
    NodeValues values;
    char bytes[sizeof(TrpActor) + sizeof(Look) + sizeof(Link)];
} NodeBytes;

static void time_memcpy(Bench *bench) {
    NodeBytes *nodes = bench_allocate(NODES, sizeof *nodes);
    NodeBytes *kept = bench_allocate(NODES, sizeof *kept);
    for (uint32_t i = 0; i < NODES; i++) {
        nodes[i].values = node_values(i % SMALL_TREE);
    }
    while (bench_next_pass(bench)) {
        bench_start(bench);
        memcpy(kept, nodes, NODES * sizeof *nodes);
        bench_stop(bench, 0);
        for (uint32_t i = 0; i < NODES; i++) {
            nodes[i].values.look.color[0] = 0;
        }
        bench_start(bench);
        memcpy(nodes, kept, NODES * sizeof *nodes);
        bench_stop(bench, 1);
        uint64_t sum = 0;
        for (uint32_t i = 0; i < NODES; i++) {
            sum += node_checksum(i % SMALL_TREE, nodes[i].values);
        }
        bench_expect(bench, sum, TREES * tree_checksum(0, SMALL_TREE));
    }
    free(nodes);
    free(kept);
}

BENCH_SIDES({"snapshot", time_snapshot, BENCH_OURS, "memcpy", 0.5},
            {"snapshot", time_memcpy, BENCH_PEER});
