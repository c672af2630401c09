/* Dropping a file's unsaved edits without leaving half of an edit in other files.
 *
 * A step that also changed other files is taken back in those, and their other edits stay. Where
 * that cannot be done, or their edits need what is dropped, all of theirs must be dropped too. */
#ifndef TRP_REMOTE_DISCARD_H
#define TRP_REMOTE_DISCARD_H

#include "remote/history.h"

typedef struct TrpFate {
    TrpEditorFile *file;
    bool is_discarded, is_reverted;
    TrpBuffer text; /* once it is reverted; empty for a new file that goes away */
} TrpFate;

/* Start with `{.editor = editor}`. */
typedef struct TrpDiscard {
    TrpEditor *editor;
    TRP_ARRAY(TrpFate) fates; /* of every file, the one that was asked for first */
    TrpMap fate_by_file;
    TrpStepNumbers steps; /* to take back, the latest first */
    bool has_grown;       /* by another file to discard, so the rest must be planned again */
} TrpDiscard;

/* Changes no file. False with an error. */
bool trp_discard_plan(TrpDiscard *discard, TrpEditorFile *file);
/* As part of an edit. */
bool trp_discard_apply(TrpDiscard *discard);
void trp_discard_free(TrpDiscard *discard);

/* discard_needs.c: also discards the files that would be left with a name that no file declares.
 * This catches later edits, and those of which the history knows nothing, as after a restart. */
bool trp_discard_follow_needs(TrpDiscard *discard);

TRP_INLINE void trp_discard_add(TrpDiscard *discard, TrpFate *fate) {
    discard->has_grown |= !fate->is_discarded;
    fate->is_discarded = true;
}

#endif
