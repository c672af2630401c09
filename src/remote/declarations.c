#include "remote/declarations.h"

#include "graph/nodes/kind.h"
#include "project/tree_walk.h"
#include "remote/text.h"
#include "xml/tree.h"

static bool is_in_graph(const TrpElement *element) {
    return element->parent->kind == TRP_XML_GRAPH &&
           element->parent->parent->kind == TRP_XML_PREFAB;
}

static bool is_in_root(const TrpElement *element) {
    return element->parent->kind == TRP_XML_PREFAB;
}

/* An event gives the class a hook or a function, and a node that remembers gives it a property. */
static bool matters(const TrpElement *element, TrpLikeness likeness) {
    if (likeness == TRP_SAME_CLASS) {
        return element->kind == TRP_XML_IMPLEMENTS;
    }
    if (is_in_graph(element)) {
        const TrpNodeKind *kind = trp_node_kind(trp_element_get(element, "type"));
        return element->kind == TRP_XML_NODE && (kind->starts || kind->has_state);
    }
    bool is_of_objects = is_in_root(element)
                             ? trp_holds_node(element) || element->kind == TRP_XML_REMOVE ||
                                   element->kind == TRP_XML_SET || element->kind == TRP_XML_COMMENT
                             : element->parent->kind == TRP_XML_VAR && is_in_root(element->parent);
    return likeness == TRP_SAME_OBJECTS || !is_of_objects;
}

static const TrpElement *first_that_matters(const TrpElement *element, TrpLikeness likeness) {
    while (element && !matters(element, likeness)) {
        element = element->next;
    }
    return element;
}

static bool have_same(const TrpElement *a, const TrpElement *b, const char *attribute) {
    const char *value = trp_element_get(a, attribute), *other = trp_element_get(b, attribute);
    return value == other || trp_text_is(value, other);
}

/* Whether the second variable has each of the first's attributes that is not its default. */
static bool has_options_of(const TrpElement *a, const TrpElement *b) {
    bool has = true;
    for (size_t i = 0; i < a->attribute_count; i++) {
        const char *name = a->attributes[i].name;
        has &= trp_names_include("value ref hex", name) || have_same(a, b, name);
    }
    return has;
}

static bool say_the_same(const TrpElement *a, const TrpElement *b, TrpLikeness likeness) {
    if (is_in_graph(a)) {
        return have_same(a, b, "id") && have_same(a, b, "type") && have_same(a, b, "name");
    }
    if (likeness == TRP_SAME_MEMBERS && a->kind == TRP_XML_VAR && b->kind == TRP_XML_VAR &&
        is_in_root(a)) {
        return has_options_of(a, b) && has_options_of(b, a);
    }
    return trp_element_equal_alone(a, b);
}

static bool are_alike(const TrpDocument *one, const TrpDocument *other, TrpLikeness likeness) {
    const TrpElement *root = trp_document_root(one), *a = root, *b = trp_document_root(other);
    while (say_the_same(a, b, likeness)) {
        const TrpElement *next_a =
            is_in_graph(a) ? NULL : first_that_matters(a->first_child, likeness);
        const TrpElement *next_b =
            is_in_graph(b) ? NULL : first_that_matters(b->first_child, likeness);
        for (; !next_a && !next_b && a != root; a = a->parent, b = b->parent) {
            next_a = first_that_matters(a->next, likeness);
            next_b = first_that_matters(b->next, likeness);
        }
        if (!next_a || !next_b) {
            return next_a == next_b;
        }
        a = next_a;
        b = next_b;
    }
    return false;
}

TrpLikeness trp_prefabs_compare(const TrpDocument *one, const TrpDocument *other) {
    TrpLikeness likeness = TRP_SAME_OBJECTS;
    while (likeness != TRP_UNLIKE && !are_alike(one, other, likeness)) {
        likeness--;
    }
    return likeness;
}
