/* Finding faulty outlines without playing. */
#ifndef TRP_COLLISION_CHECK_H
#define TRP_COLLISION_CHECK_H

#include "bake/baked.h"

/* Warns once about each distinct faulty outline. False only if memory runs out. */
bool trp_baked_check_outlines(const TrpBaked *baked, TrpLocation location);

#endif
