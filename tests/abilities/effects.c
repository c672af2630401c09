#include "fixture.h"

#include <troupe/actor_tags.h>

#define BURN \
    EFFECT("Burn", SET("duration", "0.9") SET("period", "0.3") SET("max_stacks", "2") \
                       LIST("tags", "Kind.Fire") LIST("grants", "Status.Burning") \
                           LIST("cues", "Cue.Flames") MODIFIES("health", "Add", "-1"))

TEST(stacks_count_up_to_their_limit_and_restart_the_duration) {
    Game game;
    game_start(&game, HASTE);
    TrpGameplayEffectClass haste = effect_named(game.world, "Haste");
    for (int i = 0; i < 4; i++) {
        play(&game, 1);
        assert_true(apply(game.hero, "Haste").applied);
    }
    assert_int_equal(trp_effect_stacks(game.hero, haste), 3);
    assert_attribute(game.hero->speed, 4, 10);
    assert_says(trp_explain(game.hero, text),
                "Status.Hasted: pushed 1\n"
                "health is 100: base 100, at its max of max_health\nmax_health is 100: base 100\n"
                "speed is 10: base 4, +150% from Haste (3 stacks)\nstrength is 10: base 10\n"
                "mana is 10: base 10\nHaste (3 stacks): ends in 2 s\n");
    play(&game, 119 / 60.0);
    assert_float_equal(trp_effect_remaining(game.hero, haste), 1 / 60.0, 1e-4);
    assert_true(has(game.hero, "Status.Hasted"));
    play(&game, 1 / 60.0);
    assert_false(has(game.hero, "Status.Hasted"));
    assert_attribute(game.hero->speed, 4, 4);
    game_stop(&game);
}

TEST(a_period_acts_at_its_end_at_any_frame_rate) {
    static const float steps[] = {1 / 144.0f, 1 / 60.0f, 0.3f, 0.7f, 50};
    for (size_t i = 0; i < TRP_COUNT(steps); i++) {
        Game game;
        game_start(&game, BURN);
        game.writes_all = true;
        apply(game.hero, "Burn");
        apply(game.hero, "Burn");
        assert_journal(&game, "+Status.Burning; started Cue.Flames; ");
        while (trp_world_time(game.world) < 2) {
            trp_world_tick(game.world, steps[i]);
        }
        assert_journal(&game, "played Cue.Flames; health 100>98 Burn; played Cue.Flames; "
                              "health 98>96 Burn; played Cue.Flames; health 96>94 Burn; "
                              "-Status.Burning; ended Cue.Flames; ");
        game_stop(&game);
    }
}

TEST(amounts_come_from_the_source_the_target_the_caller_or_a_function) {
    Game game;
    game_start(
        &game,
        EFFECT("Punch", MODIFIERS(MODIFIER("health", "Add", "-2",
                                           SET("from", "Source") SET("of", "might")))),
        EFFECT("Rest",
               MODIFIERS(MODIFIER("health", "Add", "0", SET("from", "Target") SET("of", "speed")))),
        EFFECT("Slow", SET("duration", "-1")
                           MODIFIERS(MODIFIER("speed", "Multiply", "0", SET("from", "Caller")))),
        EFFECT("Bleed", SET("duration", "-1") SET("period", "1") MODIFIERS(MODIFIER(
                            "mana", "Add", "-0.1", SET("from", "Source") SET("of", "strength")))),
        EFFECT("Square",
               MODIFIERS(MODIFIER(
                   "speed", "Override", "0",
                   SET("from", "Function") SET(
                       "of", "square"))) "<function name='square' result='float'><parameter "
                                         "name='target' type='ref:Actor'/>"
                                         "<parameter name='source' type='ref:Actor'/><parameter "
                                         "name='value' type='float'/></function>"
                                         "<graph><node id='e' type='event' name='square'/><node "
                                         "id='m' type='multiply'/>"
                                         "<node id='r' type='return'/>" WIRE("e.then", "r.exec")
                                             WIRE("e.value", "m.a") WIRE("e.value", "m.b")
                                                 WIRE("m.result", "r.result") "</graph>"));
    static const char *const names[] = {"Punch", "Rest", "Shove", "Square", "Slow", "Bleed"};
    trp_set_attribute(game.foe, "strength", 20);
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        trp_apply_effect_from(game.hero, effect_named(game.world, names[i]), game.foe, 3);
    }
    play(&game, 1);
    trp_set_attribute(game.foe, "strength", 30);
    play(&game, 1);
    trp_destroy(game.foe);
    play(&game, 1);
    assert_journal(&game,
                   "strength 10>20 set; health 100>60 Punch by foe; health 60>64 Rest by foe; "
                   "health 64>54 Shove by foe; speed 4>9 Square by foe; speed 9>27 Slow by foe; "
                   "mana 10>8 Bleed by foe; strength 20>30 set; mana 8>5 Bleed by foe; "
                   "mana 5>2 Bleed by ; ");
    assert_false(apply(game.hero, "Punch").applied);
    assert_warned(&game, TRP_UNKNOWN_PROPERTY, "Punch is refused: it has no source");
    assert_false(
        trp_apply_effect_from(game.hero, effect_named(game.world, "Slow"), NULL, NAN).applied);
    assert_warned(&game, TRP_BAD_VALUE, "not finite");
    game_stop(&game);
}

TEST(a_target_that_lacks_an_attribute_refuses_the_whole_effect) {
    Game game;
    game_start(&game, EFFECT("Mixed", SET("duration", "1") LIST("grants", "Status.Hasted")
                                          MODIFIERS(MODIFIER("speed", "Add", "1", "")
                                                        MODIFIER("luck", "Add", "1", ""))));
    uint64_t hash = trp_world_hash(game.world);
    assert_false(apply(game.hero, "Mixed").applied);
    assert_warned(&game, TRP_UNKNOWN_PROPERTY, "Mixed is refused: Fighter has no attribute 'luck'");
    assert_int_equal(trp_world_hash(game.world), hash);
    game_stop(&game);
}

TEST(requirements_and_immunities_refuse_quietly_and_say_why) {
    Game game;
    game_start(&game, HASTE, BURN,
               EFFECT("Ward", SET("duration", "1") LIST("grants", "Status.Immune")
                                  SET("immune_to", "all(Kind.Fire, Status)")),
               EFFECT("Water", SET("requires", "Status.Burning") SET("removes", "Kind.Fire")));
    apply(game.hero, "Ward");
    assert_false(apply(game.hero, "Haste").applied || apply(game.hero, "Burn").applied);
#define WHY(name) trp_effect_explain(game.hero, effect_named(game.world, name), NULL, text)
    assert_says(WHY("Haste"), "Haste: blocked by Status.Immune, from Ward");
    assert_says(WHY("Burn"), "Burn: immune, from Ward");
    assert_says(WHY("Water"), "Water: needs Status.Burning");
    play(&game, 1);
    assert_says(WHY("Burn"), "");
    assert_true(apply(game.hero, "Burn").applied && apply(game.hero, "Water").applied);
    assert_false(has(game.hero, "Status.Burning"));
    trp_ability_system(game.hero)->immune_to = trp_query(game.world, "Kind");
    assert_says(WHY("Burn"), "Burn: immune");
    game_stop(&game);
}

TEST(effects_are_removed_by_handle_class_or_query_and_take_back_only_their_own_tags) {
    Game game;
    game_start(&game, HASTE, BURN, "<prefab name='Rush' extends='Haste'/>");
    TrpTag hasted = trp_tag(game.world, "Status.Hasted");
    apply(game.hero, "Haste");
    TrpEffectHandle handle = apply(game.hero, "Haste");
    apply(game.hero, "Rush");
    assert_true(trp_remove_effect_stacks(game.world, handle, 1));
    assert_attribute(game.hero->speed, 4, 8);
    assert_true(trp_remove_effect(game.world, handle));
    assert_true(has(game.hero, "Status.Hasted"));
    apply(game.hero, "Haste");
    assert_false(trp_remove_effect(game.world, handle));
    apply(game.hero, "Burn");
    trp_add_tag(game.hero, hasted);
    assert_int_equal(trp_remove_effects_matching(game.hero, (TrpQuery){0}), 0);
    assert_int_equal(trp_remove_effects(game.hero, effect_named(game.world, "Haste")), 2);
    assert_int_equal(trp_count_tag(game.hero, hasted), 1);
    assert_int_equal(trp_remove_effects_matching(game.hero, trp_query(game.world, "Status")), 1);
    apply(game.foe, "Haste");
    trp_destroy(trp_ability_system(game.foe));
    assert_false(has(game.foe, "Status.Hasted"));
    assert_attribute(game.foe->speed, 4, 4);
    game_stop(&game);
}

TEST(a_time_scale_covers_durations_and_periods) {
    Game game;
    game_start(&game, HASTE, BURN);
    apply(game.hero, "Haste");
    play(&game, 1);
    trp_set_time_scale(trp_parent(game.hero), 0);
    apply(game.foe, "Burn");
    play(&game, 5);
    assert_attribute(game.foe->health, 100, 100);
    trp_set_time_scale(trp_parent(game.hero), 0.5f);
    trp_set_time_scale(game.foe, 6);
    play(&game, 0.2);
    assert_attribute(game.foe->health, 98, 98);
    play(&game, 1.75);
    assert_attribute(game.hero->speed, 4, 6);
    play(&game, 0.05);
    assert_attribute(game.hero->speed, 4, 4);
    game_stop(&game);
}

static void drain_twice(Game *game, TrpActor *actor) {
    (void)actor;
    apply(game->hero, "Drain");
    apply(game->foe, "Drain");
}

static void set_twice(Game *game, TrpActor *actor) {
    trp_set_attribute(actor, "mana", game->hero->mana.base - 1);
    trp_set_attribute(actor, "mana", game->hero->mana.base - 1);
}

static void flip(Game *game, TrpActor *actor) {
    if (!trp_remove_effects(actor, effect_named(game->world, "Mark"))) {
        apply(actor, "Mark");
    }
}

static void start_again(Game *game, TrpActor *actor) {
    if (game->hero->speed.current == 4) {
        apply(actor, "Blink");
    }
}

TEST(effects_that_set_one_another_off_are_stopped) {
    static void (*const loops[])(Game *, TrpActor *) = {drain_twice, set_twice, flip};
    for (size_t i = 0; i < TRP_COUNT(loops); i++) {
        Game game;
        game_start(&game, HIT, EFFECT("Drain", MODIFIES("mana", "Add", "-1")),
                   EFFECT("Mark", SET("duration", "-1") LIST("grants", "Status.Hasted")));
        game.on_call = loops[i];
        game.writes_all = true;
        apply(game.hero, "Drain");
        assert_reported(game.probe, TRP_RUNAWAY);
        assert_int_equal(game.probe->warnings, 1);
        probe_clear(game.probe);
        game.on_call = NULL;
        assert_true(apply(game.hero, "Hit").applied);
        game_stop(&game);
    }
}

TEST(an_effect_that_starts_again_as_it_ends_waits_for_the_next_frame) {
    Game game;
    game_start(&game, EFFECT("Blink", SET("duration", "1e-12") MODIFIES("speed", "Add", "1")));
    game.on_call = start_again;
    apply(game.hero, "Blink");
    trp_world_tick(game.world, 1);
    trp_world_tick(game.world, 1);
    assert_int_equal(game.calls, 5);
    game_stop(&game);
}

static void heal_in_cue(Game *game, TrpActor *actor) {
    game->on_call = NULL;
    assert_false(apply(actor, "Burn").applied);
}

TEST(cues_wait_to_be_taken_and_change_no_state) {
    Game game;
    TrpCue cue;
    game_start(&game, BURN);
    TrpTag flames = trp_tag(game.world, "Cue.Flames");
    uint64_t hash = trp_world_hash(game.world);
    game.writes_all = true;
    game.on_call = heal_in_cue;
    trp_play_cue(game.hero, flames, game.foe);
    assert_warned(&game, TRP_BAD_CALL, "a cue changes no state");
    assert_int_equal(trp_world_hash(game.world), hash);
    play(&game, 2 / 60.0);
    assert_false(trp_take_cue(game.world, &cue));
    trp_set_position(game.hero, trp_vec3(1, 2, 3));
    apply(game.hero, "Burn");
    trp_destroy(game.hero);
    play(&game, 1 / 60.0);
    for (TrpCuePhase phase = TRP_CUE_STARTED; phase <= TRP_CUE_ENDED; phase++) {
        assert_true(trp_take_cue(game.world, &cue));
        assert_true(cue.phase == phase && cue.tag.id == flames.id && cue.position.z == 3);
    }
    assert_false(trp_take_cue(game.world, &cue));
    game_stop(&game);
}

/* The manual's recipe, with `mana` as the shield. */
TEST(a_shield_takes_damage_first) {
    static const char modifiers[] =
        MODIFIERS(MODIFIER("mana", "Add", "-1", SET("from", "Caller"))
                      MODIFIER("health", "Add", "-1", SET("from", "Function") SET("of", "spill")));
    TrpBuffer damage = {0};
    trp_buffer_format(&damage, "<prefab name='Damage' extends='Shove'>%s</prefab>", modifiers);
    Game game;
    game_start(&game, damage.data,
               "<prefab name='Guard'><var name='mana' type='attribute' value='10' min='0'/>"
               "<var name='health' type='attribute' value='100'/></prefab>");
    TrpActor *guard = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Guard"), NULL);
    trp_apply_effect_from(guard, effect_named(guard, "Damage"), NULL, 6);
    assert_attribute(trp_attribute(guard, "health"), 100, 100);
    trp_apply_effect_from(guard, effect_named(guard, "Damage"), NULL, 6);
    assert_attribute(trp_attribute(guard, "mana"), 0, 0);
    assert_attribute(trp_attribute(guard, "health"), 98, 98);
    trp_buffer_free(&damage);
    game_stop(&game);
}

int run_effect_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shield_takes_damage_first),
        cmocka_unit_test(stacks_count_up_to_their_limit_and_restart_the_duration),
        cmocka_unit_test(a_period_acts_at_its_end_at_any_frame_rate),
        cmocka_unit_test(amounts_come_from_the_source_the_target_the_caller_or_a_function),
        cmocka_unit_test(a_target_that_lacks_an_attribute_refuses_the_whole_effect),
        cmocka_unit_test(requirements_and_immunities_refuse_quietly_and_say_why),
        cmocka_unit_test(
            effects_are_removed_by_handle_class_or_query_and_take_back_only_their_own_tags),
        cmocka_unit_test(a_time_scale_covers_durations_and_periods),
        cmocka_unit_test(effects_that_set_one_another_off_are_stopped),
        cmocka_unit_test(an_effect_that_starts_again_as_it_ends_waits_for_the_next_frame),
        cmocka_unit_test(cues_wait_to_be_taken_and_change_no_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
