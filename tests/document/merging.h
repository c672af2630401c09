/* What the merge tests share. */
#ifndef TESTS_DOCUMENT_MERGING_H
#define TESTS_DOCUMENT_MERGING_H

#include "support/scratch.h"

#include <troupe/merge.h>

#define SCENE(body) "<scene>" body "</scene>"
#define ACTOR(id, body) "<actor id='" #id "'>" body "</actor>"
#define SET(name, value) "<set name='" #name "' value='" #value "'/>"
#define REF(name, address) "<set name='" #name "' ref='" address "'/>"

/* `base` may be NULL. Replaces what `merged` held. */
TrpMergeResult merge_texts(Probe *probe, const char *base, const char *ours, const char *theirs,
                           TrpBuffer *merged);

#define ALL_OURS UINT64_C(0)
#define ALL_THEIRS UINT64_MAX

/* The document that is left when each conflict keeps the side that its bit in `choices` names.
 * Fails the test unless that is well-formed. */
TrpDocument *keep_sides(const char *merged, uint64_t choices);

void assert_side(const char *merged, uint64_t choices, const char *expected);
/* These two also merge with the sides swapped. */
void assert_merges(const char *base, const char *ours, const char *theirs, const char *expected);
/* With nothing else to merge, keeping one side gives that side's file back. */
void assert_conflicts(const char *base, const char *ours, const char *theirs, const char *named);

#endif
