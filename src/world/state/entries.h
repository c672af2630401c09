/* What systems keep, as the entries of a difference. */
#ifndef TRP_WORLD_STATE_ENTRIES_H
#define TRP_WORLD_STATE_ENTRIES_H

#include "world/hash.h"
#include "world/state/apply.h"
#include "world/state/capture.h"

/* It adds to a capture or else to a hash. (write_entries.c) */
struct TrpStateWriter {
    TrpCapture *capture;
    TrpHasher *hasher;
    const TrpSystem *system;
    TrpDifference *passing; /* if set, it holds each entry until that is handed over */
    /* The open entry, and where its next value and its next inner entry go. */
    TrpStateEntry *open, **next_inner;
    TrpDatum **next_value;
    uint32_t depth;
    /* Of the outermost entry: what to go back to if it is dropped, and whether it will be. */
    uint64_t hash_before;
    bool names_an_object, is_dropped;
    bool failed; /* and that has been reported */
};

/* For a capture. The address must last as long as the difference. */
void trp_write_address(TrpStateWriter *writer, const char *name, TrpAddress address);
/* False, with an error, if a system made a mistake. */
bool trp_capture_systems(TrpCapture *capture);
void trp_hash_systems(TrpHasher *hasher);

/* restore_systems.c. The first runs no hook; the second comes after on_register. What is about
 * something that is not here is kept. */
bool trp_begin_restoring_systems(TrpApply *apply);
bool trp_end_restoring_systems(TrpApply *apply);

/* crossing.c */
TrpLoaded trp_restore_saved_alone(TrpApply *apply, const TrpSavedEntry *entry);
TrpLoaded trp_restore_binding(TrpApply *apply, const TrpSavedEntry *entry);

/* outside_entries.c */
void trp_capture_outside_targets(TrpCapture *capture);
TrpLoaded trp_restore_outside_targets(TrpApply *apply, const TrpStateEntry *entry);

#endif
