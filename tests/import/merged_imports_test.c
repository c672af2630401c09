/* Two branches that each imported one map: their merge, and the import after it. */
#include "support/scratch.h"

#include <troupe/import_tiled.h>
#include <troupe/merge.h>
#include <troupe/troupe.h>

enum { BASE, OURS, THEIRS, WIDTH = 40, HEIGHT = 34, CELLS = WIDTH * HEIGHT };

typedef struct Map {
    uint32_t cells[CELLS];
    int places[2];  /* of its two objects */
    int first_size; /* of the first tileset, which decides where the second starts */
} Map;

typedef struct Branches {
    Probe probe;
    Scratch scratch;
    TrpRegistry *registry;
} Branches;

static const char *const names[] = {"base", "ours", "theirs"};

static void start(Branches *branches) {
    *branches = (Branches){.scratch = scratch_create()};
    branches->registry = trp_registry_create(NULL);
}

static void end(Branches *branches) {
    trp_registry_destroy(branches->registry);
    scratch_remove(&branches->scratch);
    assert_int_equal(branches->probe.bytes, 0);
}

static bool import(Branches *branches, const Map *map, const char *name) {
    TrpBuffer text = {0};
    trp_buffer_format(&text,
                      "<map width='%d' height='%d' tilewidth='8' tileheight='8'>"
                      "<tileset firstgid='1' name='a' tilecount='%d'/>"
                      "<tileset firstgid='%d' name='b' tilecount='500'/>"
                      "<layer id='1' width='%d' height='%d'><data encoding='csv'>",
                      WIDTH, HEIGHT, 9 + map->first_size, 10 + map->first_size, WIDTH, HEIGHT);
    for (size_t i = 0; i < CELLS; i++) {
        trp_buffer_format(&text, i ? ",%u" : "%u", map->cells[i]);
    }
    trp_buffer_format(&text,
                      "</data></layer><objectgroup id='2'><object id='1' x='%d'/>"
                      "<object id='2' x='%d'/></objectgroup></map>",
                      100 + map->places[0], 200 + map->places[1]);
    TrpImportOptions options = {probe_file_options(&branches->probe), .class_name = "Level"};
    TrpDocument *prefab = trp_import_tiled(scratch_write(&branches->scratch, "map.tmx", text.data),
                                           branches->registry, &options);
    assert_non_null(prefab);
    bool saved = trp_import_save(prefab, scratch_path(&branches->scratch, name));
    trp_document_free(prefab);
    trp_buffer_free(&text);
    return saved;
}

static void import_each(Branches *branches, const Map maps[3]) {
    for (size_t i = 0; i < 3; i++) {
        assert_true(import(branches, &maps[i], names[i]));
    }
}

static TrpMergeResult merge_with(Branches *branches, Probe *probe) {
    Scratch *scratch = &branches->scratch;
    TrpFileOptions options = probe_file_options(probe);
    return trp_merge_files(scratch_path(scratch, "base"), scratch_path(scratch, "ours"),
                           scratch_path(scratch, "theirs"), &options);
}

static TrpMergeResult merge(Branches *branches) {
    return merge_with(branches, &branches->probe);
}

/* Replaces the text from `from` up to `until`, which is kept, or else `from` alone. */
static void edit(Branches *branches, const char *name, const char *from, const char *until,
                 const char *to) {
    const char *text = scratch_read(&branches->scratch, name), *at = strstr(text, from);
    assert_non_null(at);
    TrpBuffer edited = {0};
    trp_buffer_format(&edited, "%.*s%s%s", (int)(at - text), text, to,
                      until ? strstr(at, until) : at + strlen(from));
    scratch_write(&branches->scratch, name, edited.data);
    trp_buffer_free(&edited);
}

static void assert_protected(Branches *branches) {
    assert_false(import(branches, &(Map){0}, "ours"));
    assert_reported(&branches->probe, TRP_EDITED_BY_HAND);
}

/* The sides paint different cells, with enough kinds of tile to change how many digits a cell has.
 */
TEST(a_merge_of_two_imports_is_the_import_of_the_merged_map) {
    for (uint64_t round = 0; round < 24; round++) {
        uint64_t seed = round;
        Map maps[3] = {[OURS].places = {1, 0}, [THEIRS].places = {0, 2}},
            wanted = {.places = {1, 2}};
        uint32_t kinds = 1 + random_below(&seed, 80), sparseness = round % 2 ? 1 : 100;
        for (size_t i = 0; i < CELLS; i++) {
            uint32_t tile =
                round % 6 && !random_below(&seed, sparseness) ? 1 + random_below(&seed, kinds) : 0;
            maps[BASE].cells[i] = maps[OURS].cells[i] = maps[THEIRS].cells[i] = wanted.cells[i] =
                tile;
            uint32_t side = random_below(&seed, 60);
            if (side == OURS || side == THEIRS) {
                wanted.cells[i] = maps[side].cells[i] =
                    random_below(&seed, 2) * random_below(&seed, 300);
            }
        }
        Branches branches;
        start(&branches);
        import_each(&branches, maps);
        assert_int_equal(merge(&branches), TRP_MERGE_CLEAN);
        const char *merged = scratch_read(&branches.scratch, "ours");
        assert_true(import(&branches, &wanted, "ours"));
        assert_string_equal(merged, scratch_read(&branches.scratch, "ours"));
        assert_quiet(&branches.probe);
        end(&branches);
    }
}

TEST(tiles_that_cannot_both_be_right_conflict) {
    const Map cases[][3] = {
        {{.cells = {1, 2}}, {.cells = {1, 3}}, {.cells = {1, 4}}},
        /* One changes only the palette, and the other only the chunks. */
        {{.cells = {1, 2, 2}}, {.cells = {1, 3, 3}}, {.cells = {1, 2, 1}}},
        {{.cells = {1, 2}}, {.cells = {0}}, {.cells = {1, 2, 2}}},
        {{.cells = {1}}, {.cells = {1}, .first_size = 5}, {.cells = {1, 10}}},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Branches branches;
        start(&branches);
        import_each(&branches, cases[i]);
        assert_int_equal(merge(&branches), TRP_MERGE_HAS_CONFLICTS);
        assert_contains(assert_reported(&branches.probe, TRP_MERGE_CONFLICT)->message, "tiles");
        end(&branches);
    }
}

TEST(an_edit_by_hand_on_either_branch_stays_protected) {
    const Map maps[3] = {[OURS].places = {1, 0}, [THEIRS].places = {0, 2}};
    for (int side = OURS; side <= THEIRS; side++) {
        Branches branches;
        start(&branches);
        import_each(&branches, maps);
        edit(&branches, names[side], "extends=", NULL, "was='Mine' extends=");
        assert_int_equal(merge(&branches), TRP_MERGE_CLEAN);
        assert_protected(&branches);
        assert_contains(scratch_read(&branches.scratch, "ours"), "Mine");
        end(&branches);
    }
}

TEST(a_conflict_between_imports_can_be_imported_over_until_it_is_edited) {
    const Map maps[3] = {[OURS].places = {1, 0}, [THEIRS].places = {2, 0}};
    enum { AS_IT_IS, KEEPING_THEIRS, EDITED, WAYS };
    for (int way = 0; way < WAYS; way++) {
        Branches branches;
        start(&branches);
        import_each(&branches, maps);
        assert_int_equal(merge(&branches), TRP_MERGE_HAS_CONFLICTS);
        if (way == KEEPING_THEIRS) {
            edit(&branches, "ours", "<<<<<<<", "=======", "");
            edit(&branches, "ours", "=======", NULL, "");
            edit(&branches, "ours", ">>>>>>> theirs", NULL, "");
        }
        if (way == EDITED) {
            edit(&branches, "ours", "102 0 0", NULL, "103 0 0");
            assert_protected(&branches);
        } else {
            assert_true(import(&branches, &maps[OURS], "ours"));
        }
        end(&branches);
    }
}

TEST(a_stamp_from_the_first_release_is_understood) {
    Branches branches;
    start(&branches);
    scratch_write(
        &branches.scratch, "ours",
        "<!-- Imported: keep your own changes in another file, such as a variant. "
        "Checksum 9e990240458efe19 -->\n"
        "<prefab name='O' extends='Actor'><actor id='a' name='a' class='Actor'/></prefab>");
    assert_true(import(&branches, &(Map){0}, "ours"));
    end(&branches);
}

static bool merge_two_paintings(Probe *probe) {
    const Map maps[3] = {{.cells = {1, 2}}, {.cells = {3, 2}}, {.cells = {1, 4}}};
    Branches branches;
    start(&branches);
    import_each(&branches, maps);
    TrpMergeResult result = merge_with(&branches, probe);
    assert_int_not_equal(result, TRP_MERGE_HAS_CONFLICTS);
    assert_true(import(&branches, &maps[OURS], "ours"));
    end(&branches);
    return result == TRP_MERGE_CLEAN;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(merge_two_paintings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merge_of_two_imports_is_the_import_of_the_merged_map),
        cmocka_unit_test(tiles_that_cannot_both_be_right_conflict),
        cmocka_unit_test(an_edit_by_hand_on_either_branch_stays_protected),
        cmocka_unit_test(a_conflict_between_imports_can_be_imported_over_until_it_is_edited),
        cmocka_unit_test(a_stamp_from_the_first_release_is_understood),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
