/* Three-way merging of documents, by id and property. It needs no project and no classes. */
#ifndef TROUPE_MERGE_H
#define TROUPE_MERGE_H

#include <troupe/document.h>

TRP_BEGIN_C

typedef enum TrpMergeResult {
    TRP_MERGE_CLEAN,
    /* Each conflict was reported as TRP_MERGE_CONFLICT, at its line in the merged text, where both
     * sides stand between git's markers. After a merge by id, keeping either side of each leaves
     * well-formed XML. */
    TRP_MERGE_HAS_CONFLICTS,
    TRP_MERGE_FAILED /* nothing was written */
} TrpMergeResult;

/* Adds the merged text to `text`, in the canonical form. `base` is NULL if both sides added the
 * file. Memory and diagnostics go through the options of `ours`. */
TRP_API TrpMergeResult trp_merge(const TrpDocument *base, const TrpDocument *ours,
                                 const TrpDocument *theirs, TrpBuffer *text);

/* As a git merge driver: the result replaces `ours`, and keeps the files' line ends. An empty
 * `base` stands for none, and `base` may hold the markers of an earlier merge. Files that cannot be
 * merged by id are compared by line, which always leaves a conflict. */
TRP_API TrpMergeResult trp_merge_files(const char *base, const char *ours, const char *theirs,
                                       const TrpFileOptions *options);

enum { TRP_MAX_MARKER_SIZE = 1000 };

/* NULL stands for a zeroed one. */
typedef struct TrpMergeOptions {
    TrpFileOptions files;
    const char *path;   /* what diagnostics call the file (git's %P); `ours` if NULL */
    size_t marker_size; /* characters in a marker (git's %L); 7 if 0 */
} TrpMergeOptions;

/* The same, with all that git tells a driver. */
TRP_API TrpMergeResult trp_merge_files_with(const char *base, const char *ours, const char *theirs,
                                            const TrpMergeOptions *options);

TRP_END_C

#endif
