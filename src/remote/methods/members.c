/* A prefab's or an interface's own members: its base, interfaces, variables and functions. */
#include "remote/call.h"
#include "remote/graphs.h"
#include "remote/markup.h"

#include "document/project/tree_walk.h"

typedef struct Members {
    TrpEditor *editor;
    TrpEditorFile *file;
    TrpDocument *document;
    TrpElement *root;
} Members;

static bool open_members(Members *members, TrpCall *call, bool needs_prefab, bool edits) {
    TrpEditor *editor = call->editor;
    TrpEditorFile *file = trp_call_file(call);
    if (file && file->kind != TRP_XML_PREFAB && (needs_prefab || file->kind != TRP_XML_INTERFACE)) {
        return trp_refuse(editor, TRP_BAD_CALL, "%s is not a prefab%s", file->path,
                          needs_prefab ? "" : " or an interface");
    }
    TrpDocument *document = !file   ? NULL
                            : edits ? trp_edit_document(editor, file)
                                    : trp_file_document(editor, file);
    *members = (Members){editor, file, document, document ? trp_document_root(document) : NULL};
    return document != NULL;
}

static TrpElement *find_member(const Members *members, TrpElementKind kind, const char *name) {
    TrpElement *element = trp_child_with(members->root, kind, "name", name);
    if (!element) {
        (void)trp_refuse(members->editor, TRP_UNKNOWN_MEMBER, "%s declares no '%s'",
                         members->file->path, name);
    }
    return element;
}

/* A file may name a type that is not here, but the editor does not write one. */
static bool check_type(TrpEditor *editor, const char *name) {
    TrpRegistry *registry = trp_catalog_registry(editor);
    return !name || (registry && trp_type_named(registry, name, TRP_ERROR, TRP_NOWHERE));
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

TRP_METHOD(class, get) {
    Members members;
    if (!open_members(&members, call, false, false)) {
        return NULL;
    }
    bool is_prefab = members.file->kind == TRP_XML_PREFAB;
    json_t *variables = json_array(), *functions = json_array(), *interfaces = json_array();
    json_t *graphs = is_prefab ? json_pack("[s]", "") : json_array();
    TRP_EACH_CHILD_TAG (child, members.root) {
        const char *name = trp_element_get(child, "name");
        if (child->kind == TRP_XML_VAR) {
            trp_json_add(&variables, describe_variable(child));
        } else if (child->kind == TRP_XML_FUNCTION) {
            trp_json_add(&functions, describe_function(child));
        } else if (name && *name &&
                   (child->kind == TRP_XML_IMPLEMENTS || child->kind == TRP_XML_GRAPH)) {
            trp_json_add(child->kind == TRP_XML_GRAPH ? &graphs : &interfaces, json_string(name));
        }
    }
    const char *base = trp_element_get(members.root, "extends");
    base = base ? base : is_prefab ? "Actor" : "Object";
    return json_pack("{ss? ss ss so so so so}", "name", trp_element_get(members.root, "name"),
                     "kind", is_prefab ? "prefab" : "interface", "extends", base, "variables",
                     variables, "functions", functions, "implements", interfaces, "graphs", graphs);
}

TRP_METHOD(class, extend) {
    Members members;
    const char *base;
    return trp_done(trp_call_read(call, "{ss}", "base", &base) &&
                    trp_require_class(call->editor, trp_catalog_registry(call->editor), base) &&
                    open_members(&members, call, false, true) &&
                    trp_element_set(members.document, members.root, "extends", base));
}

/* A class must have each of its interfaces' functions, so those that it lacks get event nodes. */
static bool add_missing_events(const Members *members, const TrpClass *interface) {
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
    Members members;
    const char *name;
    int removes = false;
    if (!trp_call_read(call, "{ss s?b}", "interface", &name, "remove", &removes) ||
        !open_members(&members, call, true, true)) {
        return NULL;
    }
    TrpElement *element = trp_child_with(members.root, TRP_XML_IMPLEMENTS, "name", name);
    if (element && removes) {
        trp_detach_with_comment(element);
    }
    if (element || removes) {
        return json_object();
    }
    const TrpClass *interface =
        trp_require_class(call->editor, trp_catalog_registry(call->editor), name);
    return trp_done(interface && add_missing_events(&members, interface) &&
                    trp_add_in_order(members.document, members.root, "implements",
                                     TRP_ATTRIBUTES("name", name)));
}

/* ---- Variables ---- */

TRP_METHOD(variable, add) {
    Members members;
    const char *name, *type;
    return trp_done(trp_call_read(call, "{ss ss}", "name", &name, "type", &type) &&
                    check_type(call->editor, type) && open_members(&members, call, true, true) &&
                    trp_add_in_order(members.document, members.root, "var",
                                     TRP_ATTRIBUTES("name", name, "type", type)));
}

/* What follows the variable's name in the root's <set> of it or of a member of it; else NULL. */
static const char *rest_of_set(const Members *members, const TrpElement *set, const char *name) {
    const TrpElement *holder = set->parent;
    const char *path = set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
    size_t length = strlen(name);
    bool is_on_root =
        holder == members->root ||
        (holder->parent == members->root && trp_text_is(trp_element_get(holder, "target"), "."));
    return path && is_on_root && strncmp(path, name, length) == 0 &&
                   (!path[length] || path[length] == '.')
               ? path + length
               : NULL;
}

/* Renames the root's <set>s and gates of a variable or, for NULL, removes the <set>s. */
static void change_mentions(const Members *members, const char *name, const char *new_name) {
    TrpBuffer path = trp_editor_buffer(members->editor);
    for (TrpElement *at = members->root->first_child, *next; at; at = next) {
        const char *rest = rest_of_set(members, at, name);
        next = rest ? trp_element_after(at, members->root) : trp_element_walk(at, members->root);
        if (rest && new_name) {
            trp_buffer_truncate(&path, 0);
            trp_buffer_format(&path, "%s%s", new_name, rest);
            trp_element_set(members->document, at, "name", trp_buffer_text(&path));
        } else if (rest) {
            trp_element_detach(at);
        } else if (new_name && at->kind == TRP_XML_GATE &&
                   trp_text_is(trp_element_get(at, "property"), name)) {
            trp_element_set(members->document, at, "property", new_name);
        }
    }
    members->document->failed |= path.failed && !trp_editor_ran_out(members->editor);
    trp_buffer_free(&path);
}

/* Other files find it by its former name. */
static void rename_variable(const Members *members, TrpElement *var, const char *name,
                            const char *new_name) {
    const char *was = trp_element_get(var, "was");
    TrpBuffer names = trp_editor_buffer(members->editor);
    for (const char *at = was ? was : ""; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length != strlen(new_name) || strncmp(at, new_name, length) != 0) {
            trp_buffer_format(&names, "%.*s ", (int)length, at);
        }
    }
    trp_buffer_append_text(&names, name);
    members->document->failed |= names.failed && !trp_editor_ran_out(members->editor);
    trp_element_set(members->document, var, "was", trp_buffer_text(&names));
    trp_element_set(members->document, var, "name", new_name);
    trp_buffer_free(&names);
    change_mentions(members, name, new_name);
    trp_graphs_rename_variable(members->document, name, new_name);
}

TRP_METHOD(variable, change) {
    static const char *const notes[] = {"tooltip", "min", "max"};
    Members members;
    const char *name, *new_name = NULL, *type = NULL;
    TrpElement *var =
        trp_call_read(call, "{ss s?s s?s}", "name", &name, "new_name", &new_name, "type", &type) &&
                check_type(call->editor, type) && open_members(&members, call, true, true)
            ? find_member(&members, TRP_XML_VAR, name)
            : NULL;
    if (!var) {
        return NULL;
    }
    if (type && !trp_text_is(trp_element_get(var, "type"), type)) {
        trp_element_set(members.document, var, "type", type);
        trp_markup_clear_value(members.document, var);
        change_mentions(&members, name, NULL);
    }
    for (size_t i = 0; i < TRP_COUNT(notes); i++) {
        const char *text = trp_json_member(call->parameters, notes[i], NULL);
        if (text) {
            trp_element_set(members.document, var, notes[i], *text ? text : NULL);
        }
    }
    if (new_name && strcmp(new_name, name) != 0) {
        rename_variable(&members, var, name, new_name);
    }
    return json_object();
}

static TrpElement *remove_member(Members *members, TrpCall *call, TrpElementKind kind) {
    const char *name;
    TrpElement *element =
        trp_call_read(call, "{ss}", "name", &name) && open_members(members, call, false, true)
            ? find_member(members, kind, name)
            : NULL;
    if (element) {
        trp_detach_with_comment(element);
    }
    return element;
}

TRP_METHOD(variable, remove) {
    Members members;
    const TrpElement *var = remove_member(&members, call, TRP_XML_VAR);
    if (var) {
        change_mentions(&members, trp_json_member(call->parameters, "name", ""), NULL);
    }
    return trp_done(var != NULL);
}

/* ---- Functions ---- */

static TrpElement *next_parameter(TrpElement *element) {
    while (element && element->kind != TRP_XML_PARAMETER) {
        element = element->next;
    }
    return element;
}

static bool set_parameters(const Members *members, TrpElement *function, const json_t *parameters) {
    TrpElement *element = next_parameter(function->first_child);
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        const char *type = trp_json_member(parameter, "type", "");
        element =
            element ? element : trp_element_add(members->document, function, "parameter", NULL);
        if (!check_type(members->editor, type) ||
            !trp_element_set(members->document, element, "name",
                             trp_json_member(parameter, "name", "")) ||
            !trp_element_set(members->document, element, "type", type)) {
            return false;
        }
        element = next_parameter(element->next);
    }
    for (TrpElement *next; element; element = next) {
        next = next_parameter(element->next);
        trp_detach_with_comment(element);
    }
    return true;
}

/* A new function's body starts at an event node: in its prefab, or in each that implements it. */
static bool give_events(const Members *members, const char *name) {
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

TRP_METHOD(function, set) {
    Members members;
    const char *name, *result_type = NULL;
    json_t *parameters = NULL, *result = NULL;
    if (!trp_call_read(call, "{ss s?o s?o}", "name", &name, "parameters", &parameters, "result",
                       &result) ||
        (parameters && !trp_call_read(call, "{s[]}", "parameters")) ||
        (result && !json_is_null(result) && !trp_call_read(call, "{ss}", "result", &result_type)) ||
        !check_type(call->editor, result_type) || !open_members(&members, call, false, true)) {
        return NULL;
    }
    TrpElement *function = trp_child_with(members.root, TRP_XML_FUNCTION, "name", name);
    if (!function) {
        function = trp_add_in_order(members.document, members.root, "function",
                                    TRP_ATTRIBUTES("name", name));
        function = give_events(&members, name) ? function : NULL;
    }
    return trp_done(
        function && (!parameters || set_parameters(&members, function, parameters)) &&
        (!result || trp_element_set(members.document, function, "result", result_type)));
}

TRP_METHOD(function, remove) {
    Members members;
    const TrpElement *function = remove_member(&members, call, TRP_XML_FUNCTION);
    return trp_done(
        function &&
        trp_graphs_remove_event(members.document, trp_json_member(call->parameters, "name", "")));
}
