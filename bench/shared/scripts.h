/* The workload of the graph_event row, which LuaJIT runs too. */
#ifndef BENCH_SCRIPTS_H
#define BENCH_SCRIPTS_H

#include "harness/bench.h"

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
