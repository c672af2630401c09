/* Wires and values that still give a pin's former name. */
#include "remote/graphs.h"
#include "remote/markup.h"

static bool was_called(const TrpPinView *pin, const char *name) {
    const char *was = pin->member ? pin->member->was : NULL;
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        if (strncmp(was, name, length) == 0 && (!name[length] || !strcmp(name + length, "_"))) {
            return true;
        }
    }
    return false;
}

const TrpPinView *trp_node_pin(const TrpNodeView *node, const char *name, bool is_output) {
    const TrpPinView *former = NULL;
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        if (pin->is_output == is_output && strcmp(pin->name, name) == 0) {
            return pin;
        }
        former = !former && pin->is_output == is_output && was_called(pin, name) ? pin : former;
    }
    return former;
}

static bool has_former_pins(const TrpGraphView *view) {
    bool found = false;
    for (size_t i = 0; i < view->problem_count; i++) {
        found |= view->problems[i].diagnostic.code == TRP_RENAMED && view->problems[i].pin;
    }
    return found;
}

/* Of "node" or "node.pin", which may be NULL. */
static const TrpNodeView *node_of(const TrpMap *nodes, const char *text) {
    return text ? trp_map_pointer(nodes, trp_hash(text, strcspn(text, "."), 0)) : NULL;
}

static bool rename_end(TrpOpenGraph *graph, const TrpMap *nodes, TrpElement *wire, bool is_output) {
    const char *attribute = is_output ? "from" : "to", *end = trp_element_get(wire, attribute);
    const TrpNodeView *node = node_of(nodes, end);
    const char *dot = node ? strchr(end, '.') : NULL;
    const TrpPinView *pin = dot ? trp_node_pin(node, dot + 1, is_output) : NULL;
    if (!pin || strcmp(pin->name, dot + 1) == 0) {
        return true;
    }
    json_t *text = json_sprintf("%s.%s", node->id, pin->name);
    bool done = text && trp_element_set(graph->document, wire, attribute, json_string_value(text));
    json_decref(text);
    return done;
}

static bool rename_sets(TrpOpenGraph *graph, const TrpNodeView *node, TrpElement *element) {
    bool done = true;
    TRP_EACH_CHILD_TAG (set, element) {
        const char *name = node && set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
        const TrpPinView *pin = name ? trp_node_pin(node, name, false) : NULL;
        if (pin && strcmp(pin->name, name) != 0) {
            done &= trp_element_set(graph->document, set, "name", pin->name);
        }
    }
    return done;
}

bool trp_use_present_pins(TrpOpenGraph *graph, bool edits) {
    if (!has_former_pins(graph->view)) {
        return true;
    }
    if (!edits) {
        if (!(graph->copy = trp_document_copy(graph->document))) {
            return false;
        }
        graph->document = graph->copy;
        graph->element =
            trp_child_with(trp_document_root(graph->copy), TRP_XML_GRAPH, "name", graph->name);
    }
    const TrpFileOptions *options = &graph->document->options;
    TrpMap nodes = {0};
    bool done = true;
    for (size_t i = 0; done && i < graph->view->node_count; i++) {
        const TrpNodeView *node = &graph->view->nodes[i];
        done = trp_map_set_pointer(&options->allocator, &nodes,
                                   trp_hash(node->id, strlen(node->id), 0), (void *)node);
    }
    TRP_EACH_CHILD_TAG (child, graph->element) {
        if (child->kind == TRP_XML_WIRE) {
            done = done && rename_end(graph, &nodes, child, true) &&
                   rename_end(graph, &nodes, child, false);
        } else if (child->kind == TRP_XML_NODE) {
            done = done && rename_sets(graph, node_of(&nodes, trp_element_get(child, "id")), child);
        }
    }
    trp_map_free(&options->allocator, &nodes);
    return done || trp_out_of_memory(&options->log);
}
