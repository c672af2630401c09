/* Carrying out a move that a slide has worked out, with the events that it gives. */
#ifndef TRP_COLLISION_MOVE_H
#define TRP_COLLISION_MOVE_H

#include "collision/space.h"

enum { TRP_MOST_WALLS = 4 };

typedef struct TrpMove {
    bool has_moved;
    TrpVec3 position; /* its actor's, in the world */
    TrpVec3 push;     /* out of what it was in */
    TrpVec3 legs[TRP_MOST_WALLS];
    float length, radius; /* of the legs together, and of the shape */
    uint32_t leg_count, hit_count;
    TrpHit hits[1 + TRP_MOST_WALLS]; /* each with another shape */
} TrpMove;

/* In a parallel tick, it is queued. */
void trp_move_make(TrpSpace *space, TrpShape *shape, const TrpMove *move);

#endif
