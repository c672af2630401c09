/* Working out the local transform that keeps an actor where it is under another parent. */
#ifndef TRP_WORLD_PLACING_H
#define TRP_WORLD_PLACING_H

#include "world/internal.h"

/* Call it before the actor is linked to `parent`. False, with an error and no change, if the
 * outcome would not be finite. */
bool trp_keep_in_place(TrpActor *actor, const TrpActor *parent);
/* The point that `parent` carries to `position` in the world, with each scale of zero taken as 1.
 */
TrpVec3 trp_point_under(const TrpActor *parent, TrpVec3 position);

#endif
