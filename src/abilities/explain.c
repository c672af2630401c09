/* Telling a person how attributes come about, and what an actor's effects and abilities do. */
#include "internal.h"

void trp_explain_number(TrpBuffer *text, const void *object, double number) {
    TrpRegistry *registry = trp_registry((const TrpObject *)object);
    const TrpType *type = trp_type(float, registry);
    if (type) {
        trp_value_write(registry, type, &(float){(float)number}, text);
    }
}

/* Rounded up to a tenth, so that what is not over never reads 0. */
void trp_explain_seconds(TrpBuffer *text, const void *object, double seconds) {
    trp_explain_number(text, object, fmax(ceil(seconds * 10 - 0.01), 1) / 10);
    trp_buffer_append_text(text, " s");
}

static void add_effect_name(TrpBuffer *text, const TrpActiveEffect *active) {
    trp_buffer_append_text(text, trp_class_name(active->effect.cls));
    if (active->stacks > 1) {
        trp_buffer_format(text, " (%d stacks)", active->stacks);
    }
}

/* ---- Attributes ---- */

static void add_modifier(TrpBuffer *text, const TrpObject *object, const TrpActiveEffect *active,
                         const TrpModifier *modifier, float input) {
    TrpFormula alone = TRP_NO_MODIFIERS;
    trp_formula_add(&alone, modifier, input, active->stacks);
    double sum = alone.add + alone.percent + alone.add_final;
    bool is_product = modifier->operation == TRP_MODIFY_MULTIPLY;
    trp_buffer_append_text(text, alone.is_overridden ? ", set to "
                                 : is_product        ? ", times "
                                 : sum < 0           ? ", "
                                                     : ", +");
    trp_explain_number(text, object,
                       alone.is_overridden ? alone.override
                       : is_product        ? alone.product
                                           : sum);
    trp_buffer_append_text(text, modifier->operation == TRP_MODIFY_PERCENT     ? "% from "
                                 : modifier->operation == TRP_MODIFY_ADD_FINAL ? " at the end from "
                                                                               : " from ");
    add_effect_name(text, active);
}

static void add_limit(TrpBuffer *text, TrpAttributeAt at, const char *which, const char *name,
                      double limit) {
    if (trp_attribute_value(at)->current == (float)limit) {
        trp_buffer_format(text, ", at its %s%s%s", which, name ? " of " : "", name ? name : "");
    }
}

static void add_attribute(TrpAbilities *abilities, const TrpActor *actor, TrpAttributeAt at,
                          TrpBuffer *text) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    trp_buffer_format(text, "%s is ", at.property->name);
    trp_explain_number(text, actor, trp_attribute_value(at)->current);
    trp_buffer_append_text(text, ": base ");
    trp_explain_number(text, actor, trp_attribute_value(at)->base);
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        const TrpActiveEffect *active = &system->effects.items[i];
        const TrpGameplayEffect *effect = trp_defaults(active->effect);
        for (uint32_t m = 0; effect && trp_effect_is_held(effect) && m < effect->modifiers.count;
             m++) {
            const TrpModifier *modifier = &effect->modifiers.items[m];
            const float *input = trp_captured_input(active, modifier);
            if (input && !isnan(*input) && trp_modifies(abilities, modifier, at)) {
                add_modifier(text, at.object, active, modifier, *input);
            }
        }
    }
    TrpLimits limits = trp_attribute_limits(abilities, system, at);
    add_limit(text, at, "min", at.property->min_name, limits.low);
    add_limit(text, at, "max", at.property->max_name, limits.high);
}

bool trp_attribute_explain_(const TrpActor *actor, const char *name, TrpBuffer *text) {
    TrpAttributeAt at = trp_attribute_require(actor, name);
    if (at.property && text) {
        add_attribute(trp_abilities_of(actor), actor, at, text);
    }
    return at.property != NULL;
}

/* ---- Effects and abilities ---- */

static void add_effect(const TrpAbilitySystem *system, const TrpActiveEffect *active,
                       TrpBuffer *text) {
    const TrpGameplayEffect *effect = trp_defaults(active->effect);
    if (!effect) {
        trp_buffer_append_text(text, "An effect whose class is missing does nothing\n");
        return;
    }
    add_effect_name(text, active);
    trp_buffer_append_text(text, effect->duration >= 0 ? ": ends in " : ": lasts until removed");
    if (effect->duration >= 0) {
        trp_explain_seconds(text, system, trp_effect_ends(active, effect) - trp_clock_now(system));
    }
    if (effect->period > 0) {
        trp_buffer_append_text(text, ", acts in ");
        trp_explain_seconds(text, system,
                            active->acted + trp_effect_period(effect) - trp_clock_now(system));
    }
    const TrpActor *source = trp_get(system, active->source);
    if (source) {
        trp_buffer_append_text(text, ", from ");
        trp_address(source, NULL, text);
    }
    trp_buffer_append_text(text, "\n");
}

static void add_ability(const TrpGameplayAbility *ability, TrpBuffer *text) {
    const char *name = trp_class_name(trp_class_if_alive(ability));
    if (ability->is_active) {
        trp_buffer_format(text, "%s: active", name);
    } else if (!trp_ability_explain(ability, text) && trp_class_if_alive(ability)) {
        trp_buffer_format(text, "%s: ready%s%s%s", name,
                          ability->refusal.length ? " (its last try failed: " : "",
                          trp_text(ability->refusal), ability->refusal.length ? ")" : "");
    }
    trp_buffer_append_text(text, "\n");
}

void trp_abilities_explain(TrpWorld *world, void *state, const TrpObject *object, TrpBuffer *text) {
    const TrpActor *actor = trp_cast(TrpActor, object);
    const TrpType *layout = trp_class_layout(trp_class_if_alive(object));
    (void)world;
    for (uint32_t i = 0; i < layout->count; i++) {
        if (trp_is_attribute(layout->members[i])) {
            add_attribute(state, actor ? actor : trp_parent(object),
                          (TrpAttributeAt){(TrpObject *)object, layout->members[i], false}, text);
            trp_buffer_append_text(text, "\n");
        }
    }
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    for (uint32_t i = 0; system && i < system->effects.count; i++) {
        add_effect(system, &system->effects.items[i], text);
    }
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, actor) {
        add_ability(ability, text);
    }
}
