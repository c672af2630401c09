/* The `scene` type. */
#include "saves/patched.h"

#include <stdio.h>

TRP_CLASS(Gate, TrpActor);
struct Gate {
    TRP_EXTENDS(Gate, TrpActor);
    TrpScenePath next;
};

TRP_DEFINE(Gate, TRP_PROPERTIES(TRP_PROPERTY_OF(Gate, next, TrpScenePath)));

static bool register_gate(TrpRegistry *registry) {
    return trp_register(Gate, registry);
}

static void start(Patched *game) {
    patched_start_for(game, register_gate, "troupe.xml", "<project/>", "levels/cave.scene",
                      "<scene was='cave.scene'/>", "levels/dark wood.scene", "<scene/>", "l.scene",
                      "<scene><actor id='gate' class='Gate'/></scene>");
}

static const char *read_as_typed(Patched *game, const char *typed) {
    TrpBuffer text = {0};
    trp_buffer_format(
        &text, "<scene><actor id='g' class='Gate'>\n<set name='next' value='%s'/></actor></scene>",
        typed);
    TrpScene *scene = stage_load(&game->stage, text.data);
    trp_buffer_free(&text);
    return trp_cast(Gate, trp_find(scene, "g"))->next.path;
}

TEST(a_path_is_read_as_people_type_it) {
    Patched game;
    start(&game);
    const char *cave = trp_scene_named(game.world, "levels/cave.scene").path;
    const char *const spellings[] = {" levels/cave.scene ", "./levels//cave.scene",
                                     "levels\\cave.scene",  "/levels/cave.scene",
                                     "Levels/Cave.SCENE",   "levels/../levels/cave.scene",
                                     "cave.scene"};
    for (size_t i = 0; i < TRP_COUNT(spellings); i++) {
        assert_ptr_equal(read_as_typed(&game, spellings[i]), cave);
    }
    assert_contains(assert_reported(game.stage.probe, TRP_RENAMED)->message, "levels/cave.scene");
    assert_string_equal(read_as_typed(&game, "levels/dark wood.scene"), "levels/dark wood.scene");
    assert_null(read_as_typed(&game, ""));
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(a_missing_scene_is_named_and_kept) {
    Patched game;
    start(&game);
    const char *const mistakes[][2] = {{"levels/cav.scene", "'levels/cave.scene'"},
                                       {"levels/cave", "'levels/cave.scene'"},
                                       {"dark wood.scene", "'levels/dark wood.scene'"},
                                       {"../l.scene", "project's folder"},
                                       {"Goblin.prefab", "project's folder"}};
    for (size_t i = 0; i < TRP_COUNT(mistakes); i++) {
        assert_string_equal(read_as_typed(&game, mistakes[i][0]), mistakes[i][0]);
        const Recorded *warning = assert_reported(game.stage.probe, TRP_UNKNOWN_SCENE);
        assert_int_equal(warning->line, 2);
        assert_contains(warning->message, mistakes[i][1]);
        probe_clear(game.stage.probe);
    }
    patched_stop(&game);
}

TEST(check_finds_a_missing_scene_wherever_it_stands) {
    Patched game;
    patched_start(&game, "l.scene", "<scene/>", "Map.prefab",
                  "<prefab name='Map'>\n"
                  "<var name='next' type='scene' value='a.scene'/>\n"
                  "<var name='all' type='scene[]'><item value='l.scene'/><item value='b.scene'/>"
                  "</var><graph>\n<var name='local' type='scene' value='c.scene'/>\n"
                  "<node id='go' type='event' name='begin_play'/><wire from='go.then' to='s.exec'/>"
                  "<node id='s' type='set' name='next'><set name='value' value='d.scene'/></node>"
                  "</graph></prefab>");
    trp_project_check(game.stage.registry, NULL);
    uint32_t lines = 0;
    for (size_t i = 0; i < game.stage.probe->count; i++) {
        const Recorded *each = &game.stage.probe->recorded[i];
        lines |= each->code == TRP_UNKNOWN_SCENE ? 1u << each->line : 0;
    }
    assert_int_equal(lines, 1 << 2 | 1 << 3 | 1 << 4 | 1 << 5);
    assert_int_equal(game.stage.probe->warnings, 4);
    probe_clear(game.stage.probe);
    patched_stop(&game);
}

static void gates_lead_to_the_moved_cave(TrpWorld *world) {
    int count = 0;
    TRP_EACH (Gate, gate, world) {
        assert_string_equal(gate->next.path, "deep/cave.scene");
        count++;
    }
    assert_int_equal(count, 2);
}

TEST(a_value_follows_a_scene_that_was_moved) {
    Patched game;
    start(&game);
    Gate *gate = trp_first(Gate, game.world);
    uint64_t hash = trp_world_hash(game.world);
    gate->next = trp_scene_named(gate, "levels/cave.scene");
    assert_int_not_equal(trp_world_hash(game.world), hash);
    assert_non_null(trp_clone(gate, NULL));
    scratch_delete(&game.scratch, "levels/cave.scene");
    patched_apply(&game, gates_lead_to_the_moved_cave, "deep/cave.scene",
                  "<scene was='levels/cave.scene cave.scene'/>");
    patched_stop(&game);
}

typedef enum scene { INTRO, OUTRO } scene;
TRP_DEFINE_ENUM(scene, TRP_MEMBER(INTRO, "Intro"), TRP_MEMBER(OUTRO, "Outro"));

static bool register_own_type(TrpRegistry *registry) {
    return trp_register(Gate, registry) && trp_register(scene, registry);
}

TEST(a_games_own_type_keeps_the_name) {
    Patched game;
    const char *prefab = "<prefab name='Film'><var name='act' type='scene' value='Outro'/>"
                         "<var name='set' type='TrpScenePath' value='l.scene'/></prefab>";
    patched_start_for(&game, register_own_type, "Film.prefab", prefab, "l.scene",
                      "<scene><actor id='film' class='Film'/></scene>");
    TrpObject *film = trp_find(game.world, "film");
    assert_int_equal(trp_read(scene, film, "act"), OUTRO);
    assert_string_equal(trp_read(TrpScenePath, film, "set").path, "l.scene");
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_read_as_people_type_it),
        cmocka_unit_test(a_missing_scene_is_named_and_kept),
        cmocka_unit_test(check_finds_a_missing_scene_wherever_it_stands),
        cmocka_unit_test(a_value_follows_a_scene_that_was_moved),
        cmocka_unit_test(a_games_own_type_keeps_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
