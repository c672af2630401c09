/* The crowd of the crowd rows: where its goblins stand, and where their prey does. */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include <math.h>
#include <stdint.h>

enum { SIDE = 100, GOBLINS = SIDE * SIDE, SPACING = 40, PREY_AT = -10 * SPACING, FRAMES = 8 };
enum { GOBLIN_SPEED = 78 };

#define STEP_SECONDS (1.0f / 60)

/* How many frames' walk a goblin has come towards the prey. A row's checksum is their sum. */
static inline uint64_t goblin_steps(int goblin, float x, float z) {
    int column = goblin % SIDE, row = goblin / SIDE;
    float first = hypotf((float)(column * SPACING - PREY_AT), (float)(row * SPACING - PREY_AT));
    float now = hypotf(x - (float)PREY_AT, z - (float)PREY_AT);
    return (uint64_t)lroundf((first - now) / (GOBLIN_SPEED * STEP_SECONDS));
}

#endif
