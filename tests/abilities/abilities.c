#include "fixture.h"

#include <troupe/actor_tags.h>
#include <troupe/input.h>

#define STUN \
    EFFECT("Stun", SET("duration", "1") LIST("grants", "Status.Stunned") SET("cancels", "Move"))

TEST(an_ability_is_active_until_its_waits_are_over) {
    Game game;
    game_start(&game, HASTE, DASH);
    TrpGameplayAbility *dash = grant(game.hero, "Dash");
    assert_ptr_equal(grant(game.hero, "Dash"), dash);
    assert_true(trp_activate_ability(dash));
    assert_says(trp_ability_explain(dash, text), "Dash: already active");
    play(&game, 29 / 60.0);
    assert_true(has(game.hero, "Status.Dashing"));
    play(&game, 1 / 60.0);
    assert_false(dash->is_active || has(game.hero, "Status"));
    assert_journal(&game, "speed 4>6 Haste by hero; landed; speed 6>4 Haste by hero; ");
    play(&game, 0.3);
    assert_false(trp_activate_ability(dash));
    assert_says(trp_ability_explain(dash, text), "Dash: on cooldown for 1.2 s");
    trp_set_time_scale(game.hero, 2);
    play(&game, 0.6);
    assert_says(assert_false(trp_ability_explain(dash, text)), "");
    TrpBuffer all = {0};
    trp_explain(game.hero, &all);
    assert_contains(all.data, "Dash: ready (its last try failed: Dash: on cooldown for 1.2 s)\n");
    trp_buffer_free(&all);
    game_stop(&game);
}

TEST(cancelling_or_revoking_ends_its_waits_and_takes_back_what_it_held) {
    for (int way = 0; way < 4; way++) {
        Game game;
        game_start(&game, HASTE, DASH, STUN);
        TrpGameplayAbility *dash = grant(game.hero, "Dash");
        apply(game.hero, "Haste");
        trp_activate_ability(dash);
        trp_hold_effect(dash, game.foe, effect_named(game.world, "Haste"), 0);
        if (way == 0) {
            trp_cancel_ability(dash);
        } else if (way == 1) {
            assert_int_equal(trp_cancel_abilities(game.hero, trp_query(game.world, "Move")), 1);
        } else if (way == 2) {
            assert_true(trp_revoke_ability(game.hero, trp_class_of(TrpGameplayAbility, dash)));
        } else {
            apply(game.hero, "Stun");
            assert_says(trp_ability_explain(dash, text),
                        "Dash: blocked by Status.Stunned, from Stun");
        }
        assert_false(has(game.hero, "Status.Dashing"));
        assert_attribute(game.hero->speed, 4, 6);
        assert_attribute(game.foe->speed, 4, 4);
        trp_buffer_truncate(&game.journal, 0);
        play(&game, 1);
        assert_journal(&game, "");
        game_stop(&game);
    }
}

/* Every order of applying (a), holding (h), removing one stack (r) and ending the holder (e). */
TEST(a_hold_takes_back_only_what_it_added) {
    static const struct {
        const char *steps, *stacks;
    } cases[] = {{"ahe", "121"},     {"hae", "121"},        {"aahe", "1222"},   {"haae", "1222"},
                 {"aaar", "1221"},   {"hhhae", "12221"},    {"aahre", "12221"}, {"hhre", "1210"},
                 {"hhrae", "12121"}, {"aahhehe", "1222222"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Game game;
        game_start(&game, EFFECT("Rage", SET("duration", "-1") SET("max_stacks", "2")),
                   MOVE("Stance", SET("until_ended", "true")));
        TrpGameplayAbility *stance = grant(game.hero, "Stance");
        TrpGameplayEffectClass rage = effect_named(stance, "Rage");
        TrpEffectHandle handle = {0};
        for (size_t step = 0; cases[i].steps[step]; step++) {
            char what = cases[i].steps[step];
            trp_activate_ability(stance);
            if (what == 'a') {
                handle = apply(game.hero, "Rage");
            } else if (what == 'h') {
                handle = trp_hold_effect(stance, game.hero, rage, 0);
            } else if (what == 'r') {
                trp_remove_effect_stacks(stance, handle, 1);
            } else {
                trp_end_ability(stance);
            }
            assert_int_equal(trp_effect_stacks(game.hero, rage), cases[i].stacks[step] - '0');
        }
        game_stop(&game);
    }
}

TEST(a_cost_needs_both_the_current_value_and_the_base) {
    Game game;
    game_start(&game, EFFECT("Tire", MODIFIES("mana", "Add", "-6")),
               EFFECT("Drain", SET("duration", "1") MODIFIES("mana", "Percent", "-50")),
               EFFECT("Boost", SET("duration", "1") MODIFIES("mana", "Add", "30")),
               MOVE("Bolt", SET("cost", "Tire")));
    TrpGameplayAbility *bolt = grant(game.hero, "Bolt");
    apply(game.hero, "Drain");
    assert_says(trp_ability_explain(bolt, text), "Bolt: costs 6 mana, and has 5");
    play(&game, 1);
    apply(game.hero, "Boost");
    assert_true(trp_activate_ability(bolt));
    assert_says(trp_ability_explain(bolt, text),
                "Bolt: costs 6 mana, and has 34, but is paid from its base of 4");
    game_stop(&game);
}

TEST(a_cost_is_paid_whole_or_the_ability_does_not_start) {
    Game game;
    game_start(&game, EFFECT("Tire", MODIFIES("mana", "Add", "-6")),
               MOVE("Bolt", SET("cost", "Tire")));
    Move *bolt = trp_cast(Move, grant(game.hero, "Bolt"));
    assert_true(trp_activate_ability(bolt));
    assert_false(trp_activate_ability(bolt));
    assert_journal(&game, "mana 10>4 Tire by hero; Bolt starts; Bolt ends; ");
    assert_string_equal(bolt->super.refusal.text, "Bolt: costs 6 mana, and has 4");
    trp_set_attribute(game.hero, "mana", 6);
    bolt->is_unwilling = true;
    assert_says(trp_ability_explain(bolt, text), "Bolt: refused by its can_activate");
    bolt->is_unwilling = false;
    assert_true(trp_activate_ability(bolt));
    trp_set_enabled(game.hero, false);
    assert_says(trp_ability_explain(bolt, text), "Bolt: disabled");
    game_stop(&game);
}

TEST(abilities_block_and_cancel_one_another) {
    Game game;
    game_start(&game,
               MOVE("Cast", LIST("tags", "Move.Cast") SET("until_ended", "true")
                                SET("blocks", "Move.Cast")),
               MOVE("Chant", LIST("tags", "Move.Cast")),
               MOVE("Roll", LIST("tags", "Move.Dash") SET("cancels", "Move")));
    TrpGameplayAbility *cast = grant(game.hero, "Cast"), *chant = grant(game.hero, "Chant");
    grant(game.hero, "Roll");
    assert_int_equal(trp_activate_abilities(game.hero, trp_tag(game.world, "Move.Cast")), 1);
    assert_says(trp_ability_explain(chant, text), "Chant: blocked by the ability Cast");
    play(&game, 1);
    trp_timer_once(cast, "ring", 0.5);
    assert_int_equal(trp_activate_abilities(game.hero, trp_tag(game.world, "Move.Dash")), 1);
    play(&game, 1);
    assert_journal(&game, "Cast starts; Cast is cancelled; Roll starts; Roll ends; ");
    game_stop(&game);
}

TEST(input_events_and_tags_start_abilities) {
    Game game;
    game_start(
        &game, STUN, MOVE("Aim", SET("on_input", "Input.Dash") SET("until_ended", "true")),
        MOVE("Fire", SET("on_input", "Input") SET("repeats", "true") SET("cooldown", "0.25")),
        MOVE("Parry", SET("on_event", "Event.Hit")), MOVE("Groan", SET("on_tag", "Status")));
    static const char *const names[] = {"Aim", "Fire", "Parry", "Groan"};
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        grant(game.hero, names[i]);
    }
    TrpController *player = trp_spawn(game.world, trp_class(TrpController, game.world), NULL);
    trp_possess(player, game.hero);
    trp_press_input(player, trp_tag(game.world, "Input.Dash"));
    play(&game, 0.25);
    trp_release_input(player, trp_tag(game.world, "Input.Dash"));
    play(&game, 1);
    assert_journal(&game,
                   "Aim starts; Fire starts; Fire ends; Fire starts; Fire ends; Aim is released; ");
    assert_int_equal(
        trp_send_ability_event(game.hero, trp_tag(game.world, "Event.Hit.Hard"), game.foe, 7), 1);
    apply(game.hero, "Stun");
    play(&game, 2);
    assert_journal(&game, "Parry starts with 7; Parry ends; Groan starts; Groan ends; ");
    game_stop(&game);
}

TEST(pawn_data_is_granted_at_data_initialized_and_not_twice_to_a_clone) {
    Game game;
    game_start(
        &game, HASTE, DASH,
        "<prefab name='Kit' extends='PawnData'>" LIST("abilities", "Dash")
            LIST("effects", "Haste") "</prefab>",
        "<prefab name='Knight' extends='Fighter'><component id='x' class='PawnExtension'>" SET(
            "pawn_data", "Kit") "</component></prefab>");
    Fighter *knight = trp_spawn(game.world, trp_class_named(Fighter, game.world, "Knight"), NULL);
    assert_null(trp_component(TrpGameplayAbility, knight));
    for (int copies = 0; copies < 2; copies++) {
        trp_possess(trp_spawn(game.world, trp_class(TrpController, game.world), NULL), knight);
        assert_true(trp_feature_reached(knight, "PawnExtension",
                                        trp_tag(knight, TRP_INIT_DATA_INITIALIZED)));
        assert_attribute(knight->speed, 4, 6);
        int count = 0;
        TRP_EACH_COMPONENT (TrpGameplayAbility, ability, knight) {
            count++;
        }
        assert_int_equal(count, 1);
        knight = trp_clone(knight, NULL);
    }
    game_stop(&game);
}

/* ---- Destroying from inside each callback in turn ---- */

static int fatal_call, victim;

static void destroy_on_cue(Game *game, TrpActor *actor) {
    (void)actor;
    if (game->calls == fatal_call) {
        TrpObject *victims[] = {trp_up(TrpObject, game->hero), trp_up(TrpObject, game->foe),
                                trp_up(TrpObject, trp_component(TrpGameplayAbility, game->hero)),
                                trp_up(TrpObject, trp_component(TrpAbilitySystem, game->hero)),
                                trp_up(TrpObject, trp_parent(game->hero))};
        trp_destroy(victims[victim]);
    }
}

static const char *const fight_files[] = {
    EFFECT("Curse",
           SET("duration", "0.2") LIST("grants", "Status.Hasted") LIST("cues", "Cue.Flames")
               MODIFIERS(
                   MODIFIER("max_health", "Add", "-1", SET("from", "Source") SET("of", "strength"))
                       MODIFIER("speed", "Add", "1", ""))),
    EFFECT("Burn", SET("duration", "0.2") SET("period", "0.1") LIST("cues", "Cue.Flames")
                       SET("removes", "Status.Hasted") SET("cancels", "Move")
                           MODIFIES("health", "Add", "-1")),
    MOVE("Hex", LIST("tags", "Move.Cast") SET("until_ended", "true") SET("cost", "Shove")
                    LIST("grants", "Status.Dashing")),
    NULL};

/* One long frame ends it, so that no pointer here outlives its object's memory. */
static void fight(Game *game) {
    TrpGameplayEffectClass curse = effect_named(game->world, "Curse");
    TrpGameplayAbility *hex =
        trp_grant_ability(game->hero, trp_class_named(TrpGameplayAbility, game->world, "Hex"));
    trp_activate_ability(hex);
    trp_hold_effect(hex, game->foe, curse, 0);
    trp_hold_effect(hex, game->hero, curse, 0);
    trp_apply_effect_from(game->hero, effect_named(game->world, "Burn"), game->foe, 0);
    trp_apply_effect_from(game->foe, curse, game->foe, 0);
    trp_world_tick(game->world, 1);
}

TEST(any_callback_may_destroy_the_source_the_target_or_the_ability) {
    for (victim = 0; victim < 5; victim++) {
        int calls = 1;
        for (fatal_call = 0; fatal_call <= calls; fatal_call++) {
            Game game;
            game_start_(&game, fight_files);
            game.writes_all = true;
            game.on_call = destroy_on_cue;
            fight(&game);
            calls = fatal_call ? calls : game.calls;
            TRP_EACH (Fighter, fighter, game.world) {
                assert_attribute(fighter->speed, 4, 4);
                assert_false(has(fighter, "Status.Hasted"));
            }
            assert_int_equal(game.probe->errors, 0);
            probe_clear(game.probe);
            game_stop(&game);
        }
        assert_true(calls > 25);
    }
}

static bool fight_with_little_memory(Probe *probe) {
    Game game;
    if (game_try_start(&game, probe, fight_files)) {
        fight(&game);
    }
    game_stop(&game);
    return !probe->errors;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(fight_with_little_memory);
}

int run_ability_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ability_is_active_until_its_waits_are_over),
        cmocka_unit_test(cancelling_or_revoking_ends_its_waits_and_takes_back_what_it_held),
        cmocka_unit_test(a_hold_takes_back_only_what_it_added),
        cmocka_unit_test(a_cost_needs_both_the_current_value_and_the_base),
        cmocka_unit_test(a_cost_is_paid_whole_or_the_ability_does_not_start),
        cmocka_unit_test(abilities_block_and_cancel_one_another),
        cmocka_unit_test(input_events_and_tags_start_abilities),
        cmocka_unit_test(pawn_data_is_granted_at_data_initialized_and_not_twice_to_a_clone),
        cmocka_unit_test(any_callback_may_destroy_the_source_the_target_or_the_ability),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
