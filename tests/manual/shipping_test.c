/* Runs the samples of shipping.md. */
#include "stage.h"

#include "shipping.inc"

static void write_pack(Stage *stage) {
    scratch_write(&stage->scratch, "troupe.xml", "<project start='main.scene'/>");
    scratch_write(&stage->scratch, "levels/cave.scene",
                  "<scene><actor id='bat' class='Actor'/></scene>");
    TrpRegistry *tool = trp_registry_create(NULL);
    TrpBuffer pack = {0};
    assert_true(trp_project_pack(tool, ".", NULL, &pack));
    scratch_write_bytes(&stage->scratch, "game.pack", pack.data, pack.length);
    trp_buffer_free(&pack);
    trp_registry_destroy(tool);
}

TEST(a_packed_game_streams_its_cave) {
    for (int has_worker = 0; has_worker < 2; has_worker++) {
        Stage stage;
        stage_open(&stage);
        write_pack(&stage);
        TrpWorld *world = stage.world = start_game(stage.registry);
        if (has_worker) {
            TrpSceneRead *read = trp_scene_read_create(stage.registry, "levels/cave.scene");
            read_on_a_worker(read);
            when_the_worker_is_done(world, read);
        } else {
            approach_cave(world);
        }
        assert_int_equal(loading_percent(world), 0);
        while (trp_stream_status(world, "levels/cave.scene").is_streaming) {
            trp_world_tick(world, 0.1f);
        }
        assert_int_equal(loading_percent(world), 100);
        assert_non_null(trp_find(trp_stream_status(world, "levels/cave.scene").scene, "bat"));
        stage_close(&stage);
    }
}

TEST(a_problem_goes_to_the_log_file) {
    FILE *log = tmpfile();
    TrpRegistry *registry = create_registry(log);
    assert_null(start_game(registry));
    trp_registry_destroy(registry);
    char line[256] = "";
    rewind(log);
    assert_non_null(fgets(line, sizeof line, log));
    assert_contains(line, "read-failed: ");
    fclose(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_packed_game_streams_its_cave),
                                       cmocka_unit_test(a_problem_goes_to_the_log_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
