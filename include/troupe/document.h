/* Documents: the lossless, editable tree of an XML file. Nothing here knows classes or types.
 *
 * A document owns its elements and their text, and all of it lasts until the document is freed,
 * detached or not. Several threads may read one document; one at a time may change it. */
#ifndef TROUPE_DOCUMENT_H
#define TROUPE_DOCUMENT_H

#include <troupe/files.h>

#include <string.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

enum {
    TRP_FORMAT_VERSION = 1,
    /* More than these is refused with TRP_LIMIT_EXCEEDED. */
    TRP_MAX_ELEMENT_DEPTH =
        2 * TRP_MAX_HIERARCHY_DEPTH + 256, /* each actor may be in an override */
    TRP_MAX_ATTRIBUTES = 1024,             /* of one element */
    TRP_MAX_MARKUP_NAME = 1024             /* bytes in an element's or an attribute's name */
};

/* Tags with Troupe's own names have a kind each, so that a reader can switch on it. */
typedef enum TrpElementKind {
    TRP_XML_SET,
    TRP_XML_COMPONENT,
    TRP_XML_ACTOR,
    TRP_XML_ITEM,
    TRP_XML_OVERRIDE,
    TRP_XML_REMOVE,
    TRP_XML_VAR,
    TRP_XML_NODE,
    TRP_XML_WIRE,
    TRP_XML_GRAPH,
    TRP_XML_IMPLEMENTS,
    TRP_XML_FUNCTION,
    TRP_XML_EVENT,
    TRP_XML_DISPATCHER,
    TRP_XML_PARAMETER,
    TRP_XML_NOTE,
    TRP_XML_FEATURE,
    TRP_XML_GATE,
    TRP_XML_MEMBER,
    TRP_XML_TAG,
    TRP_XML_REDIRECT,
    TRP_XML_INIT_STATE,
    TRP_XML_CHANNEL,
    TRP_XML_USE,
    TRP_XML_INPUT,
    TRP_XML_PROJECT, /* the roots start here */
    TRP_XML_PREFAB,
    TRP_XML_SCENE,
    TRP_XML_INTERFACE,
    TRP_XML_STRUCT,
    TRP_XML_ENUM,
    TRP_XML_TAGS,
    TRP_XML_SAVE,
    TRP_XML_OTHER, /* a tag with any other name; the kinds after it are not tags */
    TRP_XML_TEXT,
    TRP_XML_COMMENT,
    TRP_XML_INSTRUCTION,
    TRP_XML_DOCTYPE,
    TRP_XML_TOP
} TrpElementKind;

typedef struct TrpAttribute {
    const char *name, *value;
    uint32_t length; /* of the value */
    uint16_t name_length;
    uint8_t rank_;
    bool needs_escapes_;
} TrpAttribute;

/* Read any field. Only the position and the layout may be assigned. */
typedef struct TrpElement {
    const char *name; /* empty unless it is a tag */
    const char *text; /* empty in a tag */
    struct TrpElement *parent, *first_child, *last_child, *previous, *next;
    TrpAttribute *attributes; /* in canonical order */
    uint32_t line, column;    /* 0 unless it was read from a file */
    uint16_t attribute_count, name_length;
    uint8_t kind; /* a TrpElementKind */
    /* Layout. White space between tags is not kept as text, except beside an unknown tag's text. */
    bool blank_line_before, blank_line_before_end;
    bool ends_line; /* a comment that stands on the line of what comes before it */
} TrpElement;

/* Made and freed only by the calls below. */
typedef struct TrpDocument {
    const char *path; /* for diagnostics; may be NULL */
    TrpElement *top;  /* holds the root and the comments around it */
    TrpFileOptions options;
    bool has_declaration; /* starts with <?xml ...?> */
    /* An edit failed, so writing is refused. Clear it to go on without that edit. */
    bool failed;
} TrpDocument;

/* ---- Whole documents: these report why they give NULL or false ---- */

TRP_API TrpDocument *trp_document_create(const char *root_name, const TrpFileOptions *options);
/* Reads UTF-8, UTF-16 or declared Latin-1. Refuses entity declarations, and one of Troupe's roots
 * with a newer `version`. While the call lasts, expat keeps a copy of the text, and its own working
 * memory, in blocks from malloc. */
TRP_API TrpDocument *trp_document_load(const char *path, const TrpFileOptions *options);
/* The same from memory. `path` only names it in diagnostics. */
TRP_API TrpDocument *trp_document_parse(const char *path, const void *bytes, size_t length,
                                        const TrpFileOptions *options);
TRP_API TrpDocument *trp_document_copy(const TrpDocument *document);
TRP_API void trp_document_free(TrpDocument *document);

/* Adds the canonical form to `text`: UTF-8, LF, two spaces a level for the first 64 levels, and
 * values as they are. Refuses a document that could not be read back. */
TRP_API bool trp_document_write(const TrpDocument *document, TrpBuffer *text);
/* The same, through trp_file_write. */
TRP_API bool trp_document_save(const TrpDocument *document, const char *path);

/* ---- Reading ---- */

TRP_INLINE bool trp_element_is_tag(const TrpElement *element) {
    return element->kind <= TRP_XML_OTHER;
}

/* `element` if it is a tag, else the next sibling that is, else NULL. */
TRP_INLINE TrpElement *trp_element_skip_to_tag(TrpElement *element) {
    while (element && !trp_element_is_tag(element)) {
        element = element->next;
    }
    return element;
}

/* Declares `child` as each child of `element` that is a tag. The loop must not detach it. */
#define TRP_EACH_CHILD_TAG(child, element) \
    for (TrpElement *child = trp_element_skip_to_tag((element)->first_child); child; \
         child = trp_element_skip_to_tag(child->next))

TRP_INLINE TrpElement *trp_document_root(const TrpDocument *document) {
    return trp_element_skip_to_tag(document->top->first_child);
}

TRP_INLINE TrpLocation trp_element_location(const TrpDocument *document,
                                            const TrpElement *element) {
    TrpLocation location = {document->path, element->line, element->column};
    return location;
}

/* The attribute's value, or NULL. */
TRP_INLINE const char *trp_element_get(const TrpElement *element, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < element->attribute_count; i++) {
        const TrpAttribute *attribute = &element->attributes[i];
        if (attribute->name_length == length && memcmp(attribute->name, name, length) == 0) {
            return attribute->value;
        }
    }
    return NULL;
}

/* What follows `element` and all that it holds, in file order; NULL at the end of `within`. */
TRP_INLINE TrpElement *trp_element_after(const TrpElement *element, const TrpElement *within) {
    while (element != within && !element->next) {
        element = element->parent;
    }
    return element == within ? NULL : element->next;
}

/* One step of a walk in file order: `for (at = within; at; at = trp_element_walk(at, within))`. */
TRP_INLINE TrpElement *trp_element_walk(const TrpElement *element, const TrpElement *within) {
    return element->first_child ? element->first_child : trp_element_after(element, within);
}

/* The first child tag with that name, or NULL. */
TRP_API TrpElement *trp_element_child(const TrpElement *element, const char *name);
/* Adds the text that stands directly in `element`. */
TRP_API void trp_element_text(const TrpElement *element, TrpBuffer *text);
/* Compares whole subtrees, comments included, but not layout or the order of attributes. */
TRP_API bool trp_element_equal(const TrpElement *a, const TrpElement *b);

/* ---- Editing ----
 * An edit that fails is reported, changes nothing and sets the document's `failed`. An edit on a
 * NULL element fails quietly, so one check at the end is enough. Text is copied. */

typedef const char *TrpAttributeText_;
/* Names and values in turn, for trp_element_add. An attribute whose value is NULL is left out. */
#define TRP_ATTRIBUTES(...) TRP_LIST_(TrpAttributeText_, __VA_ARGS__, NULL)

/* Each adds a last child to `parent`. `attributes` may be NULL. */
TRP_API TrpElement *trp_element_add(TrpDocument *document, TrpElement *parent, const char *name,
                                    const char *const *attributes);
TRP_API TrpElement *trp_element_add_text(TrpDocument *document, TrpElement *parent,
                                         const char *text);
TRP_API TrpElement *trp_element_add_comment(TrpDocument *document, TrpElement *parent,
                                            const char *text);
/* Adds a copy of `source` and all that it holds, from this document or another. */
TRP_API TrpElement *trp_element_add_copy(TrpDocument *document, TrpElement *parent,
                                         const TrpElement *source);
/* Puts one of this document's elements, detached or not, before a child of `parent`, or last if
 * `before` is NULL. */
TRP_API bool trp_element_move(TrpDocument *document, TrpElement *element, TrpElement *parent,
                              TrpElement *before);
TRP_API void trp_element_detach(TrpElement *element);

/* A NULL value removes the attribute. */
TRP_API bool trp_element_set(TrpDocument *document, TrpElement *element, const char *name,
                             const char *value);

/* ---- Strings: `value`, or `hex` for one that XML cannot hold ---- */

/* Whether it is UTF-8 without the control characters that XML forbids. Edits refuse other text. */
TRP_API bool trp_text_fits_xml(const char *text);
TRP_API bool trp_element_set_string(TrpDocument *document, TrpElement *element, const char *text);
/* `*text` becomes NULL if there is neither attribute. `hex` is decoded into `scratch`, replacing
 * what it held. Reports TRP_BAD_VALUE if `hex` is malformed or stands beside `value`. */
TRP_API bool trp_element_get_string(const TrpDocument *document, const TrpElement *element,
                                    TrpBuffer *scratch, const char **text);

TRP_END_C

#endif
