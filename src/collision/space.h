/* A world's shapes: where each is, and which are near one another. Nothing here needs saving, since
 * it all follows from the shapes and their actors. */
#ifndef TRP_COLLISION_SPACE_H
#define TRP_COLLISION_SPACE_H

#include "collision/solid.h"
#include "collision/tree.h"
#include "world/overlap.h"
#include "world/pairs.h"

#include <troupe/collision.h>

/* What the space knows of one shape. */
typedef struct TrpProxy {
    TrpActor *actor;
    uint32_t channels, ignores;
    uint32_t first_end; /* of its pairs; in an unused proxy, the next unused */
    bool stale, moved;  /* whether it is in those lists, which outlives its shape */
    bool strayed;       /* its neighbours may have changed */
    bool is_neighbour;  /* of the proxy whose pairs are being found */
    bool warned;
    TrpSolid solid;
    TrpBounds loose; /* as in the tree, with room to move */
    TrpShape *shape; /* NULL in an unused proxy */
} TrpProxy;

typedef struct TrpSpace {
    TRP_ARRAY(TrpProxy) proxies; /* the first is never used */
    uint32_t first_unused;
    TrpTree tree;
    /* Proxies that could overlap and whose loose bounds meet, with one contact if they touch. */
    TrpPairs pairs;
    /* Those whose solids are out of date, and those whose contacts are. Each has room for all. */
    TRP_ARRAY(uint32_t) stale;
    TRP_ARRAY(uint32_t) moved;
    bool complete;                /* every registered shape has a proxy */
    TRP_ARRAY(TrpActorRef) found; /* the last array that was lent to a graph */
} TrpSpace;

/* The space, with every solid up to date. NULL, with an error, if memory runs out. */
TrpSpace *trp_space_current(TrpWorld *world);

/* A shape's on_register, on_change and on_unregister. */
void trp_space_add(TrpShape *shape);
void trp_space_update(TrpShape *shape);
void trp_space_remove(TrpShape *shape);

/* After a reload, which may have moved objects in memory. */
void trp_space_follow_reload(TrpWorld *world);

/* Where a live shape is now. It may not be sound. (shapes.c) */
TrpSolid trp_shape_solid(const TrpShape *shape, const TrpActor *actor);

#endif
