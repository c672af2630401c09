/* Importing from the page. Nothing outside the project is read. */
#include "files/system.h"
#include "import/origin.h"
#include "merge/stamp.h"
#include "remote/call.h"
#include "remote/refactor/survey.h"

#include <errno.h>

/* ---- A loader for what lies in the project ---- */

typedef struct Fence {
    TrpEditor *editor;
    TrpBuffer refused; /* the first file outside that the import wanted */
} Fence;

/* 0 for something of that kind in the project. Outside it, what is missing is refused too, so the
 * page cannot learn what is there. */
static int check_inside(const Fence *fence, const char *path, TrpPathKind wanted) {
    TrpEditor *editor = fence->editor;
    TrpBuffer way = trp_editor_buffer(editor), full = way;
    trp_path_join(&full, editor->folder.data, path);
    trp_path_relative(&way, editor->folder.data, trp_buffer_text(&full));
    const char *own = trp_buffer_text(&way);
    bool is_outside =
        (*own == '.' && own[1]) || strstr(own, "/.") || strcmp(own, trp_buffer_text(&full)) == 0;
    json_t *outer = editor->sink;
    editor->sink = NULL;
    trp_buffer_truncate(&full, 0);
    is_outside = is_outside || !trp_locate(editor, own, false, &full);
    editor->sink = outer;
    int error = way.failed || full.failed                         ? ENOMEM
                : is_outside                                      ? EACCES
                : trp_path_kind(full.data, &editor->io) == wanted ? 0
                                                                  : ENOENT;
    trp_buffer_free(&way);
    trp_buffer_free(&full);
    return error;
}

/* A buffer that has failed only asks whether there is such a thing. */
static int read_inside(void *user, const char *path, TrpBuffer *bytes) {
    Fence *fence = user;
    int error = check_inside(fence, path, TRP_PATH_FILE);
    if (error == EACCES && !bytes->failed && !fence->refused.length) {
        trp_path_relative(&fence->refused, fence->editor->folder.data, path);
    }
    return error || bytes->failed || trp_file_read(path, bytes, &fence->editor->io) ? error : EIO;
}

static int list_inside(void *user, const char *folder, TrpBuffer *names) {
    int error = check_inside(user, folder, TRP_PATH_FOLDER);
    return error || names->failed ? error : trp_system_list(folder, names);
}

/* ---- Importing ---- */

/* One that an import wrote is replaced, and keeps its name. */
static TrpEditorFile *find_output(TrpEditor *editor, const char *source, const char *path) {
    const char *extension = trp_import_output_extension(source);
    TrpEditorFile *file = trp_file_named(editor, path);
    if (!extension) {
        (void)trp_refuse(editor, TRP_BAD_IMPORT,
                         "%s is not a glTF model, a Tiled map or Unreal's tags", source);
    } else if (!trp_path_has_extension(path, extension)) {
        (void)trp_refuse(editor, TRP_BAD_CALL, "'%s' must end in %s", path, extension);
    } else if (file && !trp_file_is_imported(editor, file)) {
        (void)trp_refuse(
            editor, TRP_DUPLICATE_NAME,
            "%s was written or changed by hand, so no import replaces it; choose another name",
            path);
    } else if (file && trp_file_is_unsaved(file) && !file->disk_hash) {
        (void)trp_refuse(editor, TRP_FORBIDDEN,
                         "save %s first, so that the import can keep its objects' ids", path);
    } else {
        return file ? file : trp_file_reserve_path(editor, path);
    }
    return NULL;
}

static TrpDocument *convert(TrpEditor *editor, const char *source, TrpEditorFile *file,
                            const char *scene) {
    Fence fence = {editor, trp_editor_buffer(editor)};
    TrpBuffer from = trp_editor_buffer(editor), to = from, folder = from, way = from;
    const TrpDocument *earlier = file->draft ? trp_file_document_if_sound(editor, file) : NULL;
    TrpImportOptions options = {
        editor->io, .project = trp_catalog_refresh(editor), .scene = scene,
        .class_name = earlier ? trp_element_get(trp_document_root(earlier), "name") : NULL};
    options.files.loader = (TrpLoader){read_inside, list_inside, &fence};
    trp_path_join(&from, editor->folder.data, source);
    bool is_ready = options.project && (!from.failed || trp_editor_ran_out(editor)) &&
                    trp_locate(editor, file->path, false, &to);
    options.output = to.data;
    TrpDocument *document = is_ready ? trp_import_file(from.data, &options) : NULL;
    trp_path_folder(&folder, trp_buffer_text(&to));
    trp_path_relative(&way, trp_buffer_text(&folder), trp_buffer_text(&from));
    if (document) {
        trp_origin_set(document, trp_buffer_text(&way), scene);
        document->path = file->path;
        document->failed |= (folder.failed || way.failed) && !trp_editor_ran_out(editor);
    } else if (fence.refused.length) {
        json_array_clear(editor->sink);
        (void)trp_refuse(editor, TRP_FORBIDDEN,
                         "the import needs %s, which is hidden or outside the project; copy it in, "
                         "or use 'troupe import'",
                         fence.refused.data);
    }
    TrpBuffer *buffers[] = {&fence.refused, &from, &to, &folder, &way};
    for (size_t i = 0; i < TRP_COUNT(buffers); i++) {
        trp_buffer_free(buffers[i]);
    }
    return document;
}

/* The page cannot open a source, so what the importer said names that in its words. */
static void reword_reports(TrpEditor *editor) {
    for (size_t i = 0; i < json_array_size(editor->sink); i++) {
        json_t *report = json_array_get(editor->sink, i);
        const char *file = trp_json_member(report, "file", NULL);
        if (file) {
            json_object_set_new(report, "message",
                                json_sprintf("%s: %s", trp_path_name(file),
                                             trp_json_member(report, "message", "")));
            json_object_del(report, "file");
        }
    }
}

static bool import_into(TrpEditor *editor, const char *source, TrpEditorFile *file,
                        const char *scene, json_t **remarks) {
    TrpDocument *document = convert(editor, source, file, scene && *scene ? scene : NULL);
    const char *name = document ? trp_element_get(trp_document_root(document), "name") : NULL;
    const TrpClass *other = name ? trp_class_find(editor->catalog.registry, name) : NULL;
    TrpBuffer text = trp_editor_buffer(editor);
    bool done = document && trp_stamp_write(document, &text) &&
                (!other || trp_text_is(trp_class_path(other), file->path) ||
                 trp_refuse(editor, TRP_DUPLICATE_NAME,
                            "there is a class '%s' already; choose another name", name));
    reword_reports(editor);
    *remarks = done && json_array_size(editor->sink) ? json_deep_copy(editor->sink) : NULL;
    trp_document_free(document);
    done = done && trp_edit_set_text(editor, file, &text);
    trp_buffer_free(&text);
    return done;
}

TRP_METHOD(import, run) {
    const char *source, *path, *scene = NULL;
    TrpEditorFile *file =
        trp_call_read(call, "{ss ss s?s}", "source", &source, "file", &path, "scene", &scene)
            ? find_output(call->editor, source, path)
            : NULL;
    json_t *remarks = NULL;
    bool done = file && import_into(call->editor, source, file, scene, &remarks);
    return trp_result(done,
                      json_pack("{ss so*}", "file", done ? file->path : "", "notes", remarks));
}

TRP_METHOD(import, again) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = trp_call_file(call);
    const TrpDocument *document = file ? trp_file_document(editor, file) : NULL;
    TrpBuffer way = trp_editor_buffer(editor), scene = way, folder = way, source = way;
    bool done = document && (trp_origin_read(document, &way, &scene) ||
                             trp_refuse(editor, TRP_BAD_CALL, "%s names no source", file->path));
    trp_path_folder(&folder, done ? file->path : ".");
    trp_path_join(&source, trp_buffer_text(&folder), trp_buffer_text(&way));
    json_t *remarks = NULL;
    done = done &&
           (!(way.failed || scene.failed || folder.failed || source.failed) ||
            trp_editor_ran_out(editor)) &&
           find_output(editor, source.data, file->path) &&
           import_into(editor, source.data, file, trp_buffer_text(&scene), &remarks);
    TrpBuffer *buffers[] = {&way, &scene, &folder, &source};
    for (size_t i = 0; i < TRP_COUNT(buffers); i++) {
        trp_buffer_free(buffers[i]);
    }
    return trp_result(done, json_pack("{so*}", "notes", remarks));
}
