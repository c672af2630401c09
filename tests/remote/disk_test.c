/* The history and saving, while files change, move and vanish on disk; and imported files. */
#include "desk.h"

#include <stdio.h>

#define SCENE "'file':'a.scene',"
#define ACTORS(first, second) \
    "<scene>\n\t<actor class='Actor' id='a' name='" first "'/>\n\n\t<!-- apart -->\n\n" \
    "\t<actor class='Actor' id='b' name='" second "'/>\n</scene>\n"

static const char plain[] = ACTORS("A", "B");

static void rename_a(Desk *desk, const char *file, const char *name) {
    ask(desk, "object.rename", "'file':'%s','address':'a','name':'%s'", file, name);
}

static const char *project(Desk *desk, const char *path) {
    return at(desk, ask(desk, "project.get", ""), path);
}

static void change_on_disk(Desk *desk, const char *file, const char *text) {
    scratch_write(&desk->scratch, file, text);
    desk_scan(desk);
}

static const char *save_one(Desk *desk, const char *file) {
    return at(desk, ask(desk, "project.save", "'file':'%s'", file), "saved.*");
}

TEST(undo_keeps_a_change_on_disk_and_still_reaches_other_files) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain, "b.scene", ACTORS("X", "Y")));
    rename_a(&desk, "b.scene", "Other");
    ask(&desk, "object.rename", SCENE "'address':'a','name':'Mi','gesture':'g'");
    ask(&desk, "object.rename", SCENE "'address':'a','name':'Mine','gesture':'g'");
    save_one(&desk, "a.scene");
    change_on_disk(&desk, "a.scene", ACTORS("Mine", "Theirs"));
    rename_a(&desk, "a.scene", "Later");
    for (int round = 0; round < 2; round++) {
        ask(&desk, "project.undo", "");
        ask(&desk, "project.undo", "");
        assert_string_equal(text_of(&desk, "a.scene"), ACTORS("A", "Theirs"));
        assert_string_equal(project(&desk, "files.*.conflict"), "false false");
        ask(&desk, "project.undo", "");
        assert_string_equal(text_of(&desk, "b.scene"), ACTORS("X", "Y"));
        ask(&desk, "project.redo", "");
        ask(&desk, "project.redo", "");
        assert_string_equal(project(&desk, "files.*.unsaved"), "false true");
        ask(&desk, "project.redo", "");
        assert_string_equal(text_of(&desk, "a.scene"), ACTORS("Later", "Theirs"));
    }
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(an_undo_that_clashes_with_the_disk_makes_a_conflict) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    rename_a(&desk, "a.scene", "Mine");
    ask(&desk, "project.save", "");
    change_on_disk(&desk, "a.scene", ACTORS("Theirs", "B"));
    ask(&desk, "project.undo", "");
    desk_scan(&desk);
    assert_string_equal(text_of(&desk, "a.scene"), plain);
    assert_string_equal(at(&desk, desk_respond(&desk, "project.save", ""), "error.code"), "2");
    desk_close(&desk);
}

TEST(taking_the_disks_version_can_be_undone_after_it_changes_again) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    rename_a(&desk, "a.scene", "Mine");
    change_on_disk(&desk, "a.scene", ACTORS("A", "Second"));
    ask(&desk, "file.reload", "'file':'a.scene'");
    change_on_disk(&desk, "a.scene", ACTORS("A", "Third"));
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "a.scene"), ACTORS("Mine", "B"));
    assert_string_equal(project(&desk, "files.0.conflict"), "true");
    ask(&desk, "project.redo", "");
    desk_scan(&desk);
    assert_string_equal(text_of(&desk, "a.scene"), ACTORS("A", "Third"));
    size_t bytes = 0;
    for (int i = 0; i < 6; i++) {
        change_on_disk(&desk, "a.scene", i % 2 ? plain : ACTORS("B", "A"));
        bytes = i == 1 ? desk.probe.bytes : bytes;
    }
    assert_int_equal(desk.probe.bytes, bytes);
    desk_close(&desk);
}

TEST(a_file_that_was_deleted_is_called_so_and_is_not_dropped_by_mistake) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    rename_a(&desk, "a.scene", "Mine");
    scratch_delete(&desk.scratch, "a.scene");
    json_t *response = desk_respond(&desk, "project.save", "");
    assert_string_equal(at(&desk, response, "error.data.missing.*"), "a.scene");
    assert_contains(at(&desk, response, "error.message"), "deleted");
    assert_string_equal(project(&desk, "files.0.missing"), "true");
    assert_refused(&desk, TRP_READ_FAILED, "file.reload", "'file':'a.scene'");
    ask(&desk, "file.reload", SCENE "'drop':true");
    assert_string_equal(project(&desk, "files"), "[]");
    ask(&desk, "project.undo", "");
    ask(&desk, "project.save", "'overwrite':['a.scene']");
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), ACTORS("Mine", "B"));
    desk_close(&desk);
}

static void move_on_disk(Desk *desk, const char *from, const char *to) {
    scratch_write(&desk->scratch, to, "");
    scratch_rename(&desk->scratch, from, to);
}

TEST(edits_and_their_history_follow_a_file_that_moves) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain, "twin.scene", plain));
    rename_a(&desk, "a.scene", "Mine");
    move_on_disk(&desk, "a.scene", "levels/a.scene");
    move_on_disk(&desk, "twin.scene", "levels/twin.scene");
    desk_scan(&desk);
    assert_string_equal(project(&desk, "files.*.path"), "levels/a.scene levels/twin.scene");
    assert_string_equal(project(&desk, "files.*.unsaved"), "true false");
    assert_string_equal(project(&desk, "files.0.moved_from"), "a.scene");
    move_on_disk(&desk, "levels/a.scene", "first.scene");
    assert_string_equal(at(&desk, ask(&desk, "project.save", ""), "saved.*"), "first.scene");
    assert_string_equal(scratch_read(&desk.scratch, "first.scene"), ACTORS("Mine", "B"));
    assert_string_equal(at(&desk, ask(&desk, "project.undo", ""), "file"), "first.scene");
    assert_string_equal(text_of(&desk, "first.scene"), plain);
    desk_close(&desk);
}

TEST(saving_one_file_saves_what_it_cannot_do_without) {
    Desk desk;
    desk_open(&desk,
              FILES("a.scene", plain, "b.scene", plain, "Old.prefab", "<prefab name='Old'/>"));
    rename_a(&desk, "b.scene", "Unrelated");
    ask(&desk, "file.create", "'kind':'prefab','name':'Base'");
    ask(&desk, "file.create", "'kind':'prefab','name':'Orc','extends':'Base'");
    ask(&desk, "file.create", "'kind':'prefab','name':'Unused'");
    ask(&desk, "tags.add", "'name':'Team.Red'");
    ask(&desk, "object.add", SCENE "'class':'Orc'");
    ask(&desk, "object.set", SCENE "'address':'a','property':'tags','value':['Team']");
    assert_string_equal(save_one(&desk, "a.scene"), "Base.prefab Orc.prefab game.tags a.scene");

    const char *old = at(&desk, ask(&desk, "object.add", SCENE "'class':'Old'"), "address");
    ask(&desk, "object.set",
        "'file':'Old.prefab','address':'.','property':'scale','value':'2 2 2'");
    assert_string_equal(save_one(&desk, "a.scene"), "a.scene");
    ask(&desk, "variable.add", "'file':'Old.prefab','name':'gold','type':'int'");
    ask(&desk, "object.set", SCENE "'address':'%s','property':'gold','value':'3'", old);
    assert_string_equal(save_one(&desk, "a.scene"), "Old.prefab a.scene");

    /* The other way round: the scene on disk would name a variable that is gone. */
    ask(&desk, "object.revert", SCENE "'address':'%s','property':'gold'", old);
    ask(&desk, "variable.remove", "'file':'Old.prefab','name':'gold'");
    assert_string_equal(save_one(&desk, "Old.prefab"), "Old.prefab a.scene");

    /* Leave to overwrite one file is none for those that go with it. */
    ask(&desk, "project.undo", "");
    ask(&desk, "project.undo", "");
    change_on_disk(&desk, "Old.prefab", "<prefab name='Old'/>");
    json_t *response = desk_respond(&desk, "project.save", SCENE "'overwrite':true");
    assert_string_equal(at(&desk, response, "error.data.files.*"), "Old.prefab");
    ask(&desk, "project.save", SCENE "'overwrite':['Old.prefab']");
    assert_int_equal(trp_editor_unsaved(desk.editor), 2);
    desk_close(&desk);
}

TEST(undoing_the_making_of_a_saved_file_removes_it_at_the_next_save) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    ask(&desk, "object.make_prefab", SCENE "'address':'a','name':'Made'");
    ask(&desk, "project.save", "");
    const char *made = scratch_read(&desk.scratch, "Made.prefab");
    ask(&desk, "project.undo", "");
    desk_scan(&desk);
    assert_string_equal(project(&desk, "files.*.path"), "a.scene");
    assert_string_equal(project(&desk, "removed.*"), "Made.prefab");
    assert_non_null(scratch_read(&desk.scratch, "Made.prefab"));
    json_t *result = ask(&desk, "project.save", "'file':'Made.prefab'");
    assert_string_equal(at(&desk, result, "saved.*"), "a.scene");
    assert_string_equal(at(&desk, result, "removed.*"), "Made.prefab");
    assert_null(scratch_read(&desk.scratch, "Made.prefab"));

    ask(&desk, "project.redo", "");
    desk_scan(&desk);
    assert_saved_project_is_sound(&desk);
    assert_string_equal(scratch_read(&desk.scratch, "Made.prefab"), made);

    /* The name is free at once, and someone else's work in the file is not removed unasked. */
    ask(&desk, "project.undo", "");
    ask(&desk, "file.create", "'kind':'prefab','name':'Made'");
    assert_string_equal(project(&desk, "files.*.conflict"), "false false");
    ask(&desk, "project.undo", "");
    change_on_disk(&desk, "Made.prefab", "<prefab name='Made'><!-- theirs --></prefab>");
    assert_string_equal(at(&desk, desk_respond(&desk, "project.save", ""), "error.data.files.*"),
                        "Made.prefab");
    ask(&desk, "file.reload", "'file':'Made.prefab'");
    ask(&desk, "project.undo", "");
    assert_string_equal(at(&desk, desk_respond(&desk, "project.save", ""), "error.code"), "2");
    ask(&desk, "project.redo", "");
    assert_saved_project_is_sound(&desk);
    assert_contains(scratch_read(&desk.scratch, "Made.prefab"), "theirs");
    desk_close(&desk);
}

/* Appends an actor, as someone else's tool would. */
static void add_on_disk(Desk *desk, const char *file, int number) {
    const char *old = scratch_read(&desk->scratch, file), *end = strrchr(old, '<');
    TrpBuffer text = {0};
    trp_buffer_format(&text, "%.*s<actor id='theirs%d' class='Actor'/>\n%s", (int)(end - old), old,
                      number, end);
    scratch_write(&desk->scratch, file, text.data);
    trp_buffer_free(&text);
}

/* No edit here removes an actor, so one that is gone from the disk was overwritten. */
TEST(no_run_of_undos_and_saves_overwrites_a_change_on_disk) {
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        Desk desk;
        desk_open(&desk, FILES("a.scene", plain));
        int added = 0;
        for (int step = 0; step < 60; step++) {
            static const char *const methods[] = {"project.undo",  "project.undo", "project.undo",
                                                  "project.redo",  "project.redo", "project.save",
                                                  "project.save",  "file.reload",  "object.rename",
                                                  "object.rename", "object.add"};
            uint32_t choice = random_below(&seed, TRP_COUNT(methods) + 2);
            if (choice < TRP_COUNT(methods)) {
                desk_respond(&desk, methods[choice],
                             SCENE "'address':'a','class':'Actor','name':'N%d'", step);
            } else {
                add_on_disk(&desk, "a.scene", added++);
            }
            desk_scan(&desk);
            const char *on_disk = scratch_read(&desk.scratch, "a.scene");
            int found = 0;
            for (const char *at = on_disk; (at = strstr(at + 1, "theirs")) != NULL;) {
                found++;
            }
            assert_int_equal(found, added);
            if (!trp_editor_unsaved(desk.editor)) {
                assert_string_equal(text_of(&desk, "a.scene"), on_disk);
            }
        }
        desk_close(&desk);
    }
}

TEST(an_imported_file_is_edited_only_once_it_is_unlinked) {
    Desk desk;
    desk_write(&desk, FILES("a.scene", "<!-- mine --><scene><actor id='h' class='Hut'/></scene>"));
    desk_write_imported(&desk, "Hut.prefab",
                        "<prefab name='Hut'><actor id='a' class='Actor'/></prefab>");
    desk_write_imported(&desk, "game.tags", "<tags><tag name='Theirs'/></tags>");
    desk_start(&desk, (TrpEditorOptions){0});
    assert_string_equal(project(&desk, "files.*.imported"), "true false true");
    assert_refused(&desk, TRP_EDITED_BY_HAND, "object.set",
                   "'file':'Hut.prefab','address':'a','property':'scale','value':'2 2 2'");
    assert_string_equal(detail(&desk, "Hut.prefab", "a", "scale", "value"), "1 1 1");
    ask(&desk, "object.set", SCENE "'address':'h/a','property':'scale','value':'3 3 3'");
    assert_refused(&desk, TRP_EDITED_BY_HAND, "object.apply",
                   SCENE "'address':'h/a','property':'scale','base':'Hut.prefab'");
    ask(&desk, "file.create", "'kind':'prefab','name':'MyHut','extends':'Hut'");
    rename_a(&desk, "MyHut.prefab", "Door");
    ask(&desk, "tags.add", "'name':'Mine'");
    assert_string_equal(at(&desk, ask(&desk, "project.save", ""), "saved.*"),
                        "MyHut.prefab custom.tags a.scene");

    ask(&desk, "file.unlink_import", "'file':'Hut.prefab'");
    rename_a(&desk, "Hut.prefab", "Gate");
    assert_null(strstr(text_of(&desk, "Hut.prefab"), "Imported"));
    assert_saved_project_is_sound(&desk);
    ask(&desk, "project.undo", "");
    ask(&desk, "project.undo", "");
    assert_string_equal(project(&desk, "files.0.imported"), "true");
    desk_close(&desk);
}

TEST(a_rename_rewrites_an_imported_file_which_stays_imported) {
    Desk desk;
    desk_write(&desk,
               FILES("Orc.prefab", "<prefab name='Orc'><var name='hp' type='int'/></prefab>"));
    desk_write_imported(
        &desk, "Map.prefab",
        "<prefab name='Map'><actor id='a' class='Orc'><set name='hp' value='7'/></actor></prefab>");
    desk_start(&desk, (TrpEditorOptions){0});
    ask(&desk, "variable.change", "'file':'Orc.prefab','name':'hp','new_name':'health'");
    assert_string_equal(project(&desk, "files.*.imported"), "true false");
    assert_contains(text_of(&desk, "Map.prefab"), "<set name=\"health\" value=\"7\"/>");
    assert_refused(&desk, TRP_EDITED_BY_HAND, "variable.change",
                   "'file':'Orc.prefab','name':'health','type':'bool','new_name':'alive'");
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_keeps_a_change_on_disk_and_still_reaches_other_files),
        cmocka_unit_test(an_undo_that_clashes_with_the_disk_makes_a_conflict),
        cmocka_unit_test(taking_the_disks_version_can_be_undone_after_it_changes_again),
        cmocka_unit_test(a_file_that_was_deleted_is_called_so_and_is_not_dropped_by_mistake),
        cmocka_unit_test(edits_and_their_history_follow_a_file_that_moves),
        cmocka_unit_test(saving_one_file_saves_what_it_cannot_do_without),
        cmocka_unit_test(undoing_the_making_of_a_saved_file_removes_it_at_the_next_save),
        cmocka_unit_test(no_run_of_undos_and_saves_overwrites_a_change_on_disk),
        cmocka_unit_test(an_imported_file_is_edited_only_once_it_is_unlinked),
        cmocka_unit_test(a_rename_rewrites_an_imported_file_which_stays_imported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
