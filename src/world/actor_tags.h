/* An actor's `tags` lists those that were added, and then those that are only pushed. Files and
 * saves hold the first part as the property's value, so a patch to it applies whatever is pushed.
 */
#ifndef TRP_WORLD_ACTOR_TAGS_H
#define TRP_WORLD_ACTOR_TAGS_H

#include "world/internal.h"

#include <troupe/actor_tags.h>

/* Kept in an actor's extras once it has a pushed tag or many tags, or a listener must learn what an
 * assignment to `tags` has changed. */
typedef struct TrpTagLedger {
    TrpTags known;        /* `tags`, as the calls have left it */
    TrpMap holds;         /* for each of those: TRP_TAG_ADDED, plus TRP_TAG_PUSH for each push */
    uint32_t added_count; /* the length of the first part */
} TrpTagLedger;

enum { TRP_TAG_ADDED = 1, TRP_TAG_PUSH = 2, TRP_MOST_PUSHES = INT32_MAX - 1 };

/* ---- Counting (actor_tags.c) ---- */

/* These two do not report. */
bool trp_tag_ledger_copy(TrpWorld *world, TrpTagLedger **copy, const TrpTagLedger *ledger);
void trp_tag_ledger_free(TrpWorld *world, TrpTagLedger *ledger);

/* The two sides of an assignment to `tags`. The second is the property's on_change. */
bool trp_tags_before_set(TrpObject *actor);
void trp_tags_after_set(TrpActor *actor);
/* The same for an object that lives through a reload. Its counts are then loaded afresh. */
bool trp_tags_before_reload(TrpObject *object);
bool trp_tags_after_reload(TrpObject *object);
/* Nobody hears of it. False, with an error, if memory runs out. */
bool trp_tags_load_pushes(TrpActor *actor, TrpTag tag, uint32_t count);

/* ---- Hearing and saving (tag_system.c) ---- */

extern const TrpSystem trp_tag_system;

bool trp_tags_are_heard(const TrpActor *actor);
/* Queues a change for trp_tag_changes_tell, if anyone would hear it. */
void trp_tag_change_note(TrpActor *actor, TrpTag tag, bool present);
void trp_tag_changes_tell(TrpWorld *world);
/* While a load runs on_register again. The saved counts include what that pushed the first time. */
bool trp_tag_counts_are_fixed(const TrpWorld *world);

#endif
