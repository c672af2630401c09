/* Timelines. How far one has got is in a property of its object, from 0 to 1. While it plays, it is
 * also a waiting call: a copy of the frame that played it, from which each update runs. */
#include "graph/machine/waits.h"

#include <troupe/curve.h>

enum { STEPS_TO_PLAY = 64 };

/* Frames are floats, so those that should add up to the whole may fall a little short. */
static const double tolerance = 1e-6;
static const double shortest_loop = 0.001;

#define REGISTER(T, frame, waiter, index) (*TRP_AT(T, frame, (waiter)->registers[index].at))

static double *position_of(const TrpObject *self, const TrpWaiter *waiter) {
    return (double *)(void *)((char *)self + waiter->property->offset);
}

static float value_at(TrpCurve curve, double position) {
    return trp_curve_evaluate(curve, (float)position);
}

TrpWaited trp_begin_timeline(TrpMachine *machine) {
    TrpFrame *frame = machine->top;
    const TrpInstruction *at = frame->at;
    const TrpWaiter *waiter = at->waiter;
    if (trp_is_data(frame->self)) {
        trp_fault_of_target(frame, at);
    }
    if (!trp_live_world(frame->self) || !trp_machine_may_wait(machine, frame)) {
        return TRP_GOES_ON;
    }
    double *position = position_of(frame->self, waiter);
    *position = waiter->restarts ? 0 : *position;
    REGISTER(float, frame, waiter, TRP_TIMELINE_VALUE) =
        value_at(REGISTER(TrpCurve, frame, waiter, TRP_TIMELINE_CURVE), *position);
    /* One that is playing keeps its record, and so misses no frame. */
    TrpWaitingCall *call = trp_wait_at_node(machine, at);
    bool starts = !call || waiter->restarts;
    if (call) {
        trp_wait_close(machine, call);
        machine->updating = machine->updating == call ? NULL : machine->updating;
    } else if (!(call = trp_wait_add(machine, &machine->timelines))) {
        return TRP_GOES_ON;
    }
    call->played_until = starts ? trp_wait_start_time(machine) : call->played_until;
    call->reverses = waiter->reverses;
    machine->fuel -= STEPS_TO_PLAY + frame->body->named / TRP_BYTES_A_STEP;
    trp_wait_give_frames(machine, call,
                         trp_waiting_frame_copy(machine, frame->body, frame->self, (uint32_t)at->c,
                                                frame->registers));
    return TRP_GOES_ON;
}

/* The frame is about to return, which frees what it is given in exchange. */
void trp_service_end_update(TrpFrame *frame, const TrpInstruction *at) {
    const TrpWaitingCall *call = frame->depth == 1 ? frame->machine->updating : NULL;
    (void)at;
    for (uint32_t i = 0; call && call->outermost && i < frame->body->named; i++) {
        char kept = call->outermost->registers[i];
        call->outermost->registers[i] = frame->registers[i];
        frame->registers[i] = kept;
    }
}

/* Moves it on by that many of its object's seconds. Gives how many were left when it reached its
 * end, or less than zero if it did not. */
static double move(const TrpWaitingCall *call, double *position, double elapsed) {
    const TrpWaitingFrame *frame = call->outermost;
    const TrpWaiter *waiter = trp_waiter_of(frame);
    bool loops = REGISTER(bool, frame, waiter, TRP_TIMELINE_LOOP);
    double seconds =
        fmax(REGISTER(double, frame, waiter, TRP_TIMELINE_SECONDS), loops ? shortest_loop : 0);
    double before = fmin(fmax(call->reverses ? 1 - *position : *position, 0), 1);
    double done = seconds > 0 ? before + elapsed / seconds : 1;
    bool ends = !loops && done >= 1 - tolerance;
    if (loops && done > 1 + tolerance) {
        done -= ceil(done - tolerance) - 1;
    }
    done = done >= 1 - tolerance ? 1 : done;
    *position = call->reverses ? 1 - done : done;
    return !ends ? -1 : before < 1 ? fmax(elapsed - (1 - before) * seconds, 0) : elapsed;
}

static void advance(TrpMachine *machine, TrpWaitingCall *call, float dt) {
    TrpWaitingFrame *frame = call->outermost;
    const TrpWaiter *waiter = trp_waiter_of(frame);
    const TrpObject *self = trp_resolve_(machine->world, frame->self);
    double now = trp_world_time(machine->world), scale = trp_time_scale(self);
    double elapsed = (now - call->played_until) * scale;
    call->played_until = now;
    if (!(elapsed > 0)) {
        return;
    }
    double *position = position_of(self, waiter), left = move(call, position, elapsed);
    REGISTER(float, frame, waiter, TRP_TIMELINE_VALUE) =
        value_at(REGISTER(TrpCurve, frame, waiter, TRP_TIMELINE_CURVE), *position);
    machine->woke_at = now;
    machine->updating = call;
    TrpWaitingFrame *update =
        waiter->has_update
            ? trp_waiting_frame_copy(machine, frame->body, self, frame->wait, frame->registers)
            : NULL;
    if (update) {
        trp_machine_resume(machine, update, TRP_AT_UPDATE);
    }
    /* The update may have stopped it, or played it again. */
    bool finishes = left >= 0 && machine->updating && trp_wait_is_open(machine->world, call);
    machine->updating = NULL;
    if (finishes) {
        machine->woke_at = now - fmin(left / scale, dt);
        trp_machine_resume(machine, trp_wait_take_frames(machine, call), TRP_AT_FINISHED);
    }
}

void trp_timelines_advance(TrpMachine *machine, float dt) {
    machine->is_advancing = true;
    for (uint32_t i = 0, count = machine->timelines.count; i < count; i++) {
        if (trp_wait_is_open(machine->world, machine->timelines.items[i])) {
            advance(machine, machine->timelines.items[i], dt);
        }
    }
    machine->is_advancing = false;
    trp_waits_sweep_list(machine, &machine->timelines);
}
