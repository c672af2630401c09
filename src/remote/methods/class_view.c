/* What the Class panel shows: the members that a file declares, and those that it inherits. */
#include "graph/events.h"
#include "remote/defaults.h"
#include "remote/forms.h"
#include "remote/methods/members.h"
#include "remote/values.h"

typedef struct View {
    TrpClassFile members;
    TrpStage empty;
} View;

/* A prefab's own variable has its default in the details, with those of its bases. */
static json_t *describe_variable(const View *view, const TrpElement *var) {
    bool has_default = var->parent->kind != TRP_XML_PREFAB;
    return json_pack("{ss? ss? ss* ss* ss* so so*}", "name", trp_element_get(var, "name"), "type",
                     trp_element_get(var, "type"), "tooltip", trp_element_get(var, "tooltip"),
                     "min", trp_element_get(var, "min"), "max", trp_element_get(var, "max"),
                     "options", trp_options_json(var), "value",
                     has_default ? trp_default_json(&view->empty, view->members.document, var)
                                 : NULL);
}

static json_t *describe_function(const View *view, const TrpElement *function) {
    json_t *parameters = json_array();
    TRP_EACH_CHILD_TAG (child, function) {
        if (child->kind == TRP_XML_PARAMETER) {
            trp_json_add(&parameters,
                         json_pack("{ss? ss? so so*}", "name", trp_element_get(child, "name"),
                                   "type", trp_element_get(child, "type"), "options",
                                   trp_options_json(child), "value",
                                   trp_default_json(&view->empty, view->members.document, child)));
        }
    }
    return json_pack("{ss? so ss? so}", "name", trp_element_get(function, "name"), "parameters",
                     parameters, "result", trp_element_get(function, "result"), "options",
                     trp_options_json(function));
}

static void add_locals(const View *view, json_t **locals, const TrpElement *graph) {
    const char *name = trp_element_get(graph, "name");
    TRP_EACH_CHILD_TAG (var, graph) {
        if (var->kind == TRP_XML_VAR) {
            json_t *local = describe_variable(view, var);
            trp_json_put(&local, "graph", json_string(name ? name : ""));
            trp_json_add(locals, local);
        }
    }
}

/* ---- What it inherits ---- */

static void add_inherited(json_t **list, const char *kind, const char *name, const char *detail) {
    trp_json_add(
        list, json_pack("{ss ss ss}", "kind", kind, "name", name, "detail", detail ? detail : ""));
}

static void add_functions(json_t **list, const TrpClass *owner) {
    TRP_EACH_ITEM (function, owner->functions) {
        const TrpType *result = (*function)->result;
        add_inherited(list, (*function)->overridable ? "overridable" : "function",
                      (*function)->name, result ? result->name : NULL);
    }
}

static json_t *describe_base(const TrpClass *base) {
    json_t *list = json_array();
    TRP_EACH_ITEM (property, base->properties) {
        if ((*property)->owner == base && trp_is_plain_name((*property)->name) &&
            !trp_is_state(*property)) {
            bool is_event = (*property)->type->kind == TRP_TYPE_EVENT;
            add_inherited(&list, is_event ? "dispatcher" : "variable", (*property)->name,
                          is_event ? NULL : (*property)->type->name);
        }
    }
    add_functions(&list, base);
    const TrpClass *interface;
    for (size_t i = 0; !base->is_interface && (interface = trp_class_interface_at(base, i)) != NULL;
         i++) {
        if (!trp_class_is_a(base->parent, interface)) {
            add_inherited(&list, "interface", interface->name, NULL);
            add_functions(&list, interface);
        }
    }
    const TrpProjectFile *file = base->source;
    for (const TrpElement *at = file ? trp_document_root(file->document)->first_child : NULL; at;
         at = at->next) {
        if (at->kind == TRP_XML_FEATURE || at->kind == TRP_XML_GRAPH) {
            const char *name = trp_element_get(at, "name");
            add_inherited(&list, at->name, name ? name : "", NULL);
        }
    }
    return json_pack("{ss so so}", "class", base->name, "file", trp_json_text(trp_class_path(base)),
                     "members", list);
}

/* Nearest first. What every actor has would only be in the way. */
static json_t *describe_bases(const View *view) {
    const TrpClass *cls = view->empty.world ? trp_project_class_in(trp_registry(view->empty.world),
                                                                   view->members.file->path)
                                            : NULL;
    json_t *bases = json_array();
    for (const TrpClass *base = cls ? cls->parent : NULL; base && base->parent;
         base = base->parent) {
        if (base->info != &trp_info_TrpActor && base->info != &trp_info_TrpComponent) {
            trp_json_add(&bases, describe_base(base));
        }
    }
    return bases;
}

TRP_METHOD(class, get) {
    View view;
    if (!trp_class_file_open(&view.members, call, TRP_XML_OTHER, false)) {
        return NULL;
    }
    (void)trp_empty_stage_open(&view.empty, call->editor); /* the markup is shown even without */
    const TrpElement *root = view.members.root;
    bool is_prefab = root->kind == TRP_XML_PREFAB;
    json_t *variables = json_array(), *functions = json_array(), *interfaces = json_array();
    json_t *events = json_array(), *dispatchers = json_array(), *locals = json_array();
    json_t *graphs = is_prefab ? json_pack("[s]", "") : json_array();
    TRP_EACH_CHILD_TAG (child, root) {
        const char *name = trp_element_get(child, "name");
        if (child->kind == TRP_XML_VAR) {
            trp_json_add(&variables, describe_variable(&view, child));
        } else if (trp_has_parameters(child->kind)) {
            trp_json_add(child->kind == TRP_XML_FUNCTION ? &functions
                         : child->kind == TRP_XML_EVENT  ? &events
                                                         : &dispatchers,
                         describe_function(&view, child));
        } else if (name && *name &&
                   (child->kind == TRP_XML_IMPLEMENTS || child->kind == TRP_XML_GRAPH)) {
            trp_json_add(child->kind == TRP_XML_GRAPH ? &graphs : &interfaces, json_string(name));
        }
        if (child->kind == TRP_XML_GRAPH) {
            add_locals(&view, &locals, child);
        }
    }
    const char *base = trp_element_get(root, "extends");
    base = base ? base : is_prefab ? "Actor" : "Object";
    json_t *result = json_pack(
        "{ss? ss ss so so so so so so so so so}", "name", trp_element_get(root, "name"), "kind",
        root->name, "extends", base, "variables", variables, "functions", functions, "implements",
        interfaces, "graphs", graphs, "events", events, "dispatchers", dispatchers, "locals",
        locals, "former_names", trp_describe_former_names(root), "bases", describe_bases(&view));
    trp_empty_stage_close(&view.empty);
    return result;
}

TRP_METHOD(choices, type) {
    const char *name;
    TrpStage empty;
    if (!trp_call_read(call, "{ss}", "name", &name)) {
        return NULL;
    }
    const TrpType *type =
        trp_empty_stage_open(&empty, call->editor)
            ? trp_type_named(trp_registry(empty.world), name, TRP_ERROR, TRP_NOWHERE)
            : NULL;
    json_t *description = type ? trp_type_json(&empty, type) : NULL;
    trp_empty_stage_close(&empty);
    return description;
}
