/* The crowd's goblin: the arena's, as it was in release 0.1.0. Never change it, so that the rows
 * can be compared between releases. */
#ifndef BENCH_GOBLIN_H
#define BENCH_GOBLIN_H

#include <troupe/troupe.h>

enum { WALLS = 1, HEROES = 2, ENEMIES = 4, PICKUPS = 8 };

TRP_EVENT(Emptied);

TRP_CLASS(Health, TrpComponent);
struct Health {
    TRP_EXTENDS(Health, TrpComponent);
    float maximum, current;
    TrpObjectClass weakness;
    Emptied on_emptied;
};

typedef enum Form { FORM_DISC, FORM_BOX, FORM_DIAMOND, FORM_SPIKE, FORM_RING, FORM_GLOW } Form;
typedef enum Layer { LAYER_BODIES, LAYER_FLOOR, LAYER_AIR } Layer;

TRP_CLASS(FlatMesh, TrpMesh);
struct FlatMesh {
    TRP_EXTENDS(FlatMesh, TrpMesh);
    Form form;
    Layer layer;
    TrpVec3 color;
    TrpVec2 offset, size;
    TrpBoxShapeRef fits;
    float degrees, zoom, opacity;
    bool solid;
};

TRP_CLASS(Animator, TrpComponent);
struct Animator {
    TRP_EXTENDS(Animator, TrpComponent);
    FlatMeshRef mesh;
    float speed, depth, phase;
};

#define Highlightable_FUNCTIONS (void, highlight, (bool, on))
TRP_INTERFACE(Highlightable);

#define Hostile_FUNCTIONS (void, hunt, (TrpActorRef, prey))
TRP_INTERFACE(Hostile);

TRP_CLASS(Enemy, TrpCharacter);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpCharacter);
    TrpSphereShapeRef shape;
    HealthRef health;
    FlatMeshRef halo;
    TrpActorRef prey;
    float speed, sight, damage, rest;
    int worth;
    TrpActorClass remains;
};

bool register_goblin(TrpRegistry *registry);

#endif
