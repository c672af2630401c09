/* Edits of a tree that cost what they change. In a scene, the edit gets a stage of an excerpt, and
 * the scene's document folded to match. In a prefab, or if it is about much of a scene, it gets the
 * whole. It cannot tell the two apart. */
#ifndef TRP_REMOTE_SPLICE_LOCAL_EDITS_H
#define TRP_REMOTE_SPLICE_LOCAL_EDITS_H

#include "remote/call.h"
#include "remote/splice/focus.h"

typedef struct TrpTreeEdit {
    TrpCall *call;
    /* What it needs to see of the request's objects, and of those that are only named. */
    unsigned wants;
    const char *named[2];
    /* Gives the method's result. It may run again, once all that it did has been taken back. It may
     * leave the stage's objects in any state. */
    json_t *(*run)(struct TrpTreeEdit *edit);
    const void *user;

    TrpStage *stage;      /* not stale, and its document may be changed */
    TrpTreeWriter writer; /* once the stage has been written */
} TrpTreeEdit;

json_t *trp_edit_tree(TrpTreeEdit edit);
/* Makes the smallest edit of the document that gives the stage's objects as they are now. */
bool trp_edit_write_stage(TrpTreeEdit *edit);

#endif
