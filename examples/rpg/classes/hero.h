/* The hero, and what the hero carries. */
#ifndef RPG_HERO_H
#define RPG_HERO_H

#include "combat.h"

TRP_CLASS(Hero, Creature);

typedef enum Slot { SLOT_NONE, SLOT_WEAPON, SLOT_ARMOR, SLOT_RING, SLOT_CHARM, SLOT_COUNT } Slot;

/* A kind of item. It is never spawned: a bag holds classes. They are in prefabs/items. */
TRP_CLASS(Item, TrpObject);
/* Gives whether that used one up. */
#define Item_FUNCTIONS (bool, use, (HeroRef, user))
TRP_OVERRIDABLE(Item);
struct Item {
    TRP_EXTENDS(Item, TrpObject);
    TrpString title, about, picture;
    int price;
    TrpTag fact; /* what finding it adds to the story */
    Slot slot;
    /* While it is worn, the hero has the effect, with `power` as its value, and the ability. */
    TrpGameplayEffectClass effect;
    float power;
    TrpGameplayAbilityClass ability;
};

typedef struct Stack {
    ItemClass item;
    int count;
} Stack;

struct Hero {
    TRP_EXTENDS(Hero, Creature);
    TrpGameplayAttribute mana, max_mana;
    TRP_ARRAY(Stack) bag;
    ItemClass worn[SLOT_COUNT];
};

/* What the hero can talk to, open or read. */
#define Usable_FUNCTIONS (void, interact, (HeroRef, hero))
TRP_INTERFACE(Usable);

int hero_count(const Hero *self, ItemClass item);
void hero_give(Hero *self, ItemClass item, int count);
/* Takes all of them or none. */
bool hero_take(Hero *self, ItemClass item, int count);
/* Wears it, takes it off or uses it, as befits the item. */
void hero_use(Hero *self, ItemClass item);
/* The nearest within reach, or NULL. */
TrpActor *hero_usable(const Hero *self);

#endif
