/* The workload of the tag rows: tags of three levels, as in Status.Fire.Heavy. They are numbered
 * level by level, and those of the first two levels are the patterns. */
#ifndef BENCH_TAG_CASES_H
#define BENCH_TAG_CASES_H

#include "harness/bench.h"

enum { WORDS = 6, PATTERNS = WORDS + WORDS * WORDS, TAGS = PATTERNS + WORDS * WORDS * WORDS };
/* A branch predictor can learn much of a quarter as many cases. */
enum { CASES = 1 << 18, MOST_HELD = 8 };
enum { ABILITY = 0, STATUS = 1, DAMAGE = 2, STATUS_SHIELD = 2 * WORDS + 5 };

#define TAG_QUERY "all(Ability, any(Status, Damage), none(Status.Shield))"

/* Below 0 for a tag of the first level. */
static inline int tag_parent(int tag) {
    return tag / WORDS - 1;
}

/* It asks whether a container, or its first tag, matches a pattern. */
typedef struct TagCase {
    int held[MOST_HELD], count, pattern;
} TagCase;

static inline TagCase tag_case(uint64_t number) {
    TagCase made = {0};
    uint64_t seed = number << 32;
    for (uint64_t left = 1 + bench_random(&seed) % MOST_HELD; left; left--) {
        int leaf = PATTERNS + (int)(bench_random(&seed) % (TAGS - PATTERNS)), at = 0;
        made.held[made.count] = leaf;
        while (made.held[at] != leaf) {
            at++;
        }
        made.count += at == made.count;
    }
    uint64_t choices = bench_random(&seed) % 2 ? WORDS : PATTERNS;
    made.pattern = (int)(bench_random(&seed) % choices);
    return made;
}

/* ---- The right answers ---- */

static inline bool tag_case_has(const TagCase *asked, int count, int pattern) {
    bool found = false;
    for (int i = 0; i < count; i++) {
        for (int tag = asked->held[i]; tag >= 0; tag = tag_parent(tag)) {
            found |= tag == pattern;
        }
    }
    return found;
}

typedef struct TagTotals {
    uint64_t matches, containers, queries;
} TagTotals;

static inline TagTotals tag_totals(void) {
    TagTotals totals = {0};
    for (uint64_t i = 0; i < CASES; i++) {
        TagCase asked = tag_case(i);
        totals.matches += tag_case_has(&asked, 1, asked.pattern);
        totals.containers += tag_case_has(&asked, asked.count, asked.pattern);
        totals.queries += tag_case_has(&asked, asked.count, ABILITY) &&
                          (tag_case_has(&asked, asked.count, STATUS) ||
                           tag_case_has(&asked, asked.count, DAMAGE)) &&
                          !tag_case_has(&asked, asked.count, STATUS_SHIELD);
    }
    return totals;
}

#endif
