/* Features and init states in files, and the check for circular waits. */
#include "fixture.h"

#include "support/scratch.h"

static bool add(Game *game, const char *text) {
    return trp_project_add(game->registry, &(TrpSource){"a.prefab", text, 0}, 1);
}

static void assert_refused_at(Game *game, TrpCode code, uint32_t line) {
    assert_int_equal(assert_reported(game->probe, code)->line, line);
    probe_clear(game->probe);
}

static const char rider[] = "<prefab name='Rider' extends='Component'>\n"
                            "  <feature name='Hero'>\n"
                            "    <gate state='InitState.DataAvailable' property='input'/>\n"
                            "    <gate state='InitState.DataInitialized' feature='PawnExtension'\n"
                            "          reached='InitState.DataInitialized'/>\n"
                            "  </feature>\n"
                            "  <var name='input' type='string' value='pad'/>\n"
                            "</prefab>";

static const char level[] =
    "<scene>"
    "  <actor id='hero' class='Knight'><component id='rider' class='Rider'/></actor>"
    "  <actor id='player' class='PlayerController'><set name='pawn' ref='hero'/></actor>"
    "</scene>";

TEST(a_scene_explains_its_stall_at_the_line_of_the_gate) {
    Game game;
    game_start(&game);
    assert_true(add(&game, rider));
    TrpScene *scene = trp_scene_load_source(game.world, (TrpSource){"a.scene", level, 0});
    assert_int_equal(trp_report_stalls(game.world), 1);
    assert_string_equal(game.probe->recorded[0].message,
                        "hero: Hero waits at DataAvailable for PawnExtension to reach "
                        "DataInitialized; PawnExtension waits at Spawned: pawn_data is not set");
    assert_refused_at(&game, TRP_STALLED, 4);
    TrpPawn *hero = trp_cast(TrpPawn, trp_find(scene, "hero"));
    assert_ptr_equal(trp_player_pawn(scene, 0), hero);
    give_data(hero);
    assert_int_equal(state_of(hero, "Hero"), 4);
    game_stop(&game);
}

TEST(a_gate_knows_when_a_value_of_each_type_is_set) {
    static const char *const cases[][2] = {
        {"bool", "value='true'/>"},
        {"int", "value='-1'/>"},
        {"float", "value='0.5'/>"},
        {"string", "value='a'/>"},
        {"vec3", "value='0 0 1'/>"},
        {"tag", "value='InitState'/>"},
        {"class:Actor", "value='Pawn'/>"},
        {"ref:Actor", "ref='unset'/>"},
        {"int[]", "><item value='0'/></set>"},
        {"tags", "><item value='InitState'/></set>"},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Game game;
        game_start(&game);
        TrpBuffer text = {0};
        trp_buffer_format(&text,
                          "<prefab name='Door' extends='Actor'><var name='key' type='%s'/>"
                          "<feature name='Lock'><gate state='InitState.Spawned' property='key'/>"
                          "</feature></prefab>",
                          cases[i][0]);
        assert_true(add(&game, text.data));
        trp_buffer_truncate(&text, 0);
        trp_buffer_format(&text,
                          "<scene><actor id='unset' class='Door'/>"
                          "<actor id='set' class='Door'><set name='key' %s</actor></scene>",
                          cases[i][1]);
        TrpScene *scene = trp_scene_load_source(game.world, (TrpSource){"a.scene", text.data, 0});
        assert_int_equal(state_of((TrpActor *)trp_find(scene, "unset"), "Lock"), 0);
        assert_int_equal(state_of((TrpActor *)trp_find(scene, "set"), "Lock"), 4);
        trp_buffer_free(&text);
        game_stop(&game);
    }
}

TEST(a_bad_feature_is_an_error_at_its_line) {
    static const struct {
        const char *text;
        TrpCode code;
    } cases[] = {
        {"<gate state='InitState.Redy' property='enabled'/>", TRP_UNKNOWN_STATE},
        {"<gate state='InitState' property='enabled'/>", TRP_UNKNOWN_STATE},
        {"<gate state='InitState.Spawned' feature='B' reached='Spawned'/>", TRP_UNKNOWN_STATE},
        {"<gate property='enabled'/>", TRP_BAD_DECLARATION},
        {"<gate state='InitState.Spawned'/>", TRP_BAD_DECLARATION},
        {"<gate state='InitState.Spawned' feature=''/>", TRP_BAD_DECLARATION},
        {"<gate state='InitState.Spawned' property='enabled' reached='InitState.Spawned'/>",
         TRP_BAD_DECLARATION},
        {"</feature><feature name='A'>", TRP_DUPLICATE_FEATURE},
        {"</feature><feature name='B C'>", TRP_BAD_DECLARATION},
        {"</feature><feature>", TRP_BAD_DOCUMENT},
    };
    Game game;
    game_start(&game);
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        TrpBuffer text = {0};
        trp_buffer_format(&text,
                          "<prefab name='P' extends='Actor'><feature name='A'>\n%s\n</feature>"
                          "</prefab>",
                          cases[i].text);
        assert_false(add(&game, text.data));
        assert_refused_at(&game, cases[i].code, 2);
        trp_buffer_free(&text);
    }
    game_stop(&game);
}

TEST(a_gate_on_an_unknown_property_is_a_warning_and_stays_shut) {
    Game game;
    game_start(&game);
    assert_true(add(&game, "<prefab name='P' extends='Actor'><feature name='A'>\n"
                           "<gate state='InitState.DataAvailable' property='enabeld'/>"
                           "</feature></prefab>"));
    assert_refused_at(&game, TRP_UNKNOWN_PROPERTY, 2);
    TrpActor *actor = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "P"), NULL);
    assert_int_equal(state_of(actor, "A"), 1);
    game_stop(&game);
}

TEST(the_check_finds_a_circular_wait_behind_other_gates) {
    Game game;
    game_start(&game);
    assert_true(add(&game,
                    "<prefab name='P' extends='Knight'><component id='h' class='Hero'/>"
                    "<feature name='A'><gate state='InitState.Spawned' feature='Absent'/>"
                    "<gate state='InitState.DataAvailable' feature='Hero'/>"
                    "<gate state='InitState.GameplayReady' feature='*'/></feature></prefab>"));
    assert_true(trp_project_check(game.registry, NULL));
    assert_true(add(&game, "<prefab name='Q' extends='P'><feature name='A'>\n"
                           "<gate state='InitState.DataAvailable' feature='Hero' "
                           "reached='InitState.GameplayReady'/></feature></prefab>"));
    assert_false(trp_project_check(game.registry, NULL));
    assert_int_equal(game.probe->errors, 1);
    assert_refused_at(&game, TRP_CIRCULAR_WAIT, 2);
    game_stop(&game);
}

TEST(the_check_finds_two_features_of_one_name) {
    Game game;
    game_start(&game);
    assert_true(add(&game, "<prefab name='P' extends='Actor'><component id='h' class='Hero'/>\n"
                           "<feature name='Hero'/></prefab>"));
    assert_false(trp_project_check(game.registry, NULL));
    assert_refused_at(&game, TRP_DUPLICATE_FEATURE, 2);
    game_stop(&game);
}

static bool add_ring(Game *game, int count) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<prefab name='Ring' extends='Actor'>");
    for (int i = 0; i < count; i++) {
        trp_buffer_format(
            &text, "<feature name='F%d'><gate state='InitState.Spawned' feature='F%d'/></feature>",
            i, (i + 1) % count);
    }
    trp_buffer_append_text(&text, "</prefab>");
    bool done = add(game, text.data);
    trp_buffer_free(&text);
    return done;
}

TEST(the_longest_circle_is_told_in_one_short_message) {
    Game game;
    game_start(&game);
    assert_false(add_ring(&game, TRP_MAX_FEATURES + 1));
    assert_refused(&game, TRP_LIMIT_EXCEEDED);
    assert_true(add_ring(&game, TRP_MAX_FEATURES));
    assert_false(trp_project_check(game.registry, NULL));
    assert_int_equal(game.probe->errors, 1);
    assert_refused(&game, TRP_CIRCULAR_WAIT);
    TrpActor *ring = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Ring"), NULL);
    TrpBuffer text = {0};
    assert_true(trp_feature_explain(ring, "F0", &text));
    assert_contains(text.data, "(247 more); F255 waits before Spawned for F0");
    trp_buffer_free(&text);
    spawn(Health, &game, ring);
    assert_refused(&game, TRP_LIMIT_EXCEEDED);
    game_stop(&game);
}

TEST(a_project_inserts_states_and_a_failed_one_takes_them_back) {
    Game game;
    game_start(&game);
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "gun.prefab",
                  "<prefab name='Gun' extends='Actor'><var name='shots' type='int'/>\n"
                  "<feature name='Gun'><gate state='initstate.loaded' property='shots'/></feature>"
                  "</prefab>");
    scratch_write(&scratch, "troupe.xml",
                  "<project><init_state name='InitState.Armed' after='InitState.Spawned'/>\n\n"
                  "<init_state name='InitState.Loaded' after='InitState.Armd'/></project>");
    assert_false(trp_project_open(game.registry, scratch.folder, NULL));
    assert_refused_at(&game, TRP_UNKNOWN_STATE, 3);
    assert_int_equal(state_tag(&game, 5).id, 0);

    scratch_write(&scratch, "troupe.xml",
                  "<project><init_state name='InitState.Armed' after='InitState.Spawned'/>"
                  "<init_state name='InitState.Loaded' after='InitState.Armed'/></project>");
    assert_true(trp_project_open(game.registry, scratch.folder, NULL));
    TrpActor *gun = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Gun"), NULL);
    assert_int_equal(trp_feature_state(gun, "Gun").id, trp_tag(gun, "InitState.Armed").id);
    trp_set(gun, "shots", int, 6);
    tick(&game);
    assert_int_equal(state_of(gun, "Gun"), 6);
    scratch_remove(&scratch);
    game_stop(&game);
}

static bool declare_and_check(Probe *probe) {
    Game game;
    bool done =
        game_try_start(&game, probe) && add(&game, rider) && trp_project_check(game.registry, NULL);
    game_stop(&game);
    return done;
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    fail_each_allocation(declare_and_check);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_explains_its_stall_at_the_line_of_the_gate),
        cmocka_unit_test(a_gate_knows_when_a_value_of_each_type_is_set),
        cmocka_unit_test(a_bad_feature_is_an_error_at_its_line),
        cmocka_unit_test(a_gate_on_an_unknown_property_is_a_warning_and_stays_shut),
        cmocka_unit_test(the_check_finds_a_circular_wait_behind_other_gates),
        cmocka_unit_test(the_check_finds_two_features_of_one_name),
        cmocka_unit_test(the_longest_circle_is_told_in_one_short_message),
        cmocka_unit_test(a_project_inserts_states_and_a_failed_one_takes_them_back),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
