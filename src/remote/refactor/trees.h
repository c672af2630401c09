/* Edits to trees of objects that reach beyond a stage. Each call is part of an edit of the stage's
 * document, and reports its own failure.
 *
 * Copying objects and making a prefab of them work on the markup. A stage's objects cannot show
 * what this build does not understand, nor an override that equals its base. */
#ifndef TRP_REMOTE_TREES_H
#define TRP_REMOTE_TREES_H

#include "remote/call.h"
#include "remote/refactor/notes.h"

/* For each object, a name for its copy that no sibling has: "Gate 2" for "Gate". It is JSON's null
 * for an object without a name, whose copy is known by its new id. */
json_t *trp_names_for_copies(const TrpStage *stage, const TrpObjects *objects);
/* No object may lie below another. Gives the addresses of the copies, or NULL. */
json_t *trp_duplicate_objects(TrpStage *stage, const TrpObjects *objects, const json_t *names);

/* Makes `file`, which is reserved, a prefab of an object that the stage's file declares, and the
 * object an instance of it. Every address in the project goes on leading where it led. */
bool trp_extract_prefab(TrpStage *stage, const TrpObject *object, TrpEditorFile *file,
                        const char *name, TrpNotes *notes);

/* Says what deleting some objects does to the rest of the project. */
typedef struct TrpRemoval {
    const TrpStage *stage;
    TrpNotes *notes;
    bool *is_deleted; /* by node */
    uint32_t node_count;
} TrpRemoval;

/* Free it even after a failure. */
bool trp_removal_start(TrpRemoval *removal, const TrpStage *stage, const TrpObjects *objects,
                       TrpNotes *notes);
/* Before the objects go: whether this one, which may be NULL, goes with them. */
bool trp_removal_takes(const TrpRemoval *removal, const TrpObject *object);
/* Also before: notes each of the object's references that will be cleared. */
void trp_removal_note_cleared(TrpRemoval *removal, TrpObject *object);
/* Once the document is written: notes each address in the project that still leads to one. */
bool trp_removal_note_dangling(TrpRemoval *removal);
void trp_removal_free(TrpRemoval *removal);

#endif
