/* Finding and adding the elements that make up a class. */
#ifndef TRP_REMOTE_MARKUP_H
#define TRP_REMOTE_MARKUP_H

#include <troupe/document.h>

/* Orders elements as they were read; 0 for one that was not. */
TRP_INLINE uint64_t trp_position_of(const TrpElement *element) {
    return (uint64_t)element->line << 32 | element->column;
}

/* The first child of that kind whose attribute is `value`; a missing attribute counts as "".
 * `parent` may be NULL. */
TrpElement *trp_child_with(const TrpElement *parent, TrpElementKind kind, const char *attribute,
                           const char *value);
/* Whether the schema gives that kind of element the attribute. */
bool trp_schema_has(TrpElementKind kind, const char *attribute);

/* Moves a last child, which may be NULL, to after the others of its kind or, failing that, before
 * the kinds that are usually written after it. Gives it, or NULL after a failure. */
TrpElement *trp_put_in_order(TrpDocument *document, TrpElement *element);
#define trp_add_in_order(document, ...) \
    trp_put_in_order(document, trp_element_add(document, __VA_ARGS__))

/* Detaches it with its comment, and also an <override> that is left with nothing to say. */
void trp_markup_remove(TrpElement *element);
TRP_INLINE bool trp_has_value(const TrpElement *element) {
    return element->first_child || trp_element_get(element, "value") ||
           trp_element_get(element, "ref") || trp_element_get(element, "hex");
}
/* Takes the value out of a <var> or a <set>, which may be NULL. */
void trp_markup_clear_value(TrpDocument *document, TrpElement *element);
/* False unless the attribute is a finite number. */
bool trp_markup_number(const TrpElement *element, const char *name, double *number);
void trp_markup_set_whole(TrpDocument *document, TrpElement *element, const char *name,
                          double number);

#endif
