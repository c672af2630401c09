/* Renaming what values and types name: a class, a struct, an enum, their members, and a tag. */
#include "remote/refactor/members.h"

#include "merge/stamp.h"
#include "reflect/built_in_names.h"
#include "reflect/type.h"
#include "remote/history.h"
#include "remote/markup.h"
#include "remote/refactor/names.h"
#include "remote/refactor/paths.h"

/* ---- Classes and types ---- */

typedef struct Spelling {
    const char *name;
    TrpUseKind kind;
    const TrpEditorFile *user; /* some file that writes it */
} Spelling;

static void find_spelling(void *user, const TrpUse *use) {
    Spelling *spelling = user;
    if (use->kind == spelling->kind && use->length == strlen(spelling->name) &&
        strncmp(trp_use_text(use), spelling->name, use->length) == 0) {
        spelling->user = use->file;
    }
}

static bool refuse_name(TrpEditor *editor, const char *name, const char *present) {
    return strcmp(name, present) == 0
               ? trp_refuse(editor, TRP_DUPLICATE_NAME, "the name '%s' is taken; choose another",
                            name)
               : trp_refuse(
                     editor, TRP_DUPLICATE_NAME,
                     "%s was once called '%s', and older saves still know it by that; choose "
                     "another name, or forget that former name first",
                     present, name);
}

bool trp_check_new_file(TrpEditor *editor, TrpEditorFile *file, const char *name) {
    if (file->kind == TRP_XML_SCENE) {
        return trp_check_former_paths(editor, &(TrpFileMove){file, file->path, NULL}, 1);
    }
    const TrpRegistry *registry = trp_catalog_registry(editor);
    bool is_class = file->kind == TRP_XML_PREFAB || file->kind == TRP_XML_INTERFACE;
    const TrpClass *cls = registry && is_class ? trp_class_find(registry, name) : NULL;
    const TrpType *type = is_class ? NULL : trp_type_if_known(editor, name);
    const char *present = cls && !trp_is_built_in(cls->info)  ? cls->name
                          : type && trp_type_is_defined(type) ? type->name
                                                              : name;
    return registry && (strcmp(present, name) == 0 || refuse_name(editor, name, present));
}

/* A game may take the name of a newer built-in class or type, but a file that uses the name now
 * would come to mean the game's. Declaring refuses the names that are reserved. */
static bool check_file_name(TrpEditor *editor, TrpEditorFile *file, const TrpElement *root,
                            const char *name) {
    if (!trp_is_plain_name(name)) {
        return trp_refuse(editor, TRP_BAD_DECLARATION,
                          "'%s' cannot be a name; use letters, digits, _ and -", name);
    }
    bool is_class = file->kind == TRP_XML_PREFAB || file->kind == TRP_XML_INTERFACE;
    TrpSurvey survey;
    bool done = trp_survey_open(&survey, editor, NULL) && trp_file_is_declared(editor, file);
    if (done && !trp_names_include(trp_element_get(root, "was"), name)) {
        const TrpClass *cls = is_class ? trp_class_find(survey.registry, name) : NULL;
        const TrpType *type = is_class ? NULL : trp_type_if_known(editor, name);
        Spelling spelling = {name, is_class ? TRP_USE_OF_CLASS : TRP_USE_OF_TYPE, NULL};
        trp_visit_all_uses(&survey, find_spelling, &spelling);
        done = cls && !trp_gives_way(cls->info)        ? refuse_name(editor, name, cls->name)
               : type && strcmp(type->name, name) != 0 ? refuse_name(editor, name, type->name)
               : spelling.user                         ? trp_refuse(editor, TRP_DUPLICATE_NAME,
                                                                    "%s uses the name '%s' for something else; change that "
                                                                                            "first, or choose another name",
                                                                    spelling.user->path, name)
                                                       : true;
    }
    trp_survey_close(&survey);
    return done;
}

/* A file that is named after what it declares stays so, unless another has that name. */
static bool rename_file_too(TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    const char *path = member->file->path, *own = trp_path_name(path);
    const char *former = trp_element_get(member->element, "name"), *extension = strrchr(own, '.');
    if (strlen(former) != (size_t)(extension - own) || strncmp(own, former, strlen(former)) != 0) {
        return true;
    }
    TrpBuffer wanted = trp_editor_buffer(editor);
    trp_buffer_format(&wanted, "%.*s%s%s", (int)(own - path), path, name, extension);
    TrpFileMove move = {member->file, trp_buffer_text(&wanted), NULL};
    bool done = !wanted.failed || trp_editor_ran_out(editor);
    if (done && trp_path_is_free(editor, move.path)) {
        const TrpDocument *document =
            trp_files_move(&move, 1, NULL, notes) ? trp_file_document(editor, move.moved) : NULL;
        *member = document ? (TrpMember){editor, move.moved, trp_document_root(document)} : *member;
        done = document != NULL;
    }
    trp_buffer_free(&wanted);
    return done;
}

static bool respell_and_rename(const TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    TrpDocument *document = trp_edit_document(editor, member->file);
    if (!document || !trp_member_respell(member, NULL, name, notes)) {
        return false;
    }
    bool keeps_stamp = trp_file_fits_stamp(editor, member->file);
    trp_set_name_keeping_former(document, member->element, name);
    if (keeps_stamp) {
        trp_stamp_replace(document);
    }
    trp_edit_publish(editor);
    return trp_file_is_declared(editor, member->file);
}

/* ---- Tags ---- */

/* What follows the first parts of a tag's name, as many as `start` has. */
static const char *rest_of_tag(const char *name, const char *start) {
    name += strcspn(name, ".");
    for (; (start = strchr(start, '.')) != NULL && *name; start++) {
        name += 1 + strcspn(name + 1, ".");
    }
    return name;
}

/* A redirect covers one name, so each tag under the renamed one gets its own. */
static bool add_redirects(const TrpMember *member, const TrpTagDictionary *tags, TrpTag renamed,
                          const char *name) {
    TrpDocument *document = member->file->draft->document;
    TrpElement *root = trp_document_root(document);
    TrpBuffer to = trp_editor_buffer(member->editor);
    for (uint32_t i = 0; i < trp_tag_count(tags); i++) {
        const char *from = trp_tag_name(tags, trp_tag_at(tags, i));
        if (trp_tag_matches(tags, trp_tag_at(tags, i), renamed)) {
            trp_buffer_truncate(&to, 0);
            trp_buffer_format(&to, "%s%s", name, rest_of_tag(from, trp_tag_name(tags, renamed)));
            TrpElement *way_back =
                trp_child_with(root, TRP_XML_REDIRECT, "from", trp_buffer_text(&to));
            if (way_back) {
                trp_markup_remove(way_back);
            }
            trp_add_in_order(document, root, "redirect",
                             TRP_ATTRIBUTES("from", from, "to", trp_buffer_text(&to)));
        }
    }
    bool done = !to.failed || trp_editor_ran_out(member->editor);
    trp_buffer_free(&to);
    return done;
}

static bool rename_tag(const TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    TrpUses uses;
    if (!trp_edit_document(editor, member->file) || !trp_file_is_declared(editor, member->file)) {
        return false;
    }
    bool done = trp_find_uses(&uses, member, notes);
    const TrpTagDictionary *tags = uses.survey.registry->tags;
    TrpTag tag = trp_tag_find(tags, trp_element_get(member->element, "name")),
           other = trp_tag_find(tags, name);
    bool only_case_differs = other.id == tag.id && !trp_child_with(member->element->parent,
                                                                   TRP_XML_REDIRECT, "from", name);
    TrpBuffer text = trp_editor_buffer(editor);
    const char *rest = rest_of_tag(name, trp_tag_name(tags, tag));
    trp_buffer_append(&text, name, (size_t)(rest - name));
    done = done && (!other.id || other.id == tag.id || refuse_name(editor, name, name)) &&
           (!*rest || trp_tag_find(tags, trp_buffer_text(&text)).id != tag.id ||
            trp_refuse(editor, TRP_CYCLE, "a tag cannot move under itself; add '%s' as a new one",
                       name));
    TRP_EACH_ITEM (use, uses.list) {
        const char *present = trp_tag_name(tags, trp_tag_find(tags, trp_use_copy_text(use, &text)));
        trp_buffer_truncate(&text, 0);
        trp_buffer_format(&text, "%s%s", name, rest_of_tag(present, trp_tag_name(tags, tag)));
        use->spelling = trp_arena_text(&uses.arena, trp_buffer_text(&text), text.length);
        done = done && ((use->spelling && !text.failed) || trp_editor_ran_out(editor)) &&
               (use->element->kind != TRP_XML_TAG || !trp_file_is_imported(editor, use->file) ||
                trp_refuse(editor, TRP_FORBIDDEN,
                           "%s is imported, and declares %s; rename it at its source",
                           use->file->path, present));
    }
    done = done && trp_uses_respell(&uses) &&
           (only_case_differs || add_redirects(member, tags, tag, name));
    trp_buffer_free(&text);
    trp_uses_free(&uses);
    return done;
}

bool trp_declared_rename(TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    TrpElement *element = member->element;
    if (element->kind == TRP_XML_TAG) {
        return rename_tag(member, name, notes);
    }
    if (element->kind == TRP_XML_SCENE || element->kind == TRP_XML_TAGS ||
        element->kind == TRP_XML_PROJECT) {
        return trp_refuse(editor, TRP_BAD_CALL, "%s is known by its path; move it instead",
                          member->file->path);
    }
    bool is_fine = element->parent->kind == TRP_XML_TOP
                       ? check_file_name(editor, member->file, element, name) &&
                             rename_file_too(member, name, notes)
                       : trp_check_member_name(editor, member->file, element->parent, element->kind,
                                               name, element);
    return is_fine && respell_and_rename(member, name, notes);
}
