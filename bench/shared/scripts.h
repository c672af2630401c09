/* The workloads of the graph rows, which the Lua peers run too. */
#ifndef BENCH_SCRIPTS_H
#define BENCH_SCRIPTS_H

#include "harness/bench.h"

/* graph_math: for i from 1 up, `if i % 3 == 0 then k += i % 7 else x = x * 0.999 + 0.5`. It gives
 * k plus x rounded, which is 500 in floats and doubles alike. */
enum { MATH_ROUNDS = 2000000 };

static inline uint64_t math_outcome(void) {
    uint64_t k = 0;
    for (int i = 3; i <= MATH_ROUNDS; i += 3) {
        k += (uint64_t)(i % 7);
    }
    return k + 500;
}

/* graph_event: the host calls `push(other, amount)` for each body in turn. It casts `other`, adds
 * `amount` to its x, y and z, and calls its C function `notice`, which counts. */
enum { EVENT_BODIES = 1024, EVENT_CALLS = 512 * EVENT_BODIES };

/* All the passes. `call` and `body`, a pointer, are expressions in the index `i`. */
#define TIME_EVENTS(bench, call, body) \
    while (bench_next_pass(bench)) { \
        bench_start(bench); \
        for (size_t round = 0; round < EVENT_CALLS / EVENT_BODIES; round++) { \
            for (size_t i = 0; i < EVENT_BODIES; i++) { \
                call; \
            } \
        } \
        bench_stop(bench, EVENT_CALLS); \
        uint64_t sum = 0; \
        for (size_t i = 0; i < EVENT_BODIES; i++) { \
            sum += (uint64_t)((body)->x + (body)->y + (body)->z) + (body)->notices; \
            (body)->x = (body)->y = (body)->z = 0; \
            (body)->notices = 0; \
        } \
        bench_expect(bench, sum, (uint64_t)EVENT_CALLS * 7); \
    } \
    (void)0
#define EVENT_AMOUNT 2.0f

#endif
