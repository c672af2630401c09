/* Running a world's systems, and telling them what happens. */
#ifndef TRP_WORLD_SYSTEMS_H
#define TRP_WORLD_SYSTEMS_H

#include "world/internal.h"

/* The registry's systems, oldest first. Worlds on other threads read the list as it grows. */
typedef struct TrpRegisteredSystem {
    const TrpSystem *system;
    const TrpType *state_type;
    const TrpClass *objects;
    struct TrpRegisteredSystem *next;
} TrpRegisteredSystem;

enum { TRP_START_EVENTS = TRP_OBJECT_CREATED | TRP_OBJECT_BEGUN | TRP_OBJECT_ARRIVED };

#define TRP_EACH_SYSTEM(running, world) \
    for (TrpRunningSystem *running = (world)->head.systems; running; running = running->next)

/* NULL if no system takes entries of that name. */
const TrpSystem *trp_system_of_entry(const TrpRegistry *registry, const char *name);
/* Whether a load found state for a system that was not registered. (state/restore_systems.c) */
bool trp_keeps_state_of(const TrpWorld *world, const TrpSystem *system);
/* Whether the world's objects stay as they are until `load`. (state/write_entries.c) */
bool trp_writing_has_bystanders(const TrpStateWriter *writer);
/* Starts those that were registered since the last call. False, with an error, if that fails. */
bool trp_systems_catch_up(TrpWorld *world);
void trp_systems_run(TrpWorld *world, TrpSystemPhase phase, float dt);

/* Whether a system with a class of objects must see this one start. */
bool trp_systems_observe(const TrpWorld *world, const TrpObject *object);
/* Marks the object so that the systems which want it hear of its moves and its end. */
void trp_systems_track(TrpWorld *world, TrpObject *object);
/* The same for every object. */
void trp_systems_track_all(TrpWorld *world);
/* Stops if a system destroys the object. */
void trp_systems_announce(TrpWorld *world, const TrpObjectEvent *event);

TRP_INLINE void trp_announce(TrpWorld *world, TrpObject *object, TrpObjectEventKind kind) {
    if ((world->class_events | world->tracked_events) & kind) {
        trp_systems_announce(world, &(TrpObjectEvent){.kind = kind, .object = object});
    }
}

#endif
