#include "project/markup.h"

bool trp_expect_root(const TrpDocument *document, TrpElementKind kind) {
    const TrpElement *root = trp_document_root(document);
    return root->kind == kind || trp_error_at(document, root, TRP_BAD_DOCUMENT,
                                              "this file starts with <%s>, where <%s> is needed",
                                              root->name, trp_schema[kind].name.text);
}

void trp_report_missing(const TrpDocument *document, const TrpElement *element, const char *name) {
    (void)trp_error_at(document, element, TRP_BAD_DOCUMENT, "<%s> needs %s=\"...\"", element->name,
                       name);
}

static void check_unranked(const TrpDocument *document, const TrpElement *element,
                           const char *name) {
    const TrpElementSchema *schema = &trp_schema[element->kind];
    bool is_in_graph = element->parent && element->parent->kind == TRP_XML_GRAPH;
    size_t options = is_in_graph ? 0 : TRP_COUNT(schema->options);
    for (size_t i = 0; i < options && schema->options[i]; i++) {
        if (strcmp(schema->options[i], name) == 0) {
            return;
        }
    }
    /* Editors add xmlns and xsi: attributes, to find a schema. */
    if (strchr(name, ':') || strcmp(name, "xmlns") == 0) {
        return;
    }
    TrpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < TRP_MOST_RANKED && schema->attributes[i].length; i++) {
        trp_suggestion_offer(&suggestion, schema->attributes[i].text);
    }
    for (size_t i = 0; i < options && schema->options[i]; i++) {
        trp_suggestion_offer(&suggestion, schema->options[i]);
    }
    trp_warning_at(document, element, TRP_UNKNOWN_MARKUP, "<%s> has no attribute '%s'%s",
                   element->name, name, suggestion.hint);
}

void trp_check_attributes(const TrpDocument *document, const TrpElement *element) {
    for (size_t i = 0; i < element->attribute_count; i++) {
        if (TRP_UNLIKELY(element->attributes[i].rank_ == TRP_UNRANKED)) {
            check_unranked(document, element, element->attributes[i].name);
        }
    }
}

void trp_warn_of_misplaced(const TrpDocument *document, const TrpElement *element) {
    const TrpElement *parent = element->parent;
    if (element->kind == TRP_XML_TEXT && !trp_text_is_blank(element->text)) {
        /* Text has no position of its own. */
        trp_warning_at(document, element->previous ? element->previous : parent, TRP_UNKNOWN_MARKUP,
                       "text means nothing inside <%s>; a value goes in value=\"...\"",
                       parent->name);
    } else if (trp_element_is_tag(element)) {
        TrpSuggestion suggestion = {.wanted = element->name};
        for (unsigned kind = 0; element->kind == TRP_XML_OTHER && kind < TRP_XML_OTHER; kind++) {
            if (trp_may_hold(parent->kind, kind)) {
                trp_suggestion_offer(&suggestion, trp_schema[kind].name.text);
            }
        }
        trp_warning_at(document, element, TRP_UNKNOWN_MARKUP, "<%s> means nothing inside <%s>%s",
                       element->name, parent->name, suggestion.hint);
    }
}

void trp_check_children(const TrpDocument *document, const TrpElement *element) {
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (TRP_UNLIKELY(!trp_may_hold(element->kind, child->kind))) {
            trp_warn_of_misplaced(document, child);
        }
    }
}
