/* Outlines and changed tiles, through a save, a patch and a reload. */
#include "project/stage.h"

#include <string.h>

/* One row of cells: '?' is empty, and '@' the palette's tile. The last fills the chunk. */
#define LEVEL(tilesets, gid, cells, corner) \
    "<prefab name='Level' extends='Actor'><component id='map' class='TiledMap'>" \
    "<set name='tile_width' value='10'/><set name='tile_height' value='10'/>" \
    "<set name='tilesets'>" tilesets "</set></component>" \
    "<actor id='walls' class='Actor'><component id='layer' class='TiledTileLayer'>" \
    "<set name='width' value='8'/><set name='height' value='1'/>" \
    "<set name='palette'><item value='" gid "'/></set>" \
    "<set name='chunks'><item><set name='cells' value='" cells "'/></item></set></component>" \
    "<component id='tiles' class='TileShape'><set name='solid' value='true'/></component></actor>" \
    "<actor id='rock' class='Actor'><set name='position' value='0 0 50'/>" \
    "<component id='outline' class='PolygonShape'><set name='points'><item value='0 0'/>" \
    "<item value='0 10'/><item value='" corner " 5'/></set></component></actor></prefab>"
#define TILESET(name, first) \
    "<item><set name='name' value='" name "'/><set name='first_gid' value='" first "'/></item>"

static const char level[] = LEVEL(TILESET("stone", "1"), "1", "@@?@?", "10");
/* A tileset comes before the old one, a wall moves, and the rock grows. */
static const char patched[] =
    LEVEL(TILESET("grass", "1") TILESET("stone", "101"), "101", "@@??@?", "30");

static const char *row_at(Stage *stage, TrpWorld *world, float z) {
    trp_buffer_truncate(&stage->text, 0);
    for (int x = 0; x < 8; x++) {
        bool is_filled =
            trp_actors_in_sphere(world, trp_vec3((float)x * 10 + 5, 0, z), 0, NULL, NULL, 0);
        trp_buffer_append_text(&stage->text, is_filled ? "#" : ".");
    }
    return trp_buffer_text(&stage->text);
}

static void play(Stage *stage) {
    assert_true(stage_open(stage, NULL) && stage_add(stage, level));
    TrpScene *scene = trp_scene_create(stage->world, "main");
    trp_spawn(scene, trp_class_named(TrpActor, scene, "Level"), NULL);
    assert_string_equal(row_at(stage, stage->world, 5), "##.#....");
    TrpTiledTileLayer *layer = trp_first(TrpTiledTileLayer, stage->world);
    assert_true(trp_set_tile(layer, 0, 0, (TrpTiledTile){0}));
    assert_true(trp_set_tile(layer, 6, 0, (TrpTiledTile){3, .flip_diagonal = true}));
    assert_string_equal(row_at(stage, stage->world, 5), ".#.#..#.");
    assert_string_equal(row_at(stage, stage->world, 55), "#.......");
}

static void expect_patch_under_changes(Stage *stage, TrpWorld *world) {
    assert_string_equal(row_at(stage, world, 5), ".#..#.#.");
    assert_string_equal(row_at(stage, world, 55), "###.....");
    TrpTiledTile tile = trp_tile_at(trp_first(TrpTiledTileLayer, world), 6, 0);
    assert_true(tile.gid == 103 && tile.flip_diagonal);
    assert_quiet(stage->probe);
}

TEST(a_save_keeps_only_the_changed_tiles_and_a_patch_reaches_the_rest) {
    Stage stage, later;
    TrpBuffer save = {0};
    play(&stage);
    assert_true(trp_world_save_text(stage.world, &save));
    const TrpSource source = {"save", trp_buffer_text(&save), 0};
    assert_true(!strstr(trp_buffer_text(&save), "chunks") &&
                !strstr(trp_buffer_text(&save), "palette"));
    TrpWorld *same = trp_world_load_source(stage.registry, source, NULL);
    assert_string_equal(row_at(&stage, same, 5), ".#.#..#.");
    assert_int_equal(trp_world_hash(same), trp_world_hash(stage.world));
    trp_world_destroy(same);

    assert_true(stage_open(&later, NULL) && stage_add(&later, patched));
    TrpWorld *world = trp_world_load_source(later.registry, source, NULL);
    expect_patch_under_changes(&later, world);
    trp_world_destroy(world);
    trp_buffer_free(&save);
    stage_close(&later);
    stage_close(&stage);
}

TEST(a_reload_does_the_same) {
    Stage stage;
    play(&stage);
    assert_true(trp_project_reload_sources(stage.registry, &(TrpSource){"0", patched, 0}, 1));
    expect_patch_under_changes(&stage, stage.world);
    stage_close(&stage);
}

TEST(points_and_responses_that_play_has_set_are_saved_and_outlast_a_reload) {
    Stage stage;
    TrpBuffer save = {0};
    play(&stage);
    TrpPolygonShape *rock = trp_first(TrpPolygonShape, stage.world);
    trp_shape_set_points(rock, (TrpVec2[]){{40, 0}, {60, 0}, {60, 10}, {40, 10}}, 4);
    trp_shape_set_overlaps(rock, 6);
    assert_true(trp_project_reload_sources(stage.registry, &(TrpSource){"0", patched, 0}, 1));
    assert_true(trp_world_save_text(stage.world, &save));
    TrpWorld *world =
        trp_world_load_source(stage.registry, (TrpSource){"save", trp_buffer_text(&save), 0}, NULL);
    assert_string_equal(row_at(&stage, world, 55), "....##..");
    assert_int_equal(trp_first(TrpPolygonShape, world)->super.overlaps, 6);
    trp_world_destroy(world);
    trp_buffer_free(&save);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_keeps_only_the_changed_tiles_and_a_patch_reaches_the_rest),
        cmocka_unit_test(a_reload_does_the_same),
        cmocka_unit_test(points_and_responses_that_play_has_set_are_saved_and_outlast_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
