/* Editing a graph: nodes, wires, values, comments, and Promote to Variable. */
#include "project/tree_walk.h"
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/refactor/members.h"
#include "remote/refactor/names.h"
#include "remote/trace.h"
#include "remote/type_choices.h"
#include "remote/values.h"

static const char *add_node(TrpCall *call, TrpOpenGraph *graph, const char *const *attributes) {
    TrpElement *node = trp_add_in_order(graph->document, graph->element, "node", attributes);
    trp_set_place(graph->document, node, call->parameters);
    return trp_give_id(graph->editor, graph->document, node);
}

static TrpGraphView *inspect_again(const TrpOpenGraph *graph) {
    return graph->document->failed ? NULL
                                   : trp_graph_inspect(graph->cls, graph->document, graph->element);
}

/* ---- Wires ---- */

/* An exec output leads to one node, and a data input has one source. Gives the other end of the
 * wire that the new one replaced, or NULL. */
static const char *add_wire(TrpOpenGraph *graph, const char *from_node, const char *from_pin,
                            const char *to_node, const char *to_pin, bool is_exec) {
    json_t *from = trp_pin_text(from_node, from_pin), *to = trp_pin_text(to_node, to_pin);
    const char *single = is_exec ? "from" : "to", *other = is_exec ? "to" : "from", *former = NULL;
    if (from && to) {
        TrpElement *wire = trp_child_with(graph->element, TRP_XML_WIRE, single,
                                          json_string_value(is_exec ? from : to));
        former = wire ? trp_element_get(wire, other) : NULL;
        wire = wire ? wire : trp_add_in_order(graph->document, graph->element, "wire", NULL);
        trp_element_set(graph->document, wire, "from", json_string_value(from));
        trp_element_set(graph->document, wire, "to", json_string_value(to));
    }
    graph->document->failed |= !from || !to;
    json_decref(from);
    json_decref(to);
    return former;
}

static void connect_places(TrpOpenGraph *graph, TrpPinPlace a, TrpPinPlace b) {
    TrpPinPlace from = a.pin->is_output ? a : b, to = a.pin->is_output ? b : a;
    add_wire(graph, from.node->id, from.pin->name, to.node->id, to.pin->name,
             to.pin->kind == TRP_PIN_EXEC);
}

static bool had_problem(const TrpGraphView *view, const TrpGraphProblem *problem) {
    bool had = false;
    for (size_t i = 0; i < view->problem_count; i++) {
        const TrpGraphProblem *old = &view->problems[i];
        had |= trp_text_is(old->node, problem->node) &&
               trp_text_is(old->diagnostic.message, problem->diagnostic.message);
    }
    return had;
}

/* Refuses an edit that gives the pin a new error, or makes a loop of values. The node's other
 * pins may well need attention now, since one wire can decide what they are. An error on
 * any of them counts for a case, which may clash with another. */
static bool check_pin(const TrpOpenGraph *graph, TrpPinPlace place) {
    TrpGraphView *view = inspect_again(graph);
    bool is_fine = view != NULL;
    for (size_t i = 0; is_fine && i < view->problem_count; i++) {
        const TrpGraphProblem *problem = &view->problems[i];
        const TrpDiagnostic *found = &problem->diagnostic;
        bool is_on_node = trp_text_is(problem->node, place.node->id);
        bool is_on_pin =
            place.pin == &graph->new_case || trp_text_is(problem->pin, place.pin->name);
        bool matters = found->code == TRP_CYCLE ||
                       (is_on_node && (problem->pin ? is_on_pin : found->code != TRP_BAD_WIRE));
        if (matters && found->code != TRP_POINTLESS_CAST && found->severity != TRP_NOTE &&
            !had_problem(graph->view, problem)) {
            is_fine =
                trp_refuse(graph->editor, found->code, "'%s': %s", place.pin->name, found->message);
        }
    }
    trp_graph_view_free(view);
    return is_fine;
}

static bool check_if_new_case(const TrpOpenGraph *graph, TrpPinPlace place) {
    return place.pin != &graph->new_case || check_pin(graph, place);
}

TRP_GRAPH_EDIT(wire) {
    const char *ends[2];
    if (!trp_call_read(call, "{ss ss}", "from", &ends[0], "to", &ends[1])) {
        return NULL;
    }
    /* Any text could be a new case, so both orders are first tried with the pins that exist. */
    for (size_t turn = 0; turn < 4; turn++) {
        const char *output = ends[turn % 2], *input = ends[1 - turn % 2];
        TrpPinPlace from = turn < 2 ? trp_pin_look_up(graph->view, output, TRP_OUTPUT_SIDE)
                                    : trp_new_case(graph, output);
        TrpPinPlace to = trp_pin_look_up(graph->view, input, TRP_INPUT_SIDE);
        if (from.pin && to.pin && from.node != to.node) {
            connect_places(graph, from, to);
            return trp_done(check_pin(graph, to) && check_if_new_case(graph, from) &&
                            (trp_pins_fit(from.pin, to.pin) ||
                             trp_refuse(graph->editor, TRP_BAD_WIRE, "'%s' does not fit '%s'",
                                        from.pin->name, to.pin->name)));
        }
    }
    return trp_done(trp_refuse(graph->editor, TRP_BAD_WIRE,
                               "a wire leads from one node's output to another node's input"));
}

/* A case is named by its value, so its wire is moved to the output of that name. */
TRP_GRAPH_EDIT(set_case) {
    const char *text, *value;
    if (!trp_call_read(call, "{ss ss}", "pin", &text, "value", &value)) {
        return NULL;
    }
    TrpPinPlace old = trp_pin_look_up(graph->view, text, TRP_OUTPUT_SIDE);
    TrpElement *wire = trp_child_with(graph->element, TRP_XML_WIRE, "from", text);
    if (!old.pin || !wire || !trp_node_kind(old.node->type)->has_cases) {
        return trp_done(
            trp_refuse(graph->editor, TRP_BAD_WIRE, "'%s' is not a case with a wire", text));
    }
    json_t *moved = trp_pin_text(old.node->id, value);
    TrpPinPlace other = trp_pin_look_up(graph->view, json_string_value(moved), TRP_OUTPUT_SIDE);
    bool done = moved &&
                (!other.pin || other.pin == old.pin || other.pin->is_spare ||
                 trp_refuse(graph->editor, TRP_DUPLICATE_NAME,
                            "there is already a case '%s'; choose another value", value)) &&
                trp_element_set(graph->document, wire, "from", json_string_value(moved)) &&
                check_pin(graph, trp_new_case(graph, json_string_value(moved)));
    json_decref(moved);
    return trp_done(done);
}

/* ---- Nodes ---- */

/* Refuses a node that no wire, value or choice of type could make right. */
static bool check_new_node(const TrpOpenGraph *graph, const char *id) {
    TrpGraphView *view = inspect_again(graph);
    const TrpNodeView *node = trp_node_look_up(view, id);
    bool is_fine = node != NULL, awaits_type = node && !node->of && trp_node_takes_type(node);
    for (size_t i = 0; is_fine && !awaits_type && i < view->problem_count; i++) {
        const TrpGraphProblem *problem = &view->problems[i];
        if (problem->diagnostic.severity == TRP_ERROR && !problem->pin &&
            trp_text_is(problem->node, id)) {
            is_fine = trp_refuse(graph->editor, problem->diagnostic.code, "%s",
                                 problem->diagnostic.message);
        }
    }
    trp_graph_view_free(view);
    return is_fine;
}

static bool connect_new_node(TrpOpenGraph *graph, const char *id, TrpPinPlace dragged) {
    TrpGraphView *view = inspect_again(graph);
    const TrpNodeView *node = trp_node_look_up(view, id);
    const TrpPinView *pin = node ? trp_first_fitting_pin(node, dragged.pin) : NULL;
    if (pin) {
        connect_places(graph, dragged, (TrpPinPlace){node, pin});
    }
    trp_graph_view_free(view);
    return node && check_if_new_case(graph, dragged);
}

/* With both `pin` and `to`, the node goes into the wire between those two. */
static bool connect_onward(TrpOpenGraph *graph, const char *id, const char *to) {
    TrpPinPlace input = trp_pin_look_up(graph->view, to, TRP_INPUT_SIDE);
    return input.pin ? connect_new_node(graph, id, input) && check_pin(graph, input)
                     : trp_refuse(graph->editor, TRP_BAD_WIRE, "the graph has no input '%s'", to);
}

TRP_GRAPH_EDIT(add) {
    const char *type, *name = NULL, *cls = NULL, *of = NULL, *function = NULL, *to = NULL;
    TrpPinPlace dragged = {0};
    if (!trp_call_read(call, "{s{ss s?s s?s s?s s?s}}", "node", "type", &type, "name", &name,
                       "class", &cls, "of", &of, "function", &function) ||
        !trp_call_read(call, "{s?s}", "to", &to) ||
        (json_object_get(call->parameters, "pin") && !(dragged = trp_call_pin(call, graph)).pin)) {
        return NULL;
    }
    const char *id = add_node(
        call, graph,
        TRP_ATTRIBUTES("type", type, "name", name, "class", cls, "of", of, "function", function));
    bool done = (!dragged.pin || connect_new_node(graph, id, dragged)) &&
                (!to || connect_onward(graph, id, to)) && check_new_node(graph, id);
    const TrpFunction *body =
        done && name && trp_node_kind(type)->starts ? trp_class_function(graph->cls, name) : NULL;
    if (body && body->result) {
        trp_graphs_add_event(graph->editor, graph->document, name, true);
    }
    return done ? json_pack("{ss}", "id", id) : NULL;
}

/* For each output, an object whose members are the inputs that it leads to. */
static json_t *set_of_wires(const json_t *wires) {
    json_t *set = json_object();
    for (size_t i = 0; i < json_array_size(wires); i++) {
        const json_t *wire = json_array_get(wires, i);
        json_t *inputs = trp_json_enter(set, trp_json_member(wire, "from", ""));
        set = trp_result(
            json_object_set_new(inputs, trp_json_member(wire, "to", ""), json_true()) == 0, set);
    }
    return set;
}

static bool is_listed(const TrpElement *wire, const json_t *wires, const json_t *pins) {
    const char *from = trp_element_get(wire, "from"), *to = trp_element_get(wire, "to");
    return from && to &&
           (json_object_get(pins, from) || json_object_get(pins, to) ||
            json_object_get(json_object_get(wires, from), to));
}

TRP_GRAPH_EDIT(remove) {
    json_t *ids = trp_json_set_of(json_object_get(call->parameters, "ids"));
    json_t *pins = trp_json_set_of(json_object_get(call->parameters, "pins"));
    json_t *wires = set_of_wires(json_object_get(call->parameters, "wires"));
    trp_graph_remove_nodes(graph->element, ids);
    for (TrpElement *at = trp_element_skip_to_tag(graph->element->first_child), *next; at;
         at = next) {
        next = trp_element_skip_to_tag(at->next);
        if (at->kind == TRP_XML_WIRE && is_listed(at, wires, pins)) {
            trp_detach_with_comment(at);
        }
    }
    if (!graph->element->first_child && !*graph->name) {
        trp_element_detach(graph->element);
    }
    bool done = ids && pins && wires;
    if (done) {
        trp_clear_breakpoints(graph->editor, graph->cls->name, graph->name, ids);
    }
    json_decref(ids);
    json_decref(pins);
    json_decref(wires);
    return trp_done(done);
}

/* Where a node lies changes nothing else, so nothing is checked or baked again. */
TRP_METHOD(graph, move) {
    json_t *moves, *by_id = json_object();
    TrpEditorFile *file = trp_call_file(call);
    TrpDocument *document = file ? trp_file_document(call->editor, file) : NULL;
    TrpElement *graph = document
                            ? trp_child_with(trp_document_root(document), TRP_XML_GRAPH, "name",
                                             trp_json_member(call->parameters, "graph", ""))
                            : NULL;
    bool done = document && trp_call_read(call, "{so}", "moves", &moves) &&
                (graph || trp_refuse(call->editor, TRP_BAD_NODE, "there is no such graph")) &&
                trp_edit_element(call->editor, file, graph);
    for (size_t i = 0; done && i < json_array_size(moves); i++) {
        json_t *move = json_array_get(moves, i);
        trp_json_put(&by_id, trp_json_member(move, "id", ""), json_incref(move));
    }
    for (TrpElement *at = done && graph ? graph->first_child : NULL; at; at = at->next) {
        const char *id = trp_element_get(at, "id");
        trp_set_place(document, at, id ? json_object_get(by_id, id) : NULL);
    }
    done = done && by_id;
    json_decref(by_id);
    return trp_done(done);
}

static TrpElement *find_node(const TrpOpenGraph *graph, const TrpNodeView *node) {
    return trp_child_with(graph->element, TRP_XML_NODE, "id", node->id);
}

/* Gives the result of setting an input. A format's text decides what its other inputs are. */
static json_t *finish_setting(const TrpOpenGraph *graph, TrpPinPlace input) {
    if (!input.pin || input.pin->kind != TRP_PIN_UNWIRED) {
        return json_object();
    }
    TrpNotes notes = {.editor = graph->editor};
    TrpGraphView *view = inspect_again(graph);
    bool done =
        view && trp_follow_placeholders(&notes, graph->stage->file, find_node(graph, input.node),
                                        input.node, trp_node_look_up(view, input.node->id));
    trp_graph_view_free(view);
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_GRAPH_EDIT(set) {
    const char *text;
    json_t *value;
    if (!trp_call_read(call, "{ss so}", "pin", &text, "value", &value)) {
        return NULL;
    }
    TrpPinPlace input = trp_pin_look_up(graph->view, text, TRP_INPUT_SIDE);
    TrpElement *node = input.node ? find_node(graph, input.node) : NULL;
    TrpElement *set =
        node ? trp_child_with(node, TRP_XML_SET, "name", text + strlen(input.node->id) + 1) : NULL;
    /* A value can be taken away even if the node no longer has its input. */
    if (set && json_is_null(value)) {
        trp_detach_with_comment(set);
        return finish_setting(graph, input);
    }
    if (!node || !input.pin || input.pin->kind == TRP_PIN_EXEC) {
        return trp_done(
            trp_refuse(graph->editor, TRP_BAD_WIRE, "no input '%s' takes a value", text));
    }
    if (json_is_null(value)) {
        return json_object();
    }
    set = set ? set
              : trp_element_add(graph->document, node, "set",
                                TRP_ATTRIBUTES("name", input.pin->name));
    const TrpType *type =
        input.pin->type ? input.pin->type : trp_type(TrpString, graph->stage->world);
    trp_markup_clear_value(graph->document, set);
    return type && trp_json_into_element(graph->document, set, type, value) &&
                   check_pin(graph, input)
               ? finish_setting(graph, input)
               : NULL;
}

static bool check_type_fits(const TrpOpenGraph *graph, const TrpNodeView *node, const char *name) {
    const TrpType *type = trp_type_named(graph->cls->kind.registry, name, TRP_ERROR, TRP_NOWHERE);
    return type && (trp_type_is_in_family(type, trp_node_type_family(node)) ||
                    trp_refuse(graph->editor, TRP_BAD_NODE, "this node cannot work on %s", name));
}

/* Values that do not fit the new type are kept, and are shown as errors. */
TRP_GRAPH_EDIT(set_type) {
    const char *id, *of = NULL;
    if (!trp_call_read(call, "{ss}", "node", &id) ||
        (!json_is_null(json_object_get(call->parameters, "of")) &&
         !trp_call_read(call, "{ss}", "of", &of))) {
        return NULL;
    }
    const TrpNodeView *node = trp_node_look_up(graph->view, id);
    if (!node || !trp_node_takes_type(node)) {
        return trp_done(
            trp_refuse(graph->editor, TRP_BAD_NODE, "no node '%s' has a type to choose", id));
    }
    return trp_done((!of || check_type_fits(graph, node, of)) &&
                    trp_element_set(graph->document, find_node(graph, node), "of", of));
}

TRP_GRAPH_EDIT(comment) {
    const char *id = NULL, *text = NULL;
    if (!trp_call_read(call, "{s?s s?s}", "id", &id, "text", &text)) {
        return NULL;
    }
    TrpElement *note = id ? trp_child_with(graph->element, TRP_XML_NOTE, "id", id)
                          : trp_add_in_order(graph->document, graph->element, "note", NULL);
    if (id && !note) {
        return trp_done(trp_refuse(graph->editor, TRP_BAD_NODE, "there is no comment '%s'", id));
    }
    id = id ? id : trp_give_id(graph->editor, graph->document, note);
    trp_set_place(graph->document, note, call->parameters);
    if (text) {
        trp_element_set(graph->document, note, "text", text);
    }
    return json_pack("{ss}", "id", id);
}

/* ---- Promote to Variable ---- */

static bool is_taken(const TrpOpenGraph *graph, const char *name) {
    return trp_is_property_in_family(graph->cls, name) || trp_class_function(graph->cls, name) ||
           trp_child_with(graph->element, TRP_XML_VAR, "name", name);
}

static void choose_name(const TrpOpenGraph *graph, TrpPinPlace place, TrpBuffer *name) {
    if (place.node->class_name && strcmp(place.pin->name, "result") == 0) {
        trp_buffer_append_text(name, "as");
        for (const char *at = place.node->class_name; *at; at++) {
            bool is_capital = *at >= 'A' && *at <= 'Z';
            trp_buffer_append(name, "_", is_capital || at == place.node->class_name);
            trp_buffer_append(name, &(char){is_capital ? (char)(*at | 0x20) : *at}, 1);
        }
    } else {
        trp_buffer_append_text(name, place.pin->name);
    }
    size_t length = name->length;
    for (unsigned number = 2; !name->failed && is_taken(graph, name->data); number++) {
        trp_buffer_truncate(name, length);
        trp_buffer_format(name, "_%u", number);
    }
}

/* The new node runs right after the one whose output it keeps. */
static void keep_output(TrpOpenGraph *graph, TrpPinPlace place, const char *id) {
    const TrpNodeView *node = place.node;
    add_wire(graph, node->id, place.pin->name, id, "value", false);
    const TrpPinView *exit = node->pins;
    while (exit < place.pin && !(exit->is_output && exit->kind == TRP_PIN_EXEC)) {
        exit++;
    }
    /* A wait's token is only of use while it lasts. */
    if (node->waits && place.pin == &node->pins[node->pin_count - 1] && exit + 1 < place.pin &&
        strcmp(exit[1].name, "started") == 0) {
        exit++;
    }
    const char *following =
        exit < place.pin ? add_wire(graph, node->id, exit->name, id, "exec", true) : NULL;
    TrpPinPlace next = trp_pin_look_up(graph->view, following, TRP_INPUT_SIDE);
    if (next.pin) {
        add_wire(graph, id, "then", next.node->id, next.pin->name, true);
    }
}

/* The value that the input was given becomes the variable's. */
static void feed_input(TrpOpenGraph *graph, TrpPinPlace place, const char *id, TrpElement *var) {
    TrpElement *set =
        trp_child_with(find_node(graph, place.node), TRP_XML_SET, "name", place.pin->name);
    add_wire(graph, id, "value", place.node->id, place.pin->name, false);
    if (set && var) {
        for (size_t i = 0; i < set->attribute_count; i++) {
            if (!trp_element_get(var, set->attributes[i].name)) {
                trp_element_set(graph->document, var, set->attributes[i].name,
                                set->attributes[i].value);
            }
        }
        while (set->first_child && trp_element_move(graph->document, set->first_child, var, NULL)) {
        }
        trp_element_detach(set);
    }
}

static json_t *promote(TrpCall *call, TrpOpenGraph *graph) {
    const char *given = NULL;
    TrpPinPlace place = trp_call_pin(call, graph);
    if (!place.pin || !trp_call_read(call, "{s?s}", "name", &given)) {
        return NULL;
    }
    if (!place.pin->type || place.pin->kind == TRP_PIN_UNWIRED) {
        return trp_done(
            trp_refuse(graph->editor, TRP_BAD_WIRE,
                       "only a pin that carries a value of a known type can be promoted"));
    }
    TrpBuffer chosen = trp_editor_buffer(graph->editor);
    choose_name(graph, place, &chosen);
    const char *name = given ? given : trp_buffer_text(&chosen);
    TrpElement *root = trp_document_root(graph->document);
    if (!trp_check_member_name(graph->editor, graph->stage->file, root, TRP_XML_VAR, name, NULL)) {
        trp_buffer_free(&chosen);
        return NULL;
    }
    TrpElement *var = trp_add_in_order(graph->document, root, "var",
                                       TRP_ATTRIBUTES("name", name, "type", place.pin->type->name));
    const char *id = add_node(
        call, graph, TRP_ATTRIBUTES("type", place.pin->is_output ? "set" : "get", "name", name));
    if (id && place.pin->is_output) {
        keep_output(graph, place, id);
    } else if (id) {
        feed_input(graph, place, id, var);
    }
    json_t *result = chosen.failed ? NULL : json_pack("{ss ss}", "id", id, "name", name);
    trp_buffer_free(&chosen);
    return result;
}

/* A new variable matters to scenes, which may set one of that name. */
TRP_METHOD(graph, promote) {
    TrpEditorFile *file = trp_call_file(call);
    return file && trp_edit_document(call->editor, file) ? trp_graph_edit(call, promote) : NULL;
}
