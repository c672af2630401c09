/* Timelines, event waits, data and libraries, where they meet C, clones, patches and time scales.
 */
#include "graph/game.h"

/* clang-format off */
#define SLIDER(inputs, more) \
    MAIN("<var name='at' type='float'/><event name='again'/><graph>" EVENT("go", "begin_play") \
         EVENT("again", "again") NODE("slide", "timeline", inputs) NAMED("keep", "set", "at", "") \
         WIRE("go.then", "slide.play") WIRE("again.then", "slide.restart") \
         WIRE("slide.update", "keep.exec") WIRE("slide.value", "keep.value") more "</graph>")
#define SHUTTLE NODE("turn", "flip_flop", "") WIRE("slide.finished", "turn.exec") \
    WIRE("turn.a", "slide.reverse") WIRE("turn.b", "slide.play")
#define MOURNER(hook, type, name, content) \
    MAIN("<actor id='foe' class='Bell'/><graph>" EVENT("go", hook) NAMED("wait", type, name, content) \
         WIRE("go.then", "wait.exec") SAY("say", "wait.then", "heard") "</graph>")
#define FOE "<set name='target' ref='foe'/>"
/* clang-format on */

TRP_EVENT(Rang, (TrpString, word));

TRP_CLASS(Bell, TrpActor);
struct Bell {
    TRP_EXTENDS(Bell, TrpActor);
    bool rings;
    Rang rang, tolled;
};

static void bell_tick(Bell *self, float dt) {
    (void)dt;
    if (self->rings) {
        trp_broadcast(Rang, self, &self->rang, TRP_STRING("dong"));
    }
}

/* Tries on its class all that an object could do to itself. */
static void bell_meddle(Bell *self) {
    TrpBuffer address = {0};
    trp_address(self, NULL, &address);
    assert_int_equal(address.length, 0);
    assert_non_null(trp_first(TrpActor, trp_world(self)));
    assert_null(trp_find(self, "."));
    assert_null(trp_clone(self, NULL));
    assert_null(trp_parent(self));
    assert_null(trp_scene_of(self));
    assert_null(trp_spawn(self, trp_class(TrpActor, self), self));
    assert_false(trp_attach(self, NULL) || trp_timer_once(self, "meddle", 1) ||
                 trp_set(self, "rings", bool, true) || trp_set_name(self, "x") ||
                 trp_set_time_scale(self, 2) || trp_bind(Rang, &self->rang, self, "meddle"));
    assert_float_equal(trp_world_position(self).x, 0, 0);
    trp_set_enabled(self, false);
    trp_cancel_waits(self);
    trp_destroy(self);
}

TRP_DEFINE(Bell, .tick = bell_tick, .tick_parallel = true,
    TRP_PROPERTIES(TRP_PROPERTY(Bell, rings), TRP_PROPERTY_OF(Bell, rang, Rang),
                   TRP_PROPERTY_OF(Bell, tolled, Rang)),
    TRP_FUNCTION(bell_meddle, void, meddle));

static TrpActor *start(Game *game, const char *prefab) {
    assert_true(game_open(game, NULL, NULL) && trp_register(Bell, game->registry));
    TrpActor *actor = game_spawn(game, prefab);
    assert_quiet(game->probe);
    return actor;
}

static TrpActor *patch(Game *game, const char *prefab) {
    assert_true(
        trp_project_reload_sources(game->registry, &(TrpSource){"Main.prefab", prefab, 0}, 1));
    return trp_cast(TrpActor, trp_find(game->world, "@2"));
}

#define assert_at(actor, value) assert_float_equal(trp_read(float, actor, "at"), value, 1e-4)

static void finish(Game *game, const char *output) {
    assert_string_equal(trp_buffer_text(&game->output), output);
    assert_quiet(game->probe);
    game_close(game);
}

TEST(a_timeline_follows_the_time_scale) {
    Game game;
    TrpActor *actor =
        start(&game, SLIDER(SET("seconds", "1"), SAY("say", "slide.finished", "end")));
    trp_set_time_scale(actor, 0.5f);
    game_tick(&game, 4, 0.1f);
    assert_at(actor, 0.2);
    trp_set_time_scale(actor, 0);
    game_tick(&game, 4, 0.1f);
    assert_at(actor, 0.2);
    trp_set_time_scale(actor, 4);
    game_tick(&game, 3, 0.1f);
    finish(&game, "10: end\n");
}

TEST(a_shuttle_is_in_the_same_place_at_any_frame_rate) {
    static const int rates[] = {7, 30, 100};
    for (size_t i = 0; i < TRP_COUNT(rates); i++) {
        Game game;
        TrpActor *actor = start(&game, SLIDER(SET("seconds", "0.8"), SHUTTLE));
        game_tick(&game, 5 * rates[i], 1.0f / (float)rates[i]);
        assert_at(actor, 0.25); /* six whole trips, and a quarter */
        finish(&game, "");
    }
}

TEST(a_timeline_ends_on_the_frame_that_its_time_is_up) {
    Game game;
    TrpActor *actor =
        start(&game, SLIDER(SET("seconds", "1"), SAY("say", "slide.finished", "end")));
    game_tick(&game, 101, 0.01f);
    assert_true(trp_read(float, actor, "at") == 1 && !trp_has_waits(actor));
    assert_true(trp_invoke(actor, trp_class_function(trp_class_of(TrpActor, actor).cls, "again"),
                           &(char){0}));
    game_tick(&game, 1, 0.25f);
    assert_at(actor, 0.25);
    finish(&game, "100: end\n");
}

TEST(a_clone_plays_on_from_the_same_progress_by_itself) {
    Game game;
    TrpActor *actor = start(&game, SLIDER(SET("seconds", "1"), ""));
    game_tick(&game, 3, 0.1f);
    TrpActor *clone = trp_clone(actor, NULL);
    trp_cancel_waits(actor);
    game_tick(&game, 2, 0.1f);
    assert_at(actor, 0.3);
    assert_at(clone, 0.5);
    finish(&game, "");
}

TEST(a_patch_retimes_a_timeline_that_plays) {
    Game game;
    start(&game, SLIDER(SET("seconds", "1") SET("loop", "true"), ""));
    game_tick(&game, 2, 0.1f);
    TrpActor *actor = patch(&game, SLIDER(SET("seconds", "0.5") SET("curve", "0 0, 1 10"), ""));
    game_tick(&game, 1, 0.1f);
    assert_at(actor, 4);
    finish(&game, "");
}

TEST(a_paused_object_hears_an_event_when_it_goes_on) {
    Game game;
    TrpActor *actor = start(&game, MOURNER("begin_play", "wait_event", "rang", FOE));
    Bell *bell = trp_first(Bell, game.world);
    trp_set_time_scale(actor, 0);
    trp_broadcast(Rang, bell, &bell->rang, TRP_STRING("ding"));
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(game.world, &save) && game_load(&game, &save));
    trp_buffer_free(&save);
    game_tick(&game, 2, 0.1f);
    trp_set_time_scale(trp_parent(trp_first(Bell, game.world)), 1);
    game_tick(&game, 2, 0.1f);
    finish(&game, "3: heard\n");
}

TEST(a_broadcast_from_a_parallel_tick_is_heard_and_a_clones_is_not) {
    Game game;
    start(&game, MOURNER("begin_play", "wait_event", "rang", FOE));
    Bell *bell = trp_first(Bell, game.world);
    trp_clone(bell, NULL)->rings = true;
    game_tick(&game, 1, 0.1f);
    bell->rings = true;
    game_tick(&game, 2, 0.1f);
    finish(&game, "2: heard\n");
}

TEST(a_wait_that_on_register_began_is_not_doubled_by_a_load) {
    Game game;
    start(&game, MOURNER("on_register", "wait_event", "rang", FOE));
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(game.world, &save) && game_load(&game, &save));
    trp_buffer_free(&save);
    trp_first(Bell, game.world)->rings = true;
    game_tick(&game, 2, 0.1f);
    finish(&game, "1: heard\n");
}

TEST(a_patch_that_waits_for_something_else_ends_the_call) {
    static const char *const patches[] = {MOURNER("begin_play", "wait_event", "tolled", FOE),
                                          MOURNER("begin_play", "delay", "", "")};
    for (size_t i = 0; i < TRP_COUNT(patches); i++) {
        Game game;
        start(&game, MOURNER("begin_play", "wait_event", "rang", FOE));
        assert_false(trp_has_waits(patch(&game, patches[i])));
        assert_int_equal(assert_reported(game.probe, TRP_BAD_NODE)->severity, TRP_WARNING);
        probe_clear(game.probe);
        game_tick(&game, 2, 0.1f);
        finish(&game, "");
    }
}

TEST(a_wait_follows_its_dispatchers_former_name) {
#define OWN(declaration) \
    MAIN(declaration "<graph>" EVENT("go", "begin_play") NAMED("wait", "wait_event", "rang", "") \
             WIRE("go.then", "wait.exec") "</graph>")
    Game game;
    start(&game, OWN("<dispatcher name='rang'/>"));
    assert_true(trp_has_waits(patch(&game, OWN("<dispatcher name='pealed' was='rang'/>"))));
    assert_int_equal(assert_reported(game.probe, TRP_RENAMED)->severity, TRP_NOTE);
    game_close(&game);
}

TEST(a_wait_that_starts_itself_is_stopped) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(game_spawn(
        &game, MAIN("<graph>" EVENT("go", "begin_play") NODE("wait", "delay", "") WIRE(
                   "go.then", "wait.exec") WIRE("wait.started", "wait.exec") "</graph>")));
    assert_reported(game.probe, TRP_RUNAWAY);
    game_close(&game);
}

TEST(restarting_a_delay_does_not_search_the_objects_other_waits) {
    Game game;
    /* clang-format off */
    start(&game, MAIN("<dispatcher name='rang'/><event name='one'/><graph>" EVENT("go", "begin_play")
        NODE("many", "for", SET("last", "1500")) NAMED("call", "call", "one", "") EVENT("one", "one")
        NAMED("wait", "wait_event", "rang", "") NODE("calm", "retriggerable_delay", "")
        NAMED("ring", "broadcast", "rang", "") WIRE("go.then", "many.exec")
        WIRE("many.body", "call.exec") WIRE("many.completed", "ring.exec") WIRE("one.then", "wait.exec")
        WIRE("wait.then", "calm.exec") SAY("say", "calm.then", "once") "</graph>"));
    /* clang-format on */
    game_tick(&game, 1, 0.1f);
    finish(&game, "1: once\n");
}

TEST(a_c_function_on_a_class_has_a_world_but_cannot_act_as_an_object) {
    Game game;
    start(&game, MAIN(""));
    TrpObject *data = (TrpObject *)trp_defaults_in(game.world, trp_class(Bell, game.world));
    uint64_t hash = trp_world_hash(game.world);
    assert_true(trp_invoke(data, trp_class_function(trp_class_of(TrpObject, data).cls, "meddle"),
                           &(char){0}));
    assert_int_equal(trp_world_hash(game.world), hash);
    probe_clear(game.probe);
    assert_true(trp_enabled(trp_defaults_in(game.world, trp_class(Bell, game.world))));
    assert_quiet(game.probe);

    ((Bell *)data)->rings = true;
    assert_false(trp_defaults_in(game.world, trp_class(Bell, game.world))->rings);
    assert_reported(game.probe, TRP_FORBIDDEN);
    assert_null(trp_defaults_in(game.world, (BellClass){NULL}));
    game_close(&game);
}

static void count_step(void *user, const TrpGraphStep *step) {
    *(int *)user += step != NULL;
}

TEST(a_rollback_leaves_the_debugger_as_it_is) {
    Game game;
    start(&game, SLIDER(SET("seconds", "1"), ""));
    int steps = 0;
    TrpGraphDebugger debugger = {count_step, .user = &steps};
    for (int is_watched = 1; is_watched >= 0; is_watched--) {
        TrpSnapshot *snapshot = trp_snapshot_create(game.world);
        trp_graph_debug(game.world, is_watched ? &debugger : NULL);
        assert_true(trp_snapshot_restore(snapshot));
        trp_snapshot_destroy(snapshot);
        steps = 0;
        game_tick(&game, 1, 0.1f);
        assert_int_equal(steps != 0, is_watched);
    }
    finish(&game, "");
}

/* ---- Libraries and default arguments ---- */

static int answer(void) {
    return 42;
}

static int sum(int a, int b) {
    return a + b;
}

static bool has_class(TrpWorld *world, TrpObjectClass which) {
    return world && which.cls;
}

TRP_DEFINE_LIBRARY(Sums, TRP_PLAIN_PURE_FUNCTION(answer, int, answer),
                   TRP_PLAIN_PURE_FUNCTION(sum, int, sum, (int, a), (int, b, "second")),
                   TRP_PARAMETER_DEFAULT(sum, b, "100"),
                   TRP_STATIC_PURE_FUNCTION(has_class, bool, has_waits, (TrpObjectClass, which)),
                   TRP_PARAMETER_DEFAULT(has_waits, which, "Main"));
TRP_DEFINE_LIBRARY(Misspelt, TRP_PLAIN_FUNCTION(sum, int, sum, (int, a), (int, b)),
                   TRP_PARAMETER_DEFAULT(sum, c, "1"));
TRP_DEFINE_LIBRARY(Mistyped, TRP_PLAIN_FUNCTION(sum, int, sum, (int, a), (int, b)),
                   TRP_PARAMETER_DEFAULT(sum, b, "many"));

TEST(a_c_library_has_plain_functions_and_defaults_and_wins_over_built_in_names) {
    Game game;
    assert_true(game_open(&game, NULL, NULL) && trp_register(Sums, game.registry));
    /* clang-format off */
    game_spawn(&game, MAIN("<graph>" EVENT("go", "begin_play") NAMED("one", "call", "answer", "")
        NAMED("two", "call", "sum", "") NAMED("three", "call", "has_waits", "")
        NODE("line", "format", SET("text", "{a} {b}")) NODE("say", "print", "")
        WIRE("one.result", "two.a") WIRE("two.result", "line.a") WIRE("three.result", "line.b")
        WIRE("line.result", "say.text") WIRE("go.then", "say.exec") "</graph>"));
    /* clang-format on */
    struct {
        int a, b, result;
    } block = {1, 1, 1};
    const TrpFunction *function = trp_class_function(trp_class(Sums, game.world).cls, "sum");
    assert_true(trp_function_defaults(function, &block) && block.a == 0 && block.b == 100);
    finish(&game, "0: 142 true\n");
}

TEST(a_wrong_default_fails_its_library) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    assert_false(trp_register(Misspelt, game.registry));
    assert_reported(game.probe, TRP_BAD_DECLARATION);
    assert_false(trp_register(Mistyped, game.registry));
    assert_reported(game.probe, TRP_BAD_VALUE);
    game_close(&game);
}

static void add_one(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)self;
    (void)callable;
    ((int *)block)[1] = ((int *)block)[0] + 1;
}

TEST(a_library_with_a_default_is_defined_at_run_time) {
    TrpVariable parameters[] = {{.name = "number", .type = "int", .value.text = "6"}};
    TrpFunctionDefinition functions[] = {{.name = "next",
                                          .parameters = TRP_ITEMS(parameters),
                                          .result = "int",
                                          .body.call = add_one}};
    TrpDefinition library = {
        .name = "Bound", .extends = "FunctionLibrary", .functions = TRP_ITEMS(functions)};
    Game game;
    assert_true(game_open(&game, NULL, NULL) && trp_define_classes(game.registry, &library, 1));
    /* clang-format off */
    game_spawn(&game, MAIN("<graph>" EVENT("go", "begin_play") NAMED("next", "call", "next", "")
        NODE("say", "print", "") WIRE("go.then", "next.exec") WIRE("next.then", "say.exec")
        WIRE("next.result", "say.text") "</graph>"));
    /* clang-format on */
    finish(&game, "0: 7\n");
}

TEST(a_games_own_class_may_be_called_function_library) {
    Game game;
    TrpSource files[] = {{"FunctionLibrary.prefab", "<prefab name='FunctionLibrary'/>", 0},
                         {"Tools.prefab", "<prefab name='Tools' extends='TrpFunctionLibrary'/>", 0},
                         {"Main.prefab", "<prefab name='Main' extends='FunctionLibrary'/>", 0}};
    assert_true(game_open(&game, NULL, NULL) &&
                trp_project_add(game.registry, files, TRP_COUNT(files)));
    assert_non_null(trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Main"), NULL));
    finish(&game, "");
}

/* ---- Reroutes ---- */

static TrpBuffer show(Game *game, const char *prefab) {
    TrpDocument *document = game_parse(game, prefab);
    TrpBuffer text = {0};
    assert_true(trp_graph_show(document, &text));
    trp_document_free(document);
    return text;
}

TEST(reroutes_do_not_show_in_a_review) {
    /* clang-format off */
#define TICKER(wires) MAIN("<graph>" EVENT("go", "tick") NODE("half", "divide", SET("b", "2")) \
    NODE("say", "print", "") WIRE("go.dt", "half.a") wires "</graph>")
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpBuffer straight = show(&game, TICKER(WIRE("go.then", "say.exec") WIRE("half.result", "say.text")));
    TrpBuffer bent = show(&game, TICKER(NODE("a", "reroute", "") NODE("b", "reroute", "")
        NODE("c", "reroute", "") WIRE("go.then", "a.exec") WIRE("a.then", "say.exec")
        WIRE("half.result", "b.value") WIRE("b.value", "c.value") WIRE("c.value", "say.text")));
    /* clang-format on */
    assert_string_equal(bent.data, straight.data);
    trp_buffer_free(&straight);
    trp_buffer_free(&bent);
    finish(&game, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timeline_follows_the_time_scale),
        cmocka_unit_test(a_shuttle_is_in_the_same_place_at_any_frame_rate),
        cmocka_unit_test(a_timeline_ends_on_the_frame_that_its_time_is_up),
        cmocka_unit_test(a_clone_plays_on_from_the_same_progress_by_itself),
        cmocka_unit_test(a_patch_retimes_a_timeline_that_plays),
        cmocka_unit_test(a_paused_object_hears_an_event_when_it_goes_on),
        cmocka_unit_test(a_broadcast_from_a_parallel_tick_is_heard_and_a_clones_is_not),
        cmocka_unit_test(a_wait_that_on_register_began_is_not_doubled_by_a_load),
        cmocka_unit_test(a_patch_that_waits_for_something_else_ends_the_call),
        cmocka_unit_test(a_wait_follows_its_dispatchers_former_name),
        cmocka_unit_test(a_wait_that_starts_itself_is_stopped),
        cmocka_unit_test(restarting_a_delay_does_not_search_the_objects_other_waits),
        cmocka_unit_test(a_c_function_on_a_class_has_a_world_but_cannot_act_as_an_object),
        cmocka_unit_test(a_rollback_leaves_the_debugger_as_it_is),
        cmocka_unit_test(a_c_library_has_plain_functions_and_defaults_and_wins_over_built_in_names),
        cmocka_unit_test(a_wrong_default_fails_its_library),
        cmocka_unit_test(a_library_with_a_default_is_defined_at_run_time),
        cmocka_unit_test(a_games_own_class_may_be_called_function_library),
        cmocka_unit_test(reroutes_do_not_show_in_a_review),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
