/* Changing the type of a variable, a parameter or a result. */
#include "village.h"

#define P "'file':'P.prefab',"

TEST(values_convert_in_every_file) {
    Desk desk;
    village_open(&desk, NULL);
    json_t *result = ask(&desk, "variable.change", P "'name':'score','type':'float[]'");
    assert_null(json_object_get(result, "notes"));
    assert_string_equal(detail(&desk, "P.prefab", ".", "score", "value"), "[\"5\"]");
    assert_string_equal(detail(&desk, "main.scene", "big", "score", "value"), "[\"11\"]");
    assert_string_equal(detail(&desk, "main.scene", "mayor/house", "score", "value"), "[\"6\"]");
    assert_string_equal(detail(&desk, "main.scene", "mayor", "score", "value"), "200");
    json_t *graph = ask(&desk, "graph.get", "'file':'Mayor.prefab'");
    assert_string_equal(at(&desk, graph, "nodes.id=reset.pins.name=value.value"), "[\"1\"]");
    assert_string_equal(at(&desk, graph, "nodes.id=build.pins.name=score.value"), "[\"8\"]");
    ask(&desk, "variable.change", P "'name':'score','type':'int','new_name':'points'");
    assert_string_equal(detail(&desk, "kinds/Big.prefab", ".", "points", "value"), "9");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(each_type_converts_where_nothing_is_lost) {
    /* The old type, its value, the new type, its value, and what is kept out of use. */
    static const char *const cases[][5] = {
        {"int", " value='5'>", "float", "5", NULL},
        {"float", " value='3.0'>", "int", "3", NULL},
        {"float", " value='2.5'>", "int", "0", "'2.5'"},
        {"int", " value='300'>", "uint8", "0", "'300'"},
        {"bool", " value='true'>", "float", "1", NULL},
        {"float", " value='1.0'>", "bool", "true", NULL},
        {"int", " value='5'>", "bool", "false", "'5'"},
        {"Mood", " value='Angry'>", "int", "1", NULL},
        {"int", " value='1'>", "Mood", "Angry", NULL},
        {"Mood", " value='Angry'>", "string", "Angry", NULL},
        {"string", " value='12'>", "int", "12", NULL},
        {"string", " value='many'>", "int", "0", "'many'"},
        {"string", " value='Nobody'>", "class:Actor", "", "'Nobody'"},
        {"vec2", " value='1 2'>", "vec3", "1 2 0", NULL},
        {"vec3", " value='1 2 0'>", "vec2", "1 2", NULL},
        {"vec3", " value='1 2 3'>", "vec2", "0 0", "'1 2 3'"},
        {"ref:Object", " ref='box'>", "ref:BoxShape", "box", NULL},
        {"ref:Object", " ref='box'>", "ref:Actor", "", "'box'"},
        {"ref:Object", " ref='box'>", "string", "", "'box'"},
        {"ref:Object", " value=''>", "ref:Actor[]", "[]", NULL},
        {"class:Actor[]", "><item value='Pawn'/>", "class:Pawn[]", "[\"Pawn\"]", NULL},
        {"class:Actor[]", "><item value='Actor'/><item value='Pawn'/>", "class:Pawn[]",
         "[\"\",\"Pawn\"]", "'Actor' of"},
        {"int[]", "><item value='1'/><item value='2'/>", "int", "0", "'1', '2'"},
        {"map(int,int)", "><item key='1' value='2'/><item key='3'/>", "map(string,float)",
         "[{\"key\":\"1\",\"value\":\"2\"},{\"key\":\"3\",\"value\":\"0\"}]", NULL},
        {"map(int,float)", "><item key='1' value='2.5'/>", "map(int,int)",
         "[{\"key\":\"1\",\"value\":\"0\"}]", "kept"},
        {"map(string,int)", "><item key='1' value='2'/><item key='01'/>", "map(int,int)", "[]",
         "kept"},
        {"map(int,int)", "><item key='1' value='2'/>", "int[]", "[]", "kept"},
        {"int[]", "><item value='2'/>", "map(int,int)", "[]", "kept"},
        {"tag[]", "><item value='Red'/>", "tags", "[\"Red\"]", NULL},
        {"Stats", "><set name='armor' value='4'/>", "Stats[]",
         "[{\"armor\":\"4\",\"friend\":\"\"}]", NULL},
        {"Stats", "><set name='armor' value='4'/>", "int", "0", "'4'"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        char prefab[256];
        snprintf(prefab, sizeof prefab,
                 "<prefab name='A'><var name='x' type='%s'%s</var>"
                 "<component id='box' class='BoxShape'/></prefab>",
                 cases[i][0], cases[i][1]);
        Desk desk;
        desk_write(&desk, FILES("A.prefab", prefab, "a.tags", "<tags><tag name='Red'/></tags>"));
        desk_start(&desk, (TrpEditorOptions){.register_classes = village_register});
        json_t *result =
            ask(&desk, "variable.change", "'file':'A.prefab','name':'x','type':'%s'", cases[i][2]);
        assert_string_equal(detail(&desk, "A.prefab", ".", "x", "value"), cases[i][3]);
        assert_contains(at(&desk, result, "notes.0.message"), cases[i][4] ? cases[i][4] : "(none)");
        assert_int_equal(strstr(text_of(&desk, "A.prefab"), "x (was ") != NULL,
                         cases[i][4] != NULL);
        desk_close(&desk);
    }
}

TEST(a_value_that_does_not_convert_is_kept_and_named) {
    Desk desk;
    village_open(&desk, NULL);
    json_t *result = ask(&desk, "variable.change", P "'name':'link','type':'ref:P'");
    assert_string_equal(at(&desk, result, "notes.*.file"), "P.prefab main.scene kinds/Big.prefab");
    assert_string_equal(at(&desk, result, "notes.*.address"), ". big bird");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.severity"),
                        "warning warning warning");
    json_t *details = ask(&desk, "object.details", "'file':'main.scene','address':'big'");
    assert_string_equal(at(&desk, details, "leftovers.*.property"), "link (was ref:Actor)");
    assert_contains(text_of(&desk, "main.scene"), "mayor/house/flag");
    ask(&desk, "object.revert",
        "'file':'main.scene','address':'big','property':'link (was ref:Actor)'");
    assert_null(strstr(text_of(&desk, "main.scene"), "link"));

    result = ask(&desk, "variable.change", P "'name':'stats','type':'int'");
    assert_contains(text_of(&desk, "main.scene"), "stats (was Stats).armor");
    assert_int_equal(json_array_size(json_object_get(result, "notes")), 3);
    desk_close(&desk);
}

TEST(the_inputs_of_a_parameter_and_a_result_convert) {
    Desk desk;
    village_open(&desk, NULL);
    json_t *result = ask(&desk, "function.set",
                         "'file':'Usable.interface','name':'use','result':'int[]',"
                         "'parameters':[{'name':'count','type':'bool'}]");
    assert_string_equal(at(&desk, result, "notes.*.node"), "base");
    assert_contains(text_of(&desk, "kinds/Big.prefab"), "<set name='count' value='4'/>");
    assert_contains(text_of(&desk, "Mayor.prefab"), "<set name='count' value='true'/>");
    assert_contains(text_of(&desk, "P.prefab"), "<item value=\"7\"/>");
    desk_close(&desk);
}

static void open_mines(Desk *desk) {
    const char *scene =
        "<scene><actor id='a' name='Ann' class='P'><set name='v' value='1.25'/></actor>"
        "<actor id='b' class='P'><set name='v' value='0.5'/></actor></scene>";
    desk_open(desk, FILES("P.prefab",
                          "<prefab name='P'><var name='v' type='float' value='2.5'/></prefab>",
                          "a.scene", scene));
}

TEST(the_former_type_brings_parked_values_back) {
    Desk desk;
    open_mines(&desk);
    ask(&desk, "variable.change", P "'name':'v','type':'int','new_name':'w'");
    ask(&desk, "object.set", "'file':'a.scene','address':'b','property':'w','value':'7'");
    ask(&desk, "variable.change", P "'name':'w','type':'float'");
    assert_string_equal(detail(&desk, "P.prefab", ".", "w", "value"), "2.5");
    assert_null(strstr(text_of(&desk, "P.prefab"), "(was"));
    assert_string_equal(detail(&desk, "a.scene", "a", "w", "value"), "1.25");
    assert_string_equal(detail(&desk, "a.scene", "b", "w", "value"), "7");
    assert_non_null(strstr(text_of(&desk, "a.scene"), "0.5"));
    desk_close(&desk);
}

TEST(removing_a_variable_lists_its_uses_by_their_labels) {
    Desk desk;
    open_mines(&desk);
    json_t *result = ask(&desk, "variable.remove", P "'name':'v'");
    assert_string_equal(at(&desk, result, "notes.*.address"), "a b");
    assert_non_null(strstr(at(&desk, result, "notes.0.message"), "Ann"));
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_convert_in_every_file),
        cmocka_unit_test(each_type_converts_where_nothing_is_lost),
        cmocka_unit_test(a_value_that_does_not_convert_is_kept_and_named),
        cmocka_unit_test(the_inputs_of_a_parameter_and_a_result_convert),
        cmocka_unit_test(the_former_type_brings_parked_values_back),
        cmocka_unit_test(removing_a_variable_lists_its_uses_by_their_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
