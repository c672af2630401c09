/* The walk of the net rows' units. colyseus/units.js has the same, from the same numbers. */
#ifndef BENCH_WALKERS_H
#define BENCH_WALKERS_H

#include <math.h>
#include <stdint.h>

/* A pass is long enough to hold the work that a server does only once in so many ticks. */
enum { UNITS = 10000, TICKS = 16 /* in a pass */, SIDE = 655 };
static const double pi = 3.14159265358979323846;
static const float tick_seconds = 1.0f / 30;

typedef struct Walker {
    double x, z, angle;
    uint16_t health;
    struct Unit *unit;
} Walker;

static inline double next_random(uint64_t *seed) {
    return (double)(*seed = *seed * 48271 % 2147483647) / 2147483647;
}

static inline void place_walker(Walker *walker, uint64_t *seed) {
    walker->x = next_random(seed) * SIDE;
    walker->z = next_random(seed) * SIDE;
    walker->angle = next_random(seed) * 2 * pi;
    walker->health = 100;
}

/* Every such walker takes a step. Healths are the same at the end of every pass. */
static inline void walk(Walker *walkers, uint32_t every, uint32_t tick, uint64_t *seed) {
    for (uint32_t i = 0; i < UNITS; i += every) {
        Walker *walker = &walkers[i];
        walker->angle += (2 * next_random(seed) - 1) * 0.05;
        double x = walker->x + 5 * tick_seconds * cos(walker->angle);
        double z = walker->z + 5 * tick_seconds * sin(walker->angle);
        if (fmin(x, z) < 0 || fmax(x, z) > SIDE) {
            walker->angle += pi;
        } else {
            walker->x = x;
            walker->z = z;
        }
        if ((i / every + tick % (TICKS / 2)) % 100 == 0) {
            walker->health = (uint16_t)(90 - tick);
        }
    }
}

static inline uint16_t heading_of(const Walker *walker) {
    return (uint16_t)(int64_t)(walker->angle * (65536 / (2 * pi)));
}

#endif
