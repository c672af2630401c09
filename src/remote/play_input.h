/* The page's keys and mouse, on their way to the first player's controller. */
#ifndef TRP_REMOTE_PLAY_INPUT_H
#define TRP_REMOTE_PLAY_INPUT_H

#include "remote/workspace.h"

typedef struct TrpQueuedInput {
    TrpTag action;
    TrpVec3 value;
} TrpQueuedInput;

/* They wait for the next frame, where a breakpoint can hold the graphs that hear them. */
typedef TRP_ARRAY(TrpQueuedInput) TrpInputQueue;

/* Call it before each frame. */
void trp_play_input_deliver(TrpEditor *editor);

#endif
