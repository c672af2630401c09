#include "remote/discard.h"

#include "remote/rebase.h"
#include "remote/shared_steps.h"

#include <stdlib.h>

static TrpFate *fate_of(const TrpDiscard *discard, const TrpEditorFile *file) {
    return trp_map_pointer(&discard->fate_by_file, trp_pointer_key(file));
}

static bool is_same_text(const TrpBuffer *a, const TrpBuffer *b) {
    return a->length == b->length && memcmp(trp_buffer_text(a), trp_buffer_text(b), a->length) == 0;
}

static bool give_up_on(TrpDiscard *discard, TrpFate *fate) {
    trp_discard_add(discard, fate);
    return trp_file_is_unsaved(fate->file) ||
           trp_refuse(discard->editor, TRP_BAD_CALL,
                      "an edit to %s also changed %s, which has been changed again and saved; "
                      "undo the edit, or save it",
                      discard->fates.items[0].file->path, fate->file->path);
}

/* A file that the step made stays if it has been edited or saved since. One that it moved here
 * cannot, since it comes back at its former path. */
static bool take_back(TrpDiscard *discard, uint32_t step, TrpFate *fate) {
    TrpEditor *editor = discard->editor;
    TrpBuffer before = trp_editor_buffer(editor), after = before, merged = before;
    bool done = trp_step_texts(editor, step, fate->file, &before, &after) &&
                (fate->text.length || !fate->file->draft ||
                 trp_file_copy_text(editor, fate->file, &fate->text));
    TrpBuffer *outcome = NULL;
    if (done && is_same_text(&after, &fate->text)) {
        outcome = before.length || !fate->file->disk_hash ? &before : NULL;
    } else if (done && before.length) {
        outcome = trp_rebase_text(&after, &before, &fate->text, &merged) ? &merged : NULL;
        done = outcome || give_up_on(discard, fate);
    } else if (done && trp_step_removes(editor, step, NULL)) {
        done = give_up_on(discard, fate);
    }
    if (outcome && !is_same_text(outcome, &fate->text)) {
        TrpBuffer former = fate->text;
        fate->text = *outcome;
        *outcome = former;
        fate->is_reverted = true;
    }
    trp_buffer_free(&before);
    trp_buffer_free(&after);
    trp_buffer_free(&merged);
    return done;
}

/* A gesture may have changed a file several times in one step. */
static bool take_back_everywhere(TrpDiscard *discard, uint32_t step) {
    TrpEditor *editor = discard->editor;
    TrpMap seen = {0};
    bool done = true;
    const TrpEditorFile *file;
    for (uint32_t i = 0; done && (file = trp_step_file(editor, step, i)) != NULL; i++) {
        TrpFate *fate = fate_of(discard, file);
        TrpMapEntry *entry = trp_map_add(&editor->io.allocator, &seen, trp_pointer_key(file));
        bool is_gone = (!file->draft || fate->is_reverted) && !fate->text.length &&
                       !trp_step_removes(editor, step, file);
        done = entry ? entry->number++ || fate->is_discarded || is_gone ||
                           take_back(discard, step, fate)
                     : trp_editor_ran_out(editor);
    }
    trp_map_free(&editor->io.allocator, &seen);
    return done;
}

static int latest_first(const void *one, const void *other) {
    uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a < b) - (a > b);
}

/* Undoing a saved step is an unsaved edit to each of its files, so they are discarded together. */
static bool find_steps(TrpDiscard *discard) {
    TrpEditor *editor = discard->editor;
    TrpStepNumbers undone = {0};
    bool done = true;
    discard->steps.count = 0;
    TRP_EACH_ITEM (fate, discard->fates) {
        done = done && (!fate->is_discarded ||
                        trp_shared_steps_find(editor, fate->file, &discard->steps, &undone));
    }
    TRP_EACH_ITEM (step, undone) {
        const TrpEditorFile *file;
        for (uint32_t i = 0; (file = trp_step_file(editor, *step, i)) != NULL; i++) {
            if (trp_file_is_unsaved(file)) {
                trp_discard_add(discard, fate_of(discard, file));
            }
        }
    }
    trp_list_free(&editor->io.allocator, &undone);
    if (discard->steps.count) {
        qsort(discard->steps.items, discard->steps.count, sizeof(uint32_t), latest_first);
    }
    return done;
}

static bool plan_once(TrpDiscard *discard) {
    discard->has_grown = false;
    TRP_EACH_ITEM (fate, discard->fates) {
        trp_buffer_truncate(&fate->text, 0);
        fate->is_reverted = false;
    }
    bool done = find_steps(discard);
    TRP_EACH_ITEM (step, discard->steps) {
        bool is_repeat = step != discard->steps.items && step[-1] == *step;
        done = done && (is_repeat || take_back_everywhere(discard, *step));
    }
    return done && (discard->has_grown || trp_discard_follow_needs(discard));
}

static bool add_fate(TrpDiscard *discard, TrpEditorFile *file) {
    TrpFate *fate = &discard->fates.items[discard->fates.count++];
    *fate = (TrpFate){file, .text = trp_editor_buffer(discard->editor)};
    return trp_map_set_pointer(&discard->editor->io.allocator, &discard->fate_by_file,
                               trp_pointer_key(file), fate);
}

bool trp_discard_plan(TrpDiscard *discard, TrpEditorFile *file) {
    TrpEditor *editor = discard->editor;
    bool done = trp_list_reserve(&editor->io.allocator, &discard->fates, editor->files.count) &&
                add_fate(discard, file);
    TRP_EACH_ITEM (other, editor->files) {
        done = done && (*other == file || add_fate(discard, *other));
    }
    if (!done) {
        return trp_editor_ran_out(editor);
    }
    trp_discard_add(discard, &discard->fates.items[0]);
    while (done && discard->has_grown && trp_file_is_unsaved(file)) {
        done = plan_once(discard);
    }
    return done;
}

static bool replace_draft(TrpEditor *editor, TrpFate *fate) {
    TrpEditorFile *file = fate->file;
    TrpDraftFile *draft = NULL;
    bool done = true;
    if (fate->is_discarded) {
        done = trp_draft_file_read(editor, file, &draft);
    } else if (fate->text.length) {
        draft = trp_draft_file_of(editor, file, &fate->text, trp_file_expected_hash(file));
        done = draft != NULL;
    }
    return done && trp_edit_replace(editor, file, draft);
}

bool trp_discard_apply(TrpDiscard *discard) {
    bool done = true;
    TRP_EACH_ITEM (fate, discard->fates) {
        done = done && ((!fate->is_discarded && !fate->is_reverted) ||
                        replace_draft(discard->editor, fate));
    }
    TRP_EACH_ITEM (step, discard->steps) {
        done = done && trp_edit_takes_back(discard->editor, *step);
    }
    return done;
}

void trp_discard_free(TrpDiscard *discard) {
    const TrpAllocator *allocator = &discard->editor->io.allocator;
    TRP_EACH_ITEM (fate, discard->fates) {
        trp_buffer_free(&fate->text);
    }
    trp_list_free(allocator, &discard->fates);
    trp_list_free(allocator, &discard->steps);
    trp_map_free(allocator, &discard->fate_by_file);
}
