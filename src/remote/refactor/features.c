/* The uses of a feature. Gates and nodes name it by a string, which means whichever feature of that
 * name an actor has as it plays. */
#include "remote/refactor/members.h"

#include "gameplay/feature.h"
#include "remote/markup.h"

static const char calls_with_a_feature[] =
    "get_init_state feature_reached features_reached explain_feature listen_to_actor "
    "listen_to_class";

static bool has_feature(const TrpClass *cls, const char *name) {
    const TrpFeature *feature = cls ? cls->feature : NULL;
    while (feature && !trp_text_is(feature->name.text, name)) {
        feature = feature->next;
    }
    return feature != NULL;
}

/* The element's attribute that holds a feature's name, or NULL. */
static const char *naming_attribute(const TrpElement *element) {
    const TrpElement *holder = element->parent;
    if (element->kind == TRP_XML_SET && holder->kind == TRP_XML_NODE) {
        const char *call = trp_element_get(holder, "name"), *pin = trp_element_get(element, "name");
        return call && pin && trp_names_include(calls_with_a_feature, call) &&
                       trp_names_include("feature except", pin)
                   ? "value"
                   : NULL;
    }
    return element->kind == TRP_XML_GATE      ? "feature"
           : element->kind == TRP_XML_FEATURE ? "name"
                                              : NULL;
}

/* Whether a class outside the owner's family has a feature of that name too. */
static bool has_namesake(const TrpRegistry *registry, const TrpClass *owner, const char *name) {
    bool has = false;
    TRP_EACH_ITEM (cls, registry->classes) {
        has |= !trp_class_is_a(*cls, owner) && has_feature(*cls, name);
    }
    return has;
}

/* Lists them, with the declarations by which variants add to the feature. An actor cannot have two
 * features of one name, so a gate in the owner's family never means a namesake. */
static void find_uses(TrpUses *uses, const TrpClass *owner, const char *name) {
    TrpSurvey *survey = &uses->survey;
    bool is_shared = has_namesake(survey->registry, owner, name);
    while (trp_survey_next(survey)) {
        TrpElement *root = survey->cls ? trp_document_root(survey->document) : NULL;
        bool is_in_family = trp_class_is_a(survey->cls, owner);
        for (TrpElement *at = root; at; at = trp_element_walk(at, root)) {
            const char *attribute = naming_attribute(at);
            if (attribute && trp_text_is(trp_element_get(at, attribute), name) &&
                (is_in_family || at->kind != TRP_XML_FEATURE)) {
                TrpUse use = {TRP_USE_OF_VALUE,
                              survey->file,
                              at,
                              attribute,
                              .length = strlen(name),
                              .is_shared = is_shared && (!is_in_family || at->kind == TRP_XML_SET)};
                trp_uses_keep(uses, &use, NULL);
            }
        }
    }
}

/* The class that brings the feature in. NULL if the declaration only adds to that of a base, or if
 * its file has errors. */
static const TrpClass *owner_of(const TrpUses *uses, const TrpMember *feature) {
    const TrpClass *cls = trp_project_class_in(uses->survey.registry, feature->file->path);
    const char *name = trp_element_get(feature->element, "name");
    return cls && name && !has_feature(cls->parent, name) ? cls : NULL;
}

/* A variant's feature of the new name would become one with the renamed. */
static bool check_name_is_free(const TrpUses *uses, const TrpClass *owner, const char *name) {
    TRP_EACH_ITEM (cls, uses->survey.registry->classes) {
        if (trp_class_is_a(*cls, owner) && has_feature(*cls, name)) {
            return trp_refuse(uses->survey.editor, TRP_DUPLICATE_NAME,
                              "%s has a feature '%s' already; choose another name", (*cls)->name,
                              name);
        }
    }
    return true;
}

bool trp_feature_respell(const TrpMember *feature, const char *name, TrpNotes *notes) {
    TrpUses uses;
    bool done = trp_uses_open(&uses, feature->editor, notes);
    const TrpClass *owner = done ? owner_of(&uses, feature) : NULL;
    if (owner && (done = check_name_is_free(&uses, owner, name))) {
        find_uses(&uses, owner, trp_element_get(feature->element, "name"));
    }
    TRP_EACH_ITEM (use, uses.list) {
        use->spelling = use->is_shared ? NULL : name;
        if (use->is_shared) {
            trp_notes_add_on(notes, TRP_RENAMED, use->file, use->element,
                             json_sprintf("'%s' is left, since another class has such a feature "
                                          "too; change it if it means the renamed one",
                                          trp_use_text(use)));
        }
    }
    done = done && trp_uses_respell(&uses);
    trp_uses_free(&uses);
    return done;
}

bool trp_feature_note_uses(const TrpMember *feature, TrpNotes *notes) {
    TrpUses uses;
    bool done = trp_uses_open(&uses, feature->editor, notes);
    const TrpClass *owner = done ? owner_of(&uses, feature) : NULL;
    if (owner) {
        find_uses(&uses, owner, trp_element_get(feature->element, "name"));
    }
    TRP_EACH_ITEM (use, uses.list) {
        if (use->element->kind != TRP_XML_FEATURE) {
            trp_notes_add_on(notes, TRP_STALLED, use->file, use->element,
                             json_sprintf("%s the feature '%s'",
                                          use->element->kind == TRP_XML_GATE
                                              ? "a gate still waits for"
                                              : "it still names",
                                          trp_use_text(use)));
        }
    }
    trp_uses_free(&uses);
    return done;
}
