#include "remote/call.h"

#include "remote/asset_files.h"
#include "remote/journal.h"
#include "remote/play.h"
#include "remote/problems.h"

typedef struct Method {
    const char *name;
    json_t *(*run)(TrpCall *call);
    const char *label;
} Method;

#define METHOD_ENTRY(group, name, label) {#group "." #name, trp_method_##group##_##name, label},
static const Method methods[] = {TRP_METHODS(METHOD_ENTRY)};

#define fail(call, code, ...) \
    ((call)->error = (code), trp_refuse((call)->editor, TRP_BAD_CALL, __VA_ARGS__))

bool trp_call_read(TrpCall *call, const char *format, ...) {
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    bool done = json_vunpack_ex(call->parameters, &error, 0, format, arguments) == 0;
    va_end(arguments);
    return done || fail(call, TRP_CALL_BAD_PARAMETERS, "wrong parameters: %s", error.text);
}

size_t trp_call_count(const TrpCall *call, const char *name, size_t usual, size_t most) {
    const json_t *given = json_object_get(call->parameters, name);
    double count = json_is_number(given) ? json_number_value(given) : (double)usual;
    return count < 0 ? 0 : count > (double)most ? most : (size_t)count;
}

TrpEditorFile *trp_call_file(TrpCall *call) {
    const char *path;
    if (!trp_call_read(call, "{ss}", "file", &path)) {
        return NULL;
    }
    TrpEditorFile *file = trp_file_named(call->editor, path);
    if (!file) {
        (void)trp_refuse(call->editor, TRP_READ_FAILED, "the project has no file '%s'", path);
    }
    return file;
}

TrpStage *trp_call_stage(TrpCall *call) {
    if (json_is_true(json_object_get(call->parameters, "live"))) {
        return trp_play_stage(call->editor, &call->live) ? &call->live : NULL;
    }
    TrpEditorFile *file = trp_call_file(call);
    return file ? trp_stage_of(call->editor, file) : NULL;
}

TrpObject *trp_call_object(TrpCall *call, const TrpStage *stage, const char *name) {
    const char *address;
    return stage && trp_call_read(call, "{ss}", name, &address) ? trp_stage_find(stage, address)
                                                                : NULL;
}

bool trp_call_objects(TrpCall *call, const TrpStage *stage, TrpObjects *objects) {
    const json_t *addresses = json_object_get(call->parameters, "addresses");
    if (!stage) {
        return false;
    }
    if (addresses && !json_array_size(addresses)) {
        return fail(call, TRP_CALL_BAD_PARAMETERS, "give at least one address");
    }
    for (size_t i = 0; i < (addresses ? json_array_size(addresses) : 1); i++) {
        TrpObject *object =
            addresses ? trp_stage_find(stage, json_string_value(json_array_get(addresses, i)))
                      : trp_call_object(call, stage, "address");
        if (!object || !(trp_list_push(&call->editor->io.allocator, objects, object) ||
                         trp_editor_ran_out(call->editor))) {
            return false;
        }
    }
    return true;
}

const TrpClass *trp_require_class(TrpEditor *editor, const TrpRegistry *registry,
                                  const char *name) {
    const TrpClass *cls = registry ? trp_class_find(registry, name) : NULL;
    if (registry && !cls) {
        TrpSuggestion suggestion = trp_suggest_class(registry, name);
        (void)trp_refuse(editor, TRP_UNKNOWN_CLASS, "there is no class '%s'%s", name,
                         suggestion.hint);
    }
    return cls;
}

static json_t *run_edit(TrpCall *call, const Method *method) {
    static const char *const subjects[] = {"property", "name", "class", "base", "tag", "source"};
    const char *subject = "";
    for (size_t i = 0; !*subject && i < TRP_COUNT(subjects); i++) {
        subject = trp_json_member(call->parameters, subjects[i], "");
    }
    json_t *label = json_sprintf("%s%s%s", method->label, *subject ? " " : "", subject);
    json_t *result = label ? method->run(call) : NULL;
    if (!trp_edit_finish(call->editor, result != NULL, json_string_value(label),
                         trp_json_member(call->parameters, "gesture", NULL))) {
        json_decref(result);
        result = NULL;
    }
    trp_live_edit_finish(call->editor, result != NULL, json_string_value(label),
                         trp_json_member(call->parameters, "gesture", NULL));
    json_decref(label);
    return result;
}

static json_t *run(TrpCall *call, const json_t *request) {
    const char *name = trp_json_member(request, "method", NULL);
    if (!name || !trp_text_is(trp_json_member(request, "jsonrpc", NULL), "2.0")) {
        (void)fail(call, TRP_CALL_BAD_REQUEST, "send one JSON-RPC 2.0 request, with a method");
        return NULL;
    }
    json_t *given = json_object_get(request, "params");
    call->parameters = given ? json_incref(given) : json_object();
    for (const Method *method = methods; method < methods + TRP_COUNT(methods); method++) {
        if (strcmp(method->name, name) == 0) {
            return !trp_call_read(call, "{}") ? NULL
                   : method->label            ? run_edit(call, method)
                                              : method->run(call);
        }
    }
    (void)fail(call, TRP_CALL_NO_METHOD, "there is no method '%s'", name);
    return NULL;
}

static json_t *describe_failure(TrpCall *call) {
    json_t *problem = trp_first_error(call->editor->sink, NULL);
    problem = problem ? problem : json_array_get(call->editor->sink, 0);
    const char *file = trp_json_member(problem, "file", NULL);
    json_t *message = json_sprintf("%s%s%s", file ? file : "", file ? ": " : "",
                                   trp_json_member(problem, "message", "out of memory"));
    json_t *data = call->error_data ? call->error_data : json_deep_copy(problem);
    return json_pack("{si so so*}", "code", call->error, "message", message, "data", data);
}

static void forget_if_ran_out(TrpEditor *editor) {
    if (editor->ran_out) {
        trp_catalog_outdate(editor, NULL);
        editor->ran_out = false;
    }
}

json_t *trp_editor_answer(TrpEditor *editor, const char *message, size_t length) {
    TrpCall call = {.editor = editor, .error = TRP_CALL_REFUSED};
    json_t *outer = editor->sink;
    forget_if_ran_out(editor);
    editor->sink = json_array();
    json_error_t error;
    json_t *request = json_loadb(message, length, JSON_DECODE_ANY, &error), *result = NULL;
    if (request) {
        result = run(&call, request);
    } else {
        (void)fail(&call, TRP_CALL_BAD_JSON, "this is not JSON: %s", error.text);
    }
    /* Only a lack of memory for JSON or its text fails without a report. */
    if (editor->ran_out || (!result && !json_array_size(editor->sink))) {
        result = trp_result(false, result);
        json_array_clear(editor->sink);
        (void)trp_editor_ran_out(editor);
        forget_if_ran_out(editor);
    }
    json_t *id = json_object_get(request, "id");
    json_t *response =
        json_pack("{ss sO? so}", "jsonrpc", "2.0", "id", id, result ? "result" : "error",
                  result ? result : describe_failure(&call));
    if (!id && call.parameters) {
        json_decref(response);
        response = NULL;
    }
    json_decref(call.parameters);
    json_decref(request);
    json_decref(editor->sink);
    editor->sink = outer;
    trp_assets_sweep(editor, false);
    trp_journal_update(editor);
    return response;
}
