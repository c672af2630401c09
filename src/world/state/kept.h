/* What a difference held that today's classes and trees have no use for. The world keeps it, and
 * each capture includes it again for as long as what it is about is alive. Nothing changes it once
 * it is made, so a snapshot only shares it. */
#ifndef TRP_WORLD_STATE_KEPT_H
#define TRP_WORLD_STATE_KEPT_H

#include "world/members.h"

#include <string.h>

typedef struct TrpKeptValue {
    const TrpDatum *datum;
    /* If the class has such a property: where it is, and the value that applying left there. While
     * it still has that value, the datum says all there is to say. */
    const TrpType *type;
    uint32_t offset;
    const void *applied;
    bool was_used; /* if not, that value came from elsewhere */
    /* Of an array that was used: for each item of the datum, whether it was understood whole. */
    const bool *understood;
    struct TrpKeptValue *next;
} TrpKeptValue;

typedef struct TrpKeptObject {
    TrpKeptValue *values;
    TrpSavedTimer *timers;
    TrpStateEntry *unknown;
    const char *lineage, *versions; /* of the missing class that it stands in for */
    TrpAddress home;
    TrpHandle living_home; /* if it could not go there only because that would make a loop */
    TrpHandle shelter;     /* where it went instead of `home`, which it forgets if it leaves */
} TrpKeptObject;

typedef struct TrpKeptInstance {
    TrpRecord *records; /* of parts that could not be made */
    const TrpSavedSource
        *source; /* if its class is missing; a plain object stands in for its root */
    bool is_actor;
} TrpKeptInstance;

typedef struct TrpKept {
    TrpDifference store; /* its `entries` last while the objects that they name may come back */
    TrpMap by_handle, by_serial;
    uint32_t sharers; /* beyond the first holder */
} TrpKept;

/* NULL if there is nothing. */
TRP_INLINE const TrpKeptObject *trp_kept_of(const TrpWorld *world, const TrpObject *object) {
    return world->kept ? trp_map_pointer(&world->kept->by_handle, object->handle_) : NULL;
}

/* A system's state is kept as an object's is, under a key that no handle has. */
TRP_INLINE uint64_t trp_kept_key_of(const TrpSystem *system) {
    return (trp_hash(system->name, strlen(system->name), 0) | 1) << 32;
}

TRP_INLINE const TrpKeptInstance *trp_kept_of_instance(const TrpWorld *world, uint64_t serial) {
    return world->kept ? trp_map_pointer(&world->kept->by_serial, serial) : NULL;
}

/* These three give NULL when memory runs out; the last two then set the store's `failed`. */
TrpKept *trp_kept_create(TrpAllocator allocator);
TrpKeptObject *trp_kept_object(TrpKept *kept, TrpHandle object);
TrpKeptInstance *trp_kept_instance(TrpKept *kept, uint64_t serial);
/* It is freed with its last holder. */
void trp_kept_free(TrpKept *kept);
/* The world takes it over, in place of what it had. */
void trp_kept_install(TrpWorld *world, TrpKept *kept);

#endif
