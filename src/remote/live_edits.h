/* Edits to the world that is playing. While it plays, they and the edits made to files meanwhile
 * are undone in one order. */
#ifndef TRP_REMOTE_LIVE_EDITS_H
#define TRP_REMOTE_LIVE_EDITS_H

#include "remote/overrides.h"

/* A step is {revision, label, gesture, values}. Values are kept as JSON, not in the world's heap,
 * which a game may roll back at any time. */
typedef struct TrpLiveEdits {
    uint64_t first_revision; /* the editor's, when play started */
    json_t *undo, *redo;     /* stacks of steps */
    json_t *replaced;        /* the values that the request under way has overwritten */
} TrpLiveEdits;

void trp_live_edits_clear(TrpEditor *editor);
/* Call it before a field of the playing world is written. False, with an error, if it may not be.
 */
bool trp_live_edit_begin(const TrpField *field);
/* Makes a step of what the request wrote or, if it failed, writes the former values back. */
void trp_live_edit_finish(TrpEditor *editor, bool succeeded, const char *label,
                          const char *gesture);

/* What undoing or redoing would do, to the playing world or to a file; NULL if there is nothing. */
const char *trp_next_step_label(const TrpEditor *editor, bool redo);
/* Whether undoing or redoing is left to the files' history. If not, call trp_live_edits_move.
 * With `since_play`, what was done before Play is out of reach: the page shows the running world in
 * place of the file, so nobody would see it undone. */
bool trp_next_step_is_in_files(const TrpEditor *editor, bool redo, bool since_play);
/* False with an error. */
bool trp_live_edits_move(TrpEditor *editor, bool redo);

#endif
