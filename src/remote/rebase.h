/* Undoing or redoing an edit to a file that has followed the disk since.
 *
 * A step can only be applied to the draft that it was made on. So it is applied there, and what
 * that did to the draft's text is merged into the text that the file has now. If the two clash, the
 * file goes back to the old draft, which is then in conflict with the disk, so that a save asks. */
#ifndef TRP_REMOTE_REBASE_H
#define TRP_REMOTE_REBASE_H

#include "remote/workspace.h"

typedef struct TrpRebase {
    TrpEditorFile *file;
    TrpDraftFile *current;
    TrpBuffer before; /* the old draft's text */
} TrpRebase;

typedef TRP_ARRAY(TrpRebase) TrpRebases;

/* Neither call can fail: a lack of memory counts as a clash. */

/* Makes `edited` the file's draft, before the step is applied to it. */
void trp_rebase_begin(TrpEditor *editor, TrpRebases *rebases, TrpEditorFile *file,
                      TrpDraftFile *edited);
/* After the whole step. Frees the list. */
void trp_rebase_finish(TrpEditor *editor, TrpRebases *rebases);

/* Adds `current` with the changes that lead from `from` to `to`. False after a clash. */
bool trp_rebase_text(const TrpBuffer *from, const TrpBuffer *to, const TrpBuffer *current,
                     TrpBuffer *merged);

#endif
