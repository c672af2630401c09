/* Carrying out a move that a slide has worked out, with the events that it gives. */
#ifndef TRP_COLLISION_MOVE_H
#define TRP_COLLISION_MOVE_H

#include "collision/space.h"

enum { TRP_MOST_WALLS = 4 };

typedef struct TrpMove {
    bool has_moved;
    TrpVec3 position;             /* the actor's new world position */
    TrpVec3 push;                 /* the first step, out of any shapes that it started inside */
    TrpVec3 legs[TRP_MOST_WALLS]; /* the straight steps after that, one for each wall */
    float length, radius;         /* the legs' total length, and the shape's radius */
    uint32_t leg_count, hit_count;
    TrpHit hits[1 + TRP_MOST_WALLS]; /* at most one for each shape */
} TrpMove;

/* Moves the actor and delivers the events. In a parallel tick, the move is queued instead. */
void trp_move_make(TrpSpace *space, TrpShape *shape, const TrpMove *move);

#endif
