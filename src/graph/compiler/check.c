/* Type-checking a graph: each node gets its pins, and then wires and values are held to them. */
#include "definition/literal.h"
#include "definition/parameter_defaults.h"
#include "graph/compiler/node.h"
#include "reflect/built_in_names.h"

enum { LONGEST_LIST = 300 /* bytes of names in a message */ };

static bool find_common_types(TrpChecker *checker) {
    TrpRegistry *registry = checker->registry;
    checker->library = trp_checked(checker, trp_graph_library(registry));
#define TYPE(T) trp_checked(checker, trp_type(T, registry))
    checker->types =
        (TrpCommonTypes){TYPE(bool),    TYPE(int32_t),      TYPE(float),       TYPE(TrpString),
                         TYPE(TrpVec3), TYPE(TrpObjectRef), TYPE(TrpActorRef), TYPE(uint32_t),
                         TYPE(int64_t), TYPE(uint64_t),     TYPE(double)};
#undef TYPE
    return !checker->ran_out;
}

/* ---- Values ---- */

static void read_part(TrpChecker *checker, TrpPin *pin) {
    const TrpLiteral *value = pin->value;
    const TrpType *type =
        trp_reference_to(checker, TRP_TYPE_REF, trp_part_class(checker->parts, value->ref));
    if (!type) {
        (void)trp_error(&checker->log, TRP_UNKNOWN_ADDRESS, value->location,
                        "%s has no part '%s'; give the id of one of its components or children",
                        checker->cls->name, value->ref);
    } else if (pin->view.type ? !trp_type_converts(pin->view.type, type)
                              : !trp_pin_takes(&pin->view, type)) {
        (void)trp_error(&checker->log, TRP_WRONG_CLASS, value->location,
                        "'%s' is of class %s, which does not fit here", value->ref,
                        type->cls->name);
    }
}

/* An input of a `make` node starts as its struct's default for that field. */
static bool start_value(TrpStore store, const TrpPin *pin, void *zeroed) {
    const char *defaults = pin->member && pin->node->kind->makes_of && pin->node->type
                               ? pin->node->type->plan_->declaration.defaults
                               : NULL;
    return defaults
               ? trp_value_assign(store, pin->view.type, zeroed, defaults + pin->member->offset)
               : trp_value_start_in(store, pin->view.type, zeroed);
}

/* Gives an unwired input or a local variable its literal. */
static void read_value(TrpChecker *checker, TrpPin *pin) {
    const TrpLiteral *value = pin->value ? pin->value : pin->preset;
    const TrpType *type = pin->view.type;
    TrpRegistry *registry = checker->registry;
    trp_focus(checker, pin->node, pin->view.name);
    if (pin->value && pin->value->ref) {
        read_part(checker, pin);
        return;
    }
    void *literal = type ? trp_checker_keep(checker, type->size) : NULL;
    pin->literal = literal;
    TrpStore store = {&registry->until_reload, &registry->names};
    if (!literal || !(start_value(store, pin, literal) || trp_checker_ran_out(checker)) || !value) {
        return;
    }
    if (value->text && (*value->text || type->kind != TRP_TYPE_REF)) {
        trp_checker_parse(checker, type, value->text, literal, pin->view.name, value->location);
    } else if (!value->text && (value->items.count || pin->node)) {
        /* An input that is set to nothing is an empty array or struct. */
        TrpLiteralReader reader = {
            registry, {&registry->until_reload, &registry->names}, .log = &checker->log};
        checker->failed |= !trp_literal_read(&reader, value, type, literal, pin->view.name);
    }
}

static void add_local(TrpChecker *checker, const TrpVariable *local) {
    const char *name = local->name;
    TrpLocation location = local->location;
    const TrpLog *log = trp_focus(checker, NULL, NULL);
    uint64_t key = trp_checker_key(checker, name, strlen(name));
    TrpPin *pin = key ? trp_checker_take(checker, 1, sizeof *pin) : NULL;
    if (!pin) {
        return;
    }
    if (trp_map_find(&checker->locals_by_name, key) ||
        trp_property_name_is_taken(checker->cls, name)) {
        (void)trp_error(log, TRP_DUPLICATE_NAME, location,
                        "there is already a variable '%s'; choose another name", name);
    } else if (!trp_is_plain_name(name)) {
        (void)trp_error(log, TRP_BAD_DECLARATION, location,
                        "'%s' cannot be a name; use letters, digits, _ and -", name);
    } else if (trp_map_set_pointer(&checker->scratch, &checker->locals_by_name, key, pin) ||
               trp_checker_ran_out(checker)) {
        const TrpType *type = trp_checker_type(checker, local->type, location);
        *pin = (TrpPin){
            .view = {name, type, .kind = TRP_PIN_TYPED}, .value = &local->value, .was = local->was};
        read_value(checker, pin);
    }
}

/* Once every local variable has its present name, which a former one never hides. */
static void add_former_names(TrpChecker *checker, const TrpVariable *local) {
    const char *was = local->was, *name = local->name;
    void *pin = was ? trp_map_pointer(&checker->locals_by_name,
                                      trp_checker_key(checker, name, strlen(name)))
                    : NULL;
    for (size_t length; pin && (length = trp_next_word(&was)) != 0; was += length) {
        uint64_t key = trp_checker_key(checker, was, length);
        const char *word = trp_names_find(&checker->registry->names, was, length);
        if (key && !trp_map_find(&checker->locals_by_name, key) &&
            !trp_class_member(checker->cls, TRP_INDEX_PROPERTY, word) &&
            !trp_map_set_pointer(&checker->scratch, &checker->locals_by_name, key, pin)) {
            trp_checker_ran_out(checker);
        }
    }
}

static void note_former_pin(const TrpPin *pin, const char *name, TrpLocation location) {
    if (pin && pin->member && strcmp(pin->view.name, name) != 0) {
        trp_note(trp_focus(pin->node->checker, pin->node, pin->view.name), TRP_RENAMED, location,
                 "'%s' is now called '%s'", name, pin->view.name);
    }
}

static void report_unknown_pin(TrpNode *node, const char *name, bool is_output,
                               TrpLocation location) {
    const TrpPins *sorts[] = {is_output ? &node->exits : &node->entrances,
                              is_output ? &node->outputs : &node->inputs};
    TrpBuffer known = {.allocator = node->checker->scratch};
    for (size_t i = 0; i < TRP_COUNT(sorts); i++) {
        for (uint32_t j = 0; j < sorts[i]->count && known.length < LONGEST_LIST; j++) {
            const TrpPin *pin = sorts[i]->items[j];
            if (!pin->is_made_up) {
                trp_buffer_format(&known, "%s%s", known.length ? ", " : "", pin->view.name);
            }
        }
    }
    trp_pin_error(node, name, TRP_BAD_WIRE, location, "this %s node has no such %s; it has %s",
                  node->written->type, is_output ? "output" : "input",
                  known.length ? known.data : "none");
}

static void check_values(TrpNode *node) {
    TRP_EACH_ITEM (value, node->written->values) {
        TrpPin *pin = trp_find_pin(&node->inputs, value->name);
        note_former_pin(pin, value->name, value->location);
        if (pin && pin->value) {
            trp_pin_error(node, value->name, TRP_DUPLICATE_SET, value->location,
                          "it is also set on line %lu; remove one of them",
                          (unsigned long)pin->value->location.line);
        } else if (pin) {
            pin->value = value;
        } else if (!node->is_broken) {
            report_unknown_pin(node, value->name, false, value->location);
        }
    }
    TRP_EACH_ITEM (each, node->inputs) {
        TrpPin *pin = *each;
        const TrpType *type = pin->view.type;
        if (pin->link || pin->view.is_spare) {
            continue;
        }
        /* A default in a file was checked where it is written. */
        node->checker->wants_only_errors = !pin->value && pin->preset && pin->preset->location.line;
        read_value(node->checker, pin);
        node->checker->wants_only_errors = false;
        if (!type && !node->is_broken) {
            trp_pin_error(node, pin->view.name, TRP_BAD_WIRE, node->written->location,
                          "it needs a wire, from which it takes its type");
        } else if (type && pin->is_target && !pin->value && !node->is_broken &&
                   !trp_class_is_a(node->checker->cls, type->cls) && !trp_is_own_actor(pin)) {
            trp_pin_error(node, pin->view.name, TRP_BAD_WIRE, node->written->location,
                          "%s is not a kind of %s, so this needs a wire", node->checker->cls->name,
                          type->cls->name);
        } else if (pin->is_target && !pin->value && !pin->view.takes_class) {
            trp_require_own_object(node);
        }
    }
}

/* A call that was already waiting when a patch added a parameter gives it its default. */
static void read_parameter_defaults(TrpNode *node) {
    const TrpType *parameters = node->function ? node->function->parameters : NULL;
    for (uint32_t i = 0; parameters && i < parameters->count && i < node->outputs.count; i++) {
        TrpPin *pin = node->outputs.items[i];
        if (pin->member == parameters->members[i]) {
            pin->preset = node->property ? trp_dispatcher_default(node->property, i)
                                         : trp_parameter_default(node->function, i);
            node->checker->wants_only_errors = true;
            read_value(node->checker, pin);
            node->checker->wants_only_errors = false;
        }
    }
}

/* ---- Nodes ---- */

static void check_return(TrpNode *node) {
    if (node->kind && node->kind->returns && !node->event && trp_is_given(node, "result")) {
        trp_warning(trp_focus(node->checker, node, NULL), TRP_BAD_WIRE, node->written->location,
                    "no event leads here, so its result is never given; wire its exec pin, even "
                    "in a pure function");
    }
}

static void read_attributes(TrpNode *node) {
    const TrpGraphNode *written = node->written;
    TrpRegistry *registry = node->checker->registry;
    if (node->kind->names && !written->name) {
        trp_node_error(node, TRP_BAD_NODE, "this %s node needs a name", written->type);
    }
    if (node->kind->classes && node->kind->classes != TRP_FOR_SPAWNING && !written->class_name) {
        trp_node_error(node, TRP_BAD_NODE, "this %s node needs a class", written->type);
    }
    node->cls = written->class_name ? trp_class_find(registry, written->class_name) : NULL;
    if (node->kind->makes_of && !written->of && (written->class_name || written->name)) {
        trp_report(trp_focus(node->checker, node, NULL),
                   written->class_name && !node->cls ? TRP_ERROR : TRP_WARNING, TRP_BAD_NODE,
                   written->location, "a %s node takes its type from `of`; write of=\"%s\"",
                   written->type, written->class_name ? written->class_name : written->name);
    } else if (written->class_name && !node->cls) {
        TrpSuggestion suggestion = trp_suggest_class(registry, written->class_name);
        trp_node_error(node, TRP_UNKNOWN_CLASS, "there is no class '%s'%s", written->class_name,
                       suggestion.hint);
    }
    if (written->class_name && node->cls && strcmp(node->cls->name, written->class_name) != 0) {
        trp_note(&node->checker->log, TRP_RENAMED, written->location,
                 "the class '%s' is now called '%s'", written->class_name, node->cls->name);
    }
    if (written->of) {
        node->type = trp_checker_type(node->checker, written->of, written->location);
    }
}

static void shape_node(TrpNode *node) {
    const TrpNodeKind *kind = node->kind;
    if (!kind || node->checker->ran_out) {
        return;
    }
    trp_focus(node->checker, node, NULL);
    for (size_t i = 0; i < TRP_COUNT(kind->entrances) && kind->entrances[i]; i++) {
        trp_add_pin(node, &node->entrances, kind->entrances[i], TRP_PIN_EXEC);
    }
    for (size_t i = 0; i < TRP_COUNT(kind->exits) && kind->exits[i]; i++) {
        trp_add_pin(node, &node->exits, kind->exits[i], TRP_PIN_EXEC);
    }
    node->changes_world = kind->changes_world;
    read_attributes(node);
    if (kind->shape) {
        kind->shape(node);
    }
    if (kind->has_state || kind->has_listener) {
        trp_require_own_object(node);
    }
}

static void report_loop(const TrpNodes *stack, const TrpWire *wire) {

    TrpBuffer loop = {.allocator = wire->to->checker->scratch};
    for (uint32_t i = stack->count; i-- && loop.length < LONGEST_LIST;) {
        trp_buffer_format(&loop, " -> %s", stack->items[i]->written->id);
        if (stack->items[i] == wire->from) {
            break;
        }
    }
    trp_pin_error(wire->to, wire->to_pin, TRP_CYCLE, wire->location,
                  "its value depends on itself: %s%s; break the loop with a variable",
                  wire->from->written->id, trp_buffer_text(&loop));
}

/* Walks back along the wires that `follows` picks, depth first. `finish`, if any, meets each node
 * after those that it depends on. A loop of such wires is reported, unless `may_loop`. */
static void walk_back(TrpChecker *checker, bool (*follows)(const TrpWire *wire),
                      void (*finish)(TrpNode *node), bool may_loop) {
    uint32_t visit = ++checker->visits;
    TrpNodes stack = {0};
    for (uint32_t i = 0; i < checker->graph->nodes.count; i++) {
        TrpNode *next = &checker->nodes[i];
        do {
            if (next && next->visit != visit) {
                next->visit = visit;
                next->is_open = true;
                next->next_wire = next->wires_in;
                if (!trp_checker_push(checker, &stack, next)) {
                    return;
                }
            }
            TrpNode *node = stack.count ? stack.items[stack.count - 1] : NULL;
            TrpWire *wire = node ? (TrpWire *)node->next_wire : NULL;
            next = wire && !wire->closes_loop && follows(wire) ? wire->from : NULL;
            if (next && next->is_open && !may_loop) {
                wire->closes_loop = true;
                report_loop(&stack, wire);
            }
            if (wire) {
                node->next_wire = wire->next_in;
            } else if (node) {
                node->is_open = false;
                stack.count--;
                if (finish) {
                    finish(node);
                }
            }
        } while (stack.count);
    }
}

static void note_events(TrpChecker *checker) {
    TrpNodes stack = {0};
    for (uint32_t i = 0; i < checker->graph->nodes.count; i++) {
        const TrpNode *event = &checker->nodes[i];
        const TrpNode *node = event->kind && event->kind->starts ? event : NULL;
        for (; node; node = stack.count ? stack.items[--stack.count] : NULL) {
            for (const TrpWire *wire = node->wires_out; wire; wire = wire->next_out) {
                if (!wire->to->event && trp_is_exec_wire(wire) &&
                    !trp_cancels(wire->to, wire->to_pin)) {
                    wire->to->event = event;
                    (void)trp_checker_push(checker, &stack, wire->to);
                }
            }
        }
    }
}

static bool always_decides(const TrpWire *wire) {
    const char *deciding = wire->to->kind ? wire->to->kind->deciding : NULL;
    return deciding && !trp_is_exec_wire(wire) &&
           (*deciding == '*' || strcmp(deciding, wire->to_pin) == 0);
}

static bool may_decide(const TrpWire *wire) {
    const TrpNodeKind *kind = wire->to->kind;
    return always_decides(wire) ||
           (kind && kind->widens && !trp_is_exec_wire(wire) && kind->widens(wire->to));
}

static void note_loops(TrpNode *node) {
    for (const TrpWire *wire = node->wires_in; wire; wire = wire->next_in) {
        const TrpNode *from = wire->from;
        node->follows_loop |=
            (from == node || from->is_open || from->follows_loop) && may_decide(wire);
    }
}

static bool decides_pins(const TrpWire *wire) {
    return wire->to->follows_loop ? always_decides(wire) : may_decide(wire);
}

static bool feeds_pure_node(const TrpWire *wire) {
    return wire->to->kind && trp_node_is_pure(wire->to);
}

/* ---- Wires ---- */

static TrpPin *find_either(const TrpPins *exec, const TrpPins *values, const char *name) {
    TrpPin *pin = trp_find_pin(exec, name);
    return pin ? pin : trp_find_pin(values, name);
}

/* An editor must be able to draw the wire, so a pin that is missing is made up. */
static void add_missing_pin(TrpNode *node, const char *name, bool is_output, const TrpPin *other,
                            TrpLocation location, bool is_explained) {
    if (!is_explained) {
        report_unknown_pin(node, name, is_output, location);
    }
    if (other ? other->view.kind == TRP_PIN_EXEC : strcmp(name, is_output ? "then" : "exec") == 0) {
        trp_add_pin(node, is_output ? &node->exits : &node->entrances, name, TRP_PIN_EXEC)
            ->is_made_up = true;
    } else {
        (is_output ? trp_add_output : trp_add_input)(node, name, NULL)->is_made_up = true;
    }
}

static void join(const TrpWire *wire, TrpPin *from, TrpPin *to) {
    bool is_exec = to->view.kind == TRP_PIN_EXEC;
    TrpPin *single = is_exec ? from : to;
    const TrpType *type = from->view.type;
    if (is_exec != (from->view.kind == TRP_PIN_EXEC)) {
        trp_pin_error(wire->to, wire->to_pin, TRP_BAD_WIRE, wire->location,
                      "it takes %s, and '%s.%s' gives %s; exec pins go only with exec pins",
                      is_exec ? "a flow" : "a value", wire->from->written->id, wire->from_pin,
                      is_exec ? "a value" : "a flow");
        return;
    }
    if (single->link) {
        trp_pin_error(single->node, single->view.name, TRP_BAD_WIRE, wire->location,
                      "it has a wire already, on line %lu; %s",
                      (unsigned long)single->wire->location.line,
                      is_exec ? "use a sequence to run several nodes" : "an input takes only one");
        return;
    }
    single->link = is_exec ? to : from;
    single->wire = wire;
    from->is_read = true;
    if (type && !(trp_pin_takes(&to->view, type) &&
                  (!to->view.type || trp_type_converts(to->view.type, type)))) {
        trp_report_mismatch(to, type, wire->location);
    }
}

static void check_wire(const TrpWire *wire, const bool *was_broken) {
    TrpNode *source = wire->from, *sink = wire->to;
    const TrpNode *nodes = sink->checker->nodes;
    TrpPin *from = find_either(&source->exits, &source->outputs, wire->from_pin);
    TrpPin *to = find_either(&sink->entrances, &sink->inputs, wire->to_pin);
    note_former_pin(from, wire->from_pin, wire->location);
    note_former_pin(to, wire->to_pin, wire->location);
    if (!from) {
        add_missing_pin(source, wire->from_pin, true, to, wire->location,
                        was_broken[source - nodes]);
    }
    if (!to) {
        add_missing_pin(sink, wire->to_pin, false, from, wire->location, was_broken[sink - nodes]);
    }
    if (from && to) {
        join(wire, from, to);
    } else {
        sink->is_broken = true;
    }
}

bool trp_checker_check(TrpChecker *checker) {
    uint32_t count = checker->graph->nodes.count;
    bool *was_broken = trp_checker_take(checker, count, sizeof(bool));
    if (!was_broken || !find_common_types(checker) || !trp_checker_link(checker)) {
        return false;
    }
    TRP_EACH_ITEM (local, checker->graph->locals) {
        add_local(checker, local);
    }
    TRP_EACH_ITEM (local, checker->graph->locals) {
        add_former_names(checker, local);
    }
    note_events(checker);
    walk_back(checker, may_decide, note_loops, true);
    walk_back(checker, decides_pins, shape_node, false);
    for (uint32_t i = 0; i < count; i++) {
        was_broken[i] = checker->nodes[i].is_broken;
    }
    for (uint32_t i = 0; i < count && !checker->ran_out; i++) {
        for (const TrpWire *wire = checker->nodes[i].wires_in; wire; wire = wire->next_in) {
            check_wire(wire, was_broken);
        }
    }
    for (uint32_t i = 0; i < count && !checker->ran_out; i++) {
        check_values(&checker->nodes[i]);
        read_parameter_defaults(&checker->nodes[i]);
    }
    walk_back(checker, feeds_pure_node, NULL, false);
    /* A node that is broken without a word of its own always has a cause that was reported, but
     * code must never be made from one. */
    for (uint32_t i = 0; i < count && !checker->failed; i++) {
        if (checker->nodes[i].is_broken) {
            trp_node_error(&checker->nodes[i], TRP_BAD_WIRE,
                           "one of its wires or values does not fit");
        }
        check_return(&checker->nodes[i]);
    }
    return !checker->failed;
}
