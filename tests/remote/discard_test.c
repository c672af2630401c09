/* Dropping one file's unsaved edits, when some of them also changed other files. */
#include "desk.h"

#define MINE "'file':'Mine.prefab',"
#define SCENE "'file':'a.scene',"
#define PREFAB(value) \
    "<prefab name='Mine'>\n  <var name='blast' type='float' value='" value "'/>\n</prefab>\n"
#define LEVEL(label) \
    "<scene>\n  <actor id='a' class='Mine'>\n    <set name='blast' value='6'/>\n  </actor>\n" \
    "  <actor id='b' class='Mine' name='" label "'/>\n</scene>\n"

static void open_mines(Desk *desk) {
    desk_open(desk,
              FILES("Mine.prefab", PREFAB("1"), "a.scene", LEVEL("B"), "b.scene", LEVEL("B")));
}

static void rename_blast(Desk *desk) {
    ask(desk, "variable.change", MINE "'name':'blast','new_name':'bang'");
}

static void relabel(Desk *desk) {
    ask(desk, "object.rename", SCENE "'address':'b','name':'Mine too'");
}

static void apply_blast(Desk *desk) {
    ask(desk, "object.apply", SCENE "'address':'a','property':'blast','base':'Mine.prefab'");
}

static void make_champ(Desk *desk) {
    ask(desk, "object.make_prefab", SCENE "'address':'a','name':'Champ'");
}

static const char *unsaved(Desk *desk) {
    return at(desk, ask(desk, "project.get", ""), "files.*.unsaved");
}

/* Checks which other files the refusal names, and then agrees. */
static void discard(Desk *desk, const char *file, const char *reverted, const char *discarded) {
    json_t *error =
        json_object_get(desk_respond(desk, "file.reload", "'file':'%s'", file), "error");
    assert_string_equal(at(desk, error, "code"), "3");
    assert_string_equal(at(desk, error, "data.revert.*"), reverted);
    assert_string_equal(at(desk, error, "data.discard.*"), discarded);
    ask_and_agree(desk, "file.reload", file);
}

static void restart(Desk *desk) {
    trp_editor_stop(desk->editor);
    desk_start(desk, (TrpEditorOptions){0});
}

TEST(discarding_a_new_prefab_gives_the_scene_its_values_back) {
    Desk desk;
    open_mines(&desk);
    make_champ(&desk);
    relabel(&desk);
    const char *made = text_of(&desk, "a.scene");
    discard(&desk, "Champ.prefab", "a.scene", "");
    assert_string_equal(detail(&desk, "a.scene", "a", "blast", "value"), "6");
    assert_null(strstr(text_of(&desk, "a.scene"), "Champ"));
    assert_non_null(strstr(text_of(&desk, "a.scene"), "Mine too"));
    assert_string_equal(trp_history_label(desk.editor, false), "Discard unsaved edits");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "a.scene"), made);
    discard(&desk, "a.scene", "Champ.prefab", "");
    assert_string_equal(unsaved(&desk), "false false false");
    desk_close(&desk);
}

TEST(taking_the_disks_version_takes_a_rename_back_everywhere) {
    Desk desk;
    open_mines(&desk);
    relabel(&desk);
    rename_blast(&desk);
    scratch_write(&desk.scratch, "Mine.prefab", PREFAB("2"));
    discard(&desk, "Mine.prefab", "a.scene b.scene", "");
    assert_string_equal(text_of(&desk, "Mine.prefab"), PREFAB("2"));
    assert_string_equal(text_of(&desk, "a.scene"), LEVEL("Mine too"));
    assert_string_equal(unsaved(&desk), "false true false");
    ask(&desk, "file.reload", "'file':'a.scene'");
    assert_string_equal(unsaved(&desk), "false false false");
    desk_close(&desk);
}

TEST(discarding_a_user_of_a_renamed_variable_takes_the_rename_back) {
    Desk desk;
    open_mines(&desk);
    rename_blast(&desk);
    discard(&desk, "b.scene", "Mine.prefab a.scene", "");
    assert_string_equal(unsaved(&desk), "false false false");
    desk_close(&desk);
}

TEST(a_half_that_was_saved_is_taken_back_too) {
    Desk desk;
    open_mines(&desk);
    apply_blast(&desk);
    ask(&desk, "project.save", "'file':'a.scene'");
    discard(&desk, "Mine.prefab", "a.scene", "");
    assert_string_equal(text_of(&desk, "a.scene"), LEVEL("B"));
    desk_close(&desk);
}

TEST(a_step_that_is_saved_whole_stays) {
    Desk desk;
    open_mines(&desk);
    rename_blast(&desk);
    ask(&desk, "project.save", "");
    relabel(&desk);
    ask(&desk, "object.set", MINE "'address':'.','property':'bang','value':'3'");
    ask(&desk, "file.reload", "'file':'Mine.prefab'");
    assert_string_equal(unsaved(&desk), "false true false");
    desk_close(&desk);
}

TEST(later_edits_that_need_what_is_dropped_go_only_with_consent) {
    Desk desk;
    open_mines(&desk);
    make_champ(&desk);
    ask(&desk, "object.add", "'file':'b.scene','class':'Champ','name':'C','parent':'.'");
    assert_non_null(json_object_get(
        desk_respond(&desk, "file.reload", "'file':'Champ.prefab','revert':['a.scene','b.scene']"),
        "error"));
    discard(&desk, "Champ.prefab", "a.scene", "b.scene");
    assert_string_equal(unsaved(&desk), "false false false");
    desk_close(&desk);
}

TEST(the_undoing_of_a_saved_step_is_discarded_whole) {
    Desk desk;
    open_mines(&desk);
    apply_blast(&desk);
    ask(&desk, "project.save", "");
    ask(&desk, "project.undo", "");
    discard(&desk, "a.scene", "", "Mine.prefab");
    assert_string_equal(detail(&desk, "a.scene", "a", "blast", "value"), "6");
    desk_close(&desk);
}

TEST(edits_from_the_journal_are_discarded_together) {
    const struct {
        void (*edit)(Desk *desk);
        const char *file, *others;
    } cases[] = {{make_champ, "Champ.prefab", "a.scene"},
                 {rename_blast, "Mine.prefab", "a.scene b.scene"},
                 {rename_blast, "a.scene", "Mine.prefab b.scene"},
                 {apply_blast, "Mine.prefab", "a.scene"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Desk desk;
        open_mines(&desk);
        cases[i].edit(&desk);
        restart(&desk);
        discard(&desk, cases[i].file, "", cases[i].others);
        assert_string_equal(unsaved(&desk), "false false false");
        desk_close(&desk);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discarding_a_new_prefab_gives_the_scene_its_values_back),
        cmocka_unit_test(taking_the_disks_version_takes_a_rename_back_everywhere),
        cmocka_unit_test(discarding_a_user_of_a_renamed_variable_takes_the_rename_back),
        cmocka_unit_test(a_half_that_was_saved_is_taken_back_too),
        cmocka_unit_test(a_step_that_is_saved_whole_stays),
        cmocka_unit_test(later_edits_that_need_what_is_dropped_go_only_with_consent),
        cmocka_unit_test(the_undoing_of_a_saved_step_is_discarded_whole),
        cmocka_unit_test(edits_from_the_journal_are_discarded_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
