/* Loading a scene from text in memory, and writing one to text. */
#include "harness/folder.h"
#include "shared/nodes.h"

static TrpScene *load(TrpWorld *world, const TrpBuffer *text) {
    return trp_scene_load_source(world, (TrpSource){"bench.scene", text->data, text->length});
}

static void time_load(Bench *bench) {
    TrpBuffer text = nodes_scene_text();
    while (bench_next_pass(bench)) {
        TrpWorld *world = nodes_stage_create();
        bench_start(bench);
        TrpScene *scene = load(world, &text);
        bench_stop(bench, SCENE_NODES);
        BENCH_REQUIRE(nodes_begun() == SCENE_NODES);
        bench_expect(bench, nodes_checksum(scene, LARGE_TREE), scene_checksum());
        stage_destroy(world);
    }
    trp_buffer_free(&text);
}

/* What a player waits for: from a file, in a process that has done nothing else. */
static void time_first_load(Bench *bench) {
    bench_enter_folder();
    bench_prepare_apart(nodes_write_scene_file);
    bench_start(bench);
    TrpScene *scene = trp_scene_load(nodes_stage_create(), "bench.scene");
    bench_report_first(bench, SCENE_NODES);
    bench_expect(bench, nodes_checksum(scene, LARGE_TREE), scene_checksum());
}

/* The text is checked by loading it into another world. It destroys the scene's own. */
static void time_writing(Bench *bench, const TrpScene *scene) {
    TrpBuffer text = {0};
    while (bench_next_pass(bench)) {
        trp_buffer_free(&text);
        bench_start(bench);
        nodes_write(scene, &text);
        bench_stop(bench, SCENE_NODES);
    }
    stage_destroy(trp_world(scene));
    TrpWorld *world = nodes_stage_create();
    bench_expect(bench, nodes_checksum(load(world, &text), LARGE_TREE), scene_checksum());
    stage_destroy(world);
    trp_buffer_free(&text);
}

/* The scene was never loaded, so there is no text to reuse. */
static void time_save(Bench *bench) {
    time_writing(bench, nodes_build_scene(nodes_stage_create()));
}

static void renumber(TrpScene *scene, uint32_t first_number) {
    TRP_EACH_CHILD (TrpActor, root, scene) {
        nodes_assign(root, first_number, LARGE_TREE);
        first_number += LARGE_TREE;
    }
}

static void time_save_after_load(Bench *bench) {
    TrpWorld *world = nodes_stage_create();
    TrpScene *scene = nodes_build_scene(world);
    renumber(scene, SCENE_NODES);
    TrpBuffer text = {0};
    nodes_write(scene, &text);
    trp_destroy(scene);
    scene = load(world, &text);
    trp_buffer_free(&text);
    renumber(scene, 0);
    time_writing(bench, scene);
}

BENCH_SIDES({"load", time_load, BENCH_OURS, "flecs JSON", 1.2},
            {"first_load", time_first_load, BENCH_OURS, "flecs JSON"},
            {"save", time_save, BENCH_OURS, "flecs JSON", 2},
            {"save", time_save_after_load, BENCH_MARK, "loaded, and every float changed"});
