/* The project's files: what the disk holds, what was edited, and saving one over the other. */
#include "files/system.h"
#include "files/windows_names.h"
#include "merge/stamp.h"
#include "remote/element_log.h"
#include "remote/text_merge.h"

#include <uv.h>

static void free_first_draft(TrpEditor *editor, TrpDraftFile **drafts) {
    TrpDraftFile *draft = *drafts;
    *drafts = draft->earlier;
    trp_buffer_free(&draft->basis);
    trp_buffer_free(&draft->text);
    trp_element_log_free(draft);
    trp_document_free(draft->document);
    trp_delete(&editor->io.allocator, draft);
}

void trp_drafts_trim(TrpEditor *editor, TrpEditorFile *file) {
    for (TrpDraftFile **link = &file->all_drafts; *link;) {
        /* The journal tells drafts apart by their addresses, so its own must not be used again. */
        if (*link == file->draft || *link == file->journaled.draft || (*link)->is_in_history) {
            link = &(*link)->earlier;
        } else {
            free_first_draft(editor, link);
        }
    }
}

void trp_files_free(TrpEditor *editor) {
    TRP_EACH_ITEM (file, editor->files) {
        while ((*file)->all_drafts) {
            free_first_draft(editor, &(*file)->all_drafts);
        }
    }
    trp_list_free(&editor->io.allocator, &editor->files);
    trp_map_free(&editor->io.allocator, &editor->file_by_path);
}

TrpEditorFile *trp_file_entry(const TrpEditor *editor, const char *path) {
    const char *name = trp_names_find(&editor->names, path, strlen(path));
    return name ? trp_map_pointer(&editor->file_by_path, trp_pointer_key(name)) : NULL;
}

TrpEditorFile *trp_file_named(const TrpEditor *editor, const char *path) {
    TrpEditorFile *file = path ? trp_file_entry(editor, path) : NULL;
    return file && file->draft ? file : NULL;
}

TrpEditorFile *trp_file_entry_ensure(TrpEditor *editor, const char *path) {
    const TrpAllocator *allocator = &editor->io.allocator;
    TrpEditorFile *file = trp_file_entry(editor, path);
    if (file) {
        return file;
    }
    file = trp_arena_new(&editor->names.arena, TrpEditorFile, 1);
    if (!file || !(file->path = trp_names_add(&editor->names, path, strlen(path))) ||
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

/* A dangling link counts too. */
static bool exists(const char *path) {
    uv_fs_t request;
    int error = uv_fs_lstat(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    return !error;
}

bool trp_find_whether_outside(TrpEditor *editor, const char *full_path, bool *is_outside) {
    uv_fs_t request;
    const char *found = uv_fs_realpath(NULL, &request, full_path, NULL) ? NULL : request.ptr;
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

bool trp_locate(TrpEditor *editor, const char *path, bool makes_folders, TrpBuffer *full) {
    const char *objection = trp_system_objection(path);
    if (objection) {
        return trp_refuse(editor, TRP_FORBIDDEN, "%s %s", path, objection);
    }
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
        full->data[end] = '\0';
        if (exists(full->data)) {
            done = trp_find_whether_outside(editor, full->data, &is_outside);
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
bool trp_check_folder(TrpEditor *editor, const char *folder) {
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

bool trp_check_project_path(TrpEditor *editor, const char *path) {
    TrpBuffer folder = trp_editor_buffer(editor), tidy = folder;
    const char *name = trp_path_name(path);
    trp_buffer_append(&folder, path, (size_t)(name - path));
    trp_path_join(&tidy, ".", path);
    bool is_fine =
        ((!folder.failed && !tidy.failed) || trp_editor_ran_out(editor)) &&
        ((*name != '.' && !strpbrk(name, "\\:\t\r\n") &&
          trp_kind_by_extension(name) != TRP_XML_OTHER &&
          strcmp(trp_buffer_text(&tidy), path) == 0) ||
         trp_refuse(editor, TRP_FORBIDDEN, "'%s' cannot be one of the project's files", path)) &&
        trp_check_folder(editor, trp_buffer_text(&folder));
    trp_buffer_free(&folder);
    trp_buffer_free(&tidy);
    return is_fine;
}

/* A file whose path is spelt differently, but is the same to the system. */
static const TrpEditorFile *find_namesake(const TrpEditor *editor, const char *path) {
    TRP_EACH_ITEM (file, editor->files) {
        if ((*file)->draft && trp_system_same_name((*file)->path, path) &&
            strcmp((*file)->path, path) != 0) {
            return *file;
        }
    }
    return NULL;
}

bool trp_path_is_free(TrpEditor *editor, const char *path) {
    if (find_namesake(editor, path)) {
        return false;
    }
    const TrpEditorFile *former = trp_file_entry(editor, path);
    if (former && (former->draft || trp_file_is_unsaved(former))) {
        return !former->draft;
    }
    TrpBuffer full = trp_editor_buffer(editor);
    trp_path_join(&full, editor->folder.data, path);
    bool is_free = (!full.failed || trp_editor_ran_out(editor)) &&
                   trp_path_kind(full.data, &editor->io) == TRP_PATH_MISSING;
    trp_buffer_free(&full);
    return is_free;
}

TrpEditorFile *trp_file_reserve_path(TrpEditor *editor, const char *path) {
    TrpBuffer full = trp_editor_buffer(editor);
    /* On every system, since a teammate on Windows could not even check such a file out. */
    const char *objection = trp_windows_objection(path);
    bool is_fine =
        trp_check_project_path(editor, path) &&
        (!objection ||
         trp_refuse(editor, TRP_FORBIDDEN, "%s %s; choose another name", path, objection)) &&
        trp_locate(editor, path, false, &full) &&
        (trp_path_is_free(editor, path) ||
         trp_refuse(editor, TRP_DUPLICATE_NAME, "%s exists already; choose another name", path));
    trp_buffer_free(&full);
    return is_fine ? trp_file_entry_ensure(editor, path) : NULL;
}

TrpEditorFile *trp_file_reserve(TrpEditor *editor, const char *folder, const char *name,
                                const char *extension) {
    TrpBuffer path = trp_editor_buffer(editor), whole = path;
    folder = folder ? folder : "";
    trp_buffer_format(&whole, "%s%s", name, extension);
    trp_path_join(&path, folder, trp_buffer_text(&whole));
    bool is_fine = (trp_is_plain_name(name) ||
                    trp_refuse(editor, TRP_BAD_ID, "a name has only letters, digits, _ and -")) &&
                   trp_check_folder(editor, folder) &&
                   ((!path.failed && !whole.failed) || trp_editor_ran_out(editor));
    TrpEditorFile *file = is_fine ? trp_file_reserve_path(editor, path.data) : NULL;
    trp_buffer_free(&path);
    trp_buffer_free(&whole);
    return file;
}

/* ---- Reading ---- */

static uint64_t hash_of(const TrpBuffer *bytes) {
    return trp_hash(trp_buffer_text(bytes), bytes->length, 0);
}

bool trp_file_read_disk(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *bytes) {
    TrpBuffer full = trp_editor_buffer(editor);
    bool done = trp_locate(editor, file->path, false, &full);
    bool is_file = done && trp_path_kind(full.data, &editor->io) == TRP_PATH_FILE;
    done = done && (!is_file || trp_file_read(full.data, bytes, &editor->io));
    uint64_t hash = is_file ? hash_of(bytes) : 0;
    if (done && hash != file->disk_hash) {
        file->disk_hash = hash;
        file->removed_hash = hash ? file->removed_hash : 0;
        editor->revision++;
    }
    trp_buffer_free(&full);
    return done;
}

bool trp_file_recheck(TrpEditor *editor, TrpEditorFile *file) {
    TrpBuffer bytes = trp_editor_buffer(editor);
    bool done = trp_file_read_disk(editor, file, &bytes);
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
    bool done = trp_file_read_disk(editor, file, &bytes) &&
                (!file->disk_hash || (*draft = trp_draft_file_add(editor, file)) != NULL);
    if (*draft) {
        (*draft)->basis = bytes;
        (*draft)->disk_hash = file->disk_hash;
    } else {
        trp_buffer_free(&bytes);
    }
    return done;
}

TrpDraftFile *trp_draft_file_of(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *text,
                                uint64_t disk_hash) {
    TrpDraftFile *draft = trp_draft_file_add(editor, file);
    if (!draft) {
        trp_buffer_free(text);
        return NULL;
    }
    bool is_on_disk = hash_of(text) == file->disk_hash;
    draft->basis = *text;
    draft->disk_hash = is_on_disk ? file->disk_hash : disk_hash;
    draft->saved_version = is_on_disk ? 0 : TRP_NEVER_SAVED;
    *text = trp_editor_buffer(editor);
    return draft;
}

TrpDocument *trp_file_document(TrpEditor *editor, TrpEditorFile *file) {
    TrpDraftFile *draft = file->draft;
    if (!draft->document) {
        draft->document =
            trp_document_parse(file->path, draft->basis.data, draft->basis.length, &editor->io);
    }
    return draft->document;
}

/* Only a file that starts with a comment can have a stamp, so the others are not parsed. */
bool trp_file_is_imported(TrpEditor *editor, const TrpEditorFile *file) {
    TrpDraftFile *draft = file->draft;
    if (draft && !draft->is_stamp_checked) {
        const char *start = strchr(trp_buffer_text(&draft->basis), '<');
        TrpStampState state = start && strncmp(start, "<!--", 4) == 0
                                  ? trp_stamp_check_text(&draft->basis, &editor->io.allocator)
                                  : TRP_STAMP_BROKEN;
        draft->has_stamp = state == TRP_STAMP_FITS;
        draft->is_stamp_checked = state != TRP_STAMP_OUT_OF_MEMORY || trp_editor_ran_out(editor);
    }
    return draft && draft->has_stamp &&
           (!draft->document || trp_is_stamp(draft->document->top->first_child));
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

bool trp_file_copy_text(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *copy) {
    const TrpBuffer *text = trp_file_text(editor, file);
    trp_buffer_append(copy, text ? trp_buffer_text(text) : "", text ? text->length : 0);
    copy->failed |= !text;
    return text && (!copy->failed || trp_editor_ran_out(editor));
}

/* Undoing renames can make a.scene go while A.scene comes. Where those are one file, it stays. */
static bool remove_from_disk(TrpEditor *editor, const TrpEditorFile *file, const char *full) {
    const TrpEditorFile *namesake = find_namesake(editor, file->path);
    TrpBuffer respelt = trp_editor_buffer(editor);
    if (namesake) {
        trp_path_join(&respelt, editor->folder.data, namesake->path);
    }
    uv_fs_t request;
    int error = namesake
                    ? uv_fs_rename(NULL, &request, full, respelt.failed ? full : respelt.data, NULL)
                    : uv_fs_unlink(NULL, &request, full, NULL);
    uv_fs_req_cleanup(&request);
    trp_buffer_free(&respelt);
    return !error || error == UV_ENOENT ||
           trp_refuse(editor, TRP_WRITE_FAILED, "cannot remove %s: %s", file->path,
                      uv_strerror(error));
}

/* The history may bring back another draft. One that knew what the disk held is in no conflict with
 * the editor's own save, but it is no longer what the disk holds. */
static void note_saved(TrpEditorFile *file, uint64_t hash) {
    for (TrpDraftFile *draft = file->all_drafts; draft; draft = draft->earlier) {
        if (draft == file->draft || draft->disk_hash == file->disk_hash) {
            draft->disk_hash = hash;
            draft->saved_version = draft == file->draft ? draft->version : TRP_NEVER_SAVED;
        }
    }
    file->disk_hash = hash;
    file->removed_hash = 0;
    /* Whoever opens the saved file wants its warnings' lines. */
    file->has_stale_problems |= file->has_stale_lines && json_array_size(file->problems);
}

/* With `text` NULL it removes the file. */
static bool put_on_disk(TrpEditor *editor, const TrpEditorFile *file, const TrpBuffer *text) {
    TrpBuffer full = trp_editor_buffer(editor);
    bool done = trp_locate(editor, file->path, text != NULL, &full) &&
                (text ? trp_file_write(full.data, trp_buffer_text(text), text->length, &editor->io)
                      : remove_from_disk(editor, file, full.data));
    trp_buffer_free(&full);
    return done;
}

static bool write_keeping_former(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *former) {
    const TrpBuffer *text = file->draft ? trp_file_text(editor, file) : NULL;
    return (text || !file->draft) && trp_file_read_disk(editor, file, former) &&
           put_on_disk(editor, file, text);
}

bool trp_files_save(TrpEditor *editor, const TrpEditorFiles *files) {
    TrpBuffer *former = trp_allocate(&editor->io.allocator, files->count + 1u, sizeof *former);
    if (!former) {
        return trp_editor_ran_out(editor);
    }
    uint32_t written = 0;
    for (; written < files->count; written++) {
        former[written] = trp_editor_buffer(editor);
        if (!write_keeping_former(editor, files->items[written], &former[written])) {
            trp_buffer_free(&former[written]);
            break;
        }
    }
    for (uint32_t i = written; i-- > 0;) {
        TrpEditorFile *file = files->items[i];
        if (written == files->count ||
            !put_on_disk(editor, file, file->disk_hash ? &former[i] : NULL)) {
            note_saved(file, file->draft ? hash_of(trp_file_text(editor, file)) : 0);
            editor->revision++;
        }
        trp_buffer_free(&former[i]);
    }
    trp_free(&editor->io.allocator, former, files->count + 1u, sizeof *former);
    return written == files->count;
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
