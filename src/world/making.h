/* Putting a large scene into a world, and taking it out again, in short steps. All the state lies
 * in the world's heap, and so follows a snapshot. Each call reports its own failure. */
#ifndef TRP_WORLD_MAKING_H
#define TRP_WORLD_MAKING_H

#include "world/world.h"

/* ---- Making its objects out of the game's sight (making.c) ----
 *
 * They go into blocks of their own, which count as retired until the scene is whole. So no loop
 * meets them, no spawn comes between them, and showing them takes a moment for each 64. A world
 * makes one scene at a time. */

bool trp_making_begin(TrpWorld *world, TrpBaked *baked);
bool trp_is_making(const TrpWorld *world);
/* After a failure, undo it. */
TrpStep trp_making_step(TrpWorld *world);
float trp_making_progress(const TrpWorld *world);
/* Ends one that is done. The scene is the world's last, and all of it is pending. If this fails,
 * undo it. */
TrpScene *trp_making_show(TrpWorld *world);
/* Ends it, if there is one. */
TrpStep trp_making_undo_step(TrpWorld *world);
/* All those steps. It comes before anything that rebuilds the world in place. */
void trp_making_abandon(TrpWorld *world);

/* Where the world keeps its scenes that are being read. A snapshot does not hold those. */
struct TrpSceneRead **trp_world_reads(TrpWorld *world);

/* ---- Starting and unloading it (gradual.c) ----
 *
 * A step takes one set of objects, and adds their number to `*objects`. A small subtree is one set,
 * and a larger one goes actor by actor. */

/* It starts zeroed, and may be zeroed again at any time. */
typedef struct TrpStartCursor {
    uint32_t node;     /* the next to start */
    uint32_t renewals; /* of the registry, when `node` was reached */
    /* The first node that waited for its parent, or 0. The game may have moved it under a later
     * actor, and a large actor starts without its children. */
    uint32_t first_passed;
    float progress;
} TrpStartCursor;

/* The cursor is not used after a hook has run. */
TrpStep trp_start_step(TrpScene *scene, TrpStartCursor *cursor, uint32_t *objects);
void trp_unload_step(TrpScene *scene, uint32_t *objects);

#endif
