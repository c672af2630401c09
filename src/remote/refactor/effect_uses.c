/* The members that the abilities module names by a string: attributes, in an effect's modifiers and
 * in calls such as get_attribute, and the function that works out a modifier's amount. */
#include "remote/refactor/uses.h"

#include "remote/markup.h"

typedef struct Wanted {
    TrpUses *uses;
    const TrpClass *owner;
    const TrpProperty *attribute; /* either this or the next is NULL */
    const TrpFunction *function;
    bool is_shared;
    TrpBuffer text;
} Wanted;

static bool is_attribute(const TrpProperty *property) {
    return property && trp_names_include("attribute TrpGameplayAttribute", property->type->name);
}

static bool has_sibling(const TrpElement *set, const char *name, const char *value) {
    const TrpElement *sibling = trp_child_with(set->parent, TRP_XML_SET, "name", name);
    const char *text = sibling ? trp_element_get(sibling, "value") : NULL;
    return trp_text_contains(text, value);
}

static bool is_wanted(Wanted *wanted, const TrpUse *use) {
    const char *field = use->kind == TRP_USE_OF_VALUE && use->type->kind == TRP_TYPE_STRING
                            ? trp_element_get(use->element, "name")
                            : NULL;
    bool is_in_modifier =
        use->holder && trp_names_include("Modifier TrpModifier", use->holder->name);
    if (!field || !(is_in_modifier || (use->element->parent->kind == TRP_XML_NODE &&
                                       strcmp(field, "attribute") == 0))) {
        return false;
    }
    const char *text = trp_use_copy_text(use, &wanted->text);
    if (strcmp(field, "of") == 0 && has_sibling(use->element, "from", "Function")) {
        const TrpClass *effect = wanted->uses->survey.cls;
        return wanted->function && effect && trp_class_function(effect, text) == wanted->function;
    }
    return wanted->attribute && trp_class_property(wanted->owner, text) == wanted->attribute;
}

static void keep_if_wanted(void *user, const TrpUse *use) {
    Wanted *wanted = user;
    if (is_wanted(wanted, use)) {
        TrpUse kept = *use;
        kept.is_shared = wanted->is_shared;
        trp_uses_keep(wanted->uses, &kept, NULL);
    }
}

/* An effect acts on whatever has an attribute of that name. */
static bool has_namesake(const TrpRegistry *registry, const TrpProperty *attribute) {
    bool has = false;
    TRP_EACH_ITEM (cls, registry->classes) {
        const TrpProperty *other = trp_class_property(*cls, attribute->name);
        has |=
            is_attribute(other) && other != attribute && strcmp(other->name, attribute->name) == 0;
    }
    return has;
}

void trp_find_effect_uses(TrpUses *uses, const TrpMember *member, const TrpClass *owner) {
    const TrpRegistry *registry = uses->survey.registry;
    const char *name = trp_element_get(member->element, "name");
    if (!owner || !name || member->element->parent->kind != TRP_XML_PREFAB) {
        return;
    }
    Wanted wanted = {uses, owner, .text = trp_editor_buffer(member->editor)};
    if (member->element->kind == TRP_XML_VAR && is_attribute(trp_class_property(owner, name))) {
        wanted.attribute = trp_class_property(owner, name);
        wanted.is_shared = has_namesake(registry, wanted.attribute);
    } else if (member->element->kind == TRP_XML_FUNCTION &&
               trp_class_is_a(owner, trp_class_find(registry, "TrpGameplayEffect"))) {
        wanted.function = trp_class_function(owner, name);
    }
    if (wanted.attribute || wanted.function) {
        uses->survey.next_file = 0;
        trp_visit_all_uses(&uses->survey, keep_if_wanted, &wanted);
    }
    if (wanted.text.failed) {
        (void)trp_editor_ran_out(member->editor);
    }
    trp_buffer_free(&wanted.text);
}
