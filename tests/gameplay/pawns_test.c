/* Possession, players, and finding actors by tag. */
#include "fixture.h"

TRP_CLASS(Puppet, TrpCharacter);
struct Puppet {
    TRP_EXTENDS(Puppet, TrpCharacter);
};

static void puppet_possessed(Puppet *self, TrpControllerRef controller) {
    game_write(trp_up(TrpObject, self), NULL, "%s<%s", trp_name(self),
               trp_name(trp_get(self, controller)));
}

static void puppet_unpossessed(Puppet *self, TrpControllerRef controller) {
    game_write(trp_up(TrpObject, self), NULL, "%s/%s", trp_name(self),
               trp_name(trp_get(self, controller)));
}

static void puppet_tick(Puppet *self, float dt) {
    (void)dt;
    game_write(trp_up(TrpObject, self), NULL, "pawn");
}

TRP_DEFINE(Puppet,
    .tick = puppet_tick,
    TRP_OVERRIDES(TrpPawn, .possessed = puppet_possessed, .unpossessed = puppet_unpossessed));

/* Its name alone would make it tick after Puppet. */
TRP_CLASS(Zealot, TrpController);
struct Zealot {
    TRP_EXTENDS(Zealot, TrpController);
};

static void zealot_tick(Zealot *self, float dt) {
    (void)dt;
    game_write(trp_up(TrpObject, self), NULL, "controller");
}

TRP_DEFINE(Zealot, .tick = zealot_tick);

typedef struct Cast {
    Game game;
    Puppet *x, *y;
    TrpPlayerController *a, *b;
} Cast;

static void cast_start(Cast *cast) {
    game_start(&cast->game);
    trp_register(Puppet, cast->game.registry);
    trp_set_name(cast->x = spawn(Puppet, &cast->game, NULL), "x");
    trp_set_name(cast->y = spawn(Puppet, &cast->game, NULL), "y");
    trp_set_name(cast->a = spawn(TrpPlayerController, &cast->game, NULL), "a");
    trp_set_name(cast->b = spawn(TrpPlayerController, &cast->game, NULL), "b");
}

TEST(possessing_parts_both_from_their_former_partners) {
    Cast cast;
    cast_start(&cast);
    trp_possess(cast.a, cast.x);
    trp_possess(cast.a, cast.x);
    trp_possess(cast.b, cast.y);
    trp_possess(cast.a, cast.y);
    assert_journal(&cast.game, "x<a y<b x/a y/b y<a");
    assert_null(trp_controller_of(cast.x));
    assert_null(trp_pawn_of(cast.b));
    assert_ptr_equal(trp_controller_of(cast.y), cast.a);
    trp_destroy(cast.a);
    assert_journal(&cast.game, "y/a");
    trp_possess(cast.b, cast.y);
    trp_destroy(cast.y);
    assert_null(trp_pawn_of(cast.b));
    game_stop(&cast.game);
}

/* It ends after the controller that it is under, and hands that a pawn. */
TRP_CLASS(Heir, TrpActor);
struct Heir {
    TRP_EXTENDS(Heir, TrpActor);
    TrpPawn *pawn;
};

static void heir_end_play(Heir *self, TrpEndReason reason) {
    (void)reason;
    trp_possess(trp_cast(TrpController, trp_parent(self)), self->pawn);
}

TRP_DEFINE(Heir, .end_play = heir_end_play);

TEST(a_controller_that_is_ending_takes_no_pawn) {
    Cast cast;
    cast_start(&cast);
    trp_register(Heir, cast.game.registry);
    trp_possess(cast.b, cast.y);
    spawn(Heir, &cast.game, cast.a)->pawn = trp_up(TrpPawn, cast.y);
    trp_destroy(cast.a);
    assert_journal(&cast.game, "y<b");
    assert_ptr_equal(trp_controller_of(cast.y), cast.b);
    game_stop(&cast.game);
}

TEST(setting_either_property_by_reflection_possesses) {
    Cast cast;
    cast_start(&cast);
    TrpPawnRef x = trp_ref(TrpPawn, cast.x), y = trp_ref(TrpPawn, cast.y);
    TrpControllerRef b = trp_ref(TrpController, cast.b);
    trp_set(cast.a, "pawn", TrpPawnRef, x);
    trp_set(cast.x, "controller", TrpControllerRef, b);
    trp_set(cast.b, "pawn", TrpPawnRef, y);
    trp_set(cast.y, "controller", TrpControllerRef, {0});
    assert_journal(&cast.game, "x<a x/a x<b x/b y<b y/b");
    assert_null(trp_pawn_of(cast.a));
    assert_null(trp_pawn_of(cast.b));
    game_stop(&cast.game);
}

TEST(a_pawn_hears_of_its_controller_once_whichever_starts_first) {
    Cast cast;
    cast_start(&cast);
    TrpWorld *world = cast.game.world;
    Puppet *late = trp_spawn_deferred(world, trp_class(Puppet, world), NULL);
    trp_possess(cast.a, late);
    assert_journal(&cast.game, "");
    trp_finish_spawn(late);
    assert_journal(&cast.game, "<a");
    TrpPawnRef x = trp_ref(TrpPawn, cast.x);
    trp_spawn_with(world, trp_class(TrpController, world), NULL, TRP_VALUE("pawn", TrpPawnRef, x));
    assert_journal(&cast.game, "x<");
    TrpController *early = trp_spawn_deferred(world, trp_class(TrpController, world), NULL);
    trp_possess(early, cast.y);
    trp_finish_spawn(early);
    assert_journal(&cast.game, "y<");
    game_stop(&cast.game);
}

TEST(a_clone_takes_no_partner_from_its_original) {
    Cast cast;
    cast_start(&cast);
    trp_possess(cast.a, cast.x);
    Puppet *pawn = trp_clone(cast.x, NULL);
    TrpPlayerController *controller = trp_clone(cast.a, NULL);
    assert_null(trp_controller_of(pawn));
    assert_null(trp_pawn_of(controller));
    assert_ptr_equal(trp_controller_of(cast.x), cast.a);
    assert_journal(&cast.game, "x<a");
    game_stop(&cast.game);
}

TEST(players_are_numbered_by_age) {
    Cast cast;
    cast_start(&cast);
    TrpWorld *world = cast.game.world;
    TrpPawn *plain = spawn(TrpPawn, &cast.game, NULL);
    trp_possess(cast.a, plain);
    trp_possess(cast.b, cast.y);
    assert_ptr_equal(trp_player_pawn(world, 0), plain);
    assert_null(trp_player_character(world, 0));
    assert_ptr_equal(trp_player_character(world, 1), cast.y);
    assert_null(trp_player_pawn(world, 2));
    assert_null(trp_player_pawn(world, -1));
    trp_destroy(cast.a);
    trp_world_flush(world);
    TrpPlayerController *newest = spawn(TrpPlayerController, &cast.game, NULL);
    assert_ptr_equal(trp_player_controller(world, 1), newest);

    struct {
        int player;
        TrpCharacterRef result;
    } block = {0};
    const TrpClass *cls = trp_class(TrpPlayerController, world).cls;
    assert_true(trp_invoke(plain, trp_class_function(cls, "get_player_character"), &block));
    assert_ptr_equal(trp_get(world, block.result), cast.y);
    game_stop(&cast.game);
}

TEST(controllers_tick_before_pawns) {
    Cast cast;
    cast_start(&cast);
    trp_register(Zealot, cast.game.registry);
    spawn(Zealot, &cast.game, NULL);
    tick(&cast.game);
    assert_journal(&cast.game, "controller pawn pawn");
    game_stop(&cast.game);
}

TEST(a_pawn_extension_needs_a_pawn_that_has_none) {
    Game game;
    game_start(&game);
    TrpActor *plain = spawn(TrpActor, &game, NULL);
    Knight *knight = spawn(Knight, &game, NULL);
    assert_null(spawn(TrpPawnExtension, &game, plain));
    assert_refused(&game, TRP_WRONG_OWNER);
    assert_null(spawn(TrpPawnExtension, &game, knight));
    assert_refused(&game, TRP_DUPLICATE_COMPONENT);
    game_stop(&game);
}

TEST(actors_are_found_by_tag_and_by_query) {
    Cast cast;
    cast_start(&cast);
    TrpWorld *world = cast.game.world;
    TrpTagDictionary *tags = trp_registry_tags(cast.game.registry);
    TrpTag burning = trp_tag_declare(tags, "Status.Burning", NULL, (TrpLocation){0});
    TrpTag wet = trp_tag_declare(tags, "Status.Wet", NULL, (TrpLocation){0});
    trp_add_tag(cast.x, burning);
    trp_add_tag(cast.x, wet);
    trp_add_tag(cast.y, burning);
    trp_add_tag(cast.b, wet);
    TRP_EACH_TAGGED (TrpPawn, pawn, world, trp_tag(world, "Status")) {
        trp_buffer_append_text(&cast.game.journal, trp_name(pawn));
    }
    assert_journal(&cast.game, "xy");
    TrpTagQuery *dry = trp_tag_query_parse(tags, "all(Status, none(Status.Wet))", (TrpLocation){0});
    TRP_EACH_MATCHING (TrpActor, actor, world, dry) {
        trp_buffer_append_text(&cast.game.journal, trp_name(actor));
    }
    assert_journal(&cast.game, "y");
    assert_ptr_equal(trp_find_matching(world, dry), cast.y);
    assert_ptr_equal(trp_find_tagged(world, wet), cast.x);
    assert_null(trp_find_tagged(world, (TrpTag){0}));
    trp_tag_query_destroy(dry);
    game_stop(&cast.game);
}

TEST(many_players_are_numbered_by_age_wherever_they_lie) {
    enum { PLAYERS = 50 };
    Game game;
    game_start(&game);
    TrpPlayerController *players[PLAYERS];
    uint64_t seed = 4;
    for (int i = 0; i < PLAYERS; i++) {
        players[i] = spawn(TrpPlayerController, &game, NULL);
    }
    for (int round = 0; round < 100; round++) {
        uint32_t leaver = random_below(&seed, PLAYERS);
        trp_destroy(players[leaver]);
        trp_world_flush(game.world);
        for (uint32_t i = leaver; i + 1 < PLAYERS; i++) {
            players[i] = players[i + 1];
        }
        players[PLAYERS - 1] = spawn(TrpPlayerController, &game, NULL);
        for (int i = 0; i <= PLAYERS; i++) {
            assert_ptr_equal(trp_player_controller(game.world, i), i < PLAYERS ? players[i] : NULL);
        }
    }
    game_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(possessing_parts_both_from_their_former_partners),
        cmocka_unit_test(a_controller_that_is_ending_takes_no_pawn),
        cmocka_unit_test(setting_either_property_by_reflection_possesses),
        cmocka_unit_test(a_pawn_hears_of_its_controller_once_whichever_starts_first),
        cmocka_unit_test(a_clone_takes_no_partner_from_its_original),
        cmocka_unit_test(players_are_numbered_by_age),
        cmocka_unit_test(controllers_tick_before_pawns),
        cmocka_unit_test(a_pawn_extension_needs_a_pawn_that_has_none),
        cmocka_unit_test(actors_are_found_by_tag_and_by_query),
        cmocka_unit_test(many_players_are_numbered_by_age_wherever_they_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
