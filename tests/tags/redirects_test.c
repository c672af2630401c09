/* Redirects: chains, loops and undeclared targets. */
#include "fixture.h"
#include "tags/dictionary.h"

#include <stdio.h>

static void redirect(Fixture *f, const char *from, const char *to, uint32_t line) {
    assert_true(trp_tag_redirect(f->dictionary, from, to, AT_LINE(line)));
}

TEST(redirects_chain_in_any_order) {
    Fixture f;
    fixture_open(&f);
    redirect(&f, "Older", "old", 1);
    redirect(&f, "Oldest", "Older", 2);
    redirect(&f, "Old", "New.Name", 3);
    redirect(&f, "OLD", "new.name", 4);
    TrpTag tag = declare(&f, "New.Name");
    assert_int_equal(trp_tag_find(f.dictionary, "oldest").id, tag.id);
    assert_true(trp_tag_check_redirects(f.dictionary));
    assert_int_equal(trp_tag_find(f.dictionary, "oldest").id, tag.id);
    assert_int_equal(trp_tag_find(f.dictionary, "Old.Child").id, 0);
    assert_int_equal(trp_tag_count(f.dictionary), 2);
    assert_int_equal(trp_tag_redirect_count(f.dictionary), 3);
    assert_string_equal(trp_tag_redirect_at(f.dictionary, 1).from, "Oldest");
    assert_string_equal(trp_tag_redirect_at(f.dictionary, 1).to, "Older");
    assert_null(trp_tag_redirect_at(f.dictionary, 3).from);
    assert_quiet(&f.probe);
    fixture_close(&f);
}

TEST(a_loop_is_one_error_that_lists_it) {
    Fixture f;
    fixture_open(&f);
    redirect(&f, "Into", "A", 1);
    redirect(&f, "A", "B", 2);
    redirect(&f, "B", "C", 3);
    redirect(&f, "C", "a", 4);
    redirect(&f, "Also", "B", 5);
    assert_int_equal(trp_tag_find(f.dictionary, "Into").id, 0);
    assert_false(trp_tag_check_redirects(f.dictionary));
    assert_int_equal(f.probe.count, 1);
    assert_int_equal(assert_reported(&f.probe, TRP_CYCLE)->line, 2);
    assert_contains(assert_reported(&f.probe, TRP_CYCLE)->message, "A -> B -> C -> A");
    redirect(&f, "Self", "self", 6);
    assert_false(trp_tag_check_redirects(f.dictionary));
    fixture_close(&f);
}

TEST(an_undeclared_target_is_kept_with_one_warning) {
    Fixture f;
    fixture_open(&f);
    redirect(&f, "Older", "Old", 1);
    redirect(&f, "Old", "Missing", 2);
    assert_true(trp_tag_check_redirects(f.dictionary));
    assert_true(trp_tag_check_redirects(f.dictionary));
    assert_int_equal(f.probe.warnings, 1);
    assert_int_equal(assert_reported(&f.probe, TRP_UNKNOWN_TAG)->line, 2);
    assert_int_equal(trp_tag_require(f.dictionary, "Older", TRP_ERROR, AT_LINE(3)).id, 0);
    assert_int_equal(f.probe.errors, 1);
    TrpTag late = declare(&f, "Missing");
    assert_int_equal(trp_tag_find(f.dictionary, "Older").id, late.id);
    fixture_close(&f);
}

TEST(contradictions_are_reported) {
    Fixture f;
    fixture_open(&f);
    TrpTag tag = declare(&f, "New");
    declare(&f, "Old");
    redirect(&f, "Old", "New", 1);
    assert_true(trp_tag_check_redirects(f.dictionary));
    assert_int_equal(assert_reported(&f.probe, TRP_DUPLICATE_NAME)->severity, TRP_WARNING);
    assert_int_equal(trp_tag_find(f.dictionary, "Old").id, tag.id);
    probe_clear(&f.probe);
    assert_false(trp_tag_redirect(f.dictionary, "Old", "Other", AT_LINE(2)));
    assert_contains(assert_reported(&f.probe, TRP_DUPLICATE_NAME)->message, "game.tags:1");
    assert_false(trp_tag_redirect(f.dictionary, "Fine", "Not..Fine", AT_LINE(3)));
    assert_int_equal(assert_reported(&f.probe, TRP_BAD_TAG)->line, 3);
    assert_int_equal(trp_tag_redirect_count(f.dictionary), 1);
    fixture_close(&f);
}

TEST(rolling_back_a_loop_restores_earlier_redirects) {
    Fixture f;
    fixture_open(&f);
    TrpTag tag = declare(&f, "New");
    redirect(&f, "Old", "New", 1);
    assert_true(trp_tag_check_redirects(f.dictionary));
    redirect(&f, "Older", "Old", 2);
    TrpTagMark mark = trp_tag_dictionary_mark(f.dictionary);
    redirect(&f, "New", "Older", 3);
    assert_false(trp_tag_check_redirects(f.dictionary));
    trp_tag_dictionary_roll_back(f.dictionary, mark);
    assert_int_equal(trp_tag_redirect_count(f.dictionary), 2);
    assert_int_equal(trp_tag_find(f.dictionary, "Older").id, tag.id);
    assert_true(trp_tag_check_redirects(f.dictionary));
    fixture_close(&f);
}

TEST(a_very_long_chain_resolves_from_every_link) {
    enum { LINKS = 100000 };
    Fixture f;
    fixture_open(&f);
    char from[16], to[16];
    for (int i = 0; i < LINKS; i++) {
        snprintf(from, sizeof from, "T%d", i);
        snprintf(to, sizeof to, "T%d", i + 1);
        redirect(&f, from, to, 1);
    }
    TrpTag end = declare(&f, to);
    assert_true(trp_tag_check_redirects(f.dictionary));
    for (uint32_t i = 0; i < LINKS; i++) {
        const char *name = trp_tag_redirect_at(f.dictionary, i).from;
        assert_int_equal(trp_tag_find(f.dictionary, name).id, end.id);
    }
    redirect(&f, to, "T0", 2);
    assert_false(trp_tag_check_redirects(f.dictionary));
    fixture_close(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(redirects_chain_in_any_order),
        cmocka_unit_test(a_loop_is_one_error_that_lists_it),
        cmocka_unit_test(an_undeclared_target_is_kept_with_one_warning),
        cmocka_unit_test(contradictions_are_reported),
        cmocka_unit_test(rolling_back_a_loop_restores_earlier_redirects),
        cmocka_unit_test(a_very_long_chain_resolves_from_every_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
