/* One import into a prefab, and the trees of elements that it reads. A source in JSON is turned
 * into such a tree first, so that one piece of code serves both forms.
 *
 * The first error is reported and sets the prefab's `failed`; after that every call is harmless and
 * gives a default, so only loops need to check. */
#ifndef TRP_IMPORT_SOURCE_IMPORTER_H
#define TRP_IMPORT_SOURCE_IMPORTER_H

#include "base/names.h"
#include "base/report.h"
#include "import/ids/ids.h"
#include "import/prefab.h"

typedef struct SourceFile {
    TrpDocument *document;
    const char *folder; /* from the prefab's */
    uint64_t weight;    /* 0 until it is known */
    struct SourceFile *next;
} SourceFile;

/* An element of such a file. A NULL element reads as one with nothing in it. */
typedef struct SourceNode {
    SourceFile *file;
    const TrpElement *element;
} SourceNode;

typedef struct Importer {
    const char *path; /* of the file that is being imported */
    const TrpImportOptions *options;
    TrpRegistry *project; /* may be NULL */
    TrpDocument *prefab;
    TrpDocument *earlier; /* the prefab that it is to replace; may be NULL */
    TrpArena arena;
    TrpAllocator lasting; /* takes from `arena` */
    TrpNames names;
    TrpBuffer text, long_value, entry_name; /* scratch */
    /* Unless it is empty, messages start with it: it stands in for a line where there is none. */
    TrpBuffer subject;

    SourceFile *files;
    TrpMap files_by_path, classes_by_name;
    TrpMap unknown_properties; /* those for which a hint was sought, by class and name */
    TrpMap targets;            /* each a CustomTarget, by its number in the source */
    const char *placement;     /* the actor's properties that the source's own layout decides */
    uint64_t weight;
    struct TiledMap *map; /* the one that is being read, if the source is Tiled's */
} Importer;

/* Makes the empty prefab. Unless that fails, finish the importer whatever else happens. */
bool trp_importer_start(Importer *importer, const char *path, TrpRegistry *project,
                        const TrpImportOptions *options);
/* Gives the prefab, with the ids of the import before it, or NULL after an error. */
TrpDocument *trp_importer_finish(Importer *importer, const TrpIdScheme *scheme);

TRP_INLINE bool importer_ok(const Importer *importer) {
    return !importer->prefab->failed;
}

/* For a failure that was reported already. Gives false. */
TRP_INLINE bool importer_fail(Importer *importer) {
    importer->prefab->failed = true;
    return false;
}

TRP_INLINE TrpLocation source_location(SourceNode node) {
    return node.element ? trp_element_location(node.file->document, node.element) : TRP_NOWHERE;
}

/* The importer's log, with `subject` before each message. */
TrpLog trp_importer_log(Importer *importer);

#define importer_report(importer, severity, code, node, ...) \
    (importer_ok(importer) ? trp_report((TrpLog[]){trp_importer_log(importer)}, severity, code, \
                                        source_location(node), __VA_ARGS__) \
                           : (void)0)
/* These give false. */
#define importer_refuse(importer, code, node, ...) \
    (importer_report(importer, TRP_ERROR, code, node, __VA_ARGS__), importer_fail(importer))
#define importer_error(importer, node, ...) \
    importer_refuse(importer, TRP_BAD_IMPORT, node, __VA_ARGS__)

/* Gives `enough`, and reports a lack of memory if that is false. */
TRP_INLINE bool importer_memory(Importer *importer, bool enough) {
    return enough || importer_refuse(importer, TRP_OUT_OF_MEMORY, (SourceNode){0}, "out of memory");
}

TRP_INLINE TrpBuffer importer_buffer(const Importer *importer) {
    return (TrpBuffer){.allocator = importer->options->files.allocator};
}

TRP_INLINE const char *importer_text(Importer *importer, const TrpBuffer *buffer) {
    return importer_memory(importer, !buffer->failed) ? trp_buffer_text(buffer) : "";
}

/* The one lasting copy of a text, so that its address can be a key. "" after an error. */
const char *trp_importer_keep(Importer *importer, const char *text);
/* Takes over the document, which has its file's path. NULL, failing the import, if that is NULL. */
SourceFile *trp_importer_add_file(Importer *importer, TrpDocument *document);
/* Counts bytes that the prefab will repeat, so that a small source cannot ask for a vast one. */
void trp_importer_repeat(Importer *importer, SourceNode node, uint64_t weight);

/* ---- Writing the prefab: each adds an element to `owner` ---- */

TrpElement *trp_importer_add_component(Importer *importer, TrpElement *actor, const char *suffix,
                                       const char *class_name);
/* An <item> of the array `name`, whose <set> is kept in `*array` and made if that is NULL. */
TrpElement *trp_importer_add_item(Importer *importer, TrpElement *owner, const char *name,
                                  TrpElement **array);
/* A text that is NULL or empty adds nothing. */
void trp_importer_set(Importer *importer, TrpElement *owner, const char *name, const char *text);
void trp_importer_set_number(Importer *importer, TrpElement *owner, const char *name,
                             double number);

/* ---- Reading a source ---- */

TRP_INLINE const char *source_get(SourceNode node, const char *attribute) {
    return node.element ? trp_element_get(node.element, attribute) : NULL;
}

TRP_INLINE bool source_has(SourceNode node, const char *attribute, const char *value) {
    const char *own = source_get(node, attribute);
    return own && strcmp(own, value) == 0;
}

TRP_INLINE bool source_is(SourceNode node, const char *name) {
    return node.element && strcmp(node.element->name, name) == 0;
}

TRP_INLINE SourceNode source_child(SourceNode node, const char *name) {
    return (SourceNode){node.file, node.element ? trp_element_child(node.element, name) : NULL};
}

TRP_INLINE SourceNode source_first(SourceNode node) {
    return (SourceNode){node.file,
                        node.element ? trp_element_skip_to_tag(node.element->first_child) : NULL};
}

TRP_INLINE SourceNode source_next(SourceNode node) {
    return (SourceNode){node.file, trp_element_skip_to_tag(node.element->next)};
}

#define SOURCE_EACH(importer, child, node) \
    for (SourceNode child = source_first(node); child.element && importer_ok(importer); \
         child = source_next(child))

/* About how many bytes the node takes in a file. */
uint64_t trp_source_weigh(SourceNode node);
/* A path in that node's file, as seen from the prefab. It lasts until `text` is next used. */
const char *trp_source_path(Importer *importer, SourceNode node, const char *path);

/* These read `text`, which is that of `what` in `node`. NULL and empty text give 0. */
double trp_source_parse_real(Importer *importer, SourceNode node, const char *what,
                             const char *text, double most);
bool trp_source_parse_flag(Importer *importer, SourceNode node, const char *what, const char *text);
/* These read an attribute. One that is absent is 0. */
double trp_source_real(Importer *importer, SourceNode node, const char *attribute);
int64_t trp_source_whole(Importer *importer, SourceNode node, const char *attribute, int64_t least,
                         int64_t most);
/* Its index among `words`, which end with NULL. */
size_t trp_source_choice(Importer *importer, SourceNode node, const char *attribute,
                         const char *const *words);

#endif
