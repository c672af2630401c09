/* Runs the sample of systems.md. */
#include "stage.h"

TRP_CLASS(Goblin, TrpActor);
struct Goblin {
    TRP_EXTENDS(Goblin, TrpActor);
};
TRP_DEFINE(Goblin);

#include "systems/systems.inc"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wave_comes_after_the_last_has_fallen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
