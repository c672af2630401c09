/* Runs the samples of saves.md. */
#include "stage.h"

#include <stdio.h>

TRP_CLASS(Tank, TrpActor);
struct Tank {
    TRP_EXTENDS(Tank, TrpActor);
    float fraction;
};

#include "saves/migrations.inc"

TEST(a_tank_from_an_older_game_is_migrated_and_saved_again) {
    Stage stage;
    stage_open(&stage);
    TrpRegistry *older = trp_registry_create(NULL);
    TrpSource tank = {"Tank.prefab",
                      "<prefab name='Tank'><var name='percent' type='int'/></prefab>", 0};
    assert_true(trp_project_add(older, &tank, 1));
    TrpWorld *world = trp_world_create(older, NULL);
    trp_scene_create(world, "main");
    trp_spawn_with(world, trp_class_named(TrpActor, world, "Tank"), NULL,
                   TRP_VALUE("percent", int, 25));
    assert_true(trp_world_save(world, "old.save"));
    trp_world_destroy(world);
    trp_registry_destroy(older);

    TrpRegistry *registry = stage.registry;
    TrpWorldOptions options = {0};
    assert_true(trp_register(Tank, registry));
    trp_world_destroy(stage_play(&stage));
    world = trp_world_load(registry, "old.save", NULL);
#include "saves/save-games.inc"
    stage.world = world;
    assert_float_equal(trp_first(Tank, loaded)->fraction, 0.25f, 0);
    stage_close(&stage);
}

TEST(a_binary_save_has_a_label_and_one_actor_changes_worlds) {
    Stage stage;
    stage_open(&stage);
    TrpRegistry *registry = stage.registry;
    TrpWorld *world = stage_play(&stage);
    TrpActor *hero = trp_spawn(world, trp_class(TrpActor, world), NULL);
    trp_set_name(hero, "Ann");
    trp_world_tick(world, 120);
    char line[512] = "";
#include "saves/binary-saves.inc"
    assert_string_equal(line, "The old mill, 2 min");
    TrpWorld *other_world = loaded;
#include "saves/one-level-or-one-actor.inc"
    assert_string_equal(trp_name(arrived), "Ann");
    assert_int_equal(trp_world_object_count(loaded), trp_world_object_count(world) + 1);
    trp_world_destroy(loaded);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tank_from_an_older_game_is_migrated_and_saved_again),
        cmocka_unit_test(a_binary_save_has_a_label_and_one_actor_changes_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
