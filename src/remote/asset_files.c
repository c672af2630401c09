#include "remote/asset_files.h"

#include "remote/text.h"

#include <uv.h>

/* ---- Listing ---- */

enum { MOST_FOLDERS = 20000 };

typedef struct Listing {
    TrpBuffer folder, waiting, path;
    bool (*visit)(void *user, const char *path);
    void *user;
    bool goes_on;
} Listing;

static bool note_entry(void *user, const char *name, bool is_folder) {
    Listing *listing = user;
    trp_buffer_truncate(&listing->path, 0);
    trp_path_join(&listing->path, trp_buffer_text(&listing->folder), name);
    const char *path = trp_buffer_text(&listing->path);
    if (*name != '.' && is_folder) {
        trp_buffer_append(&listing->waiting, path, listing->path.length + 1);
    } else if (*name != '.' && !listing->path.failed) {
        listing->goes_on = listing->visit(listing->user, path);
    }
    return listing->goes_on;
}

/* Links to folders are not followed, since they may lead outside or round in a loop. */
bool trp_visit_disk_files(TrpEditor *editor, bool (*visit)(void *user, const char *path),
                          void *user) {
    TrpBuffer full = trp_editor_buffer(editor), real = full;
    Listing listing = {full, full, full, visit, user, true};
    trp_buffer_append(&listing.waiting, ".", 2);
    for (size_t at = 0, count = 0;
         at < listing.waiting.length && count < MOST_FOLDERS && listing.goes_on;
         at += strlen(listing.waiting.data + at) + 1, count++) {
        trp_buffer_truncate(&listing.folder, 0);
        trp_buffer_truncate(&full, 0);
        trp_buffer_truncate(&real, 0);
        trp_buffer_append_text(&listing.folder, listing.waiting.data + at);
        trp_path_join(&full, editor->folder.data, listing.waiting.data + at);
        if (trp_path_resolve(&real, trp_buffer_text(&full), &editor->io) &&
            strcmp(trp_buffer_text(&real), trp_buffer_text(&full)) == 0) {
            (void)trp_folder_list(real.data, note_entry, &listing, &editor->io);
        }
    }
    bool done = !listing.folder.failed && !listing.waiting.failed && !listing.path.failed;
    trp_buffer_free(&listing.folder);
    trp_buffer_free(&listing.waiting);
    trp_buffer_free(&listing.path);
    trp_buffer_free(&full);
    trp_buffer_free(&real);
    return done || trp_editor_ran_out(editor);
}

/* ---- Moving ---- */

/* A folder that still holds something refuses to go. */
void trp_asset_remove(TrpEditor *editor, const char *path) {
    TrpBuffer full = trp_editor_buffer(editor);
    uv_fs_t request = {0};
    bool is_gone =
        trp_locate(editor, path, false, &full) && !uv_fs_unlink(NULL, &request, full.data, NULL);
    for (char *slash;
         is_gone && (slash = strrchr(full.data + editor->folder.length + 1, '/')) != NULL;) {
        uv_fs_req_cleanup(&request);
        *slash = '\0';
        is_gone = !uv_fs_rmdir(NULL, &request, full.data, NULL);
    }
    uv_fs_req_cleanup(&request);
    trp_buffer_free(&full);
}

static bool read_asset(TrpEditor *editor, const char *path, TrpBuffer *bytes) {
    TrpBuffer full = trp_editor_buffer(editor);
    bool done =
        trp_locate(editor, path, false, &full) && trp_file_read(full.data, bytes, &editor->io);
    trp_buffer_free(&full);
    return done;
}

/* If either has been changed or removed meanwhile, the spare stays. */
static void remove_spare(TrpEditor *editor, const char *spare, const char *twin) {
    TrpBuffer one = trp_editor_buffer(editor), other = one;
    json_t *outer = editor->sink;
    editor->sink = NULL;
    if (read_asset(editor, spare, &one) && read_asset(editor, twin, &other) &&
        one.length == other.length &&
        memcmp(trp_buffer_text(&one), trp_buffer_text(&other), one.length) == 0) {
        trp_asset_remove(editor, spare);
    }
    editor->sink = outer;
    trp_buffer_free(&one);
    trp_buffer_free(&other);
}

/* One that is there already is what an earlier move left. */
static bool copy_asset(TrpEditor *editor, const char *from, const char *to) {
    TrpBuffer source = trp_editor_buffer(editor), target = source;
    uv_fs_t request = {0};
    bool done = trp_locate(editor, from, false, &source) && trp_locate(editor, to, true, &target);
    int error = done ? uv_fs_copyfile(NULL, &request, source.data, target.data,
                                      UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE, NULL)
                     : 0;
    uv_fs_req_cleanup(&request);
    trp_buffer_free(&source);
    trp_buffer_free(&target);
    return done && (!error || error == UV_EEXIST ||
                    trp_refuse(editor, TRP_WRITE_FAILED, "cannot copy %s to %s: %s", from, to,
                               uv_strerror(error)));
}

/* Each spare has its twin's path, and whether a saved file may name the twin. If none can, taking
 * the move back removes the twin at once. */
static bool move_asset(TrpEditor *editor, const char *from, const char *to) {
    json_t *spares = editor->spare_assets =
        editor->spare_assets ? editor->spare_assets : json_object();
    const json_t *spare = json_object_get(spares, to);
    bool takes_back = trp_text_is(trp_json_member(spare, "twin", NULL), from) &&
                      !json_object_get(spare, "was_saved");
    if (!copy_asset(editor, from, to)) {
        return false;
    }
    json_object_del(spares, to);
    if (takes_back) {
        remove_spare(editor, from, to);
    }
    return takes_back ||
           !json_object_set_new_nocheck(spares, from,
                                        json_pack("{so}", "twin", json_string_nocheck(to))) ||
           trp_editor_ran_out(editor);
}

bool trp_assets_move(TrpEditor *editor, json_t *moves, bool is_backwards) {
    bool done = true;
    for (void *at = json_object_iter(moves); at; at = json_object_iter_next(moves, at)) {
        const char *paths[] = {json_object_iter_key(at),
                               json_string_value(json_object_iter_value(at))};
        done &= move_asset(editor, paths[is_backwards], paths[!is_backwards]);
    }
    return done;
}

void trp_assets_sweep(TrpEditor *editor, bool has_saved) {
    json_t *spares = editor->spare_assets;
    bool is_settled = json_object_size(spares) && !trp_editor_unsaved(editor);
    for (void *at = json_object_iter(spares); at && (is_settled || has_saved);
         at = json_object_iter_next(spares, at)) {
        json_t *spare = json_object_iter_value(at);
        json_object_set_new(spare, "was_saved", json_true());
        if (is_settled) {
            remove_spare(editor, json_object_iter_key(at), trp_json_member(spare, "twin", ""));
        }
    }
    if (is_settled) {
        json_object_clear(spares);
    }
}
