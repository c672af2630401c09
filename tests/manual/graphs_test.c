/* Runs the samples of waiting.md and libraries.md. Those of graphs.md are in prefabs_test.c. */
#include "stage.h"

#include <stdio.h>

#include "libraries.inc"
#include "waiting.inc"

static TrpActor *spawn_sample(Stage *stage, const char *sample, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.prefab", name);
    stage_open(stage);
    stage_copy(stage, sample, path);
    TrpWorld *world = stage_play(stage);
    return trp_spawn(world, trp_class_named(TrpActor, world, name), NULL);
}

static void play(Stage *stage, int seconds) {
    for (int frames = 4 * seconds; frames--;) {
        trp_world_tick(stage->world, 0.25f);
    }
}

TEST(a_reroute_compiles) {
    Stage stage;
    assert_non_null(spawn_sample(&stage, "graphs/reroutes.xml", "Tidy"));
    stage_close(&stage);
}

TEST(the_lamp_goes_out_after_the_last_touch) {
    Stage stage;
    TrpActor *lamp = spawn_sample(&stage, "waiting/delays.xml", "Lamp");
    trp_spawn(lamp, trp_class(TrpSphereShape, lamp), lamp);
    for (int touches = 0; touches < 2; touches++) {
        trp_spawn(lamp, trp_class(TrpSphereShape, lamp),
                  trp_spawn(lamp, trp_class(TrpActor, lamp), NULL));
        play(&stage, 2);
        assert_true(trp_read(bool, lamp, "lit"));
    }
    play(&stage, 2);
    assert_false(trp_read(bool, lamp, "lit"));
    stage_close(&stage);
}

TEST(the_lift_goes_up_and_down) {
    Stage stage;
    TrpActor *lift = spawn_sample(&stage, "waiting/timelines.xml", "Lift");
    static const float heights[] = {2, 4, 2, 0, 2};
    for (size_t i = 0; i < TRP_COUNT(heights); i++) {
        play(&stage, 1);
        assert_float_equal(trp_position(lift).y, heights[i], 1e-5);
    }
    stage_close(&stage);
}

TEST(the_gate_waits_for_its_event) {
    Stage stage;
    TrpActor *gate = spawn_sample(&stage, "waiting/waiting-for-an-event.xml", "Gate");
    const TrpProperty *pulled = trp_class_property(trp_class_of(TrpActor, gate).cls, "pulled");
    trp_broadcast_(stage.world, trp_property_at(gate, pulled), &(TrpString){"Ann", 3, 0});
    assert_string_equal(trp_name(gate), "Ann");
    stage_close(&stage);
}

TEST(a_bomb_is_defused_by_its_token) {
    Stage stage;
    TrpActor *bomb = spawn_sample(&stage, "waiting/cancelling.xml", "Bomb");
    TrpActorRef defused = trp_ref(TrpActor, bomb), live = trp_ref(TrpActor, trp_clone(bomb, NULL));
    assert_true(trp_wait_cancel(bomb, trp_read(TrpWaitToken, bomb, "fuse")));
    play(&stage, 5);
    assert_true(trp_get(stage.world, defused) && !trp_get(stage.world, live));
    stage_close(&stage);
}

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

TEST(a_shop_prices_a_potion_and_a_hero_drinks_it) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Usable, stage.registry) && trp_register(Helpers, stage.registry));
    stage_copy(&stage, "libraries/Potion.prefab", "Potion.prefab");
    stage_copy(&stage, "libraries/Rules.prefab", "Rules.prefab");
    TrpBuffer shop = {0};
    assert_true(trp_file_read(SAMPLES_FOLDER "/libraries/data-prefabs.xml", &shop, NULL));
    TrpBuffer prefab = {0};
    trp_buffer_format(
        &prefab,
        "<prefab name='Shop'><var name='due' type='float'/><graph>%s"
        "<node id='go' type='event' name='begin_play'/><node id='tax' type='call' name='with_tax'/>"
        "<node id='keep' type='set' name='due'/><node id='ding' type='call' name='play_sound'/>"
        "<node id='soft' type='call' name='ease'/><wire from='soft.result' to='ding.volume'/>"
        "<wire from='price.value' to='tax.price'/><wire from='tax.result' to='keep.value'/>"
        "<wire from='go.then' to='keep.exec'/><wire from='keep.then' to='ding.exec'/>"
        "</graph></prefab>",
        shop.data);
    scratch_write(&stage.scratch, "Shop.prefab", prefab.data);
    trp_buffer_free(&shop);
    trp_buffer_free(&prefab);
    TrpWorld *world = stage_play(&stage);
    TrpActor *hero = trp_spawn(world, trp_class_named(TrpActor, world, "Shop"), NULL);
    assert_float_equal(trp_read(float, hero, "due"), 25, 0);
    assert_true(use_item(hero, trp_class_named(TrpObject, world, "Potion")));
    assert_string_equal(trp_name(hero), "Giant");
    assert_false(use_item(hero, trp_class_named(TrpObject, world, "Rules")));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reroute_compiles),
        cmocka_unit_test(the_lamp_goes_out_after_the_last_touch),
        cmocka_unit_test(the_lift_goes_up_and_down),
        cmocka_unit_test(the_gate_waits_for_its_event),
        cmocka_unit_test(a_bomb_is_defused_by_its_token),
        cmocka_unit_test(a_graph_waits_for_the_answer),
        cmocka_unit_test(a_shop_prices_a_potion_and_a_hero_drinks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
