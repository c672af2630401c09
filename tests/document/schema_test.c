/* The table of elements agrees with itself, with the manual, and with what the readers warn of. */
#include "support/scratch.h"
#include "xml/schema.h"

#include <troupe/project.h>

#include <stdio.h>

static void each_row_is_whole(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < TRP_XML_OTHER; kind++) {
        const TrpElementSchema *row = &trp_schema[kind];
        assert_int_equal(trp_kind_of_tag(row->name.text), kind);
        assert_int_equal(strlen(row->name.text), row->name.length);
        assert_true(row->parents);
        assert_int_equal(trp_may_hold(TRP_XML_TOP, kind), kind >= TRP_XML_PROJECT);
    }
}

static bool add_page(void *user, const char *name, bool is_folder) {
    TrpBuffer path = {0}, page = {0};
    trp_buffer_format(&path, TESTS_FOLDER "/../docs/%s", name);
    assert_true(is_folder || trp_file_read(path.data, &page, NULL));
    trp_buffer_append_text(user, trp_buffer_text(&page));
    trp_buffer_free(&path);
    trp_buffer_free(&page);
    return true;
}

/* Whether the attribute is named in one of the manual's tags with that name, or in backquotes. */
static bool mentions(const char *manual, const char *tag, const char *attribute) {
    char start[32], quoted[32], word[32];
    snprintf(start, sizeof start, "<%s", tag);
    snprintf(quoted, sizeof quoted, "`%s", attribute);
    snprintf(word, sizeof word, " %s", attribute);
    for (const char *at = manual; (at = strstr(at, start)) != NULL; at++) {
        const char *found = strstr(at, word);
        if ((found && found < at + strcspn(at, ">")) || strstr(manual, quoted)) {
            return true;
        }
    }
    print_error("the manual lacks <%s %s>\n", tag, attribute);
    return false;
}

static void the_manual_names_each_element_and_attribute(void **state) {
    (void)state;
    TrpBuffer manual = {0};
    bool has_all = trp_folder_list(TESTS_FOLDER "/../docs", add_page, &manual, NULL);
    for (const TrpElementSchema *row = trp_schema; row < trp_schema + TRP_XML_OTHER; row++) {
        for (size_t i = 0; i < TRP_MOST_RANKED && row->attributes[i].length; i++) {
            has_all &= mentions(manual.data, row->name.text, row->attributes[i].text);
        }
        for (size_t i = 0; i < TRP_COUNT(row->options) && row->options[i]; i++) {
            has_all &= mentions(manual.data, row->name.text, row->options[i]);
        }
    }
    trp_buffer_free(&manual);
    assert_true(has_all);
}

static void count_unknown_markup(void *user, const TrpDiagnostic *diagnostic) {
    *(int *)user += diagnostic->code == TRP_UNKNOWN_MARKUP;
}

static int warnings_for(const char *members) {
    int count = 0;
    Scratch scratch = scratch_create();
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<prefab name='A' abstract='true'>%s</prefab>", members);
    scratch_write(&scratch, "a.prefab", text.data);
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){.log = {count_unknown_markup, &count}});
    assert_true(trp_project_open(registry, scratch.folder, NULL));
    assert_true(trp_project_check(registry, NULL));
    trp_registry_destroy(registry);
    trp_buffer_free(&text);
    scratch_remove(&scratch);
    return count;
}

static void misplaced_markup_is_reported_once_wherever_it_stands(void **state) {
    static const char *const cases[] = {
        "<wire from='a.b' to='c.d'/>",
        "<actor id='a' class='Actor'><var name='n' type='int'/></actor>",
        "<actor id='a' class='Actor'/><remove target='a'><set name='enabled'/></remove>",
        ("<event name='e'><parameter name='n' type='int'><var name='v' "
         "type='int'/></parameter></event>"),
        "<var name='n' type='int' tooltop='Hits'/>",
        "<graph><var name='n' type='int' min='0'/></graph>",
        "<graph><note id='n' txet='Hello'/></graph>"};
    (void)state;
    assert_int_equal(warnings_for("<var name='n' type='int' tooltip='Hits' min='0'/>"), 0);
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        assert_int_equal(warnings_for(cases[i]), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_is_whole),
        cmocka_unit_test(the_manual_names_each_element_and_attribute),
        cmocka_unit_test(misplaced_markup_is_reported_once_wherever_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
