#include "remote/refactor/paths.h"

#include "bake/scenes.h"
#include "import/origin.h"
#include "merge/stamp.h"
#include "reflect/built_in_names.h"
#include "remote/history.h"
#include "remote/markup.h"
#include "remote/refactor/members.h"
#include "remote/refactor/names.h"
#include "xml/schema.h"

/* ---- The paths of scenes ---- */

bool trp_scene_paths_add(json_t *paths, const TrpEditorFile *scene, const TrpElement *root,
                         const char *value) {
    const char *was = root ? trp_element_get(root, "was") : NULL;
    bool done = json_object_set_new_nocheck(paths, scene->path, json_string_nocheck(value)) == 0;
    for (size_t length; done && (length = trp_next_scene_path(&was)) != 0; was += length) {
        done = json_object_setn_new_nocheck(paths, was, length, json_string_nocheck(value)) == 0;
    }
    return done;
}

const char *trp_scene_paths_find(const json_t *paths, const TrpUse *use, TrpBuffer *scratch) {
    TrpBuffer tidy = {.allocator = scratch->allocator};
    trp_scene_path_tidy(&tidy, trp_use_copy_text(use, scratch));
    const char *found = trp_json_member(paths, trp_buffer_text(&tidy), NULL);
    scratch->failed |= tidy.failed;
    trp_buffer_free(&tidy);
    return found;
}

bool trp_check_former_paths(TrpEditor *editor, const TrpFileMove *moves, size_t count) {
    json_t *owners = json_object();
    TrpSurvey survey;
    bool done = trp_survey_open(&survey, editor, NULL);
    while (done && trp_survey_next(&survey)) {
        done = survey.file->kind != TRP_XML_SCENE ||
               trp_scene_paths_add(owners, survey.file, trp_document_root(survey.document),
                                   survey.file->path) ||
               trp_editor_ran_out(editor);
    }
    for (const TrpFileMove *move = moves; done && move < moves + count; move++) {
        const char *owner = trp_json_member(owners, move->path, move->path);
        done =
            strcmp(owner, move->path) == 0 || strcmp(owner, move->file->path) == 0 ||
            trp_refuse(editor, TRP_DUPLICATE_NAME,
                       "%s was once at %s, and older saves still know it by that; choose another "
                       "path, or forget that former one first",
                       owner, move->path);
    }
    trp_survey_close(&survey);
    json_decref(owners);
    return done;
}

/* ---- Paths that start at a file's own folder ---- */

typedef struct Moving {
    TrpEditor *editor;
    TrpUses uses;
    json_t *scenes;              /* new paths, by the old */
    const TrpFolderMove *folder; /* or NULL */
    TrpMap former_file;          /* by the file at the new path */
    TrpBuffer text, way;
} Moving;

static void add_full_folder(const Moving *moving, const TrpEditorFile *file, TrpBuffer *folder) {
    TrpBuffer own = trp_editor_buffer(moving->editor);
    trp_path_folder(&own, file->path);
    trp_path_join(folder, moving->editor->folder.data, trp_buffer_text(&own));
    folder->failed |= own.failed;
    trp_buffer_free(&own);
}

bool trp_path_after_move(const TrpFolderMove *move, const char *path, TrpBuffer *moved) {
    size_t length = strlen(move->from);
    bool is_inside = strncmp(path, move->from, length) == 0 && path[length] == '/';
    if (is_inside) {
        trp_buffer_truncate(moved, 0);
        trp_path_join(moved, move->to, path + length + 1);
    }
    return is_inside;
}

/* Makes a full path lead to where its file is going. False if that stays where it is. */
static bool follow_folder(Moving *moving, TrpBuffer *path) {
    const char *project = moving->editor->folder.data;
    trp_buffer_truncate(&moving->way, 0);
    trp_path_relative(&moving->way, project, trp_buffer_text(path));
    TrpBuffer moved = trp_editor_buffer(moving->editor);
    bool moves = moving->folder &&
                 trp_path_after_move(moving->folder, trp_buffer_text(&moving->way), &moved);
    if (moves) {
        trp_buffer_truncate(path, 0);
        trp_path_join(path, project, trp_buffer_text(&moved));
        path->failed |= moved.failed;
    }
    trp_buffer_free(&moved);
    return moves;
}

/* The same thing as seen from the file's folder, once either has moved. NULL if neither has, for a
 * URL or an absolute path and, with `must_exist`, for a text that names no file. It lasts until the
 * next call. */
static const char *rebase(Moving *moving, const TrpEditorFile *file, const char *path,
                          bool must_exist) {
    const TrpEditorFile *former = trp_map_pointer(&moving->former_file, trp_pointer_key(file));
    if (!(former || moving->folder) || !*path || *path == '/' || path[strcspn(path, ":/")] == ':') {
        return NULL;
    }
    TrpBuffer from = trp_editor_buffer(moving->editor), to = from, target = from;
    add_full_folder(moving, former ? former : file, &from);
    add_full_folder(moving, file, &to);
    trp_path_join(&target, trp_buffer_text(&from), path);
    bool is_path = (!must_exist || trp_path_kind(trp_buffer_text(&target), &moving->editor->io) ==
                                       TRP_PATH_FILE) &&
                   (follow_folder(moving, &target) ||
                    strcmp(trp_buffer_text(&from), trp_buffer_text(&to)) != 0);
    trp_buffer_truncate(&moving->way, 0);
    trp_path_relative(&moving->way, trp_buffer_text(&to), trp_buffer_text(&target));
    moving->way.failed |= from.failed || to.failed || target.failed;
    trp_buffer_free(&from);
    trp_buffer_free(&to);
    trp_buffer_free(&target);
    return is_path && strcmp(trp_buffer_text(&moving->way), path) != 0
               ? trp_buffer_text(&moving->way)
               : NULL;
}

static bool is_asset_path(const TrpUse *use) {
    const TrpProperty *property = use->property;
    if (!property || !(use->holder ? strncmp(use->holder->name, "Tiled", 5) == 0 ||
                                         strcmp(use->holder->name, "PropertyEntry") == 0
                                   : trp_is_built_in(property->owner->info))) {
        return false;
    }
    const TrpElement *type = trp_child_with(use->element->parent, TRP_XML_SET, "name", "type");
    return trp_names_include("source template_file", property->name) ||
           (strcmp(property->name, "text") == 0 && type &&
            trp_text_contains(trp_element_get(type, "value"), "file"));
}

/* An import also gives paths to a game's own strings, which only their look tells from text. */
static const char *follow_asset(Moving *moving, const TrpUse *use) {
    bool is_known = is_asset_path(use);
    bool is_games = use->property && !use->holder && !trp_is_built_in(use->property->owner->info);
    return is_known || (is_games && trp_file_is_imported(moving->editor, use->file))
               ? rebase(moving, use->file, trp_use_copy_text(use, &moving->text), !is_known)
               : NULL;
}

static void follow(void *user, const TrpUse *use) {
    Moving *moving = user;
    const char *path = use->kind == TRP_USE_OF_SCENE
                           ? trp_scene_paths_find(moving->scenes, use, &moving->text)
                       : use->kind == TRP_USE_OF_VALUE && use->type->kind == TRP_TYPE_STRING
                           ? follow_asset(moving, use)
                           : NULL;
    if (path) {
        trp_uses_keep(&moving->uses, use, path);
    }
}

/* ---- Moving ---- */

static bool follow_origin(Moving *moving, TrpEditorFile *file, const TrpDocument *read) {
    TrpBuffer source = trp_editor_buffer(moving->editor), scene = source;
    const char *way = trp_origin_read(read, &source, &scene)
                          ? rebase(moving, file, trp_buffer_text(&source), false)
                          : NULL;
    bool keeps_stamp = trp_file_fits_stamp(moving->editor, file);
    TrpDocument *document = way ? trp_edit_document(moving->editor, file) : NULL;
    if (document) {
        trp_origin_set(document, way, scene.length ? scene.data : NULL);
    }
    if (document && keeps_stamp) {
        trp_stamp_replace(document);
    }
    moving->way.failed |= source.failed || scene.failed;
    trp_buffer_free(&source);
    trp_buffer_free(&scene);
    return !way || document;
}

/* No save knows a path that was never on disk. */
static bool keep_former_path(Moving *moving, const TrpFileMove *move) {
    TrpDocument *document = trp_edit_document(moving->editor, move->moved);
    TrpElement *root = document ? trp_document_root(document) : NULL;
    if (root) {
        trp_update_former_names(document, root, move->path,
                                move->file->disk_hash ? move->file->path : NULL);
    }
    return root != NULL;
}

static bool check_move(TrpEditor *editor, const TrpFileMove *move) {
    const TrpEditorFile *file = move->file;
    const char *extension = trp_schema[file->kind].extension;
    if (!extension || !file->draft) {
        return trp_refuse(editor, TRP_FORBIDDEN, "%s cannot be moved", file->path);
    }
    if (trp_file_has_conflict(file)) {
        return trp_refuse(editor, TRP_FORBIDDEN,
                          "%s has changed on disk; choose which version to keep first", file->path);
    }
    return trp_path_has_extension(move->path, extension) ||
           trp_refuse(editor, TRP_BAD_CALL, "'%s' must end in %s", move->path, extension);
}

/* A file with bad XML moves as it is. The page's tab follows `moved_from`, also after an undo. */
static bool move_one(Moving *moving, TrpFileMove *move) {
    TrpEditor *editor = moving->editor;
    if (!check_move(editor, move) || !(move->moved = trp_file_reserve_path(editor, move->path)) ||
        !trp_edit_remove(editor, move->file, move->moved)) {
        return false;
    }
    move->moved->moved_from = move->file->path;
    move->file->moved_from = move->moved->path;
    const TrpDocument *document = trp_file_document_if_sound(editor, move->moved);
    bool is_scene = move->file->kind == TRP_XML_SCENE;
    if (!trp_map_set_pointer(&editor->io.allocator, &moving->former_file,
                             trp_pointer_key(move->moved), move->file) ||
        (is_scene &&
         !trp_scene_paths_add(moving->scenes, move->file,
                              document ? trp_document_root(document) : NULL, move->moved->path))) {
        return trp_editor_ran_out(editor);
    }
    return !document || !is_scene || keep_former_path(moving, move);
}

static bool follow_origins(Moving *moving) {
    bool done = true;
    TRP_EACH_ITEM (each, moving->editor->files) {
        TrpEditorFile *file = *each;
        bool may_change =
            file->draft && file->kind != TRP_XML_SCENE &&
            (moving->folder || trp_map_find(&moving->former_file, trp_pointer_key(file)));
        const TrpDocument *document =
            may_change ? trp_file_document_if_sound(moving->editor, file) : NULL;
        done = done && (!document || follow_origin(moving, file, document));
    }
    return done;
}

bool trp_files_move(TrpFileMove *moves, size_t count, const TrpFolderMove *folder,
                    TrpNotes *notes) {
    TrpEditor *editor = notes->editor;
    Moving moving = {editor, .folder = folder, .scenes = json_object(),
                     .text = trp_editor_buffer(editor), .way = trp_editor_buffer(editor)};
    bool done = trp_check_former_paths(editor, moves, count);
    for (size_t i = 0; done && i < count; i++) {
        done = move_one(&moving, &moves[i]);
    }
    done = done && follow_origins(&moving);
    if (done) {
        trp_edit_publish(editor);
        done = trp_uses_open(&moving.uses, editor, notes);
        trp_visit_all_uses(&moving.uses.survey, follow, &moving);
        done = done &&
               ((!moving.text.failed && !moving.way.failed) || trp_editor_ran_out(editor)) &&
               trp_uses_respell(&moving.uses);
        trp_uses_free(&moving.uses);
        trp_edit_publish(editor);
    }
    json_decref(moving.scenes);
    trp_map_free(&editor->io.allocator, &moving.former_file);
    trp_buffer_free(&moving.text);
    trp_buffer_free(&moving.way);
    return done;
}

/* ---- Deleting ---- */

bool trp_find_uses_elsewhere(TrpUses *uses, const TrpEditorFiles *files, TrpNotes *notes) {
    TrpEditor *editor = notes->editor;
    TrpMap own = {0};
    bool done = trp_uses_open(uses, editor, notes) &&
                trp_find_uses_of_files(uses, files->items, files->count, NULL);
    TRP_EACH_ITEM (file, *files) {
        done = done && (trp_map_add(&editor->io.allocator, &own, trp_pointer_key(*file)) ||
                        trp_editor_ran_out(editor));
    }
    uint32_t count = 0;
    TRP_EACH_ITEM (use, uses->list) {
        if (!trp_map_find(&own, trp_pointer_key(use->file))) {
            uses->list.items[count++] = *use;
        }
    }
    uses->list.count = count;
    trp_map_free(&editor->io.allocator, &own);
    return done;
}

bool trp_files_delete(const TrpEditorFiles *files, TrpNotes *notes) {
    TrpEditor *editor = notes->editor;
    TrpUses uses;
    bool done = trp_find_uses_elsewhere(&uses, files, notes);
    TRP_EACH_ITEM (use, uses.list) {
        trp_notes_add_on(
            notes, TRP_UNKNOWN_CLASS, use->file, use->element,
            json_sprintf("'%.*s' is still used, but is gone", (int)use->length, trp_use_text(use)));
    }
    trp_uses_free(&uses);
    TRP_EACH_ITEM (file, *files) {
        done = done &&
               ((*file)->kind != TRP_XML_PROJECT ||
                trp_refuse(editor, TRP_FORBIDDEN, "%s makes this folder a project, and stays",
                           (*file)->path)) &&
               (!(*file)->draft || trp_edit_remove(editor, *file, NULL));
    }
    return done;
}
