/* Which files an import may replace. */
#include "support/scratch.h"

#include <troupe/import.h>

static bool import(Probe *probe, const char *path, const char *name) {
    TrpFileOptions options = probe_file_options(probe);
    TrpDocument *document = trp_document_create("prefab", &options);
    bool ok = document &&
              trp_element_add(document, trp_document_root(document), "actor",
                              TRP_ATTRIBUTES("id", "a", "name", name)) &&
              trp_import_save(document, path);
    trp_document_free(document);
    return ok;
}

/* Imports, changes each `from` in the file to `to`, and gives whether it can be imported again. */
static bool survives_change(const char *from, const char *to) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    const char *path = scratch_path(&scratch, "out");
    assert_true(import(&probe, path, "First"));
    const char *rest = scratch_read(&scratch, "out");
    assert_contains(rest, from);
    TrpBuffer changed = {0};
    for (const char *at; (at = strstr(rest, from)) != NULL; rest = at + strlen(from)) {
        trp_buffer_format(&changed, "%.*s%s", (int)(at - rest), rest, to);
    }
    trp_buffer_append_text(&changed, rest);
    scratch_write(&scratch, "out", changed.data);

    bool replaced = import(&probe, path, "Second");
    assert_contains(scratch_read(&scratch, "out"), replaced ? "Second" : changed.data);
    assert_int_equal(probe.errors, !replaced);
    assert_int_equal(probe_find(&probe, TRP_EDITED_BY_HAND) == NULL, replaced);
    trp_buffer_free(&changed);
    scratch_remove(&scratch);
    assert_int_equal(probe.bytes, 0);
    return replaced;
}

TEST(layout_is_not_an_edit) {
    assert_true(survives_change("\n", "\r\n"));
    assert_true(survives_change("\n  ", "\n\n\t"));
    assert_true(survives_change("<!--", "\xEF\xBB\xBF<!--"));
    assert_true(survives_change("id=\"a\" name=\"First\"", "name='First' id='a'"));
}

TEST(any_other_change_is) {
    assert_false(survives_change("First", "Mine"));
    assert_false(survives_change("</prefab>", "<!-- mine --></prefab>"));
    assert_false(survives_change("</prefab>", "</prefab><!-- mine -->"));
    assert_false(survives_change("</prefab>", "<actor"));
    assert_false(survives_change("Imported", "Mine"));
}

static bool import_twice(Probe *probe) {
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "out", "");
    bool ok = import(probe, path, "First") && import(probe, path, "Second");
    assert_null(probe_find(probe, TRP_EDITED_BY_HAND));
    scratch_remove(&scratch);
    return ok;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(import_twice);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_is_not_an_edit),
        cmocka_unit_test(any_other_change_is),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
