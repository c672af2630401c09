/* What the merge tests share. */
#ifndef TESTS_DOCUMENT_MERGING_H
#define TESTS_DOCUMENT_MERGING_H

#include "support/scratch.h"

#include <troupe/merge.h>

/* `base` may be NULL. Replaces what `merged` held. */
TrpMergeResult merge_texts(Probe *probe, const char *base, const char *ours, const char *theirs,
                           TrpBuffer *merged);

#define ALL_OURS UINT64_C(0)
#define ALL_THEIRS UINT64_MAX

/* The document that is left when each conflict keeps the side that its bit in `choices` names.
 * Fails the test unless that is well-formed. */
TrpDocument *keep_sides(const char *merged, uint64_t choices);

#endif
