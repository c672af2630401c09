/* Latent functions: calls that wait until the game resumes or cancels them. */
#include "game.h"

TRP_CLASS(Oracle, TrpActor);
struct Oracle {
    TRP_EXTENDS(Oracle, TrpActor);
    TrpWaitToken wait, earlier;
    int asked;
};

/* Some questions are settled before it returns. */
static void oracle_ask(Oracle *self, TrpWaitToken wait, TrpString question) {
    self->earlier = self->wait;
    self->wait = wait;
    self->asked++;
    if (strcmp(trp_text(question), "echo") == 0) {
        assert_true(trp_wait_resume_with(self, wait, TrpString, &question));
    } else if (strcmp(trp_text(question), "refuse") == 0) {
        assert_true(trp_wait_cancel(self, wait));
    } else if (strcmp(trp_text(question), "vanish") == 0) {
        trp_destroy(self);
    }
}

/* Lets the call that came here before it go on. */
static void oracle_take_turn(TrpWorld *world, TrpWaitToken wait) {
    Oracle *oracle = trp_first(Oracle, world);
    trp_wait_resume(world, oracle->wait);
    oracle->wait = wait;
}

TRP_DEFINE(Oracle,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Oracle, wait, TrpWaitToken),
                   TRP_PROPERTY_OF(Oracle, earlier, TrpWaitToken), TRP_PROPERTY(Oracle, asked)),
    TRP_LATENT_FUNCTION(oracle_ask, TrpString, ask, (TrpString, question)),
    TRP_STATIC_LATENT_FUNCTION(oracle_take_turn, void, take_turn));

/* clang-format off */
#define PART "<actor id='o' class='Oracle'/>"
#define ASK(question) NAMED("ask", "call", "ask", "<set name='target' ref='o'/>" SET("question", question))
#define SHOW(from, value) NODE("show", "print", "") WIRE(from, "show.exec") WIRE(value, "show.text")
#define ASKER(hook, question) MAIN(PART "<graph>" EVENT("go", hook) ASK(question) \
    WIRE("go.then", "ask.exec") SHOW("ask.then", "ask.result") "</graph>")
/* clang-format on */

static Oracle *start(Game *game, const char *prefab) {
    assert_true(game_open(game, NULL, NULL) && trp_register(Oracle, game->registry));
    assert_non_null(game_spawn(game, prefab));
    assert_quiet(game->probe);
    return trp_first(Oracle, game->world);
}

static bool answer(Game *game, TrpWaitToken wait, const char *text) {
    char fleeting[32] = "";
    TrpString string = {memcpy(fleeting, text, strlen(text) + 1), (uint32_t)strlen(text), 0};
    bool done = trp_wait_resume_with(game->world, wait, TrpString, &string);
    memset(fleeting, '?', sizeof fleeting - 1);
    return done;
}

/* Plays on, and closes the game. `text` is what must have been printed once; NULL for nothing. */
static void finish(Game *game, const char *text) {
    game_tick(game, 2, 0.1f);
    const char *output = trp_buffer_text(&game->output);
    if (text) {
        assert_contains(output, text);
    }
    assert_string_equal(text ? strchr(output, '\n') + 1 : output, "");
    assert_quiet(game->probe);
    game_close(game);
}

static Oracle *save_and_load(Game *game) {
    TrpBuffer save = {0};
    uint64_t hash = trp_world_hash(game->world);
    assert_true(trp_world_save_text(game->world, &save) && game_load(game, &save));
    assert_int_equal(trp_world_hash(game->world), hash);
    trp_buffer_free(&save);
    return trp_first(Oracle, game->world);
}

static Oracle *reload(Game *game, const char *prefab) {
    TrpSource source = {"Main.prefab", prefab, 0};
    assert_true(trp_project_reload_sources(game->registry, &source, 1));
    return trp_first(Oracle, game->world);
}

TEST(a_call_waits_until_it_is_resumed_and_then_its_token_is_stale) {
    Game game;
    Oracle *oracle = start(&game, ASKER("begin_play", "why"));
    game_tick(&game, 5, 1000);
    assert_true(trp_is_waiting(oracle, oracle->wait));
    assert_false(answer(&game, (TrpWaitToken){.number_ = 0}, "nobody"));
    assert_true(answer(&game, oracle->wait, "because"));
    assert_int_equal(game.output.length, 0);
    assert_false(answer(&game, oracle->wait, "again") || trp_wait_cancel(oracle, oracle->wait));
    finish(&game, "because");
}

TEST(a_cancelled_call_ends_and_the_hash_shows_it) {
    Game game;
    Oracle *oracle = start(&game, ASKER("begin_play", "why"));
    uint64_t hash = trp_world_hash(game.world);
    assert_true(trp_wait_cancel(oracle, oracle->wait));
    assert_int_not_equal(trp_world_hash(game.world), hash);
    assert_false(answer(&game, oracle->wait, "late"));
    finish(&game, NULL);
}

TEST(the_latent_function_may_settle_the_call_itself) {
    Game game;
    start(&game, ASKER("begin_play", "echo"));
    assert_contains(trp_buffer_text(&game.output), "echo");
    finish(&game, "echo");
    start(&game, ASKER("begin_play", "refuse"));
    finish(&game, NULL);
    start(&game, ASKER("begin_play", "vanish"));
    finish(&game, NULL);
}

TEST(a_result_of_another_type_is_refused) {
    Game game;
    Oracle *oracle = start(&game, ASKER("begin_play", "why"));
    int number = 42;
    assert_false(trp_wait_resume_with(oracle, oracle->wait, int, &number));
    assert_reported(game.probe, TRP_BAD_CALL);
    probe_clear(game.probe);
    assert_true(answer(&game, oracle->wait, "words"));
    finish(&game, "words");
}

TEST(a_wait_ends_with_its_object_and_with_its_target) {
    for (int ends_target = 0; ends_target < 2; ends_target++) {
        Game game;
        Oracle *oracle = start(&game, ASKER("begin_play", "why"));
        TrpActor *asker = trp_parent(oracle);
        TrpWaitToken wait = oracle->wait;
        assert_true(trp_attach(oracle, trp_parent(asker)));
        trp_destroy(ends_target ? trp_cast(TrpActor, oracle) : asker);
        assert_false(answer(&game, wait, "late"));
        finish(&game, NULL);
    }
}

TEST(a_wait_survives_a_save_and_a_token_from_before_it_is_foreign) {
    Game game;
    TrpWaitToken old = start(&game, ASKER("begin_play", "why"))->wait;
    Oracle *oracle = save_and_load(&game);
    assert_false(answer(&game, old, "foreign"));
    assert_true(answer(&game, oracle->wait, "kept"));
    save_and_load(&game);
    finish(&game, "kept");
}

TEST(a_saved_stale_token_never_matches_a_later_wait) {
    Game game;
    Oracle *oracle = start(&game, ASKER("tick", "why"));
    game_tick(&game, 1, 0.1f);
    assert_true(trp_wait_cancel(oracle, oracle->wait));
    oracle = save_and_load(&game);
    game_tick(&game, 1, 0.1f);
    assert_true(trp_is_waiting(oracle, oracle->wait));
    assert_false(trp_is_waiting(oracle, oracle->earlier));
    finish(&game, NULL);
}

TEST(a_load_does_not_repeat_a_wait_that_on_register_began) {
    Game game;
    start(&game, ASKER("on_register", "why"));
    Oracle *oracle = save_and_load(&game);
    assert_int_equal(oracle->asked, 1);
    assert_true(answer(&game, oracle->wait, "once"));
    finish(&game, "once");
}

TEST(a_snapshot_brings_a_wait_back) {
    Game game;
    Oracle *oracle = start(&game, ASKER("begin_play", "why"));
    TrpSnapshot *snapshot = trp_snapshot_create(game.world);
    assert_true(answer(&game, oracle->wait, "first") && trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    assert_true(answer(&game, oracle->wait, "second"));
    finish(&game, "second");
}

TEST(a_wait_goes_on_in_a_reloaded_graph_unless_its_node_has_changed) {
    Game game;
    start(&game, ASKER("begin_play", "why"));
    assert_true(answer(&game, reload(&game, ASKER("begin_play", "how"))->wait, "patched"));
    finish(&game, "patched");

    start(&game, ASKER("begin_play", "why"));
    Oracle *oracle =
        reload(&game, MAIN(PART "<graph>" EVENT("go", "begin_play") NODE("ask", "delay", "")
                               WIRE("go.then", "ask.exec") SAY("s", "ask.then", "no") "</graph>"));
    assert_reported(game.probe, TRP_BAD_NODE);
    probe_clear(game.probe);
    assert_false(answer(&game, oracle->wait, "late"));
    finish(&game, NULL);
}

/* clang-format off */
static const char through_a_function[] = MAIN(PART "<function name='learn' result='string'/><graph>"
    EVENT("learn", "learn") ASK("why") NODE("end", "return", "")
    WIRE("learn.then", "ask.exec") WIRE("ask.then", "end.exec") WIRE("ask.result", "end.result")
    EVENT("go", "begin_play") NAMED("call", "call", "learn", "") WIRE("go.then", "call.exec")
    SHOW("call.then", "call.result") "</graph>");

static const char taking_turns[] = MAIN(PART "<graph>" EVENT("go", "begin_play")
    NAMED("turn", "call", "take_turn", "") WIRE("go.then", "turn.exec")
    SAY("s", "turn.then", "mine") WIRE("s.then", "turn.exec") "</graph>");
/* clang-format on */

TEST(a_caller_waits_for_a_function_that_waits) {
    Game game;
    start(&game, through_a_function);
    assert_true(answer(&game, save_and_load(&game)->wait, "handed up"));
    finish(&game, "handed up");
}

TEST(calls_that_resume_each_other_take_a_frame_for_each_turn) {
    Game game;
    start(&game, taking_turns);
    trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Main"), NULL);
    game_tick(&game, 200, 0.1f);
    size_t turns = 0;
    for (const char *at = game.output.data; at && (at = strstr(at, "mine")) != NULL; at++) {
        turns++;
    }
    assert_int_equal(turns, 200);
    assert_quiet(game.probe);
    game_close(&game);
}

TEST(a_caller_in_c_does_not_wait) {
    Game game;
    Oracle *oracle = start(&game, MAIN(PART));
    struct {
        TrpString question, result;
    } block = {TRP_STRING("why"), TRP_STRING("stale")};
    assert_true(
        trp_invoke(oracle, trp_class_function(trp_class_of(Oracle, oracle).cls, "ask"), &block));
    assert_string_equal(trp_text(block.result), "");
    assert_false(trp_is_waiting(oracle, oracle->wait));
    finish(&game, NULL);
}

static bool wait_save_and_resume(Probe *probe) {
    Game game;
    TrpBuffer save = {0};
    bool done = game_open(&game, probe, NULL) && trp_register(Oracle, game.registry) &&
                game_spawn(&game, through_a_function) && !probe->errors &&
                trp_world_save_text(game.world, &save) && game_load(&game, &save) &&
                answer(&game, trp_first(Oracle, game.world)->wait, "at last");
    if (done) {
        game_tick(&game, 1, 0.1f);
        done = strstr(trp_buffer_text(&game.output), "at last") != NULL;
    }
    trp_buffer_free(&save);
    game_close(&game);
    return done;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(wait_save_and_resume);
}

static void count_steps(void *user, const TrpGraphStep *step) {
    *(int *)user += strcmp(step->place.node, "ask") == 0;
}

TEST(an_editor_sees_it_as_it_sees_a_delay) {
    Game game;
    Oracle *oracle = start(&game, ASKER("tick", "why"));
    const TrpClass *cls = trp_class_of(Oracle, oracle).cls;
    TrpGraphView *palette = trp_graph_palette(cls, NULL);
    int waiting_nodes = 0, steps = 0;
    for (size_t i = 0; i < palette->node_count; i++) {
        const TrpNodeView *node = &palette->nodes[i];
        waiting_nodes += node->waits && (node->function ? node->function->owner == cls
                                                        : strcmp(node->type, "delay") == 0);
    }
    trp_graph_view_free(palette);
    assert_int_equal(waiting_nodes, 3); /* delay, ask and take_turn */

    TrpGraphDebugger debugger = {count_steps, .user = &steps};
    trp_graph_debug(game.world, &debugger);
    game_tick(&game, 1, 0.1f);
    assert_int_equal(steps, 1);
    assert_true(answer(&game, oracle->wait, "seen"));
    game_tick(&game, 1, 0.1f);
    assert_int_equal(steps, 3); /* the next tick has asked again */
    finish(&game, "seen");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_waits_until_it_is_resumed_and_then_its_token_is_stale),
        cmocka_unit_test(a_cancelled_call_ends_and_the_hash_shows_it),
        cmocka_unit_test(the_latent_function_may_settle_the_call_itself),
        cmocka_unit_test(a_result_of_another_type_is_refused),
        cmocka_unit_test(a_wait_ends_with_its_object_and_with_its_target),
        cmocka_unit_test(a_wait_survives_a_save_and_a_token_from_before_it_is_foreign),
        cmocka_unit_test(a_saved_stale_token_never_matches_a_later_wait),
        cmocka_unit_test(a_load_does_not_repeat_a_wait_that_on_register_began),
        cmocka_unit_test(a_snapshot_brings_a_wait_back),
        cmocka_unit_test(a_wait_goes_on_in_a_reloaded_graph_unless_its_node_has_changed),
        cmocka_unit_test(a_caller_waits_for_a_function_that_waits),
        cmocka_unit_test(calls_that_resume_each_other_take_a_frame_for_each_turn),
        cmocka_unit_test(a_caller_in_c_does_not_wait),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(an_editor_sees_it_as_it_sees_a_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
