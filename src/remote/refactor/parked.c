/* Bringing back the values that a change of type parked under a name such as "score (was float)",
 * once the variable has that type again. */
#include "remote/refactor/members.h"

#include "remote/history.h"
#include "remote/markup.h"
#include "remote/overrides.h"
#include "remote/refactor/addresses.h"

#define PARKED " (was "

typedef struct Search {
    const TrpMember *member;
    const TrpClass *owner; /* either this or the next is NULL */
    const TrpType *holder;
    const char *name, *type;
    TRP_ARRAY(TrpUse) found; /* each one's `length` reaches to the path of a struct's member */
} Search;

/* The variable may have been renamed since, so the name is looked up and not compared. */
static bool names_variable(const Search *search, const TrpUse *use, size_t length) {
    const char *text = trp_use_text(use);
    const TrpProperty *property = NULL;
    if (search->holder && use->kind == TRP_USE_OF_STRUCT_MEMBER && use->type == search->holder) {
        const TrpRegistry *registry = search->member->editor->catalog.registry;
        property = trp_type_member(use->type, trp_names_find(&registry->names, text, length));
    } else if (search->owner && use->scope) {
        property = trp_class_property_named(use->scope, text, length);
        property = property && property->owner == search->owner ? property : NULL;
    }
    return property && strcmp(property->name, search->name) == 0;
}

static void keep_if_parked(void *user, const TrpUse *use) {
    Search *search = user;
    const char *text = trp_use_text(use), *mark = strstr(text, PARKED);
    if (!mark || use->element->kind != TRP_XML_SET || use->element->parent->kind == TRP_XML_NODE) {
        return;
    }
    const char *type = mark + strlen(PARKED);
    size_t length = strlen(search->type);
    if (names_variable(search, use, (size_t)(mark - text)) &&
        strncmp(type, search->type, length) == 0 && type[length] == ')') {
        TrpUse kept = *use;
        kept.length = (size_t)(type - text) + length + 1;
        if (!trp_list_push(&search->member->editor->io.allocator, &search->found, kept)) {
            (void)trp_editor_ran_out(search->member->editor);
        }
    }
}

void trp_copy_value(TrpDocument *document, TrpElement *to, const TrpElement *from) {
    static const char *const attributes[] = {"value", "ref", "hex"};
    for (size_t i = 0; i < TRP_COUNT(attributes); i++) {
        trp_element_set(document, to, attributes[i], trp_element_get(from, attributes[i]));
    }
    for (const TrpElement *at = from->first_child; at; at = at->next) {
        trp_markup_copy(document, to, at, true);
    }
}

/* A value that the object has been given meanwhile stays, and so does the parked one. */
static bool bring_back(const Search *search, const TrpUse *use) {
    TrpElement *parked = use->element, *var = search->member->element;
    const char *path = trp_use_text(use) + use->length;
    json_t *name = json_sprintf("%.*s%s%s", (int)use->start, trp_element_get(parked, "name"),
                                search->name, path);
    TrpDocument *document = name ? trp_edit_document(search->member->editor, use->file) : NULL;
    bool is_default = parked->parent == var->parent && !*path;
    if (document && !trp_child_with(parked->parent, TRP_XML_SET, "name", json_string_value(name))) {
        if (!is_default) {
            trp_element_set(document, parked, "name", json_string_value(name));
        } else if (!trp_set_overrides(var)) {
            trp_copy_value(document, var, parked);
            trp_element_detach(parked);
        }
    }
    json_decref(name);
    return document && !document->failed;
}

bool trp_variable_unpark(const TrpMember *member) {
    TrpEditor *editor = member->editor;
    TrpSurvey survey;
    Search search = {member, .name = trp_element_get(member->element, "name"),
                     .type = trp_element_get(member->element, "type")};
    bool done = trp_survey_open(&survey, editor, NULL);
    if (done && member->file->kind == TRP_XML_STRUCT) {
        search.holder = trp_type_if_known(editor, trp_element_get(member->element->parent, "name"));
        trp_visit_all_uses(&survey, keep_if_parked, &search);
    } else if (done) {
        search.owner = trp_project_class_in(survey.registry, member->file->path);
        trp_visit_uses(&survey, keep_if_parked, &search);
    }
    TRP_EACH_ITEM (use, search.found) {
        done = done && bring_back(&search, use);
    }
    trp_survey_close(&survey);
    if (search.found.count) {
        trp_edit_publish(editor);
    }
    trp_list_free(&editor->io.allocator, &search.found);
    return done && !editor->ran_out;
}
