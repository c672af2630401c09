/* Moving back and forth through the history. */
#include "remote/history_steps.h"

#include "remote/element_log.h"
#include "remote/rebase.h"
#include "remote/splice/splice.h"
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

/* The changes of one drag are all about the same actors, so only the last need be followed. */
static bool is_repeated(const Change *change, const Change *next) {
    bool is_same =
        next && next->file == change->file && next->subject_count == change->subject_count;
    for (uint32_t i = 0; is_same && i < change->subject_count; i++) {
        is_same = !change->subjects[i].is_placed &&
                  change->subjects[i].element == next->subjects[i].element;
    }
    return is_same;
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
        const Change *next = i + 1 == count ? NULL : redo ? change + 1 : change - 1;
        apply(change, redo ? AFTER : BEFORE);
        if (!is_local ||
            !(is_repeated(change, next) ||
              trp_stage_splice(editor, change->file, change->subjects, change->subject_count))) {
            trp_catalog_follow_edit(editor, change->file);
        }
    }
    trp_rebase_finish(editor, &rebases);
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
