/* What a case file cannot say: help, signals, a full disk, odd bytes and temporary files. */
#include "running.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static Scratch clock_project(void) {
    Scratch scratch = create_project_folder();
    scratch_write(&scratch, "troupe.xml",
                  "<project start='main.scene' module='build/good_module'/>");
    scratch_write(&scratch, "main.scene", "<scene><actor id='clock' class='Clock'/></scene>");
    return scratch;
}

TEST(every_listed_command_has_help) {
    Scratch scratch = scratch_create();
    const char *list = strstr(run_quietly(&scratch, WORDS("--help")), "Commands:\n");
    size_t count = 0;
    for (const char *at = strchr(list, '\n'); at[1] == ' '; at = strchr(at + 1, '\n'), count++) {
        char name[32], usage[64];
        assert_int_equal(sscanf(at, "%31s", name), 1);
        snprintf(usage, sizeof usage, "usage: troupe %s ", name);
        const char *help = run_quietly(&scratch, WORDS(name, "--help"));
        assert_contains(help, usage);
        assert_string_equal(run_quietly(&scratch, WORDS("help", name)), help);
    }
    assert_true(count >= 8);
    assert_string_equal(run_quietly(&scratch, WORDS("--version")), "troupe " TRP_VERSION "\n");
    scratch_remove(&scratch);
}

static bool refuse_copy(void *user, const char *name, bool is_folder) {
    (void)user;
    return !is_folder || strncmp(name, "troupe-", strlen("troupe-")) != 0;
}

TEST(a_signal_ends_real_time_play_cleanly) {
    const int signals[] = {SIGINT, SIGTERM};
    /* Wine turns the first into Ctrl+C. Windows has no SIGTERM. */
    for (size_t i = 0; i < (tool_is_for_windows() ? 1 : TRP_COUNT(signals)); i++) {
        Scratch scratch = clock_project();
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pid_t process = start_tool(&scratch, WORDS("run", "."), ends[1]);
        FILE *output = fdopen(ends[0], "r");
        char line[32];
        assert_non_null(fgets(line, sizeof line, output));
        assert_string_equal(line, "ten frames\n");
        /* Even a crash would leave no copy of the module behind. */
        assert_true(trp_folder_list(scratch.folder, refuse_copy, NULL, NULL));
        kill(process, signals[i]);
        assert_non_null(fgets(line, sizeof line, output));
        assert_string_equal(line, "ended\n");
        assert_int_equal(finish_tool(&scratch, process).status, 0);
        fclose(output);
        scratch_remove(&scratch);
    }
}

TEST(a_failed_write_to_standard_output_fails_the_call) {
    const char *const *calls[] = {WORDS("--version"), WORDS("dump", "--help"),
                                  WORDS("dump", "."), WORDS("classes", ".", "--json"),
                                  WORDS("run", "."),  WORDS("run", ".", "--frames", "10")};
    Scratch scratch = clock_project();
    for (size_t i = 0; i < TRP_COUNT(calls); i++) {
        int unwritable = open("/dev/null", O_RDONLY);
        Outcome outcome = finish_tool(&scratch, start_tool(&scratch, calls[i], unwritable));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.errors, "standard output");
    }
    scratch_remove(&scratch);
}

TEST(classes_lists_the_structs_and_enums_of_files) {
    Scratch scratch = create_project_folder();
    scratch_write(&scratch, "Mood.enum", "<enum name='Mood'><member name='Calm'/></enum>");
    assert_contains(run_quietly(&scratch, WORDS("classes", ".")), "\nMood (enum)\n");
    json_t *listed = run_for_json(&scratch, WORDS("classes", ".", "--json"));
    json_t *types = json_pack("[{ss ss s[s]}]", "name", "Mood", "kind", "enum", "members", "Calm");
    assert_true(json_equal(json_object_get(listed, "types"), types));
    json_decref(types);
    json_decref(listed);
    scratch_remove(&scratch);
}

TEST(any_bytes_give_valid_json) {
    enum { STRINGS = 400, LONGEST = 6 };
    static const unsigned char edges[] = {1,    '\n', '"',  '\\', 'a',  0x7F, 0x80,
                                          0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2,
                                          0xE0, 0xED, 0xF0, 0xF4, 0xF5, 0xFF};
    char strings[STRINGS][LONGEST + 1] = {{0}};
    uint64_t seed = 5;
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<prefab name='Odd' extends='Actor'>"
                                  "<var name='texts' type='string[]'/><set name='texts'>");
    for (size_t i = 0; i < STRINGS; i++) {
        trp_buffer_append_text(&text, "<item hex='");
        for (size_t j = 0; j <= i % LONGEST; j++) {
            unsigned char byte = edges[random_below(&seed, sizeof edges)];
            strings[i][j] = (char)byte;
            trp_buffer_format(&text, "%02x", byte);
        }
        trp_buffer_append_text(&text, "'/>");
    }
    trp_buffer_append_text(&text, "</set></prefab>");
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "Odd.prefab", text.data);
    json_t *dump = run_for_json(&scratch, WORDS("dump", "Odd.prefab", "--json")), *texts = NULL;
    assert_int_equal(json_unpack(dump, "{s:[{s:{s:o}}]}", "objects", "properties", "texts", &texts),
                     0);
    assert_int_equal(json_array_size(texts), STRINGS);
    for (size_t i = 0; i < STRINGS; i++) {
        json_t *valid = json_string(strings[i]); /* NULL unless it is UTF-8 */
        const char *found = json_string_value(json_array_get(texts, i));
        if (valid) {
            assert_string_equal(found, strings[i]);
        } else {
            assert_contains(found, "\xEF\xBF\xBD");
        }
        json_decref(valid);
    }
    json_decref(dump);
    trp_buffer_free(&text);
    scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_command_has_help),
        cmocka_unit_test(a_signal_ends_real_time_play_cleanly),
        cmocka_unit_test(a_failed_write_to_standard_output_fails_the_call),
        cmocka_unit_test(classes_lists_the_structs_and_enums_of_files),
        cmocka_unit_test(any_bytes_give_valid_json)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
