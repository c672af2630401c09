/* Calls that wait for a dispatcher. They are not among its listeners, which clones and saves of its
 * object would copy. The world tells of each broadcast, by the dispatcher's address. */
#include "graph/machine/waits.h"

enum { STEPS_TO_HEAR = 64 };

static const TrpWaitLink *first_link(const TrpMachine *machine, const TrpArray *event) {
    return machine ? trp_map_pointer(&machine->by_event, trp_pointer_key(event)) : NULL;
}

/* One that is no longer open may be for an earlier object at the same address. */
static const TrpFunction *awaited_signature(const TrpWorld *world, const TrpArray *event) {
    const TrpWaitLink *link = first_link(trp_machine_find(world), event);
    while (link && !trp_wait_is_open(world, link->call)) {
        link = link->next;
    }
    return link ? link->call->ties->event->type->signature : NULL;
}

static bool give_arguments(TrpMachine *machine, const TrpWaitingCall *call, const char *block) {
    const TrpWaitingFrame *frame = trp_waiting_innermost(call->outermost);
    const TrpWaiter *waiter = trp_waiter_of(frame);
    const TrpType *parameters = call->ties->event->type->signature->parameters;
    TrpStore store = {trp_world_allocator(machine->world), NULL};
    for (uint32_t i = 0; waiter && i < parameters->count; i++) {
        if (!trp_value_assign(store, parameters->members[i]->type,
                              frame->registers + waiter->registers[i].at,
                              block + parameters->members[i]->offset)) {
            return trp_out_of_memory(trp_world_log(machine->world));
        }
    }
    return true;
}

/* Takes the waits off the dispatcher, oldest first, before any of them runs. So one that begins
 * meanwhile hears the next broadcast, and a source that ends meanwhile ends none of them. */
static TrpWaitingCall *gather(TrpMachine *machine, const TrpArray *event, const void *block) {
    TrpWaitingCall *first = NULL;
    for (const TrpWaitLink *link; (link = first_link(machine, event)) != NULL;) {
        TrpWaitingCall *call = link->call;
        if (!trp_wait_is_open(machine->world, call) || !give_arguments(machine, call, block)) {
            trp_wait_close(machine, call);
            continue;
        }
        trp_wait_unlink(&machine->by_event, &call->ties->by_event);
        call->ties->source = 0;
        call->ties->is_heard = true;
        call->ties->next_heard = first;
        first = call;
    }
    return first;
}

static void hear(TrpWorld *world, const TrpArray *event, const void *block) {
    TrpMachine *machine = trp_machine_find(world);
    for (TrpWaitingCall *call = gather(machine, event, block), *next; call; call = next) {
        next = call->ties->next_heard;
        call->ties->is_heard = false;
        trp_waiting_drop_ended(machine, &call->outermost);
        if (!call->outermost) {
            continue; /* an earlier one has cancelled it */
        }
        if (trp_time_scale(trp_timekeeper(world, call->outermost)) == 0) {
            trp_wait_finish(machine, call);
        } else {
            machine->fuel -= STEPS_TO_HEAR;
            trp_machine_resume(machine, trp_wait_take_frames(machine, call), TRP_AT_THEN);
        }
    }
}

bool trp_wait_for_event(TrpMachine *machine, TrpWaitingCall *call, const TrpObject *source,
                        const TrpProperty *event) {
    static const TrpBroadcastWatcher watcher = {awaited_signature, hear};
    trp_watch_broadcasts(machine->world, &watcher);
    if (!trp_wait_tie(machine, call)) {
        return false;
    }
    call->ties->source = source->handle_;
    call->ties->event = event;
    return trp_wait_link(machine, &machine->by_event, &call->ties->by_event, call,
                         trp_pointer_key((const char *)source + event->offset));
}

/* To go on without a target would be to act as if the event had come. */
TrpWaited trp_begin_event_wait(TrpMachine *machine) {
    TrpFrame *frame = machine->top;
    const TrpInstruction *at = frame->at;
    const TrpObject *source = trp_resolve_(machine->world, *TRP_AT(TrpHandle, frame, at->b));
    if (!source) {
        trp_fault(frame, at,
                  "its target is null or was destroyed, so the call ends here; check with is_valid "
                  "first");
    }
    TrpWaitingCall *call = source && trp_machine_may_wait(machine, trp_outermost_frame(frame))
                               ? trp_wait_add(machine, &machine->open)
                               : NULL;
    bool waits = call && trp_wait_for_event(machine, call, source, at->waiter->property);
    return trp_machine_suspend(machine, waits ? call : NULL);
}
