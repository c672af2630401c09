/* Which actors overlap, and the begin_overlap and end_overlap hooks that say so. Shapes feed this
 * by themselves; a game with its own physics engine feeds it through the contact calls.
 *
 * Two active actors overlap while they have a contact. At the end of each frame, pairs that ceased
 * to overlap hear end_overlap, and then new pairs hear begin_overlap. Pairs go oldest actor first,
 * and in each the older actor and its components hear before the younger and its. An actor that is
 * destroyed ends its overlaps at once, before its end_play. Hooks may change anything. */
#ifndef TROUPE_OVERLAPS_H
#define TROUPE_OVERLAPS_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Whether the two have heard begin_overlap, and not yet end_overlap. */
#define trp_overlapping(a, b) trp_overlapping_(TRP_UP_(TrpActor, a), TRP_UP_(TrpActor, b))
/* Whether the two overlap at this moment, even if they have not heard of it yet. */
#define trp_touching(a, b) trp_touching_(TRP_UP_(TrpActor, a), TRP_UP_(TrpActor, b))
/* Gives how many actors overlap this one at this moment, which may be in its begin_play, and writes
 * the first `capacity` of them, oldest first. */
#define trp_overlapping_actors(actor, others, capacity) \
    trp_overlapping_actors_(TRP_UP_(TrpActor, actor), others, capacity)

/* Counts one more contact, such as a pair of touching fixtures. No hook runs until the frame ends,
 * so these are safe inside a physics step. A destroyed actor, or the same one twice, is passed
 * over. False, with an error, if memory runs out or the two are in different worlds. A save keeps
 * overlaps but not contacts: report those again before the restored world's first frame ends. */
#define trp_contact_begin(a, b) trp_contact_begin_(TRP_UP_(TrpActor, a), TRP_UP_(TrpActor, b))
#define trp_contact_end(a, b) trp_contact_end_(TRP_UP_(TrpActor, a), TRP_UP_(TrpActor, b))

/* ==== What the macros above are made of ==== */

TRP_API bool trp_overlapping_(const TrpActor *a, const TrpActor *b);
TRP_API bool trp_touching_(const TrpActor *a, const TrpActor *b);
TRP_API size_t trp_overlapping_actors_(const TrpActor *actor, TrpActorRef *others, size_t capacity);
TRP_API bool trp_contact_begin_(TrpActor *a, TrpActor *b);
TRP_API void trp_contact_end_(TrpActor *a, TrpActor *b);

TRP_END_C

#endif
