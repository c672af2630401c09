/* Prefabs that are older than their sources: after merges, and after edits by hand. */
#include "tiled_level.h"

#include <stdio.h>
#include <troupe/import_tags.h>
#include <troupe/merge.h>

/* Objects have no ids here, so only the earlier prefab can tell which is which. */
#define BASE "<object name='a' x='1'/><object name='b' x='2'/>"

static const char *prefab_path(Level *level) {
    return scratch_path(&level->scratch, "Level.prefab");
}

static void draw(Level *level, const char *objects) {
    TrpBuffer map = {0};
    trp_buffer_format(&map, OBJECTS("%s"), objects);
    scratch_write(&level->scratch, "level.tmx", map.data);
    trp_buffer_free(&map);
}

static const char *import(Level *level, const char *earlier, const char *objects) {
    draw(level, objects);
    TrpImportOptions options = {probe_file_options(&level->probe),
                                .output = scratch_write(&level->scratch, "Level.prefab", earlier)};
    TrpDocument *prefab =
        trp_import_tiled(scratch_path(&level->scratch, "level.tmx"), NULL, &options);
    assert_true(prefab && trp_import_save(prefab, options.output));
    trp_document_free(prefab);
    return scratch_read(&level->scratch, "Level.prefab");
}

static TrpMergeResult import_and_merge(Level *level, const char *ours, const char *theirs) {
    const char *base = import(level, "", BASE), *their_text = import(level, base, theirs);
    import(level, base, ours);
    return trp_merge_files(scratch_write(&level->scratch, "base", base), prefab_path(level),
                           scratch_write(&level->scratch, "theirs", their_text),
                           &(TrpFileOptions){.log = probe_log(&level->probe)});
}

static bool is_current(Level *level) {
    TrpFileOptions options = probe_file_options(&level->probe);
    probe_clear(&level->probe);
    return trp_import_check(NULL, level->scratch.folder, &options);
}

static bool update(Level *level, Probe *probe) {
    TrpFileOptions options = probe_file_options(probe);
    TrpBuffer written = {0};
    bool ok = trp_import_update(NULL, prefab_path(level), &options, &written);
    assert_string_equal(trp_buffer_text(&written), ok ? prefab_path(level) : "");
    trp_buffer_free(&written);
    return ok;
}

TEST(two_imports_merge_into_one_that_is_current) {
    Level level;
    level_start(&level);
    assert_int_equal(import_and_merge(&level, "<object name='a' x='5'/><object name='b' x='2'/>",
                                      "<object name='a' x='1'/><object name='b' x='6'/>"),
                     TRP_MERGE_CLEAN);
    assert_false(is_current(&level));
    assert_reported(&level.probe, TRP_STALE_IMPORT);
    draw(&level, "<object name='a' x='5'/><object name='b' x='6'/>");
    assert_true(is_current(&level));
    assert_int_equal(level.probe.count, 0);
    level_end(&level);
}

static Level conflicted;

/* A run that fails leaves the conflicts for the next. */
static bool update_conflicts(Probe *probe) {
    const char *before = scratch_read(&conflicted.scratch, "Level.prefab");
    bool ok = update(&conflicted, probe);
    const char *after = scratch_read(&conflicted.scratch, "Level.prefab");
    if (ok) {
        assert_contains(after, "id=\"o1\" name=\"a\"");
        assert_contains(after, "id=\"o2\" name=\"b\"");
        assert_contains(after, "id=\"o3\" name=\"c\"");
        assert_true(is_current(&conflicted));
        scratch_write(&conflicted.scratch, "Level.prefab", before);
    } else {
        assert_string_equal(after, before);
    }
    return ok;
}

TEST(an_import_over_conflicts_keeps_the_ids_of_both_sides_or_memory_runs_out) {
    level_start(&conflicted);
    assert_int_equal(
        import_and_merge(&conflicted, "<object name='a' x='1'/>",
                         "<object name='a' x='1'/><object name='b' x='6'/><object name='c'/>"),
        TRP_MERGE_HAS_CONFLICTS);
    draw(&conflicted, "<object name='c'/><object name='b' x='7'/><object name='a' x='1'/>");
    fail_each_allocation(update_conflicts);
    level_end(&conflicted);
}

TEST(an_edit_by_hand_is_not_staleness_and_is_never_lost) {
    Level level;
    level_start(&level);
    const char *text = import(&level, "", BASE);
    TrpBuffer edited = {0};
    trp_buffer_format(&edited, "%.*s<actor id='mine' class='Actor'/></prefab>",
                      (int)(strstr(text, "</prefab>") - text), text);
    scratch_write(&level.scratch, "Level.prefab", edited.data);
    assert_true(is_current(&level));
    draw(&level, "");
    assert_false(is_current(&level));
    assert_false(update(&level, &level.probe));
    assert_reported(&level.probe, TRP_EDITED_BY_HAND);
    assert_string_equal(scratch_read(&level.scratch, "Level.prefab"), edited.data);

    scratch_delete(&level.scratch, "level.tmx");
    assert_true(is_current(&level));
    assert_int_equal(assert_reported(&level.probe, TRP_STALE_IMPORT)->severity, TRP_NOTE);
    trp_buffer_free(&edited);
    level_end(&level);
}

TEST(a_file_of_tags_is_stale_once_its_source_lists_others) {
    Level level;
    level_start(&level);
    const char *source =
        scratch_write(&level.scratch, "tags.ini", "+GameplayTagList=(Tag=\"Fire\")\n");
    TrpImportOptions options = {probe_file_options(&level.probe),
                                .output = scratch_path(&level.scratch, "game.tags")};
    TrpDocument *tags = trp_import_unreal_tags(source, &options);
    assert_true(tags && trp_import_save(tags, options.output));
    trp_document_free(tags);
    assert_true(is_current(&level));
    scratch_write(&level.scratch, "tags.ini", "+GameplayTagList=(Tag=\"Ice\")\n");
    assert_false(is_current(&level));
    assert_reported(&level.probe, TRP_STALE_IMPORT);
    TrpBuffer written = {0};
    assert_true(trp_import_update(NULL, level.scratch.folder, &options.files, &written));
    trp_buffer_free(&written);
    assert_contains(scratch_read(&level.scratch, "game.tags"), "Ice");
    assert_true(is_current(&level));
    level_end(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_imports_merge_into_one_that_is_current),
        cmocka_unit_test(an_import_over_conflicts_keeps_the_ids_of_both_sides_or_memory_runs_out),
        cmocka_unit_test(an_edit_by_hand_is_not_staleness_and_is_never_lost),
        cmocka_unit_test(a_file_of_tags_is_stale_once_its_source_lists_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
