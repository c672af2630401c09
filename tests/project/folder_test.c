/* Which files belong to a project. */
#include "stage.h"

#include <errno.h>

TEST(a_project_is_all_under_the_nearest_settings_file) {
    Stage stage;
    stage_open(&stage, NULL);
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml",
                  "<project start='levels/one.scene' module='build/game'/>");
    const char *prefab = scratch_write(&scratch, "a/b/Crate.PREFAB", "<prefab name='Crate'/>");
    scratch_write(&scratch, "game.tags", "<tags><tag name='Loot.Rare'/></tags>");
    scratch_write(&scratch, ".git/Old.prefab", "<prefab name='Crate'/>");
    scratch_write(&scratch, "other/troupe.xml", "<project/>");
    scratch_write(&scratch, "other/Crate.prefab", "<prefab name='Crate'/>");
    const char *scene = scratch_write(&scratch, "levels/one.scene",
                                      "<scene><actor id='c' class='Crate'><set name='tags'>"
                                      "<item value='loot.rare'/></set></actor></scene>");
    if (PLATFORM_HAS_LINKS) {
        scratch_link(&scratch, "a/loop", "..");
    }

    TrpProjectInfo info;
    assert_true(trp_project_find(scene, NULL, &info));
    assert_string_equal(info.start.data, scene);
    assert_string_equal(info.module.data, scratch_path(&scratch, "build/game"));
    trp_project_info_free(&info);

    assert_true(trp_project_open(stage.registry, scene, NULL));
    assert_true(trp_project_check(stage.registry, NULL));
    assert_true(trp_has_tag(find_actor(trp_scene_load(stage.world, scene), "c"),
                            trp_tag(stage.world, "Loot")));
    assert_string_equal(trp_class_name(trp_project_class_in(stage.registry, prefab)), "Crate");
    assert_quiet(stage.probe);
    scratch_remove(&scratch);
    stage_close(&stage);
}

TEST(without_settings_it_is_one_folder_and_a_check_reports_every_file) {
    Stage stage;
    stage_open(&stage, NULL);
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "below/Hidden.prefab", "<prefab name='Hidden'/>");
    scratch_write(&scratch, "A.prefab", "<prefab name='A'><set name='scale' value='x'/></prefab>");
    scratch_write(&scratch, "B.prefab", "<prefab name='B' extends='A'/>");
    scratch_write(&scratch, "bad.scene", "<scene>");
    const char *user =
        scratch_write(&scratch, "b.scene", "<scene><actor id='b' class='B'/></scene>");
    const char *good = scratch_write(&scratch, "good.scene", "<scene/>");
    assert_true(trp_project_open(stage.registry, good, NULL));
    assert_null(trp_class_find(stage.registry, "Hidden"));
    assert_true(trp_project_check(stage.registry, good));
    assert_false(trp_project_check(stage.registry, NULL));
    assert_reported(stage.probe, TRP_BAD_VALUE);
    assert_reported(stage.probe, TRP_BAD_XML);
    assert_int_equal(stage.probe->errors, 2); /* the scene does not repeat its prefab's */
    assert_false(trp_project_check(stage.registry, user));
    assert_int_equal(stage.probe->errors, 3);
    scratch_remove(&scratch);
    stage_close(&stage);
}

static const char *const pack[][2] = {
    {"data/troupe.xml", "<project/>"},
    {"data/Crate.prefab", "<prefab name='Crate'><var name='odd' type='ref:Missing'/></prefab>"},
    {"data/main.scene", "<scene><actor id='c' class='Crate'/></scene>"},
};

static int read_packed(void *user, const char *path, TrpBuffer *bytes) {
    (void)user;
    for (size_t i = 0; i < TRP_COUNT(pack); i++) {
        if (strcmp(pack[i][0], path) == 0) {
            trp_buffer_append_text(bytes, pack[i][1]);
            return 0;
        }
    }
    return ENOENT;
}

static int list_packed(void *user, const char *folder, TrpBuffer *names) {
    (void)user;
    if (strcmp(folder, "data") != 0) {
        return ENOENT;
    }
    for (size_t i = 0; i < TRP_COUNT(pack); i++) {
        const char *name = trp_path_name(pack[i][0]);
        trp_buffer_append(names, name, strlen(name) + 1);
    }
    return 0;
}

static bool open_pack(Probe *probe) {
    Stage stage;
    bool done =
        stage_open(&stage, probe) &&
        trp_project_open(stage.registry, "data", &(TrpLoader){read_packed, list_packed, NULL}) &&
        trp_project_check(stage.registry, NULL) && trp_scene_load(stage.world, "data/main.scene");
    if (done) {
        assert_reported(probe, TRP_UNKNOWN_CLASS);
        assert_string_equal(trp_class_name(trp_class_of(TrpObject, trp_find(stage.world, "c")).cls),
                            "Crate");
    }
    stage_close(&stage);
    return done;
}

TEST(a_project_opens_through_a_loader_whichever_allocation_fails) {
    fail_each_allocation(open_pack);
}

TEST(scenes_are_found_by_their_paths_from_the_projects_folder) {
    Stage stage;
    stage_open(&stage, NULL);
    Scratch scratch = scratch_create();
    assert_null(trp_scene_open(stage.world, "main.scene"));
    assert_contains(assert_reported(stage.probe, TRP_READ_FAILED)->message, "open a project");
    scratch_write(&scratch, "troupe.xml", "<project start='./main.scene'/>");
    scratch_write(&scratch, "main.scene", "<scene/>");
    const char *cave = scratch_write(&scratch, "levels/cave.scene",
                                     "<scene was='old/den.scene main.scene ./pit.scene'/>");
    assert_true(trp_project_open(stage.registry, scratch.folder, NULL));
    assert_string_equal(trp_start_scene(stage.registry), "main.scene");
    assert_string_equal(trp_scene_path_at(stage.registry, 0), "levels/cave.scene");
    assert_string_equal(trp_scene_path_at(stage.registry, 1), "main.scene");
    assert_null(trp_scene_path_at(stage.registry, 2));

    const char *const spellings[] = {"levels/cave.scene", "./levels//cave.scene",
                                     "levels\\cave.scene", "old/den.scene", "pit.scene"};
    for (size_t i = 0; i < TRP_COUNT(spellings); i++) {
        assert_string_equal(trp_scene_path(trp_scene_open(stage.world, spellings[i])),
                            "levels/cave.scene");
    }
    assert_string_equal(trp_scene_path(trp_scene_load(stage.world, cave)), "levels/cave.scene");
    assert_string_equal(trp_scene_path(trp_scene_open(stage.world, "main.scene")), "main.scene");
    assert_null(trp_scene_path(trp_scene_create(stage.world, "made")));

    probe_clear(stage.probe);
    assert_false(trp_scene_exists(stage.registry, "troupe.xml"));
    assert_null(trp_scene_open(stage.world, "levels/cav.scene"));
    assert_contains(assert_reported(stage.probe, TRP_READ_FAILED)->message, "levels/cave.scene");
    scratch_write(&scratch, "new.scene", "<scene/>");
    assert_true(trp_scene_exists(stage.registry, "new.scene"));
    scratch_remove(&scratch);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_are_found_by_their_paths_from_the_projects_folder),
        cmocka_unit_test(a_project_is_all_under_the_nearest_settings_file),
        cmocka_unit_test(without_settings_it_is_one_folder_and_a_check_reports_every_file),
        cmocka_unit_test(a_project_opens_through_a_loader_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
