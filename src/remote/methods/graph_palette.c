/* The palette. Its candidates are put in a graph of their own, which is checked to learn their
 * pins. */
#include "remote/graphs.h"
#include "remote/node_search.h"
#include "remote/type_choices.h"

enum { MOST_CANDIDATES = 20000, MOST_ENTRIES = 1000 };

typedef struct Palette {
    const TrpOpenGraph *graph;
    const TrpPinView *pin;     /* that was dragged, or NULL */
    const TrpClass *pin_class; /* what it gives, if that is a reference or a class */
    TrpNodeSearch search;
    json_t *events; /* the names of those that the prefab has already */
    TrpDocument *document;
    size_t count;
    TrpBuffer title;
} Palette;

static TrpMatch match_of(Palette *palette, const TrpNodeView *node) {
    trp_node_title(node, &palette->title);
    return trp_node_search_match(&palette->search, node, trp_buffer_text(&palette->title));
}

static void offer(Palette *palette, TrpNodeView node, const char *function) {
    if ((palette->count < MOST_CANDIDATES || node.name || !node.class_name) &&
        match_of(palette, &node) != TRP_NO_MATCH) {
        char id[24];
        snprintf(id, sizeof id, "%lu", (unsigned long)palette->count++);
        trp_element_add(palette->document, trp_document_root(palette->document), "node",
                        TRP_ATTRIBUTES("id", id, "type", node.type, "name", node.name, "class",
                                       node.class_name, "of", node.of, "function", function));
    }
}

static bool is_worth_casting_to(const Palette *palette, const TrpClass *cls) {
    const TrpClass *from = palette->pin_class;
    return !from || (!trp_class_is_a(from, cls) &&
                     (from->is_interface || cls->is_interface || trp_class_is_a(cls, from)));
}

static bool is_class_dragged(const Palette *palette) {
    return palette->pin_class && palette->pin->type->kind == TRP_TYPE_CLASS;
}

/* Whether a node of that kind, which takes a class, has a use with this one. */
static bool suits(const Palette *palette, const TrpNodeKind *kind, const TrpClass *cls) {
    bool is_component = trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent));
    bool is_in_tree = cls->is_actor || is_component;
    if (kind->classes == TRP_FOR_SPAWNING) {
        return !is_class_dragged(palette) && is_in_tree && !trp_class_is_abstract(cls) &&
               !trp_fits_(&cls->kind, TRP_TARGET_(TrpScene));
    }
    bool fits = cls->is_interface || kind->classes == TRP_FOR_ANY_CLASS ||
                (kind->classes == TRP_FOR_COMPONENTS ? is_component : is_in_tree);
    return fits && (!kind->is_cast || is_worth_casting_to(palette, cls));
}

static void offer_listeners(Palette *palette, TrpNodeView node, const TrpClass *owner) {
    const TrpProperty *event = trp_class_property(owner, node.name);
    for (const TrpClass *cls = palette->graph->cls; event && cls; cls = cls->parent) {
        TRP_EACH_ITEM (function, cls->functions) {
            if (trp_function_can_listen(*function, event->type->signature)) {
                offer(palette, node, (*function)->name);
            }
        }
    }
}

/* A node that sorts or filters, with no function and with each that may give an item's key. */
static void offer_keys(Palette *palette, TrpNodeView node) {
    offer(palette, node, NULL);
    for (const TrpClass *cls = palette->graph->cls; cls && !cls->info; cls = cls->parent) {
        TRP_EACH_ITEM (function, cls->functions) {
            if ((*function)->pure && (*function)->result && (*function)->parameters->count == 1) {
                offer(palette, node, (*function)->name);
            }
        }
    }
}

static void offer_makers(Palette *palette, TrpNodeView node) {
    json_t *names = trp_value_type_names(palette->graph->cls->kind.registry, TRP_PIN_COMPOUND);
    for (size_t i = 0; i < json_array_size(names); i++) {
        node.of = json_string_value(json_array_get(names, i));
        if (strcmp(node.of, "vec3") != 0) { /* which a plain Make gives */
            offer(palette, node, NULL);
        }
    }
    palette->document->failed |= !names;
    json_decref(names);
}

/* These have no type of their own, so they are given the one that the dragged input takes. */
static void offer_for_input(Palette *palette, const TrpType *type) {
    offer(palette, (TrpNodeView){.type = "literal", .of = type->name}, NULL);
    offer(palette, (TrpNodeView){.type = "select", .of = type->name}, NULL);
    if (type->kind == TRP_TYPE_ARRAY) {
        offer(palette, (TrpNodeView){.type = "make_array", .of = type->item->name}, NULL);
    }
}

/* The dragged object's own functions have been offered, but it may be sent any other message. */
static void offer_messages(Palette *palette) {
    TRP_EACH_ITEM (cls, palette->pin_class->kind.registry->classes) {
        bool is_foreign = (*cls)->is_interface && !trp_class_is_a(palette->pin_class, *cls);
        for (uint32_t i = 0; is_foreign && i < (*cls)->functions.count; i++) {
            const TrpFunction *function = (*cls)->functions.items[i];
            TrpNodeView call = {.type = "call", .name = function->name, .class_name = (*cls)->name};
            if (!function->is_static) {
                offer(palette, call, NULL);
            }
        }
    }
}

/* Whether it calls a function of an interface, on a target. */
static bool is_message(const TrpNodeView *node, const TrpRegistry *registry) {
    const TrpClass *cls = trp_class_find(registry, node->class_name);
    const TrpFunction *function =
        cls && cls->is_interface ? trp_class_function(cls, node->name) : NULL;
    return function && !function->is_static;
}

/* The library's palette leaves a node's class, type or listener open; here each choice is an entry.
 */
static void offer_completed(Palette *palette, TrpNodeView node, const TrpClass *owner) {
    const TrpNodeKind *kind = trp_node_kind(node.type);
    if (kind->classes) {
        if (kind->classes == TRP_FOR_SPAWNING && is_class_dragged(palette)) {
            offer(palette, node, NULL); /* which spawns whatever class the wire brings */
        }
        TRP_EACH_ITEM (cls, owner->kind.registry->classes) {
            node.class_name = (*cls)->name;
            if (!(*cls)->is_withdrawn && suits(palette, kind, *cls)) {
                offer(palette, node, NULL);
            }
        }
    } else if (kind->makes_of) {
        offer(palette, node, NULL);
        offer_makers(palette, node);
    } else if (kind->has_listener && !kind->names) {
        offer_keys(palette, node);
    } else if (kind->has_listener) {
        offer_listeners(palette, node, owner);
    } else if (!kind->starts || !json_object_get(palette->events, node.name)) {
        offer(palette, node, NULL);
    }
}

static bool offer_library(Palette *palette, const TrpClass *target) {
    const TrpClass *cls = palette->graph->cls;
    TrpGraphView *view = trp_graph_palette(cls, target);
    for (size_t i = 0; view && i < view->node_count; i++) {
        const TrpNodeView *node = &view->nodes[i];
        if (target || !palette->pin_class || !is_message(node, cls->kind.registry)) {
            offer_completed(palette, *node, target ? target : cls);
        }
    }
    trp_graph_view_free(view);
    return view != NULL;
}

static void look_at_file(Palette *palette) {
    TRP_EACH_CHILD_TAG (graph, trp_document_root(palette->graph->document)) {
        TRP_EACH_CHILD_TAG (child, graph) {
            const char *name = graph->kind == TRP_XML_GRAPH ? trp_element_get(child, "name") : NULL;
            if (name && trp_node_kind(trp_element_get(child, "type"))->starts) {
                trp_json_put(&palette->events, name, json_true());
            } else if (name && child->kind == TRP_XML_VAR && graph == palette->graph->element) {
                trp_element_add_copy(palette->document, trp_document_root(palette->document),
                                     child);
                offer(palette, (TrpNodeView){.type = "get", .name = name}, NULL);
                offer(palette, (TrpNodeView){.type = "set", .name = name}, NULL);
            }
        }
    }
}

static const char *category_of(const TrpNodeView *node, const TrpElement *element) {
    if (trp_element_get(element, "function")) {
        return trp_element_get(element, "function");
    }
    const TrpNodeKind *kind = trp_node_kind(node->type);
    if (kind->starts || node->waits) {
        return kind->starts ? "Events" : "Flow";
    }
    if (node->name) {
        bool is_variable =
            kind->names == TRP_NAMES_READ_VARIABLE || kind->names == TRP_NAMES_WRITTEN_VARIABLE;
        return node->class_name ? node->class_name : is_variable ? "Variables" : "Functions";
    }
    bool has_exec = node->pin_count && node->pins[0].kind == TRP_PIN_EXEC;
    return node->class_name ? "Objects" : has_exec ? "Flow" : "Values";
}

enum { RANKS = 2 * (TRP_NO_MATCH + 1) };

/* Among equal matches, the nodes that there is one of for each class come last, or they would crowd
 * out the rest. */
static size_t rank_of(Palette *palette, const TrpNodeView *node) {
    return 2 * (size_t)match_of(palette, node) + (node->class_name && !node->name);
}

static json_t *list_entries(Palette *palette, const TrpGraphView *view) {
    json_t *ranks[RANKS], *entries = json_array();
    for (size_t rank = 0; rank < RANKS; rank++) {
        ranks[rank] = json_array();
    }
    const TrpNodeView *node = view->nodes;
    TRP_EACH_CHILD_TAG (element, trp_document_root(palette->document)) {
        if (element->kind == TRP_XML_NODE &&
            (!palette->pin || trp_first_fitting_pin(node, palette->pin))) {
            json_t **rank = &ranks[rank_of(palette, node)];
            if (json_array_size(*rank) < MOST_ENTRIES) {
                trp_node_title(node, &palette->title);
                trp_json_add(rank,
                             json_pack("{ss ss so}", "title", trp_buffer_text(&palette->title),
                                       "category", category_of(node, element), "node",
                                       trp_node_spec(element)));
            }
        }
        node += element->kind == TRP_XML_NODE;
    }
    for (size_t rank = 0; rank < RANKS; rank++) {
        entries = trp_result(json_array_extend(entries, ranks[rank]) == 0, entries);
        json_decref(ranks[rank]);
    }
    while (json_array_size(entries) > MOST_ENTRIES) {
        json_array_remove(entries, json_array_size(entries) - 1);
    }
    return entries;
}

static json_t *fill(Palette *palette) {
    const TrpType *type = palette->pin && palette->pin->is_output ? palette->pin->type : NULL;
    palette->pin_class = type ? type->cls : NULL;
    look_at_file(palette);
    if (palette->pin && !palette->pin->is_output && palette->pin->type) {
        offer_for_input(palette, palette->pin->type);
    }
    bool done = (!palette->pin_class || offer_library(palette, palette->pin_class)) &&
                offer_library(palette, NULL);
    if (palette->pin_class) {
        offer_messages(palette);
    }
    done = done && !palette->document->failed && palette->events;
    TrpGraphView *view = done ? trp_graph_inspect(palette->graph->cls, palette->document,
                                                  trp_document_root(palette->document))
                              : NULL;
    json_t *entries = view ? list_entries(palette, view) : NULL;
    trp_graph_view_free(view);
    return trp_result(!palette->title.failed, json_pack("{so}", "entries", entries));
}

TRP_METHOD(graph, palette) {
    TrpOpenGraph graph;
    const char *search = "";
    Palette palette = {&graph, .events = json_object(), .title = trp_editor_buffer(call->editor)};
    bool may = trp_graph_open(&graph, call, false) &&
               trp_call_read(call, "{s?s}", "search", &search) &&
               (!json_object_get(call->parameters, "pin") ||
                (palette.pin = trp_call_pin(call, &graph).pin) != NULL) &&
               (palette.document = trp_document_create("graph", &call->editor->io)) != NULL;
    trp_node_search_start(&palette.search, search);
    json_t *result = may ? fill(&palette) : NULL;
    trp_document_free(palette.document);
    trp_buffer_free(&palette.title);
    json_decref(palette.events);
    return trp_graph_close(&graph, result);
}
