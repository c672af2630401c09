/* Features declared in C: their states, gates and handlers, and the stalls that they explain. */
#include "fixture.h"

#include "gameplay/state.h"

#define COMPONENT(T, Parent) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
    }

static void assert_explained(TrpPawn *pawn, const char *feature, const char *expected) {
    TrpBuffer text = {0};
    assert_int_equal(trp_feature_explain(pawn, feature, &text), *expected != '\0');
    assert_string_equal(trp_buffer_text(&text), expected);
    trp_buffer_free(&text);
}

COMPONENT(Gun, TrpComponent);
TRP_DEFINE(Gun, TRP_FEATURE(Gun, {"InitState.Armed", .feature = "Hero", .reached = TRP_INIT_SPAWNED}));

TEST(a_game_inserts_its_own_states) {
    Game game;
    game_start(&game);
    assert_false(trp_register(Gun, game.registry));
    assert_refused(&game, TRP_UNKNOWN_STATE);
    assert_false(trp_init_state_insert(game.registry, "InitState.Armed", "InitState.Nowhere"));
    assert_refused(&game, TRP_UNKNOWN_STATE);
    assert_false(trp_init_state_insert(game.registry, "Bad..Name", TRP_INIT_SPAWNED));
    assert_refused(&game, TRP_BAD_TAG);
    for (int twice = 0; twice < 2; twice++) {
        assert_true(trp_init_state_insert(game.registry, "InitState.Armed", TRP_INIT_SPAWNED));
    }
    assert_false(trp_init_state_insert(game.registry, "InitState.Armed", TRP_INIT_GAMEPLAY_READY));
    assert_refused(&game, TRP_BAD_DECLARATION);
    assert_int_equal(state_tag(&game, 2).id, trp_tag(game.world, "InitState.Armed").id);
    assert_int_equal(state_tag(&game, 5).id, trp_tag(game.world, TRP_INIT_GAMEPLAY_READY).id);
    assert_int_equal(state_tag(&game, 6).id, 0);

    assert_true(trp_register(Gun, game.registry));
    TrpPawn *pawn = spawn(TrpPawn, &game, NULL);
    spawn(Gun, &game, pawn);
    assert_int_equal(state_of(pawn, "Gun"), 1);
    spawn(Hero, &game, pawn);
    assert_int_equal(state_of(pawn, "Gun"), 5);
    assert_int_equal(state_of(pawn, "Hero"), 2);
    game_stop(&game);
}

TEST(the_number_of_states_is_limited) {
    Game game;
    game_start(&game);
    for (int i = 4; i <= TRP_MAX_INIT_STATES; i++) {
        char name[] = {'S', (char)('a' + i / 26), (char)('a' + i % 26), 0};
        assert_int_equal(trp_init_state_insert(game.registry, name, TRP_INIT_GAMEPLAY_READY),
                         i < TRP_MAX_INIT_STATES);
    }
    assert_refused(&game, TRP_LIMIT_EXCEEDED);
    game_stop(&game);
}

TEST(reached_means_at_or_past_and_one_can_be_left_out) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_hero(&game);
    assert_true(trp_feature_reached(pawn, "Hero", state_tag(&game, 1)));
    assert_true(trp_feature_reached(pawn, "Hero", state_tag(&game, 2)));
    assert_false(trp_feature_reached(pawn, "Hero", state_tag(&game, 3)));
    assert_false(trp_feature_reached(pawn, "Nobody", state_tag(&game, 1)));
    assert_false(trp_features_reached(pawn, state_tag(&game, 2), NULL));
    assert_false(trp_features_reached(pawn, state_tag(&game, 2), "Hero"));
    assert_true(trp_features_reached(pawn, state_tag(&game, 2), "PawnExtension"));
    assert_false(trp_feature_reached(pawn, "Hero", trp_tag(pawn, "InitState")));
    assert_refused(&game, TRP_UNKNOWN_STATE);

    TrpFeatureStatus second = trp_feature_at(pawn, 1);
    assert_string_equal(second.name, "Hero");
    assert_ptr_equal(second.implementer, trp_component(Hero, pawn));
    assert_int_equal(second.state.id, state_tag(&game, 2).id);
    assert_false(second.finished);
    assert_null(trp_feature_at(pawn, 2).name);
    trp_destroy(pawn);
    assert_null(trp_feature_at(pawn, 0).name);
    assert_false(trp_features_reached(pawn, state_tag(&game, 1), NULL));
    game_stop(&game);
}

TEST(waiting_features_are_tried_again_each_frame_or_on_request) {
    Game game;
    game_start(&game);
    TrpPawn *first = spawn(TrpPawn, &game, NULL), *second = spawn(TrpPawn, &game, NULL);
    spawn(Hero, &game, first)->input = TRP_STRING("pad");
    spawn(Hero, &game, second)->input = TRP_STRING("keys");
    assert_journal(&game, "Hero>1 Hero>1");
    trp_features_retry(first);
    assert_int_equal(state_of(first, "Hero"), 2);
    assert_int_equal(state_of(second, "Hero"), 1);
    tick(&game);
    assert_int_equal(state_of(second, "Hero"), 2);
    game_stop(&game);
}

TEST(a_frame_has_nothing_to_do_for_finished_features) {
    Game game;
    game_start(&game);
    for (int i = 0; i < 100; i++) {
        spawn_ready_hero(&game);
        trp_destroy(spawn_hero(&game));
    }
    assert_in_range(trp_gameplay_of(game.world)->waiting.count, 0, 2);
    tick(&game);
    assert_int_equal(trp_gameplay_of(game.world)->waiting.count, 0);
    game_stop(&game);
}

static void note_actor(Game *game, Call call) {
    trp_buffer_append_text(&game->journal, trp_name(call.actor));
}

TEST(a_frame_takes_waiting_actors_oldest_first) {
    Game game;
    game_start(&game);
    TrpPawn *old = spawn(TrpPawn, &game, NULL), *young = spawn(TrpPawn, &game, NULL);
    trp_set_name(old, "old");
    trp_set_name(young, "young");
    spawn(Hero, &game, young)->input = TRP_STRING("pad");
    spawn(Hero, &game, old)->input = TRP_STRING("pad");
    assert_journal(&game, "Hero>1 Hero>1");
    game.on_call = note_actor;
    tick(&game);
    assert_journal(&game, "Hero>2old Hero>2young");
    game_stop(&game);
}

TEST(a_later_feature_catches_up_and_undoes_nothing) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_ready_hero(&game);
    Camera *camera =
        trp_spawn_with(pawn, trp_class(Camera, pawn), pawn, TRP_VALUE("blinded", bool, true));
    spawn(Health, &game, pawn);
    assert_journal(&game, "Camera>1 Health>1 Health>2 Health>3 Health>4");
    assert_int_equal(state_of(pawn, "PawnExtension"), 4);
    camera->blinded = false;
    trp_unpossess(trp_controller_of(pawn));
    tick(&game);
    assert_journal(&game, "Camera>2 Camera>3 Camera>4");
    assert_int_equal(state_of(pawn, "PawnExtension"), 4);
    game_stop(&game);
}

TEST(two_features_of_one_name_are_an_error) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_ready_hero(&game);
    Hero *twin = spawn(Hero, &game, pawn);
    assert_refused(&game, TRP_DUPLICATE_FEATURE);
    trp_destroy(twin);
    assert_int_equal(state_of(pawn, "Hero"), 4);
    assert_journal(&game, "");
    game_stop(&game);
}

COMPONENT(Assassin, TrpComponent);

static void assassin_begin_play(Assassin *self) {
    trp_destroy(trp_component(Hero, trp_parent(self)));
}

TRP_DEFINE(Assassin, .begin_play = assassin_begin_play);

TEST(nothing_waits_for_a_feature_that_was_destroyed_before_it_started) {
    Game game;
    game_start(&game);
    trp_register(Assassin, game.registry);
    Knight *knight = trp_spawn_deferred(game.world, trp_class(Knight, game.world), NULL);
    spawn(Assassin, &game, knight);
    spawn(Hero, &game, knight);
    give_data(trp_up(TrpPawn, knight));
    give_controller(trp_up(TrpPawn, knight));
    trp_finish_spawn(knight);
    assert_journal(&game, "");
    assert_int_equal(state_of(knight, "PawnExtension"), 4);
    assert_null(trp_feature_at(knight, 1).name);
    game_stop(&game);
}

COMPONENT(Last, TrpComponent);
TRP_DEFINE(Last, TRP_FEATURE(Last, {TRP_INIT_DATA_AVAILABLE, .feature = "*"}));

COMPONENT(Hasty, TrpComponent);

static void hasty_on_register(Hasty *self) {
    trp_spawn(self, trp_class(Last, self), trp_parent(self));
}

TRP_DEFINE(Hasty, .on_register = hasty_on_register, TRP_NEEDS(Last));

TEST(a_gate_on_all_others_counts_siblings_that_have_not_registered_yet) {
    Game game;
    game_start(&game);
    trp_register(Hasty, game.registry);
    TrpPawn *pawn = trp_spawn_deferred(game.world, trp_class(TrpPawn, game.world), NULL);
    spawn(Hasty, &game, pawn);
    spawn(Hero, &game, pawn);
    trp_finish_spawn(pawn);
    assert_int_equal(state_of(pawn, "Last"), 1);
    trp_destroy(trp_component(Hero, pawn));
    assert_int_equal(state_of(pawn, "Last"), 4);
    game_stop(&game);
}

TRP_CLASS(Medic, Health);
struct Medic {
    TRP_EXTENDS(Medic, Health);
    int bandages;
};

static void medic_unpack(Medic *self) {
    game_write(trp_up(TrpObject, self), trp_parent(self), "unpack");
}

TRP_DEFINE(Medic,
    TRP_FEATURE(Health, {TRP_INIT_DATA_AVAILABLE, .property = "bandages", .handler = medic_unpack}),
    TRP_FEATURE(Bag),
    TRP_PROPERTIES(TRP_PROPERTY(Medic, bandages)));

TEST(a_subclass_adds_rules_and_features_without_changing_its_base) {
    Game game;
    game_start(&game);
    trp_register(Medic, game.registry);
    TrpPawn *pawn = spawn_ready_hero(&game);
    Medic *medic = spawn(Medic, &game, pawn);
    assert_journal(&game, "Health>1");
    assert_int_equal(state_of(pawn, "Bag"), 4);
    medic->bandages = 2;
    tick(&game);
    assert_journal(&game, "Health>2 unpack Health>3 Health>4");
    trp_destroy(medic);
    spawn(Health, &game, pawn);
    assert_journal(&game, "Health>1 Health>2 Health>3 Health>4");
    assert_int_equal(state_of(pawn, "Bag"), 0);
    game_stop(&game);
}

COMPONENT(Misspelt, TrpComponent);
TRP_DEFINE(Misspelt, TRP_FEATURE(Misspelt, {TRP_INIT_SPAWNED, .property = "enabeld"}));
COMPONENT(Loose, TrpObject);
TRP_DEFINE(Loose, TRP_FEATURE(Loose));

TEST(a_wrong_table_is_refused) {
    Game game;
    game_start(&game);
    assert_false(trp_register(Misspelt, game.registry));
    assert_refused(&game, TRP_UNKNOWN_PROPERTY);
    assert_false(trp_register(Loose, game.registry));
    assert_refused(&game, TRP_BAD_DECLARATION);
    game_stop(&game);
}

TEST(a_stall_names_its_root_cause) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_hero(&game);
    Camera *camera =
        trp_spawn_with(pawn, trp_class(Camera, pawn), pawn, TRP_VALUE("blinded", bool, true));
    assert_explained(pawn, "Hero",
                     "Hero waits at DataAvailable for PawnExtension to reach DataInitialized; "
                     "PawnExtension waits at Spawned: pawn_data is not set");
    assert_int_equal(trp_report_stalls(game.world), 2);
    assert_contains(game.probe->recorded[0].message, " (Knight): Hero waits at DataAvailable for");
    assert_contains(game.probe->recorded[1].message,
                    "Camera waits at Spawned: the lens is covered");
    assert_refused(&game, TRP_STALLED);

    give_data(pawn);
    assert_explained(pawn, "PawnExtension",
                     "PawnExtension waits at Spawned: the pawn has no controller");
    give_controller(pawn);
    assert_explained(pawn, "PawnExtension",
                     "PawnExtension waits at DataAvailable for Camera to reach DataAvailable; "
                     "Camera waits at Spawned: the lens is covered");
    camera->blinded = false;
    assert_explained(pawn, "Hero", "");
    assert_int_equal(trp_report_stalls(game.world), 0);
    trp_destroy(trp_component(TrpPawnExtension, pawn));
    assert_explained(pawn, "Hero",
                     "Hero waits at DataAvailable for PawnExtension to reach DataInitialized; "
                     "the actor has no feature PawnExtension");
    game_stop(&game);
}

COMPONENT(Stubborn, TrpComponent);
TRP_DEFINE(Stubborn,
    TRP_FEATURE(Stubborn, {TRP_INIT_DATA_AVAILABLE, .feature = "PawnExtension",
                           .reached = TRP_INIT_DATA_INITIALIZED}));

TEST(a_circular_wait_is_named_as_one) {
    Game game;
    game_start(&game);
    trp_register(Stubborn, game.registry);
    TrpPawn *pawn = trp_up(TrpPawn, spawn(Knight, &game, NULL));
    spawn(Stubborn, &game, pawn);
    give_data(pawn);
    give_controller(pawn);
    assert_int_equal(trp_report_stalls(game.world), 1);
    assert_contains(game.probe->recorded[0].message, "circular");
    assert_refused(&game, TRP_CIRCULAR_WAIT);
    game_stop(&game);
}

TEST(a_clone_of_a_ready_pawn_starts_again_and_needs_a_controller) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_ready_hero(&game), *copy = trp_clone(pawn, NULL);
    assert_journal(&game, "Hero>1 Hero>2");
    assert_explained(copy, "PawnExtension",
                     "PawnExtension waits at Spawned: the pawn has no controller");
    give_controller(copy);
    assert_journal(&game, "Hero>3 Hero>4");

    TrpObject *pair[] = {trp_up(TrpObject, pawn), trp_up(TrpObject, trp_controller_of(pawn))};
    TrpObject *copies[2];
    assert_true(trp_clone_set(pair, 2, NULL, copies));
    assert_journal(&game, "Hero>1 Hero>2 Hero>3 Hero>4");
    game_stop(&game);
}

TEST(a_snapshot_holds_states) {
    Game game;
    game_start(&game);
    TrpPawn *pawn = spawn_hero(&game);
    give_controller(pawn);
    assert_journal(&game, "Hero>1 Hero>2");
    TrpSnapshot *snapshot = trp_snapshot_create(game.world);
    for (int twice = 0; twice < 2; twice++) {
        give_data(pawn);
        assert_journal(&game, "Hero>3 Hero>4");
        assert_true(trp_snapshot_restore(snapshot));
        assert_int_equal(state_of(pawn, "Hero"), 2);
    }
    trp_snapshot_destroy(snapshot);
    game_stop(&game);
}

/* Enough pawns that the world's heap grows at many different points. */
static bool play_with_everything(Probe *probe) {
    Game game;
    bool done = game_try_start(&game, probe) && trp_register(Medic, game.registry) &&
                trp_init_state_insert(game.registry, "InitState.Armed", TRP_INIT_SPAWNED);
    Ear *ear = done ? spawn_ear(&game, "") : NULL;
    TrpWorld *world = game.world;
    for (int i = 0; ear && !probe->errors && i < 300; i++) {
        Knight *knight = spawn(Knight, &game, NULL);
        trp_listen_to_actor(knight, ear, "hear", .feature = "Health", .at_once = true);
        if (i % 100 == 50) {
            trp_listen_to_class(trp_class(Knight, world), ear, "hear", .at_once = true);
            trp_request_component(world, trp_class(TrpPawn, world), trp_class(Health, world));
            trp_add_extension_handler(trp_class(TrpPawn, world), ear, "extend");
        }
        if (i == 60) {
            trp_withdraw_component(world, trp_class(TrpPawn, world), trp_class(Health, world));
            trp_remove_extension_handler(trp_class(TrpPawn, world), ear, "extend");
        }
        if (i == 1) {
            trp_report_stalls(world);
        }
    }
    game_stop(&game);
    return !probe->errors;
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    fail_each_allocation(play_with_everything);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_inserts_its_own_states),
        cmocka_unit_test(the_number_of_states_is_limited),
        cmocka_unit_test(reached_means_at_or_past_and_one_can_be_left_out),
        cmocka_unit_test(waiting_features_are_tried_again_each_frame_or_on_request),
        cmocka_unit_test(a_frame_has_nothing_to_do_for_finished_features),
        cmocka_unit_test(a_frame_takes_waiting_actors_oldest_first),
        cmocka_unit_test(a_later_feature_catches_up_and_undoes_nothing),
        cmocka_unit_test(two_features_of_one_name_are_an_error),
        cmocka_unit_test(nothing_waits_for_a_feature_that_was_destroyed_before_it_started),
        cmocka_unit_test(a_gate_on_all_others_counts_siblings_that_have_not_registered_yet),
        cmocka_unit_test(a_subclass_adds_rules_and_features_without_changing_its_base),
        cmocka_unit_test(a_wrong_table_is_refused),
        cmocka_unit_test(a_stall_names_its_root_cause),
        cmocka_unit_test(a_circular_wait_is_named_as_one),
        cmocka_unit_test(a_clone_of_a_ready_pawn_starts_again_and_needs_a_controller),
        cmocka_unit_test(a_snapshot_holds_states),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
