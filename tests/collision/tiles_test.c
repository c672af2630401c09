/* Tile layers as shapes: seams, changes in play, and far cells. */
#include "collision/stage.h"

static const TrpTiledTile wall = {.gid = 1}, none = {0};

static Tiles add_layer(Stage *stage, TrpTiledOrientation orientation) {
    return add_tiles(add_body(stage, "layer", trp_vec3(0, 0, 0)), orientation, 16, 16);
}

static void fill(Tiles tiles, TrpTiledArea area, TrpTiledTile tile) {
    for (int32_t y = area.first.y; y <= area.last.y; y++) {
        for (int32_t x = area.first.x; x <= area.last.x; x++) {
            assert_true(trp_set_tile(tiles.layer, x, y, tile));
        }
    }
}

static TrpShape *add_mover(Stage *stage, uint32_t kind) {
    TrpActor *actor = add_body(stage, "mover", trp_vec3(0, 0, 0));
    kind == 0   ? (void)add_sphere(actor, 4)
    : kind == 1 ? (void)add_capsule(actor, 4, 9)
    : kind == 2
        ? (void)add_box(actor, trp_vec3(4, 4, 4))
        : (void)add_polygon(actor, 4, (TrpVec2[]){{-4, -4}, {4, -4}, {4, 4}, {-4, 4}, {0, 0}}, 5);
    return trp_component(TrpShape, actor);
}

/* The wall's face is z = 0 in the layer, which is turned and far from the origin. Its tiles are
 * boxes and pairs of triangles. Each step should lose its part into the wall, and no more. */
TEST(a_mover_that_is_wedged_in_a_corner_stays_in_the_room) {
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    fill(tiles, (TrpTiledArea){{0, 0}, {20, 0}}, wall);
    fill(tiles, (TrpTiledArea){{0, 0}, {0, 20}}, wall);
    TrpActor *mover = add_body(&stage, "a", trp_vec3(0, 0, 0));
    TrpActor *other = add_body(&stage, "b", trp_vec3(0, 0, 0));
    TrpSphereShape *shape = add_sphere(mover, 11);
    add_sphere(other, 8);
    for (int round = 0; round < 200; round++) {
        trp_set_position(mover, trp_vec3(27.1f, 0, 27.1f));
        float x = random_between(&stage.seed, 34, 41), z = random_between(&stage.seed, 34, 41);
        trp_set_position(other, trp_vec3(x, 0, z));
        trp_slide_level(shape, trp_vec3(0.1f, 0, 0), NULL);
        assert_true(trp_position(mover).x > 16 && trp_position(mover).z > 16);
    }
    stage_close(&stage);
}

TEST(a_mover_never_snags_on_a_seam) {
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    TrpVec2 triangle[] = {{0, 0}, {16, 0}, {0, 16}};
    uint32_t slope = add_tile_with(
        tiles, (TrpTiledCollider){
                   .shape = {TRP_TILED_POLYGON, .points = {.items = triangle, .count = 3}}});
    fill(tiles, (TrpTiledArea){{-5, 0}, {90, 1}}, wall);
    for (int32_t x = 0; x < 90; x += 3) {
        trp_set_tile(tiles.layer, x, 0, (TrpTiledTile){slope, .flip_horizontal = x % 2});
    }
    TrpActor *layer = trp_parent(tiles.layer);
    for (uint32_t round = 0; round < 64; round++) {
        bool is_exact = round < 16; /* corners then meet seams to the last bit */
        TrpVec3 far = random_point(&stage.seed, is_exact ? 0 : 3000);
        trp_set_position(layer, far);
        trp_set_rotation(layer,
                         trp_quat_from_axis(trp_vec3(0, 1, 0),
                                            is_exact ? 0 : random_between(&stage.seed, 0, 7)));
        TrpMatrix place = trp_world_transform(layer), back;
        assert_true(trp_matrix_invert(&place, &back));
        TrpShape *shape = add_mover(&stage, round % 4);
        TrpActor *mover = trp_parent(shape);
        trp_set_rotation(mover, trp_rotation(layer));
        trp_set_position(mover, trp_matrix_point(&place, trp_vec3(4, 0, round / 4 % 2 ? -12 : -4)));
        for (int step = 0; step < 60; step++) {
            float along = is_exact ? 8 : random_between(&stage.seed, 0.1f, 20);
            float into = round / 8 % 2 ? 0 : is_exact ? 8 : random_between(&stage.seed, 0, 9);
            float before = trp_matrix_point(&back, trp_position(mover)).x;
            (step % 2 ? trp_slide_ : trp_slide_level_)(
                shape, trp_matrix_direction(&place, trp_vec3(along, 0, into)), NULL);
            TrpVec3 after = trp_matrix_point(&back, trp_position(mover));
            assert_near(after.x - before, along, 0.05);
            assert_true(after.z < -3.998f);
        }
        trp_destroy(mover);
    }
    stage_close(&stage);
}

TEST(a_ray_at_a_seam_gets_the_normal_of_the_surface) {
    Stage stage;
    stage_open(&stage);
    fill(add_layer(&stage, TRP_TILED_ORTHOGONAL), (TrpTiledArea){{0, 0}, {9, 9}}, wall);
    for (int x = -8; x <= 8; x++) {
        TrpRay ray = {{80.0f + (float)x * 4, 0, -8}, {(float)-x, 0, 2}, 99};
        assert_at(trp_cast_ray(stage.world, ray, NULL).normal, 1e-5, 0, 0, -1);
    }
    stage_close(&stage);
}

TEST(a_mover_inside_a_thick_wall_leaves_by_the_nearest_side) {
    Stage stage;
    stage_open(&stage);
    fill(add_layer(&stage, TRP_TILED_ORTHOGONAL), (TrpTiledArea){{0, 0}, {19, 19}}, wall);
    for (uint32_t kind = 0; kind < 4; kind++) {
        TrpShape *shape = add_mover(&stage, kind);
        trp_set_position(trp_parent(shape), trp_vec3(161, 0, 70));
        assert_true(trp_slide_level(shape, trp_vec3(0, 0, 0), NULL).found);
        assert_at(trp_position(trp_parent(shape)), 0.05, 161, 0, -4);
        /* On top of it, even a little sunk in, it walks freely. */
        float top = kind == 1 ? 40.9f : 35.9f;
        trp_set_position(trp_parent(shape), trp_vec3(20, top, 20));
        assert_false(trp_slide_level(shape, trp_vec3(100, 0, 70), NULL).found);
        assert_at(trp_position(trp_parent(shape)), 1e-4, 120, top, 90);
        trp_destroy(trp_parent(shape));
    }
    stage_close(&stage);
}

TEST(a_changed_tile_counts_at_once_and_in_clones_and_snapshots) {
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    TrpActor *mover = trp_parent(add_mover(&stage, 0));
    trp_set_position(mover, trp_cell_center(tiles.map, -40, 7));
    expect_frame(&stage, "");
    uint64_t hash = trp_world_hash(stage.world);
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);
    assert_true(trp_set_tile(tiles.layer, -40, 7, wall));
    assert_int_not_equal(trp_world_hash(stage.world), hash);
    expect_frame(&stage, "layer+mover mover+layer ");
    trp_set_name(trp_clone(trp_parent(tiles.layer), NULL), "copy");
    assert_true(trp_set_tile(tiles.layer, -40, 7, none));
    assert_int_equal(tiles.layer->changes.count, 0);
    expect_frame(&stage, "layer-mover mover-layer mover+copy copy+mover ");
    assert_true(trp_snapshot_restore(snapshot));
    expect_frame(&stage, "");

    trp_set_tile(tiles.layer, -20, 7, wall);
    trp_set(tiles.map, "tile_width", int32_t, 32);
    expect_frame(&stage, "layer+mover mover+layer ");
    trp_set(tiles.shape, "solid", bool, false);
    expect_frame(&stage, "layer-mover mover-layer ");
    assert_false(trp_set_tile(tiles.layer, 0, 0, (TrpTiledTile){.gid = 1u << 28}));
    assert_reported(stage.probe, TRP_BAD_CALL);
    trp_destroy(tiles.map);
    expect_frame(&stage, "");
    assert_contains(assert_reported(stage.probe, TRP_BAD_SHAPE)->message, "TiledMap");
    probe_clear(stage.probe);
    trp_snapshot_destroy(snapshot);
    stage_close(&stage);
}

TEST(changes_agree_with_a_plain_grid) {
    enum { SIDE = 80 };
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    uint8_t grid[SIDE * SIDE] = {0};
    for (int i = 0; i < 20000; i++) {
        int32_t cell = (int32_t)random_below(&stage.seed, SIDE * SIDE);
        grid[cell] = (uint8_t)random_below(&stage.seed, 4);
        assert_true(trp_set_tile(tiles.layer, cell % SIDE - 40, cell / SIDE - 40,
                                 (TrpTiledTile){grid[cell], .flip_vertical = grid[cell] == 2}));
    }
    for (int32_t cell = 0; cell < SIDE * SIDE; cell++) {
        TrpTiledTile tile = trp_tile_at(tiles.layer, cell % SIDE - 40, cell / SIDE - 40);
        assert_true(tile.gid == grid[cell] && tile.flip_vertical == (tile.gid == 2));
    }
    TrpTiledArea area = trp_tile_area(tiles.layer);
    assert_true(area.first.x == -40 && area.first.y == -40 && area.last.x == 39 &&
                area.last.y == 39);
    stage_close(&stage);
}

TEST(a_ray_crosses_a_vast_empty_layer_in_no_time) {
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    trp_set_tile(tiles.layer, INT32_MIN, INT32_MIN, wall);
    trp_set_tile(tiles.layer, INT32_MAX, INT32_MAX, wall);
    trp_set_tile(tiles.layer, 50000, 0, wall);
    TrpHit hit = trp_cast_ray(stage.world, (TrpRay){{8, 0, 8}, {1, 0, 0}, INFINITY}, NULL);
    assert_near(hit.distance, 799992, 1);
    assert_false(trp_cast_ray(stage.world, (TrpRay){{8, 0, 8}, {1, 0, -1}, INFINITY}, NULL).found);
    assert_int_equal(trp_actors_in_sphere(stage.world, trp_vec3(0, 0, 9e8f), 8e8f, NULL, NULL, 0),
                     0);
    stage_close(&stage);
}

TEST(the_cell_at_a_point_is_the_one_that_fills_it) {
    for (int form = 0; form < 20; form++) {
        Stage stage;
        stage_open(&stage);
        Tiles tiles = add_layer(&stage, (TrpTiledOrientation)(form % 5));
        tiles.map->hex_side_length = tiles.map->skew_x = tiles.map->height = 6;
        tiles.map->stagger_x = form / 5 % 2;
        tiles.map->stagger_even = form / 10;
        for (int i = 0; i < 100; i++) {
            TrpVec3 point = random_point(&stage.seed, 30);
            TrpTiledCell cell = trp_cell_at(tiles.map, point);
            trp_set_tile(tiles.layer, cell.x, cell.y, wall);
            assert_int_equal(trp_actors_in_sphere(stage.world, point, 0, NULL, NULL, 0), 1);
            trp_set_tile(tiles.layer, cell.x, cell.y, none);
        }
        stage_close(&stage);
    }
}

TEST(a_picture_that_is_fitted_to_the_grid_takes_its_colliders_along) {
    Stage stage;
    stage_open(&stage);
    Tiles tiles = add_layer(&stage, TRP_TILED_ORTHOGONAL);
    TrpTiledTileset *tileset = tiles.map->tilesets.items;
    tileset->tile_width = 64;
    tileset->tile_height = 32;
    uint32_t gid = add_tile_with(
        tiles,
        (TrpTiledCollider){.shape = {TRP_TILED_ELLIPSE, .center = {32, 16}, .size = {64, 32}}});
    trp_set_tile(tiles.layer, 0, 0, (TrpTiledTile){.gid = gid});
    const TrpPropertyEntry extras[] = {
        {TRP_STRING("tilerendersize"), .text = TRP_STRING("grid")},
        {TRP_STRING("fillmode"), .text = TRP_STRING("preserve-aspect-fit")}};
    for (size_t i = 0; i < 2; i++) {
        trp_array_push(tiles.map, &tileset->extras, extras[i]);
        trp_shape_changed(tiles.shape);
        TrpHit hit = trp_cast_ray(stage.world, (TrpRay){{8, 0, -20}, {0, 0, 1}, 99}, NULL);
        assert_near(hit.point.z, i ? 4 : 0, 1e-4);
    }
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mover_that_is_wedged_in_a_corner_stays_in_the_room),
        cmocka_unit_test(a_mover_never_snags_on_a_seam),
        cmocka_unit_test(a_ray_at_a_seam_gets_the_normal_of_the_surface),
        cmocka_unit_test(a_mover_inside_a_thick_wall_leaves_by_the_nearest_side),
        cmocka_unit_test(a_changed_tile_counts_at_once_and_in_clones_and_snapshots),
        cmocka_unit_test(changes_agree_with_a_plain_grid),
        cmocka_unit_test(a_ray_crosses_a_vast_empty_layer_in_no_time),
        cmocka_unit_test(the_cell_at_a_point_is_the_one_that_fills_it),
        cmocka_unit_test(a_picture_that_is_fitted_to_the_grid_takes_its_colliders_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
