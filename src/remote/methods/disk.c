/* Saving the edits, and taking the disk's version in their place. */
#include "remote/asset_files.h"
#include "remote/call.h"
#include "remote/discard.h"
#include "remote/save_group.h"

/* As trp_call_file, but also one that the next save removes. */
static TrpEditorFile *file_or_removed(TrpCall *call) {
    const char *path = trp_json_member(call->parameters, "file", "");
    TrpEditorFile *file = trp_file_entry(call->editor, path);
    return file && trp_file_is_unsaved(file) ? file : trp_call_file(call);
}

static bool is_listed(const json_t *paths, const TrpEditorFile *file) {
    bool is = false;
    for (size_t i = 0; !is && i < json_array_size(paths); i++) {
        is = trp_text_is(json_string_value(json_array_get(paths, i)), file->path);
    }
    return is;
}

/* `true` speaks of the file that was asked for, and not of those that go with it. */
static bool may_overwrite(const json_t *overwrite, const TrpEditorFile *file,
                          const TrpEditorFile *only) {
    return (json_is_true(overwrite) && (!only || file == only)) || is_listed(overwrite, file);
}

static bool check_conflicts(TrpCall *call, const TrpEditorFiles *group, const TrpEditorFile *only) {
    TrpEditor *editor = call->editor;
    const json_t *overwrite = json_object_get(call->parameters, "overwrite");
    json_t *conflicts = json_array(), *missing = json_array();
    const TrpEditorFile *first = NULL;
    bool done = true;
    TRP_EACH_ITEM (each, *group) {
        TrpEditorFile *file = *each;
        done = done && trp_file_recheck(editor, file);
        if (done && trp_file_has_conflict(file) && !may_overwrite(overwrite, file, only)) {
            first = first ? first : file;
            trp_json_add(&conflicts, trp_json_text(file->path));
            if (trp_file_is_missing(file)) {
                trp_json_add(&missing, trp_json_text(file->path));
            }
        }
    }
    if (done && first) {
        call->error = TRP_CALL_CONFLICT;
        call->error_data = json_pack("{sO sO}", "files", conflicts, "missing", missing);
        done = trp_refuse(editor, TRP_EDITED_BY_HAND,
                          trp_file_is_missing(first)
                              ? "%s was deleted or moved on disk, so nothing was saved; write it "
                                "there again, or drop it and the edits made here"
                              : "%s changed on disk after it was opened, so nothing was saved; "
                                "overwrite it, or reload it and lose the edits made here",
                          first->path);
    }
    json_decref(conflicts);
    json_decref(missing);
    return done;
}

/* The scan finds a file that has just moved, which is then saved where it now is. If the scan
 * fails, that need not concern the files to be saved, and each is read again anyway. */
TRP_METHOD(project, save) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *only = NULL;
    if ((!json_is_array(json_object_get(call->parameters, "overwrite")) &&
         !trp_call_read(call, "{s?b}", "overwrite", &(int){0})) ||
        (json_object_get(call->parameters, "file") && !(only = file_or_removed(call)))) {
        return NULL;
    }
    (void)trp_files_scan(editor);
    json_array_clear(editor->sink);
    TrpEditorFiles group = {0};
    bool done = !editor->ran_out && trp_save_group_find(editor, only, &group) &&
                check_conflicts(call, &group, only) && trp_files_save(editor, &group);
    trp_assets_sweep(editor, group.count != 0);
    json_t *saved = json_array(), *removed = json_array();
    TRP_EACH_ITEM (file, group) {
        trp_json_add((*file)->draft ? &saved : &removed, trp_json_text((*file)->path));
    }
    trp_list_free(&editor->io.allocator, &group);
    return trp_result(done, json_pack("{so so}", "saved", saved, "removed", removed));
}

/* No other file is touched until the request names it, so that the page can ask first. */
static bool check_others(TrpCall *call, const TrpDiscard *discard, const TrpEditorFile *asked) {
    json_t *reverted = json_array(), *discarded = json_array();
    const TrpEditorFile *unnamed = NULL;
    TRP_EACH_ITEM (fate, discard->fates) {
        if (fate->file != asked && (fate->is_discarded || fate->is_reverted)) {
            const char *list = fate->is_discarded ? "discard" : "revert";
            unnamed = is_listed(json_object_get(call->parameters, list), fate->file) ? unnamed
                                                                                     : fate->file;
            trp_json_add(fate->is_discarded ? &discarded : &reverted,
                         trp_json_text(fate->file->path));
        }
    }
    json_t *data = json_pack("{so so}", "revert", reverted, "discard", discarded);
    if (!unnamed) {
        json_decref(data);
        return true;
    }
    call->error = TRP_CALL_REACHES_OTHERS;
    call->error_data = data;
    return trp_refuse(call->editor, TRP_BAD_CALL,
                      "the unsaved edits to %s belong with edits to %s, so nothing was discarded",
                      asked->path, unnamed->path);
}

TRP_METHOD(file, reload) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = file_or_removed(call);
    TrpDiscard discard = {.editor = editor};
    int drops = false;
    bool done = file && trp_call_read(call, "{s?b}", "drop", &drops) &&
                trp_file_recheck(editor, file) &&
                (drops || !trp_file_is_missing(file) ||
                 trp_refuse(editor, TRP_READ_FAILED,
                            "%s was deleted or moved on disk, so the editor has the only copy; "
                            "save it again, or drop it",
                            file->path)) &&
                trp_discard_plan(&discard, file) && check_others(call, &discard, file) &&
                trp_discard_apply(&discard);
    trp_discard_free(&discard);
    return trp_done(done);
}
