/* The shape classes, with the functions that graphs see as nodes. */
#include "collision/space.h"

/* ---- Geometry ---- */

/* Unlike fmaxf, it does not hide a NaN. */
static float largest(float a, float b) {
    return a > b || isnan(a) ? a : b;
}

TrpSolid trp_shape_solid(const TrpShape *shape, const TrpActor *actor) {
    TrpMatrix place = trp_world_transform(actor);
    /* Any NaN or infinity in the transform reaches the centre, even through an offset of zero. */
    place.origin = trp_matrix_point(&place, shape->offset);
    const TrpBoxShape *box = trp_cast(TrpBoxShape, shape);
    if (box) {
        return trp_solid_box(&place, box->half_extents);
    }
    float across = largest(trp_vec3_dot(place.x, place.x), trp_vec3_dot(place.z, place.z));
    const TrpCapsuleShape *capsule = trp_cast(TrpCapsuleShape, shape);
    if (capsule) {
        float radius = capsule->radius * sqrtf(across);
        float tip = capsule->half_height * trp_vec3_length(place.y);
        float reach = capsule->half_height < 0 ? NAN : largest(tip - radius, 0);
        return trp_solid_capsule(place.origin, trp_vec3_scale(trp_vec3_normalize(place.y), reach),
                                 radius);
    }
    /* A game's own subclass of TrpShape has no size that is known here, so it is a point. */
    const TrpSphereShape *sphere = trp_cast(TrpSphereShape, shape);
    float scale = sqrtf(largest(across, trp_vec3_dot(place.y, place.y)));
    return trp_solid_sphere(place.origin, sphere ? sphere->radius * scale : 0);
}

/* ---- Functions for graphs ---- */

TRP_DEFINE_STRUCT(TrpHit,
    TRP_PROPERTY(TrpHit, found),
    TRP_PROPERTY(TrpHit, actor),
    TRP_PROPERTY_OF(TrpHit, shape, TrpShapeRef),
    TRP_PROPERTY(TrpHit, point),
    TRP_PROPERTY(TrpHit, normal),
    TRP_PROPERTY(TrpHit, distance));

typedef TRP_ARRAY(TrpActorRef) TrpFoundActors;
TRP_DEFINE_ARRAY(TrpFoundActors, TrpActorRef);

#define FILTER(...) (&(TrpFilter){.channels = (uint32_t)channels, __VA_ARGS__})

static TrpHit cast_ray(TrpWorld *world, TrpVec3 from, TrpVec3 to, int channels,
                       TrpActorRef ignore) {
    return trp_cast_ray(world, trp_ray_between(from, to), FILTER(.ignore = ignore));
}

static TrpHit pick(TrpWorld *world, TrpCamera camera, TrpVec2 point, int channels) {
    return trp_pick(world, &camera, point, FILTER());
}

static TrpHit sweep(const TrpShape *self, TrpVec3 motion, int channels) {
    return trp_sweep(self, motion, FILTER());
}

static TrpHit slide(TrpShape *self, TrpVec3 motion, int channels) {
    return trp_slide(self, motion, FILTER());
}

static TrpHit slide_level(TrpShape *self, TrpVec3 motion, int channels) {
    return trp_slide_level(self, motion, FILTER());
}

static bool are_overlapping(TrpWorld *world, TrpActorRef a, TrpActorRef b) {
    return trp_touching(trp_get(world, a), trp_get(world, b));
}

/* A result is borrowed, so the space keeps it. False if the room was there already or cannot be. */
static bool had_to_grow(TrpWorld *world, TrpSpace *space, size_t count) {
    bool fits = count <= space->found.capacity;
    bool done = trp_list_reserve(&world->allocator, &space->found, count) ||
                trp_out_of_memory(trp_world_log(world));
    space->found.count = done ? (uint32_t)count : 0;
    return done && !fits;
}

static TrpFoundActors lend(const TrpSpace *space) {
    return space ? (TrpFoundActors){.items = space->found.items, .count = space->found.count}
                 : (TrpFoundActors){0};
}

static TrpFoundActors actors_in_sphere(TrpWorld *world, TrpVec3 centre, float radius, int channels,
                                       TrpActorRef ignore) {
    TrpSpace *space = trp_space_current(world);
    for (bool again = space != NULL; again;) {
        size_t count = trp_actors_in_sphere(world, centre, radius, FILTER(.ignore = ignore),
                                            space->found.items, space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

static TrpFoundActors overlapping_actors(TrpWorld *world, TrpActorRef actor) {
    TrpSpace *space = trp_space_current(world);
    for (bool again = space != NULL; again;) {
        size_t count = trp_overlapping_actors(trp_get(world, actor), space->found.items,
                                              space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

/* ---- Classes ---- */

static void shape_defaults(TrpShape *self) {
    self->channels = 1;
}

static bool may_change(const TrpShape *shape) {
    return trp_is_a(TrpShape, shape) && trp_check_serial(trp_world(shape), "changing a shape");
}

void trp_shape_set_offset_(TrpShape *shape, TrpVec3 offset) {
    if (may_change(shape)) {
        shape->offset = offset;
        trp_space_update(shape);
    }
}

void trp_shape_set_channels_(TrpShape *shape, uint32_t channels, uint32_t ignores) {
    if (may_change(shape)) {
        shape->channels = channels;
        shape->ignores = ignores;
        trp_space_update(shape);
    }
}

TRP_DEFINE(TrpShape,
    .abstract = true,
    .defaults = shape_defaults,
    .on_register = trp_space_add,
    .on_unregister = trp_space_remove,
    TRP_PROPERTIES(TRP_PROPERTY(TrpShape, offset, .on_change = trp_space_update),
                   TRP_PROPERTY(TrpShape, channels, .on_change = trp_space_update),
                   TRP_PROPERTY(TrpShape, ignores, .on_change = trp_space_update)),
    TRP_PURE_FUNCTION(sweep, TrpHit, sweep, (TrpVec3, motion), (int, channels)),
    TRP_FUNCTION(slide, TrpHit, slide, (TrpVec3, motion), (int, channels)),
    TRP_FUNCTION(slide_level, TrpHit, slide_level, (TrpVec3, motion), (int, channels)),
    TRP_STATIC_FUNCTION(cast_ray, TrpHit, cast_ray, (TrpVec3, from), (TrpVec3, to),
                        (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_FUNCTION(pick, TrpHit, pick, (TrpCamera, camera), (TrpVec2, point), (int, channels)),
    TRP_STATIC_FUNCTION(actors_in_sphere, TrpFoundActors, actors_in_sphere, (TrpVec3, centre),
                        (float, radius), (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_PURE_FUNCTION(overlapping_actors, TrpFoundActors, overlapping_actors,
                             (TrpActorRef, actor)),
    TRP_STATIC_PURE_FUNCTION(are_overlapping, bool, are_overlapping, (TrpActorRef, a),
                             (TrpActorRef, b)));

static void sphere_defaults(TrpSphereShape *self) {
    self->radius = 0.5f;
}

static void sphere_changed(TrpSphereShape *self) {
    trp_space_update(&self->super);
}

void trp_sphere_set_radius_(TrpSphereShape *sphere, float radius) {
    if (may_change(trp_up(TrpShape, sphere))) {
        sphere->radius = radius;
        sphere_changed(sphere);
    }
}

TRP_DEFINE(TrpSphereShape,
    .defaults = sphere_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpSphereShape, radius, .min = 0, .on_change = sphere_changed)));

static void box_defaults(TrpBoxShape *self) {
    self->half_extents = trp_vec3(0.5f, 0.5f, 0.5f);
}

static void box_changed(TrpBoxShape *self) {
    trp_space_update(&self->super);
}

void trp_box_set_half_extents_(TrpBoxShape *box, TrpVec3 half_extents) {
    if (may_change(trp_up(TrpShape, box))) {
        box->half_extents = half_extents;
        box_changed(box);
    }
}

/* The members have the spelling of a TiledShape's kinds. */
TRP_DEFINE_ENUM(TrpOutline,
    TRP_MEMBER(TRP_OUTLINE_RECTANGLE, "rectangle"),
    TRP_MEMBER(TRP_OUTLINE_ELLIPSE, "ellipse"),
    TRP_MEMBER(TRP_OUTLINE_CAPSULE, "capsule"),
    TRP_MEMBER(TRP_OUTLINE_POLYGON, "polygon"),
    TRP_MEMBER(TRP_OUTLINE_POLYLINE, "polyline"));

TRP_DEFINE(TrpBoxShape,
    .defaults = box_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpBoxShape, half_extents, .min = 0, .on_change = box_changed),
                   TRP_PROPERTY_OF(TrpBoxShape, outline, TrpOutline, .on_change = box_changed),
                   TRP_ARRAY_OF(TrpBoxShape, points, TrpVec2, .on_change = box_changed)));

static void capsule_defaults(TrpCapsuleShape *self) {
    self->radius = 0.5f;
    self->half_height = 1;
}

static void capsule_changed(TrpCapsuleShape *self) {
    trp_space_update(&self->super);
}

void trp_capsule_set_size_(TrpCapsuleShape *capsule, float radius, float half_height) {
    if (may_change(trp_up(TrpShape, capsule))) {
        capsule->radius = radius;
        capsule->half_height = half_height;
        capsule_changed(capsule);
    }
}

TRP_DEFINE(TrpCapsuleShape,
    .defaults = capsule_defaults,
    TRP_PROPERTIES(
        TRP_PROPERTY(TrpCapsuleShape, radius, .min = 0, .on_change = capsule_changed),
        TRP_PROPERTY(TrpCapsuleShape, half_height, .min = 0, .on_change = capsule_changed)));

static void polygon_defaults(TrpPolygonShape *self) {
    self->half_height = 0.5f;
}

static void polygon_changed(TrpPolygonShape *self) {
    trp_space_update(&self->super);
}

TRP_DEFINE(TrpPolygonShape,
    .defaults = polygon_defaults,
    TRP_PROPERTIES(
        TRP_ARRAY_OF(TrpPolygonShape, points, TrpVec2, .on_change = polygon_changed),
        TRP_PROPERTY(TrpPolygonShape, half_height, .min = 0, .on_change = polygon_changed)));

static void polyline_defaults(TrpPolylineShape *self) {
    self->half_height = 0.5f;
}

static void polyline_changed(TrpPolylineShape *self) {
    trp_space_update(&self->super);
}

TRP_DEFINE(TrpPolylineShape,
    .defaults = polyline_defaults,
    TRP_PROPERTIES(
        TRP_ARRAY_OF(TrpPolylineShape, points, TrpVec2, .on_change = polyline_changed),
        TRP_PROPERTY(TrpPolylineShape, half_height, .min = 0, .on_change = polyline_changed)));

static void tiles_defaults(TrpTileShape *self) {
    self->half_height = 32;
}

static void tiles_changed(TrpTileShape *self) {
    trp_space_update(&self->super);
}

TRP_DEFINE(TrpTileShape,
    .defaults = tiles_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTileShape, half_height, .min = 0, .on_change = tiles_changed),
                   TRP_PROPERTY(TrpTileShape, solid, .on_change = tiles_changed)));

bool trp_register_collision(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_register(TrpSphereShape, registry) && trp_register(TrpBoxShape, registry) &&
           trp_register(TrpCapsuleShape, registry) && trp_register(TrpPolygonShape, registry) &&
           trp_register(TrpPolylineShape, registry) && trp_register(TrpTileShape, registry);
}
