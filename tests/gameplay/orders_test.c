/* A pawn with four features, through every order in which its parts and its data can come. */
#include "fixture.h"

#include <string.h>

enum { EXTENSION, HERO, HEALTH, CAMERA, FEATURES };
enum { BEGIN, DATA, CONTROLLER, INPUT, SIGHT, ARRIVALS };
static const char *const names[FEATURES] = {"PawnExtension", "Hero", "Health", "Camera"};

typedef struct Run {
    TrpPawn *pawn;
    bool arrived[ARRIVALS];
    int handled[FEATURES], heard[FEATURES];
    int calls, fatal_call; /* counting from 1; 0 for none */
    bool destroys_only_self;
} Run;

/* The nth of the count! orders. */
static void permute(int *items, int count, int n) {
    for (int i = 0; i < count; n /= ++i) {
        int place = n % (i + 1);
        items[i] = i;
        items[i] = items[place];
        items[place] = i;
    }
}

/* The rules once more, in terms of what the test has done. */
static void assert_gates_are_open(const Run *run, int feature, int state) {
    assert_true(run->arrived[BEGIN]);
    if (state == 2) {
        assert_true(feature != EXTENSION || (run->arrived[DATA] && run->arrived[CONTROLLER]));
        assert_true(feature != HERO || run->arrived[INPUT]);
        assert_true(feature != CAMERA || run->arrived[SIGHT]);
    }
    for (int other = 0; state == 3 && feature == EXTENSION && other < FEATURES; other++) {
        assert_true(run->heard[other] >= 2);
    }
    assert_true(state != 3 || feature == EXTENSION || feature == CAMERA ||
                run->heard[EXTENSION] >= 3);
    assert_true(state != 4 || feature != CAMERA || run->heard[HERO] >= 3);
}

static void check_call(Game *game, Call call) {
    Run *run = game->user;
    int feature = 0, state = call.text[strlen(call.text) - 1] - '0';
    while (!strstr(call.text, names[feature])) {
        feature++;
    }
    bool is_handler = strchr(call.text, '>') != NULL;
    int *last = is_handler ? &run->handled[feature] : &run->heard[feature];
    assert_int_equal(++*last, state);
    assert_int_equal(state_of(run->pawn, names[feature]), state - is_handler);
    assert_gates_are_open(run, feature, state);
}

static void arrive(Run *run, int what) {
    TrpPawn *pawn = run->pawn;
    Hero *hero = trp_component(Hero, pawn);
    Camera *camera = trp_component(Camera, pawn);
    run->arrived[what] = true;
    if (what == BEGIN) {
        trp_finish_spawn(pawn);
    } else if (what == DATA) {
        give_data(pawn);
    } else if (what == CONTROLLER) {
        give_controller(pawn);
    } else if (what == INPUT && hero) {
        hero->input = TRP_STRING("pad");
    } else if (what == SIGHT && camera) {
        camera->blinded = false;
    }
}

static void play(Game *game, Run *run, int attach_order, int arrival_order, bool ticks_between) {
    int attached[FEATURES], arrivals[ARRIVALS];
    permute(attached, FEATURES, attach_order);
    permute(arrivals, ARRIVALS, arrival_order);
    game->user = run;
    run->pawn = trp_spawn_deferred(game->world, trp_class(TrpPawn, game->world), NULL);
    TrpPawnRef pawn = trp_ref(TrpPawn, run->pawn);
    for (int i = 0; i < FEATURES; i++) {
        trp_spawn(game->world, trp_class_named(TrpComponent, game->world, names[attached[i]]),
                  run->pawn);
    }
    trp_component(Camera, run->pawn)->blinded = true;
    for (int i = 0; i < ARRIVALS && trp_get(game->world, pawn); i++) {
        arrive(run, arrivals[i]);
        if (ticks_between) {
            tick(game);
        }
    }
    tick(game);
    trp_buffer_truncate(&game->journal, 0);
}

TEST(every_attach_order_and_every_arrival_order_ends_ready) {
    Game game;
    game_start(&game);
    trp_listen_to_class(trp_class(TrpPawn, game.world), spawn_ear(&game, ""), "hear", 0);
    game.on_call = check_call;
    for (int order = 0; order < 24 * 120 * 2; order++) {
        Run run = {0};
        play(&game, &run, order % 24, order / 24 % 120, order >= 24 * 120);
        for (int i = 0; i < FEATURES; i++) {
            assert_int_equal(run.heard[i], 4);
            assert_int_equal(run.handled[i], i == EXTENSION ? 0 : 4);
        }
        assert_true(trp_features_reached(run.pawn, state_tag(&game, 4), NULL));
        assert_int_equal(trp_report_stalls(game.world), 0);
        trp_destroy(trp_controller_of(run.pawn));
        trp_destroy(run.pawn);
    }
    game_stop(&game);
}

static void destroy_in_one_call(Game *game, Call call) {
    Run *run = game->user;
    assert_true(run->calls < run->fatal_call || run->destroys_only_self);
    if (++run->calls == run->fatal_call) {
        trp_destroy(run->destroys_only_self ? call.self : trp_up(TrpObject, call.actor));
    }
}

/* Three features have four handlers each, and two listeners hear four features four times. */
enum { CALLS = 3 * 4 + 2 * 4 * 4 };

TEST(destroying_the_actor_in_any_handler_or_listener_ends_all_calls) {
    Game game;
    game_start(&game);
    for (int i = 0; i < 2; i++) {
        trp_listen_to_class(trp_class(TrpPawn, game.world), spawn_ear(&game, ""), "hear", 0);
    }
    game.on_call = destroy_in_one_call;
    for (int turn = 0; turn < CALLS * 24; turn++) {
        Run run = {.fatal_call = turn % CALLS + 1};
        play(&game, &run, turn / CALLS, turn * 7 % 120, turn % 3 == 0);
        assert_int_equal(run.calls, run.fatal_call);
        assert_int_equal(trp_report_stalls(game.world), 0);
    }
    game_stop(&game);
}

TEST(a_handler_or_listener_may_destroy_its_own_object) {
    for (int fatal_call = 1; fatal_call <= CALLS; fatal_call++) {
        Game game;
        game_start(&game);
        for (int i = 0; i < 2; i++) {
            trp_listen_to_class(trp_class(TrpPawn, game.world), spawn_ear(&game, ""), "hear", 0);
        }
        game.on_call = destroy_in_one_call;
        Run run = {.fatal_call = fatal_call, .destroys_only_self = true};
        play(&game, &run, fatal_call % 24, fatal_call, true);
        assert_in_range(run.calls, fatal_call, CALLS);
        assert_int_equal(state_of(run.pawn, "PawnExtension"), 4);
        game_stop(&game);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_attach_order_and_every_arrival_order_ends_ready),
        cmocka_unit_test(destroying_the_actor_in_any_handler_or_listener_ends_all_calls),
        cmocka_unit_test(a_handler_or_listener_may_destroy_its_own_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
