/* The declarations that are edited through forms: features and their gates, tags, an enum's
 * members, what troupe.xml lists, and the options of a file's root. */
#include "gameplay/init_order.h"
#include "project/tree_walk.h"
#include "remote/forms.h"
#include "remote/markup.h"
#include "remote/methods/members.h"
#include "remote/refactor/names.h"

/* This recurses only as deep as the schema nests forms. */
static json_t *describe(const TrpElement *element) {
    json_t *children = json_array();
    TRP_EACH_CHILD_TAG (child, element) {
        if (trp_has_form(child->kind) && trp_may_hold(element->kind, child->kind)) {
            trp_json_add(&children, describe(child));
        }
    }
    return json_pack("{ss so so}", "tag", element->name, "options", trp_options_json(element),
                     "children", children);
}

TRP_METHOD(declaration, get) {
    TrpEditorFile *file = trp_call_file(call);
    const TrpDocument *document = file ? trp_file_document(call->editor, file) : NULL;
    json_t *root = document ? describe(trp_document_root(document)) : NULL;
    if (root) {
        trp_json_put(&root, "former_names", trp_describe_former_names(trp_document_root(document)));
    }
    return root;
}

TRP_METHOD(choices, forms) {
    (void)call;
    return json_pack("{so}", "forms", trp_forms_json());
}

TRP_METHOD(choices, states) {
    TrpRegistry *registry = trp_catalog_registry(call->editor);
    json_t *states = registry && trp_init_order_start(registry) ? json_array() : NULL;
    for (uint32_t i = 0; states && i < registry->init_order->count; i++) {
        trp_json_add(&states,
                     json_string(trp_tag_name(registry->tags, registry->init_order->states[i])));
    }
    return json_pack("{so}", "states", states);
}

static TrpElement *child_at(const TrpElement *parent, json_int_t index) {
    TRP_EACH_CHILD_TAG (child, parent) {
        if (trp_has_form(child->kind) && trp_may_hold(parent->kind, child->kind) && index-- == 0) {
            return child;
        }
    }
    return NULL;
}

/* Opens the file for an edit, and follows `path`. */
static bool open_declaration(TrpCall *call, bool allows_root, TrpMember *found) {
    TrpEditorFile *file = trp_call_read(call, "{s[]}", "path") ? trp_call_file(call) : NULL;
    const TrpDocument *document = file ? trp_edit_document(call->editor, file) : NULL;
    if (!document) {
        return false;
    }
    const json_t *path = json_object_get(call->parameters, "path");
    *found = (TrpMember){call->editor, file,
                         allows_root || json_array_size(path) ? trp_document_root(document) : NULL};
    for (size_t i = 0; found->element && i < json_array_size(path); i++) {
        const json_t *step = json_array_get(path, i);
        found->element =
            json_is_integer(step) ? child_at(found->element, json_integer_value(step)) : NULL;
    }
    return found->element ||
           trp_refuse(call->editor, TRP_UNKNOWN_MEMBER, "%s has no such declaration", file->path);
}

static bool set_options(const TrpMember *declaration, json_t *options) {
    return trp_options_set(declaration->editor, declaration->file->draft->document,
                           declaration->element, options);
}

/* Values name these, so they are renamed and not just given another name. */
static bool has_uses(const TrpElement *element) {
    return element->kind == TRP_XML_TAG ||
           (trp_has_form(element->kind) && trp_schema_has(element->kind, "was"));
}

/* Declaring lets some rows repeat, but here a repeat is a slip. */
static bool check_new(const TrpMember *added) {
    const TrpElement *element = added->element;
    const char *name = trp_element_get(element, "name");
    if (name && trp_schema_has(element->kind, "was")) {
        return trp_check_member_name(added->editor, added->file, element->parent, element->kind,
                                     name, element);
    }
    TRP_EACH_CHILD_TAG (other, element->parent) {
        if (other != element && other->kind == element->kind &&
            trp_text_is(trp_element_get(other, "name"), name)) {
            return trp_refuse(added->editor, TRP_DUPLICATE_NAME,
                              "'%s' is here already; choose another name", name);
        }
    }
    return true;
}

TRP_METHOD(declaration, add) {
    const char *tag;
    TrpMember added;
    if (!trp_call_read(call, "{ss}", "tag", &tag) || !open_declaration(call, true, &added)) {
        return NULL;
    }
    TrpElementKind kind = trp_kind_of_tag(tag);
    if (!trp_has_form(kind) || !trp_may_hold(added.element->kind, kind)) {
        return trp_done(trp_refuse(call->editor, TRP_BAD_CALL, "no %s can be added to a %s", tag,
                                   added.element->name));
    }
    added.element = trp_add_in_order(added.file->draft->document, added.element, tag, NULL);
    return trp_done(set_options(&added, json_object_get(call->parameters, "options")) &&
                    check_new(&added));
}

TRP_METHOD(declaration, set) {
    TrpMember declaration;
    if (!open_declaration(call, true, &declaration)) {
        return NULL;
    }
    TrpNotes notes = {.editor = call->editor};
    json_t *options = json_object_get(call->parameters, "options");
    const TrpElement *element = declaration.element;
    const char *name = trp_json_member(options, "name", NULL);
    bool is_renamed =
        name && trp_has_form(element->kind) && !trp_text_is(trp_element_get(element, "name"), name);
    bool done =
        (!is_renamed || !has_uses(element) || trp_member_rename(&declaration, name, &notes)) &&
        (!is_renamed || element->kind != TRP_XML_FEATURE ||
         trp_feature_respell(&declaration, name, &notes)) &&
        set_options(&declaration, options) && (!is_renamed || check_new(&declaration));
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(declaration, remove) {
    TrpMember declaration;
    if (!open_declaration(call, false, &declaration)) {
        return NULL;
    }
    TrpNotes notes = {.editor = call->editor};
    TrpUses uses = {0};
    bool is_used = has_uses(declaration.element);
    bool done = is_used ? trp_find_uses(&uses, &declaration, &notes)
                        : declaration.element->kind != TRP_XML_FEATURE ||
                              trp_feature_note_uses(&declaration, &notes);
    trp_detach_with_comment(declaration.element);
    if (is_used) {
        trp_note_remaining_uses(&uses, &declaration, &notes);
        trp_uses_free(&uses);
    }
    return trp_notes_finish(&notes, trp_done(done));
}

TRP_METHOD(declaration, move_up) {
    TrpMember declaration;
    if (!open_declaration(call, false, &declaration)) {
        return NULL;
    }
    TrpElement *element = declaration.element, *above = element->previous;
    while (above && above->kind != element->kind) {
        above = above->previous;
    }
    if (above) {
        trp_move_with_comment(declaration.file->draft->document, element, element->parent, above);
    }
    return json_object();
}
