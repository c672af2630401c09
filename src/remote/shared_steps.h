/* The steps of the history that changed several files at once, such as a rename. */
#ifndef TRP_REMOTE_SHARED_STEPS_H
#define TRP_REMOTE_SHARED_STEPS_H

#include "remote/history.h"

/* Each call that gives false has reported why. */

/* Adds those steps in which the file differs from its version on disk: the ones that are done and
 * not saved, and the ones that were saved and then undone. */
bool trp_shared_steps_find(TrpEditor *editor, const TrpEditorFile *file, TrpStepNumbers *done,
                           TrpStepNumbers *undone);
/* The files that a step changed, perhaps more than once, and then NULL. */
TrpEditorFile *trp_step_file(const TrpEditor *editor, uint32_t step, uint32_t index);
/* Whether a step deleted or moved that file or, if it is NULL, any. */
bool trp_step_removes(const TrpEditor *editor, uint32_t step, const TrpEditorFile *file);
/* Adds the file's text on either side of a step that is done. `before` stays empty if the step made
 * the file, and `after` if it removed it. */
bool trp_step_texts(TrpEditor *editor, uint32_t step, TrpEditorFile *file, TrpBuffer *before,
                    TrpBuffer *after);
/* Notes that the edit under way takes the step back, so that it is not found again. */
bool trp_edit_takes_back(TrpEditor *editor, uint32_t step);

#endif
