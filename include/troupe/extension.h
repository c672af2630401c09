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

/* ---- Values of any type ---- */

/* As trp_property_set, but its on_change does not run. */
#define trp_property_store(object, property, value) \
    trp_property_store_(TRP_OBJECT_(object), property, value)
/* After a value's bytes were copied or put together by hand, gives it strings and arrays of its
 * own, from an allocator that frees them all at once. Its maps can then be searched. False, with no
 * report, if memory runs out. */
TRP_API bool trp_value_adopt(const TrpAllocator *arena, const TrpType *type, void *value);
/* Reads what trp_value_write wrote, for any type but a string. False, with a report, if it cannot.
 */
TRP_API bool trp_value_read(TrpRegistry *registry, const TrpType *type, const char *text,
                            void *value);

/* ---- Keeping a copy of another world ---- */

/* Whether a system `mirrors` it. trp_destroy leaves such an object alone, and no effect acts on it.
 */
#define trp_is_replica(object) trp_is_replica_(TRP_OBJECT_(object))
/* On a server, sends the system's `notice` to each client that has the actor, in order with calls.
 * Those beyond half of a client's budget of bytes are left out. Elsewhere it does nothing. */
#define trp_send_notice(system, actor, ...) \
    trp_send_notice_(system, TRP_UP_(TrpActor, actor), __VA_ARGS__)
/* What the server's trp_world_time is thought to be. With authority it is this world's own. */
TRP_API double trp_server_time(const TrpWorld *world);
TRP_API void trp_set_server_time(TrpWorld *world, double time);
/* Gives a client's world authority, and has its systems carry on from where the server was. */
TRP_API void trp_world_take_over(TrpWorld *world);

/* As trp_scene_open, but no hook runs until trp_finish_spawn. A NULL path gives an empty one. */
TRP_API TrpScene *trp_scene_open_deferred(TrpWorld *world, const char *path);

/* The n of @n, which all the objects of one spawn, clone or scene share. 0 if it is gone. */
#define trp_spawn_number(object) trp_spawn_number_(TRP_OBJECT_(object))
/* Whether it is the root of those. */
#define trp_is_spawn_root(object) trp_is_spawn_root_(TRP_OBJECT_(object))
enum { TRP_SPAWN_NUMBER_BITS = 39 };
/* Gives a spawn that has yet to start another number. One that had it gets a new one, and from now
 * on the world's own are at least `first_own`. False, with an error, if it cannot. */
#define trp_set_spawn_number(object, number, first_own) \
    trp_set_spawn_number_(TRP_OBJECT_(object), number, first_own)

/* ==== What the macros above are made of ==== */

TRP_API bool trp_property_store_(TrpObject *object, const TrpProperty *property, const void *value);
TRP_API bool trp_is_replica_(const TrpObject *object);
TRP_API void trp_send_notice_(const TrpSystem *system, TrpActor *actor, const void *notice);
TRP_API uint64_t trp_spawn_number_(const TrpObject *object);
TRP_API bool trp_is_spawn_root_(const TrpObject *object);
TRP_API bool trp_set_spawn_number_(TrpObject *object, uint64_t number, uint64_t first_own);
TRP_API const TrpLog *trp_log_(const TrpRegistry *registry);
TRP_API bool trp_is_ending_(const TrpObject *object);
TRP_API bool trp_is_deferred_(const TrpObject *object);

TRP_END_C

#endif
