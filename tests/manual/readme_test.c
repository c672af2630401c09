/* Runs the samples of README.md. */
#include "stage.h"

#include "readme/a-first-look.inc"

TEST(a_goblin_has_its_own_club_and_heals) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Enemy, stage.registry));
    stage_copy(&stage, "readme/a-first-look.xml", "Goblin.prefab");
    TrpWorld *world = stage_play(&stage);
#include "readme/a-first-look-2.inc"
    assert_ptr_equal(trp_parent(weapon), snag);
    assert_null(enemy);
    trp_world_tick(world, 1);
    assert_float_equal(snag->health, 42, 0);
    TrpRegistry *registry = stage.registry;
#include "readme/a-first-look-3.inc"
    assert_float_equal(trp_first(Enemy, loaded)->health, 42, 0);
    trp_world_destroy(loaded);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goblin_has_its_own_club_and_heals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
