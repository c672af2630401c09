/* Runs the samples of gltf.md and tiled.md. */
#include "stage.h"

#include <sys/stat.h>
#include <troupe/import_tiled.h>

TEST(a_variant_arms_an_imported_fox) {
    Stage stage;
    stage_open(&stage);
    assert_int_equal(mkdir("prefabs", 0700), 0);
    scratch_write(
        &stage.scratch, "art/Fox.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"b_RightHand_08\"}]}");
#include "gltf/importing-gltf.inc"
    assert_true(saved);
    stage_copy(&stage, "gltf/importing-again.xml", "ArmedFox.prefab");
    scratch_write(&stage.scratch, "Sword.prefab", "<prefab name='Sword'/>");
    scratch_write(&stage.scratch, "main.scene",
                  "<scene><actor id='fox' class='ArmedFox'/></scene>");
    TrpWorld *world = stage_play(&stage);
    assert_string_equal(trp_name(trp_parent(trp_find(world, "fox/sword"))), "b_RightHand_08");
    stage_close(&stage);
}

static const char level_map[] =
    "<map orientation='orthogonal' width='3' height='1' tilewidth='16' tileheight='16'>"
    "<tileset firstgid='1' name='floor' tilewidth='16' tileheight='16' tilecount='8' columns='8'/>"
    "<layer id='1' width='3' height='1'><data encoding='csv'>2,0,5</data></layer>"
    "<objectgroup id='2'><object id='1' type='Wall' width='48' height='16'/>"
    "<object id='2'><properties><property name='TriggerZone' type='class'><properties>"
    "<property name='Teleport' type='list'><item type='object' value='1'/></property>"
    "</properties></property></properties></object></objectgroup></map>";

TEST(a_map_has_a_wall_a_teleport_and_tiles) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "tiled/collision.xml", "Wall.prefab");
    scratch_write(&stage.scratch, "level.tmx", level_map);
    TrpWorld *world = stage_play(&stage);
    TrpDocument *prefab = trp_import_tiled("level.tmx", stage.registry,
                                           &(TrpImportOptions){.output = "Level.prefab"});
    assert_true(trp_import_save(prefab, "Level.prefab") &&
                trp_project_reload(stage.registry, NULL, 0));
    trp_document_free(prefab);
    TrpActor *level = trp_spawn(world, trp_class_named(TrpActor, world, "Level"), NULL);
    TrpActor *ground = trp_cast(TrpActor, trp_find(level, "l1"));
    TrpActor *zone = trp_cast(TrpActor, trp_find(level, "o2"));
#include "tiled/custom-properties.inc"
    assert_float_equal(trp_component(TrpBoxShape, target)->half_extents.x, 24, 0);

    TrpBuffer drawn = {0};
#define draw(tileset, id, flipped, at) trp_buffer_format(&drawn, "%u at %d; ", id, (int)(at).x)
#include "tiled/tiles.inc"
#undef draw
    assert_string_equal(trp_buffer_text(&drawn), "1 at 8; 4 at 40; ");
    trp_buffer_free(&drawn);
    stage_close(&stage);
}

#include "viewport/your-own-classes.inc"

typedef struct LastFigure {
    TrpCanvas canvas;
    TrpFigure figure;
} LastFigure;

static void keep_figure(TrpCanvas *canvas, const TrpFigure *figure) {
    ((LastFigure *)canvas)->figure = *figure;
}

TEST(a_lamp_glows_as_far_as_it_reaches) {
    LastFigure last = {.canvas = {keep_figure}};
    lamp_draw(&(Lamp){.reach = 3}, &last.canvas);
    assert_int_equal(last.figure.form, TRP_FIGURE_GLOW);
    assert_true(last.figure.half_size.z == 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lamp_glows_as_far_as_it_reaches),
        cmocka_unit_test(a_variant_arms_an_imported_fox),
        cmocka_unit_test(a_map_has_a_wall_a_teleport_and_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
