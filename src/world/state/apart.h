#ifndef TRP_WORLD_STATE_APART_H
#define TRP_WORLD_STATE_APART_H

#include "world/difference.h"

/* Whether it is sure that a partial save can arrive without making, moving or ending any of the
 * world's objects. `is_own` says that its addresses are this game's. */
bool trp_arrives_apart(const TrpWorld *world, const TrpDifference *partial, bool is_own);

#endif
