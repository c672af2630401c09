/* Runs the latent function of graphs.md. The other samples of that page are in prefabs_test.c. */
#include "stage.h"

#include "graphs/latent-functions.inc"

TEST(a_graph_waits_for_the_answer) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Dialog, stage.registry));
    scratch_write(&stage.scratch, "Quiz.prefab",
                  "<prefab name='Quiz' extends='Dialog'><graph>"
                  "<node id='go' type='event' name='begin_play'/>"
                  "<node id='ask' type='call' name='ask'><set name='question' value='Tea?'/></node>"
                  "<node id='text' type='to_string'/><node id='keep' type='set' name='question'/>"
                  "<wire from='go.then' to='ask.exec'/><wire from='ask.then' to='keep.exec'/>"
                  "<wire from='ask.result' to='text.value'/>"
                  "<wire from='text.result' to='keep.value'/></graph></prefab>");
    TrpWorld *world = stage_play(&stage);
    Dialog *quiz = trp_spawn(world, trp_class_named(Dialog, world, "Quiz"), NULL);
    trp_world_tick(world, 1);
    assert_string_equal(trp_text(quiz->question), "Tea?");
    dialog_answer(quiz, 2);
    trp_world_tick(world, 1);
    assert_string_equal(trp_text(quiz->question), "2");
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_graph_waits_for_the_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
