#include "remote/declarations.h"

#include "graph/nodes/kind.h"
#include "remote/text.h"
#include "xml/tree.h"

static bool is_in_graph(const TrpElement *element) {
    return element->parent->kind == TRP_XML_GRAPH &&
           element->parent->parent->kind == TRP_XML_PREFAB;
}

/* An event gives the class a hook or a function, and a node that remembers gives it a property. */
static bool declares(const TrpElement *element) {
    if (!is_in_graph(element)) {
        return true;
    }
    const TrpNodeKind *kind = trp_node_kind(trp_element_get(element, "type"));
    return element->kind == TRP_XML_NODE && (kind->starts || kind->has_state);
}

static const TrpElement *skip_to_declaring(const TrpElement *element) {
    while (element && !declares(element)) {
        element = element->next;
    }
    return element;
}

static bool have_same(const TrpElement *a, const TrpElement *b, const char *attribute) {
    const char *value = trp_element_get(a, attribute), *other = trp_element_get(b, attribute);
    return value == other || trp_text_is(value, other);
}

static bool say_the_same(const TrpElement *a, const TrpElement *b) {
    if (is_in_graph(a)) {
        return have_same(a, b, "id") && have_same(a, b, "type") && have_same(a, b, "name");
    }
    return trp_element_equal_alone(a, b);
}

bool trp_declare_alike(const TrpDocument *one, const TrpDocument *other) {
    const TrpElement *root = trp_document_root(one), *a = root, *b = trp_document_root(other);
    while (say_the_same(a, b)) {
        const TrpElement *next_a = is_in_graph(a) ? NULL : skip_to_declaring(a->first_child);
        const TrpElement *next_b = is_in_graph(b) ? NULL : skip_to_declaring(b->first_child);
        for (; !next_a && !next_b && a != root; a = a->parent, b = b->parent) {
            next_a = skip_to_declaring(a->next);
            next_b = skip_to_declaring(b->next);
        }
        if (!next_a || !next_b) {
            return next_a == next_b;
        }
        a = next_a;
        b = next_b;
    }
    return false;
}
