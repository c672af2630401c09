/* The uses of members in one graph. The graph's checker says what each node and pin means. */
#include "remote/refactor/uses.h"

#include "remote/graphs.h"
#include "remote/markup.h"

typedef struct Node {
    const TrpNodeView *view;
    TrpElement *element;
    bool has_wired_listener;
} Node;

typedef struct GraphSearch {
    const TrpUseSearch *search;
    TrpArena arena;
    TrpAllocator storage;
    TrpMap nodes, locals; /* by the hash of an id, or of a present or former name */
    TrpBuffer reserved;
    bool failed;
} GraphSearch;

/* The first of a name wins. */
static void index_once(GraphSearch *graph, TrpMap *map, const char *name, size_t length,
                       void *pointer) {
    TrpMapEntry *entry = trp_map_add(&graph->storage, map, trp_hash(name, length, 0));
    graph->failed |= !entry;
    if (entry && !entry->pointer) {
        entry->pointer = pointer;
    }
}

static void index_locals(GraphSearch *graph, TrpElement *element, const char *attribute) {
    TRP_EACH_CHILD_TAG (var, element) {
        const char *names = var->kind == TRP_XML_VAR ? trp_element_get(var, attribute) : NULL;
        for (size_t length; (length = trp_next_word(&names)) != 0; names += length) {
            index_once(graph, &graph->locals, names, length, var);
        }
    }
}

/* The view has the nodes in the order of their elements, short of those that it could not read. */
static void index_nodes(GraphSearch *graph, TrpElement *element, const TrpGraphView *view) {
    Node *nodes = trp_arena_new(&graph->arena, Node, view->node_count);
    size_t count = 0;
    graph->failed |= !nodes;
    TRP_EACH_CHILD_TAG (child, element) {
        const TrpNodeView *next = nodes && count < view->node_count ? &view->nodes[count] : NULL;
        if (next && child->kind == TRP_XML_NODE &&
            trp_text_is(trp_element_get(child, "id"), next->id)) {
            nodes[count] = (Node){next, child, false};
            index_once(graph, &graph->nodes, next->id, strlen(next->id), &nodes[count++]);
        }
    }
}

/* Of "node" or "node.pin", which may be NULL. */
static Node *node_named(const GraphSearch *graph, const char *text) {
    return text ? trp_map_pointer(&graph->nodes, trp_hash(text, strcspn(text, "."), 0)) : NULL;
}

static void find_wired_listeners(const GraphSearch *graph, const TrpElement *element) {
    TRP_EACH_CHILD_TAG (wire, element) {
        const char *to = wire->kind == TRP_XML_WIRE ? trp_element_get(wire, "to") : NULL;
        Node *node = node_named(graph, to);
        if (node && trp_text_is(strchr(to, '.'), ".listener")) {
            node->has_wired_listener = true;
        }
    }
}

static const TrpClass *class_on(const TrpPinView *pin) {
    return pin && pin->type ? pin->type->cls : NULL;
}

/* ---- What a node names ---- */

/* A local that a property's name hides is no longer the same thing. */
static void visit_local(const GraphSearch *graph, TrpElement *element, const TrpElement *local) {
    const TrpUseSearch *search = graph->search;
    TrpUse use = trp_use_at(search, TRP_USE_OF_LOCAL, element, "name");
    use.local = local;
    use.member = trp_element_get(local, "name");
    use.identity = trp_class_property(search->survey->cls, use.member) ? 0 : trp_pointer_key(local);
    if (use.length) {
        search->visit(search->user, &use);
    }
}

static const TrpProperty *property_of(const TrpNodeView *node) {
    return node->property_owner ? trp_class_property_named(node->property_owner, node->name,
                                                           strcspn(node->name, "."))
                                : NULL;
}

static void visit_names(const GraphSearch *graph, const Node *node) {
    const TrpUseSearch *search = graph->search;
    const TrpNodeView *view = node->view;
    const TrpPinView *target = trp_node_pin(view, "target", false);
    const TrpNodeKind *kind = trp_node_kind(view->type);
    bool names_function = kind->names >= TRP_NAMES_CALLED_FUNCTION;
    TrpUse use = trp_use_at(search, names_function ? TRP_USE_OF_FUNCTION : TRP_USE_OF_PROPERTY,
                            node->element, "name");
    use.scope = target ? class_on(target) : search->survey->cls;
    const TrpElement *local =
        target ? NULL
               : trp_map_pointer(&graph->locals, trp_hash(trp_use_text(&use), use.length, 0));
    if (names_function) {
        trp_visit_function_use(search, use, view->function);
    } else if (local) {
        visit_local(graph, node->element, local);

    } else {
        trp_visit_property_use(search, use, property_of(view));
        trp_visit_path_uses(search, node->element, "name", use.length,
                            trp_typed_place(property_of(view)));
    }
    if (kind->has_listener) {
        use = trp_use_at(search, TRP_USE_OF_FUNCTION, node->element, "function");
        use.scope = search->survey->cls;
        trp_visit_function_use(search, use, view->function);
    }
}

/* Built-in calls such as listen_to_actor take a listener, and the name of its function as text. */
static void visit_listener(const GraphSearch *graph, const Node *node, const TrpClass *listener) {
    const TrpFunction *called = node->view->function;
    TrpElement *set = called && called->is_static && called->owner->info
                          ? trp_child_with(node->element, TRP_XML_SET, "name", "function")
                          : NULL;
    if (set) {
        TrpUse use = trp_use_at(graph->search, TRP_USE_OF_FUNCTION, set, "value");
        use.scope = listener;
        trp_visit_function_use(graph->search, use,
                               trp_class_function(listener, trp_use_text(&use)));
    }
}

/* ---- Pins ---- */

/* A pin without a type is one that the checker made up for a wire. */
static const char *list_reserved(GraphSearch *graph, const TrpNodeView *node, bool is_output) {
    trp_buffer_truncate(&graph->reserved, 0);
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        if (pin->is_output == is_output && !pin->member &&
            (pin->type || pin->kind == TRP_PIN_EXEC)) {
            trp_buffer_format(&graph->reserved, "%s ", pin->name);
        }
    }
    graph->failed |= graph->reserved.failed;
    return trp_buffer_text(&graph->reserved);
}

/* What the pin is given, the case that it stands for, or the member of a struct that it is. */
static void visit_pin_values(const TrpUseSearch *search, TrpUse use, const TrpNodeView *node,
                             const TrpPinView *pin) {
    const TrpPinView *value =
        trp_node_kind(node->type)->has_cases ? trp_node_pin(node, "value", false) : NULL;
    if (value && value->type && pin->is_output && strcmp(pin->name, "default") != 0) {
        use.reserved = NULL;
        trp_visit_text_use(search, use, value->type);
    } else if (pin->member) {
        use.kind = TRP_USE_OF_STRUCT_MEMBER;
        use.property = pin->member;
        search->visit(search->user, &use);
    }
    if (use.element->kind == TRP_XML_SET) {
        trp_visit_value_uses(search, use.element, (TrpTypedPlace){pin->type, NULL, NULL});
    }
}

/* The pin's name is the attribute's value from `start` on. */
static void visit_pin(GraphSearch *graph, const TrpNodeView *node, TrpElement *element,
                      const char *attribute, size_t start) {
    const TrpUseSearch *search = graph->search;
    const char *name = trp_element_get(element, attribute) + start;
    bool is_output = strcmp(attribute, "from") == 0;
    const TrpPinView *pin = trp_node_pin(node, name, is_output);
    const TrpProperty *member = pin ? pin->member : NULL;
    TrpUse use = {TRP_USE_OF_PARAMETER,
                  search->survey->file,
                  element,
                  attribute,
                  start,
                  strlen(name),
                  .reserved = list_reserved(graph, node, is_output)};
    if (pin && search->wants_values) {
        visit_pin_values(search, use, node, pin);
    }
    const TrpNodeKind *kind = trp_node_kind(node->type);
    bool is_call =
        kind->names == TRP_NAMES_CALLED_FUNCTION || kind->names == TRP_NAMES_PARENT_FUNCTION;
    if (kind->classes == TRP_FOR_SPAWNING && !is_output && (member || !pin || !pin->type)) {
        use.kind = TRP_USE_OF_PROPERTY;
        use.scope = class_on(trp_node_pin(node, "class", false));
        trp_visit_property_use(search, use, member);
    } else if (member && kind->names == TRP_NAMES_DISPATCHER) {
        use.parameter = member->name;
        trp_visit_property_use(search, use, property_of(node));
    } else if (member && node->function) {
        use.parameter = member->name;
        trp_visit_function_use(search, use, node->function);
    } else if (strcmp(name, "result") == 0 && (is_call || kind->returns)) {
        use.kind = TRP_USE_OF_RESULT;
        trp_visit_function_use(search, use, kind->returns ? node->body_of : node->function);
    }
}

/* A listener that is given nothing is the graph's own object. */
static void visit_inputs(GraphSearch *graph, const Node *node) {
    if (!node->has_wired_listener && trp_node_pin(node->view, "listener", false) &&
        !trp_child_with(node->element, TRP_XML_SET, "name", "listener")) {
        visit_listener(graph, node, graph->search->survey->cls);
    }
    TRP_EACH_CHILD_TAG (set, node->element) {
        const char *name = set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
        const char *part = trp_element_get(set, "ref");
        if (name) {
            visit_pin(graph, node->view, set, "name", 0);
        }
        if (part && trp_text_is(name, "listener")) {
            visit_listener(graph, node, trp_survey_class_at(graph->search->survey, part));
        }
    }
}

/* Gives the pin at that end, or NULL. */
static const TrpPinView *visit_end(GraphSearch *graph, TrpElement *wire, const char *end) {
    const char *text = trp_element_get(wire, end), *dot = text ? strchr(text, '.') : NULL;
    const Node *node = dot ? node_named(graph, text) : NULL;
    if (node) {
        visit_pin(graph, node->view, wire, end, (size_t)(dot + 1 - text));
    }
    return node ? trp_node_pin(node->view, dot + 1, strcmp(end, "from") == 0) : NULL;
}

static void visit_child(GraphSearch *graph, TrpElement *child) {
    const Node *node = node_named(graph, trp_element_get(child, "id"));
    if (child->kind == TRP_XML_VAR) {
        visit_local(graph, child, child);
    } else if (node && node->element == child) {
        visit_names(graph, node);
        visit_inputs(graph, node);
    } else if (child->kind == TRP_XML_WIRE) {
        const TrpPinView *from = visit_end(graph, child, "from"),
                         *to = visit_end(graph, child, "to");
        if (to && strcmp(to->name, "listener") == 0) {
            visit_listener(graph, node_named(graph, trp_element_get(child, "to")), class_on(from));
        }
    }
}

void trp_visit_graph_uses(const TrpUseSearch *search, TrpElement *element) {
    TrpEditor *editor = search->survey->editor;
    TrpGraphView *view = trp_graph_inspect(search->survey->cls, search->survey->document, element);
    GraphSearch graph = {search, .arena.allocator = editor->io.allocator,
                         .reserved = trp_editor_buffer(editor), .failed = !view};
    graph.storage = trp_arena_allocator(&graph.arena);
    if (view) {
        index_nodes(&graph, element, view);
        find_wired_listeners(&graph, element);
        index_locals(&graph, element, "name");
        index_locals(&graph, element, "was");
    }
    for (TrpElement *child = element->first_child; child && !graph.failed; child = child->next) {
        visit_child(&graph, child);
    }
    if (graph.failed) {
        (void)trp_editor_ran_out(editor);
    }
    trp_graph_view_free(view);
    trp_buffer_free(&graph.reserved);
    trp_arena_free(&graph.arena);
}
