/* Waiting graphs, timers, overlaps and init states, across saves and reloads. The project in
 * version-1 holds a file of each kind as format version 1 wrote it: never change those files. */
#include "project/stage.h"

#define PROJECT TESTS_FOLDER "/saves/version-1"
#define DONGS "dong 1 for Ann\ndong 2 for Ann\ndong 3 for Ann\n"
#define GETS_READY "InitState.DataAvailable\nInitState.DataInitialized\nInitState.GameplayReady\n"

enum { FRAMES = 90 };
static const char whole_story[] = "InitState.Spawned\n" DONGS GETS_READY "goodbye\n";

static void note_line(void *user, const char *line) {
    trp_buffer_format(user, "%s\n", line);
}

static TrpWorldOptions printing_to(Stage *stage) {
    return (TrpWorldOptions){.print = note_line, .user = &stage->text};
}

static void replace_world(Stage *stage, TrpWorld *world) {
    assert_non_null(world);
    trp_world_destroy(stage->world);
    stage->world = world;
}

static void open_project(Stage *stage) {
    stage_open(stage, NULL);
    assert_true(trp_project_open(stage->registry, PROJECT, NULL));
    TrpWorldOptions options = printing_to(stage);
    replace_world(stage, trp_world_create(stage->registry, &options));
}

static void play(Stage *stage, int frames) {
    while (frames--) {
        trp_world_tick(stage->world, 1.0f / 60);
    }
}

static void finish(Stage *stage, const char *story) {
    assert_string_equal(stage->text.data, story);
    assert_quiet(stage->probe);
    stage_close(stage);
}

TEST(files_of_version_1_open) {
    const char *const saves[] = {PROJECT "/frame-20.save", PROJECT "/frame-20-binary.save"};
    for (size_t i = 0; i < TRP_COUNT(saves); i++) {
        Stage stage;
        open_project(&stage);
        assert_true(trp_project_check(stage.registry, NULL));
        TrpWorldOptions options = printing_to(&stage);
        replace_world(&stage, trp_world_load(stage.registry, saves[i], &options));
        assert_true(
            trp_has_tag(find_actor(stage.world, "bell"), trp_tag(stage.world, "Mood.Calm")));
        play(&stage, FRAMES - 20);
        finish(&stage, strstr(whole_story, "dong 2"));
    }
}

TEST(saving_and_loading_at_every_frame_tells_the_same_story) {
    Stage stage;
    open_project(&stage);
    trp_scene_load(stage.world, PROJECT "/main.scene");
    TrpWorldOptions options = printing_to(&stage);
    for (int frame = 0; frame < FRAMES; frame++) {
        TrpBuffer save = {0};
        assert_true(trp_world_save_text(stage.world, &save));
        replace_world(
            &stage, trp_world_load_source(stage.registry, (TrpSource){"", save.data, 0}, &options));
        trp_buffer_free(&save);
        play(&stage, 1);
    }
    finish(&stage, whole_story);
}

/* Reloads one of the project's files with a stretch of its text replaced. */
static bool reload_edited(Stage *stage, const char *path, const char *old,
                          const char *replacement) {
    TrpBuffer text = {0}, edited = {0};
    assert_true(trp_file_read(path, &text, NULL));
    const char *at = strstr(text.data, old);
    assert_non_null(at);
    trp_buffer_format(&edited, "%.*s%s%s", (int)(at - text.data), text.data, replacement,
                      at + strlen(old));
    bool done = trp_project_reload_sources(stage->registry, &(TrpSource){path, edited.data, 0}, 1);
    trp_buffer_free(&text);
    trp_buffer_free(&edited);
    return done;
}

/* Each reload adds more variables than the last, so the actors move in memory every time. */
TEST(reloading_at_every_frame_tells_the_same_story) {
    Stage stage;
    open_project(&stage);
    trp_scene_load(stage.world, PROJECT "/main.scene");
    TrpBuffer variables = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        size_t length = variables.length;
        trp_buffer_format(&variables, "<var name='v%d' type='string' value='x'/><component", frame);
        assert_true(reload_edited(&stage,
                                  frame % 2 ? PROJECT "/Bell.prefab" : PROJECT "/Visitor.prefab",
                                  "<component", variables.data));
        trp_buffer_truncate(&variables,
                            length + strlen(variables.data + length) - strlen("<component"));
        play(&stage, 1);
    }
    trp_buffer_free(&variables);
    finish(&stage, whole_story);
}

TEST(a_waiting_call_goes_on_in_its_edited_graph) {
    Stage stage;
    open_project(&stage);
    trp_scene_load(stage.world, PROJECT "/main.scene");
    play(&stage, 20);
    assert_false(
        reload_edited(&stage, PROJECT "/Bell.prefab", "to=\"say.text\"", "to=\"say.exec\""));
    assert_reported(stage.probe, TRP_BAD_WIRE);
    probe_clear(stage.probe);
    play(&stage, 15);
    assert_true(
        reload_edited(&stage, PROJECT "/Bell.prefab", "dong {n} for {by}", "{by} hears {n}"));
    play(&stage, FRAMES);
    finish(&stage, "InitState.Spawned\ndong 1 for Ann\ndong 2 for Ann\nAnn hears 3\n" GETS_READY
                   "goodbye\n");
}

TEST(features_and_shapes_follow_their_files) {
    Stage stage;
    open_project(&stage);
    trp_scene_load(stage.world, PROJECT "/main.scene");
    play(&stage, 2);
    assert_true(
        reload_edited(&stage, PROJECT "/Bell.prefab", "property=\"key\"", "property=\"pause\""));
    assert_true(reload_edited(&stage, PROJECT "/main.scene", "value=\"2\"", "value=\"0.1\""));
    play(&stage, 1);
    finish(&stage, "InitState.Spawned\n" GETS_READY "goodbye\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_of_version_1_open),
        cmocka_unit_test(saving_and_loading_at_every_frame_tells_the_same_story),
        cmocka_unit_test(reloading_at_every_frame_tells_the_same_story),
        cmocka_unit_test(a_waiting_call_goes_on_in_its_edited_graph),
        cmocka_unit_test(features_and_shapes_follow_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
