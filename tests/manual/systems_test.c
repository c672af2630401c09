/* Runs the samples of systems.md. */
#include "stage.h"

TRP_CLASS(Goblin, TrpActor);
struct Goblin {
    TRP_EXTENDS(Goblin, TrpActor);
};
TRP_DEFINE(Goblin);

#include "systems.inc"

TEST(each_wave_comes_after_the_last_has_fallen) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register_system(stage.registry, &waves_system));
    TrpWorld *world = stage_play(&stage);
    const Waves *waves = trp_system_state(world, &waves_system);
    for (int wave = 1; wave <= 3; wave++) {
        trp_world_tick(world, 1);
        assert_int_equal(waves->alive, 0);
        trp_world_tick(world, 1);
        trp_world_tick(world, 5);
        assert_int_equal(waves->alive, wave);
        TRP_EACH (Goblin, goblin, world) {
            trp_destroy(goblin);
        }
    }
    assert_string_equal(trp_text(waves->banner), "Here they come");
    stage_close(&stage);
}

TEST(a_bounty_is_in_saves_and_in_the_hash) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Goblin, stage.registry));
    assert_true(trp_register_system(stage.registry, &bounty_system));
    TrpWorld *world = stage_play(&stage);
    Goblin *goblin = trp_spawn(world, trp_class(Goblin, world), NULL);
    assert_non_null(goblin);
    uint64_t without_bounty = trp_world_hash(world);
    Bounty *bounty = trp_system_state(world, &bounty_system);
    *bounty = (Bounty){trp_ref(TrpActor, goblin), 25};
    assert_true(trp_world_hash(world) != without_bounty);

    assert_true(trp_world_save(world, "bounty.save"));
    TrpWorld *loaded = trp_world_load(stage.registry, "bounty.save", NULL);
    assert_non_null(loaded);
    bounty = trp_system_state(loaded, &bounty_system);
    assert_ptr_equal(trp_get(loaded, bounty->target), &trp_first(Goblin, loaded)->super);
    assert_true(bounty->gold == 25);
    assert_true(trp_world_hash(loaded) == trp_world_hash(world));
    trp_world_destroy(loaded);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wave_comes_after_the_last_has_fallen),
        cmocka_unit_test(a_bounty_is_in_saves_and_in_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
