/* Showing a graph: its nodes, pins, wires, comments and problems. */
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/play_log.h"
#include "remote/problems.h"
#include "remote/trace.h"
#include "remote/type_choices.h"
#include "remote/values.h"

static json_t *number_json(const TrpElement *element, const char *name, json_t *otherwise) {
    double number;
    bool is_given = trp_markup_number(element, name, &number);
    json_decref(is_given ? otherwise : NULL);
    return is_given ? json_real(number) : otherwise;
}

/* A value that does not fit is shown as it is written, beside the problem that says so. */
static json_t *given_value(const TrpOpenGraph *graph, const TrpElement *set, const TrpType *type) {
    TrpLooseValue value = {graph->stage, type, NULL};
    const char *text = trp_element_get(set, trp_element_get(set, "ref") ? "ref" : "value");
    json_t *json = !text && type && trp_loose_from_element(&value, graph->document, set, "")
                       ? trp_value_json(graph->stage, type, value.data)
                       : json_string(text ? text : "");
    trp_loose_free(&value);
    return json;
}

/* With `guesses`, the node takes an input's type from the look of what is typed there. */
static json_t *describe_pin(const TrpOpenGraph *graph, const TrpElement *node,
                            const TrpPinView *pin, bool guesses) {
    const TrpElement *set =
        pin->is_output ? NULL : trp_child_with(node, TRP_XML_SET, "name", pin->name);
    bool takes_text = guesses && pin->kind == TRP_PIN_ANY && !pin->type;
    return json_pack("{ss sb sb so so* sb sb ss* so*}", "name", pin->name, "output", pin->is_output,
                     "exec", pin->kind == TRP_PIN_EXEC, "type",
                     pin->type ? trp_type_json(graph->stage, pin->type) : json_null(), "value",
                     set ? given_value(graph, set, pin->type) : NULL, "spare", pin->is_spare,
                     "wireable", pin->kind != TRP_PIN_UNWIRED, "fallback", pin->fallback,
                     "takes_text", takes_text ? json_true() : NULL);
}

/* A value whose input is gone is shown on a pin of its own, from which it can be taken away. */
static json_t *describe_pins(const TrpOpenGraph *graph, const TrpElement *element,
                             const TrpNodeView *node) {
    json_t *pins = json_array(), *inputs = json_object();
    bool guesses = trp_node_type_family(node) == TRP_PIN_ANY;
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        trp_json_add(&pins, describe_pin(graph, element, pin, guesses));
        if (!pin->is_output) {
            trp_json_put(&inputs, pin->name, json_true());
        }
    }
    TRP_EACH_CHILD_TAG (set, element) {
        TrpPinView gone = {trp_element_get(set, "name"), .kind = TRP_PIN_UNWIRED};
        if (set->kind == TRP_XML_SET && gone.name && !json_object_get(inputs, gone.name)) {
            trp_json_add(&pins, describe_pin(graph, element, &gone, false));
            trp_json_put(&inputs, gone.name, json_true());
        }
    }
    pins = trp_result(inputs != NULL, pins);
    json_decref(inputs);
    return pins;
}

/* An enum's cases are all there from the start. */
static json_t *describe_cases(const TrpOpenGraph *graph, const TrpNodeView *node) {
    for (size_t i = 0; trp_node_kind(node->type)->has_cases && i < node->pin_count; i++) {
        const TrpType *type = node->pins[i].type;
        if (node->pins[i].kind == TRP_PIN_CASE && type && type->kind != TRP_TYPE_ENUM) {
            return trp_type_json(graph->stage, type);
        }
    }
    return NULL;
}

static const char *family_of(const TrpNodeView *node) {
    const TrpNodeKind *kind = trp_node_kind(node->type);
    size_t execs = 0;
    for (size_t i = 0; i < node->pin_count; i++) {
        execs += node->pins[i].kind == TRP_PIN_EXEC;
    }
    return kind->starts               ? "event"
           : kind->is_reroute         ? "reroute"
           : !execs                   ? "pure"
           : kind->is_cast            ? "cast"
           : execs > 2 || node->waits ? "flow"
                                      : "action";
}

static json_t *describe_node(const TrpOpenGraph *graph, const TrpElement *element,
                             const TrpNodeView *node, json_t *problems) {
    TrpBuffer title = trp_editor_buffer(graph->editor);
    trp_node_title(node, &title);
    json_t *pins = describe_pins(graph, element, node);
    json_t *json = trp_node_spec(element);
    trp_json_update(
        &json,
        json_pack("{ss so so so so so sb}", "id", node->id, "title", trp_json_take(&title), "x",
                  number_json(element, "x", json_null()), "y",
                  number_json(element, "y", json_null()), "pins", pins, "problems",
                  problems ? json_incref(problems) : json_array(), "breakpoint",
                  trp_has_breakpoint(graph->editor,
                                     (TrpGraphPlace){graph->cls->name, graph->name, node->id})));
    trp_json_update(&json, json_pack("{ss ss* so*}", "family", family_of(node), "types",
                                     trp_type_family_name(trp_node_type_family(node)), "cases",
                                     describe_cases(graph, node)));
    trp_buffer_free(&title);
    return json;
}

static json_t *describe_note(const TrpElement *note) {
    const char *text = trp_element_get(note, "text");
    return json_pack("{ss ss so so so so}", "id", trp_element_get(note, "id"), "text",
                     text ? text : "", "x", number_json(note, "x", json_integer(0)), "y",
                     number_json(note, "y", json_integer(0)), "width",
                     number_json(note, "width", json_integer(TRP_NOTE_WIDTH)), "height",
                     number_json(note, "height", json_integer(TRP_NOTE_HEIGHT)));
}

static void add_problems_of_play(const TrpOpenGraph *graph, json_t **problems) {
    json_t *kept = trp_play_log_kept(graph->editor);
    for (size_t i = 0; i < json_array_size(kept); i++) {
        json_t *problem = json_array_get(kept, i);
        if (trp_text_is(trp_json_member(problem, "file", NULL), graph->stage->file->path) &&
            trp_text_is(trp_json_member(problem, "graph", NULL), graph->name)) {
            trp_json_add(problems, json_incref(problem));
        }
    }
    json_decref(kept);
}

/* Some errors show only in compiling, which goes that far only if checking found none. */
static json_t *problems_by_node(const TrpOpenGraph *graph) {
    json_t *problems = json_array();
    bool has_error = false;
    for (size_t i = 0; graph->view && i < graph->view->problem_count; i++) {
        const TrpGraphProblem *found = &graph->view->problems[i];
        TrpDiagnostic diagnostic = found->diagnostic;
        diagnostic.location = (TrpLocation){.file = graph->stage->file->path};
        has_error |= diagnostic.severity == TRP_ERROR;
        json_t *problem = trp_problem_json(&diagnostic);
        trp_json_update(&problem, json_pack("{ss ss* ss*}", "graph", graph->name, "node",
                                            found->node, "pin", found->pin));
        trp_json_add(&problems, problem);
    }
    const json_t *compiled = trp_stage_graph_problems(graph->stage);
    for (size_t i = 0; !has_error && i < json_array_size(compiled); i++) {
        json_t *problem = json_array_get(compiled, i);
        if (trp_problem_is_error(problem) &&
            trp_text_is(trp_json_member(problem, "graph", NULL), graph->name)) {
            /* As in the others: a value that was edited since may have moved the lines. */
            json_t *copy = json_deep_copy(problem);
            json_object_del(copy, "line");
            json_object_del(copy, "column");
            trp_json_add(&problems, copy);
        }
    }
    add_problems_of_play(graph, &problems);
    json_t *by_node = problems ? trp_problems_by(problems, "node") : NULL;
    json_decref(problems);
    return by_node;
}

/* The view has a node for each <node> that has an id and a type, in the same order. */
static json_t *describe_graph(const TrpOpenGraph *graph) {
    json_t *nodes = json_array(), *wires = json_array(), *notes = json_array();
    json_t *problems = problems_by_node(graph);
    size_t next = 0;
    for (const TrpElement *at = graph->view ? graph->element->first_child : NULL; at;
         at = at->next) {
        const char *id = trp_element_get(at, "id");
        const char *from = trp_element_get(at, "from"), *to = trp_element_get(at, "to");
        if (at->kind == TRP_XML_NODE && next < graph->view->node_count &&
            trp_text_is(id, graph->view->nodes[next].id)) {
            trp_json_add(&nodes, describe_node(graph, at, &graph->view->nodes[next++],
                                               json_object_get(problems, id)));
        } else if (at->kind == TRP_XML_WIRE && from && to) {
            trp_json_add(&wires, json_pack("{ss ss}", "from", from, "to", to));
        } else if (at->kind == TRP_XML_NOTE && id) {
            trp_json_add(&notes, describe_note(at));
        }
    }
    json_t *own = json_incref(json_object_get(problems, ""));
    json_t *json = json_pack("{so so so so}", "nodes", nodes, "wires", wires, "comments", notes,
                             "problems", own || !problems ? own : json_array());
    json_decref(problems);
    return json;
}

TRP_METHOD(graph, get) {
    TrpOpenGraph graph;
    return trp_graph_close(&graph,
                           trp_graph_open(&graph, call, false) ? describe_graph(&graph) : NULL);
}

TRP_METHOD(graph, targets) {
    TrpOpenGraph graph;
    TrpPinPlace dragged =
        trp_graph_open(&graph, call, false) ? trp_call_pin(call, &graph) : (TrpPinPlace){0};
    json_t *pins = dragged.pin ? json_array() : NULL;
    for (size_t i = 0; pins && i < graph.view->node_count; i++) {
        const TrpNodeView *node = &graph.view->nodes[i];
        for (size_t k = 0; node != dragged.node && k < node->pin_count; k++) {
            if (trp_pins_fit(dragged.pin, &node->pins[k])) {
                trp_json_add(&pins, trp_pin_text(node->id, node->pins[k].name));
            }
        }
    }
    return trp_graph_close(&graph, json_pack("{so}", "pins", pins));
}
