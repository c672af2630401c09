/* An outline as a chain of straight edges, with a tree of rectangles over them. */
#ifndef TRP_COLLISION_CHAIN_H
#define TRP_COLLISION_CHAIN_H

#include "collision/probe.h"

/* With this many, a round outline is within 0.03% of its radius. */
enum { TRP_MOST_ROUND_SIDES = 128 };

/* What a chain is built from. The first three kinds of outline fill the rectangle given by `centre`
 * and `half`, or else the parallelogram that four points give. */
typedef struct TrpOutlineSpec {
    TrpShapeOutline outline;
    const TrpVec2 *points;
    uint32_t count;
    TrpVec2 centre, half;
    uint32_t round_sides; /* a multiple of four */
    /* A 2D transform: the two axes and then the origin. NULL for the identity. */
    const TrpVec2 *place;
} TrpOutlineSpec;

typedef struct TrpRectangle {
    float low[2], high[2];
} TrpRectangle;

typedef struct TrpChain {
    TrpVec2 *points; /* one more than the edges: a closed chain ends with its first again */
    /* Node n has the children 2n and 2n + 1. The root, 1, is NaN if any point is. The last `leaves`
     * nodes each hold the next few edges. */
    TrpRectangle *nodes;
    uint32_t edges, leaves;
    bool is_closed;
    bool is_box; /* the outline is exactly the root's rectangle */
} TrpChain;

/* How many bytes the chain needs: a multiple of eight. */
size_t trp_chain_size(const TrpOutlineSpec *spec);
TrpChain *trp_chain_make(const TrpOutlineSpec *spec, void *memory);
/* NULL, or what is wrong with it, as in "is a polygon that crosses itself". */
const char *trp_chain_fault(const TrpChain *chain);

/* The solid around a rectangle's prism. */
TrpSolid trp_solid_around(const TrpMatrix *place, const double low[2], const double high[2],
                          float half_height);

/* Where a chain lies in its compound. The matrix only turns and flips. */
typedef struct TrpPose {
    double origin[2], matrix[2][2];
} TrpPose;

TRP_INLINE void trp_pose_point(const TrpPose *pose, double x, double y, double point[2]) {
    for (int i = 0; i < 2; i++) {
        point[i] = pose->origin[i] + pose->matrix[i][0] * x + pose->matrix[i][1] * y;
    }
}

void trp_probe_chain(TrpProbe *probe, const TrpChain *chain, const TrpPose *pose,
                     float half_height);

#endif
