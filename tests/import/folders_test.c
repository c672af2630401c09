/* An import says when it reads or writes outside the folders that it was given. */
#include "tiled_level.h"

#define TILESET "<tileset name='t' tilewidth='8' tileheight='8' tilecount='1' columns='1'/>"

/* Gives the number of notes, each of which must name the file outside. */
static size_t import_with_tileset(const char *source) {
    Level level;
    level_start(&level);
    scratch_write(&level.scratch, "maps-old/far.tsx", TILESET);
    scratch_write(&level.scratch, "maps/..sets/near.tsx", TILESET);
    if (PLATFORM_HAS_LINKS) {
        scratch_link(&level.scratch, "maps/linked", "../maps-old");
    }
    TrpBuffer map = {0};
    trp_buffer_format(&map,
                      "<map width='1' height='1' tilewidth='8' tileheight='8'>\n"
                      "<tileset firstgid='1' source='%s'/></map>",
                      source ? source : scratch_path(&level.scratch, "maps-old/far.tsx"));
    level_load_quietly(&level, map.data);
    size_t notes = level.probe.notes;
    for (size_t i = 0; i < notes; i++) {
        assert_contains(level.probe.recorded[i].message, "maps-old/far.tsx");
        assert_int_equal(level.probe.recorded[i].line, 2);
    }
    trp_buffer_free(&map);
    level_end(&level);
    return notes;
}

TEST(a_file_from_outside_the_maps_folder_is_named) {
    assert_int_equal(import_with_tileset("../maps-old/far.tsx"), 1);
    assert_true(!PLATFORM_HAS_LINKS || import_with_tileset("linked/far.tsx") == 1);
    assert_int_equal(import_with_tileset(NULL), 1);
    assert_int_equal(import_with_tileset("..sets/near.tsx"), 0);
    assert_int_equal(import_with_tileset("../maps/..sets/near.tsx"), 0);
}

static size_t save_through_link(const char *target) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    scratch_write(&scratch, "game/troupe.xml", "<project/>");
    scratch_link(&scratch, "game/Out.prefab", target);
    TrpDocument *document = trp_document_create("prefab", &options);
    assert_true(trp_import_save(document, scratch_path(&scratch, "game/Out.prefab")));
    assert_quiet(&probe);
    trp_document_free(document);
    scratch_remove(&scratch);
    assert_int_equal(probe.bytes, 0);
    return probe.notes;
}

TEST(an_output_that_leads_out_of_its_folder_is_named) {
    assert_int_equal(save_through_link("../Far.prefab"), 1);
    assert_int_equal(save_through_link("Near.prefab"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_from_outside_the_maps_folder_is_named),
        cmocka_unit_test(an_output_that_leads_out_of_its_folder_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
