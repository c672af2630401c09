/* Whether an effect can be applied and an ability can start, and if not, why. */
#include "internal.h"

static const char *name_of(const void *object) {
    return trp_class_name(trp_class_if_alive(object));
}

/* Gives true. */
static bool say(TrpBuffer *why, const char *text, const char *more) {
    if (why) {
        trp_buffer_format(why, "%s%s", text, more);
    }
    return true;
}

/* ---- Requirements ---- */

/* The null tag unless one of the actor's tags is to blame: the query would match without it, or
 * matches no tags at all but not that one. */
static TrpTag find_blocker(TrpAbilities *abilities, const TrpTags *tags, TrpQuery query) {
    bool needs_nothing = trp_query_matches(query, &(TrpTags){0});
    TRP_EACH_ITEM (tag, *tags) {
        abilities->scratch.count = 0;
        TRP_EACH_ITEM (other, *tags) {
            if ((other == tag) == needs_nothing) {
                (void)trp_abilities_push(abilities, &abilities->scratch, *other);
            }
        }
        if (trp_query_matches(query, &abilities->scratch) != needs_nothing) {
            return *tag;
        }
    }
    return (TrpTag){0};
}

static bool fails_requirement(TrpAbilities *abilities, const TrpActor *actor, TrpQuery query,
                              TrpBuffer *why) {
    bool fails = !trp_query_matches(query, trp_actor_tags(actor));
    if (!fails || !why) {
        return fails;
    }
    TrpTag blocker = find_blocker(abilities, trp_actor_tags(actor), query);
    if (!blocker.id) {
        say(why, "needs ", "");
        trp_tag_query_write(query.compiled, why);
        return true;
    }
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, actor);
    const TrpClass *granter = system ? trp_granter_of(abilities, system, blocker) : NULL;
    say(why, "blocked by ", trp_tag_name(trp_registry_tags(trp_registry(actor)), blocker));
    return !granter || say(why, ", from ", trp_class_name(granter));
}

/* ---- Effects ---- */

static bool lacks(TrpAbilities *abilities, const TrpActor *actor, TrpString name, TrpBuffer *why) {
    bool is_missing = !trp_attribute_find(abilities, actor, name.text).property;
    if (is_missing && why) {
        trp_buffer_format(why, "%s has no attribute '%s'", name_of(actor), trp_text(name));
    }
    return is_missing;
}

static bool is_broken(const TrpApplication *application, const TrpModifier *modifier,
                      TrpBuffer *why) {
    TrpAbilities *abilities = application->abilities;
    if (lacks(abilities, application->target, modifier->attribute, why)) {
        return true;
    }
    if (modifier->from == TRP_FROM_SOURCE) {
        const TrpActor *source = trp_get(abilities->world, application->source);
        return source ? lacks(abilities, source, modifier->of, why)
                      : say(why, "it has no source, from which to read ", trp_text(modifier->of));
    }
    if (modifier->from == TRP_FROM_FUNCTION) {
        return !trp_amount_function(trp_class_if_alive(application->effect),
                                    trp_text(modifier->of)) &&
               say(why, "it has no function that fits an amount, called ", trp_text(modifier->of));
    }
    return modifier->from == TRP_FROM_TARGET &&
           lacks(abilities, application->target, modifier->of, why);
}

static bool is_immune(const TrpApplication *application, TrpBuffer *why) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, application->target);
    if (!system) {
        return false;
    }
    TRP_EACH_ITEM (active, system->effects) {
        const TrpGameplayEffect *other =
            trp_effect_info(application->abilities, active->effect)->effect;
        if (other && other->immune_to.compiled &&
            trp_effect_matches(application->abilities, application->effect, other->immune_to)) {
            return say(why, "immune, from ", name_of(other));
        }
    }
    return trp_effect_matches(application->abilities, application->effect, system->immune_to) &&
           say(why, "immune", "");
}

TrpRefusal trp_effect_refusal(const TrpApplication *application, TrpBuffer *why) {
    const TrpGameplayEffect *effect = application->effect;
    if (fails_requirement(application->abilities, application->target, effect->requirement, why) ||
        is_immune(application, why)) {
        return TRP_REFUSED;
    }
    if (effect->modifiers.count > TRP_MAX_MODIFIERS) {
        say(why, "it is past the limit of modifiers", "");
        return TRP_REFUSED_BROKEN;
    }
    TRP_EACH_ITEM (modifier, effect->modifiers) {
        if (is_broken(application, modifier, why)) {
            return TRP_REFUSED_BROKEN;
        }
    }
    return TRP_ACCEPTED;
}

/* ---- Abilities ---- */

/* Puts `name` and a colon before whatever reason follows, or takes them back if there is none. */
static size_t begin_reason(TrpBuffer *text, const char *name) {
    size_t start = text ? text->length : 0;
    say(text, name, ": ");
    return start;
}

static bool end_reason(TrpBuffer *text, size_t start, bool is_refused) {
    if (text && !is_refused) {
        trp_buffer_truncate(text, start);
    }
    return is_refused;
}

static void say_price(TrpBuffer *why, TrpAttributeAt at, double price, TrpGameplayAttribute has,
                      float least) {
    say(why, "costs ", "");
    trp_explain_number(why, at.object, price);
    trp_buffer_format(why, " %s, and has ", at.property->name);
    trp_explain_number(why, at.object, has.current);
    if (has.current > has.base) {
        say(why, ", but is paid from its base of ", "");
        trp_explain_number(why, at.object, has.base);
    }
    if (least != 0) {
        say(why, ", with a min of ", "");
        trp_explain_number(why, at.object, least);
    }
}

/* Above the attribute's min, or else 0, both values must cover the price: `current` since that is
 * what the actor has, and `base` since a bonus cannot be spent, and would pay for ever. */
static bool is_too_dear(TrpApplication *cost, TrpBuffer *why) {
    const TrpAbilitySystem *system = trp_component(TrpAbilitySystem, cost->target);
    TRP_EACH_ITEM (modifier, cost->effect->modifiers) {
        TrpAttributeAt at =
            trp_attribute_find(cost->abilities, cost->target, modifier->attribute.text);
        if (!at.property) {
            continue;
        }
        double low = trp_attribute_limits(cost->abilities, system, at).low;
        float least = isinf(low) ? 0 : (float)low;
        TrpGameplayAttribute has = trp_attribute_read(cost->abilities, at);
        double after = trp_base_after(cost, at), drained = fmax((double)has.base - has.current, 0);
        if ((float)after < has.base && (float)(after - drained) < least) {
            if (why) {
                say_price(why, at, has.base - after, has, least);
            }
            return true;
        }
    }
    return false;
}

static bool cannot_pay(TrpAbilities *abilities, const TrpGameplayAbility *ability, TrpBuffer *why) {
    float inputs[TRP_MAX_MODIFIERS];
    TrpActor *actor = trp_parent(ability);
    TrpApplication cost = {
        abilities, trp_defaults(ability->cost), actor, trp_ref(TrpActor, actor), 0, 1, inputs};
    if (!cost.effect) {
        return ability->cost.cls && say(why, "its cost is broken", "");
    }
    size_t start = begin_reason(why, name_of(cost.effect));
    return end_reason(why, start, trp_effect_refusal(&cost, why) != TRP_ACCEPTED) ||
           (!trp_inputs_read(&cost, NULL) && say(why, "its cost has no amount", "")) ||
           (cost.effect->duration == 0 && is_too_dear(&cost, why));
}

static bool is_cooling(const TrpGameplayAbility *ability, TrpBuffer *why) {
    double remaining = trp_cooldown_remaining(ability);
    if (remaining > 0 && why) {
        say(why, "on cooldown for ", "");
        trp_explain_seconds(why, ability, remaining);
    }
    return remaining > 0;
}

static bool is_blocked(const TrpGameplayAbility *ability, TrpBuffer *why) {
    TRP_EACH_COMPONENT (TrpGameplayAbility, other, trp_parent(ability)) {
        if (other->is_active && trp_query_picks(other->blocks, &ability->tags)) {
            return say(why, "blocked by the ability ", name_of(other));
        }
    }
    return false;
}

bool trp_ability_is_refused(TrpAbilities *abilities, const TrpGameplayAbility *ability,
                            TrpBuffer *why) {
    const TrpActor *actor = trp_parent(ability);
    size_t start = begin_reason(why, name_of(ability));
    return end_reason(
        why, start,
        (ability->is_active && say(why, "already active", "")) ||
            (trp_follows_server(actor) && say(why, "only the server starts it", "")) ||
            (trp_is_deferred(ability) && say(why, "its spawn is not finished", "")) ||
            (!trp_is_active(ability) && say(why, "disabled", "")) ||
            ((trp_is_ending(ability) || trp_is_ending(actor)) && say(why, "being destroyed", "")) ||
            fails_requirement(abilities, actor, ability->requirement, why) ||
            is_blocked(ability, why) || is_cooling(ability, why) ||
            cannot_pay(abilities, ability, why) ||
            (!trp_call(TrpGameplayAbility, can_activate, ability).value &&
             say(why, "refused by its can_activate", "")));
}

bool trp_ability_explain_(const TrpGameplayAbility *ability, TrpBuffer *text) {
    TrpAbilities *abilities = trp_abilities_enter(ability, "trp_ability_explain");
    if (!abilities) {
        return false;
    }
    bool is_refused = abilities->is_stopped || trp_ability_is_refused(abilities, ability, text);
    trp_abilities_leave(abilities);
    return is_refused;
}

bool trp_effect_explain_(const TrpActor *target, TrpGameplayEffectClass effect,
                         const TrpActor *source, TrpBuffer *text) {
    TrpApplication application = {.abilities = trp_abilities_of(target),
                                  .effect = trp_defaults(effect),
                                  .target = (TrpActor *)target,
                                  .source = trp_ref(TrpActor, source)};
    if (!application.abilities || !application.effect) {
        return false;
    }
    size_t start = begin_reason(text, trp_class_name(effect.cls));
    return end_reason(text, start, trp_effect_refusal(&application, text) != TRP_ACCEPTED);
}
