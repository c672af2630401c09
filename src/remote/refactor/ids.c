/* An object's id: finding the addresses that hold it, and changing it. */
#include "remote/refactor/members.h"

#include "project/tree_walk.h"
#include "remote/history.h"
#include "remote/refactor/names.h"

typedef struct Wanted {
    TrpUses *uses;
    const TrpElement *declaration;
} Wanted;

static bool is_called(const TrpElement *declaration, const char *id, size_t length) {
    const char *present = trp_element_get(declaration, "id");
    return present && strlen(present) == length && strncmp(present, id, length) == 0;
}

/* A `target` leaves out the id of the <actor> around it, which the whole address starts with. */
static void keep_if_wanted(void *user, const TrpAddressUse *found) {
    const Wanted *wanted = user;
    const char *text = trp_element_get(found->element, found->attribute);
    size_t written = strlen(text), whole = strlen(found->address),
           length = strcspn(found->address, "/");
    if (written >= whole && strcmp(text + written - whole, found->address) == 0 &&
        is_called(wanted->declaration, found->address, length)) {
        trp_uses_keep(wanted->uses,
                      &(TrpUse){TRP_USE_OF_OBJECT, found->file, found->element, found->attribute,
                                written - whole, length, .reserved = NULL},
                      NULL);
    }
}

bool trp_find_object_uses(TrpUses *uses, const TrpMember *member) {
    TrpNotes unread = {.editor = member->editor};
    bool done = trp_find_addresses(uses->survey.notes ? uses->survey.notes : &unread, member->file,
                                   keep_if_wanted, &(Wanted){uses, member->element});
    json_decref(unread.list);
    return done;
}

/* A variant's objects share their ids with those of its bases. Baking refuses a present id that is
 * taken, so this is about the former ones. */
static bool check_former_ids(const TrpMember *member, const char *id) {
    TrpSurvey survey;
    bool done = trp_survey_open(&survey, member->editor, NULL);
    const TrpClass *cls = done ? trp_project_class_in(survey.registry, member->file->path) : NULL;
    while (done && trp_survey_next(&survey)) {
        bool is_family = survey.file == member->file ||
                         (cls && survey.cls &&
                          (trp_class_is_a(survey.cls, cls) || trp_class_is_a(cls, survey.cls)));
        TrpElement *root = is_family ? trp_document_root(survey.document) : NULL;
        for (TrpElement *at = root; done && at; at = trp_tree_next(at, root)) {
            done = at == member->element || !trp_declares_node(at) ||
                   !trp_names_include(trp_element_get(at, "was"), id) ||
                   trp_refuse(member->editor, TRP_DUPLICATE_ID,
                              "an object of %s once had the id '%s', and older saves still know it "
                              "by that; choose another",
                              survey.file->path, id);
        }
    }
    trp_survey_close(&survey);
    return done;
}

bool trp_object_change_id(const TrpMember *member, const char *id, TrpNotes *notes) {
    if (is_called(member->element, id, strlen(id))) {
        return true;
    }
    if (!trp_is_plain_name(id)) {
        return trp_refuse(member->editor, TRP_BAD_ID,
                          "'%s' cannot be an id; use letters, digits, _ and -", id);
    }
    TrpDocument *document = member->file->draft->document;
    if (!check_former_ids(member, id) || !trp_member_respell(member, NULL, id, notes)) {
        return false;
    }
    trp_update_former_names(document, member->element, id, trp_element_get(member->element, "id"));
    return trp_element_set(document, member->element, "id", id);
}

TrpElement *trp_find_declaration(TrpElement *root, const char *id) {
    TrpElement *at = root;
    while (at && !(trp_declares_node(at) && is_called(at, id, strlen(id)))) {
        at = trp_tree_next(at, root);
    }
    return at;
}
