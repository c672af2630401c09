/* Tokens, which stand for one wait each, and the latent functions that are given them. */
#include "graph/machine/waits.h"
#include "graph/model.h"

/* A reference from another world reads null, and a load fixes references up. So the reference ties
 * the token to its world. Each object numbers its own tokens, so that they stay right when it is
 * saved alone, and do not depend on objects that are in no hash. */
TRP_DEFINE_STRUCT(TrpWaitToken,
    TRP_PROPERTY(TrpWaitToken, object_, .name = "object"),
    TRP_PROPERTY(TrpWaitToken, number_, .name = "number"));

/* On the C stack while a latent function runs, since that may resume the call already. */
struct TrpStartingWait {
    const TrpFunction *function;
    char *block;
    bool is_resumed;
};

/* ---- Numbers ---- */

static uint64_t key_of(TrpWaitToken token) {
    return trp_hash_word(trp_hash_word(0, token.object_.handle), token.number_) | 1;
}

static TrpMapEntry *last_number(TrpMachine *machine, TrpHandle object) {
    TrpMapEntry *entry = trp_map_add(trp_world_allocator(machine->world), &machine->last_tokens,
                                     object ? object : TRP_NO_TOKEN_OBJECT);
    return entry || trp_out_of_memory(trp_world_log(machine->world)) ? entry : NULL;
}

bool trp_tokens_note_used(TrpMachine *machine, TrpHandle object, uint64_t number) {
    TrpMapEntry *last = last_number(machine, object);
    if (last && number > last->number) {
        last->number = number;
    }
    return last != NULL;
}

bool trp_wait_give_token(TrpMachine *machine, TrpWaitingCall *call, TrpHandle object,
                         uint64_t number) {
    const TrpMapEntry *last = last_number(machine, object);
    if (!last || !trp_wait_tie(machine, call)) {
        return false;
    }
    call->ties->token = (TrpWaitToken){{.handle = object}, number ? number : last->number + 1};
    return trp_tokens_note_used(machine, object, call->ties->token.number_) &&
           trp_wait_link(machine, &machine->by_token, &call->ties->by_token, call,
                         key_of(call->ties->token));
}

/* Removing an entry may move another into its place. */
void trp_tokens_sweep(TrpMachine *machine) {
    TrpMap *numbers = &machine->last_tokens;
    for (uint32_t i = 0; i < numbers->capacity; i++) {
        for (uint64_t key; (key = numbers->entries[i].key) != 0 && key != TRP_NO_TOKEN_OBJECT &&
                           !trp_resolve_(machine->world, key);) {
            trp_map_remove(numbers, key);
        }
    }
}

static TrpWaitingCall *find(const TrpMachine *machine, TrpWaitToken token) {
    const TrpWaitLink *link = machine ? trp_map_pointer(&machine->by_token, key_of(token)) : NULL;
    while (link && (link->call->ties->token.number_ != token.number_ ||
                    link->call->ties->token.object_.handle != token.object_.handle)) {
        link = link->next;
    }
    return link ? link->call : NULL;
}

static TrpWaitingCall *find_open(const TrpWorld *world, TrpWaitToken token) {
    TrpWaitingCall *call = world ? find(trp_machine_find(world), token) : NULL;
    return call && trp_wait_is_open(world, call) ? call : NULL;
}

/* ---- Calling a latent function ---- */

/* Moves a result, or zero if that is NULL, into the node's output. */
static void put_result(TrpFrame *frame, const void *result) {
    const TrpType *type = frame->at->waiter->function->result;
    char *output = frame->registers + frame->at->d;
    if (type) {
        trp_value_release(trp_world_allocator(frame->machine->world), type, output);
        memset(output, 0, type->size);
    }
    if (type && result) {
        memcpy(output, result, type->size);
    }
}

/* NULL after a fault. */
static TrpObject *target_of(TrpFrame *frame) {
    const TrpInstruction *at = frame->at;
    bool is_own =
        at->b == TRP_SELF_REGISTER && (at->waiter->function->is_static || trp_is_data(frame->self));
    return is_own                 ? frame->self
           : at->waiter->on_class ? trp_frame_data(frame, at)
                                  : trp_frame_target(frame, at);
}

/* Gives the wait if it is still open afterwards. */
static TrpWaitingCall *run_latent(TrpFrame *frame, TrpObject *target, TrpStartingWait *starting) {
    TrpMachine *machine = frame->machine;
    bool has_target = !trp_is_data(target) &&
                      !(starting->function->is_static && frame->at->b == TRP_SELF_REGISTER);
    const TrpObject *owner = has_target ? target : trp_outermost_frame(frame)->self;
    TrpWaitingCall *call = trp_class_of_(owner) ? trp_wait_add(machine, &machine->open) : NULL;
    if (trp_class_of_(owner) &&
        (!call || !trp_wait_give_token(machine, call, trp_handle_(owner), 0))) {
        return NULL;
    }
    TrpWaitToken token = {.number_ = 0};
    if (call) {
        call->starting = starting;
        token = call->ties->token;
    }
    TrpLatentCall latent = {token, starting->function->callable.data};
    const TrpCallable callable = {starting->function->callable.call, &latent};
    callable.call(target, starting->block, &callable);
    /* A sweep may have freed the record meanwhile. */
    call = find(machine, token);
    bool is_open = call && trp_wait_is_open(machine->world, call);
    if (call) {
        call->starting = NULL;
    }
    return is_open ? call : NULL;
}

TrpWaited trp_begin_latent(TrpMachine *machine) {
    TrpFrame *frame = machine->top;
    const TrpFunction *function = frame->at->waiter->function;
    TrpStartingWait starting = {function, frame->registers + frame->at->a, false};
    TrpObject *target = target_of(frame);
    if (!target) {
        put_result(frame, NULL);
        return TRP_GOES_ON;
    }
    TrpWaitingCall *call = trp_machine_may_wait(machine, trp_outermost_frame(frame))
                               ? run_latent(frame, target, &starting)
                               : NULL;
    put_result(frame, starting.is_resumed ? starting.block + function->result_offset : NULL);
    if (starting.is_resumed) {
        return TRP_GOES_ON;
    }
    bool waits = call && (machine->fuel >= 0 || trp_machine_refuel(machine, frame->at->node));
    return trp_machine_suspend(machine, waits ? call : NULL);
}

/* ---- What the game calls ---- */

bool trp_is_waiting_(const TrpWorld *world, TrpWaitToken token) {
    return find_open(world, token) != NULL;
}

bool trp_wait_cancel_(TrpWorld *world, TrpWaitToken token) {
    TrpWaitingCall *call = find_open(world, token);
    if (!call || !trp_check_serial(world, "trp_wait_cancel")) {
        return false;
    }
    trp_wait_close(trp_machine_find(world), call);
    return true;
}

static bool give_result(TrpWorld *world, const TrpWaitingCall *call, const TrpInfo *info,
                        const void *result) {
    const TrpFunction *function;
    char *place;
    if (call->starting) {
        function = call->starting->function;
        place = call->starting->block + function->result_offset;
    } else {
        const TrpWaitingFrame *frame = trp_waiting_innermost(call->outermost);
        if (!trp_waiter_of(frame)) {
            return true; /* the function that wanted the result has ended */
        }
        function = trp_waiter_of(frame)->function;
        place = frame->registers + trp_waiting_instruction(frame)->d;
    }
    const TrpLog *log = trp_world_log(world);
    const TrpType *type = trp_type_(trp_registry(world), info);
    if (!type || !trp_check_given(log, result)) {
        return false;
    }
    const TrpType *wanted = function ? function->result : NULL;
    if (type != wanted) {
        return trp_error(
            log, TRP_BAD_CALL, TRP_NOWHERE, "'%s' gives %s, so it cannot be resumed with %s",
            function ? function->name : "the wait", wanted ? wanted->name : "nothing", type->name);
    }
    return trp_value_assign((TrpStore){trp_world_allocator(world), NULL}, type, place, result) ||
           trp_out_of_memory(log);
}

bool trp_wait_resume_(TrpWorld *world, TrpWaitToken token, const TrpInfo *type,
                      const void *result) {
    TrpWaitingCall *call = find_open(world, token);
    if (!call || !trp_check_serial(world, "trp_wait_resume") ||
        (type && !give_result(world, call, type, result))) {
        return false;
    }
    TrpMachine *machine = trp_machine_find(world);
    if (!call->starting) {
        return trp_wait_finish(machine, call);
    }
    call->starting->is_resumed = true;
    trp_wait_close(machine, call);
    return true;
}
