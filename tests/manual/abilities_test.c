/* Runs the samples of abilities.md. */
#include "stage.h"

#include <troupe/abilities.h>

static int sounds;

static void play_sound(TrpTag tag, TrpVec3 position) {
    sounds++;
}

TEST(the_runner_hurries_and_dashes) {
    Stage stage;
    TrpBuffer text = {0};
    stage_open(&stage);
    stage_copy(&stage, "abilities/troupe.xml", "troupe.xml");
    stage_copy(&stage, "abilities/Runner.prefab", "Runner.prefab");
    stage_copy(&stage, "abilities/Haste.prefab", "Haste.prefab");
    stage_copy(&stage, "abilities/Dash.prefab", "Dash.prefab");
    scratch_write(&stage.scratch, "game.tags",
                  "<tags><tag name='Status.Hasted'/><tag name='Status.Stunned'/>"
                  "<tag name='Input.Dash'/></tags>");
    assert_true(trp_offer_abilities(stage.registry));
    TrpWorld *world = stage_play(&stage);
    TrpActor *runner = trp_spawn(world, trp_class_named(TrpActor, world, "Runner"), NULL);
#include "abilities/effects.inc"
    assert_string_equal(text.data, "speed is 6: base 4, +50% from Haste");
    assert_true(trp_activate_ability(trp_component(TrpGameplayAbility, runner)));
    assert_float_equal(trp_read(float, runner, "speed"), 6, 0);
    trp_play_cue(runner, trp_tag(world, "Input.Dash"), NULL);
    trp_world_tick(world, 0.5f);
    assert_float_equal(trp_read(float, runner, "speed"), 4, 0);
#include "abilities/cues.inc"
    assert_int_equal(sounds, 1);
    trp_buffer_free(&text);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_runner_hurries_and_dashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
