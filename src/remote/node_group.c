#include "remote/node_group.h"

#include "project/tree_walk.h"

/* Marks on nodes. */
enum {
    ON_MAIN_PATH = 1, /* where this chain ends, the function ends */
    IS_NESTED = 2,    /* in a loop's body, or a sequence's step before the last */
    VARIES = 4,       /* a pure node that may give another value when it is read again */
    RUNS_LATE = 8     /* after something inside has run */
};

#define EACH_NODE(node, group) \
    for (TrpGroupNode *node = (group)->nodes; \
         node < (group)->nodes + (group)->graph->view->node_count; node++)
#define EACH_WIRE(wire, group) \
    for (TrpGroupWire *wire = (group)->wires; wire < (group)->wires + (group)->wire_count; wire++)

static bool refuse_node(const TrpNodeGroup *group, const TrpGroupNode *node, const char *reason) {
    TrpBuffer title = trp_editor_buffer(group->graph->editor);
    trp_node_title(node->view, &title);
    (void)trp_refuse(group->graph->editor, TRP_BAD_NODE, "'%s' %s", trp_buffer_text(&title),
                     reason);
    trp_buffer_free(&title);
    return false;
}

static const TrpNodeKind *kind_of(const TrpGroupNode *node) {
    return trp_node_kind(node->view->type);
}

/* ---- Reading the graph ---- */

static TrpGroupNode *node_of(const TrpNodeGroup *group, const json_t *numbers, const char *text) {
    const json_t *number = trp_member_for_node(numbers, text);
    return number ? &group->nodes[json_integer_value(number)] : NULL;
}

static const TrpPinView *pin_of(const TrpGroupNode *node, const char *text, bool is_output) {
    const char *dot = node ? strchr(text, '.') : NULL;
    return dot ? trp_node_pin(node->view, dot + 1, is_output) : NULL;
}

static void read_wire(TrpNodeGroup *group, const json_t *numbers, TrpElement *element) {
    const char *from = trp_element_get(element, "from"), *to = trp_element_get(element, "to");
    TrpGroupWire wire = {element, .from = node_of(group, numbers, from),
                         .to = node_of(group, numbers, to)};
    wire.output = pin_of(wire.from, from, true);
    wire.input = pin_of(wire.to, to, false);
    if (wire.output && wire.input) {
        wire.next_incoming = wire.to->incoming;
        wire.next_outgoing = wire.from->outgoing;
        wire.to->incoming = wire.from->outgoing = &group->wires[group->wire_count];
        group->wires[group->wire_count++] = wire;
    }
}

static bool read_graph(TrpNodeGroup *group, const json_t *ids) {
    const TrpGraphView *view = group->graph->view;
    size_t room = 1;
    TRP_EACH_CHILD_TAG (child, group->graph->element) {
        room++;
    }
    group->arena.allocator = group->graph->editor->io.allocator;
    group->nodes = trp_arena_new(&group->arena, TrpGroupNode, room);
    group->wires = trp_arena_new(&group->arena, TrpGroupWire, room);
    group->queue = trp_arena_new(&group->arena, TrpGroupNode *, room);
    json_t *numbers = group->nodes && group->wires && group->queue ? json_object() : NULL;
    for (size_t i = 0; numbers && i < view->node_count; i++) {
        const TrpNodeView *node = &view->nodes[i];
        group->nodes[i] =
            (TrpGroupNode){node, .is_inside = json_object_get(ids, node->id), .is_pure = true};
        for (size_t k = 0; k < node->pin_count; k++) {
            group->nodes[i].is_pure &= node->pins[k].kind != TRP_PIN_EXEC || node->pins[k].is_spare;
        }
        trp_json_put(&numbers, node->id, json_integer((json_int_t)i));
    }
    TRP_EACH_CHILD_TAG (child, group->graph->element) {
        if (numbers && child->kind == TRP_XML_WIRE) {
            read_wire(group, numbers, child);
        }
    }
    bool done = numbers || trp_editor_ran_out(group->graph->editor);
    for (size_t i = 0; done && i < view->problem_count; i++) {
        const TrpGroupNode *node = node_of(group, numbers, view->problems[i].node);
        done = !node || !node->is_inside || view->problems[i].diagnostic.severity != TRP_ERROR ||
               refuse_node(group, node, "has an error; mend that first");
    }
    json_decref(numbers);
    return done;
}

/* ---- Single nodes, and the wires that cross the border ---- */

static const char *why_it_must_stay(const TrpGroupNode *node) {
    const TrpNodeKind *kind = kind_of(node);
    bool names_variable =
        kind->names >= TRP_NAMES_READ_VARIABLE && kind->names <= TRP_NAMES_WRITTEN_MAP;
    if (kind->starts) {
        return "is an event, which cannot be inside a function; leave it out";
    }
    if (kind->returns || kind->names == TRP_NAMES_PARENT_FUNCTION) {
        return "belongs to the function that it is in; leave it out";
    }
    if (node->view->waits || kind->runs_apart) {
        return "waits, and a wait belongs to the call that it is in; leave it out";
    }
    return names_variable && !node->view->property_owner
               ? "uses a local variable, which a function would have its own of; leave it out"
               : NULL;
}

static bool note_crossing(TrpNodeGroup *group, const TrpGroupWire *wire) {
    if (trp_wire_enters(wire) && trp_wire_is_exec(wire)) {
        const TrpPinView *other = group->entrance.pin;
        group->entrance = (TrpPinPlace){wire->to->view, wire->input};
        return ((!other || other == wire->input) && strcmp(wire->input->name, "break") != 0) ||
               refuse_node(group, wire->to, "is a second way in, and a function has only one");
    }
    if (trp_wire_leaves(wire) && trp_wire_is_exec(wire)) {
        group->exit = group->exit ? group->exit : wire;
        return group->exit->input == wire->input ||
               refuse_node(group, wire->from, "is a second way out, and a function has only one");
    }
    if (trp_wire_leaves(wire)) {
        group->result = group->result ? group->result : wire;
        return group->result->output == wire->output ||
               refuse_node(group, wire->from,
                           "gives a second value to other nodes, and a function has one result");
    }
    return true;
}

static bool has_exec_wire_in(const TrpGroupNode *node, bool only_from_inside) {
    const TrpGroupWire *wire = node->incoming;
    while (wire && !(trp_wire_is_exec(wire) && (wire->from->is_inside || !only_from_inside))) {
        wire = wire->next_incoming;
    }
    return wire != NULL;
}

static bool find_border(TrpNodeGroup *group) {
    EACH_NODE(node, group) {
        const char *reason = node->is_inside ? why_it_must_stay(node) : NULL;
        if (reason) {
            return refuse_node(group, node, reason);
        }
    }
    EACH_WIRE(wire, group) {
        if (!note_crossing(group, wire)) {
            return false;
        }
    }
    /* A chain that nothing leads to yet is entered at its start. */
    EACH_NODE(node, group) {
        if (!group->entrance.pin && node->is_inside && !node->is_pure &&
            !has_exec_wire_in(node, false)) {
            group->entrance = (TrpPinPlace){node->view, node->view->pins};
        }
    }
    return true;
}

/* ---- Following wires ---- */

/* The node at the wire's other end, if a mark spreads to it. */
typedef TrpGroupNode *Step(const TrpGroupWire *wire);

/* Spreads the mark from the nodes that have it. */
static void spread(TrpNodeGroup *group, unsigned mark, bool forwards, Step *step) {
    size_t count = 0;
    EACH_NODE(node, group) {
        group->queue[count] = node;
        count += (node->marks & mark) != 0;
    }
    for (size_t i = 0; i < count; i++) {
        for (const TrpGroupWire *wire = forwards ? group->queue[i]->outgoing
                                                 : group->queue[i]->incoming;
             wire; wire = forwards ? wire->next_outgoing : wire->next_incoming) {
            TrpGroupNode *next = step(wire);
            if (next && !(next->marks & mark)) {
                next->marks |= mark;
                group->queue[count++] = next;
            }
        }
    }
}

static bool is_exit(const TrpPinView *pin) {
    return pin->is_output && pin->kind == TRP_PIN_EXEC && !pin->is_spare;
}

/* Whether the flow comes back to the node after this output: all but the last of a loop's or a
 * sequence's. */
static bool comes_back(const TrpGroupNode *node, const TrpPinView *output) {
    const TrpPinView *end = node->view->pins + node->view->pin_count, *later = output + 1;
    while (kind_of(node)->resume && later < end && !is_exit(later)) {
        later++;
    }
    return kind_of(node)->resume && later < end;
}

static TrpGroupNode *along_flow(const TrpGroupWire *wire) {
    bool goes_on = trp_wire_is_exec(wire) && strcmp(wire->input->name, "break") != 0;
    return goes_on && wire->to->is_inside ? wire->to : NULL;
}

static TrpGroupNode *along_main_path(const TrpGroupWire *wire) {
    return comes_back(wire->from, wire->output) ? NULL : along_flow(wire);
}

static TrpGroupNode *to_pure_reader(const TrpGroupWire *wire) {
    return wire->to->is_pure ? wire->to : NULL;
}

static TrpGroupNode *to_pure_source_inside(const TrpGroupWire *wire) {
    return wire->from->is_pure && wire->from->is_inside ? wire->from : NULL;
}

static TrpGroupNode *first_node(const TrpNodeGroup *group) {
    return &group->nodes[group->entrance.node - group->graph->view->nodes];
}

/* What follows a call always runs, and once. So if anything follows, every path must lead there. */
static bool find_ends(TrpNodeGroup *group, const TrpGroupNode *node) {
    static const char *const stops =
        "does not always lead on to the node after the selection, as a call would; select that too";
    TrpAllocator storage = trp_arena_allocator(&group->arena);
    if ((group->exit || group->result) && kind_of(node)->has_state && kind_of(node)->entrances[1]) {
        return refuse_node(group, node, stops);
    }
    for (const TrpPinView *pin = node->view->pins; pin < node->view->pins + node->view->pin_count;
         pin++) {
        const TrpGroupWire *wire = is_exit(pin) ? node->outgoing : NULL;
        while (wire && wire->output != pin) {
            wire = wire->next_outgoing;
        }
        if (!is_exit(pin) || comes_back(node, pin) || (wire && wire->to->is_inside)) {
            continue;
        }
        if (!wire && group->exit) {
            return refuse_node(group, node, stops);
        }
        if (!trp_list_push(&storage, &group->ends, ((TrpPinPlace){node->view, pin}))) {
            return trp_editor_ran_out(group->graph->editor);
        }
    }
    return true;
}

static bool check_flow(TrpNodeGroup *group) {
    if (group->entrance.pin) {
        first_node(group)->marks |= ON_MAIN_PATH;
    }
    spread(group, ON_MAIN_PATH, true, along_main_path);
    EACH_WIRE(wire, group) {
        if (wire->from->is_inside && along_flow(wire) && comes_back(wire->from, wire->output)) {
            wire->to->marks |= IS_NESTED;
        }
    }
    spread(group, IS_NESTED, true, along_flow);
    EACH_WIRE(wire, group) {
        if (trp_wire_leaves(wire) && trp_wire_is_exec(wire) &&
            (wire->from->marks & IS_NESTED || comes_back(wire->from, wire->output))) {
            return refuse_node(group, wire->to,
                               "runs inside a selected loop or sequence; select it too");
        }
    }
    EACH_NODE(node, group) {
        if (node->is_inside && !node->is_pure && !node->marks) {
            return refuse_node(group, node, "is not in one chain with the other selected nodes");
        }
        if (node->marks == (ON_MAIN_PATH | IS_NESTED) && (group->exit || group->result)) {
            return refuse_node(group, node, "runs both inside and after a loop or sequence");
        }
        if (node->marks & ON_MAIN_PATH && !find_ends(group, node)) {
            return false;
        }
    }
    return true;
}

/* Variables, calls and searches read the world, and so does whatever looks at a reference. */
static bool reads_world(const TrpNodeView *node) {
    bool reads = node->name || node->class_name || trp_text_is(node->type, "array_shuffle");
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        reads |= !pin->is_output && pin->type && pin->type->kind == TRP_TYPE_REF;
    }
    const TrpNodeKind *kind = trp_node_kind(node->type);
    return reads && !kind->is_literal && !kind->is_reroute;
}

/* A pure node is read anew for each exec node, but an argument or a result is worked out once. */
static bool check_values(TrpNodeGroup *group) {
    if (!group->entrance.pin) {
        return group->result ||
               trp_refuse(group->graph->editor, TRP_BAD_NODE,
                          "select nodes that do something, or whose value another node uses");
    }
    EACH_NODE(node, group) {
        bool runs_again = has_exec_wire_in(node, true) || trp_text_is(node->view->type, "while");
        node->marks |= node->is_pure && reads_world(node->view) ? VARIES : 0;
        node->marks |= node->is_inside && runs_again ? RUNS_LATE : 0;
    }
    spread(group, VARIES, true, to_pure_reader);
    spread(group, RUNS_LATE, false, to_pure_source_inside);
    EACH_WIRE(wire, group) {
        if (wire->from->marks & VARIES && trp_wire_leaves(wire)) {
            return refuse_node(group, wire->from,
                               "is read again after the selection, when its value may have "
                               "changed; leave it out, or give the later nodes a copy of it");
        }
        if (wire->from->marks & VARIES && trp_wire_enters(wire) && wire->to->marks & RUNS_LATE) {
            return refuse_node(group, wire->from,
                               "is read after the first selected node has run, when its value may "
                               "have changed; select it too");
        }
    }
    return true;
}

bool trp_node_group_examine(TrpNodeGroup *group, const json_t *ids) {
    return read_graph(group, ids) && find_border(group) && check_flow(group) && check_values(group);
}
