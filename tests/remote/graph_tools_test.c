/* The palette's synonyms, a new function's Return, and Collapse to Function. */
#include "desk.h"

#define P "'file':'P.prefab',"
#define NODE(id, type) "<node id='" id "' type='" type "'/>"
#define NAMED(id, type, name) "<node id='" id "' type='" type "' name='" name "'/>"
#define SAY(id) "<node id='" id "' type='print'><set name='text' value='" id "'/></node>"
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"

/* clang-format off */
static const char prefab[] =
    "<prefab name='P'><var name='gold' type='int' value='3'/><graph><var name='own' type='int'/>"
    NAMED("start", "event", "begin_play") NAMED("gold", "get", "gold")
    "<node id='sum' type='add'><set name='b' value='1'/></node>"
    NAMED("keep", "set", "gold") NODE("show", "print") NODE("again", "print")
    "<node id='loop' type='for'><set name='last' value='1'/></node>" NODE("count", "print")
    "<node id='if' type='branch'><set name='condition' value='true'/></node>"
    SAY("yes") SAY("no") NODE("do", "sequence") SAY("one") SAY("two")
    NODE("once", "do_once") NAMED("mine", "set", "own") NODE("wait", "delay") NODE("end", "return")
    WIRE("start.then", "keep.exec") WIRE("gold.value", "sum.a") WIRE("sum.result", "keep.value")
    WIRE("keep.then", "show.exec") WIRE("keep.value", "show.text") WIRE("show.then", "again.exec")
    WIRE("gold.value", "again.text") WIRE("again.then", "loop.exec") WIRE("loop.body", "count.exec")
    WIRE("loop.index", "count.text") WIRE("loop.completed", "if.exec") WIRE("if.true", "yes.exec")
    WIRE("if.false", "no.exec") WIRE("yes.then", "do.exec") WIRE("no.then", "do.exec")
    WIRE("do.then_0", "one.exec") WIRE("do.then_1", "two.exec") WIRE("two.then", "once.exec")
    WIRE("once.then", "mine.exec") WIRE("mine.then", "wait.exec") WIRE("wait.then", "end.exec")
    "</graph></prefab>";
/* clang-format on */

TEST(the_palette_puts_what_other_words_mean_first) {
    static const char *const cases[][2] = {{"print string", "Print"},
                                           {"Destroy Actor", "Destroy"},
                                           {"for each loop", "For Each"},
                                           {"foreach", "For Each"},
                                           {"GetActorLocation", "Get World Position"},
                                           {"actor loc", "Get World Position"},
                                           {"if", "Branch"},
                                           {"+", "Add"},
                                           {">", "Greater"},
                                           {">=", "Greater Equal"},
                                           {"||", "Or"},
                                           {"make vector", "Make"},
                                           {"line trace", "Cast Ray"},
                                           {"open level", "Travel"},
                                           {"length", "Length"}};
    Desk desk;
    desk_open(&desk, FILES("P.prefab", prefab));
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        json_t *found = ask(&desk, "graph.palette", P "'search':'%s'", cases[i][0]);
        assert_string_equal(at(&desk, found, "entries.0.title"), cases[i][1]);
    }
    desk_close(&desk);
}

TEST(a_function_with_a_result_starts_with_its_return) {
    Desk desk;
    desk_open(&desk, FILES("P.prefab", "<prefab name='P'/>", "Q.prefab",
                           "<prefab name='Q' extends='P'/>", "I.interface",
                           "<interface name='I'><function name='h' result='int'/></interface>"));
    ask(&desk, "function.set", P "'name':'f','result':'int'");
    ask(&desk, "function.set", P "'name':'f','result':'float'");
    ask(&desk, "function.set", P "'name':'g'");
    ask(&desk, "function.set", P "'name':'g','result':'int'");
    ask(&desk, "class.implement", P "'interface':'I'");
    assert_string_equal(at(&desk, ask(&desk, "graph.get", P "'graph':''"), "nodes.*.title"),
                        "Event F Return Event G Return Event H Return");
    ask(&desk, "graph.add", "'file':'Q.prefab','node':{'type':'event','name':'f'},'x':0,'y':8");
    assert_string_equal(at(&desk, ask(&desk, "graph.get", "'file':'Q.prefab'"), "nodes.*.x"),
                        "0.0 320.0");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

static void keep_line(void *user, const char *line) {
    trp_buffer_format(user, "%s ", line);
}

/* With the edits so far. */
static void assert_plays_the_same(Desk *desk) {
    TrpBuffer printed = {0};
    TrpRegistry *registry = trp_catalog_open(desk->editor, (TrpLog){0});
    TrpWorld *world =
        trp_world_create(registry, &(TrpWorldOptions){.print = keep_line, .user = &printed});
    assert_non_null(trp_scene_create(world, ""));
    assert_non_null(trp_spawn(world, (TrpObjectClass){trp_class_find(registry, "P")}, NULL));
    assert_string_equal(trp_buffer_text(&printed), "4 4 0 1 yes one two ");
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    trp_buffer_free(&printed);
}

TEST(collapsing_finds_the_signature_and_is_one_step) {
    static const char *const cases[][2] = {
        {"'sum'", "result=\"int\""},
        {"'sum'", "pure=\"true\""},
        {"'sum','keep'", "<parameter name=\"gold\" type=\"int\"/>"},
        {"'keep'", "type=\"return\""},
        {"'loop','count','if','yes','no'", "<function name=\"f\"/>"},
        {"'count'", "<parameter name=\"index\" type=\"int\"/>"},
        {"'do','one','two'", "<function name=\"f\"/>"}};
    Desk desk;
    desk_open(&desk, FILES("P.prefab", prefab));
    const char *before = text_of(&desk, "P.prefab");
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        ask(&desk, "graph.collapse", P "'name':'f','ids':[%s]", cases[i][0]);
        assert_contains(text_of(&desk, "P.prefab"), cases[i][1]);
        assert_plays_the_same(&desk);
        ask(&desk, "project.undo", "%s", "");
        assert_string_equal(text_of(&desk, "P.prefab"), before);
    }
    desk_close(&desk);
}

TEST(collapsing_says_why_it_cannot_be_done) {
    static const char *const cases[][2] = {
        {"'start','keep'", "is an event"},      {"'wait'", "waits"},
        {"'end'", "belongs to the function"},   {"'mine'", "local variable"},
        {"'yes','no'", "second way in"},        {"'if'", "second way out"},
        {"'once'", "does not always lead on"},  {"'gold','sum'", "second value"},
        {"'show','again'", "may have changed"}, {"", "select nodes"}};
    Desk desk;
    desk_open(&desk, FILES("P.prefab", prefab));
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        json_t *answer =
            desk_respond(&desk, "graph.collapse", P "'name':'f','ids':[%s]", cases[i][0]);
        assert_contains(at(&desk, answer, "error.message"), cases[i][1]);
    }
    assert_refused(&desk, TRP_BAD_DECLARATION, "graph.collapse", P "'name':'a b','ids':['yes']");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    ask(&desk, "graph.add", P "'node':{'type':'call','name':'destroy'}");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "graph.collapse", P "'name':'destroy','ids':['yes']");
    desk_close(&desk);
}

TEST(no_selection_that_collapses_changes_what_the_graph_does) {
    static const char *const ids[] = {"gold", "sum", "keep", "show", "again", "loop", "count",
                                      "if",   "yes", "no",   "do",   "one",   "two",  "once"};
    Desk desk;
    desk_open(&desk, FILES("P.prefab", prefab));
    size_t collapsed = 0;
    for (size_t first = 0; first < TRP_COUNT(ids); first++) {
        TrpBuffer list = {0};
        for (size_t last = first; last < TRP_COUNT(ids); last++) {
            trp_buffer_format(&list, "%s'%s'", list.length ? "," : "", ids[last]);
            if (json_object_get(
                    desk_respond(&desk, "graph.collapse", P "'name':'f','ids':[%s]", list.data),
                    "result")) {
                collapsed++;
                assert_plays_the_same(&desk);
                ask(&desk, "project.undo", "%s", "");
            }
        }
        trp_buffer_free(&list);
    }
    assert_true(collapsed > 20);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_palette_puts_what_other_words_mean_first),
        cmocka_unit_test(a_function_with_a_result_starts_with_its_return),
        cmocka_unit_test(collapsing_finds_the_signature_and_is_one_step),
        cmocka_unit_test(collapsing_says_why_it_cannot_be_done),
        cmocka_unit_test(no_selection_that_collapses_changes_what_the_graph_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
