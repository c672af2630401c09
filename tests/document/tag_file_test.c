/* Declaring the rows of .tags files. */
#include "support/scratch.h"
#include <troupe/project.h>

static TrpTagDictionary *new_dictionary(Probe *probe) {
    return trp_tag_dictionary_create(probe_allocator(probe), probe_log(probe));
}

static bool declare_text(Probe *probe, TrpTagDictionary *dictionary, const char *text) {
    TrpFileOptions options = probe_file_options(probe);
    TrpDocument *document = trp_document_parse("game.tags", text, strlen(text), &options);
    bool declared = document && trp_tag_file_declare(dictionary, document);
    trp_document_free(document);
    return declared;
}

static bool declare_two_files(Probe *probe) {
    TrpTagDictionary *dictionary = new_dictionary(probe);
    bool declared =
        dictionary &&
        declare_text(probe, dictionary, "<tags><redirect from='Old' to='A.B'/></tags>") &&
        declare_text(
            probe, dictionary,
            "<tags version='1'> <!-- a --> <tag name='A.B' comment='Why'> </tag></tags>") &&
        trp_tag_check_redirects(dictionary);
    if (declared) {
        assert_quiet(probe);
        assert_string_equal(trp_tag_comment(dictionary, trp_tag_find(dictionary, "old")), "Why");
    }
    trp_tag_dictionary_destroy(dictionary);
    return declared;
}

TEST(a_redirect_finds_a_tag_of_a_later_file) {
    fail_each_allocation(declare_two_files);
}

TEST(every_faulty_row_is_reported_with_its_line) {
    static const struct {
        TrpCode code;
        TrpSeverity severity;
        const char *row;
    } rows[] = {
        {TRP_UNKNOWN_MARKUP, TRP_WARNING, "<tags colour='red'>"},
        {TRP_BAD_TAG, TRP_ERROR, "<tag name='A..B'/>"},
        {TRP_BAD_DOCUMENT, TRP_ERROR, "<tag/>"},
        {TRP_BAD_DOCUMENT, TRP_ERROR, "<redirect from='A'/>"},
        {TRP_BAD_DOCUMENT, TRP_ERROR, "<redirect from='A' to=''/>"},
        {TRP_UNKNOWN_MARKUP, TRP_WARNING, "<tga name='A'/>"},
        {TRP_UNKNOWN_MARKUP, TRP_WARNING, "<tag name='B' coment='x'/>"},
        {TRP_UNKNOWN_MARKUP, TRP_WARNING, "<tag name='C'><tag name='D'/></tag>"},
        {TRP_UNKNOWN_MARKUP, TRP_WARNING, "<tag name='E'>F</tag></tags>"},
    };
    TrpBuffer text = {0};
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        trp_buffer_format(&text, "%s\n", rows[i].row);
    }
    Probe probe = {0};
    TrpTagDictionary *dictionary = new_dictionary(&probe);
    assert_false(declare_text(&probe, dictionary, text.data));
    assert_int_equal(probe.count, TRP_COUNT(rows));
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        assert_int_equal(probe.recorded[i].code, rows[i].code);
        assert_int_equal(probe.recorded[i].severity, rows[i].severity);
        assert_int_equal(probe.recorded[i].line, i + 1);
        assert_string_equal(probe.recorded[i].file, "game.tags");
    }
    probe_clear(&probe);
    assert_false(declare_text(&probe, dictionary, "<scene/>"));
    assert_reported(&probe, TRP_BAD_DOCUMENT);
    trp_tag_dictionary_destroy(dictionary);
    trp_buffer_free(&text);
    assert_int_equal(probe.bytes, 0);
}

TEST(too_many_tags_are_one_error) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<tags>");
    for (int i = 0; i < TRP_MAX_TAGS + 100; i++) {
        trp_buffer_format(&text, "<tag name='T%d'/>\n", i);
    }
    trp_buffer_append_text(&text, "</tags>");
    Probe probe = {0};
    TrpTagDictionary *dictionary = new_dictionary(&probe);
    assert_false(declare_text(&probe, dictionary, text.data));
    assert_int_equal(probe.errors, 1);
    assert_int_equal(assert_reported(&probe, TRP_LIMIT_EXCEEDED)->line, TRP_MAX_TAGS + 1);
    trp_tag_dictionary_destroy(dictionary);
    trp_buffer_free(&text);
    assert_int_equal(probe.bytes, 0);
}

TEST(an_editors_schema_attributes_draw_no_warning) {
    Probe probe = {0};
    TrpTagDictionary *dictionary = new_dictionary(&probe);
    assert_true(declare_text(&probe, dictionary,
                             "<tags xmlns='urn:tags' xmlns:xsi='urn:schema' "
                             "xsi:noNamespaceSchemaLocation='troupe.xsd'><tag name='A'/></tags>"));
    assert_quiet(&probe);
    trp_tag_dictionary_destroy(dictionary);
    assert_int_equal(probe.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_redirect_finds_a_tag_of_a_later_file),
        cmocka_unit_test(every_faulty_row_is_reported_with_its_line),
        cmocka_unit_test(too_many_tags_are_one_error),
        cmocka_unit_test(an_editors_schema_attributes_draw_no_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
