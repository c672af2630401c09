/* Moving back and forth through the history. */
#include "remote/history_steps.h"

#include "remote/asset_files.h"
#include "remote/element_log.h"
#include "remote/rebase.h"
#include "remote/splice/scene_index.h"
#include "remote/text.h"

static Step *step_towards(const TrpHistory *history, bool redo) {
    bool exists = redo ? history->done < history->steps.count : history->done > 0;
    return exists ? &history->steps.items[history->done - !redo] : NULL;
}

const char *trp_history_label(const TrpEditor *editor, bool redo) {
    const Step *step = step_towards(editor->history, redo);
    return step ? step->label : NULL;
}

uint64_t trp_history_revision(const TrpEditor *editor, bool redo) {
    const Step *step = step_towards(editor->history, redo);
    return step ? step->revision : 0;
}

void trp_change_restore(const Change *change, int side) {
    for (uint32_t i = change->count; i-- > 0;) {
        trp_state_restore(change->elements[i].element, &change->elements[i].states[side]);
    }
    if (change->drafts[side]) {
        change->drafts[side]->version = change->versions[side];
    }
}

/* Undoing the making of a file that has been saved leaves it on disk until the next save. */
static void apply(const Change *change, int side) {
    TrpEditorFile *file = change->file;
    trp_change_restore(change, side);
    for (uint32_t i = change->count; i-- > 0;) {
        trp_element_log_touch(change->drafts[AFTER], change->elements[i].element);
    }
    file->draft = change->drafts[side];
    file->removed_hash = 0;
    if (!file->draft && side == BEFORE) {
        file->removed_hash =
            change->removed_hash ? change->removed_hash : change->drafts[AFTER]->disk_hash;
    } else if (change->removes && side == AFTER) {
        file->removed_hash = change->drafts[BEFORE]->disk_hash;
    }
}

static void follow(TrpEditor *editor, const Change *change, int side, bool is_local) {
    for (uint32_t i = 0; is_local && i < change->count; i++) {
        const Changed *changed = &change->elements[i];
        trp_scene_index_note(change->file, changed->element, !changed->states[!side].fields.parent);
    }
    trp_catalog_follow_edit(editor, change->file, change->subjects,
                            is_local ? change->subject_count : 0);
}

/* An asset that cannot be copied stays where it is, and the viewport then says that it is missing.
 */
void trp_step_move_assets(TrpEditor *editor, const Step *step, int side) {
    uint32_t count = step->taken_back.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t earlier = step->taken_back.items[side == AFTER ? i : count - 1 - i];
        (void)trp_assets_move(editor, editor->history->steps.items[earlier].asset_moves,
                              side == AFTER);
    }
    (void)trp_assets_move(editor, step->asset_moves, side == BEFORE);
}

const TrpEditorFile *trp_history_move(TrpEditor *editor, bool redo) {
    Step *step = step_towards(editor->history, redo);
    if (!step) {
        return NULL;
    }
    TrpRebases rebases = {0};
    uint32_t count = step->changes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Change *change = &step->changes.items[redo ? i : count - 1 - i];
        TrpDraftFile *edited = change->drafts[BEFORE];
        if (edited && edited == change->drafts[AFTER] && edited != change->file->draft) {
            trp_rebase_begin(editor, &rebases, change->file, edited);
        }
        bool is_local = change->subject_count && edited == change->file->draft;
        apply(change, redo ? AFTER : BEFORE);
        follow(editor, change, redo ? AFTER : BEFORE, is_local);
    }
    trp_rebase_finish(editor, &rebases);
    trp_step_move_assets(editor, step, redo ? AFTER : BEFORE);
    step->gesture = NULL;
    editor->history->done = redo ? editor->history->done + 1 : editor->history->done - 1;
    editor->revision++;
    return step->changes.items[0].file;
}

void trp_history_cancel(TrpEditor *editor, const char *gesture) {
    TrpHistory *history = editor->history;
    const Step *step = step_towards(history, false);
    if (step && trp_text_is(step->gesture, gesture) && trp_history_move(editor, false)) {
        trp_history_drop_steps(editor, history->done, history->steps.count);
    }
}
