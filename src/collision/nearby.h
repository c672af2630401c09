/* The parts of vast shapes that one slide can reach. A slide looks for a way out and then sweeps
 * several times, and finding those parts once is far cheaper than searching a tile layer for each.
 */
#ifndef TRP_COLLISION_NEARBY_H
#define TRP_COLLISION_NEARBY_H

#include "collision/query.h"

enum { TRP_NEARBY_SHAPES = 4, TRP_NEARBY_PARTS = 16 };

typedef struct TrpNearbyShape {
    uint32_t index;       /* of its proxy */
    TrpCompound compound; /* only its list of parts is filled in */
    TrpGeometry geometry;
} TrpNearbyShape;

typedef struct TrpNearby {
    uint32_t shape_count, part_count;
    TrpNearbyShape shapes[TRP_NEARBY_SHAPES];
    TrpListedPart parts[TRP_NEARBY_PARTS];
} TrpNearby;

/* Finds those within `reach` of a convex mover. False if there are too many, or if it could come to
 * be inside an outline. */
bool trp_nearby_find(TrpNearby *nearby, const TrpSearch *search, float reach);

#endif
