/* How the history holds its steps. Only history.c, undo.c and shared_steps.c include this. */
#ifndef TRP_REMOTE_HISTORY_STEPS_H
#define TRP_REMOTE_HISTORY_STEPS_H

#include "remote/history.h"

/* An element outlives its place in the tree, so writing its fields back is all that undoing takes.
 * Its attributes are changed in place, so they are copied too. */
typedef struct State {
    TrpElement fields;
    TrpAttribute *attributes;
} State;

enum { BEFORE, AFTER };

typedef struct Changed {
    TrpElement *element;
    State states[2];
} Changed;

/* What one edit did to one file. */
typedef struct Change {
    TrpEditorFile *file;
    TrpDraftFile *drafts[2];
    uint64_t versions[2];
    uint64_t removed_hash; /* the file's, if a reload called off its removal */
    Changed *elements;
    uint32_t count;
    bool removes;         /* the edit deleted the file or moved it away, which a discard does not */
    TrpSubject *subjects; /* none unless it changed a few elements of a scene, and no more */
    uint32_t subject_count;
} Change;

typedef struct Step {
    TrpArena arena;
    const char *label, *gesture;
    uint64_t revision; /* the editor's, once the step was made */
    TRP_ARRAY(Change) changes;
    TrpStepNumbers taken_back; /* the earlier steps that it took back, if it discarded edits */
    json_t *asset_moves;       /* or NULL */
} Step;

typedef struct TrpHistory {
    TRP_ARRAY(Step) steps;
    uint32_t done; /* the steps from here on were undone */
    uint64_t last_version;
    TRP_ARRAY(struct Watch) watches;
    TrpStepNumbers taken_back; /* by the edit under way */
    json_t *asset_moves;       /* the same */
    TrpArena scratch;
    json_t *problems_before;
    TrpCheck check; /* that gave those */
} TrpHistory;

void trp_state_restore(TrpElement *element, const State *state);
/* Moves the assets of the steps that it took back, and its own, to that side of it. */
void trp_step_move_assets(TrpEditor *editor, const Step *step, int side);
void trp_history_drop_steps(TrpEditor *editor, uint32_t first, uint32_t end);
/* Gives the elements of the change's draft what they held on that side of it. */
void trp_change_restore(const Change *change, int side);

#endif
