/* Snapshots: a whole world's state in memory, for rollback, replays and play-in-editor.
 *
 * Restoring one brings back the same objects with the same references and addresses, unreflected
 * fields included, and voids every pointer and reference obtained since it was taken. The only hook
 * that runs is on_restore. None of these calls may be made from inside a hook. */
#ifndef TROUPE_SNAPSHOT_H
#define TROUPE_SNAPSHOT_H

#include <troupe/object.h>

TRP_BEGIN_C

typedef struct TrpSnapshot TrpSnapshot;

/* Takes a new snapshot. NULL, with an error, on failure. */
TRP_API TrpSnapshot *trp_snapshot_create(TrpWorld *world);
/* Takes it again, reusing its memory. On failure it keeps what it held. */
TRP_API bool trp_snapshot_retake(TrpSnapshot *snapshot);
/* Restores the world that it was taken from, any number of times and in any order with others. */
TRP_API bool trp_snapshot_restore(const TrpSnapshot *snapshot);
/* Before or after its world is destroyed. */
TRP_API void trp_snapshot_destroy(TrpSnapshot *snapshot);

TRP_END_C

#endif
