/* The searches that rays, sweeps and slides share. */
#ifndef TRP_COLLISION_QUERY_H
#define TRP_COLLISION_QUERY_H

#include "collision/space.h"

typedef struct TrpSearch {
    TrpWorld *world;
    TrpSpace *space;
    TrpFilter filter;
    TrpGeometry geometry;           /* what searches; a point, for a ray */
    const TrpActor *mover;          /* if not NULL, it and the actors below it are passed over */
    uint32_t mover_channels;        /* it passes over the shapes that only overlap all of these */
    const struct TrpNearby *nearby; /* if not NULL, it stands for the vast shapes */
    bool sliding; /* a sweep passes over what it already touches but is not going into */
} TrpSearch;

/* Fills in the space, unless it has one. False if there is none and, with an error, if the solid,
 * the direction or the length is not sound or memory runs out. */
bool trp_search_start(TrpSearch *search, const TrpFilter *filter, TrpVec3 direction, float length);
bool trp_search_accepts(const TrpSearch *search, const TrpProxy *proxy);
/* The first shape that the solid meets as it goes that far along a direction of any length. */
TrpHit trp_search_sweep(const TrpSearch *search, TrpVec3 direction, float length);
typedef void TrpShapeVisitor(void *user, const TrpProxy *proxy, const TrpGap *gap, float distance);
/* Calls `visit` for each shape that it meets on that way. */
void trp_search_each(const TrpSearch *search, TrpVec3 direction, float length,
                     TrpShapeVisitor *visit, void *user);
TrpHit trp_hit_on(const TrpProxy *proxy, const TrpGap *gap, float distance);
/* Whether a shape at `distance` comes before `other`, which may be NULL, at `other_distance`. */
bool trp_is_nearer(const TrpProxy *proxy, float distance, const TrpProxy *other,
                   float other_distance);

#endif
