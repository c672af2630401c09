/* Slow motion and pause for a subtree. docs/levels.md has an example.
 *
 * An actor's time scale multiplies down the tree, and 0 pauses. It covers ticks, timers and waiting
 * calls. Clones, saves, snapshots and the state hash all hold it. */
#ifndef TROUPE_TIME_SCALE_H
#define TROUPE_TIME_SCALE_H

#include <troupe/system.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* No object runs faster than this, whatever the product of its ancestors' scales. */
enum { TRP_MAX_TIME_SCALE = 1000 };

/* False, with an error, unless `scale` is from 0 to TRP_MAX_TIME_SCALE. */
#define trp_set_time_scale(actor, scale) trp_set_time_scale_(TRP_UP_(TrpActor, actor), scale)
/* What was set on the actor itself: 1 at first. */
#define trp_own_time_scale(actor) trp_own_time_scale_(TRP_UP_(TrpActor, actor))
/* How fast time passes for an actor or a component: the product of the scales from its scene down.
 * 1 for NULL or a destroyed object. */
#define trp_time_scale(object) trp_time_scale_(TRP_OBJECT_(object))

/* ---- For systems that time things ---- */

/* A moment in one object's own time. A system can sort its deadlines by `due`, whatever their
 * objects' scales. It keeps them right in two places:
 *  - On TRP_WORLD_TIME_SCALED, it calls trp_deadline_follow for each.
 *  - When one falls due but its object was paused in this frame, it follows that and does not act.
 */
typedef struct TrpDeadline {
    double due;  /* on the world's clock; infinite while paused */
    double left; /* while paused: the object's own seconds that remain */
    float scale; /* for which those two hold */
} TrpDeadline;

/* That many of the object's own seconds from now. */
#define trp_deadline_after(object, seconds) trp_deadline_after_(TRP_OBJECT_(object), seconds)
/* Brings it in line with the object's present scale. Gives whether that changed it. */
#define trp_deadline_follow(deadline, object) trp_deadline_follow_(deadline, TRP_OBJECT_(object))
/* Puts it off by that many of the object's own seconds, as for the next period. */
TRP_API void trp_deadline_extend(TrpDeadline *deadline, double seconds);
/* In the object's own seconds. Below 0 if it has passed. */
TRP_API double trp_deadline_remaining(const TrpWorld *world, TrpDeadline deadline);
TRP_API bool trp_deadline_is_due(const TrpWorld *world, TrpDeadline deadline);

/* Adds "due", and if need be "scale" and "left", to the open entry. */
TRP_API void trp_write_deadline(TrpStateWriter *writer, TrpDeadline deadline);
/* False, with an error, if the entry has none: give TRP_LOAD_FAILED. */
TRP_API bool trp_entry_deadline(const TrpSavedEntry *entry, TrpDeadline *deadline);

/* ==== What the macros above are made of ==== */

TRP_API bool trp_set_time_scale_(TrpActor *actor, float scale);
TRP_API float trp_own_time_scale_(const TrpActor *actor);
TRP_API float trp_time_scale_(const TrpObject *object);
TRP_API TrpDeadline trp_deadline_after_(const TrpObject *object, double seconds);
TRP_API bool trp_deadline_follow_(TrpDeadline *deadline, const TrpObject *object);

TRP_END_C

#endif
