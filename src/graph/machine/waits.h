/* Calls that wait. Such a call is moved off the machine's stack, as a chain of TrpWaitingFrame, and
 * a TrpWaitingCall says what it waits for. That record is in one of the machine's three lists: the
 * queue of those with a due time, the open ones, or the timelines. A wait that ends early is only
 * emptied, and stays in its list until the next sweep. */
#ifndef TRP_GRAPH_WAITS_H
#define TRP_GRAPH_WAITS_H

#include "graph/machine/services.h"

#include <troupe/time_scale.h>
#include <troupe/wait.h>

/* ---- The code's side ---- */

typedef enum TrpWaitKind {
    TRP_WAITS_FOR_TIME,
    TRP_WAITS_FOR_FUNCTION,
    TRP_WAITS_FOR_EVENT,
    TRP_WAITS_AS_TIMELINE
} TrpWaitKind;

/* Whether the top frame goes on, or else who called the frames that have left the stack. */
typedef enum TrpWaited { TRP_GOES_ON, TRP_LEFT_TO_C, TRP_LEFT_TO_GRAPH } TrpWaited;
/* Runs the top frame's TRP_OP_WAIT. */
typedef TrpWaited TrpWaitBegin(TrpMachine *machine);

/* Where a call goes on, counted from its TRP_OP_WAIT. All but TRP_AT_THEN are jumps. */
enum { TRP_AT_STARTED = -1, TRP_AT_THEN = 1, TRP_AT_UPDATE = 2, TRP_AT_FINISHED = 3 };
/* The `registers` of a timeline. Those before its value are its inputs. */
enum {
    TRP_TIMELINE_SECONDS,
    TRP_TIMELINE_CURVE,
    TRP_TIMELINE_LOOP,
    TRP_TIMELINE_VALUE,
    TRP_TIMELINE_REGISTERS
};

typedef struct TrpWaitRegister {
    const TrpType *type;
    int32_t at;
    const void *constant; /* of an input that has no wire */
} TrpWaitRegister;

/* The operand of a TRP_OP_WAIT. */
typedef struct TrpWaiter {
    TrpWaitBegin *begin;
    TrpWaitKind kind;
    const TrpFunction *function;      /* the latent one */
    const TrpProperty *property;      /* the dispatcher, or the timeline's position */
    const TrpWaitRegister *registers; /* the event's parameters, or those of a timeline */
    int32_t token;                    /* the register that is given the wait's token, or 0 */
    bool has_started, has_update;     /* that exec output has a wire */
    bool restarts;  /* a delay ends the object's other waits here; a timeline goes back to 0 */
    bool reverses;  /* a timeline plays towards 0 */
    bool is_sought; /* some node may look for the waits at this one, to end them */
    bool on_class;  /* the latent function's target is a class */
} TrpWaiter;

/* `b` is the seconds, a double. */
TrpWaitBegin trp_begin_delay;
/* `a` is the block, `b` the target and `d` the named register for the result. */
TrpWaitBegin trp_begin_latent;
/* `b` is the dispatcher's object. */
TrpWaitBegin trp_begin_event_wait;
TrpWaitBegin trp_begin_timeline;
/* Ends the waits of the frame's object at this node. */
TrpServiceRun trp_service_cancel;
/* Follows a timeline's update, so that the next one sees what it did to local variables. */
TrpServiceRun trp_service_end_update;

/* ---- The records (waits.c) ---- */

/* A place in a list that one of the machine's maps leads to. It is in none while `key` is 0. */
typedef struct TrpWaitLink {
    struct TrpWaitLink *previous, *next;
    TrpWaitingCall *call;
    uint64_t key;
} TrpWaitLink;

/* One function of a waiting call. The names that restore it are `body->cls->name`, `body->event`
 * and trp_waiting_place. Its values are `body->registers`, each at its offset in `registers`, and
 * their strings and arrays come from the world's allocator. */
typedef struct TrpWaitingFrame {
    struct TrpWaitingFrame *callee; /* the function that it waits for, if any */
    const TrpBody *body;
    TrpHandle self;
    const TrpClass *data; /* in place of `self`, if it runs on a class */
    uint32_t wait;
    char *registers;
    TrpWaitLink by_object;
} TrpWaitingFrame;

typedef struct TrpStartingWait TrpStartingWait;

/* How a wait can be found again. A plain delay has none of this, so that more fit the cache. */
typedef struct TrpWaitTies {
    TrpWaitToken token; /* zero unless something has asked for it */
    TrpHandle source;   /* these two are the dispatcher that it waits for */
    const TrpProperty *event;
    /* While a broadcast goes through its waits. No sweep frees those that it has yet to reach. */
    bool is_heard;
    TrpWaitingCall *next_heard;
    TrpWaitLink by_token, by_event, by_node;
} TrpWaitTies;

struct TrpWaitingCall {
    TrpWaitingFrame *outermost; /* NULL once it is over */
    TrpStartingWait *starting;  /* in place of the frames, until the latent function returns */
    uint64_t order;             /* in which the waits began */
    TrpWaitTies *ties;          /* NULL until it needs them */
    union {
        TrpDeadline deadline;    /* if it is in the queue */
        struct {                 /* if it is a timeline */
            double played_until; /* on the world's clock */
            bool reverses;
        };
    };
};

TRP_INLINE const TrpWaitTies *trp_ties_of(const TrpWaitingCall *call) {
    static const TrpWaitTies none;
    return call->ties ? call->ties : &none;
}

TRP_INLINE const char *trp_waiting_place(const TrpWaitingFrame *frame) {
    return frame->body->waits.items[frame->wait].place;
}

TRP_INLINE const TrpInstruction *trp_waiting_instruction(const TrpWaitingFrame *frame) {
    const TrpBody *body = frame->body;
    return body->code[TRP_FAST] + body->waits.items[frame->wait].instruction[TRP_FAST];
}

/* NULL if the frame waits for a function of a graph, even one that has ended. */
TRP_INLINE const TrpWaiter *trp_waiter_of(const TrpWaitingFrame *frame) {
    const TrpInstruction *at = trp_waiting_instruction(frame);
    return at->op == TRP_OP_WAIT ? at->waiter : NULL;
}

TRP_INLINE TrpWaitingFrame *trp_waiting_innermost(TrpWaitingFrame *frame) {
    while (frame->callee) {
        frame = frame->callee;
    }
    return frame;
}

/* What makes or adds something gives NULL or false, with an error, if memory runs out. */

/* With zeroed registers. */
TrpWaitingFrame *trp_waiting_frame_allocate(TrpWorld *world, const TrpBody *body,
                                            const TrpObject *self, uint32_t wait);
/* With a deep copy of those registers. */
TrpWaitingFrame *trp_waiting_frame_copy(TrpMachine *machine, const TrpBody *body,
                                        const TrpObject *self, uint32_t wait,
                                        const char *registers);
/* Frees those below it too. */
void trp_waiting_frame_free(TrpMachine *machine, TrpWaitingFrame *frame);
/* Cuts a chain off at the first frame whose object has ended. */
void trp_waiting_drop_ended(TrpMachine *machine, TrpWaitingFrame **link);
/* The object in whose time a chain waits: that of its innermost function that has one. */
const TrpObject *trp_timekeeper(const TrpWorld *world, const TrpWaitingFrame *frame);

/* A new record, in no list yet. */
TrpWaitingCall *trp_wait_create(TrpMachine *machine);
/* The same, at the end of the list. */
TrpWaitingCall *trp_wait_add(TrpMachine *machine, TrpWaitingCalls *list);
/* Gives the chain to a record that has none. If `call` is NULL, it frees the chain. */
void trp_wait_give_frames(TrpMachine *machine, TrpWaitingCall *call, TrpWaitingFrame *outermost);
/* Ends the wait, and hands over its frames. */
TrpWaitingFrame *trp_wait_take_frames(TrpMachine *machine, TrpWaitingCall *call);
/* Ends the wait and its call. */
void trp_wait_close(TrpMachine *machine, TrpWaitingCall *call);
/* The same for one that has left its list. */
void trp_wait_free(TrpMachine *machine, TrpWaitingCall *call);
/* False once it is closed, or an object that it needs has ended. */
bool trp_wait_is_open(const TrpWorld *world, const TrpWaitingCall *call);
/* The record's ties, which are made if it has none. */
TrpWaitTies *trp_wait_tie(TrpMachine *machine, TrpWaitingCall *call);
bool trp_wait_link(TrpMachine *machine, TrpMap *index, TrpWaitLink *link, TrpWaitingCall *call,
                   uint64_t key);
void trp_wait_unlink(TrpMap *index, TrpWaitLink *link);
/* The first of the object's waits at the node of the top frame's instruction, or NULL. */
TrpWaitingCall *trp_wait_at_node(TrpMachine *machine, const TrpInstruction *at);

/* Frees the records that are over, and sorts the queue. */
void trp_waits_sweep(TrpMachine *machine);
void trp_waits_sweep_list(TrpMachine *machine, TrpWaitingCalls *list);
/* Calls `visit` for the records of all three lists. */
void trp_waits_visit(TrpMachine *machine, void (*visit)(TrpMachine *machine, TrpWaitingCall *call));
/* Ends every waiting call. */
void trp_waits_clear(TrpMachine *machine);

/* ---- Leaving the stack, and coming back (suspend.c) ---- */

/* The last frame that has to wait when this one does. */
TRP_INLINE TrpFrame *trp_outermost_frame(TrpFrame *frame) {
    while (frame->called_by == TRP_CALLER_WAITS) {
        frame = frame->caller;
    }
    return frame;
}

/* Whether the top frame, whose call starts at `outermost`, may wait. If not, the call must end. */
bool trp_machine_may_wait(TrpMachine *machine, const TrpFrame *outermost);
/* Moves the top frame, and those that wait for it, to the record; or ends them if that is NULL.
 * Then it runs the node's `started`, after which the record may be gone. */
TrpWaited trp_machine_suspend(TrpMachine *machine, TrpWaitingCall *call);
/* Puts a chain back on the stack and runs it, `where` instructions on from its wait. */
void trp_machine_resume(TrpMachine *machine, TrpWaitingFrame *outermost, int where);

/* ---- The queue (queue.c) ---- */

/* A record that wakes at the deadline, after others that are due at the same time. */
TrpWaitingCall *trp_queue_wait(TrpMachine *machine, TrpDeadline deadline);
/* Ends the wait, so that its call goes on when waiting calls next wake. */
bool trp_wait_finish(TrpMachine *machine, TrpWaitingCall *call);
/* The time from which a wait that the top frame begins is counted. */
double trp_wait_start_time(const TrpMachine *machine);
void trp_queue_sweep(TrpMachine *machine);
void trp_queue_follow_time_scales(TrpMachine *machine);
void trp_machine_wake(TrpMachine *machine, float dt);

/* ---- Tokens (tokens.c), events (event_waits.c) and timelines (timelines.c) ---- */

/* Gives the wait a token. Without a number it gets the object's next. `object` may be 0. */
bool trp_wait_give_token(TrpMachine *machine, TrpWaitingCall *call, TrpHandle object,
                         uint64_t number);
/* No later token of the object will have a number as low as that. */
bool trp_tokens_note_used(TrpMachine *machine, TrpHandle object, uint64_t number);
/* Forgets the numbers of objects that have ended. */
void trp_tokens_sweep(TrpMachine *machine);
/* The key of `last_tokens` for the tokens that have no object. No object has that handle. */
#define TRP_NO_TOKEN_OBJECT UINT64_MAX

bool trp_wait_for_event(TrpMachine *machine, TrpWaitingCall *call, const TrpObject *source,
                        const TrpProperty *event);
void trp_timelines_advance(TrpMachine *machine, float dt);

/* ---- Loads and reloads (waiting.c, saving.c) ---- */

/* Makes a frame of `self`, with zeroed registers for the caller to fill, and hangs it below
 * `caller` unless that is NULL. If the loops around the node have changed but its id still names
 * one place, that is taken. NULL with a warning in `log` if the graph no longer has such a place,
 * or with an error, and `*failed` set, if memory runs out. */
TrpWaitingFrame *trp_waiting_frame_create(TrpWaitingFrame *caller, const TrpObject *self,
                                          const char *class_name, const char *event,
                                          const char *place, const TrpLog *log,
                                          TrpLocation location, bool *failed);
/* Gives a new frame's local variables their first values, which those that a patch added then keep.
 */
bool trp_waiting_frame_start(TrpWorld *world, TrpWaitingFrame *frame);
/* By its name or a former name; NULL if the frame has none. */
const TrpRegister *trp_waiting_register(const TrpWaitingFrame *frame, const char *name);
/* In a load, on_register may begin a wait that was saved too. So this notes the object and event of
 * each call that waits now. Until `restored` is freed, another such call ends where it would wait.
 */
void trp_waiting_note_restored(TrpMachine *machine);
bool trp_waiting_was_restored(const TrpMachine *machine, const TrpFrame *outermost);
/* The system's entries. */
void trp_machine_save(TrpWorld *world, void *state, TrpStateWriter *writer);
TrpLoaded trp_machine_load(TrpWorld *world, void *state, const TrpSavedEntry *entry);

#endif
