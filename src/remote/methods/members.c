/* A prefab's or an interface's own members: its base, interfaces, variables and functions. */
#include "remote/methods/members.h"

#include "project/tree_walk.h"
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/refactor/names.h"

bool trp_class_file_open(TrpClassFile *members, TrpCall *call, bool needs_prefab, bool edits) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = trp_call_file(call);
    if (file && file->kind != TRP_XML_PREFAB && (needs_prefab || file->kind != TRP_XML_INTERFACE)) {
        return trp_refuse(editor, TRP_BAD_CALL, "%s is not a prefab%s", file->path,
                          needs_prefab ? "" : " or an interface");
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

/* A file may name a type that is not here, but the editor does not write one. The type lasts until
 * the catalog is outdated, which opening a file for an edit may do. */
static const TrpType *require_type(TrpEditor *editor, const char *name) {
    TrpRegistry *registry = trp_catalog_registry(editor);
    return registry ? trp_type_named(registry, name, TRP_ERROR, TRP_NOWHERE) : NULL;
}

static bool check_new_name(const TrpClassFile *members, TrpElementKind kind, const char *name) {
    return trp_check_member_name(members->editor, members->file, members->root, kind, name, NULL);
}

/* ---- The class ---- */

static json_t *describe_function(const TrpElement *function) {
    json_t *parameters = json_array();
    TRP_EACH_CHILD_TAG (child, function) {
        if (child->kind == TRP_XML_PARAMETER) {
            trp_json_add(&parameters, json_pack("{ss? ss?}", "name", trp_element_get(child, "name"),
                                                "type", trp_element_get(child, "type")));
        }
    }
    return json_pack("{ss? so ss?}", "name", trp_element_get(function, "name"), "parameters",
                     parameters, "result", trp_element_get(function, "result"));
}

static json_t *describe_variable(const TrpElement *var) {
    return json_pack("{ss? ss? ss* ss* ss*}", "name", trp_element_get(var, "name"), "type",
                     trp_element_get(var, "type"), "tooltip", trp_element_get(var, "tooltip"),
                     "min", trp_element_get(var, "min"), "max", trp_element_get(var, "max"));
}

static void add_locals(json_t **locals, const TrpElement *graph) {
    const char *name = trp_element_get(graph, "name");
    TRP_EACH_CHILD_TAG (var, graph) {
        if (var->kind == TRP_XML_VAR) {
            json_t *local = describe_variable(var);
            trp_json_put(&local, "graph", json_string(name ? name : ""));
            trp_json_add(locals, local);
        }
    }
}

TRP_METHOD(class, get) {
    TrpClassFile members;
    if (!trp_class_file_open(&members, call, false, false)) {
        return NULL;
    }
    bool is_prefab = members.file->kind == TRP_XML_PREFAB;
    json_t *variables = json_array(), *functions = json_array(), *interfaces = json_array();
    json_t *events = json_array(), *dispatchers = json_array(), *locals = json_array();
    json_t *graphs = is_prefab ? json_pack("[s]", "") : json_array();
    TRP_EACH_CHILD_TAG (child, members.root) {
        const char *name = trp_element_get(child, "name");
        if (child->kind == TRP_XML_VAR) {
            trp_json_add(&variables, describe_variable(child));
        } else if (trp_has_parameters(child->kind)) {
            trp_json_add(child->kind == TRP_XML_FUNCTION ? &functions
                         : child->kind == TRP_XML_EVENT  ? &events
                                                         : &dispatchers,
                         describe_function(child));
        } else if (name && *name &&
                   (child->kind == TRP_XML_IMPLEMENTS || child->kind == TRP_XML_GRAPH)) {
            trp_json_add(child->kind == TRP_XML_GRAPH ? &graphs : &interfaces, json_string(name));
        }
        if (child->kind == TRP_XML_GRAPH) {
            add_locals(&locals, child);
        }
    }
    const char *base = trp_element_get(members.root, "extends");
    base = base ? base : is_prefab ? "Actor" : "Object";
    return json_pack("{ss? ss ss so so so so so so so so}", "name",
                     trp_element_get(members.root, "name"), "kind",
                     is_prefab ? "prefab" : "interface", "extends", base, "variables", variables,
                     "functions", functions, "implements", interfaces, "graphs", graphs, "events",
                     events, "dispatchers", dispatchers, "locals", locals, "former_names",
                     trp_describe_former_names(members.root));
}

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
                    trp_class_file_open(&members, call, false, true) &&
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
                trp_graphs_add_event(members->editor, members->document, (*function)->name);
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
        !trp_class_file_open(&members, call, true, true)) {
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

/* ---- Variables ---- */

TRP_METHOD(variable, add) {
    TrpClassFile members;
    const char *name, *type;
    return trp_done(trp_call_read(call, "{ss ss}", "name", &name, "type", &type) &&
                    trp_class_file_open(&members, call, true, true) &&
                    require_type(call->editor, type) &&
                    check_new_name(&members, TRP_XML_VAR, name) &&
                    trp_add_in_order(members.document, members.root, "var",
                                     TRP_ATTRIBUTES("name", name, "type", type)));
}

TRP_METHOD(variable, change) {
    static const char *const details[] = {"tooltip", "min", "max"};
    TrpClassFile members;
    const char *name, *new_name = NULL, *type_name = NULL;
    TrpElement *var = trp_call_read(call, "{ss s?s s?s}", "name", &name, "new_name", &new_name,
                                    "type", &type_name) &&
                              trp_class_file_open(&members, call, true, true)
                          ? trp_class_file_find(&members, members.root, TRP_XML_VAR, name)
                          : NULL;
    const TrpType *type = var && type_name ? require_type(call->editor, type_name) : NULL;
    if (!var || (type_name && !type)) {
        return NULL;
    }
    TrpMember member = {call->editor, members.file, var};
    TrpNotes notes = {.editor = call->editor};
    bool done = (!type || trp_variable_retype(&member, type, &notes)) &&
                (!new_name || trp_member_rename(&member, new_name, &notes));
    for (size_t i = 0; done && i < TRP_COUNT(details); i++) {
        const char *text = trp_json_member(call->parameters, details[i], NULL);
        if (text) {
            trp_element_set(members.document, var, details[i], *text ? text : NULL);
        }
    }
    return trp_notes_finish(&notes, trp_done(done));
}

static bool is_in_file(const TrpUse *use) {
    const TrpElement *top = use->element;
    while (top->parent) {
        top = top->parent;
    }
    return top == use->file->draft->document->top;
}

/* Once the member has been removed, with those of its uses that go along. */
static void note_remaining_uses(const TrpUses *uses, const TrpMember *member, TrpNotes *notes) {
    TRP_EACH_ITEM (use, uses->list) {
        if (trp_use_names(use, member, NULL) && is_in_file(use)) {
            trp_notes_add_on(notes, TRP_UNKNOWN_PROPERTY, use->file, use->element,
                             json_sprintf("'%s' is still used, but is gone",
                                          trp_element_get(member->element, "name")));
        }
    }
}

/* The values that the file's own root gives it go along. Those of other objects stay, and draw a
 * warning. */
TRP_METHOD(variable, remove) {
    TrpClassFile members;
    const char *name;
    TrpElement *var = trp_call_read(call, "{ss}", "name", &name) &&
                              trp_class_file_open(&members, call, false, true)
                          ? trp_class_file_find(&members, members.root, TRP_XML_VAR, name)
                          : NULL;
    if (!var) {
        return NULL;
    }
    TrpUses uses;
    TrpMember member = {call->editor, members.file, var};
    TrpNotes notes = {.editor = call->editor};
    bool done = trp_find_uses(&uses, &member, &notes);
    TRP_EACH_ITEM (use, uses.list) {
        const TrpElement *holder = use->element->parent;
        if (holder == members.root || (holder->parent == members.root &&
                                       trp_text_is(trp_element_get(holder, "target"), "."))) {
            trp_markup_remove(use->element);
        }
    }
    trp_detach_with_comment(var);
    note_remaining_uses(&uses, &member, &notes);
    trp_uses_free(&uses);
    return trp_notes_finish(&notes, trp_done(done));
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
            trp_json_member(parameter, "name", ""),
            .type = require_type(members->editor, trp_json_member(parameter, "type", ""))};
        if (!parameters[i].type) {
            return false;
        }
    }
    return match_parameters(members, function, given, parameters) &&
           trp_member_set_parameters(&(TrpMember){members->editor, members->file, function},
                                     parameters, count, notes);
}

/* A new function's body starts at an event node: in its prefab, or in each that implements it. */
static bool give_events(const TrpClassFile *members, const char *name) {
    TrpEditor *editor = members->editor;
    if (members->file->kind == TRP_XML_PREFAB) {
        trp_graphs_add_event(editor, members->document, name);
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
                trp_graphs_add_event(editor, document, name);
            }
        }
    }
    return done;
}

static TrpElement *add_callable(const TrpClassFile *members, const char *tag, const char *name) {
    TrpElementKind kind = trp_member_kind_named(tag);
    TrpElement *element =
        check_new_name(members, kind, name)
            ? trp_add_in_order(members->document, members->root, tag, TRP_ATTRIBUTES("name", name))
            : NULL;
    return element && (kind == TRP_XML_DISPATCHER || give_events(members, name)) ? element : NULL;
}

static bool set_result(const TrpMember *member, const char *name, TrpNotes *notes) {
    if (name && member->element->kind != TRP_XML_FUNCTION) {
        return trp_refuse(member->editor, TRP_BAD_SIGNATURE, "only a function can have a result");
    }
    const TrpType *type = name ? require_type(member->editor, name) : NULL;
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
        !trp_class_file_open(&members, call, kind != TRP_XML_FUNCTION, true)) {
        return NULL;
    }
    TrpMember member = {call->editor, members.file,
                        new_name ? trp_class_file_find(&members, members.root, kind, name)
                                 : trp_child_with(members.root, kind, "name", name)};
    if (!member.element && !new_name) {
        member.element = add_callable(&members, tag, name);
    }
    TrpNotes notes = {.editor = call->editor};
    bool done = member.element && (!new_name || trp_member_rename(&member, new_name, &notes)) &&
                (!result || set_result(&member, result_type, &notes)) &&
                (!parameters || set_parameters(&members, member.element, parameters, &notes));
    return trp_notes_finish(&notes, trp_done(done));
}

static json_t *remove_callable(TrpCall *call, TrpElementKind kind) {
    TrpClassFile members;
    const char *name;
    TrpElement *element = trp_call_read(call, "{ss}", "name", &name) &&
                                  trp_class_file_open(&members, call, false, true)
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
    note_remaining_uses(&uses, &member, &notes);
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
