/* Delays that follow delays, the clock, and waiting calls in the world's hash. */
#include "graph/game.h"

#include <stdio.h>

/* clang-format off */

/* Counts in `n`, after a delay of `wait` seconds. */
#define COUNTER(content) \
    MAIN("<var name='n' type='int'/><var name='wait' type='double'/><event name='round'/>" \
         "<event name='start'/><graph>" EVENT("e", "start") NODE("d", "delay", "") \
         NAMED("w", "get", "wait", "") WIRE("w.value", "d.seconds") NAMED("g", "get", "n", "") \
         NODE("a", "add", SET("b", "1")) NAMED("s", "set", "n", "") WIRE("g.value", "a.a") \
         WIRE("a.result", "s.value") WIRE("d.then", "s.exec") content "</graph>")

static const char *const loops[] = {
    COUNTER(NODE("l", "while", SET("condition", "true")) WIRE("e.then", "l.exec") WIRE("l.body", "d.exec")),
    COUNTER(WIRE("e.then", "d.exec") NAMED("c", "call", "start", "") WIRE("s.then", "c.exec")),
};

static const char forks[] =
    COUNTER(WIRE("e.then", "d.exec") NAMED("c", "call", "start", "") NAMED("c2", "call", "start", "")
            WIRE("s.then", "c.exec") WIRE("c.then", "c2.exec"));

static const char holder[] =
    MAIN("<event name='start'><parameter name='n' type='int'/></event><graph>" EVENT("e", "start")
         NODE("d", "delay", SET("seconds", "1")) WIRE("e.then", "d.exec") "</graph>");

static const char clock_reader[] =
    MAIN("<function name='start'/><graph>" EVENT("e", "start") NAMED("t", "call", "get_time", "")
         NAMED("go", "set_timer", "start", SET("seconds", "360000.125"))
         NAMED("left", "timer_remaining", "start", "") NODE("f", "format", SET("text", "{t} {left}"))
         NODE("p", "print", "") WIRE("e.then", "go.exec") WIRE("go.then", "p.exec")
         WIRE("t.result", "f.t") WIRE("left.seconds", "f.left") WIRE("f.result", "p.text") "</graph>");

/* clang-format on */

static TrpActor *main_of(Game *game) {
    return trp_cast(TrpActor, trp_find(game->world, "@2"));
}

static void start(Game *game, int argument) {
    const TrpClass *cls = trp_class_find(game->registry, "Main");
    assert_true(trp_invoke(main_of(game), trp_class_function(cls, "start"), &argument));
}

static void open_counter(Game *game, const char *prefab, double wait) {
    assert_true(game_open(game, NULL, NULL));
    assert_true(trp_set(game_spawn(game, prefab), "wait", double, wait));
    start(game, 0);
}

static void save_and_load(Game *game) {
    TrpBuffer save = {0};
    uint64_t hash = trp_world_hash(game->world);
    assert_true(trp_world_save_text(game->world, &save) && game_load(game, &save));
    assert_int_equal(trp_world_hash(game->world), hash);
    trp_buffer_free(&save);
}

TEST(a_loop_makes_as_many_rounds_at_any_frame_rate_and_across_a_save) {
    static const int rates[] = {144, 60, 25, 1};
    static const double waits[] = {0.125, 0.1, 0.01};
    for (size_t i = 0; i < TRP_COUNT(loops) * TRP_COUNT(rates) * TRP_COUNT(waits); i++) {
        int rate = rates[i % TRP_COUNT(rates)];
        double wait = waits[i / TRP_COUNT(rates) % TRP_COUNT(waits)];
        Game game;
        open_counter(&game, loops[i / TRP_COUNT(rates) / TRP_COUNT(waits)], wait);
        game_tick(&game, 3 * rate + 1, 1.f / (float)rate);
        save_and_load(&game);
        game_tick(&game, 7 * rate - 1, 1.f / (float)rate);
        assert_int_equal(trp_read(int, main_of(&game), "n"), (int)round(10 / wait));
        assert_quiet(game.probe);
        game_close(&game);
    }
}

TEST(a_delay_of_next_to_nothing_lasts_a_frame) {
    static const double waits[] = {0, -1, 1e-9, NAN};
    for (size_t i = 0; i < TRP_COUNT(waits); i++) {
        Game game;
        open_counter(&game, loops[0], waits[i]);
        game_tick(&game, 5, 0.1f);
        assert_int_equal(trp_read(int, main_of(&game), "n"), 5);
        assert_quiet(game.probe);
        game_close(&game);
    }
}

TEST(catching_up_stops_at_the_budget_and_leaves_no_backlog) {
    Game game;
    open_counter(&game, loops[0], 0.01);
    game_tick(&game, 1, 1e6f);
    assert_reported(game.probe, TRP_GRAPH_FAULT);
    int rounds = trp_read(int, main_of(&game), "n");
    assert_in_range(rounds, 1000, GAME_STEPS / 100);
    game_tick(&game, 20000, 0.1f);
    assert_in_range(trp_read(int, main_of(&game), "n") - rounds, 99000, 101000);
    game_close(&game);

    open_counter(&game, forks, 0.001);
    game_tick(&game, 3, 1);
    assert_in_range(trp_read(int, main_of(&game), "n"), 1000, GAME_STEPS / 10);
    game_close(&game);
}

TEST(the_hash_covers_a_waiting_calls_time_and_values) {
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        Game game;
        assert_true(game_open(&game, NULL, NULL) && game_spawn(&game, holder));
        game_tick(&game, i == 3, 0.25f);
        if (i) {
            start(&game, i == 2);
        }
        game_tick(&game, i != 3, 0.25f);
        save_and_load(&game);
        hashes[i] = trp_world_hash(game.world);
        for (int earlier = 0; earlier < i; earlier++) {
            assert_int_not_equal(hashes[earlier], hashes[i]);
        }
        trp_destroy(main_of(&game));
        trp_world_flush(game.world);
        save_and_load(&game);
        game_close(&game);
    }
}

TEST(time_keeps_its_fractions_after_long_play) {
    Game game;
    assert_true(game_open(&game, NULL, NULL) && game_spawn(&game, clock_reader));
    game_tick(&game, 1, 36000000);
    game_tick(&game, 1, 0.125f);
    start(&game, 0);
    assert_string_equal(trp_buffer_text(&game.output), "2: 36000000.125 360000.125\n");
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_makes_as_many_rounds_at_any_frame_rate_and_across_a_save),
        cmocka_unit_test(a_delay_of_next_to_nothing_lasts_a_frame),
        cmocka_unit_test(catching_up_stops_at_the_budget_and_leaves_no_backlog),
        cmocka_unit_test(the_hash_covers_a_waiting_calls_time_and_values),
        cmocka_unit_test(time_keeps_its_fractions_after_long_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
