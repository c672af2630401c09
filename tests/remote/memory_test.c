/* Running out of memory at any point of a session. */
#include "desk.h"

#define PREFAB "'file':'P.prefab',"

static const char *const session[][2] = {
    {"object.set", "'file':'a.scene','address':'a','property':'items','value':['1','2']"},
    {"object.apply", "'file':'a.scene','address':'a','property':'items','base':'P.prefab'"},
    {"object.duplicate", "'file':'a.scene','addresses':['a']"},
    {"object.make_prefab", "'file':'a.scene','address':'a','name':'Q'"},
    {"object.details", "'file':'a.scene','address':'a/arm'"},
    {"outline.rows", "'file':'a.scene','search':'arm','reveal':'a/arm'"},
    {"graph.add", PREFAB "'node':{'type':'print'},'pin':'go.then'"},
    {"project.problems", ""},
    {"variable.change", PREFAB "'name':'items','new_name':'loot'"},
    {"variable.change", PREFAB "'name':'loot','type':'int'"},
    {"object.delete", PREFAB "'addresses':['arm']"},
    {"file.reload", "'file':'Q.prefab','revert':['a.scene'],'discard':['a.scene','P.prefab']"},
    {"play.start", "'file':'a.scene'"},
    {"project.undo", ""}};

static const char scene[] = "<scene><actor id='a' class='P'/></scene>";
static const char prefab[] =
    "<prefab name='P'><var name='items' type='int[]'/><actor id='arm' class='Actor'/>"
    "<graph><node id='go' type='event' name='begin_play'/></graph></prefab>";

/* Gives false if memory ran out, which is the only reason for which these may be refused. */
static bool run_session(Desk *desk) {
    for (size_t i = 0; i < TRP_COUNT(session); i++) {
        json_t *response = desk_respond(desk, session[i][0], "%s", session[i][1]);
        if (json_object_get(response, "error")) {
            assert_string_equal(at(desk, response, "error.data.code"), "out-of-memory");
            ask(desk, session[i][0], "%s", session[i][1]);
            return false;
        }
    }
    return true;
}

/* As fail_each_allocation, but the editor's reports are in its answers, and it has to go on. */
TEST(a_request_that_runs_out_changes_nothing_and_works_the_next_time) {
    Desk desk;
    desk_write(&desk, FILES("a.scene", scene, "P.prefab", prefab));
    /* Otherwise each of the thousands of runs makes the journal's folder and removes it again. */
    scratch_write(&desk.scratch, ".troupe/in-use", "");
    size_t refusals = 0;
    for (size_t failing = 1, made = 1; failing <= made; failing++) {
        desk.probe = (Probe){.fail_at = failing};
        desk.editor =
            trp_editor_create(&(TrpEditorOptions){.path = desk.scratch.folder,
                                                  .allocator = probe_allocator(&desk.probe),
                                                  .log = probe_log(&desk.probe)});
        if (!desk.editor) {
            assert_reported(&desk.probe, TRP_OUT_OF_MEMORY);
        } else {
            refusals += !run_session(&desk);
            desk.probe.fail_at = 0;
            while (trp_history_move(desk.editor, false)) {
            }
            assert_string_equal(text_of(&desk, "a.scene"), scene);
            assert_string_equal(text_of(&desk, "P.prefab"), prefab);
        }
        made = desk.probe.allocations >= failing ? failing + 1 : 0;
        trp_editor_stop(desk.editor);
        desk.editor = NULL;
        assert_int_equal(desk.probe.bytes, 0);
        json_array_clear(desk.kept);
    }
    assert_in_range(refusals, 100, SIZE_MAX);
    desk_close(&desk);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_that_runs_out_changes_nothing_and_works_the_next_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
