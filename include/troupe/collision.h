/* Shapes: components that give an actor a volume, for overlaps, rays and queries.
 *
 * Read a shape's fields directly, and change them only through the setters or by reflection. A
 * shape counts while it is active, from its on_register on. Shapes are solid, and touching is
 * overlapping. One whose place or size is NaN, infinite or beyond 1e15, or whose size is negative,
 * draws one warning and is left out until that is mended. */
#ifndef TROUPE_COLLISION_H
#define TROUPE_COLLISION_H

#include <troupe/overlaps.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Registers the shape classes, as trp_register_built_ins does. */
TRP_API bool trp_register_collision(TrpRegistry *registry);

/* ---- Named channels ---- */

/* As <channel> in troupe.xml: names one of the 32 bits, before the files that use the name are
 * read. False, with an error, if the name or the bit belongs to another channel. */
TRP_API bool trp_declare_channel(TrpRegistry *registry, const char *name, uint32_t bit);
/* The set with those names, as in "Walls, Heroes". 0, with an error, if one is unknown. */
#define trp_channels(context, names) trp_channels_(trp_registry(context), names)
/* NULL if that bit has no name. */
#define trp_channel_name(context, bit) trp_channel_name_(trp_registry(context), bit)

/* ---- Shapes ---- */

typedef struct TrpShapeKind TrpShapeKind; /* see shape_kind.h */

/* Abstract. Channels are 32 bits whose meaning the game chooses. Shapes on different actors overlap
 * when each is on some channel that the other does not ignore. A shape blocks a moving one, unless
 * the mover ignores or only overlaps all its channels, or it only overlaps all the mover's. */
TRP_LIBRARY_CLASS(TrpShape, TrpComponent);
struct TrpShape {
    TRP_EXTENDS(TrpShape, TrpComponent);
    TrpVec3 offset;    /* of its centre, in its actor's space */
    uint32_t channels; /* 1 by default */
    uint32_t ignores;
    uint32_t overlaps; /* the channels that it only overlaps: all of them, for a trigger */
    uint32_t proxy_;
    const TrpShapeKind *kind; /* its class's `defaults` sets it */
};

/* Its radius grows by the largest of its actor's three scales. */
TRP_LIBRARY_CLASS(TrpSphereShape, TrpShape);
struct TrpSphereShape {
    TRP_EXTENDS(TrpSphereShape, TrpShape);
    float radius; /* 0.5 by default */
};

typedef TRP_ARRAY(TrpVec2) TrpOutlinePoints; /* each an (x, z) from its shape's `offset` */

/* What a box shape looks like from above. The first three fill its half extents or, if it has four
 * points, the parallelogram with those corners. The last two join its points. */
typedef enum TrpShapeOutline {
    TRP_OUTLINE_RECTANGLE,
    TRP_OUTLINE_ELLIPSE,
    TRP_OUTLINE_CAPSULE,
    TRP_OUTLINE_POLYGON,
    TRP_OUTLINE_POLYLINE
} TrpShapeOutline;
TRP_LIBRARY_TYPE(TrpShapeOutline);

/* It scales along each axis. Under shear it becomes a box around the sheared one. */
TRP_LIBRARY_CLASS(TrpBoxShape, TrpShape);
struct TrpBoxShape {
    TRP_EXTENDS(TrpBoxShape, TrpShape);
    TrpVec3 half_extents; /* 0.5 each by default */
    TrpShapeOutline
        outline; /* an import sets these two, so that one class fits whatever is drawn */
    TrpOutlinePoints points;
};

/* It stands along its actor's Y axis. Its radius grows by the larger of the X and Z scales. */
TRP_LIBRARY_CLASS(TrpCapsuleShape, TrpShape);
struct TrpCapsuleShape {
    TRP_EXTENDS(TrpCapsuleShape, TrpShape);
    float radius;      /* 0.5 by default */
    float half_height; /* from its centre to a tip; 1 by default, and in effect at least `radius` */
};

/* An upright prism, which may be concave. Where it crosses itself, a place is inside if a line from
 * there crosses its edges an odd number of times. */
TRP_LIBRARY_CLASS(TrpPolygonShape, TrpShape);
struct TrpPolygonShape {
    TRP_EXTENDS(TrpPolygonShape, TrpShape);
    TrpOutlinePoints points;
    float half_height; /* 0.5 by default */
};

/* Upright walls of no thickness, from each point to the next. */
TRP_LIBRARY_CLASS(TrpPolylineShape, TrpShape);
struct TrpPolylineShape {
    TRP_EXTENDS(TrpPolylineShape, TrpShape);
    TrpOutlinePoints points;
    float half_height; /* 0.5 by default */
};

/* The colliders of all the tiles in its actor's TiledTileLayer, as upright prisms. The tilesets are
 * those of the nearest TiledMap, on that actor or above it. */
TRP_LIBRARY_CLASS(TrpTileShape, TrpShape);
struct TrpTileShape {
    TRP_EXTENDS(TrpTileShape, TrpShape);
    float half_height; /* 32 by default */
    bool solid;        /* a tile that has no collider fills its cell */
};

#define trp_shape_set_offset(shape, ...) \
    trp_shape_set_offset_(TRP_UP_(TrpShape, shape), __VA_ARGS__)
#define trp_shape_set_channels(shape, channels, ignores) \
    trp_shape_set_channels_(TRP_UP_(TrpShape, shape), channels, ignores)
#define trp_shape_set_overlaps(shape, overlaps) \
    trp_shape_set_overlaps_(TRP_UP_(TrpShape, shape), overlaps)
/* trp_shape_set_points(shape, points, count) copies them into a box, a polygon or a polyline.
 * False, with an error, for any other shape or if memory runs out. */
#define trp_shape_set_points(shape, ...) \
    trp_shape_set_points_(TRP_UP_(TrpShape, shape), __VA_ARGS__)
#define trp_sphere_set_radius(sphere, radius) \
    trp_sphere_set_radius_(TRP_UP_(TrpSphereShape, sphere), radius)
#define trp_box_set_half_extents(box, ...) \
    trp_box_set_half_extents_(TRP_UP_(TrpBoxShape, box), __VA_ARGS__)
#define trp_capsule_set_size(capsule, radius, half_height) \
    trp_capsule_set_size_(TRP_UP_(TrpCapsuleShape, capsule), radius, half_height)

/* ---- Queries ----
 *
 * They see the world as it is now, in a parallel tick too, and run no hook. They work in world
 * space, and of shapes that are equally near they give the oldest first. One that is given a NaN,
 * an infinite position or a negative size finds nothing, with an error. */

/* A NULL or zeroed filter lets every shape through that is on any channel. */
typedef struct TrpFilter {
    uint32_t channels; /* a shape must be on one of these; 0 for any */
    TrpActorRef ignore;
    const TrpActorRef *also_ignore;
    size_t also_ignore_count;
} TrpFilter;

/* Zeroed if nothing was hit. */
typedef struct TrpHit {
    bool found;
    TrpActorRef actor;
    TrpShapeRef shape;
    TrpVec3 point;
    TrpVec3 normal; /* of unit length, out of the shape that was hit */
    float distance;
} TrpHit;
TRP_LIBRARY_TYPE(TrpHit);

typedef struct TrpRay {
    TrpVec3 origin;
    TrpVec3 direction; /* of any length; a zero one hits only what holds the origin */
    float length;      /* may be INFINITY */
} TrpRay;

TRP_API TrpRay trp_ray_between(TrpVec3 from, TrpVec3 to);

/* trp_cast_ray(context, ray, filter) gives the nearest hit. A ray that starts inside a shape hits
 * it at distance 0, with the normal of the shortest way out. */
#define trp_cast_ray(context, ...) trp_cast_ray_(trp_world(context), __VA_ARGS__)
/* trp_cast_ray_all(context, ray, filter, hits, capacity) gives how many shapes the ray meets, and
 * writes the nearest `capacity` of them in order. */
#define trp_cast_ray_all(context, ...) trp_cast_ray_all_(trp_world(context), __VA_ARGS__)

/* Each gives how many actors have a shape that touches the volume, and writes the first `capacity`
 * of them, oldest first. A capsule runs between the centres of its two round ends.
 *
 *     trp_actors_in_sphere(context, centre, radius, filter, actors, capacity)
 *     trp_actors_in_capsule(context, from, to, radius, filter, actors, capacity)
 *     trp_actors_in_box(context, centre, rotation, half_extents, filter, actors, capacity) */
#define trp_actors_in_sphere(context, ...) trp_actors_in_sphere_(trp_world(context), __VA_ARGS__)
#define trp_actors_in_capsule(context, ...) trp_actors_in_capsule_(trp_world(context), __VA_ARGS__)
#define trp_actors_in_box(context, ...) trp_actors_in_box_(trp_world(context), __VA_ARGS__)

/* ---- Moving shapes ----
 *
 * Each takes (shape, motion, filter), and passes over the shape's own actor, the actors below it,
 * and the shapes that do not block it. Those that move the actor run the `hit` hooks of both sides
 * before they return, and what they cross hears a begin and an end when the frame ends. In a
 * parallel tick they give their result at once, and the move and its hooks are queued. */

/* What the shape would meet first if it moved by `motion`. It moves nothing. */
#define trp_sweep(shape, ...) trp_sweep_(TRP_UP_(TrpShape, shape), __VA_ARGS__)
/* Moves the shape's actor by `motion`, sliding along the shapes that the filter lets through, after
 * pushing it out of any that it is in. It stops a hair short of them, so they get no overlap. Gives
 * the first one that was in the way. */
#define trp_slide(shape, ...) trp_slide_(TRP_UP_(TrpShape, shape), __VA_ARGS__)
/* The same for a game that is seen from above: the actor keeps its height, whatever it meets. */
#define trp_slide_level(shape, ...) trp_slide_level_(TRP_UP_(TrpShape, shape), __VA_ARGS__)
/* As trp_slide, but it stops at the first shape in its way. */
#define trp_sweep_move(shape, ...) trp_sweep_move_(TRP_UP_(TrpShape, shape), __VA_ARGS__)

/* ---- Picking ---- */

/* Give either `field_of_view` or, for an orthographic camera, `view_height`. */
typedef struct TrpCamera {
    TrpVec3 position, target;
    TrpVec3 up;          /* zero means +Y, or -Z for a camera that looks straight down or up */
    float field_of_view; /* from the bottom of the screen to the top, in radians */
    float view_height;   /* the same, in world units */
    TrpVec2 screen;      /* its width and height, in the units of screen points */
} TrpCamera;
TRP_LIBRARY_TYPE(TrpCamera);

/* The endless ray through a screen point; (0, 0) is the top left corner. Its direction has unit
 * length, or is NaN if the camera lacks a screen, a view or a direction. */
TRP_API TrpRay trp_camera_ray(const TrpCamera *camera, TrpVec2 point);
/* Where a point of the world is on the screen. NaN for such a camera, or if it is not in front. */
TRP_API TrpVec2 trp_camera_project(const TrpCamera *camera, TrpVec3 point);
/* trp_pick(context, camera, point, filter) gives what is under a screen point. */
#define trp_pick(context, ...) trp_pick_(trp_world(context), __VA_ARGS__)

/* ==== What the macros above are made of ==== */

TRP_API uint32_t trp_channels_(const TrpRegistry *registry, const char *names);
TRP_API const char *trp_channel_name_(const TrpRegistry *registry, uint32_t bit);
TRP_API void trp_shape_set_offset_(TrpShape *shape, TrpVec3 offset);
TRP_API void trp_shape_set_channels_(TrpShape *shape, uint32_t channels, uint32_t ignores);
TRP_API void trp_shape_set_overlaps_(TrpShape *shape, uint32_t overlaps);
TRP_API bool trp_shape_set_points_(TrpShape *shape, const TrpVec2 *points, size_t count);
TRP_API void trp_sphere_set_radius_(TrpSphereShape *sphere, float radius);
TRP_API void trp_box_set_half_extents_(TrpBoxShape *box, TrpVec3 half_extents);
TRP_API void trp_capsule_set_size_(TrpCapsuleShape *capsule, float radius, float half_height);
TRP_API TrpHit trp_cast_ray_(TrpWorld *world, TrpRay ray, const TrpFilter *filter);
TRP_API size_t trp_cast_ray_all_(TrpWorld *world, TrpRay ray, const TrpFilter *filter, TrpHit *hits,
                                 size_t capacity);
TRP_API size_t trp_actors_in_sphere_(TrpWorld *world, TrpVec3 centre, float radius,
                                     const TrpFilter *filter, TrpActorRef *actors, size_t capacity);
TRP_API size_t trp_actors_in_capsule_(TrpWorld *world, TrpVec3 from, TrpVec3 to, float radius,
                                      const TrpFilter *filter, TrpActorRef *actors,
                                      size_t capacity);
TRP_API size_t trp_actors_in_box_(TrpWorld *world, TrpVec3 centre, TrpQuat rotation,
                                  TrpVec3 half_extents, const TrpFilter *filter,
                                  TrpActorRef *actors, size_t capacity);
TRP_API TrpHit trp_sweep_(const TrpShape *shape, TrpVec3 motion, const TrpFilter *filter);
TRP_API TrpHit trp_sweep_move_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter);
TRP_API TrpHit trp_slide_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter);
TRP_API TrpHit trp_slide_level_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter);
TRP_API TrpHit trp_pick_(TrpWorld *world, const TrpCamera *camera, TrpVec2 point,
                         const TrpFilter *filter);

TRP_END_C

#endif
