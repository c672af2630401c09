/* Runs the samples of testing-your-game.md, which end the program if a check fails. */
#include "stage.h"

#include "testing-your-game.inc"

TEST(the_pages_tests_pass) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "testing-your-game/spikes.scene", "spikes.scene");
    scratch_write(&stage.scratch, "input.tags", "<tags><tag name='Input.Move'/></tags>");
    TrpRegistry *registry = open_game(".");
    spikes_hurt_once(registry);
    a_loaded_game_plays_on_alike(registry);

    TrpWorld *released = start(registry, "spikes.scene");
    trp_first(Hero, released)->health = 2;
    assert_true(
        trp_world_save(released, scratch_write(&stage.scratch, "saves/release-1.save", "")));
    trp_world_destroy(released);
    an_old_save_still_loads(registry);
    trp_registry_destroy(registry);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_pages_tests_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
