/* What play did to a map, after the map is edited and imported again. */
#include "collision/space.h"
#include "tiled_level.h"

#include <stdio.h>

/* Imports the map over the last import. The first time it spawns the level, and later it reloads.
 */
static void patch(Level *level, const char *name, const char *map) {
    TrpImportOptions options = {probe_file_options(&level->probe),
                                .output = scratch_path(&level->scratch, "Level.prefab")};
    TrpDocument *prefab =
        trp_import_tiled(level_write_json(level, name, map), level->registry, &options);
    assert_true(prefab && trp_import_save(prefab, options.output));
    trp_document_free(prefab);
    TrpSource source = {"Level.prefab", scratch_read(&level->scratch, "Level.prefab"), 0};
    if (level->world) {
        assert_true(trp_project_reload_sources(level->registry, &source, 1));
        return;
    }
    assert_true(trp_project_add(level->registry, &source, 1));
    level->world = trp_world_create(level->registry, NULL);
    level->root = trp_spawn(level->world, trp_class_named(TrpActor, level->world, "Level"),
                            trp_scene_create(level->world, "main"));
}

static TrpWorld *load(Level *level, const TrpBuffer *save) {
    TrpWorld *world =
        trp_world_load_source(level->registry, (TrpSource){"save", save->data, 0}, NULL);
    assert_non_null(world);
    return world;
}

static TrpTiledTileLayer *layer_in(TrpWorld *world) {
    return trp_first(TrpTiledTileLayer, world);
}

static bool is_solid(TrpWorld *world, TrpVec3 point) {
    return trp_actors_in_sphere(world, point, 0.01f, NULL, NULL, 0) != 0;
}

/* Tile 2 has a collider. */
#define ROW(cells) \
    "<map width='2' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' tilewidth='8' " \
    "tileheight='8'><tile id='1'><objectgroup><object width='8' height='8'/></objectgroup></tile>" \
    "</tileset><layer id='1' width='2' height='1'><data encoding='csv'>" cells \
    "</data></layer></map>"

TEST(a_painted_collider_blocks_whatever_else_the_layer_holds) {
    const char *const maps[] = {ROW("0,0"), ROW("1,1"), ROW("2,0")};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        Level level;
        TrpBuffer save = {0};
        TrpVec3 wall = trp_vec3(12, 0, 4);
        level_start(&level);
        patch(&level, "m.tmx", maps[i]);
        assert_true(trp_set_tile(layer_in(level.world), 1, 0, (TrpTiledTile){.gid = 1}));
        assert_false(is_solid(level.world, wall));
        /* A layer that holds no collider is not even in the index. */
        assert_int_equal(trp_space_current(level.world)->vast.root != 0, i == 2);
        assert_true(trp_set_tile(layer_in(level.world), 1, 0, (TrpTiledTile){.gid = 2}));
        assert_true(is_solid(level.world, wall) && trp_world_save_text(level.world, &save));
        patch(&level, "m.tmx", maps[0]);
        TrpWorld *loaded = load(&level, &save);
        assert_true(is_solid(level.world, wall) && is_solid(loaded, wall));
        assert_false(is_solid(loaded, trp_vec3(4, 0, 4)));
        assert_quiet(&level.probe);
        trp_world_destroy(loaded);
        trp_buffer_free(&save);
        level_end(&level);
    }
}

#define SETS(tilesets) "<map>" tilesets "<layer id='1'/></map>"
#define EMBEDDED(first, name, image) \
    "<tileset firstgid='" #first "' name='" name "'><image source='" image "'/></tileset>"
#define LINKED(first, file) "<tileset firstgid='" #first "' source='" file "'/>"

TEST(a_painted_tile_follows_its_tileset) {
    static const struct {
        const char *name_in_file, *map;
        uint32_t gids[2], warnings;
    } steps[] = {
        {"cave", SETS(LINKED(1, "a.tsx") EMBEDDED(11, "cave", "b.png")), {2, 13}, 0},
        {"Cave", SETS(LINKED(1, "a.tsx") EMBEDDED(11, "cave", "b.png")), {2, 13}, 0},
        {"cave", SETS(EMBEDDED(1, "cave", "b.png") LINKED(11, "a.tsx")), {12, 3}, 0},
        {"Mine",
         SETS(EMBEDDED(1, "Sea", "b.png") LINKED(11, "a.tsx") EMBEDDED(21, "cave", "c.png")),
         {12, 3},
         0},
        /* One is gone, for the reload and for the load, and then it is back. */
        {"Mine", SETS(EMBEDDED(1, "Sea", "b.png") EMBEDDED(21, "cave", "c.png")), {0, 3}, 2},
        {"Pit", SETS(EMBEDDED(1, "Sea", "d.png") LINKED(31, "a.tsx")), {32, 3}, 2}};
    Level level;
    TrpBuffer save = {0};
    level_start(&level);
    for (size_t i = 0; i < TRP_COUNT(steps); i++) {
        char text[64];
        snprintf(text, sizeof text, "<tileset name='%s'/>", steps[i].name_in_file);
        scratch_write(&level.scratch, "a.tsx", text);
        patch(&level, "m.tmx", steps[i].map);
        for (int x = 0; x < 2 && (i == 0 || i == 3); x++) { /* also under their new names */
            trp_set_tile(layer_in(level.world), x, 0, (TrpTiledTile){.gid = steps[i].gids[x]});
        }
        assert_true(i || trp_world_save_text(level.world, &save));
        TrpWorld *loaded = load(&level, &save);
        for (int x = 0; x < 2; x++) {
            assert_int_equal(trp_tile_at(layer_in(level.world), x, 0).gid, steps[i].gids[x]);
            assert_int_equal(trp_tile_at(layer_in(loaded), x, 0).gid, steps[i].gids[x]);
        }
        trp_world_destroy(loaded);
        assert_int_equal(level.probe.warnings, steps[i].warnings);
        const char *prefab = scratch_read(&level.scratch, "Level.prefab");
        patch(&level, "m.tmx", steps[i].map);
        assert_string_equal(scratch_read(&level.scratch, "Level.prefab"), prefab);
    }
    assert_contains(assert_reported(&level.probe, TRP_UNKNOWN_ADDRESS)->message, "'cave'");
    trp_buffer_free(&save);
    level_end(&level);
}

/* A map of `width` by `height` cells that shows a fixed pattern, moved by (x, y). */
typedef struct Window {
    int width, height, x, y;
    bool objects_stay;
} Window;

typedef struct Grid {
    const char *settings;
    double column, row; /* how far a shift by one moves what the map stores of an object */
} Grid;

static const Grid grids[] = {{"orientation='orthogonal'", 16, 8},
                             {"orientation='isometric'", 8, 8},
                             {"orientation='oblique' skewx='4'", 16, 8},
                             {"orientation='hexagonal' hexsidelength='4'", 16, 6},
                             {"orientation='staggered'", 16, 4}};

static uint32_t pattern(int x, int y) {
    return x < 0 || y < 0 || x >= 9 || y >= 8 ? 0 : (uint32_t)(x * x * 7 + y * y * y + x * y) % 5;
}

static const char *draw(TrpBuffer *text, const Grid *grid, Window window, int objects) {
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text,
                      "<map %s width='%d' height='%d' tilewidth='16' tileheight='8'><tileset "
                      "firstgid='1'/><layer id='1' width='%d' height='%d'><data encoding='csv'>",
                      grid->settings, window.width, window.height, window.width, window.height);
    for (int i = 0; i < window.width * window.height; i++) {
        trp_buffer_format(text, i ? ",%u" : "%u",
                          pattern(i % window.width - window.x, i / window.width - window.y));
    }
    trp_buffer_append_text(text, "</data></layer><objectgroup id='2'>");
    for (int i = 1, moves = !window.objects_stay; i <= objects; i++) {
        trp_buffer_format(text, "<object id='%d' x='%g' y='%g'/>", i,
                          10.25 * i + moves * window.x * grid->column,
                          20 + moves * window.y * grid->row);
    }
    trp_buffer_append_text(text, "</objectgroup></map>");
    return text->data;
}

static const Window first_window = {9, 8, 0, 0, false};

TEST(resizing_a_map_leaves_its_cells_and_objects_where_they_were) {
    static const Window windows[] = {{11, 8, 2, 0, false},
                                     {50, 44, 39, 36, false},
                                     {50, 47, 39, 36, false},
                                     {8, 6, -1, -2, false},
                                     {9, 8, 0, 0, false}};
    for (size_t round = 0; round < 2 * TRP_COUNT(grids); round++) {
        const Grid *grid = &grids[round / 2];
        int objects = round % 2 ? 3 : 0;
        Level level;
        TrpBuffer text = {0}, save = {0};
        level_start(&level);
        patch(&level, "m.tmx", draw(&text, grid, first_window, objects));
        const char *first = scratch_read(&level.scratch, "Level.prefab");
        TrpVec3 center = trp_cell_center(trp_map_of(layer_in(level.world)), 3, 3);
        TrpVec3 place = objects ? trp_world_position(level_actor(&level, "o2")) : center;
        trp_set_tile(layer_in(level.world), 3, 3, (TrpTiledTile){.gid = 9});
        assert_true(trp_world_save_text(level.world, &save));
        for (size_t i = 0; i < TRP_COUNT(windows); i++) {
            patch(&level, "m.tmx", draw(&text, grid, windows[i], objects));
            TrpWorld *loaded = load(&level, &save);
            const TrpTiledTileLayer *layer = layer_in(loaded);
            for (int cell = 0; cell < 8 * 6; cell++) {
                int x = 1 + cell % 8, y = 2 + cell / 8;
                assert_int_equal(trp_tile_at(layer, x, y).gid,
                                 x == 3 && y == 3 ? 9 : pattern(x, y));
            }
            assert_true(layer->left == -windows[i].x && trp_map_of(layer)->top == -windows[i].y);
            assert_near(trp_cell_center(trp_map_of(layer), 3, 3), center.x, 0, center.z);
            if (objects) {
                assert_near(trp_world_position(level_actor(&level, "o2")), place.x, 0, place.z);
            }
            trp_world_destroy(loaded);
        }
        assert_string_equal(scratch_read(&level.scratch, "Level.prefab"), first);
        assert_int_equal(level.probe.warnings, 0);
        assert_contains(assert_reported(&level.probe, TRP_CONVERTED)->message, "2 columns");
        trp_buffer_free(&text);
        trp_buffer_free(&save);
        level_end(&level);
    }
}

TEST(a_shift_that_cannot_be_followed_is_named) {
    static const struct {
        size_t grid;
        Window window;
        const char *words;
    } cases[] = {{0, {11, 8, 2, 0, true}, "2 columns and 0 rows"},
                 {0, {9, 8, 1, 2, false}, "1 columns and 2 rows"},
                 {4, {9, 9, 0, 1, false}, "even offset"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Level level;
        TrpBuffer text = {0};
        level_start(&level);
        patch(&level, "m.tmx", draw(&text, &grids[cases[i].grid], first_window, 3));
        patch(&level, "m.tmx", draw(&text, &grids[cases[i].grid], cases[i].window, 3));
        assert_contains(assert_reported(&level.probe, TRP_BAD_IMPORT)->message, cases[i].words);
        const TrpTiledTileLayer *layer = layer_in(level.world);
        assert_true(layer->left == 0 && layer->top == 0);
        trp_buffer_free(&text);
        level_end(&level);
    }
}

TEST(a_resized_map_lies_where_its_world_puts_it) {
    Level level;
    TrpBuffer text = {0};
    level_start(&level);
    scratch_write(&level.scratch, "m.tmx", draw(&text, grids, first_window, 2));
    patch(&level, "w.world", "{'maps':[{'fileName':'m.tmx','x':100}]}");
    scratch_write(&level.scratch, "m.tmx", draw(&text, grids, (Window){11, 8, 2, 0, false}, 2));
    patch(&level, "w.world", "{'maps':[{'fileName':'m.tmx','x':100}]}");
    assert_near(trp_world_position(level_actor(&level, "m-o2")), 152.5f, 0, 20);
    patch(&level, "w.world", "{'maps':[{'fileName':'m.tmx','x':68}]}");
    assert_near(trp_world_position(level_actor(&level, "m-o2")), 120.5f, 0, 20);
    assert_int_equal(layer_in(level.world)->left, -2);
    trp_buffer_free(&text);
    level_end(&level);
}

#define STRIP(width, tilesets, cells) \
    "<map width='" #width "' height='1' tilewidth='8' tileheight='8'>" tilesets \
    "<layer id='1' width='" #width "' height='1'><data encoding='csv'>" cells \
    "</data></layer></map>"

static bool import_resized(Probe *probe) {
    const char *const maps[] = {
        STRIP(2, EMBEDDED(1, "a", "a.png") EMBEDDED(9, "b", "b.png"), "1,2"),
        STRIP(3, EMBEDDED(1, "A", "a.png"), "0,1,2")};
    Scratch scratch = scratch_create();
    TrpImportOptions options = {probe_file_options(probe),
                                .output = scratch_path(&scratch, "Level.prefab")};
    bool ok = true;
    for (size_t i = 0; ok && i < TRP_COUNT(maps); i++) {
        TrpDocument *prefab =
            trp_import_tiled(scratch_write(&scratch, "m.tmx", maps[i]), NULL, &options);
        ok = prefab && trp_import_save(prefab, options.output);
        trp_document_free(prefab);
    }
    scratch_remove(&scratch);
    return ok;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(import_resized);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_painted_collider_blocks_whatever_else_the_layer_holds),
        cmocka_unit_test(a_painted_tile_follows_its_tileset),
        cmocka_unit_test(resizing_a_map_leaves_its_cells_and_objects_where_they_were),
        cmocka_unit_test(a_shift_that_cannot_be_followed_is_named),
        cmocka_unit_test(a_resized_map_lies_where_its_world_puts_it),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
