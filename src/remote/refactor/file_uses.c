/* Finding the uses of what a whole file declares, and of a struct's, an enum's or a tag file's
 * rows. */
#include "remote/refactor/uses.h"

#include "remote/refactor/paths.h"

typedef struct Wanted {
    TrpUses *uses;
    const TrpMember *member;
    const TrpClass *cls;
    const TrpType *type;
    const TrpProperty *property;
    TrpMap tags;   /* by id */
    json_t *paths; /* a scene's present and former ones, as members */
    TrpBuffer text;
} Wanted;

bool trp_is_named_by_values(const TrpMember *member) {
    return member->element->parent->kind == TRP_XML_TOP ||
           (member->file->kind != TRP_XML_PREFAB && member->file->kind != TRP_XML_INTERFACE);
}

/* A present name wins, then a former one, and then one in another letter case. */
static bool names_enum_member(const Wanted *wanted, const char *text) {
    const char *name = trp_element_get(wanted->member->element, "name");
    TrpLog quiet = trp_quiet_log(&wanted->member->editor->ran_out);
    int64_t value = 0, own = 0;
    TrpRegistry *registry = wanted->uses->survey.registry;
    return name && text[strspn(text, "+-0123456789")] &&
           trp_value_parse_to(&quiet, registry, (TrpStore){0}, wanted->type, text, &value, "",
                              TRP_NOWHERE) == TRP_PARSED &&
           trp_value_parse_to(&quiet, registry, (TrpStore){0}, wanted->type, name, &own, "",
                              TRP_NOWHERE) == TRP_PARSED &&
           value == own;
}

static bool names_wanted_tag(const Wanted *wanted, const char *text) {
    const TrpTagDictionary *tags = wanted->uses->survey.registry->tags;
    bool takes_children = wanted->member->element->kind == TRP_XML_TAG;
    TrpTag tag = trp_tag_find(tags, text);
    while (tag.id && takes_children && !trp_map_find(&wanted->tags, tag.id)) {
        tag = trp_tag_parent(tags, tag);
    }
    return tag.id && trp_map_find(&wanted->tags, tag.id);
}

static bool is_wanted(Wanted *wanted, const TrpUse *use) {
    bool is_whole_file = wanted->member->element->parent->kind == TRP_XML_TOP;
    switch (use->kind) {
    case TRP_USE_OF_CLASS:
        return wanted->cls && use->owner == wanted->cls;
    case TRP_USE_OF_TYPE:
        return wanted->type && is_whole_file && use->type == wanted->type;
    case TRP_USE_OF_STRUCT_MEMBER:
        return wanted->property && use->property == wanted->property;
    case TRP_USE_OF_VALUE:
        return !is_whole_file && use->type == wanted->type &&
               names_enum_member(wanted, trp_use_copy_text(use, &wanted->text));
    case TRP_USE_OF_TAG:
        return wanted->tags.count &&
               names_wanted_tag(wanted, trp_use_copy_text(use, &wanted->text));
    case TRP_USE_OF_SCENE:
        return wanted->paths && trp_scene_paths_find(wanted->paths, use, &wanted->text);
    default:
        return false;
    }
}

static void keep_if_wanted(void *user, const TrpUse *use) {
    Wanted *wanted = user;
    if (is_wanted(wanted, use)) {
        trp_uses_keep(wanted->uses, use, NULL);
    }
}

/* One row, or each of a file's. */
static bool list_tags(Wanted *wanted) {
    const TrpElement *within = wanted->member->element;
    bool done = true;
    for (const TrpElement *at = within; done && at; at = trp_element_walk(at, within)) {
        const char *name = at->kind == TRP_XML_TAG ? trp_element_get(at, "name") : NULL;
        TrpTag tag = trp_tag_find(wanted->uses->survey.registry->tags, name ? name : "");
        done = !tag.id || trp_map_add(&wanted->text.allocator, &wanted->tags, tag.id);
    }
    return done;
}

static bool find_subject(Wanted *wanted) {
    const TrpMember *member = wanted->member;
    const TrpElement *root = trp_document_root(member->file->draft->document);
    if (root->kind == TRP_XML_SCENE) {
        wanted->paths = json_object();
        return trp_scene_paths_add(wanted->paths, member->file, root, member->file->path);
    }
    if (root->kind == TRP_XML_PREFAB || root->kind == TRP_XML_INTERFACE) {
        wanted->cls = trp_project_class_in(wanted->uses->survey.registry, member->file->path);
    } else if (!member->file->is_left_out) {
        wanted->type = trp_type_if_known(member->editor, trp_element_get(root, "name"));
    }
    if (member->element->kind == TRP_XML_VAR) {
        wanted->property = trp_type_member(wanted->type, trp_element_get(member->element, "name"));
    }
    return list_tags(wanted);
}

bool trp_find_value_uses(TrpUses *uses, const TrpMember *member) {
    Wanted wanted = {uses, member, .text = trp_editor_buffer(member->editor)};
    bool done = find_subject(&wanted);
    if (done) {
        trp_visit_all_uses(&uses->survey, keep_if_wanted, &wanted);
    }
    done = (done && !wanted.text.failed) || trp_editor_ran_out(member->editor);
    trp_map_free(&wanted.text.allocator, &wanted.tags);
    trp_buffer_free(&wanted.text);
    json_decref(wanted.paths);
    return done && !member->editor->ran_out;
}
