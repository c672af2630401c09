/* What making a prefab, duplicating and deleting do to the rest of a project. */
#include "village.h"

#define ODD "'file':'odd.scene',"

static void make_prefab(Desk *desk, const char *parameters) {
    TrpBuffer scenes = describe_scenes(desk);
    ask(desk, "object.make_prefab", "%s", parameters);
    assert_scenes_are(desk, &scenes);
    trp_buffer_free(&scenes);
}

TEST(a_prefab_that_is_made_inside_another_keeps_every_address) {
    Desk desk;
    village_open(&desk, NULL);
    make_prefab(&desk, "'file':'P.prefab','address':'tower','name':'Tower'");
    assert_string_equal(text_of(&desk, "Tower.prefab"),
                        "<prefab name=\"Tower\" extends=\"Actor\">\n"
                        "  <component id=\"wall\" class=\"BoxShape\"/>\n"
                        "  <actor id=\"flag\" name=\"Flag\" class=\"Actor\"/> <!-- red -->\n"
                        "</prefab>\n");
    assert_string_equal(detail(&desk, "main.scene", "big", "link", "value"),
                        "mayor/house/tower/flag");
    assert_contains(text_of(&desk, "kinds/Big.prefab"), "<remove target='tower/wall'/>");
    make_prefab(&desk, "'file':'kinds/Big.prefab','address':'bird','name':'Bird'");
    make_prefab(&desk, "'file':'main.scene','address':'mayor','name':'Chief'");
    make_prefab(&desk, "'file':'main.scene','address':'big','name':'Bigger'");
    make_prefab(&desk, "'file':'main.scene','address':'hut','name':'Hut'");
    make_prefab(&desk, "'file':'Tower.prefab','address':'wall','name':'Wall'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

static const char mixed_scene[] =
    "<scene>\n"
    "  <actor id='a' class='P'/>\n"
    "  <actor id='camp' class='Actor'><actor id='b' name='B' class='P'/></actor>\n"
    "  <override target='a/flag' parent='camp'/>\n"
    "  <override target='camp'><actor id='last' name='Last' class='Actor'/></override>\n"
    "  <override target='b/flag' parent='a'/>\n"
    "  <remove target='b/tower'/>\n"
    "</scene>\n";

TEST(parts_that_were_moved_in_or_out_keep_their_places) {
    Desk desk;
    village_open(&desk, FILES("odd.scene", mixed_scene));
    const char *copy =
        at(&desk, ask(&desk, "object.duplicate", ODD "'addresses':['camp']"), "addresses.0");
    TrpBuffer original = {0}, copied = {0};
    describe_tree(&desk, "odd.scene", "camp", &original);
    describe_tree(&desk, "odd.scene", copy, &copied);
    assert_contains(original.data, "#b/flag");
    assert_same_lines(&original, &copied);
    make_prefab(&desk, ODD "'address':'camp','name':'Camp'");
    assert_saved_project_is_sound(&desk);
    trp_buffer_free(&original);
    trp_buffer_free(&copied);
    desk_close(&desk);
}

static const char odd_scene[] =
    "<scene>\n"
    "  <actor id='camp' class='Actor'>\n"
    "    <actor id='dragon' class='Dragon'>\n"
    "      <set name='prey' ref='flag'/>\n"
    "      <actor id='tail' name='Cart' class='Actor'/>\n"
    "      <override target='neck' name='Neck'>\n"
    "        <set name='scale' value='2 2 2'/>\n"
    "        <actor id='rider' class='P'><set name='link' ref='dragon/tail'/></actor>\n"
    "      </override>\n"
    "      <remove target='wing'/>\n"
    "    </actor>\n"
    "    <actor id='flag' class='P'>\n"
    "      <set name='link' ref='dragon'/>\n"
    "      <set name='items'><item value='Dragon'/><item value='P'/></set>\n"
    "    </actor>\n"
    "  </actor>\n"
    "  <override target='dragon/tail'><set name='position' value='0 0 9'/></override>\n"
    "  <actor id='scout' class='P'><set name='link' ref='dragon/neck'/></actor>\n"
    "</scene>\n";

/* The class Dragon is in conflict, and `mend_dragon` settles that. */
static void open_without_dragon(Desk *desk) {
    village_open(desk, FILES("odd.scene", odd_scene, "Dragon.prefab", "<<<<<<< ours\n"));
}

static void mend_dragon(Desk *desk) {
    scratch_write(&desk->scratch, "Dragon.prefab",
                  "<prefab name='Dragon'><var name='prey' type='ref:P'/>"
                  "<actor id='neck' class='Actor'/><actor id='tail' class='Actor'/>"
                  "<actor id='wing' class='Actor'/></prefab>");
    assert_true(trp_files_scan(desk->editor));
}

TEST(a_prefab_is_made_whole_while_a_class_is_in_conflict) {
    Desk desk;
    open_without_dragon(&desk);
    mend_dragon(&desk);
    TrpBuffer scenes = describe_scenes(&desk);
    desk_close(&desk);
    open_without_dragon(&desk);
    assert_refused(&desk, TRP_DUPLICATE_NAME, "object.make_prefab",
                   ODD "'address':'scout','name':'Dragon','folder':'new'");
    ask(&desk, "object.make_prefab", ODD "'address':'dragon','name':'Tamed'");
    ask(&desk, "object.make_prefab", ODD "'address':'camp','name':'Camp'");
    mend_dragon(&desk);
    assert_scenes_are(&desk, &scenes);
    assert_string_equal(detail(&desk, "Camp.prefab", "dragon/tail", "position", "value"), "0 0 9");
    assert_saved_project_is_sound(&desk);
    trp_buffer_free(&scenes);
    desk_close(&desk);
}

TEST(no_prefab_is_made_that_would_change_a_scene_whose_class_is_missing) {
    static const char *const moves[] = {"<override target='hut/flag' parent='rider'/>",
                                        "<override target='rider/flag' parent='hut'/>"};
    for (size_t i = 0; i < TRP_COUNT(moves); i++) {
        char scene[400];
        snprintf(scene, sizeof scene,
                 "<scene><actor id='dragon' class='Dragon'><component id='fire' class='Fire'/>"
                 "<override target='neck'><actor id='rider' class='P'/></override></actor>"
                 "<actor id='hut' class='P'/>%s</scene>",
                 moves[i]);
        Desk desk;
        village_open(&desk, FILES("odd.scene", scene));
        assert_refused(&desk, TRP_FORBIDDEN, "object.make_prefab",
                       ODD "'address':'dragon','name':'Tamed'");
        assert_refused(&desk, TRP_UNKNOWN_CLASS, "object.make_prefab",
                       ODD "'address':'fire','name':'Blaze'");
        mend_dragon(&desk);
        make_prefab(&desk, ODD "'address':'dragon','name':'Tamed'");
        desk_close(&desk);
    }
}

/* With the original deleted, the copy must be all that it was, and refer only to itself. */
TEST(a_duplicate_is_whole_while_a_class_is_in_conflict) {
    Desk desk;
    open_without_dragon(&desk);
    mend_dragon(&desk);
    ask(&desk, "object.delete", ODD "'addresses':['scout']");
    TrpBuffer scenes = describe_scenes(&desk);
    desk_close(&desk);
    open_without_dragon(&desk);
    ask(&desk, "object.duplicate", ODD "'addresses':['camp']");
    mend_dragon(&desk);
    assert_null(
        json_object_get(ask(&desk, "object.delete", ODD "'addresses':['camp','scout']"), "notes"));
    assert_scenes_are(&desk, &scenes);
    assert_saved_project_is_sound(&desk);
    trp_buffer_free(&scenes);
    desk_close(&desk);
}

TEST(a_duplicate_of_an_inherited_part_has_the_values_of_every_level) {
    Desk desk;
    village_open(&desk, FILES("Lair.prefab",
                              "<prefab name='Lair'><actor id='pet' name='Pet' class='Dragon'>"
                              "<set name='prey' ref='sheep'/><set name='scale' value='2 2 2'/>"
                              "<set name='position' value='1 1 1'/><actor id='sheep' class='P'/>"
                              "</actor></prefab>",
                              "Dragon.prefab", "<<<<<<< ours\n", "odd.scene",
                              "<scene><actor id='lair' class='Lair'><override target='pet'>"
                              "<set name='scale' value='3 3 3'/></override></actor></scene>"));
    const char *copy =
        at(&desk, ask(&desk, "object.duplicate", ODD "'addresses':['lair/pet']"), "addresses.0");
    mend_dragon(&desk);
    json_t *rows = ask(&desk, "outline.rows", ODD "'expanded':['lair','%s']", copy);
    assert_string_equal(at(&desk, rows, "rows.*.class"),
                        "Scene Lair Dragon Dragon Actor Actor Actor P");
    assert_string_equal(at(&desk, rows, "rows.3.name"), "Pet 2");
    assert_string_equal(detail(&desk, "odd.scene", copy, "prey", "value"),
                        at(&desk, rows, "rows.7.address"));
    assert_string_equal(detail(&desk, "odd.scene", copy, "scale", "value"), "3 3 3");
    assert_string_equal(detail(&desk, "odd.scene", copy, "position", "value"), "1 1 1");
    desk_close(&desk);
}

TEST(deleting_says_which_references_it_clears_or_leaves_dangling) {
    Desk desk;
    village_open(&desk, NULL);
    json_t *result =
        ask(&desk, "object.delete", "'file':'main.scene','addresses':['mayor/house/tower']");
    assert_string_equal(at(&desk, result, "notes.*.address"), "mayor/house mayor/house big");
    assert_string_equal(at(&desk, result, "notes.2.message"),
                        "on Big 'big', 'link' no longer refers to Banner 'mayor/house/flag'");
    ask(&desk, "project.undo", "");
    result = ask(&desk, "object.delete", "'file':'P.prefab','addresses':['flag']");
    assert_string_equal(at(&desk, result, "notes.*.file"),
                        "P.prefab Mayor.prefab P.prefab main.scene main.scene "
                        "main.scene main.scene kinds/Big.prefab kinds/Big.prefab");
    assert_string_equal(at(&desk, result, "notes.2.node"), "where");
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefab_that_is_made_inside_another_keeps_every_address),
        cmocka_unit_test(parts_that_were_moved_in_or_out_keep_their_places),
        cmocka_unit_test(a_prefab_is_made_whole_while_a_class_is_in_conflict),
        cmocka_unit_test(no_prefab_is_made_that_would_change_a_scene_whose_class_is_missing),
        cmocka_unit_test(a_duplicate_is_whole_while_a_class_is_in_conflict),
        cmocka_unit_test(a_duplicate_of_an_inherited_part_has_the_values_of_every_level),
        cmocka_unit_test(deleting_says_which_references_it_clears_or_leaves_dangling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
