/* Comparing by line, for texts that cannot be merged by id. */
#ifndef TRP_MERGE_LINES_H
#define TRP_MERGE_LINES_H

#include "merge/versions.h"

#include <troupe/merge.h>

/* Fills the empty `text` with a merge of lines that end in line feeds, and reports each conflict.
 * With an empty base, every difference between the sides is a conflict. `options` is complete. */
TrpMergeResult trp_merge_lines(const TrpBuffer *const texts[VERSIONS],
                               const TrpMergeOptions *options, TrpBuffer *text);

#endif
