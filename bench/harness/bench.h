/* What a file in bench/rows/ is written against. Each file there becomes a program of its own, and
 * lists its sides of one or more rows:
 *
 *     static void time_sum(Bench *bench) {
 *         ...set up...
 *         while (bench_next_pass(bench)) {
 *             bench_start(bench);
 *             uint64_t total = ...the work...;
 *             bench_stop(bench, OPERATIONS);
 *             bench_expect(bench, total, EXPECTED);
 *         }
 *     }
 *
 *     BENCH_SIDES({"sum", time_sum, BENCH_OURS, "Lua 5.4", 2});    in sum.c
 *     BENCH_SIDES({"sum", time_sum, BENCH_PEER});                  in sum.lua.c
 *
 * A file named TOPIC.PEER.c or .cpp is built only where each PEER is installed: see peers.cmake.
 * Such a file is not linked to Troupe, and nor is one named TOPIC_by_hand. */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BENCH_NORETURN [[noreturn]]
extern "C" {
#else
#define BENCH_NORETURN _Noreturn
#endif

typedef struct Bench Bench;

/* A row has our side, and at most one of a peer, a baseline and a smaller size. Its ratio is taken
 * against that one, whose role also decides which table the row is in. */
typedef enum BenchRole {
    BENCH_OURS,     /* declares the row, with its target and the name of what it is set beside */
    BENCH_PEER,     /* the same work with none of Troupe's code */
    BENCH_BASELINE, /* another way to do the work with Troupe, or a budget */
    BENCH_SMALLER,  /* our side at a smaller size, which makes the row a check of scaling */
    BENCH_RIVAL,    /* a further peer, which the table shows if it is the strongest */
    BENCH_MARK      /* any other figure worth showing */
} BenchRole;

typedef struct BenchSide {
    /* Rows named ROW/CASE are the cases of the row ROW, which reports the one with the lowest
     * ratio.
     */
    const char *key;
    void (*run)(Bench *bench); /* in a fresh process every time */
    BenchRole role;
    const char *name;
    double target; /* the least that the peer's cost over ours may be; 0 for no target */
} BenchSide;

extern const BenchSide bench_sides[];
extern const size_t bench_side_count;

#define BENCH_SIDES(...) \
    const BenchSide bench_sides[] = {__VA_ARGS__}; \
    const size_t bench_side_count = sizeof bench_sides / sizeof *bench_sides

/* The first pass only warms up, and the quickest of the others counts. */
bool bench_next_pass(Bench *bench);
/* The clock runs between these two. A pass may use them several times, and the sums count. */
void bench_start(Bench *bench);
void bench_stop(Bench *bench, size_t operations);
/* In place of passes, for a row that measures memory. */
void bench_report_bytes(Bench *bench, double bytes);
/* In place of passes, for a row that works out a time of its own, such as a percentile. */
void bench_report_nanoseconds(Bench *bench, double nanoseconds);
/* In place of passes, for a row that times a process's first attempt: ends what bench_start began.
 */
void bench_report_first(Bench *bench, size_t operations);
size_t bench_resident_bytes(void);
/* Runs `work` in a child process, so that this one's memory stays untouched. */
void bench_prepare_apart(void (*work)(void));

/* Every pass, and every side of the row that gives a checksum, must give the same one. Ours and
 * the peer must give one. */
void bench_checksum(Bench *bench, uint64_t checksum);
/* The same, where the right value is known. */
void bench_expect(Bench *bench, uint64_t checksum, uint64_t expected);

/* All the passes of a side that visits `count` things, and whose checksum is the sum of `term`, an
 * expression in the index `i`. */
#define BENCH_SUM(bench, count, expected, term) \
    BENCH_SUM_AFTER_((void)0, bench, count, expected, term)
/* The same over an array of pointers so short that the branch predictor would learn its order. */
#define BENCH_SUM_SHUFFLING(bench, pointers, count, expected, term) \
    BENCH_SUM_AFTER_(bench_shuffle_pointers(bench, pointers, count), bench, count, expected, term)
#define BENCH_SUM_AFTER_(preparation, bench, count, expected, term) \
    for (const uint64_t expected_ = (expected); bench_next_pass(bench);) { \
        uint64_t sum_ = 0; \
        preparation; \
        bench_start(bench); \
        for (size_t i = 0; i < (count); i++) { \
            sum_ += (term); \
        } \
        bench_stop(bench, count); \
        bench_expect(bench, sum_, expected_); \
    } \
    (void)0

/* Makes the sides name_large and name_small from a function that also takes a size. */
#define BENCH_AT_TWO_SIZES(name, size) \
    static void name##_large(Bench *bench) { \
        name(bench, size); \
    } \
    static void name##_small(Bench *bench) { \
        name(bench, (size) / 10); \
    }

/* The two sides of a check of scaling, from those. */
#define BENCH_SCALING(key, name) \
    {key, name##_large, BENCH_OURS, "a tenth as many"}, { \
        key, name##_small, BENCH_SMALLER \
    }

BENCH_NORETURN void bench_fail(const char *what);
#define BENCH_REQUIRE(condition) ((condition) ? (void)0 : bench_fail(#condition))
/* Zeroed. It ends the program if memory runs out. */
void *bench_allocate(size_t count, size_t size);

/* The same numbers for the same seed, on every platform. Start `*state` at any value. */
uint64_t bench_random(uint64_t *state);
/* From 0 up to but not 1. */
float bench_random_float(uint64_t *state);
/* The numbers below `count` in a random order, to be freed. */
uint32_t *bench_shuffled(size_t count, uint64_t seed);
/* Into another order for each pass, which is the same on every side. */
void bench_shuffle_pointers(const Bench *bench, void *pointers, size_t count);

#ifdef __cplusplus
}
#endif

#endif
