/* Saving the edits, and taking the disk's version in their place. */
#include "remote/call.h"
#include "remote/save_group.h"

/* As trp_call_file, but also one that the next save removes. */
static TrpEditorFile *file_or_removed(TrpCall *call) {
    const char *path = trp_json_member(call->parameters, "file", "");
    TrpEditorFile *file = trp_file_entry(call->editor, path);
    return file && trp_file_is_unsaved(file) ? file : trp_call_file(call);
}

/* `true` speaks of the file that was asked for, and not of those that go with it. */
static bool may_overwrite(const json_t *overwrite, const TrpEditorFile *file,
                          const TrpEditorFile *only) {
    bool may = json_is_true(overwrite) && (!only || file == only);
    for (size_t i = 0; !may && i < json_array_size(overwrite); i++) {
        may = trp_text_is(json_string_value(json_array_get(overwrite, i)), file->path);
    }
    return may;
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
                check_conflicts(call, &group, only);
    json_t *saved = json_array(), *removed = json_array();
    TRP_EACH_ITEM (file, group) {
        done = done && trp_file_save(editor, *file);
        trp_json_add((*file)->draft ? &saved : &removed, trp_json_text((*file)->path));
    }
    trp_list_free(&editor->io.allocator, &group);
    return trp_result(done, json_pack("{so so}", "saved", saved, "removed", removed));
}

TRP_METHOD(file, reload) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = file_or_removed(call);
    TrpDraftFile *draft = NULL;
    int drops = false;
    return trp_done(file && trp_call_read(call, "{s?b}", "drop", &drops) &&
                    trp_draft_file_read(editor, file, &draft) &&
                    (drops || !trp_file_is_missing(file) ||
                     trp_refuse(editor, TRP_READ_FAILED,
                                "%s was deleted or moved on disk, so the editor has the only copy; "
                                "save it again, or drop it",
                                file->path)) &&
                    trp_edit_replace(editor, file, draft));
}
