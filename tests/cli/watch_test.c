/* troupe run --watch, as files and the module change under it. */
#include "running.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* As an editor or a linker does: beside the file, and then by renaming. */
static void replace_file(Scratch *scratch, const char *name, const void *bytes, size_t length) {
    scratch_write_bytes(scratch, "next.tmp", bytes, length);
    scratch_rename(scratch, "next.tmp", name);
}

static void install_module(Scratch *scratch, const char *built) {
    TrpBuffer bytes = {0};
    assert_true(trp_file_read(module_file(scratch, built), &bytes, NULL));
    replace_file(scratch, tool_is_for_windows() ? "out/game.dll" : "out/game.so", bytes.data,
                 bytes.length);
    trp_buffer_free(&bytes);
}

static void write_crier(Scratch *scratch, const char *cry) {
    char text[512];
    int length = snprintf(
        text, sizeof text,
        "<prefab name='Crier' extends='Clock'><graph><node id='t' type='event' name='tick'/>"
        "<node id='p' type='print'><set name='text' value='%s'/></node>"
        "<wire from='t.then' to='p.exec'/></graph></prefab>",
        cry);
    replace_file(scratch, "deep/Crier.prefab", text, (size_t)length);
}

/* The game prints in every frame, so this ends, by failing, after some seconds of play. */
static void await_line(FILE *output, const char *wanted) {
    char line[64] = "";
    for (int lines = 0; strcmp(line, wanted) != 0; lines++) {
        assert_true(lines < 1800 && fgets(line, sizeof line, output));
    }
}

static void await_complaint(Scratch *scratch, FILE *output, const char *wanted) {
    for (int lines = 0; !strstr(scratch_read(scratch, ".errors"), wanted); lines++) {
        char line[64];
        assert_true(lines < 1800 && fgets(line, sizeof line, output));
    }
}

TEST(the_running_game_follows_its_files_and_its_module) {
    Scratch scratch = create_project_folder();
    scratch_write(&scratch, "troupe.xml", "<project start='main.scene' module='out/game'/>");
    scratch_write(&scratch, "main.scene", "<scene><actor id='c' class='Crier'/></scene>");
    scratch_write(&scratch, "out/notes.txt", "");
    scratch_write(&scratch, "deep/Crier.prefab", "");
    install_module(&scratch, "build/good_module");
    write_crier(&scratch, "one");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t process =
        start_tool(&scratch, WORDS("run", ".", "--watch", "--save", "end.save"), ends[1]);
    FILE *output = fdopen(ends[0], "r");
    await_line(output, "ten frames\n");

    write_crier(&scratch, "two");
    await_line(output, "two\n");
    write_crier(&scratch, "<");
    await_complaint(&scratch, output, "not reloaded");
    await_line(output, "two\n");
    write_crier(&scratch, "three");
    await_line(output, "three\n");
    install_module(&scratch, "build/refusing_module");
    await_complaint(&scratch, output, "could not register");
    install_module(&scratch, "build/reshaped_module");
    await_line(output, "reshaped, and past ten frames\n");

    kill(process, SIGINT);
    assert_int_equal(finish_tool(&scratch, process).status, 0);
    fclose(output);
    const char *dump = run_tool(&scratch, WORDS("dump", "end.save")).output;
    assert_contains(dump, "made = \"@2\"");
    scratch_remove(&scratch);
}

typedef struct Link {
    const char *name, *target;
} Link;

/* The prefab lies outside the project, which reaches it through the links. */
static void watch_through(Link first, Link second, bool is_missed_when_gone) {
    Scratch scratch = create_project_folder();
    scratch_write(&scratch, "game/troupe.xml",
                  "<project start='main.scene' module='../build/good_module'/>");
    scratch_write(&scratch, "game/main.scene", "<scene><actor id='c' class='Crier'/></scene>");
    scratch_write(&scratch, "deep/Crier.prefab", "");
    write_crier(&scratch, "one");
    assert_int_equal(symlink(first.target, scratch_path(&scratch, first.name)), 0);
    assert_int_equal(symlink(second.target, scratch_path(&scratch, second.name)), 0);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t process = start_tool(&scratch, WORDS("run", "game", "--watch"), ends[1]);
    FILE *output = fdopen(ends[0], "r");
    await_line(output, "ten frames\n");

    write_crier(&scratch, "two");
    await_line(output, "two\n");
    if (is_missed_when_gone) {
        assert_int_equal(unlink(scratch_path(&scratch, "deep/Crier.prefab")), 0);
        await_complaint(&scratch, output, "not reloaded");
        write_crier(&scratch, "three");
        await_line(output, "three\n");
    }

    kill(process, SIGINT);
    assert_int_equal(finish_tool(&scratch, process).status, 0);
    fclose(output);
    scratch_remove(&scratch);
}

TEST(a_linked_folder_is_watched_and_a_loop_of_links_ends) {
    watch_through((Link){"game/shared", "../deep"}, (Link){"deep/back", "../game"}, false);
}

TEST(a_linked_file_is_watched_along_its_links_even_after_it_was_gone) {
    if (tool_is_for_windows()) {
        skip(); /* Wine shows a link as a plain file */
    }
    watch_through((Link){"game/Crier.prefab", "../latest"}, (Link){"latest", "deep/Crier.prefab"},
                  true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_running_game_follows_its_files_and_its_module),
        cmocka_unit_test(a_linked_folder_is_watched_and_a_loop_of_links_ends),
        cmocka_unit_test(a_linked_file_is_watched_along_its_links_even_after_it_was_gone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
