/* The files that can be imported: listing those in the project, and copying more in. */
#include "import/source/encodings.h"
#include "remote/call.h"

#include <troupe/import.h>

/* ---- Listing ---- */

enum { MOST_SOURCES = 10000, MOST_FOLDERS = 20000 };

typedef struct Listing {
    TrpEditor *editor;
    TrpBuffer folder, waiting, path; /* from the project's folder */
    json_t *sources;
} Listing;

static bool note_entry(void *user, const char *name, bool is_folder) {
    Listing *listing = user;
    trp_buffer_truncate(&listing->path, 0);
    trp_path_join(&listing->path, trp_buffer_text(&listing->folder), name);
    const char *path = trp_buffer_text(&listing->path), *output = trp_import_output_extension(name);
    if (*name != '.' && is_folder) {
        trp_buffer_append(&listing->waiting, path, listing->path.length + 1);
    } else if (*name != '.' && output) {
        trp_json_add(&listing->sources,
                     json_pack("{so ss}", "path", trp_json_text(path), "makes", output));
    }
    return json_array_size(listing->sources) < MOST_SOURCES;
}

/* Links to folders are not followed, since they may lead outside or round in a loop. */
TRP_METHOD(import, sources) {
    TrpEditor *editor = call->editor;
    TrpBuffer full = trp_editor_buffer(editor), real = full;
    Listing listing = {editor, full, full, full, json_array()};
    trp_buffer_append(&listing.waiting, ".", 2);
    for (size_t at = 0, count = 0; at < listing.waiting.length && count < MOST_FOLDERS &&
                                   json_array_size(listing.sources) < MOST_SOURCES;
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
    return trp_result(done, json_pack("{so}", "sources", listing.sources));
}

/* ---- Copying a file into the project ---- */

/* Only sources and what they refer to, so that the page can put no code into the project. */
static bool check_upload_path(TrpEditor *editor, const char *folder, const char *name) {
    static const char *const companions[] = {".bin", ".png", ".jpg",          ".jpeg", ".webp",
                                             ".gif", ".bmp", ".ktx2",         ".tsx",  ".tsj",
                                             ".tx",  ".tj",  ".tiled-project"};
    bool is_known = trp_import_output_extension(name) != NULL;
    for (size_t i = 0; i < TRP_COUNT(companions); i++) {
        is_known |= trp_path_has_extension(name, companions[i]);
    }
    return trp_check_folder(editor, folder) &&
           ((is_known && *name != '.' && !strpbrk(name, "/\\:")) ||
            trp_refuse(editor, TRP_FORBIDDEN,
                       "'%s' is not a model, a map, a file of tags or a part of one", name));
}

static bool write_upload(TrpEditor *editor, const char *path, bool replaces) {
    const TrpBuffer *bytes = &editor->upload;
    TrpBuffer full = trp_editor_buffer(editor), former = full;
    bool done = trp_locate(editor, path, true, &full);
    TrpPathKind kind = done ? trp_path_kind(full.data, &editor->io) : TRP_PATH_MISSING;
    bool is_same = kind == TRP_PATH_FILE && trp_file_read(full.data, &former, &editor->io) &&
                   former.length == bytes->length &&
                   memcmp(trp_buffer_text(&former), trp_buffer_text(bytes), bytes->length) == 0;
    done = done &&
           (is_same ||
            ((kind == TRP_PATH_MISSING || (replaces && kind == TRP_PATH_FILE) ||
              trp_refuse(editor, TRP_DUPLICATE_NAME, "the project has another %s already", path)) &&
             trp_file_write(full.data, trp_buffer_text(bytes), bytes->length, &editor->io)));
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
        done = done && write_upload(editor, path.data, replaces);
        trp_buffer_free(&editor->upload);
        editor->upload_identity = 0;
    }
    json_t *result = done ? json_pack("{so}", "path", trp_json_take(&path)) : NULL;
    trp_buffer_free(&path);
    return result;
}
