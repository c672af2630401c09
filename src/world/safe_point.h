/* Work that a hook asks for, and that needs a world in which nothing is half done. The safe points
 * are the start and the end of a frame, a flush, and the moments before a world is rewound or ends.
 */
#ifndef TRP_WORLD_SAFE_POINT_H
#define TRP_WORLD_SAFE_POINT_H

#include "world/world.h"

/* `can_run` is false if there will be no such point. */
typedef void TrpSafePointCall(TrpWorld *world, const void *data, bool can_run);

/* Copies the data. A call that waits already with the same data is not added again. False, with an
 * error, if memory runs out. */
bool trp_at_safe_point(TrpWorld *world, TrpSafePointCall *call, const void *data, size_t size);
void trp_run_safe_point_calls(TrpWorld *world, bool can_run);

/* The world is idle. */
TRP_INLINE void trp_reach_safe_point(TrpWorld *world) {
    if (TRP_UNLIKELY(world->safe_point_calls)) {
        trp_run_safe_point_calls(world, true);
    }
}

/* Destroys every scene. What their hooks ask for sees the world as it was before that. */
void trp_end_scenes(TrpWorld *world);
/* Destroys a world that could not be finished, and calls nothing that its hooks asked for. Its
 * objects end as usual if it `is_linked`. */
void trp_world_abandon(TrpWorld *world, bool is_linked);

#endif
