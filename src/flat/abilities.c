/* Attributes, effects, abilities and cues. */
#include "flat/arguments.h"

#define ABILITY(handle) AS(TrpGameplayAbility, handle)
#define IS_EFFECT(cls) IS_CLASS(TrpGameplayEffect, cls)
#define EFFECT(cls) ((TrpGameplayEffectClass){cls})

/* ---- Attributes ---- */

void trp_flat_attribute(TrpWorld *world, TrpHandle actor, const char *name,
                        TrpGameplayAttribute *attribute) {
    GIVE(attribute, trp_attribute_(ACTOR(actor), name));
}

bool trp_flat_set_attribute(TrpWorld *world, TrpHandle actor, const char *name, float base) {
    return trp_set_attribute_(ACTOR(actor), name, base);
}

bool trp_flat_attribute_explain(TrpWorld *world, TrpHandle actor, const char *name,
                                TrpBuffer *text) {
    return trp_attribute_explain_(ACTOR(actor), name, text);
}

/* ---- Effects ---- */

static bool give_outcome(TrpEffectHandle outcome, TrpEffectHandle *applied) {
    if (applied) {
        *applied = outcome;
    }
    return outcome.applied;
}

bool trp_flat_apply_effect(TrpWorld *world, TrpHandle target, const TrpClass *effect,
                           TrpHandle source, float value, TrpEffectHandle *applied) {
    TrpActor *cause;
    return give_outcome(IS_EFFECT(effect) && IF_GIVEN(TrpActor, source, cause)
                            ? trp_apply_effect_(ACTOR(target), EFFECT(effect), cause, value)
                            : (TrpEffectHandle){.applied = false},
                        applied);
}

bool trp_flat_hold_effect(TrpWorld *world, TrpHandle ability, TrpHandle target,
                          const TrpClass *effect, float value, TrpEffectHandle *applied) {
    return give_outcome(
        IS_EFFECT(effect) ? trp_hold_effect_(ABILITY(ability), ACTOR(target), EFFECT(effect), value)
                          : (TrpEffectHandle){.applied = false},
        applied);
}

bool trp_flat_effect_explain(TrpWorld *world, TrpHandle target, const TrpClass *effect,
                             TrpHandle source, TrpBuffer *text) {
    TrpActor *cause;
    return IS_EFFECT(effect) && IF_GIVEN(TrpActor, source, cause) &&
           trp_effect_explain_(ACTOR(target), EFFECT(effect), cause, text);
}

bool trp_flat_remove_effect(TrpWorld *world, const TrpEffectHandle *applied, int stacks) {
    return GIVEN(applied) && trp_flat_is_alive(world, applied->system.handle) &&
           AS(TrpAbilitySystem, applied->system.handle) &&
           trp_remove_effect_(world, *applied, stacks);
}

int trp_flat_remove_effects(TrpWorld *world, TrpHandle target, const TrpClass *effect) {
    return IS_EFFECT(effect) ? trp_remove_effects_(ACTOR(target), EFFECT(effect)) : 0;
}

int trp_flat_remove_effects_matching(TrpWorld *world, TrpHandle target, const TrpTagQuery *query) {
    return trp_remove_effects_matching_(ACTOR(target), (TrpQuery){query});
}

int trp_flat_effect_stacks(TrpWorld *world, TrpHandle target, const TrpClass *effect) {
    return IS_EFFECT(effect) ? trp_effect_stacks_(ACTOR(target), EFFECT(effect)) : 0;
}

double trp_flat_effect_remaining(TrpWorld *world, TrpHandle target, const TrpClass *effect) {
    return IS_EFFECT(effect) ? trp_effect_remaining_(ACTOR(target), EFFECT(effect)) : 0;
}

/* ---- Abilities ---- */

TrpHandle trp_flat_grant_ability(TrpWorld *world, TrpHandle actor, const TrpClass *ability_class) {
    return IS_CLASS(TrpGameplayAbility, ability_class)
               ? trp_flat_handle(
                     trp_grant_ability_(ACTOR(actor), (TrpGameplayAbilityClass){ability_class}))
               : 0;
}

bool trp_flat_revoke_ability(TrpWorld *world, TrpHandle actor, const TrpClass *ability_class) {
    return IS_CLASS(TrpGameplayAbility, ability_class) &&
           trp_revoke_ability_(ACTOR(actor), (TrpGameplayAbilityClass){ability_class});
}

bool trp_flat_activate_ability(TrpWorld *world, TrpHandle ability) {
    return trp_activate_ability_(ABILITY(ability));
}

int trp_flat_activate_abilities(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) ? trp_activate_abilities_(ACTOR(actor), TAG(tag)) : 0;
}

int trp_flat_send_ability_event(TrpWorld *world, TrpHandle actor, TrpTagId tag, TrpHandle source,
                                float value) {
    TrpActor *cause;
    return IS_TAG(tag) && IF_GIVEN(TrpActor, source, cause)
               ? trp_send_ability_event_(ACTOR(actor), TAG(tag), cause, value)
               : 0;
}

void trp_flat_end_ability(TrpWorld *world, TrpHandle ability) {
    trp_end_ability_(ABILITY(ability), false);
}

void trp_flat_cancel_ability(TrpWorld *world, TrpHandle ability) {
    trp_end_ability_(ABILITY(ability), true);
}

int trp_flat_cancel_abilities(TrpWorld *world, TrpHandle actor, const TrpTagQuery *query) {
    return trp_cancel_abilities_(ACTOR(actor), (TrpQuery){query});
}

double trp_flat_cooldown_remaining(TrpWorld *world, TrpHandle ability) {
    return trp_cooldown_remaining_(ABILITY(ability));
}

bool trp_flat_ability_explain(TrpWorld *world, TrpHandle ability, TrpBuffer *text) {
    return trp_ability_explain_(ABILITY(ability), text);
}

void trp_flat_play_cue(TrpWorld *world, TrpHandle target, TrpTagId tag, TrpHandle source) {
    TrpActor *cause;
    if (IS_TAG(tag) && IF_GIVEN(TrpActor, source, cause)) {
        trp_play_cue_(ACTOR(target), TAG(tag), cause);
    }
}

TrpHandle trp_flat_ability_system(TrpWorld *world, TrpHandle actor) {
    return trp_flat_handle(trp_ability_system_(ACTOR(actor)));
}
