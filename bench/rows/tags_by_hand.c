/* Tags as a game that knows them all when it is compiled would keep them: a set has a bit for every
 * tag, and holds the ancestors of its tags too. The query is written out in C. */
#include "shared/tag_cases.h"

#include <stdlib.h>

typedef struct Set {
    uint64_t words[(TAGS + 63) / 64];
} Set;

typedef struct Cases {
    Set ancestors[TAGS], containers[CASES];
    uint32_t firsts[CASES], patterns[CASES];
} Cases;

static void add(Set *set, int tag) {
    for (; tag >= 0; tag = tag_parent(tag)) {
        set->words[tag / 64] |= (uint64_t)1 << tag % 64;
    }
}

static uint64_t has(const Set *set, uint32_t tag) {
    return set->words[tag / 64] >> tag % 64 & 1;
}

static uint64_t matches_query(const Set *set) {
    return has(set, ABILITY) & (has(set, STATUS) | has(set, DAMAGE)) & ~has(set, STATUS_SHIELD);
}

static Cases *cases_create(void) {
    Cases *cases = bench_allocate(1, sizeof *cases);
    for (int i = 0; i < TAGS; i++) {
        add(&cases->ancestors[i], i);
    }
    for (size_t i = 0; i < CASES; i++) {
        TagCase asked = tag_case(i);
        for (int j = 0; j < asked.count; j++) {
            add(&cases->containers[i], asked.held[j]);
        }
        cases->firsts[i] = (uint32_t)asked.held[0];
        cases->patterns[i] = (uint32_t)asked.pattern;
    }
    return cases;
}

static void time_match(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, tag_totals().matches,
              has(&cases->ancestors[cases->firsts[i]], cases->patterns[i]));
    free(cases);
}

static void time_container(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, tag_totals().containers,
              has(&cases->containers[i], cases->patterns[i]));
    free(cases);
}

static void time_query(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, tag_totals().queries, matches_query(&cases->containers[i]));
    free(cases);
}

BENCH_SIDES({"tag_match", time_match, BENCH_PEER}, {"tag_container", time_container, BENCH_PEER},
            {"tag_query", time_query, BENCH_PEER});
