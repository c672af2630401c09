/* Reading the prefab that an import is about to replace. */
#include "base/map.h"
#include "base/report.h"
#include "import/ids/outline.h"
#include "merge/markers.h"

static TrpDocument *parse_side(const TrpBuffer *bytes, TrpMarker side,
                               const TrpFileOptions *quiet) {
    TrpBuffer text = {.allocator = quiet->allocator};
    size_t size = trp_markers_size(bytes->data, bytes->length);
    bool is_whole = size && trp_markers_keep(bytes->data, bytes->length, size, side, &text);
    TrpDocument *document =
        is_whole && (!text.failed || trp_out_of_memory(&quiet->log))
            ? trp_document_parse(NULL, trp_buffer_text(&text), text.length, quiet)
            : NULL;
    trp_buffer_free(&text);
    return document;
}

static uint64_t actor_key(const TrpElement *element) {
    return element->kind == TRP_XML_ACTOR ? trp_import_hash_text(trp_element_get(element, "id"), 0)
                                          : 0;
}

/* A copy of an actor without the actors in it, which may have other parents on our side. */
static TrpElement *copy_alone(TrpDocument *ours, TrpElement *parent, const TrpElement *actor) {
    TrpElement *copy = trp_element_add(
        ours, parent, "actor",
        TRP_ATTRIBUTES("id", trp_element_get(actor, "id"), "name", trp_element_get(actor, "name")));
    for (const TrpElement *part = actor->first_child; part; part = part->next) {
        if (part->kind != TRP_XML_ACTOR) {
            trp_element_add_copy(ours, copy, part);
        }
    }
    return copy;
}

static bool differ_in(const TrpElement *a, const TrpElement *b, const char *attribute) {
    return trp_import_hash_text(trp_element_get(a, attribute), 0) !=
           trp_import_hash_text(trp_element_get(b, attribute), 0);
}

/* Adds the actors that only their side has, and the comments that list its retired ids. */
static void join_sides(TrpDocument *ours, const TrpDocument *theirs) {
    const TrpAllocator *allocator = &ours->options.allocator;
    TrpElement *root = trp_document_root(ours), *their_root = trp_document_root(theirs);
    TrpMap actors = {0};
    bool ok = true;
    for (TrpElement *at = root; at && ok; at = trp_element_walk(at, root)) {
        ok = !actor_key(at) || trp_map_set_pointer(allocator, &actors, actor_key(at), at);
    }
    for (const TrpElement *at = their_root->first_child; at && ok;
         at = trp_element_walk(at, their_root)) {
        if (at->kind == TRP_XML_COMMENT && at->parent == their_root) {
            trp_element_add_copy(ours, root, at);
        } else if (actor_key(at) && !trp_map_find(&actors, actor_key(at))) {
            TrpElement *parent =
                actor_key(at->parent) ? trp_map_pointer(&actors, actor_key(at->parent)) : root;
            ok = trp_map_set_pointer(allocator, &actors, actor_key(at),
                                     copy_alone(ours, parent, at));
        } else if (actor_key(at)) {
            TrpElement *own = trp_map_pointer(&actors, actor_key(at));
            if (differ_in(own, at, "name") || differ_in(own, at, "class")) {
                trp_element_add_comment(ours, own, CONTESTED_ID);
            }
        }
    }
    if (!ok) {
        (void)trp_out_of_memory(&ours->options.log);
    }
    trp_map_free(allocator, &actors);
}

bool trp_import_load_earlier(const char *path, const TrpFileOptions *options,
                             TrpDocument **earlier) {
    TrpFileOptions files = *options;
    files.loader = (TrpLoader){0}; /* what matters is the file that would be written */
    *earlier = NULL;
    if (trp_path_kind(path, &files) != TRP_PATH_FILE) {
        return true;
    }
    TrpBuffer bytes = {.allocator = files.allocator};
    bool ok = trp_file_read(path, &bytes, &files), out_of_memory = false;
    /* A file that does not parse is trp_import_save's to refuse. */
    files.log = trp_quiet_log(&out_of_memory);
    if (ok && bytes.length &&
        (*earlier = trp_document_parse(NULL, bytes.data, bytes.length, &files)) == NULL) {
        *earlier = parse_side(&bytes, TRP_MARKER_OURS, &files);
        TrpDocument *theirs = *earlier ? parse_side(&bytes, TRP_MARKER_THEIRS, &files) : NULL;
        if (theirs) {
            join_sides(*earlier, theirs);
        }
        trp_document_free(theirs);
    }
    trp_buffer_free(&bytes);
    if (out_of_memory) {
        trp_document_free(*earlier);
        *earlier = NULL;
        return trp_out_of_memory(&options->log);
    }
    if (*earlier) {
        (*earlier)->options.log = options->log;
    }
    return ok;
}
