/* Matching gameplay tags, against comparing their names' prefixes. */
#include "shared/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 6, PATTERNS = WORDS + WORDS * WORDS, TAGS = PATTERNS + WORDS * WORDS * WORDS };
/* A branch predictor can learn much of a quarter as many cases. */
enum { CASES = 1 << 18, MOST_HELD = 8 };

/* With its length, so that the peer never has to search for the end. */
typedef struct Name {
    char text[56];
    size_t length;
} Name;

typedef struct Names {
    const Name **items;
    uint32_t count;
} Names;

/* The same cases both ways. Each asks whether a container, or its first tag, matches a pattern. */
typedef struct Cases {
    TrpTagDictionary *dictionary;
    Name names[TAGS];
    TrpTag tags[TAGS];
    TrpTags containers[CASES];
    TrpTag held[CASES * MOST_HELD], firsts[CASES], patterns[CASES];
    Names name_containers[CASES];
    const Name *held_names[CASES * MOST_HELD], *first_names[CASES], *pattern_names[CASES];
} Cases;

/* Tags of three levels, as in Status.Fire.Heavy; those of the first two are the patterns. */
static void declare_tags(Cases *cases) {
    static const char *const words[][WORDS] = {
        {"Ability", "Status", "Damage", "Input", "Event", "Cue"},
        {"Fire", "Frost", "Melee", "Ranged", "Movement", "Shield"},
        {"Light", "Heavy", "Start", "End", "Blocked", "Charged"}};
    cases->dictionary = trp_tag_dictionary_create((TrpAllocator){0}, (TrpLog){0});
    BENCH_REQUIRE(cases->dictionary != NULL);
    for (size_t i = 0; i < TAGS; i++) {
        Name *name = &cases->names[i];
        size_t level = (i >= WORDS) + (i >= PATTERNS);
        name->length = (size_t)snprintf(name->text, sizeof name->text, "%.32s%s%s",
                                        level ? cases->names[i / WORDS - 1].text : "",
                                        level ? "." : "", words[level][i % WORDS]);
        cases->tags[i] = trp_tag_declare(cases->dictionary, name->text, NULL, (TrpLocation){0});
    }
}

static Cases *cases_create(void) {
    Cases *cases = bench_allocate(1, sizeof *cases);
    declare_tags(cases);
    uint64_t seed = 3;
    for (size_t i = 0, used = 0; i < CASES; i++) {
        TrpTags *tags = &cases->containers[i];
        tags->items = cases->held + used;
        for (uint64_t left = 1 + bench_random(&seed) % MOST_HELD; left; left--) {
            size_t leaf = PATTERNS + bench_random(&seed) % (TAGS - PATTERNS);
            if (!trp_tags_has_exact(tags, cases->tags[leaf])) {
                cases->held_names[used++] = &cases->names[leaf];
                tags->items[tags->count++] = cases->tags[leaf];
            }
        }
        cases->name_containers[i] = (Names){cases->held_names + used - tags->count, tags->count};
        cases->firsts[i] = tags->items[0];
        cases->first_names[i] = cases->name_containers[i].items[0];
        size_t pattern = bench_random(&seed) % (bench_random(&seed) % 2 ? WORDS : PATTERNS);
        cases->patterns[i] = cases->tags[pattern];
        cases->pattern_names[i] = &cases->names[pattern];
    }
    return cases;
}

static void cases_destroy(Cases *cases) {
    trp_tag_dictionary_destroy(cases->dictionary);
    free(cases);
}

/* The boundary comes first, since it is cheaper and rules out most. */
static bool name_matches(const Name *name, const Name *pattern) {
    return name->length >= pattern->length &&
           (name->length == pattern->length || name->text[pattern->length] == '.') &&
           memcmp(name->text, pattern->text, pattern->length) == 0;
}

static bool names_have(Names names, const Name *pattern) {
    for (uint32_t i = 0; i < names.count; i++) {
        if (name_matches(names.items[i], pattern)) {
            return true;
        }
    }
    return false;
}

/* Each of the three questions is asked by name, which also gives the right total. */
#define BY_NAME(function, answer) \
    static uint64_t function##_total(const Cases *cases) { \
        uint64_t total = 0; \
        for (size_t i = 0; i < CASES; i++) { \
            total += (answer); \
        } \
        return total; \
    } \
    static void time_##function##_by_name(Bench *bench) { \
        Cases *cases = cases_create(); \
        BENCH_SUM(bench, CASES, function##_total(cases), answer); \
        cases_destroy(cases); \
    }

enum { ABILITY = 0, STATUS = 1, DAMAGE = 2, STATUS_SHIELD = 2 * WORDS + 5 };
static const char query_text[] = "all(Ability, any(Status, Damage), none(Status.Shield))";

static bool names_match_query(const Cases *cases, Names names) {
    return names_have(names, &cases->names[ABILITY]) &&
           (names_have(names, &cases->names[STATUS]) || names_have(names, &cases->names[DAMAGE])) &&
           !names_have(names, &cases->names[STATUS_SHIELD]);
}

BY_NAME(match, name_matches(cases->first_names[i], cases->pattern_names[i]))
BY_NAME(container, names_have(cases->name_containers[i], cases->pattern_names[i]))
BY_NAME(query, names_match_query(cases, cases->name_containers[i]))

static void time_match(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, match_total(cases),
              trp_tag_matches(cases->dictionary, cases->firsts[i], cases->patterns[i]));
    cases_destroy(cases);
}

static void time_container(Bench *bench) {
    Cases *cases = cases_create();
    BENCH_SUM(bench, CASES, container_total(cases),
              trp_tags_has(cases->dictionary, &cases->containers[i], cases->patterns[i]));
    cases_destroy(cases);
}

static void time_query(Bench *bench) {
    Cases *cases = cases_create();
    TrpTagQuery *query = trp_tag_query_parse(cases->dictionary, query_text, (TrpLocation){0});
    BENCH_SUM(bench, CASES, query_total(cases),
              trp_tag_query_matches(query, &cases->containers[i]));
    trp_tag_query_destroy(query);
    cases_destroy(cases);
}

BENCH_SIDES({"tag_match", time_match, BENCH_OURS, "string prefixes"},
            {"tag_match", time_match_by_name, BENCH_PEER},
            {"tag_container", time_container, BENCH_OURS, "string prefixes"},
            {"tag_container", time_container_by_name, BENCH_PEER},
            {"tag_query", time_query, BENCH_OURS, "string prefixes"},
            {"tag_query", time_query_by_name, BENCH_PEER});
