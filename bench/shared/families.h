/* The workload of the cast and reference rows: 64 classes in four families, 8 deep. A cast asks
 * for the first family's founder, or for one of the four interfaces that only it implements. */
#ifndef BENCH_FAMILIES_H
#define BENCH_FAMILIES_H

#include "harness/bench.h"

enum {
    FAMILY_SIZE = 16,
    CLASS_COUNT = 4 * FAMILY_SIZE,
    CLASS_DEPTH = 8,
    INTERFACES_OF_A_FAMILY = 4,
    CAST_OBJECTS = 1 << 16,
    REF_OBJECTS = 1000000,
    PAYLOAD_WORDS = 8,
    CLASS_SEED = 1,
    VISIT_SEED = 2
};

/* X(family, class, its parent) for all but the founder, which is class 0. */
/* clang-format off */
#define EACH_DESCENDANT(X, family) \
    X(family, 1, 0) X(family, 2, 1) X(family, 3, 2) X(family, 4, 3) X(family, 5, 4) \
    X(family, 6, 5) X(family, 7, 6) X(family, 8, 0) X(family, 9, 8) X(family, 10, 9) \
    X(family, 11, 10) X(family, 12, 11) X(family, 13, 12) X(family, 14, 13) X(family, 15, 0)
/* clang-format on */

/* The parent of a class that is no founder. */
static inline uint32_t class_parent(uint32_t cls) {
#define PARENT_ENTRY(family, member, parent) parent,
    static const uint8_t parents[] = {0, EACH_DESCENDANT(PARENT_ENTRY, ~)};
    return cls - cls % FAMILY_SIZE + parents[cls % FAMILY_SIZE];
}

/* Objects are made in the order of their numbers, which they hold, and visited in another. */
static inline uint32_t object_class(uint32_t object) {
    uint64_t state = (uint64_t)object << 8 | CLASS_SEED;
    return (uint32_t)(bench_random(&state) % CLASS_COUNT);
}

static inline bool object_is_hit(uint32_t object) {
    return object_class(object) < FAMILY_SIZE;
}

/* In the reference rows. */
static inline bool object_is_dead(uint32_t object) {
    return object % 10 == 9;
}

static inline uint64_t expected_hits(void) {
    uint64_t hits = 0;
    for (uint32_t i = 0; i < CAST_OBJECTS; i++) {
        hits += object_is_hit(i);
    }
    return hits;
}

/* Of the numbers of the objects that a row reads. */
static inline uint64_t expected_sum(uint32_t count, bool only_hits, bool only_live) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += (!only_hits || object_is_hit(i)) && !(only_live && object_is_dead(i)) ? i : 0;
    }
    return sum;
}

#endif
