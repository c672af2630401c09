#include "collision/stage.h"

static void hear(TrpObject *self, TrpActor *other, bool begins) {
    Stage *stage = trp_world_user(trp_world(self));
    assert_non_null(trp_cast(TrpActor, other));
    trp_buffer_format(&stage->heard, "%s%c%s ", trp_name(self), begins ? '+' : '-',
                      trp_name(other));
    if (stage->react && trp_is_a(Body, self)) {
        stage->react(stage, trp_cast(TrpActor, self), other, begins);
    }
}

static void hear_hit(TrpObject *self, const TrpHit *hit) {
    Stage *stage = trp_world_user(trp_world(self));
    if (stage->react_to_hit) {
        trp_buffer_format(&stage->heard, "%s!%s ", trp_name(self),
                          trp_name(trp_get(self, hit->actor)));
        stage->react_to_hit(stage, self, hit);
    }
}

#define DEFINE_LISTENER(T) \
    static void T##_begin(T *self, TrpActor *other) { \
        hear(trp_up(TrpObject, self), other, true); \
    } \
    static void T##_end(T *self, TrpActor *other) { \
        hear(trp_up(TrpObject, self), other, false); \
    } \
    static void T##_hit(T *self, const TrpHit *hit) { \
        hear_hit(trp_up(TrpObject, self), hit); \
    } \
    TRP_DEFINE(T, .begin_overlap = T##_begin, .end_overlap = T##_end, .hit = T##_hit)

DEFINE_LISTENER(Body);
DEFINE_LISTENER(Ear);

bool stage_try_open(Stage *stage, Probe *probe) {
    *stage = (Stage){.probe = probe};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    if (registry && trp_register_collision(registry) && trp_register(Body, registry) &&
        trp_register(Ear, registry) && trp_register_tiled(registry)) {
        stage->world = trp_world_create(registry, &(TrpWorldOptions){.user = stage});
    }
    if (!stage->world) {
        trp_registry_destroy(registry);
    }
    return stage->world && trp_scene_create(stage->world, "main");
}

void stage_open(Stage *stage) {
    assert_true(stage_try_open(stage, &stage->own_probe));
}

void stage_close(Stage *stage) {
    stage->react = NULL;
    if (stage->world) {
        TrpRegistry *registry = trp_registry(stage->world);
        trp_world_destroy(stage->world);
        trp_registry_destroy(registry);
    }
    trp_buffer_free(&stage->heard);
    assert_quiet(&stage->own_probe);
    assert_int_equal(stage->own_probe.bytes, 0);
}

void expect_heard(Stage *stage, const char *events) {
    assert_string_equal(trp_buffer_text(&stage->heard), events);
    trp_buffer_truncate(&stage->heard, 0);
}

void expect_frame(Stage *stage, const char *events) {
    trp_world_tick(stage->world, 0.1f);
    expect_heard(stage, events);
}

TrpActor *add_body(Stage *stage, const char *name, TrpVec3 position) {
    Body *body = trp_spawn(stage->world, trp_class(Body, stage->world), NULL);
    trp_set_name(body, name);
    trp_set_position(body, position);
    return trp_up(TrpActor, body);
}

TrpSphereShape *add_sphere(TrpActor *actor, float radius) {
    return trp_spawn_with(actor, trp_class(TrpSphereShape, actor), actor,
                          TRP_VALUE("radius", float, radius));
}

TrpBoxShape *add_box(TrpActor *actor, TrpVec3 half_extents) {
    TrpBoxShape *box = trp_spawn(actor, trp_class(TrpBoxShape, actor), actor);
    trp_box_set_half_extents(box, half_extents);
    return box;
}

TrpCapsuleShape *add_capsule(TrpActor *actor, float radius, float half_height) {
    TrpCapsuleShape *capsule = trp_spawn(actor, trp_class(TrpCapsuleShape, actor), actor);
    trp_capsule_set_size(capsule, radius, half_height);
    return capsule;
}

TrpPolygonShape *add_polygon(TrpActor *actor, float half_height, const TrpVec2 *points,
                             size_t count) {
    TrpPolygonShape *polygon = trp_spawn_with(actor, trp_class(TrpPolygonShape, actor), actor,
                                              TRP_VALUE("half_height", float, half_height));
    trp_shape_set_points(polygon, points, count);
    return polygon;
}

Tiles add_tiles(TrpActor *actor, TrpTiledOrientation orientation, int32_t width, int32_t height) {
    Tiles tiles = {.map = trp_spawn(actor, trp_class(TrpTiledMap, actor), actor)};
    tiles.layer = trp_spawn(actor, trp_class(TrpTiledTileLayer, actor), actor);
    tiles.shape = trp_spawn_with(actor, trp_class(TrpTileShape, actor), actor,
                                 TRP_VALUE("solid", bool, true));
    if (tiles.map) {
        tiles.map->orientation = orientation;
        tiles.map->tile_width = width;
        tiles.map->tile_height = height;
        trp_array_push(tiles.map, &tiles.map->tilesets,
                       {.first_gid = 1, .tile_width = width, .tile_height = height});
    }
    return tiles;
}

uint32_t add_tile_with(Tiles tiles, TrpTiledCollider collider) {
    TrpTiledTileset *tileset = tiles.map->tilesets.items;
    TrpTiledTileInfo tile = {.id = (int32_t)tileset->tiles.count + 1,
                             .colliders = {.items = &collider, .count = 1}};
    return trp_array_push(tiles.map, &tileset->tiles, tile) ? (uint32_t)tile.id + 1 : 0;
}

TrpActor *add_ball(Stage *stage, const char *name, float x) {
    TrpActor *actor = add_body(stage, name, trp_vec3(x, 0, 0));
    add_sphere(actor, 1);
    return actor;
}

TrpVec3 random_point(uint64_t *seed, float reach) {
    TrpVec3 point;
    point.x = random_between(seed, -reach, reach);
    point.y = random_between(seed, -reach, reach);
    point.z = random_between(seed, -reach, reach);
    return point;
}

TrpQuat random_rotation(uint64_t *seed) {
    static const TrpVec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool square = random_below(seed, 3) == 0;
    TrpVec3 axis = square ? axes[random_below(seed, 3)] : random_point(seed, 1);
    float quarters = square ? (float)random_below(seed, 4) : random_between(seed, 0, 4);
    return trp_quat_from_axis(axis, quarters * 1.57079633f);
}

TrpActor *add_random_body(Stage *stage, float reach) {
    TrpActor *actor = add_body(stage, "", random_point(&stage->seed, reach));
    trp_set_rotation(actor, random_rotation(&stage->seed));
    TrpVec3 size = trp_vec3_add(random_point(&stage->seed, 0.7f), trp_vec3(0.8f, 0.8f, 0.8f));
    uint32_t kind = random_below(&stage->seed, 3);
    if (kind == 0) {
        add_sphere(actor, size.x);
    } else if (kind == 1) {
        add_box(actor, size);
    } else {
        add_capsule(actor, size.x / 2, size.x / 2 + size.y);
    }
    return actor;
}
