/* Effects and abilities through clones, saves, snapshots and patches. */
#include "fixture.h"

#include <troupe/actor_tags.h>

TEST(a_clone_has_effects_of_its_own_but_no_active_ability) {
    Game game;
    game_start(&game, HASTE, DASH);
    game.hero->kept = apply(game.hero, "Haste");
    play(&game, 1);
    Fighter *copy = trp_clone(game.hero, NULL);
    assert_attribute(copy->speed, 4, 6);
    assert_float_equal(trp_effect_remaining(copy, effect_named(copy, "Haste")), 1, 1e-4);
    assert_true(trp_remove_effect(copy, copy->kept));
    assert_false(has(copy, "Status.Hasted"));
    assert_attribute(game.hero->speed, 4, 6);
    copy = trp_clone(game.hero, NULL);
    play(&game, 1);
    assert_attribute(copy->speed, 4, 4);

    TrpGameplayAbility *dash = grant(game.hero, "Dash");
    trp_activate_ability(dash);
    trp_hold_effect(dash, game.foe, effect_named(copy, "Haste"), 0);
    copy = trp_clone(game.hero, NULL);
    assert_false(has(copy, "Status"));
    assert_true(dash->is_active && has(game.foe, "Status.Hasted"));
    assert_float_equal(trp_cooldown_remaining(trp_component(TrpGameplayAbility, copy)), 2, 1e-4);
    game_stop(&game);
}

TEST(a_clone_loses_the_tags_of_an_ability_that_holds_no_effect) {
    static const char wait[] = "<prefab name='Wait' extends='GameplayAbility'>" LIST(
        "grants",
        "Status.Dashing") "<graph><node id='go' type='event' name='activate'/><node id='wait' "
                          "type='delay'>" SET("seconds", "9") "</node>" WIRE(
                              "go.then", "wait.exec") "</graph></prefab>";
    static Game game, loaded;
    game_start(&game, wait);
    trp_activate_ability(grant(game.hero, "Wait"));
    assert_true(has(game.hero, "Status.Dashing"));
    assert_false(has(trp_clone(game.hero, NULL), "Status.Dashing"));

    TrpActor *unstarted = trp_spawn_deferred(game.world, trp_class(TrpActor, game.world), NULL);
    Fighter *copy = trp_clone(game.hero, unstarted);
    game_load(&loaded, &game, wait);
    assert_int_equal(trp_world_hash(loaded.world), trp_world_hash(game.world));
    trp_finish_spawn(unstarted);
    assert_false(has(copy, "Status.Dashing"));
    game_stop(&loaded);
    game_stop(&game);
}

TEST(a_clone_is_free_of_what_another_actor_holds_on_its_original) {
    Game game;
    game_start(&game, HASTE, DASH);
    TrpGameplayAbility *dash = grant(game.hero, "Dash");
    trp_activate_ability(dash);
    trp_hold_effect(dash, game.foe, effect_named(game.foe, "Haste"), 0);
    Fighter *copy = trp_clone(game.foe, NULL);
    assert_false(has(copy, "Status.Hasted"));
    assert_attribute(copy->speed, 4, 4);

    assert_true(trp_attach(game.foe, game.hero));
    trp_clone(game.hero, NULL);
    int hasted = 0;
    TRP_EACH (Fighter, fighter, game.world) {
        hasted += has(fighter, "Status.Hasted");
    }
    assert_true(hasted == 2 && has(game.hero, "Status.Hasted") && has(game.foe, "Status.Hasted"));
    game_stop(&game);
}

static void assert_starts_afresh(Game *game, Fighter *copy) {
    TrpGameplayEffectClass haste = effect_named(copy, "Haste");
    assert_attribute(trp_attribute(copy, "speed"), 4, 6);
    assert_int_equal(trp_count_tag(copy, trp_tag(copy, "Status.Hasted")), 1);
    assert_false(has(copy, "Status.Dashing"));
    assert_float_equal(trp_cooldown_remaining(trp_component(TrpGameplayAbility, copy)), 0, 0);
    play(game, 0.5);
    assert_float_equal(trp_effect_remaining(copy, haste), 1.5, 1e-4);
    assert_float_equal(trp_effect_remaining(trp_clone(copy, NULL), haste), 1.5, 1e-4);
    play(game, 1.5);
    assert_false(has(copy, "Status"));
}

TEST(what_was_written_during_play_starts_its_effects_afresh) {
    static Game game, other;
    Scratch scratch = scratch_create();
    game_start(&game, HASTE, DASH);
    play(&game, 10);
    apply(game.hero, "Haste");
    trp_activate_ability(grant(game.hero, "Dash"));
    assert_true(trp_scene_save(trp_scene_current(game.world), scratch_path(&scratch, "a.scene")));
    FighterClass made = trp_prefab_from(Fighter, game.hero, "Made");
    play(&game, 0.25);
    assert_starts_afresh(&game, trp_spawn(game.world, made, NULL));

    game_start(&other, HASTE, DASH);
    assert_non_null(trp_scene_load(other.world, scratch_path(&scratch, "a.scene")));
    Fighter *placed = NULL;
    TRP_EACH (TrpAbilitySystem, system, other.world) {
        placed = trp_cast(Fighter, trp_parent(system));
    }
    assert_starts_afresh(&other, placed);
    game_stop(&other);
    game_stop(&game);
    scratch_remove(&scratch);
}

TEST(a_save_and_a_snapshot_play_on_alike) {
    static Game game, loaded;
    game_start(&game, HASTE, DASH);
    apply(game.foe, "Haste");
    trp_activate_ability(grant(game.hero, "Dash"));
    play(&game, 0.25);
    trp_set_time_scale(game.foe, 3);
    game_load(&loaded, &game, HASTE, DASH);
    assert_journal(&loaded, "");
    assert_attribute(loaded.hero->speed, 4, 6);
    TrpSnapshot *snapshot = trp_snapshot_create(game.world);
    play(&game, 3);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    for (int frame = 0; frame < 60; frame++) {
        assert_int_equal(trp_world_hash(loaded.world), trp_world_hash(game.world));
        play(&game, 1 / 60.0);
        play(&loaded, 1 / 60.0);
    }
    assert_journal(&loaded, "landed; speed 6>4 Haste by hero; speed 6>4 Haste; ");
    game_stop(&loaded);
    game_stop(&game);
}

TEST(an_actor_that_was_away_has_not_aged) {
    Game game;
    TrpBuffer bytes = {0};
    game_start(&game, HASTE, DASH);
    game.hero->kept = apply(game.hero, "Haste");
    trp_activate_ability(grant(game.hero, "Dash"));
    play(&game, 0.25);
    assert_true(trp_actor_save_bytes(game.hero, &bytes));
    play(&game, 5);
    Fighter *back =
        trp_cast(Fighter, trp_actor_load_bytes(game.world, bytes.data, bytes.length, NULL));
    assert_attribute(back->speed, 4, 8);
    play(&game, 0.25);
    assert_attribute(back->speed, 4, 6);
    assert_float_equal(trp_effect_remaining(back, effect_named(back, "Haste")), 1.5, 1e-4);
    assert_float_equal(trp_cooldown_remaining(trp_component(TrpGameplayAbility, back)), 1.5, 1e-4);
    assert_true(trp_remove_effect(back, back->kept));
    assert_false(has(back, "Status"));
    trp_buffer_free(&bytes);
    game_stop(&game);
}

#define NEW_HASTE \
    EFFECT("Haste", SET("duration", "1.5") SET("max_stacks", "2") LIST("grants", "Status.Burning") \
                        MODIFIERS(MODIFIER("mana", "Add", "0", \
                                           SET("from", "Target") SET("of", "strength"))))

TEST(an_active_effect_follows_a_patch_in_a_load_and_in_a_reload) {
    Game games[2];
    game_start(&games[0], HASTE);
    for (int i = 0; i < 3; i++) {
        apply(games[0].hero, "Haste");
    }
    play(&games[0], 1);
    game_load(&games[1], &games[0], NEW_HASTE);
    game_reload(&games[0], NEW_HASTE);
    assert_int_equal(trp_world_hash(games[0].world), trp_world_hash(games[1].world));
    for (Game *game = games; game < games + 2; game++) {
        assert_attribute(game->hero->speed, 4, 4);
        assert_attribute(game->hero->mana, 10, 30);
        assert_true(has(game->hero, "Status.Burning") && !has(game->hero, "Status.Hasted"));
        play(game, 0.5);
        assert_false(has(game->hero, "Status"));
        game_stop(game);
    }
}

TEST(an_effect_whose_prefab_is_gone_does_nothing_and_is_kept) {
    static Game game, without, again;
    game_start(&game, HASTE);
    apply(game.hero, "Haste");
    game_load(&without, &game, HIT);
    assert_warned(&without, TRP_UNKNOWN_CLASS, "'Haste', so that part of 'effects' is kept");
    assert_attribute(without.hero->speed, 4, 4);
    assert_false(has(without.hero, "Status.Hasted"));
    play(&without, 1);
    game_load(&again, &without, HASTE);
    assert_attribute(again.hero->speed, 4, 6);
    assert_true(has(again.hero, "Status.Hasted"));
    play(&again, 1);
    assert_attribute(again.hero->speed, 4, 4);
    game_stop(&again);
    game_stop(&without);
    game_stop(&game);
}

#define RUNNER(variable) "<prefab name='Runner'>" variable "</prefab>"
#define RENAMED RUNNER("<var name='pace' was='speed' type='attribute' value='6' max='20'/>")

TEST(an_attribute_may_be_renamed_retuned_or_made_of_a_float) {
    Game games[2];
    game_start(&games[0], RUNNER("<var name='speed' type='float' value='4'/>"), HASTE);
    for (int i = 0; i < 2; i++) {
        trp_spawn(games[0].world, trp_class_named(TrpActor, games[0].world, "Runner"), NULL);
    }
    trp_set(trp_find(games[0].world, "@5"), "speed", float, 30);
    game_reload(&games[0], RUNNER("<var name='speed' type='attribute' value='4'/>"), HASTE);
    apply(trp_cast(TrpActor, trp_find(games[0].world, "@4")), "Haste");
    game_load(&games[1], &games[0], RENAMED, HASTE);
    game_reload(&games[0], RENAMED, HASTE);
    for (Game *game = games; game < games + 2; game++) {
        assert_attribute(trp_read(TrpGameplayAttribute, trp_find(game->world, "@4"), "pace"), 6, 9);
        assert_attribute(trp_read(TrpGameplayAttribute, trp_find(game->world, "@5"), "pace"), 20,
                         20);
        game_stop(game);
    }
}

#define LEGS \
    "<prefab name='Legs' extends='Component'><var name='speed' type='attribute' value='4'/>" \
    "<var name='reach' type='attribute'/></prefab>"
#define CAMP(parts) "<prefab name='Camp'>" parts "</prefab>"
#define GUARD "<actor id='guard' class='Actor'/>"
#define FAR_HASTE \
    EFFECT("Haste", \
           SET("duration", "2") MODIFIERS(MODIFIER("speed", "Percent", "50", "") MODIFIER( \
               "reach", "Add", "1", SET("from", "Target") SET("of", "speed"))))

TEST(an_actor_that_a_patch_brings_back_loses_its_surplus_stacks_before_anything_is_read) {
    Game games[2];
    game_start(&games[0], LEGS, CAMP(GUARD), HASTE);
    trp_spawn(games[0].world, trp_class_named(TrpActor, games[0].world, "Camp"), NULL);
    TrpActor *guard = trp_cast(TrpActor, trp_find(games[0].world, "@4/guard"));
    trp_spawn(guard, trp_class_named(TrpComponent, guard, "Legs"), guard);
    for (int i = 0; i < 3; i++) {
        apply(guard, "Haste");
    }
    game_reload(&games[0], LEGS, CAMP(""), HASTE);
    probe_clear(games[0].probe);
    game_load(&games[1], &games[0], LEGS, CAMP(GUARD), FAR_HASTE);
    game_reload(&games[0], LEGS, CAMP(GUARD), FAR_HASTE);
    for (Game *game = games; game < games + 2; game++) {
        assert_attribute(trp_read(TrpGameplayAttribute, trp_find(game->world, "@5"), "reach"), 0,
                         6);
        game_stop(game);
    }
}

int run_saving_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_has_effects_of_its_own_but_no_active_ability),
        cmocka_unit_test(a_clone_loses_the_tags_of_an_ability_that_holds_no_effect),
        cmocka_unit_test(a_clone_is_free_of_what_another_actor_holds_on_its_original),
        cmocka_unit_test(what_was_written_during_play_starts_its_effects_afresh),
        cmocka_unit_test(a_save_and_a_snapshot_play_on_alike),
        cmocka_unit_test(an_actor_that_was_away_has_not_aged),
        cmocka_unit_test(an_active_effect_follows_a_patch_in_a_load_and_in_a_reload),
        cmocka_unit_test(an_effect_whose_prefab_is_gone_does_nothing_and_is_kept),
        cmocka_unit_test(an_attribute_may_be_renamed_retuned_or_made_of_a_float),
        cmocka_unit_test(
            an_actor_that_a_patch_brings_back_loses_its_surplus_stacks_before_anything_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
