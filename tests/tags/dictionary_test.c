/* Declaring, finding, matching and rolling back tags. */
#include "fixture.h"
#include "tags/dictionary.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wctype.h>

TRP_DECLARE_TAG(Status_Alive);
TRP_DEFINE_TAG(Status_Alive, "Status.Alive", "Has health left");

TEST(a_tag_implies_its_parents_and_keeps_its_first_spelling) {
    Fixture f;
    fixture_open(&f);
    TrpTag burning = trp_tag_declare(f.dictionary, "Status.Hot.Burning", "Hurts", AT_LINE(1));
    TrpTag hot = trp_tag_parent(f.dictionary, burning), status = trp_tag_parent(f.dictionary, hot);
    assert_int_equal(trp_tag_parent(f.dictionary, status).id, 0);
    assert_int_equal(trp_tag_count(f.dictionary), 3);
    assert_int_equal(trp_tag_at(f.dictionary, 0).id, status.id);
    assert_int_equal(trp_tag_at(f.dictionary, 3).id, 0);
    assert_false(trp_tag_is_explicit(f.dictionary, hot));
    assert_int_equal(declare(&f, "STATUS.hot").id, hot.id);
    assert_true(trp_tag_is_explicit(f.dictionary, hot));
    assert_string_equal(trp_tag_name(f.dictionary, hot), "Status.Hot");
    assert_string_equal(trp_tag_name(f.dictionary, declare(&f, "status.wet")), "Status.wet");
    trp_tag_declare(f.dictionary, "Status.Hot.Burning", "Later", AT_LINE(2));
    assert_string_equal(trp_tag_comment(f.dictionary, burning), "Hurts");
    assert_string_equal(trp_tag_comment(f.dictionary, hot), "");
    assert_string_equal(trp_tag_name(f.dictionary, (TrpTag){0}), "");
    assert_string_equal(trp_tag_name(f.dictionary, (TrpTag){12345}), "");
    assert_quiet(&f.probe);
    fixture_close(&f);
}

TEST(case_is_ignored_in_any_script) {
    static const char *const same[][2] = {{"Two-Handed.Long Sword", "two-handed.LONG SWORD"},
                                          {"Épée.Größe", "éPÉE.GRÖẞE"},
                                          {"Огонь", "оГОНЬ"},
                                          {"ΛΌΓΟΣ", "λόγος"},
                                          {"Ⱥ.𐐀.状態", "ⱥ.𐐨.状態"}};
    Fixture f;
    fixture_open(&f);
    for (size_t i = 0; i < TRP_COUNT(same); i++) {
        TrpTag tag = declare(&f, same[i][0]);
        assert_int_equal(trp_tag_find(f.dictionary, same[i][1]).id, tag.id);
        assert_string_equal(trp_tag_name(f.dictionary, tag), same[i][0]);
    }
    assert_int_equal(trp_tag_find(f.dictionary, "Epee").id, 0);
    fixture_close(&f);
}

TEST(folding_agrees_with_the_c_library) {
    if (!setlocale(LC_CTYPE, "C.UTF-8")) {
        skip();
    }
    /* Later versions of Unicode add pairs past this range. Turkish dotted I has no simple fold. */
    for (uint32_t point = 1; point < 0x1C89; point++) {
        if (point != 0x130) {
            assert_int_equal(trp_fold_case(point), trp_fold_case(towlower(point)));
        }
        assert_true(point == trp_fold_case(point) ||
                    towupper(point) == towupper(trp_fold_case(point)) ||
                    towlower(point) == trp_fold_case(point));
    }
    setlocale(LC_CTYPE, "C");
}

TEST(bad_names_are_refused) {
    static const char *const names[] = {NULL,
                                        "",
                                        ".",
                                        "A.",
                                        ".A",
                                        "A..B",
                                        "A,B",
                                        "A\"B",
                                        "A'B",
                                        "“A”",
                                        "A\xC2\xA0",
                                        "A\xE2\x80\x8B",
                                        " A",
                                        "A .B",
                                        "A\tB",
                                        "A.\xE9",
                                        "\xC0\xAE",
                                        "\x80\x80",
                                        "\xED\xA0\x80",
                                        "\xF4\x90\x80\x80",
                                        "\xE2\x82"};
    Fixture f;
    fixture_open(&f);
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        assert_int_equal(trp_tag_find(f.dictionary, names[i]).id, 0);
        assert_quiet(&f.probe);
        assert_int_equal(trp_tag_declare(f.dictionary, names[i], NULL, AT_LINE(7)).id, 0);
        assert_int_equal(assert_reported(&f.probe, TRP_BAD_TAG)->line, 7);
        assert_int_equal(trp_tag_require(f.dictionary, names[i], TRP_ERROR, AT_LINE(8)).id, 0);
        assert_int_equal(assert_reported(&f.probe, TRP_UNKNOWN_TAG)->line, 8);
        probe_clear(&f.probe);
    }
    assert_int_equal(trp_tag_count(f.dictionary), 0);
    fixture_close(&f);
}

static void assert_past_limit(Fixture *f, const char *name) {
    uint32_t count = trp_tag_count(f->dictionary);
    probe_clear(&f->probe);
    assert_int_equal(trp_tag_declare(f->dictionary, name, NULL, AT_LINE(1)).id, 0);
    assert_reported(&f->probe, TRP_LIMIT_EXCEEDED);
    assert_int_equal(trp_tag_count(f->dictionary), count);
}

TEST(limits_are_reached_and_then_refused) {
    Fixture f;
    fixture_open(&f);
    char name[2 * TRP_MAX_TAG_LENGTH] = {0};
    for (int i = 0; i < TRP_MAX_TAG_LENGTH - 1; i++) {
        name[i] = "Ⱥ"[i % 2]; /* which grows when it is folded */
    }
    name[TRP_MAX_TAG_LENGTH - 1] = 'x';
    declare(&f, name);
    name[TRP_MAX_TAG_LENGTH] = 'x';
    assert_past_limit(&f, name);

    declare(&f, "ⱥ");
    memcpy(name, "Ⱥ.", 3);
    memset(name + 3, 'x', TRP_MAX_TAG_LENGTH - 3);
    name[TRP_MAX_TAG_LENGTH] = '\0';
    TrpTag longest = declare(&f, name);
    assert_int_equal(trp_tag_find(f.dictionary, trp_tag_name(f.dictionary, longest)).id,
                     longest.id);

    memset(name, 0, sizeof name);
    for (int i = 0; i < 2 * TRP_MAX_TAG_PARTS + 1; i++) {
        name[i] = "a."[i % 2];
    }
    assert_past_limit(&f, name);
    TrpTag deepest = declare(&f, name + 2), last = {0};
    while (trp_tag_count(f.dictionary) < TRP_MAX_TAGS - 1) {
        snprintf(name, sizeof name, "Item.%lu", (unsigned long)trp_tag_count(f.dictionary));
        last = declare(&f, name);
    }
    assert_past_limit(&f, "Two.Parts");
    declare(&f, "a.Last");
    assert_past_limit(&f, "More");
    assert_true(trp_tag_matches(f.dictionary, last, declare(&f, "Item")));
    assert_true(trp_tag_matches(f.dictionary, deepest, declare(&f, "a.a")));
    assert_false(trp_tag_matches(f.dictionary, last, deepest));
    trp_tag_require(f.dictionary, "a.Lsat", TRP_ERROR, AT_LINE(1));
    assert_contains(assert_reported(&f.probe, TRP_UNKNOWN_TAG)->message, "'a.Last'");
    fixture_close(&f);
}

TEST(code_declares_its_tags_and_an_unknown_one_is_named) {
    Fixture f;
    fixture_open(&f);
    assert_int_equal(trp_tag_of_native(f.dictionary, &Status_Alive).id, 0);
    assert_contains(assert_reported(&f.probe, TRP_NOT_REGISTERED)->message, "Status.Alive");
    probe_clear(&f.probe);
    TrpTag alive = trp_tag_declare_native(f.dictionary, &Status_Alive);
    assert_int_equal(trp_tag_declare_native(f.dictionary, &Status_Alive).id, alive.id);
    assert_int_equal(trp_tag_of_native(f.dictionary, &Status_Alive).id, alive.id);
    assert_int_equal(trp_tag_require(f.dictionary, "status.alive", TRP_ERROR, AT_LINE(1)).id,
                     alive.id);
    assert_string_equal(trp_tag_comment(f.dictionary, alive), "Has health left");
    assert_quiet(&f.probe);
    assert_int_equal(trp_tag_require(f.dictionary, "Stats.Alive", TRP_WARNING, AT_LINE(4)).id, 0);
    const Recorded *unknown = assert_reported(&f.probe, TRP_UNKNOWN_TAG);
    assert_int_equal(unknown->severity, TRP_WARNING);
    assert_contains(unknown->message, "'Status.Alive'");
    fixture_close(&f);
}

TEST(matching_is_by_whole_leading_parts) {
    Fixture f;
    fixture_open(&f);
    assert_false(trp_tag_matches(f.dictionary, (TrpTag){0}, (TrpTag){0}));
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        declare_random(&f, &seed);
    }
    uint32_t null_index = trp_tag_count(f.dictionary);
    for (uint32_t i = 0; i <= null_index; i++) {
        for (uint32_t j = 0; j <= null_index; j++) {
            TrpTag tag = trp_tag_at(f.dictionary, i), pattern = trp_tag_at(f.dictionary, j);
            assert_int_equal(trp_tag_matches(f.dictionary, tag, pattern),
                             name_matches(&f, tag, pattern, false));
            assert_int_equal(trp_tag_matches_exact(tag, pattern), i == j && i != null_index);
        }
    }
    fixture_close(&f);
}

TEST(rolling_back_undoes_everything_since_the_mark) {
    Fixture f;
    fixture_open(&f);
    TrpTag wet = declare(&f, "Status.Wet"), status = trp_tag_parent(f.dictionary, wet);
    TrpTagMark mark = trp_tag_dictionary_mark(f.dictionary);
    trp_tag_declare(f.dictionary, "Status", "A comment", AT_LINE(1));
    trp_tag_declare_native(f.dictionary, &Status_Alive);
    declare(&f, "status.DEEP.er.still");
    trp_tag_dictionary_roll_back(f.dictionary, mark);

    assert_int_equal(trp_tag_count(f.dictionary), 2);
    assert_true(trp_tag_is_explicit(f.dictionary, wet));
    assert_false(trp_tag_is_explicit(f.dictionary, status));
    assert_string_equal(trp_tag_comment(f.dictionary, status), "");
    assert_int_equal(trp_tag_find(f.dictionary, "Status.Alive").id, 0);
    assert_int_equal(trp_tag_of_native(f.dictionary, &Status_Alive).id, 0);
    assert_false(trp_tag_matches(f.dictionary, declare(&f, "Other"), status));
    assert_string_equal(trp_tag_name(f.dictionary, declare(&f, "Status.Deep")), "Status.Deep");
    fixture_close(&f);
}

static bool declare_some(Probe *probe) {
    TrpTagDictionary *dictionary =
        trp_tag_dictionary_create(probe_allocator(probe), probe_log(probe));
    bool done = dictionary != NULL;
    for (int i = 0; done && i < 20; i++) {
        char name[48];
        snprintf(name, sizeof name, "Group%d.Kind.Tag%d", i / 3, i);
        uint32_t count = trp_tag_count(dictionary);
        done = (i == 9 ? trp_tag_declare_native(dictionary, &Status_Alive)
                       : trp_tag_declare(dictionary, name, name + 1, AT_LINE(1)))
                   .id;
        assert_true(done || trp_tag_count(dictionary) == count);
        done = done && trp_tag_redirect(dictionary, name + 1, name, AT_LINE(1));
    }
    trp_tag_dictionary_destroy(dictionary);
    return done;
}

TEST(running_out_of_memory_leaves_no_half_of_a_tag) {
    fail_each_allocation(declare_some);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tag_implies_its_parents_and_keeps_its_first_spelling),
        cmocka_unit_test(case_is_ignored_in_any_script),
        cmocka_unit_test(folding_agrees_with_the_c_library),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(limits_are_reached_and_then_refused),
        cmocka_unit_test(code_declares_its_tags_and_an_unknown_one_is_named),
        cmocka_unit_test(matching_is_by_whole_leading_parts),
        cmocka_unit_test(rolling_back_undoes_everything_since_the_mark),
        cmocka_unit_test(running_out_of_memory_leaves_no_half_of_a_tag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
