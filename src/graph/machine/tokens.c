/* Waits that have a token in place of a due time. Resuming one gives it a due time, and from then
 * on it is like any call that waits at a delay. */
#include "graph/machine/services.h"

#include <troupe/wait.h>

#include <stdlib.h>

/* A reference from another world reads null, and a load fixes references up. So the reference ties
 * the token to its world, and the number can be the same in every run. */
TRP_DEFINE_STRUCT(TrpWaitToken,
    TRP_PROPERTY(TrpWaitToken, object_, .name = "object"),
    TRP_PROPERTY(TrpWaitToken, number_, .name = "number"));

/* On the C stack while a latent function runs, since that may resume the call already. */
struct TrpStartingWait {
    const TrpFunction *function;
    char *block;
    bool is_resumed;
};

static int compare_waits(const void *a, const void *b) {
    uint64_t left = ((const TrpOpenWait *)a)->number, right = ((const TrpOpenWait *)b)->number;
    return (left > right) - (left < right);
}

static TrpOpenWait *find_numbered(const TrpMachine *machine, uint64_t number) {
    const TrpOpenWait key = {.number = number};
    return machine && machine->open.count
               ? bsearch(&key, machine->open.items, machine->open.count, sizeof key, compare_waits)
               : NULL;
}

static bool is_open(const TrpWorld *world, const TrpOpenWait *wait) {
    return trp_resolve_(world, wait->object) &&
           (wait->starting || (wait->outermost && trp_resolve_(world, wait->outermost->self)));
}

static TrpOpenWait *find_open(const TrpWorld *world, TrpWaitToken token) {
    TrpOpenWait *wait = world ? find_numbered(trp_machine_find(world), token.number_) : NULL;
    return wait && wait->object == token.object_.handle && is_open(world, wait) ? wait : NULL;
}

/* Its entry stays in the list until the next sweep. */
static void close_wait(TrpWorld *world, TrpOpenWait *wait) {
    trp_waiting_frame_free(world, wait->outermost);
    *wait = (TrpOpenWait){.number = wait->number};
}

void trp_open_waits_sweep(TrpMachine *machine) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (wait, machine->open) {
        if (is_open(machine->world, wait)) {
            trp_waiting_drop_ended(machine->world, &wait->outermost);
            machine->open.items[kept++] = *wait;
        } else {
            close_wait(machine->world, wait);
        }
    }
    machine->open.count = kept;
    if (kept) {
        qsort(machine->open.items, kept, sizeof(TrpOpenWait), compare_waits);
    }
}

bool trp_open_waits_add(TrpMachine *machine, TrpOpenWait wait) {
    machine->last_token = wait.number > machine->last_token ? wait.number : machine->last_token;
    if (trp_list_push(trp_world_allocator(machine->world), &machine->open, wait)) {
        return true;
    }
    close_wait(machine->world, &wait);
    return trp_out_of_memory(trp_world_log(machine->world));
}

/* ---- Calling a latent function ---- */

/* Moves a result, or zero if that is NULL, into the node's output. */
static void put_result(TrpFrame *frame, const void *result) {
    const TrpType *type = frame->at->function->result;
    char *output = frame->registers + frame->at->d;
    if (type) {
        trp_value_release(trp_world_allocator(frame->machine->world), type, output);
        memset(output, 0, type->size);
    }
    if (type && result) {
        memcpy(output, result, type->size);
    }
}

static bool has_no_target(const TrpInstruction *call) {
    return call->function->is_static && call->b == TRP_SELF_REGISTER;
}

/* Gives the wait if it is still open afterwards. */
static TrpOpenWait *run_latent(TrpFrame *frame, TrpObject *target, TrpStartingWait *starting) {
    TrpMachine *machine = frame->machine;
    const TrpObject *owner = has_no_target(frame->at) ? trp_outermost_frame(frame)->self : target;
    TrpWaitToken token = {{.handle = trp_handle_(owner)}, machine->last_token + 1};
    if (!trp_open_waits_add(machine,
                            (TrpOpenWait){token.number_, token.object_.handle, NULL, starting})) {
        return NULL;
    }
    const TrpCallable callable = {starting->function->callable.call, &token};
    callable.call(target, starting->block, &callable);
    TrpOpenWait *wait = find_open(machine->world, token);
    TrpOpenWait *entry = find_numbered(machine, token.number_);
    if (entry) {
        entry->starting = NULL;
    }
    return wait;
}

TrpFrame *trp_machine_call_latent(TrpMachine *machine) {
    TrpFrame *frame = machine->top;
    const TrpFunction *function = frame->at->function;
    TrpStartingWait starting = {function, frame->registers + frame->at->a, false};
    TrpObject *target = has_no_target(frame->at) ? frame->self : trp_frame_target(frame, frame->at);
    if (!target) {
        put_result(frame, NULL);
        return NULL;
    }
    TrpOpenWait *wait = trp_machine_may_wait(machine) ? run_latent(frame, target, &starting) : NULL;
    put_result(frame, starting.is_resumed ? starting.block + function->result_offset : NULL);
    if (starting.is_resumed) {
        return NULL;
    }
    bool waits = wait && (machine->fuel >= 0 || trp_machine_refuel(machine, frame->at->node));
    return trp_machine_suspend(machine, waits ? &wait->outermost : NULL);
}

/* ---- What the game calls ---- */

bool trp_is_waiting_(const TrpWorld *world, TrpWaitToken token) {
    return find_open(world, token) != NULL;
}

bool trp_wait_cancel_(TrpWorld *world, TrpWaitToken token) {
    TrpOpenWait *wait = find_open(world, token);
    if (!wait || !trp_check_serial(world, "trp_wait_cancel")) {
        return false;
    }
    close_wait(world, wait);
    return true;
}

static bool give_result(TrpWorld *world, const TrpOpenWait *wait, const TrpInfo *info,
                        const void *result) {
    const TrpFunction *function;
    char *place;
    if (wait->starting) {
        function = wait->starting->function;
        place = wait->starting->block + function->result_offset;
    } else {
        const TrpWaitingFrame *frame = trp_waiting_innermost(wait->outermost);
        const TrpInstruction *at = trp_waiting_instruction(frame);
        if (at->op != TRP_OP_CALL_LATENT) {
            return true; /* the function that wanted the result has ended */
        }
        function = at->function;
        place = frame->registers + at->d;
    }
    const TrpLog *log = trp_world_log(world);
    const TrpType *type = trp_type_(trp_registry(world), info);
    if (!type || !trp_check_given(log, result)) {
        return false;
    }
    if (type != function->result) {
        return trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                         "'%s' gives %s, so it cannot be resumed with %s", function->name,
                         function->result ? function->result->name : "nothing", type->name);
    }
    return trp_value_assign((TrpStore){trp_world_allocator(world), NULL}, type, place, result) ||
           trp_out_of_memory(log);
}

bool trp_wait_resume_(TrpWorld *world, TrpWaitToken token, const TrpInfo *type,
                      const void *result) {
    TrpOpenWait *wait = find_open(world, token);
    if (!wait || !trp_check_serial(world, "trp_wait_resume") ||
        (type && !give_result(world, wait, type, result))) {
        return false;
    }
    TrpOpenWait was = *wait;
    wait->outermost = NULL;
    close_wait(world, wait);
    if (was.starting) {
        was.starting->is_resumed = true;
        return true;
    }
    /* Calls that resume each other while they wake must not keep the frame from ending. */
    return trp_waiting_queue(world, was.outermost,
                             trp_machine_find(world)->is_waking
                                 ? nextafter(trp_world_reached(world), HUGE_VAL)
                                 : trp_world_time(world));
}
