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

/* The event's signature if the world's watcher waits for it, else NULL. */
TRP_INLINE const TrpFunction *trp_watched_signature(const TrpWorld *world, const TrpArray *event) {
    return TRP_UNLIKELY(world && world->broadcast_watcher)
               ? world->broadcast_watcher->awaits(world, event)
               : NULL;
}

/* Part of a flush, after which an event's memory may be another's. */
void trp_forget_binding_indexes(TrpWorld *world);

#endif
