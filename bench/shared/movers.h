/* The workload of the tick row. Every sum is exact, so all sides agree to the last bit. */
#ifndef BENCH_MOVERS_H
#define BENCH_MOVERS_H

#include "harness/bench.h"

enum { MOVERS = 100000, MOVER_CLASSES = 8, FRAMES_IN_A_PASS = 16 };
#define FRAME_SECONDS (1.0f / FRAMES_IN_A_PASS)

typedef struct Motion {
    float position[3], velocity[3];
} Motion;

static inline uint32_t mover_class(uint32_t mover) {
    uint64_t state = mover;
    return (uint32_t)(bench_random(&state) % MOVER_CLASSES);
}

static inline Motion mover_start(uint32_t mover) {
    Motion motion = {{0, 0, 0}, {(float)(mover % 7), (float)(mover % 11), (float)(mover % 13)}};
    return motion;
}

static inline void motion_step(Motion *motion, float dt) {
    motion->position[0] += motion->velocity[0] * dt;
    motion->position[1] += motion->velocity[1] * dt;
    motion->position[2] += motion->velocity[2] * dt;
}

/* Its share of the checksum. It goes back to the start, for the next pass. */
static inline uint64_t motion_finish(Motion *motion) {
    float *at = motion->position, weighed = at[0] + 16 * at[1] + 256 * at[2];
    at[0] = at[1] = at[2] = 0;
    return (uint64_t)weighed;
}

static inline uint64_t movers_checksum(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < MOVERS; i++) {
        Motion motion = mover_start(i);
        motion_step(&motion, FRAME_SECONDS * (float)FRAMES_IN_A_PASS);
        sum += motion_finish(&motion);
    }
    return sum;
}

#endif
