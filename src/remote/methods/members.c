/* A prefab's or an interface's own members: its base, interfaces and functions. */
#include "remote/methods/members.h"

#include "project/tree_walk.h"
#include "remote/forms.h"
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/refactor/names.h"

bool trp_class_file_open(TrpClassFile *members, TrpCall *call, TrpElementKind holds, bool edits) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = trp_call_file(call);
    if (file && !(holds == TRP_XML_OTHER ? trp_schema_has(file->kind, "name")
                                         : trp_may_hold(file->kind, holds))) {
        return trp_refuse(editor, TRP_BAD_CALL, "%s cannot have such members", file->path);
    }
    TrpDocument *document = !file   ? NULL
                            : edits ? trp_edit_document(editor, file)
                                    : trp_file_document(editor, file);
    *members =
        (TrpClassFile){editor, file, document, document ? trp_document_root(document) : NULL};
    return document != NULL;
}

TrpElement *trp_class_file_find(const TrpClassFile *members, const TrpElement *parent,
                                TrpElementKind kind, const char *name) {
    TrpElement *element = *name ? trp_child_with(parent, kind, "name", name) : NULL;
    if (!element) {
        (void)trp_refuse(members->editor, TRP_UNKNOWN_MEMBER, "%s declares no '%s'",
                         members->file->path, name);
    }
    return element;
}

const TrpType *trp_require_type(TrpEditor *editor, const char *name) {
    TrpRegistry *registry = trp_catalog_registry(editor);
    return registry ? trp_type_named(registry, name, TRP_ERROR, TRP_NOWHERE) : NULL;
}

static bool check_new_name(const TrpClassFile *members, TrpElementKind kind, const char *name) {
    return trp_check_member_name(members->editor, members->file, members->root, kind, name, NULL);
}

/* ---- The class ---- */

/* A class or an interface that the file's class may be given. NULL with an error. */
static const TrpClass *require_base(const TrpClassFile *members, const char *name) {
    TrpEditor *editor = members->editor;
    const TrpClass *base = trp_require_class(editor, trp_catalog_registry(editor), name);
    return base && trp_check_names_of_base(editor, members->file, base) ? base : NULL;
}

TRP_METHOD(class, extend) {
    TrpClassFile members;
    const char *base;
    return trp_done(trp_call_read(call, "{ss}", "base", &base) &&
                    trp_class_file_open(&members, call, TRP_XML_FUNCTION, true) &&
                    require_base(&members, base) &&
                    trp_element_set(members.document, members.root, "extends", base));
}

/* A class must have each of its interfaces' functions, so those that it lacks get event nodes. */
static bool add_missing_events(const TrpClassFile *members, const TrpClass *interface) {
    const TrpClass *cls = trp_file_class(members->editor, members->file);
    for (; cls && interface->is_interface && !trp_class_is_a(cls, interface);
         interface = interface->parent) {
        TRP_EACH_ITEM (function, interface->functions) {
            if (!(*function)->callable.call) {
                trp_graphs_add_event(members->editor, members->document, (*function)->name,
                                     (*function)->result != NULL);
            }
        }
    }
    return cls != NULL;
}

TRP_METHOD(class, implement) {
    TrpClassFile members;
    const char *name;
    int removes = false;
    if (!trp_call_read(call, "{ss s?b}", "interface", &name, "remove", &removes) ||
        !trp_class_file_open(&members, call, TRP_XML_GRAPH, true)) {
        return NULL;
    }
    TrpElement *element = trp_child_with(members.root, TRP_XML_IMPLEMENTS, "name", name);
    if (element && removes) {
        trp_detach_with_comment(element);
    }
    if (element || removes) {
        return json_object();
    }
    const TrpClass *interface = require_base(&members, name);
    return trp_done(interface && add_missing_events(&members, interface) &&
                    trp_add_in_order(members.document, members.root, "implements",
                                     TRP_ATTRIBUTES("name", name)));
}

/* ---- Functions, events and dispatchers ---- */

enum { MOST_PARAMETERS = 64 };

static TrpElement *parameter_at(const TrpElement *function, size_t index) {
    TRP_EACH_CHILD_TAG (child, function) {
        if (child->kind == TRP_XML_PARAMETER && index-- == 0) {
            return child;
        }
    }
    return NULL;
}

static bool claim(TrpNewParameter *parameters, size_t count, size_t index, TrpElement *element) {
    for (size_t i = 0; i < count; i++) {
        element = parameters[i].element == element ? NULL : element;
    }
    parameters[index].element = element;
    parameters[index].is_renamed =
        element && !trp_text_is(trp_element_get(element, "name"), parameters[index].name);
    return element != NULL;
}

/* Each is the parameter that its `from` names or else, unless that is null, the one of its name or
 * else the one in its position. */
static bool match_parameters(const TrpClassFile *members, const TrpElement *function,
                             const json_t *given, TrpNewParameter *parameters) {
    size_t count = json_array_size(given);
    for (size_t i = 0; i < count; i++) {
        const char *from = trp_json_member(json_array_get(given, i), "from", NULL);
        TrpElement *element =
            from ? trp_class_file_find(members, function, TRP_XML_PARAMETER, from) : NULL;
        if (from && !claim(parameters, count, i, element)) {
            return element && trp_refuse(members->editor, TRP_BAD_CALL,
                                         "two parameters cannot both come from '%s'", from);
        }
    }
    for (int by_position = 0; by_position < 2; by_position++) {
        for (size_t i = 0; i < count; i++) {
            if (!parameters[i].element && !json_object_get(json_array_get(given, i), "from")) {
                claim(parameters, count, i,
                      by_position ? parameter_at(function, i)
                                  : trp_child_with(function, TRP_XML_PARAMETER, "name",
                                                   parameters[i].name));
            }
        }
    }
    return true;
}

static bool set_parameters(const TrpClassFile *members, TrpElement *function, const json_t *given,
                           TrpNotes *notes) {
    TrpNewParameter parameters[MOST_PARAMETERS] = {0};
    size_t count = json_array_size(given);
    if (count > MOST_PARAMETERS) {
        return trp_refuse(members->editor, TRP_LIMIT_EXCEEDED,
                          "this is past the limit of %d parameters", MOST_PARAMETERS);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *parameter = json_array_get(given, i);
        parameters[i] = (TrpNewParameter){
            trp_json_member(parameter, "name", ""), .value = json_object_get(parameter, "value"),
            .options = json_object_get(parameter, "options"),
            .type = trp_require_type(members->editor, trp_json_member(parameter, "type", ""))};
        if (!parameters[i].type) {
            return false;
        }
    }
    return match_parameters(members, function, given, parameters) &&
           trp_member_set_parameters(&(TrpMember){members->editor, members->file, function},
                                     parameters, count, notes);
}

/* A new function's body starts at an event node: in its prefab, or in each that implements it. */
static bool give_events(const TrpClassFile *members, const char *name, bool has_result) {
    TrpEditor *editor = members->editor;
    if (members->file->kind == TRP_XML_PREFAB) {
        trp_graphs_add_event(editor, members->document, name, has_result);
        return true;
    }
    const TrpClass *interface = trp_file_class(editor, members->file);
    bool done = interface != NULL;
    for (const TrpClass *cls = NULL;
         done && (cls = trp_class_next(interface->kind.registry, interface, cls));) {
        if (trp_class_is_prefab(cls) && !trp_class_is_a(cls->parent, interface)) {
            TrpDocument *document =
                trp_edit_document(editor, trp_file_named(editor, trp_class_path(cls)));
            if ((done = document != NULL)) {
                trp_graphs_add_event(editor, document, name, has_result);
            }
        }
    }
    return done;
}

static TrpElement *add_callable(const TrpClassFile *members, const char *tag, const char *name,
                                bool has_result) {
    TrpElementKind kind = trp_member_kind_named(tag);
    TrpElement *element =
        check_new_name(members, kind, name)
            ? trp_add_in_order(members->document, members->root, tag, TRP_ATTRIBUTES("name", name))
            : NULL;
    return element && (kind == TRP_XML_DISPATCHER || give_events(members, name, has_result))
               ? element
               : NULL;
}

static bool set_result(const TrpMember *member, const char *name, TrpNotes *notes) {
    if (name && member->element->kind != TRP_XML_FUNCTION) {
        return trp_refuse(member->editor, TRP_BAD_SIGNATURE, "only a function can have a result");
    }
    const TrpType *type = name ? trp_require_type(member->editor, name) : NULL;
    return (type || !name) && trp_member_set_result(member, type, notes);
}

/* A rename comes first, since it checks that nothing else changes its meaning. */
static json_t *set_callable(TrpCall *call, const char *tag) {
    TrpClassFile members;
    TrpElementKind kind = trp_member_kind_named(tag);
    const char *name, *new_name = NULL, *result_type = NULL;
    json_t *parameters = NULL, *result = NULL;
    if (!trp_call_read(call, "{ss s?s s?o s?o}", "name", &name, "new_name", &new_name, "parameters",
                       &parameters, "result", &result) ||
        (parameters && !trp_call_read(call, "{s[]}", "parameters")) ||
        (result && !json_is_null(result) && !trp_call_read(call, "{ss}", "result", &result_type)) ||
        !trp_class_file_open(&members, call, kind, true)) {
        return NULL;
    }
    TrpMember member = {call->editor, members.file,
                        new_name ? trp_class_file_find(&members, members.root, kind, name)
                                 : trp_child_with(members.root, kind, "name", name)};
    if (!member.element && !new_name) {
        member.element = add_callable(&members, tag, name, result_type != NULL);
    } else if (member.element && kind == TRP_XML_FUNCTION && result_type &&
               !trp_element_get(member.element, "result") && !give_events(&members, name, true)) {
        return NULL;
    }
    TrpNotes notes = {.editor = call->editor};
    bool done = member.element && (!new_name || trp_member_rename(&member, new_name, &notes)) &&
                trp_options_set(call->editor, members.document, member.element,
                                json_object_get(call->parameters, "options")) &&
                (!result || set_result(&member, result_type, &notes)) &&
                (!parameters || set_parameters(&members, member.element, parameters, &notes));
    return trp_notes_finish(&notes, trp_done(done));
}

static json_t *remove_callable(TrpCall *call, TrpElementKind kind) {
    TrpClassFile members;
    const char *name;
    TrpElement *element = trp_call_read(call, "{ss}", "name", &name) &&
                                  trp_class_file_open(&members, call, TRP_XML_FUNCTION, true)
                              ? trp_class_file_find(&members, members.root, kind, name)
                              : NULL;
    if (!element) {
        return NULL;
    }
    TrpUses uses;
    TrpMember member = {call->editor, members.file, element};
    TrpNotes notes = {.editor = call->editor};
    bool done = trp_find_uses(&uses, &member, &notes);
    trp_detach_with_comment(element);
    done = done && (kind == TRP_XML_DISPATCHER || trp_graphs_remove_event(members.document, name));
    trp_note_remaining_uses(&uses, &member, &notes);
    trp_uses_free(&uses);
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(function, set) {
    return set_callable(call, "function");
}

TRP_METHOD(function, remove) {
    return remove_callable(call, TRP_XML_FUNCTION);
}

TRP_METHOD(event, set) {
    return set_callable(call, "event");
}

TRP_METHOD(event, remove) {
    return remove_callable(call, TRP_XML_EVENT);
}

TRP_METHOD(dispatcher, set) {
    return set_callable(call, "dispatcher");
}

TRP_METHOD(dispatcher, remove) {
    return remove_callable(call, TRP_XML_DISPATCHER);
}
