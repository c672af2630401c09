/* A frame moves some of 100,000 actors, and then reads every world transform, as a renderer would.
 * The baseline has no cache: it works them all out again, from flat arrays with parents first. */
#include "shared/stage.h"

#include <stdlib.h>

enum { ACTORS = 100000, TREE = 16, FRAMES_IN_A_PASS = 4 };

static uint32_t parent_of(uint32_t actor) {
    return actor / TREE * TREE + (actor % TREE - 1) / 4;
}

static TrpVec3 position_at(uint32_t actor, int frame) {
    return trp_vec3((float)(actor % 7 + frame), (float)(actor % 11), (float)(actor % 13));
}

static TrpQuat rotation_of(uint32_t actor) {
    return trp_quat_from_axis(trp_vec3(1, 2, 3), (float)(actor % 17));
}

/* It stands in for the renderer's copy of the matrix. */
static uint64_t digest(const TrpMatrix *matrix) {
    return (uint64_t)(int64_t)((matrix->x.x + matrix->y.y + matrix->z.z + matrix->origin.x) * 64);
}

/* 101 shares no factor with a tree's size, so every kind of node is among a hundredth. */
static uint32_t mover(uint32_t index, uint32_t movers) {
    return movers == ACTORS ? index : index * 101 % ACTORS;
}

static void time_ours(Bench *bench, uint32_t movers) {
    TrpWorld *world = stage_create();
    TrpActor **actors = bench_allocate(ACTORS, sizeof *actors);
    for (uint32_t i = 0; i < ACTORS; i++) {
        actors[i] =
            trp_spawn(world, trp_class(TrpActor, world), i % TREE ? actors[parent_of(i)] : NULL);
        trp_set_position(actors[i], position_at(i, 0));
        trp_set_rotation(actors[i], rotation_of(i));
    }
    while (bench_next_pass(bench)) {
        uint64_t sum = 0;
        bench_start(bench);
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            for (uint32_t i = 0; i < movers; i++) {
                trp_set_position(actors[mover(i, movers)], position_at(mover(i, movers), frame));
            }
            for (uint32_t i = 0; i < ACTORS; i++) {
                TrpMatrix matrix = trp_world_transform(actors[i]);
                sum += digest(&matrix);
            }
        }
        bench_stop(bench, (size_t)ACTORS * FRAMES_IN_A_PASS);
        bench_checksum(bench, sum);
    }
    free(actors);
    stage_destroy(world);
}

typedef struct Local {
    TrpVec3 position;
    TrpQuat rotation;
    TrpVec3 scale;
} Local;

static void time_flat(Bench *bench, uint32_t movers) {
    Local *locals = bench_allocate(ACTORS, sizeof *locals);
    TrpMatrix *matrices = bench_allocate(ACTORS, sizeof *matrices);
    for (uint32_t i = 0; i < ACTORS; i++) {
        locals[i] = (Local){position_at(i, 0), rotation_of(i), {1, 1, 1}};
    }
    while (bench_next_pass(bench)) {
        uint64_t sum = 0;
        bench_start(bench);
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            for (uint32_t i = 0; i < movers; i++) {
                locals[mover(i, movers)].position = position_at(mover(i, movers), frame);
            }
            for (uint32_t i = 0; i < ACTORS; i++) {
                TrpMatrix local =
                    trp_matrix_compose(locals[i].position, locals[i].rotation, locals[i].scale);
                matrices[i] =
                    i % TREE ? trp_matrix_multiply(&matrices[parent_of(i)], &local) : local;
                sum += digest(&matrices[i]);
            }
        }
        bench_stop(bench, (size_t)ACTORS * FRAMES_IN_A_PASS);
        bench_checksum(bench, sum);
    }
    free(matrices);
    free(locals);
}

#define SIDES(name, movers) \
    static void ours_##name(Bench *bench) { \
        time_ours(bench, movers); \
    } \
    static void flat_##name(Bench *bench) { \
        time_flat(bench, movers); \
    }
SIDES(few, ACTORS / 100)
SIDES(all, ACTORS)

#define FLAT "flat arrays, no cache"

BENCH_SIDES({"transform_1", ours_few, BENCH_OURS, FLAT}, {"transform_1", flat_few, BENCH_BASELINE},
            {"transform_100", ours_all, BENCH_OURS, FLAT},
            {"transform_100", flat_all, BENCH_BASELINE});
