/* What the editor shows of a world that plays, and what it may change there. */
#include "desk.h"
#include "remote/play.h"

#define MAIN "'file':'main.scene',"
#define LIVE "'live':true,"

typedef struct Debugging {
    Desk desk;
    void (*at_breakpoint)(struct Debugging *debugging);
    int stops, faults;
} Debugging;

static bool while_held(void *user) {
    Debugging *debugging = user;
    debugging->stops++;
    debugging->at_breakpoint(debugging);
    ask(&debugging->desk, "play.resume", "");
    return true;
}

static Desk *open_debugging(Debugging *debugging, const char *const *files) {
    desk_write(&debugging->desk, files);
    desk_start(&debugging->desk, (TrpEditorOptions){.while_held = while_held, .user = debugging});
    return &debugging->desk;
}

static void step(Desk *desk, int frames) {
    ask(desk, "play.step", "'frames':%d", frames);
    trp_editor_poll(desk->editor);
}

static void play(Desk *desk, const char *breakpoint, int frames) {
    if (breakpoint) {
        ask(desk, "play.breakpoint", "'file':'A.prefab','node':'%s','enabled':true", breakpoint);
    }
    ask(desk, "play.start", "'file':'main.scene'");
    step(desk, frames);
}

static const char *pin(Desk *desk, const char *name) {
    json_t *pins = ask(desk, "play.pins", "'file':'A.prefab'");
    return trp_json_member(json_object_get(pins, "values"), name, "(none)");
}

static const char *live_value(Desk *desk, const char *address, const char *property) {
    char path[64];
    snprintf(path, sizeof path, "properties.name=%s.value", property);
    return at(desk, ask(desk, "object.details", LIVE "'address':'%s'", address), path);
}

#define ONE_ACTOR "main.scene", "<scene><actor id='a' class='A'/></scene>"
#define TWO_ACTORS "main.scene", two_actors

static const char two_actors[] =
    "<scene><actor id='a' class='A'><set name='n' value='1'/></actor>"
    "<actor id='b' class='A'><set name='n' value='2'/></actor></scene>";

static const char long_loop[] =
    "<prefab name='A'><var name='n' type='int' max='150'/><graph>"
    "<node id='go' type='event' name='begin_play'/>"
    "<node id='loop' type='for'><set name='first' value='1'/><set name='last' value='1000'/></node>"
    "<node id='twice' type='multiply'><set name='b' value='2'/></node>"
    "<node id='keep' type='set' name='n'/>"
    "<node id='is' type='equal'><set name='b' value='60'/></node>"
    "<node id='if' type='branch'/><node id='say' type='print'/>"
    "<wire from='go.then' to='loop.exec'/><wire from='loop.body' to='keep.exec'/>"
    "<wire from='loop.index' to='twice.a'/><wire from='twice.result' to='keep.value'/>"
    "<wire from='keep.then' to='if.exec'/><wire from='loop.index' to='is.a'/>"
    "<wire from='is.result' to='if.condition'/><wire from='if.true' to='say.exec'/>"
    "</graph></prefab>";

static void in_round_60(Debugging *debugging) {
    Desk *desk = &debugging->desk;
    assert_string_equal(pin(desk, "loop.index"), "60");
    assert_string_equal(pin(desk, "twice.result"), "120");
    assert_string_equal(pin(desk, "keep.value"), "120");
    assert_string_equal(pin(desk, "is.result"), "true");
    const char *stopped = at(desk, ask(desk, "play.get", ""), "breakpoint.address");
    assert_string_equal(live_value(desk, stopped, "n"), "120");
}

TEST(pins_show_the_latest_round_of_a_long_loop) {
    Debugging debugging = {.at_breakpoint = in_round_60};
    Desk *desk = open_debugging(&debugging, FILES("A.prefab", long_loop, ONE_ACTOR));
    play(desk, "say", 1);
    assert_int_equal(debugging.stops, 1);
    ask(desk, "play.stop", "");
    assert_string_equal(pin(desk, "twice.result"), "2000");
    assert_string_equal(pin(desk, "keep.value"), "150"); /* what the variable's range let in */
    desk_close(desk);
}

static void at_the_event(Debugging *debugging) {
    assert_string_equal(pin(&debugging->desk, "hurt.amount"), "7");
    assert_string_equal(pin(&debugging->desk, "hurt.why"), "[\"fire\", \"\"]");
}

TEST(an_event_shows_its_parameters_and_call_parent_passes_them_on) {
    Debugging debugging = {.at_breakpoint = at_the_event};
    Desk *desk = open_debugging(
        &debugging,
        FILES(
            "Base.prefab",
            "<prefab name='Base'><function name='hurt'><parameter name='amount' type='int'/>"
            "<parameter name='why' type='string[]'/></function></prefab>",
            "A.prefab",
            "<prefab name='A' extends='Base'><graph><node id='go' type='event' name='begin_play'/>"
            "<node id='hit' type='call' name='hurt'><set name='amount' value='7'/>"
            "<set name='why'><item value='fire'/><item value=''/></set></node>"
            "<node id='hurt' type='event' name='hurt'/>"
            "<node id='same' type='call_parent' name='hurt'/>"
            "<node id='apart' type='call_parent' name='hurt'/>"
            "<wire from='go.then' to='hit.exec'/><wire from='hit.then' to='apart.exec'/>"
            "<wire from='hurt.then' to='same.exec'/></graph></prefab>",
            ONE_ACTOR));
    play(desk, "hurt", 1);
    assert_int_equal(debugging.stops, 1);
    assert_string_equal(pin(desk, "same.amount"), "7");
    assert_string_equal(pin(desk, "apart.amount"), "0");
    json_t *graph = ask(desk, "graph.get", "'file':'A.prefab'");
    assert_string_equal(at(desk, graph, "nodes.id=same.pins.name=amount.fallback"), "Passed on");
    assert_string_equal(at(desk, graph, "nodes.id=apart.pins.name=amount.fallback"), "(none)");
    assert_string_equal(at(desk, graph, "nodes.id=hit.pins.name=target.fallback"), "Self");
    desk_close(desk);
}

static void after_the_delay(Debugging *debugging) {
    Desk *desk = &debugging->desk;
    const char *stopped = at(desk, ask(desk, "play.get", ""), "breakpoint.address");
    assert_string_equal(pin(desk, "work.count"), live_value(desk, stopped, "n"));
    assert_string_equal(pin(desk, "own.value"), *stopped == 'a' ? "(none)" : "2");
}

TEST(a_breakpoint_shows_its_own_call_though_others_ran_meanwhile) {
    Debugging debugging = {.at_breakpoint = after_the_delay};
    Desk *desk = open_debugging(
        &debugging,
        FILES("A.prefab",
              "<prefab name='A'><var name='n' type='int'/>"
              "<event name='work'><parameter name='count' type='int'/></event><graph>"
              "<node id='go' type='event' name='begin_play'/><node id='own' type='get' name='n'/>"
              "<node id='start' type='call' name='work'/><node id='work' type='event' name='work'/>"
              "<node id='wait' type='delay'/><node id='say' type='print'/>"
              "<wire from='go.then' to='start.exec'/><wire from='own.value' to='start.count'/>"
              "<wire from='work.then' to='wait.exec'/><wire from='wait.then' to='say.exec'/>"
              "</graph></prefab>",
              TWO_ACTORS));
    play(desk, "say", 3);
    assert_int_equal(debugging.stops, 2);
    desk_close(desk);
}

TEST(long_values_show_their_beginning_and_an_ended_object_says_so) {
    char prefab[1500];
    snprintf(prefab, sizeof prefab,
             "<prefab name='A'><var name='list' type='int[]'/><graph>"
             "<node id='go' type='event' name='begin_play'/>"
             "<node id='loop' type='for'><set name='last' value='999'/></node>"
             "<node id='add' type='array_add' name='list'/><node id='keep' type='set' name='list'/>"
             "<node id='all' type='get' name='list'/><node id='end' type='call' name='destroy'/>"
             "<node id='say' type='print'><set name='text' value='%0199d\xC3\xA9'/></node>"
             "<wire from='go.then' to='loop.exec'/><wire from='loop.body' to='add.exec'/>"
             "<wire from='loop.index' to='add.item'/><wire from='loop.completed' to='keep.exec'/>"
             "<wire from='all.value' to='keep.value'/><wire from='keep.then' to='say.exec'/>"
             "<wire from='say.then' to='end.exec'/></graph></prefab>",
             0);
    Desk desk;
    desk_open(&desk, FILES("A.prefab", prefab, ONE_ACTOR));
    play(&desk, NULL, 1);
    assert_contains(pin(&desk, "all.value"), "[0, 1, 2, 3, ");
    assert_contains(pin(&desk, "all.value"), ", \xE2\x80\xA6] (1000 items)");
    assert_string_equal(pin(&desk, "say.text") + 198, "0\xE2\x80\xA6");
    assert_string_equal(pin(&desk, "end.target"), "destroyed");
    desk_close(&desk);
}

TEST(a_breakpoint_goes_with_its_node_or_graph) {
    static const char prefab[] =
        "<prefab name='A'><graph><node id='go' type='event' name='begin_play'/></graph>"
        "<graph name='more'><node id='go' type='event' name='tick'/></graph></prefab>";
    Debugging debugging = {.at_breakpoint = at_the_event};
    Desk *desk = open_debugging(&debugging, FILES("A.prefab", prefab, ONE_ACTOR));
    ask(desk, "play.breakpoint", "'file':'A.prefab','node':'go','enabled':true");
    ask(desk, "play.breakpoint", "'file':'A.prefab','graph':'more','node':'go','enabled':true");
    ask(desk, "play.start", "'file':'main.scene'");
    ask(desk, "graph.remove", "'file':'A.prefab','ids':['go']");
    ask(desk, "graph.delete", "'file':'A.prefab','name':'more'");
    step(desk, 2);
    assert_int_equal(debugging.stops, 0);
    desk_close(desk);
}

TEST(the_state_of_nodes_is_not_among_the_details) {
    Desk desk;
    desk_open(&desk,
              FILES("A.prefab",
                    "<prefab name='A'><graph><node id='once' type='do_once'/></graph></prefab>",
                    ONE_ACTOR));
    play(&desk, NULL, 1);
    assert_null(strstr(at(&desk, ask(&desk, "object.details", LIVE "'address':'a'"), ""), "node-"));
    assert_null(strstr(at(&desk, ask(&desk, "object.details", MAIN "'address':'a'"), ""), "node-"));
    desk_close(&desk);
}

/* ---- Undoing ---- */

#define COUNTERS \
    FILES("A.prefab", "<prefab name='A'><var name='n' type='int'/></prefab>", TWO_ACTORS)

static void set_live(Desk *desk, const char *value, const char *more) {
    ask(desk, "object.set", LIVE "'addresses':['a','b'],'property':'n','value':'%s'%s", value,
        more);
}

TEST(undo_in_play_takes_back_what_was_done_in_play_and_nothing_earlier) {
    Desk desk;
    desk_open(&desk, COUNTERS);
    ask(&desk, "object.set", MAIN "'address':'a','property':'n','value':'5'");
    play(&desk, NULL, 1);
    set_live(&desk, "6", ",'gesture':'drag'");
    set_live(&desk, "7", ",'gesture':'drag'");
    ask(&desk, "graph.create", "'file':'A.prefab','name':'extra'");
    set_live(&desk, "8", "");

    assert_string_equal(at(&desk, ask(&desk, "project.undo", "'since_play':true"), "file"), "null");
    assert_string_equal(live_value(&desk, "a", "n"), "7");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "undo"), "Add graph extra");
    assert_string_equal(at(&desk, ask(&desk, "project.undo", "'since_play':true"), "file"),
                        "A.prefab");
    ask(&desk, "project.undo", "'since_play':true");
    assert_string_equal(live_value(&desk, "a", "n"), "5");
    assert_string_equal(live_value(&desk, "b", "n"), "2");
    assert_refused(&desk, TRP_FORBIDDEN, "project.undo", "'since_play':true");
    assert_string_equal(detail(&desk, "main.scene", "a", "n", "value"), "5");

    ask(&desk, "project.redo", "'since_play':true");
    assert_string_equal(live_value(&desk, "b", "n"), "7");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "redo"), "Add graph extra");
    ask(&desk, "play.stop", "");
    ask(&desk, "project.undo", "'since_play':true");
    assert_string_equal(detail(&desk, "main.scene", "a", "n", "value"), "1");
    desk_close(&desk);
}

TEST(undo_in_play_passes_over_an_object_that_is_gone) {
    Desk desk;
    desk_open(&desk, COUNTERS);
    play(&desk, NULL, 1);
    set_live(&desk, "6", "");
    trp_destroy(trp_find(trp_scene_current(desk.editor->play->session.world), "a"));
    step(&desk, 1);
    ask(&desk, "project.undo", "");
    assert_string_equal(live_value(&desk, "b", "n"), "2");
    desk_close(&desk);
}

TEST(an_edit_in_play_that_fails_halfway_changes_nothing) {
    Desk desk;
    desk_open(&desk, COUNTERS);
    play(&desk, NULL, 1);
    assert_refused(&desk, TRP_UNKNOWN_PROPERTY, "object.set",
                   LIVE "'addresses':['a','.'],'property':'n','value':'9'");
    assert_string_equal(live_value(&desk, "a", "n"), "1");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "undo"), "null");
    desk_close(&desk);
}

/* ---- Warnings ---- */

static const char faulty[] =
    "<prefab name='A'><var name='n' type='int'/><graph name='sums'>"
    "<node id='go' type='event' name='tick'/><node id='say' type='print'/>"
    "<node id='split' type='divide'><set name='a' value='1'/></node>"
    "<node id='me' type='self'/><node id='climb' type='call' name='attach'/>"
    "<wire from='go.then' to='say.exec'/><wire from='split.result' to='say.text'/>"
    "<wire from='say.then' to='climb.exec'/><wire from='me.value' to='climb.parent'/>"
    "</graph></prefab>";

TEST(a_warning_in_play_names_its_node_and_stays_until_the_next_play) {
    Desk desk;
    desk_open(&desk, FILES("A.prefab", faulty, ONE_ACTOR));
    play(&desk, NULL, 5);
    step(&desk, 5);
    ask(&desk, "play.stop", "");
    json_t *kept = ask(&desk, "play.problems", "");
    assert_string_equal(at(&desk, kept, "problems.*.node"), "split climb");
    assert_string_equal(at(&desk, kept, "problems.*.graph"), "sums sums");
    assert_string_equal(at(&desk, kept, "problems.*.file"), "A.prefab A.prefab");
    json_t *graph = ask(&desk, "graph.get", "'file':'A.prefab','graph':'sums'");
    assert_string_equal(at(&desk, graph, "nodes.id=split.problems.*.in_play"), "true");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems"), "[]");

    ask(&desk, "play.start", "'file':'main.scene'");
    assert_string_equal(at(&desk, ask(&desk, "play.problems", ""), "problems"), "[]");
    desk_close(&desk);
}

TEST(a_files_own_warning_leads_to_its_node_when_play_repeats_it) {
    Desk desk;
    desk_open(&desk,
              FILES("B.prefab",
                    "<prefab name='B'><graph><node id='me' type='self'/>"
                    "<node id='cast' type='pure_cast' class='Actor'/>"
                    "<wire from='me.value' to='cast.object'/></graph></prefab>",
                    "A.prefab",
                    "<prefab name='A'><graph><node id='go' type='event' name='tick'/>"
                    "<node id='make' type='spawn' class='B'/><wire from='go.then' to='make.exec'/>"
                    "</graph></prefab>",
                    ONE_ACTOR));
    play(&desk, NULL, 1);
    json_t *kept = ask(&desk, "play.problems", "");
    assert_string_equal(at(&desk, kept, "problems.*.file"), "B.prefab");
    assert_string_equal(at(&desk, kept, "problems.*.node"), "cast");
    desk_close(&desk);
}

static void ignore_line(void *user, const char *line) {
    (void)user, (void)line;
}

TEST(a_games_warnings_reach_the_page_and_its_own_log) {
    Desk desk;
    Probe game = {0};
    desk_write(&desk, FILES("A.prefab", faulty, ONE_ACTOR));
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){.log = probe_log(&game)});
    assert_true(trp_project_open(registry, desk.scratch.folder, NULL));
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.print = ignore_line});
    trp_scene_load(world, scratch_path(&desk.scratch, "main.scene"));
    desk_start(&desk, (TrpEditorOptions){.world = world});
    trp_world_tick(world, 0.01f);
    step(&desk, 1);
    json_t *kept = ask(&desk, "play.problems", "");
    assert_string_equal(at(&desk, kept, "problems.*.node"), "split climb");
    assert_string_equal(at(&desk, kept, "problems.0.file"), "A.prefab");
    assert_reported(&game, TRP_GRAPH_FAULT);
    ask(&desk, "play.clear_problems", "");
    assert_string_equal(at(&desk, ask(&desk, "play.problems", ""), "problems"), "[]");

    desk_close(&desk);
    game = (Probe){0};
    trp_world_tick(world, 0.01f);
    assert_reported(&game, TRP_CYCLE);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

TEST(an_edited_graph_forgets_its_values_and_a_moved_node_does_not) {
    Debugging debugging = {0};
    Desk *desk = open_debugging(&debugging, FILES(ONE_ACTOR, "A.prefab", long_loop));
    play(desk, NULL, 1);
    ask(desk, "graph.move", "'file':'A.prefab','moves':[{'id':'twice','x':8,'y':8}]");
    step(desk, 1);
    assert_string_equal(pin(desk, "twice.result"), "2000");
    ask(desk, "graph.set", "'file':'A.prefab','pin':'twice.b','value':'3'");
    assert_string_equal(pin(desk, "twice.result"), "(none)");
    assert_string_equal(at(desk, ask(desk, "play.pins", "'file':'A.prefab'"), "outdated"), "true");
    step(desk, 1);
    assert_string_equal(pin(desk, "twice.result"), "(none)");
    assert_string_equal(at(desk, ask(desk, "play.pins", "'file':'A.prefab'"), "outdated"), "false");
    play(desk, NULL, 1);
    assert_string_equal(pin(desk, "twice.result"), "3000");
    desk_close(desk);
}

static const char counter[] =
    "<prefab name='A' extends='Pawn'><var name='count' type='int'/><var name='speed' type='int' "
    "value='1'/>"
    "<var name='word' type='string' value='two words'/><var name='mood' type='EndReason'/>"
    "<event name='grow'><parameter name='by' type='int'/></event><graph>"
    "<node id='tick' type='event' name='tick'/><node id='speed' type='get' name='speed'/>"
    "<node id='call' type='call' name='grow'/><node id='grow' type='event' name='grow'/>"
    "<node id='count' type='get' name='count'/><node id='sum' type='add'/><node id='keep' "
    "type='set' name='count'/>"
    "<node id='press' type='event' name='input_pressed'/><node id='leap' type='call' name='grow'>"
    "<set name='by' value='100'/></node><wire from='press.then' to='leap.exec'/>"
    "<wire from='tick.then' to='call.exec'/><wire from='speed.value' to='call.by'/>"
    "<wire from='grow.then' to='keep.exec'/><wire from='count.value' to='sum.a'/>"
    "<wire from='grow.by' to='sum.b'/><wire from='sum.result' to='keep.value'/></graph></prefab>";
#define TWO_PAWNS \
    "A.prefab", counter, "t.tags", "<tags><tag name='Jump'/></tags>", "troupe.xml", \
        "<project><input action='jump' key='space'/><input action='Gone' key='G'/></project>", \
        "main.scene", \
        ("<scene><actor id='a' class='A'/><actor id='b' name='Bob' class='A'/><actor id='p' " \
         "class='PlayerController'><set name='pawn' ref='a'/></actor></scene>")

static int count_of(Desk *desk, const char *address) {
    return trp_read(int, trp_find(desk->editor->play->session.world, address), "count");
}

TEST(edits_reach_the_game_and_a_broken_one_waits) {
    Debugging debugging = {0};
    Desk *desk = open_debugging(&debugging, FILES(TWO_PAWNS));
    play(desk, NULL, 2);
    ask(desk, "object.set", "'file':'A.prefab','address':'.','property':'speed','value':'10'");
    step(desk, 1);
    assert_int_equal(count_of(desk, "a"), 12);
    ask(desk, "object.add", MAIN "'parent':'.','class':'A'");
    step(desk, 1);
    assert_int_equal(trp_world_object_count(desk->editor->play->session.world), 5);

    char broken[sizeof counter];
    memcpy(broken, counter, sizeof counter);
    strstr(broken, "'add'")[1] = 'o';
    ask(desk, "project.save", "");
    scratch_write(&desk->scratch, "A.prefab", broken);
    desk_scan(desk);
    step(desk, 1);
    assert_contains(at(desk, ask(desk, "play.get", ""), "obstacle.message"), "odd");
    assert_int_equal(count_of(desk, "a"), 32);
    scratch_write(&desk->scratch, "A.prefab", counter);
    desk_scan(desk);
    step(desk, 1);
    assert_true(json_is_null(json_object_get(ask(desk, "play.get", ""), "obstacle")));
    assert_int_equal(count_of(desk, "a"), 33);
    desk_close(desk);
}

static void look_at_stack(Debugging *debugging) {
    Desk *desk = &debugging->desk;
    json_t *state = ask(desk, "play.get", "");
    assert_string_equal(at(desk, state, "breakpoint.stack.*.node"), "keep leap");
    assert_string_equal(at(desk, state, "breakpoint.stack.*.event"), "grow input_pressed");
    assert_string_equal(at(desk, state, "breakpoint.stack.*.address"), "a a");
}

#define BREAK_IF(condition) \
    "play.breakpoint", "'file':'A.prefab','node':'keep','enabled':true,'condition':'%s'", condition

TEST(a_key_is_heard_in_the_next_frame_where_a_breakpoint_shows_the_stack) {
    Debugging debugging = {.at_breakpoint = look_at_stack};
    Desk *desk = open_debugging(&debugging, FILES(TWO_PAWNS));
    ask(desk, BREAK_IF("grow.by >= 100"));
    play(desk, NULL, 1);
    json_t *keys = ask(desk, "play.keys", "");
    assert_string_equal(at(desk, keys, "keys.*.key"), "Space");
    assert_string_equal(at(desk, keys, "keys.*.action"), "Jump");
    assert_refused(desk, TRP_UNKNOWN_TAG, "play.input", "'action':'Gone','value':[1,0,0]");
    ask(desk, "play.input", "'action':'Jump','value':[1,0,0]");
    ask(desk, "play.input", "'action':'Jump','value':[0,0,0]");
    step(desk, 1);
    assert_int_equal(debugging.stops, 1);
    assert_true(count_of(desk, "a") > 100 && count_of(desk, "b") < 100);
    desk_close(desk);
}

static void count_faults(Debugging *debugging) {
    debugging->faults += debugging->desk.editor->play->fault.length != 0;
}

TEST(a_condition_chooses_where_to_stop_and_says_when_it_cannot) {
    const struct {
        const char *condition;
        int stops, faults; /* in the first frame, of two objects */
    } rows[] = {{"value == 1", 2, 0},
                {"count", 0, 0},
                {"self==Bob", 1, 0},
                {"self != a && enabled", 1, 0},
                {"count > 5 and speed == 1 or self = a", 1, 0},
                {"word == \\\"two words\\\"", 2, 0},
                {"mood != Destroyed", 0, 0},
                {"position == \\\"0 0 0\\\" and speed < 1.5", 2, 0},
                {"cuont == 1", 2, 2},
                {"mood == Sad", 2, 2},
                {"word < z", 2, 2}};
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        Debugging debugging = {.at_breakpoint = count_faults};
        Desk *desk = open_debugging(&debugging, FILES(TWO_PAWNS));
        assert_refused(desk, TRP_BAD_VALUE, BREAK_IF("count >"));
        assert_refused(desk, TRP_BAD_VALUE, BREAK_IF("count + 1 > 2"));
        ask(desk, BREAK_IF(rows[i].condition));
        ask(desk, "play.start", "'file':'main.scene'");
        ask(desk, "play.pause", "");
        trp_editor_poll(desk->editor);
        trp_world_tick(desk->editor->play->session.world, 0.01f);
        assert_int_equal(debugging.stops, rows[i].stops);
        assert_int_equal(debugging.faults, rows[i].faults);
        desk_close(desk);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pins_show_the_latest_round_of_a_long_loop),
        cmocka_unit_test(an_event_shows_its_parameters_and_call_parent_passes_them_on),
        cmocka_unit_test(a_breakpoint_shows_its_own_call_though_others_ran_meanwhile),
        cmocka_unit_test(long_values_show_their_beginning_and_an_ended_object_says_so),
        cmocka_unit_test(a_breakpoint_goes_with_its_node_or_graph),
        cmocka_unit_test(the_state_of_nodes_is_not_among_the_details),
        cmocka_unit_test(undo_in_play_takes_back_what_was_done_in_play_and_nothing_earlier),
        cmocka_unit_test(undo_in_play_passes_over_an_object_that_is_gone),
        cmocka_unit_test(an_edit_in_play_that_fails_halfway_changes_nothing),
        cmocka_unit_test(a_warning_in_play_names_its_node_and_stays_until_the_next_play),
        cmocka_unit_test(a_files_own_warning_leads_to_its_node_when_play_repeats_it),
        cmocka_unit_test(a_games_warnings_reach_the_page_and_its_own_log),
        cmocka_unit_test(an_edited_graph_forgets_its_values_and_a_moved_node_does_not),
        cmocka_unit_test(edits_reach_the_game_and_a_broken_one_waits),
        cmocka_unit_test(a_key_is_heard_in_the_next_frame_where_a_breakpoint_shows_the_stack),
        cmocka_unit_test(a_condition_chooses_where_to_stop_and_says_when_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
