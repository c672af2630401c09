/* One JSON-RPC call, and the table of methods. docs/editor-protocol.md describes each. */
#ifndef TRP_REMOTE_CALL_H
#define TRP_REMOTE_CALL_H

#include "remote/history.h"
#include "remote/stage.h"
#include "remote/text.h"

/* A method's group and name, and for an edit what the history calls it. */
#define TRP_METHODS(X) \
    X(project, get, NULL) \
    X(project, create, NULL) \
    X(project, problems, NULL) \
    X(project, undo, NULL) \
    X(project, redo, NULL) \
    X(project, save, NULL) \
    X(file, create, "Create") \
    X(file, move, "Move files") \
    X(file, delete, "Delete files") \
    X(file, users, NULL) \
    X(file, reload, "Discard unsaved edits") \
    X(file, unlink_import, "Unlink from its source") \
    X(file, text, NULL) \
    X(folder, move, "Move folder") \
    X(import, sources, NULL) \
    X(import, upload, NULL) \
    X(import, withdraw, NULL) \
    X(import, run, "Import") \
    X(import, again, "Import again") \
    X(declaration, get, NULL) \
    X(declaration, add, "Add") \
    X(declaration, set, "Change settings") \
    X(declaration, remove, "Remove a setting") \
    X(declaration, move_up, "Reorder") \
    X(grid, get, NULL) \
    X(grid, set, "Set cells") \
    X(tags, add, "Add tag") \
    X(choices, classes, NULL) \
    X(choices, objects, NULL) \
    X(choices, listeners, NULL) \
    X(choices, tags, NULL) \
    X(choices, types, NULL) \
    X(choices, type, NULL) \
    X(choices, forms, NULL) \
    X(choices, states, NULL) \
    X(outline, rows, NULL) \
    X(outline, addresses, NULL) \
    X(object, names, NULL) \
    X(object, missing, NULL) \
    X(object, add, "Add") \
    X(object, rename, "Rename to") \
    X(object, reparent, "Reparent") \
    X(object, duplicate, "Duplicate") \
    X(object, delete, "Delete") \
    X(object, make_prefab, "Make prefab") \
    X(object, details, NULL) \
    X(object, set, "Set") \
    X(object, revert, "Revert") \
    X(object, apply, "Apply") \
    X(view, actors, NULL) \
    X(view, changes, NULL) \
    X(view, cells, NULL) \
    X(view, files, NULL) \
    X(view, place, "Transform") \
    X(view, cancel, NULL) \
    X(class, get, NULL) \
    X(class, extend, "Extend") \
    X(class, implement, "Change interfaces") \
    X(variable, add, "Add variable") \
    X(variable, change, "Change variable") \
    X(variable, remove, "Remove variable") \
    X(function, set, "Set function") \
    X(function, remove, "Remove function") \
    X(event, set, "Set event") \
    X(event, remove, "Remove event") \
    X(dispatcher, set, "Set dispatcher") \
    X(dispatcher, remove, "Remove dispatcher") \
    X(member, rename, "Rename") \
    X(member, forget, "Forget former names of") \
    X(member, uses, NULL) \
    X(graph, create, "Add graph") \
    X(graph, delete, "Remove graph") \
    X(graph, get, NULL) \
    X(graph, palette, NULL) \
    X(graph, targets, NULL) \
    X(graph, add, "Add node") \
    X(graph, wire, "Wire") \
    X(graph, remove, "Remove from graph") \
    X(graph, move, "Move nodes") \
    X(graph, set, "Set input") \
    X(graph, set_type, "Set type") \
    X(graph, set_case, "Change case") \
    X(graph, promote, "Promote to variable") \
    X(graph, collapse, "Collapse to function") \
    X(graph, comment, "Comment") \
    X(graph, copy, NULL) \
    X(graph, paste, "Paste") \
    X(play, breakpoint, NULL) \
    X(play, condition, NULL) \
    X(play, keys, NULL) \
    X(play, input, NULL) \
    X(play, pins, NULL) \
    X(play, problems, NULL) \
    X(play, clear_problems, NULL) \
    X(play, start, NULL) \
    X(play, pause, NULL) \
    X(play, resume, NULL) \
    X(play, stop, NULL) \
    X(play, get, NULL) \
    X(play, step, NULL) \
    X(play, link, NULL) \
    X(play, show, NULL) \
    X(play, systems, NULL) \
    X(play, states, NULL)

typedef enum TrpCallError {
    TRP_CALL_REFUSED = 1,
    TRP_CALL_CONFLICT = 2,
    TRP_CALL_REACHES_OTHERS = 3,
    TRP_CALL_BAD_JSON = -32700,
    TRP_CALL_BAD_REQUEST = -32600,
    TRP_CALL_NO_METHOD = -32601,
    TRP_CALL_BAD_PARAMETERS = -32602
} TrpCallError;

typedef struct TrpCall {
    TrpEditor *editor;
    json_t *parameters;
    TrpCallError error;
    json_t *error_data;
    TrpStage live;
} TrpCall;

/* A method gives its result, or NULL after reporting why not. */
#define TRP_METHOD(group, name) json_t *trp_method_##group##_##name(TrpCall *call)
#define TRP_DECLARE_METHOD_(group, name, label) TRP_METHOD(group, name);
TRP_METHODS(TRP_DECLARE_METHOD_)

/* The response to a message, or NULL if it wants none. */
json_t *trp_editor_answer(TrpEditor *editor, const char *message, size_t length);

/* ---- Parameters. Each call reports its own failure. ---- */

/* As json_unpack. */
bool trp_call_read(TrpCall *call, const char *format, ...);
/* A number from 0 to `most`, or `usual` if it is not given. */
size_t trp_call_count(const TrpCall *call, const char *name, size_t usual, size_t most);
TrpEditorFile *trp_call_file(TrpCall *call);
/* The stage of `file`, or with `live` that of the world that is playing. */
TrpStage *trp_call_stage(TrpCall *call);
/* The object whose address is that parameter. `stage` may be NULL after a failure. */
TrpObject *trp_call_object(TrpCall *call, const TrpStage *stage, const char *name);
typedef TRP_ARRAY(TrpObject *) TrpObjects;
/* Those of `addresses`, or of `address`. Free the list even after a failure. */
bool trp_call_objects(TrpCall *call, const TrpStage *stage, TrpObjects *objects);
const TrpClass *trp_require_class(TrpEditor *editor, const TrpRegistry *registry, const char *name);

/* The result of a method that has nothing to say. */
TRP_INLINE json_t *trp_done(bool succeeded) {
    return succeeded ? json_object() : NULL;
}

#endif
