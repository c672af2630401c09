/* Reads the rows of a .tags document. */
#include <troupe/project.h>

#include "project/markup.h"

static bool declare_row(TrpTagDictionary *dictionary, const TrpDocument *document,
                        const TrpElement *row) {
    TrpLocation location = trp_element_location(document, row);
    trp_check_markup(document, row);
    if (row->kind == TRP_XML_TAG) {
        const char *name = trp_require_attribute(document, row, "name");
        return name &&
               trp_tag_declare(dictionary, name, trp_element_get(row, "comment"), location).id;
    }
    const char *from = trp_require_attribute(document, row, "from");
    const char *to = trp_require_attribute(document, row, "to");
    return from && to && trp_tag_redirect(dictionary, from, to, location);
}

bool trp_tag_file_declare(TrpTagDictionary *dictionary, const TrpDocument *document) {
    if (!trp_check_given(NULL, dictionary) || !trp_check_given(NULL, document)) {
        return false;
    }
    const TrpElement *root = trp_document_root(document);
    if (!trp_expect_root(document, TRP_XML_TAGS)) {
        return false;
    }
    trp_check_attributes(document, root);
    bool sound = true;
    for (const TrpElement *row = root->first_child; row; row = row->next) {
        if (!trp_may_hold(TRP_XML_TAGS, row->kind)) {
            trp_warn_of_misplaced(document, row);
        } else if (!declare_row(dictionary, document, row)) {
            sound = false;
            if (trp_tag_count(dictionary) > TRP_MAX_TAGS - TRP_MAX_TAG_PARTS) {
                break; /* a full dictionary would give the same error for every later row */
            }
        }
    }
    return sound;
}
