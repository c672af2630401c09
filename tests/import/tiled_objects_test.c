/* Tiled's objects, layers, templates and tilesets: what they become and where they end up. */
#include "tiled_level.h"

#include <stdio.h>

static TrpVec3 center_of(const Level *level, const char *id) {
    TrpMatrix place = trp_world_transform(level_actor(level, id));
    TrpVec2 center = level_shape(level, id)->center;
    return trp_matrix_point(&place, trp_vec3(center.x, 0, center.y));
}

static void assert_pair(TrpVec2 found, float x, float y) {
    assert_near(trp_vec3(found.x, found.y, 0), x, y, 0);
}

static const char *extra(const TrpPropertyEntries *extras, const char *name) {
    const TrpPropertyEntry *entry = trp_entry_find(extras, name);
    return entry ? trp_text(entry->text) : "(missing)";
}

TEST(every_shape_keeps_its_geometry) {
    Level level;
    level_start(&level);
    level_load_quietly(
        &level,
        OBJECTS("<object id='1' name='A &amp; B' x='10' y='20' width='8' height='4'/>"
                "<object id='2' width='8' height='4'><ellipse/></object>"
                "<object id='3' width='8' height='4'><capsule/></object>"
                "<object id='4' x='1.5' y='-2' visible='0' opacity='0.5'><point/></object>"
                "<object id='5'><polygon points='0,0 10,-4  -2,6.5'/></object>"
                "<object id='6'><polyline points='0,0 3,0'/></object>"
                "<object id='7' width='9' height='3'><text bold='1'> a\nb</text></object>"));
    const char *const ids[] = {"o1", "o2", "o3", "o4", "o5", "o6", "o7"};
    for (size_t kind = 0; kind < TRP_COUNT(ids); kind++) {
        assert_int_equal(level_shape(&level, ids[kind])->kind, kind);
    }
    assert_string_equal(trp_name(level_actor(&level, "o1")), "A & B");
    assert_near(trp_world_position(level_actor(&level, "o1")), 10, 0, 20);
    assert_near(center_of(&level, "o1"), 14, 0, 22);
    assert_pair(level_shape(&level, "o2")->size, 8, 4);
    const TrpTiledObject *point = trp_component(TrpTiledObject, level_actor(&level, "o4"));
    assert_true(!point->visible && point->opacity == 0.5f && trp_is_active(point));
    const TrpTiledShape *polygon = level_shape(&level, "o5");
    assert_int_equal(polygon->points.count, 3);
    assert_pair(polygon->points.items[2], -2, 6.5f);
    assert_pair(polygon->center, 4, 1.25f);
    assert_pair(polygon->size, 12, 10.5f);
    const TrpTiledObject *text = trp_component(TrpTiledObject, level_actor(&level, "o7"));
    assert_string_equal(trp_text(text->shape.text), " a\nb");
    assert_string_equal(extra(&text->extras, "text/bold"), "1");
    level_end(&level);
}

static const char template_map[] =
    "<map width='2' height='2' tilewidth='16' tileheight='16'>"
    "<tileset firstgid='1' tilewidth='16' tileheight='16' tilecount='40'/>"
    "<tileset firstgid='41' source='../art/props.tsx'/>"
    "<layer id='2' width='2' height='1'><data encoding='csv'>1,2</data></layer>"
    "<objectgroup id='1'><properties><property name='a' type='object' value='3'/></properties>"
    "<object id='1' gid='2147483651' x='100' y='50' width='32' height='16' rotation='90'/>"
    "<object id='2' x='100' y='50' width='32' height='16' rotation='90'/>"
    "<object id='3' template='../art/things/barrel.tx' x='8' y='64'/>"
    "<object id='4' template='../art/things/barrel.tx' name='Own' gid='2' width='4' height='6'>"
    " <properties><property name='both' value='object'/></properties></object>"
    "<object id='5' template='../art/things/stray.tx'/>"
    "<object id='6' template='../art/things/stray.tx' width='7'/>"
    "</objectgroup></map>";

static void write_templates(Scratch *scratch) {
    scratch_write(
        scratch, "art/props.tsx",
        "<tileset name='props' tilewidth='16' tileheight='32' tilecount='10'>"
        "<image source='props.png' trans='ff00ff' width='160' height='32'/>"
        "<tile id='4' type='Barrel' probability='0.5'><properties>"
        " <property name='sound' type='file' value='thud.ogg'/>"
        " <property name='both' value='tile'/></properties>"
        " <objectgroup><object id='1' x='2' y='3' width='4' height='6'><ellipse/></object>"
        " </objectgroup><animation><frame tileid='5' duration='80'/></animation></tile>"
        "<wangsets><wangset name='paths'/></wangsets></tileset>");
    scratch_write(scratch, "art/things/barrel.tx",
                  "<template><tileset firstgid='1' source='../props.tsx'/>"
                  "<object name='Barrel' gid='1073741829' visible='0'>"
                  "<properties><property name='both' value='template'/></properties>"
                  "</object></template>");
    scratch_write(scratch, "art/unlisted.tsx",
                  "<tileset name='unlisted' objectalignment='center' tilecount='2'>"
                  "<tileoffset x='1' y='-2'/>"
                  "<tile id='8' x='3' y='4' width='20' height='10'>"
                  "<image source='big.png' width='64' height='64'/></tile></tileset>");
    scratch_write(scratch, "art/things/stray.tx",
                  "<template><tileset firstgid='3' source='../unlisted.tsx'/>"
                  "<object gid='11' width='40' height='30'/></template>");
}

TEST(tiles_are_flipped_anchored_and_translated) {
    Level level;
    level_start(&level);
    write_templates(&level.scratch);
    level_load_quietly(&level, template_map);

    /* A tile hangs above its position and a rectangle below, and both turn clockwise around it. */
    TrpTiledTile tile = level_shape(&level, "o1")->tile;
    assert_true(tile.gid == 3 && tile.flip_horizontal && !tile.flip_vertical);
    assert_near(center_of(&level, "o1"), 108, 0, 66);
    assert_near(center_of(&level, "o2"), 92, 0, 66);

    tile = level_shape(&level, "o3")->tile;
    assert_true(tile.gid == 45 && tile.flip_vertical && !tile.flip_horizontal);
    assert_near(center_of(&level, "o3"), 16, 0, 48);

    const TrpTiledMap *map = trp_component(TrpTiledMap, level.root);
    uint32_t stray = level_shape(&level, "o5")->tile.gid;
    assert_int_equal(stray, 59);
    assert_string_equal(trp_text(trp_tile_info(map, stray)->image.source), "art/big.png");
    assert_near(center_of(&level, "o5"), 2, 0, -6);
    level_end(&level);
}

TEST(an_object_beats_its_template_which_beats_its_tile) {
    Level level;
    level_start(&level);
    write_templates(&level.scratch);
    level_declare(&level, "<prefab name='Barrel' extends='Actor'/>");
    level_load_quietly(&level, template_map);
    TrpActor *plain = level_actor(&level, "o3"), *changed = level_actor(&level, "o4");
    assert_string_equal(trp_name(plain), "Barrel");
    assert_string_equal(trp_class_name(trp_class_of(TrpActor, plain).cls), "Barrel");
    assert_false(trp_component(TrpTiledObject, plain)->visible);
    assert_string_equal(trp_text(trp_component(TrpTiledObject, plain)->template_file),
                        "art/things/barrel.tx");
    assert_string_equal(trp_text(level_entry(&level, "o3", "both")->text), "template");
    assert_string_equal(trp_text(level_entry(&level, "o3", "sound")->text), "art/thud.ogg");

    assert_string_equal(trp_name(changed), "Own");
    assert_string_equal(trp_class_name(trp_class_of(TrpActor, changed).cls), "Actor");
    assert_int_equal(level_shape(&level, "o4")->tile.gid, 2);
    assert_pair(level_shape(&level, "o4")->size, 4, 6);
    assert_string_equal(trp_text(level_entry(&level, "o4", "both")->text), "object");
    assert_null(trp_custom_property(changed, "sound"));
    assert_pair(level_shape(&level, "o6")->size, 40, 30);
    level_end(&level);
}

TEST(a_tileset_keeps_all_that_it_says) {
    Level level;
    level_start(&level);
    write_templates(&level.scratch);
    level_load_quietly(&level, template_map);
    const TrpTiledMap *map = trp_component(TrpTiledMap, level.root);
    const TrpTiledTileset *props = trp_tileset_of(map, 45);
    assert_true(props == trp_tileset_of(map, 41) && props != trp_tileset_of(map, 40));
    assert_null(trp_tileset_of(map, 0));
    assert_null(trp_tile_info(map, 44));
    assert_string_equal(trp_text(props->source), "art/props.tsx");
    assert_string_equal(trp_text(props->image.source), "art/props.png");
    assert_string_equal(extra(&props->extras, "image/trans"), "ff00ff");
    assert_contains(extra(&props->extras, "wangsets"), "<wangset name=\"paths\"/>");
    const TrpTiledTileInfo *barrel = trp_tile_info(map, 45);
    assert_string_equal(trp_text(barrel->class_name), "Barrel");
    assert_string_equal(extra(&barrel->properties, "both"), "tile");
    assert_string_equal(extra(&barrel->extras, "probability"), "0.5");
    assert_true(barrel->frames.count == 1 && barrel->frames.items[0].milliseconds == 80);
    assert_int_equal(barrel->colliders.items[0].shape.kind, TRP_TILED_ELLIPSE);
    assert_pair(barrel->colliders.items[0].position, 2, 3);
    const TrpTiledTileInfo *part = trp_tile_info(map, 59);
    assert_true(part->x == 3 && part->y == 4 && part->width == 20 && part->height == 10);
    level_end(&level);
}

TEST(groups_nest_and_old_maps_get_ids) {
    Level level;
    level_start(&level);
    level_load_quietly(&level,
                       "<!DOCTYPE map SYSTEM 'map.dtd'>" MAP_START
                       "<group id='4' offsetx='10' opacity='0.5' mode='add'>"
                       " <group id='2'/>"
                       " <objectgroup offsety='5'><object x='1'/><object id='7'/></objectgroup>"
                       " <objectgroup id='1'/></group>"
                       "<imagelayer id='3' x='6' y='7' repeaty='1' parallaxx='2'>"
                       " <image source='../sky.png'/></imagelayer></map>");
    const char *const parents[][2] = {{"l4", "."},  {"l2", "l4"}, {"l5", "l4"}, {"o8", "l5"},
                                      {"o7", "l5"}, {"l1", "l4"}, {"l3", "."}};
    for (size_t i = 0; i < TRP_COUNT(parents); i++) {
        assert_ptr_equal(trp_parent(level_actor(&level, parents[i][0])),
                         level_actor(&level, parents[i][1]));
    }
    assert_near(trp_world_position(level_actor(&level, "o8")), 11, 0, 5);
    const TrpTiledLayer *group = trp_component(TrpTiledLayer, level_actor(&level, "l4"));
    assert_true(group->opacity == 0.5f);
    assert_string_equal(extra(&group->extras, "mode"), "add");
    const TrpTiledImageLayer *sky = trp_component(TrpTiledImageLayer, level_actor(&level, "l3"));
    assert_true(sky->repeat_y && !sky->repeat_x && sky->super.parallax_x == 2);
    assert_string_equal(trp_text(sky->image.source), "sky.png");
    assert_near(trp_world_position(trp_parent(sky)), 6, 0, 7);
    level_end(&level);
}

TEST(every_orientation_places_objects_and_cells) {
    static const struct {
        const char *settings;
        TrpVec2 object, cell; /* of the pixel (32, 64), and of the cell (1, 3) */
    } maps[] = {{"'orthogonal'", {32, 64}, {96, 112}},
                {"'isometric'", {128, 48}, {96, 80}},
                {"'oblique' skewx='8' skewy='-4'", {48, 62}, {124, 106}},
                {"'staggered' staggeraxis='y' staggerindex='odd'", {32, 64}, {128, 64}},
                {"'staggered' staggeraxis='x' staggerindex='even'", {32, 64}, {64, 112}},
                {"'hexagonal' hexsidelength='12' staggerindex='even'", {32, 64}, {96, 82}},
                {"'hexagonal' hexsidelength='20' staggeraxis='x'", {32, 64}, {74, 128}}};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        char map[512];
        snprintf(map, sizeof map,
                 "<map width='4' height='5' tilewidth='64' tileheight='32' orientation=%s>"
                 "<tileset firstgid='1' tilewidth='64' tileheight='32'/><objectgroup>"
                 "<object id='1' x='32' y='64' width='32' height='32'/>"
                 "<object id='2' gid='1'/></objectgroup></map>",
                 maps[i].settings);
        Level level;
        level_start(&level);
        level_load_quietly(&level, map);
        const TrpTiledMap *grid = trp_component(TrpTiledMap, level.root);
        assert_near(trp_world_position(level_actor(&level, "o1")), maps[i].object.x, 0,
                    maps[i].object.y);
        assert_near(trp_cell_center(grid, 1, 3), maps[i].cell.x, 0, maps[i].cell.y);
        if (grid->orientation == TRP_TILED_ISOMETRIC) {
            /* The square covers the cell (1, 2), and a tile stands on the middle of its base. */
            TrpVec3 cell = trp_cell_center(grid, 1, 2);
            assert_near(center_of(&level, "o1"), cell.x, 0, cell.z);
            assert_pair(level_shape(&level, "o1")->points.items[1], 32, 16);
            assert_pair(level_shape(&level, "o2")->center, 0, -16);
        }
        level_end(&level);
    }
}

TEST(a_box_called_bounds_is_fitted_to_its_object) {
    Level level;
    level_start(&level);
    assert_true(trp_register_collision(level.registry));
    level_declare(&level,
                  "<prefab name='Wall' extends='Actor'>"
                  "<component id='bounds' class='BoxShape'>"
                  "<set name='half_extents' value='1 24 1'/><set name='offset' value='0 3 0'/>"
                  "</component></prefab>");
    level_load_quietly(&level, OBJECTS("<object id='1' type='Wall' x='64' y='32' width='96' "
                                       "height='16' rotation='-90'/>"
                                       "<object id='2' type='Wall'><point/></object>"));
    const TrpBoxShape *box = trp_component(TrpBoxShape, level_actor(&level, "o1"));
    TrpMatrix place = trp_world_transform(trp_parent(box));
    assert_near(box->half_extents, 48, 24, 8);
    assert_near(trp_matrix_point(&place, box->super.offset), 72, 3, -16);
    assert_near(trp_component(TrpBoxShape, level_actor(&level, "o2"))->half_extents, 1, 24, 1);
    level_end(&level);
}

TEST(a_damaged_map_is_refused_at_its_line) {
    expect_refusal("\n<tileset/>", TRP_BAD_IMPORT, 2);
    expect_refusal(MAP_START "\n<group>", TRP_BAD_XML, 2);
    expect_refusal("\n<map orientation='round'/>", TRP_BAD_IMPORT, 2);
    expect_refusal("\n<map orientation='isometric' tilewidth='8'/>", TRP_BAD_IMPORT, 2);
    expect_refusal("<map>\n<tileset firstgid='0'/></map>", TRP_BAD_IMPORT, 2);
    expect_refusal("<map>\n<tileset firstgid='1' source='gone.tsx'/></map>", TRP_READ_FAILED, 2);
    expect_refusal("<map>\n<tileset firstgid='1' source='" PLATFORM_NULL_DEVICE "'/></map>",
                   TRP_READ_FAILED, 2);
    expect_refusal("<map><objectgroup>\n<object gid='1'/></objectgroup></map>", TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS("\n<object template='gone.tx'/>"), TRP_READ_FAILED, 2);
    expect_refusal(OBJECTS("\n<object template='level.tmx'/>"), TRP_BAD_IMPORT, 1);
    expect_refusal(OBJECTS("\n<object x='1,5'/>"), TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS("\n<object x='nan'/>"), TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS("\n<object width='1e39'/>"), TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS("\n<object visible='maybe'/>"), TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS("<object>\n<polygon points='0,0 1'/></object>"), TRP_BAD_IMPORT, 2);
}

TEST(a_small_map_cannot_ask_for_a_vast_prefab) {
    enum { COPIES = 1000 };
    Level level;
    level_start(&level);
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<template><object name='%1000000s'/></template>", "");
    scratch_write(&level.scratch, "maps/heavy.tx", text.data);
    trp_buffer_truncate(&text, 0);
    trp_buffer_append_text(&text, "<map><objectgroup>");
    for (int i = 0; i < COPIES; i++) {
        trp_buffer_append_text(&text, "<object template='heavy.tx'/>");
    }
    trp_buffer_append_text(&text, "</objectgroup></map>");
    assert_false(level_load(&level, text.data));
    assert_reported(&level.probe, TRP_LIMIT_EXCEEDED);
    trp_buffer_free(&text);
    level_end(&level);
}

static bool import_templates(Probe *probe) {
    Scratch scratch = scratch_create();
    write_templates(&scratch);
    TrpDocument *prefab =
        trp_import_tiled(scratch_write(&scratch, "maps/level.tmx", template_map), NULL,
                         &(TrpImportOptions){.files = probe_file_options(probe)});
    trp_document_free(prefab);
    scratch_remove(&scratch);
    return prefab != NULL;
}

TEST(running_out_of_memory_leaks_nothing) {
    fail_each_allocation(import_templates);
}

TEST(the_map_decides_place_angle_and_bounds) {
    Level level;
    level_start(&level);
    level_declare(&level, "<prefab name='Crate'><set name='position' value='5 1 7'/>"
                          "<set name='rotation' value='0 1 0 0'/><set name='scale' value='2 3 -4'/>"
                          "<component id='bounds' class='BoxShape'/></prefab>");
    level_load_quietly(
        &level,
        OBJECTS("<object id='1' type='Crate' width='8' height='16'/>"
                "<object id='2' type='Crate' width='8' height='16' rotation='360'>"
                "<properties><property name='scale' value='1 1 1'/></properties></object>"));
    const char *const ids[] = {"o1", "o2"};
    for (size_t i = 0; i < TRP_COUNT(ids); i++) {
        const TrpBoxShape *box = trp_component(TrpBoxShape, level_actor(&level, ids[i]));
        TrpMatrix place = trp_world_transform(trp_parent(box));
        assert_near(trp_matrix_point(&place, trp_vec3(1, 0, 0)), i ? 1 : 2, 0, 0);
        assert_near(trp_matrix_point(&place, box->super.offset), 4, 0, 8);
        assert_near(box->half_extents, i ? 4 : 2, 0.5f, i ? 8 : 2);
    }
    level_end(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_keeps_its_geometry),
        cmocka_unit_test(tiles_are_flipped_anchored_and_translated),
        cmocka_unit_test(an_object_beats_its_template_which_beats_its_tile),
        cmocka_unit_test(a_tileset_keeps_all_that_it_says),
        cmocka_unit_test(groups_nest_and_old_maps_get_ids),
        cmocka_unit_test(every_orientation_places_objects_and_cells),
        cmocka_unit_test(a_box_called_bounds_is_fitted_to_its_object),
        cmocka_unit_test(a_damaged_map_is_refused_at_its_line),
        cmocka_unit_test(a_small_map_cannot_ask_for_a_vast_prefab),
        cmocka_unit_test(the_map_decides_place_angle_and_bounds),
        cmocka_unit_test(running_out_of_memory_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
