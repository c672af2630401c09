/* Matching gameplay tags. */
#include "shared/tag_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <troupe/tags.h>

typedef struct Cases {
    TrpTagDictionary *dictionary;
    TrpTag tags[TAGS];
    TrpTags containers[CASES];
    TrpTag held[CASES * MOST_HELD], firsts[CASES], patterns[CASES];
} Cases;

static void declare_tags(Cases *cases) {
    static const char *const words[][WORDS] = {
        {"Ability", "Status", "Damage", "Input", "Event", "Cue"},
        {"Fire", "Frost", "Melee", "Ranged", "Movement", "Shield"},
        {"Light", "Heavy", "Start", "End", "Blocked", "Charged"}};
    cases->dictionary = trp_tag_dictionary_create((TrpAllocator){0}, (TrpLog){0});
    BENCH_REQUIRE(cases->dictionary != NULL);
    for (int i = 0; i < TAGS; i++) {
        char name[64];
        int level = (i >= WORDS) + (i >= PATTERNS);
        snprintf(name, sizeof name, "%s%s%s",
                 level ? trp_tag_name(cases->dictionary, cases->tags[tag_parent(i)]) : "",
                 level ? "." : "", words[level][i % WORDS]);
        cases->tags[i] = trp_tag_declare(cases->dictionary, name, NULL, (TrpLocation){0});
    }
}

static Cases *cases_create(void) {
    Cases *cases = bench_allocate(1, sizeof *cases);
    declare_tags(cases);
    for (size_t i = 0, used = 0; i < CASES; i++) {
        TagCase asked = tag_case(i);
        cases->containers[i].items = cases->held + used;
        cases->containers[i].count = (uint32_t)asked.count;
        for (int j = 0; j < asked.count; j++) {
            cases->held[used++] = cases->tags[asked.held[j]];
        }
        cases->firsts[i] = cases->tags[asked.held[0]];
        cases->patterns[i] = cases->tags[asked.pattern];
    }
    return cases;
}

static void cases_destroy(Cases *cases) {
    trp_tag_dictionary_destroy(cases->dictionary);
    free(cases);
}

static void time_match(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, tag_totals().matches,
              trp_tag_matches(cases->dictionary, cases->firsts[i], cases->patterns[i]));
    cases_destroy(cases);
}

static void time_container(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, tag_totals().containers,
              trp_tags_has(cases->dictionary, &cases->containers[i], cases->patterns[i]));
    cases_destroy(cases);
}

static void time_query(Bench *bench) {
    Cases *cases = cases_create();
    TrpTagQuery *query = trp_tag_query_parse(cases->dictionary, TAG_QUERY, (TrpLocation){0});
    BENCH_SUM(bench, CASES, tag_totals().queries,
              trp_tag_query_matches(query, &cases->containers[i]));
    trp_tag_query_destroy(query);
    cases_destroy(cases);
}

BENCH_SIDES({"tag_match", time_match, BENCH_OURS, "bit sets"},
            {"tag_container", time_container, BENCH_OURS, "bit sets"},
            {"tag_query", time_query, BENCH_OURS, "bit sets"});
