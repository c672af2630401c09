/* What players and designers wait for: a save game of about 100,000 objects, written and read, per
 * object; loading one actor into that world; and starting a project of 5,000 prefabs with one
 * instance of each, per prefab. Each is set beside a tenth of its size, so the checksum that they
 * share is how far they are off. */
#include "shared/nodes.h"

#include <stdlib.h>
#include <troupe/save.h>

enum { SAVED_TREES = 130, OBJECTS_OF_A_TREE = 3 * LARGE_TREE, PREFABS = 5000 };

/* Every object was spawned in play and has values of its own, so each needs a whole record. */
static TrpWorld *played_world(uint32_t trees) {
    TrpWorld *world = nodes_stage_create();
    for (uint32_t i = 0; i < trees; i++) {
        nodes_build(world, i * LARGE_TREE, LARGE_TREE);
    }
    return world;
}

static uint64_t world_checksum(TrpWorld *world) {
    BENCH_REQUIRE(world != NULL);
    return nodes_checksum(trp_scene_current(world), LARGE_TREE);
}

static TrpWorld *restore(TrpWorld *beside, const TrpBuffer *text) {
    return trp_world_load_source(trp_registry(beside),
                                 (TrpSource){"bench.save", text->data, text->length}, NULL);
}

static void check_and_destroy(Bench *bench, TrpWorld *restored, TrpWorld *original) {
    bench_expect(bench, world_checksum(restored) - world_checksum(original), 0);
    trp_world_destroy(restored);
}

static void time_save_game(Bench *bench, uint32_t trees) {
    TrpWorld *world = played_world(trees);
    TrpBuffer text = {0};
    while (bench_next_pass(bench)) {
        trp_buffer_free(&text);
        bench_start(bench);
        BENCH_REQUIRE(trp_world_save_text(world, &text));
        bench_stop(bench, (size_t)trees * OBJECTS_OF_A_TREE);
    }
    check_and_destroy(bench, restore(world, &text), world);
    trp_buffer_free(&text);
    stage_destroy(world);
}

static void time_restore(Bench *bench, uint32_t trees) {
    TrpWorld *world = played_world(trees);
    TrpBuffer text = {0};
    BENCH_REQUIRE(trp_world_save_text(world, &text));
    while (bench_next_pass(bench)) {
        bench_start(bench);
        TrpWorld *restored = restore(world, &text);
        bench_stop(bench, (size_t)trees * OBJECTS_OF_A_TREE);
        check_and_destroy(bench, restored, world);
    }
    trp_buffer_free(&text);
    stage_destroy(world);
}

static void time_load_actor(Bench *bench, uint32_t trees) {
    TrpWorld *world = played_world(trees);
    TrpActor *actor = nodes_build(world, 0, SMALL_TREE);
    TrpBuffer bytes = {0};
    size_t objects = trp_world_object_count(world);
    BENCH_REQUIRE(trp_actor_save_bytes(actor, &bytes));
    while (bench_next_pass(bench)) {
        trp_destroy(actor);
        trp_world_flush(world);
        bench_start(bench);
        actor = trp_actor_load_bytes(world, bytes.data, bytes.length, NULL);
        bench_stop(bench, 1);
        bench_expect(bench, trp_world_object_count(world) - objects, 0);
    }
    trp_buffer_free(&bytes);
    stage_destroy(world);
}

static void time_start_up(Bench *bench, uint32_t prefabs) {
    TrpBuffer *texts = bench_allocate(prefabs, sizeof *texts), scene = {0};
    TrpSource *sources = bench_allocate(prefabs, sizeof *sources);
    trp_buffer_append_text(&scene, "<scene>\n");
    for (unsigned i = 0; i < prefabs; i++) {
        nodes_write_kind(&texts[i], i);
        sources[i] = (TrpSource){"bench.prefab", texts[i].data, texts[i].length};
        trp_buffer_format(&scene, "  <actor id=\"a%u\" class=\"Kind%u\"/>\n", i, i);
    }
    trp_buffer_append_text(&scene, "</scene>\n");
    while (bench_next_pass(bench)) {
        TrpWorld *world = nodes_stage_create();
        bench_start(bench);
        BENCH_REQUIRE(trp_project_add(trp_registry(world), sources, prefabs));
        TrpScene *loaded =
            trp_scene_load_source(world, (TrpSource){"bench.scene", scene.data, scene.length});
        bench_stop(bench, prefabs);
        uint64_t sum = 0;
        TRP_EACH_CHILD (TrpActor, actor, loaded) {
            sum += (uint64_t)trp_position(trp_cast(TrpActor, trp_find(actor, "hand"))).z;
        }
        bench_expect(bench, sum - (uint64_t)prefabs * (prefabs - 1) / 2, 0);
        stage_destroy(world);
    }
    for (size_t i = 0; i < prefabs; i++) {
        trp_buffer_free(&texts[i]);
    }
    trp_buffer_free(&scene);
    free(texts);
    free(sources);
}

BENCH_AT_TWO_SIZES(time_save_game, SAVED_TREES)
BENCH_AT_TWO_SIZES(time_restore, SAVED_TREES)
BENCH_AT_TWO_SIZES(time_load_actor, SAVED_TREES)
BENCH_AT_TWO_SIZES(time_start_up, PREFABS)

BENCH_SIDES(BENCH_SCALING("save_game", time_save_game), BENCH_SCALING("restore_game", time_restore),
            BENCH_SCALING("load_actor", time_load_actor), BENCH_SCALING("start_up", time_start_up));
