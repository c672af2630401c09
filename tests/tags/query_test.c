/* Queries, built in C and read from text. */
#include "fixture.h"

enum { MOST_STEPS = 512, MOST_DEPTH = 4 };

typedef struct Steps {
    TrpQueryStep items[MOST_STEPS];
    size_t count;
} Steps;

/* Also destroys the query. */
static void assert_text(TrpTagQuery *query, const char *expected) {
    assert_non_null(query);
    TrpBuffer text = {0};
    trp_tag_query_write(query, &text);
    assert_string_equal(trp_buffer_text(&text), expected);
    trp_buffer_free(&text);
    trp_tag_query_destroy(query);
}

TEST(a_query_built_in_c_prints_as_text) {
    Fixture f;
    fixture_open(&f);
    TrpTag enemy = declare(&f, "Enemy"), boss = declare(&f, "Enemy.Boss (final)");
    TrpQueryStep steps[] = {
        TRP_QUERY_ALL(TRP_QUERY_ANY(TRP_QUERY_HAS(boss), TRP_QUERY_EXACT(enemy)),
                      TRP_QUERY_NONE(TRP_QUERY_HAS(declare(&f, "Dead"))))};
    TrpTagQuery *query = trp_tag_query_create(f.dictionary, steps, TRP_COUNT(steps));
    assert_true(trp_tag_query_matches(query, &(TrpTags){.items = &boss, .count = 1}));
    assert_false(trp_tag_query_matches(NULL, &(TrpTags){.items = &boss, .count = 1}));
    assert_text(query, "all(any(\"Enemy.Boss (final)\", exact(Enemy)), none(Dead))");
    fixture_close(&f);
}

TEST(text_is_read_as_people_type_it) {
    static const char *const cases[][2] = {{"  long sword ", "Long Sword"},
                                           {"ALL (\n\t'Long Sword' ,Exact( \"any\" ),none( ) )\r\n",
                                            "all(Long Sword, exact(any), none())"},
                                           {"any(any, Blade)", "any(any, Long Sword)"}};
    Fixture f;
    fixture_open(&f);
    declare(&f, "Long Sword");
    declare(&f, "any");
    assert_true(trp_tag_redirect(f.dictionary, "Blade", "Long Sword", AT_LINE(1)));
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        assert_text(trp_tag_query_parse(f.dictionary, cases[i][0], AT_LINE(1)), cases[i][1]);
    }
    fixture_close(&f);
}

TEST(bad_queries_are_errors) {
    static const char *const texts[] = {
        NULL,      " ",   "all(",    "all(A",       "all(A,)", "all(,A)",      "A)",         "A, A",
        "some(A)", "(A)", "exact()", "exact(A, A)", "\"A",     "all(any() A)", "all() any()"};
    Fixture f;
    fixture_open(&f);
    TrpTag a = declare(&f, "A");
    for (size_t i = 0; i < TRP_COUNT(texts); i++) {
        probe_clear(&f.probe);
        assert_null(trp_tag_query_parse(f.dictionary, texts[i], AT_LINE(9)));
        assert_int_equal(assert_reported(&f.probe, TRP_BAD_QUERY)->line, 9);
    }
    assert_null(trp_tag_query_parse(f.dictionary, "none(B)", AT_LINE(4)));
    assert_int_equal(assert_reported(&f.probe, TRP_UNKNOWN_TAG)->line, 4);
    TrpQueryStep pairs[][2] = {{TRP_QUERY_HAS(a), TRP_QUERY_HAS(a)},
                               {{TRP_STEP_ALL, {0}}, TRP_QUERY_HAS(a)},
                               {{TRP_STEP_ALL, {0}}, {TRP_STEP_HAS, {0}}},
                               {{TRP_STEP_END, {0}}, TRP_QUERY_HAS(a)}};
    for (size_t i = 0; i < TRP_COUNT(pairs); i++) {
        probe_clear(&f.probe);
        assert_null(trp_tag_query_create(f.dictionary, pairs[i], 2));
        assert_reported(&f.probe, TRP_BAD_QUERY);
    }
    assert_null(trp_tag_query_create(f.dictionary, NULL, 0));
    fixture_close(&f);
}

static void add_random_query(Fixture *f, uint64_t *seed, Steps *steps, int depth) {
    TrpQueryStepKind kind = random_below(seed, depth < MOST_DEPTH ? TRP_STEP_END : TRP_STEP_ANY);
    steps->items[steps->count++] = (TrpQueryStep){kind, declare_random(f, seed)};
    if (kind >= TRP_STEP_ANY) {
        for (uint32_t members = random_below(seed, 5); members; members--) {
            add_random_query(f, seed, steps, depth + 1);
        }
        steps->items[steps->count++] = (TrpQueryStep){TRP_STEP_END, {0}};
    }
}

static bool evaluate(const Fixture *f, const TrpQueryStep **at, const TrpTags *tags) {
    TrpQueryStep step = *(*at)++;
    if (step.kind < TRP_STEP_ANY) {
        return some_name_matches(f, tags, step.tag, step.kind == TRP_STEP_EXACT);
    }
    int members = 0, held = 0;
    for (; (*at)->kind != TRP_STEP_END; members++) {
        held += evaluate(f, at, tags);
    }
    ++*at;
    return step.kind == TRP_STEP_ALL ? held == members : (held > 0) == (step.kind == TRP_STEP_ANY);
}

/* The containers declare tags as they go, so some are newer than the query. */
TEST(random_queries_agree_with_a_plain_evaluation_after_a_trip_through_text) {
    Fixture f;
    fixture_open(&f);
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        Steps steps = {0};
        add_random_query(&f, &seed, &steps, 0);
        TrpTagQuery *built = trp_tag_query_create(f.dictionary, steps.items, steps.count);
        TrpBuffer text = {0};
        trp_tag_query_write(built, &text);
        TrpTagQuery *parsed = trp_tag_query_parse(f.dictionary, text.data, AT_LINE(1));
        for (int j = 0; j < 20; j++) {
            TrpTags tags = random_tags(&f, &seed, j % 4 ? 5 : 20);
            const TrpQueryStep *at = steps.items;
            bool expected = evaluate(&f, &at, &tags);
            assert_int_equal(trp_tag_query_matches(built, &tags), expected);
            assert_int_equal(trp_tag_query_matches(parsed, &tags), expected);
            trp_tags_free(&f.allocator, &tags);
        }
        assert_text(parsed, text.data);
        trp_tag_query_destroy(built);
        trp_buffer_free(&text);
    }
    fixture_close(&f);
}

TEST(deep_nesting_needs_no_stack) {
    enum { DEPTH = 200001 };
    Fixture f;
    fixture_open(&f);
    TrpTag a = declare(&f, "A");
    TrpBuffer text = {0};
    for (int i = -DEPTH; i <= DEPTH; i++) {
        trp_buffer_append_text(&text, i < 0 ? "none(" : i > 0 ? ")" : "A");
    }
    TrpTagQuery *query = trp_tag_query_parse(f.dictionary, text.data, AT_LINE(1));
    assert_false(trp_tag_query_matches(query, &(TrpTags){.items = &a, .count = 1}));
    assert_true(trp_tag_query_matches(query, &(TrpTags){0}));
    assert_text(query, text.data);
    trp_buffer_free(&text);
    fixture_close(&f);
}

static bool parse_one(Probe *probe) {
    TrpTagDictionary *dictionary =
        trp_tag_dictionary_create(probe_allocator(probe), probe_log(probe));
    TrpTagQuery *query = NULL;
    if (dictionary && trp_tag_declare(dictionary, "A.B", NULL, AT_LINE(1)).id) {
        query = trp_tag_query_parse(dictionary, "all(A, none(exact(A), any(A.B)))", AT_LINE(1));
    }
    bool parsed = query != NULL;
    trp_tag_query_destroy(query);
    trp_tag_dictionary_destroy(dictionary);
    return parsed;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(parse_one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_built_in_c_prints_as_text),
        cmocka_unit_test(text_is_read_as_people_type_it),
        cmocka_unit_test(bad_queries_are_errors),
        cmocka_unit_test(random_queries_agree_with_a_plain_evaluation_after_a_trip_through_text),
        cmocka_unit_test(deep_nesting_needs_no_stack),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
