#include "fixture.h"

#define RUNNER \
    "<prefab name='Runner'><var name='speed' type='attribute' value='4' min='0' max='top'/>" \
    "<var name='top' type='attribute' value='9'/></prefab>"

static TrpActor *spawn_named(Game *game, const char *name) {
    return trp_spawn(game->world, trp_class_named(TrpActor, game->world, name), NULL);
}

TEST(files_and_calls_treat_an_attribute_as_its_number) {
    Game game;
    game_start(&game, RUNNER, HASTE,
               "<prefab name='Sprinter' extends='Runner'>" SET("speed", "5") "</prefab>",
               "<prefab name='Cheat' extends='Runner'>" SET("speed.base", "50") "</prefab>");
    TrpActorClass sprinter = trp_class_named(TrpActor, game.world, "Sprinter");
    assert_float_equal(trp_read(float, trp_defaults(sprinter), "speed"), 5, 0);
    assert_attribute(trp_attribute(spawn_named(&game, "Cheat"), "speed"), 9, 9);
    TrpActor *runner = trp_spawn_with(game.world, sprinter, NULL, TRP_VALUE("speed", float, 2));
    apply(runner, "Haste");
    assert_attribute(trp_read(TrpGameplayAttribute, runner, "speed"), 2, 3);
    assert_true(trp_set(runner, "speed", int, 4));
    assert_float_equal(trp_read(float, runner, "speed"), 6, 0);
    assert_float_equal(trp_read(float, runner, "speed.base"), 4, 0);
    assert_true(trp_set_attribute(runner, "top", 5));
    assert_says(trp_attribute_explain(runner, "speed", text),
                "speed is 5: base 4, +50% from Haste, at its max of top");
    assert_false(trp_set_attribute(runner, "position", 5));
    assert_warned(&game, TRP_UNKNOWN_PROPERTY, "Sprinter has no attribute 'position'");
    game_stop(&game);
}

TEST(a_graph_gets_the_current_value_sets_the_base_and_hears_of_changes) {
    Game game;
    game_start(
        &game, RUNNER, HASTE,
        "<prefab name='Talker' extends='Runner'><implements name='AttributeListener'/><graph>"
        "<node id='go' type='event' name='begin_play'/>"
        "<node id='haste' type='call' name='apply_effect'>" SET(
            "effect",
            "Haste") "</node>"
                     "<node id='get' type='get' name='speed'/><node id='set' type='set' "
                     "name='speed'/>"
                     "<node id='hear' type='event' name='attribute_changed'/>"
                     "<node id='text' type='format'>" SET(
                         "text",
                         "{name} {after} {effect}") "</node>"
                                                    "<node id='say' type='print'/>" WIRE(
                                                        "go.then", "haste.exec") WIRE("haste.then",
                                                                                      "set.exec")
                                                        WIRE("get.value", "set.value") WIRE(
                                                            "hear.then",
                                                            "say.exec") WIRE("hear.attribute",
                                                                             "text.name")
                                                            WIRE("hear.after", "text.after") WIRE(
                                                                "hear.effect", "text.effect")
                                                                WIRE(
                                                                    "text.result",
                                                                    "say.text") "</graph></prefab>",
        "<prefab name='Coach'><graph><node id='go' type='event' name='begin_play'/>"
        "<node id='new' type='spawn' class='Talker'/><node id='n' type='literal' of='float'>" SET(
            "value", "2") "</node>" WIRE("n.value", "new.speed")
            WIRE("go.then", "new.exec") "</graph></prefab>");
    assert_attribute(trp_attribute(spawn_named(&game, "Talker"), "speed"), 6, 9);
    assert_journal(&game, "speed 6 Haste; speed 9 ; ");
    spawn_named(&game, "Coach");
    assert_journal(&game, "speed 3 Haste; speed 4.5 ; ");
    game_stop(&game);
}

TEST(a_limit_may_be_another_attribute_and_a_change_names_its_cause) {
    Game game;
    game_start(&game, HIT,
               EFFECT("Giant", SET("duration", "1") MODIFIES("max_health", "Add", "50")),
               EFFECT("Heal", MODIFIES("health", "Add", "1000")),
               EFFECT("Grow", MODIFIERS(MODIFIER("health", "Add", "5", "")
                                            MODIFIER("max_health", "Add", "5", ""))));
    apply(game.hero, "Heal");
    assert_journal(&game, "");
    apply(game.hero, "Giant");
    trp_apply_effect_from(game.hero, effect_named(game.world, "Heal"), game.foe, 0);
    play(&game, 1);
    apply(game.hero, "Grow");
    trp_set_attribute(game.hero, "health", -3);
    assert_journal(&game, "max_health 100>150 Giant; health 100>150 Heal by foe; "
                          "max_health 150>100 Giant; health 150>100 Giant; "
                          "health 100>105 Grow; max_health 100>105 Grow; health 105>0 set; ");
    assert_attribute(game.hero->health, 0, 0);
    game_stop(&game);
}

TEST(limits_may_lead_round_in_a_circle) {
    Game game;
    game_start(&game, "<prefab name='Range'><var name='low' type='attribute' value='1' max='high'/>"
                      "<var name='high' type='attribute' value='5' min='low'/></prefab>");
    TrpActor *range = spawn_named(&game, "Range");
    trp_set_attribute(range, "low", 3);
    assert_attribute(trp_attribute(range, "high"), 5, 5);
    trp_set_attribute(range, "low", 8);
    assert_true(trp_attribute(range, "low").current <= trp_attribute(range, "high").current);
    game_stop(&game);
}

TEST(effects_reach_a_component_even_one_that_comes_later) {
    Game game;
    game_start(&game, EFFECT("Plate", SET("duration", "-1") MODIFIES("armor", "Add", "2")),
               "<prefab name='Mail' extends='Component'>"
               "<var name='armor' type='attribute' value='3'/></prefab>");
    TrpComponentClass mail = trp_class_named(TrpComponent, game.world, "Mail");
    TrpComponent *first = trp_spawn(game.world, mail, game.hero);
    apply(game.hero, "Plate");
    assert_journal(&game, "armor 3>5 Plate; ");
    trp_destroy(first);
    trp_spawn(game.world, mail, game.hero);
    assert_attribute(trp_attribute(game.hero, "armor"), 3, 5);
    game_stop(&game);
}

TEST(another_object_can_listen_to_changes) {
    Game game;
    game_start(
        &game, HIT,
        "<prefab name='Bar'><event name='show'><parameter name='attribute' type='string'/>"
        "</event><graph><node id='e' type='event' name='show'/><node id='p' type='print'/>" WIRE(
            "e.then", "p.exec") WIRE("e.attribute", "p.text") "</graph></prefab>");
    trp_bind(TrpAttributeChanged, &trp_ability_system(game.hero)->on_attribute_changed,
             spawn_named(&game, "Bar"), "show");
    apply(game.hero, "Hit");
    assert_journal(&game, "health 100>90 Hit; health; ");
    game_stop(&game);
}

int run_attribute_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_and_calls_treat_an_attribute_as_its_number),
        cmocka_unit_test(a_graph_gets_the_current_value_sets_the_base_and_hears_of_changes),
        cmocka_unit_test(a_limit_may_be_another_attribute_and_a_change_names_its_cause),
        cmocka_unit_test(limits_may_lead_round_in_a_circle),
        cmocka_unit_test(effects_reach_a_component_even_one_that_comes_later),
        cmocka_unit_test(another_object_can_listen_to_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
