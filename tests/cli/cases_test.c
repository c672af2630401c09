/* Plays each file in cases/ against the real tool, in a folder of its own. A case is made of:
 *
 *     # a comment
 *     write NAME      the lines that follow are written to that file
 *     expect NAME     the file must hold exactly the lines that follow; none if it must not exist
 *     troupe WORDS    runs the tool; the lines that follow are all that it must print
 *     error TEXT      what it printed on standard error must hold this; without one, nothing
 *     exit N          its exit status, if not 0
 *
 * The lines that follow a directive are indented by four spaces. */
#include "running.h"

#include <stdlib.h>
#include <string.h>

#define CASES_FOLDER TESTS_FOLDER "/cli/cases"

typedef struct Script {
    Scratch scratch;
    const char *name;
    char *rest;
    int line;
} Script;

/* The rest of the next line if it starts with `prefix`; else NULL, and the line is left. */
static char *take_line(Script *script, const char *prefix) {
    char *line = script->rest;
    if (!*line || strncmp(line, prefix, strlen(prefix)) != 0) {
        return NULL;
    }
    script->rest += strcspn(line, "\n");
    if (*script->rest) {
        *script->rest++ = '\0';
    }
    script->line++;
    return line + strlen(prefix);
}

static const char *take_block(Script *script, TrpBuffer *block) {
    trp_buffer_truncate(block, 0);
    for (const char *line; (line = take_line(script, "    ")) != NULL;) {
        trp_buffer_format(block, "%s\n", line);
    }
    return trp_buffer_text(block);
}

static void check_text(const Script *script, const char *found, const char *expected) {
    if (strcmp(found, expected) != 0) {
        print_error("--- expected:\n%s--- found:\n%s", expected, found);
        fail_msg("%s:%d", script->name, script->line);
    }
}

static void play_call(Script *script, char *call, TrpBuffer *block) {
    const char *words[16] = {0};
    size_t count = 0;
    for (char *word = strtok(call, " "); word; word = strtok(NULL, " ")) {
        assert_true(count + 1 < TRP_COUNT(words));
        words[count++] = word;
    }
    Outcome outcome = run_tool(&script->scratch, words);
    const char *output = take_block(script, block), *part = take_line(script, "error ");
    if (!part) {
        check_text(script, outcome.errors, "");
    }
    for (; part; part = take_line(script, "error ")) {
        if (!strstr(outcome.errors, part)) {
            check_text(script, outcome.errors, part);
        }
    }
    check_text(script, outcome.output, output);
    const char *status = take_line(script, "exit ");
    if (outcome.status != (status ? strtol(status, NULL, 10) : 0)) {
        fail_msg("%s:%d: the exit status is %d\n%s", script->name, script->line, outcome.status,
                 outcome.errors);
    }
}

static bool play_case(void *count, const char *name, bool is_folder) {
    TrpBuffer path = {0}, text = {0}, block = {0};
    trp_path_join(&path, CASES_FOLDER, name);
    assert_true(!is_folder && trp_file_read(path.data, &text, NULL) && text.length);
    Script script = {create_project_folder(), path.data, text.data, 0};
    for (char *rest; script.rest && *script.rest;) {
        if ((rest = take_line(&script, "write ")) != NULL) {
            scratch_write(&script.scratch, rest, take_block(&script, &block));
        } else if ((rest = take_line(&script, "expect ")) != NULL) {
            const char *found = scratch_read(&script.scratch, rest);
            check_text(&script,
                       !found   ? ""
                       : *found ? found
                                : "(empty)",
                       take_block(&script, &block));
        } else if ((rest = take_line(&script, "troupe")) != NULL) {
            play_call(&script, rest, &block);
        } else if (!take_line(&script, "#")) {
            check_text(&script, take_line(&script, ""), "");
        }
    }
    scratch_remove(&script.scratch);
    trp_buffer_free(&path);
    trp_buffer_free(&text);
    trp_buffer_free(&block);
    ++*(size_t *)count;
    return true;
}

TEST(every_case_holds) {
    size_t count = 0;
    assert_true(trp_folder_list(CASES_FOLDER, play_case, &count, NULL));
    assert_true(count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
