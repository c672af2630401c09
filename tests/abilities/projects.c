/* Turning the module on, checking files, and giving way to a game's own names. */
#include "fixture.h"

TEST(use_turns_on_a_module_that_the_program_offers) {
    static const struct {
        const char *settings, *error;
        bool is_offered;
    } cases[] = {
        {"<project><use name='abilities'/></project>", NULL, true},
        {"<project><use name='abilities'/></project>", "link its library", false},
        {"<project><use name='abilites'/></project>", "did you mean 'abilities'", true},
        {"<project/>", NULL, true},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Probe probe = {0};
        Scratch scratch = scratch_create();
        scratch_write(&scratch, "troupe.xml", cases[i].settings);
        TrpRegistry *registry =
            trp_registry_create(&(TrpRegistryOptions){probe_allocator(&probe), probe_log(&probe)});
        assert_true(!cases[i].is_offered || trp_offer_abilities(registry));
        assert_int_equal(trp_project_open(registry, scratch.folder, NULL), !cases[i].error);
        assert_int_equal(trp_class_find(registry, "GameplayEffect") != NULL, i == 0);
        if (cases[i].error) {
            assert_contains(assert_reported(&probe, TRP_BAD_MODULE)->message, cases[i].error);
        }
        trp_registry_destroy(registry);
        scratch_remove(&scratch);
        assert_int_equal(probe.bytes, 0);
    }
}

TEST(check_finds_mistakes_without_playing) {
    static const struct {
        const char *file, *words;
    } cases[] = {
        {EFFECT("E", MODIFIES("sped", "Add", "1")),
         "E names the attribute 'sped', which no class has; did you mean 'speed'?"},
        {EFFECT("E",
                MODIFIERS(MODIFIER("speed", "Add", "1", SET("from", "Source") SET("of", "kept")))),
         "'kept', which no class has"},
        {EFFECT("E",
                MODIFIERS(MODIFIER("speed", "Add", "1", SET("from", "Function") SET("of", "f")))),
         "needs a function 'f'"},
        {EFFECT("E", MODIFIERS(MODIFIER("speed", "Add", "1", SET("of", "mana")))),
         "set its `from`"},
        {EFFECT("E", MODIFIES("speed", "Add", "nan")), "out of range"},
        {EFFECT("E", LIST("grants", "Status.Hasted")), "E is instant"},
        {EFFECT("E", SET("duration", "1") SET("period", "2")), "ends before it acts"},
        {EFFECT("E", MODIFIES("speed", "Multiply", "0")), "multiplies 'speed' by 0"},
        {"<prefab name='A'><var name='a' type='attribute' max='b'/></prefab>", "limited by 'b'"},
        {"<prefab name='A'><var name='a' type='attribute[]'/></prefab>", "inside it"},
        {"<prefab name='K' extends='PawnData'>" LIST("effects", "Move") "</prefab>", "is not one"},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Game game;
        game_start(&game, cases[i].file, HASTE, DASH);
        trp_project_check(game.registry, NULL);
        assert_int_equal(game.probe->count, 1);
        assert_contains(game.probe->recorded[0].message, cases[i].words);
        assert_string_equal(game.probe->recorded[0].file, "0.prefab");
        probe_clear(game.probe);
        game_stop(&game);
    }
}

#define SAYS(event, words) \
    "<node id='e' type='event' name='" event \
    "'/><node id='p' type='print'>" SET("text", words) "</node>" WIRE("e.then", "p.exec")

TEST(a_node_without_its_effect_is_reported_in_the_file_and_in_play) {
    Game game;
    static const char file[] =
        "<prefab name='A'><graph><node id='e' type='event' name='begin_play'/>"
        "<node id='a' type='call' name='apply_effect'/>" WIRE("e.then",
                                                              "a.exec") "</graph></prefab>";
    assert_true(game_try_start(&game, NULL, (const char *const[]){file, NULL}));
    trp_project_check(game.registry, NULL);
    assert_warned(&game, TRP_BAD_NODE, "it has no effect");
    trp_spawn(game.world, trp_class_named(TrpActor, game.world, "A"), NULL);
    assert_warned(&game, TRP_BAD_VALUE, "apply_effect does nothing, since its effect is null");
    game_stop(&game);
}

TEST(a_games_own_names_win) {
    Game game;
    game_start(
        &game,
        "<prefab name='GameplayEffect' extends='Actor'><event name='apply_effect'/>"
        "<implements name='Audible'/><graph name='a'>" SAYS(
            "apply_effect", "own") "</graph>"
                                   "<graph name='b'>" SAYS("play_cue", "heard") "</graph></prefab>",
        "<interface name='Audible'><function name='play_cue'/></interface>",
        "<prefab name='Mine' extends='GameplayEffect'><var name='other' type='ref:Actor' ref='.'/>"
        "<graph><node id='go' type='event' name='begin_play'/>"
        "<node id='a' type='call' name='apply_effect'/><node id='b' type='call' name='play_cue'/>"
        "<node id='other' type='get' name='other'/>" WIRE("other.value", "b.target")
            WIRE("go.then", "a.exec") WIRE("a.then", "b.exec") "</graph></prefab>",
        "<prefab name='Hit' extends='TrpGameplayEffect'>" MODIFIES("health", "Add",
                                                                   "-10") "</prefab>",
        "<prefab name='Kit' extends='PawnData'><var name='effects' type='int' "
        "value='3'/></prefab>");
    trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Mine"), NULL);
    apply(game.hero, "Hit");
    assert_journal(&game, "own; heard; health 100>90 Hit; ");
    assert_int_equal(
        trp_read(int, trp_defaults(trp_class_named(TrpObject, game.world, "Kit")), "effects"), 3);
    game_stop(&game);
}

int run_project_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(use_turns_on_a_module_that_the_program_offers),
        cmocka_unit_test(check_finds_mistakes_without_playing),
        cmocka_unit_test(a_node_without_its_effect_is_reported_in_the_file_and_in_play),
        cmocka_unit_test(a_games_own_names_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
