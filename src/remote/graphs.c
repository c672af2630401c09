#include "remote/graphs.h"

#include "project/tree_walk.h"
#include "remote/markup.h"
#include "remote/refactor/names.h"
#include "remote/type_choices.h"

static TrpElement *ensure_graph(TrpDocument *document, const char *name) {
    TrpElement *root = trp_document_root(document);
    TrpElement *graph = trp_child_with(root, TRP_XML_GRAPH, "name", name);
    return graph ? graph
                 : trp_element_add(document, root, "graph",
                                   TRP_ATTRIBUTES("name", *name ? name : NULL));
}

TrpEditorFile *trp_call_prefab(TrpCall *call) {
    TrpEditorFile *file = trp_call_file(call);
    if (file && file->kind != TRP_XML_PREFAB) {
        (void)trp_refuse(call->editor, TRP_BAD_CALL, "%s is not a prefab, so it has no graph",
                         file->path);
        return NULL;
    }
    return file;
}

bool trp_graph_open(TrpOpenGraph *graph, TrpCall *call, bool edits) {
    TrpEditor *editor = call->editor;
    *graph = (TrpOpenGraph){editor, .name = ""};
    TrpEditorFile *file = trp_call_prefab(call);
    if (!file || !trp_call_read(call, "{s?s}", "graph", &graph->name)) {
        return false;
    }
    graph->stage = edits ? trp_stage_fresh(editor, file) : trp_stage_of(editor, file);
    if (!graph->stage || (edits && !trp_edit_graphs(editor, file))) {
        return false;
    }
    graph->cls = graph->stage->baked->cls;
    graph->document = graph->stage->tree.document;
    graph->element =
        trp_child_with(trp_document_root(graph->document), TRP_XML_GRAPH, "name", graph->name);
    if (edits && !graph->element &&
        (!*graph->name || trp_check_member_name(editor, file, trp_document_root(graph->document),
                                                TRP_XML_GRAPH, graph->name, NULL))) {
        graph->element = ensure_graph(graph->document, graph->name);
    }
    graph->view =
        graph->element ? trp_graph_inspect(graph->cls, graph->document, graph->element) : NULL;
    return graph->view ? trp_use_present_pins(graph, edits) : !(graph->element || edits);
}

json_t *trp_graph_close(TrpOpenGraph *graph, json_t *result) {
    trp_graph_view_free(graph->view);
    trp_document_free(graph->copy);
    return result;
}

json_t *trp_graph_edit(TrpCall *call, TrpGraphEdit *edit) {
    TrpOpenGraph graph;
    return trp_graph_close(&graph, trp_graph_open(&graph, call, true) ? edit(call, &graph) : NULL);
}

/* ---- Nodes ---- */

const TrpNodeView *trp_node_look_up(const TrpGraphView *view, const char *id) {
    for (size_t i = 0; view && i < view->node_count; i++) {
        if (trp_text_is(view->nodes[i].id, id)) {
            return &view->nodes[i];
        }
    }
    return NULL;
}

/* A node whose inputs all decide its type gives them that of `of`, from the first whose type is
 * open. TRP_PIN_TYPED stands for no family. */
TrpPinKind trp_node_type_family(const TrpNodeView *node) {
    const TrpNodeKind *kind = trp_node_kind(node->type);
    bool is_generic = trp_text_is(kind->deciding, "*") && !kind->ignores_of;
    for (size_t i = 0; is_generic && i < node->pin_count; i++) {
        if (node->pins[i].kind > TRP_PIN_TYPED) {
            return node->pins[i].kind;
        }
    }
    return kind->makes_of ? TRP_PIN_COMPOUND : TRP_PIN_TYPED;
}

bool trp_node_takes_type(const TrpNodeView *node) {
    return trp_type_family_name(trp_node_type_family(node)) != NULL;
}

/* ---- Pins ---- */

bool trp_is_pin_of(const char *pin, const char *node) {
    return pin && node && strncmp(pin, node, strlen(node)) == 0 && pin[strlen(node)] == '.';
}

TrpPinPlace trp_pin_look_up(const TrpGraphView *view, const char *text, TrpPinSide side) {
    TrpPinPlace place = {0};
    for (size_t i = 0; view && !place.node && i < view->node_count; i++) {
        place.node = trp_is_pin_of(text, view->nodes[i].id) ? &view->nodes[i] : NULL;
    }
    for (size_t i = 0; place.node && i < place.node->pin_count; i++) {
        const TrpPinView *pin = &place.node->pins[i];
        if ((side == TRP_EITHER_SIDE || pin->is_output == (side == TRP_OUTPUT_SIDE)) &&
            strcmp(pin->name, text + strlen(place.node->id) + 1) == 0) {
            place.pin = pin;
        }
    }
    return place;
}

TrpPinPlace trp_new_case(TrpOpenGraph *graph, const char *text) {
    const TrpNodeView *node = trp_pin_look_up(graph->view, text, TRP_OUTPUT_SIDE).node;
    if (!node || !trp_node_kind(node->type)->has_cases) {
        return (TrpPinPlace){0};
    }
    graph->new_case =
        (TrpPinView){text + strlen(node->id) + 1, .kind = TRP_PIN_EXEC, .is_output = true};
    return (TrpPinPlace){node, &graph->new_case};
}

TrpPinPlace trp_call_pin(TrpCall *call, TrpOpenGraph *graph) {
    const char *text;
    int side = TRP_EITHER_SIDE;
    if (!trp_call_read(call, "{ss s?b}", "pin", &text, "output", &side)) {
        return (TrpPinPlace){0};
    }
    TrpPinPlace place = trp_pin_look_up(graph->view, text, (TrpPinSide)side);
    place = place.pin || side == TRP_INPUT_SIDE ? place : trp_new_case(graph, text);
    if (!place.pin) {
        (void)trp_refuse(call->editor, TRP_BAD_WIRE, "the graph has no pin '%s'", text);
    }
    return place;
}

bool trp_pins_fit(const TrpPinView *a, const TrpPinView *b) {
    return trp_graph_can_wire(a, b) || trp_graph_can_wire(b, a);
}

/* Whether the pin gives an object of the class whose member the node names. */
static bool gives_owner(const TrpPinView *pin, const TrpNodeView *node) {
    const TrpClass *given = pin->type ? pin->type->cls : NULL;
    return given && trp_class_is_a(given, trp_class_find(given->kind.registry, node->class_name));
}

typedef enum Likelihood { UNLIKELY, LAST_RESORT, LIKELY } Likelihood;

/* Some pins take a wire that is seldom meant for them: the target of the graph's own members, what
 * a spawn could set, and an output whose type is not known yet. An interface's function takes any
 * object as its target, but one that is not known to have it may be meant for a parameter. */
static Likelihood likelihood_of(const TrpNodeView *node, const TrpPinView *pin,
                                const TrpPinView *other) {
    if (pin->kind == TRP_PIN_REFERENCE && strcmp(pin->name, "target") == 0) {
        return !node->class_name ? UNLIKELY : gives_owner(other, node) ? LIKELY : LAST_RESORT;
    }
    if (pin->is_output && pin->kind != TRP_PIN_EXEC && !pin->type) {
        bool are_arrays = other->kind == TRP_PIN_ARRAY && trp_node_kind(node->type)->gives_array;
        return are_arrays ? LIKELY : UNLIKELY;
    }
    return pin->is_spare && trp_node_kind(node->type)->classes == TRP_FOR_SPAWNING ? UNLIKELY
                                                                                   : LIKELY;
}

const TrpPinView *trp_first_fitting_pin(const TrpNodeView *node, const TrpPinView *other) {
    const TrpPinView *best = NULL;
    Likelihood highest = UNLIKELY;
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        Likelihood own = trp_pins_fit(pin, other) ? likelihood_of(node, pin, other) : UNLIKELY;
        if (own > highest) {
            best = pin;
            highest = own;
        }
    }
    return best;
}

json_t *trp_pin_text(const char *node, const char *pin) {
    return json_sprintf("%s.%s", node, pin);
}

json_t *trp_member_for_node(const json_t *object, const char *text) {
    return text ? json_object_getn(object, text, strcspn(text, ".")) : NULL;
}

json_t *trp_json_set_of(const json_t *array) {
    json_t *set = json_object();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        trp_json_put(&set, text ? text : "", json_true());
    }
    return set;
}

json_t *trp_node_spec(const TrpElement *node) {
    return json_pack("{ss ss* ss* ss* ss*}", "type", trp_element_get(node, "type"), "name",
                     trp_element_get(node, "name"), "class", trp_element_get(node, "class"), "of",
                     trp_element_get(node, "of"), "function", trp_element_get(node, "function"));
}

static void add_words(TrpBuffer *title, const char *name) {
    for (const char *at = name; at && *at; at++) {
        bool starts_word = at == name || at[-1] == '_';
        char letter = starts_word && *at >= 'a' && *at <= 'z' ? (char)(*at - 'a' + 'A') : *at;
        trp_buffer_append(title, " ", starts_word && title->length);
        trp_buffer_append(title, &letter, letter != '_');
    }
}

void trp_node_title(const TrpNodeView *node, TrpBuffer *title) {
    const TrpNodeKind *kind = trp_node_kind(node->type);
    trp_buffer_truncate(title, 0);
    if (kind->names != TRP_NAMES_CALLED_FUNCTION || !node->name) {
        add_words(title, kind->title ? kind->title : node->type);
    }
    add_words(title, node->name);
    if (!node->name && (node->class_name || node->of)) {
        trp_buffer_format(title, " %s", node->class_name ? node->class_name : node->of);
    }
    trp_buffer_append_text(title, kind->is_pure_twin ? " (pure)" : "");
}

/* ---- Edits ---- */

const char *trp_give_id(TrpEditor *editor, TrpDocument *document, TrpElement *element) {
    if (!element) {
        return NULL;
    }
    const char *word = trp_element_get(element, "name");
    word = word ? word : trp_element_get(element, "type");
    /* With 30 random bits, a clash inside one graph is too rare to look for, and is reported. */
    TrpMadeId id = trp_id_make(word ? word : element->name, trp_editor_random(editor));
    trp_element_set(document, element, "id", id.text);
    return trp_element_get(element, "id");
}

void trp_set_place(TrpDocument *document, TrpElement *element, const json_t *given) {
    static const char *const names[] = {"x", "y", "width", "height"};
    for (size_t i = 0; element && i < (element->kind == TRP_XML_NOTE ? 4u : 2u); i++) {
        const json_t *number = json_object_get(given, names[i]);
        if (json_is_number(number)) {
            trp_markup_set_whole(document, element, names[i], json_number_value(number));
        }
    }
}

void trp_wire_set_end(TrpDocument *document, TrpElement *wire, const char *end, const char *node,
                      const char *pin) {
    json_t *text = node ? trp_pin_text(node, pin) : NULL;
    trp_element_set(document, wire, end, json_string_value(text));
    document->failed |= !text;
    json_decref(text);
}

void trp_add_wire(TrpDocument *document, TrpElement *graph, const char *from_node,
                  const char *from_pin, const char *to_node, const char *to_pin) {
    TrpElement *wire = trp_add_in_order(document, graph, "wire", NULL);
    trp_wire_set_end(document, wire, "from", from_node, from_pin);
    trp_wire_set_end(document, wire, "to", to_node, to_pin);
}

void trp_graph_remove_nodes(TrpElement *graph, const json_t *ids) {
    for (TrpElement *at = trp_element_skip_to_tag(graph->first_child), *next; at; at = next) {
        next = trp_element_skip_to_tag(at->next);
        if (trp_member_for_node(ids, trp_element_get(at, "id")) ||
            trp_member_for_node(ids, trp_element_get(at, "from")) ||
            trp_member_for_node(ids, trp_element_get(at, "to"))) {
            trp_detach_with_comment(at);
        }
    }
}

static bool is_event(const TrpElement *node, const char *name) {
    return node->parent->kind == TRP_XML_GRAPH && trp_element_get(node, "id") &&
           trp_node_kind(trp_element_get(node, "type"))->starts &&
           trp_text_is(trp_element_get(node, "name"), name);
}

static TrpElement *find_event(const TrpDocument *document, const char *name) {
    TRP_EACH_CHILD_TAG (graph, trp_document_root(document)) {
        TRP_EACH_CHILD_TAG (node, graph) {
            if (is_event(node, name)) {
                return node;
            }
        }
    }
    return NULL;
}

static void add_return(TrpEditor *editor, TrpDocument *document, TrpElement *event) {
    enum { DISTANCE = 320 };
    const char *id = trp_element_get(event, "id");
    TRP_EACH_CHILD_TAG (wire, event->parent) {
        if (trp_is_pin_of(trp_element_get(wire, "from"), id)) {
            return;
        }
    }
    TrpElement *node =
        trp_add_in_order(document, event->parent, "node", TRP_ATTRIBUTES("type", "return"));
    double x, y;
    if (node && trp_markup_number(event, "x", &x) && trp_markup_number(event, "y", &y)) {
        trp_markup_set_whole(document, node, "x", x + DISTANCE);
        trp_markup_set_whole(document, node, "y", y);
    }
    trp_add_wire(document, event->parent, id, "then", trp_give_id(editor, document, node), "exec");
}

void trp_graphs_add_event(TrpEditor *editor, TrpDocument *document, const char *name,
                          bool has_result) {
    TrpElement *event = find_event(document, name);
    if (!event) {
        event = trp_add_in_order(document, ensure_graph(document, ""), "node",
                                 TRP_ATTRIBUTES("type", "event", "name", name));
        trp_give_id(editor, document, event);
    }
    if (event && has_result) {
        add_return(editor, document, event);
    }
}

bool trp_graphs_remove_event(TrpDocument *document, const char *name) {
    bool done = true;
    TRP_EACH_CHILD_TAG (graph, trp_document_root(document)) {
        json_t *ids = json_object();
        TRP_EACH_CHILD_TAG (node, graph) {
            if (is_event(node, name)) {
                trp_json_put(&ids, trp_element_get(node, "id"), json_true());
            }
        }
        trp_graph_remove_nodes(graph, ids);
        done = done && ids;
        json_decref(ids);
    }
    return done;
}
