/* Files as git hands them over: with any line ends, cut off, or with an earlier merge's markers. */
#include "merging.h"

#include "files/utf16.h"

#include <stdio.h>

#define LINE(name, value) "  <set name=\"" #name "\" value=\"" #value "\"/>\n"
#define FILE_OF(lines) "<scene>\n" lines "</scene>\n"
#define LEVEL(a, b, c) FILE_OF(a "  <!---->\n" b "  <!-- -->\n" c)
#define CONFLICT(ours, theirs) "<<<<<<< ours\n" ours "=======\n" theirs ">>>>>>> theirs\n"
#define MARK "\xEF\xBB\xBF"

typedef struct Run {
    Probe *probe;
    size_t marker_size;
    TrpBuffer texts[3]; /* base, ours and theirs */
    char merged[1000];
} Run;

/* Frees the texts. */
static TrpMergeResult merge_buffers(Run *run) {
    static const char *const names[] = {"base", "ours", "theirs"};
    Scratch scratch = scratch_create();
    const char *paths[3];
    for (size_t i = 0; i < 3; i++) {
        paths[i] = scratch_write_bytes(&scratch, names[i], trp_buffer_text(&run->texts[i]),
                                       run->texts[i].length);
        trp_buffer_free(&run->texts[i]);
    }
    TrpMergeOptions options = {probe_file_options(run->probe), "level.scene", run->marker_size};
    TrpMergeResult result = trp_merge_files_with(paths[0], paths[1], paths[2], &options);
    snprintf(run->merged, sizeof run->merged, "%s", scratch_read(&scratch, "ours"));
    scratch_remove(&scratch);
    assert_int_equal(run->probe->bytes, 0);
    return result;
}

static TrpMergeResult merge(Run *run, const char *base, const char *ours, const char *theirs) {
    const char *texts[] = {base, ours, theirs};
    for (size_t i = 0; i < 3; i++) {
        trp_buffer_append_text(&run->texts[i], texts[i]);
    }
    return merge_buffers(run);
}

static void assert_gives(const char *base, const char *ours, const char *theirs,
                         const char *wanted) {
    Probe probe = {0};
    Run run = {.probe = &probe};
    TrpMergeResult result = merge(&run, base, ours, theirs);
    assert_string_equal(run.merged, wanted);
    assert_int_equal(result, strstr(wanted, "<<<<<<<") ? TRP_MERGE_HAS_CONFLICTS : TRP_MERGE_CLEAN);
    if (result == TRP_MERGE_CLEAN) {
        assert_quiet(&probe);
    } else {
        assert_string_equal(assert_reported(&probe, TRP_MERGE_CONFLICT)->file, "level.scene");
    }
}

TEST(line_ends_and_a_byte_order_mark_are_kept) {
    assert_gives("<a x='1'/>\r\n", "<a x='2'/>\r\n", "<a x='1'><!--1\r\n2--></a>\r\n",
                 "<a x=\"2\"> <!--1\r\n2-->\r\n</a>\r\n");
    assert_gives(MARK "<a x='1'/>\r", MARK "<a x='2'/>\r", MARK "<a x='1' y='1'/>\r",
                 MARK "<a x=\"2\" y=\"1\"/>\r");
    assert_gives("", "<a>\r\n<b x='1' id='b'/></a>", "<a>\n<b x='2' id='b'/></a>",
                 "<a>\r\n<<<<<<< ours\r\n  <b x=\"1\" id=\"b\"/>\r\n=======\r\n"
                 "  <b x=\"2\" id=\"b\"/>\r\n>>>>>>> theirs\r\n</a>\r\n");
}

TEST(a_change_of_line_ends_merges_like_any_other) {
    assert_gives("<a/>\n", "<a x='1'/>\n", MARK "<a/>\r\n", MARK "<a x=\"1\"/>\r\n");
    assert_gives(MARK "<a/>\r\n", "<a/>\n", MARK "<a x='1'/>\r\n", "<a x=\"1\"/>\n");
}

/* In the text, '#' stands for U+4E0A, one of whose bytes is a line feed. */
static TrpBuffer utf16(const char *text) {
    TrpBuffer bytes = {0};
    trp_buffer_append_text(&bytes, "\xFF\xFE");
    for (; *text; text++) {
        trp_buffer_append(&bytes, *text == '#' ? "\x0A\x4E" : (char[]){*text, 0}, 2);
    }
    return bytes;
}

/* A C library for cross-compiling may come without its converters. */
static bool platform_decodes_utf16(void) {
    TrpBuffer text = utf16("a");
    bool done = trp_utf16_to_utf8(&text);
    trp_buffer_free(&text);
    return done;
}

TEST(utf16_becomes_utf8_even_if_it_was_cut_off) {
    if (!platform_decodes_utf16()) {
        skip();
    }
    Probe probe = {0};
    Run run = {.probe = &probe,
               .texts = {utf16("<a/>\r\n"), utf16("<a x='#'/>\r\n"), utf16("<a y='1'/>\r\n")}};
    assert_int_equal(merge_buffers(&run), TRP_MERGE_CLEAN);
    assert_string_equal(run.merged, "<a x=\"\xE4\xB8\x8A\" y=\"1\"/>\r\n");

    run = (Run){.probe = &probe, .texts = {utf16("<a/>"), utf16("<a>\n</a>"), utf16("<a>\n<b x")}};
    run.texts[2].length--;
    assert_int_equal(merge_buffers(&run), TRP_MERGE_HAS_CONFLICTS);
    assert_string_equal(run.merged, MARK "<a>\n" CONFLICT("</a>\n", "<b \n"));
}

TEST(markers_have_the_size_that_git_asks_for) {
    Probe probe = {0};
    Run run = {.probe = &probe, .marker_size = 3};
    merge(&run, FILE_OF(LINE(a, 1)), FILE_OF(LINE(a, 2)), FILE_OF(LINE(a, 3)));
    assert_string_equal(run.merged,
                        FILE_OF("<<< ours\n" LINE(a, 2) "===\n" LINE(a, 3) ">>> theirs\n"));
}

TEST(a_side_that_cannot_be_read_leaves_both_between_markers) {
    const char *base = LEVEL(LINE(a, 1), LINE(b, 1), LINE(c, 1));
    assert_gives(base, base, "<scene>\n" LINE(a, 2) "  <!---->\n",
                 "<scene>\n" CONFLICT(LINE(a, 1), LINE(a, 2)) "  <!---->\n" CONFLICT(
                     LINE(b, 1) "  <!-- -->\n" LINE(c, 1) "</scene>\n", ""));
    assert_gives(base, "", "<scene/>", CONFLICT("", "<scene/>\n"));
    assert_gives(base, "<scene/>", "<scene version='2'/>",
                 CONFLICT("<scene/>\n", "<scene version='2'/>\n"));
    assert_gives(base, FILE_OF(CONFLICT(LINE(a, 1), LINE(a, 2))), FILE_OF(""),
                 FILE_OF("<<<<<<<<< ours\n" CONFLICT(LINE(a, 1),
                                                     LINE(a, 2)) "=========\n>>>>>>>>> theirs\n"));
}

TEST(a_base_that_cannot_be_read_leaves_a_conflict_unless_the_sides_agree) {
    assert_gives("<scene>\n<", FILE_OF(LINE(a, 1)), FILE_OF(LINE(a, 2)),
                 FILE_OF(CONFLICT(LINE(a, 1), LINE(a, 2))));
    assert_gives("<scene>\n<", FILE_OF(LINE(a, 1)), FILE_OF(LINE(a, 1)), FILE_OF(LINE(a, 1)));
}

#define DISPUTED CONFLICT(LINE(a, 1), LINE(a, 2))

TEST(ancestors_that_conflict_do_not_matter_once_both_sides_settled_it_alike) {
    const char *const bases[] = {
        LEVEL(DISPUTED, LINE(b, 1), LINE(c, 1)),
        LEVEL(
            "<<<<<<<<< one\n" LINE(a, 1) "||||||||| old\n=========\n" LINE(a, 2) ">>>>>>>>> two\n",
            LINE(b, 1), LINE(c, 1)),
        LEVEL("<<<<<<<<<\n" DISPUTED "=========\n" LINE(a, 3) ">>>>>>>>>\n", LINE(b, 1),
              LINE(c, 1))};
    for (size_t i = 0; i < TRP_COUNT(bases); i++) {
        assert_gives(bases[i], LEVEL(LINE(a, 2), LINE(b, 5), LINE(c, 1)),
                     LEVEL(LINE(a, 2), LINE(b, 1), ""), LEVEL(LINE(a, 2), LINE(b, 5), ""));
    }
}

TEST(sides_that_settled_it_differently_conflict_again) {
    assert_gives(FILE_OF(DISPUTED LINE(b, 1)), FILE_OF(LINE(a, 1) LINE(b, 5)),
                 FILE_OF(LINE(a, 2) LINE(b, 1) LINE(c, 1)),
                 FILE_OF(DISPUTED LINE(b, 5) LINE(c, 1)));
    assert_gives(FILE_OF(CONFLICT(LINE(a, 2), "") LINE(b, 1)), FILE_OF(LINE(b, 5)),
                 FILE_OF(LINE(a, 2) LINE(b, 1)), FILE_OF(CONFLICT("", LINE(a, 2)) LINE(b, 5)));
    assert_gives(LEVEL(DISPUTED, LINE(b, 1), LINE(c, 1)), LEVEL(LINE(a, 1), LINE(b, 5), LINE(c, 1)),
                 LEVEL(LINE(a, 2), LINE(b, 1), LINE(c, 6)),
                 LEVEL(DISPUTED, LINE(b, 5), LINE(c, 6)));
    assert_gives(LEVEL(CONFLICT("", LINE(a, 2)), LINE(b, 1), ""), LEVEL("", LINE(b, 5), ""),
                 LEVEL(LINE(a, 2), LINE(b, 1), ""),
                 LEVEL(CONFLICT("", LINE(a, 2)), LINE(b, 5), ""));
}

static bool conflicts_over(Probe *probe, const char *base) {
    Run run = {.probe = probe};
    const char *ours = FILE_OF(LINE(a, 1));
    TrpMergeResult result = merge(&run, base, ours, FILE_OF(LINE(a, 2)));
    assert_string_equal(run.merged, result == TRP_MERGE_FAILED ? ours : FILE_OF(DISPUTED));
    return result != TRP_MERGE_FAILED;
}

static bool merge_after_a_dispute(Probe *probe) {
    return conflicts_over(probe, FILE_OF(DISPUTED));
}

static bool merge_by_line(Probe *probe) {
    return conflicts_over(probe, "<scene>\n" LINE(a, 0));
}

TEST(ours_is_left_as_it_was_when_memory_runs_out) {
    fail_each_allocation(merge_after_a_dispute);
    fail_each_allocation(merge_by_line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_a_byte_order_mark_are_kept),
        cmocka_unit_test(a_change_of_line_ends_merges_like_any_other),
        cmocka_unit_test(utf16_becomes_utf8_even_if_it_was_cut_off),
        cmocka_unit_test(markers_have_the_size_that_git_asks_for),
        cmocka_unit_test(a_side_that_cannot_be_read_leaves_both_between_markers),
        cmocka_unit_test(a_base_that_cannot_be_read_leaves_a_conflict_unless_the_sides_agree),
        cmocka_unit_test(ancestors_that_conflict_do_not_matter_once_both_sides_settled_it_alike),
        cmocka_unit_test(sides_that_settled_it_differently_conflict_again),
        cmocka_unit_test(ours_is_left_as_it_was_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
