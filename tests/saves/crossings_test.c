/* A save between a slide and the end of its frame. */
#include "project/stage.h"

TRP_CLASS(Gate, TrpActor);
struct Gate {
    TRP_EXTENDS(Gate, TrpActor);
    int begins, ends;
};

static void gate_begin(Gate *self, TrpActor *other) {
    self->begins += other != NULL;
}

static void gate_end(Gate *self, TrpActor *other) {
    self->ends += other && self->begins;
}

TRP_DEFINE(Gate, .begin_overlap = gate_begin, .end_overlap = gate_end,
    TRP_PROPERTIES(TRP_PROPERTY(Gate, begins), TRP_PROPERTY(Gate, ends)));

static void expect_one_crossing(TrpWorld *world) {
    const Gate *gate = trp_first(Gate, world);
    assert_true(gate->begins == 0 && gate->ends == 0);
    for (int frame = 0; frame < 2; frame++) {
        trp_world_tick(world, 0.1f);
        assert_true(gate->begins == 1 && gate->ends == 1);
    }
}

TEST(a_crossing_that_is_yet_to_be_heard_outlasts_a_save_and_a_reload) {
    static const char level[] =
        "<prefab name='Level' extends='Actor'><actor id='gate' class='Gate'>"
        "<set name='position' value='10 0 0'/><component id='zone' class='SphereShape'>"
        "<set name='overlaps' value='1'/></component></actor>"
        "<actor id='ball' class='Actor'><component id='body' "
        "class='SphereShape'/></actor></prefab>";
    Stage stage;
    TrpBuffer save = {0};
    assert_true(stage_open(&stage, NULL) && trp_register(Gate, stage.registry) &&
                stage_add(&stage, level));
    TrpScene *scene = trp_scene_create(stage.world, "main");
    TrpActor *root = trp_spawn(scene, trp_class_named(TrpActor, scene, "Level"), NULL);
    trp_world_tick(stage.world, 0.1f);
    trp_slide(trp_component(TrpShape, find_actor(root, "ball")), trp_vec3(20, 0, 0), NULL);
    assert_true(trp_world_save_text(stage.world, &save));
    TrpWorld *loaded =
        trp_world_load_source(stage.registry, (TrpSource){"save", trp_buffer_text(&save), 0}, NULL);
    assert_int_equal(trp_world_hash(loaded), trp_world_hash(stage.world));
    expect_one_crossing(loaded);
    trp_world_destroy(loaded);
    assert_true(trp_project_reload_sources(stage.registry, &(TrpSource){"0", level, 0}, 1));
    expect_one_crossing(stage.world);
    trp_buffer_free(&save);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossing_that_is_yet_to_be_heard_outlasts_a_save_and_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
