/* Moving a folder: the project's files in it, and its assets. */
#include "remote/refactor/paths.h"

#include "remote/asset_files.h"
#include "remote/history.h"

typedef struct FolderMove {
    TrpEditor *editor;
    TrpNotes *notes;
    TrpFolderMove folder;
    json_t *assets; /* the project's, each with its path after the move */
    json_t *moves;  /* those of them that differ */
    TrpBuffer path;
    bool failed;
} FolderMove;

/* NULL for a path outside the folder. It lasts until the next call. */
static const char *new_path(FolderMove *move, const char *path) {
    bool moves = trp_path_after_move(&move->folder, path, &move->path);
    move->failed |= move->path.failed && !trp_editor_ran_out(move->editor);
    return moves ? trp_buffer_text(&move->path) : NULL;
}

static bool check_is_free(FolderMove *move, const char *from, const char *to) {
    TrpEditor *editor = move->editor;
    return trp_path_is_free(editor, to) ||
           trp_text_is(trp_json_member(json_object_get(editor->spare_assets, to), "twin", NULL),
                       from) ||
           trp_refuse(editor, TRP_DUPLICATE_NAME, "%s exists already; choose another folder", to);
}

/* The project's own files move as drafts, and a spare has moved already. */
static bool list_file(void *user, const char *path) {
    FolderMove *move = user;
    TrpEditor *editor = move->editor;
    if (trp_file_entry(editor, path) || json_object_get(editor->spare_assets, path)) {
        return true;
    }
    const char *to = new_path(move, path);
    json_t *text = json_string_nocheck(to ? to : path);
    bool is_listed = !json_object_set_nocheck(move->assets, path, text) &&
                     (!to || !json_object_set_nocheck(move->moves, path, text));
    json_decref(text);
    move->failed |=
        !(is_listed || trp_editor_ran_out(editor)) || (to && !check_is_free(move, path, to));
    return !move->failed;
}

/* ---- Paths inside maps and models, which only their own tools can rewrite ---- */

/* What the text of a path means, in a file at that place. JSON may write a slash as \/. */
static const char *resolve(FolderMove *move, const char *file, const char *text, size_t length) {
    TrpBuffer way = trp_editor_buffer(move->editor);
    trp_path_folder(&way, file);
    trp_buffer_append_text(&way, "/");
    for (size_t i = 0; i < length; i++) {
        trp_buffer_append(&way, text + i, text[i] != '\\');
    }
    trp_buffer_truncate(&move->path, 0);
    trp_path_join(&move->path, ".", trp_buffer_text(&way));
    move->failed |= (way.failed || move->path.failed) && !trp_editor_ran_out(move->editor);
    trp_buffer_free(&way);
    return trp_buffer_text(&move->path);
}

/* Any quoted text that leads to an asset is taken for a path. */
static void note_broken_paths(FolderMove *move, const char *file, const char *moved) {
    enum { LONGEST_PATH = 1024 };
    TrpBuffer full = trp_editor_buffer(move->editor), bytes = full;
    json_t *outer = move->editor->sink;
    move->editor->sink = NULL;
    bool is_read = trp_locate(move->editor, file, false, &full) &&
                   trp_file_read(full.data, &bytes, &move->editor->io);
    move->editor->sink = outer;
    for (const char *at = is_read ? strchr(trp_buffer_text(&bytes), '"') : NULL; at;
         at = strchr(at, '"')) {
        size_t length = strcspn(++at, "\"");
        const char *target =
            length < LONGEST_PATH && memchr(at, '.', length)
                ? trp_json_member(move->assets, resolve(move, file, at, length), NULL)
                : NULL;
        if (target && strcmp(resolve(move, moved, at, length), target) != 0) {
            trp_notes_add(
                move->notes, TRP_READ_FAILED, NULL, NULL,
                json_sprintf("%s no longer finds %s; mend that path in the tool that made it",
                             moved, target));
        }
    }
    trp_buffer_free(&full);
    trp_buffer_free(&bytes);
}

static void note_broken_assets(FolderMove *move) {
    static const char *const holders[] = {".tmx", ".tsx",  ".tx",    ".tmj", ".tsj",
                                          ".tj",  ".json", ".world", ".gltf"};
    for (void *at = json_object_iter(move->assets); at && json_object_size(move->moves);
         at = json_object_iter_next(move->assets, at)) {
        for (size_t i = 0; i < TRP_COUNT(holders); i++) {
            if (trp_path_has_extension(json_object_iter_key(at), holders[i])) {
                note_broken_paths(move, json_object_iter_key(at),
                                  json_string_value(json_object_iter_value(at)));
            }
        }
    }
}

/* ---- The whole ---- */

static bool move_files(FolderMove *move) {
    TrpEditor *editor = move->editor;
    TrpArena paths = {.allocator = editor->io.allocator};
    TRP_ARRAY(TrpFileMove) files = {0};
    bool done = true;
    TRP_EACH_ITEM (file, editor->files) {
        const char *to = (*file)->draft ? new_path(move, (*file)->path) : NULL;
        TrpFileMove own = {*file, to ? trp_arena_text(&paths, to, strlen(to)) : NULL, NULL};
        done = done && (!to || (own.path && trp_list_push(&editor->io.allocator, &files, own)) ||
                        trp_editor_ran_out(editor));
    }
    done = done && !move->failed &&
           (files.count || trp_refuse(editor, TRP_READ_FAILED, "the project has no file in '%s'",
                                      move->folder.from)) &&
           trp_files_move(files.items, files.count, &move->folder, move->notes);
    trp_list_free(&editor->io.allocator, &files);
    trp_arena_free(&paths);
    return done;
}

bool trp_folder_move(TrpFolderMove folder, TrpNotes *notes) {
    TrpEditor *editor = notes->editor;
    FolderMove move = {editor,        notes,         folder,
                       json_object(), json_object(), .path = trp_editor_buffer(editor)};
    bool done = trp_check_folder(editor, folder.to) &&
                trp_visit_disk_files(editor, list_file, &move) && !move.failed;
    if (done) {
        note_broken_assets(&move);
    }
    done = done && move_files(&move) && trp_edit_move_assets(editor, move.moves);
    json_decref(move.assets);
    json_decref(move.moves);
    trp_buffer_free(&move.path);
    return done;
}
