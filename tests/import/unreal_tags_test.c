/* Unreal's .ini and .csv tag files. */
#include "support/scratch.h"

#include <troupe/import_tags.h>

#include <jansson.h>
#include <stdio.h>

#define TWO_TAGS \
    "<tags>\n  <tag name=\"A.B\" comment=\"x, &quot;y&quot;; z\"/>\n" \
    "  <tag name=\"Épée.𐐀\"/>\n</tags>\n"

static int read_bytes(void *user, const char *path, TrpBuffer *bytes) {
    (void)path;
    const TrpBuffer *content = user;
    trp_buffer_append(bytes, content->data, content->length);
    return 0;
}

static TrpFileOptions serving(Probe *probe, TrpBuffer *content) {
    return (TrpFileOptions){probe_allocator(probe), probe_log(probe), {read_bytes, NULL, content}};
}

/* Says whether the import succeeded; if so, it must have given `expected`. */
static bool import_bytes(Probe *probe, const char *path, const char *bytes, size_t length,
                         const char *expected) {
    TrpBuffer content = {.data = (char *)bytes, .length = length}, text = {0};
    TrpImportOptions options = {.files = serving(probe, &content)};
    TrpDocument *document = trp_import_unreal_tags(path, &options);
    bool imported = document && trp_document_write(document, &text);
    if (imported && expected) {
        assert_string_equal(text.data, expected);
    }
    trp_document_free(document);
    trp_buffer_free(&text);
    assert_int_equal(probe->bytes, 0);
    return imported;
}

static bool import_text(Probe *probe, const char *path, const char *text, const char *expected) {
    return import_bytes(probe, path, text, strlen(text), expected);
}

static void assert_all_give_two_tags(const char *path, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Probe probe = {0};
        bool imported = import_text(&probe, path, texts[i], TWO_TAGS);
        assert_quiet(&probe);
        assert_true(imported);
    }
}

TEST(ini_files_read_as_people_save_them) {
    static const char *const texts[] = {
        "[/Script/GameplayTags.GameplayTagsSettings]\nInvalidTagCharacters=\"\\\"\\',\"\n"
        "+GameplayTagList=(Tag=\"A.B\",DevComment=\"x, \\\"y\\\"; z\")\n"
        "+GameplayTagList=(Tag=\"Épée.𐐀\",DevComment=\"\")\n",

        "\xEF\xBB\xBFGameplayTagList=(Tag=\"A.B\",DevComment=\"x, \\\"y\\\"; z\")\r\n\r\n"
        ";+GameplayTagList=(Tag=\"Off\",DevComment=\"caf\xE9\")\r[Other]\r"
        "GameplayTagList[1]=(Tag=\"Épée.𐐀\")",

        "  + gameplaytaglist = ( devcomment = \"x, \\\"y\\\"; z\" , TAG = \" A.B \", ) ; why\n"
        "\t.RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag=Épée.𐐀 ) // why\n",

        "+GameplayTagList=(Tag=\"Cleared\")\n!GameplayTagList=ClearArray\n"
        "+GameplayTagList=(Tag=\"Gone\")\n+GameplayTagList=(Tag=\"Gone\")\n"
        "+GameplayTagList=(Tag=\"A.B\",DevComment=\"x, \\\"y\\\"; z\")\n"
        "-GameplayTagList=(Tag=\"Gone\",DevComment=\"\")\n-GameplayTagList=(Tag=\"Épée.𐐀\")\n"
        "+GameplayTagList=(Tag=\"Épée.𐐀\")\n"};
    assert_all_give_two_tags("Tags.ini", texts, TRP_COUNT(texts));
}

TEST(tables_read_as_people_save_them) {
    static const char *const texts[] = {
        "---,Tag,DevComment\n0,\"A.B\",\"x, \"\"y\"\"; z\"\n1,\"Épée.𐐀\",\"\"\n",
        "\xEF\xBB\xBFsep=;\r\n;Tag;DevComment\r\n0;A.B;\"x, \"\"y\"\"; z\"\r\n;;\r\n\r\n1;Épée.𐐀",
        "The \"tags\n\nName\tdev comment\t TAG \t\n#1\tx, \"y\"; z\tA.B\t\n# Tag\n2\t\t Épée.𐐀\n",
        "Tag,Tag,DevComment\na, A.B , \"x, \"\"y\"\"; z\" \nTag,Tag,DevComment\nb,Épée.𐐀,\n"};
    assert_all_give_two_tags("Tags.CSV", texts, TRP_COUNT(texts));
}

static bool import_utf16(Probe *probe, bool big_endian, size_t start, size_t cut) {
    static const uint_least16_t units[] =
        u"\uFEFF,Tag,DevComment\r\n0,A.B,\"x, \"\"y\"\"; z\"\r\n1,Épée.𐐀";
    char bytes[sizeof units];
    for (size_t i = 0; i < sizeof units; i++) {
        bytes[i] = (char)(units[i / 2] >> (i % 2 == big_endian ? 0 : 8));
    }
    return import_bytes(probe, "a.csv", bytes + start, sizeof bytes - 2 - start - cut, TWO_TAGS);
}

TEST(utf16_needs_its_mark_and_all_its_bytes) {
    Probe probe = {0};
    assert_true(import_utf16(&probe, false, 0, 0));
    assert_true(import_utf16(&probe, true, 0, 0));
    assert_quiet(&probe);
    assert_false(import_utf16(&probe, false, 2, 0));
    assert_false(import_utf16(&probe, false, 0, 1));
    assert_false(import_utf16(&probe, true, 0, 2));
    assert_int_equal(probe.errors, 3);
}

TEST(no_row_is_dropped_silently) {
    static const struct {
        const char *path, *text;
        TrpCode code;
        TrpSeverity severity;
        uint32_t line;
    } cases[] = {
        {"a.ini", "\r\n+GameplayTagList=(Tag=\"A..B\")", TRP_BAD_TAG, TRP_WARNING, 2},
        {"a.ini", "\r+GameplayTagList=(Tag=\"A", TRP_BAD_IMPORT, TRP_ERROR, 2},
        {"a.ini", "+GameplayTagList=(Tag=\"A\"", TRP_BAD_IMPORT, TRP_ERROR, 1},
        {"a.ini", "+GameplayTagList=A", TRP_BAD_IMPORT, TRP_ERROR, 1},
        {"a.ini", "+GameplayTagList=(DevComment=\"\")", TRP_BAD_TAG, TRP_WARNING, 1},
        {"a.ini", "+GameplayTagList=(Tag=A,Tag=B)", TRP_BAD_IMPORT, TRP_WARNING, 1},
        {"a.ini", "+GameplayTagList=(Tag=A)+GameplayTagList=(Tag=B)", TRP_BAD_IMPORT, TRP_WARNING,
         1},
        {"a.ini", "\n+GameplayTagList=(Tag=A,DevComment=\xE9)", TRP_BAD_IMPORT, TRP_ERROR, 2},
        {"a.ini", "+GameplayTagRedirects=(OldTagName=A)", TRP_BAD_TAG, TRP_NOTE, 1},
        {"a.ini", "\n+GameplayTagRedirects=(OldTagName=A,NewTagName=a)", TRP_CYCLE, TRP_WARNING, 2},
        {"a.ini", "+GameplayTagRedirects=(OldTagName=A,NewTagName=B)", TRP_UNKNOWN_TAG, TRP_WARNING,
         1},
        {"a.ini", "+GameplayTagLsit=(Tag=A)", TRP_BAD_IMPORT, TRP_WARNING, 1},
        {"a.ini", "(Tag=A,DevComment=B)", TRP_BAD_IMPORT, TRP_WARNING, 1},
        {"a.ini", "[Section]+GameplayTagList=(Tag=A)", TRP_BAD_IMPORT, TRP_WARNING, 1},
        {"a.ini", "+GameplayTagList=(Tag=A,Comment=B)", TRP_BAD_IMPORT, TRP_WARNING, 1},
        {"a.ini", "+GameplayTagTableList=/Game/Tags.Tags", TRP_BAD_IMPORT, TRP_NOTE, 1},
        {"a.ini", "", TRP_BAD_IMPORT, TRP_WARNING, 0},
        {"a.csv", "0,A.B,", TRP_BAD_IMPORT, TRP_ERROR, 1},
        {"a.csv", "0,A.B,\n,Tag,DevComment\n1,A.C,", TRP_BAD_IMPORT, TRP_NOTE, 1},
        {"a.csv", ",Tag,Tag", TRP_BAD_IMPORT, TRP_ERROR, 1},
        {"a.csv", ",Tag,DevComment\n0,A,\"x\ny\"\n1,,z", TRP_BAD_TAG, TRP_WARNING, 4},
        {"a.csv", ",Tag,DevComment\n0,A,x, y", TRP_BAD_IMPORT, TRP_ERROR, 2},
        {"a.csv", ",Tag,DevComment\n0,A,\"x\n1,B,\"y\"", TRP_BAD_IMPORT, TRP_ERROR, 2},
        {"a.csv", ",Tag,DevComment\n0,A,\"x", TRP_BAD_IMPORT, TRP_ERROR, 2},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Probe probe = {0};
        bool imported = import_text(&probe, cases[i].path, cases[i].text, NULL);
        const Recorded *first = assert_reported(&probe, cases[i].code);
        if (imported == (cases[i].severity == TRP_ERROR) || first->line != cases[i].line ||
            first->severity != cases[i].severity || strcmp(first->file, cases[i].path) != 0) {
            fail_msg("%s gave, on line %u: %s", cases[i].text, first->line, first->message);
        }
    }
}

TEST(a_failed_file_leaves_the_dictionary_as_it_was) {
    Probe probe = {0};
    char text[] = "GameplayTagList=(Tag=A)\nGameplayTagList=(Tag=B\nGameplayTagList=C";
    TrpBuffer content = {.data = text, .length = sizeof text - 1};
    TrpFileOptions options = serving(&probe, &content);
    TrpTagDictionary *dictionary = trp_tag_dictionary_create(options.allocator, options.log);
    assert_false(trp_tag_declare_unreal_file(dictionary, "a.ini", &options));
    assert_int_equal(probe.errors, 2);
    assert_int_equal(trp_tag_count(dictionary), 0);
    trp_tag_dictionary_destroy(dictionary);
    assert_int_equal(probe.bytes, 0);
}

static bool import_both_kinds(Probe *probe) {
    return import_utf16(probe, false, 0, 0) &&
           import_text(probe, "a.ini",
                       "+GameplayTagRedirects=(OldTagName=\"Old\",NewTagName=\"A\")\n"
                       "+GameplayTagList=(Tag=\"A\",DevComment=\"C:\\\\x\\ny\")",
                       "<tags>\n  <redirect from=\"Old\" to=\"A\"/>\n"
                       "  <tag name=\"A\" comment=\"C:\\x&#10;y\"/>\n</tags>\n");
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(import_both_kinds);
}

static void check_real_file(const char *name, const json_t *expected) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", REAL_FOLDER, name);
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    TrpTagDictionary *dictionary = trp_tag_dictionary_create(options.allocator, options.log);
    assert_true(trp_tag_declare_unreal_file(dictionary, path, &options));
    uint32_t explicit_count = 0;
    for (uint32_t i = 0; i < trp_tag_count(dictionary); i++) {
        explicit_count += trp_tag_is_explicit(dictionary, trp_tag_at(dictionary, i));
    }
    assert_int_equal(explicit_count, json_integer_value(json_object_get(expected, "explicit")));
    assert_int_equal(trp_tag_count(dictionary),
                     json_integer_value(json_object_get(expected, "with_parents")));
    assert_int_equal(trp_tag_redirect_count(dictionary),
                     json_integer_value(json_object_get(expected, "redirects")));
    trp_tag_dictionary_destroy(dictionary);
    assert_int_equal(probe.bytes, 0);
}

TEST(real_files_give_their_expected_counts) {
    json_t *all = json_load_file(REAL_FOLDER "/expected.json", 0, NULL), *expected;
    if (!all) {
        skip();
    }
    const char *name;
    int checked = 0;
    json_object_foreach(all, name, expected) {
        if (strncmp(name, "tags/", 5) == 0) {
            check_real_file(name, expected);
            checked++;
        }
    }
    json_decref(all);
    assert_true(checked > 0);
}

#define TAG(name) "+GameplayTagList=(Tag=" name ")\n"
#define REDIRECT(from, to) "+GameplayTagRedirects=(OldTagName=" from ",NewTagName=" to ")\n"

TEST(an_odd_row_costs_only_itself) {
    static const char *const rows[] = {TAG("\"\""),
                                       TAG("None"),
                                       TAG("\" nONE \""),
                                       TAG("\".\""),
                                       TAG("\"it's\""),
                                       TAG("\"a,b\""),
                                       "+GameplayTagList=()\n",
                                       "+GameplayTagList=\n",
                                       TAG("A.B,Extra=(x=1,y=(2))"),
                                       REDIRECT("Gone", "\"\""),
                                       REDIRECT("Gone", "\"None\""),
                                       REDIRECT("none", "A.B"),
                                       REDIRECT("a.b", "A.B"),
                                       REDIRECT("A.B", "Old"),
                                       REDIRECT("Old", "A.B") REDIRECT("OLD", "A")};
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s%s%s", TAG("A.B"), rows[i], REDIRECT("Old", "A.B"));
        Probe probe = {0};
        assert_true(import_text(&probe, "a.ini", text,
                                "<tags>\n  <tag name=\"A.B\"/>\n"
                                "  <redirect from=\"Old\" to=\"A.B\"/>\n</tags>\n"));
        assert_int_equal(probe.count, 1);
        assert_int_equal(probe.errors, 0);
    }
    Probe probe = {0};
    assert_true(import_text(&probe, "a.csv", ",Tag\n0,None\n1,.A . B.\n2,\n3,No_ne",
                            "<tags>\n  <tag name=\"A.B\"/>\n  <tag name=\"No_ne\"/>\n</tags>\n"));
    assert_int_equal(probe.warnings, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ini_files_read_as_people_save_them),
        cmocka_unit_test(tables_read_as_people_save_them),
        cmocka_unit_test(utf16_needs_its_mark_and_all_its_bytes),
        cmocka_unit_test(no_row_is_dropped_silently),
        cmocka_unit_test(a_failed_file_leaves_the_dictionary_as_it_was),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(an_odd_row_costs_only_itself),
        cmocka_unit_test(real_files_give_their_expected_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
