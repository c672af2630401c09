/* What things look like. Prefabs build every figure from these, and app/draw.c knows no other. */
#ifndef ARENA_LOOKS_H
#define ARENA_LOOKS_H

#include <troupe/troupe.h>

typedef enum Form { FORM_DISC, FORM_BOX, FORM_DIAMOND, FORM_SPIKE, FORM_RING, FORM_GLOW } Form;
typedef enum Layer { LAYER_BODIES, LAYER_FLOOR, LAYER_AIR } Layer;

/* One flat shape. Its actor looks along +X, and `size` is half its length and width. */
TRP_CLASS(FlatMesh, TrpMesh);
struct FlatMesh {
    TRP_EXTENDS(FlatMesh, TrpMesh);
    Form form;
    Layer layer;
    TrpVec3 color;
    TrpVec2 offset, size;
    TrpBoxShapeRef fits; /* if set, `size` is added to this box's */
    float degrees, zoom, opacity;
    bool solid; /* it has an outline and a shadow */
};

/* A mesh's middle and half size in its actor's space, with its box and its zoom. */
typedef struct FlatPlace {
    TrpVec3 offset, size;
} FlatPlace;

FlatPlace flat_mesh_place(const FlatMesh *mesh);

/* Makes a mesh breathe. Every copy of a prefab gets a `mesh` that points into that copy. */
TRP_CLASS(Animator, TrpComponent);
struct Animator {
    TRP_EXTENDS(Animator, TrpComponent);
    FlatMeshRef mesh;
    float speed, depth, phase;
};

/* Turns an actor to look along a level direction. */
void face(TrpActor *actor, TrpVec3 direction);

#endif
