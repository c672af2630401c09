/* Editing all that a file can declare, and the grid of prefabs. */
#include "desk.h"

#include "xml/schema.h"

#define assert_no_problems(desk) \
    assert_string_equal(at(desk, ask(desk, "project.problems", ""), "problems"), "[]")

static const char *const story_files[] = {
    "Mood.enum",
    "<enum name='Mood'><member name='Calm'/><member name='Angry' was='Cross'/></enum>",
    "Line.struct",
    "<struct name='Line'><var name='who' type='string' value='Angry'/><var name='mood' type='Mood' "
    "value='Angry'/>"
    "<var name='wait' type='int' value='2'/></struct>",
    "Talker.prefab",
    "<prefab name='Talker'><var name='line' type='Line'><set name='wait' value='3'/></var>"
    "<var name='lines' type='map(Mood, Line[])'><item key='angry'><item><set name='mood' "
    "value='Angry'/></item></item></var>"
    "<var name='owed' type='map(ref:Actor, int)'><item><set name='key' "
    "ref='hat'/></item></var><actor id='hat' "
    "class='Actor'/>"
    "<graph><var name='spare' type='Line'/><node id='start' type='event' name='begin_play'/>"
    "<node id='read' type='get' name='line.mood'/><node id='which' type='switch'/>"
    "<node id='new' type='make' of='Line'><set name='mood' value='Angry'/></node>"
    "<node id='parts' type='split'/><node id='say' type='print'/>"
    "<wire from='start.then' to='which.exec'/><wire from='read.value' to='which.value'/>"
    "<wire from='which.Angry' to='say.exec'/><wire from='new.value' to='parts.value'/>"
    "<wire from='parts.mood' to='say.text'/></graph></prefab>",
    "main.scene",
    "<scene><actor id='ann' class='Talker'><set name='line.mood' value='Angry'/><set "
    "name='line.wait' value='4'/></actor></scene>",
    NULL};

static size_t count_in_project(Desk *desk, const char *word) {
    const json_t *files = json_object_get(ask(desk, "project.get", ""), "files");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *text = text_of(desk, at(desk, json_array_get(files, i), "path"));
        for (; (text = strstr(text, word)) != NULL; text++) {
            count++;
        }
    }
    return count;
}

TEST(structs_and_enums_and_their_members_are_renamed_everywhere) {
    Desk desk;
    desk_open(&desk, story_files);
    assert_no_problems(&desk);
    ask(&desk, "declaration.set", "'file':'Mood.enum','path':[1],'options':{'name':'Furious'}");
    assert_int_equal(count_in_project(&desk, "ngry"), 2); /* the former name, and a string */
    ask(&desk, "variable.change", "'file':'Line.struct','name':'mood','new_name':'value'");
    assert_int_equal(count_in_project(&desk, "mood"), 1);
    assert_no_problems(&desk);
    ask(&desk, "member.rename", "'file':'Line.struct','kind':'file','new_name':'Remark'");
    ask(&desk, "member.rename", "'file':'Mood.enum','kind':'file','new_name':'Temper'");
    assert_int_equal(count_in_project(&desk, "Line") + count_in_project(&desk, "Mood"), 2);
    assert_contains(text_of(&desk, "Talker.prefab"),
                    "type='map(Temper, Remark[])'><item key='Furious'>");
    ask(&desk, "member.rename",
        "'file':'Talker.prefab','kind':'object','name':'hat','new_name':'cap'");
    assert_contains(text_of(&desk, "Talker.prefab"), "<set name='key' ref='cap'/>");
    assert_string_equal(detail(&desk, "main.scene", "ann", "line.value", "value"), "Furious");
    assert_saved_project_is_sound(&desk);

    assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                   "'file':'Temper.enum','kind':'member','name':'Calm','new_name':'Cross'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                   "'file':'Temper.enum','kind':'member','name':'Furious','new_name':'default'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                   "'file':'Temper.enum','kind':'file','new_name':'Line'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                   "'file':'Temper.enum','kind':'file','new_name':'string'");
    desk_close(&desk);
}

TEST(a_new_type_converts_a_structs_member_and_a_local) {
    Desk desk;
    desk_open(&desk, story_files);
    ask(&desk, "variable.change", "'file':'Line.struct','name':'wait','type':'float[]'");
    assert_string_equal(detail(&desk, "main.scene", "ann", "line.wait", "value"), "[\"4\"]");
    assert_string_equal(
        at(&desk, ask(&desk, "class.get", "'file':'Line.struct'"), "variables.name=wait.value"),
        "[\"2\"]");
    assert_no_problems(&desk);
    json_t *result = ask(&desk, "variable.change",
                         "'file':'Line.struct','name':'wait','type':'bool','value':'true'");
    assert_int_equal(json_array_size(json_object_get(result, "notes")), 2);
    assert_contains(text_of(&desk, "main.scene"), "line.wait (was float[])");
    ask(&desk, "variable.change", "'file':'Line.struct','name':'wait','new_name':'rest'");
    ask(&desk, "variable.change", "'file':'Line.struct','name':'rest','type':'float[]','value':[]");
    assert_string_equal(detail(&desk, "main.scene", "ann", "line.rest", "value"), "[\"4\"]");
    assert_int_equal(count_in_project(&desk, "(was "), 0);

#define LOCAL "'file':'Talker.prefab','graph':'','name':'turns',"
    ask(&desk, "variable.add", LOCAL "'type':'int','value':'1'");
    ask(&desk, "variable.change", LOCAL "'type':'bool'");
    assert_string_equal(
        at(&desk, ask(&desk, "class.get", "'file':'Talker.prefab'"), "locals.name=turns.value"),
        "true");
    assert_refused(&desk, TRP_BAD_VALUE, "variable.change", LOCAL "'value':'perhaps'");
    ask(&desk, "variable.remove", LOCAL "'gesture':'g'");
    assert_int_equal(count_in_project(&desk, "turns"), 0);
    desk_close(&desk);
}

TEST(a_function_is_renamed_where_a_node_names_it_for_its_own_object) {
    Desk desk;
    desk_open(&desk,
              FILES("Ear.prefab", "<prefab name='Ear'><event name='hear'/><graph><node id='a' "
                                  "type='call' name='listen_to_actor'>"
                                  "<set name='function' value='hear'/></node></graph></prefab>"));
    ask(&desk, "event.set", "'file':'Ear.prefab','name':'hear','new_name':'listen'");
    assert_contains(text_of(&desk, "Ear.prefab"), "<set name='function' value='listen'/>");
    desk_close(&desk);
}

TEST(a_variant_lists_what_it_inherits) {
    Desk desk;
    desk_open(&desk,
              FILES("Base.prefab",
                    ("<prefab name='Base'><var name='hp' type='int'/><function "
                     "name='heal'/><dispatcher name='died'/><feature name='Life'/></prefab>"),
                    "Orc.prefab",
                    "<prefab name='Orc' extends='Base'><var name='rage' type='float'/></prefab>",
                    "Boss.prefab", "<prefab name='Boss' extends='Orc'/>"));
    json_t *members = ask(&desk, "class.get", "'file':'Boss.prefab'");
    assert_string_equal(at(&desk, members, "bases.*.file"), "Orc.prefab Base.prefab");
    assert_string_equal(at(&desk, members, "bases.*.members.*.name"), "rage hp died heal Life");
    assert_string_equal(at(&desk, members, "bases.1.members.*.kind"),
                        "variable dispatcher overridable feature");
    desk_close(&desk);
}

static const char *const feature_files[] = {
    "Walker.prefab",
    "<prefab name='Walker'><feature name='Life'/><feature name='Move'>"
    "<gate state='InitState.DataAvailable' feature='Life'/></feature></prefab>",
    "Orc.prefab",
    "<prefab name='Orc' extends='Walker'><feature name='Life'/><feature name='Rage'/></prefab>",
    "Bar.prefab",
    "<prefab name='Bar' extends='Component'><feature name='Show'>"
    "<gate state='InitState.DataAvailable' feature='Life'/></feature><graph>"
    "<node id='ask' type='call' name='get_init_state'><set name='feature' value='Life'/></node>"
    "<node id='say' type='print'><set name='text' value='Life'/></node></graph></prefab>",
    NULL};

#define RENAME_LIFE(name) "'file':'Walker.prefab','path':[0],'options':{'name':'" name "'}"

TEST(a_feature_is_renamed_in_gates_nodes_and_variants) {
    Desk desk;
    desk_open(&desk, feature_files);
    assert_refused(&desk, TRP_DUPLICATE_NAME, "declaration.set", RENAME_LIFE("Rage"));
    assert_null(json_object_get(ask(&desk, "declaration.set", RENAME_LIFE("Health")), "notes"));
    ask(&desk, "project.save", "");
    assert_null(strstr(scratch_read(&desk.scratch, "Walker.prefab"), "Life"));
    assert_contains(scratch_read(&desk.scratch, "Orc.prefab"), "name='Health'");
    const char *bar = scratch_read(&desk.scratch, "Bar.prefab");
    assert_contains(bar, "feature='Health'");
    assert_contains(bar, "name='feature' value='Health'");
    assert_contains(bar, "name='text' value='Life'");
    json_t *result = ask(&desk, "declaration.remove", "'file':'Walker.prefab','path':[0]");
    assert_string_equal(at(&desk, result, "notes.*.file"), "Bar.prefab Bar.prefab Walker.prefab");
    desk_close(&desk);
}

TEST(uses_that_may_mean_another_class_s_feature_are_left_and_listed) {
    Desk desk;
    desk_open(&desk, feature_files);
    scratch_write(&desk.scratch, "Tree.prefab",
                  "<prefab name='Tree'><feature name='Life'/></prefab>");
    assert_true(trp_files_scan(desk.editor));
    json_t *result = ask(&desk, "declaration.set", RENAME_LIFE("Health"));
    assert_string_equal(at(&desk, result, "notes.*.file"), "Bar.prefab Bar.prefab");
    ask(&desk, "project.save", "");
    assert_null(strstr(scratch_read(&desk.scratch, "Walker.prefab"), "Life"));
    assert_null(strstr(scratch_read(&desk.scratch, "Bar.prefab"), "Health"));
    assert_null(strstr(scratch_read(&desk.scratch, "Tree.prefab"), "Health"));
    desk_close(&desk);
}

TEST(a_form_refuses_what_would_break_a_file_or_bypass_a_rename) {
    Desk desk;
    desk_open(&desk, story_files);
#define TALKER "'file':'Talker.prefab',"
    ask(&desk, "declaration.add", TALKER "'path':[],'tag':'feature','options':{'name':'Voice'}");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "declaration.add",
                   TALKER "'path':[],'tag':'feature','options':{'name':'Voice'}");
    assert_refused(&desk, TRP_UNKNOWN_STATE, "declaration.add",
                   TALKER
                   "'path':[0],'tag':'gate','options':{'state':'InitState','property':'enabled'}");
    assert_refused(&desk, TRP_BAD_CALL, "declaration.add", TALKER "'path':[],'tag':'actor'");
    assert_refused(&desk, TRP_BAD_CALL, "declaration.set",
                   TALKER "'path':[],'options':{'name':'Other'}");
    assert_refused(&desk, TRP_UNKNOWN_MEMBER, "declaration.remove", TALKER "'path':[]");
    assert_refused(&desk, TRP_UNKNOWN_MEMBER, "declaration.remove", TALKER "'path':[-1]");
    json_t *result = ask(&desk, "declaration.remove", "'file':'Mood.enum','path':[0]");
    assert_null(json_object_get(result, "notes"));
    desk_close(&desk);
}

/* ---- Every element and attribute ---- */

#define HERO "'file':'Hero.prefab',"
#define MAIN "'file':'main.scene',"

/* What the forms do not offer, these requests write. `~` stands for the last id or address. */
static const char *const session[][2] = {
    {"file.create", "'kind':'enum','name':'E'"},
    {"declaration.add", "'file':'E.enum','path':[],'tag':'member','options':{'name':'A'}"},
    {"declaration.set", "'file':'E.enum','path':[0],'options':{'name':'B'}"},
    {"member.rename", "'file':'E.enum','kind':'file','new_name':'Mood'"},
    {"file.create", "'kind':'struct','name':'S'"},
    {"variable.add", "'file':'S.struct','name':'who','type':'string','value':'\\u0001'"},
    {"member.rename", "'file':'S.struct','kind':'file','new_name':'Line'"},
    {"file.create", "'kind':'interface','name':'Base'"},
    {"file.create", "'kind':'interface','name':'I','extends':'Base'"},
    {"member.rename", "'file':'I.interface','kind':'file','new_name':'Usable'"},
    {"tags.add", "'name':'Hot'"},
    {"file.create", "'kind':'prefab','name':'H'"},
    {"member.rename", "'file':'H.prefab','kind':'file','new_name':'Hero'"},
    {"class.implement", HERO "'interface':'Usable'"},
    {"variable.add", HERO "'name':'a','type':'int','value':'1'"},
    {"variable.change", HERO "'name':'a','new_name':'score'"},
    {"variable.add", HERO "'name':'link','type':'ref:Actor'"},
    {"variable.add", HERO "'name':'links','type':'ref:Actor[]'"},
    {"variable.add", HERO "'name':'words','type':'string[]'"},
    {"variable.add", HERO "'name':'word','type':'string'"},
    {"variable.add", HERO "'name':'prices','type':'map(string,int)'"},
    {"object.set", HERO "'address':'.','property':'link','value':'.'"},
    {"object.set", HERO "'address':'.','property':'links','value':['.']"},
    {"object.set", HERO "'address':'.','property':'words','value':['a','\\u0001']"},
    {"object.set", HERO "'address':'.','property':'prices','value':[{'key':'axe','value':'3'}]"},
    {"function.set", HERO "'name':'f','result':'int','parameters':[{'name':'a','type':'int','value'"
                          ":'1'},{'name':'s','type':'string','value':'\\u0001'}]"},
    {"member.rename", HERO "'kind':'function','name':'f','parameter':'a','new_name':'b'"},
    {"function.set", HERO "'name':'f','new_name':'count'"},
    {"event.set", HERO "'name':'e'"},
    {"event.set", HERO "'name':'e','new_name':'wake'"},
    {"dispatcher.set", HERO "'name':'d'"},
    {"dispatcher.set", HERO "'name':'d','new_name':'died'"},
    {"graph.create", HERO "'name':'g'"},
    {"member.rename", HERO "'kind':'graph','name':'g','new_name':'life'"},
    {"graph.comment", HERO "'text':'Why','x':0,'y':0,'width':90,'height':90"},
    {"graph.add", HERO "'node':{'type':'cast','class':'Hero'},'x':0,'y':0"},
    {"graph.add", HERO "'node':{'type':'make','of':'Line'},'x':0,'y':0"},
    {"graph.add", HERO "'node':{'type':'event','name':'begin_play'},'x':0,'y':0"},
    {"graph.add",
     HERO "'node':{'type':'bind','name':'died','function':'wake'},'x':0,'y':0,'pin':'~.then'"},
    {"object.add", HERO "'class':'BoxShape','name':'Box'"},
    {"member.rename", HERO "'kind':'object','name':'~','new_name':'box'"},
    {"object.add", HERO "'class':'Actor','name':'Hat'"},
    {"member.rename", HERO "'kind':'object','name':'~','new_name':'hat'"},
    {"file.move", "'moves':[{'file':'first.scene','to':'main.scene'}]"},
    {"object.add", MAIN "'class':'Hero'"},
    {"member.rename", MAIN "'kind':'object','name':'~','new_name':'ann'"},
    {"object.set", MAIN "'address':'ann','property':'word','value':'\\u0001'"},
    {"object.set", MAIN "'address':'ann','property':'score','value':'2'"},
    {"object.set", MAIN "'address':'ann','property':'link','value':'ann/hat'"},
    {"object.set", MAIN "'address':'ann','property':'words','change':'add','value':'b'"},
    {"object.rename", MAIN "'address':'ann/hat','name':'Cap'"},
    {"object.reparent", MAIN "'addresses':['ann/hat'],'parent':'.'"},
    {"object.delete", MAIN "'addresses':['ann/box']"},
};

static void play_session(Desk *desk) {
    const char *last = "";
    for (size_t i = 0; i < TRP_COUNT(session); i++) {
        const char *text = session[i][1], *mark = strchr(text, '~');
        json_t *result =
            mark ? ask(desk, session[i][0], "%.*s%s%s", (int)(mark - text), text, last, mark + 1)
                 : ask(desk, session[i][0], "%s", text);
        last = at(desk, result, json_object_get(result, "id") ? "id" : "address");
    }
}

/* `reached` has a member for each tag, and that has one for each attribute. */
static void note_written(Desk *desk, json_t *reached) {
    TRP_EACH_ITEM (file, desk->editor->files) {
        const TrpElement *top = (*file)->draft ? trp_file_document(desk->editor, *file)->top : NULL;
        for (const TrpElement *each = top; each; each = trp_element_walk(each, top)) {
            json_t *attributes = trp_json_enter(reached, each->name);
            for (size_t i = 0; i < each->attribute_count; i++) {
                json_object_set(attributes, each->attributes[i].name, json_true());
            }
        }
    }
}

/* The page has a field for each attribute of a form, once it has a way to its element. */
static void note_offered(Desk *desk, json_t *reached) {
    json_t *forms = json_object_get(ask(desk, "choices.forms", ""), "forms");
    for (int depth = 0; depth < 3; depth++) {
        for (void *each = json_object_iter(forms); each;
             each = json_object_iter_next(forms, each)) {
            json_t *attributes = json_object_get(reached, json_object_iter_key(each));
            const json_t *fields = json_object_get(json_object_iter_value(each), "fields");
            const json_t *holds = json_object_get(json_object_iter_value(each), "holds");
            for (size_t i = 0; attributes && i < json_array_size(fields); i++) {
                json_object_set(attributes, at(desk, json_array_get(fields, i), "name"),
                                json_true());
            }
            for (size_t i = 0; attributes && i < json_array_size(holds); i++) {
                trp_json_enter(reached, json_string_value(json_array_get(holds, i)));
            }
        }
    }
}

static void check_reached(const json_t *reached, const char *tag, const char *attribute,
                          TrpBuffer *missed) {
    if (attribute && *attribute && strcmp(attribute, "version") != 0 &&
        !json_object_get(json_object_get(reached, tag), attribute)) {
        trp_buffer_format(missed, "<%s %s> ", tag, attribute);
    }
}

/* A save is the game's to write, and `version` has only one value. */
TEST(every_element_and_attribute_of_the_schema_can_be_reached) {
    Desk desk;
    desk_open(&desk, FILES("first.scene", "<scene/>"));
    play_session(&desk);
    json_t *reached = json_pack("{s{}}", "save");
    note_written(&desk, reached);
    note_offered(&desk, reached);
    TrpBuffer missed = {0};
    for (const TrpElementSchema *row = trp_schema; row < trp_schema + TRP_XML_OTHER; row++) {
        assert_non_null(json_object_get(reached, row->name.text));
        for (size_t i = 0; i < TRP_COUNT(row->attributes); i++) {
            check_reached(reached, row->name.text, row->attributes[i].text, &missed);
        }
        for (size_t i = 0; i < TRP_COUNT(row->options); i++) {
            check_reached(reached, row->name.text, row->options[i], &missed);
        }
    }
    assert_string_equal(trp_buffer_text(&missed), "");
    json_decref(reached);
    desk_close(&desk);
}

/* ---- The grid ---- */

static const char *const item_files[] = {
    "Stats.struct",
    "<struct name='Stats'><var name='armor' type='int'/></struct>",
    "Item.prefab",
    ("<prefab name='Item' extends='Object'><var name='price' type='float' value='1' min='0'/>"
     "<var name='stats' type='Stats'/><var name='owner' type='ref:Actor'/><var name='drop' "
     "type='class:Item'/></prefab>"),
    "Sword.prefab",
    "<prefab name='Sword' extends='Item'>\n  <set name='price' value='5'/>\n</prefab>\n",
    "Axe.prefab",
    "<prefab name='Axe' extends='Sword'/>\n",
    "Blade.prefab",
    "<prefab name='Blade' extends='Sword'/>\n",
    NULL};

#define CELL(prefab, property, value) \
    "{'class':'" prefab "','property':'" property "','value':" value "}"
#define prices(desk) at(desk, ask(desk, "grid.get", "'class':'Item'"), "rows.*.values.0")

TEST(cells_are_set_in_one_step_and_override_only_what_differs) {
    Desk desk;
    desk_open(&desk, item_files);
    json_t *grid = ask(&desk, "grid.get", "'class':'Item'");
    assert_string_equal(at(&desk, grid, "columns.*.name"), "price stats.armor drop");
    assert_string_equal(at(&desk, grid, "rows.*.class"), "Sword Axe Blade");
    ask(&desk, "grid.set", "'cells':[" CELL("Axe", "price", "'5.0'") "]");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    ask(&desk, "grid.set",
        "'cells':[" CELL("Axe", "price", "'5'") "," CELL("Blade", "price", "'7'") "," CELL(
            "Sword", "price", "'7'") "," CELL("Axe", "stats.armor", "'2'") "]");
    assert_string_equal(prices(&desk), "7 5 7");
    assert_string_equal(text_of(&desk, "Blade.prefab"), item_files[9]);
    assert_string_equal(detail(&desk, "Axe.prefab", ".", "stats.armor", "value"), "2");
    ask(&desk, "grid.set", "'cells':[" CELL("Sword", "price", "null") "]");
    assert_string_equal(prices(&desk), "1 5 1");
    ask(&desk, "project.undo", "");
    ask(&desk, "project.undo", "");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    desk_close(&desk);
}

TEST(a_bad_cell_is_named_and_changes_nothing) {
    static const char *const bad[] = {
        CELL("Axe", "price", "'cheap'"), CELL("Axe", "price", "'-1'"),
        CELL("Axe", "price", "'inf'"),   CELL("Axe", "stats.armor", "'1.5'"),
        CELL("Axe", "drop", "'Swrod'"),  CELL("Axe", "drop", "'Actor'"),
        CELL("Axe", "size", "'1'")};
    Desk desk;
    desk_open(&desk, item_files);
    for (size_t i = 0; i < TRP_COUNT(bad); i++) {
        json_t *response = desk_respond(
            &desk, "grid.set",
            "'cells':[" CELL("Blade", "price", "'2'") ",%s," CELL("Sword", "price", "'3'") "]",
            bad[i]);
        assert_string_equal(at(&desk, response, "error.data.cell"), "1");
        assert_int_equal(trp_editor_unsaved(desk.editor), 0);
        assert_string_equal(prices(&desk), "5 5 5");
    }
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_and_enums_and_their_members_are_renamed_everywhere),
        cmocka_unit_test(a_new_type_converts_a_structs_member_and_a_local),
        cmocka_unit_test(a_function_is_renamed_where_a_node_names_it_for_its_own_object),
        cmocka_unit_test(a_variant_lists_what_it_inherits),
        cmocka_unit_test(a_feature_is_renamed_in_gates_nodes_and_variants),
        cmocka_unit_test(uses_that_may_mean_another_class_s_feature_are_left_and_listed),
        cmocka_unit_test(a_form_refuses_what_would_break_a_file_or_bypass_a_rename),
        cmocka_unit_test(every_element_and_attribute_of_the_schema_can_be_reached),
        cmocka_unit_test(cells_are_set_in_one_step_and_override_only_what_differs),
        cmocka_unit_test(a_bad_cell_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
