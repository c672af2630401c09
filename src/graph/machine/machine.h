/* What a world needs to run graphs: a stack of frames, a budget, and the calls that wait. */
#ifndef TRP_GRAPH_MACHINE_H
#define TRP_GRAPH_MACHINE_H

#include "graph/machine/bytecode.h"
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

/* waits.h has the rest. */
typedef struct TrpWaitingCall TrpWaitingCall;
typedef TRP_ARRAY(TrpWaitingCall *) TrpWaitingCalls;

typedef struct TrpQueuedCall {
    double due;
    uint64_t order;
    TrpWaitingCall *call;
} TrpQueuedCall;

typedef struct TrpMachine {
    TrpWorld *world;
    TrpFrame *top;
    const TrpGraphDebugger *debugger; /* a copy of the system's attachment */
    /* Steps left. A call from C starts with a small grant; trp_machine_refuel has the rest. */
    int64_t fuel, first_grant;
    bool refuelled;
    uint32_t nesting;
    TrpFrame base;
    TRP_ARRAY(TrpQueuedCall) queue; /* a heap, earliest first */
    TrpWaitingCalls open;           /* for a latent function or an event, oldest first */
    TrpWaitingCalls timelines;      /* likewise */
    TrpWaitingCall *spare;          /* of the last call that woke, which often waits again */
    uint64_t next_order;
    TrpMap by_token, by_event, by_node, by_object; /* to lists of TrpWaitLink */
    bool indexes_objects;                          /* `by_object` is kept */
    TrpMap last_tokens;                            /* the last number of each object */
    bool is_advancing;                             /* the timelines */
    const TrpWaitingCall *updating;                /* the one whose update is running */
    TrpMap restored;                               /* see trp_waiting_note_restored */
    uint32_t next_sweep;                           /* of the calls whose objects have ended */
    bool is_crowded; /* a sweep in this frame left the queue nearly full */
    /* While a call that has woken runs: when it was due. Its next delay counts from then. */
    double woke_at;
    bool is_waking;
    int64_t spare_steps; /* for the calls that wake more than once in this frame */
    TRP_ARRAY(TrpLoan) loans;
    TrpBuffer text;
    TrpMap data;                    /* by class number: see data.c */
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

/* Whether a frame's `self` stands for a class, and is no object: see data.c. */
TRP_INLINE bool trp_is_data(const TrpObject *self) {
    return TRP_UNLIKELY(!self->handle_);
}

/* Only the traced code checks that its own object may be written. */
TRP_INLINE TrpFlavour trp_flavour_of(const TrpMachine *machine, const TrpBody *body,
                                     const TrpObject *self) {
    return machine->debugger || (trp_is_data(self) && body->writes_self) ? TRP_TRACED : TRP_FAST;
}

/* ---- Running (run.c) ---- */

/* The callable of every graph function. Its data is a TrpEntry. */
TrpThunk trp_graph_call;
/* Runs the top frame from `pc` until the nearest frame that C called has returned or waits. If the
 * machine is past a limit, it ends those frames instead. */
void trp_machine_go_on(TrpMachine *machine, const TrpInstruction *pc);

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

/* ---- Running on a class (data.c) ---- */

/* Runs a call whose target is a class, or is the frame's own while that is data. Gives the code of
 * a frame that it has pushed, or NULL if the call is over. */
const TrpInstruction *trp_call_on_data(TrpFrame *frame, const TrpInstruction *at);
/* The frame's own object or, if that is data, its nearest caller's. NULL if there is none. */
const TrpObject *trp_nearest_object(const TrpFrame *frame);
void trp_machine_forget_data(TrpMachine *machine);

/* Those that have ended count until the next sweep. */
TRP_INLINE uint32_t trp_wait_count(const TrpMachine *machine) {
    return machine->queue.count + machine->open.count + machine->timelines.count;
}

#endif
