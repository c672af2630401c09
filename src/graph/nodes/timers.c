/* Timers. Each service's `data` is the function's name. */
#include "graph/compiler/emit.h"

#include <troupe/events.h>

enum { SET_TIMER, CLEAR_TIMER, READ_TIMER, TIMER_STEPS = 32 };

static void shape_timer(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpClass *cls = trp_add_target(node);
    const char *name = node->written->name;
    if (cls && name) {
        node->function = trp_require_function(node, cls, name);
    }
    if (node->function && !trp_function_can_listen(node->function, NULL)) {
        trp_node_error(node, TRP_BAD_SIGNATURE,
                       "a timer's function takes and gives nothing, and '%s' does not", name);
    }
    if (node->kind->variant == SET_TIMER) {
        trp_add_input(node, "seconds", types->float64);
        trp_add_input(node, "repeat", types->boolean);
    } else if (node->kind->variant == READ_TIMER) {
        trp_add_output(node, "seconds", types->float64);
    }
}

static void run_set_timer(TrpFrame *frame, const TrpInstruction *at) {
    const double shortest_period = 0.001;
    TrpObject *target = trp_frame_target(frame, at);
    double seconds = *TRP_AT(double, frame, at->a);
    bool repeats = *TRP_AT(bool, frame, at->c);
    if (!isfinite(seconds) || (repeats && seconds < shortest_period)) {
        trp_fault(frame, at,
                  "a timer needs a finite time, of at least a millisecond if it repeats, so none "
                  "was set");
    } else {
        trp_timer_set_(target, at->service->data, fmax(seconds, 0), repeats);
    }
    frame->machine->fuel -= TIMER_STEPS;
}

static void run_clear_timer(TrpFrame *frame, const TrpInstruction *at) {
    trp_timer_cancel_(trp_frame_target(frame, at), at->service->data);
    frame->machine->fuel -= TIMER_STEPS;
}

static void run_read_timer(TrpFrame *frame, const TrpInstruction *at) {
    const TrpObject *target = trp_frame_target(frame, at);
    *TRP_AT(double, frame, at->a) = target ? trp_timer_remaining_(target, at->service->data) : 0;
    frame->machine->fuel -= TIMER_STEPS;
}

static TrpPin *emit_timer(TrpEmitter *emitter, TrpNode *node) {
    static TrpServiceRun *const services[] = {run_set_timer, run_clear_timer, run_read_timer};
    int variant = node->kind->variant;
    int32_t a = 0, b = trp_input_register(emitter, node, 0), c = 0;
    if (variant == SET_TIMER) {
        a = trp_input_register(emitter, node, 1);
        c = trp_input_register(emitter, node, 2);
    } else if (variant == READ_TIMER) {
        a = trp_output_register(emitter, node, 0);
    }
    trp_emit_service(emitter, (TrpService){.run = services[variant], .data = node->function->name},
                     a, b, c);
    return variant == READ_TIMER ? NULL : node->exits.items[0];
}

#define OF_TARGET .deciding = "target", .names = TRP_NAMES_TIMER_FUNCTION

const TrpNodeKind trp_timer_nodes[] = {
    {"set_timer", TRP_STEP, shape_timer, emit_timer, OF_TARGET, .variant = SET_TIMER,
     .changes_world = true},
    {"clear_timer", TRP_STEP, shape_timer, emit_timer, OF_TARGET, .variant = CLEAR_TIMER,
     .changes_world = true},
    {"timer_remaining", .shape = shape_timer, emit_timer, OF_TARGET, .variant = READ_TIMER},
    {0},
};
