#include "project/markup.h"

bool trp_expect_root(const TrpDocument *document, TrpElementKind kind, const char *name) {
    const TrpElement *root = trp_document_root(document);
    return root->kind == kind ||
           trp_error_at(document, root, TRP_BAD_DOCUMENT,
                        "this file starts with <%s>, where <%s> is needed", root->name, name);
}

void trp_report_missing(const TrpDocument *document, const TrpElement *element, const char *name) {
    (void)trp_error_at(document, element, TRP_BAD_DOCUMENT, "<%s> needs %s=\"...\"", element->name,
                       name);
}

void trp_check_attributes(const TrpDocument *document, const TrpElement *element,
                          const char *const *known) {
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *name = element->attributes[i].name;
        const char *const *match = known;
        while (*match && (**match != *name || strcmp(*match, name) != 0)) {
            match++;
        }
        /* Editors add xmlns and xsi: attributes, to find a schema. */
        if (*match || strchr(name, ':') || strcmp(name, "xmlns") == 0) {
            continue;
        }
        TrpSuggestion suggestion = {.wanted = name};
        for (match = known; *match; match++) {
            trp_suggestion_offer(&suggestion, *match);
        }
        trp_warning_at(document, element, TRP_UNKNOWN_MARKUP, "<%s> has no attribute '%s'%s",
                       element->name, name, suggestion.hint);
    }
}

void trp_check_own_attributes(const TrpDocument *document, const TrpElement *element) {
    size_t count = element->attribute_count;
    if (TRP_UNLIKELY(count && element->attributes[count - 1].rank_ == TRP_UNKNOWN_RANK)) {
        const char *known[TRP_MOST_KNOWN + 1];
        trp_list_known_attributes(element->kind, known);
        trp_check_attributes(document, element, known);
    }
}

void trp_warn_of_markup(const TrpDocument *document, const TrpElement *element) {
    static const char *const known[] = {
        "set",   "actor",      "component", "item",     "override", "remove",     "var",
        "graph", "implements", "feature",   "function", "event",    "dispatcher", "parameter",
        "node",  "wire",       "note",      "gate",     "tag",      "redirect"};
    const TrpElement *parent = element->parent;
    if (element->kind == TRP_XML_TEXT && !trp_text_is_blank(element->text)) {
        /* Text has no position of its own. */
        trp_warning_at(document, element->previous ? element->previous : parent, TRP_UNKNOWN_MARKUP,
                       "text means nothing inside <%s>; a value goes in value=\"...\"",
                       parent->name);
    } else if (trp_element_is_tag(element)) {
        TrpSuggestion suggestion = {.wanted = element->name};
        for (size_t i = 0; element->kind == TRP_XML_OTHER && i < TRP_COUNT(known); i++) {
            trp_suggestion_offer(&suggestion, known[i]);
        }
        trp_warning_at(document, element, TRP_UNKNOWN_MARKUP, "<%s> means nothing inside <%s>%s",
                       element->name, parent->name, suggestion.hint);
    }
}

void trp_warn_of_children(const TrpDocument *document, const TrpElement *element) {
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        trp_warn_of_markup(document, child);
    }
}
