/* An event's list of bindings: adding and removing them, however many there are. */
#ifndef TRP_WORLD_BINDINGS_H
#define TRP_WORLD_BINDINGS_H

#include "world/internal.h"

/* A broadcast that is under way, and its own copy of the bindings. */
typedef struct TrpBroadcast {
    const TrpArray *event; /* only compared */
    TrpArray bindings;
    struct TrpBroadcast *outer;
} TrpBroadcast;

/* Part of a flush, after which an event's memory may be another's. */
void trp_forget_binding_indexes(TrpWorld *world);

#endif
