/* Axis-aligned boxes. */
#ifndef TRP_COLLISION_BOUNDS_H
#define TRP_COLLISION_BOUNDS_H

#include <troupe/math.h>

/* Beyond this, sums of areas would overflow a float. */
#define TRP_MAX_COORDINATE 1e15f

typedef struct TrpBounds {
    float low[3], high[3];
} TrpBounds;

/* Unlike fminf and fmaxf, these are one instruction each. */
TRP_INLINE float trp_minf(float a, float b) {
    return a < b ? a : b;
}

TRP_INLINE float trp_maxf(float a, float b) {
    return a > b ? a : b;
}

TRP_INLINE bool trp_bounds_overlap(const TrpBounds *a, const TrpBounds *b) {
    bool meet = true;
    for (int axis = 0; axis < 3; axis++) {
        meet &= (a->low[axis] <= b->high[axis]) & (b->low[axis] <= a->high[axis]);
    }
    return meet;
}

TRP_INLINE bool trp_bounds_contain(const TrpBounds *outer, const TrpBounds *inner) {
    return outer->low[0] <= inner->low[0] && inner->high[0] <= outer->high[0] &&
           outer->low[1] <= inner->low[1] && inner->high[1] <= outer->high[1] &&
           outer->low[2] <= inner->low[2] && inner->high[2] <= outer->high[2];
}

TRP_INLINE void trp_bounds_include(TrpBounds *bounds, const TrpBounds *other) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = trp_minf(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = trp_maxf(bounds->high[axis], other->high[axis]);
    }
}

/* The length of the longest side. */
TRP_INLINE float trp_bounds_size(const TrpBounds *bounds) {
    float size = trp_maxf(bounds->high[0] - bounds->low[0], bounds->high[1] - bounds->low[1]);
    return trp_maxf(size, bounds->high[2] - bounds->low[2]);
}

#endif
