/* 10,000 spheres slide about a cave of 512 by 512 cells, along whatever they meet. A frame
 * is their slides and a whole trp_world_tick. The peer has one box for each solid tile. */
#include "shared/stage.h"

#include <stdlib.h>

enum { SIDE = 512, CELL = 16, CHUNK = 32, SPHERES = 10000, FRAMES = 30 };
enum { WALLS = 1, MOVERS = 2 };

/* The border, and blocks of up to 6 by 6 cells that cover about a quarter of the rest. */
static bool *make_cave(void) {
    bool *solid = bench_allocate((size_t)SIDE * SIDE, sizeof *solid);
    uint64_t state = 1;
    for (int block = 0; block < 6000; block++) {
        uint64_t bits = bench_random(&state);
        uint64_t left = bits % SIDE, top = bits / SIDE % SIDE;
        uint64_t width = (bits >> 20) % 6 + 1, height = (bits >> 40) % 6 + 1;
        for (uint64_t i = 0; i < width * height; i++) {
            solid[(top + i / width) % SIDE * SIDE + (left + i % width) % SIDE] = true;
        }
    }
    for (size_t i = 0; i < SIDE; i++) {
        solid[i] = solid[i * SIDE] = solid[i * SIDE + SIDE - 1] = true;
        solid[(size_t)(SIDE - 1) * SIDE + i] = true;
    }
    return solid;
}

static TrpVec3 middle_of(uint32_t cell) {
    uint32_t column = cell % SIDE, row = cell / SIDE;
    return trp_vec3(((float)column + 0.5f) * CELL, 0, ((float)row + 0.5f) * CELL);
}

static void add_boxes(TrpWorld *world, const bool *solid) {
    TrpActor *walls = trp_spawn(world, trp_class(TrpActor, world), NULL);
    for (uint32_t cell = 0; cell < SIDE * SIDE; cell++) {
        if (solid[cell]) {
            TrpBoxShape *box = trp_spawn(world, trp_class(TrpBoxShape, world), walls);
            trp_box_set_half_extents(box, trp_vec3(CELL / 2.0f, 32, CELL / 2.0f));
            trp_shape_set_offset(box, middle_of(cell));
            trp_shape_set_channels(box, WALLS, WALLS);
        }
    }
}

/* As an import writes it: one character for each cell, and a tile with a rectangle on it. */
static void add_layer(TrpWorld *world, const bool *solid) {
    TrpActor *walls = trp_spawn(world, trp_class(TrpActor, world), NULL);
    TrpTiledMap *map = trp_spawn(world, trp_class(TrpTiledMap, world), walls);
    TrpTiledTileLayer *layer = trp_spawn(world, trp_class(TrpTiledTileLayer, world), walls);
    TrpTiledCollider square = {
        .shape = {.center = {CELL / 2.0f, CELL / 2.0f}, .size = {CELL, CELL}}};
    TrpTiledTileInfo tile = {.colliders = {.items = &square, .count = 1}};
    map->tile_width = map->tile_height = CELL;
    layer->width = layer->height = SIDE;
    trp_array_push(map, &map->tilesets,
                   {.first_gid = 1,
                    .tile_width = CELL,
                    .tile_height = CELL,
                    .tiles = {.items = &tile, .count = 1}});
    trp_array_push(layer, &layer->palette, 1);
    for (int32_t chunk = 0; chunk < SIDE * SIDE / (CHUNK * CHUNK); chunk++) {
        char cells[CHUNK * CHUNK + 1] = {0};
        int32_t x = chunk % (SIDE / CHUNK), y = chunk / (SIDE / CHUNK);
        for (int32_t i = 0; i < CHUNK * CHUNK; i++) {
            cells[i] = solid[(y * CHUNK + i / CHUNK) * SIDE + x * CHUNK + i % CHUNK] ? '@' : '?';
        }
        trp_array_push(layer, &layer->chunks, {x, y, {cells, CHUNK * CHUNK}});
    }
    trp_shape_set_channels(trp_spawn(world, trp_class(TrpTileShape, world), walls), WALLS, WALLS);
}

typedef struct Mover {
    TrpSphereShape *shape;
    TrpVec3 start, step;
} Mover;

static Mover *add_movers(TrpWorld *world, const bool *solid) {
    Mover *movers = bench_allocate(SPHERES, sizeof *movers);
    uint64_t state = 2;
    for (Mover *mover = movers; mover < movers + SPHERES;) {
        uint32_t cell = (uint32_t)(bench_random(&state) % ((size_t)SIDE * SIDE));
        float angle = bench_random_float(&state) * 6.2831853f;
        if (!solid[cell]) {
            TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
            *mover = (Mover){trp_spawn(world, trp_class(TrpSphereShape, world), actor),
                             middle_of(cell),
                             {1.5f * trp_cos(angle), 0, 1.5f * trp_sin(angle)}};
            trp_sphere_set_radius(mover->shape, 7);
            trp_shape_set_channels(mover->shape, MOVERS, MOVERS);
            mover++;
        }
    }
    return movers;
}

/* The checksum is how many slides were blocked. */
static void time_slides(Bench *bench, void (*add_walls)(TrpWorld *world, const bool *solid)) {
    TrpWorld *world = stage_create();
    BENCH_REQUIRE(trp_register_collision(trp_registry(world)) &&
                  trp_register_tiled(trp_registry(world)));
    bool *solid = make_cave();
    add_walls(world, solid);
    Mover *movers = add_movers(world, solid);
    while (bench_next_pass(bench)) {
        uint64_t blocked = 0;
        for (Mover *mover = movers; mover < movers + SPHERES; mover++) {
            trp_set_position(trp_parent(mover->shape), mover->start);
        }
        trp_world_tick(world, 0);
        bench_start(bench);
        for (int frame = 0; frame < FRAMES; frame++) {
            for (Mover *mover = movers; mover < movers + SPHERES; mover++) {
                blocked +=
                    trp_slide_level(mover->shape, mover->step, &(TrpFilter){.channels = WALLS})
                        .found;
            }
            trp_world_tick(world, 1.0f / 60);
        }
        bench_stop(bench, (size_t)SPHERES * FRAMES);
        bench_checksum(bench, blocked);
    }
    free(movers);
    free(solid);
    stage_destroy(world);
}

static void time_layer(Bench *bench) {
    time_slides(bench, add_layer);
}

static void time_boxes(Bench *bench) {
    time_slides(bench, add_boxes);
}

BENCH_SIDES({"tile_slide", time_layer, BENCH_OURS, "a box for each tile", 2},
            {"tile_slide", time_boxes, BENCH_BASELINE});
