/* Calls that wait, as plain data: listing them, and making them again from names alone.
 * Saves and live reload use this. What nodes such as do_once remember is in ordinary properties. */
#ifndef TRP_GRAPH_WAITING_H
#define TRP_GRAPH_WAITING_H

#include "graph/machine/bytecode.h"

#include <troupe/time_scale.h>

/* One function of a waiting call. The names that restore it are `body->cls->name`, `body->event`
 * and trp_waiting_place. Its values are `body->registers`, each at its offset in `registers`, and
 * their strings and arrays come from the world's allocator. */
typedef struct TrpWaitingFrame {
    struct TrpWaitingFrame *callee; /* the function that it waits for, if any */
    const TrpBody *body;
    TrpHandle self;
    uint32_t wait;
    char *registers;
} TrpWaitingFrame;

typedef struct TrpWaitingCall {
    TrpDeadline deadline; /* in the time of the innermost frame's object; it may be infinite */
    uint64_t order;
    TrpWaitingFrame *outermost;
} TrpWaitingCall;

TRP_INLINE const char *trp_waiting_place(const TrpWaitingFrame *frame) {
    return frame->body->waits.items[frame->wait].place;
}

TRP_INLINE const TrpInstruction *trp_waiting_instruction(const TrpWaitingFrame *frame) {
    const TrpBody *body = frame->body;
    return body->code[TRP_FAST] + body->waits.items[frame->wait].instruction[TRP_FAST];
}

TRP_INLINE const TrpWaitingFrame *trp_waiting_innermost(const TrpWaitingFrame *frame) {
    while (frame->callee) {
        frame = frame->callee;
    }
    return frame;
}

/* The calls that have a due time, in the order in which they wake, without those whose objects have
 * ended. The list lasts until a graph runs or a call is added. */
const TrpWaitingCall *trp_waiting_calls(TrpWorld *world, size_t *count);

/* Makes a frame of the live object `self`, with zeroed registers for the caller to fill, and hangs
 * it below `caller` unless that is NULL. If the loops around the node have changed but its id still
 * names one place, that is taken. NULL with a warning in `log` if the graph no longer has such
 * a place, or with an error, and `*failed` set, if memory runs out. */
TrpWaitingFrame *trp_waiting_frame_create(TrpWaitingFrame *caller, TrpObject *self,
                                          const char *class_name, const char *event,
                                          const char *place, const TrpLog *log,
                                          TrpLocation location, bool *failed);
/* Gives a new frame's local variables their first values, which those that a patch added then keep.
 * False, with an error, if memory runs out. */
bool trp_waiting_frame_start(TrpWorld *world, TrpWaitingFrame *frame);
/* By its name or a former name; NULL if the frame has none. */
const TrpRegister *trp_waiting_register(const TrpWaitingFrame *frame, const char *name);
/* Frees a frame that is not queued, and those below it. */
void trp_waiting_frame_free(TrpWorld *world, TrpWaitingFrame *frame);
/* Queues a call, after others that are due at the same time. It takes over the frames even when it
 * fails, with an error. */
bool trp_waiting_queue(TrpWorld *world, TrpWaitingFrame *outermost, double due);
/* The same for one that was saved, whose object may have had another time scale then. */
bool trp_waiting_queue_saved(TrpWorld *world, TrpWaitingFrame *outermost, TrpDeadline deadline);
/* For TRP_WORLD_TIME_SCALED. */
void trp_waiting_follow_time_scales(TrpWorld *world);

#endif
