#include "remote/live_edits.h"

#include "remote/history.h"
#include "remote/play.h"
#include "remote/text.h"
#include "remote/values.h"

void trp_live_edits_clear(TrpEditor *editor) {
    TrpLiveEdits *edits = &editor->play->edits;
    /* The page must ask again what there is to undo. */
    editor->revision += edits->undo != NULL;
    json_decref(edits->undo);
    json_decref(edits->redo);
    *edits = (TrpLiveEdits){.first_revision = editor->revision};
}

/* A graph that is held may be borrowing the very string or array that an edit would free. */
static bool check_not_held(TrpEditor *editor) {
    return !editor->play->held ||
           trp_refuse(editor, TRP_FORBIDDEN,
                      "nothing can be changed in the middle of a graph; step past it first");
}

bool trp_live_edit_begin(const TrpField *field) {
    TrpEditor *editor = field->stage->editor;
    json_t **replaced = &editor->play->edits.replaced;
    if (!check_not_held(editor)) {
        return false;
    }
    json_int_t handle = (json_int_t)field->object->handle_;
    json_t *key = json_sprintf("%lld %s", (long long)handle, field->name);
    *replaced = *replaced ? *replaced : json_object();
    bool done = json_object_get(*replaced, json_string_value(key)) ||
                json_object_set_new(*replaced, json_string_value(key),
                                    json_pack("[Iso]", handle, field->name,
                                              trp_value_json(field->stage, field->path.leaf->type,
                                                             trp_field_value(field)))) == 0;
    json_decref(key);
    return done || trp_editor_ran_out(editor);
}

static json_t *take_replaced(TrpEditor *editor) {
    json_t *replaced = editor->play->edits.replaced;
    editor->play->edits.replaced = NULL;
    return replaced;
}

/* What the game had comes back as it was, even if it could not be typed. */
static bool restore_value(const TrpField *field, const json_t *json) {
    TrpLooseValue value = {field->stage, field->path.leaf->type, NULL};
    bool done = trp_loose_from_json(&value, json, field->name) && trp_field_set(field, value.data);
    trp_loose_free(&value);
    return done;
}

/* An object that has been destroyed since is passed over. */
static bool write_back(TrpEditor *editor, json_t *values) {
    TrpStage stage;
    bool done = trp_play_stage(editor, &stage);
    for (void *at = done ? json_object_iter(values) : NULL; at;
         at = json_object_iter_next(values, at)) {
        json_int_t handle;
        const char *name;
        json_t *value;
        TrpObject *object = json_unpack(json_object_iter_value(at), "[Iso]", &handle, &name, &value)
                                ? NULL
                                : trp_resolve_(stage.world, (TrpHandle)handle);
        TrpField field;
        done &= !object ||
                (trp_field_find(&field, &stage, object, name) && restore_value(&field, value));
    }
    return done;
}

static json_t *top_of(const json_t *stack) {
    return json_array_get(stack, json_array_size(stack) - 1);
}

static uint64_t revision_of(const json_t *step) {
    return (uint64_t)json_integer_value(json_object_get(step, "revision"));
}

static void add_step(TrpEditor *editor, json_t *values, const char *label, const char *gesture) {
    TrpLiveEdits *edits = &editor->play->edits;
    edits->undo = edits->undo ? edits->undo : json_array();
    json_decref(edits->redo);
    edits->redo = json_array();
    json_t *last = top_of(edits->undo);
    if (trp_text_is(trp_json_member(last, "gesture", NULL), gesture)) {
        json_object_update_missing(json_object_get(last, "values"), values);
    } else {
        json_array_append_new(edits->undo, json_pack("{sI ss ss* sO}", "revision",
                                                     (json_int_t)++editor->revision, "label", label,
                                                     "gesture", gesture, "values", values));
    }
}

void trp_live_edit_finish(TrpEditor *editor, bool succeeded, const char *label,
                          const char *gesture) {
    json_t *replaced = take_replaced(editor);
    if (replaced && succeeded) {
        add_step(editor, replaced, label, gesture);
    } else if (replaced) {
        (void)write_back(editor, replaced);
        json_decref(take_replaced(editor));
    }
    json_decref(replaced);
}

/* ---- Undoing ---- */

/* The step of the playing world, if it comes before any of the files'. Else NULL. */
static json_t *next_live_step(const TrpEditor *editor, bool redo) {
    const TrpLiveEdits *edits = &editor->play->edits;
    json_t *step = top_of(redo ? edits->redo : edits->undo);
    uint64_t in_files = trp_history_revision(editor, redo);
    bool comes_first = in_files <= edits->first_revision ||
                       (redo ? revision_of(step) < in_files : revision_of(step) > in_files);
    return comes_first ? step : NULL;
}

const char *trp_next_step_label(const TrpEditor *editor, bool redo) {
    return trp_json_member(next_live_step(editor, redo), "label", trp_history_label(editor, redo));
}

bool trp_next_step_is_in_files(const TrpEditor *editor, bool redo, bool since_play) {
    const TrpPlay *play = editor->play;
    uint64_t revision = trp_history_revision(editor, redo);
    bool is_before_play =
        play->session.registry && revision && revision <= play->edits.first_revision;
    return !next_live_step(editor, redo) && !(since_play && is_before_play);
}

/* A step that fails is moved all the same, or it would bar the way to those behind it. */
bool trp_live_edits_move(TrpEditor *editor, bool redo) {
    TrpLiveEdits *edits = &editor->play->edits;
    json_t *step = next_live_step(editor, redo), *from = redo ? edits->redo : edits->undo;
    if (!step) {
        return trp_refuse(editor, TRP_FORBIDDEN,
                          "'%s' was done before Play; press Stop first, to see it %s",
                          trp_history_label(editor, redo), redo ? "redone" : "undone");
    }
    if (!check_not_held(editor)) {
        return false;
    }
    bool done = write_back(editor, json_object_get(step, "values"));
    json_object_set_new(step, "values", edits->replaced ? take_replaced(editor) : json_object());
    json_object_del(step, "gesture");
    json_array_append(redo ? edits->undo : edits->redo, step);
    json_array_remove(from, json_array_size(from) - 1);
    editor->revision++;
    return done;
}
