/* Edits, and undoing them. An edit says which elements it may change before it does. What they
 * held is kept, and afterwards those that differ make the step. */
#ifndef TRP_REMOTE_HISTORY_H
#define TRP_REMOTE_HISTORY_H

#include "remote/workspace.h"

/* Steps, by their places in the history. */
typedef TRP_ARRAY(uint32_t) TrpStepNumbers;

bool trp_history_create(TrpEditor *editor);
void trp_history_free(TrpEditor *editor);

/* ---- During an edit. Each call reports its own failure. ---- */

/* The file's document, to be changed in any way. The project is checked again afterwards. */
TrpDocument *trp_edit_document(TrpEditor *editor, TrpEditorFile *file);
/* The same for an edit to a prefab's graphs alone. No scene depends on those, so none is baked. */
TrpDocument *trp_edit_graphs(TrpEditor *editor, TrpEditorFile *file);
/* Lets the edit change one element and what it holds, short of what is inside nested objects.
 * Nothing is baked again, so the edit itself checks its values and gives them to the stage. */
bool trp_edit_element(TrpEditor *editor, TrpEditorFile *file, TrpElement *element);
/* Lets the edit change a scene's elements that it then names one by one, and add new ones among
 * them. Until it ends, the calls above do nothing. The scene's subjects are baked again afterwards.
 */
bool trp_edit_excerpt(TrpEditor *editor, TrpEditorFile *file);
bool trp_edit_keep(TrpEditor *editor, TrpEditorFile *file, TrpElement *element);
/* Says which object of a scene the last two ways of editing are about. */
bool trp_edit_subject(TrpEditor *editor, TrpEditorFile *file, TrpSubject subject);
/* Makes another draft, or none, the file's. */
bool trp_edit_replace(TrpEditor *editor, TrpEditorFile *file, TrpDraftFile *draft);
/* Gives a reserved file a document with that root. */
TrpDocument *trp_edit_create(TrpEditor *editor, TrpEditorFile *file, const char *root_name);
/* Gives a file, which may be a reserved one, that text. It takes over the buffer. */
bool trp_edit_set_text(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *text);
/* Takes the file out of the project. The next save removes it from the disk. With `to`, a reserved
 * file, that one gets its text. Both drop the catalog's classes and stages. */
bool trp_edit_remove(TrpEditor *editor, TrpEditorFile *file, TrpEditorFile *to);
/* Moves assets as trp_assets_move does, once in an edit that also moves files. */
bool trp_edit_move_assets(TrpEditor *editor, json_t *moves);
/* Lets the catalog see what the edit has done so far, which drops its classes and stages. */
void trp_edit_publish(TrpEditor *editor);

/* Makes the edit a step or, if it failed or would give a file its first error, takes it back. */
bool trp_edit_finish(TrpEditor *editor, bool succeeded, const char *label, const char *gesture);

/* ---- Between edits ---- */

/* What undoing or redoing would do; NULL if there is nothing. */
const char *trp_history_label(const TrpEditor *editor, bool redo);
/* The revision in which that step was made, or 0. */
uint64_t trp_history_revision(const TrpEditor *editor, bool redo);
/* Gives the file that the step was about, or NULL if there is no step. */
const TrpEditorFile *trp_history_move(TrpEditor *editor, bool redo);
/* Takes back the last step, for good, if that gesture made it. */
void trp_history_cancel(TrpEditor *editor, const char *gesture);

#endif
