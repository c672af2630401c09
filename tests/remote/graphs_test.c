/* Members, graphs and play. */
#include "desk.h"
#include "remote/play.h"
#include "remote/play_log.h"

#include <troupe/init_states.h>

#define PICKUP "'file':'Pickup.prefab',"
#define COUNTER "'file':'Counter.prefab',"

static const char counter[] =
    "<prefab name=\"Counter\">\n"
    "  <var name=\"count\" type=\"int\"/>\n"
    "  <graph>\n"
    "    <node id=\"tick\" type=\"event\" name=\"tick\" x=\"100\" y=\"50\"/>\n"
    "    <node id=\"old\" type=\"get\" name=\"count\" x=\"120\" y=\"150\"/>\n"
    "    <node id=\"sum\" type=\"add\"><set name=\"b\" value=\"1\"/></node>\n"
    "    <node id=\"keep\" type=\"set\" name=\"count\"/>\n"
    "    <node id=\"say\" type=\"print\"/>\n"
    "    <wire from=\"tick.then\" to=\"keep.exec\"/>\n"
    "    <wire from=\"old.value\" to=\"sum.a\"/>\n"
    "    <wire from=\"sum.result\" to=\"keep.value\"/>\n"
    "    <wire from=\"keep.then\" to=\"say.exec\"/>\n"
    "    <wire from=\"keep.value\" to=\"say.text\"/>\n"
    "  </graph>\n"
    "</prefab>\n";

#define COUNTER_FILES \
    FILES("Counter.prefab", counter, "main.scene", "<scene><actor id='c' class='Counter'/></scene>")

/* Adds what the palette offers first for a search, wired to the pin if there is one. */
static const char *add_from_palette(Desk *desk, const char *search, const char *node,
                                    const char *pin) {
    char dragged[80] = "";
    if (node) {
        snprintf(dragged, sizeof dragged, "'pin':'%s.%s',", node, pin);
    }
    json_t *palette = ask(desk, "graph.palette", PICKUP "%s'search':'%s'", dragged, search);
    assert_string_equal(at(desk, palette, "entries.0.title"), search);
    return at(desk,
              ask(desk, "graph.add", PICKUP "%s'node':%s,'x':0,'y':0", dragged,
                  at(desk, palette, "entries.0.node")),
              "id");
}

static const char *live_value(Desk *desk, const char *address, const char *property) {
    char path[64];
    snprintf(path, sizeof path, "properties.name=%s.value", property);
    return at(desk, ask(desk, "object.details", "'live':true,'address':'%s'", address), path);
}

static void step(Desk *desk, int frames) {
    ask(desk, "play.step", "'frames':%d", frames);
    trp_editor_poll(desk->editor);
}

TEST(a_pickup_is_built_from_nothing_and_played) {
    Desk desk;
    desk_open(&desk, FILES("troupe.xml", "<project start='main.scene'/>"));
    ask(&desk, "file.create", "'kind':'scene','name':'main'");
    ask(&desk, "file.create", "'kind':'prefab','name':'Player'");
    ask(&desk, "file.create", "'kind':'prefab','name':'Pickup'");
    ask(&desk, "object.add", "'file':'Player.prefab','class':'BoxShape'");
    ask(&desk, "object.add", PICKUP "'class':'SphereShape'");
    const char *touch = add_from_palette(&desk, "Event Begin Overlap", NULL, NULL);
    const char *cast = add_from_palette(&desk, "Cast To Player", touch, "other");
    ask(&desk, "graph.wire", PICKUP "'from':'%s.exec','to':'%s.then'", cast, touch);
    const char *say = add_from_palette(&desk, "Print", cast, "success");
    ask(&desk, "graph.set", PICKUP "'pin':'%s.text','value':'picked up'", say);
    json_t *kept = ask(&desk, "graph.promote", PICKUP "'pin':'%s.result','x':1,'y':2", cast);
    assert_string_equal(at(&desk, kept, "name"), "as_player");
    assert_string_equal(
        at(&desk, ask(&desk, "class.get", "'file':'Pickup.prefab'"), "variables.0.type"),
        "ref:Player");
    const char *pickup =
        at(&desk, ask(&desk, "object.add", "'file':'main.scene','class':'Pickup'"), "address");
    const char *player = at(
        &desk, ask(&desk, "object.add", "'file':'main.scene','class':'Player','position':'5 0 0'"),
        "address");

    ask(&desk, "play.start", "");
    step(&desk, 2);
    assert_string_equal(live_value(&desk, pickup, "as_player"), "");
    ask(&desk, "object.set", "'live':true,'address':'%s','property':'position','value':'0 0 0'",
        player);
    trp_world_tick(desk.editor->play->session.world, 0.01f);
    assert_string_equal(live_value(&desk, pickup, "as_player"), player);
    assert_string_equal(at(&desk, desk.editor->play->output, "*"), "picked up");
    json_t *ran = trp_trace_take_ran(desk.editor);
    assert_contains(at(&desk, ran, "*.node"), say);
    assert_string_equal(at(&desk, ran, "0.file"), "Pickup.prefab");
    json_decref(ran);
    assert_string_equal(at(&desk, ask(&desk, "play.stop", ""), "state"), "stopped");
    assert_string_equal(detail(&desk, "main.scene", player, "position", "value"), "5 0 0");
    assert_null(scratch_read(&desk.scratch, "main.scene"));
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(the_palette_and_the_targets_fit_the_dragged_pin) {
    Desk desk;
    desk_open(&desk, COUNTER_FILES);
    const char *all =
        at(&desk, ask(&desk, "graph.palette", COUNTER "'search':''"), "entries.*.title");
    const char *fitting =
        at(&desk, ask(&desk, "graph.palette", COUNTER "'pin':'old.value'"), "entries.*.title");
    assert_contains(all, "Branch");
    assert_null(strstr(all, "Event Tick"));
    assert_contains(fitting, "Set Count");
    assert_null(strstr(fitting, "Branch"));
    assert_null(strstr(fitting, "Cast To"));
    assert_string_equal(
        at(&desk, ask(&desk, "graph.targets", COUNTER "'pin':'tick.then'"), "pins.*"),
        "keep.exec say.exec");
    assert_string_equal(at(&desk,
                           ask(&desk, "graph.targets", COUNTER "'pin':'keep.value','output':false"),
                           "pins.*"),
                        "old.value sum.result");
    desk_close(&desk);
}

TEST(a_wrong_wire_value_or_node_is_refused) {
    Desk desk;
    desk_open(&desk, COUNTER_FILES);
    assert_refused(&desk, TRP_BAD_WIRE, "graph.wire", COUNTER "'from':'tick.dt','to':'keep.value'");
    assert_refused(&desk, TRP_BAD_WIRE, "graph.wire", COUNTER "'from':'tick.then','to':'sum.a'");
    assert_refused(&desk, TRP_BAD_WIRE, "graph.wire", COUNTER "'from':'tick.dt','to':'old.value'");
    assert_refused(&desk, TRP_UNKNOWN_PROPERTY, "graph.add",
                   COUNTER "'node':{'type':'get','name':'nope'}");
    assert_string_equal(text_of(&desk, "Counter.prefab"), counter);
    const char *more = at(
        &desk, ask(&desk, "graph.add", COUNTER "'node':{'type':'add'},'pin':'sum.result'"), "id");
    assert_refused(&desk, TRP_CYCLE, "graph.wire", COUNTER "'from':'%s.result','to':'sum.b'", more);
    const char *wait = at(&desk, ask(&desk, "graph.add", COUNTER "'node':{'type':'delay'}"), "id");
    assert_refused(&desk, TRP_BAD_VALUE, "graph.set", COUNTER "'pin':'%s.seconds','value':'soon'",
                   wait);
    desk_close(&desk);
}

TEST(an_unfinished_graph_shows_its_errors_and_keeps_only_play_from_starting) {
    Desk desk;
    desk_open(&desk, COUNTER_FILES);
    ask(&desk, "graph.wire", COUNTER "'from':'tick.then','to':'say.exec'");
    assert_string_equal(at(&desk, ask(&desk, "graph.get", "'file':'Counter.prefab'"),
                           "nodes.id=say.problems.*.code"),
                        "bad-wire");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.node"), "say");
    assert_string_equal(detail(&desk, "main.scene", "c", "count", "value"), "0");
    assert_refused(&desk, TRP_BAD_WIRE, "play.start", "'file':'main.scene'");
    ask(&desk, "graph.remove",
        COUNTER "'wires':[{'from':'keep.value','to':'say.text'}],'ids':['keep']");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(nodes_and_comments_are_moved_copied_and_pasted) {
    Desk desk;
    desk_open(&desk, COUNTER_FILES);
    const char *note =
        at(&desk, ask(&desk, "graph.comment", COUNTER "'text':'<b>','x':90,'y':40"), "id");
    ask(&desk, "graph.move",
        COUNTER "'moves':[{'id':'sum','x':300.4,'y':150},{'id':'%s','width':500}]", note);
    json_t *copied = ask(&desk, "graph.copy", COUNTER "'ids':['old','sum','%s']", note);
    json_t *request = json_pack("{ss si ss s{ss sO si si}}", "jsonrpc", "2.0", "id", 1, "method",
                                "graph.paste", "params", "file", "Counter.prefab", "text",
                                json_object_get(copied, "text"), "x", 1000, "y", 0);
    const char *message = at(&desk, request, "");
    json_t *pasted = trp_editor_answer(desk.editor, message, strlen(message));
    json_t *graph = ask(&desk, "graph.get", "'file':'Counter.prefab'");
    assert_string_equal(at(&desk, graph, "nodes.*.x"), "100.0 120.0 300.0 null null 1030.0 1210.0");
    assert_string_equal(at(&desk, graph, "comments.*.width"), "500.0 500.0");
    assert_string_equal(at(&desk, graph, "comments.1.text"), "<b>");
    assert_string_equal(at(&desk, graph, "nodes.6.pins.name=b.value"), "1");
    assert_contains(at(&desk, graph, "wires.5.from"), at(&desk, pasted, "result.ids.1"));
    assert_contains(at(&desk, graph, "wires.5.to"), at(&desk, pasted, "result.ids.2"));
    assert_refused(&desk, TRP_BAD_DOCUMENT, "graph.paste", COUNTER "'text':'hello'");
    json_decref(request);
    json_decref(pasted);
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(members_are_added_changed_and_removed) {
    Desk desk;
    desk_open(&desk, COUNTER_FILES);
    ask(&desk, "object.set", "'file':'main.scene','address':'c','property':'count','value':'5'");
    ask(&desk, "variable.change", COUNTER "'name':'count','new_name':'total','min':'0'");
    assert_contains(text_of(&desk, "Counter.prefab"), "type=\"get\" name=\"total\"");
    assert_string_equal(detail(&desk, "main.scene", "c", "total", "value"), "5");
    assert_refused(&desk, TRP_UNKNOWN_CLASS, "variable.change",
                   COUNTER "'name':'total','type':'ref:Ghost'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "variable.add",
                   COUNTER "'name':'position','type':'int'");
    assert_string_equal(at(&desk, ask(&desk, "graph.promote", COUNTER "'pin':'sum.b'"), "name"),
                        "b");
    assert_string_equal(detail(&desk, "Counter.prefab", ".", "b", "value"), "1");

    ask(&desk, "file.create", "'kind':'interface','name':'Usable'");
    ask(&desk, "function.set",
        "'file':'Usable.interface','name':'use','parameters':[{'name':'by','type':'ref:Actor'}]");
    assert_refused(&desk, TRP_BAD_CALL, "function.set",
                   "'file':'Usable.interface','name':'use','parameters':{'name':'by'}");
    assert_refused(&desk, TRP_BAD_CALL, "function.set",
                   "'file':'Usable.interface','name':'use','result':3");
    assert_contains(text_of(&desk, "Usable.interface"), "ref:Actor");
    ask(&desk, "class.implement", COUNTER "'interface':'Usable'");
    ask(&desk, "function.set", "'file':'Usable.interface','name':'drop'");
    assert_contains(at(&desk, ask(&desk, "graph.get", "'file':'Counter.prefab'"), "nodes.*.title"),
                    "Event Use Event Drop");
    ask(&desk, "function.set", COUNTER "'name':'reset','result':null");
    ask(&desk, "file.create", "'kind':'prefab','name':'Fast','extends':'Counter'");
    assert_refused(&desk, TRP_CYCLE, "class.extend", COUNTER "'base':'Fast'");
    assert_string_equal(
        at(&desk, ask(&desk, "choices.classes", "'base':'Usable'"), "classes.*.name"),
        "Counter Fast");
    json_t *members = ask(&desk, "class.get", "'file':'Counter.prefab'");
    assert_string_equal(at(&desk, members, "implements.*"), "Usable");
    assert_string_equal(at(&desk, members, "functions.*.name"), "reset");
    assert_saved_project_is_sound(&desk);
    ask(&desk, "function.remove", COUNTER "'name':'reset'");
    assert_null(strstr(text_of(&desk, "Counter.prefab"), "reset"));
    ask(&desk, "variable.remove", COUNTER "'name':'b'");
    assert_string_equal(
        at(&desk, ask(&desk, "project.problems", ""), "problems.severity=error.code"),
        "unknown-property");
    desk_close(&desk);
}

typedef struct Debugging {
    Desk desk;
    const char *last_method;
    TrpBuffer visited;
} Debugging;

/* Stands in for the page: steps from the breakpoint to the next node, and then lets go. */
static bool while_held(void *user) {
    Debugging *debugging = user;
    Desk *desk = &debugging->desk;
    const char *node = at(desk, ask(desk, "play.get", ""), "breakpoint.node");
    trp_buffer_format(&debugging->visited, "%s ", node);
    assert_refused(desk, TRP_FORBIDDEN, "object.set",
                   "'live':true,'address':'c','property':'count','value':'9'");
    ask(desk, strcmp(node, "keep") == 0 ? "play.step" : debugging->last_method, "");
    return true;
}

TEST(a_breakpoint_holds_the_game_at_its_node) {
    Debugging debugging = {.last_method = "play.step"};
    Desk *desk = &debugging.desk;
    desk_write(desk, COUNTER_FILES);
    desk_start(desk, (TrpEditorOptions){.while_held = while_held, .user = &debugging});
    ask(desk, "play.start", "'file':'main.scene'");
    step(desk, 3);
    ask(desk, "play.breakpoint", COUNTER "'graph':'','node':'keep','enabled':true");
    assert_string_equal(
        at(desk, ask(desk, "graph.get", "'file':'Counter.prefab'"), "nodes.id=keep.breakpoint"),
        "true");
    step(desk, 50);
    assert_string_equal(trp_buffer_text(&debugging.visited), "keep say ");
    assert_string_equal(at(desk, ask(desk, "play.get", ""), "frame"), "4");
    json_t *pins = json_object_get(ask(desk, "play.pins", "'file':'Counter.prefab'"), "values");
    assert_string_equal(trp_json_member(pins, "sum.result", ""), live_value(desk, "c", "count"));
    debugging.last_method = "play.stop";
    step(desk, 1);
    assert_string_equal(at(desk, ask(desk, "play.get", ""), "state"), "stopped");
    assert_int_equal(trp_editor_unsaved(desk->editor), 0);
    trp_buffer_free(&debugging.visited);
    desk_close(desk);
}

typedef struct Letter {
    TrpString text;
} Letter;
TRP_DEFINE_STRUCT(Letter, TRP_PROPERTY(Letter, text));

static bool register_letter(TrpRegistry *registry) {
    return trp_register(Letter, registry);
}

TEST(a_long_struct_on_a_pin_shows_its_beginning) {
    char prefab[1024];
    snprintf(prefab, sizeof prefab,
             "<prefab name='Post'><var name='copy' type='Letter'/>"
             "<var name='letter' type='Letter'><set name='text' value='Dear %0300d'/></var>"
             "<graph><node id='tick' type='event' name='tick'/>"
             "<node id='old' type='get' name='letter'/><node id='keep' type='set' name='copy'/>"
             "<wire from='tick.then' to='keep.exec'/><wire from='old.value' to='keep.value'/>"
             "</graph></prefab>",
             0);
    Desk desk;
    desk_write(&desk, FILES("Post.prefab", prefab));
    desk_start(&desk, (TrpEditorOptions){.register_classes = register_letter});
    ask(&desk, "play.start", "'file':'Post.prefab'");
    step(&desk, 1);
    json_t *pins = json_object_get(ask(&desk, "play.pins", "'file':'Post.prefab'"), "values");
    assert_contains(trp_json_member(pins, "keep.value", ""), "Dear 000");
    desk_close(&desk);
}

/* Each reading allocates its pins' names, which counts them without a clock. */
TEST(a_busy_frame_shows_every_node_but_takes_few_readings) {
    enum { NODES = 100, ACTORS = 40 };
    TrpBuffer prefab = {0}, scene = {0};
    trp_buffer_append_text(&prefab, "<prefab name='Busy'><var name='count' type='int'/><graph>"
                                    "<node id='n0' type='event' name='tick'/>");
    for (int i = 1; i <= NODES; i++) {
        trp_buffer_format(
            &prefab,
            "<node id='n%d' type='set' name='count'><set name='value' value='%d'/></node>"
            "<wire from='n%d.then' to='n%d.exec'/>",
            i, i, i - 1, i);
    }
    trp_buffer_append_text(&prefab, "</graph></prefab>");
    trp_buffer_append_text(&scene, "<scene>");
    for (int i = 0; i < ACTORS; i++) {
        trp_buffer_format(&scene, "<actor id='a%d' class='Busy'/>", i);
    }
    trp_buffer_append_text(&scene, "</scene>");
    Desk desk;
    desk_open(&desk, FILES("Busy.prefab", prefab.data, "main.scene", scene.data));
    trp_buffer_free(&prefab);
    trp_buffer_free(&scene);
    ask(&desk, "play.start", "'file':'main.scene'");
    step(&desk, 1);
    size_t before = desk.probe.allocations;
    step(&desk, 1);
    assert_in_range(desk.probe.allocations - before, NODES, NODES * ACTORS / 2);
    json_t *pins = json_object_get(ask(&desk, "play.pins", "'file':'Busy.prefab'"), "values");
    assert_string_equal(trp_json_member(pins, "n100.value", ""), "100");
    desk_close(&desk);
}

TEST(a_stall_says_what_it_waits_for) {
    Desk desk;
    desk_open(&desk,
              FILES("Hero.prefab",
                    "<prefab name='Hero'><var name='input' type='int'/><feature name='Hero'>"
                    "<gate state='InitState.DataAvailable' property='input'/></feature></prefab>",
                    "main.scene",
                    "<scene><actor id='ready' class='Hero'><set name='input' value='1'/></actor>"
                    "<actor id='stuck' class='Hero'/><actor id='rock' class='Actor'/></scene>"));
    ask(&desk, "play.start", "'file':'main.scene'");
    step(&desk, 1);
    json_t *states = ask(&desk, "play.states", "");
    assert_string_equal(at(&desk, states, "actors.*.address"), "stuck ready");
    assert_string_equal(at(&desk, states, "actors.*.features.0.state"),
                        TRP_INIT_SPAWNED " " TRP_INIT_GAMEPLAY_READY);
    assert_contains(at(&desk, states, "actors.0.features.0.waits_for"), "input");
    desk_close(&desk);
}

static void ignore_line(void *user, const char *line) {
    (void)user, (void)line;
}

TEST(in_a_game_play_shows_and_pauses_the_games_own_world) {
    Desk desk;
    desk_write(&desk, COUNTER_FILES);
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){.log = probe_log(&desk.probe)});
    assert_true(trp_project_open(registry, desk.scratch.folder, NULL));
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.print = ignore_line});
    TrpScene *scene = trp_scene_load(world, scratch_path(&desk.scratch, "main.scene"));
    trp_scene_load(world, scratch_path(&desk.scratch, "main.scene"));
    desk_start(&desk, (TrpEditorOptions){.world = world});
    json_t *outline = ask(&desk, "outline.rows", "'live':true");
    assert_string_equal(at(&desk, outline, "rows.*.depth"), "0 1 0 1");
    ask(&desk, "object.set", "'live':true,'address':'c','property':'count','value':'7'");
    assert_refused(&desk, TRP_BAD_VALUE, "object.set",
                   "'live':true,'address':'c','property':'count','value':'x'");
    assert_int_equal(trp_read(int32_t, trp_find(scene, "c"), "count"), 7);
    assert_string_equal(live_value(&desk, at(&desk, outline, "rows.3.address"), "count"), "0");
    assert_true(trp_editor_poll(desk.editor));
    ask(&desk, "play.pause", "");
    assert_false(trp_editor_poll(desk.editor));
    ask(&desk, "play.step", "");
    assert_true(trp_editor_poll(desk.editor));
    assert_false(trp_editor_poll(desk.editor));
    ask(&desk, "play.stop", "");
    assert_true(trp_editor_poll(desk.editor));
    assert_quiet(&desk.probe);
    desk_close(&desk);
    trp_world_tick(world, 0.01f);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

TEST(a_games_log_hears_the_game_and_never_a_requests_mistake) {
    Desk desk;
    Probe game = {0};
    desk_write(&desk, COUNTER_FILES);
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){.log = probe_log(&game)});
    assert_true(trp_project_open(registry, desk.scratch.folder, NULL));
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.print = ignore_line});
    desk_start(&desk, (TrpEditorOptions){.world = world});
    TrpScene *scene = trp_scene_load(world, scratch_path(&desk.scratch, "main.scene"));
    assert_refused(&desk, TRP_UNKNOWN_PROPERTY, "object.set",
                   "'live':true,'address':'c','property':'cuont','value':'1'");
    assert_refused(&desk, TRP_UNKNOWN_TAG, "object.set",
                   "'live':true,'address':'c','property':'tags','value':['No.Such']");
    assert_quiet(&game);

    trp_world_tick(world, -1);
    assert_reported(&game, TRP_BAD_CALL);
    json_t *news = trp_play_log_take_news(desk.editor);
    assert_string_equal(at(&desk, news, "*.code"), trp_code_name(TRP_BAD_CALL));
    json_decref(news);

    /* A document that was made meanwhile outlasts both the editor and the registry. */
    TrpDocument *document = trp_scene_document(scene);
    desk_close(&desk);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    probe_clear(&game);
    assert_false(trp_document_write(document, NULL));
    assert_reported(&game, TRP_BAD_CALL);
    trp_document_free(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pickup_is_built_from_nothing_and_played),
        cmocka_unit_test(the_palette_and_the_targets_fit_the_dragged_pin),
        cmocka_unit_test(a_wrong_wire_value_or_node_is_refused),
        cmocka_unit_test(an_unfinished_graph_shows_its_errors_and_keeps_only_play_from_starting),
        cmocka_unit_test(nodes_and_comments_are_moved_copied_and_pasted),
        cmocka_unit_test(members_are_added_changed_and_removed),
        cmocka_unit_test(a_breakpoint_holds_the_game_at_its_node),
        cmocka_unit_test(a_long_struct_on_a_pin_shows_its_beginning),
        cmocka_unit_test(a_busy_frame_shows_every_node_but_takes_few_readings),
        cmocka_unit_test(a_stall_says_what_it_waits_for),
        cmocka_unit_test(in_a_game_play_shows_and_pauses_the_games_own_world),
        cmocka_unit_test(a_games_log_hears_the_game_and_never_a_requests_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
