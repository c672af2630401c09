/* Calling: functions in C or in graphs, the parent's version and dispatchers. */
#include "definition/parameter_defaults.h"
#include "graph/compiler/emit.h"
#include "graph/machine/waits.h"
#include "reflect/built_in_names.h"

#include <troupe/events.h>

/* ---- Calls ---- */

static void add_signature(TrpNode *node, const TrpFunction *function) {
    if (!function || !function->pure) {
        trp_add_pin(node, &node->entrances, "exec", TRP_PIN_EXEC);
        trp_add_pin(node, &node->exits, "then", TRP_PIN_EXEC);
        node->changes_world = true;
    }
    node->function = function;
    if (function && function->result) {
        trp_add_output(node, "result", function->result);
    }
}

static void add_arguments(TrpNode *node, const TrpFunction *function) {
    for (uint32_t i = 0; i < function->parameters->count; i++) {
        const TrpProperty *parameter = function->parameters->members[i];
        trp_add_member(node, parameter, false)->preset =
            node->property ? trp_dispatcher_default(node->property, i)
                           : trp_parameter_default(function, i);
    }
}

/* The objects that a built-in function cannot do without: as a target is, each is the graph's own
 * object unless it is given, and a null one is a fault. */
static void require_objects(TrpNode *node) {
    TRP_EACH_ITEM (each, node->inputs) {
        TrpPin *pin = *each;
        const TrpType *type = pin->view.type;
        if (type && type->kind == TRP_TYPE_REF &&
            trp_names_include("actor listener a b", pin->view.name)) {
            pin->is_target = pin->is_required = true;
        } else if (type && strcmp(pin->view.name, "pawn") == 0) {
            /* A null pawn is allowed, and leaves the controller without one. */
            pin->is_target = trp_class_is_a(node->checker->cls, type->cls);
        } else if (type && type == node->checker->types.actor &&
                   strcmp(pin->view.name, "source") == 0) {
            pin->is_target = node->checker->cls->is_actor || trp_is_component(node->checker);
        } else if (type && type->kind == TRP_TYPE_CLASS &&
                   trp_names_include("effect ability", pin->view.name) &&
                   !trp_is_given(node, pin->view.name)) {
            trp_warning(trp_focus(node->checker, node, NULL), TRP_BAD_NODE, node->written->location,
                        "it has no %s, so it does nothing; set or wire one", pin->view.name);
        }
    }
}

/* A listener's function is found by its name as the call runs, and may be that of a subclass. */
static void note_listener(TrpNode *node) {
    const TrpPin *listener = trp_find_pin(&node->inputs, "listener");
    const TrpLiteral *name = listener ? trp_value_for(node, "function") : NULL;
    const TrpFunction *function = name && !trp_is_given(node, "listener")
                                      ? trp_class_function(node->checker->cls, name->text)
                                      : NULL;
    if (function) {
        trp_note_node_name(node, function->owner->name, name->text, function->name);
    }
}

/* A copy is of its original's class. */
static void narrow_clone(TrpNode *node) {
    if (strcmp(node->function->name, "clone") == 0 && node->outputs.count) {
        const TrpType *given = trp_given_type(node, "target");
        node->outputs.items[0]->view.type =
            given && given->kind == TRP_TYPE_REF
                ? given
                : trp_reference_to(node->checker, TRP_TYPE_REF, node->checker->cls);
    }
}

static bool may_widen(const TrpNode *node) {
    return node->written->name && trp_has_wide_form(node->written->name);
}

/* A message can go to any object or class. */
static void add_receiver(TrpNode *node, bool is_message) {
    TrpChecker *checker = node->checker;
    const TrpType *given = trp_class_target(node);
    TrpTypeKind kind = given ? TRP_TYPE_CLASS : TRP_TYPE_REF;
    given = given || !is_message ? given : trp_given_type(node, "target");
    TrpPin *target =
        trp_add_input(node, "target",
                      !is_message           ? trp_reference_to(checker, kind, node->function->owner)
                      : given && given->cls ? given
                                            : checker->types.object);
    target->view.kind = is_message ? TRP_PIN_REFERENCE : TRP_PIN_TYPED;
    target->view.takes_class = true;
}

static void shape_call(TrpNode *node) {
    const TrpFunction *function = node->written->name ? trp_find_called_function(node) : NULL;
    if (function && function->owner == node->checker->library && may_widen(node)) {
        node->function = function;
        trp_shape_number_call(node);
        return;
    }
    node->type = NULL;
    add_signature(node, function);
    if (!function) {
        return;
    }
    bool is_message = function->owner->is_interface && !function->is_static;
    if (!function->is_static) {
        add_receiver(node, is_message);
    }
    add_arguments(node, function);
    if (trp_takes_target(function) && node->inputs.count) {
        node->inputs.items[0]->is_target = true;
    }
    if (trp_is_built_in(function->owner->info)) {
        require_objects(node);
        note_listener(node);
        narrow_clone(node);
    }
    if (is_message && !function->pure) {
        trp_add_output(node, "ran", node->checker->types.boolean)->is_optional = true;
    }
    if (function->latent) {
        trp_add_wait_pins(node);
    }
}

static void shape_parent_call(TrpNode *node) {
    const TrpClass *cls = node->checker->cls;
    const char *name = node->written->name;
    const TrpFunction *function = trp_class_function(cls, name);
    add_signature(node, function);
    if (function && function->overridable) {
        trp_note_node_name(node, function->owner->name, name, function->name);
        add_arguments(node, function);
    } else if (name && trp_event_named(cls, name).hook) {
        trp_node_error(node, TRP_BAD_NODE, "the base classes' '%s' always runs; remove this node",
                       name);
    } else if (name && trp_require_function(node, cls, name)) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is not overridable; use a call node", name);
    }
}

/* A pure call_parent has no event of its own, and is taken to be in that of its function. */
static const char *parent_call_fallback(const TrpNode *node, const TrpPin *input) {
    bool passes_on = !node->event || node->event->function == node->function;
    return passes_on && input->member ? "Passed on" : NULL;
}

TrpOperand trp_argument_for(const TrpEmitter *emitter, const TrpNode *node, uint32_t index) {
    const TrpPin *input = node->inputs.items[index];
    if (node->kind->shape == shape_parent_call && node->function == emitter->body->function &&
        !input->link && !input->value) {
        return (TrpOperand){.type = input->view.type,
                            .at = emitter->event->outputs.items[index]->kept};
    }
    return input->operand;
}

/* The last argument goes first, since the instruction that made it can then write to the block. */
static void put_arguments(TrpEmitter *emitter, const TrpNode *node, const TrpFunction *function,
                          int32_t block, bool constants) {
    for (uint32_t i = node->inputs.count; i--;) {
        const TrpProperty *parameter = node->inputs.items[i]->member;
        if (parameter && (trp_argument_for(emitter, node, i).constant != NULL) == constants) {
            TrpOperand argument = trp_argument_for(emitter, node, i);
            argument.made_by = node->inputs.items[i]->is_target ? 0 : argument.made_by;
            trp_put(emitter, block + (int32_t)parameter->offset,
                    function->pure ? argument : trp_secure(emitter, argument));
        }
    }
}

/* Constants wait, so as not to come between that instruction and its argument. */
static int32_t emit_block(TrpEmitter *emitter, const TrpNode *node, const TrpFunction *function) {
    int32_t block = trp_temporary(emitter, function->block_size, TRP_REGISTER_ALIGNMENT);
    put_arguments(emitter, node, function, block, false);
    put_arguments(emitter, node, function, block, true);
    return block;
}

static TrpOp call_form(const TrpNode *node) {
    const TrpFunction *function = node->function;
    if (node->kind->variant) {
        return TRP_OP_CALL_PARENT;
    }
    if (function->is_static && !function->overridable) {
        return trp_takes_target(function) ? TRP_OP_CALL_C : TRP_OP_CALL_STATIC;
    }
    if (function->is_static) {
        bool is_own = !node->cls && trp_class_is_a(node->checker->cls, function->owner);
        return is_own ? TRP_OP_CALL : TRP_OP_CALL_CLASS;
    }
    if (trp_input(node, 0).type->kind == TRP_TYPE_CLASS) {
        return TRP_OP_CALL_CLASS;
    }
    return function->overridable || function->owner->is_interface ? TRP_OP_CALL : TRP_OP_CALL_C;
}

/* A function of a library prefab runs on that prefab's class. */
static int32_t receiver_of(TrpEmitter *emitter, const TrpNode *node, TrpOp op) {
    const TrpFunction *function = node->function;
    if (op == TRP_OP_CALL_CLASS && function->is_static) {
        const TrpClass *library = node->cls ? node->cls : function->owner;
        const TrpType *type = trp_reference_to(emitter->checker, TRP_TYPE_CLASS, library);
        return type ? trp_register_of(emitter, trp_constant(emitter, type, &library)) : 0;
    }
    return op == TRP_OP_CALL_PARENT || (function->is_static && op != TRP_OP_CALL_C)
               ? TRP_SELF_REGISTER
               : trp_input_register(emitter, node, 0);
}

/* What a function gives is only lent, and the next call may take it back. */
static void take_result(TrpEmitter *emitter, TrpNode *node, int32_t block) {
    const TrpFunction *function = node->function;
    TrpPin *output = node->outputs.items[0];
    TrpOperand result = {
        .type = function->result, .at = block + (int32_t)function->result_offset, .borrowed = true};
    if (function->pure) {
        output->operand = trp_secure(emitter, result);
    } else if (output->is_read || emitter->flavour == TRP_TRACED) {
        trp_keep(emitter, output->kept, result);
    }
}

/* Reports the fault `data` unless the reference in `b` leads to an object. */
static void run_require(TrpFrame *frame, const TrpInstruction *at) {
    if (!trp_resolve_(frame->machine->world, *TRP_AT(TrpHandle, frame, at->b))) {
        trp_fault(frame, at, at->service->data);
    }
}

/* A built-in function passes over a null object in silence, so the graph says so first. */
static void check_objects(TrpEmitter *emitter, const TrpNode *node, int32_t block) {
    TRP_EACH_ITEM (each, node->inputs) {
        const TrpPin *pin = *each;
        if (pin->is_required) {
            TrpService require = {
                .run = run_require,
                .data = strcmp(pin->view.name, "listener") == 0
                            ? "its listener is null or was destroyed, so it was skipped"
                            : "its actor is null or was destroyed, so it was skipped; check with "
                              "is_valid first"};
            trp_emit_service(emitter, require, 0, block + (int32_t)pin->member->offset, 0);
        }
    }
}

/* The commonest built-in functions cost less than a call would, so each has an instruction. */
static bool emit_intrinsic(TrpEmitter *emitter, TrpNode *node) {
    static const struct {
        const char *name;
        TrpOp op;
    } intrinsics[] = {{"sqrt", TRP_OP_SQRT},
                      {"length", TRP_OP_LENGTH},
                      {"dot", TRP_OP_DOT},
                      {"distance", TRP_OP_DISTANCE}};
    for (size_t i = 0; node->function->owner == node->checker->library && i < TRP_COUNT(intrinsics);
         i++) {
        if (strcmp(node->function->name, intrinsics[i].name) == 0) {
            int32_t b = trp_input_register(emitter, node, 0);
            int32_t c = node->inputs.count > 1 ? trp_input_register(emitter, node, 1) : 0;
            trp_emit(emitter, intrinsics[i].op, trp_output_register(emitter, node, 0), b, c);
            TrpPin *output = node->outputs.items[0];
            output->operand = trp_just_made(emitter, output->operand);
            return true;
        }
    }
    return false;
}

static TrpPin *emit_call(TrpEmitter *emitter, TrpNode *node) {
    const TrpFunction *function = node->function;
    if (node->type && !node->kind->variant) {
        trp_emit_number_call(emitter, node);
        return NULL;
    }
    if (emit_intrinsic(emitter, node)) {
        return NULL;
    }
    TrpOp op = call_form(node);
    int32_t block = emit_block(emitter, node, function);
    check_objects(emitter, node, block);
    int32_t target = receiver_of(emitter, node, op);
    if (function->latent) {
        const TrpWaiter waiter = {trp_begin_latent, TRP_WAITS_FOR_FUNCTION, function,
                                  .on_class = op == TRP_OP_CALL_CLASS};
        trp_emit_wait(emitter, &waiter, block, target)->d =
            function->result ? node->outputs.items[0]->kept : 0;
        return node->exits.items[0];
    }
    const TrpPin *ran = trp_find_pin(&node->outputs, "ran");
    int32_t ran_at =
        ran && trp_has_register(emitter, ran) ? ran->kept : trp_temporary(emitter, 1, 1);
    TrpInstruction *call = trp_emit(emitter, op, block, target, 0);
    call->d = ran_at;
    call->function = function;
    if (!function->pure &&
        (op == TRP_OP_CALL_PARENT || (function->overridable && trp_is_awaited(function)))) {
        trp_note_wait(emitter);
    }
    if (function->result) {
        take_result(emitter, node, block);
    }
    return function->pure ? NULL : node->exits.items[0];
}

/* ---- Dispatchers ---- */

const TrpFunction *trp_add_dispatcher(TrpNode *node) {
    const TrpType *type = trp_add_variable(node, false);
    node->changes_world = true;
    if (type && (type->kind != TRP_TYPE_EVENT || node->local)) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is a variable of type %s, not a dispatcher",
                       node->written->name, type->name);
        return NULL;
    }
    return type ? type->signature : NULL;
}

static TrpArray *dispatcher_at(TrpFrame *frame, const TrpInstruction *at) {
    char *target = (char *)trp_frame_target(frame, at);
    TrpArray *listeners =
        target ? (TrpArray *)(void *)(target + at->service->property->offset) : NULL;
    frame->machine->fuel -= listeners ? listeners->count : 0;
    return listeners;
}

static void shape_broadcast(TrpNode *node) {
    if ((node->function = trp_add_dispatcher(node)) != NULL) {
        add_arguments(node, node->function);
    }
}

static void run_broadcast(TrpFrame *frame, const TrpInstruction *at) {
    const TrpArray *listeners = dispatcher_at(frame, at);
    if (listeners) {
        trp_broadcast_(frame->machine->world, listeners, frame->registers + at->a);
    }
}

static TrpPin *emit_broadcast(TrpEmitter *emitter, TrpNode *node) {
    int32_t block = emit_block(emitter, node, node->function);
    trp_emit_service(emitter, (TrpService){.run = run_broadcast, .property = node->property}, block,
                     trp_input_register(emitter, node, 0), 0);
    return node->exits.items[0];
}

static void shape_binding(TrpNode *node) {
    const TrpGraphNode *written = node->written;
    const TrpFunction *signature = trp_add_dispatcher(node);
    if (!written->function) {
        trp_node_error(node, TRP_BAD_NODE, "this %s node needs a function, which is the listener",
                       written->type);
        return;
    }
    node->function = trp_require_function(node, node->checker->cls, written->function);
    if (signature && node->function && !trp_function_can_listen(node->function, signature)) {
        trp_node_error(node, TRP_BAD_SIGNATURE,
                       "'%s' cannot listen to '%s'; it must give nothing, and take the "
                       "dispatcher's parameters or the first few of them",
                       written->function, written->name);
    }
}

/* Binds the function `data` or, if `count` is 1, unbinds it. */
static void run_binding(TrpFrame *frame, const TrpInstruction *at) {
    TrpArray *listeners = dispatcher_at(frame, at);
    if (listeners && at->service->count) {
        trp_event_remove(listeners, frame->self, at->service->data);
    } else if (listeners && trp_is_data(frame->self)) {
        trp_fault_of_target(frame, &(TrpInstruction){.node = at->node, .b = TRP_SELF_REGISTER});
    } else if (listeners && trp_class_of_(frame->self)) {
        trp_event_add(listeners, frame->self, at->service->data);
    }
}

static TrpPin *emit_binding(TrpEmitter *emitter, TrpNode *node) {
    TrpService binding = {.run = run_binding,
                          .property = node->property,
                          .data = node->function,
                          .count = (uint32_t)node->kind->variant};
    trp_emit_service(emitter, binding, 0, trp_input_register(emitter, node, 0), 0);
    return node->exits.items[0];
}

#define OF_TARGET(what) .deciding = "target", .names = TRP_NAMES_##what

const TrpNodeKind trp_call_nodes[] = {
    {"call", .shape = shape_call, emit_call, OF_TARGET(CALLED_FUNCTION), .widens = may_widen},
    {"call_parent", .shape = shape_parent_call, emit_call, .variant = 1,
     .names = TRP_NAMES_PARENT_FUNCTION, .fallback = parent_call_fallback},
    {"broadcast", TRP_STEP, shape_broadcast, emit_broadcast, OF_TARGET(DISPATCHER)},
    {"bind", TRP_STEP, shape_binding, emit_binding, OF_TARGET(DISPATCHER), .has_listener = true},
    {"unbind", TRP_STEP, shape_binding, emit_binding, OF_TARGET(DISPATCHER), .has_listener = true,
     .variant = 1},
    {0},
};
