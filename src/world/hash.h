/* Adding to trp_world_hash. Add only what a save keeps, in an order
 * that a save keeps, and nothing at all for a state that is empty: a loaded world must hash as the
 * saved one did. */
#ifndef TRP_WORLD_HASH_H
#define TRP_WORLD_HASH_H

#include "world/internal.h"

#include <string.h>

typedef struct TrpHasher {
    const TrpWorld *world;
    TrpBuffer text;
    uint64_t hash;
    struct TrpNodeHashes *nodes; /* see hash_objects.c */
    /* By the index of an instance: its number in the order in which they were met, or 0. Unlike
     * their serials, these do not depend on what transient objects the world has had. */
    uint32_t *labels, label_count;
    bool failed; /* set it after reporting a lack of memory */
} TrpHasher;

/* Of the text alone. NULL counts as "". */
TRP_INLINE uint64_t trp_hash_of_text(const char *text) {
    return trp_hash(text ? text : "", text ? strlen(text) : 0, 0);
}

/* This comes first. `arena` must outlast the hasher. False, with no report, if memory runs out. */
bool trp_hash_objects(TrpHasher *hasher, const TrpAllocator *arena);
/* Of a live object, and not yet mixed. It adds nothing to the hash. */
uint64_t trp_address_hash(TrpHasher *hasher, const TrpObject *object);
/* NULL counts as "". */
void trp_hash_text(TrpHasher *hasher, const char *text);
void trp_hash_whole(TrpHasher *hasher, uint64_t number);
void trp_hash_real(TrpHasher *hasher, double number);
/* By its address. NULL and a transient object are alike. */
void trp_hash_object(TrpHasher *hasher, const void *object);
void trp_hash_value(TrpHasher *hasher, const TrpType *type, const void *value);

#endif
