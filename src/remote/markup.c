#include "remote/markup.h"

#include "base/number.h"
#include "project/tree_walk.h"

#include <math.h>

TrpElement *trp_child_with(const TrpElement *parent, TrpElementKind kind, const char *attribute,
                           const char *value) {
    for (TrpElement *child = parent ? parent->first_child : NULL; child; child = child->next) {
        const char *own = child->kind == kind ? trp_element_get(child, attribute) : NULL;
        if (child->kind == kind && strcmp(own ? own : "", value) == 0) {
            return child;
        }
    }
    return NULL;
}

bool trp_schema_has(TrpElementKind kind, const char *attribute) {
    bool has = false;
    for (size_t i = 0; i < TRP_MOST_RANKED; i++) {
        has |= trp_word_is(&trp_schema[kind].attributes[i], attribute);
    }
    return has;
}

static size_t rank_of(const TrpElement *element) {
    uint8_t order = trp_schema[element->kind].order;
    return order ? order : SIZE_MAX;
}

TrpElement *trp_put_in_order(TrpDocument *document, TrpElement *element) {
    if (!element) {
        return NULL;
    }
    const TrpElement *last = NULL, *last_earlier = NULL;
    size_t rank = rank_of(element);
    for (const TrpElement *at = element->previous; at && !last; at = at->previous) {
        last = at->kind == element->kind ? at : NULL;
        last_earlier = !last_earlier && rank_of(at) < rank ? at : last_earlier;
    }
    last = last ? last : last_earlier;
    TrpElement *before = last ? last->next : element->parent->first_child;
    while (before && before->ends_line) {
        before = before->next;
    }
    return trp_element_move(document, element, element->parent, before) ? element : NULL;
}

void trp_markup_remove(TrpElement *element) {
    TrpElement *holder = element->parent;
    trp_detach_with_comment(element);
    if (holder->kind == TRP_XML_OVERRIDE && holder->attribute_count == 1 && !holder->first_child) {
        trp_detach_with_comment(holder);
    }
}

void trp_markup_clear_value(TrpDocument *document, TrpElement *element) {
    trp_element_set(document, element, "value", NULL);
    trp_element_set(document, element, "ref", NULL);
    trp_element_set(document, element, "hex", NULL);
    while (element && element->first_child) {
        trp_element_detach(element->first_child);
    }
}

bool trp_markup_number(const TrpElement *element, const char *name, double *number) {
    const char *text = trp_element_get(element, name);
    return text && trp_double_read(text, number) && isfinite(*number);
}

void trp_markup_set_whole(TrpDocument *document, TrpElement *element, const char *name,
                          double number) {
    const double most = 1e9;
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_int_write(text, (int64_t)round(fmax(-most, fmin(most, number))));
    trp_element_set(document, element, name, text);
}
