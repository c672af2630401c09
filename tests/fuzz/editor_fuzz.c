/* The editor's requests, one to a line, on the project in project.txt. No socket is opened. */
#include "fuzz.h"

#include "project/stage.h"
#include "remote/call.h"

#include <stdlib.h>

static Scratch scratch;

static void remove_project(void) {
    scratch_remove(&scratch);
}

static void write_project(void) {
    Run project;
    run_start_project(&project);
    scratch = scratch_create();
    for (size_t i = 1; i < project.file_count; i++) {
        scratch_write(&scratch, project.files[i].path, project.files[i].bytes);
    }
    run_finish(&project);
    atexit(remove_project);
}

static bool register_classes(TrpRegistry *registry) {
    return trp_register(Enemy, registry);
}

static bool let_go(void *user) {
    return user != NULL;
}

/* Saving would change the project for later runs, and many frames only take long. */
static bool is_left_out(const char *line, size_t length) {
    json_t *request = json_loadb(line, length, 0, NULL);
    json_t *frames = json_object_get(json_object_get(request, "params"), "frames");
    bool is_out = trp_text_is(trp_json_member(request, "method", ""), "project.save") ||
                  json_number_value(frames) > 10;
    json_decref(request);
    return is_out;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (!scratch.folder) {
        write_project();
    }
    Run run;
    run_start(&run, "requests", bytes, length);
    TrpEditor *editor = trp_editor_create(&(TrpEditorOptions){.path = scratch.folder,
                                                              .register_classes = register_classes,
                                                              .while_held = let_go,
                                                              .allocator = run.options.allocator,
                                                              .log = run.options.log});
    require(&run, editor != NULL);
    for (const char *line = run.files[0].bytes; *line; line += *line == '\n') {
        size_t line_length = strcspn(line, "\n");
        if (!is_left_out(line, line_length)) {
            json_t *response = trp_editor_answer(editor, line, line_length);
            require(&run, !response || json_dumpb(response, NULL, 0, 0) > 0);
            json_decref(response);
        }
        line += line_length;
    }
    trp_editor_stop(editor);
    run_finish(&run);
    return 0;
}
