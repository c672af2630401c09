/* The components that an imported model is made of. Troupe draws nothing: they tell the game's
 * renderer what to load and which actors to pose it by. */
#ifndef TROUPE_MODEL_H
#define TROUPE_MODEL_H

#include <troupe/actor.h>

TRP_BEGIN_C

/* A place to draw a mesh at, in its actor's space. */
typedef struct TrpMeshInstance {
    TrpVec3 position;
    TrpQuat rotation;
    TrpVec3 scale;
} TrpMeshInstance;

TRP_LIBRARY_CLASS(TrpMesh, TrpComponent);
struct TrpMesh {
    TRP_EXTENDS(TrpMesh, TrpComponent);
    TrpString source; /* the model's file, from the prefab's folder */
    int32_t index;    /* of the mesh in that file */
    TrpString mesh_name;
    /* The box around its vertices, before any instance, skin or morph moves them. Both are zero if
     * the file does not tell. */
    TrpVec3 bounds_min, bounds_max;
    TRP_ARRAY(TrpMeshInstance) instances; /* if it has any, draw it at each, and nowhere else */
};

TRP_LIBRARY_CLASS(TrpSkin, TrpComponent);
struct TrpSkin {
    TRP_EXTENDS(TrpSkin, TrpComponent);
    int32_t index; /* of the skin in the mesh's file, which has its inverse bind matrices */
    TRP_ARRAY(TrpActorRef) joints; /* in the file's order */
};

/* It looks along its actor's -Z, with +Y up. */
TRP_LIBRARY_CLASS(TrpModelCamera, TrpComponent);
struct TrpModelCamera {
    TRP_EXTENDS(TrpModelCamera, TrpComponent);
    TrpString camera_name;
    bool orthographic;
    float field_of_view;           /* from the bottom of the screen to the top, in radians */
    float aspect_ratio;            /* 0 leaves it to the screen */
    float view_width, view_height; /* in place of those two, if it is orthographic */
    float near_plane, far_plane;   /* a far plane of 0 is infinitely far */
};

typedef enum TrpLightKind { TRP_LIGHT_DIRECTIONAL, TRP_LIGHT_POINT, TRP_LIGHT_SPOT } TrpLightKind;

/* A directional light or a spot shines along its actor's -Z. */
TRP_LIBRARY_CLASS(TrpModelLight, TrpComponent);
struct TrpModelLight {
    TRP_EXTENDS(TrpModelLight, TrpComponent);
    TrpString light_name;
    TrpLightKind kind;
    TrpVec3 color;   /* linear red, green and blue; white by default */
    float intensity; /* in lux if it is directional, else in candela; 1 by default */
    float range;     /* 0 is endless */
    float inner_cone_angle, outer_cone_angle; /* of a spot, in radians from its middle */
};

TRP_END_C

#endif
