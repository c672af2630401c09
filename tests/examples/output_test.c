/* What the examples print, and the arena as a project of the troupe tool. */
#include "playing.h"

#include <string.h>

#define WON_MATCH "Wave 1\nWave 2\nWave 3\nA key appears\nThe door opens\nThe crown is yours\n"
#define TROUPE "build/troupe "

/* A copy of the project, with this build where its troupe.xml looks for the module. */
static Scratch copy_project(void) {
    Scratch scratch = scratch_create();
    run_command(&scratch, 0,
                "mkdir examples && cp -R '" EXAMPLES_FOLDER "/arena' examples && "
                "ln -s '" BUILD_FOLDER "' build");
    return scratch;
}

TEST(the_first_example_loads_spawns_casts_and_ticks) {
    Scratch scratch = copy_project();
    assert_string_equal(run_command(&scratch, 0, "build/examples/first/first"),
                        "Tent is no enemy\n"
                        "Grub has 92 health and a sword\n"
                        "Snag has 42 health and a club\n");
    scratch_remove(&scratch);
}

TEST(rolling_back_mends_a_wrong_guess) {
    Scratch scratch = copy_project();
    assert_string_equal(run_command(&scratch, 0, "build/examples/rollback/rollback"),
                        "At the start: 2 objects here, 2 there; the hashes agree\n"
                        "After guessing: 10 objects here, 7 there; the hashes differ\n"
                        "After rolling back: 7 objects here, 7 there; the hashes agree\n");
    scratch_remove(&scratch);
}

TEST(without_a_display_the_script_wins_the_match) {
    Scratch scratch = copy_project();
    const char *asked = run_command(&scratch, 0, "build/examples/arena/arena --headless");
    assert_contains(asked, WON_MATCH "After ");
    const char *unasked =
        run_command(&scratch, 0, "unset DISPLAY WAYLAND_DISPLAY; build/examples/arena/arena");
    assert_string_equal(strchr(unasked, '\n') + 1, asked);
    assert_contains(run_command(&scratch, 2, "build/examples/arena/arena --hedless"), "Usage");
    scratch_remove(&scratch);
}

TEST(the_tool_checks_plays_and_dumps_the_arena) {
    Scratch scratch = copy_project();
    assert_string_equal(run_command(&scratch, 0, TROUPE "check examples/arena"), "");
    assert_string_equal(run_command(&scratch, 0, TROUPE "run examples/arena --frames 4000"),
                        WON_MATCH);
    assert_contains(run_command(&scratch, 0, TROUPE "dump examples/arena"),
                    "mesh = \"level/o6/body\"");
    const char *json =
        run_command(&scratch, 0, TROUPE "dump examples/arena --frames 120 --json 2>printed");
    assert_int_equal(*json, '{');
    assert_string_equal(scratch_read(&scratch, "printed"), "Wave 1\n");
    scratch_remove(&scratch);
}

TEST(the_level_is_what_its_map_imports_as) {
    Scratch scratch = copy_project();
    const char *kept = scratch_read(&scratch, "examples/arena/level/Level.prefab");
    const char *printed = run_command(&scratch, 0,
                                      "cd examples/arena/level && rm Level.prefab && "
                                      "../../../" TROUPE "import level.tmx -o Level.prefab");
    assert_string_equal(printed, "");
    assert_string_equal(scratch_read(&scratch, "examples/arena/level/Level.prefab"), kept);
    scratch_remove(&scratch);
}

/* Its symbols name all that it links, and that it takes from shared libraries. */
TEST(the_arena_holds_its_pack_and_no_xml_code) {
    Scratch scratch = scratch_create();
    const char *symbols = run_command(&scratch, 0, "nm " ARENA_PROGRAM);
    assert_contains(symbols, "arena_pack");
    assert_contains(symbols, "trp_packs_open");
    assert_null(strstr(symbols, "XML_"));
    assert_null(strstr(symbols, "trp_document_"));
    assert_null(strstr(symbols, "trp_element_"));
    scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arena_holds_its_pack_and_no_xml_code),
        cmocka_unit_test(the_first_example_loads_spawns_casts_and_ticks),
        cmocka_unit_test(rolling_back_mends_a_wrong_guess),
        cmocka_unit_test(without_a_display_the_script_wins_the_match),
        cmocka_unit_test(the_tool_checks_plays_and_dumps_the_arena),
        cmocka_unit_test(the_level_is_what_its_map_imports_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
