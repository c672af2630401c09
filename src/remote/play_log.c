#include "remote/play_log.h"

#include "graph/running.h"
#include "remote/play.h"
#include "remote/problems.h"

enum { MOST_NEWS = 1000, MOST_KEPT = 200 };

/* The node that the machine is warning of or, for a diagnostic with no place of its own, the one
 * whose call into C raised it. */
static bool find_running_node(const TrpWorld *world, const TrpDiagnostic *diagnostic,
                              TrpGraphPlace *place) {
    return world && diagnostic->code != TRP_OUT_OF_MEMORY &&
           trp_graph_running_node(world, diagnostic->location.file != NULL, place);
}

static void hear(void *user, const TrpDiagnostic *diagnostic) {
    TrpEditor *editor = user;
    TrpPlayLog *log = &editor->play->log;
    if (log->is_preparing) {
        trp_log_write(&editor->io.log, diagnostic);
    }
    if (log->is_preparing || json_array_size(log->news) == MOST_NEWS) {
        return;
    }
    json_t *problem = trp_problem_json(diagnostic);
    TrpGraphPlace place;
    if (find_running_node(editor->play->session.world, diagnostic, &place)) {
        trp_json_update(&problem, trp_trace_place(editor, place));
    }
    json_array_append_new(log->news, problem);
}

TrpLog trp_play_log(TrpEditor *editor) {
    return (TrpLog){hear, editor};
}

void trp_play_log_open(TrpEditor *editor) {
    editor->play->log = (TrpPlayLog){.news = json_array(), .kept = json_object()};
    if (editor->options.world) {
        trp_registry_add_listener(trp_registry(editor->options.world), trp_play_log(editor));
    }
}

void trp_play_log_close(TrpEditor *editor) {
    TrpPlayLog *log = &editor->play->log;
    if (editor->options.world) {
        trp_registry_remove_listener(trp_registry(editor->options.world), editor);
    }
    json_decref(log->news);
    json_decref(log->kept);
}

void trp_play_log_clear(TrpEditor *editor) {
    TrpPlayLog *log = &editor->play->log;
    editor->revision += json_object_size(log->kept) > 0;
    json_object_clear(log->kept);
    json_array_clear(log->news);
}

/* Baking a prefab in play reports a line of the text that is being played, which may have been
 * edited since. So the node or object is looked for in that version. */
static void locate(TrpEditor *editor, json_t *problem) {
    const TrpWorld *world = editor->play->session.world;
    const TrpProject *project = world ? trp_project_of(trp_registry(world)) : NULL;
    const char *path = trp_json_member(problem, "file", NULL);
    const TrpProjectFile *file = NULL;
    for (uint32_t i = 0; project && path && !file && i < project->files.count; i++) {
        file = trp_text_is(project->files.items[i]->path, path) ? project->files.items[i] : NULL;
    }
    if (!file || !trp_class_is_prefab(file->cls)) {
        return;
    }
    json_t *alone = json_pack("[O]", problem);
    trp_problems_find_nodes(alone, file->document);
    if (file->cls->baked && !json_object_get(problem, "graph")) {
        (void)trp_problems_locate(alone, file->cls->baked, file->document);
    }
    json_decref(alone);
    json_object_set_new(problem, "file", trp_editor_path_of(editor, file->cls->name));
}

/* A game may repeat one warning in every frame, and it is kept only once. */
static void keep(TrpEditor *editor, json_t *problem) {
    json_t *kept = editor->play->log.kept;
    json_t *key =
        json_sprintf("%s %s %s", trp_json_member(problem, "file", ""),
                     trp_json_member(problem, "node", ""), trp_json_member(problem, "message", ""));
    if (json_object_size(kept) < MOST_KEPT && !json_object_get(kept, json_string_value(key)) &&
        !trp_text_is(trp_json_member(problem, "severity", NULL), "note")) {
        json_object_set(kept, json_string_value(key), problem);
        editor->revision++;
    }
    json_decref(key);
}

static void settle(TrpEditor *editor) {
    const json_t *news = editor->play->log.news;
    for (size_t i = 0; i < json_array_size(news); i++) {
        json_t *problem = json_array_get(news, i);
        if (!json_object_get(problem, "node")) {
            locate(editor, problem);
        }
        json_object_set_new(problem, "in_play", json_true());
        keep(editor, problem);
    }
}

json_t *trp_play_log_take_news(TrpEditor *editor) {
    TrpPlayLog *log = &editor->play->log;
    settle(editor);
    json_t *news = log->news;
    log->news = json_array();
    return news;
}

json_t *trp_play_log_kept(const TrpEditor *editor) {
    json_t *kept = editor->play->log.kept, *problems = json_array();
    for (void *at = json_object_iter(kept); at; at = json_object_iter_next(kept, at)) {
        trp_json_add(&problems, json_deep_copy(json_object_iter_value(at)));
    }
    return problems;
}
