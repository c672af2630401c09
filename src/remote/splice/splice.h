/* Bringing a scene up to date with changes to a few of its objects, without baking it whole.
 *
 * Those objects are baked in an excerpt. The scene's nodes take over the excerpt's images, new ones
 * are appended, and those that are gone lose their ids. Addresses then work as before, but the
 * nodes are no longer in tree order, so the stage counts as stale. */
#ifndef TRP_REMOTE_SPLICE_SPLICE_H
#define TRP_REMOTE_SPLICE_SPLICE_H

#include "remote/stage.h"

/* Does now what a scene's first edit would have to, which costs as much as the scene is large. */
bool trp_splice_prepare(TrpStage *stage);
/* Checks the file's `changed` objects, and gives them to its stage if it has one. After a failure,
 * for which there is no report, the scene must be baked whole. */
bool trp_splice(TrpEditor *editor, TrpEditorFile *file);

#endif
