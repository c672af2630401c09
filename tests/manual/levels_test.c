/* Runs the samples of levels.md. */
#include "stage.h"

#include "levels.inc"

static const char cave[] =
    "<scene><actor id='entrance' class='Actor'><set name='position' value='9 0 0'/></actor>"
    "<actor id='up' class='Stairs'><set name='next' value='main.scene'/>"
    "<set name='position' value='20 0 0'/><component id='s' class='SphereShape'/></actor></scene>";

static const char start[] =
    "<scene><actor id='exit' class='Exit'/>"
    "<actor id='entrance' class='Actor'><set name='position' value='5 0 0'/></actor>"
    "<actor id='hero' class='Pawn'><component id='s' class='SphereShape'/></actor>"
    "<actor id='player' class='PlayerController'><set name='pawn' ref='hero'/></actor></scene>";

TEST(a_hero_goes_there_and_back_and_pauses) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Stairs, stage.registry));
    stage_copy(&stage, "levels/a-door-to-another-level.xml", "Exit.prefab");
    scratch_write(&stage.scratch, "levels/cave.scene", cave);
    scratch_write(&stage.scratch, "main.scene", start);
    TrpWorld *world = stage_play(&stage);
    TrpPawn *hero = trp_player_pawn(world, 0);
    trp_world_tick(world, 1);
    assert_string_equal(trp_scene_path(trp_scene_of(hero)), "levels/cave.scene");
    assert_float_equal(trp_position(hero).x, 9, 0);

    trp_set_position(hero, trp_vec3(20, 0, 0));
    trp_world_tick(world, 1);
    trp_world_tick(world, 1);
    assert_string_equal(trp_scene_path(trp_scene_of(hero)), "main.scene");
    assert_float_equal(trp_position(hero).x, 5, 0);
    set_paused(world, true);
    assert_float_equal(trp_time_scale(hero), 0, 0);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hero_goes_there_and_back_and_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
