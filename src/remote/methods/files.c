/* Moving and deleting the project's files, and finding those that use them. */
#include "remote/call.h"
#include "remote/refactor/paths.h"

static TrpEditorFile *require_file(TrpEditor *editor, const char *path) {
    TrpEditorFile *file = trp_file_named(editor, path);
    if (!file) {
        (void)trp_refuse(editor, TRP_READ_FAILED, "the project has no file '%s'", path ? path : "");
    }
    return file;
}

TRP_METHOD(file, move) {
    TrpEditor *editor = call->editor;
    const json_t *given = json_object_get(call->parameters, "moves");
    TRP_ARRAY(TrpFileMove) moves = {0};
    bool done = trp_call_read(call, "{s[]}", "moves");
    for (size_t i = 0; done && i < json_array_size(given); i++) {
        const json_t *each = json_array_get(given, i);
        TrpFileMove move = {require_file(editor, trp_json_member(each, "file", NULL)),
                            trp_json_member(each, "to", ""), NULL};
        done = move.file &&
               (strcmp(move.file->path, move.path) == 0 ||
                trp_list_push(&editor->io.allocator, &moves, move) || trp_editor_ran_out(editor));
    }
    TrpNotes notes = {.editor = editor};
    done = done && (!moves.count || trp_files_move(moves.items, moves.count, NULL, &notes));
    trp_list_free(&editor->io.allocator, &moves);
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(folder, move) {
    const char *folder, *to;
    TrpNotes notes = {.editor = call->editor};
    bool done = trp_call_read(call, "{ss ss}", "folder", &folder, "to", &to) &&
                (strcmp(folder, to) == 0 || trp_folder_move((TrpFolderMove){folder, to}, &notes));
    return trp_notes_finish(&notes, trp_done(done));
}

static bool read_files(TrpCall *call, TrpEditorFiles *files) {
    TrpEditor *editor = call->editor;
    const json_t *given = json_object_get(call->parameters, "files");
    bool done = trp_call_read(call, "{s[]}", "files");
    for (size_t i = 0; done && i < json_array_size(given); i++) {
        TrpEditorFile *file = require_file(editor, json_string_value(json_array_get(given, i)));
        done = file &&
               (trp_list_push(&editor->io.allocator, files, file) || trp_editor_ran_out(editor));
    }
    return done;
}

TRP_METHOD(file, delete) {
    TrpEditorFiles files = {0};
    TrpNotes notes = {.editor = call->editor};
    bool done = read_files(call, &files) && trp_files_delete(&files, &notes);
    trp_list_free(&call->editor->io.allocator, &files);
    return trp_notes_finish(&notes, trp_done(done));
}

/* The uses come file by file. */
TRP_METHOD(file, users) {
    TrpEditorFiles files = {0};
    TrpNotes notes = {.editor = call->editor};
    json_t *users = NULL;
    if (read_files(call, &files)) {
        TrpUses uses;
        users = trp_find_uses_elsewhere(&uses, &files, &notes) ? json_array() : NULL;
        TRP_EACH_ITEM (use, uses.list) {
            if (use == uses.list.items || use[-1].file != use->file) {
                trp_json_add(&users, trp_json_text(use->file->path));
            }
        }
        trp_uses_free(&uses);
    }
    trp_list_free(&call->editor->io.allocator, &files);
    return trp_notes_finish(&notes, json_pack("{so}", "users", users));
}
