#include "remote/play_reload.h"

#include "remote/play.h"
#include "remote/problems.h"
#include "remote/text.h"

#include <troupe/reload.h>
#include <uv.h>

enum { LEAST_PAUSE = 50000000 };

typedef struct Changes {
    TRP_ARRAY(TrpSource) sources;
    TRP_ARRAY(const char *) paths;
    bool failed;
} Changes;

static uint64_t version_of(const TrpEditorFile *file) {
    const TrpDraftFile *draft = file->draft;
    return draft ? trp_hash_word(trp_hash_word(trp_pointer_key(draft), draft->version),
                                 draft->disk_hash)
                 : 0;
}

void trp_play_reload_free(TrpEditor *editor) {
    TrpPlayReload *reload = &editor->play->reload;
    trp_map_free(&editor->io.allocator, &reload->versions);
    json_decref(reload->obstacle);
    *reload = (TrpPlayReload){0};
}

/* A file that cannot be noted for lack of memory is only read once more. */
void trp_play_reload_start(TrpEditor *editor) {
    TrpPlayReload *reload = &editor->play->reload;
    trp_play_reload_free(editor);
    reload->revision = editor->revision;
    TRP_EACH_ITEM (file, editor->files) {
        (void)trp_map_set_number(&editor->io.allocator, &reload->versions, trp_pointer_key(*file),
                                 version_of(*file));
    }
}

/* The editor's own registry reads the edited texts by itself. A game's reads the disk, so it is
 * handed them, by their full paths. */
static void add_change(TrpEditor *editor, Changes *changes, TrpEditorFile *file) {
    const TrpAllocator *allocator = &editor->io.allocator;
    changes->failed |= !trp_list_push(allocator, &changes->paths, file->path);
    if (editor->play->session.registry || !file->draft) {
        return;
    }
    TrpBuffer full = trp_editor_buffer(editor);
    trp_path_join(&full, editor->folder.data, file->path);
    const TrpBuffer *text = trp_file_text(editor, file);
    TrpSource source = {full.failed ? NULL : trp_names_add(&editor->names, full.data, full.length),
                        text ? trp_buffer_text(text) : NULL, 0};
    changes->failed |=
        !source.path || !text || !trp_list_push(allocator, &changes->sources, source);
    trp_buffer_free(&full);
}

static Changes find_changes(TrpEditor *editor) {
    Changes changes = {0};
    TRP_EACH_ITEM (file, editor->files) {
        const TrpMapEntry *known =
            trp_map_find(&editor->play->reload.versions, trp_pointer_key(*file));
        if ((known ? known->number : 0) != version_of(*file) && (*file)->kind != TRP_XML_PROJECT) {
            add_change(editor, &changes, *file);
        }
    }
    return changes;
}

/* In a game, the first step finds the files that were saved since it started. */
static bool reload_changes(TrpEditor *editor, const Changes *changes) {
    TrpRegistry *registry = trp_registry(editor->play->session.world);
    if (editor->play->session.registry) {
        return trp_play_check_whole_project(editor) &&
               trp_project_reload(registry, changes->paths.items, changes->paths.count);
    }
    return trp_project_reload(registry, changes->paths.items, 0) &&
           trp_project_reload_sources(registry, changes->sources.items, changes->sources.count);
}

/* A half-made graph is usual while editing, and Problems lists its errors already. So a reload that
 * fails leaves nothing in the output, and only its first error is shown. */
static void apply(TrpEditor *editor, const Changes *changes) {
    TrpPlay *play = editor->play;
    TrpWorld *world = play->session.world;
    const TrpGraphDebugger *debugger = trp_graph_debugger(world);
    size_t first = json_array_size(play->log.news);
    json_t *outer = editor->sink, *problems = editor->sink = json_array();
    trp_trace_before_reload(editor);
    trp_graph_debug(world, NULL); /* the trace must not point into code that may be freed */
    bool done = problems && reload_changes(editor, changes);
    trp_graph_debug(world, debugger);
    editor->sink = outer;
    if (done) {
        trp_play_reload_start(editor);
    } else {
        while (json_array_size(play->log.news) > first) {
            json_array_append(problems, json_array_get(play->log.news, first));
            json_array_remove(play->log.news, first);
        }
        json_decref(play->reload.obstacle);
        play->reload.obstacle = json_incref(trp_first_error(problems, NULL));
    }
    json_decref(problems);
    play->has_news = true;
}

void trp_play_reload_if_due(TrpEditor *editor, bool at_once) {
    TrpPlay *play = editor->play;
    const TrpProject *project =
        play->session.world ? trp_project_of(trp_registry(play->session.world)) : NULL;
    uint64_t start = uv_hrtime();
    if (!project || !project->folder || play->session.is_due ||
        play->reload.revision == editor->revision || (!at_once && start < play->reload.next_time)) {
        return;
    }
    play->reload.revision = editor->revision;
    Changes changes = find_changes(editor);
    if (changes.paths.count && !changes.failed) {
        apply(editor, &changes);
        uint64_t end = uv_hrtime();
        play->reload.next_time = end + (end - start > LEAST_PAUSE ? end - start : LEAST_PAUSE);
    } else if (play->reload.obstacle && !changes.failed) { /* the edits were undone */
        json_decref(play->reload.obstacle);
        play->reload.obstacle = NULL;
        play->has_news = true;
    }
    trp_list_free(&editor->io.allocator, &changes.sources);
    trp_list_free(&editor->io.allocator, &changes.paths);
}
