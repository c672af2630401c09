/* Attributes: finding them, working out their values, and telling of changes. */
#include "internal.h"

#include <string.h>

/* Limits may have limits. Past this many, as in a circle, a stored value is taken. */
enum { DEEPEST_LIMIT = 4, LIMITS_ARE_CURRENT };

static const TrpStructHooks attribute_hooks;

bool trp_is_attribute(const TrpProperty *property) {
    return property && property->type->hooks == &attribute_hooks;
}

/* ---- Finding ---- */

static bool is_named(const TrpClass *cls, const char *name, const TrpProperty *property) {
    return name && trp_class_property(cls, name) == property;
}

static TrpAttributeInfo look_up(const TrpClass *cls, const char *name) {
    const TrpProperty *property = trp_class_property(cls, name ? name : "");
    TrpAttributeInfo info = {cls, name, trp_is_attribute(property) ? property : NULL, false};
    const TrpType *layout = trp_class_layout(cls);
    for (uint32_t i = 0; info.property && i < layout->count; i++) {
        info.limits_others |= is_named(cls, layout->members[i]->min_name, property) ||
                              is_named(cls, layout->members[i]->max_name, property);
    }
    return info;
}

/* Names are interned, so a cache by their addresses spares hashing their text. */
static inline TrpAttributeAt attribute_on(TrpAbilities *abilities, TrpObject *object,
                                          const char *name) {
    const TrpClass *cls = trp_class_if_alive(object);
    TrpAttributeInfo *info =
        &abilities->known.attributes[trp_cache_slot((uintptr_t)cls + (uintptr_t)name)];
    if (info->cls != cls || info->name != name) {
        *info = cls ? look_up(cls, name) : (TrpAttributeInfo){0};
    }
    return (TrpAttributeAt){object, info->property, info->limits_others};
}

TrpAttributeAt trp_attribute_find(TrpAbilities *abilities, const TrpActor *actor,
                                  const char *name) {
    TrpAttributeAt at = attribute_on(abilities, (TrpObject *)actor, name);
    if (!at.property) {
        TRP_EACH_COMPONENT (TrpObject, component, actor) {
            if ((at = attribute_on(abilities, component, name)).property) {
                break;
            }
        }
    }
    return at;
}

TrpAttributeAt trp_attribute_require(const TrpActor *actor, const char *name) {
    TrpAbilities *abilities = trp_abilities_of(actor);
    if (!abilities) {
        return (TrpAttributeAt){0};
    }
    TrpObject *object = (TrpObject *)actor;
    const TrpProperty *property = trp_class_property(trp_class_if_alive(actor), name ? name : "");
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        if (!trp_is_attribute(property)) {
            object = component;
            property = trp_class_property(trp_class_if_alive(component), name ? name : "");
        }
    }
    if (trp_is_attribute(property)) {
        return attribute_on(abilities, object, property->name);
    }
    trp_report(trp_log(actor), TRP_WARNING, TRP_UNKNOWN_PROPERTY, (TrpLocation){0},
               "%s has no attribute '%s'", trp_class_name(trp_class_if_alive(actor)),
               name ? name : "");
    return (TrpAttributeAt){0};
}

static TrpActor *actor_of(TrpObject *object) {
    return trp_is_a(TrpActor, object) ? (TrpActor *)object : trp_parent(object);
}

/* Where two of an actor's objects have an attribute of one name, effects reach the first. */
static inline bool modifies(TrpAbilities *abilities, const TrpModifier *modifier,
                            TrpAttributeAt at) {
    const char *name = modifier->attribute.text;
    return attribute_on(abilities, at.object, name).property == at.property &&
           (trp_is_a(TrpActor, at.object) ||
            trp_attribute_find(abilities, trp_parent(at.object), name).object == at.object);
}

bool trp_modifies(TrpAbilities *abilities, const TrpModifier *modifier, TrpAttributeAt at) {
    return modifies(abilities, modifier, at);
}

/* ---- The formula ---- */

/* By squaring, since pow differs between platforms. */
static double power(double factor, int times) {
    double product = 1;
    for (; times > 0; times /= 2, factor *= factor) {
        product *= times % 2 ? factor : 1;
    }
    return product;
}

void trp_formula_add(TrpFormula *formula, const TrpModifier *modifier, float input, int stacks) {
    double amount = modifier->amount;
    if (modifier->from != TRP_FROM_CONSTANT) {
        amount = amount != 0 ? amount * input : input;
    }
    switch (modifier->operation) {
    case TRP_MODIFY_ADD:
        formula->add += amount * stacks;
        break;
    case TRP_MODIFY_PERCENT:
        formula->percent += amount * stacks;
        break;
    case TRP_MODIFY_MULTIPLY:
        formula->product *= power(amount, stacks);
        break;
    case TRP_MODIFY_ADD_FINAL:
        formula->add_final += amount * stacks;
        break;
    case TRP_MODIFY_OVERRIDE:
        formula->override = amount;
        formula->is_overridden = true;
    }
}

double trp_formula_result(const TrpFormula *formula, double base) {
    return formula->is_overridden
               ? formula->override
               : (base + formula->add) * (1 + formula->percent / 100) * formula->product +
                     formula->add_final;
}

static TrpFormula gather(TrpAbilities *abilities, const TrpAbilitySystem *system,
                         TrpAttributeAt at) {
    TrpFormula formula = TRP_NO_MODIFIERS;
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        const TrpActiveEffect *active = &system->effects.items[i];
        const TrpEffectInfo *info = trp_effect_info(abilities, active->effect);
        for (uint32_t each = 0; each < info->held_modifiers; each++) {
            const TrpModifier *modifier = &info->effect->modifiers.items[each];
            const float *input = &active->value;
            if (modifies(abilities, modifier, at) &&
                (modifier->from == TRP_FROM_CONSTANT ||
                 (input = trp_captured_input(active, modifier)) != NULL) &&
                !isnan(*input)) {
                trp_formula_add(&formula, modifier, *input, active->stacks);
            }
        }
    }
    return formula;
}

static float limit(double value, TrpLimits limits) {
    value = value > limits.high ? limits.high : value;
    return (float)(value < limits.low ? limits.low : value);
}

static TrpGameplayAttribute evaluate(TrpAbilities *abilities, const TrpAbilitySystem *system,
                                     TrpAttributeAt at, int depth);

static double named_limit(TrpAbilities *abilities, const TrpAbilitySystem *system,
                          TrpObject *object, const char *name, int depth) {
    TrpAttributeAt at = attribute_on(abilities, object, name);
    return !at.property                  ? NAN
           : depth == LIMITS_ARE_CURRENT ? trp_attribute_value(at)->current
           : depth == DEEPEST_LIMIT      ? trp_attribute_value(at)->base
                                         : evaluate(abilities, system, at, depth + 1).current;
}

static TrpLimits limits_of(TrpAbilities *abilities, const TrpAbilitySystem *system,
                           TrpAttributeAt at, int depth) {
    const TrpProperty *property = at.property;
    TrpLimits limits = {property->min, property->max};
    double low = property->min_name
                     ? named_limit(abilities, system, at.object, property->min_name, depth)
                     : NAN;
    double high = property->max_name
                      ? named_limit(abilities, system, at.object, property->max_name, depth)
                      : NAN;
    limits.low = low > limits.low ? low : limits.low;
    limits.high = high < limits.high ? high : limits.high;
    return limits;
}

TrpLimits trp_attribute_limits(TrpAbilities *abilities, const TrpAbilitySystem *system,
                               TrpAttributeAt at) {
    return limits_of(abilities, system, at, 0);
}

/* From depth 0 it reads no stored current value, so attributes can be worked out in any order. */
static TrpGameplayAttribute evaluate(TrpAbilities *abilities, const TrpAbilitySystem *system,
                                     TrpAttributeAt at, int depth) {
    TrpLimits limits = limits_of(abilities, system, at, depth);
    TrpFormula formula = gather(abilities, system, at);
    float base = limit(trp_attribute_value(at)->base, limits);
    return (TrpGameplayAttribute){base, limit(trp_formula_result(&formula, base), limits)};
}

/* Until its object has started, an attribute's stored value may be out of date. */
TrpGameplayAttribute trp_attribute_read(TrpAbilities *abilities, TrpAttributeAt at) {
    return trp_is_deferred(at.object)
               ? evaluate(abilities, trp_component(TrpAbilitySystem, actor_of(at.object)), at, 0)
               : *trp_attribute_value(at);
}

/* ---- Changes ---- */

static bool update(TrpAbilities *abilities, const TrpAbilitySystem *system, TrpAttributeAt at,
                   int depth) {
    TrpGameplayAttribute *value = trp_attribute_value(at);
    float before = value->current;
    if (trp_is_deferred(at.object)) {
        *value = evaluate(abilities, system, at, 0);
        return true;
    }
    *value = evaluate(abilities, system, at, depth);
    bool changed = value->current != before && !(isnan(before) && isnan(value->current));
    if (changed) {
        (void)trp_abilities_push(abilities, &abilities->changes,
                                 (TrpAttributeChange){at.property, before, value->current});
    }
    return changed;
}

static void update_members(TrpAbilities *abilities, const TrpAbilitySystem *system,
                           TrpObject *object, bool only_limited) {
    const TrpType *layout = trp_class_layout(trp_class_if_alive(object));
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        if (trp_is_attribute(property) && !trp_is_deferred(object) &&
            (!only_limited || property->min_name || property->max_name)) {
            update(abilities, system, (TrpAttributeAt){object, property, false}, 0);
        }
    }
}

void trp_attributes_update(TrpAbilities *abilities, const TrpAbilitySystem *system,
                           const TrpAttributeAt *list, uint32_t count) {
    bool has_limit = false;
    for (uint32_t i = 0; i < count; i++) {
        has_limit |= list[i].limits_others;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (update(abilities, system, list[i], has_limit ? 0 : LIMITS_ARE_CURRENT) &&
            list[i].limits_others) {
            update_members(abilities, system, list[i].object, true);
        }
    }
}

void trp_attributes_update_all(TrpAbilities *abilities, TrpActor *actor) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    update_members(abilities, system, trp_up(TrpObject, actor), false);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        update_members(abilities, system, component, false);
    }
}

void trp_attributes_refresh(TrpAbilities *abilities, TrpActor *actor) {
    uint32_t first = abilities->changes.count;
    trp_attributes_update_all(abilities, actor);
    abilities->changes.count = first;
}

void trp_attributes_tell(TrpAbilities *abilities, TrpActor *actor, uint32_t first,
                         TrpGameplayEffectClass effect, TrpActorRef source) {
    for (uint32_t i = first, end = abilities->changes.count; i < end; i++) {
        TrpAttributeChange change = abilities->changes.items[i];
        TrpString name = {change.property->name, (uint32_t)strlen(change.property->name), 0};
        trp_call(TrpAttributeListener, attribute_changed, actor, name, change.before, change.after,
                 effect, source);
        TRP_EACH_COMPONENT (TrpObject, component, actor) {
            const TrpAbilitySystem *system = trp_cast(TrpAbilitySystem, component);
            if (system) {
                trp_broadcast(TrpAttributeChanged, system, &system->on_attribute_changed, name,
                              change.before, change.after, effect, source);
            }
            trp_call(TrpAttributeListener, attribute_changed, component, name, change.before,
                     change.after, effect, source);
        }
    }
    abilities->changes.count = first;
}

/* ---- The type ---- */

static void fill(void *value) {
    ((TrpGameplayAttribute *)value)->current = ((TrpGameplayAttribute *)value)->base;
}

static void on_register(TrpObject *object, const TrpProperty *property) {
    TrpAbilities *abilities = trp_abilities_of(object);
    if (abilities) {
        TrpAttributeAt at = {object, property, false};
        *trp_attribute_value(at) =
            evaluate(abilities, trp_component(TrpAbilitySystem, actor_of(object)), at, 0);
    }
}

/* The base has changed already, so the rest follows even where nobody may be told. */
static void on_change(TrpObject *object, const TrpProperty *property) {
    TrpAbilities *abilities = trp_abilities_of(object);
    if (!abilities) {
        return;
    }
    TrpActor *actor = actor_of(object);
    uint32_t first = abilities->changes.count;
    trp_attributes_update(abilities, trp_component(TrpAbilitySystem, actor),
                          &(TrpAttributeAt){object, property, true}, 1);
    if (trp_abilities_enter(object, "setting an attribute")) {
        if (!abilities->is_stopped) {
            trp_attributes_tell(abilities, actor, first, (TrpGameplayEffectClass){0},
                                (TrpActorRef){0});
        }
        trp_abilities_leave(abilities);
    }
    abilities->changes.count = first;
}

static const TrpStructHooks attribute_hooks = {.name = "attribute",
                                               .written = "base",
                                               .read = "current",
                                               .has_named_bounds = true,
                                               .fill = fill,
                                               .on_register = on_register,
                                               .on_change = on_change};

TRP_DEFINE_HOOKED_STRUCT(TrpGameplayAttribute, &attribute_hooks,
                         TRP_PROPERTY(TrpGameplayAttribute, base),
                         TRP_PROPERTY(TrpGameplayAttribute, current, .transient = true,
                                      .read_only = true));

TRP_DEFINE(TrpAttributeListener);

TrpGameplayAttribute trp_attribute_(const TrpActor *actor, const char *name) {
    TrpAttributeAt at = trp_attribute_require(actor, name);
    return at.property ? trp_attribute_read(trp_abilities_of(actor), at)
                       : (TrpGameplayAttribute){0};
}

bool trp_set_attribute_(TrpActor *actor, const char *name, float base) {
    TrpAttributeAt at = trp_attribute_require(actor, name);
    return at.property && trp_property_set_float(at.object, at.property, base);
}
