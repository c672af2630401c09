/* The scratch project of the manual's tests. */
#include "stage.h"

#include <unistd.h>

void stage_open(Stage *stage) {
    *stage = (Stage){.scratch = scratch_create()};
    assert_int_equal(chdir(stage->scratch.folder), 0);
    scratch_write(&stage->scratch, "troupe.xml", "<project/>");
    scratch_write(&stage->scratch, "main.scene", "<scene/>");
    stage->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&stage->probe), probe_log(&stage->probe)});
}

void stage_copy(Stage *stage, const char *sample, const char *path) {
    TrpBuffer source = {0}, text = {0};
    trp_path_join(&source, SAMPLES_FOLDER, sample);
    assert_true(trp_file_read(trp_buffer_text(&source), &text, NULL));
    scratch_write(&stage->scratch, path, trp_buffer_text(&text));
    trp_buffer_free(&source);
    trp_buffer_free(&text);
}

TrpWorld *stage_play(Stage *stage) {
    bool sound =
        trp_project_open(stage->registry, ".", NULL) && trp_project_check(stage->registry, NULL);
    assert_quiet(&stage->probe);
    assert_true(sound);
    stage->world = trp_world_create(stage->registry, NULL);
    assert_non_null(trp_scene_load(stage->world, "main.scene"));
    return stage->world;
}

void stage_close(Stage *stage) {
    trp_world_destroy(stage->world);
    trp_registry_destroy(stage->registry);
    assert_int_equal(chdir(".."), 0);
    scratch_remove(&stage->scratch);
    assert_quiet(&stage->probe);
    assert_int_equal(stage->probe.bytes, 0);
}
