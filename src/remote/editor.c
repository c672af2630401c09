/* Starting and stopping the editor, and its share of the game's loop. */
#include "remote/call.h"
#include "remote/journal.h"
#include "remote/play.h"
#include "remote/problems.h"
#include "remote/server.h"
#include "remote/view/views.h"

#include <uv.h>

enum {
    MILLISECOND = 1000000,
    SCAN_INTERVAL = 300 * MILLISECOND,
    SCAN_SHARE = 50, /* a large project is scanned less often, to take a 50th of the time at most */
    POLL_BUDGET = 8 * MILLISECOND
};

static void note_problem(void *user, const TrpDiagnostic *diagnostic) {
    TrpEditor *editor = user;
    TrpLog log = trp_problem_log(&editor->sink);
    editor->ran_out |= diagnostic->code == TRP_OUT_OF_MEMORY;
    log.write(log.user, diagnostic);
}

static bool open_project(TrpEditor *editor) {
    const char *path = editor->options.path ? editor->options.path : ".";
    int error = uv_random(NULL, NULL, &editor->seed, sizeof editor->seed, 0, NULL);
    editor->seed = error ? uv_hrtime() : editor->seed;
    TrpBuffer whole = trp_editor_buffer(editor);
    bool found = trp_project_find(path, &editor->io, &editor->project) &&
                 trp_path_resolve(&editor->folder, editor->project.folder.data, &editor->io) &&
                 trp_path_resolve(&whole, path, &editor->io);
    if (found) {
        trp_path_relative(&editor->named, editor->folder.data, whole.data);
    }
    trp_buffer_free(&whole);
    found = found && (!editor->named.failed || trp_editor_ran_out(editor)) &&
            trp_history_create(editor) && trp_play_create(editor) && trp_files_scan(editor);
    if (found && editor->options.world) {
        trp_play_reload_start(editor);
    }
    return found;
}

TrpEditor *trp_editor_open(const TrpEditorOptions *options) {
    TrpEditor *editor = trp_new(&options->allocator, TrpEditor);
    if (!editor) {
        (void)trp_out_of_memory(&options->log);
        return NULL;
    }
    editor->options = *options;
    editor->io = (TrpFileOptions){.allocator = options->allocator, .log = options->log};
    editor->names.arena.allocator = options->allocator;
    editor->folder = editor->named = trp_editor_buffer(editor);
    if (!open_project(editor)) {
        trp_editor_stop(editor);
        return NULL;
    }
    editor->io.log = (TrpLog){note_problem, editor};
    return editor;
}

TrpEditor *trp_editor_create(const TrpEditorOptions *options) {
    TrpEditor *editor = trp_editor_open(options);
    if (editor && !trp_journal_open(editor)) {
        (void)trp_out_of_memory(&options->log);
        trp_editor_stop(editor);
        return NULL;
    }
    if (editor) {
        editor->announced_revision = editor->revision;
    }
    return editor;
}

TrpEditor *trp_editor_start(const TrpEditorOptions *given) {
    const TrpEditorOptions defaults = {0}, *options = given ? given : &defaults;
    if (!trp_page_files[0].path) {
        (void)trp_error(&options->log, TRP_BAD_CALL, TRP_NOWHERE,
                        "Troupe was built without the editor's page; install Node.js and npm "
                        "(Debian: nodejs and npm), and build again with TROUPE_EDITOR_PAGE on");
        return NULL;
    }
    TrpEditor *editor = trp_editor_create(options);
    if (editor &&
        !(editor->server = trp_server_start(options->port, trp_page_files, editor->folder.data,
                                            options->allocator, &options->log))) {
        trp_editor_stop(editor);
        return NULL;
    }
    return editor;
}

void trp_editor_stop(TrpEditor *editor) {
    if (!editor) {
        return;
    }
    trp_journal_close(editor); /* first, so that a start during the wait below can take it over */
    trp_server_stop(editor->server);
    trp_play_free(editor);
    trp_catalog_outdate(editor, NULL);
    trp_views_free(editor);
    trp_history_free(editor);
    trp_files_free(editor);
    trp_names_free(&editor->names);
    trp_buffer_free(&editor->folder);
    trp_buffer_free(&editor->named);
    trp_buffer_free(&editor->upload);
    trp_uploads_forget(editor);
    json_decref(editor->spare_assets);
    trp_project_info_free(&editor->project);
    TrpAllocator allocator = editor->io.allocator;
    trp_delete(&allocator, editor);
}

const char *trp_editor_url(const TrpEditor *editor) {
    return editor ? trp_server_url(editor->server) : "";
}

size_t trp_editor_unsaved(const TrpEditor *editor) {
    size_t count = 0;
    for (uint32_t i = 0; editor && i < editor->files.count; i++) {
        count += trp_file_is_unsaved(editor->files.items[i]);
    }
    return count;
}

bool trp_editor_keeps_unsaved(const TrpEditor *editor) {
    return !editor || trp_journal_is_complete(editor);
}

void trp_editor_notify(TrpEditor *editor, const char *method, json_t *parameters) {
    json_t *notification =
        json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", parameters);
    if (editor->server) {
        trp_server_broadcast(editor->server, notification);
    } else {
        json_decref(notification);
    }
}

bool trp_editor_is_in_use(const TrpEditor *editor) {
    return editor->server && trp_server_is_in_use(editor->server);
}

static void scan_if_due(TrpEditor *editor) {
    uint64_t start = uv_hrtime();
    if (start >= editor->next_scan && trp_editor_is_in_use(editor)) {
        uint64_t revision = editor->revision;
        (void)trp_files_scan(editor); /* what could not be read is tried again next time */
        uint64_t pause = revision == editor->revision ? (uv_hrtime() - start) * SCAN_SHARE : 0;
        editor->next_scan = start + (pause > SCAN_INTERVAL ? pause : SCAN_INTERVAL);
    }
}

bool trp_editor_serve(TrpEditor *editor) {
    if (!editor->server) {
        return false;
    }
    scan_if_due(editor);
    trp_journal_update(editor);
    trp_journal_sync_if_due(editor);
    TrpRequest *request = trp_server_take(editor->server);
    if (request) {
        trp_server_answer(editor->server, request,
                          trp_editor_answer(editor, request->message, request->length));
    }
    if (editor->announced_revision != editor->revision) {
        editor->announced_revision = editor->revision;
        trp_editor_notify(editor, "changed",
                          json_pack("{sI}", "revision", (json_int_t)editor->revision));
    }
    return request != NULL;
}

/* A page's requests come one at a time, so each answer is followed by a short wait for the next.
 * Otherwise a game would answer one a frame. */
bool trp_editor_poll(TrpEditor *editor) {
    if (!editor) {
        return true;
    }
    uint64_t end = uv_hrtime() + POLL_BUDGET;
    while (trp_editor_serve(editor) && !trp_play_owes_steps(editor) && uv_hrtime() < end) {
        trp_server_wait(editor->server, MILLISECOND / 4);
    }
    return trp_play_advance(editor);
}

void trp_editor_wait(TrpEditor *editor, uint32_t milliseconds) {
    if (editor && editor->server) {
        uint64_t most = (uint64_t)milliseconds * MILLISECOND, idle = trp_play_idle_time(editor);
        trp_server_wait(editor->server, idle < most ? idle : most);
    }
}
