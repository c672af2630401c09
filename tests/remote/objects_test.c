/* The outliner, the details panel, the pickers and the viewport, on prefabs and scenes. */
#include "desk.h"

typedef struct Stats {
    int32_t armor;
    float speed;
    TrpQuat stance;
} Stats;
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor), TRP_PROPERTY(Stats, speed), TRP_PROPERTY(Stats, stance));

TRP_CLASS(Damage, TrpObject);
struct Damage {
    TRP_EXTENDS(Damage, TrpObject);
    float amount;
};
TRP_DEFINE(Damage, TRP_PROPERTIES(TRP_PROPERTY(Damage, amount)));

TRP_CLASS(Enemy, TrpActor);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
    float health;
    int32_t level;
    Stats stats;
    TrpActorRef target;
    DamageClass damage;
};

static void must_not_run(Enemy *self) {
    fail_msg("the game's code ran for %s", trp_name(self));
}

TRP_DEFINE(Enemy, .on_register = must_not_run, .begin_play = must_not_run,
           TRP_PROPERTIES(TRP_PROPERTY(Enemy, health, .min = 0, .max = 100, .on_change = must_not_run),
                          TRP_PROPERTY(Enemy, level, .read_only = true), TRP_PROPERTY_OF(Enemy, stats, Stats),
                          TRP_PROPERTY(Enemy, target), TRP_PROPERTY_OF(Enemy, damage, DamageClass)));

static bool register_enemy(TrpRegistry *registry) {
    return trp_register(Enemy, registry);
}

static const char goblin[] = "<prefab name=\"Goblin\" extends=\"Enemy\">\n"
                             "  <var name=\"friends\" type=\"ref:Actor[]\"/>\n"
                             "  <set name=\"health\" value=\"40\"/>\n"
                             "  <component id=\"body\" class=\"SphereShape\"/>\n"
                             "  <actor id=\"hand\" class=\"Actor\" name=\"Hand\"/>\n"
                             "</prefab>\n";
static const char chief[] = "<prefab name=\"Chief\" extends=\"Goblin\">\n"
                            "  <set name=\"health\" value=\"90\"/>\n"
                            "</prefab>\n";
static const char level[] = "<scene>\n"
                            "  <actor id=\"camp\" class=\"Actor\" name=\"Lager Süd\">\n"
                            "    <set name=\"position\" value=\"10 0 0\"/>\n"
                            "    <actor id=\"boss\" class=\"Chief\">\n"
                            "      <set name=\"health\" value=\"90\"/>\n"
                            "      <set name=\"target\" ref=\"tent\"/>\n"
                            "      <set name=\"friends\">\n"
                            "        <item ref=\"guard\"/>\n"
                            "      </set>\n"
                            "    </actor>\n"
                            "    <actor id=\"tent\" class=\"Actor\"/>\n"
                            "  </actor>\n"
                            "  <actor id=\"guard\" class=\"Goblin\">\n"
                            "    <set name=\"target\" ref=\"boss/hand\"/>\n"
                            "  </actor>\n"
                            "</scene>\n";

#define LEVEL "'file':'level.scene',"

static void open_camp(Desk *desk) {
    desk_write(desk, FILES("Goblin.prefab", goblin, "bosses/Chief.prefab", chief, "level.scene",
                           level, "Fire.prefab", "<prefab name=\"Fire\" extends=\"Damage\"/>\n"));
    desk_start(desk, (TrpEditorOptions){.register_classes = register_enemy});
}

static const char *rows(Desk *desk, const char *parameters) {
    return at(desk, ask(desk, "outline.rows", LEVEL "%s", parameters), "rows.*.address");
}

TEST(the_outliner_pages_expands_searches_and_reveals) {
    Desk desk;
    open_camp(&desk);
    assert_string_equal(rows(&desk, "'first':0"), ". camp guard");
    assert_string_equal(rows(&desk, "'expanded':['camp','gone','boss']"),
                        ". camp boss boss/body boss/hand tent guard");
    assert_string_equal(rows(&desk, "'expanded':['camp','boss'],'first':3,'count':2"),
                        "boss/body boss/hand");
    assert_string_equal(rows(&desk, "'search':'SÜD'"), ". camp");
    json_t *found = ask(&desk, "outline.rows", LEVEL "'search':'sphere'");
    assert_string_equal(at(&desk, found, "rows.*.address"),
                        ". camp boss boss/body guard guard/body");
    assert_string_equal(at(&desk, found, "rows.*.matches"), "false false false true false true");
    assert_string_equal(at(&desk, found, "rows.*.depth"), "0 1 2 3 1 2");
    assert_string_equal(at(&desk, found, "rows.*.inherited"), "false false false true false true");
    assert_string_equal(
        at(&desk, ask(&desk, "outline.rows", LEVEL "'reveal':'boss/hand'"), "index"), "4");
    json_t *prefab = ask(&desk, "outline.rows", "'file':'bosses/Chief.prefab'");
    assert_string_equal(at(&desk, prefab, "rows.*.address"), ". body hand");
    assert_string_equal(at(&desk, prefab, "rows.*.depth"), "0 1 1");
    assert_string_equal(
        at(&desk, ask(&desk, "outline.rows", "'file':'Fire.prefab'"), "rows.*.depth"), "0");
    desk_close(&desk);
}

TEST(objects_are_named_together) {
    Desk desk;
    desk_open(&desk,
              FILES("level.scene", "<scene><actor id='a' name='Ann' class='Actor'/></scene>"));
    json_t *named = ask(&desk, "object.names", LEVEL "'addresses':['gone','a']");
    assert_string_equal(at(&desk, named, "objects"),
                        "[null,{\"address\":\"a\",\"name\":\"Ann\",\"class\":\"Actor\"}]");
    desk_close(&desk);
}

TEST(pickers_offer_only_what_fits) {
    Desk desk;
    open_camp(&desk);
    assert_string_equal(detail(&desk, "level.scene", "boss", "damage", "type.class"), "Damage");
    assert_string_equal(
        at(&desk, ask(&desk, "choices.classes", "'base':'Damage'"), "classes.*.name"),
        "Damage Fire");
    assert_string_equal(
        at(&desk,
           ask(&desk, "choices.classes", "'base':'Enemy','purpose':'add','file':'Goblin.prefab'"),
           "classes.*.name"),
        "Enemy");
    assert_string_equal(
        at(&desk, ask(&desk, "choices.objects", LEVEL "'class':'Goblin'"), "objects.*.address"),
        "boss guard");
    assert_contains(at(&desk, ask(&desk, "choices.types", ""), "types.*"), " Stats ");
    ask(&desk, "tags.add", "'name':'Team.Red'");
    assert_contains(at(&desk, ask(&desk, "choices.tags", ""), "tags.*.name"), "Team Team.Red");
    ask(&desk, "object.set", LEVEL "'address':'boss','property':'tags','value':['Team.Red']");
    assert_refused(&desk, TRP_BAD_TAG, "tags.add", "'name':'A..B'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_wrong_value_is_refused_and_changes_nothing) {
    Desk desk;
    open_camp(&desk);
#define SET LEVEL "'address':'boss','property':"
    assert_refused(&desk, TRP_BAD_VALUE, "object.set", SET "'health','value':'lots'");
    assert_refused(&desk, TRP_BAD_VALUE, "object.set", SET "'friends','value':'guard'");
    assert_refused(&desk, TRP_WRONG_CLASS, "object.set", SET "'damage','value':'Goblin'");
    assert_refused(&desk, TRP_UNKNOWN_CLASS, "object.set", SET "'damage','value':'Ice'");
    assert_refused(&desk, TRP_WRONG_CLASS, "object.set", SET "'target','value':'boss/body'");
    assert_refused(&desk, TRP_UNKNOWN_ADDRESS, "object.set", SET "'target','value':'nobody'");
    assert_refused(&desk, TRP_UNKNOWN_TAG, "object.set", SET "'tags','value':['No.Such']");
    assert_refused(&desk, TRP_FORBIDDEN, "object.set", SET "'level','value':'2'");
    assert_refused(&desk, TRP_UNKNOWN_PROPERTY, "object.set",
                   LEVEL "'addresses':['boss','tent'],'property':'health','value':'1'");
    assert_string_equal(text_of(&desk, "level.scene"), level);
    assert_string_equal(detail(&desk, "level.scene", "boss", "health", "value"), "90");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "undo"), "null");
    ask(&desk, "object.set", SET "'health','value':'250'");
    assert_string_equal(detail(&desk, "level.scene", "boss", "health", "value"), "100");
    desk_close(&desk);
}

TEST(an_override_is_explicit_and_can_be_reverted) {
    Desk desk;
    open_camp(&desk);
    assert_string_equal(detail(&desk, "level.scene", "guard/body", "radius", "overridden"),
                        "false");
    ask(&desk, "object.set", LEVEL "'address':'guard/body','property':'radius','value':'0.5'");
    ask(&desk, "object.set", LEVEL "'address':'guard','property':'stats.armor','value':'3'");
    assert_string_equal(detail(&desk, "level.scene", "guard/body", "radius", "overridden"), "true");
    assert_contains(text_of(&desk, "level.scene"), "    <set name=\"stats.armor\" value=\"3\"/>\n"
                                                   "    <override target=\"body\">\n"
                                                   "      <set name=\"radius\" value=\"0.5\"/>\n");
    ask(&desk, "object.revert", LEVEL "'address':'guard/body','property':'radius'");
    ask(&desk, "object.revert", LEVEL "'address':'guard','property':'stats.armor'");
    assert_string_equal(text_of(&desk, "level.scene"), level);
    desk_close(&desk);
}

TEST(a_change_to_a_prefab_reaches_what_nests_it) {
    Desk desk;
    open_camp(&desk);
    assert_string_equal(detail(&desk, "level.scene", "guard", "health", "value"), "40");
    ask(&desk, "object.set",
        "'file':'Goblin.prefab','address':'.','property':'health','value':'7'");
    ask(&desk, "object.set",
        "'file':'Goblin.prefab','address':'.','property':'friends','value':['hand']");
    ask(&desk, "object.set", "'file':'Fire.prefab','address':'.','property':'amount','value':'2'");
    assert_string_equal(detail(&desk, "level.scene", "guard", "health", "value"), "7");
    assert_string_equal(detail(&desk, "level.scene", "guard", "friends", "value.*"), "guard/hand");
    ask(&desk, "object.delete", "'file':'Goblin.prefab','addresses':['body']");
    ask(&desk, "object.revert", "'file':'Goblin.prefab','address':'.','property':'friends'");
    assert_contains(text_of(&desk, "Goblin.prefab"),
                    "<var name=\"friends\" type=\"ref:Actor[]\"/>");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(an_override_is_applied_to_a_chosen_base) {
    Desk desk;
    open_camp(&desk);
    assert_string_equal(detail(&desk, "level.scene", "boss", "health", "bases.*.class"),
                        "Chief Goblin");
    ask(&desk, "object.set", SET "'health','value':'55'");
    ask(&desk, "object.apply", SET "'health','base':'Goblin.prefab'");
    assert_string_equal(detail(&desk, "level.scene", "boss", "health", "value"), "55");
    assert_string_equal(detail(&desk, "level.scene", "boss", "health", "overridden"), "false");
    assert_string_equal(detail(&desk, "level.scene", "guard", "health", "value"), "55");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "Goblin.prefab"), goblin);
    assert_string_equal(text_of(&desk, "bosses/Chief.prefab"), chief);

    assert_refused(&desk, TRP_FOREIGN_REFERENCE, "object.apply",
                   SET "'target','base':'Goblin.prefab'");
    assert_string_equal(detail(&desk, "level.scene", "boss", "target", "value"), "tent");
    ask(&desk, "object.set", SET "'target','value':'boss/hand'");
    ask(&desk, "object.apply", SET "'target','base':'bosses/Chief.prefab'");
    assert_contains(text_of(&desk, "bosses/Chief.prefab"), "<set name=\"target\" ref=\"hand\"/>");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_duplicate_has_its_references_rebound) {
    Desk desk;
    open_camp(&desk);
    const char *camp = at(
        &desk, ask(&desk, "object.duplicate", LEVEL "'addresses':['camp','tent']"), "addresses.*");
    json_t *outline = ask(&desk, "outline.rows", LEVEL "'expanded':['%s']", camp);
    assert_string_equal(at(&desk, outline, "total"), "6");
    const char *boss = at(&desk, outline, "rows.4.address");
    assert_string_equal(at(&desk, outline, "rows.3.name"), "Lager Süd 2");
    assert_string_equal(detail(&desk, "level.scene", boss, "target", "value"),
                        at(&desk, outline, "rows.5.address"));
    assert_string_equal(detail(&desk, "level.scene", boss, "friends", "value.*"), "guard");
    assert_string_equal(detail(&desk, "level.scene", boss, "health", "overridden"), "true");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_duplicate_keeps_what_is_not_understood) {
    Desk desk;
    desk_open(&desk, FILES("level.scene", "<scene><actor id=\"a\" class=\"Dragon\">"
                                          "<set name=\"wings\" value=\"2\"/></actor></scene>"));
    ask(&desk, "object.duplicate", LEVEL "'addresses':['a']");
    const char *copy = strstr(text_of(&desk, "level.scene"), "</actor>");
    assert_contains(copy, "class=\"Dragon\"");
    assert_contains(copy, "<set name=\"wings\" value=\"2\"/>");
    desk_close(&desk);
}

TEST(objects_are_added_moved_renamed_and_deleted) {
    Desk desk;
    open_camp(&desk);
    const char *box =
        at(&desk, ask(&desk, "object.add", LEVEL "'class':'BoxShape','parent':'guard/hand'"),
           "address");
    ask(&desk, "object.reparent", LEVEL "'addresses':['%s'],'parent':'tent'", box);
    ask(&desk, "object.reparent", LEVEL "'addresses':['guard'],'parent':'camp','before':'tent'");
    assert_string_equal(rows(&desk, "'expanded':['camp']"), ". camp boss guard tent");
    assert_string_equal(detail(&desk, "level.scene", "guard", "position", "value"), "-10 0 0");
    assert_refused(&desk, TRP_CYCLE, "object.reparent",
                   LEVEL "'addresses':['camp'],'parent':'tent'");
    assert_refused(&desk, TRP_WRONG_OWNER, "object.add", LEVEL "'class':'BoxShape'");
    assert_refused(&desk, TRP_CYCLE, "object.add", "'file':'Goblin.prefab','class':'Chief'");
    assert_refused(&desk, TRP_FORBIDDEN, "object.delete", LEVEL "'addresses':['.']");
    ask(&desk, "object.rename", LEVEL "'address':'guard/hand','name':'<Fist & Co>'");
    assert_contains(text_of(&desk, "level.scene"), "name=\"&lt;Fist &amp; Co>\"");
    ask(&desk, "object.delete", LEVEL "'addresses':['boss/hand','tent']");
    assert_contains(text_of(&desk, "level.scene"), "<remove target=\"hand\"/>");
    assert_string_equal(detail(&desk, "level.scene", "boss", "target", "value"), "");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_prefab_is_made_of_an_object) {
    Desk desk;
    open_camp(&desk);
    json_t *made =
        ask(&desk, "object.make_prefab", LEVEL "'address':'camp','name':'Camp','folder':'places'");
    assert_string_equal(at(&desk, made, "file"), "places/Camp.prefab");
    assert_string_equal(at(&desk, made, "address"), "camp");
    assert_string_equal(rows(&desk, "'expanded':['camp']"), ". camp camp/boss camp/tent guard");
    assert_string_equal(detail(&desk, "level.scene", "guard", "target", "value"), "camp/boss/hand");
    assert_string_equal(detail(&desk, "level.scene", "camp/boss", "friends", "value.*"), "guard");
    assert_string_equal(detail(&desk, "level.scene", "camp", "position", "value"), "10 0 0");
    assert_string_equal(detail(&desk, "places/Camp.prefab", ".", "position", "value"), "0 0 0");
    assert_string_equal(detail(&desk, "places/Camp.prefab", "boss", "target", "value"), "tent");
    assert_string_equal(detail(&desk, "places/Camp.prefab", "boss", "health", "overridden"),
                        "true");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "level.scene"), level);
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    ask(&desk, "project.redo", "");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "object.make_prefab",
                   LEVEL "'address':'guard','name':'Chief'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

#define PLACE(tool, address, matrix) \
    LEVEL "'tool':'" tool "','placements':[{'address':'" address "','matrix':'" matrix "'}]"

TEST(turning_keeps_the_scale_and_scaling_the_rotation) {
    Desk desk;
    open_camp(&desk);
    ask(&desk, "view.place", PLACE("scale", "tent", "2 0 0 0 -1 0 0 0 1 10 0 0"));
    assert_string_equal(detail(&desk, "level.scene", "tent", "scale", "value"), "2 -1 1");
    assert_string_equal(detail(&desk, "level.scene", "tent", "rotation", "overridden"), "false");
    ask(&desk, "object.set", LEVEL "'address':'camp','property':'scale','value':'3 1 1'");
    ask(&desk, "view.place", PLACE("rotate", "tent", "0 0 -6 0 -1 0 1 0 0 10 0 0"));
    assert_string_equal(detail(&desk, "level.scene", "tent", "scale", "value"), "2 -1 1");
    assert_contains(detail(&desk, "level.scene", "tent", "rotation", "value"), "0 0.7071");
    assert_string_equal(detail(&desk, "level.scene", "tent", "position", "overridden"), "false");
    assert_refused(&desk, TRP_BAD_VALUE, "view.place", PLACE("scale", "tent", "1 0 0"));
    assert_refused(&desk, TRP_BAD_VALUE, "view.place",
                   PLACE("scale", "tent", "nan 0 0 0 1 0 0 0 1 0 0 0"));
    desk_close(&desk);
}

TEST(several_objects_are_lined_up_and_reverted_together) {
    Desk desk;
    open_camp(&desk);
#define BOTH LEVEL "'addresses':['camp','guard'],'property':"
    ask(&desk, "object.set", BOTH "'position','value':'7 8 9','axis':1");
    assert_string_equal(detail(&desk, "level.scene", "camp", "position", "value"), "10 8 0");
    assert_string_equal(detail(&desk, "level.scene", "guard", "position", "value"), "0 8 0");
    assert_refused(&desk, TRP_BAD_CALL, "object.set", BOTH "'position','value':'7 8 9','axis':3");
    assert_refused(&desk, TRP_BAD_CALL, "object.set", BOTH "'enabled','value':'true','axis':0");
    ask(&desk, "object.revert", BOTH "'position'");
    assert_null(strstr(text_of(&desk, "level.scene"), "position"));
    desk_close(&desk);
}

TEST(the_list_of_files_is_left_out_while_it_is_the_same) {
    Desk desk;
    open_camp(&desk);
    const char *const edits[][3] = {{"object.add", LEVEL "'class':'Actor'", "new"},
                                    {"object.add", LEVEL "'class':'Actor'", NULL},
                                    {"class.extend", "'file':'Fire.prefab','base':'Actor'", "new"},
                                    {"class.extend", "'file':'Fire.prefab','base':'Damage'", "new"},
                                    {"file.create", "'kind':'scene','name':'cave'", "new"},
                                    {"project.undo", "", "new"},
                                    {"project.save", "", "new"}};
    for (size_t i = 0; i < TRP_COUNT(edits); i++) {
        const char *listing = at(&desk, ask(&desk, "project.get", ""), "listing");
        ask(&desk, edits[i][0], "%s", edits[i][1]);
        assert_int_equal(
            !json_object_get(ask(&desk, "project.get", "'listing':'%s'", listing), "files"),
            !edits[i][2]);
    }
    desk_close(&desk);
}

TEST(a_drag_in_the_viewport_is_one_step) {
    Desk desk;
    open_camp(&desk);
    json_t *view = ask(&desk, "view.actors", LEVEL "'count':2,'include':['guard/hand']");
    assert_string_equal(at(&desk, view, "actors.*.address"), "camp boss guard/hand");
    assert_string_equal(at(&desk, view, "actors.*.owner"), "camp boss guard");
    assert_string_equal(at(&desk, view, "actors.1.matrix"), "1 0 0 0 1 0 0 0 1 10 0 0");
    assert_string_equal(at(&desk, view, "actors.1.shapes.0.radius"), "0.5");
    for (int x = 11; x <= 13; x++) {
        ask(&desk, "view.place",
            PLACE("translate", "tent", "1 0.000001 0 0 1 0 0 0 1 %d.1 0 0") ",'gesture':'drag'", x);
    }
    assert_contains(text_of(&desk, "level.scene"),
                    "<actor id=\"tent\" class=\"Actor\">\n"
                    "      <set name=\"position\" value=\"3.1 0 0\"/>\n"
                    "    </actor>");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "level.scene"), level);
    desk_close(&desk);
}

/* The scene is baked from its edited document, whose elements keep the lines that they had. */
TEST(problems_have_the_lines_that_a_save_would_give) {
    Desk desk;
    desk_open(&desk, FILES("level.scene", "<scene>\n"
                                          "  <actor id=\"a\" class=\"Actor\"/>\n"
                                          "  <actor id=\"b\" class=\"Dragon\"/>\n"
                                          "</scene>\n"));
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.line"), "3");
    ask(&desk, "object.set", LEVEL "'address':'a','property':'scale','value':'2 2 2'");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.line"), "5");
    ask(&desk, "object.delete", LEVEL "'addresses':['a']");
    const char *copy =
        at(&desk, ask(&desk, "object.duplicate", LEVEL "'addresses':['b']"), "addresses.0");
    json_t *listed = ask(&desk, "project.problems", "");
    assert_string_equal(at(&desk, listed, "problems.*.line"), "2 3");
    assert_string_equal(at(&desk, listed, "problems.1.address"), copy);
    desk_close(&desk);
}

TEST(a_new_item_has_rotations_that_turn_nothing) {
    Desk desk;
    open_camp(&desk);
    ask(&desk, "variable.add", "'file':'Goblin.prefab','name':'history','type':'Stats[]'");
    assert_string_equal(detail(&desk, "level.scene", "guard", "history", "type.item.zero.stance"),
                        "0 0 0 1");
    desk_close(&desk);
}

TEST(a_file_in_another_encoding_can_be_read) {
    Desk desk;
    desk_open(&desk,
              FILES("level.scene", "<?xml version='1.0' encoding='ISO-8859-1'?><scene name='S\xFC"
                                   "d'/>"));
    assert_contains(text_of(&desk, "level.scene"), "Süd");
    desk_close(&desk);
}

TEST(an_item_that_moves_up_takes_along_what_is_not_understood) {
    Desk desk;
    desk_open(&desk,
              FILES("level.scene",
                    "<scene><actor id='a' class='Actor'>"
                    "<component id='p' class='Properties'><set name='entries'>"
                    "<item><set name='name' value='one'/><set name='later' value='1'/></item>"
                    "<item><set name='name' value='two'/></item>"
                    "</set></component></actor></scene>"));
    ask(&desk, "object.set",
        LEVEL "'address':'p','property':'entries','value':[{'name':'two'},{'name':'one'}]");
    assert_contains(text_of(&desk, "level.scene"),
                    "value='two'/></item><item><set name='name' value='one'/><set name='later'");
    desk_close(&desk);
}

TEST(a_new_scene_is_named_after_its_file) {
    Desk desk;
    open_camp(&desk);
    ask(&desk, "file.create", "'kind':'scene','name':'cave'");
    assert_string_equal(at(&desk, ask(&desk, "outline.rows", "'file':'cave.scene'"), "rows.0.name"),
                        "cave");
    ask(&desk, "object.add", "'file':'cave.scene','class':'Actor'");
    assert_string_equal(at(&desk, ask(&desk, "outline.rows", "'file':'cave.scene'"), "rows.0.name"),
                        "cave");
    desk_close(&desk);
}

TEST(values_that_were_just_set_outlast_a_change_of_structure) {
    Desk desk;
    open_camp(&desk);
    ask(&desk, "object.set", LEVEL "'address':'camp','property':'position','value':'0 0 0'");
    ask(&desk, "object.set", LEVEL "'address':'guard/body','property':'radius','value':'3'");
    const char *copy =
        at(&desk, ask(&desk, "object.duplicate", LEVEL "'addresses':['guard']"), "addresses.0");
    assert_string_equal(detail(&desk, "level.scene", "camp", "position", "overridden"), "true");
    char body[64];
    snprintf(body, sizeof body, "%s/body", copy);
    assert_string_equal(detail(&desk, "level.scene", body, "radius", "value"), "3");
    ask(&desk, "object.set", LEVEL "'address':'boss','property':'friends','value':['tent']");
    ask(&desk, "object.delete", LEVEL "'addresses':['tent']");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

/* A value edit must not bake again, which counting allocations shows without a clock. */
TEST(a_large_scene_is_paged_and_edited_in_place) {
    TrpBuffer scene = {0};
    trp_buffer_append_text(&scene, "<scene>\n");
    for (int i = 0; i < 100000; i++) {
        trp_buffer_format(&scene, "<actor id=\"a%d\" class=\"Actor\"/>\n", i);
    }
    trp_buffer_append_text(&scene, "</scene>\n");
    Desk desk;
    desk_open(&desk, FILES("level.scene", scene.data));
    trp_buffer_free(&scene);
    assert_string_equal(rows(&desk, "'first':99999"), "a99998 a99999");
    size_t before = desk.probe.allocations;
    ask(&desk, "object.set", LEVEL "'address':'a777','property':'position','value':'1 2 3'");
    ask(&desk, "project.problems", "");
    assert_string_equal(detail(&desk, "level.scene", "a777", "position", "value"), "1 2 3");
    assert_string_equal(rows(&desk, "'search':'a77777'"), ". a77777");
    assert_in_range(desk.probe.allocations - before, 1, 80);
    desk_close(&desk);
}

TEST(the_overrides_of_a_large_class_are_shown_and_copied) {
    enum { VARIABLES = 3000 };
    TrpBuffer prefab = {0}, scene = {0}, overridden = {0};
    trp_buffer_append_text(&prefab, "<prefab name='Big'>");
    trp_buffer_append_text(&scene, "<scene><actor id='a' class='Big'>");
    for (int i = 0; i < VARIABLES; i++) {
        trp_buffer_format(&prefab, "<var name='v%d' type='int'/>", i);
        trp_buffer_append_text(&overridden, i % 3 ? " false" : " true");
    }
    /* Out of order, and half of them equal to the prefab's value. */
    for (int i = VARIABLES - 3; i >= 0; i -= 3) {
        trp_buffer_format(&scene, "<set name='v%d' value='%d'/>", i, i % 2);
    }
    trp_buffer_append_text(&prefab, "</prefab>");
    trp_buffer_append_text(&scene, "</actor></scene>");
    Desk desk;
    desk_open(&desk, FILES("Big.prefab", prefab.data, "level.scene", scene.data));
    const char *addresses[] = {
        "a", at(&desk, ask(&desk, "object.duplicate", LEVEL "'addresses':['a']"), "addresses.0")};
    for (size_t i = 0; i < TRP_COUNT(addresses); i++) {
        json_t *details = ask(&desk, "object.details", LEVEL "'address':'%s'", addresses[i]);
        assert_contains(at(&desk, details, "properties.*.overridden"), overridden.data);
    }
    trp_buffer_free(&prefab);
    trp_buffer_free(&scene);
    trp_buffer_free(&overridden);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outliner_pages_expands_searches_and_reveals),
        cmocka_unit_test(objects_are_named_together),
        cmocka_unit_test(pickers_offer_only_what_fits),
        cmocka_unit_test(a_wrong_value_is_refused_and_changes_nothing),
        cmocka_unit_test(an_override_is_explicit_and_can_be_reverted),
        cmocka_unit_test(a_change_to_a_prefab_reaches_what_nests_it),
        cmocka_unit_test(an_override_is_applied_to_a_chosen_base),
        cmocka_unit_test(a_duplicate_has_its_references_rebound),
        cmocka_unit_test(a_duplicate_keeps_what_is_not_understood),
        cmocka_unit_test(objects_are_added_moved_renamed_and_deleted),
        cmocka_unit_test(a_prefab_is_made_of_an_object),
        cmocka_unit_test(turning_keeps_the_scale_and_scaling_the_rotation),
        cmocka_unit_test(several_objects_are_lined_up_and_reverted_together),
        cmocka_unit_test(the_list_of_files_is_left_out_while_it_is_the_same),
        cmocka_unit_test(a_drag_in_the_viewport_is_one_step),
        cmocka_unit_test(problems_have_the_lines_that_a_save_would_give),
        cmocka_unit_test(a_new_item_has_rotations_that_turn_nothing),
        cmocka_unit_test(a_file_in_another_encoding_can_be_read),
        cmocka_unit_test(an_item_that_moves_up_takes_along_what_is_not_understood),
        cmocka_unit_test(a_new_scene_is_named_after_its_file),
        cmocka_unit_test(values_that_were_just_set_outlast_a_change_of_structure),
        cmocka_unit_test(the_overrides_of_a_large_class_are_shown_and_copied),
        cmocka_unit_test(a_large_scene_is_paged_and_edited_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
