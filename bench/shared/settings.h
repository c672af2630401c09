/* The workload of the property row: each object in turn has one float set to its own number. */
#ifndef BENCH_SETTINGS_H
#define BENCH_SETTINGS_H

#include "harness/bench.h"

enum { SET_OBJECTS = 1 << 16 };

/* All the passes. `set` and `field` are expressions in the index `i`. */
#define TIME_SETTING(bench, set, field) \
    while (bench_next_pass(bench)) { \
        bench_start(bench); \
        for (int i = 0; i < SET_OBJECTS; i++) { \
            set; \
        } \
        bench_stop(bench, SET_OBJECTS); \
        uint64_t sum = 0; \
        for (int i = 0; i < SET_OBJECTS; i++) { \
            sum += (uint64_t)(field); \
            (field) = 0; \
        } \
        bench_expect(bench, sum, (uint64_t)SET_OBJECTS *(SET_OBJECTS - 1) / 2); \
    } \
    (void)0

#endif
