/* Enemies. The two interfaces are all that the game asks of one: Enemy implements them in C, and
 * prefabs/Wisp.prefab in graphs. */
#ifndef ARENA_ENEMY_H
#define ARENA_ENEMY_H

#include "combat.h"
#include "looks.h"

#define Highlightable_FUNCTIONS (void, highlight, (bool, on))
TRP_INTERFACE(Highlightable);

#define Hostile_FUNCTIONS (void, hunt, (TrpActorRef, prey))
TRP_INTERFACE(Hostile);

/* Stands guard until it is sent hunting or the player comes near. */
TRP_CLASS(Enemy, TrpCharacter);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpCharacter);
    TrpSphereShapeRef shape;
    HealthRef health;
    FlatMeshRef halo;
    TrpActorRef prey;
    TrpGameplayAttribute speed;
    float sight, damage, rest;
    int worth;
    TrpActorClass remains;
};

#endif
