/* No graph can crash, hang or leak: huge ones, ones that multiply, and ones wired at random. */
#include "graph/game.h"

#include "graph/machine/waits.h"
#include "project/project.h"
#include "world/internal.h"

#define START "<node id='start' type='event' name='begin_play'/>"

static TrpActor *spawn_graph(Game *game, const char *declarations, TrpBuffer *graph) {
    TrpBuffer text = {0};
    trp_buffer_format(&text,
                      "<prefab name='Main' extends='Fighter'>%s<graph>" START "%s</graph></prefab>",
                      declarations, trp_buffer_text(graph));
    TrpActor *actor = game_spawn(game, text.data);
    TrpDocument *document = game_parse(game, text.data);
    trp_buffer_truncate(&text, 0);
    assert_true(trp_graph_show(document, &text));
    trp_document_free(document);
    trp_buffer_free(&text);
    trp_buffer_free(graph);
    return actor;
}

static TrpActor *spawn_text(Game *game, const char *declarations, const char *graph) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, graph);
    return spawn_graph(game, declarations, &text);
}

TEST(long_chains_of_nodes_need_no_recursion) {
    enum { LENGTH = 20000 };
    Game game;
    TrpBuffer graph = {0};
    assert_true(game_open(&game, NULL, NULL));
    trp_buffer_append_text(&graph, "<node id='v0' type='get' name='counter'/>"
                                   "<node id='e0' type='sequence'/><node id='say' type='print'/>"
                                   "<wire from='start.then' to='e0.exec'/>");
    for (int i = 1; i <= LENGTH; i++) {
        trp_buffer_format(&graph,
                          "<node id='v%d' type='add'><set name='b' value='1'/></node>"
                          "<wire from='v%d.%s' to='v%d.a'/>"
                          "<node id='e%d' type='sequence'/><wire from='e%d.then_0' to='e%d.exec'/>",
                          i, i - 1, i == 1 ? "value" : "result", i, i, i - 1, i);
    }
    trp_buffer_format(
        &graph, "<wire from='e%d.then_0' to='say.exec'/><wire from='v%d.result' to='say.text'/>",
        LENGTH, LENGTH);
    assert_non_null(spawn_graph(&game, "", &graph));
    assert_string_equal(game.output.data, "0: 20000\n");
    game_close(&game);
}

TEST(values_shared_between_the_sides_of_selects_are_compiled_and_run_once) {
    enum { LEVELS = 100 };
    Game game;
    TrpBuffer graph = {0};
    assert_true(game_open(&game, NULL, NULL));
    trp_buffer_append_text(&graph,
                           "<node id='s0' type='call' name='next_number'/>"
                           "<node id='say' type='print'/><wire from='start.then' to='say.exec'/>");
    for (int i = 1; i <= LEVELS; i++) {
        trp_buffer_format(&graph,
                          "<node id='s%d' type='select'/><wire from='s%d.result' to='s%d.true'/>"
                          "<wire from='s%d.result' to='s%d.false'/>",
                          i, i - 1, i, i - 1, i);
    }
    trp_buffer_format(&graph, "<wire from='s%d.result' to='say.text'/>", LEVELS);
    assert_non_null(spawn_graph(&game, "", &graph));
    assert_string_equal(game.output.data, "0: 1\n");
    game_close(&game);
}

TEST(a_graph_whose_paths_double_at_every_node_is_refused) {
    Game game;
    TrpBuffer graph = {0};
    assert_true(game_open(&game, NULL, NULL));
    trp_buffer_append_text(&graph,
                           "<node id='s0' type='sequence'/><wire from='start.then' to='s0.exec'/>");
    for (int i = 1; i < 40; i++) {
        trp_buffer_format(&graph,
                          "<node id='s%d' type='sequence'/><wire from='s%d.then_0' to='s%d.exec'/>"
                          "<wire from='s%d.then_1' to='s%d.exec'/>",
                          i, i - 1, i, i - 1, i);
    }
    assert_null(spawn_graph(&game, "", &graph));
    assert_reported(game.probe, TRP_LIMIT_EXCEEDED);
    game_close(&game);
}

TEST(calls_that_multiply_across_delays_are_bounded) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *actor = spawn_text(
        &game, "<event name='split'/>",
        "<node id='split' type='event' name='split'/><node id='wait' type='delay'/>"
        "<node id='one' type='call' name='split'/><node id='two' type='call' name='split'/>"
        "<wire from='start.then' to='two.exec'/><wire from='split.then' to='wait.exec'/>"
        "<wire from='wait.then' to='one.exec'/><wire from='one.then' to='two.exec'/>");
    for (int frame = 0; frame < 20; frame++) {
        trp_world_tick(game.world, 0.1f);
    }
    TrpMachine *machine = trp_machine_of(game.world);
    trp_waits_sweep(machine);
    assert_in_range(trp_wait_count(machine), 1 << 16, 1 << 17);
    assert_reported(game.probe, TRP_RUNAWAY);
    trp_destroy(actor);
    trp_waits_sweep(machine);
    assert_int_equal(trp_wait_count(machine), 0);
    game_close(&game);
}

TEST(a_prefab_that_spawns_itself_is_stopped) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(
        spawn_text(&game, "",
                   "<node id='one' type='spawn' class='Main'/>"
                   "<node id='two' type='spawn' class='Main'/>"
                   "<wire from='start.then' to='one.exec'/><wire from='one.then' to='two.exec'/>"));
    assert_reported(game.probe, TRP_RUNAWAY);
    assert_true(trp_world_object_count(game.world) < 200);
    game_close(&game);
}

TEST(a_runaway_in_every_tick_gets_less_and_less_time) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    Fighter *fighter = trp_cast(
        Fighter,
        spawn_text(&game, "",
                   "<node id='tick' type='event' name='tick'/>"
                   "<node id='n' type='call' name='next_number'/><node id='if' type='branch'/>"
                   "<node id='never' type='less'/><wire from='n.result' to='never.a'/>"
                   "<wire from='never.result' to='if.condition'/>"
                   "<wire from='tick.then' to='if.exec'/><wire from='if.false' to='if.exec'/>"));
    int rounds[10];
    for (size_t frame = 0; frame < TRP_COUNT(rounds); frame++) {
        fighter->counter = 0;
        trp_world_tick(game.world, 0.1f);
        rounds[frame] = fighter->counter;
    }
    assert_in_range(rounds[9], 1, rounds[0] / 4);
    assert_int_equal(game.probe->warnings, 1);
    game_close(&game);
}

TEST(a_steady_frame_of_strings_delays_and_calls_takes_no_memory) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(spawn_text(
        &game, "",
        "<node id='tick' type='event' name='tick'/><node id='title' type='event' name='title'/>"
        "<node id='text' type='format'><set name='text' value='some {n}'/></node>"
        "<node id='give' type='return'/><wire from='title.then' to='give.exec'/>"
        "<wire from='text.result' to='give.result'/><node id='me' type='self'/>"
        "<node id='ask' type='call' name='introduce'/><wire from='me.value' to='ask.who'/>"
        "<node id='own' type='call' name='title'/><node id='wait' type='delay'/>"
        "<node id='keep' type='set' name='nick'/><wire from='ask.result' to='keep.value'/>"
        "<wire from='tick.then' to='ask.exec'/><wire from='ask.then' to='own.exec'/>"
        "<wire from='own.then' to='wait.exec'/><wire from='wait.then' to='keep.exec'/>"));
    size_t in_use = 0, allocations = 0;
    for (int frame = 0; frame < 200; frame++) {
        trp_world_tick(game.world, 0.1f);
        in_use = frame == 5 ? game.world->heap.state.in_use : in_use;
        allocations = frame == 5 ? game.probe->allocations : allocations;
    }
    assert_int_equal(game.world->heap.state.in_use, in_use);
    assert_int_equal(game.probe->allocations, allocations);
    assert_quiet(game.probe);
    game_close(&game);
}

TEST(what_a_node_remembers_is_cloned) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *actor = spawn_text(
        &game, "",
        "<node id='once' type='do_once'/><node id='say' type='print'/>"
        "<wire from='start.then' to='once.exec'/><wire from='once.then' to='say.exec'/>");
    assert_non_null(trp_clone(actor, NULL));
    assert_string_equal(game.output.data, "0: \n");
    game_close(&game);
}

/* ---- Graphs built as a careless user of an editor would build them ---- */

static const char sandbox[] =
    "<prefab name='Main' extends='Fighter'>"
    "<var name='bag' type='string[]'/><var name='crowd' type='ref:Actor[]'/>"
    "<var name='rival' type='ref:Fighter'/><var name='kind' type='class:Actor' value='Fighter'/>"
    "<var name='lit' type='ref:Highlightable'/><event name='poke'/>"
    "<function name='echo' result='string'><parameter name='words' type='string[]'/></function>"
    "<dispatcher name='rang'><parameter name='words' type='string'/></dispatcher>"
    "<graph>" START "<node id='tick' type='event' name='tick'/>"
    "<node id='poke' type='event' name='poke'/><node id='echo' type='event' name='echo'/>"
    "<node id='hurt' type='event' name='hurt'/><node id='end' type='event' name='end_play'/>"
    "</graph></prefab>";

typedef struct Builder {
    uint64_t seed;
    const TrpClass *cls;
    const TrpGraphView *palette;
    TrpDocument *document;
    TrpElement *graph;
    TrpGraphView *view;
} Builder;

static const TrpPinView *random_pin(Builder *builder, const TrpNodeView *node) {
    return node->pin_count ? &node->pins[random_below(&builder->seed, (uint32_t)node->pin_count)]
                           : NULL;
}

static void add_wire(Builder *builder, const TrpNodeView *from, const TrpPinView *output,
                     const char *to, const TrpPinView *input) {
    TrpBuffer start = {0}, end = {0};
    trp_buffer_format(&start, "%s.%s", from->id, output->name);
    trp_buffer_format(&end, "%s.%s", to, input->name);
    trp_element_add(builder->document, builder->graph, "wire",
                    TRP_ATTRIBUTES("from", start.data, "to", end.data));
    trp_buffer_free(&start);
    trp_buffer_free(&end);
}

static void wire_input(Builder *builder, const char *id, const TrpPinView *input) {
    for (int tries = 0; tries < 30; tries++) {
        const TrpNodeView *from =
            &builder->view
                 ->nodes[random_below(&builder->seed, (uint32_t)builder->view->node_count)];
        const TrpPinView *output = random_pin(builder, from);
        if (output && trp_graph_can_wire(output, input)) {
            add_wire(builder, from, output, id, input);
            return;
        }
    }
}

static bool compiles(Builder *builder) {
    return trp_prefab_compile_document((TrpClass *)builder->cls, builder->document);
}

/* Adds a node with wires to its inputs, and takes it all back unless the graph still compiles. */
static bool try_node(Builder *builder, const char *id) {
    static const char *const classes[] = {"Fighter", "Mesh", "Highlightable", "Main"};
    const TrpNodeView *sort =
        &builder->palette
             ->nodes[random_below(&builder->seed, (uint32_t)builder->palette->node_count)];
    const char *cls = sort->name ? sort->class_name : classes[random_below(&builder->seed, 4)];
    TrpElement *node =
        trp_element_add(builder->document, builder->graph, "node",
                        TRP_ATTRIBUTES("id", id, "type", sort->type, "name", sort->name, "class",
                                       cls, "function", "poke"));
    for (size_t i = 0; i < sort->pin_count; i++) {
        if (!sort->pins[i].is_output && (i == 0 || random_below(&builder->seed, 3))) {
            wire_input(builder, id, &sort->pins[i]);
        }
    }
    bool kept = compiles(builder);
    while (!kept && node->parent) {
        trp_element_detach(builder->graph->last_child);
    }
    return kept;
}

TEST(graphs_wired_at_random_are_refused_or_run_safely) {
    enum { SEEDS = 12, TRIES = 150 };
    size_t kept = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Game game;
        assert_true(game_open(&game, NULL, NULL));
        assert_non_null(game_spawn(&game, sandbox));
        Builder builder = {seed, trp_class_find(game.registry, "Main"),
                           .document = game_parse(&game, sandbox)};
        TrpGraphView *palette = trp_graph_palette(builder.cls, NULL);
        builder.palette = palette;
        builder.graph = trp_element_child(trp_document_root(builder.document), "graph");
        for (int i = 0; i < TRIES; i++) {
            char id[] = {'n', (char)('a' + i / 26), (char)('a' + i % 26), '\0'};
            builder.view = trp_graph_inspect(builder.cls, builder.document, builder.graph);
            kept += try_node(&builder, id);
            trp_graph_view_free(builder.view);
            trp_graph_debug(game.world, i % 2 ? &(const TrpGraphDebugger){0} : NULL);
            if (i % 10 == 0) {
                trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Main"), NULL);
            }
            trp_world_tick(game.world, 0.1f);
            trp_graph_debug(game.world, NULL);
            if (trp_world_object_count(game.world) > 100) {
                trp_destroy(trp_scene_current(game.world));
                trp_scene_create(game.world, "again");
            }
        }
        trp_graph_view_free(palette);
        trp_document_free(builder.document);
        game_close(&game);
    }
    assert_true(kept > SEEDS * TRIES / 4);
}

TEST(the_delays_of_an_unloaded_crowd_leave_room_for_others) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *first = game_spawn(
        &game, "<prefab name='Main' extends='Actor'><graph>"
               "<node id='begin' type='event' name='begin_play'/>"
               "<node id='wait' type='delay'><set name='seconds' value='1'/></node>"
               "<node id='say' type='print'><set name='text' value='awake'/></node>"
               "<wire from='begin.then' to='wait.exec'/><wire from='wait.then' to='say.exec'/>"
               "</graph></prefab>");
    TrpActorClass sleeper = trp_class_of(TrpActor, first);
    assert_true(trp_spawn_many(first, sleeper, first, 100000, NULL));
    trp_destroy(first);
    trp_spawn(game.world, sleeper, NULL);
    assert_quiet(game.probe);
    trp_world_tick(game.world, 2);
    assert_string_equal(game.output.data, "1: awake\n");
    game_close(&game);
}

#define GROW_NICK(last, more) \
    "<node id='loop' type='for'><set name='last' value='" last "'/></node>" \
    "<node id='nick' type='get' name='nick'/><node id='join' type='append'/>" \
    "<node id='set' type='set' name='nick'/><wire from='nick.value' to='join.a'/>" \
    "<wire from='" more "' to='join.b'/><wire from='join.result' to='set.value'/>" \
    "<wire from='start.then' to='loop.exec'/><wire from='loop.body' to='set.exec'/>"

/* Copying the whole text in each turn would take a hundred times the steps that a call may. */
TEST(a_loop_builds_a_long_text_within_its_budget) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    Fighter *fighter = trp_cast(Fighter, spawn_text(&game, "<set name='nick' value='n'/>",
                                                    GROW_NICK("7999", "loop.index")));
    TrpBuffer expected = {0};
    trp_buffer_append_text(&expected, "n");
    for (int i = 0; i < 8000; i++) {
        trp_buffer_format(&expected, "%d", i);
    }
    assert_quiet(game.probe);
    assert_string_equal(trp_text(fighter->nick), expected.data);
    assert_int_equal(fighter->nick.length, expected.length);
    trp_buffer_free(&expected);
    game_close(&game);
}

TEST(a_text_that_grows_past_the_limit_is_left_empty) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    trp_world_destroy(game.world);
    game.world = trp_world_create(game.registry, NULL);
    trp_scene_create(game.world, NULL);
    Fighter *fighter = trp_cast(
        Fighter, spawn_text(&game, "<set name='nick' value='n'/>", GROW_NICK("24", "nick.value")));
    assert_contains(assert_reported(game.probe, TRP_GRAPH_FAULT)->message, "'join'");
    assert_int_equal(fighter->nick.length, 0);
    game_close(&game);
}

TEST(calling_a_graph_of_a_default_object_is_an_error) {
    Game game;
    const char *prefab = "<prefab name='Item' extends='Object'><implements name='Highlightable'/>"
                         "<graph>" EVENT("e", "highlight") "</graph></prefab>";
    assert_true(game_open(&game, NULL, NULL) &&
                trp_project_add(game.registry, &(TrpSource){"Item.prefab", prefab, 0}, 1));
    TrpObjectClass item = trp_class_named(TrpObject, game.registry, "Item");
    TrpObject *defaults = (TrpObject *)trp_defaults(item);
    assert_false(trp_invoke(defaults, trp_class_function(item.cls, "highlight"), &(bool){true}));
    assert_false(trp_call(Highlightable, highlight, defaults, true).ran);
    assert_reported(game.probe, TRP_BAD_CALL);
    assert_int_equal(game.probe->errors, 2);
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_builds_a_long_text_within_its_budget),
        cmocka_unit_test(a_text_that_grows_past_the_limit_is_left_empty),
        cmocka_unit_test(long_chains_of_nodes_need_no_recursion),
        cmocka_unit_test(values_shared_between_the_sides_of_selects_are_compiled_and_run_once),
        cmocka_unit_test(a_graph_whose_paths_double_at_every_node_is_refused),
        cmocka_unit_test(calls_that_multiply_across_delays_are_bounded),
        cmocka_unit_test(a_prefab_that_spawns_itself_is_stopped),
        cmocka_unit_test(a_runaway_in_every_tick_gets_less_and_less_time),
        cmocka_unit_test(a_steady_frame_of_strings_delays_and_calls_takes_no_memory),
        cmocka_unit_test(what_a_node_remembers_is_cloned),
        cmocka_unit_test(graphs_wired_at_random_are_refused_or_run_safely),
        cmocka_unit_test(the_delays_of_an_unloaded_crowd_leave_room_for_others),
        cmocka_unit_test(calling_a_graph_of_a_default_object_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
