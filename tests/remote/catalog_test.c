/* What an edit leaves standing of the project, and that it is what reading the project again gives.
 */
#include "desk.h"

#define BASE "'file':'Base.prefab',"

static const char base[] =
    "<prefab name='Base'>\n"
    "  <var name='count' type='int'/>\n"
    "  <graph>\n"
    "    <node id='go' type='event' name='on_register'/>\n"
    "    <node id='keep' type='set' name='count'><set name='value' value='7'/></node>\n"
    "    <node id='once' type='do_once'/>\n"
    "    <node id='say' type='print'/>\n"
    "    <wire from='go.then' to='keep.exec'/>\n"
    "    <wire from='keep.then' to='once.exec'/>\n"
    "    <wire from='keep.value' to='say.text'/>\n"
    "  </graph>\n"
    "  <graph name='later'><node id='lost' type='get' name='nothing'/></graph>\n"
    "</prefab>\n";

#define BASE_FILES \
    FILES("Base.prefab", base, "Variant.prefab", "<prefab name='Variant' extends='Base'/>", \
          "main.scene", "<scene><actor id='a' class='Variant'/></scene>")

static json_t *everything_shown(Desk *desk) {
    json_t *shown = json_array();
    json_array_append(shown, ask(desk, "graph.get", BASE "'graph':''"));
    json_array_append(shown, ask(desk, "project.problems", ""));
    json_array_append(shown, ask(desk, "object.details", BASE "'address':'.'"));
    json_array_append(shown, ask(desk, "object.details", "'file':'main.scene','address':'a'"));
    json_array_append_new(desk->kept, shown);
    return shown;
}

static const char *const edits[][2] = {
    {"graph.wire", BASE "'from':'go.then','to':'say.exec'"},
    {"graph.add", BASE "'node':{'type':'branch'}"},
    {"graph.add", BASE "'node':{'type':'flip_flop'},'pin':'say.then'"},
    {"graph.add", BASE "'node':{'type':'event','name':'tick'}"},
    {"graph.add", BASE "'node':{'type':'event','name':'init_state'}"},
    {"graph.move", BASE "'moves':[{'id':'go','x':8,'y':8}]"},
    {"graph.comment", BASE "'text':'a note'"},
    {"graph.remove", BASE "'ids':['once']"},
    {"graph.remove", BASE "'ids':['go']"},
    {"graph.remove", BASE "'graph':'later','ids':['lost']"},
    {"graph.promote", BASE "'pin':'keep.value'"},
    {"object.set", BASE "'address':'.','property':'scale','value':'2 2 2'"},
    {"object.add", BASE "'class':'BoxShape'"},
    {"project.undo", ""}};

TEST(any_two_edits_show_what_reading_the_project_again_shows) {
    for (size_t pair = 0; pair < TRP_COUNT(edits) * TRP_COUNT(edits); pair++) {
        Desk desk;
        desk_open(&desk, BASE_FILES);
        const size_t turns[] = {pair / TRP_COUNT(edits), pair % TRP_COUNT(edits)};
        for (size_t i = 0; i < TRP_COUNT(turns); i++) {
            everything_shown(&desk);
            json_t *response = desk_respond(&desk, edits[turns[i]][0], "%s", edits[turns[i]][1]);
            assert_true(i || json_object_get(response, "result"));
        }
        const char *kept = at(&desk, everything_shown(&desk), "");
        trp_catalog_outdate(desk.editor, NULL);
        assert_string_equal(kept, at(&desk, everything_shown(&desk), ""));
        desk_close(&desk);
    }
}

TEST(a_graph_that_was_checked_does_not_run_on_a_stage) {
    Desk desk;
    desk_open(&desk, BASE_FILES);
    ask(&desk, "graph.remove", BASE "'graph':'later','ids':['lost']");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.severity"), "");
    assert_string_equal(detail(&desk, "main.scene", "a", "count", "value"), "0");
    desk_close(&desk);
}

/* Counting allocations shows without a clock that the other files are not read again. */
static size_t allocations_for_graph_edits(int other_prefabs) {
    Desk desk;
    desk_write(&desk, BASE_FILES);
    for (int i = 0; i < other_prefabs; i++) {
        char path[32], text[64];
        snprintf(path, sizeof path, "P%d.prefab", i);
        snprintf(text, sizeof text, "<prefab name='P%d' extends='Base'/>", i);
        scratch_write(&desk.scratch, path, text);
    }
    desk_start(&desk, (TrpEditorOptions){0});
    everything_shown(&desk);
    size_t before = desk.probe.allocations;
    ask(&desk, "graph.wire", BASE "'from':'go.then','to':'say.exec'");
    assert_string_equal(at(&desk, everything_shown(&desk), "1.problems.*.node"), "say lost");
    assert_refused(&desk, TRP_BAD_WIRE, "graph.wire", BASE "'from':'go.then','to':'say.text'");
    ask(&desk, "project.undo", "");
    assert_string_equal(at(&desk, everything_shown(&desk), "1.problems.*.node"), "lost");
    size_t made = desk.probe.allocations - before;
    desk_close(&desk);
    return made;
}

TEST(a_graph_edit_and_its_undoing_leave_the_rest_of_the_project_alone) {
    assert_in_range(allocations_for_graph_edits(300), 1, allocations_for_graph_edits(0) + 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_two_edits_show_what_reading_the_project_again_shows),
        cmocka_unit_test(a_graph_that_was_checked_does_not_run_on_a_stage),
        cmocka_unit_test(a_graph_edit_and_its_undoing_leave_the_rest_of_the_project_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
