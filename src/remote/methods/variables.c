/* The variables of a prefab, the local ones of a graph, and the members of a struct. */
#include "project/tree_walk.h"
#include "remote/defaults.h"
#include "remote/forms.h"
#include "remote/markup.h"
#include "remote/methods/members.h"
#include "remote/refactor/names.h"

/* The root or, with the parameter `graph`, that graph. NULL with an error. */
static TrpElement *open_holder(TrpClassFile *members, TrpCall *call) {
    const char *name = NULL;
    if (!trp_call_read(call, "{s?s}", "graph", &name) ||
        !trp_class_file_open(members, call, name ? TRP_XML_GRAPH : TRP_XML_VAR, true)) {
        return NULL;
    }
    if (!name) {
        return members->root;
    }
    TrpElement *graph = trp_child_with(members->root, TRP_XML_GRAPH, "name", name);
    return graph   ? graph
           : *name ? trp_class_file_find(members, members->root, TRP_XML_GRAPH, name)
                   : trp_add_in_order(members->document, members->root, "graph", NULL);
}

static bool open_variable(TrpClassFile *members, TrpCall *call, TrpMember *variable) {
    const char *name;
    const TrpElement *holder =
        trp_call_read(call, "{ss}", "name", &name) ? open_holder(members, call) : NULL;
    *variable =
        (TrpMember){call->editor, holder ? members->file : NULL,
                    holder ? trp_class_file_find(members, holder, TRP_XML_VAR, name) : NULL};
    return variable->element != NULL;
}

/* The three usual options may also stand among the parameters. */
static bool set_details(TrpCall *call, const TrpClassFile *members, TrpElement *var) {
    static const char *const usual[] = {"tooltip", "min", "max"};
    const json_t *value = json_object_get(call->parameters, "value");
    json_t *options = json_object_get(call->parameters, "options");
    if (var->parent->kind == TRP_XML_GRAPH && json_object_size(options)) {
        return trp_refuse(call->editor, TRP_BAD_CALL, "a local variable has no options");
    }
    for (size_t i = 0; i < TRP_COUNT(usual); i++) {
        const char *text = trp_json_member(call->parameters, usual[i], NULL);
        if (text) {
            trp_element_set(members->document, var, usual[i], *text ? text : NULL);
        }
    }
    return trp_options_set(call->editor, members->document, var, options) &&
           (!value || trp_default_set(call->editor, members->document, var, value));
}

TRP_METHOD(variable, add) {
    TrpClassFile members;
    const char *name, *type;
    TrpElement *holder = trp_call_read(call, "{ss ss}", "name", &name, "type", &type)
                             ? open_holder(&members, call)
                             : NULL;
    TrpElement *var =
        holder && trp_require_type(call->editor, type) &&
                trp_check_member_name(call->editor, members.file, holder, TRP_XML_VAR, name, NULL)
            ? trp_add_in_order(members.document, holder, "var",
                               TRP_ATTRIBUTES("name", name, "type", type))
            : NULL;
    return trp_done(var && set_details(call, &members, var));
}

TRP_METHOD(variable, change) {
    TrpClassFile members;
    TrpMember variable;
    const char *new_name = NULL, *type_name = NULL;
    if (!trp_call_read(call, "{s?s s?s}", "new_name", &new_name, "type", &type_name) ||
        !open_variable(&members, call, &variable)) {
        return NULL;
    }
    if (json_object_get(call->parameters, "value")) {
        trp_markup_clear_value(members.document,
                               variable.element); /* so that it is not converted */
    }
    const TrpType *type = type_name ? trp_require_type(call->editor, type_name) : NULL;
    TrpNotes notes = {.editor = call->editor};
    bool done = (!type_name || (type && trp_variable_retype(&variable, type, &notes))) &&
                (!new_name || trp_member_rename(&variable, new_name, &notes)) &&
                set_details(call, &members, variable.element);
    return trp_notes_finish(&notes, trp_done(done));
}

/* The values that a prefab's own root gives it go along. Those of other objects stay, and draw a
 * warning. */
TRP_METHOD(variable, remove) {
    TrpClassFile members;
    TrpMember variable;
    if (!open_variable(&members, call, &variable)) {
        return NULL;
    }
    TrpUses uses;
    TrpNotes notes = {.editor = call->editor};
    bool done = trp_find_uses(&uses, &variable, &notes);
    TRP_EACH_ITEM (use, uses.list) {
        const TrpElement *holder = use->element->parent;
        if ((holder == members.root && use->element->kind == TRP_XML_SET) ||
            (holder->parent == members.root &&
             trp_text_is(trp_element_get(holder, "target"), "."))) {
            trp_markup_remove(use->element);
        }
    }
    trp_detach_with_comment(variable.element);
    trp_note_remaining_uses(&uses, &variable, &notes);
    trp_uses_free(&uses);
    return trp_notes_finish(&notes, trp_done(done));
}
