/* Noticing what other programs did to the project's files. */
#include "remote/workspace.h"

#include <uv.h>

static bool note_listed(TrpEditor *editor, const char *full) {
    TrpBuffer path = trp_editor_buffer(editor);
    trp_path_relative(&path, editor->folder.data, full);
    TrpEditorFile *file = !path.failed || trp_editor_ran_out(editor)
                              ? trp_file_entry_ensure(editor, path.data)
                              : NULL;
    trp_buffer_free(&path);
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, full, NULL);
    uv_stat_t status = request.statbuf;
    uv_fs_req_cleanup(&request);
    if (!file || error) {
        return file != NULL;
    }
    uint64_t facts[] = {status.st_ino, status.st_size, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    uint64_t stamp = trp_hash(facts, sizeof facts, 0);
    file->was_listed = true;
    if (stamp == file->disk_stamp) {
        return true;
    }
    if (!trp_find_whether_outside(editor, full, &file->leads_outside) ||
        (!file->leads_outside && !trp_file_recheck(editor, file))) {
        return false;
    }
    file->disk_stamp = stamp;
    return true;
}

/* ---- Moves: a file has gone, and another with the same bytes has come ---- */

static bool has_gone(const TrpEditorFile *file) {
    return !file->was_listed && file->draft && file->draft->disk_hash;
}

static bool has_come(const TrpEditorFile *file) {
    return file->was_listed && file->disk_hash && !file->all_drafts && !file->removed_hash;
}

static uint64_t move_key(const TrpEditorFile *file, bool with_name) {
    const char *name = with_name ? trp_path_name(file->path) : "";
    uint64_t facts[] = {file->disk_hash ? file->disk_hash : file->draft->disk_hash, file->kind};
    return trp_hash(facts, sizeof facts, trp_hash(name, strlen(name), 0));
}

/* The history knows a file by its entry, so the two entries trade their paths. */
static void move(TrpEditor *editor, TrpEditorFile *file, TrpEditorFile *arrival) {
    trp_catalog_outdate(editor, NULL);
    file->moved_from = file->path;
    file->path = arrival->path;
    file->disk_hash = arrival->disk_hash;
    file->disk_stamp = arrival->disk_stamp;
    file->was_listed = true;
    *arrival = (TrpEditorFile){.path = file->moved_from, .kind = file->kind};
    trp_map_find(&editor->file_by_path, trp_pointer_key(file->path))->pointer = file;
    trp_map_find(&editor->file_by_path, trp_pointer_key(arrival->path))->pointer = arrival;
    for (TrpDraftFile *draft = file->all_drafts; draft; draft = draft->earlier) {
        if (draft->document) {
            draft->document->path = file->path;
        }
    }
    editor->revision++;
}

/* A key that two files share leads to neither. */
static bool index_once(TrpEditor *editor, TrpMap *map, uint64_t key, TrpEditorFile *file) {
    return trp_map_set_pointer(&editor->io.allocator, map, key,
                               trp_map_find(map, key) ? NULL : file) ||
           trp_editor_ran_out(editor);
}

static bool follow_moves(TrpEditor *editor, bool with_name) {
    TrpMap gone = {0}, come = {0};
    bool done = true;
    TRP_EACH_ITEM (file, editor->files) {
        done = done &&
               (!has_gone(*file) || index_once(editor, &gone, move_key(*file, with_name), *file));
    }
    TRP_EACH_ITEM (file, editor->files) {
        done = done && (!gone.count || !has_come(*file) ||
                        index_once(editor, &come, move_key(*file, with_name), *file));
    }
    for (uint32_t i = 0; done && come.count && i < editor->files.count; i++) {
        TrpEditorFile *file = editor->files.items[i];
        uint64_t key = has_gone(file) ? move_key(file, with_name) : 0;
        if (key && trp_map_pointer(&gone, key) && trp_map_pointer(&come, key)) {
            move(editor, file, trp_map_pointer(&come, key));
        }
    }
    trp_map_free(&editor->io.allocator, &gone);
    trp_map_free(&editor->io.allocator, &come);
    return done;
}

/* ---- Following ---- */

/* The history keeps the drafts that its steps edited. See rebase.h. */
static bool follow_disk(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = NULL;
    if (file->disk_hash && !trp_draft_file_read(editor, file, &draft)) {
        return false;
    }
    trp_catalog_outdate(editor, file);
    file->draft = draft;
    trp_drafts_trim(editor, file);
    editor->revision++;
    return true;
}

bool trp_files_scan(TrpEditor *editor) {
    TrpProjectInfo project = {.folder = editor->folder, .file = editor->project.file};
    TrpBuffer paths = trp_editor_buffer(editor);
    if (project.file.length) {
        trp_path_join(&paths, editor->folder.data, trp_path_name(project.file.data));
        trp_buffer_append(&paths, "", 1);
    }
    bool is_whole = trp_project_list(&project, &editor->io, &paths), done = is_whole;
    for (size_t at = 0; is_whole && at < paths.length; at += strlen(paths.data + at) + 1) {
        done &= note_listed(editor, paths.data + at);
    }
    trp_buffer_free(&paths);
    done = done && follow_moves(editor, true) && follow_moves(editor, false);
    TRP_EACH_ITEM (each, editor->files) {
        TrpEditorFile *file = *each;
        if (done && !file->was_listed) {
            file->disk_stamp = 0;
            file->leads_outside = false;
        }
        if (done && file->disk_hash && (!file->was_listed || file->leads_outside)) {
            file->disk_hash = 0;
            editor->revision++;
        }
        file->was_listed = false;
        file->removed_hash = file->disk_hash ? file->removed_hash : 0;
        if (!trp_file_is_unsaved(file) && file->disk_hash != trp_file_expected_hash(file)) {
            done &= follow_disk(editor, file);
        }
    }
    return done;
}
