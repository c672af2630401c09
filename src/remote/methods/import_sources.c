/* The files that can be imported: listing those in the project, and copying more in. */
#include "import/source/encodings.h"
#include "remote/asset_files.h"
#include "remote/call.h"

#include <troupe/import.h>

/* ---- Listing ---- */

enum { MOST_SOURCES = 10000 };

static bool note_source(void *user, const char *path) {
    json_t **sources = user;
    const char *output = trp_import_output_extension(path);
    if (output) {
        trp_json_add(sources, json_pack("{so ss}", "path", trp_json_text(path), "makes", output));
    }
    return json_array_size(*sources) < MOST_SOURCES;
}

TRP_METHOD(import, sources) {
    json_t *sources = json_array();
    bool done = trp_visit_disk_files(call->editor, note_source, &sources);
    return trp_result(done, json_pack("{so}", "sources", sources));
}

/* ---- Taking uploads back ---- */

typedef struct Upload {
    const char *path; /* interned */
    TrpBuffer former;
    bool replaced;
} Upload;

typedef struct TrpUploads {
    uint64_t batch; /* the hash of its name */
    TRP_ARRAY(Upload) list;
} TrpUploads;

void trp_uploads_forget(TrpEditor *editor) {
    if (editor->uploads) {
        TRP_EACH_ITEM (upload, editor->uploads->list) {
            trp_buffer_free(&upload->former);
        }
        trp_list_free(&editor->io.allocator, &editor->uploads->list);
        trp_delete(&editor->io.allocator, editor->uploads);
        editor->uploads = NULL;
    }
}

/* NULL unless the request names the batch that the latest uploads were of. */
static TrpUploads *batch_of(const TrpCall *call, uint64_t *hash) {
    const char *batch = trp_json_member(call->parameters, "batch", "");
    TrpUploads *uploads = call->editor->uploads;
    *hash = trp_hash(batch, strlen(batch), 0);
    return uploads && uploads->batch == *hash && *batch ? uploads : NULL;
}

/* It takes over `former`. */
static bool note_upload(const TrpCall *call, const char *path, TrpBuffer *former, bool replaces) {
    TrpEditor *editor = call->editor;
    uint64_t batch;
    if (!batch_of(call, &batch)) {
        trp_uploads_forget(editor);
        editor->uploads = trp_new(&editor->io.allocator, TrpUploads);
    }
    Upload upload = {trp_names_add(&editor->names, path, strlen(path)), *former, replaces};
    if (!editor->uploads || !upload.path ||
        !trp_list_push(&editor->io.allocator, &editor->uploads->list, upload)) {
        return trp_editor_ran_out(editor);
    }
    editor->uploads->batch = batch;
    *former = trp_editor_buffer(editor);
    return true;
}

TRP_METHOD(import, withdraw) {
    TrpEditor *editor = call->editor;
    const TrpUploads *uploads = batch_of(call, &(uint64_t){0});
    bool done = true;
    for (uint32_t i = uploads ? uploads->list.count : 0; i-- > 0;) {
        const Upload *upload = &uploads->list.items[i];
        TrpBuffer full = trp_editor_buffer(editor);
        if (upload->replaced) {
            done &= trp_locate(editor, upload->path, false, &full) &&
                    trp_file_write(full.data, trp_buffer_text(&upload->former),
                                   upload->former.length, &editor->io);
        } else {
            trp_asset_remove(editor, upload->path);
        }
        trp_buffer_free(&full);
    }
    trp_uploads_forget(editor);
    return trp_done(done);
}

/* ---- Copying a file into the project ---- */

/* Only sources and what they refer to, so that the page can put no code into the project. */
static bool can_be_uploaded(const char *name) {
    static const char *const companions[] = {".bin", ".png", ".jpg",          ".jpeg", ".webp",
                                             ".gif", ".bmp", ".ktx2",         ".tsx",  ".tsj",
                                             ".tx",  ".tj",  ".tiled-project"};
    bool is_known = trp_import_output_extension(name) != NULL;
    for (size_t i = 0; i < TRP_COUNT(companions); i++) {
        is_known |= trp_path_has_extension(name, companions[i]);
    }
    return is_known;
}

static bool check_upload_path(TrpEditor *editor, const char *folder, const char *name) {
    return trp_check_folder(editor, folder) &&
           ((can_be_uploaded(name) && *name != '.' && !strpbrk(name, "/\\:")) ||
            trp_refuse(editor, TRP_FORBIDDEN,
                       "'%s' is not a model, a map, a file of tags or a part of one", name));
}

/* A spare that is uploaded again is wanted where it is. */
static bool write_upload(const TrpCall *call, const char *path, bool replaces) {
    TrpEditor *editor = call->editor;
    const TrpBuffer *bytes = &editor->upload;
    TrpBuffer full = trp_editor_buffer(editor), former = full;
    bool done = trp_locate(editor, path, true, &full);
    TrpPathKind kind = done ? trp_path_kind(full.data, &editor->io) : TRP_PATH_MISSING;
    done = done && (kind != TRP_PATH_FILE || trp_file_read(full.data, &former, &editor->io));
    bool is_same = kind == TRP_PATH_FILE && former.length == bytes->length &&
                   memcmp(trp_buffer_text(&former), trp_buffer_text(bytes), bytes->length) == 0;
    done = done &&
           (is_same ||
            ((kind == TRP_PATH_MISSING || (replaces && kind == TRP_PATH_FILE) ||
              trp_refuse(editor, TRP_DUPLICATE_NAME, "the project has another %s already", path)) &&
             note_upload(call, path, &former, kind == TRP_PATH_FILE) &&
             trp_file_write(full.data, trp_buffer_text(bytes), bytes->length, &editor->io)));
    json_object_del(done ? editor->spare_assets : NULL, path);
    trp_buffer_free(&full);
    trp_buffer_free(&former);
    return done;
}

/* A request holds 4 MiB at most, so a file comes in pieces, and is written once it is whole. */
static bool add_piece(TrpEditor *editor, const char *path, json_int_t offset, json_int_t size,
                      const char *data) {
    uint64_t identity = trp_hash(path, strlen(path), (uint64_t)size);
    if (size < 0 || size > TRP_MAX_FILE_SIZE) {
        return trp_refuse(editor, TRP_LIMIT_EXCEEDED, "%s is larger than %d MiB", path,
                          TRP_MAX_FILE_SIZE >> 20);
    }
    if (!offset) {
        trp_buffer_free(&editor->upload);
        editor->upload = trp_editor_buffer(editor);
        editor->upload_identity = identity;
    }
    TrpBuffer piece = trp_editor_buffer(editor);
    trp_buffer_append_text(&piece, data);
    bool fits = !piece.failed && !trp_base64_decode(&piece) &&
                identity == editor->upload_identity && (uint64_t)offset == editor->upload.length &&
                piece.length <= (uint64_t)(size - offset);
    if (fits) {
        trp_buffer_append(&editor->upload, trp_buffer_text(&piece), piece.length);
    }
    bool done = (!piece.failed && !editor->upload.failed) || trp_editor_ran_out(editor);
    trp_buffer_free(&piece);
    return done &&
           (fits || trp_refuse(editor, TRP_BAD_CALL,
                               "this is not the next piece of %s; send the file again", path));
}

TRP_METHOD(import, upload) {
    TrpEditor *editor = call->editor;
    const char *folder, *name, *data;
    json_int_t offset, size;
    int replaces = false;
    if (!trp_call_read(call, "{ss ss ss sI sI s?b}", "folder", &folder, "name", &name, "data",
                       &data, "offset", &offset, "size", &size, "replace", &replaces) ||
        !check_upload_path(editor, folder, name)) {
        return NULL;
    }
    TrpBuffer path = trp_editor_buffer(editor);
    trp_path_join(&path, folder, name);
    bool done = (!path.failed || trp_editor_ran_out(editor)) &&
                add_piece(editor, path.data, offset, size, data);
    if (!done || editor->upload.length == (uint64_t)size) {
        done = done && write_upload(call, path.data, replaces);
        trp_buffer_free(&editor->upload);
        editor->upload_identity = 0;
    }
    json_t *result = done ? json_pack("{so}", "path", trp_json_take(&path)) : NULL;
    trp_buffer_free(&path);
    return result;
}
