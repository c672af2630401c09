/* The tags that effects and abilities grant. An AbilitySystem pushes each once, and notes that it
 * has. So it takes back exactly what it gave, even after a patch has changed or deleted an effect.
 */
#include "internal.h"

#include <troupe/actor_tags.h>

const TrpClass *trp_granter_of(TrpAbilities *abilities, const TrpAbilitySystem *system,
                               TrpTag tag) {
    TRP_EACH_ITEM (active, system->effects) {
        const TrpGameplayEffect *effect = trp_effect_info(abilities, active->effect)->effect;
        if (effect && trp_tags_has_exact(&effect->grants, tag)) {
            return active->effect.cls;
        }
    }
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, trp_parent(system)) {
        if (ability->is_active && trp_tags_has_exact(&ability->grants, tag)) {
            return trp_class_if_alive(ability);
        }
    }
    return NULL;
}

static void settle(TrpAbilities *abilities, TrpAbilitySystem *system, TrpTag tag) {
    bool is_granted = trp_granter_of(abilities, system, tag) != NULL;
    if (is_granted == trp_tags_has_exact(&system->pushed_, tag) ||
        trp_follows_server(trp_parent(system))) {
        return;
    }
    if (!is_granted) {
        trp_tags_remove(&system->pushed_, tag);
        trp_pop_tag(trp_parent(system), tag);
    } else if (trp_array_push(system, &system->pushed_, tag)) {
        system->has_applied_.is_set = true;
        trp_push_tag(trp_parent(system), tag);
    }
}

/* A listener may change or free the list, so it is read afresh for each tag. */
static void settle_list(TrpAbilities *abilities, TrpAbilitySystem *system, const void *owner,
                        const TrpTags *tags) {
    for (uint32_t i = 0; trp_class_if_alive(system) && trp_class_if_alive(owner) && i < tags->count;
         i++) {
        settle(abilities, system, tags->items[i]);
    }
}

void trp_tags_settle(TrpAbilities *abilities, TrpAbilitySystem *system, const TrpTags *tags) {
    settle_list(abilities, system, system, tags);
}

void trp_tags_settle_all(TrpAbilities *abilities, TrpAbilitySystem *system) {
    for (uint32_t i = trp_class_if_alive(system) ? system->pushed_.count : 0; i--;) {
        if (trp_class_if_alive(system) && i < system->pushed_.count) {
            settle(abilities, system, system->pushed_.items[i]);
        }
    }
    for (uint32_t i = 0; trp_class_if_alive(system) && i < system->effects.count; i++) {
        const TrpGameplayEffect *effect = trp_defaults(system->effects.items[i].effect);
        if (effect) {
            settle_list(abilities, system, effect, &effect->grants);
        }
    }
    TRP_EACH_COMPONENT (TrpGameplayAbility, ability, trp_parent(system)) {
        if (ability->is_active) {
            settle_list(abilities, system, ability, &ability->grants);
        }
    }
}
