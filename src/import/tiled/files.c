/* The files of a map: finding them, and reading each once. */
#include "files/utf16.h"
#include "import/paths.h"
#include "import/source/json.h"
#include "import/tiled/map.h"
#include "reflect/registry.h"

static bool has_json_name(const char *path) {
    const char *dot = strrchr(trp_path_name(path), '.');
    return dot && trp_names_include(".tmj .tsj .tj .json .world .tiled-project", dot);
}

/* Tiled can save each kind of file as JSON too, under any extension. */
static SourceFile *read_file(Importer *importer, const char *path, const char *root) {
    const TrpFileOptions *options = &importer->options->files;
    TrpBuffer bytes = importer_buffer(importer);
    TrpDocument *document = NULL;
    if (trp_file_read(path, &bytes, options)) {
        char first = trp_json_first_letter(&bytes);
        bool is_json = first == '{' || first == '[' || (first != '<' && has_json_name(path));
        if (is_json && trp_is_utf16(&bytes)) {
            trp_utf16_to_utf8(&bytes); /* if it is broken, the parser says so */
        }
        document = is_json
                       ? trp_tiled_read_json(path, &bytes, root, options)
                       : trp_document_parse(path, trp_buffer_text(&bytes), bytes.length, options);
    }
    trp_buffer_free(&bytes);
    return trp_importer_add_file(importer, document);
}

static SourceNode root_of(SourceFile *file) {
    return (SourceNode){file, file ? trp_document_root(file->document) : NULL};
}

SourceNode trp_tiled_open_first(Importer *importer) {
    bool is_world = trp_path_has_extension(importer->path, ".world");
    return root_of(read_file(importer, importer->path, is_world ? "world" : "map"));
}

SourceNode trp_tiled_expect(Importer *importer, SourceNode root, const char *name) {
    if (root.element && !source_is(root, name)) {
        (void)importer_error(importer, root,
                             "this is not a Tiled %s: it starts with <%s>, not <%s>", name,
                             root.element->name, name);
        root.element = NULL;
    }
    return root;
}

/* A device or a pipe is refused too, since reading one might never end. */
static bool check_readable(Importer *importer, SourceNode node, const char *path,
                           const char *what) {
    return trp_path_kind(path, &importer->options->files) == TRP_PATH_FILE ||
           importer_refuse(importer, TRP_READ_FAILED, node,
                           "there is no %s file '%s'; put it back, or locate it in Tiled", what,
                           path);
}

/* Maps often share files with their neighbours, so this is no fault; but nobody named that place.
 */
static void note_if_outside(Importer *importer, SourceNode node, const char *real,
                            const char *what) {
    bool is_outside = false;
    if (!trp_import_find_whether_outside(real, importer->path, &importer->options->files,
                                         &is_outside)) {
        (void)importer_fail(importer);
    } else if (is_outside) {
        importer_report(importer, TRP_NOTE, TRP_BAD_IMPORT, node,
                        "reading the %s '%s', which is outside the map's folder", what, real);
    }
}

static SourceFile *find_file(Importer *importer, SourceNode node, const char *path,
                             const char *what) {
    TrpMap *known = &importer->files_by_path;
    SourceFile *file = trp_map_pointer(known, trp_pointer_key(path));
    if (file || !check_readable(importer, node, path, what)) {
        return file;
    }
    trp_buffer_truncate(&importer->text, 0);
    if (!trp_path_resolve(&importer->text, path, &importer->options->files)) {
        (void)importer_fail(importer);
        return NULL;
    }
    const char *real = trp_importer_keep(importer, importer_text(importer, &importer->text));
    file = trp_map_pointer(known, trp_pointer_key(real));
    if (!file) {
        note_if_outside(importer, node, real, what);
        file = read_file(importer, path, what);
    }
    importer_memory(
        importer, trp_map_set_pointer(&importer->lasting, known, trp_pointer_key(path), file) &&
                      trp_map_set_pointer(&importer->lasting, known, trp_pointer_key(real), file));
    return file;
}

SourceNode trp_tiled_open_path(Importer *importer, SourceNode node, const char *path,
                               const char *root) {
    path = trp_importer_keep(importer, path);
    SourceFile *file = importer_ok(importer) ? find_file(importer, node, path, root) : NULL;
    return trp_tiled_expect(importer, root_of(file), root);
}

SourceNode trp_tiled_open(Importer *importer, SourceNode node, const char *attribute,
                          const char *root) {
    const char *written = source_get(node, attribute);
    if (!written || !*written || !importer_ok(importer)) {
        return (SourceNode){0};
    }
    TrpBuffer folder = importer_buffer(importer), path = folder;
    trp_path_folder(&folder, node.file->document->path);
    trp_path_join(&path, importer_text(importer, &folder), written);
    SourceNode opened = trp_tiled_open_path(importer, node, importer_text(importer, &path), root);
    trp_buffer_free(&folder);
    trp_buffer_free(&path);
    return opened;
}
