/* Renaming members, and the names that may not be taken afterwards. */
#include "village.h"

#define P "'file':'P.prefab',"
#define MAYOR "'file':'Mayor.prefab',"
#define BIG "'file':'kinds/Big.prefab',"
#define USABLE "'file':'Usable.interface',"

/* It must leave the scenes as they were, with no use of a former name, and be one step. */
static void rename_all_uses(Desk *desk, const char *method, const char *parameters) {
    TrpBuffer scenes = describe_scenes(desk);
    assert_contains(scenes.data, "nod\n");
    ask(desk, method, "%s", parameters);
    assert_scenes_are(desk, &scenes);
    assert_string_equal(at(desk, ask(desk, "project.problems", ""), "problems"), "[]");
    trp_buffer_free(&scenes);
}

TEST(a_variable_is_renamed_in_every_file_in_one_step) {
    Desk desk;
    village_open(&desk, NULL);
    rename_all_uses(&desk, "variable.change", P "'name':'score','new_name':'points'");
    const char *mayor = text_of(&desk, "Mayor.prefab"), *scene = text_of(&desk, "main.scene");
    assert_contains(text_of(&desk, "P.prefab"), "was=\"score\"");
    assert_contains(mayor, "<node id='mine' type='get' name='score'/>");
    assert_contains(mayor, "<node id='his' type='get' name='points'/>");
    assert_contains(mayor, "class='P'><set name='points' value='8'/>");
    assert_contains(scene, "<set name='score' value='200'/>");
    assert_contains(scene, "<set name='points' value='11'/>");
    ask(&desk, "project.undo", "");
    for (const char *const *file = village_files; *file; file += 2) {
        assert_string_equal(text_of(&desk, file[0]), file[1]);
    }
    rename_all_uses(&desk, "variable.change", P "'name':'link','new_name':'chain'");
    assert_contains(text_of(&desk, "kinds/Big.prefab"), "property='chain'");
    rename_all_uses(&desk, "variable.change", P "'name':'stats','new_name':'body'");
    assert_contains(text_of(&desk, "main.scene"), "body.armor");
    rename_all_uses(&desk, "variable.change", P "'name':'score','new_name':'parent'");
    assert_contains(text_of(&desk, "Mayor.prefab"), "<set name='parent_' value='8'/>");
    desk_close(&desk);
}

TEST(every_kind_of_member_is_renamed) {
    static const char *const renames[][3] = {
        {USABLE "'kind':'function','name':'use','new_name':'work'", "kinds/Big.prefab",
         "type='call_parent' name='work'"},
        {USABLE "'kind':'function','name':'work','parameter':'count','new_name':'target'",
         "Mayor.prefab", "to='visit.target_'"},
        {P "'kind':'event','name':'hear','new_name':'listen'", "main.scene",
         "'hut' value='listen'"},
        {P "'kind':'event','name':'wake','new_name':'rise'", "Mayor.prefab", "timer' name='rise'"},
        {MAYOR "'kind':'event','name':'nod','new_name':'bow'", "Mayor.prefab", "function='bow'"},
        {P "'kind':'dispatcher','name':'rang','new_name':'tolled'", "main.scene", "name='tolled'"},
        {P "'kind':'dispatcher','name':'tolled','parameter':'times','new_name':'n'", "P.prefab",
         "<set name='n' value='2'/>"},
        {P "'kind':'local','name':'spare','new_name':'extra'", "P.prefab", "'get' name='extra'"},
        {P "'kind':'graph','name':'ears','new_name':'hearing'", "main.scene", "node-hearing-once"}};
    Desk desk;
    village_open(&desk, NULL);
    ask(&desk, "play.breakpoint", P "'graph':'ears','node':'once','enabled':true");
    for (size_t i = 0; i < TRP_COUNT(renames); i++) {
        rename_all_uses(&desk, "member.rename", renames[i][0]);
        assert_contains(text_of(&desk, renames[i][1]), renames[i][2]);
    }
    assert_string_equal(
        at(&desk, ask(&desk, "class.get", "'file':'P.prefab'"), "former_names.*.was"),
        "wake hear rang times spare ears");
    assert_string_equal(
        at(&desk, ask(&desk, "graph.get", P "'graph':'hearing'"), "nodes.id=once.breakpoint"),
        "true");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_listener_that_is_named_in_text_is_renamed) {
    Desk desk;
    village_open(&desk,
                 FILES("Spy.prefab",
                       "<prefab name='Spy'><event name='peek'/><graph>"
                       "<node id='me' type='self'/>"
                       "<node id='go' type='call' name='listen_to_actor'>"
                       "<set name='function' value='peek'/><set name='feature' value='peek'/>"
                       "</node><wire from='me.value' to='go.listener'/></graph></prefab>"));
    ask(&desk, "event.set", "'file':'Spy.prefab','name':'peek','new_name':'look'");
    assert_contains(text_of(&desk, "Spy.prefab"),
                    "<set name='function' value='look'/><set name='feature' value='peek'/>");
    desk_close(&desk);
}

TEST(a_former_name_cannot_be_captured_until_it_is_forgotten) {
    Desk desk;
    village_open(&desk,
                 FILES("Old.prefab", "<prefab name='Old'><var name='age' type='int'/></prefab>",
                       "Loud.interface",
                       "<interface name='Loud'><function name='wake'/></interface>"));
    ask(&desk, "variable.change", P "'name':'score','new_name':'points'");
    ask(&desk, "variable.change", BIG "'name':'life','new_name':'age'");
    ask(&desk, "variable.change", BIG "'name':'age','new_name':'health'");
    ask(&desk, "event.set", P "'name':'wake','new_name':'rise'");
    ask(&desk, "function.set", USABLE "'name':'use','parameters':[{'name':'n','type':'int'}]");
    ask(&desk, "member.rename", P "'kind':'graph','name':'ears','new_name':'hearing'");
    static const char *const captures[][2] = {
        {"variable.add", P "'name':'score','type':'int'"},
        {"variable.add", BIG "'name':'score','type':'int'"},
        {"variable.add", P "'name':'life','type':'int'"},
        {"variable.change", P "'name':'link','new_name':'score'"},
        {"dispatcher.set", BIG "'name':'score'"},
        {"graph.promote", P "'pin':'words.e','name':'life'"},
        {"function.set", BIG "'name':'wake'"},
        {"function.set", USABLE "'name':'wake'"},
        {"class.implement", BIG "'interface':'Loud'"},
        {"class.extend", P "'base':'Old'"},
        {"graph.create", P "'name':'ears'"},
        {"graph.comment", P "'graph':'ears'"},
        {"function.set", USABLE "'name':'use','parameters':[{'name':'n','type':'int'},"
                                "{'name':'count','type':'int'}]"}};
    for (size_t i = 0; i < TRP_COUNT(captures); i++) {
        json_t *refusal = desk_respond(&desk, captures[i][0], "%s", captures[i][1]);
        assert_contains(at(&desk, refusal, "error.message"), "was once called");
    }
    ask(&desk, "member.forget", P "'kind':'variable','name':'points'");
    ask(&desk, "variable.add", P "'name':'score','type':'int'");
    assert_string_equal(detail(&desk, "main.scene", "big", "points", "value"), "11");
    assert_string_equal(detail(&desk, "main.scene", "big", "score", "value"), "0");
    ask(&desk, "variable.change", BIG "'name':'health','new_name':'life'");
    assert_contains(text_of(&desk, "kinds/Big.prefab"), "was=\"age health\"");
    desk_close(&desk);
}

TEST(forgetting_a_name_updates_the_files_that_still_use_it) {
    Desk desk;
    desk_open(&desk,
              FILES("A.prefab", "<prefab name='A'><var name='now' type='int' was='then'/></prefab>",
                    "a.scene",
                    "<scene><actor id='a' class='A'><set name='then' value='4'/></actor></scene>"));
    ask(&desk, "member.forget", "'file':'A.prefab','kind':'variable','name':'now'");
    assert_string_equal(detail(&desk, "a.scene", "a", "now", "value"), "4");
    assert_null(strstr(text_of(&desk, "A.prefab"), "then"));
    desk_close(&desk);
}

TEST(a_rename_that_would_change_a_meaning_is_refused) {
    Desk desk;
    village_open(&desk, FILES("old.scene",
                              "<scene><actor id='a' class='Big'>"
                              "<set name='gone' value='1'/></actor></scene>",
                              "Late.prefab",
                              "<prefab name='Late' extends='P'><graph><node id='clock' type='call' "
                              "name='get_time'/></graph></prefab>"));
    static const char *const renames[][2] = {
        {P "'kind':'variable','name':'score','new_name':'gone'", "old.scene: on 'a', 'gone'"},
        {P "'kind':'variable','name':'score','new_name':'spare'", "'spare'"},
        {P "'kind':'variable','name':'score','new_name':'life'", "Big has 'life'"},
        {P "'kind':'variable','name':'score','new_name':'a b'", "cannot be a name"},
        {P "'kind':'local','name':'spare','new_name':'score'", "P has 'score'"},
        {P "'kind':'event','name':'wake','new_name':'get_time'", "Late.prefab: on node 'clock'"},
        {P "'kind':'event','name':'wake','new_name':'tick'", "every object has"},
        {USABLE "'kind':'function','name':'use','new_name':'wake'", "P has 'wake'"},
        {P "'kind':'graph','name':'','new_name':'main'", "has no name"}};
    for (size_t i = 0; i < TRP_COUNT(renames); i++) {
        assert_contains(
            at(&desk, desk_respond(&desk, "member.rename", "%s", renames[i][0]), "error.message"),
            renames[i][1]);
    }
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    desk_close(&desk);
}

TEST(files_with_errors_are_updated_or_named) {
    Desk desk;
    village_open(&desk, FILES("torn.scene", "<scene>\n<<<<<<< ours\n", "wrong.scene",
                              "<scene><actor id='a' class='P'><set name='score' value='many'/>"
                              "</actor></scene>",
                              "Odd.prefab",
                              "<prefab name='Odd'><var name='x' type='Missing'/>"
                              "<set name='x' value='1'/></prefab>"));
    json_t *result = ask(&desk, "variable.change", P "'name':'score','new_name':'points'");
    assert_string_equal(at(&desk, result, "notes.*.file"), "torn.scene");
    assert_contains(text_of(&desk, "wrong.scene"), "points");
    ask(&desk, "variable.change", "'file':'Odd.prefab','name':'x','new_name':'y','type':'int'");
    assert_string_equal(detail(&desk, "Odd.prefab", ".", "y", "value"), "1");
    desk_close(&desk);
}

TEST(uses_are_listed) {
    Desk desk;
    village_open(&desk, NULL);
    json_t *found = ask(&desk, "member.uses", MAYOR "'kind':'variable','name':'score'");
    assert_string_equal(at(&desk, found, "uses"),
                        "[{\"file\":\"Mayor.prefab\",\"graph\":\"\",\"node\":\"mine\"},"
                        "{\"file\":\"main.scene\",\"address\":\"mayor\"}]");
    desk_close(&desk);
}

TEST(values_and_wires_follow_their_parameter) {
    Desk desk;
    village_open(&desk, NULL);
    rename_all_uses(&desk, "function.set",
                    USABLE
                    "'name':'use','parameters':[{'name':'by','type':'ref:Actor','from':null},"
                    "{'name':'amount','type':'int','from':'count'}]");
    assert_contains(text_of(&desk, "kinds/Big.prefab"), "<set name='amount' value='4'/>");
    json_t *result = ask(&desk, "function.set",
                         USABLE "'name':'use','parameters':[{'name':'by','type':'ref:Actor'}]");
    assert_string_equal(at(&desk, result, "notes.*.node"), "open visit words base");
    assert_contains(at(&desk, result, "notes.3.message"), "the value '4'");
    ask(&desk, "project.undo", "");
    result = ask(&desk, "function.set", USABLE "'name':'use','result':null");
    assert_contains(at(&desk, result, "notes.*.message"), "the value '7'");
    assert_null(strstr(text_of(&desk, "P.prefab"), "value='7'"));
    desk_close(&desk);
}

TEST(values_and_wires_follow_their_placeholder) {
    Desk desk;
    village_open(&desk, NULL);
#define TEXT P "'pin':'words.text','value':"
    rename_all_uses(&desk, "graph.set", TEXT "'{count} {b} {c} {d} {end}'");
    assert_contains(text_of(&desk, "P.prefab"), "<set name='end' value='!'/>");
    assert_contains(text_of(&desk, "P.prefab"), "to='words.count'");
    json_t *result = ask(&desk, "graph.set", TEXT "'{n} {b} {c}'");
    assert_string_equal(at(&desk, result, "notes.*.node"), "words words");
    assert_contains(text_of(&desk, "P.prefab"), "to='words.n'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variable_is_renamed_in_every_file_in_one_step),
        cmocka_unit_test(every_kind_of_member_is_renamed),
        cmocka_unit_test(a_listener_that_is_named_in_text_is_renamed),
        cmocka_unit_test(a_former_name_cannot_be_captured_until_it_is_forgotten),
        cmocka_unit_test(forgetting_a_name_updates_the_files_that_still_use_it),
        cmocka_unit_test(a_rename_that_would_change_a_meaning_is_refused),
        cmocka_unit_test(files_with_errors_are_updated_or_named),
        cmocka_unit_test(uses_are_listed),
        cmocka_unit_test(values_and_wires_follow_their_parameter),
        cmocka_unit_test(values_and_wires_follow_their_placeholder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
