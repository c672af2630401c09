/* The functions through which graphs reach the module. An ability's own are in its table. */
#include "internal.h"

#define ACTOR(ref) trp_get(world, ref)

static TrpGameplayAttribute get_attribute(TrpWorld *world, TrpActorRef target,
                                          TrpString attribute) {
    return trp_attribute(ACTOR(target), trp_text(attribute));
}

static bool set_attribute(TrpWorld *world, TrpActorRef target, TrpString attribute, float base) {
    return trp_set_attribute(ACTOR(target), trp_text(attribute), base);
}

static void warn_if_null(TrpWorld *world, const TrpClass *cls, const char *call, const char *pin) {
    if (!cls) {
        trp_report(trp_log(world), TRP_WARNING, TRP_BAD_VALUE, (TrpLocation){0},
                   "%s does nothing, since its %s is null", call, pin);
    }
}

static TrpEffectHandle apply_effect(TrpWorld *world, TrpActorRef target,
                                    TrpGameplayEffectClass effect, TrpActorRef source,
                                    float value) {
    warn_if_null(world, effect.cls, "apply_effect", "effect");
    return trp_apply_effect_from(ACTOR(target), effect, ACTOR(source), value);
}

static TrpEffectHandle hold_effect(TrpWorld *world, TrpGameplayAbilityRef target, TrpActorRef on,
                                   TrpGameplayEffectClass effect, float value) {
    TrpGameplayAbility *ability = trp_get(world, target);
    warn_if_null(world, effect.cls, "hold_effect", "effect");
    return trp_hold_effect(ability, on.handle ? ACTOR(on) : trp_parent(ability), effect, value);
}

static int remove_effects(TrpWorld *world, TrpActorRef target, TrpGameplayEffectClass effect) {
    return trp_remove_effects(ACTOR(target), effect);
}

static int remove_matching(TrpWorld *world, TrpActorRef target, TrpQuery query) {
    return trp_remove_effects_matching(ACTOR(target), query);
}

static int effect_stacks(TrpWorld *world, TrpActorRef target, TrpGameplayEffectClass effect) {
    return trp_effect_stacks(ACTOR(target), effect);
}

static double effect_remaining(TrpWorld *world, TrpActorRef target, TrpGameplayEffectClass effect) {
    return trp_effect_remaining(ACTOR(target), effect);
}

static TrpGameplayAbilityRef grant_ability(TrpWorld *world, TrpActorRef target,
                                           TrpGameplayAbilityClass ability) {
    warn_if_null(world, ability.cls, "grant_ability", "ability");
    return trp_ref(TrpGameplayAbility, trp_grant_ability(ACTOR(target), ability));
}

static bool revoke_ability(TrpWorld *world, TrpActorRef target, TrpGameplayAbilityClass ability) {
    return trp_revoke_ability(ACTOR(target), ability);
}

static int activate_abilities(TrpWorld *world, TrpActorRef target, TrpTag tag) {
    return trp_activate_abilities(ACTOR(target), tag);
}

static int send_event(TrpWorld *world, TrpActorRef target, TrpTag tag, TrpActorRef source,
                      float value) {
    return trp_send_ability_event(ACTOR(target), tag, ACTOR(source), value);
}

static int cancel_abilities(TrpWorld *world, TrpActorRef target, TrpQuery query) {
    return trp_cancel_abilities(ACTOR(target), query);
}

static void play_cue(TrpWorld *world, TrpActorRef target, TrpTag tag, TrpActorRef source) {
    trp_play_cue(ACTOR(target), tag, ACTOR(source));
}

static TrpAbilitySystemRef ability_system(TrpWorld *world, TrpActorRef target) {
    return trp_ref(TrpAbilitySystem, trp_ability_system(ACTOR(target)));
}

#define TARGET (TrpActorRef, target)
#define SOURCE (TrpActorRef, source)
#define EFFECT (TrpGameplayEffectClass, effect)
#define ABILITY (TrpGameplayAbilityClass, ability)

TRP_CLASS(TrpAbilityLibrary, TrpObject);
struct TrpAbilityLibrary {
    TRP_EXTENDS(TrpAbilityLibrary, TrpObject);
};

TRP_DEFINE(TrpAbilityLibrary,
    .abstract = true,
    .sealed = true,
    TRP_STATIC_PURE_FUNCTION(get_attribute, TrpGameplayAttribute, get_attribute, TARGET,
                             (TrpString, attribute)),
    TRP_STATIC_FUNCTION(set_attribute, bool, set_attribute, TARGET, (TrpString, attribute),
                        (float, base)),
    TRP_STATIC_FUNCTION(apply_effect, TrpEffectHandle, apply_effect, TARGET, EFFECT, SOURCE,
                        (float, value)),
    TRP_STATIC_FUNCTION(hold_effect, TrpEffectHandle, hold_effect, (TrpGameplayAbilityRef, target),
                        (TrpActorRef, on), EFFECT, (float, value)),
    TRP_STATIC_FUNCTION(trp_remove_effect_, bool, remove_effect, (TrpEffectHandle, handle),
                        (int, stacks)),
    TRP_STATIC_FUNCTION(remove_effects, int, remove_effects, TARGET, EFFECT),
    TRP_STATIC_FUNCTION(remove_matching, int, remove_effects_matching, TARGET, (TrpQuery, query)),
    TRP_STATIC_PURE_FUNCTION(effect_stacks, int, effect_stacks, TARGET, EFFECT),
    TRP_STATIC_PURE_FUNCTION(effect_remaining, double, effect_remaining, TARGET, EFFECT),
    TRP_STATIC_FUNCTION(grant_ability, TrpGameplayAbilityRef, grant_ability, TARGET, ABILITY),
    TRP_STATIC_FUNCTION(revoke_ability, bool, revoke_ability, TARGET, ABILITY),
    TRP_STATIC_FUNCTION(activate_abilities, int, activate_abilities, TARGET, (TrpTag, tag)),
    TRP_STATIC_FUNCTION(send_event, int, send_ability_event, TARGET, (TrpTag, tag), SOURCE,
                        (float, value)),
    TRP_STATIC_FUNCTION(cancel_abilities, int, cancel_abilities, TARGET, (TrpQuery, query)),
    TRP_STATIC_FUNCTION(play_cue, void, play_cue, TARGET, (TrpTag, tag), SOURCE),
    TRP_STATIC_FUNCTION(ability_system, TrpAbilitySystemRef, ability_system, TARGET));

bool trp_register_ability_nodes(TrpRegistry *registry) {
    return trp_register(TrpAbilityLibrary, registry);
}
