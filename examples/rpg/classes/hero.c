#include "hero.h"

enum { REACH = 12, MOST_IN_REACH = 8 };

TRP_DEFINE(Usable);

TRP_DEFINE_ENUM(Slot, TRP_MEMBER(SLOT_NONE, "None"), TRP_MEMBER(SLOT_WEAPON, "Weapon"),
                TRP_MEMBER(SLOT_ARMOR, "Armor"), TRP_MEMBER(SLOT_RING, "Ring"),
                TRP_MEMBER(SLOT_CHARM, "Charm"));

static bool item_use(Item *self, HeroRef user) {
    (void)self, (void)user;
    return false;
}

TRP_DEFINE(Item,
    TRP_PROPERTIES(TRP_PROPERTY(Item, title),
                   TRP_PROPERTY(Item, about),
                   TRP_PROPERTY(Item, picture),
                   TRP_PROPERTY(Item, price, .min = 0),
                   TRP_PROPERTY(Item, fact),
                   TRP_PROPERTY_OF(Item, slot, Slot),
                   TRP_PROPERTY_OF(Item, effect, TrpGameplayEffectClass),
                   TRP_PROPERTY(Item, power),
                   TRP_PROPERTY_OF(Item, ability, TrpGameplayAbilityClass)),
    TRP_OVERRIDES(Item, .use = item_use));

TRP_DEFINE_STRUCT(Stack, TRP_PROPERTY_OF(Stack, item, ItemClass), TRP_PROPERTY(Stack, count));

static Stack *stack_of(const Hero *self, ItemClass item) {
    TRP_EACH_ITEM (stack, self->bag) {
        if (stack->item.cls == item.cls) {
            return stack;
        }
    }
    return NULL;
}

int hero_count(const Hero *self, ItemClass item) {
    const Stack *stack = stack_of(self, item);
    return stack ? stack->count : 0;
}

/* A null item empties the slot. */
static void wear(Hero *self, Slot slot, ItemClass item) {
    const Item *before = trp_defaults(self->worn[slot]), *after = trp_defaults(item);
    if (before) {
        trp_remove_effects(self, before->effect);
        trp_revoke_ability(self, before->ability);
    }
    self->worn[slot] = item;
    if (after) {
        trp_apply_effect_from(self, after->effect, self, after->power);
        trp_grant_ability(self, after->ability);
    }
}

void hero_give(Hero *self, ItemClass item, int count) {
    const Item *kind = trp_defaults(item);
    if (!self || !kind) {
        return;
    }
    Stack *stack = stack_of(self, item);
    if (stack) {
        stack->count += count;
    } else {
        trp_array_push(self, &self->bag, {item, count});
    }
    if (kind->slot != SLOT_NONE && !self->worn[kind->slot].cls) {
        wear(self, kind->slot, item);
    }
    if (kind->fact.id) {
        trp_add_tag(self, kind->fact);
    }
}

bool hero_take(Hero *self, ItemClass item, int count) {
    Stack *stack = stack_of(self, item);
    if (!stack || stack->count < count) {
        return false;
    }
    stack->count -= count;
    if (stack->count == 0) {
        trp_array_remove(self, &self->bag, (size_t)(stack - self->bag.items));
    }
    return true;
}

void hero_use(Hero *self, ItemClass item) {
    if (hero_count(self, item) == 0) {
        return;
    }
    Slot slot = trp_defaults(item)->slot;
    if (slot != SLOT_NONE) {
        wear(self, slot, self->worn[slot].cls == item.cls ? (ItemClass){0} : item);
    } else if (trp_call(Item, use, trp_defaults_in(self, item), self).value) {
        hero_take(self, item, 1);
    }
}

TrpActor *hero_usable(const Hero *self) {
    TrpActorRef near[MOST_IN_REACH];
    TrpVec3 here = trp_world_position(self);
    size_t count = trp_actors_in_sphere(self, here, REACH, NULL, near, MOST_IN_REACH);
    TrpActor *nearest = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < count && i < MOST_IN_REACH; i++) {
        TrpActor *actor = trp_get(near[i]);
        float distance = trp_vec3_distance(here, trp_world_position(actor));
        if (trp_is_a(Usable, actor) && distance < least) {
            nearest = actor;
            least = distance;
        }
    }
    return nearest;
}

static void hero_input(Hero *self, const TrpInput *input) {
    if (trp_tag_is(self, input->action, "Input.Move")) {
        self->super.heading = trp_vec3_normalize(input->value);
        if (trp_vec3_length(input->value) > 0) {
            self->super.facing = self->super.heading;
        }
    }
}

TRP_DEFINE(Hero,
    .abstract = true,
    .input = hero_input,
    TRP_PROPERTIES(
        TRP_PROPERTY_OF(Hero, mana, TrpGameplayAttribute, .min = 0, .max_name = "max_mana"),
        TRP_PROPERTY_OF(Hero, max_mana, TrpGameplayAttribute),
        TRP_ARRAY_OF(Hero, bag, Stack),
        TRP_FIXED_ARRAY_OF(Hero, worn, ItemClass)),
    TRP_PURE_FUNCTION(hero_count, int, count_of, (ItemClass, item)),
    TRP_FUNCTION(hero_give, void, give, (ItemClass, item), (int, count)),
    TRP_PARAMETER_DEFAULT(give, count, "1"),
    TRP_FUNCTION(hero_take, bool, take, (ItemClass, item), (int, count)),
    TRP_PARAMETER_DEFAULT(take, count, "1"),
    TRP_FUNCTION(hero_use, void, use_item, (ItemClass, item)));
