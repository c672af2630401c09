/* For libraries that extend Troupe from outside, as its abilities module does. They are made of
 * classes, systems (system.h) and struct types with hooks (define.h), and of these calls. */
#ifndef TROUPE_EXTENSION_H
#define TROUPE_EXTENSION_H

#include <troupe/system.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Optional modules ---- */

/* Lets a project turn a module on with <use name="..."/>, which then calls `turn_on`. Calling that
 * twice must be harmless. Offering a name again does nothing. */
TRP_API bool trp_offer_module(TrpRegistry *registry, const char *name,
                              bool (*turn_on)(TrpRegistry *registry));
/* What <use> does. False, with an error at `location`, if no such module was offered. */
TRP_API bool trp_use_module(TrpRegistry *registry, const char *name, TrpLocation location);

/* ---- Calling into a game ---- */

/* Where the registry reports, for trp_report. */
#define trp_log(context) trp_log_(trp_registry(context))

/* Stand around code that changes a world and calls the game back. Between them the game is treated
 * as it is inside a hook: it cannot tick, flush or destroy the world, so pointers stay safe. The
 * first gives false, with an error that names `call`, in a parallel tick or an editor's world; do
 * not leave then. */
TRP_API bool trp_world_enter(TrpWorld *world, const char *call);
TRP_API void trp_world_leave(TrpWorld *world);

/* Whether it is being destroyed, or is about to be since a patch has removed it. */
#define trp_is_ending(object) trp_is_ending_(TRP_OBJECT_(object))
/* Whether it has yet to start, as a deferred spawn has. */
#define trp_is_deferred(object) trp_is_deferred_(TRP_OBJECT_(object))

/* ==== What the macros above are made of ==== */

TRP_API const TrpLog *trp_log_(const TrpRegistry *registry);
TRP_API bool trp_is_ending_(const TrpObject *object);
TRP_API bool trp_is_deferred_(const TrpObject *object);

TRP_END_C

#endif
