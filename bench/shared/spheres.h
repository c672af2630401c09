/* The scene of the overlap and ray rows: spheres strewn over a field, a tenth of them moving. */
#ifndef BENCH_SPHERES_H
#define BENCH_SPHERES_H

#include "harness/bench.h"

#include <troupe/math.h>

enum {
    SPHERES = 100000,
    MOVER_EVERY = 10,
    FIELD = 1000, /* its side, which gives about 14,000 overlapping pairs */
    FRAMES = 32,  /* of a pass: out and back, so that every pass sees the same */
    RAYS = 50000,
    RAY_LENGTH = 10
};
#define SPHERE_RADIUS 0.5f

/* Movers go straight, by up to a fifth of their width along each axis in a frame. */
TRP_INLINE TrpVec3 sphere_position(uint32_t sphere, uint32_t frame) {
    uint64_t state = sphere;
    state = bench_random(&state);
    TrpVec3 position;
    position.x = bench_random_float(&state) * FIELD;
    position.y = bench_random_float(&state);
    position.z = bench_random_float(&state) * FIELD;
    float steps = (float)(frame < FRAMES / 2 ? frame : FRAMES - frame);
    position.x += (bench_random_float(&state) - 0.5f) * 0.4f * steps;
    position.z += (bench_random_float(&state) - 0.5f) * 0.4f * steps;
    return position;
}

/* Where each mover is after each frame of a pass, in the order of use. To be freed. */
TRP_INLINE TrpVec3 *mover_positions(void) {
    TrpVec3 *positions =
        (TrpVec3 *)bench_allocate((size_t)FRAMES * SPHERES / MOVER_EVERY, sizeof *positions);
    TrpVec3 *next = positions;
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        for (uint32_t sphere = 0; sphere < SPHERES; sphere += MOVER_EVERY) {
            *next++ = sphere_position(sphere, frame);
        }
    }
    return positions;
}

typedef struct SceneRay {
    TrpVec3 origin, direction;
} SceneRay;

/* Level rays among the spheres, of which about half hit one. To be freed. */
TRP_INLINE SceneRay *scene_rays(void) {
    SceneRay *rays = (SceneRay *)bench_allocate(RAYS, sizeof *rays);
    uint64_t state = 1;
    for (uint32_t i = 0; i < RAYS; i++) {
        float angle = bench_random_float(&state) * 6.2831853f;
        SceneRay ray = {sphere_position(SPHERES + i, 0), {cosf(angle), 0, sinf(angle)}};
        rays[i] = ray;
    }
    return rays;
}

#endif
