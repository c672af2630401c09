/* A graph as indented text. The order of wires, reroutes and the places of nodes do not show, so
 * that a diff holds only what changed in behaviour. */
#include "graph/compiler/node.h"

#include <stdlib.h>

/* A pure node that lies deeper in an expression gets a line of its own, which bounds recursion. */
enum { DEEPEST_EXPRESSION = 6, DEEPEST_INDENT = 32 };

/* An exec wire to follow. */
typedef struct Path {
    const TrpWire *wire;
    uint32_t indent;
} Path;

typedef struct Argument {
    const char *pin;
    const TrpWire *wire;
    const TrpLiteral *value;
} Argument;

typedef struct Show {
    TrpChecker *checker;
    TrpBuffer *text;
    TRP_ARRAY(Path) paths;
    TrpNodes named; /* the pure nodes that get lines of their own */
} Show;

static void add(Show *show, const char *text) {
    trp_buffer_append_text(show->text, text);
}

/* Users' text must not start a line of its own. */
static void write_escaped(TrpBuffer *text, const char *words) {
    for (; *words; words++) {
        unsigned char byte = (unsigned char)*words;
        if (byte < ' ' || byte == 0x7F) {
            trp_buffer_format(text, byte == '\n' ? "\\n" : "\\x%02x", byte);
        } else {
            trp_buffer_append_text(text, byte == '"' || byte == '\\' ? "\\" : "");
            trp_buffer_append(text, words, 1);
        }
    }
}

static void add_word(Show *show, const char *before, const char *word) {
    if (word) {
        add(show, before);
        write_escaped(show->text, word);
    }
}

static void start_line(Show *show, uint32_t indent) {
    trp_buffer_format(show->text, "%*s",
                      2 * (int)(indent < DEEPEST_INDENT ? indent : DEEPEST_INDENT), "");
}

/* As ["1", "2"] or [armor: "3"]. It recurses no deeper than TRP_MAX_LITERAL_DEPTH. */
static void add_items(Show *show, const TrpLiteral *value) {
    add(show, "[");
    TRP_EACH_ITEM (item, value->items) {
        add(show, item == value->items.items ? "" : ", ");
        add_word(show, "", item->name);
        add(show, item->name ? ": " : "");
        add_word(show, "\"", item->text);
        add(show, item->text ? "\"" : "");
        add_word(show, "\"", item->ref);
        add(show, item->ref ? "\"" : "");
        if (item->items.count || !trp_literal_is_given(item)) {
            add_items(show, item);
        }
    }
    add(show, "]");
}

static void add_value(Show *show, const TrpLiteral *value) {
    const char *text = value->text;
    if (value->ref) {
        add_word(show, "@", value->ref);
    } else if (!text) {
        add_items(show, value);
    } else if (*text &&
               (!text[strspn(text, "0123456789.-")] || trp_names_include("true false", text))) {
        add(show, text);
    } else {
        add_word(show, "\"", text);
        add(show, "\"");
    }
}

static bool is_exec_node(const TrpNode *node) {
    return node->event || node->kind->starts || node->kind->entrances[0];
}

/* Shorter names first, which puts then_2 before then_10. */
static int compare_names(const char *a, const char *b) {
    size_t a_digits = strcspn(a, "0123456789"), a_length = strlen(a), b_length = strlen(b);
    bool are_numbered =
        a[a_digits] && strncmp(a, b, a_digits) == 0 && a_digits == strcspn(b, "0123456789");
    return are_numbered && a_length != b_length ? (a_length > b_length) - (a_length < b_length)
                                                : strcmp(a, b);
}

static int compare_arguments(const void *a, const void *b) {
    const Argument *left = a, *right = b;
    int order = compare_names(left->pin, right->pin);
    return order ? order : !left->wire - !right->wire;
}

typedef TRP_ARRAY(Argument) Arguments;

/* A value under a wire has no effect, and is left out. */
static Arguments arguments_of(Show *show, const TrpNode *node) {
    Arguments all = {0};
    for (const TrpWire *wire = node->wires_in; wire; wire = wire->next_in) {
        if (!trp_is_exec_wire(wire)) {
            (void)trp_checker_push(show->checker, &all, ((Argument){wire->to_pin, wire, NULL}));
        }
    }
    TRP_EACH_ITEM (value, node->written->values) {
        (void)trp_checker_push(show->checker, &all, ((Argument){value->name, NULL, value}));
    }
    if (all.count) {
        qsort(all.items, all.count, sizeof(Argument), compare_arguments);
    }
    uint32_t kept = 0;
    TRP_EACH_ITEM (argument, all) {
        if (!kept || argument->wire || strcmp(all.items[kept - 1].pin, argument->pin) != 0) {
            all.items[kept++] = *argument;
        }
    }
    all.count = kept;
    return all;
}

static void add_node(Show *show, TrpNode *node, int depth, bool is_operand);

static void add_argument(Show *show, const Argument *argument, int depth, bool is_operand) {
    const TrpWire *wire = argument->wire;
    if (!wire) {
        add_value(show, argument->value);
        return;
    }
    TrpNode *source = wire->from;
    bool is_word = !source->wires_in && !source->written->values.count && source->kind->is_word;
    bool stands_alone =
        !is_word && (source->wires_out->next_out || source->is_done || depth == DEEPEST_EXPRESSION);
    bool is_only_output = trp_names_include("result value array length", wire->from_pin);
    if (!is_exec_node(source) && !stands_alone) {
        add_node(show, source, depth + 1, is_operand);
        add_word(show, ".", is_only_output ? NULL : wire->from_pin);
        return;
    }
    add_word(show, "", source->written->id);
    add_word(show, ".", wire->from_pin);
    if (!is_exec_node(source) && !source->is_done) {
        source->is_done = true;
        (void)trp_checker_push(show->checker, &show->named, source);
    }
}

static void add_node(Show *show, TrpNode *node, int depth, bool is_operand) {
    const TrpGraphNode *written = node->written;
    Arguments arguments = arguments_of(show, node);
    const char *symbol = written->of ? NULL : node->kind->symbol;
    bool is_get =
        node->kind->names == TRP_NAMES_READ_VARIABLE && written->name && !written->class_name;
    node->is_done = true;
    if (symbol && arguments.count == 2 && strcmp(arguments.items[0].pin, "a") == 0 &&
        strcmp(arguments.items[1].pin, "b") == 0) {
        add(show, is_operand ? "(" : "");
        add_argument(show, &arguments.items[0], depth, true);
        trp_buffer_format(show->text, " %s ", symbol);
        add_argument(show, &arguments.items[1], depth, true);
        add(show, is_operand ? ")" : "");
        return;
    }
    if (is_get && arguments.count <= 1) {
        TRP_EACH_ITEM (target, arguments) {
            add_argument(show, target, depth, true);
        }
        add_word(show, arguments.count ? "." : "", written->name);
        return;
    }
    add(show, written->type);
    add_word(show, " ", written->class_name);
    add_word(show, written->class_name ? "." : " ", written->name);
    add_word(show, written->name ? " to " : " by ", written->function);
    add_word(show, " of ", written->of);
    TRP_EACH_ITEM (argument, arguments) {
        add_word(show, argument == arguments.items ? "(" : ", ", argument->pin);
        add(show, ": ");
        add_argument(show, argument, depth, false);
    }
    add(show, arguments.count ? ")" : "");
}

static void add_line(Show *show, TrpNode *node, uint32_t indent, const char *after_id) {
    start_line(show, indent);
    add_word(show, "", node->written->id);
    add(show, after_id);
    add_node(show, node, 0, false);
    add(show, "\n");
}

static size_t rank_of(const TrpWire *wire) {
    const TrpNodeKind *kind = wire->from->kind;
    size_t rank = 0;
    while (rank < TRP_COUNT(kind->exits) &&
           !(kind->exits[rank] && strcmp(kind->exits[rank], wire->from_pin) == 0)) {
        rank++;
    }
    return rank == TRP_COUNT(kind->exits) ? 0 : rank + 1; /* a switch's default comes last */
}

/* Backwards, since paths are taken from the end. */
static int compare_paths(const void *a, const void *b) {
    const TrpWire *left = ((const Path *)b)->wire, *right = ((const Path *)a)->wire;
    int order = (rank_of(left) > rank_of(right)) - (rank_of(left) < rank_of(right));
    order = order ? order : compare_names(left->from_pin, right->from_pin);
    return order ? order : strcmp(left->to->written->id, right->to->written->id);
}

static void add_step(Show *show, TrpNode *node, uint32_t indent) {
    uint32_t first = show->paths.count;
    add_line(show, node, indent, ": ");
    for (const TrpWire *wire = node->wires_out; wire; wire = wire->next_out) {
        if (trp_is_exec_wire(wire) && !wire->to->kind->is_reroute) {
            (void)trp_checker_push(show->checker, &show->paths,
                                   ((Path){wire, indent + node->kind->starts}));
        }
    }
    if (show->paths.count > first) {
        qsort(show->paths.items + first, show->paths.count - first, sizeof(Path), compare_paths);
    }
}

/* Whether what follows the node is shown below this wire. */
static bool runs_node(const TrpWire *wire) {
    return strcmp(wire->to_pin, "exec") == 0 ||
           (wire->to->kind->runs_apart && trp_is_exec_wire(wire) &&
            !trp_cancels(wire->to, wire->to_pin));
}

static void add_flow(Show *show, TrpNode *start, uint32_t indent) {
    add_step(show, start, indent);
    while (show->paths.count) {
        Path path = show->paths.items[--show->paths.count];
        const TrpWire *wire = path.wire;
        if (!trp_names_include("then completed", wire->from_pin) || wire->from->kind->has_cases) {
            start_line(show, path.indent + 1);
            add_word(show, "", wire->from_pin);
            add(show, ":\n");
            path.indent += 2;
        }
        bool is_main_entrance = strcmp(wire->to_pin, "exec") == 0;
        bool is_new = runs_node(wire) && !wire->to->is_done;
        if (!is_main_entrance || !is_new) {
            start_line(show, path.indent);
            add_word(show, "go to ", wire->to->written->id);
            add_word(show, ".", is_main_entrance ? NULL : wire->to_pin);
            add(show, "\n");
        }
        if (is_new) {
            add_step(show, wire->to, path.indent);
        }
    }
}

static void add_named_values(Show *show) {
    for (uint32_t i = 0; i < show->named.count; i++) {
        add_line(show, show->named.items[i], 1, " = ");
    }
    show->named.count = 0;
}

static bool is_entered(const TrpNode *node) {
    const TrpWire *wire = node->wires_in;
    while (wire && (!runs_node(wire) || wire->from->kind->is_reroute)) {
        wire = wire->next_in;
    }
    return wire != NULL;
}

/* First the nodes that nothing leads to, and then those that lead only to one another. */
static void add_unused(Show *show) {
    TrpNode *nodes = show->checker->nodes, *end = nodes + show->checker->graph->nodes.count;
    const char *heading = "\n  never run:\n";
    for (int pass = 0; pass < 2; pass++) {
        for (TrpNode *node = nodes; node < end; node++) {
            bool is_led_to = is_exec_node(node) ? is_entered(node) : node->wires_out != NULL;
            if (!node->is_done && !node->kind->is_reroute && (pass || !is_led_to)) {
                add(show, heading);
                heading = "";
                add_flow(show, node, 2);
            }
        }
    }
    add_named_values(show);
}

static void add_variable(Show *show, const TrpVariable *variable) {
    add_word(show, "  var ", variable->name);
    add_word(show, ": ", variable->type);
    if (trp_literal_is_given(&variable->value)) {
        add(show, " = ");
        add_value(show, &variable->value);
    }
    add(show, "\n");
}

static void add_type(Show *show, const TrpDefinition *definition) {
    add(show, definition->is_enum ? "enum" : "struct");
    add_word(show, " ", definition->name);
    add(show, "\n");
    TRP_EACH_ITEM (field, definition->variables) {
        add_variable(show, field);
    }
    TRP_EACH_ITEM (member, definition->members) {
        add_word(show, "  ", member->name);
        add(show, "\n");
    }
}

static void add_graph(Show *show) {
    const TrpGraph *graph = show->checker->graph;
    TrpNode *nodes = show->checker->nodes, *end = nodes + graph->nodes.count;
    add(show, "graph");
    add_word(show, " ", *graph->name ? graph->name : NULL);
    add(show, "\n");
    TRP_EACH_ITEM (local, graph->locals) {
        add_variable(show, local);
    }
    /* Only its wires tell whether a call is pure. */
    for (TrpNode *node = nodes; node < end; node++) {
        for (const TrpWire *wire = node->wires_out; wire; wire = wire->next_out) {
            if (trp_is_exec_wire(wire)) {
                node->event = wire->to->event = node;
            }
        }
    }
    bool is_first = !graph->locals.count;
    for (TrpNode *node = nodes; node < end; node++) {
        if (node->kind->starts && !node->is_done) {
            add(show, is_first ? "" : "\n");
            is_first = false;
            add_flow(show, node, 1);
            add_named_values(show);
        }
    }
    add_unused(show);
}

static void add_routes(Show *show, const TrpDefinition *definition) {
    bool has_any = false;
    TRP_EACH_ITEM (function, definition->functions) {
        if (function->runs_on) {
            add_word(show, "", function->name);
            add_word(show, " runs on ", trp_runs_on_name(function->runs_on));
            add(show, function->unreliable ? ", unreliably\n" : "\n");
            has_any = true;
        }
    }
    add(show, has_any && definition->graphs.count ? "\n" : "");
}

bool trp_graph_write(const TrpDefinition *definition, TrpAllocator allocator, TrpLog log,
                     TrpBuffer *text) {
    bool done = true;
    if (trp_defines_type(definition)) {
        add_type(&(Show){.text = text}, definition);
    }
    add_routes(&(Show){.text = text}, definition);
    TRP_EACH_ITEM (graph, definition->graphs) {
        TrpChecker checker = {.graph = graph};
        trp_checker_open(&checker, allocator, log);
        if (trp_checker_link(&checker) && !checker.failed) {
            trp_buffer_append_text(text, graph == definition->graphs.items ? "" : "\n");
            add_graph(&(Show){.checker = &checker, .text = text});
        }
        done &= !checker.failed;
        trp_checker_close(&checker);
    }
    return done && (!text->failed || trp_out_of_memory(&log));
}
