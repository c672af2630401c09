/* Listeners to init states: their filters and their queue. */
#include "fixture.h"

#include "gameplay/state.h"

#include <stdio.h>

TEST(a_listener_filters_by_feature_and_state) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_hero(&game), *other = spawn_hero(&game);
    trp_listen_to_actor(pawn, spawn_ear(&game, "all"), "hear", 0);
    trp_listen_to_actor(pawn, spawn_ear(&game, "hero"), "hear", .feature = "Hero");
    trp_listen_to_actor(pawn, spawn_ear(&game, "late"), "hear", .feature = "PawnExtension",
                        .state = state_tag(&game, 3));
    give_data(other);
    give_controller(other);
    assert_journal(&game, "Hero>1 Hero>2 Hero>1 Hero>2 Hero>3 Hero>4");
    give_data(pawn);
    give_controller(pawn);
    assert_journal(&game, "all:PawnExtension=2 all:PawnExtension=3 late:PawnExtension=3 "
                          "all:PawnExtension=4 late:PawnExtension=4 "
                          "Hero>3 all:Hero=3 hero:Hero=3 Hero>4 all:Hero=4 hero:Hero=4");
    game_stop(&game);
}

TEST(only_the_new_listener_hears_what_has_already_happened) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_hero(&game);
    assert_journal(&game, "Hero>1 Hero>2");
    trp_listen_to_actor(pawn, spawn_ear(&game, "a"), "hear", .at_once = true);
    assert_journal(&game, "a:PawnExtension=1 a:Hero=2");
    trp_listen_to_actor(pawn, spawn_ear(&game, "b"), "hear", .state = state_tag(&game, 2),
                        .at_once = true);
    assert_journal(&game, "b:Hero=2");
    spawn_ready_hero(&game);
    trp_listen_to_class(trp_class(TrpPawn, pawn), spawn_ear(&game, "c"), "hear", .feature = "Hero",
                        .at_once = true);
    assert_journal(&game, "c:Hero=2 c:Hero=4");
    game_stop(&game);
}

TEST(a_class_listener_hears_that_class_until_it_stops_or_ends) {
    Game game;
    game_start(&game);
    Ear *first = spawn_ear(&game, "a"), *second = spawn_ear(&game, "b");
    trp_listen_to_class(trp_class(TrpCharacter, first), first, "hear", 0);
    trp_listen_to_class(trp_class(TrpCharacter, first), second, "hear", 0);
    spawn(TrpPawnExtension, &game, spawn(TrpPawn, &game, NULL));
    assert_journal(&game, "");
    spawn(Knight, &game, NULL);
    assert_journal(&game, "a:PawnExtension=1 b:PawnExtension=1");
    trp_stop_listening_to_class(trp_class(TrpCharacter, first), first, "hear");
    spawn(Knight, &game, NULL);
    assert_journal(&game, "b:PawnExtension=1");
    trp_destroy(second);
    spawn(Knight, &game, NULL);
    assert_journal(&game, "");
    game_stop(&game);
}

TEST(a_listener_does_not_pass_to_the_next_actor_in_the_slot) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn(TrpPawn, &game, NULL);
    trp_listen_to_actor(pawn, spawn_ear(&game, "a"), "hear", 0);
    trp_destroy(pawn);
    tick(&game);
    assert_ptr_equal(spawn(TrpPawn, &game, NULL), pawn);
    spawn(TrpPawnExtension, &game, pawn);
    assert_journal(&game, "");
    game_stop(&game);
}

static void spawn_in_first_notice(Game *game, Call call) {
    (void)call;
    game->on_call = NULL;
    spawn(Health, game, spawn(TrpPawn, game, NULL));
    trp_listen_to_class(trp_class(TrpPawn, game->world), spawn_ear(game, "c"), "hear",
                        .feature = "Health", .at_once = true);
    trp_buffer_append_text(&game->journal, " |");
}

TEST(notices_raised_in_a_notice_wait_their_turn_and_none_comes_twice) {
    Game game;
    game_start(&game);
    trp_listen_to_class(trp_class(TrpPawn, game.world), spawn_ear(&game, "a"), "hear", 0);
    trp_listen_to_class(trp_class(TrpPawn, game.world), spawn_ear(&game, "b"), "hear", 0);
    game.on_call = spawn_in_first_notice;
    spawn(Knight, &game, NULL);
    assert_journal(&game, "a:PawnExtension=1 Health>1 Health>2 | b:PawnExtension=1 "
                          "a:Health=1 b:Health=1 a:Health=2 b:Health=2 c:Health=2");
    game_stop(&game);
}

static void stop_both(Game *game, Call call) {
    trp_stop_listening_to_actor(call.actor, call.self, "hear");
    trp_stop_listening_to_actor(call.actor, (Ear *)game->user, "hear");
}

TEST(a_listener_may_stop_itself_and_others) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn(TrpPawn, &game, NULL);
    trp_listen_to_actor(pawn, spawn_ear(&game, "a"), "hear", 0);
    game.user = spawn_ear(&game, "b");
    trp_listen_to_actor(pawn, (Ear *)game.user, "hear", 0);
    trp_listen_to_actor(pawn, spawn_ear(&game, "c"), "hear", 0);
    game.on_call = stop_both;
    spawn(TrpPawnExtension, &game, pawn);
    game.on_call = NULL;
    spawn(Hero, &game, pawn);
    assert_journal(&game, "a:PawnExtension=1 c:PawnExtension=1 Hero>1");
    game_stop(&game);
}

static void spawn_another(Game *game, Call call) {
    int *left = game->user;
    (void)call;
    trp_buffer_truncate(&game->journal, 0);
    if (--*left) {
        spawn(Knight, game, NULL);
    }
}

TEST(a_long_chain_of_notices_needs_no_stack) {
    Game game;
    game_start(&game);
    int left = 50000;
    trp_listen_to_class(trp_class(Knight, game.world), spawn_ear(&game, "a"), "hear", 0);
    game.user = &left;
    game.on_call = spawn_another;
    spawn(Knight, &game, NULL);
    assert_int_equal(left, 0);
    game_stop(&game);
}

TEST(a_wrong_listener_is_refused) {
    Game game;
    game_start(&game);
    Ear *ear = spawn_ear(&game, "a");
    assert_false(trp_listen_to_actor(ear, ear, "haer", 0));
    assert_refused(&game, TRP_UNKNOWN_FUNCTION);
    assert_false(trp_listen_to_actor(ear, ear, "extend", 0));
    assert_refused(&game, TRP_BAD_SIGNATURE);
    assert_false(trp_listen_to_actor(ear, ear, "hear", .state = trp_tag(ear, "InitState")));
    assert_refused(&game, TRP_UNKNOWN_STATE);
    assert_false(trp_listen_to_class((TrpActorClass){0}, ear, "hear", 0));
    assert_refused(&game, TRP_BAD_CALL);
    game_stop(&game);
}

TEST(a_graph_can_listen_and_ask_through_reflection) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_ready_hero(&game);
    Ear *ear = spawn_ear(&game, "a");
    const TrpClass *library = trp_class_find(game.registry, "GameplayLibrary");
    struct {
        TrpActorRef actor;
        TrpObjectRef listener;
        TrpString function, feature;
        TrpTag state;
        bool at_once, result;
    } listen = {trp_ref(TrpActor, pawn), trp_ref(TrpObject, ear), TRP_STRING("hear"),
                .at_once = true};
    assert_true(trp_invoke(ear, trp_class_function(library, "listen_to_actor"), &listen));
    assert_true(listen.result);
    assert_journal(&game, "a:PawnExtension=4 a:Hero=4");
    struct {
        TrpActorRef actor;
        TrpString feature;
        TrpTag result;
    } ask = {trp_ref(TrpActor, pawn), TRP_STRING("Hero"), {0}};
    assert_true(trp_invoke(ear, trp_class_function(library, "get_init_state"), &ask));
    assert_int_equal(ask.result.id, state_tag(&game, 4).id);
    game_stop(&game);
}

/* An ear may listen many times, so that one object's listeners lie far apart. */
TEST(a_crowd_stops_listening_in_any_order) {
    enum { EARS = 300 };
    Game game;
    game_start(&game);
    Ear *ears[EARS];
    TRP_ARRAY(uint32_t) listening = {0};
    const TrpAllocator allocator = {0};
    uint64_t seed = 3;
    for (uint32_t i = 0; i < EARS; i++) {
        char name[8];
        snprintf(name, sizeof name, "%u", (unsigned)i);
        ears[i] = spawn_ear(&game, name);
    }
    for (int step = 1; step <= 6000; step++) {
        uint32_t ear = random_below(&seed, EARS);
        if (random_below(&seed, 5) > (step / 1000 % 2 ? 3u : 0u)) {
            assert_true(trp_listen_to_class(trp_class(Knight, game.world), ears[ear], "hear", 0));
            assert_true(trp_list_push(&allocator, &listening, ear));
        } else {
            trp_stop_listening_to_class(trp_class(Knight, game.world), ears[ear], "hear");
            for (uint32_t i = listening.count; i-- > 0;) {
                if (listening.items[i] == ear) {
                    trp_list_remove(&listening, i);
                }
            }
        }
        if (step % 100 == 0) {
            TrpBuffer expected = {0};
            TRP_EACH_ITEM (each, listening) {
                trp_buffer_format(&expected, "%s%u:PawnExtension=1", expected.length ? " " : "",
                                  (unsigned)*each);
            }
            spawn(Knight, &game, NULL);
            assert_journal(&game, trp_buffer_text(&expected));
            trp_buffer_free(&expected);
        }
    }
    trp_list_free(&allocator, &listening);
    game_stop(&game);
}

TEST(listeners_that_have_ended_cost_later_notices_nothing) {
    Game game;
    game_start(&game);
    for (int i = 0; i < 100; i++) {
        trp_listen_to_class(trp_class(Knight, game.world), spawn_ear(&game, "a"), "hear", 0);
    }
    TRP_EACH (Ear, ear, game.world) {
        trp_destroy(ear);
    }
    spawn(Knight, &game, NULL);
    assert_int_equal(trp_gameplay_of(game.world)->class_listeners.entries.count, 0);
    game_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listener_filters_by_feature_and_state),
        cmocka_unit_test(only_the_new_listener_hears_what_has_already_happened),
        cmocka_unit_test(a_class_listener_hears_that_class_until_it_stops_or_ends),
        cmocka_unit_test(a_listener_does_not_pass_to_the_next_actor_in_the_slot),
        cmocka_unit_test(notices_raised_in_a_notice_wait_their_turn_and_none_comes_twice),
        cmocka_unit_test(a_listener_may_stop_itself_and_others),
        cmocka_unit_test(a_long_chain_of_notices_needs_no_stack),
        cmocka_unit_test(a_wrong_listener_is_refused),
        cmocka_unit_test(a_graph_can_listen_and_ask_through_reflection),
        cmocka_unit_test(a_crowd_stops_listening_in_any_order),
        cmocka_unit_test(listeners_that_have_ended_cost_later_notices_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
