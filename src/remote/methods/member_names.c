/* Methods on the name of any member: renaming it, forgetting its former names, finding its uses. */
#include "remote/markup.h"
#include "remote/methods/members.h"
#include "remote/trace.h"

static const struct {
    const char *word;
    TrpElementKind kind;
} kinds[] = {{"variable", TRP_XML_VAR},          {"local", TRP_XML_VAR},
             {"function", TRP_XML_FUNCTION},     {"event", TRP_XML_EVENT},
             {"dispatcher", TRP_XML_DISPATCHER}, {"graph", TRP_XML_GRAPH}};

TrpElementKind trp_member_kind_named(const char *word) {
    for (size_t i = 0; i < TRP_COUNT(kinds); i++) {
        if (strcmp(kinds[i].word, word) == 0) {
            return kinds[i].kind;
        }
    }
    return TRP_XML_OTHER;
}

/* The protocol's Member for an element, which for a <parameter> is that of its function. */
static json_t *describe_member(const TrpElement *element) {
    const char *parameter =
        element->kind == TRP_XML_PARAMETER ? trp_element_get(element, "name") : NULL;
    element = element->kind == TRP_XML_PARAMETER ? element->parent : element;
    bool is_local = element->parent->kind == TRP_XML_GRAPH;
    const char *name = trp_element_get(element, "name");
    const char *graph = is_local ? trp_element_get(element->parent, "name") : NULL;
    return json_pack("{ss ss ss* ss*}", "kind",
                     is_local                       ? "local"
                     : element->kind == TRP_XML_VAR ? "variable"
                                                    : element->name,
                     "name", name ? name : "", "graph", is_local && !graph ? "" : graph,
                     "parameter", parameter);
}

static void add_former_names(json_t **list, const TrpElement *element) {
    const char *was = trp_element_get(element, "was");
    if (was && *was) {
        json_t *entry = describe_member(element);
        trp_json_put(&entry, "was", json_string(was));
        trp_json_add(list, entry);
    }
}

json_t *trp_describe_former_names(const TrpElement *root) {
    json_t *list = json_array();
    TRP_EACH_CHILD_TAG (child, root) {
        bool is_graph = child->kind == TRP_XML_GRAPH;
        if (!is_graph && child->kind != TRP_XML_VAR && !trp_has_parameters(child->kind)) {
            continue;
        }
        add_former_names(&list, child);
        TRP_EACH_CHILD_TAG (inner, child) {
            if (inner->kind == (is_graph ? TRP_XML_VAR : TRP_XML_PARAMETER)) {
                add_former_names(&list, inner);
            }
        }
    }
    return list;
}

/* `*parameter` is left NULL unless the request names one. */
static bool read_member(TrpCall *call, bool edits, TrpMember *member, TrpElement **parameter) {
    const char *word, *name, *graph = "", *parameter_name = NULL;
    TrpClassFile members;
    if (!trp_call_read(call, "{ss ss s?s s?s}", "kind", &word, "name", &name, "graph", &graph,
                       "parameter", &parameter_name) ||
        !trp_class_file_open(&members, call, false, edits)) {
        return false;
    }
    TrpElementKind kind = trp_member_kind_named(word);
    if (kind == TRP_XML_OTHER) {
        return trp_refuse(call->editor, TRP_BAD_CALL,
                          "kind must be variable, local, function, event, dispatcher or graph");
    }
    if (!*name && kind == TRP_XML_GRAPH) {
        return trp_refuse(call->editor, TRP_FORBIDDEN, "the event graph has no name");
    }
    const TrpElement *parent = strcmp(word, "local") == 0
                                   ? trp_child_with(members.root, TRP_XML_GRAPH, "name", graph)
                                   : members.root;
    *member =
        (TrpMember){call->editor, members.file, trp_class_file_find(&members, parent, kind, name)};
    *parameter =
        member->element && parameter_name
            ? trp_class_file_find(&members, member->element, TRP_XML_PARAMETER, parameter_name)
            : NULL;
    return member->element && (*parameter || !parameter_name);
}

TRP_METHOD(member, rename) {
    TrpNotes notes = {.editor = call->editor};
    TrpMember member;
    TrpElement *parameter;
    const char *name;
    bool done = trp_call_read(call, "{ss}", "new_name", &name) &&
                read_member(call, true, &member, &parameter) &&
                (parameter ? trp_parameter_rename(&member, parameter, name, &notes)
                           : trp_member_rename(&member, name, &notes));
    if (done && member.element->kind == TRP_XML_GRAPH) {
        done = trp_move_breakpoints(call->editor, trp_element_get(member.element->parent, "name"),
                                    trp_json_member(call->parameters, "name", ""), name);
    }
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(member, forget) {
    TrpNotes notes = {.editor = call->editor};
    TrpMember member;
    TrpElement *parameter;
    bool done = read_member(call, true, &member, &parameter) &&
                trp_member_forget_names(&member, parameter, &notes);
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(member, uses) {
    TrpMember member;
    TrpElement *parameter;
    if (!read_member(call, false, &member, &parameter)) {
        return NULL;
    }
    TrpNotes notes = {.editor = call->editor};
    TrpUses uses;
    json_t *places = trp_find_uses(&uses, &member, &notes) ? json_array() : NULL;
    TRP_EACH_ITEM (use, uses.list) {
        if (trp_use_names(use, &member, parameter)) {
            trp_json_add(&places, trp_place_json(call->editor, use->file, use->element));
        }
    }
    trp_uses_free(&uses);
    return trp_notes_finish(&notes, json_pack("{so}", "uses", places));
}
