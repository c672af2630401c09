/* Bringing a scene's stage up to date with an edit of a few elements, without baking it again.
 *
 * The changed actors are baked in an excerpt. Their nodes are appended to the scene's, and the
 * nodes of deleted ones lose their ids. Addresses then work as before, but the nodes are no longer
 * in tree order, so the stage counts as stale. */
#ifndef TRP_REMOTE_SPLICE_SPLICE_H
#define TRP_REMOTE_SPLICE_SPLICE_H

#include "remote/history.h"
#include "remote/stage.h"

/* Does now what a scene's first edit would have to, which costs as much as the scene is large. */
void trp_splice_prepare(TrpStage *stage);
/* After a failure, for which there may be no report, the file must be outdated. */
bool trp_stage_splice(TrpEditor *editor, TrpEditorFile *file, const TrpSubject *subjects,
                      uint32_t count);

/* Whether the part's own element holds all the children that the file gives it. */
TRP_INLINE bool trp_holds_its_children(const TrpPart *part) {
    return part && part->object && part->element && !part->is_scattered &&
           (!part->nest || part->nest == part->element);
}

#endif
