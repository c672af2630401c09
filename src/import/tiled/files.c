/* The files of a map: reading each once, and the paths inside them. */
#include "import/paths.h"
#include "import/tiled/importer.h"
#include "xml/tree.h"

uint64_t trp_tiled_weigh(TiledNode node) {
    uint64_t weight = 0;
    for (const TrpElement *at = node.element; at; at = trp_element_walk(at, node.element)) {
        weight += sizeof "<item></item>" + at->name_length + strlen(at->text);
        for (size_t i = 0; i < at->attribute_count; i++) {
            weight += sizeof "<set name='' value=''/>" + at->attributes[i].length;
        }
    }
    return weight;
}

void trp_tiled_repeat(Tiled *tiled, TiledNode node, uint64_t weight) {
    tiled->weight += weight;
    if (tiled->weight > TRP_MAX_FILE_SIZE) {
        (void)tiled_refuse(tiled, TRP_LIMIT_EXCEEDED, node,
                           "with its templates and tilesets written out, the prefab would be "
                           "larger than %d MiB; split the map",
                           TRP_MAX_FILE_SIZE >> 20);
    }
}

static const char *keep(Tiled *tiled, const TrpBuffer *text) {
    const char *kept =
        text->failed ? NULL : trp_names_add(&tiled->names, trp_buffer_text(text), text->length);
    return tiled_memory(tiled, kept) ? kept : NULL;
}

/* Tiled can save each kind of file as JSON too, under several extensions. */
static TrpDocument *load_xml(Tiled *tiled, const char *path) {
    const TrpFileOptions *options = &tiled->options->files;
    TrpBuffer bytes = {.allocator = options->allocator};
    bool ok = trp_file_read(path, &bytes, options);
    const char *text = trp_buffer_text(&bytes);
    if (ok && text[strspn(text, "\xEF\xBB\xBF" TRP_XML_SPACE)] == '{') {
        ok = trp_error(&options->log, TRP_BAD_IMPORT, ((TrpLocation){path, 1, 1}),
                       "this is JSON, and only Tiled's XML is read; in Tiled, save a map as .tmx, "
                       "a tileset as .tsx and a template as .tx");
    }
    TrpDocument *document = ok ? trp_document_parse(path, text, bytes.length, options) : NULL;
    trp_buffer_free(&bytes);
    return document;
}

static TiledFile *read_file(Tiled *tiled, const char *path) {
    TiledFile *file = trp_arena_new(&tiled->arena, TiledFile, 1);
    if (!tiled_memory(tiled, file)) {
        return NULL;
    }
    file->next = tiled->files;
    tiled->files = file;
    file->document = load_xml(tiled, path);
    trp_buffer_truncate(&tiled->text, 0);
    if (!file->document ||
        !trp_import_relative_path(&tiled->text, path, tiled->map_path, tiled->options)) {
        (void)tiled_fail(tiled);
        return NULL;
    }
    trp_buffer_truncate(&tiled->text, (size_t)(trp_path_name(tiled->text.data) - tiled->text.data));
    trp_buffer_append_text(&tiled->text, ".");
    file->folder = keep(tiled, &tiled->text);
    file->weight = trp_tiled_weigh((TiledNode){file, file->document->top});
    return tiled_ok(tiled) ? file : NULL;
}

static TiledNode root_of(Tiled *tiled, TiledFile *file, const char *name) {
    TiledNode root = {file, file ? trp_document_root(file->document) : NULL};
    if (root.element && !tiled_is(root, name)) {
        (void)tiled_error(tiled, root, "this is not a Tiled %s: it starts with <%s>, not <%s>",
                          name, root.element->name, name);
        root.element = NULL;
    }
    return root;
}

TiledNode trp_tiled_open_map(Tiled *tiled, const char *path) {
    tiled->map_path = path;
    return root_of(tiled, read_file(tiled, path), "map");
}

/* A device or a pipe is refused too, since reading one might never end. */
static bool check_readable(Tiled *tiled, TiledNode node, const char *path, const char *what) {
    return trp_path_kind(path, &tiled->options->files) == TRP_PATH_FILE ||
           tiled_refuse(tiled, TRP_READ_FAILED, node,
                        "there is no %s file '%s'; put it back, or locate it in Tiled", what, path);
}

/* Maps often share files with their neighbours, so this is no fault; but nobody named that place.
 */
static void note_if_outside(Tiled *tiled, TiledNode node, const char *real, const char *what) {
    bool is_outside = false;
    if (!trp_import_find_whether_outside(real, tiled->map_path, &tiled->options->files,
                                         &is_outside)) {
        (void)tiled_fail(tiled);
    } else if (is_outside) {
        tiled_report(tiled, TRP_NOTE, TRP_BAD_IMPORT, node,
                     "reading the %s '%s', which is outside the map's folder", what, real);
    }
}

static TiledFile *find_file(Tiled *tiled, TiledNode node, const char *path, const char *what) {
    TrpMap *known = &tiled->files_by_path;
    TiledFile *file = trp_map_pointer(known, trp_pointer_key(path));
    if (file || !check_readable(tiled, node, path, what)) {
        return file;
    }
    trp_buffer_truncate(&tiled->text, 0);
    const char *real =
        trp_path_resolve(&tiled->text, path, &tiled->options->files) || tiled_fail(tiled)
            ? keep(tiled, &tiled->text)
            : NULL;
    if (!real) {
        return NULL;
    }
    file = trp_map_pointer(known, trp_pointer_key(real));
    if (!file) {
        note_if_outside(tiled, node, real, what);
        file = read_file(tiled, path);
    }
    tiled_memory(tiled,
                 trp_map_set_pointer(&tiled->lasting, known, trp_pointer_key(path), file) &&
                     trp_map_set_pointer(&tiled->lasting, known, trp_pointer_key(real), file));
    return file;
}

TiledNode trp_tiled_open(Tiled *tiled, TiledNode node, const char *attribute, const char *root) {
    const char *written = tiled_get(node, attribute);
    if (!written || !*written || !tiled_ok(tiled)) {
        return (TiledNode){0};
    }
    TrpBuffer folder = {.allocator = tiled->options->files.allocator};
    trp_path_folder(&folder, node.file->document->path);
    trp_buffer_truncate(&tiled->text, 0);
    trp_path_join(&tiled->text, tiled_text(tiled, &folder), written);
    trp_buffer_free(&folder);
    const char *path = keep(tiled, &tiled->text);
    return root_of(tiled, tiled_ok(tiled) ? find_file(tiled, node, path, root) : NULL, root);
}

const char *trp_tiled_path(Tiled *tiled, TiledNode node, const char *path) {
    /* A colon in the first part marks a URL or a drive. */
    if (!*path || path[strcspn(path, ":/")] == ':') {
        return path;
    }
    trp_buffer_truncate(&tiled->text, 0);
    trp_path_join(&tiled->text, node.file->folder, path);
    return tiled_text(tiled, &tiled->text);
}
