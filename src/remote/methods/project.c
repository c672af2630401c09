/* The project and its files: listing, making and undoing. */
#include "remote/call.h"

#include "remote/journal.h"
#include "remote/live_edits.h"
#include "remote/markup.h"
#include "remote/refactor/members.h"
#include "xml/tree.h"

#include <stdlib.h>

static int by_path(const void *a, const void *b) {
    return strcmp((*(TrpEditorFile *const *)a)->path, (*(TrpEditorFile *const *)b)->path);
}

/* Neither an actor nor a component, so there is nothing to draw or to place. */
static bool is_data(const TrpClass *cls) {
    return trp_class_is_prefab(cls) && !cls->is_actor &&
           !trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent));
}

/* The registry lists its files in an order of its own, so they are looked up by path. */
static json_t *classes_by_path(const TrpRegistry *registry) {
    const TrpProject *project = registry ? trp_project_of(registry) : NULL;
    json_t *classes = json_object();
    for (uint32_t i = 0; project && i < project->files.count; i++) {
        const TrpProjectFile *file = project->files.items[i];
        if (file->defined) {
            json_object_set_new_nocheck(
                classes, file->path,
                json_pack("{ss sb ss* ss*}", "name", file->defined->definition.name, "is_data",
                          is_data(file->cls), "class", file->cls ? file->cls->name : NULL,
                          "extends", file->cls ? file->cls->parent->name : NULL));
        }
    }
    return classes;
}

static json_t *describe_file(TrpEditor *editor, const TrpEditorFile *file) {
    return json_pack("{so ss sb sb sb sb so*}", "path", trp_json_text(file->path), "kind",
                     trp_schema[file->kind].name.text, "unsaved", trp_file_is_unsaved(file),
                     "conflict", trp_file_has_conflict(file), "missing", trp_file_is_missing(file),
                     "imported", trp_file_is_imported(editor, file), "moved_from",
                     file->moved_from ? trp_json_text(file->moved_from) : NULL);
}

static json_t *list_files(TrpEditor *editor) {
    json_t *files = json_array(), *classes = classes_by_path(trp_catalog_registry(editor));
    if (editor->files.count) {
        qsort(editor->files.items, editor->files.count, sizeof(TrpEditorFile *), by_path);
    }
    TRP_EACH_ITEM (each, editor->files) {
        const TrpEditorFile *file = *each;
        if (file->draft && trp_schema[file->kind].extension) {
            json_t *entry = describe_file(editor, file);
            json_object_update(entry, json_object_get(classes, file->path));
            trp_json_add(&files, entry);
        }
    }
    json_decref(classes);
    return files;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return trp_hash(text, strlen(text), seed);
}

/* Of all that the list of files says, in any order. It takes a small part of the list's time. */
static json_t *fingerprint_files(TrpEditor *editor) {
    const TrpRegistry *registry = trp_catalog_registry(editor);
    uint64_t sum = 0;
    TRP_EACH_ITEM (file, editor->files) {
        uint64_t state = (uint64_t)trp_file_is_unsaved(*file) + trp_file_has_conflict(*file) +
                         trp_file_is_missing(*file);
        state = 2 * state + trp_file_is_imported(editor, *file);
        sum += (*file)->draft ? hash_text((*file)->path, state) : 0;
    }
    const TrpProject *project = registry ? trp_project_of(registry) : NULL;
    for (uint32_t i = 0; project && i < project->files.count; i++) {
        const TrpProjectFile *file = project->files.items[i];
        uint64_t base = file->cls ? hash_text(file->cls->parent->name, is_data(file->cls)) : 0;
        sum += file->defined
                   ? hash_text(file->path, hash_text(file->defined->definition.name, base))
                   : 0;
    }
    return json_sprintf("%llx", (unsigned long long)sum);
}

static json_t *list_removed(const TrpEditor *editor) {
    json_t *removed = json_array();
    TRP_EACH_ITEM (file, editor->files) {
        if (!(*file)->draft && trp_file_is_unsaved(*file)) {
            trp_json_add(&removed, trp_json_text((*file)->path));
        }
    }
    return removed;
}

/* A game that serves the editor has its classes built in, and needs no module. */
static json_t *describe_lacks(const TrpEditor *editor) {
    const TrpProjectInfo *project = &editor->project;
    return json_pack("{sb sb}", "settings", !project->file.length, "module",
                     project->module.length && !editor->options.register_classes &&
                         !editor->options.world);
}

/* It is written at once, since it decides which files belong to the project. One that was made
 * meanwhile is taken as it is. */
TRP_METHOD(project, create) {
    TrpEditor *editor = call->editor;
    TrpBuffer path = trp_editor_buffer(editor);
    trp_path_join(&path, editor->folder.data, "troupe.xml");
    TrpDocument *settings = path.failed ? NULL : trp_document_create("project", &editor->io);
    TrpProjectInfo found = {0};
    bool done =
        settings &&
        (editor->project.file.length || trp_path_kind(path.data, &editor->io) != TRP_PATH_MISSING ||
         trp_document_save(settings, path.data)) &&
        trp_project_find(editor->folder.data, &editor->io, &found);
    if (done) {
        TrpProjectInfo former = editor->project;
        editor->project = found;
        found = former;
    }
    trp_project_info_free(&found);
    trp_document_free(settings);
    trp_buffer_free(&path);
    return trp_done(done && trp_files_scan(editor));
}

TRP_METHOD(project, get) {
    TrpEditor *editor = call->editor;
    const TrpEditorFile *start = trp_start_file(editor);
    const TrpEditorFile *named = trp_file_named(editor, editor->named.data);
    json_t *listing = fingerprint_files(editor);
    bool is_known = json_equal(listing, json_object_get(call->parameters, "listing"));
    json_t *project = json_pack(
        "{so so so sI sb ss? ss? so}", "name", trp_json_text(trp_path_name(editor->folder.data)),
        "start", trp_json_text(start ? start->path : NULL), "named",
        trp_json_text(named && named->kind != TRP_XML_PROJECT ? named->path : NULL), "revision",
        (json_int_t)editor->revision, "in_game", editor->options.world != NULL, "undo",
        trp_next_step_label(editor, false), "redo", trp_next_step_label(editor, true), "listing",
        listing);
    trp_json_put(&project, "removed", list_removed(editor));
    trp_json_put(&project, "lacks", describe_lacks(editor));
    trp_json_put(&project, "journal", trp_journal_json(editor));
    if (!is_known) {
        const TrpEditorFile *settings = trp_file_named(editor, "troupe.xml");
        trp_json_put(&project, "files", list_files(editor));
        trp_json_put(&project, "settings",
                     settings ? describe_file(editor, settings) : json_null());
    }
    return project;
}

TRP_METHOD(project, problems) {
    bool is_quick = json_is_true(json_object_get(call->parameters, "quick"));
    return json_pack(
        "{so}", "problems",
        trp_catalog_problems(call->editor, is_quick ? TRP_CHECK_GRAPHS : TRP_CHECK_ALL));
}

static json_t *move_in_history(TrpCall *call, bool redo) {
    bool since_play = json_is_true(json_object_get(call->parameters, "since_play"));
    if (!trp_next_step_is_in_files(call->editor, redo, since_play)) {
        return trp_live_edits_move(call->editor, redo) ? json_pack("{sn}", "file") : NULL;
    }
    const TrpEditorFile *file = trp_history_move(call->editor, redo);
    return json_pack("{so}", "file", trp_json_text(file && file->draft ? file->path : NULL));
}

TRP_METHOD(project, undo) {
    return move_in_history(call, false);
}

TRP_METHOD(project, redo) {
    return move_in_history(call, true);
}

TRP_METHOD(file, create) {
    TrpEditor *editor = call->editor;
    const char *kind, *name, *folder = NULL, *base = NULL;
    if (!trp_call_read(call, "{ss ss s?s s?s}", "kind", &kind, "name", &name, "folder", &folder,
                       "extends", &base)) {
        return NULL;
    }
    TrpElementKind root = trp_kind_of_tag(kind);
    if (!trp_schema[root].extension || (base && !trp_schema_has(root, "extends"))) {
        (void)trp_refuse(editor, TRP_BAD_CALL, "no file of the kind '%s' can be made so", kind);
        return NULL;
    }
    base = base || root != TRP_XML_PREFAB ? base : "Actor";
    TrpEditorFile *file = !base || trp_require_class(editor, trp_catalog_registry(editor), base)
                              ? trp_file_reserve(editor, folder, name, trp_schema[root].extension)
                              : NULL;
    TrpDocument *document =
        file && trp_check_new_file(editor, file, name) ? trp_edit_create(editor, file, kind) : NULL;
    if (document && trp_schema_has(root, "name")) {
        trp_element_set(document, trp_document_root(document), "name", name);
        trp_element_set(document, trp_document_root(document), "extends", base);
    }
    return document ? json_pack("{ss}", "file", file->path) : NULL;
}

/* Without its stamp the file counts as written by hand, so no import replaces it. */
TRP_METHOD(file, unlink_import) {
    TrpEditorFile *file = trp_call_file(call);
    if (file && !trp_file_is_imported(call->editor, file)) {
        return trp_done(
            trp_refuse(call->editor, TRP_BAD_CALL, "%s is not linked to an import", file->path));
    }
    const TrpDocument *document = file ? trp_edit_document(call->editor, file) : NULL;
    if (document) {
        trp_element_detach(document->top->first_child);
    }
    return trp_done(document != NULL);
}

/* JSON holds only UTF-8, so a file in another encoding is shown in the canonical form. */
TRP_METHOD(file, text) {
    TrpEditorFile *file = trp_call_file(call);
    const TrpBuffer *text = file ? trp_file_text(call->editor, file) : NULL;
    if (!text) {
        return NULL;
    }
    TrpBuffer canonical = trp_editor_buffer(call->editor);
    bool is_utf8 = trp_xml_text_length(trp_buffer_text(text)) == text->length;
    const TrpDocument *document = is_utf8 ? NULL : trp_file_document(call->editor, file);
    text = document && trp_document_write(document, &canonical) ? &canonical : text;
    json_t *result = json_pack("{so}", "text", trp_json_text(trp_buffer_text(text)));
    trp_buffer_free(&canonical);
    return result;
}

TRP_METHOD(tags, add) {
    TrpEditor *editor = call->editor;
    const char *name;
    const TrpRegistry *registry = trp_catalog_registry(editor);
    if (!registry || !trp_call_read(call, "{ss}", "name", &name)) {
        return NULL;
    }
    if (trp_tag_find(registry->tags, name).id) {
        return trp_done(trp_refuse(editor, TRP_DUPLICATE_NAME, "the tag %s exists already", name));
    }
    TrpEditorFile *file = NULL;
    TRP_EACH_ITEM (each, editor->files) {
        if ((*each)->draft && (*each)->kind == TRP_XML_TAGS &&
            !trp_file_is_imported(editor, *each) && (!file || by_path(each, &file) < 0)) {
            file = *each;
        }
    }
    TrpDocument *document = file ? trp_edit_document(editor, file) : NULL;
    const char *new_name = trp_file_named(editor, "game.tags") ? "custom" : "game";
    if (!file && (file = trp_file_reserve(editor, NULL, new_name, ".tags")) != NULL) {
        document = trp_edit_create(editor, file, "tags");
    }
    return trp_done(document && trp_element_add(document, trp_document_root(document), "tag",
                                                TRP_ATTRIBUTES("name", name)));
}
