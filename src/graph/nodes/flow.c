/* Nodes that steer the flow: events, branches, sequences, switches, gates and loops. */
#include "graph/compiler/emit.h"

static TrpPin *first_exit(const TrpNode *node) {
    return node->exits.items[0];
}

/* ---- Events ---- */

static void report_unknown_event(TrpNode *node) {
    const TrpClass *cls = node->checker->cls;
    const char *name = node->written->name;
    const TrpFunction *function = trp_class_function(cls, name);
    if (function) {
        trp_node_error(node, TRP_BAD_NODE, "%s's '%s' is not overridable", function->owner->name,
                       name);
        return;
    }
    TrpSuggestion suggestion = {.wanted = name};
    const TrpHookEvent *hook;
    for (size_t i = 0; (hook = trp_hook_event_at(i)) != NULL; i++) {
        trp_suggestion_offer(&suggestion, hook->name);
    }
    trp_suggestion_offer(&suggestion, TRP_INIT_STATE_EVENT);
    TRP_EACH_ITEM (implementation, cls->implementations) {
        TRP_EACH_ITEM (each, implementation->owner->functions) {
            trp_suggestion_offer(&suggestion, (*each)->name);
        }
    }
    trp_node_error(node, TRP_UNKNOWN_FUNCTION, "%s has no event '%s'%s", cls->name, name,
                   *suggestion.hint ? suggestion.hint
                                    : "; declare it with <event>, <function> or <implements>");
}

static void shape_event(TrpNode *node) {
    TrpRegistry *registry = node->checker->registry;
    const char *name = node->written->name;
    TrpEvent event = name ? trp_event_named(node->checker->cls, name) : (TrpEvent){0};
    TrpFunction unborn;
    node->function = event.function;
    if (event.hook && trp_is_data_class(node->checker)) {
        trp_warning(trp_focus(node->checker, node, NULL), TRP_BAD_NODE, node->written->location,
                    "%s is neither an actor nor a component, so '%s' never comes",
                    node->checker->cls->name, name);
    }
    if (event.function) {
        trp_note_node_name(node, event.function->owner->name, name, event.function->name);
        trp_add_members(node, event.function->parameters, true);
    } else if (event.hook && event.hook->members) {
        const TrpType *members =
            trp_checked(node->checker, trp_type_(registry, event.hook->members));
        if (members) {
            trp_add_members(node, members, true);
        }
    } else if (event.hook && event.hook->parameter) {
        trp_add_output(node, event.hook->parameter,
                       trp_checker_type(node->checker, event.hook->type, TRP_NOWHERE));
    } else if (name && trp_is_new_init_state_event(node->checker->cls, name)) {
        if (trp_checked(node->checker,
                        trp_lay_out_init_state_event(registry, &unborn) ? &unborn : NULL)) {
            trp_add_members(node, unborn.parameters, true);
        }
    } else if (name && !event.hook) {
        report_unknown_event(node);
    }
}

static bool starts_as_zero(const TrpPin *local) {
    return local->literal && trp_bytes_are_zero(local->literal, local->view.type->size);
}

static TrpPin *emit_event(TrpEmitter *emitter, TrpNode *node) {
    TRP_EACH_ITEM (each, node->outputs) {
        const TrpPin *pin = *each;
        const TrpType *type = pin->view.type;
        trp_emit_copy(emitter, TRP_OP_ARGUMENT_1, type, pin->kept,
                      pin->member ? (int32_t)pin->member->offset : 0, 0);
        if (type->plan_->has_storage) {
            trp_emit_service(emitter, (TrpService){.run = trp_service_own, .type = type}, pin->kept,
                             0, 0);
        }
    }
    TRP_EACH_ITEM (each, emitter->locals) {
        if (!starts_as_zero(*each)) {
            trp_keep(emitter, (*each)->kept, trp_unwired_operand(emitter, *each));
        }
    }
    return first_exit(node);
}

static void shape_return(TrpNode *node) {
    const char *name = node->event ? node->event->written->name : NULL;
    const TrpFunction *function = name ? trp_event_named(node->checker->cls, name).function : NULL;
    if (function && function->result) {
        trp_add_input(node, "result", function->result);
    } else if (!function && !(name && trp_event_named(node->checker->cls, name).hook)) {
        /* Until an event leads here, it may give anything. */
        TrpPin *result = trp_add_generic(node, "result", TRP_PIN_ANY);
        result->view.is_spare = !trp_is_given(node, "result");
        trp_unify_inputs(node, 0);
    }
}

static TrpPin *emit_return(TrpEmitter *emitter, TrpNode *node) {
    const TrpFunction *function = emitter->body->function;
    const TrpType *result = function ? function->result : NULL;
    if (result != (node->inputs.count ? node->inputs.items[0]->view.type : NULL)) {
        trp_node_error(node, TRP_BAD_NODE,
                       "'%s' and '%s' give different results, so they cannot share it",
                       emitter->body->event, node->event->written->name);
        return NULL;
    }
    trp_emit_return(emitter, result ? &node->inputs.items[0]->operand : NULL);
    return NULL;
}

/* ---- Choosing ---- */

static void shape_condition(TrpNode *node) {
    trp_add_input(node, "condition", node->checker->types.boolean);
}

static TrpPin *emit_branch(TrpEmitter *emitter, TrpNode *node) {
    trp_branch(emitter, trp_emit_unless(emitter, trp_input(node, 0)), node->exits.items[1]);
    return first_exit(node);
}

static void shape_sequence(TrpNode *node) {
    trp_add_numbered(node, &node->exits, "then_", TRP_PIN_EXEC);
}

/* The last output that has a wire is not inside the sequence, as nothing is left to come back to.
 */
static TrpPin *enter_next_output(TrpEmitter *emitter, const TrpNode *node, const TrpPin *after) {
    TrpPin *next = NULL;
    TRP_EACH_ITEM (exit, node->exits) {
        if (next && (*exit)->link) {
            return trp_enter(emitter, next);
        }
        next = !after && (*exit)->link ? *exit : next;
        after = *exit == after ? NULL : after;
    }
    return next;
}

static TrpPin *emit_sequence(TrpEmitter *emitter, TrpNode *node) {
    return enter_next_output(emitter, node, NULL);
}

static TrpPin *resume_sequence(TrpEmitter *emitter, const TrpScope *scope) {
    return enter_next_output(emitter, scope->exit->node, scope->exit);
}

/* A case's output is named by its value. */
static void add_case(TrpNode *node, const TrpType *type, const char *name, TrpLocation location) {
    TrpChecker *checker = node->checker;
    TrpPin *pin = trp_add_pin(node, &node->exits, name, TRP_PIN_EXEC);
    void *literal = type ? trp_checker_keep(checker, type->size) : NULL;
    trp_focus(checker, node, name);
    bool parsed = literal && trp_checker_parse(checker, type, name, literal, "value", location);
    for (uint32_t i = 0; parsed && i < node->exits.count; i++) {
        const TrpPin *other = node->exits.items[i];
        if (other->literal && other->is_read && trp_value_equal(type, other->literal, literal)) {
            trp_pin_error(node, name, TRP_BAD_WIRE, location, "it is the same case as '%s'",
                          other->view.name);
        }
    }
    pin->literal = parsed ? literal : NULL;
    pin->is_read = true;
}

static void shape_switch(TrpNode *node) {
    const TrpType *type = trp_add_generic(node, "value", TRP_PIN_CASE)->view.type;
    for (const TrpWire *wire = node->wires_out; wire && node->exits.count < TRP_MOST_PINS;
         wire = wire->next_out) {
        if (!trp_find_pin(&node->exits, wire->from_pin)) {
            add_case(node, type, wire->from_pin, wire->location);
        }
    }
    for (uint32_t i = 0; type && type->kind == TRP_TYPE_ENUM && i < type->count; i++) {
        const char *name = type->enumerators[i].name;
        if (!trp_find_pin(&node->exits, name) && node->exits.count < TRP_MOST_PINS) {
            trp_add_pin(node, &node->exits, name, TRP_PIN_EXEC)->view.is_spare = true;
        }
    }
}

static TrpPin *emit_switch(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand value = trp_input(node, 0);
    value = (TrpOperand){.type = value.type, .at = trp_register_of(emitter, value)};
    TRP_EACH_ITEM (exit, node->exits) {
        if ((*exit)->literal) {
            TrpOperand wanted = {.type = value.type, .constant = (*exit)->literal};
            TrpOperand differs = trp_emit_comparison(emitter, TRP_OP_NOT_EQUAL_INT, value, wanted);
            trp_branch(emitter, trp_emit_unless(emitter, differs), *exit);
        }
    }
    return first_exit(node);
}

/* ---- Nodes that remember, each in a bool property of the object that starts as false ---- */

const TrpProperty *trp_require_state(TrpNode *node) {
    TrpChecker *checker = node->checker;
    node->property = trp_state_of(checker->cls, checker->graph, node->written);
    if (!node->property) {
        trp_node_error(node, TRP_BAD_NODE, "%s was declared without this node's state",
                       checker->cls->name);
    }
    return node->property;
}

static TrpOperand load_state(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand state = trp_new_operand(emitter, emitter->checker->types.boolean);
    if (trp_require_state(node)) {
        trp_emit_copy(emitter, TRP_OP_GET_OWN_1, state.type, state.at, 0,
                      (int32_t)node->property->offset);
    }
    return state;
}

static void store_state(TrpEmitter *emitter, const TrpNode *node, TrpOperand state) {
    trp_emit_own_write(emitter, state.type, node->property ? (int32_t)node->property->offset : 0,
                       trp_register_of(emitter, state));
}

static bool entered_by(const TrpEmitter *emitter, const char *entrance) {
    return strcmp(emitter->entrance->view.name, entrance) == 0;
}

static TrpPin *emit_do_once(TrpEmitter *emitter, TrpNode *node) {
    bool is_done = entered_by(emitter, "exec");
    TrpOperand was_done = load_state(emitter, node);
    store_state(emitter, node, trp_constant(emitter, was_done.type, &is_done));
    if (is_done) {
        trp_branch(emitter, trp_emit_unless(emitter, was_done), first_exit(node));
    }
    return NULL;
}

static TrpPin *emit_flip_flop(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand is_second = load_state(emitter, node);
    store_state(emitter, node, trp_emit_not(emitter, is_second));
    trp_branch(emitter, trp_emit_unless(emitter, is_second), first_exit(node));
    return node->exits.items[1];
}

static void shape_gate(TrpNode *node) {
    trp_add_input(node, "start_closed", node->checker->types.boolean)->view.kind = TRP_PIN_UNWIRED;
}

/* Its state says whether it is the other way from how it started. */
static TrpPin *emit_gate(TrpEmitter *emitter, TrpNode *node) {
    bool starts_closed = *(const bool *)node->inputs.items[0]->literal;
    TrpOperand has_turned = load_state(emitter, node);
    if (entered_by(emitter, "exec")) {
        trp_emit(emitter, starts_closed ? TRP_OP_IF : TRP_OP_UNLESS, 0, has_turned.at, 0);
        trp_branch(emitter, trp_last_index(emitter), first_exit(node));
        return NULL;
    }
    bool turns = entered_by(emitter, "open") == starts_closed;
    store_state(emitter, node,
                entered_by(emitter, "toggle") ? trp_emit_not(emitter, has_turned)
                                              : trp_constant(emitter, has_turned.type, &turns));
    return NULL;
}

/* ---- Loops: the exits of each are `body` and `completed` ---- */

static bool always(const TrpNode *node) {
    (void)node;
    return true;
}

static void shape_for(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    trp_add_number(node, "first");
    trp_add_number(node, "last")->is_kept = true;
    const TrpType *type = trp_width_of_inputs(node);
    type = !type || !trp_type_is_integer(type) ? types->integer
           : type == types->uint32             ? types->int64
                                               : type;
    trp_type_inputs(node, type);
    trp_add_output(node, "index", type);
}

static TrpOperand kept_value(const TrpPin *pin) {
    return (TrpOperand){.type = pin->view.type, .at = pin->kept};
}

/* Gives a jump that is taken unless the index compares so with `last`. */
static uint32_t test_index(TrpEmitter *emitter, const TrpNode *node, TrpOp comparison) {
    return trp_emit_unless(emitter, trp_emit_wide_comparison(emitter, comparison,
                                                             kept_value(node->outputs.items[0]),
                                                             kept_value(node->inputs.items[1])));
}

static TrpPin *emit_for(TrpEmitter *emitter, TrpNode *node) {
    int32_t index = node->outputs.items[0]->kept, last = node->inputs.items[1]->kept;
    trp_put(emitter, last, trp_input(node, 1));
    trp_put(emitter, index, trp_input(node, 0));
    if (trp_is_wide(trp_input(node, 0).type)) {
        test_index(emitter, node, TRP_OP_LESS_EQUAL_INT);
    } else {
        trp_emit(emitter, TRP_OP_UNLESS_LESS_EQUAL_INT, 0, index, last);
    }
    trp_branch(emitter, trp_last_index(emitter), node->exits.items[1]);
    return trp_enter(emitter, first_exit(node));
}

static TrpPin *emit_next(TrpEmitter *emitter, const TrpScope *scope, int32_t last) {
    const TrpNode *node = scope->exit->node;
    trp_emit(emitter, TRP_OP_NEXT, node->outputs.items[0]->kept, last, 0);
    trp_aim_back(emitter, scope->start, scope->steps);
    return node->exits.items[1];
}

static TrpPin *resume_for(TrpEmitter *emitter, const TrpScope *scope) {
    const TrpNode *node = scope->exit->node;
    TrpOperand index = kept_value(node->outputs.items[0]);
    if (!trp_is_wide(index.type)) {
        return emit_next(emitter, scope, node->inputs.items[1]->kept);
    }
    uint32_t is_last = test_index(emitter, node, TRP_OP_LESS_INT);
    TrpOperand one = trp_constant(emitter, index.type, &(int64_t){1});
    trp_put(emitter, index.at, trp_emit_wide_arithmetic(emitter, TRP_OP_ADD_FLOAT, index, one));
    trp_emit(emitter, TRP_OP_GO, 0, 0, 0);
    trp_aim_back(emitter, scope->start, scope->steps);
    trp_land(emitter, is_last);
    return node->exits.items[1];
}

static void shape_for_each(TrpNode *node) {
    TrpPin *array = trp_add_generic(node, "array", TRP_PIN_ARRAY);
    array->is_kept = true;
    trp_add_output(node, "index", node->checker->types.integer);
    trp_add_output(node, "item", array->view.type ? array->view.type->item : NULL);
}

static void shape_map_for_each(TrpNode *node) {
    TrpPin *map = trp_add_generic(node, "map", TRP_PIN_MAP);
    const TrpType *entry = map->view.type ? map->view.type->item : NULL;
    map->is_kept = true;
    trp_add_output(node, "index", node->checker->types.integer);
    trp_add_output(node, "key", entry ? entry->members[0]->type : NULL);
    trp_add_output(node, "value", entry ? entry->members[1]->type : NULL);
}

static TrpOperand array_of_loop(const TrpNode *node) {
    return kept_value(node->inputs.items[0]);
}

static TrpPin *emit_for_each(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand array = array_of_loop(node);
    TrpOperand index = {.type = emitter->checker->types.integer,
                        .at = node->outputs.items[0]->kept};
    trp_keep(emitter, array.at, trp_input(node, 0));
    trp_put(emitter, index.at, trp_zero(emitter, index.type));
    trp_emit(emitter, TRP_OP_UNLESS_GREATER_INT_K, 0, trp_emit_length(emitter, array).at, 0);
    trp_branch(emitter, trp_last_index(emitter), node->exits.items[1]);
    TrpPin *body = trp_enter(emitter, first_exit(node));
    TrpOperand item = trp_emit_item(emitter, array, index);
    if (array.type->kind != TRP_TYPE_MAP) {
        trp_keep(emitter, node->outputs.items[1]->kept, item);
    }
    for (uint32_t i = 0; array.type->kind == TRP_TYPE_MAP && i < item.type->count; i++) {
        const TrpProperty *member = item.type->members[i];
        trp_keep(emitter, node->outputs.items[1 + i]->kept,
                 (TrpOperand){member->type, .at = item.at + (int32_t)member->offset});
    }
    return body;
}

static TrpPin *resume_for_each(TrpEmitter *emitter, const TrpScope *scope) {
    int32_t last = trp_emit_length(emitter, array_of_loop(scope->exit->node)).at;
    trp_emit(emitter, TRP_OP_SUBTRACT_INT_K, last, last, 1);
    return emit_next(emitter, scope, last);
}

static TrpPin *emit_while(TrpEmitter *emitter, TrpNode *node) {
    return trp_enter(emitter, emit_branch(emitter, node));
}

static TrpPin *resume_while(TrpEmitter *emitter, const TrpScope *scope) {
    trp_go_back(emitter, scope->exit->node->entrances.items[0]);
    return NULL;
}

/* ---- Reroutes: see reroute.c ---- */

/* Until it has a wire, it offers both sorts of pin. */
static void shape_reroute(TrpNode *node) {
    bool is_unwired = !node->bends_flow && !node->bends_value;
    if (node->bends_flow || is_unwired) {
        trp_add_pin(node, &node->entrances, "exec", TRP_PIN_EXEC)->view.is_spare = is_unwired;
        trp_add_pin(node, &node->exits, "then", TRP_PIN_EXEC)->view.is_spare = is_unwired;
    }
    if (node->bends_value || is_unwired) {
        TrpPin *input = trp_add_generic(node, "value", TRP_PIN_ANY);
        input->view.is_spare = is_unwired;
        trp_add_output(node, "value", input->view.type)->view.is_spare = is_unwired;
    }
    if (node->written->values.count || (node->bends_flow && node->bends_value)) {
        trp_node_error(node, TRP_BAD_NODE,
                       "a reroute carries either one flow or one wire's value, and takes no <set>");
    }
}

/* Only a flow that leads nowhere else ever gets here. */
static TrpPin *emit_reroute(TrpEmitter *emitter, TrpNode *node) {
    (void)emitter;
    return first_exit(node);
}

#define LOOP .entrances = {"exec", "break"}, .exits = {"body", "completed"}

const TrpNodeKind trp_flow_nodes[] = {
    {"event", .exits = {"then"}, shape_event, emit_event, .starts = true, .names = TRP_NAMES_EVENT},
    {"return", {"exec"}, .shape = shape_return, emit_return, .deciding = "result", .returns = true},
    {"branch", {"exec"}, {"true", "false"}, shape_condition, .emit = emit_branch},
    {"sequence", {"exec"}, .shape = shape_sequence, emit_sequence, .resume = resume_sequence},
    {"switch",
     {"exec"},
     {"default"},
     shape_switch,
     emit_switch,
     .deciding = "value",
     .has_cases = true},
    {"do_once",
     {"exec", "reset"},
     {"then"},
     .emit = emit_do_once,
     .has_state = true,
     .changes_world = true},
    {"flip_flop",
     {"exec"},
     {"a", "b"},
     .emit = emit_flip_flop,
     .has_state = true,
     .changes_world = true},
    {"gate",
     {"exec", "open", "close", "toggle"},
     {"then"},
     shape_gate,
     emit_gate,
     .has_state = true,
     .changes_world = true},
    {"for", LOOP, shape_for, emit_for, .resume = resume_for, .widens = always},
    {"for_each", LOOP, shape_for_each, emit_for_each, .resume = resume_for_each,
     .deciding = "array"},
    {"map_for_each", LOOP, shape_map_for_each, emit_for_each, .resume = resume_for_each,
     .deciding = "map"},
    {"while", LOOP, shape_condition, emit_while, .resume = resume_while},
    {"reroute", .shape = shape_reroute, emit_reroute, .deciding = "value", .ignores_of = true,
     .is_reroute = true},
    {0},
};
