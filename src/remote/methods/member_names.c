/* Methods on the name of any member: renaming it, forgetting its former names, finding its uses. */
#include "project/tree_walk.h"
#include "remote/markup.h"
#include "remote/methods/members.h"
#include "remote/trace.h"

TrpElementKind trp_member_kind_named(const char *word) {
    return trp_names_include("variable local", word) ? TRP_XML_VAR : trp_kind_of_tag(word);
}

/* The protocol's Member for an element, which for a <parameter> is that of its function. */
static json_t *describe_member(const TrpElement *element) {
    const char *parameter =
        element->kind == TRP_XML_PARAMETER ? trp_element_get(element, "name") : NULL;
    element = element->kind == TRP_XML_PARAMETER ? element->parent : element;
    bool is_local = element->parent->kind == TRP_XML_GRAPH;
    const char *name = trp_element_get(element, trp_declares_node(element) ? "id" : "name");
    const char *graph = is_local ? trp_element_get(element->parent, "name") : NULL;
    return json_pack("{ss ss ss* ss*}", "kind",
                     is_local                               ? "local"
                     : element->parent->kind == TRP_XML_TOP ? "file"
                     : trp_declares_node(element)           ? "object"
                     : element->kind == TRP_XML_VAR         ? "variable"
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
    for (const TrpElement *at = root; at;) {
        bool is_known = at == root || trp_may_hold(at->parent->kind, at->kind);
        if (is_known) {
            add_former_names(&list, at);
        }
        at = is_known && !trp_schema[at->kind].has_value ? trp_element_walk(at, root)
                                                         : trp_element_after(at, root);
    }
    return list;
}

static TrpElement *find_member(const TrpClassFile *members, const char *word, const char *name,
                               const char *graph) {
    TrpElementKind kind = trp_member_kind_named(word);
    if (strcmp(word, "file") == 0) {
        return members->root;
    }
    if (strcmp(word, "object") == 0) {
        TrpElement *object = trp_find_declaration(members->root, name);
        if (!object) {
            (void)trp_refuse(members->editor, TRP_UNKNOWN_ADDRESS, "%s declares no object '%s'",
                             members->file->path, name);
        }
        return object;
    }
    if (kind != TRP_XML_TAG && (!trp_schema_has(kind, "was") || trp_schema_has(kind, "id"))) {
        (void)trp_refuse(members->editor, TRP_BAD_CALL, "'%s' is not a kind of member", word);
        return NULL;
    }
    if (!*name && kind == TRP_XML_GRAPH) {
        (void)trp_refuse(members->editor, TRP_FORBIDDEN, "the event graph has no name");
        return NULL;
    }
    return trp_class_file_find(members,
                               strcmp(word, "local") == 0
                                   ? trp_child_with(members->root, TRP_XML_GRAPH, "name", graph)
                                   : members->root,
                               kind, name);
}

/* `*parameter` is left NULL unless the request names one. */
static bool read_member(TrpCall *call, bool edits, TrpMember *member, TrpElement **parameter) {
    const char *word, *name = "", *graph = "", *parameter_name = NULL;
    TrpClassFile members = {.editor = call->editor};
    if (!trp_call_read(call, "{ss s?s s?s s?s}", "kind", &word, "name", &name, "graph", &graph,
                       "parameter", &parameter_name) ||
        !(members.file = trp_call_file(call)) ||
        !(members.document =
              (edits ? trp_edit_document : trp_file_document)(call->editor, members.file))) {
        return false;
    }
    members.root = trp_document_root(members.document);
    *member = (TrpMember){call->editor, members.file, find_member(&members, word, name, graph)};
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
    return trp_notes_finish(
        &notes, done ? json_pack("{so}", "file", trp_json_text(member.file->path)) : NULL);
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

static bool is_in_file(const TrpUse *use) {
    const TrpElement *top = use->element;
    while (top->parent) {
        top = top->parent;
    }
    return top == use->file->draft->document->top;
}

void trp_note_remaining_uses(const TrpUses *uses, const TrpMember *member, TrpNotes *notes) {
    TRP_EACH_ITEM (use, uses->list) {
        if (trp_use_names(use, member, NULL) && is_in_file(use)) {
            trp_notes_add_on(notes, TRP_UNKNOWN_PROPERTY, use->file, use->element,
                             json_sprintf("'%s' is still used, but is gone",
                                          trp_element_get(member->element, "name")));
        }
    }
}
