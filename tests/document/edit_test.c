/* Building, changing and comparing documents. */
#include "support/scratch.h"
#include "xml/tree.h"

#include <troupe/document.h>

static TrpDocument *parse(Probe *probe, const char *text) {
    TrpFileOptions options = probe_file_options(probe);
    return trp_document_parse("test.xml", text, strlen(text), &options);
}

static void assert_written(const TrpDocument *document, const char *expected) {
    TrpBuffer text = {0};
    assert_true(trp_document_write(document, &text));
    assert_string_equal(text.data, expected);
    trp_buffer_free(&text);
}

static bool build_and_copy(Probe *probe) {
    TrpFileOptions options = probe_file_options(probe);
    TrpDocument *document = trp_document_create("scene", &options);
    if (!document) {
        return false;
    }
    TrpElement *root = trp_document_root(document);
    TrpElement *actor =
        trp_element_add(document, root, "actor", TRP_ATTRIBUTES("class", "A", "name", NULL));
    trp_element_set(document, actor, "extra", "1");
    trp_element_set(document, actor, "id", "a");
    trp_element_set(document, actor, "class", "<B>");
    trp_element_set(document, actor, "extra", NULL);
    trp_element_set_string(document, trp_element_add(document, actor, "set", NULL), "\x01z");
    trp_element_add_copy(document, actor, actor);
    trp_element_move(document, trp_element_add_comment(document, root, " c "), root, actor);
    trp_element_add_text(document, trp_element_add(document, root, "note", NULL), "a&b");
    TrpDocument *copy = document->failed ? NULL : trp_document_copy(document);
    trp_document_free(document);
    if (copy) {
        assert_written(copy, "<scene>\n"
                             "  <!-- c -->\n"
                             "  <actor id=\"a\" class=\"&lt;B>\">\n"
                             "    <set hex=\"017a\"/>\n"
                             "    <actor id=\"a\" class=\"&lt;B>\">\n"
                             "      <set hex=\"017a\"/>\n"
                             "    </actor>\n"
                             "  </actor>\n"
                             "  <note>a&amp;b</note>\n"
                             "</scene>\n");
    }
    bool ok = copy != NULL;
    trp_document_free(copy);
    return ok;
}

TEST(a_document_is_built_whole_or_fails) {
    fail_each_allocation(build_and_copy);
}

TEST(elements_move_and_detach) {
    Probe probe = {0};
    TrpDocument *document = parse(&probe, "<r><a/><b/><!--of b--><c>x<!---->y</c></r>");
    TrpElement *root = trp_document_root(document), *a = trp_element_child(root, "a");
    TrpElement *b = trp_element_child(root, "b"), *c = trp_element_child(root, "c");
    TrpBuffer text = {0};
    trp_element_text(c, &text);
    assert_string_equal(text.data, "xy");
    trp_buffer_free(&text);
    trp_element_detach(c);
    assert_null(trp_element_child(root, "c"));
    assert_true(trp_element_move(document, b, a, NULL));
    assert_true(trp_element_move(document, b, a, b));
    assert_written(document, "<r>\n  <a>\n    <b/>\n  </a>\n  <!--of b-->\n</r>\n");
    trp_document_free(document);
    assert_int_equal(probe.bytes, 0);
}

static void assert_edit_failed(Probe *probe, TrpDocument *document, bool result, TrpCode code) {
    TrpBuffer text = {0};
    assert_false(result);
    assert_reported(probe, code);
    assert_false(trp_document_write(document, &text));
    document->failed = false;
    assert_written(document, "<r>\n  <a/>\n</r>\n");
    probe_clear(probe);
}

TEST(edits_that_would_break_the_file_are_refused) {
    Probe probe = {0};
    TrpDocument *document = parse(&probe, "<r><a/></r>");
    TrpElement *root = trp_document_root(document), *a = root->first_child;
#define REFUSED(edit, code) assert_edit_failed(&probe, document, edit, code)
    REFUSED(trp_element_move(document, root, a, NULL), TRP_CYCLE);
    REFUSED(trp_element_move(document, a, a, NULL), TRP_CYCLE);
    REFUSED(trp_element_move(document, a, root, root), TRP_BAD_CALL);
    REFUSED(trp_element_set(document, a, "b", "\x01"), TRP_BAD_VALUE);
    REFUSED(trp_element_set(document, a, "b c", ""), TRP_BAD_CALL);
    REFUSED(trp_element_add(document, a, "1", NULL), TRP_BAD_CALL);
    REFUSED(trp_element_add(document, a, "b", TRP_ATTRIBUTES("c", "", "c", "")), TRP_BAD_CALL);
    REFUSED(trp_element_add_comment(document, a, "--><b/><!--"), TRP_BAD_VALUE);
    REFUSED(trp_element_add_text(document, document->top, "x"), TRP_BAD_CALL);
    trp_element_add(document, document->top, "second", NULL);
    assert_false(trp_document_write(document, &(TrpBuffer){0}));
    trp_document_free(document);
    assert_int_equal(probe.bytes, 0);
}

TEST(equality_sees_content_but_not_layout) {
    const char *const different[] = {"<a><b/><c/></a>",   "<a><b><c/></b></a>", "<a><b/></a>",
                                     "<a x='1'><b/></a>", "<a x='2'><b/></a>",  "<a y='1'><b/></a>",
                                     "<a>b</a>",          "<a><!--b--></a>",    "<a x='1' y='2'/>"};
    Probe probe = {0};
    for (size_t i = 0; i < TRP_COUNT(different); i++) {
        for (size_t j = 0; j < TRP_COUNT(different); j++) {
            bool is_last = j + 1 == TRP_COUNT(different);
            TrpDocument *a = parse(&probe, different[i]);
            TrpDocument *b = parse(&probe, is_last ? "\n<a y='2'\n x='1'></a>" : different[j]);
            assert_int_equal(trp_element_equal(a->top, b->top), i == j);
            assert_int_equal(trp_element_hash(a->top) == trp_element_hash(b->top), i == j);
            trp_document_free(a);
            trp_document_free(b);
        }
    }
    assert_int_equal(probe.bytes, 0);
}

TEST(any_string_survives_a_file) {
    static const unsigned char bytes[] = {1,    9,    10,   13,   ' ',  '"',  '&',  'a',
                                          0x7F, 0x80, 0x90, 0xA0, 0xBE, 0xBF, 0xC0, 0xC3,
                                          0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xFF};
    Probe probe = {0};
    TrpBuffer text = {0}, scratch = {0};
    TrpDocument *document = parse(&probe, "<set/>");
    for (uint64_t round = 0, seed = 1; round < 20000; round++) {
        unsigned char string[5] = {0};
        for (uint32_t i = random_below(&seed, 5); i--;) {
            string[i] = bytes[random_below(&seed, TRP_COUNT(bytes))];
        }
        assert_true(trp_element_set_string(document, trp_document_root(document), (char *)string));
        trp_buffer_truncate(&text, 0);
        assert_true(trp_document_write(document, &text));
        TrpDocument *read = parse(&probe, text.data);
        assert_quiet(&probe);
        const char *found;
        assert_true(trp_element_get_string(read, trp_document_root(read), &scratch, &found));
        assert_string_equal(found, (char *)string);
        trp_document_free(read);
    }
    assert_true(trp_text_fits_xml("\t\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80"));
    trp_document_free(document);
    trp_buffer_free(&text);
    trp_buffer_free(&scratch);
    assert_int_equal(probe.bytes, 0);
}

TEST(malformed_hex_is_an_error) {
    Probe probe = {0};
    TrpBuffer scratch = {0};
    TrpDocument *document =
        parse(&probe, "<r>\n<a hex='414'/><a hex='4g'/><a hex='00'/><a hex='41' value='A'/></r>");
    TRP_EACH_CHILD_TAG (child, trp_document_root(document)) {
        const char *text;
        probe_clear(&probe);
        assert_false(trp_element_get_string(document, child, &scratch, &text));
        assert_int_equal(assert_reported(&probe, TRP_BAD_VALUE)->line, 2);
    }
    trp_document_free(document);
    trp_buffer_free(&scratch);
    assert_int_equal(probe.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_is_built_whole_or_fails),
        cmocka_unit_test(elements_move_and_detach),
        cmocka_unit_test(edits_that_would_break_the_file_are_refused),
        cmocka_unit_test(equality_sees_content_but_not_layout),
        cmocka_unit_test(any_string_survives_a_file),
        cmocka_unit_test(malformed_hex_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
