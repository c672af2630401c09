#include "running.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_PATH = 4096 };

static const char *windows_build(void) {
    return getenv("TROUPE_WINDOWS_BUILD");
}

bool tool_is_for_windows(void) {
    return windows_build() != NULL;
}

const char *module_file(Scratch *scratch, const char *name) {
    char file[LONGEST_PATH];
    snprintf(file, sizeof file, "%s%s", name, tool_is_for_windows() ? ".dll" : ".so");
    return scratch_path(scratch, file);
}

Scratch create_project_folder(void) {
    char modules[LONGEST_PATH];
    snprintf(modules, sizeof modules, "%s/tests/cli/modules",
             tool_is_for_windows() ? windows_build() : BUILD_FOLDER);
    Scratch scratch = scratch_create();
    scratch_link(&scratch, "build", modules);
    return scratch;
}

pid_t start_tool(Scratch *scratch, const char *const *words, int output) {
    enum { MOST_WORDS = 32, MOST_SECONDS = 120 };
    const char *arguments[MOST_WORDS] = {TOOL_PATH};
    size_t count = 1;
    char program[LONGEST_PATH];
    if (tool_is_for_windows()) {
        snprintf(program, sizeof program, "%s/troupe.exe", windows_build());
        arguments[0] = "wine";
        arguments[count++] = program;
    }
    for (; *words; words++) {
        assert_true(count + 1 < MOST_WORDS);
        arguments[count++] = *words;
    }
    const char *output_path = scratch_write(scratch, ".output", "");
    output = output < 0 ? open(output_path, O_WRONLY) : output;
    int errors = open(scratch_write(scratch, ".errors", ""), O_WRONLY);
    pid_t process = fork();
    if (process == 0) {
        alarm(MOST_SECONDS);
        if (chdir(scratch->folder) == 0 &&
            (tool_is_for_windows() || setenv("TMPDIR", scratch->folder, 1) == 0) &&
            dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0) {
            execvp(arguments[0], (char *const *)arguments);
        }
        _exit(127);
    }
    assert_true(process > 0);
    close(output);
    close(errors);
    return process;
}

Outcome finish_tool(Scratch *scratch, pid_t process) {
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                     scratch_read(scratch, ".output"), scratch_read(scratch, ".errors")};
}

Outcome run_tool(Scratch *scratch, const char *const *words) {
    return finish_tool(scratch, start_tool(scratch, words, -1));
}

const char *run_quietly(Scratch *scratch, const char *const *words) {
    Outcome outcome = run_tool(scratch, words);
    assert_string_equal(outcome.errors, "");
    assert_int_equal(outcome.status, 0);
    return outcome.output;
}

json_t *run_for_json(Scratch *scratch, const char *const *words) {
    Outcome outcome = run_tool(scratch, words);
    assert_int_equal(outcome.status, 0);
    json_error_t error;
    json_t *json = json_loads(outcome.output, JSON_REJECT_DUPLICATES, &error);
    if (!json) {
        fail_msg("line %d of the output is not JSON: %s", error.line, error.text);
    }
    return json;
}
