/* What the viewports have been told, so that each is sent only what has changed since.
 *
 * A view lists the actors of one file, or of the world that is playing, by their addresses. It has
 * a hash of each, and the version in which that last changed. It outlasts the file's stages: a new
 * one is compared with it once, and from then on edits say which actors they touch. */
#ifndef TRP_REMOTE_VIEW_VIEWS_H
#define TRP_REMOTE_VIEW_VIEWS_H

#include "remote/stage.h"

/* The result of view.changes. NULL with an error. */
json_t *trp_view_changes(TrpStage *stage, uint64_t since);
/* Call it when an object has changed or come, and before it goes. `property` is the one that has
 * changed, or NULL. */
void trp_view_touch(TrpStage *stage, TrpObject *object, const TrpProperty *property);
void trp_views_free(TrpEditor *editor);

#endif
