/* Damage types, health and projectiles. */
#ifndef ARENA_COMBAT_H
#define ARENA_COMBAT_H

#include <troupe/abilities.h>
#include <troupe/troupe.h>

/* The shapes' channels, in the order in which troupe.xml names them. */
enum { WALLS = 1, HEROES = 2, ENEMIES = 4, PICKUPS = 8 };

/* An effect that takes away health: see prefabs/effects/Damage.prefab. */
TRP_CLASS(DamageType, TrpGameplayEffect);
struct DamageType {
    TRP_EXTENDS(DamageType, TrpGameplayEffect);
    TrpString label;
    TrpVec3 color;
    float push;
};

TRP_EVENT(Emptied);

TRP_CLASS(Health, TrpComponent);
struct Health {
    TRP_EXTENDS(Health, TrpComponent);
    TrpGameplayAttribute health, max_health;
    DamageTypeClass weakness; /* it does double damage, and so do its subclasses */
    Emptied on_emptied;
};

/* Flies along its own +X until it meets a wall or an enemy. */
TRP_CLASS(Projectile, TrpActor);
struct Projectile {
    TRP_EXTENDS(Projectile, TrpActor);
    TrpSphereShapeRef shape;
    float speed, damage;
    DamageTypeClass damage_type; /* files, graphs and the compiler refuse any other class */
    TrpGameplayEffectClass lingers;
    TrpActorClass impact;
};

#endif
