/* Where a modifier's amount comes from, and keeping that for as long as its effect lasts. */
#include "internal.h"

#include <troupe/library.h>

typedef struct Arguments {
    TrpActorRef target, source;
    float value, room_for_result;
} Arguments;

const TrpFunction *trp_amount_function(const TrpClass *effect, const char *name) {
    const TrpFunction *function = trp_class_function(effect, name);
    if (!function || !function->result || function->result->kind != TRP_TYPE_FLOAT ||
        function->result->size != sizeof(float) || function->parameters->count > 3) {
        return NULL;
    }
    for (uint32_t i = 0; i < function->parameters->count; i++) {
        const TrpType *type = function->parameters->members[i]->type;
        bool is_actor =
            type->kind == TRP_TYPE_REF &&
            trp_class_is_a(trp_class(TrpActor, trp_defaults((TrpObjectClass){effect})).cls,
                           type->cls);
        if (i < 2 ? !is_actor : type != function->result) {
            return NULL;
        }
    }
    return function;
}

static float call_function(const TrpApplication *application, const TrpModifier *modifier) {
    TrpGameplayEffectClass effect = trp_effect_class(application->effect);
    const TrpFunction *function = trp_amount_function(effect.cls, trp_text(modifier->of));
    Arguments block = {trp_ref(TrpActor, application->target), application->source,
                       application->value, 0};
    if (!function) {
        return NAN;
    }
    float *result = (float *)(void *)((char *)&block + function->result_offset);
    *result = 0;
    trp_invoke(trp_defaults_in(application->abilities->world, effect), function, &block);
    return *result;
}

/* A patch may reorder the modifiers, so what was captured is known by this and not by position. */
static uint32_t key_of(const TrpModifier *modifier) {
    uint32_t key = modifier->from;
    for (uint32_t i = 0; i < modifier->of.length; i++) {
        key = (key ^ (unsigned char)modifier->of.text[i]) * 16777619u;
    }
    return key;
}

const float *trp_captured_input(const TrpActiveEffect *active, const TrpModifier *modifier) {
    if (modifier->from == TRP_FROM_CONSTANT || modifier->from == TRP_FROM_CALLER) {
        return &active->value;
    }
    uint32_t key = key_of(modifier);
    TRP_EACH_ITEM (captured, active->captured) {
        if (captured->key == key) {
            return &captured->value;
        }
    }
    return NULL;
}

float trp_input_read(const TrpApplication *application, const TrpModifier *modifier,
                     float otherwise) {
    if (modifier->from == TRP_FROM_FUNCTION) {
        return call_function(application, modifier);
    }
    if (modifier->from != TRP_FROM_SOURCE && modifier->from != TRP_FROM_TARGET) {
        return modifier->from == TRP_FROM_CALLER ? application->value : 0;
    }
    const TrpActor *actor = modifier->from == TRP_FROM_TARGET
                                ? application->target
                                : trp_get(application->abilities->world, application->source);
    TrpAttributeAt at = trp_attribute_find(application->abilities, actor, modifier->of.text);
    return at.property ? trp_attribute_read(application->abilities, at).current : otherwise;
}

bool trp_inputs_read(TrpApplication *application, const TrpActiveEffect *earlier) {
    const TrpGameplayEffect *effect = application->effect;
    uint32_t count = effect->modifiers.count;
    /* A function may end the effect, so all that was captured is copied out first. */
    for (uint32_t i = 0; i < count && i < TRP_MAX_MODIFIERS; i++) {
        const float *captured =
            earlier ? trp_captured_input(earlier, &effect->modifiers.items[i]) : NULL;
        application->inputs[i] = captured ? *captured : NAN;
    }
    for (uint32_t i = 0; i < count; i++) {
        const TrpModifier *modifier = &effect->modifiers.items[i];
        if (i == TRP_MAX_MODIFIERS || !trp_class_if_alive(application->target)) {
            return false;
        }
        application->inputs[i] = trp_input_read(application, modifier, application->inputs[i]);
        if (!isfinite(application->inputs[i]) || !isfinite(modifier->amount)) {
            trp_report(trp_log(effect), TRP_WARNING, TRP_BAD_VALUE, (TrpLocation){0},
                       "%s does nothing, since its amount for '%s' is missing or not finite",
                       trp_class_name(trp_effect_class(effect).cls), trp_text(modifier->attribute));
            return false;
        }
    }
    return trp_class_if_alive(application->target) != NULL;
}

bool trp_input_capture(TrpAbilitySystem *system, TrpActiveEffect *active,
                       const TrpModifier *modifier, float input) {
    float *kept = (float *)trp_captured_input(active, modifier);
    if (kept && kept != &active->value) {
        *kept = input;
    }
    return kept ||
           trp_array_push(system, &active->captured, (TrpCapturedAmount){key_of(modifier), input});
}

bool trp_inputs_capture(const TrpApplication *application, TrpAbilitySystem *system,
                        TrpActiveEffect *active) {
    const TrpGameplayEffect *effect = application->effect;
    bool done = true;
    for (uint32_t i = 0; done && i < effect->modifiers.count; i++) {
        done =
            trp_input_capture(system, active, &effect->modifiers.items[i], application->inputs[i]);
    }
    return done;
}

double trp_base_after(const TrpApplication *application, TrpAttributeAt at) {
    TrpFormula formula = TRP_NO_MODIFIERS;
    for (uint32_t i = 0; i < application->effect->modifiers.count; i++) {
        const TrpModifier *modifier = &application->effect->modifiers.items[i];
        if (trp_modifies(application->abilities, modifier, at)) {
            float input = modifier->from == TRP_FROM_CONSTANT ? 0 : application->inputs[i];
            trp_formula_add(&formula, modifier, input, application->stacks);
        }
    }
    return trp_formula_result(&formula, trp_attribute_value(at)->base);
}
