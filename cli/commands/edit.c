/* troupe edit: serves the editor until it is interrupted. */
#include "game.h"
#include "loop.h"
#include "platform.h"

#include <stdio.h>
#include <troupe/editor.h>
#include <troupe/project.h>
#include <uv.h>

typedef struct Serving {
    TrpEditor *editor;
    uv_loop_t loop;
    uv_signal_t interrupt, terminate;
    uint64_t warned_at; /* of unsaved edits */
    bool may_open_browser, is_ending;
} Serving;

static void on_signal(uv_signal_t *handle, int number) {
    enum { PATIENCE_MILLISECONDS = 10000 };
    Serving *serving = handle->loop->data;
    uint64_t now = uv_now(handle->loop);
    bool was_warned = serving->warned_at && now - serving->warned_at < PATIENCE_MILLISECONDS;
    serving->is_ending =
        number != SIGINT || was_warned || trp_editor_keeps_unsaved(serving->editor);
    if (!serving->is_ending) {
        serving->warned_at = now;
        fputs(
            "\nThere are unsaved edits, and no journal of them could be written. Save them in the "
            "editor, or press Ctrl-C again to lose them.\n",
            stderr);
    }
}

static bool goes_on(void *user) {
    Serving *serving = user;
    uv_run(&serving->loop, UV_RUN_NOWAIT);
    fflush(NULL);
    return !serving->is_ending;
}

static int listen_for(uv_loop_t *loop, uv_signal_t *handle, int number) {
    int result = uv_signal_init(loop, handle);
    return result ? result : uv_signal_start(handle, on_signal, number);
}

static void mention_unsaved(const TrpEditor *editor, const char *fate) {
    size_t count = trp_editor_unsaved(editor);
    if (count && trp_editor_keeps_unsaved(editor)) {
        fprintf(stderr, "The unsaved edits to %zu %s %s.\n", count, count == 1 ? "file" : "files",
                fate);
    }
}

/* Gives 0 or a libuv error. */
static int serve(Serving *serving) {
    enum { WAIT_MILLISECONDS = 100 };
    int result = uv_loop_init(&serving->loop);
    if (result) {
        return result;
    }
    serving->loop.data = serving;
    result = listen_for(&serving->loop, &serving->interrupt, SIGINT);
    result = result ? result : listen_for(&serving->loop, &serving->terminate, SIGNAL_TO_END);
    if (!result) {
        fflush(stderr);
        printf("%s\n", trp_editor_url(serving->editor));
        fflush(stdout);
        bool is_shown =
            serving->may_open_browser && platform_open_browser(trp_editor_url(serving->editor));
        fprintf(stderr, "%s. Ctrl-C stops the editor.\n",
                is_shown ? "Your browser is opening that address"
                         : "Open that address in a browser");
        mention_unsaved(serving->editor, "are back from the last run");
    }
    while (!result && goes_on(serving)) {
        trp_editor_wait(serving->editor, WAIT_MILLISECONDS);
        trp_editor_poll(serving->editor);
    }
    mention_unsaved(serving->editor, "are kept for the next start");
    loop_close(&serving->loop);
    return result;
}

/* A module that is not built yet does not keep the rest of the project from being edited. */
static bool load_module(Tool *tool, const TrpProjectInfo *project, Native **native) {
    if (!project->file.length) {
        fputs("There is no troupe.xml here or above. The page can make one.\n", stderr);
    }
    const char *module = native_choose(tool, trp_buffer_text(&project->module));
    if (!*module) {
        return true;
    }
    if (!tool->options[OPTION_MODULE] && native_is_missing(tool, module)) {
        fprintf(stderr,
                "The module %s is not built, so its classes are missing. Build it (cmake -B build "
                "&& cmake --build build), and start the editor again.\n",
                module);
        return true;
    }
    return (*native = native_load(tool, module)) != NULL;
}

static void run(Tool *tool) {
    if (tool->numbers[OPTION_PORT] > UINT16_MAX) {
        (void)tool_bad_call(tool, "a port is a number from 0 to %d", UINT16_MAX);
        return;
    }
    const char *path = tool->operand_count ? tool->operands[0] : ".";
    Serving serving = {.may_open_browser = !tool->options[OPTION_NO_BROWSER]};
    TrpProjectInfo project;
    Native *native = NULL;
    if (trp_project_find(path, &tool->files, &project) && load_module(tool, &project, &native)) {
        serving.editor = trp_editor_start(&(TrpEditorOptions){
            .path = path,
            .port = (uint16_t)tool->numbers[OPTION_PORT],
            .offer_modules = offer_modules,
            .register_classes = native ? native_module(native)->register_classes : NULL,
            .while_held = goes_on,
            .user = &serving,
            .log = tool->files.log});
    }
    int result = serving.editor ? serve(&serving) : 0;
    if (result) {
        (void)tool_error(tool, TRP_BAD_CALL, NULL, "cannot serve the editor: %s",
                         uv_strerror(result));
    }
    trp_editor_stop(serving.editor);
    native_unload(native);
    trp_project_info_free(&project);
}

const Command edit_command = {
    .name = "edit",
    .operands = "[PATH]",
    .options = TAKES(OPTION_PORT) | TAKES(OPTION_MODULE) | TAKES(OPTION_NO_BROWSER),
    .summary = "Edit a project in the browser",
    .details =
        "Serves the editor for PATH's project, to this machine alone, and prints its address.\n"
        "Without PATH, it is this folder's. On Windows it opens the address in your browser.\n"
        "The address holds a token that is new for each run. Ctrl-C stops it.\n"
        "Edits that were not saved are kept, and the next start has them again.",
    .run = run};
