/* The project's files: what the disk holds, what was edited, and saving one over the other. */
#include "remote/history.h"
#include "remote/text_merge.h"

#include <uv.h>

static void free_drafts(TrpEditor *editor, TrpDraftFile *draft) {
    for (TrpDraftFile *earlier; draft; draft = earlier) {
        earlier = draft->earlier;
        trp_buffer_free(&draft->basis);
        trp_buffer_free(&draft->text);
        trp_document_free(draft->document);
        trp_delete(&editor->io.allocator, draft);
    }
}

void trp_files_free(TrpEditor *editor) {
    TRP_EACH_ITEM (file, editor->files) {
        free_drafts(editor, (*file)->all_drafts);
    }
    trp_list_free(&editor->io.allocator, &editor->files);
    trp_map_free(&editor->io.allocator, &editor->file_by_path);
}

static TrpEditorFile *find_entry(const TrpEditor *editor, const char *path) {
    const char *name = trp_names_find(&editor->names, path, strlen(path));
    return name ? trp_map_pointer(&editor->file_by_path, trp_pointer_key(name)) : NULL;
}

TrpEditorFile *trp_file_named(const TrpEditor *editor, const char *path) {
    TrpEditorFile *file = path ? find_entry(editor, path) : NULL;
    return file && file->draft ? file : NULL;
}

static TrpEditorFile *ensure_entry(TrpEditor *editor, const TrpBuffer *path) {
    const TrpAllocator *allocator = &editor->io.allocator;
    TrpEditorFile *file = path->failed ? NULL : find_entry(editor, path->data);
    if (file) {
        return file;
    }
    file = path->failed ? NULL : trp_arena_new(&editor->names.arena, TrpEditorFile, 1);
    if (!file || !(file->path = trp_names_add(&editor->names, path->data, path->length)) ||
        !trp_list_reserve(allocator, &editor->files, editor->files.count + 1u) ||
        !trp_map_set_pointer(allocator, &editor->file_by_path, trp_pointer_key(file->path), file)) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    editor->files.items[editor->files.count++] = file;
    file->kind = trp_kind_by_extension(file->path);
    file->kind = file->kind == TRP_XML_OTHER ? TRP_XML_PROJECT : file->kind;
    return file;
}

/* ---- Staying inside the project ---- */

static int examine(const char *path, bool follows_links, uv_stat_t *status) {
    uv_fs_t request;
    int error = (follows_links ? uv_fs_stat : uv_fs_lstat)(NULL, &request, path, NULL);
    *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
}

/* Of something that exists, once its links are followed. A dangling link leads outside. */
static bool find_whether_outside(TrpEditor *editor, const char *path, bool *is_outside) {
    uv_fs_t request;
    const char *found = uv_fs_realpath(NULL, &request, path, NULL) ? NULL : request.ptr;
    TrpBuffer tidy = trp_editor_buffer(editor);
    trp_path_join(&tidy, ".", found ? found : "");
    const char *real = trp_buffer_text(&tidy), *folder = editor->folder.data;
    size_t length = editor->folder.length;
    bool done = !tidy.failed || trp_editor_ran_out(editor);
    if (done) {
        *is_outside = strncmp(real, folder, length) != 0 ||
                      (real[length] && real[length] != '/' && folder[length - 1] != '/');
    }
    trp_buffer_free(&tidy);
    uv_fs_req_cleanup(&request);
    return done;
}

/* Gives the file's full path, once each part of it that exists is known to be in the project. */
static bool locate(TrpEditor *editor, const char *path, bool makes_folders, TrpBuffer *full) {
    trp_path_join(full, editor->folder.data, path);
    if (full->failed) {
        return trp_editor_ran_out(editor);
    }
    bool done = true, is_outside = false;
    for (size_t end = editor->folder.length + 1; done && !is_outside && end <= full->length;
         end++) {
        char letter = full->data[end];
        if (letter && letter != '/') {
            continue;
        }
        uv_stat_t status;
        full->data[end] = '\0';
        if (!examine(full->data, false, &status)) {
            done = find_whether_outside(editor, full->data, &is_outside);
        } else if (letter && makes_folders) {
            uv_fs_t request; /* if this fails, writing the file says why */
            uv_fs_mkdir(NULL, &request, full->data, 0777, NULL);
            uv_fs_req_cleanup(&request);
        }
        full->data[end] = letter;
    }
    return !is_outside ? done
                       : trp_refuse(editor, TRP_FORBIDDEN,
                                    "%s leads out of the project through a link, which the editor "
                                    "does not follow",
                                    path);
}

/* A hidden folder, or one that holds another project, would keep its files out of this one. */
static bool check_folder(TrpEditor *editor, const char *folder) {
    if (*folder && !editor->project.file.length) {
        return trp_refuse(editor, TRP_FORBIDDEN,
                          "a project without a troupe.xml has no folders; leave the folder empty");
    }
    TrpBuffer settings = trp_editor_buffer(editor);
    bool is_fine = *folder != '/' && !strpbrk(folder, "\\:");
    for (const char *at = folder; is_fine && *at; at += strspn(at, "/")) {
        is_fine = *at != '.';
        at += strcspn(at, "/");
        trp_buffer_truncate(&settings, 0);
        trp_buffer_format(&settings, "%s/%.*s/troupe.xml", editor->folder.data, (int)(at - folder),
                          folder);
        is_fine =
            is_fine && trp_path_kind(trp_buffer_text(&settings), &editor->io) == TRP_PATH_MISSING;
    }
    trp_buffer_free(&settings);
    return is_fine || trp_refuse(editor, TRP_FORBIDDEN,
                                 "'%s' is not a folder of this project; write one such as "
                                 "enemies/bosses",
                                 folder);
}

TrpEditorFile *trp_file_reserve(TrpEditor *editor, const char *folder, const char *name,
                                const char *extension) {
    TrpBuffer path = trp_editor_buffer(editor), full = path;
    folder = folder ? folder : "";
    trp_buffer_format(&full, "%s%s", name, extension);
    trp_path_join(&path, folder, trp_buffer_text(&full));
    trp_buffer_truncate(&full, 0);
    path.failed |= full.failed;
    bool is_fine = (trp_is_plain_name(name) ||
                    trp_refuse(editor, TRP_BAD_ID, "a name has only letters, digits, _ and -")) &&
                   check_folder(editor, folder) && (!path.failed || trp_editor_ran_out(editor)) &&
                   locate(editor, path.data, false, &full);
    if (is_fine && (trp_file_named(editor, path.data) ||
                    trp_path_kind(full.data, &editor->io) != TRP_PATH_MISSING)) {
        is_fine = trp_refuse(editor, TRP_DUPLICATE_NAME, "%s exists already; choose another name",
                             path.data);
    }
    TrpEditorFile *file = is_fine ? ensure_entry(editor, &path) : NULL;
    trp_buffer_free(&path);
    trp_buffer_free(&full);
    return file;
}

/* ---- Reading ---- */

static uint64_t hash_of(const TrpBuffer *bytes) {
    return trp_hash(trp_buffer_text(bytes), bytes->length, 0);
}

/* Leaves `disk_hash` 0 if there is no such file. */
static bool read_from_disk(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *bytes) {
    TrpBuffer full = trp_editor_buffer(editor);
    bool done = locate(editor, file->path, false, &full);
    bool exists = done && trp_path_kind(full.data, &editor->io) == TRP_PATH_FILE;
    done = done && (!exists || trp_file_read(full.data, bytes, &editor->io));
    uint64_t hash = exists ? hash_of(bytes) : 0;
    if (done && hash != file->disk_hash) {
        file->disk_hash = hash;
        editor->revision++;
    }
    trp_buffer_free(&full);
    return done;
}

bool trp_file_recheck(TrpEditor *editor, TrpEditorFile *file) {
    TrpBuffer bytes = trp_editor_buffer(editor);
    bool done = read_from_disk(editor, file, &bytes);
    trp_buffer_free(&bytes);
    return done;
}

TrpDraftFile *trp_draft_file_add(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = trp_new(&editor->io.allocator, TrpDraftFile);
    if (!draft) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    draft->basis = draft->text = trp_editor_buffer(editor);
    draft->earlier = file->all_drafts;
    return file->all_drafts = draft;
}

bool trp_draft_file_read(TrpEditor *editor, TrpEditorFile *file, TrpDraftFile **draft) {
    TrpBuffer bytes = trp_editor_buffer(editor);
    *draft = NULL;
    bool done = read_from_disk(editor, file, &bytes) &&
                (!file->disk_hash || (*draft = trp_draft_file_add(editor, file)) != NULL);
    if (*draft) {
        (*draft)->basis = bytes;
        (*draft)->disk_hash = file->disk_hash;
    } else {
        trp_buffer_free(&bytes);
    }
    return done;
}

/* Takes the disk's version for good: the steps that edited an earlier one are forgotten. */
static bool follow_disk(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = NULL;
    if (file->disk_hash && !trp_draft_file_read(editor, file, &draft)) {
        return false;
    }
    trp_catalog_outdate(editor, file);
    trp_history_forget(editor, file);
    free_drafts(editor, draft ? draft->earlier : file->all_drafts);
    if (draft) {
        draft->earlier = NULL;
    }
    file->draft = file->all_drafts = draft;
    editor->revision++;
    return true;
}

static bool note_listed(TrpEditor *editor, const char *full) {
    TrpBuffer path = trp_editor_buffer(editor);
    trp_path_relative(&path, editor->folder.data, full);
    TrpEditorFile *file = ensure_entry(editor, &path);
    trp_buffer_free(&path);
    uv_stat_t status;
    if (!file || examine(full, true, &status)) {
        return file != NULL;
    }
    uint64_t facts[] = {status.st_ino, status.st_size, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    uint64_t stamp = trp_hash(facts, sizeof facts, 0);
    file->was_listed = true;
    if (stamp == file->disk_stamp) {
        return true;
    }
    if (!find_whether_outside(editor, full, &file->leads_outside) ||
        (!file->leads_outside && !trp_file_recheck(editor, file))) {
        return false;
    }
    file->disk_stamp = stamp;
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
        if (!trp_file_is_unsaved(file) &&
            file->disk_hash != (file->draft ? file->draft->disk_hash : 0)) {
            done &= follow_disk(editor, file);
        }
    }
    return done;
}

TrpDocument *trp_file_document(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = file->draft;
    if (!draft->document) {
        draft->document =
            trp_document_parse(file->path, draft->basis.data, draft->basis.length, &editor->io);
    }
    return draft->document;
}

/* ---- Writing ---- */

const TrpBuffer *trp_file_text(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = file->draft;
    if (!draft->version) {
        return &draft->basis;
    }
    if (draft->text_version != draft->version) {
        trp_buffer_free(&draft->text);
        draft->text = trp_editor_buffer(editor);
        bool done = draft->basis.length
                        ? trp_text_merge(&draft->basis, draft->document, &draft->text)
                        : trp_document_write(draft->document, &draft->text);
        draft->text_version = done ? draft->version : 0;
    }
    return draft->text_version ? &draft->text : NULL;
}

bool trp_file_save(TrpEditor *editor, TrpEditorFile *file) {
    const TrpBuffer *text = trp_file_text(editor, file);
    TrpBuffer full = trp_editor_buffer(editor);
    bool done = text && locate(editor, file->path, true, &full) &&
                trp_file_write(full.data, text->data, text->length, &editor->io);
    if (done) {
        file->disk_hash = file->draft->disk_hash = hash_of(text);
        file->draft->saved_version = file->draft->version;
        editor->revision++;
    }
    trp_buffer_free(&full);
    return done;
}

TrpEditorFile *trp_start_file(TrpEditor *editor) {
    TrpEditorFile *settings = trp_file_named(editor, "troupe.xml");
    const TrpDocument *document = settings ? trp_file_document(editor, settings) : NULL;
    const char *start = document ? trp_element_get(trp_document_root(document), "start") : NULL;
    TrpBuffer path = trp_editor_buffer(editor);
    trp_path_join(&path, ".", start ? start : "");
    TrpEditorFile *file = trp_file_named(editor, trp_buffer_text(&path));
    trp_buffer_free(&path);
    return file;
}
