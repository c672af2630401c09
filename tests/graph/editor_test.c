/* What an editor and a reviewer get: views, the palette, text, the debugger and recompiling. */
#include "graph/game.h"

static const char door[] =
    "<prefab name='Main' extends='Fighter'>\n"
    "  <var name='bag' type='string[]'/>\n"
    "  <graph name='main'>\n"
    "    <var name='total' type='int' value='5'/>\n"
    "    <note id='about' text='ignored' x='0' y='0' width='10' height='10'/>\n"
    "    <node id='start' type='event' name='begin_play' x='1' y='2'/>\n"
    "    <node id='loop' type='for'><set name='last' value='1'/></node>\n"
    "    <node id='wait' type='delay'><set name='seconds' value='0.1'/></node>\n"
    "    <node id='total' type='get' name='total'/>\n"
    "    <node id='sum' type='add'/>\n"
    "    <node id='say' type='print'/>\n"
    "    <node id='end' type='print'><set name='text' value='a &quot;b&quot;&#10;'/></node>\n"
    "    <node id='spare' type='set' name='bag'>\n"
    "      <set name='value'><item value='x'/><item value='y'/></set>\n"
    "    </node>\n"
    "    <wire from='loop.completed' to='end.exec'/>\n"
    "    <wire from='start.then' to='loop.exec'/>\n"
    "    <wire from='loop.body' to='wait.exec'/>\n"
    "    <wire from='wait.then' to='say.exec'/>\n"
    "    <wire from='loop.index' to='sum.b'/>\n"
    "    <wire from='total.value' to='sum.a'/>\n"
    "    <wire from='sum.result' to='say.text'/>\n"
    "  </graph>\n"
    "</prefab>\n";

static TrpElement *graph_in(const TrpDocument *document) {
    return trp_element_child(trp_document_root(document), "graph");
}

static TrpElement *element_with(const TrpDocument *document, const char *name, const char *value) {
    TRP_EACH_CHILD_TAG (child, graph_in(document)) {
        if (trp_element_get(child, name) && strcmp(trp_element_get(child, name), value) == 0) {
            return child;
        }
    }
    fail();
    return NULL;
}

static bool is_same(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* By its id or, in a palette, by its type and name. NULL if there is none. */
static const TrpNodeView *node_of(const TrpGraphView *view, const char *key, const char *name) {
    for (const TrpNodeView *node = view->nodes; node < view->nodes + view->node_count; node++) {
        if (*node->id ? is_same(node->id, key)
                      : is_same(node->type, key) && is_same(node->name, name)) {
            return node;
        }
    }
    return NULL;
}

static const TrpPinView *pin_of(const TrpNodeView *node, const char *name) {
    for (size_t i = 0; node && i < node->pin_count; i++) {
        if (is_same(node->pins[i].name, name)) {
            return &node->pins[i];
        }
    }
    fail_msg("there is no pin '%s'", name);
    return &(*node).pins[0];
}

static const TrpClass *open_door(Game *game, Probe *probe) {
    return game_open(game, probe, NULL) &&
                   trp_project_add(game->registry, &(TrpSource){"Main.prefab", door, 0}, 1)
               ? trp_class_find(game->registry, "Main")
               : NULL;
}

TEST(a_view_has_pins_and_problems_even_where_the_graph_is_wrong) {
    Game game;
    const TrpClass *cls = open_door(&game, NULL);
    TrpDocument *document = game_parse(&game, door);
    trp_element_set(document, element_with(document, "id", "wait"), "type", "dealy");
    trp_element_set(document, element_with(document, "to", "say.text"), "to", "spare.value");
    TrpGraphView *view = trp_graph_inspect(cls, document, graph_in(document));
    trp_document_free(document);

    assert_int_equal(view->node_count, 8);
    assert_string_equal(pin_of(node_of(view, "sum", NULL), "result")->type->name, "int");
    assert_int_equal(pin_of(node_of(view, "wait", NULL), "then")->kind, TRP_PIN_EXEC);
    assert_int_equal(view->problem_count, 2);
    assert_int_equal(view->problems[0].diagnostic.code, TRP_BAD_NODE);
    assert_string_equal(view->problems[0].node, "wait");
    assert_int_equal(view->problems[1].diagnostic.code, TRP_BAD_WIRE);
    assert_int_equal(view->problems[1].diagnostic.location.line, 22);
    assert_string_equal(view->problems[1].node, "spare");
    assert_string_equal(view->problems[1].pin, "value");
    assert_quiet(game.probe);
    trp_graph_view_free(view);
    game_close(&game);
}

TEST(an_error_names_the_file_line_node_and_pin) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_null(game_spawn(&game, "<prefab name='Main'><graph>\n"
                                  "<node id='me' type='self'/><node id='wait' type='delay'/>\n"
                                  "<wire from='me.value' to='wait.seconds'/></graph></prefab>"));
    const Recorded *error = assert_reported(game.probe, TRP_BAD_WIRE);
    assert_string_equal(error->file, "Main.prefab");
    assert_int_equal(error->line, 3);
    assert_contains(error->message, "'wait'");
    assert_contains(error->message, "'seconds'");
    game_close(&game);
}

TEST(the_palette_offers_what_the_class_can_use_and_pins_refuse_wrong_wires) {
    Game game;
    const TrpClass *cls = open_door(&game, NULL);
    TrpGraphView *palette = trp_graph_palette(cls, NULL);
    TrpGraphView *of_meshes = trp_graph_palette(cls, trp_class_find(game.registry, "Mesh"));
    assert_non_null(node_of(palette, "event", "hurt"));
    assert_non_null(node_of(palette, "call_parent", "hurt"));
    assert_non_null(node_of(palette, "call", "highlight"));
    assert_non_null(node_of(palette, "call", "get_player_character"));
    assert_non_null(node_of(palette, "array_add", "bag"));
    assert_non_null(node_of(palette, "bind", "on_died"));
    assert_null(node_of(palette, "event", "heal"));
    assert_null(node_of(palette, "set", "body"));
    assert_null(node_of(of_meshes, "add", NULL));
    assert_string_equal(pin_of(node_of(palette, "event", "init_state"), "state")->type->name,
                        "tag");

    const TrpPinView *health = pin_of(node_of(palette, "get", "health"), "value");
    const TrpPinView *body = pin_of(node_of(palette, "get", "body"), "value");
    const TrpPinView *then = pin_of(node_of(palette, "event", "tick"), "then");
    const TrpPinView *mesh = pin_of(node_of(of_meshes, "get", "source"), "target");
    const TrpNodeView *loop = node_of(palette, "for", NULL), *add = node_of(palette, "add", NULL);
    assert_string_equal(health->type->name, "float");
    assert_true(trp_graph_can_wire(health, pin_of(add, "a")));
    assert_false(trp_graph_can_wire(body, pin_of(add, "a")));
    assert_false(trp_graph_can_wire(health, pin_of(loop, "last")));
    assert_false(trp_graph_can_wire(health, pin_of(loop, "exec")));
    assert_false(trp_graph_can_wire(health, health));
    assert_true(trp_graph_can_wire(then, pin_of(loop, "break")));
    assert_true(trp_graph_can_wire(body, mesh));
    assert_false(trp_graph_can_wire(pin_of(node_of(palette, "self", NULL), "value"), mesh));
    assert_quiet(game.probe);
    trp_graph_view_free(palette);
    trp_graph_view_free(of_meshes);
    game_close(&game);
}

TEST(show_writes_the_flow_indented) {
    Game game;
    TrpBuffer text = {0};
    assert_true(game_open(&game, NULL, NULL));
    TrpDocument *document = game_parse(&game, door);
    assert_true(trp_graph_show(document, &text));
    assert_string_equal(text.data, "graph main\n"
                                   "  var total: int = 5\n"
                                   "\n"
                                   "  start: event begin_play\n"
                                   "    loop: for(last: 1)\n"
                                   "      body:\n"
                                   "        wait: delay(seconds: 0.1)\n"
                                   "        say: print(text: total + loop.index)\n"
                                   "    end: print(text: \"a \\\"b\\\"\\n\")\n"
                                   "\n"
                                   "  never run:\n"
                                   "    spare: set bag(value: [\"x\", \"y\"])\n");
    trp_element_detach(element_with(document, "id", "sum"));
    assert_false(trp_graph_show(document, &text));
    assert_int_equal(assert_reported(game.probe, TRP_BAD_WIRE)->line, 20);
    trp_buffer_free(&text);
    trp_document_free(document);
    game_close(&game);
}

static bool look_at_door(Probe *probe) {
    Game game;
    const TrpClass *cls = open_door(&game, probe);
    TrpDocument *document = cls ? game_parse(&game, door) : NULL;
    TrpGraphView *view = document ? trp_graph_inspect(cls, document, graph_in(document)) : NULL;
    TrpGraphView *palette = view ? trp_graph_palette(cls, NULL) : NULL;
    TrpBuffer text = {.allocator = probe_allocator(probe)};
    bool done = palette && trp_graph_show(document, &text) && !view->problem_count;
    trp_buffer_free(&text);
    trp_graph_view_free(palette);
    trp_graph_view_free(view);
    trp_document_free(document);
    game_close(&game);
    return done;
}

TEST(looking_survives_running_out_of_memory) {
    fail_each_allocation(look_at_door);
}

static void record_step(void *user, const TrpGraphStep *step) {
    Game *game = user;
    trp_buffer_format(&game->output, "%s%s%s", step->place.node, step->exit ? "." : "",
                      step->exit ? step->exit : "");
    for (size_t i = 0; i < step->pin_count; i++) {
        trp_buffer_format(&game->output, " %s=", step->pins[i].name);
        trp_value_write(game->registry, step->pins[i].type, trp_graph_step_value(step, i),
                        &game->output);
    }
    trp_buffer_append_text(&game->output, "\n");
}

static void record_breakpoint(void *user, const TrpGraphStep *step) {
    Game *game = user;
    trp_buffer_format(&game->output, "break in %s\n", trp_class_name(trp_class_of_(step->object)));
}

TEST(the_debugger_sees_nodes_values_and_breakpoints_only_while_it_is_on) {
    Game game;
    const TrpGraphPlace breakpoints[] = {{"Main", "main", "say"}, {"Other", "main", "wait"}};
    TrpGraphDebugger debugger = {record_step, record_breakpoint, breakpoints, 2, &game};
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(game_spawn(&game, door));
    trp_graph_debug(game.world, &debugger);
    trp_world_tick(game.world, 0.1f);
    trp_graph_debug(game.world, NULL);
    trp_world_tick(game.world, 0.1f);
    assert_string_equal(game.output.data, "wait.then\n"
                                          "total value=5\n"
                                          "sum a=5 b=0 result=5\n"
                                          "say text=5\n"
                                          "break in Main\n"
                                          "1: 5\n"
                                          "say.then\n"
                                          "loop.body index=1\n"
                                          "wait seconds=0.1\n"
                                          "2: 6\n"
                                          "2: a \"b\"\n\n");
    game_close(&game);
}

static bool recompile(Game *game, const TrpDocument *document) {
    TrpBuffer text = {0};
    assert_true(trp_document_write(document, &text));
    bool done =
        trp_project_reload_sources(game->registry, &(TrpSource){"Main.prefab", text.data, 0}, 1);
    trp_buffer_free(&text);
    return done;
}

TEST(waiting_calls_move_to_recompiled_code_or_end_with_a_warning) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(game_spawn(&game, door));
    TrpDocument *document = game_parse(&game, door);
    TrpElement *sum = element_with(document, "id", "sum");
    trp_element_set(document, sum, "type", "less");
    assert_true(recompile(&game, document));
    trp_element_set(document, sum, "type", "nonsense");
    assert_false(recompile(&game, document));
    trp_world_tick(game.world, 0.1f);
    assert_string_equal(game.output.data, "1: false\n");

    probe_clear(game.probe);
    trp_element_set(document, sum, "type", "add");
    trp_element_set(document, element_with(document, "to", "wait.exec"), "to", "say.exec");
    assert_true(recompile(&game, document));
    assert_int_equal(assert_reported(game.probe, TRP_BAD_NODE)->severity, TRP_WARNING);
    trp_world_tick(game.world, 0.1f);
    assert_string_equal(game.output.data, "1: false\n");
    trp_document_free(document);
    game_close(&game);
}

TEST(an_unknown_function_without_a_target_points_to_other_classes) {
    Game game;
    const TrpClass *cls = open_door(&game, NULL);
    TrpDocument *document = game_parse(
        &game, "<prefab name='Main'><graph><node id='a' type='call' name='unheard_of'/>"
               "<node id='b' type='call' name='destory'/>"
               "<node id='c' type='call' name='unheard_of' class='Fighter'/></graph></prefab>");
    TrpGraphView *view = trp_graph_inspect(cls, document, graph_in(document));
    assert_int_equal(view->problem_count, 3);
    for (size_t i = 0; i < view->problem_count; i++) {
        const TrpGraphProblem *problem = &view->problems[i];
        assert_int_equal(problem->diagnostic.code, TRP_UNKNOWN_FUNCTION);
        assert_int_equal(strstr(problem->diagnostic.message, "class=") != NULL,
                         !is_same(problem->node, "c"));
    }
    assert_quiet(game.probe);
    trp_graph_view_free(view);
    trp_document_free(document);
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_has_pins_and_problems_even_where_the_graph_is_wrong),
        cmocka_unit_test(an_error_names_the_file_line_node_and_pin),
        cmocka_unit_test(the_palette_offers_what_the_class_can_use_and_pins_refuse_wrong_wires),
        cmocka_unit_test(show_writes_the_flow_indented),
        cmocka_unit_test(looking_survives_running_out_of_memory),
        cmocka_unit_test(the_debugger_sees_nodes_values_and_breakpoints_only_while_it_is_on),
        cmocka_unit_test(waiting_calls_move_to_recompiled_code_or_end_with_a_warning),
        cmocka_unit_test(an_unknown_function_without_a_target_points_to_other_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
