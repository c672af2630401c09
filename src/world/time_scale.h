/* Keeping each object's time scale in line with the tree. */
#ifndef TRP_WORLD_TIME_SCALE_H
#define TRP_WORLD_TIME_SCALE_H

#include "world/internal.h"

TRP_INLINE float trp_slot_time_scale(const TrpBlock *block, uint32_t slot) {
    return block->scaled >> slot & 1 ? block->time_scales[slot] : 1;
}

/* Makes room for the subtree's scales. False, with no report, if memory runs out. */
bool trp_time_scales_reserve(TrpWorld *world, const TrpObject *root);
/* Works the subtree's scales out afresh. There is room for them. */
void trp_time_scales_refresh(TrpWorld *world, TrpObject *root);
/* Both steps, for a subtree that has just been made and linked. */
bool trp_time_scales_start(TrpWorld *world, TrpObject *root);
/* Notes an actor's own scale, and nothing else. False, with no report, if memory runs out. */
bool trp_store_time_scale(TrpWorld *world, TrpObject *actor, float scale);
/* Lets timers and systems follow the changes, before the world's clock moves on. */
void trp_time_scales_settle(TrpWorld *world);

/* ---- Timers (timer.c) ---- */

void trp_timers_follow(TrpWorld *world);
/* For a timer that a load has set: gives it the scale that it was saved with. */
void trp_timer_restore_scale(TrpWorld *world, const TrpObject *object, const TrpFunction *function,
                             TrpDeadline saved);

/* Call it when an object that may be a TimeScale component was enabled or disabled. */
void trp_time_scales_follow(TrpWorld *world, TrpObject *component);

#endif
