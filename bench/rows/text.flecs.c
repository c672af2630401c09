/* Loading and saving a whole flecs world as JSON. */
#include "harness/folder.h"
#include "shared/flecs_nodes.h"

#define FLOATS(member, length) \
    { .name = #member, .type = ecs_id(ecs_f32_t), .count = (length) }

static ecs_world_t *reflected_world(void) {
    ecs_world_t *world = flecs_nodes_world();
    ECS_IMPORT(world, FlecsMeta);
    ecs_struct(world, {.entity = ecs_id(Transform),
                       .members = {FLOATS(position, 3), FLOATS(rotation, 4), FLOATS(scale, 3)}});
    ecs_struct(world, {.entity = ecs_id(Look), .members = {FLOATS(color, 4), FLOATS(region, 4)}});
    ecs_struct(world, {.entity = ecs_id(Link),
                       .members = {FLOATS(offset, 3),
                                   FLOATS(axis, 3),
                                   {.name = "target", .type = ecs_id(ecs_entity_t)}}});
    return world;
}

/* ecs_world_to_json leaves out most children that are in Parent storage. */
static ecs_world_t *built_world(void) {
    ecs_world_t *world = reflected_world();
    for (uint32_t i = 0; i < SCENE_TREES; i++) {
        flecs_nodes_build(world, CHILD_OF_STORAGE, ecs_new(world), i * LARGE_TREE, LARGE_TREE);
    }
    return world;
}

/* By name, since JSON does not keep the order of children. It destroys the world. */
static void check_world(Bench *bench, ecs_world_t *world) {
    uint64_t sum = 0;
    for (uint32_t first = 0; first < SCENE_NODES; first += LARGE_TREE) {
        ecs_entity_t nodes[LARGE_TREE];
        for (uint32_t i = 0; i < LARGE_TREE; i++) {
            NodeName name = node_name(first + i);
            nodes[i] = ecs_lookup_child(world, i ? nodes[node_parent(i)] : 0, name.text);
            BENCH_REQUIRE(nodes[i] != 0);
        }
        sum += flecs_nodes_checksum(world, nodes, LARGE_TREE);
    }
    bench_expect(bench, sum, scene_checksum());
    ecs_fini(world);
}

static void time_load(Bench *bench) {
    ecs_world_t *world = built_world();
    char *text = ecs_world_to_json(world, NULL);
    ecs_fini(world);
    while (bench_next_pass(bench)) {
        world = reflected_world();
        bench_start(bench);
        BENCH_REQUIRE(ecs_world_from_json(world, text, NULL) != NULL);
        bench_stop(bench, SCENE_NODES);
        check_world(bench, world);
    }
    ecs_os_free(text);
}

static void write_file(void) {
    char *text = ecs_world_to_json(built_world(), NULL);
    bench_write_file("bench.json", text, strlen(text));
}

static void time_first_load(Bench *bench) {
    bench_enter_folder();
    bench_prepare_apart(write_file);
    bench_start(bench);
    ecs_world_t *world = reflected_world();
    BENCH_REQUIRE(ecs_world_from_json_file(world, "bench.json", NULL) != NULL);
    bench_report_first(bench, SCENE_NODES);
    check_world(bench, world);
}

static void time_save(Bench *bench) {
    ecs_world_t *world = built_world();
    char *text = NULL;
    while (bench_next_pass(bench)) {
        ecs_os_free(text);
        bench_start(bench);
        text = ecs_world_to_json(world, NULL);
        bench_stop(bench, SCENE_NODES);
    }
    ecs_fini(world);
    world = reflected_world();
    BENCH_REQUIRE(ecs_world_from_json(world, text, NULL) != NULL);
    check_world(bench, world);
    ecs_os_free(text);
}

BENCH_SIDES({"load", time_load, BENCH_PEER}, {"pack_load", time_load, BENCH_PEER},
            {"first_load", time_first_load, BENCH_PEER},
            {"first_pack_load", time_first_load, BENCH_PEER}, {"save", time_save, BENCH_PEER});
