/* Shapes: components that give an actor a volume, for overlaps, rays and queries.
 *
 * Read a shape's fields directly, and change them only through the setters or by reflection. */
#ifndef TROUPE_COLLISION_H
#define TROUPE_COLLISION_H

#include <troupe/actor.h>

/* Registers the shape classes, as trp_register_built_ins does. */
TRP_API bool trp_register_collision(TrpRegistry *registry);

/* ---- Shapes ---- */

/* Abstract. Channels are 32 bits whose meaning the game chooses. Shapes on different actors overlap
 * when each is on some channel that the other does not ignore. */
TRP_CLASS(TrpShape, TrpComponent);
struct TrpShape {
    TRP_EXTENDS(TrpShape, TrpComponent);
    TrpVec3 offset;    /* of its centre, in its actor's space */
    uint32_t channels; /* 1 by default */
    uint32_t ignores;
    uint32_t proxy_;
};

/* Its radius grows by the largest of its actor's three scales. */
TRP_CLASS(TrpSphereShape, TrpShape);
struct TrpSphereShape {
    TRP_EXTENDS(TrpSphereShape, TrpShape);
    float radius; /* 0.5 by default */
};

/* It scales along each axis. Under shear it becomes a box around the sheared one. */
TRP_CLASS(TrpBoxShape, TrpShape);
struct TrpBoxShape {
    TRP_EXTENDS(TrpBoxShape, TrpShape);
    TrpVec3 half_extents; /* 0.5 each by default */
};

/* It stands along its actor's Y axis. Its radius grows by the larger of the X and Z scales. */
TRP_CLASS(TrpCapsuleShape, TrpShape);
struct TrpCapsuleShape {
    TRP_EXTENDS(TrpCapsuleShape, TrpShape);
    float radius;      /* 0.5 by default */
    float half_height; /* from its centre to a tip; 1 by default, and in effect at least `radius` */
};

#define trp_shape_set_offset(shape, ...) trp_shape_set_offset_(trp_up(TrpShape, shape), __VA_ARGS__)
#define trp_shape_set_channels(shape, channels, ignores) \
    trp_shape_set_channels_(trp_up(TrpShape, shape), channels, ignores)
#define trp_sphere_set_radius(sphere, radius) \
    trp_sphere_set_radius_(trp_up(TrpSphereShape, sphere), radius)
#define trp_box_set_half_extents(box, ...) \
    trp_box_set_half_extents_(trp_up(TrpBoxShape, box), __VA_ARGS__)
#define trp_capsule_set_size(capsule, radius, half_height) \
    trp_capsule_set_size_(trp_up(TrpCapsuleShape, capsule), radius, half_height)

/* ==== What the macros above are made of ==== */

TRP_API void trp_shape_set_offset_(TrpShape *shape, TrpVec3 offset);
TRP_API void trp_shape_set_channels_(TrpShape *shape, uint32_t channels, uint32_t ignores);
TRP_API void trp_sphere_set_radius_(TrpSphereShape *sphere, float radius);
TRP_API void trp_box_set_half_extents_(TrpBoxShape *box, TrpVec3 half_extents);
TRP_API void trp_capsule_set_size_(TrpCapsuleShape *capsule, float radius, float half_height);

#endif
