/* What a world needs to run graphs: a stack of frames, a budget, and the calls that wait. */
#ifndef TRP_GRAPH_MACHINE_H
#define TRP_GRAPH_MACHINE_H

#include "graph/machine/bytecode.h"
#include "graph/waiting.h"
#include "world/world.h"

#include <string.h>

enum {
    TRP_DEEPEST_CALL = 1000,
    TRP_DEEPEST_NESTING = 48, /* of graphs that call C that calls graphs, for the C stack's sake */
    TRP_BYTES_A_STEP = 8,
    TRP_CALL_STEPS = 8
};

typedef enum TrpCaller { TRP_FROM_C, TRP_CALLER_GOES_ON, TRP_CALLER_WAITS } TrpCaller;

/* The stack keeps one frame for each depth that it has reached, so a frame in use never moves and
 * a call allocates nothing. */
typedef struct TrpFrame {
    struct TrpFrame *caller, *callee;
    struct TrpMachine *machine;
    const TrpBody *body;
    const TrpInstruction *at; /* the call, service or delay that it has reached */
    TrpObject *self;
    char *block; /* NULL once the caller has gone on */
    char *registers;
    char *memory;
    uint32_t capacity, depth;
    TrpCaller called_by;
} TrpFrame;

/* A result with strings or arrays, kept for a caller that only borrows it. */
typedef struct TrpLoan {
    const TrpType *type;
    void *value;
    bool to_graph; /* which copies it at once */
} TrpLoan;

typedef struct TrpStartingWait TrpStartingWait;

/* A call that waits until the game resumes it. Once it has been resumed or cancelled, all but
 * `number` is zero. */
typedef struct TrpOpenWait {
    uint64_t number; /* these two are its token */
    TrpHandle object;
    TrpWaitingFrame *outermost;
    TrpStartingWait *starting; /* in place of the frames, until the latent function returns */
} TrpOpenWait;

typedef struct TrpMachine {
    TrpWorld *world;
    TrpFrame *top;
    /* Steps left. A call from C starts with a small grant; trp_machine_refuel has the rest. */
    int64_t fuel, first_grant;
    bool refuelled;
    uint32_t nesting;
    TrpFrame base;
    TRP_ARRAY(TrpWaitingCall) waiting; /* a heap, earliest first */
    uint64_t next_order;
    TRP_ARRAY(TrpOpenWait) open; /* by number */
    uint64_t last_token;
    TrpMap restored;     /* see trp_waiting_note_restored */
    uint32_t next_sweep; /* of the calls whose objects have ended */
    bool is_crowded;     /* a sweep in this frame left the queue nearly full */
    /* While a call that has woken runs: when it was due. Its next delay counts from then. */
    double woke_at;
    bool is_waking;
    int64_t spare_steps; /* for the calls that wake more than once in this frame */
    TRP_ARRAY(TrpLoan) loans;
    TrpBuffer text;
    const TrpSourceNode *warned_of; /* while the log hears a warning of that node */
    TrpMap reported; /* by node; a runaway by its body, since it is stopped at any node */
    TrpMap runaways; /* how many each body has had */
} TrpMachine;

extern const TrpSystem trp_graph_system;

/* NULL, with an error, if memory runs out. */
TRP_INLINE TrpMachine *trp_machine_of(TrpWorld *world) {
    return trp_system_state(world, &trp_graph_system);
}

/* NULL if the world has not needed one. */
TRP_INLINE TrpMachine *trp_machine_find(const TrpWorld *world) {
    return trp_system_find_(world, &trp_graph_system);
}

TRP_INLINE TrpFlavour trp_flavour_of(const TrpWorld *world) {
    return trp_world_head(world)->debugger ? TRP_TRACED : TRP_FAST;
}

/* ---- Running (run.c) ---- */

/* The callable of every graph function. Its data is a TrpEntry. */
TrpThunk trp_graph_call;
/* Runs the top frame from `pc` until the nearest frame that C called has returned or waits. */
void trp_machine_run(TrpMachine *machine, const TrpInstruction *pc);

/* ---- Frames and the budget (machine.c) ---- */

/* The frame above the top, with room for the body. NULL after stopping the machine. */
TrpFrame *trp_machine_grow(TrpMachine *machine, const TrpBody *body);
/* The steps that a call from C may do. */
int64_t trp_machine_budget(const TrpWorld *world);
/* Each `node` below is one of the top frame's. */
/* Once the fuel is below zero: whether the call may go on. */
bool trp_machine_refuel(TrpMachine *machine, uint32_t node);
/* Ends every call under way, as each gets back to the machine. `why` is reported unless NULL. */
void trp_machine_stop(TrpMachine *machine, uint32_t node, const char *why);
/* Warns of a node, with the object that ran it, unless this world has done so before. */
void trp_machine_warn(TrpMachine *machine, TrpCode code, uint32_t node, const char *what);
void trp_machine_end_loan(TrpMachine *machine);

/* Frees what the registers from `first` up to `end` own. */
void trp_registers_release(TrpWorld *world, const TrpBody *body, char *registers, uint32_t first,
                           uint32_t end);
/* For a call that gave no result. Either may be NULL. */
void trp_clear_result(const TrpFunction *function, char *block);

TRP_INLINE void trp_machine_enter(TrpMachine *machine) {
    trp_hooks_enter(machine->world);
    if (!machine->nesting++) {
        machine->fuel = machine->first_grant;
        machine->refuelled = false;
    }
}

TRP_INLINE void trp_machine_leave(TrpMachine *machine) {
    machine->nesting--;
    trp_hooks_leave(machine->world);
}

/* NULL after stopping the machine. */
TRP_INLINE TrpFrame *trp_machine_push(TrpMachine *machine, const TrpBody *body, TrpObject *self,
                                      char *block, TrpCaller called_by) {
    TrpFrame *frame = machine->top->callee;
    if (TRP_UNLIKELY(!frame || frame->capacity < body->below + body->above) &&
        !(frame = trp_machine_grow(machine, body))) {
        return NULL;
    }
    char *registers = frame->memory + body->below;
    machine->top = frame;
    frame->body = body;
    frame->self = self;
    frame->block = block;
    frame->registers = registers;
    frame->called_by = called_by;
    memset(registers, 0, TRP_ALWAYS_ZEROED);
    memcpy(registers + TRP_SELF_REGISTER, &(TrpHandle){trp_handle_(self)}, sizeof(TrpHandle));
    if (TRP_UNLIKELY(body->above > TRP_ALWAYS_ZEROED)) {
        memset(registers + TRP_ALWAYS_ZEROED, 0, body->above - TRP_ALWAYS_ZEROED);
    }
    return frame;
}

/* ---- Waiting (queue.c) ----
 *
 * A call that waits is moved off the stack, as a chain of TrpWaitingFrame. It is then either in the
 * queue, with the time when it is due, or open, with a token. */

/* The last frame that has to wait when this one does. */
TRP_INLINE TrpFrame *trp_outermost_frame(TrpFrame *frame) {
    while (frame->called_by == TRP_CALLER_WAITS) {
        frame = frame->caller;
    }
    return frame;
}

/* NULL with an error. */
TrpWaitingFrame *trp_waiting_frame_allocate(TrpWorld *world, const TrpBody *body, TrpHandle self,
                                            uint32_t wait);
/* Cuts a chain off at the first frame whose object has ended. */
void trp_waiting_drop_ended(TrpWorld *world, TrpWaitingFrame **link);
/* Whether the top frame may wait. If not, its call must end. */
bool trp_machine_may_wait(TrpMachine *machine);
/* Moves the top frame, and those that wait for it, to the empty `*chain`; or ends them if `chain`
 * is NULL. Gives the outermost of them, which the caller pops. */
TrpFrame *trp_machine_suspend(TrpMachine *machine, TrpWaitingFrame **chain);
/* The same, to the queue. */
TrpFrame *trp_machine_delay(TrpMachine *machine, double seconds);
void trp_machine_wake(TrpMachine *machine, float dt);

/* ---- Waits with a token (tokens.c) ---- */

/* Runs the top frame's CALL_LATENT. As trp_machine_suspend, or NULL if the frame goes on now. */
TrpFrame *trp_machine_call_latent(TrpMachine *machine);
/* Takes over the frames even when it fails, with an error. */
bool trp_open_waits_add(TrpMachine *machine, TrpOpenWait wait);
/* Drops those that are over, and sorts the rest. */
void trp_open_waits_sweep(TrpMachine *machine);

/* ---- Loads and reloads ---- */

/* Ends every waiting call. (waiting.c) */
void trp_waiting_clear(TrpMachine *machine);
/* In a load, on_register may begin a wait that was saved too. So this notes the object and event of
 * each call that waits now. Until `restored` is freed, another such call ends where it would wait.
 */
void trp_waiting_note_restored(TrpMachine *machine);
bool trp_waiting_was_restored(const TrpMachine *machine, const TrpFrame *outermost);
/* The system's entries. (saving.c) */
void trp_machine_save(TrpWorld *world, void *state, TrpStateWriter *writer);
TrpLoaded trp_machine_load(TrpWorld *world, void *state, const TrpSavedEntry *entry);

#endif
