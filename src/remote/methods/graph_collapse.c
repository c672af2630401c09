/* Collapse to Function. The nodes stay in their graph and keep their ids, so that their state and
 * their breakpoints last. Only the wires that cross the selection's border change. */
#include "project/tree_walk.h"
#include "remote/markup.h"
#include "remote/node_group.h"
#include "remote/problems.h"
#include "remote/refactor/names.h"

typedef struct Collapse {
    TrpNodeGroup group;
    TrpDocument *document;
    TrpElement *graph, *function;
    const char *event, *call, *answer; /* the ids of the new nodes */
    json_t *parameters;                /* their names, by the pins that feed them */
} Collapse;

enum { MOST_PARAMETERS = 64 };

static const char *add_node(Collapse *collapse, const char *type, const char *name,
                            const json_t *place) {
    TrpElement *node = trp_add_in_order(collapse->document, collapse->graph, "node",
                                        TRP_ATTRIBUTES("type", type, "name", name));
    trp_set_place(collapse->document, node, place);
    return trp_give_id(collapse->group.graph->editor, collapse->document, node);
}

/* A literal takes its type from the input that it feeds. NULL with an error. */
static const char *type_on(const Collapse *collapse, const TrpGroupWire *wire) {
    bool adapts = trp_node_kind(wire->from->view->type)->is_literal && !wire->from->view->of;
    const TrpType *type = adapts && wire->input->type ? wire->input->type : wire->output->type;
    if (!type) {
        (void)trp_refuse(collapse->group.graph->editor, TRP_BAD_WIRE,
                         "the type of '%s' is not known yet; wire its node first",
                         wire->output->name);
    }
    return type ? type->name : NULL;
}

/* The variable's, the output's or the input's name, whichever first says something. */
static const char *word_for(const TrpGroupWire *wire) {
    const TrpNodeView *source = wire->from->view;
    bool is_variable = trp_node_kind(source->type)->names == TRP_NAMES_READ_VARIABLE;
    const char *words[] = {is_variable ? source->name : NULL, wire->output->name,
                           wire->input->name};
    for (size_t i = 0; i < TRP_COUNT(words); i++) {
        if (words[i] && trp_is_plain_name(words[i]) &&
            !trp_names_include("value result target exec then", words[i])) {
            return words[i];
        }
    }
    return "value";
}

/* All the wires from one output share a parameter. NULL after a failure. */
static const char *parameter_for(Collapse *collapse, const TrpGroupWire *wire) {
    const char *source = trp_element_get(wire->element, "from");
    const char *name = trp_json_member(collapse->parameters, source, NULL);
    const char *type = name ? NULL : type_on(collapse, wire);
    if (!type) {
        return name;
    }
    TrpEditor *editor = collapse->group.graph->editor;
    if (json_object_size(collapse->parameters) == MOST_PARAMETERS) {
        (void)trp_refuse(editor, TRP_LIMIT_EXCEEDED, "this is past the limit of %d parameters",
                         MOST_PARAMETERS);
        return NULL;
    }
    json_t *chosen = json_string(word_for(wire));
    for (unsigned number = 2; chosen && trp_child_with(collapse->function, TRP_XML_PARAMETER,
                                                       "name", json_string_value(chosen));
         number++) {
        json_decref(chosen);
        chosen = json_sprintf("%s_%u", word_for(wire), number);
    }
    trp_json_put(&collapse->parameters, source, chosen);
    name = trp_json_member(collapse->parameters, source, NULL);
    if (name) {
        trp_element_add(collapse->document, collapse->function, "parameter",
                        TRP_ATTRIBUTES("name", name, "type", type));
        trp_add_wire(collapse->document, collapse->graph, wire->from->view->id, wire->output->name,
                     collapse->call, name);
    }
    return name;
}

static bool rewire(Collapse *collapse, const TrpGroupWire *wire) {
    TrpDocument *document = collapse->document;
    bool is_exec = trp_wire_is_exec(wire);
    if (trp_wire_enters(wire) && is_exec) {
        trp_wire_set_end(document, wire->element, "to", collapse->call, "exec");
    } else if (trp_wire_enters(wire)) {
        const char *name = parameter_for(collapse, wire);
        if (!name) {
            return false;
        }
        trp_wire_set_end(document, wire->element, "from", collapse->event, name);
    } else if (trp_wire_leaves(wire) && is_exec && wire != collapse->group.exit) {
        trp_detach_with_comment(wire->element);
    } else if (trp_wire_leaves(wire)) {
        trp_wire_set_end(document, wire->element, "from", collapse->call,
                         is_exec ? "then" : "result");
    }
    return true;
}

static bool add_result(Collapse *collapse) {
    const TrpGroupWire *result = collapse->group.result;
    const char *type = type_on(collapse, result);
    collapse->answer = add_node(collapse, "return", NULL, NULL);
    trp_add_wire(collapse->document, collapse->graph, result->from->view->id, result->output->name,
                 collapse->answer, "result");
    TRP_EACH_ITEM (end, collapse->group.ends) {
        trp_add_wire(collapse->document, collapse->graph, end->node->id, end->pin->name,
                     collapse->answer, "exec");
    }
    return type && trp_element_set(collapse->document, collapse->function, "result", type);
}

static json_t *make_function(Collapse *collapse, const char *name, const json_t *place) {
    const TrpNodeGroup *group = &collapse->group;
    TrpPinPlace entrance = group->entrance;
    collapse->function =
        trp_add_in_order(collapse->document, trp_document_root(collapse->document), "function",
                         TRP_ATTRIBUTES("name", name, "pure", entrance.pin ? NULL : "true"));
    collapse->call = add_node(collapse, "call", name, place);
    collapse->event = add_node(collapse, "event", name, NULL);
    bool done = !collapse->document->failed && (!group->result || add_result(collapse));
    for (size_t i = 0; done && i < group->wire_count; i++) {
        done = rewire(collapse, &group->wires[i]);
    }
    if (done) {
        trp_add_wire(collapse->document, collapse->graph, collapse->event, "then",
                     entrance.pin ? entrance.node->id : collapse->answer,
                     entrance.pin ? entrance.pin->name : "exec");
    }
    return done ? json_pack("{ss ss ss*}", "call", collapse->call, "event", collapse->event,
                            "return", collapse->answer)
                : NULL;
}

/* The new function would take over the calls of a built-in one that has its name. */
static bool check_name(const TrpOpenGraph *graph, const char *name) {
    const TrpElement *root = trp_document_root(graph->document);
    TRP_EACH_CHILD_TAG (parent, root) {
        TRP_EACH_CHILD_TAG (node, parent) {
            if (trp_node_kind(trp_element_get(node, "type"))->names >= TRP_NAMES_CALLED_FUNCTION &&
                trp_text_is(trp_element_get(node, "name"), name)) {
                return trp_refuse(graph->editor, TRP_DUPLICATE_NAME,
                                  "a node uses a function '%s' already; choose another name", name);
            }
        }
    }
    return trp_check_member_name(graph->editor, graph->stage->file, root, TRP_XML_FUNCTION, name,
                                 NULL);
}

static json_t *collapse_nodes(TrpCall *call, TrpOpenGraph *graph) {
    const char *name;
    json_t *ids = trp_json_set_of(json_object_get(call->parameters, "ids"));
    Collapse collapse = {
        {.graph = graph}, graph->document, graph->element, .parameters = json_object()};
    bool may = ids && trp_call_read(call, "{ss}", "name", &name) &&
               trp_node_group_examine(&collapse.group, ids) && check_name(graph, name);
    json_t *result = may ? make_function(&collapse, name, call->parameters) : NULL;
    trp_arena_free(&collapse.group.arena);
    json_decref(collapse.parameters);
    json_decref(ids);
    return result;
}

/* NULL if the prefab's graphs compile. */
static const json_t *first_error(TrpEditor *editor, TrpEditorFile *file) {
    TrpStage *stage = trp_stage_of(editor, file);
    return stage ? trp_first_error(trp_stage_graph_problems(stage), NULL) : NULL;
}

/* The compiler has the last word, as on a value that leaves the selection and comes back. */
TRP_METHOD(graph, collapse) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = trp_call_prefab(call);
    bool was_sound = file && !first_error(editor, file);
    json_t *result =
        file && trp_edit_document(editor, file) ? trp_graph_edit(call, collapse_nodes) : NULL;
    if (!result || !was_sound) {
        return result;
    }
    trp_edit_publish(editor);
    const json_t *error = first_error(editor, file);
    return trp_result(!error || trp_refuse(editor, TRP_BAD_NODE,
                                           "as a function, these nodes would be wrong: %s",
                                           trp_json_member(error, "message", "")),
                      result);
}
