/* A cache of the parts of vast shapes, such as tile layers, that one slide can reach. A slide makes
 * several queries, and finding the parts once is far cheaper than searching the layer for each. */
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
    /* Every vast shape's parts within `reach` of `centre` are listed. It is 0 if some may not be.
     */
    float reach;
    TrpVec3 centre;
    TrpNearbyShape shapes[TRP_NEARBY_SHAPES];
    TrpListedPart parts[TRP_NEARBY_PARTS];
} TrpNearby;

/* Finds the parts within `reach` of a convex mover. False if there are too many, or if the mover
 * could get inside an outline: the caller must then use the whole shapes. `proxy` is the mover's,
 * or NULL if it has none that may be changed. */
bool trp_nearby_find(TrpNearby *nearby, const TrpSearch *search, TrpProxy *proxy, float reach);
/* After the slide, records how far from those parts the mover has ended. */
void trp_nearby_note_clearance(const TrpNearby *nearby, const TrpSearch *search, TrpProxy *proxy);

#endif
