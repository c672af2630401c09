/* Component requests and extension handlers. */
#include "fixture.h"

#define request(game, Actor, Component) \
    trp_request_component((game)->world, trp_class(Actor, (game)->world), \
                          trp_class(Component, (game)->world))
#define withdraw(game, Actor, Component) \
    trp_withdraw_component((game)->world, trp_class(Actor, (game)->world), \
                           trp_class(Component, (game)->world))

static int count_health(const Game *game) {
    int count = 0;
    TRP_EACH (Health, health, game->world) {
        count++;
    }
    return count;
}

static TrpPawn *spawn_named(Game *game, const char *name) {
    TrpPawn *pawn = trp_spawn_deferred(game->world, trp_class(TrpPawn, game->world), NULL);
    trp_set_name(pawn, name);
    trp_finish_spawn(pawn);
    return pawn;
}

TEST(a_request_reaches_present_and_future_actors_and_is_counted) {
    Game game;
    game_start(&game);
    TrpPawn *present = spawn(TrpPawn, &game, NULL), *own = spawn(TrpPawn, &game, NULL);
    TrpPawn *deferred = trp_spawn_deferred(game.world, trp_class(TrpPawn, game.world), NULL);
    spawn(Health, &game, own);
    spawn(TrpActor, &game, NULL);
    assert_true(request(&game, TrpPawn, Health));
    assert_true(request(&game, TrpPawn, Health));
    assert_non_null(trp_component(Health, present));
    assert_non_null(trp_component(Health, spawn(Knight, &game, NULL)));
    trp_finish_spawn(deferred);
    trp_clone(present, NULL);
    assert_int_equal(count_health(&game), 5);

    assert_true(withdraw(&game, TrpPawn, Health));
    assert_int_equal(count_health(&game), 5);
    assert_true(withdraw(&game, TrpPawn, Health));
    spawn(TrpPawn, &game, NULL);
    assert_int_equal(count_health(&game), 1);
    assert_non_null(trp_component(Health, own));
    assert_false(withdraw(&game, TrpPawn, Health));
    assert_refused(&game, TRP_BAD_CALL);
    game_stop(&game);
}

TEST(a_component_stays_while_any_request_covers_its_actor) {
    Game game;
    game_start(&game);
    request(&game, TrpActor, Health);
    request(&game, TrpCharacter, Health);
    Knight *knight = spawn(Knight, &game, NULL);
    spawn(TrpPawn, &game, NULL);
    trp_scene_create(game.world, NULL);
    assert_int_equal(count_health(&game), 2);
    withdraw(&game, TrpActor, Health);
    assert_int_equal(count_health(&game), 1);
    assert_non_null(trp_component(Health, knight));
    game_stop(&game);
}

TEST(a_requested_feature_is_there_from_begin_play) {
    Game game;
    game_start(&game);
    request(&game, Knight, Hero);
    Knight *knight = trp_spawn_deferred(game.world, trp_class(Knight, game.world), NULL);
    give_data(trp_up(TrpPawn, knight));
    give_controller(trp_up(TrpPawn, knight));
    trp_finish_spawn(knight);
    assert_int_equal(state_of(knight, "PawnExtension"), 2);
    withdraw(&game, Knight, Hero);
    assert_int_equal(state_of(knight, "PawnExtension"), 4);
    game_stop(&game);
}

static void withdraw_at_once(Game *game, Call call) {
    (void)call;
    game->on_call = NULL;
    assert_true(withdraw(game, TrpPawn, Health));
}

TEST(a_requested_component_may_withdraw_its_request) {
    Game game;
    game_start(&game);
    spawn(TrpPawn, &game, NULL);
    spawn(TrpPawn, &game, NULL);
    game.on_call = withdraw_at_once;
    assert_true(request(&game, TrpPawn, Health));
    assert_journal(&game, "Health>1");
    assert_int_equal(count_health(&game), 0);
    game_stop(&game);
}

TEST(a_request_keeps_to_the_rules_of_its_component) {
    Game game;
    game_start(&game);
    assert_false(request(&game, TrpActor, TrpPawnExtension));
    assert_refused(&game, TRP_WRONG_OWNER);
    assert_true(request(&game, TrpPawn, TrpPawnExtension));
    Knight *knight = spawn(Knight, &game, NULL);
    withdraw(&game, TrpPawn, TrpPawnExtension);
    assert_non_null(trp_get(knight, knight->extension));
    game_stop(&game);
}

TEST(an_extension_handler_hears_of_present_and_future_actors) {
    Game game;
    game_start(&game);
    TrpPawnClass pawns = trp_class(TrpPawn, game.world);
    TrpPawn *first = spawn_named(&game, "x");
    spawn_named(&game, "y");
    Ear *ear = spawn_ear(&game, "a");
    assert_true(trp_add_extension_handler(pawns, ear, "extend"));
    assert_true(trp_add_extension_handler(pawns, ear, "extend"));
    spawn_named(&game, "z");
    trp_destroy(first);
    trp_destroy(trp_spawn_deferred(game.world, pawns, NULL));
    assert_journal(&game, "a+x a+y a+z a-x");
    assert_true(trp_remove_extension_handler(pawns, ear, "extend"));
    spawn_named(&game, "w");
    assert_journal(&game, "a-y a-z");
    assert_false(trp_add_extension_handler(pawns, ear, "hear"));
    assert_refused(&game, TRP_BAD_SIGNATURE);
    game_stop(&game);
}

TEST(a_later_handler_hears_the_end_of_an_actor_that_started_unwatched) {
    Game game;
    game_start(&game);
    Ear *ear = spawn_ear(&game, "a");
    assert_true(trp_add_extension_handler(trp_class(Knight, game.world), ear, "extend"));
    TrpActor *stone = spawn(TrpActor, &game, NULL);
    trp_set_name(stone, "x");
    assert_true(trp_add_extension_handler(trp_class(TrpActor, game.world), ear, "extend"));
    trp_buffer_truncate(&game.journal, 0);
    trp_destroy(stone);
    assert_journal(&game, "a-x");
    game_stop(&game);
}

static void destroy_both(Game *game, Call call) {
    game->on_call = NULL;
    trp_destroy(call.actor);
    trp_destroy((TrpPawn *)game->user);
}

TEST(an_extension_handler_never_hears_the_end_of_an_actor_that_it_did_not_hear_begin) {
    Game game;
    game_start(&game);
    spawn_named(&game, "x");
    game.user = spawn_named(&game, "y");
    spawn_named(&game, "z");
    game.on_call = destroy_both;
    trp_add_extension_handler(trp_class(TrpPawn, game.world), spawn_ear(&game, "a"), "extend");
    assert_journal(&game, "a+x a-x a+z");
    game_stop(&game);
}

TRP_CLASS(Mode, Ear);
struct Mode {
    TRP_EXTENDS(Mode, Ear);
};

static void mode_begin_play(Mode *self) {
    trp_request_component(self, trp_class(TrpPawn, self), trp_class(Health, self));
    trp_add_extension_handler(trp_class(TrpPawn, self), self, "extend");
}

static void mode_end_play(Mode *self, TrpEndReason reason) {
    (void)reason;
    trp_withdraw_component(self, trp_class(TrpPawn, self), trp_class(Health, self));
}

TRP_DEFINE(Mode, .begin_play = mode_begin_play, .end_play = mode_end_play);

TEST(a_game_mode_extends_the_pawns_of_its_own_scene_wherever_they_stand) {
    Game game;
    game_start(&game);
    trp_register(Mode, game.registry);
    TrpScene *scene = trp_scene_load_source(
        game.world, (TrpSource){"a.scene",
                                "<scene><actor id='x' name='x' class='Pawn'/>"
                                "<actor id='mode' name='m' class='Mode'/>"
                                "<actor id='y' name='y' class='Pawn'/></scene>",
                                0});
    assert_journal(&game, "Health>1 Health>2 Health>1 Health>2 m+x m+y");
    trp_destroy(trp_find(scene, "mode"));
    assert_int_equal(count_health(&game), 0);
    spawn(TrpPawn, &game, NULL);
    assert_journal(&game, "");
    game_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_reaches_present_and_future_actors_and_is_counted),
        cmocka_unit_test(a_component_stays_while_any_request_covers_its_actor),
        cmocka_unit_test(a_requested_feature_is_there_from_begin_play),
        cmocka_unit_test(a_requested_component_may_withdraw_its_request),
        cmocka_unit_test(a_request_keeps_to_the_rules_of_its_component),
        cmocka_unit_test(an_extension_handler_hears_of_present_and_future_actors),
        cmocka_unit_test(
            an_extension_handler_never_hears_the_end_of_an_actor_that_it_did_not_hear_begin),
        cmocka_unit_test(a_later_handler_hears_the_end_of_an_actor_that_started_unwatched),
        cmocka_unit_test(a_game_mode_extends_the_pawns_of_its_own_scene_wherever_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
