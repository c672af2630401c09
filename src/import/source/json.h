/* Reading JSON, and turning its values into the elements that an importer reads. */
#ifndef TRP_IMPORT_SOURCE_JSON_H
#define TRP_IMPORT_SOURCE_JSON_H

#include "base/map.h"

#include <troupe/document.h>

#include <jansson.h>

/* What tells JSON from XML: the first byte that is not white space, or 0. */
char trp_json_first_letter(const TrpBuffer *bytes);

/* NULL with an error. Every number is read as a real. `flags` are jansson's, and `expected` ends
 * the sentence "this is ...". */
json_t *trp_json_parse(const char *path, const char *bytes, size_t length, size_t flags,
                       const char *expected, const TrpLog *log);

/* Notes the line of each object in `lines`, by its address. No object may have repeated a key.
 * False when memory runs out. */
bool trp_json_find_lines(json_t *root, const TrpBuffer *text, const TrpAllocator *allocator,
                         TrpMap *lines);

/* Adds a string as it is, a whole number without an exponent, and a bool as 1 or 0. An array of
 * those gets commas between its items. Anything else is added as JSON, and null as nothing. */
void trp_json_append(TrpBuffer *text, const json_t *value);

/* Gives a <property> or an <item> its value, in the form that import/custom/custom.h describes. If
 * it has no type yet, it gets the one that the value looks like. With `typed_lists`, an item of an
 * array may be an object that gives its type and its value. Failures set the document's `failed`.
 */
void trp_json_set_property(TrpDocument *document, TrpElement *property, json_t *value,
                           bool typed_lists);
/* Adds a <property> to `properties`. What XML cannot hold of the name becomes '?'. */
TrpElement *trp_json_add_property(TrpDocument *document, TrpElement *properties, const char *name);
/* Copies the type, and the custom type's name, from one of Tiled's objects that has them. */
void trp_json_copy_type(TrpDocument *document, TrpElement *property, const json_t *typed);

#endif
