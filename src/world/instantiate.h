/* Making objects of a baked tree: copying its images into pools, and patching links and references.
 */
#ifndef TRP_WORLD_INSTANTIATE_H
#define TRP_WORLD_INSTANTIATE_H

#include "world/internal.h"

typedef struct TrpSpawn {
    TrpWorld *world;
    const TrpBaked *baked;
    TrpActor *parent;
    bool pending; /* trp_start has to find the objects; otherwise they go in `world->starting` */
} TrpSpawn;

/* Makes room for that many trees. False, with an error, if there is none. */
bool trp_reserve_trees(const TrpSpawn *spawn, size_t trees);
/* Makes that many trees, as the parent's last children, and gives the first root. `refs` is NULL,
 * or receives every root. NULL, with an error and no change, on failure. */
TrpObject *trp_instantiate(const TrpSpawn *spawn, size_t trees, TrpActorRef *refs);

#endif
