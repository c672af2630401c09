/* Runs the samples of pawns.md and init-states.md. */
#include "stage.h"

TRP_CLASS(Score, TrpComponent);
struct Score {
    TRP_EXTENDS(Score, TrpComponent);
};
TRP_DEFINE(Score);

TRP_CLASS(Hero, TrpComponent);
struct Hero {
    TRP_EXTENDS(Hero, TrpComponent);
    TrpString input;
};

TRP_CLASS(Mode, TrpActor);
struct Mode {
    TRP_EXTENDS(Mode, TrpActor);
    int heard;
};

#include "init-states/init-states.inc"
#include "pawns/component-requests.inc"

static void mode_hear(Mode *self) {
    self->heard++;
}

TRP_DEFINE(Mode,
    .begin_play = mode_begin_play,
    .end_play = mode_end_play,
    TRP_NEEDS(Score),
    TRP_FUNCTION(mode_hear, void, show_health),
    TRP_FUNCTION(mode_hear, void, count_step));

TRP_CLASS(Census, TrpActor);
struct Census {
    TRP_EXTENDS(Census, TrpActor);
    int pawns;
};

static void census_on_pawn(Census *self, TrpActorRef actor, bool added) {
    self->pawns += added ? 1 : -1;
}

TRP_DEFINE(Census, TRP_FUNCTION(census_on_pawn, void, on_pawn, (TrpActorRef, actor), (bool, added)));

TEST(a_pawn_is_possessed_extended_and_found) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Mode, stage.registry) && trp_register(Census, stage.registry));
    stage_copy(&stage, "pawns/possession.xml", "main.scene");
    scratch_write(&stage.scratch, "game.tags",
                  "<tags><tag name='Status.Burning'/><tag name='Spawn.Player'/></tags>");
    TrpWorld *world = stage_play(&stage);
    TrpPlayerController *controller = trp_player_controller(world, 0);
    assert_ptr_equal(trp_pawn_of(controller), trp_find(world, "hero"));
    TrpPawn *other = trp_spawn(world, trp_class(TrpPawn, world), NULL);
    {
        TrpPawn *pawn = other;
#include "pawns/possession.inc"
        assert_ptr_equal(body, pawn);
        assert_ptr_equal(mind, controller);
        assert_null(trp_controller_of(pawn));
    }

    Mode *mode = trp_spawn(world, trp_class(Mode, world), NULL);
    assert_non_null(trp_component(Score, other));
    trp_destroy(mode);
    assert_null(trp_component(Score, other));

    Census *self = trp_spawn(world, trp_class(Census, world), NULL);
#include "pawns/extension-handlers.inc"
    assert_int_equal(self->pawns, 2);

    trp_add_tag(other, trp_tag(world, "Status.Burning"));
    trp_add_tag(self, trp_tag(world, "Spawn.Player"));
    TrpQueryStep steps[] = {TRP_QUERY_HAS(trp_tag(world, "Spawn"))};
    TrpTagQuery *query =
        trp_tag_query_create(trp_registry_tags(stage.registry), steps, TRP_COUNT(steps));
#include "pawns/finding-actors-by-tag.inc"
    trp_tag_query_destroy(query);
    assert_int_equal(self->pawns, 1);
    assert_false(trp_enabled(self));
    assert_ptr_equal(start, self);
    stage_close(&stage);
}

static void play_hero(Stage *stage) {
    assert_true(trp_register(Mode, stage->registry));
    stage_copy(stage, "init-states/troupe.xml", "troupe.xml");
    scratch_write(&stage->scratch, "Data.prefab", "<prefab name='Data' extends='PawnData'/>");
    scratch_write(
        &stage->scratch, "main.scene",
        "<scene><actor id='mode' class='Mode'/><actor id='pawn' class='Pawn'>"
        "<component id='hero' class='Hero'/><component id='base' class='PawnExtension'>"
        "<set name='pawn_data' value='Data'/></component></actor>"
        "<actor id='ai' class='Controller'><set name='pawn' ref='pawn'/></actor></scene>");
    TrpWorld *world = stage_play(stage);
    TrpPawn *pawn = trp_first(TrpPawn, world);
    Mode *mode = trp_first(Mode, world), *hud = mode;
    TrpTag ready = trp_tag(world, TRP_INIT_GAMEPLAY_READY);
#include "init-states/listening.inc"
    assert_false(trp_feature_reached(pawn, "Hero", trp_tag(world, TRP_INIT_DATA_AVAILABLE)));
    trp_set(trp_find(world, "hero"), "input", TrpString, TRP_STRING("pad"));
    trp_world_tick(world, 1);
    assert_true(trp_features_reached(pawn, ready, NULL));
    assert_int_equal(mode->heard, 4 + 3); /* Hero's steps and PawnExtension's, with Armed */
}

TEST(a_feature_in_c_waits_for_its_input) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Hero, stage.registry));
    play_hero(&stage);
    stage_close(&stage);
}

TEST(a_feature_in_a_prefab_does_the_same) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "init-states/init-states.xml", "Hero.prefab");
    play_hero(&stage);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pawn_is_possessed_extended_and_found),
        cmocka_unit_test(a_feature_in_c_waits_for_its_input),
        cmocka_unit_test(a_feature_in_a_prefab_does_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
