/* Building a document from names that are already known to be valid XML. Values are checked. */
#ifndef TRP_XML_TREE_H
#define TRP_XML_TREE_H

#include "base/large.h"
#include "xml/schema.h"

/* Reports, sets `failed` and gives false. */
#define trp_edit_error(document, code, ...) \
    ((document)->failed = true, trp_error(&(document)->options.log, code, \
                                          (TrpLocation){.file = (document)->path}, __VA_ARGS__))

/* Without a root. */
TrpDocument *trp_document_create_empty(const char *path, const TrpFileOptions *options);

/* See trp_arena_expect. It does not report. */
bool trp_document_expect(TrpDocument *document, size_t size);

/* The bytes that it has taken from its allocator. */
size_t trp_document_memory(const TrpDocument *document);

/* These give a detached element. `attributes` holds names and values in turn, and then NULL. */
TrpElement *trp_tag_create(TrpDocument *document, const char *name, const char *const *attributes);
TrpElement *trp_leaf_create(TrpDocument *document, TrpElementKind kind, const char *text,
                            size_t length);
TrpElement *trp_element_copy(TrpDocument *document, const TrpElement *source);

/* Adds one of Troupe's own tags to a tag, as trp_element_add would. The values, of which any may be
 * NULL, are those of its first attributes in canonical order: id, name and class for an <actor> or
 * a <component>, and name, value and ref for a <set>. */
TrpElement *trp_tag_add_known(TrpDocument *document, TrpElement *parent, TrpElementKind kind,
                              const char *first, const char *second, const char *third);

/* Adds an attribute that the element lacks. */
bool trp_tag_add_attribute(TrpDocument *document, TrpElement *element, const char *name,
                           const char *value);
bool trp_attribute_set_value(TrpDocument *document, TrpAttribute *attribute, const char *value);

TRP_INLINE void trp_element_link(TrpElement *element, TrpElement *parent, TrpElement *before) {
    TrpElement **from_behind = before ? &before->previous : &parent->last_child;
    element->parent = parent;
    element->next = before;
    element->previous = *from_behind;
    *(element->previous ? &element->previous->next : &parent->first_child) = element;
    *from_behind = element;
}

/* Elements mostly lie in memory in the order of their file. A walk over a large document calls this
 * at each step, since following links gives the processor nothing to guess from. */
TRP_INLINE void trp_element_look_ahead(const TrpElement *element) {
    trp_prefetch_beyond(element, 2048, 3);
}

/* The same for elements that trp_element_equal finds equal, on every platform. */
uint64_t trp_element_hash(const TrpElement *element);
/* Kind, name, text and attributes, but not children. */
bool trp_element_equal_alone(const TrpElement *a, const TrpElement *b);

#define TRP_XML_SPACE " \t\n\r"
#define TRP_ESCAPED_IN_VALUES "&<\"\t\n\r"

/* How much of the text, from its start, XML can hold. */
size_t trp_xml_text_length(const char *text);

/* False, with an edit's error about `what`, unless it can hold it all. */
bool trp_check_xml_text(TrpDocument *document, const char *what, const char *text);

TRP_INLINE bool trp_text_is_blank(const char *text) {
    return !text[strspn(text, TRP_XML_SPACE)];
}

/* Whether it is an unknown tag with text, inside which all white space may have a meaning. */
bool trp_element_is_prose(const TrpElement *element);

/* Whether it has append="true". It may be NULL. */
bool trp_set_appends(const TrpElement *set);

#endif
