/* Damage types, health and projectiles. */
#ifndef ARENA_COMBAT_H
#define ARENA_COMBAT_H

#include <troupe/troupe.h>

/* The shapes' channels, in the order in which troupe.xml names them. */
enum { WALLS = 1, HEROES = 2, ENEMIES = 4, PICKUPS = 8 };

/* Never spawned: its subclasses are used as values, and read through their defaults. */
TRP_CLASS(DamageType, TrpObject);
struct DamageType {
    TRP_EXTENDS(DamageType, TrpObject);
    TrpString label;
    TrpVec3 color;
    float push;
};

TRP_EVENT(Emptied);

TRP_CLASS(Health, TrpComponent);
struct Health {
    TRP_EXTENDS(Health, TrpComponent);
    float maximum, current;
    DamageTypeClass weakness; /* it does double damage, and so do its subclasses */
    Emptied on_emptied;
};

void health_hurt(Health *self, float amount, DamageTypeClass type);

/* Flies along its own +X until it meets a wall or an enemy. */
TRP_CLASS(Projectile, TrpActor);
struct Projectile {
    TRP_EXTENDS(Projectile, TrpActor);
    TrpSphereShapeRef shape;
    float speed, damage, reload;
    DamageTypeClass damage_type; /* files, graphs and the compiler refuse any other class */
    TrpActorClass impact;
};

#endif
