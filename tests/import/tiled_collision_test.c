/* What is drawn in Tiled collides as it is drawn: queries in the loaded world. */
#include "tiled_level.h"

#include <math.h>

static const char wall[] =
    "<prefab name='Wall' extends='Actor'><set name='scale' value='2 1 -4'/>"
    "<component id='bounds' class='BoxShape'><set name='half_extents' value='1 3 1'/>"
    "<set name='channels' value='4'/></component></prefab>";

static bool is_solid(const Level *level, double x, double y) {
    return trp_actors_in_sphere(level->world, trp_vec3((float)x, 0, (float)y), 0.01f, NULL, NULL,
                                0) != 0;
}

/* Each shape is 40 by 20, and this is how far inside it a point is; negative outside. */
static double depth_in(size_t shape, double x, double y) {
    double box = fmin(fmin(x, 40 - x), fmin(y, 20 - y));
    return shape == 0   ? box
           : shape == 1 ? 10 * (1 - hypot((x - 20) / 20, (y - 10) / 10))
           : shape == 2 ? 10 - hypot(x - fmin(fmax(x, 10), 30), y - 10)
                        : fmin(box, fmax(10 - x, y - 10));
}

TEST(every_outline_holds_on_every_orientation) {
    static const char *const shapes[] = {"", "<ellipse/>", "<capsule/>",
                                         "<polygon points='0,0 10,0 10,10 40,10 40,20 0,20'/>"};
    static const struct {
        const char *settings;
        double xx, xy, yx, yy, left; /* where the map's axes and its origin are on the screen */
    } maps[] = {{"orientation='orthogonal'", 1, 0, 0, 1, 0},
                {"orientation='isometric'", 1, 0.5, -1, 0.5, 48},
                {"orientation='oblique' skewx='8' skewy='4'", 1, 0.125, 0.5, 1, 0},
                {"orientation='staggered'", 1, 0, 0, 1, 0},
                {"orientation='hexagonal' hexsidelength='8'", 1, 0, 0, 1, 0}};
    uint64_t seed = 1;
    for (size_t round = 0; round < 2 * TRP_COUNT(shapes) * TRP_COUNT(maps); round++) {
        size_t shape = round % 4, kind = round / 8;
        bool has_class = round / 4 % 2;
        int degrees = (int)(random_below(&seed, 2) * random_below(&seed, 360));
        TrpBuffer text = {0};
        trp_buffer_format(
            &text,
            "<map %s width='3' height='3' tilewidth='32' tileheight='16'><group offsetx='5'>"
            "<properties><property name='solid' type='bool' "
            "value='true'/></properties><objectgroup>"
            "<object type='%s' x='16' y='8' width='40' height='20' "
            "rotation='%d'>%s</object></objectgroup></group></map>",
            maps[kind].settings, has_class ? "Wall" : "", degrees, shapes[shape]);
        Level level;
        level_start(&level);
        level_declare(&level, wall);
        level_load_quietly(&level, text.data);
        double cosine = cos(degrees * acos(-1) / 180), sine = sin(degrees * acos(-1) / 180);
        for (int i = 0; i < 200; i++) {
            double x = random_between(&seed, -10, 50), y = random_between(&seed, -10, 30),
                   depth = depth_in(shape, x, y);
            double across = x * maps[kind].xx + y * maps[kind].yx,
                   down = x * maps[kind].xy + y * maps[kind].yy;
            double left = 5 + maps[kind].left + 16 * maps[kind].xx + 8 * maps[kind].yx,
                   top = 16 * maps[kind].xy + 8 * maps[kind].yy;
            if (fabs(depth) > 0.25 &&
                is_solid(&level, left + across * cosine - down * sine,
                         top + across * sine + down * cosine) != (depth > 0)) {
                fail_msg("(%g, %g) in %s", x, y, text.data);
            }
        }
        trp_buffer_free(&text);
        level_end(&level);
    }
}

TEST(a_polyline_is_a_thin_wall_of_the_class_height) {
    Level level;
    level_start(&level);
    level_declare(&level, wall);
    level_load_quietly(
        &level, OBJECTS("<object id='1' type='Wall' x='10' y='10'><polyline points='0,0 20,0 "
                        "20,20'/></object><object id='2' x='50' width='9' height='99'/>"));
    assert_false(is_solid(&level, 25, 15));
    assert_false(is_solid(&level, 55, 15));
    assert_near(
        trp_cast_ray(level.world, trp_ray_between(trp_vec3(0, 2, 20), trp_vec3(99, 2, 20)), NULL)
            .point,
        30, 2, 20);
    assert_false(
        trp_cast_ray(level.world, trp_ray_between(trp_vec3(0, 4, 20), trp_vec3(99, 4, 20)), NULL)
            .found);
    level_end(&level);
}

/* Tile 1 has a square at its top left and a post along its right edge. Tile 2 has nothing. */
#define TILESET \
    "<map width='3' height='1' tilewidth='16' tileheight='16'><tileset firstgid='1' " \
    "tilewidth='16' tileheight='16' tilecount='2'>" \
    "<tile id='0'><objectgroup><object width='4' height='4'/><object x='16' y='8' width='8' " \
    "height='2' rotation='90'/></objectgroup></tile></tileset>"

TEST(a_tile_object_collides_by_its_tiles_colliders) {
    static const char *const maps[] = {
        TILESET "<objectgroup><object id='1' gid='2147483649' y='48' width='32' "
                "height='48'/></objectgroup></map>",
        TILESET "<objectgroup><object id='1' type='Wall' gid='2147483649' y='48' width='32' "
                "height='48'/></objectgroup></map>"};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        Level level;
        level_start(&level);
        level_declare(&level, wall);
        level_load_quietly(&level, maps[i]);
        assert_true(is_solid(&level, 25, 11) && is_solid(&level, 3, 25) && is_solid(&level, 1, 47));
        assert_false(is_solid(&level, 23, 11) || is_solid(&level, 25, 13) ||
                     is_solid(&level, 5, 25) || is_solid(&level, 3, 23));
        assert_int_equal(trp_actors_in_sphere(level.world, trp_vec3(3, 0, 25), 0.1f,
                                              &(TrpFilter){.channels = 4}, NULL, 0),
                         i);
        level_end(&level);
    }
}

#define LAYER(properties, cells) \
    TILESET "<layer id='1' width='3' height='1'><properties>" properties \
            "</properties><data encoding='csv'>" cells "</data></layer></map>"
#define SOLID(value) "<property name='solid' type='bool' value='" value "'/>"

TEST(a_layer_collides_if_its_tiles_have_colliders_or_it_is_solid) {
    static const struct {
        const char *map;
        bool has_shape, collides, fills;
    } cases[] = {{LAYER("", "1073741825,2,0"), true, true, false},
                 {LAYER(SOLID("true"), "1073741825,2,0"), true, true, true},
                 {LAYER(SOLID("false"), "1073741825,2,0"), false, false, false},
                 {LAYER("", "2,2,0"), true, false, false}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Level level;
        level_start(&level);
        level_load_quietly(&level, cases[i].map);
        assert_int_equal(trp_find(level.root, "l1-shape") != NULL, cases[i].has_shape);
        assert_int_equal(is_solid(&level, 2, 14), cases[i].collides);
        assert_int_equal(is_solid(&level, 15, 2), cases[i].collides);
        assert_int_equal(is_solid(&level, 24, 8), cases[i].fills);
        assert_false(is_solid(&level, 2, 2) || is_solid(&level, 40, 8));
        level_end(&level);
    }
}

#define SET(name, value) "<property name='" name "' value='" value "'/>"
#define PROPERTIES(list) "<properties>" list "</properties>"
#define CELL(id, list) \
    "<layer id='" id \
    "' width='1' height='1'>" PROPERTIES(list) "<data encoding='csv'>2</data></layer>"
#define BOX(id, type, list) \
    "<object id='" id "' type='" type "' width='8' height='8'>" PROPERTIES(list) "</object>"

TEST(channels_come_from_a_part_or_from_the_nearest_around_it) {
    enum { WALLS = 1, WATER = 2, OF_THE_CLASS = 4 };
    /* clang-format off */
    static const char map[] =
        TILESET "<group id='1'>"
        PROPERTIES(SOLID("true") SET("channels", "Water") SET("ignores", "Walls, Water"))
        CELL("2", "") CELL("3", SET("channels", "Walls") SET("overlaps", "8"))
        CELL("4", SET("channels", "Wter"))
        "<objectgroup id='5'>" BOX("1", "", SET("ignores", "")) BOX("2", "Wall", SET("channels", "?"))
        "</objectgroup></group>" CELL("6", SOLID("true")) "</map>";
    /* clang-format on */
    static const struct {
        const char *id;
        uint32_t channels, ignores, overlaps;
    } shapes[] = {{"l2", WATER, WALLS | WATER, 0}, {"l3", WALLS, WALLS | WATER, 8},
                  {"l4", WATER, WALLS | WATER, 0}, {"o1", WATER, 0, 0},
                  {"o2", OF_THE_CLASS, 0, 0},      {"l6", WALLS, 0, 0}};
    Level level;
    level_start(&level);
    assert_true(trp_declare_channel(level.registry, "Walls", 0));
    assert_true(trp_declare_channel(level.registry, "Water", 1));
    level_declare(&level, wall);
    assert_true(level_load(&level, map));
    assert_contains(assert_reported(&level.probe, TRP_BAD_VALUE)->message, "'Wter'");
    assert_int_equal(level.probe.warnings, 1);
    for (size_t i = 0; i < TRP_COUNT(shapes); i++) {
        const TrpShape *shape = trp_component(TrpShape, level_actor(&level, shapes[i].id));
        assert_non_null(shape);
        assert_int_equal(shape->channels, shapes[i].channels);
        assert_int_equal(shape->ignores, shapes[i].ignores);
        assert_int_equal(shape->overlaps, shapes[i].overlaps);
    }
    level_end(&level);
}

/* The picture is twice as tall as a cell, and the collider is the right half of the diamond that
 * it stands on. */
TEST(an_isometric_tilesets_colliders_are_projected) {
    Level level;
    level_start(&level);
    level_load_quietly(
        &level, "<map orientation='isometric' width='2' height='1' tilewidth='32' tileheight='16'>"
                "<tileset firstgid='1' tilewidth='32' tileheight='32' tilecount='1'><grid "
                "orientation='isometric' width='32' height='16'/>"
                "<tile id='0'><objectgroup><object x='8' width='8' "
                "height='16'/></objectgroup></tile></tileset>"
                "<layer width='2' height='1'><data encoding='csv'>0,1</data></layer>"
                "<objectgroup offsetx='100'><object gid='1' x='32' y='16'/></objectgroup></map>");
    uint64_t seed = 2;
    for (int i = 0; i < 400; i++) {
        double x = random_between(&seed, 8, 40), y = random_between(&seed, -8, 24);
        double depth = fmin(fmin(x - 24, 32 - x), fmin(y, 16 - y));
        if (fabs(depth) > 0.1) {
            assert_int_equal(is_solid(&level, 16 + x - y + i % 2 * 100, (x + y) / 2), depth > 0);
        }
    }
    level_end(&level);
}

TEST(a_faulty_polygon_is_named) {
    static const char *const maps[] = {
        OBJECTS(
            "<object id='7' name='Bow' type='Wall'><polygon points='0,0 9,9 9,0 0,9'/></object>"),
        OBJECTS("<object id='7' name='Bow' type='Wall'><polygon points='0,0 9,9'/></object>"),
        OBJECTS("<object id='7' name='Bow' type='Wall'><polygon/></object>")};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        Probe probe = {0};
        Level level;
        level_start(&level);
        level_declare(&level, wall);
        TrpDocument *prefab =
            trp_import_tiled(scratch_write(&level.scratch, "m.tmx", maps[i]), level.registry,
                             &(TrpImportOptions){.files = probe_file_options(&probe)});
        assert_non_null(prefab);
        assert_contains(assert_reported(&probe, TRP_BAD_SHAPE)->message, "object 7 'Bow'");
        assert_int_equal(probe.count, 1);
        trp_document_free(prefab);
        level_end(&level);
    }
}

TEST(a_games_own_names_do_not_hide_the_shapes_from_an_import) {
    Level level;
    level_start(&level);
    level_declare(
        &level,
        "<prefab name='TileShape' extends='BoxShape'><var name='points' type='int' value='7'/>"
        "<var name='outline' type='string' value='red'/></prefab>");
    level_declare(
        &level,
        "<prefab name='Wall' extends='Actor'><component id='bounds' class='TileShape'/></prefab>");
    level_load_quietly(
        &level,
        TILESET "<layer id='1' width='3' height='1'><data encoding='csv'>1,0,0</data></layer>"
                "<objectgroup id='2'><object id='1' type='Wall' y='50'><polygon points='0,0 20,0 "
                "0,20'/></object></objectgroup></map>");
    assert_true(is_solid(&level, 2, 2) && is_solid(&level, 3, 53) && !is_solid(&level, 18, 68));
    assert_int_equal(trp_read(int, trp_first(TrpBoxShape, level.world), "points"), 7);
    level_end(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_outline_holds_on_every_orientation),
        cmocka_unit_test(a_polyline_is_a_thin_wall_of_the_class_height),
        cmocka_unit_test(a_tile_object_collides_by_its_tiles_colliders),
        cmocka_unit_test(a_layer_collides_if_its_tiles_have_colliders_or_it_is_solid),
        cmocka_unit_test(channels_come_from_a_part_or_from_the_nearest_around_it),
        cmocka_unit_test(an_isometric_tilesets_colliders_are_projected),
        cmocka_unit_test(a_faulty_polygon_is_named),
        cmocka_unit_test(a_games_own_names_do_not_hide_the_shapes_from_an_import),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
