/* Three-way merging of documents, by id and property. It needs no project and no classes. */
#ifndef TROUPE_MERGE_H
#define TROUPE_MERGE_H

#include <troupe/document.h>

TRP_BEGIN_C

typedef enum TrpMergeResult {
    TRP_MERGE_CLEAN,
    /* Each conflict was reported as TRP_MERGE_CONFLICT, at its line in the merged text, where both
     * sides stand between git's markers. Keeping either side of each leaves well-formed XML. */
    TRP_MERGE_HAS_CONFLICTS,
    TRP_MERGE_FAILED /* nothing was written */
} TrpMergeResult;

/* Adds the merged text to `text`, in the canonical form. `base` is NULL if both sides added the
 * file. Memory and diagnostics go through the options of `ours`. */
TRP_API TrpMergeResult trp_merge(const TrpDocument *base, const TrpDocument *ours,
                                 const TrpDocument *theirs, TrpBuffer *text);

/* As a git merge driver: the result replaces `ours`, and an empty `base` stands for none. */
TRP_API TrpMergeResult trp_merge_files(const char *base, const char *ours, const char *theirs,
                                       const TrpFileOptions *options);

TRP_END_C

#endif
