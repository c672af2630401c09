/* Mistakes in attributes, effects and pawn data that can be found without playing. */
#include "internal.h"

#include <string.h>
#include <troupe/gameplay.h>

typedef struct Check {
    const TrpObject *defaults;
    const TrpClass *cls;
    TrpLocation location;
} Check;

#define warn(check, code, ...) \
    trp_report(trp_log((check)->defaults), TRP_WARNING, code, (check)->location, __VA_ARGS__)

static void offer_attributes(TrpSuggestion *suggestion, const TrpClass *cls) {
    const TrpType *layout = trp_class_layout(cls);
    for (uint32_t i = 0; i < layout->count; i++) {
        if (trp_is_attribute(layout->members[i])) {
            trp_suggestion_offer(suggestion, layout->members[i]->name);
        }
    }
}

/* ---- Attributes ---- */

static void check_limit(const Check *check, const TrpProperty *property, const char *name) {
    const TrpProperty *limit = name ? trp_class_property(check->cls, name) : NULL;
    if (name && (!trp_is_attribute(limit) || limit == property)) {
        TrpSuggestion suggestion = {.wanted = name};
        offer_attributes(&suggestion, check->cls);
        warn(check, TRP_UNKNOWN_PROPERTY,
             "%s's '%s' is limited by '%s', which is not another of its attributes%s",
             trp_class_name(check->cls), property->name, name, limit ? "" : suggestion.hint);
    }
}

/* It recurses only as deep as types nest. */
static bool holds_attribute(const TrpType *type, const TrpType *attribute) {
    bool holds =
        type == attribute || (trp_type_has_items(type) && holds_attribute(type->item, attribute));
    for (uint32_t i = 0; !holds && type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        holds = holds_attribute(type->members[i]->type, attribute);
    }
    return holds;
}

static void check_attributes(const Check *check) {
    const TrpType *layout = trp_class_layout(check->cls);
    const TrpType *attribute = trp_type(TrpGameplayAttribute, check->defaults);
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        if (property->owner != check->cls) {
            continue;
        }
        check_limit(check, property, property->min_name);
        check_limit(check, property, property->max_name);
        if (!trp_is_attribute(property) && holds_attribute(property->type, attribute)) {
            warn(check, TRP_BAD_DECLARATION,
                 "%s's '%s' has an attribute inside it, where no effect can reach; make that a "
                 "property of its own",
                 trp_class_name(check->cls), property->name);
        }
    }
}

/* ---- Effects ---- */

static void check_attribute_exists(const Check *check, const char *name) {
    const TrpRegistry *registry = trp_registry(check->defaults);
    const TrpProperty *former = NULL;
    for (const TrpClass *cls = NULL; (cls = trp_class_next(registry, NULL, cls)) != NULL;) {
        const TrpProperty *property = trp_class_property(cls, name);
        if (trp_is_attribute(property) && strcmp(property->name, name) == 0) {
            return;
        }
        former = trp_is_attribute(property) ? property : former;
    }
    if (former) {
        trp_report(trp_log(registry), TRP_NOTE, TRP_RENAMED, check->location,
                   "the attribute '%s' is now called '%s'", name, former->name);
        return;
    }
    TrpSuggestion suggestion = {.wanted = name};
    for (const TrpClass *cls = NULL; (cls = trp_class_next(registry, NULL, cls)) != NULL;) {
        offer_attributes(&suggestion, cls);
    }
    warn(check, TRP_UNKNOWN_PROPERTY, "%s names the attribute '%s', which no class has%s",
         trp_class_name(check->cls), name, suggestion.hint);
}

static void check_modifier(const Check *check, const TrpModifier *modifier) {
    const char *name = trp_class_name(check->cls), *of = trp_text(modifier->of);
    check_attribute_exists(check, trp_text(modifier->attribute));
    if (modifier->from == TRP_FROM_SOURCE || modifier->from == TRP_FROM_TARGET) {
        check_attribute_exists(check, of);
    } else if (modifier->from != TRP_FROM_FUNCTION && *of) {
        warn(check, TRP_BAD_VALUE, "%s has a modifier of '%s'; set its `from` to say whose that is",
             name, of);
    } else if (modifier->from == TRP_FROM_FUNCTION && !trp_class_is_abstract(check->cls) &&
               !trp_amount_function(check->cls, of)) {
        warn(check, TRP_UNKNOWN_FUNCTION,
             "%s needs a function '%s' that gives a float, and takes a target and a source of type "
             "ref:Actor and a float, or the first few of those",
             name, of);
    }
    /* Only a note: an amount that is left out cannot be told from one that is meant to be 0. */
    if (modifier->from == TRP_FROM_CONSTANT && modifier->amount == 0 &&
        modifier->operation == TRP_MODIFY_MULTIPLY) {
        trp_report(trp_log(check->defaults), TRP_NOTE, TRP_BAD_VALUE, check->location,
                   "%s multiplies '%s' by 0; give it an amount, or use Override if 0 is meant",
                   name, trp_text(modifier->attribute));
    }
    if (!isfinite(modifier->amount) || (unsigned)modifier->operation > TRP_MODIFY_OVERRIDE ||
        (unsigned)modifier->from > TRP_FROM_FUNCTION) {
        warn(check, TRP_BAD_VALUE, "%s's modifier of '%s' has a value that is out of range", name,
             trp_text(modifier->attribute));
    }
}

static void check_effect(const Check *check, const TrpGameplayEffect *effect) {
    const char *name = trp_class_name(check->cls);
    if (effect->modifiers.count > TRP_MAX_MODIFIERS) {
        warn(check, TRP_LIMIT_EXCEEDED, "%s is past the limit of %d modifiers", name,
             TRP_MAX_MODIFIERS);
        return;
    }
    TRP_EACH_ITEM (modifier, effect->modifiers) {
        check_modifier(check, modifier);
    }
    if (effect->duration > 0 && effect->period > effect->duration + TRP_SAME_MOMENT &&
        !trp_class_is_abstract(check->cls)) {
        warn(check, TRP_BAD_VALUE,
             "%s's period is longer than its duration, so it ends before it acts", name);
    }
    if (effect->duration == 0 && !trp_class_is_abstract(check->cls) &&
        (effect->grants.count || effect->immune_to.compiled || effect->period > 0)) {
        warn(check, TRP_BAD_VALUE,
             "%s is instant, so it has no use for grants, immune_to or a period; give it a "
             "duration, or -1 to last until it is removed",
             name);
    }
}

static void check_pawn_data(const Check *check, const TrpPawnData *data) {
    TRP_EACH_ITEM (effect, data->effects) {
        if (effect->cls && !trp_class_cast(TrpGameplayEffect, *effect).cls) {
            warn(check, TRP_WRONG_CLASS, "%s lists %s among its effects, but that is not one",
                 trp_class_name(check->cls), trp_class_name(effect->cls));
        }
    }
}

bool trp_abilities_check(const TrpClass *prefab, TrpLocation location) {
    Check check = {trp_defaults((TrpObjectClass){prefab}), prefab, location};
    if (check.defaults) {
        check_attributes(&check);
    }
    if (trp_is_a(TrpGameplayEffect, check.defaults)) {
        check_effect(&check, trp_cast(TrpGameplayEffect, check.defaults));
    } else if (trp_is_a(TrpPawnData, check.defaults)) {
        check_pawn_data(&check, trp_cast(TrpPawnData, check.defaults));
    }
    return true;
}
