/* The safe points at a world's end. world.h has the others. */
#ifndef TRP_WORLD_SAFE_POINT_H
#define TRP_WORLD_SAFE_POINT_H

#include "world/internal.h"

/* Destroys every scene. What their hooks ask for sees the world as it was before that. */
void trp_end_scenes(TrpWorld *world);
/* Destroys a world that could not be finished, and calls nothing that its hooks asked for. Its
 * objects end as usual if it `is_linked`. */
void trp_world_abandon(TrpWorld *world, bool is_linked);

#endif
