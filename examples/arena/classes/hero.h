/* The player's pawn, and the components that prefabs/Wizard.prefab adds to it. */
#ifndef ARENA_HERO_H
#define ARENA_HERO_H

#include "combat.h"

enum { SCREEN_WIDTH = 1024, SCREEN_HEIGHT = 640 };

TRP_CLASS(HeroData, TrpPawnData);
struct HeroData {
    TRP_EXTENDS(HeroData, TrpPawnData);
    float speed;
};

TRP_CLASS(HeroPawn, TrpCharacter);
struct HeroPawn {
    TRP_EXTENDS(HeroPawn, TrpCharacter);
    TrpPawnExtensionRef extension;
    TrpSphereShapeRef shape;
};

/* Walks and turns as the input actions say, once its pawn has its data and a controller. */
TRP_CLASS(Hero, TrpComponent);
struct Hero {
    TRP_EXTENDS(Hero, TrpComponent);
    HeroDataClass data;
    TrpVec3 way;
    bool is_predicted; /* then coop/stride.c takes its steps */
};

void hero_step(Hero *self, TrpVec3 way, float dt);
/* Of those who stand; null if all have fallen. Graphs have it too. */
TrpActorRef nearest_hero(TrpWorld *world, TrpVec3 place);

/* Looks down, from between the middle of the level and its pawn. */
TRP_CLASS(Camera, TrpComponent);
struct Camera {
    TRP_EXTENDS(Camera, TrpComponent);
    TrpVec3 anchor, focus;
    float follow;
};

/* What this machine's player sees. One unit of the world is one point of the screen. */
TrpCamera camera_view(TrpWorld *world);

#endif
