/* What saves and the collision module need of the set of overlapping actors. */
#ifndef TRP_OVERLAP_OVERLAP_H
#define TRP_OVERLAP_OVERLAP_H

#include "world/world.h"

#include <troupe/overlaps.h>

/* Sorts live objects oldest first: by their spawn's @n, then by their place in what was spawned.
 * A save keeps both, as it does not keep handles. */
TRP_INLINE uint64_t trp_seniority(const TrpWorld *world, const TrpObject *object) {
    return trp_instance_of(world, object)->serial << 24 | object->node_;
}

TRP_INLINE int trp_compare_seniority(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

typedef struct TrpOverlap {
    TrpActor *actors[2]; /* the older first */
    uint64_t seniority[2];
    bool begins; /* as an event; false in a list of overlaps */
} TrpOverlap;

typedef TRP_ARRAY(TrpOverlap) TrpOverlapList;

/* Fills an empty list, which the caller frees, with all overlaps in the order of their events.
 * False, with an error, if memory runs out. */
bool trp_overlaps_list(const TrpWorld *world, const TrpAllocator *allocator, TrpOverlapList *list);
/* Makes two actors overlap, with no event. Unless they have a contact when the next frame ends,
 * they then hear end_overlap. It fails, and passes over actors, as trp_contact_begin does. */
bool trp_overlap_restore(TrpActor *a, TrpActor *b);
/* One has passed through the other. Unless they overlap already, they hear begin_overlap when the
 * frame ends and then, if they have no contact, end_overlap. */
void trp_overlap_cross(TrpActor *a, TrpActor *b);
/* The actor's overlaps will end with no event, since another takes them over. It may be NULL. */
void trp_overlaps_forget(TrpActor *actor);

#endif
