/* Moving a call off the machine's stack, and back onto it. */
#include "graph/machine/waits.h"

#include <troupe/library.h>

/* A call that starts two more after each delay must not take all memory. */
enum { MOST_WAITING = 1 << 16, MOST_FOR_EACH_OBJECT = 16 };

/* Calls whose objects have ended do not count. */
static bool has_room(TrpMachine *machine) {
    uint64_t most =
        MOST_WAITING + (uint64_t)MOST_FOR_EACH_OBJECT * trp_world_object_count(machine->world);
    if (trp_wait_count(machine) + machine->last_tokens.count >= machine->next_sweep ||
        (trp_wait_count(machine) >= most && !machine->is_crowded)) {
        trp_waits_sweep(machine);
        machine->is_crowded = trp_wait_count(machine) > most - most / 8;
    }
    if (trp_wait_count(machine) < most) {
        return true;
    }
    trp_machine_stop(machine, machine->top->at->node,
                     "too many calls are waiting, so this one was stopped; look for an "
                     "event that starts itself more than once");
    return false;
}

bool trp_machine_may_wait(TrpMachine *machine, const TrpFrame *outermost) {
    return !(machine->restored.count && trp_waiting_was_restored(machine, outermost)) &&
           has_room(machine);
}

/* Gives the chain, or NULL if it was not to be `kept` or memory ran out. */
static TrpWaitingFrame *move_off_stack(TrpMachine *machine, const TrpFrame *last, bool kept) {
    TrpWorld *world = machine->world;
    TrpWaitingFrame *outermost = NULL;
    for (; machine->top != last->caller; machine->top = machine->top->caller) {
        const TrpFrame *frame = machine->top;
        const TrpBody *body = frame->body;
        TrpWaitingFrame *saved =
            kept ? trp_waiting_frame_allocate(world, body, frame->self, (uint32_t)frame->at->c)
                 : NULL;
        if (saved) {
            memcpy(saved->registers, frame->registers, body->named);
            saved->callee = outermost;
            outermost = saved;
        }
        kept = saved != NULL;
        trp_registers_release(world, body, frame->registers, kept ? body->named : 0, UINT32_MAX);
        machine->fuel -= body->named / TRP_BYTES_A_STEP;
    }
    trp_clear_result(last->body->function, last->block);
    if (!kept) {
        trp_waiting_frame_free(machine, outermost);
    }
    return kept ? outermost : NULL;
}

TrpWaited trp_machine_suspend(TrpMachine *machine, TrpWaitingCall *call) {
    const TrpFrame *frame = machine->top, *last = trp_outermost_frame(machine->top);
    const TrpWaiter *waiter = frame->at->waiter;
    TrpWaited left = last->called_by == TRP_FROM_C ? TRP_LEFT_TO_C : TRP_LEFT_TO_GRAPH;
    TrpWaitingFrame *started = NULL;
    if (call && waiter->token &&
        (trp_ties_of(call)->token.number_ ||
         trp_wait_give_token(machine, call, trp_handle_(last->self), 0))) {
        *TRP_AT(TrpWaitToken, frame, waiter->token) = call->ties->token;
    }
    if (call && waiter->has_started && trp_class_of_(frame->self)) {
        started = trp_waiting_frame_copy(machine, frame->body, frame->self, (uint32_t)frame->at->c,
                                         frame->registers);
    }
    trp_wait_give_frames(machine, call, move_off_stack(machine, last, call != NULL));
    if (started) {
        trp_machine_resume(machine, started, TRP_AT_STARTED);
    }
    return left;
}

/* Copies the chain's registers to new frames of the stack. False if some could not be. */
static bool push_chain(TrpMachine *machine, const TrpWaitingFrame *outermost) {
    TrpWorld *world = machine->world;
    for (const TrpWaitingFrame *saved = outermost; saved; saved = saved->callee) {
        const TrpFrame *caller = machine->top;
        const TrpBody *body = saved->body;
        bool is_first = saved == outermost;
        TrpObject *self = saved->data ? (TrpObject *)trp_defaults_in_(world, saved->data)
                                      : trp_resolve_(world, saved->self);
        TrpFrame *frame =
            self ? trp_machine_push(machine, body, self,
                                    is_first ? NULL : caller->registers + caller->at->a,
                                    is_first ? TRP_FROM_C : TRP_CALLER_WAITS)
                 : NULL;
        if (!frame) {
            return false;
        }
        TrpFlavour flavour = trp_flavour_of(machine, body, self);
        frame->at = body->code[flavour] + body->waits.items[saved->wait].instruction[flavour];
        memset(frame->memory, 0, body->below);
        memcpy(frame->registers, saved->registers, body->named);
    }
    return true;
}

void trp_machine_resume(TrpMachine *machine, TrpWaitingFrame *outermost, int where) {
    TrpFrame *top = machine->top;
    trp_machine_enter(machine);
    bool pushed = push_chain(machine, outermost);
    /* The stack now owns their strings and arrays. */
    for (TrpWaitingFrame *saved = outermost; pushed && saved; saved = saved->callee) {
        memset(saved->registers, 0, saved->body->named);
    }
    trp_waiting_frame_free(machine, outermost);
    if (pushed) {
        trp_machine_go_on(machine, machine->top->at + where);
    }
    machine->top = top;
    trp_machine_leave(machine);
}
