/* The first look at a graph, which needs no class: its nodes, and which of them wires join. */
#include "graph/compiler/node.h"
#include "tags/dictionary.h"

static void relay(void *user, const TrpDiagnostic *diagnostic) {
    TrpChecker *checker = user;
    TrpNode *node = checker->focus;
    TrpGraphProblem problem = {*diagnostic, node ? node->written->id : NULL, checker->focus_pin};
    TrpLocation *location = &problem.diagnostic.location;
    if (diagnostic->code == TRP_OUT_OF_MEMORY) {
        checker->failed = true;
        checker->ran_out = checker->ran_out || !trp_out_of_memory(&checker->outer_log);
        return;
    }
    if (checker->ran_out || (checker->wants_only_errors && diagnostic->severity != TRP_ERROR)) {
        return; /* it may be only a consequence, or has been said already */
    }
    if (diagnostic->severity == TRP_ERROR) {
        checker->failed = true;
        checker->errors++;
        if (node) {
            node->is_broken = true;
        }
    }
    if (!location->line && checker->graph) {
        *location = node ? node->written->location : checker->graph->location;
    }
    if (checker->collect) {
        checker->collect(checker->user, &problem);
    } else if (node && problem.pin) {
        trp_report(&checker->outer_log, diagnostic->severity, diagnostic->code, *location,
                   "node '%s', pin '%s': %s", problem.node, problem.pin, diagnostic->message);
    } else if (node) {
        trp_report(&checker->outer_log, diagnostic->severity, diagnostic->code, *location,
                   "node '%s': %s", problem.node, diagnostic->message);
    } else {
        trp_report(&checker->outer_log, diagnostic->severity, diagnostic->code, *location, "%s",
                   diagnostic->message);
    }
}

void trp_checker_open(TrpChecker *checker, TrpAllocator allocator, TrpLog log) {
    checker->arena.allocator = allocator;
    checker->scratch = trp_arena_allocator(&checker->arena);
    checker->names.arena.allocator = allocator;
    checker->outer_log = log;
    checker->log = (TrpLog){relay, checker};
    if (checker->registry) {
        trp_registry_lock(checker->registry);
    }
}

void trp_checker_close(TrpChecker *checker) {
    if (checker->registry) {
        trp_registry_unlock(checker->registry);
    }
    trp_names_free(&checker->names);
    trp_arena_free(&checker->arena);
}

const TrpLog *trp_focus(TrpChecker *checker, TrpNode *node, const char *pin) {
    checker->focus = node;
    checker->focus_pin = pin;
    return &checker->log;
}

bool trp_checker_ran_out(TrpChecker *checker) {
    return trp_out_of_memory(&checker->log);
}

const void *trp_checked(TrpChecker *checker, const void *given) {
    checker->ran_out |= !given;
    checker->failed |= !given;
    return given;
}

const char *trp_checker_intern(TrpChecker *checker, const char *text) {
    return trp_checked(checker, trp_intern(checker->registry, text));
}

const TrpType *trp_checker_type(TrpChecker *checker, const char *name, TrpLocation location) {
    const TrpType *type;
    uint32_t errors = checker->errors;
    trp_type_look_up(checker->registry, name, TRP_AS_ERROR(&checker->log, location), &type);
    return checker->errors == errors ? trp_checked(checker, type) : type;
}

const TrpType *trp_array_of(TrpChecker *checker, const TrpType *item) {
    if (item && item->plan_->depth >= TRP_MAX_VALUE_DEPTH) {
        (void)trp_error(&checker->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "an array of %s is past the limit of %d structs and arrays inside one "
                        "another",
                        item->name, TRP_MAX_VALUE_DEPTH);
        return NULL;
    }
    return item ? trp_checked(checker, trp_type_array(checker->registry, item, 0)) : NULL;
}

bool trp_checker_parse(TrpChecker *checker, const TrpType *type, const char *text, void *value,
                       const char *what, TrpLocation location) {
    TrpRegistry *registry = checker->registry;
    TrpParsed parsed = trp_value_parse_to(&checker->log, registry,
                                          (TrpStore){&registry->until_reload, &registry->names},
                                          type, text, value, what, location);
    checker->failed |= parsed == TRP_PARSED_BAD;
    return parsed == TRP_PARSED;
}

void *trp_checker_take(TrpChecker *checker, size_t count, size_t size) {
    void *memory = trp_arena_zeroed(&checker->arena, count, size, TRP_REGISTER_ALIGNMENT);
    return memory || trp_checker_ran_out(checker) ? memory : NULL;
}

void *trp_checker_keep(TrpChecker *checker, size_t size) {
    return checker->collect
               ? trp_checker_take(checker, 1, size)
               : (void *)trp_checked(
                     checker, trp_until_reload(checker->registry, 1, size, TRP_REGISTER_ALIGNMENT));
}

uint64_t trp_checker_key(TrpChecker *checker, const char *name, size_t length) {
    const char *kept = trp_names_add(&checker->names, name, length);
    return kept || trp_checker_ran_out(checker) ? trp_name_number(kept) : 0;
}

static bool is_id(const char *id) {
    bool is_ascii = true;
    for (const char *at = id; *at; at++) {
        is_ascii &= !(*at & 0x80);
    }
    return is_ascii && trp_is_plain_name(id);
}

/* Whether a call node would find a function by that name alone. */
static bool is_function(const TrpChecker *checker, const char *name) {
    const TrpRegistry *registry = checker->registry;
    const char *interned = registry ? trp_interned(registry, name) : NULL;
    return trp_class_function(checker->library, name) || trp_class_function(checker->cls, name) ||
           (interned &&
            (trp_index_at(registry, trp_index_key(TRP_INDEX_STATIC_FUNCTION, 0, interned)) ||
             trp_index_at(registry, trp_index_key(TRP_INDEX_INTERFACE_FUNCTION, 0, interned))));
}

static void report_unknown_type(TrpNode *node) {
    const char *type = node->written->type;
    const TrpChecker *checker = node->checker;
    TrpSuggestion suggestion = {.wanted = type};
    TRP_EACH_NODE_KIND (kind) {
        trp_suggestion_offer(&suggestion, kind->type);
    }
    if (is_function(checker, type)) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is a function; write type=\"call\" name=\"%s\"",
                       type, type);
    } else {
        trp_node_error(node, TRP_BAD_NODE, "there is no node type '%s'%s", type, suggestion.hint);
    }
}

static void add_node(TrpChecker *checker, TrpNode *node, const TrpGraphNode *written) {
    *node = (TrpNode){.checker = checker, .written = written};
    /* The palette's nodes have no ids. */
    uint64_t key = *written->id ? trp_checker_key(checker, written->id, strlen(written->id)) : 0;
    const TrpNode *other = key ? trp_map_pointer(&checker->nodes_by_id, key) : NULL;
    if (other) {
        trp_node_error(node, TRP_DUPLICATE_ID, "that id is also on line %lu; change one of them",
                       (unsigned long)other->written->location.line);
    } else if (key && !trp_map_set_pointer(&checker->scratch, &checker->nodes_by_id, key, node)) {
        trp_checker_ran_out(checker);
    } else if (key && !is_id(written->id)) {
        trp_node_error(node, TRP_BAD_ID, "an id has only ASCII letters, digits, _ and -");
    }
    const TrpNodeKind *kind = trp_node_kind(written->type);
    if (!(node->kind = kind->type ? kind : NULL)) {
        report_unknown_type(node);
    }
}

/* The node of "node.pin", or NULL. */
static TrpNode *split_end(TrpChecker *checker, const char *end, const char **pin) {
    const char *dot = strchr(end, '.');
    *pin = dot ? dot + 1 : NULL;
    uint64_t key = dot ? trp_checker_key(checker, end, (size_t)(dot - end)) : 0;
    return key ? trp_map_pointer(&checker->nodes_by_id, key) : NULL;
}

/* The problem is shown on the wire's other end, if it has one. */
static void report_loose_end(TrpChecker *checker, const char *end, TrpNode *other,
                             const char *other_pin, TrpLocation location) {
    enum { MOST_OFFERS = 1000000 }; /* or a large graph full of mistakes would take its square */
    const TrpLog *log = trp_focus(checker, other, other ? other_pin : NULL);
    int length = (int)strcspn(end, ".");
    if (!end[length]) {
        (void)trp_error(log, TRP_BAD_WIRE, location,
                        "'%s' names no pin; write each end of a wire as node.pin", end);
        return;
    }
    TrpSuggestion suggestion = {.wanted = trp_names_find(&checker->names, end, (size_t)length)};
    for (uint32_t i = 0;
         suggestion.wanted && i < checker->graph->nodes.count && checker->offers < MOST_OFFERS;
         i++, checker->offers++) {
        trp_suggestion_offer(&suggestion, checker->nodes[i].written->id);
    }
    (void)trp_error(log, TRP_BAD_WIRE, location,
                    "the wire names '%s', but there is no node '%.*s'%s", end, length, end,
                    suggestion.hint);
}

bool trp_is_exec_wire(const TrpWire *wire) {
    const TrpNodeKind *kind = wire->to->kind;
    bool is_exec = strcmp(wire->to_pin, "exec") == 0;
    for (size_t i = 0; kind && i < TRP_COUNT(kind->entrances) && kind->entrances[i]; i++) {
        is_exec |= strcmp(wire->to_pin, kind->entrances[i]) == 0;
    }
    return is_exec;
}

bool trp_checker_link(TrpChecker *checker) {
    const TrpGraph *graph = checker->graph;
    checker->nodes = trp_checker_take(checker, graph->nodes.count, sizeof(TrpNode));
    TrpWire *wires = trp_checker_take(checker, graph->wires.count, sizeof(TrpWire));
    if (!checker->nodes || !wires) {
        return false;
    }
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        add_node(checker, &checker->nodes[i], &graph->nodes.items[i]);
    }
    for (uint32_t i = 0; i < graph->wires.count; i++) {
        const TrpGraphWire *written = &graph->wires.items[i];
        TrpWire *wire = &wires[i];
        wire->location = written->location;
        wire->from = split_end(checker, written->from, &wire->from_pin);
        wire->to = split_end(checker, written->to, &wire->to_pin);
        if (!wire->from) {
            report_loose_end(checker, written->from, wire->to, wire->to_pin, wire->location);
        }
        if (!wire->to) {
            report_loose_end(checker, written->to, wire->from, wire->from_pin, wire->location);
        }
    }
    trp_bypass_reroutes(checker, wires);
    for (uint32_t i = graph->wires.count; i--;) {
        TrpWire *wire = &wires[i];
        if (!wire->from || !wire->to) {
            continue;
        }
        wire->next_in = wire->to->wires_in;
        wire->to->wires_in = wire;
        /* A reroute takes its type from this wire, but does not use the value. */
        if (!wire->to->bends_value || trp_is_exec_wire(wire)) {
            wire->next_out = wire->from->wires_out;
            wire->from->wires_out = wire;
        }
    }
    return !checker->ran_out;
}
