/* Compiles tag queries and runs them. */
#include "tags/query.h"

/* Where a test can go: a verdict, or FIRST_TEST plus the index of another test. */
enum { REJECT, ACCEPT, FIRST_TEST };
enum { MOST_TERMS = 8 };

typedef struct Group {
    TrpQueryStepKind kind;
    uint32_t if_true, if_false;
    uint32_t rest; /* where to go when a member leaves the group undecided */
    uint8_t term;
} Group;

typedef TRP_ARRAY(Group) Groups;

static bool refuse(const TrpTagQuery *query, size_t step, const char *fault) {
    return trp_error(&query->dictionary->log, TRP_BAD_QUERY, TRP_NOWHERE,
                     "step %lu of the tag query %s", (unsigned long)step + 1, fault);
}

/* Checks the steps while it copies them. Leaves `open` empty, with room for the deepest nesting. */
static bool copy_steps(TrpTagQuery *query, const TrpQueryStep *steps, size_t count, Groups *open) {
    const TrpTagDictionary *dictionary = query->dictionary;
    if (!trp_list_reserve(&dictionary->allocator, &query->steps, count)) {
        return trp_out_of_memory(&dictionary->log);
    }
    for (size_t i = 0; i < count; i++) {
        TrpQueryStep step = steps[i];
        if (i && !open->count) {
            return refuse(query, i, "follows a whole query; put both in one group");
        }
        if (trp_step_names_tag(step.kind)) {
            if (!trp_tag_entry(dictionary, step.tag)->added) {
                return refuse(query, i, "has no tag; declare the tag first");
            }
        } else if (step.kind == TRP_STEP_END && open->count) {
            step.tag.id = open->items[--open->count].kind;
        } else if ((unsigned)step.kind >= TRP_STEP_END) {
            return refuse(query, i, "should be a tag or the start of a group");
        } else if (!trp_list_push(&dictionary->allocator, open, (Group){.kind = step.kind})) {
            return trp_out_of_memory(&dictionary->log);
        }
        query->steps.items[query->steps.count++] = step;
    }
    return (count && !open->count) ||
           refuse(query, count, "is missing; a query needs a tag, or groups that all end");
}

/* Where to go when the next member of a group turns out true or false. */
static uint32_t after_member(const Group *group, bool value) {
    if (value == (group->kind == TRP_STEP_ALL)) {
        return group->rest;
    }
    return group->kind == TRP_STEP_ANY ? group->if_true : group->if_false;
}

/* Works from the last step to the first, so that each test knows those that may follow it. */
static bool make_tests(TrpTagQuery *query, Groups *outer, uint32_t *terms) {
    Group group = {TRP_STEP_ALL, ACCEPT, REJECT, ACCEPT, 0};
    for (uint32_t i = query->steps.count; i-- > 0;) {
        TrpQueryStep step = query->steps.items[i];
        uint32_t if_true = after_member(&group, true), if_false = after_member(&group, false);
        if (step.kind == TRP_STEP_END) {
            TrpQueryStepKind kind = (TrpQueryStepKind)step.tag.id;
            outer->items[outer->count++] = group;
            group = (Group){kind, if_true, if_false, kind == TRP_STEP_ANY ? if_false : if_true, 0};
        } else if (!trp_step_names_tag(step.kind)) {
            uint32_t start = group.rest;
            group = outer->items[--outer->count];
            group.rest = start;
        } else {
            if (!group.term || group.kind == TRP_STEP_ALL) {
                group.term = (uint8_t)(1u << (*terms)++ % MOST_TERMS);
            }
            group.rest = FIRST_TEST + query->tests.count;
            TrpQueryTest test = {step.tag, step.kind == TRP_STEP_EXACT, group.term, if_true,
                                 if_false};
            if (!trp_list_push(&query->dictionary->allocator, &query->tests, test)) {
                return false;
            }
        }
    }
    query->first_test = group.rest;
    return true;
}

/* Runs the tests on a container or, if `tags` is NULL, on a mask of the terms that are true. */
static bool run_tests(const TrpTagQuery *query, const TrpTags *tags, unsigned terms) {
    uint32_t at = query->first_test;
    while (at >= FIRST_TEST) {
        const TrpQueryTest *test = &query->tests.items[at - FIRST_TEST];
        bool held = !tags         ? (terms & test->term) != 0
                    : test->exact ? trp_tags_has_exact(tags, test->tag)
                                  : trp_tags_has(query->dictionary, tags, test->tag);
        at = held ? test->if_held : test->if_missing;
    }
    return at == ACCEPT;
}

static void add_terms(const TrpTagQuery *query, bool exact) {
    for (uint32_t i = 0; i < query->tests.count; i++) {
        const TrpQueryTest *test = &query->tests.items[i];
        if (test->exact == exact) {
            query->terms_by_tag.items[test->tag.id] |= test->term;
        }
    }
}

static bool make_tables(TrpTagQuery *query, uint32_t term_count) {
    const TrpTagDictionary *dictionary = query->dictionary;
    uint8_t *terms_by_tag = trp_any_insert(&dictionary->allocator, &query->terms_by_tag.any, 0,
                                           trp_tag_count(dictionary) + 1, sizeof *terms_by_tag);
    if (!terms_by_tag) {
        return false;
    }
    add_terms(query, false);
    for (uint32_t id = 1; id < query->terms_by_tag.count; id++) {
        terms_by_tag[id] |= terms_by_tag[dictionary->entries.items[id].parent.id];
    }
    add_terms(query, true); /* last, since children do not inherit these */
    for (unsigned terms = 0; terms < 1u << term_count; terms++) {
        query->verdict_by_terms[terms] = run_tests(query, NULL, terms);
    }
    return true;
}

TrpTagQuery *trp_tag_query_create(const TrpTagDictionary *dictionary, const TrpQueryStep *steps,
                                  size_t count) {
    if (!trp_check_given(NULL, dictionary) || !trp_check_items(&dictionary->log, steps, count)) {
        return NULL;
    }
    TrpTagQuery *query = trp_new(&dictionary->allocator, TrpTagQuery);
    if (!query) {
        trp_out_of_memory(&dictionary->log);
        return NULL;
    }
    query->dictionary = dictionary;
    Groups groups = {0};
    uint32_t terms = 0;
    bool made = copy_steps(query, steps, count, &groups);
    if (made && !(make_tests(query, &groups, &terms) &&
                  (terms > MOST_TERMS || make_tables(query, terms)))) {
        made = trp_out_of_memory(&dictionary->log);
    }
    trp_list_free(&dictionary->allocator, &groups);
    if (!made) {
        trp_tag_query_destroy(query);
        return NULL;
    }
    return query;
}

void trp_tag_query_destroy(TrpTagQuery *query) {
    if (query) {
        const TrpAllocator *allocator = &query->dictionary->allocator;
        trp_list_free(allocator, &query->terms_by_tag);
        trp_list_free(allocator, &query->tests);
        trp_list_free(allocator, &query->steps);
        trp_delete(allocator, query);
    }
}

TRP_ALWAYS_INLINE uint8_t terms_of(const TrpTagQuery *query, TrpTagBlock_ block) {
    uint8_t terms = 0;
    TRP_UNROLL_BLOCK_
    for (size_t i = 0; i < 8; i++) {
        terms |= query->terms_by_tag.items[trp_tag_block_id_(&block, i)];
    }
    return terms;
}

/* For a container that is empty or large, a query without tables, or a dictionary that has gained
 * tags which the tables do not cover. */
TRP_NEVER_INLINE bool matches_slowly(const TrpTagQuery *query, const TrpTags *tags) {
    uint8_t terms = 0;
    for (uint32_t i = 0; i < tags->count; i++) {
        uint32_t id = tags->items[i].id;
        if (id >= query->terms_by_tag.count) {
            return run_tests(query, tags, 0);
        }
        terms |= query->terms_by_tag.items[id];
    }
    return query->terms_by_tag.count ? query->verdict_by_terms[terms] : run_tests(query, tags, 0);
}

bool trp_tag_query_matches(const TrpTagQuery *query, const TrpTags *tags) {
    if (!query) {
        return false;
    }
    return tags->count - 1 < 8 &&
                   query->terms_by_tag.count >= trp_observe(query->dictionary->entries.count)
               ? query->verdict_by_terms[terms_of(query, trp_tag_block_(tags->items, tags->count))]
               : matches_slowly(query, tags);
}

/* ---- Shared queries ---- */

void trp_shared_queries_roll_back(TrpTagDictionary *dictionary) {
    for (uint32_t i = 0; i < dictionary->shared_queries.capacity; i++) {
        const TrpMapEntry *entry = &dictionary->shared_queries.entries[i];
        TrpTagQuery *query = entry->key ? entry->pointer : NULL;
        if (query && query->terms_by_tag.count > dictionary->entries.count) {
            query->terms_by_tag.count = dictionary->entries.count;
        }
    }
}

void trp_shared_queries_free(TrpTagDictionary *dictionary) {
    for (uint32_t i = 0; i < dictionary->shared_queries.capacity; i++) {
        const TrpMapEntry *entry = &dictionary->shared_queries.entries[i];
        trp_tag_query_destroy(entry->key ? entry->pointer : NULL);
    }
    trp_map_free(&dictionary->allocator, &dictionary->shared_queries);
}
