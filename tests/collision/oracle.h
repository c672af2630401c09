/* Comparing overlaps and rays in random scenes with another way of working them out. */
#ifndef TESTS_COLLISION_ORACLE_H
#define TESTS_COLLISION_ORACLE_H

#include "collision/stage.h"

/* Each answers for the actors' one shape, grown on every side by `margin`. What changes between a
 * small margin and its negative is too close to call. */
typedef struct Oracle {
    bool (*overlap)(TrpActor *a, TrpActor *b, float margin);
    /* The distance along a unit direction: 0 from inside, and INFINITY for a miss. */
    double (*ray)(TrpActor *actor, TrpRay ray, float margin, TrpVec3 *normal);
} Oracle;

/* One shape's core and radius, in its actor's space. */
typedef struct Figure {
    TrpVec3 half;
    float radius;
    bool is_box;
} Figure;

Figure figure_of(TrpActor *actor, float margin);

/* Both stir, thin out and refill their scene between checks. */
void compare_overlaps_with(const Oracle *oracle, uint64_t seed);
void compare_rays_with(const Oracle *oracle, uint64_t seed);

#endif
