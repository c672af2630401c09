#include "remote/history_steps.h"

#include "merge/stamp.h"
#include "project/tree_walk.h"
#include "remote/asset_files.h"
#include "remote/element_log.h"
#include "remote/problems.h"
#include "remote/splice/scene_index.h"

typedef struct Kept {
    TrpElement *element;
    State state;
} Kept;

/* A file that the edit under way may change. */
typedef struct Watch {
    TrpEditorFile *file;
    TrpDraftFile *draft;
    uint64_t version, removed_hash;
    TRP_ARRAY(Kept) kept;
    TRP_ARRAY(TrpSubject) subjects;
    TrpMap seen;   /* the elements that are kept, unless it is whole */
    TrpMap opened; /* the elements given to trp_edit_element, which many objects may share */
    bool is_whole, is_excerpt, removes;
} Watch;

bool trp_history_create(TrpEditor *editor) {
    editor->history = trp_new(&editor->io.allocator, TrpHistory);
    if (editor->history) {
        editor->history->scratch.allocator = editor->io.allocator;
    }
    return editor->history || trp_editor_ran_out(editor);
}

static void free_step(const TrpEditor *editor, Step *step) {
    trp_arena_free(&step->arena);
    json_decref(step->asset_moves);
    trp_list_free(&editor->io.allocator, &step->changes);
    trp_list_free(&editor->io.allocator, &step->taken_back);
}

void trp_history_drop_steps(TrpEditor *editor, uint32_t first, uint32_t end) {
    TrpHistory *history = editor->history;
    for (uint32_t i = first; i < end; i++) {
        free_step(editor, &history->steps.items[i]);
    }
    if (first < end) {
        trp_any_remove(&history->steps.any, first, end - first, sizeof(Step));
    }
}

void trp_history_free(TrpEditor *editor) {
    TrpHistory *history = editor->history;
    if (history) {
        trp_history_drop_steps(editor, 0, history->steps.count);
        trp_list_free(&editor->io.allocator, &history->steps);
        trp_list_free(&editor->io.allocator, &history->watches);
        trp_delete(&editor->io.allocator, history);
    }
}

/* ---- States ---- */

static bool keep_state(TrpArena *arena, const TrpElement *fields, const TrpAttribute *attributes,
                       State *state) {
    size_t size = fields->attribute_count * sizeof *attributes;
    state->fields = *fields;
    state->attributes = size ? trp_arena_take(arena, size, _Alignof(TrpAttribute)) : NULL;
    return !size || (state->attributes && memcpy(state->attributes, attributes, size));
}

void trp_state_restore(TrpElement *element, const State *state) {
    *element = state->fields;
    if (element->attribute_count) {
        memcpy(element->attributes, state->attributes,
               element->attribute_count * sizeof *state->attributes);
    }
}

static bool has_changed(const Kept *kept) {
    const TrpElement *now = kept->element, *then = &kept->state.fields;
    bool differs = now->parent != then->parent || now->previous != then->previous ||
                   now->next != then->next || now->first_child != then->first_child ||
                   now->last_child != then->last_child || now->ends_line != then->ends_line ||
                   now->attribute_count != then->attribute_count;
    for (size_t i = 0; !differs && i < now->attribute_count; i++) {
        const TrpAttribute *a = &now->attributes[i], *b = &kept->state.attributes[i];
        differs = a->value != b->value &&
                  (strcmp(a->name, b->name) != 0 || strcmp(a->value, b->value) != 0);
    }
    return differs;
}

/* ---- Watching ---- */

static Watch *watch_file(TrpEditor *editor, TrpEditorFile *file) {
    TrpHistory *history = editor->history;
    for (uint32_t i = history->watches.count; i-- > 0;) { /* an edit goes file by file */
        if (history->watches.items[i].file == file) {
            return &history->watches.items[i];
        }
    }
    Watch watch = {.file = file, .draft = file->draft, .removed_hash = file->removed_hash};
    watch.version = file->draft ? file->draft->version : 0;
    if (!trp_list_push(&editor->io.allocator, &history->watches, watch)) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    return &history->watches.items[history->watches.count - 1];
}

static bool keep_element(TrpEditor *editor, Watch *watch, TrpElement *element) {
    Kept kept = {.element = element};
    return (keep_state(&editor->history->scratch, element, element->attributes, &kept.state) &&
            trp_list_push(&editor->io.allocator, &watch->kept, kept)) ||
           trp_editor_ran_out(editor);
}

/* `element` may be NULL. */
static bool keep_once(TrpEditor *editor, Watch *watch, TrpElement *element) {
    TrpMapEntry *entry =
        element ? trp_map_add(&editor->io.allocator, &watch->seen, trp_pointer_key(element)) : NULL;
    return entry ? entry->number++ || keep_element(editor, watch, element)
                 : !element || trp_editor_ran_out(editor);
}

static bool keep_elements(TrpEditor *editor, Watch *watch, TrpElement *within, bool deep) {
    if (!trp_element_log_start(watch->file->draft)) {
        return trp_editor_ran_out(editor);
    }
    for (TrpElement *at = within; at;) {
        if (!(deep ? keep_element : keep_once)(editor, watch, at)) {
            return false;
        }
        at = deep || at == within || !trp_declares_node(at) ? trp_element_walk(at, within)
                                                            : trp_element_after(at, within);
    }
    return true;
}

/* The first call of an edit decides how much is checked. */
static bool note_problems(TrpEditor *editor, TrpCheck check) {
    TrpHistory *history = editor->history;
    if (!history->problems_before) {
        history->problems_before = trp_catalog_problems(editor, history->check = check);
    }
    return history->problems_before || trp_editor_ran_out(editor);
}

static TrpDocument *edit_whole(TrpEditor *editor, TrpEditorFile *file, TrpCheck check) {
    TrpDocument *document = trp_file_document(editor, file);
    Watch *watch = document && note_problems(editor, check) ? watch_file(editor, file) : NULL;
    if (watch && !watch->is_whole && !watch->is_excerpt) {
        watch->is_whole = keep_elements(editor, watch, document->top, true);
    }
    return watch && (watch->is_whole || watch->is_excerpt) ? document : NULL;
}

TrpDocument *trp_edit_document(TrpEditor *editor, TrpEditorFile *file) {
    return edit_whole(editor, file, TRP_CHECK_SCENES);
}

TrpDocument *trp_edit_graphs(TrpEditor *editor, TrpEditorFile *file) {
    return edit_whole(editor, file, TRP_CHECK_CLASSES);
}

bool trp_edit_element(TrpEditor *editor, TrpEditorFile *file, TrpElement *element) {
    Watch *watch = watch_file(editor, file);
    if (!watch || watch->is_whole || watch->is_excerpt) {
        return watch != NULL;
    }
    TrpMapEntry *entry =
        trp_map_add(&editor->io.allocator, &watch->opened, trp_pointer_key(element));
    return entry ? entry->number++ || keep_elements(editor, watch, element, false)
                 : trp_editor_ran_out(editor);
}

bool trp_edit_excerpt(TrpEditor *editor, TrpEditorFile *file) {
    Watch *watch = note_problems(editor, TRP_CHECK_SCENES) ? watch_file(editor, file) : NULL;
    return watch && (watch->is_excerpt = keep_elements(editor, watch, NULL, false));
}

bool trp_edit_keep(TrpEditor *editor, TrpEditorFile *file, TrpElement *element) {
    return keep_once(editor, watch_file(editor, file), element);
}

bool trp_edit_subject(TrpEditor *editor, TrpEditorFile *file, TrpSubject subject) {
    Watch *watch = watch_file(editor, file);
    return watch && (trp_list_push(&editor->io.allocator, &watch->subjects, subject) ||
                     trp_editor_ran_out(editor));
}

bool trp_edit_replace(TrpEditor *editor, TrpEditorFile *file, TrpDraftFile *draft) {
    Watch *watch = watch_file(editor, file);
    if (watch) {
        watch->is_whole = true;
        file->draft = draft;
    }
    return watch != NULL;
}

TrpDocument *trp_edit_create(TrpEditor *editor, TrpEditorFile *file, const char *root_name) {
    TrpDraftFile *draft =
        note_problems(editor, TRP_CHECK_SCENES) ? trp_draft_file_add(editor, file) : NULL;
    if (!draft || !(draft->document = trp_document_create(root_name, &editor->io)) ||
        !trp_edit_replace(editor, file, draft)) {
        return NULL;
    }
    draft->document->path = file->path;
    draft->disk_hash = file->removed_hash;
    draft->version = ++editor->history->last_version;
    return draft->document;
}

bool trp_edit_set_text(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *text) {
    TrpDraftFile *draft = note_problems(editor, TRP_CHECK_SCENES)
                              ? trp_draft_file_of(editor, file, text, trp_file_expected_hash(file))
                              : NULL;
    if (!draft || !watch_file(editor, file)) {
        return false;
    }
    file->draft = draft;
    file->removed_hash = 0;
    trp_catalog_outdate(editor, NULL);
    return true;
}

/* A file's errors move with it, and so are not new. */
static bool hand_over(TrpEditor *editor, TrpEditorFile *file, TrpEditorFile *to) {
    TrpBuffer text = trp_editor_buffer(editor);
    bool done = trp_file_copy_text(editor, file, &text) && trp_edit_set_text(editor, to, &text);
    trp_buffer_free(&text);
    json_t *error = trp_first_error(editor->history->problems_before, file->path);
    return done && (!error || json_object_set_new(error, "file", trp_json_text(to->path)) == 0 ||
                    trp_editor_ran_out(editor));
}

bool trp_edit_remove(TrpEditor *editor, TrpEditorFile *file, TrpEditorFile *to) {
    Watch *watch = note_problems(editor, TRP_CHECK_SCENES) && (!to || hand_over(editor, file, to))
                       ? watch_file(editor, file)
                       : NULL;
    if (watch) {
        watch->is_whole = watch->removes = true;
        file->removed_hash = file->draft->disk_hash;
        file->draft = NULL;
        trp_catalog_outdate(editor, NULL);
    }
    return watch != NULL;
}

bool trp_edit_move_assets(TrpEditor *editor, json_t *moves) {
    return trp_assets_move(editor, editor->history->asset_moves = json_incref(moves), false);
}

void trp_edit_publish(TrpEditor *editor) {
    TRP_EACH_ITEM (watch, editor->history->watches) {
        bool differs = false;
        TRP_EACH_ITEM (kept, watch->kept) {
            differs = differs || has_changed(kept);
        }
        if (differs) {
            watch->file->draft->version = ++editor->history->last_version;
            trp_catalog_outdate(editor, watch->file);
        }
    }
}

/* ---- Finishing ---- */

static void follow(TrpEditor *editor, const Watch *watch) {
    trp_catalog_follow_edit(editor, watch->file, watch->subjects.items,
                            watch->is_whole ? 0 : watch->subjects.count);
}

/* An element may have been kept twice, and then the first is what it was before the edit. */
static void take_back(TrpEditor *editor, const Watch *watch) {
    for (uint32_t i = watch->kept.count; i-- > 0;) {
        trp_state_restore(watch->kept.items[i].element, &watch->kept.items[i].state);
    }
    watch->file->draft = watch->draft;
    watch->file->removed_hash = watch->removed_hash;
    if (watch->draft) {
        watch->draft->version = watch->version;
    }
    if (watch->draft && watch->draft->document) {
        watch->draft->document->failed = false;
    }
    if (!watch->is_excerpt || watch->subjects.count) {
        follow(editor, watch);
    }
}

/* The scene's index tells what is in the document by following parents, so taking the edit back
 * must leave each new element without one. A link that has changed leads to a kept or a new one. */
static bool keep_new_elements(TrpEditor *editor, Watch *watch) {
    for (uint32_t i = 0; i < watch->kept.count; i++) {
        const Kept kept = watch->kept.items[i];
        const TrpElement *now = kept.element, *then = &kept.state.fields;
        TrpElement *linked[] = {now->first_child != then->first_child ? now->first_child : NULL,
                                now->next != then->next ? now->next : NULL};
        for (size_t k = 0; k < TRP_COUNT(linked); k++) {
            uint32_t count = watch->kept.count;
            if (!keep_once(editor, watch, linked[k])) {
                return false;
            }
            if (count != watch->kept.count) {
                TrpElement *before = &watch->kept.items[count].state.fields;
                before->parent = before->previous = before->next = NULL;
            }
        }
    }
    return true;
}

static bool record(TrpEditor *editor, Watch *watch, Step *step) {
    TrpDraftFile *draft = watch->file->draft;
    if ((draft && draft->document && draft->document->failed) ||
        (!watch->is_whole && watch->subjects.count && !keep_new_elements(editor, watch))) {
        return false;
    }
    uint32_t count = 0;
    TRP_EACH_ITEM (kept, watch->kept) {
        count += has_changed(kept);
    }
    /* An edit that renews the stamp has made the file what the next import would. */
    if (count && draft && trp_file_is_imported(editor, watch->file) &&
        trp_stamp_check(draft->document) != TRP_STAMP_FITS) {
        return trp_error(&editor->io.log, TRP_EDITED_BY_HAND,
                         (TrpLocation){.file = watch->file->path},
                         "this file was imported, and an edit would block its next import; put "
                         "your changes in a variant, or unlink it from its source");
    }
    if (count && draft) {
        draft->version = ++editor->history->last_version;
    }
    /* A new value is on the stage already, but it may have mended a warning. */
    bool may_mend = watch->subjects.count && json_array_size(watch->file->problems);
    if (watch->is_whole || (count && (watch->is_excerpt || may_mend))) {
        follow(editor, watch);
    }
    if (!count && draft == watch->draft) {
        return true;
    }
    Change change = {watch->file,
                     {watch->draft, draft},
                     {watch->version, draft ? draft->version : 0},
                     draft && draft->basis.length ? watch->file->removed_hash : 0,
                     trp_arena_new(&step->arena, Changed, count),
                     0,
                     .removes = watch->removes};
    for (int side = BEFORE; side <= AFTER; side++) {
        if (change.drafts[side]) {
            change.drafts[side]->is_in_history = true;
        }
    }
    change.subject_count = watch->is_whole ? 0 : watch->subjects.count;
    change.subjects = trp_arena_new(&step->arena, TrpSubject, change.subject_count);
    bool done = (change.elements || !count) && (change.subjects || !change.subject_count);
    for (uint32_t i = 0; done && i < change.subject_count; i++) {
        change.subjects[i] = watch->subjects.items[i];
    }
    for (uint32_t i = 0; done && change.count < count; i++) {
        const Kept *kept = &watch->kept.items[i];
        if (has_changed(kept)) {
            Changed *changed = &change.elements[change.count++];
            TrpElement *element = changed->element = kept->element;
            trp_element_log_touch(draft, element);
            trp_scene_index_note(watch->file, element, !kept->state.fields.parent);
            done = keep_state(&step->arena, &kept->state.fields, kept->state.attributes,
                              &changed->states[BEFORE]) &&
                   keep_state(&step->arena, element, element->attributes, &changed->states[AFTER]);
        }
    }
    return (done && trp_list_push(&editor->io.allocator, &step->changes, change)) ||
           trp_editor_ran_out(editor);
}

/* A file that had errors already may be edited freely, since that is how they get mended. */
static bool check_project(TrpEditor *editor, const json_t *before) {
    json_t *problems = trp_catalog_problems(editor, editor->history->check);
    bool is_fine = problems || trp_editor_ran_out(editor);
    for (size_t i = 0; is_fine && i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        is_fine = !trp_problem_is_error(problem) ||
                  trp_first_error(before, trp_json_member(problem, "file", ""));
        if (!is_fine) {
            json_array_insert(editor->sink, 0, problem);
        }
    }
    json_decref(problems);
    return is_fine;
}

static bool add_step(TrpEditor *editor, const char *label, const char *gesture) {
    TrpHistory *history = editor->history;
    if (!trp_list_reserve(&editor->io.allocator, &history->steps, history->steps.count + 1u)) {
        return trp_editor_ran_out(editor);
    }
    Step fresh = {.arena.allocator = editor->io.allocator}, *step = &fresh;
    if (history->done && history->done == history->steps.count && !history->asset_moves &&
        trp_text_is(history->steps.items[history->done - 1].gesture, gesture)) {
        step = &history->steps.items[history->done - 1];
    }
    uint32_t earlier = step->changes.count;
    bool done =
        step != &fresh ||
        ((fresh.label = trp_arena_text(&fresh.arena, label, strlen(label))) != NULL &&
         (!gesture || (fresh.gesture = trp_arena_text(&fresh.arena, gesture, strlen(gesture))))) ||
        trp_editor_ran_out(editor);
    TRP_EACH_ITEM (watch, history->watches) {
        done = done && record(editor, watch, step);
    }
    done = done && (!history->problems_before || check_project(editor, history->problems_before));
    done = done && !editor->ran_out;
    step->changes.count = done ? step->changes.count : earlier;
    editor->revision += step->changes.count > earlier;
    if (fresh.changes.count) {
        fresh.revision = editor->revision;
        fresh.taken_back = history->taken_back;
        history->taken_back = (TrpStepNumbers){0};
        trp_step_move_assets(editor, &fresh, AFTER);
        fresh.asset_moves = json_incref(history->asset_moves);
        trp_history_drop_steps(editor, history->done, history->steps.count);
        history->steps.items[history->steps.count++] = fresh;
        history->done++;
    } else {
        free_step(editor, &fresh);
    }
    return done;
}

bool trp_edit_finish(TrpEditor *editor, bool succeeded, const char *label, const char *gesture) {
    TrpHistory *history = editor->history;
    bool done = succeeded && (!history->watches.count || add_step(editor, label, gesture));
    TRP_EACH_ITEM (watch, history->watches) {
        if (!done) {
            take_back(editor, watch);
        }
        trp_list_free(&editor->io.allocator, &watch->kept);
        trp_list_free(&editor->io.allocator, &watch->subjects);
        trp_map_free(&editor->io.allocator, &watch->seen);
        trp_map_free(&editor->io.allocator, &watch->opened);
    }
    history->watches.count = 0;
    (void)trp_assets_move(editor, done ? NULL : history->asset_moves, true);
    json_decref(history->asset_moves);
    history->asset_moves = NULL;
    trp_list_free(&editor->io.allocator, &history->taken_back);
    trp_arena_free(&history->scratch);
    history->scratch = (TrpArena){.allocator = editor->io.allocator};
    json_decref(history->problems_before);
    history->problems_before = NULL;
    return done;
}
