/* Reads the rows of a .tags document. */
#include <troupe/project.h>

#include "document/project/markup.h"

static void warn_unknown(const TrpDocument *document, const TrpElement *at, const char *what,
                         const char *name, const char *const known[2]) {
    TrpSuggestion suggestion = {.wanted = name};
    for (int i = 0; i < 2 && known[i]; i++) {
        trp_suggestion_offer(&suggestion, known[i]);
    }
    trp_warning(&document->options.log, TRP_UNKNOWN_MARKUP, trp_element_location(document, at),
                "the %s '%s' means nothing here, and is ignored%s", what, name, suggestion.hint);
}

/* Warns of an element or of text where neither belongs. */
static void check_stray(const TrpDocument *document, const TrpElement *stray,
                        const char *const known[2]) {
    const char *text = stray->text + strspn(stray->text, " \t\r\n");
    if (trp_element_is_tag(stray)) {
        warn_unknown(document, stray, "element", stray->name, known);
    } else if (stray->kind == TRP_XML_TEXT && *text) {
        /* Text has no position of its own. */
        const TrpElement *neighbour = stray->previous ? stray->previous : stray->parent;
        warn_unknown(document, neighbour, "text", text, (const char *const[2]){NULL});
    }
}

static const char *required(const TrpDocument *document, const TrpElement *row, const char *name) {
    const char *value = trp_element_get(row, name);
    if (!value) {
        trp_report(&document->options.log, TRP_ERROR, TRP_BAD_DOCUMENT,
                   trp_element_location(document, row), "<%s> needs %s=\"A.Tag\"", row->name, name);
    }
    return value;
}

static bool declare_row(TrpTagDictionary *dictionary, const TrpDocument *document,
                        const TrpElement *row) {
    TrpLocation location = trp_element_location(document, row);
    for (const TrpElement *child = row->first_child; child; child = child->next) {
        check_stray(document, child, (const char *const[2]){NULL});
    }
    if (row->kind == TRP_XML_TAG) {
        trp_check_attributes(document, row, TRP_ATTRIBUTES("name", "comment"));
        const char *name = required(document, row, "name");
        return name &&
               trp_tag_declare(dictionary, name, trp_element_get(row, "comment"), location).id;
    }
    trp_check_attributes(document, row, TRP_ATTRIBUTES("from", "to"));
    const char *from = required(document, row, "from"), *to = required(document, row, "to");
    return from && to && trp_tag_redirect(dictionary, from, to, location);
}

bool trp_tag_file_declare(TrpTagDictionary *dictionary, const TrpDocument *document) {
    const TrpElement *root = trp_document_root(document);
    if (!trp_expect_root(document, TRP_XML_TAGS, "tags")) {
        return false;
    }
    trp_check_attributes(document, root, TRP_ATTRIBUTES("version"));
    bool sound = true;
    for (const TrpElement *row = root->first_child; row; row = row->next) {
        if (row->kind != TRP_XML_TAG && row->kind != TRP_XML_REDIRECT) {
            check_stray(document, row, (const char *const[]){"tag", "redirect"});
        } else if (!declare_row(dictionary, document, row)) {
            sound = false;
            if (trp_tag_count(dictionary) > TRP_MAX_TAGS - TRP_MAX_TAG_PARTS) {
                break; /* a full dictionary would give the same error for every later row */
            }
        }
    }
    return sound;
}
