/* Looking into elements and comparing them. */
#include "base/map.h"
#include "base/report.h"
#include "reflect/value.h"
#include "xml/tree.h"

TrpElement *trp_element_child(const TrpElement *element, const char *name) {
    TRP_EACH_CHILD_TAG (child, element) {
        if (strcmp(child->name, name) == 0) {
            return child;
        }
    }
    return NULL;
}

void trp_element_text(const TrpElement *element, TrpBuffer *text) {
    if (!trp_check_given(NULL, element) || !trp_check_given(NULL, text)) {
        return;
    }
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (child->kind == TRP_XML_TEXT) {
            trp_buffer_append_text(text, child->text);
        }
    }
}

bool trp_element_is_prose(const TrpElement *element) {
    if (element->kind != TRP_XML_OTHER) {
        return false;
    }
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        bool is_alone = !child->previous && !child->next;
        if (child->kind == TRP_XML_TEXT && (is_alone || !trp_text_is_blank(child->text))) {
            return true;
        }
    }
    const char *space = trp_element_get(element, "xml:space");
    return space && strcmp(space, "preserve") == 0;
}

bool trp_element_equal_alone(const TrpElement *a, const TrpElement *b) {
    if (a->kind != b->kind || a->attribute_count != b->attribute_count ||
        (a->kind >= TRP_XML_OTHER &&
         (strcmp(a->name, b->name) != 0 || strcmp(a->text, b->text) != 0))) {
        return false;
    }
    for (size_t i = 0; i < a->attribute_count; i++) {
        const TrpAttribute *mine = &a->attributes[i], *level = &b->attributes[i];
        const char *other =
            strcmp(mine->name, level->name) == 0 ? level->value : trp_element_get(b, mine->name);
        if (!other || strcmp(mine->value, other) != 0) {
            return false;
        }
    }
    return true;
}

/* With the order of a walk, this decides the shape of a tree. */
static unsigned links(const TrpElement *element, const TrpElement *within) {
    return (element->first_child ? 1u : 0u) | (element != within && element->next ? 2u : 0u);
}

bool trp_element_equal(const TrpElement *a, const TrpElement *b) {
    for (const TrpElement *in_a = a, *in_b = b; in_a && in_b;
         in_a = trp_element_walk(in_a, a), in_b = trp_element_walk(in_b, b)) {
        if (links(in_a, a) != links(in_b, b) || !trp_element_equal_alone(in_a, in_b)) {
            return false;
        }
    }
    return true;
}

/* Imported files hold this as their checksum, so it must not depend on how kinds are numbered. */
uint64_t trp_element_hash(const TrpElement *element) {
    uint64_t hash = 0;
    for (const TrpElement *at = element; at; at = trp_element_walk(at, element)) {
        bool is_tag = trp_element_is_tag(at);
        const char *words = is_tag ? at->name : at->text;
        uint64_t facts[] = {links(at, element), is_tag ? 0u : at->kind - (unsigned)TRP_XML_OTHER,
                            0};
        for (size_t i = 0; i < at->attribute_count; i++) {
            const TrpAttribute *attribute = &at->attributes[i];
            facts[2] += trp_hash(attribute->value, attribute->length,
                                 trp_hash(attribute->name, attribute->name_length, 0));
        }
        hash = trp_hash(facts, sizeof facts, trp_hash(words, strlen(words), hash));
    }
    return hash;
}

bool trp_set_appends(const TrpElement *set) {
    const char *text = set ? trp_element_get(set, "append") : NULL;
    bool appends = false;
    return text && trp_bool_read(text, &appends) && appends;
}
