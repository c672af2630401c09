/* What a scene or a prefab made, for a library that keeps a copy of another world, as the network
 * module does. None of these calls is for a parallel tick. */
#ifndef TROUPE_ORIGINS_H
#define TROUPE_ORIGINS_H

#include <troupe/world.h>

TRP_BEGIN_C

/* An object's *parts* are all that its scene or prefab placed below it, wherever they are now. */
TRP_API size_t trp_part_count(const TrpObject *whole);
/* NULL if it has been destroyed. */
TRP_API TrpObject *trp_part_at(const TrpObject *whole, size_t index);
/* Appends the address that trp_find follows from `whole`, or for NULL from the root of the part's
 * spawn. False, appending nothing, if it was not made as a part of that. */
TRP_API bool trp_address_of_part(const TrpObject *part, const TrpObject *whole, TrpBuffer *address);

/* What the object's spawn was of: a scene's path, or else a class. */
typedef struct TrpSpawnSource {
    const char *scene;
    const TrpClass *cls;
    bool is_subtree; /* only one object of that with its parts, as a clone of a placed actor is */
} TrpSpawnSource;
/* It appends a subtree's address in its source to `address`, unless that is NULL. */
TRP_API TrpSpawnSource trp_spawn_source(const TrpObject *object, TrpBuffer *address);
/* Spawns the subtree at that address, or for "" the whole source, deferred. A scene that is in use
 * is not read again, and a whole one ignores `parent`. NULL if there is no such address, or with
 * an error. */
TRP_API TrpObject *trp_spawn_from(TrpSpawnSource source, const char *address, TrpActor *parent);

/* Before trp_set_spawn_number: parts that have outlived an earlier spawn of the same source with
 * that number take the places of their doubles in this deferred one, and references follow. */
TRP_API void trp_rejoin_parts(TrpObject *whole, uint64_t number);
/* Moves one part of a deferred spawn under `parent`, still deferred, and destroys the rest. It
 * joins an earlier spawn of the same source with that number, if that lacks it. True if so. */
TRP_API bool trp_keep_only_part(TrpObject *whole, TrpActor *part, TrpActor *parent,
                                uint64_t number);

/* Visits each reference of a part that its file led to a part which is gone, and that now leads out
 * of the spawn, as travel leaves those to a double. The numbers are indexes for trp_part_at. */
typedef void TrpDetourVisitor(void *user, size_t holder, size_t replaced, const TrpObject *target);
TRP_API void trp_visit_detours(const TrpObject *whole, TrpDetourVisitor *visit, void *user);
/* Leads the holder's references and bindings to `from`, which may be gone, to another object. No
 * on_change runs. */
TRP_API void trp_redirect(TrpObject *holder, TrpObjectRef from, const TrpObject *to);

/* A hash of what the scene's file places, whatever has happened since. A pack gives the same. */
TRP_API uint64_t trp_scene_digest(const TrpScene *scene);

TRP_END_C

#endif
