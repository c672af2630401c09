/* What the collision module needs of the set of overlapping actors. */
#ifndef TRP_OVERLAP_OVERLAP_H
#define TRP_OVERLAP_OVERLAP_H

#include "world/world.h"

#include <troupe/overlaps.h>

TRP_INLINE int trp_compare_seniority(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

typedef struct TrpOverlap {
    TrpActor *actors[2]; /* the older first */
    uint64_t seniority[2];
    bool begins; /* as an event; false in a list of overlaps */
} TrpOverlap;

typedef TRP_ARRAY(TrpOverlap) TrpOverlapList;

/* Makes two actors overlap, with no event. Unless they have a contact when the next frame ends,
 * they then hear end_overlap. It fails, and passes over actors, as trp_contact_begin does. */
bool trp_overlap_restore(TrpActor *a, TrpActor *b);
/* One has passed through the other. Unless they overlap already, they hear begin_overlap when the
 * frame ends and then, if they have no contact, end_overlap. It fails as trp_overlap_restore does.
 */
bool trp_overlap_cross(TrpActor *a, TrpActor *b);
/* Gives end_overlap to each pair that has one actor in `root`'s tree and one outside it. False,
 * with an error, if memory runs out. */
bool trp_overlaps_end_across(const TrpActor *root);
/* After a load, a pair counts as touching until the frame ends, since a game's own physics may not
 * have reported it again. That is not so for a pair of actors that both report promptly. */
void trp_overlaps_distrust_restored(TrpWorld *world, bool (*reports_promptly)(const TrpActor *));

extern const TrpSystem trp_overlap_system;

#endif
