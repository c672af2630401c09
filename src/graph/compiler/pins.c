/* Giving a node its pins, and the rules for which types may meet. */
#include "base/number.h"
#include "graph/compiler/node.h"

#include <stdio.h>

static TrpPin *present_pin(const TrpPins *pins, const char *name) {
    TRP_EACH_ITEM (pin, *pins) {
        if (strcmp((*pin)->view.name, name) == 0) {
            return *pin;
        }
    }
    return NULL;
}

static bool is_taken(const TrpNode *node, bool is_output, const char *name) {
    return present_pin(is_output ? &node->exits : &node->entrances, name) ||
           present_pin(is_output ? &node->outputs : &node->inputs, name);
}

static bool was_called(const TrpPin *pin, const char *name) {
    if (!pin->member) {
        return false;
    }
    const char *was = pin->member->was;
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        /* A former name that one of the node's own pins has took an underscore: see free_name. */
        if (strncmp(was, name, length) != 0 || (name[length] && strcmp(name + length, "_") != 0)) {
            continue;
        }
        const char *word = trp_names_add(&pin->node->checker->names, was, length);
        if (word && is_taken(pin->node, pin->view.is_output, word) == (name[length] == '_')) {
            /* A property without a pin, such as a read-only one, may have the name now. */
            return !pin->member->owner || trp_class_property(pin->node->cls, word) == pin->member;
        }
    }
    return false;
}

TrpPin *trp_find_pin(const TrpPins *pins, const char *name) {
    TrpPin *found = present_pin(pins, name);
    for (uint32_t i = 0; !found && i < pins->count; i++) {
        found = was_called(pins->items[i], name) ? pins->items[i] : NULL;
    }
    return found;
}

const TrpLiteral *trp_value_for(const TrpNode *node, const char *pin) {
    TRP_EACH_ITEM (value, node->written->values) {
        if (strcmp(value->name, pin) == 0) {
            return value;
        }
    }
    return NULL;
}

const TrpWire *trp_wire_to(const TrpNode *node, const char *pin) {
    const TrpWire *wire = node->wires_in;
    while (wire && strcmp(wire->to_pin, pin) != 0) {
        wire = wire->next_in;
    }
    return wire;
}

bool trp_is_given(const TrpNode *node, const char *pin) {
    return trp_wire_to(node, pin) || trp_value_for(node, pin);
}

/* A parameter that has the name of one of the node's own pins gets an underscore after it. */
static const char *free_name(TrpNode *node, bool is_output, const char *name) {
    while (name && is_taken(node, is_output, name)) {
        size_t length = strlen(name);
        char *longer = trp_checker_take(node->checker, length + 2, 1);
        if (longer) {
            snprintf(longer, length + 2, "%s_", name);
        }
        name = longer;
    }
    return name;
}

TrpPin *trp_add_pin(TrpNode *node, TrpPins *pins, const char *name, TrpPinKind kind) {
    TrpChecker *checker = node->checker;
    bool is_output = pins == &node->exits || pins == &node->outputs;
    bool is_full = pins->count == TRP_MOST_PINS;
    if (is_full && !node->is_broken) {
        trp_node_error(node, TRP_LIMIT_EXCEEDED, "it has more than %d pins; use several nodes",
                       TRP_MOST_PINS);
    }
    name = is_full ? NULL : free_name(node, is_output, name);
    TrpPin *pin = name ? trp_checker_take(checker, 1, sizeof *pin) : NULL;
    if (!pin || !trp_checker_push(checker, pins, pin)) {
        checker->lost_pin = (TrpPin){.view.name = "", .node = node};
        return &checker->lost_pin;
    }
    pin->view = (TrpPinView){.name = name, .kind = kind, .is_output = is_output};
    pin->node = node;
    pin->number = ++checker->pin_count;
    return pin;
}

TrpPin *trp_add_input(TrpNode *node, const char *name, const TrpType *type) {
    TrpPin *pin = trp_add_pin(node, &node->inputs, name, type ? TRP_PIN_TYPED : TRP_PIN_ANY);
    pin->view.type = type;
    return pin;
}

TrpPin *trp_add_output(TrpNode *node, const char *name, const TrpType *type) {
    TrpPin *pin = trp_add_pin(node, &node->outputs, name, TRP_PIN_TYPED);
    pin->view.type = type;
    return pin;
}

TrpPin *trp_add_member(TrpNode *node, const TrpProperty *member, bool is_output) {
    TrpPin *pin = (is_output ? trp_add_output : trp_add_input)(node, member->name, member->type);
    pin->member = member;
    return pin;
}

void trp_add_members(TrpNode *node, const TrpType *type, bool as_outputs) {
    for (uint32_t i = 0; i < type->count; i++) {
        trp_add_member(node, type->members[i], as_outputs);
    }
}

const TrpType *trp_reference_to(TrpChecker *checker, TrpTypeKind kind, const TrpClass *cls) {
    return cls ? trp_checked(checker, trp_type_referring(checker->registry, kind, cls)) : NULL;
}

const TrpType *trp_given_type(TrpNode *node, const char *pin) {
    TrpChecker *checker = node->checker;
    const TrpWire *wire = trp_wire_to(node, pin);
    const TrpLiteral *value = wire ? NULL : trp_value_for(node, pin);
    const TrpType *type = NULL;
    if (wire && !wire->closes_loop) {
        const TrpPin *source = trp_find_pin(&wire->from->outputs, wire->from_pin);
        type = source ? source->view.type : NULL;
    } else if (value && value->ref) {
        type = trp_reference_to(checker, TRP_TYPE_REF, trp_part_class(checker->parts, value->ref));
    }
    /* Checking the wire or the value says why. */
    node->is_broken |= !type && (wire || (value && value->ref));
    return type;
}

bool trp_type_converts(const TrpType *to, const TrpType *from) {
    bool are_arrays = to->kind == TRP_TYPE_ARRAY && from->kind == TRP_TYPE_ARRAY;
    const TrpType *wanted = are_arrays ? to->item : to, *given = are_arrays ? from->item : from;
    if (trp_type_is_number(wanted) && trp_type_is_number(given)) {
        return trp_type_is_integer(given) || !trp_type_is_integer(wanted);
    }
    return trp_type_accepts(to, from) ||
           (to->cls && to->kind == from->kind && trp_class_is_a(from->cls, to->cls));
}

bool trp_pin_takes(const TrpPinView *pin, const TrpType *type) {
    TrpTypeKind kind = type->kind;
    if (pin->takes_class && (kind == TRP_TYPE_CLASS || kind == TRP_TYPE_REF)) {
        return pin->kind != TRP_PIN_TYPED || !pin->type ||
               trp_class_is_a(type->cls, pin->type->cls);
    }
    switch (pin->kind) {
    case TRP_PIN_TYPED:
        return !pin->type || trp_type_converts(pin->type, type);
    case TRP_PIN_ANY:
        return true;
    case TRP_PIN_NUMBER:
        return trp_type_is_number(type);
    case TRP_PIN_ARITHMETIC:
        return trp_type_is_number(type) ||
               (kind == TRP_TYPE_VECTOR && !trp_type_is(type, TRP_ROTATION));
    case TRP_PIN_TEXT:
        return trp_type_has_text(type);
    case TRP_PIN_CASE:
        return trp_type_is(type, TRP_DISCRETE);
    case TRP_PIN_REFERENCE:
        return kind == TRP_TYPE_REF;
    case TRP_PIN_CLASS:
        return kind == TRP_TYPE_CLASS;
    case TRP_PIN_ARRAY:
        return trp_type_has_items(type) && kind != TRP_TYPE_EVENT && kind != TRP_TYPE_MAP;
    case TRP_PIN_MAP:
        return kind == TRP_TYPE_MAP;
    case TRP_PIN_COMPOUND:
        return kind == TRP_TYPE_STRUCT || kind == TRP_TYPE_VECTOR;
    default:
        return false;
    }
}

bool trp_graph_can_wire(const TrpPinView *from, const TrpPinView *to) {
    if (!from->is_output || to->is_output || to->kind == TRP_PIN_UNWIRED) {
        return false;
    }
    if (from->kind == TRP_PIN_EXEC || to->kind == TRP_PIN_EXEC) {
        return from->kind == to->kind;
    }
    return !from->type || trp_pin_takes(to, from->type);
}

void trp_report_mismatch(const TrpPin *pin, const TrpType *type, TrpLocation location) {
    static const char *const takes[] = {
        [TRP_PIN_NUMBER] = "a number",
        [TRP_PIN_ARITHMETIC] = "a number or a vector",
        [TRP_PIN_TEXT] = "text, or a value that can be written as text",
        [TRP_PIN_CASE] = "an integer, string, enum, tag or class",
        [TRP_PIN_REFERENCE] = "a reference",
        [TRP_PIN_CLASS] = "a class",
        [TRP_PIN_ARRAY] = "an array",
        [TRP_PIN_MAP] = "a map",
        [TRP_PIN_COMPOUND] = "a struct or a vector",
        [TRP_PIN_UNWIRED] = "only a <set>",
    };
    const TrpType *wanted = pin->view.type;
    bool is_typed = wanted && (!takes[pin->view.kind] || trp_pin_takes(&pin->view, type));
    const char *advice = "wire something else";
    if (is_typed && wanted->cls && wanted->kind == type->kind) {
        advice = "cast it first";
    } else if (is_typed && trp_type_is_integer(wanted) && type->kind == TRP_TYPE_FLOAT) {
        advice = "call round, floor or ceil first";
    } else if ((pin->view.kind == TRP_PIN_TEXT || wanted == pin->node->checker->types.string) &&
               trp_type_is(type, TRP_HAS_TEXT_ | TRP_REFERS)) {
        advice = "put a to_string node between them";
    }
    trp_pin_error(pin->node, pin->view.name, TRP_BAD_WIRE, location, "it takes %s, not %s; %s",
                  is_typed ? wanted->name : takes[pin->view.kind], type->name, advice);
}

/* A wire that does not fit leaves the pin without a type, and is reported with the other wires. */
TrpPin *trp_add_generic(TrpNode *node, const char *name, TrpPinKind kind) {
    const TrpType *type = trp_given_type(node, name);
    TrpPin *pin = trp_add_pin(node, &node->inputs, name, kind);
    if (type && trp_pin_takes(&pin->view, type)) {
        pin->view.type = type;
    } else if (type) {
        node->is_broken = true;
    }
    return pin;
}

/* One plus the number after the prefix, or 0. */
static uint64_t count_up_to(const char *name, const char *prefix) {
    size_t length = strlen(prefix);
    uint64_t number = 0;
    const char *end =
        strncmp(name, prefix, length) == 0 ? trp_uint_read(name + length, &number) : NULL;
    return end && !*end && number < TRP_MOST_PINS - 1 ? number + 1 : 0;
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

void trp_add_numbered(TrpNode *node, TrpPins *pins, const char *prefix, TrpPinKind kind) {
    bool are_exits = kind == TRP_PIN_EXEC;
    uint64_t count = 0;
    for (const TrpWire *wire = are_exits ? node->wires_out : node->wires_in; wire;
         wire = are_exits ? wire->next_out : wire->next_in) {
        count = larger(count, count_up_to(are_exits ? wire->from_pin : wire->to_pin, prefix));
    }
    TRP_EACH_ITEM (value, node->written->values) {
        count = larger(count, count_up_to(value->name, prefix));
    }
    size_t size = strlen(prefix) + TRP_NUMBER_TEXT_SIZE;
    char *name;
    for (uint64_t i = 0; i <= count && (name = trp_checker_take(node->checker, size, 1)); i++) {
        snprintf(name, size, "%s%u", prefix, (unsigned)i);
        TrpPin *pin =
            are_exits ? trp_add_pin(node, pins, name, kind) : trp_add_generic(node, name, kind);
        pin->view.is_spare = i == count;
    }
}
