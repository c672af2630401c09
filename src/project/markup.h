/* Checking a document's elements and attributes against the schema. */
#ifndef TRP_PROJECT_MARKUP_H
#define TRP_PROJECT_MARKUP_H

#include "reflect/class.h"
#include "xml/tree.h"

#define trp_error_at(document, element, code, ...) \
    trp_error(&(document)->options.log, code, trp_element_location(document, element), __VA_ARGS__)
#define trp_warning_at(document, element, code, ...) \
    trp_warning(&(document)->options.log, code, trp_element_location(document, element), \
                __VA_ARGS__)

/* False, with an error, unless the root is of that kind. */
bool trp_expect_root(const TrpDocument *document, TrpElementKind kind);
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

/* These warn of each attribute, and of each child element or text, that the schema does not allow
 * there. Neither looks further down. */
void trp_check_attributes(const TrpDocument *document, const TrpElement *element);
void trp_check_children(const TrpDocument *document, const TrpElement *element);
/* The warning for one such child. Comments pass. */
void trp_warn_of_misplaced(const TrpDocument *document, const TrpElement *element);

TRP_INLINE void trp_check_markup(const TrpDocument *document, const TrpElement *element) {
    trp_check_attributes(document, element);
    trp_check_children(document, element);
}

#endif
