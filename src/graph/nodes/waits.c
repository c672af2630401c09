/* Nodes that wait: delays, waiting for an event, and timelines. */
#include "graph/machine/waits.h"
#include "graph/compiler/emit.h"

#include <troupe/curve.h>
#include <troupe/library.h>

/* ---- What they share ---- */

void trp_add_wait_pins(TrpNode *node) {
    node->waits = true;
    trp_add_pin(node, &node->exits, "started", TRP_PIN_EXEC);
    trp_add_output(node, "token",
                   trp_checked(node->checker, trp_type(TrpWaitToken, node->checker->registry)))
        ->is_optional = true;
}

/* A jump that only the machine leads to, in a call of its own, which is inside no loop. */
static void emit_entry(TrpEmitter *emitter, TrpPin *exit, bool comes_back) {
    const TrpScope *scope = emitter->scope;
    trp_emit(emitter, TRP_OP_JUMP, 0, 0, 0);
    emitter->scope = NULL;
    trp_branch(emitter, trp_last_index(emitter), comes_back ? trp_enter(emitter, exit) : exit);
    emitter->scope = scope;
}

static TrpInstruction *emit_waiter(TrpEmitter *emitter, TrpWaiter waiter, int32_t a, int32_t b) {
    TrpWaiter *kept = trp_checker_keep(emitter->checker, sizeof waiter);
    TrpInstruction *instruction = trp_emit(emitter, TRP_OP_WAIT, a, b, 0);
    const TrpNode *node = emitter->node;
    if (kept) {
        *kept = waiter;
        kept->is_sought = waiter.restarts || waiter.kind == TRP_WAITS_AS_TIMELINE ||
                          (node->kind->cancel && trp_wire_to(node, node->kind->cancel));
    }
    instruction->waiter = kept;
    trp_note_wait(emitter);
    return instruction;
}

TrpInstruction *trp_emit_wait(TrpEmitter *emitter, const TrpWaiter *waiter, int32_t a, int32_t b) {
    const TrpNode *node = emitter->node;
    const TrpPin *token = node->outputs.items[node->outputs.count - 1];
    TrpPin *started = node->exits.items[1];
    TrpWaiter whole = *waiter;
    whole.token = trp_has_register(emitter, token) ? token->kept : 0;
    whole.has_started = started->link != NULL;
    if (whole.has_started) {
        trp_emit(emitter, TRP_OP_JUMP, 0, 0, 0);
        uint32_t over = trp_last_index(emitter);
        emit_entry(emitter, started, false);
        trp_land(emitter, over);
    }
    return emit_waiter(emitter, whole, a, b);
}

TrpPin *trp_emit_cancel(TrpEmitter *emitter) {
    trp_emit_service(emitter, (TrpService){.run = trp_service_cancel}, 0, 0, 0);
    return NULL;
}

/* ---- Delays. The variant says whether one restarts. ---- */

static void shape_delay(TrpNode *node) {
    trp_add_input(node, "seconds", node->checker->types.float64);
    trp_add_wait_pins(node);
    if (node->kind->variant) {
        trp_require_own_object(node);
    }
}

static TrpPin *emit_delay(TrpEmitter *emitter, TrpNode *node) {
    const TrpWaiter waiter = {trp_begin_delay, TRP_WAITS_FOR_TIME, .restarts = node->kind->variant};
    trp_emit_wait(emitter, &waiter, 0, trp_input_register(emitter, node, 0));
    return node->exits.items[0];
}

/* ---- Events ---- */

/* The parameters come first, so that they keep their names. */
static void shape_event_wait(TrpNode *node) {
    if ((node->function = trp_add_dispatcher(node)) != NULL) {
        trp_add_members(node, node->function->parameters, true);
    }
    trp_add_wait_pins(node);
}

static TrpPin *emit_event_wait(TrpEmitter *emitter, TrpNode *node) {
    uint32_t count = node->function->parameters->count;
    TrpWaitRegister *registers =
        trp_checker_keep(emitter->checker, (count + 1) * sizeof *registers);
    for (uint32_t i = 0; registers && i < count; i++) {
        registers[i].at = node->outputs.items[i]->kept;
    }
    const TrpWaiter waiter = {trp_begin_event_wait, TRP_WAITS_FOR_EVENT, .property = node->property,
                              .registers = registers};
    trp_emit_wait(emitter, &waiter, 0, trp_input_register(emitter, node, 0));
    return node->exits.items[0];
}

/* ---- Timelines ---- */

static void shape_timeline(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    node->waits = true;
    trp_add_input(node, "seconds", types->float64)->is_kept = true;
    trp_add_input(node, "curve",
                  trp_checked(node->checker, trp_type(TrpCurve, node->checker->registry)))
        ->is_kept = true;
    trp_add_input(node, "loop", types->boolean)->is_kept = true;
    trp_add_output(node, "value", types->real);
}

static const char *timeline_fallback(const TrpNode *node, const TrpPin *input) {
    (void)node;
    return strcmp(input->view.name, "curve") == 0 ? "Straight line" : NULL;
}

static const TrpWaitRegister *keep_inputs(TrpEmitter *emitter, const TrpNode *node) {
    TrpWaitRegister *registers =
        trp_checker_keep(emitter->checker, TRP_TIMELINE_REGISTERS * sizeof *registers);
    for (uint32_t i = TRP_TIMELINE_VALUE; registers && i--;) {
        const TrpPin *input = node->inputs.items[i];
        trp_put(emitter, input->kept, input->operand);
        registers[i] =
            (TrpWaitRegister){input->view.type, input->kept, input->link ? NULL : input->literal};
    }
    if (registers) {
        registers[TRP_TIMELINE_VALUE].at = node->outputs.items[0]->kept;
    }
    return registers;
}

static TrpPin *emit_timeline(TrpEmitter *emitter, TrpNode *node) {
    const char *entrance = emitter->entrance->view.name;
    const TrpWaiter waiter = {trp_begin_timeline,
                              TRP_WAITS_AS_TIMELINE,
                              .property = trp_require_state(node),
                              .registers = keep_inputs(emitter, node),
                              .has_update = node->exits.items[0]->link != NULL,
                              .restarts = strcmp(entrance, "restart") == 0,
                              .reverses = strcmp(entrance, "reverse") == 0};
    /* Wherever it was played from, a save names its place by its id alone. */
    const TrpScope *scope = emitter->scope;
    emitter->scope = NULL;
    emit_waiter(emitter, waiter, 0, TRP_SELF_REGISTER);
    emitter->scope = scope;
    trp_emit(emitter, TRP_OP_JUMP, 0, 0, 0);
    uint32_t over = trp_last_index(emitter);
    emit_entry(emitter, node->exits.items[0], true);
    emit_entry(emitter, node->exits.items[1], false);
    trp_land(emitter, over);
    return NULL;
}

static TrpPin *end_update(TrpEmitter *emitter, const TrpScope *scope) {
    (void)scope;
    trp_emit_service(emitter, (TrpService){.run = trp_service_end_update}, 0, 0, 0);
    return NULL;
}

/* ---- Built-in functions ---- */

static bool cancel_wait(TrpWorld *world, TrpWaitToken token) {
    return trp_wait_cancel(world, token);
}

static bool resume_wait(TrpWorld *world, TrpWaitToken token) {
    return trp_wait_resume(world, token);
}

static bool is_waiting(TrpWorld *world, TrpWaitToken token) {
    return trp_is_waiting(world, token);
}

static void cancel_waits(TrpWorld *world, TrpObjectRef target) {
    trp_cancel_waits(trp_get(world, target));
}

static bool has_waits(TrpWorld *world, TrpObjectRef target) {
    return trp_has_waits(trp_get(world, target));
}

TRP_DEFINE_LIBRARY(TrpWaitLibrary,
                   TRP_STATIC_FUNCTION(cancel_wait, bool, cancel_wait, (TrpWaitToken, token)),
                   TRP_STATIC_FUNCTION(resume_wait, bool, resume_wait, (TrpWaitToken, token)),
                   TRP_STATIC_PURE_FUNCTION(is_waiting, bool, is_waiting, (TrpWaitToken, token)),
                   TRP_STATIC_FUNCTION(cancel_waits, void, cancel_waits, (TrpObjectRef, target)),
                   TRP_STATIC_PURE_FUNCTION(has_waits, bool, has_waits, (TrpObjectRef, target)));

#define WAIT \
    .entrances = {"exec", "cancel"}, .exits = {"then"}, .cancel = "cancel", .changes_world = true

const TrpNodeKind trp_wait_nodes[] = {
    {"delay", WAIT, .shape = shape_delay, emit_delay},
    {"retriggerable_delay", WAIT, .shape = shape_delay, emit_delay, .variant = 1},
    {"wait_event", WAIT, .shape = shape_event_wait, emit_event_wait, .deciding = "target",
     .names = TRP_NAMES_DISPATCHER, .title = "Wait For"},
    {"timeline",
     {"play", "reverse", "restart", "stop"},
     {"update", "finished"},
     shape_timeline,
     emit_timeline,
     .resume = end_update,
     .cancel = "stop",
     .runs_apart = true,
     .has_state = true,
     .changes_world = true,
     .fallback = timeline_fallback},
    {0},
};
