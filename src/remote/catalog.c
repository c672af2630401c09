/* The project as it has been edited: its registry, its baked files and its problems. */
#include "remote/catalog.h"

#include "remote/problems.h"
#include "remote/splice/scene_index.h"
#include "remote/splice/splice.h"
#include "tags/dictionary.h"
#include "xml/writer.h"

#include <errno.h>

/* ---- A loader that holds the project's files in one flat folder, and nothing else ---- */

static int read_edited(void *user, const char *path, TrpBuffer *bytes) {
    TrpEditor *editor = user;
    TrpEditorFile *file = trp_file_named(editor, path);
    if (!file || file->is_left_out) {
        return ENOENT;
    }
    if (bytes->failed) {
        return 0; /* it only asks whether there is such a file */
    }
    const TrpBuffer *text = trp_file_text(editor, file);
    if (text) {
        trp_buffer_append(bytes, trp_buffer_text(text), text->length);
    }
    return text ? 0 : ENOMEM;
}

static int list_edited(void *user, const char *folder, TrpBuffer *names) {
    const TrpEditor *editor = user;
    if (strcmp(folder, ".") != 0) {
        return ENOTDIR;
    }
    TRP_EACH_ITEM (file, editor->files) {
        if ((*file)->draft && !(*file)->is_left_out) {
            trp_buffer_append(names, (*file)->path, strlen((*file)->path) + 1);
        }
    }
    return 0;
}

TrpRegistry *trp_catalog_open(TrpEditor *editor, TrpLog log) {
    bool (*register_classes)(TrpRegistry *) = editor->options.register_classes;
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){editor->io.allocator, log});
    if (registry && trp_register_built_ins(registry) &&
        (!editor->options.offer_modules || editor->options.offer_modules(registry)) &&
        (!register_classes || register_classes(registry) ||
         trp_error(&log, TRP_BAD_MODULE, TRP_NOWHERE, "the game's classes did not register")) &&
        trp_project_open(registry, ".", &(TrpLoader){read_edited, list_edited, editor})) {
        return registry;
    }
    trp_registry_destroy(registry);
    return NULL;
}

/* ---- Building ---- */

/* Keeps only the errors from `first` on, since the next try repeats the rest. */
static bool leave_out_wrong_files(TrpEditor *editor, json_t *problems, size_t first) {
    bool found = false;
    for (size_t i = json_array_size(problems); i-- > first;) {
        const json_t *problem = json_array_get(problems, i);
        TrpEditorFile *file = trp_file_named(editor, trp_json_member(problem, "file", NULL));
        if (!trp_problem_is_error(problem)) {
            json_array_remove(problems, i);
        } else if (file && !file->is_left_out) {
            found = file->is_left_out = true;
        }
    }
    return found;
}

/* An unfinished graph must not keep its prefab from being shown, so each counts as compiled. */
void trp_catalog_check_prefabs(TrpEditor *editor) {
    TrpCatalog *catalog = &editor->catalog;
    json_t *outer = editor->sink;
    editor->sink = catalog->problems;
    TrpProject *project = trp_project_of(catalog->registry);
    TRP_EACH_ITEM (file, project->files) {
        if ((*file)->defined) {
            (*file)->defined->compiled = true;
        }
    }
    (void)trp_project_bake_all(project);
    json_t *by_file = trp_problems_by(catalog->problems, "file");
    TRP_EACH_ITEM (each, project->files) {
        const TrpProjectFile *file = *each;
        if (trp_class_is_prefab(file->cls) && file->cls->baked) {
            (void)trp_problems_locate(json_object_get(by_file, file->path), file->cls->baked,
                                      file->document);
        }
    }
    json_decref(by_file);
    editor->sink = outer;
}

/* One broken file must not close the editor, so the project is opened without it. */
static bool open_registry(TrpEditor *editor) {
    TrpCatalog *catalog = &editor->catalog;
    json_t *outer = editor->sink;
    if (!(catalog->problems = json_array())) {
        return trp_editor_ran_out(editor);
    }
    editor->sink = catalog->problems;
    size_t first;
    do {
        first = json_array_size(catalog->problems);
        catalog->registry = trp_catalog_open(editor, editor->io.log);
    } while (!catalog->registry && leave_out_wrong_files(editor, catalog->problems, first));
    editor->sink = outer;
    catalog->declaring_problems = json_array_size(catalog->problems);
    if (catalog->registry) {
        trp_catalog_check_prefabs(editor);
    }
    return true;
}

static void outdate_patched(TrpEditor *editor) {
    if (editor->catalog.patched) {
        trp_catalog_outdate(editor, editor->catalog.patched);
    }
}

static bool build(TrpEditor *editor) {
    TrpCatalog *catalog = &editor->catalog;
    if (catalog->has_edits) {
        outdate_patched(editor);
        catalog->has_edits = false;
        if (!trp_prefab_edits_follow(editor)) {
            trp_catalog_outdate(editor, NULL);
        }
    }
    return catalog->problems || open_registry(editor);
}

static void repeat_error(TrpEditor *editor, const json_t *problems, const char *path) {
    json_t *error = trp_first_error(problems, path);
    json_array_append(editor->sink, error ? error : trp_first_error(problems, NULL));
}

TrpRegistry *trp_catalog_registry(TrpEditor *editor) {
    if (build(editor) && !editor->catalog.registry) {
        repeat_error(editor, editor->catalog.problems, "");
    }
    return editor->catalog.registry;
}

TrpRegistry *trp_catalog_refresh(TrpEditor *editor) {
    outdate_patched(editor);
    return trp_catalog_registry(editor);
}

/* By its name where that is at hand, since a path is searched for among all the files. */
static const TrpClass *class_in(const TrpRegistry *registry, const TrpEditorFile *file) {
    const TrpDocument *document = file->draft ? file->draft->document : NULL;
    const TrpClass *cls =
        document ? trp_class_find(registry, trp_element_get(trp_document_root(document), "name"))
                 : NULL;
    return cls && trp_text_is(trp_class_path(cls), file->path)
               ? cls
               : trp_project_class_in(registry, file->path);
}

const TrpClass *trp_file_class(TrpEditor *editor, const TrpEditorFile *file) {
    TrpRegistry *registry = trp_catalog_registry(editor);
    const TrpClass *cls = registry ? class_in(registry, file) : NULL;
    if (registry && file->is_left_out) {
        repeat_error(editor, editor->catalog.problems, file->path);
    } else if (registry && !cls) {
        (void)trp_refuse(editor, TRP_BAD_CALL, "%s is neither a prefab nor an interface",
                         file->path);
    }
    return cls;
}

/* ---- Scenes ---- */

void trp_file_close(TrpEditorFile *file) {
    trp_stage_free(file->stage);
    trp_baked_release(file->baked);
    file->stage = NULL;
    file->baked = NULL;
}

static void forget_file(const TrpEditor *editor, TrpEditorFile *file) {
    trp_file_close(file);
    trp_list_free(&editor->io.allocator, &file->changed);
    json_decref(file->problems);
    file->problems = NULL;
    file->has_stale_lines = file->has_stale_problems = false;
}

TrpDocument *trp_file_parse(TrpEditor *editor, TrpEditorFile *file) {
    const TrpBuffer *text = trp_file_text(editor, file);
    return text ? trp_document_parse(file->path, text->data, text->length, &editor->io) : NULL;
}

/* Several times quicker than writing and parsing its text, but an edit leaves its lines wrong. */
static TrpDocument *copy_document(TrpEditor *editor, TrpEditorFile *file) {
    const TrpDocument *document = trp_file_document(editor, file);
    return document && trp_document_check_whole(document) ? trp_document_copy(document) : NULL;
}

TrpBaked *trp_scene_file_bake(TrpEditor *editor, TrpEditorFile *file, TrpRegistry *registry) {
    const char *path = trp_intern(registry, file->path);
    TrpBaked *baked = path ? trp_project_bake_scene(trp_project_of(registry),
                                                    file->baked ? copy_document(editor, file)
                                                                : trp_file_parse(editor, file))
                           : NULL;
    if (baked) {
        baked->path = path; /* so that travel remembers the level */
    }
    return baked;
}

static void bake_scene_from(TrpEditor *editor, TrpEditorFile *file, bool from_text) {
    forget_file(editor, file);
    json_t *outer = editor->sink;
    editor->sink = file->problems = json_array();
    TrpBaked *baked = trp_project_bake_scene(trp_project_of(editor->catalog.registry),
                                             from_text ? trp_file_parse(editor, file)
                                                       : copy_document(editor, file));
    file->has_stale_lines = !from_text && file->draft->version;
    if (baked) {
        (void)trp_check_baked(baked, baked->document);
    }
    file->has_stale_problems = file->has_stale_lines && json_array_size(file->problems);
    if (baked && !file->has_stale_lines) {
        (void)trp_problems_locate(file->problems, baked, baked->document);
    }
    editor->sink = outer;
    file->baked = file->is_open ? baked : NULL;
    trp_baked_release(file->is_open ? NULL : baked);
}

/* An error is shown at once, so it needs its line. A warning can wait until it is listed, and
 * those that have been kept up to date need not be worked out again. */
static void bake_scene(TrpEditor *editor, TrpEditorFile *file) {
    json_t *known = file->has_stale_problems ? NULL : json_incref(file->problems);
    bake_scene_from(editor, file, !file->is_open);
    if (file->has_stale_problems && trp_first_error(file->problems, NULL)) {
        bake_scene_from(editor, file, true);
    } else if (file->has_stale_problems && known) {
        json_decref(file->problems);
        file->problems = json_incref(known);
        file->has_stale_problems = false;
    }
    json_decref(known);
}

/* A bake that has no stage would be quicker to make again than to keep up to date. */
static void follow_changes(TrpEditor *editor, TrpEditorFile *file) {
    if (file->changed.count && !file->stage) {
        trp_file_close(file);
    }
    if (file->changed.count && !trp_splice(editor, file)) {
        forget_file(editor, file);
    }
    trp_list_free(&editor->io.allocator, &file->changed);
}

const TrpBaked *trp_file_baked(TrpEditor *editor, TrpEditorFile *file) {
    TrpRegistry *registry = trp_catalog_refresh(editor);
    if (registry && file->kind == TRP_XML_SCENE) {
        follow_changes(editor, file);
        file->is_open = true;
        if (!file->baked && !trp_first_error(file->problems, NULL)) {
            bake_scene(editor, file);
        }
        if (!file->baked) {
            repeat_error(editor, file->problems, file->path);
        }
        return file->baked;
    }
    if (registry && file->kind != TRP_XML_PREFAB) {
        (void)trp_refuse(editor, TRP_BAD_CALL, "%s is neither a prefab nor a scene", file->path);
        return NULL;
    }
    const TrpClass *cls = registry ? trp_file_class(editor, file) : NULL;
    return cls ? trp_class_baked(cls) : NULL;
}

/* ---- Outdating ---- */

/* With `keeps_scenes`, those lose only what points into the registry. */
static void close_registry(TrpEditor *editor, bool keeps_scenes) {
    TRP_EACH_ITEM (each, editor->files) {
        TrpEditorFile *file = *each;
        trp_file_close(file);
        if (!keeps_scenes || file->kind != TRP_XML_SCENE) {
            forget_file(editor, file);
            trp_scene_index_free(file);
        }
        trp_document_free(file->rewired);
        trp_document_free(file->declared);
        file->rewired = file->declared = NULL;
        file->is_left_out = file->is_edited = false;
    }
    trp_registry_destroy(editor->catalog.registry);
    TRP_EACH_ITEM (document, editor->catalog.withdrawn) {
        trp_document_free(*document);
    }
    trp_list_free(&editor->io.allocator, &editor->catalog.withdrawn);
    json_decref(editor->catalog.problems);
    editor->catalog = (TrpCatalog){0};
}

static bool lacks_files(const TrpEditor *editor) {
    bool lacks = !editor->catalog.registry;
    TRP_EACH_ITEM (file, editor->files) {
        lacks |= (*file)->is_left_out;
    }
    return lacks;
}

void trp_catalog_reopen(TrpEditor *editor) {
    close_registry(editor, !lacks_files(editor));
    if (!open_registry(editor) || lacks_files(editor)) {
        close_registry(editor, false);
    }
}

void trp_catalog_outdate(TrpEditor *editor, TrpEditorFile *file) {
    TrpCatalog *catalog = &editor->catalog;
    if (file && file->kind == TRP_XML_SCENE) {
        forget_file(editor, file);
        trp_scene_index_free(file);
    } else if (file && file->kind == TRP_XML_PREFAB && catalog->problems) {
        forget_file(editor, file);
        file->is_edited = catalog->has_edits = true;
        catalog->patched = catalog->patched == file ? NULL : catalog->patched;
    } else if (catalog->problems) { /* a scan comes here for each file that it reads */
        close_registry(editor, false);
    }
}

void trp_catalog_follow_edit(TrpEditor *editor, TrpEditorFile *file, const TrpSubject *subjects,
                             uint32_t count) {
    if (count && file->problems && !trp_first_error(file->problems, NULL) &&
        trp_list_reserve(&editor->io.allocator, &file->changed,
                         (size_t)file->changed.count + count)) {
        memcpy(file->changed.items + file->changed.count, subjects, count * sizeof *subjects);
        file->changed.count += count;
    } else {
        trp_catalog_outdate(editor, file);
    }
}

/* ---- Graphs ---- */

static void check_graphs(TrpEditor *editor, TrpEditorFile *file, const TrpClass *cls) {
    if (file->problems) {
        return;
    }
    const TrpProjectFile *prefab = cls->source;
    const TrpDocument *document = file->rewired ? file->rewired : prefab->document;
    json_t *outer = editor->sink;
    editor->sink = file->problems = json_array();
    (void)trp_prefab_compile_document(prefab->cls, document);
    trp_problems_find_nodes(file->problems, document);
    editor->sink = outer;
}

const json_t *trp_stage_graph_problems(const TrpStage *stage) {
    check_graphs(stage->editor, stage->file, stage->baked->cls);
    return stage->file->problems;
}

static void check_all_graphs(TrpEditor *editor) {
    const TrpRegistry *registry = editor->catalog.registry;
    for (const TrpClass *cls = NULL; registry && (cls = trp_class_next(registry, NULL, cls));) {
        TrpEditorFile *file = trp_file_named(editor, trp_class_path(cls));
        if (file && trp_class_is_prefab(cls)) {
            check_graphs(editor, file, cls);
        }
    }
}

/* ---- Problems ---- */

static bool is_unchecked_scene(const TrpEditorFile *file) {
    return file->draft && file->kind == TRP_XML_SCENE && !file->problems;
}

static bool needs_whole_bake(const TrpEditorFile *file, TrpCheck check) {
    return check >= TRP_CHECK_GRAPHS && json_array_size(file->problems) &&
           (file->has_stale_problems || (check == TRP_CHECK_ALL && file->has_stale_lines));
}

/* Editing a value brings no problem, but it may mend one or move it to another line. */
static bool may_have_other_problems(const TrpCatalog *catalog) {
    return catalog->patched && json_array_size(catalog->problems);
}

/* Baking a scene bakes its broken prefabs again, which have been reported already. */
static void add_own_problems(json_t **all, const TrpEditorFile *file) {
    for (size_t i = 0; i < json_array_size(file->problems); i++) {
        json_t *problem = json_array_get(file->problems, i);
        if (trp_text_is(trp_json_member(problem, "file", file->path), file->path)) {
            problem = json_deep_copy(problem);
            json_object_del(problem, "subject");
            json_object_del(file->has_stale_lines ? problem : NULL, "line");
            json_object_del(file->has_stale_lines ? problem : NULL, "column");
            trp_json_add(all, problem);
        }
    }
}

json_t *trp_catalog_problems(TrpEditor *editor, TrpCheck check) {
    TrpCatalog *catalog = &editor->catalog;
    if (check >= TRP_CHECK_GRAPHS && catalog->patched && build(editor)) {
        check_all_graphs(editor);
    }
    bool is_outdated = may_have_other_problems(catalog);
    TRP_EACH_ITEM (file, editor->files) {
        is_outdated |=
            catalog->patched &&
            ((check >= TRP_CHECK_SCENES && (is_unchecked_scene(*file) || (*file)->changed.count)) ||
             (needs_whole_bake(*file, check)));
    }
    if (is_outdated) {
        outdate_patched(editor);
    }
    json_t *all = build(editor) ? json_deep_copy(catalog->problems) : NULL;
    if (check >= TRP_CHECK_GRAPHS) {
        check_all_graphs(editor);
    }
    for (uint32_t i = 0; check >= TRP_CHECK_SCENES && i < editor->files.count; i++) {
        TrpEditorFile *file = editor->files.items[i];
        follow_changes(editor, file);
        if (catalog->registry && is_unchecked_scene(file)) {
            bake_scene(editor, file);
        }
        if (needs_whole_bake(file, check)) {
            bake_scene_from(editor, file, true);
        }
        if (check >= TRP_CHECK_GRAPHS || file->kind == TRP_XML_SCENE) {
            add_own_problems(&all, file);
        }
        if (file->leads_outside) {
            trp_json_add(&all,
                         trp_problem_json(&(TrpDiagnostic){
                             TRP_FORBIDDEN,
                             TRP_WARNING,
                             {.file = file->path},
                             "a link puts this file outside the project, so the editor leaves "
                             "it out; move the file into the project"}));
        }
    }
    return all;
}
