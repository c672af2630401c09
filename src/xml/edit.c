/* The public edits. They let nothing in that would make the written file ill-formed. */
#include "base/report.h"
#include "files/options.h"
#include "xml/tree.h"

static bool is_name_letter(char letter, bool first) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           letter == ':' ||
           (!first && ((letter >= '0' && letter <= '9') || letter == '-' || letter == '.'));
}

static bool check_name(TrpDocument *document, const char *name) {
    const char *at = name;
    while (is_name_letter(*at, at == name)) {
        at++;
    }
    return (at > name && !*at) ||
           trp_edit_error(document, TRP_BAD_CALL,
                          "'%s' cannot name markup; start with an ASCII letter, and go on with "
                          "letters, digits, '_', '-' or '.'",
                          name);
}

static bool is_given(TrpDocument *document, const TrpElement *element) {
    document->failed |= !element;
    return element != NULL;
}

static bool check_parent(TrpDocument *document, const TrpElement *parent, int kind) {
    if (!is_given(document, parent)) {
        return false;
    }
    bool fits = parent->kind == TRP_XML_TOP ? kind != TRP_XML_TEXT
                                            : trp_element_is_tag(parent) && kind != TRP_XML_DOCTYPE;
    return (fits && kind != TRP_XML_TOP) ||
           trp_edit_error(document, TRP_BAD_CALL, "that kind of element cannot stand there");
}

static TrpElement *append(TrpElement *parent, TrpElement *element) {
    if (element) {
        trp_element_link(element, parent, NULL);
    }
    return element;
}

static bool check_attributes(TrpDocument *document, const char *const *attributes) {
    for (const char *const *at = attributes; at && *at; at += 2) {
        if (!at[1]) {
            continue;
        }
        if (!check_name(document, at[0])) {
            return false;
        }
        for (const char *const *earlier = attributes; earlier < at; earlier += 2) {
            if (**earlier == **at && earlier[1] && strcmp(*earlier, *at) == 0) {
                return trp_edit_error(document, TRP_BAD_CALL, "'%s' is given twice", *at);
            }
        }
    }
    return true;
}

TrpElement *trp_element_add(TrpDocument *document, TrpElement *parent, const char *name,
                            const char *const *attributes) {
    bool valid = check_parent(document, parent, TRP_XML_OTHER) && check_name(document, name) &&
                 check_attributes(document, attributes);
    return valid ? append(parent, trp_tag_create(document, name, attributes)) : NULL;
}

static TrpElement *add_leaf(TrpDocument *document, TrpElement *parent, TrpElementKind kind,
                            const char *text) {
    bool valid =
        check_parent(document, parent, (int)kind) && trp_check_xml_text(document, "text", text);
    return valid ? append(parent, trp_leaf_create(document, kind, text, strlen(text))) : NULL;
}

TrpElement *trp_element_add_text(TrpDocument *document, TrpElement *parent, const char *text) {
    return add_leaf(document, parent, TRP_XML_TEXT, text);
}

TrpElement *trp_element_add_comment(TrpDocument *document, TrpElement *parent, const char *text) {
    if (strstr(text, "--") || strchr(text, '\r') || (*text && text[strlen(text) - 1] == '-')) {
        (void)trp_edit_error(document, TRP_BAD_VALUE,
                             "a comment cannot hold '--' or a carriage return, or end in '-'");
        return NULL;
    }
    return add_leaf(document, parent, TRP_XML_COMMENT, text);
}

TrpElement *trp_element_add_copy(TrpDocument *document, TrpElement *parent,
                                 const TrpElement *source) {
    bool valid = is_given(document, source) && check_parent(document, parent, source->kind);
    return valid ? append(parent, trp_element_copy(document, source)) : NULL;
}

TrpDocument *trp_document_create(const char *root_name, const TrpFileOptions *options) {
    if (!trp_check_given(&trp_file_options(options)->log, root_name)) {
        return NULL;
    }
    TrpDocument *document = trp_document_create_empty(NULL, options);
    if (document && !trp_element_add(document, document->top, root_name, NULL)) {
        trp_document_free(document);
        return NULL;
    }
    return document;
}

void trp_element_detach(TrpElement *element) {
    if (!element || !element->parent) {
        return;
    }
    TrpElement *parent = element->parent, *next = element->next;
    *(element->previous ? &element->previous->next : &parent->first_child) = next;
    *(next ? &next->previous : &parent->last_child) = element->previous;
    if (next && !element->ends_line) {
        next->ends_line = false; /* or its comment would seem to describe the line above */
    }
    element->parent = element->previous = element->next = NULL;
}

bool trp_element_move(TrpDocument *document, TrpElement *element, TrpElement *parent,
                      TrpElement *before) {
    if (!is_given(document, element) || !check_parent(document, parent, element->kind)) {
        return false;
    }
    if (before && before->parent != parent) {
        return trp_edit_error(document, TRP_BAD_CALL, "`before` must be a child of `parent`");
    }
    for (const TrpElement *at = parent; at; at = element->first_child ? at->parent : NULL) {
        if (at == element) {
            return trp_edit_error(document, TRP_CYCLE, "<%s> cannot go inside itself", at->name);
        }
    }
    if (before != element) {
        trp_element_detach(element);
        trp_element_link(element, parent, before);
    }
    return true;
}

bool trp_element_set(TrpDocument *document, TrpElement *element, const char *name,
                     const char *value) {
    if (!is_given(document, element)) {
        return false;
    }
    if (!trp_element_is_tag(element)) {
        return trp_edit_error(document, TRP_BAD_CALL, "only a tag can have the attribute '%s'",
                              name);
    }
    for (size_t i = 0; i < element->attribute_count; i++) {
        TrpAttribute *attribute = &element->attributes[i];
        if (*attribute->name != *name || strcmp(attribute->name, name) != 0) {
            continue;
        }
        if (value) {
            return trp_attribute_set_value(document, attribute, value);
        }
        element->attribute_count--;
        memmove(attribute, attribute + 1, (element->attribute_count - i) * sizeof *attribute);
        return true;
    }
    return !value ||
           (check_name(document, name) && trp_tag_add_attribute(document, element, name, value));
}
