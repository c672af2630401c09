/* Collision channels, named in troupe.xml. */
#include "project/stage.h"

/* Gives whether the project opens. */
static bool open_with(Stage *stage, Scratch *scratch, const char *settings) {
    assert_true(stage_open(stage, NULL));
    scratch_write(scratch, "troupe.xml", settings);
    return trp_project_open(stage->registry, scratch->folder, NULL);
}

TEST(names_stand_for_bits_in_files_and_in_c) {
    Stage stage;
    Scratch scratch = scratch_create();
    scratch_write(
        &scratch, "Ghost.prefab",
        "<prefab name='Ghost' extends='Actor'><var name='prey' type='int' value='Heroes'/>"
        "<component id='body' class='SphereShape'><set name='channels' value='Ghosts'/>"
        "<set name='ignores' value=' Walls,Ghosts, 8'/><set name='overlaps' value='2'/>"
        "</component></prefab>");
    assert_true(open_with(&stage, &scratch,
                          "<project><channel name='Walls'/><channel name='Heroes'/>"
                          "<channel name='Far' bit='30'/><channel name='Ghosts'/></project>"));
    TrpScene *scene = trp_scene_create(stage.world, "main");
    TrpActor *ghost = trp_spawn(scene, trp_class_named(TrpActor, scene, "Ghost"), NULL);
    const TrpShape *body = trp_component(TrpShape, ghost);
    assert_true(body->channels == 1u << 31 && body->ignores == (1u << 31 | 9) &&
                body->overlaps == 2);
    assert_int_equal(trp_read(int, ghost, "prey"), 2);
    assert_int_equal(trp_channels(ghost, "Heroes, Far"), 1u << 30 | 2);
    assert_string_equal(trp_channel_name(ghost, 30), "Far");
    assert_null(trp_channel_name(ghost, 2));
    assert_true(trp_declare_channel(stage.registry, "Walls", 0) &&
                trp_declare_channel(stage.registry, "Water", 2));
    assert_quiet(stage.probe);

    assert_int_equal(trp_channels(ghost, "Walls, Hereos"), 0);
    assert_contains(assert_reported(stage.probe, TRP_BAD_VALUE)->message, "'Heroes'");
    probe_clear(stage.probe);
    assert_null(stage_load(
        &stage,
        "<scene>\n<actor id='a' class='Ghost'><set name='prey' value='Wall'/></actor></scene>"));
    assert_reported_at(&stage, TRP_BAD_VALUE, 2);
    probe_clear(stage.probe);
    stage_close(&stage);
    scratch_remove(&scratch);
}

TEST(a_channel_that_clashes_or_does_not_fit_is_an_error) {
    static const struct {
        const char *settings;
        TrpCode code;
    } cases[] = {
        {"<project><channel name='A'/>\n<channel name='A'/></project>", TRP_DUPLICATE_NAME},
        {"<project><channel name='A'/>\n<channel name='B' bit='0'/></project>", TRP_DUPLICATE_NAME},
        {"<project><channel name='A' bit='31'/>\n<channel name='B'/></project>",
         TRP_LIMIT_EXCEEDED},
        {"<project>\n<channel name='A' bit='one'/></project>", TRP_LIMIT_EXCEEDED},
        {"<project>\n<channel name='2D'/></project>", TRP_BAD_DECLARATION},
        {"<project>\n<channel name='A, B'/></project>", TRP_BAD_DECLARATION}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Stage stage;
        Scratch scratch = scratch_create();
        assert_false(open_with(&stage, &scratch, cases[i].settings));
        assert_reported_at(&stage, cases[i].code, 2);
        assert_null(trp_channel_name(stage.registry, 0));
        probe_clear(stage.probe);
        stage_close(&stage);
        scratch_remove(&scratch);
    }
}

TEST(a_scene_is_written_with_the_names_and_they_outlast_a_reload) {
    Stage stage;
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "Ghost.prefab",
                  "<prefab name='Ghost'><var name='prey' type='int'/></prefab>");
    assert_true(open_with(&stage, &scratch,
                          "<project><channel name='Walls'/><channel name='Heroes'/></project>"));
    const char *path = scratch_path(&scratch, "Ghost.prefab");
    assert_true(trp_project_reload(stage.registry, &path, 1));
    TrpScene *scene =
        stage_load(&stage, "<scene><actor id='a' class='Ghost'><set name='prey' value='Walls'/>"
                           "<component id='body' class='SphereShape'><set name='channels' "
                           "value='1'/></component></actor></scene>");
    TrpActor *ghost = find_actor(scene, "a");
    TrpShape *body = trp_component(TrpShape, ghost);
    trp_set(ghost, "prey", int, 2);
    trp_shape_set_channels(body, 3, 2 | 8 | 16);
    trp_shape_set_overlaps(body, UINT32_MAX);
    const char *text = stage_write(&stage, scene);
    assert_contains(text, "\"prey\" value=\"Heroes\"");
    assert_contains(text, "\"channels\" value=\"Walls, Heroes\"");
    assert_contains(text, "\"ignores\" value=\"Heroes, 24\"");
    assert_contains(text, "\"overlaps\" value=\"4294967295\"");
    stage_close(&stage);
    scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stand_for_bits_in_files_and_in_c),
        cmocka_unit_test(a_channel_that_clashes_or_does_not_fit_is_an_error),
        cmocka_unit_test(a_scene_is_written_with_the_names_and_they_outlast_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
