/* Checking a document's elements and attributes against what its reader expects. */
#ifndef TRP_PROJECT_MARKUP_H
#define TRP_PROJECT_MARKUP_H

#include "reflect/class.h"
#include "xml/tree.h"

#define trp_error_at(document, element, code, ...) \
    trp_error(&(document)->options.log, code, trp_element_location(document, element), __VA_ARGS__)
#define trp_warning_at(document, element, code, ...) \
    trp_warning(&(document)->options.log, code, trp_element_location(document, element), \
                __VA_ARGS__)

/* False, with an error, unless the root is of that kind, whose tag is `name`. */
bool trp_expect_root(const TrpDocument *document, TrpElementKind kind, const char *name);
void trp_report_missing(const TrpDocument *document, const TrpElement *element, const char *name);

/* NULL, with an error, if the attribute is missing or empty. */
TRP_ALWAYS_INLINE const char *trp_require_attribute(const TrpDocument *document,
                                                    const TrpElement *element, const char *name) {
    const char *value = trp_element_get(element, name);
    if (TRP_UNLIKELY(!value || !*value)) {
        trp_report_missing(document, element, name);
        return NULL;
    }
    return value;
}

/* Warns of each attribute that is not one of `known`, a list made with TRP_ATTRIBUTES. */
void trp_check_attributes(const TrpDocument *document, const TrpElement *element,
                          const char *const *known);
/* The same, for a tag that takes just the attributes that have a place in its canonical order. */
void trp_check_own_attributes(const TrpDocument *document, const TrpElement *element);
/* Warns that an element or some text means nothing where it stands. Comments pass. */
void trp_warn_of_markup(const TrpDocument *document, const TrpElement *element);
/* The same, for each child of an element that should have none. */
void trp_warn_of_children(const TrpDocument *document, const TrpElement *element);

#endif
