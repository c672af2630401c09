/* The geometry of shapes in world space. Each is a core, which is a point, a segment or a box,
 * padded by a radius. So one measure of the gap between two serves overlaps, rays and sweeps. */
#ifndef TRP_COLLISION_SOLID_H
#define TRP_COLLISION_SOLID_H

#include "base/memory.h"
#include "collision/bounds.h"

#include <troupe/shape_kind.h>

typedef struct TrpGap {
    double width;   /* negative for an overlap: minus its depth */
    TrpVec3 normal; /* the direction that takes the first solid away from the second */
    TrpVec3 point;  /* on the second */
} TrpGap;

/* Whether a motion closes the gap, rather than running along it or away. */
TRP_INLINE bool trp_goes_into(TrpVec3 direction, const TrpGap *gap) {
    return trp_vec3_dot(direction, gap->normal) < -1e-5f;
}

/* Both are unit vectors. */
TRP_INLINE bool trp_is_same_direction(TrpVec3 a, TrpVec3 b) {
    TrpVec3 difference = trp_vec3_subtract(a, b);
    return trp_vec3_dot(difference, difference) < 1e-10f;
}

/* About how far rounding can have moved a point. */
TRP_INLINE float trp_rounding_at(TrpVec3 point) {
    return (fabsf(point.x) + fabsf(point.y) + fabsf(point.z)) * 1.2e-7f + 1e-30f;
}

/* No part of it is further than this from its centre. */
TRP_INLINE float trp_solid_size(const TrpSolid *solid) {
    return solid->radius + solid->half[0] + solid->half[1] + solid->half[2];
}

TRP_INLINE bool trp_size_is_valid(float size) {
    return size >= 0 && size <= TRP_MAX_COORDINATE;
}

TRP_INLINE bool trp_point_is_valid(TrpVec3 point) {
    return fabsf(point.x) <= TRP_MAX_COORDINATE && fabsf(point.y) <= TRP_MAX_COORDINATE &&
           fabsf(point.z) <= TRP_MAX_COORDINATE;
}

/* False if any part is NaN, negative where it is a size, or too large to work with. */
TRP_INLINE bool trp_solid_is_valid(const TrpSolid *solid) {
    return trp_point_is_valid(solid->centre) && trp_size_is_valid(solid->radius) &&
           trp_size_is_valid(solid->half[0]) && trp_size_is_valid(solid->half[1]) &&
           trp_size_is_valid(solid->half[2]);
}

/* A little too large, so that rounding never makes bounds rule out what the tests below accept. */
TRP_ALWAYS_INLINE TrpBounds trp_solid_bounds(const TrpSolid *solid) {
    float padded = solid->radius + trp_solid_size(solid) * 1e-5f + 1e-18f;
    TrpVec3 centre = solid->centre, reach = {padded, padded, padded};
    for (int i = 0; solid->core != TRP_CORE_POINT && i < 3; i++) {
        reach.x += fabsf(solid->axes[i].x) * solid->half[i];
        reach.y += fabsf(solid->axes[i].y) * solid->half[i];
        reach.z += fabsf(solid->axes[i].z) * solid->half[i];
    }
    reach.x += fabsf(centre.x) * 2e-7f;
    reach.y += fabsf(centre.y) * 2e-7f;
    reach.z += fabsf(centre.z) * 2e-7f;
    return (TrpBounds){{centre.x - reach.x, centre.y - reach.y, centre.z - reach.z},
                       {centre.x + reach.x, centre.y + reach.y, centre.z + reach.z}};
}

/* The same for all the way along a motion, with a margin. */
TRP_ALWAYS_INLINE TrpBounds trp_solid_swept_bounds(const TrpSolid *solid, TrpVec3 motion,
                                                   float margin) {
    TrpBounds bounds = trp_solid_bounds(solid);
    return (TrpBounds){{bounds.low[0] + (trp_minf(motion.x, 0) - margin),
                        bounds.low[1] + (trp_minf(motion.y, 0) - margin),
                        bounds.low[2] + (trp_minf(motion.z, 0) - margin)},
                       {bounds.high[0] + (trp_maxf(motion.x, 0) + margin),
                        bounds.high[1] + (trp_maxf(motion.y, 0) + margin),
                        bounds.high[2] + (trp_maxf(motion.z, 0) + margin)}};
}

/* A quick test, which is true only if the two are surely more than `distance` apart. */
TRP_INLINE bool trp_solids_are_far(const TrpSolid *a, const TrpSolid *b, float distance) {
    TrpVec3 between = trp_vec3_subtract(a->centre, b->centre);
    float reach = (trp_solid_size(a) + trp_solid_size(b) + distance) * 1.001f + 1e-18f;
    return trp_vec3_dot(between, between) > reach * reach;
}

/* The result is exactly the same if the two are swapped. */
bool trp_solids_touch(const TrpSolid *a, const TrpSolid *b);
/* Between two boxes that are apart, the width may be less than their distance. */
TrpGap trp_solids_gap(const TrpSolid *a, const TrpSolid *b);
/* How far `mover` can go along a unit direction before it touches `other`, and how they then meet.
 * Below zero if that is further than `length`. */
double trp_solid_sweep(const TrpSolid *mover, TrpVec3 direction, double length,
                       const TrpSolid *other, TrpGap *contact);

#endif
