/* The geometry of shapes in world space. Each is a core, which is a point, a segment or a box,
 * padded by a radius. So one measure of the gap between two serves overlaps, rays and sweeps. */
#ifndef TRP_COLLISION_SOLID_H
#define TRP_COLLISION_SOLID_H

#include "collision/bounds.h"

typedef enum TrpCore { TRP_CORE_POINT, TRP_CORE_SEGMENT, TRP_CORE_BOX } TrpCore;

/* A segment lies along the first axis. What a core does not use is zero. */
typedef struct TrpSolid {
    TrpCore core;
    TrpVec3 centre;
    float radius;
    float half[3];
    TrpVec3 axes[3]; /* of unit length, at right angles */
} TrpSolid;

typedef struct TrpGap {
    double width;   /* below zero by the depth of an overlap */
    TrpVec3 normal; /* the way in which the first solid would move to widen it */
    TrpVec3 point;  /* on the second */
} TrpGap;

TrpSolid trp_solid_sphere(TrpVec3 centre, float radius);
/* `reach` leads from the centre to the centre of a round end. */
TrpSolid trp_solid_capsule(TrpVec3 centre, TrpVec3 reach, float radius);
/* The box around a box that `place` has moved, which is the same box unless it was sheared. */
TrpSolid trp_solid_box(const TrpMatrix *place, TrpVec3 half_extents);

/* False if any part is NaN, negative where it is a size, or too large to work with. */
bool trp_solid_is_sound(const TrpSolid *solid);
/* A little too large, so that rounding never makes bounds rule out what the tests below accept. */
TrpBounds trp_solid_bounds(const TrpSolid *solid);

/* It gives the same either way round, to the last bit. */
bool trp_solids_touch(const TrpSolid *a, const TrpSolid *b);
/* Between two boxes that are apart, the width may be less than their distance. */
TrpGap trp_solids_gap(const TrpSolid *a, const TrpSolid *b);
/* How far `mover` can go along a unit direction before it touches `other`, and how they then meet.
 * Below zero if that is further than `length`. */
double trp_solid_sweep(const TrpSolid *mover, TrpVec3 direction, double length,
                       const TrpSolid *other, TrpGap *meeting);

#endif
