#include "remote/shared_steps.h"

#include "remote/history_steps.h"

/* The step's last change to the file, or NULL. */
static const Change *change_to(const Step *step, const TrpEditorFile *file) {
    const Change *last = NULL;
    TRP_EACH_ITEM (change, step->changes) {
        last = change->file == file ? change : last;
    }
    return last;
}

/* A discard gives a file another draft, and what it did to other files stays done. */
static bool is_shared_edit(const Step *step) {
    bool is_shared = false;
    TRP_EACH_ITEM (change, step->changes) {
        if (change->drafts[BEFORE] && change->drafts[BEFORE] != change->drafts[AFTER] &&
            !change->removes) {
            return false;
        }
        is_shared |= change->file != step->changes.items[0].file;
    }
    return is_shared;
}

static bool was_saved(const Change *change) {
    const TrpDraftFile *draft = change->drafts[AFTER];
    return draft && draft->saved_version != TRP_NEVER_SAVED &&
           change->versions[AFTER] <= draft->saved_version;
}

static bool find_done(TrpEditor *editor, const TrpEditorFile *file, TrpStepNumbers *found) {
    const TrpAllocator *allocator = &editor->io.allocator;
    const TrpDraftFile *draft = file->draft;
    TrpMap taken_back = {0}; /* by the step's number plus one */
    bool done = true;
    for (uint32_t i = editor->history->done; done && i-- > 0;) {
        const Step *step = &editor->history->steps.items[i];
        TRP_EACH_ITEM (earlier, step->taken_back) {
            done = done && trp_map_set_number(allocator, &taken_back, *earlier + 1u, 0);
        }
        const Change *change = change_to(step, file);
        if (!change) {
            continue;
        }
        bool is_superseded =
            draft ? change->drafts[AFTER] != draft && draft->saved_version != TRP_NEVER_SAVED
                  : !change->removes;
        if (is_superseded || was_saved(change)) {
            break;
        }
        if (is_shared_edit(step) && !trp_map_find(&taken_back, i + 1u)) {
            done = done && trp_list_push(allocator, found, i);
        }
        if ((draft = change->drafts[BEFORE]) == NULL) {
            break;
        }
    }
    trp_map_free(allocator, &taken_back);
    return done;
}

bool trp_shared_steps_find(TrpEditor *editor, const TrpEditorFile *file, TrpStepNumbers *done,
                           TrpStepNumbers *undone) {
    const TrpHistory *history = editor->history;
    bool lasted = find_done(editor, file, done);
    for (uint32_t i = history->done; lasted && i < history->steps.count; i++) {
        const Change *change = change_to(&history->steps.items[i], file);
        if (change && was_saved(change) && is_shared_edit(&history->steps.items[i])) {
            lasted = trp_list_push(&editor->io.allocator, undone, i);
        }
    }
    return lasted || trp_editor_ran_out(editor);
}

TrpEditorFile *trp_step_file(const TrpEditor *editor, uint32_t step, uint32_t index) {
    const Step *own = &editor->history->steps.items[step];
    return index < own->changes.count ? own->changes.items[index].file : NULL;
}

bool trp_step_removes(const TrpEditor *editor, uint32_t step, const TrpEditorFile *file) {
    bool removes = false;
    TRP_EACH_ITEM (change, editor->history->steps.items[step].changes) {
        removes |= change->removes && (!file || change->file == file);
    }
    return removes;
}

/* Undoes or redoes a step in one draft alone. */
static void wind(const Step *step, const TrpDraftFile *draft, int side) {
    uint32_t count = step->changes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Change *change = &step->changes.items[side == AFTER ? i : count - 1 - i];
        if (change->drafts[BEFORE] == draft && change->drafts[AFTER] == draft) {
            trp_change_restore(change, side);
        }
    }
}

bool trp_step_texts(TrpEditor *editor, uint32_t step, TrpEditorFile *file, TrpBuffer *before,
                    TrpBuffer *after) {
    const TrpHistory *history = editor->history;
    const Step *steps = history->steps.items;
    const Change *change = change_to(&steps[step], file);
    TrpDraftFile *current = file->draft,
                 *draft = file->draft = change->drafts[change->removes ? BEFORE : AFTER];
    for (uint32_t i = history->done; --i > step;) {
        wind(&steps[i], draft, BEFORE);
    }
    bool done = change->removes || trp_file_copy_text(editor, file, after);
    wind(&steps[step], draft, BEFORE);
    done = done && (!change->drafts[BEFORE] || trp_file_copy_text(editor, file, before));
    for (uint32_t i = step; i < history->done; i++) {
        wind(&steps[i], draft, AFTER);
    }
    file->draft = current;
    return done;
}

bool trp_edit_takes_back(TrpEditor *editor, uint32_t step) {
    return trp_list_push(&editor->io.allocator, &editor->history->taken_back, step) ||
           trp_editor_ran_out(editor);
}
