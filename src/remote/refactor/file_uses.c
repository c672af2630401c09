/* Finding the uses of what a whole file declares, and of a struct's, an enum's or a tag file's
 * rows. */
#include "remote/refactor/uses.h"

#include "remote/refactor/paths.h"

typedef struct Wanted {
    TrpUses *uses;
    const TrpElement *row; /* NULL if whole files are wanted */
    const TrpType *type;   /* that has the row */
    TrpMap declared;       /* classes, types and a struct's members, by their addresses */
    TrpMap tags;           /* by id */
    json_t *paths;         /* the present and former ones of scenes, as members */
    TrpBuffer text;
} Wanted;

bool trp_is_named_by_values(const TrpMember *member) {
    return member->element->parent->kind == TRP_XML_TOP ||
           (member->file->kind != TRP_XML_PREFAB && member->file->kind != TRP_XML_INTERFACE);
}

/* A present name wins, then a former one, and then one in another letter case. */
static bool names_enum_member(const Wanted *wanted, const char *text) {
    const char *name = trp_element_get(wanted->row, "name");
    TrpLog quiet = trp_quiet_log(&wanted->uses->survey.editor->ran_out);
    int64_t value = 0, own = 0;
    TrpRegistry *registry = wanted->uses->survey.registry;
    return name && text[strspn(text, "+-0123456789")] &&
           trp_value_parse_to(&quiet, registry, (TrpStore){0}, wanted->type, text, &value, "",
                              TRP_NOWHERE) == TRP_PARSED &&
           trp_value_parse_to(&quiet, registry, (TrpStore){0}, wanted->type, name, &own, "",
                              TRP_NOWHERE) == TRP_PARSED &&
           value == own;
}

/* One row stands for the tags under it too. */
static bool names_wanted_tag(const Wanted *wanted, const char *text) {
    const TrpTagDictionary *tags = wanted->uses->survey.registry->tags;

    TrpTag tag = trp_tag_find(tags, text);
    while (tag.id && wanted->row && !trp_map_find(&wanted->tags, tag.id)) {
        tag = trp_tag_parent(tags, tag);
    }
    return tag.id && trp_map_find(&wanted->tags, tag.id);
}

static bool is_declared(const Wanted *wanted, const void *meaning) {
    return meaning && trp_map_find(&wanted->declared, trp_pointer_key(meaning));
}

static bool is_wanted(Wanted *wanted, const TrpUse *use) {
    switch (use->kind) {
    case TRP_USE_OF_CLASS:
        return is_declared(wanted, use->owner);
    case TRP_USE_OF_TYPE:
        return is_declared(wanted, use->type);
    case TRP_USE_OF_STRUCT_MEMBER:
        return is_declared(wanted, use->property);
    case TRP_USE_OF_VALUE:
        return use->type == wanted->type &&
               names_enum_member(wanted, trp_use_copy_text(use, &wanted->text));
    case TRP_USE_OF_TAG:
        return wanted->tags.count &&
               names_wanted_tag(wanted, trp_use_copy_text(use, &wanted->text));
    case TRP_USE_OF_SCENE:
        return trp_scene_paths_find(wanted->paths, use, &wanted->text);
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
static bool want_tags(Wanted *wanted, const TrpElement *within) {
    bool done = true;
    for (const TrpElement *at = within; done && at; at = trp_element_walk(at, within)) {
        const char *name = at->kind == TRP_XML_TAG ? trp_element_get(at, "name") : NULL;
        TrpTag tag = trp_tag_find(wanted->uses->survey.registry->tags, name ? name : "");
        done = !tag.id || trp_map_add(&wanted->text.allocator, &wanted->tags, tag.id);
    }
    return done;
}

static bool want(Wanted *wanted, TrpEditorFile *file) {
    const TrpSurvey *survey = &wanted->uses->survey;
    const TrpDocument *document = trp_file_document_if_sound(survey->editor, file);
    const TrpElement *root = document ? trp_document_root(document) : NULL;
    if (file->kind == TRP_XML_SCENE) {
        return trp_scene_paths_add(wanted->paths, file, root, file->path);
    }
    if (!root || file->is_left_out) {
        return true;
    }
    if (file->kind == TRP_XML_TAGS) {
        return want_tags(wanted, wanted->row ? wanted->row : root);
    }
    const char *name = trp_element_get(root, "name");
    bool is_class = file->kind == TRP_XML_PREFAB || file->kind == TRP_XML_INTERFACE;
    const TrpType *type = is_class ? NULL : trp_type_if_known(survey->editor, name);
    const void *meaning =
        is_class      ? (const void *)trp_class_find(survey->registry, name)
        : wanted->row ? (const void *)trp_type_member(type, trp_element_get(wanted->row, "name"))
                      : type;
    wanted->type = wanted->row ? type : NULL;
    return !meaning ||
           trp_map_add(&wanted->text.allocator, &wanted->declared, trp_pointer_key(meaning));
}

bool trp_find_uses_of_files(TrpUses *uses, TrpEditorFile *const *files, size_t count,
                            const TrpElement *row) {
    TrpEditor *editor = uses->survey.editor;
    Wanted wanted = {uses, row, .paths = json_object(), .text = trp_editor_buffer(editor)};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = want(&wanted, files[i]);
    }
    if (done) {
        trp_visit_all_uses(&uses->survey, keep_if_wanted, &wanted);
    }
    done = (done && !wanted.text.failed) || trp_editor_ran_out(editor);
    trp_map_free(&wanted.text.allocator, &wanted.declared);
    trp_map_free(&wanted.text.allocator, &wanted.tags);
    trp_buffer_free(&wanted.text);
    json_decref(wanted.paths);
    return done && !editor->ran_out;
}
