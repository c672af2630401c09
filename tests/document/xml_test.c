/* Reading XML, and writing it in the canonical form. */
#include "support/scratch.h"

#include <troupe/document.h>

#include <stdio.h>

static const char canonical[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                "<!-- Above the root -->\n"
                                "\n"
                                "<?editor zoom=2?>\n"
                                "<prefab name=\"Caf\xC3\xA9\" extends=\"Enemy\"> <!-- opens -->\n"
                                "  <set name=\"health\" value=\"040.50\"/> <!-- a --> <!-- b -->\n"
                                "  <set name=\"say\" value=\" &lt;&amp;>&quot;'&#9;&#10;&#13;\"/>\n"
                                "\n"
                                "  <!-- Two\n"
                                "       lines -->\n"
                                "  <actor id=\"a\" class=\"Actor\" zeta=\"1\" alpha=\"2\">\n"
                                "    <audio z=\"1\" a=\"2\">\n"
                                "      <clip>  x &lt; y &amp;&#13;\n ]]&gt;</clip> <!-- c -->\n"
                                "\n"
                                "      <p><b><i>a</i> <i>b</i></b><br/> text</p>\n"
                                "      <space> </space>\n"
                                "      <pre xml:space=\"preserve\"><a/>\n<b/></pre>\n"
                                "\n"
                                "    </audio>\n"
                                "  stray <set name=\"x\"/>\n"
                                "  </actor> <!-- closes -->\n"
                                "</prefab> <!-- root -->\n"
                                "\n"
                                "<!-- Below -->\n";

static bool format(Probe *probe, const char *bytes, size_t length, TrpBuffer *text) {
    TrpFileOptions options = probe_file_options(probe);
    TrpDocument *document = trp_document_parse("test.xml", bytes, length, &options);
    bool ok = document && trp_document_write(document, text);
    trp_document_free(document);
    return ok;
}

static void assert_bytes_format_as(const char *bytes, size_t length, const char *expected) {
    Probe probe = {0};
    TrpBuffer text = {0};
    format(&probe, bytes, length, &text);
    assert_quiet(&probe);
    assert_string_equal(trp_buffer_text(&text), expected);
    trp_buffer_free(&text);
    assert_int_equal(probe.bytes, 0);
}

static void assert_formats_as(const char *text, const char *expected) {
    assert_bytes_format_as(text, strlen(text), expected);
    assert_bytes_format_as(expected, strlen(expected), expected);
}

static void assert_refused(const char *text, TrpCode code, uint32_t line, const char *cause) {
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    assert_null(trp_document_parse("test.xml", text, strlen(text), &options));
    const Recorded *error = assert_reported(&probe, code);
    assert_int_equal(error->line, line);
    assert_string_equal(error->file, "test.xml");
    assert_contains(error->message, cause);
    assert_int_equal(probe.errors, 1);
    assert_int_equal(probe.bytes, 0);
}

TEST(a_canonical_file_keeps_its_bytes) {
    assert_formats_as(canonical, canonical);
}

TEST(layout_and_attribute_order_become_canonical) {
    assert_formats_as("<scene><actor class='A' x='1' name='N' id='a'>\n\n\n\t<set value='1' "
                      "name='b'></set>    <!--c-->\n</actor><actor id='b'>\n</actor></scene>\n\n",
                      "<scene>\n  <actor id=\"a\" name=\"N\" class=\"A\" x=\"1\">\n\n"
                      "    <set name=\"b\" value=\"1\"/> <!--c-->\n  </actor>\n"
                      "  <actor id=\"b\"/>\n</scene>\n");
    assert_formats_as("<a><b><c/></b><d><![CDATA[<&>]]></d></a>",
                      "<a>\n  <b>\n    <c/>\n  </b>\n  <d>&lt;&amp;&gt;</d>\n</a>\n");
    assert_formats_as("<!DOCTYPE map SYSTEM 'map.dtd'><map a='&lt;&#65;'/>",
                      "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map a=\"&lt;A\"/>\n");
    assert_formats_as("<!DOCTYPE\n\nmap PUBLIC 'p' 'q\"'\n\n>\n<map/>",
                      "<!DOCTYPE map PUBLIC \"p\" 'q\"'>\n<map/>\n");
}

/* `canonical` as an editor saves it. `low_byte` is the place of that byte in UTF-16. */
static void assert_saved_form_reads(const char *mark, size_t width, size_t low_byte,
                                    const char *line_end) {
    TrpBuffer plain = {0}, saved = {0};
    trp_buffer_format(&plain, "%s  %s", line_end, line_end);
    for (const char *at = canonical; *at; at++) {
        trp_buffer_append(&plain, *at == '\n' ? line_end : at, *at == '\n' ? strlen(line_end) : 1);
    }
    trp_buffer_append_text(&saved, mark);
    for (const char *at = plain.data; *at; at++) {
        char unit[2] = {0};
        unit[low_byte] = *at;
        if (width == 2 && *at == '\xC3') {
            unit[low_byte] = '\xE9';
            at++;
        }
        trp_buffer_append(&saved, unit, width);
    }
    assert_bytes_format_as(saved.data, saved.length, canonical);
    TrpDocument *document = trp_document_parse(NULL, saved.data, saved.length, NULL);
    assert_int_equal(trp_document_root(document)->line, 7);
    trp_document_free(document);
    trp_buffer_free(&plain);
    trp_buffer_free(&saved);
}

TEST(files_as_people_save_them_read_the_same) {
    assert_saved_form_reads("", 1, 0, "\r\n");
    assert_saved_form_reads("", 1, 0, "\r");
    assert_saved_form_reads("\xEF\xBB\xBF", 1, 0, "\n");
    assert_saved_form_reads("\xFF\xFE", 2, 0, "\r\n");
    assert_saved_form_reads("\xFE\xFF", 2, 1, "\n");
    assert_formats_as("<?xml version='1.0' encoding='ISO-8859-1'?><a b='\xE9'/>",
                      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a b=\"\xC3\xA9\"/>\n");
}

TEST(elements_know_their_position) {
    const char *text =
        "\n  <scene>\r\n\t<actor id='\xC3\xA9'\n/><set a='\xC3\xA9'/> <set/></scene>";
    TrpDocument *document = trp_document_parse(NULL, text, strlen(text), NULL);
    const uint32_t expected[][2] = {{2, 3}, {3, 2}, {4, 3}, {4, 16}};
    const TrpElement *root = trp_document_root(document), *at = root;
    for (size_t i = 0; i < TRP_COUNT(expected); i++, at = trp_element_walk(at, root)) {
        assert_int_equal(at->line, expected[i][0]);
        assert_int_equal(at->column, expected[i][1]);
    }
    assert_null(at);
    trp_document_free(document);
}

/* Some positions are counted by the reader and the rest by expat, so the two must agree. */
TEST(positions_are_right_with_any_line_ends) {
    static const char *const gaps[] = {"", " ", "\t ", "\n", "\n\n  ", "\r\n\t", "\r"};
    static const char *const pieces[] = {"<set/>", "<!--\n-->", "<?p?>", "<set a='\xC3\xA9'\n/>",
                                         "<set a='&#10;\xC3\xA9'/>"};
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        TrpBuffer text = {0};
        size_t starts[20];
        trp_buffer_append_text(&text, round % 3 ? "<scene>" : "\n <scene>");
        for (size_t i = 0; i < TRP_COUNT(starts); i++) {
            trp_buffer_append_text(&text, gaps[random_below(&seed, TRP_COUNT(gaps) - round % 2)]);
            starts[i] = text.length;
            trp_buffer_append_text(&text, pieces[random_below(&seed, TRP_COUNT(pieces))]);
        }
        trp_buffer_append_text(&text, "</scene>");
        TrpDocument *document = trp_document_parse(NULL, text.data, text.length, NULL);
        const TrpElement *element = trp_document_root(document)->first_child;
        uint32_t line = 1, column = 1;
        for (size_t at = 0, i = 0; element; at++) {
            if (at == starts[i]) {
                assert_int_equal(element->line, line);
                assert_int_equal(element->column, column);
                element = element->next;
                i++;
            }
            bool ends =
                text.data[at] == '\n' || (text.data[at] == '\r' && text.data[at + 1] != '\n');
            line += ends;
            column = ends ? 1 : column + (text.data[at] != '\xC3');
        }
        trp_document_free(document);
        trp_buffer_free(&text);
    }
}

TEST(bad_files_are_refused_with_their_cause) {
    assert_refused("", TRP_BAD_XML, 1, "empty");
    assert_refused("\xEF\xBB\xBF \n", TRP_BAD_XML, 2, "empty");
    assert_refused("<scene>\n<a b='caf\xE9'/></scene>", TRP_BAD_XML, 2, "UTF-8");
    assert_refused("<?xml version='1.0' encoding='windows-1252'?><a/>", TRP_BAD_XML, 1, "UTF-8");
    assert_refused("<scene>\n<actor>\n</scene>", TRP_BAD_XML, 3, "<actor>");
    assert_refused("<scene>\n<actor>", TRP_BAD_XML, 2, "<actor>");
    assert_refused("<scene>\n<<<<<<< ours\n</scene>", TRP_BAD_XML, 2, "conflict");
    assert_refused("<scene a='b & c'/>", TRP_BAD_XML, 1, "&amp;");
    assert_refused("<scene/>\n<scene/>", TRP_BAD_XML, 2, "root");
    assert_refused("\n<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>", TRP_BAD_XML, 2, "entity");
    assert_refused("<!DOCTYPE a SYSTEM 'a.dtd'>\n<a>&b;</a>", TRP_BAD_XML, 2, "&b;");
    assert_refused("<!DOCTYPE a SYSTEM 'a.dtd'>\n<a c='&b;'/>", TRP_BAD_XML, 2, "&b;");
}

TEST(only_troupes_roots_have_their_version_checked) {
    assert_refused("\n<scene version='2'><<<", TRP_NEWER_VERSION, 2, "2");
    assert_refused("<save version='1.5'/>", TRP_BAD_DOCUMENT, 1, "1.5");
    assert_refused("<project version='99999999999999999999'/>", TRP_NEWER_VERSION, 1, "999");
    assert_refused("<prefab version='one'/>", TRP_BAD_DOCUMENT, 1, "one");
    assert_refused("<tags version='0'/>", TRP_BAD_DOCUMENT, 1, "0");
    assert_formats_as("<scene version='1'/>", "<scene version=\"1\"/>\n");
    assert_formats_as("<map version='1.10'/>", "<map version=\"1.10\"/>\n");
}

TEST(a_file_cut_at_any_byte_is_refused) {
    size_t whole = (size_t)(strstr(canonical, "</prefab>") - canonical) + strlen("</prefab>");
    for (size_t length = 0; length < whole; length++) {
        Probe probe = {0};
        TrpFileOptions options = probe_file_options(&probe);
        assert_null(trp_document_parse(NULL, canonical, length, &options));
        assert_reported(&probe, TRP_BAD_XML);
        assert_int_equal(probe.bytes, 0);
    }
}

static void repeat(TrpBuffer *text, const char *part, size_t times) {
    while (times--) {
        trp_buffer_append_text(text, part);
    }
}

TEST(depth_is_limited_and_costs_no_more_than_its_size) {
    Probe probe = {0};
    TrpBuffer deep = {0}, text = {0};
    repeat(&deep, "<actor>", TRP_MAX_ELEMENT_DEPTH);
    repeat(&deep, "</actor>", TRP_MAX_ELEMENT_DEPTH);
    assert_true(format(&probe, deep.data, deep.length, &text));
    assert_true(text.length < 300 * (size_t)TRP_MAX_ELEMENT_DEPTH);
    assert_bytes_format_as(text.data, text.length, text.data);

    TrpFileOptions options = probe_file_options(&probe);
    TrpDocument *document = trp_document_parse(NULL, deep.data, deep.length, &options);
    TrpElement *deepest = document->top;
    while (deepest->first_child) {
        deepest = deepest->first_child;
    }
    trp_element_add(document, deepest, "actor", NULL);
    assert_false(trp_document_write(document, &text));
    assert_reported(&probe, TRP_LIMIT_EXCEEDED);
    trp_document_free(document);

    trp_buffer_truncate(&deep, 0);
    repeat(&deep, "<a>", TRP_MAX_ELEMENT_DEPTH + 1);
    assert_refused(deep.data, TRP_LIMIT_EXCEEDED, 1, "deep");
    trp_buffer_free(&deep);
    trp_buffer_free(&text);
    assert_int_equal(probe.bytes, 0);
}

TEST(names_and_attributes_are_limited) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<a>\n<");
    repeat(&text, "b", TRP_MAX_MARKUP_NAME + 1);
    trp_buffer_append_text(&text, "/></a>");
    assert_refused(text.data, TRP_LIMIT_EXCEEDED, 2, "bbb");
    trp_buffer_truncate(&text, strlen("<a>\n<b"));
    for (int i = 0; i <= TRP_MAX_ATTRIBUTES; i++) {
        trp_buffer_format(&text, " a%d=''", i);
    }
    trp_buffer_append_text(&text, "/></a>");
    assert_refused(text.data, TRP_LIMIT_EXCEEDED, 2, "<b>");
    trp_buffer_free(&text);
}

static void add_random_markup(TrpBuffer *text, uint64_t *seed) {
    static const char *const tags[] = {"actor", "set", "other"};
    static const char *const parts[] = {" ",          "\n",      "\n\n\n",       "\t",
                                        "<!-- c -->", "<?p q?>", "word",         "&#13;",
                                        "<item/>",    "<x/>",    "<![CDATA[ ]]>"};
    const char *open[60];
    size_t depth = 0;
    trp_buffer_append_text(text, "<scene>");
    for (size_t step = 0; step < TRP_COUNT(open) || depth; step++) {
        uint32_t choice = random_below(seed, 5);
        if (depth && (choice == 0 || step >= TRP_COUNT(open))) {
            trp_buffer_format(text, "</%s>", open[--depth]);
        } else if (choice == 1) {
            open[depth] = tags[random_below(seed, TRP_COUNT(tags))];
            trp_buffer_format(text, "<%s z='' name='n' id='i'>", open[depth++]);
        } else {
            trp_buffer_append_text(text, parts[random_below(seed, TRP_COUNT(parts))]);
        }
    }
    trp_buffer_append_text(text, "</scene>");
}

TEST(formatting_random_markup_is_idempotent_and_loses_nothing) {
    for (uint64_t round = 0; round < 1000; round++) {
        uint64_t seed = round;
        TrpBuffer messy = {0}, tidy = {0};
        add_random_markup(&messy, &seed);
        TrpDocument *first = trp_document_parse(NULL, messy.data, messy.length, NULL);
        assert_true(trp_document_write(first, &tidy));
        assert_bytes_format_as(tidy.data, tidy.length, tidy.data);
        TrpDocument *second = trp_document_parse(NULL, tidy.data, tidy.length, NULL);
        assert_true(trp_element_equal(first->top, second->top));
        trp_document_free(first);
        trp_document_free(second);
        trp_buffer_free(&messy);
        trp_buffer_free(&tidy);
    }
}

static bool format_canonical(Probe *probe) {
    TrpBuffer text = {.allocator = probe_allocator(probe)};
    bool ok = format(probe, canonical, strlen(canonical), &text);
    assert_string_equal(trp_buffer_text(&text), ok ? canonical : "");
    trp_buffer_free(&text);
    return ok;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(format_canonical);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_canonical_file_keeps_its_bytes),
        cmocka_unit_test(layout_and_attribute_order_become_canonical),
        cmocka_unit_test(files_as_people_save_them_read_the_same),
        cmocka_unit_test(elements_know_their_position),
        cmocka_unit_test(positions_are_right_with_any_line_ends),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
        cmocka_unit_test(only_troupes_roots_have_their_version_checked),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(depth_is_limited_and_costs_no_more_than_its_size),
        cmocka_unit_test(names_and_attributes_are_limited),
        cmocka_unit_test(formatting_random_markup_is_idempotent_and_loses_nothing),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
