/* The base class of shapes, with the functions that graphs see as nodes, and the round shapes. */
#include "collision/space.h"

/* ---- Geometry ---- */

/* Unlike fmaxf, it does not hide a NaN. */
static float largest(float a, float b) {
    return trp_maxf(a, b) + 0 * a; /* with no branch, since rounding often decides */
}

/* A game's own subclass of TrpShape that names no kind is a point. */
static TrpSolid point_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    (void)shape;
    (void)data;
    return trp_solid_sphere(place->origin, 0);
}

/* The larger of the X and Z scales, squared. */
static float squared_across(const TrpMatrix *place) {
    return largest(trp_vec3_dot(place->x, place->x), trp_vec3_dot(place->z, place->z));
}

static TrpSolid sphere_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    float scale = sqrtf(largest(squared_across(place), trp_vec3_dot(place->y, place->y)));
    (void)data;
    return (TrpSolid){.core = TRP_CORE_POINT,
                      .centre = place->origin,
                      .radius = ((const TrpSphereShape *)shape)->radius * scale};
}

static TrpSolid capsule_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    const TrpCapsuleShape *capsule = (const TrpCapsuleShape *)shape;
    float radius = capsule->radius * sqrtf(squared_across(place));
    float tip = capsule->half_height * trp_vec3_length(place->y);
    float reach = capsule->half_height < 0 ? NAN : largest(tip - radius, 0);
    (void)data;
    return trp_solid_capsule(place->origin, trp_vec3_scale(trp_vec3_normalize(place->y), reach),
                             radius);
}

static const TrpShapeKind point_kind = {.solid = point_solid};
static const TrpShapeKind sphere_kind = {.solid = sphere_solid};
static const TrpShapeKind capsule_kind = {.solid = capsule_solid};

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
typedef TRP_ARRAY(TrpHit) TrpFoundHits;
TRP_DEFINE_ARRAY(TrpFoundHits, TrpHit);

TRP_DEFINE_STRUCT(TrpRay, TRP_PROPERTY(TrpRay, origin), TRP_PROPERTY(TrpRay, direction));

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

static TrpHit sweep_move(TrpShape *self, TrpVec3 motion, int channels) {
    return trp_sweep_move(self, motion, FILTER());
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

/* A graph borrows the result, so the space owns the array. True if it was too small and has grown,
 * so that the query must run again. */
static bool had_to_grow(TrpWorld *world, TrpSpace *space, size_t count) {
    bool fits = count <= space->found.capacity;
    bool done = trp_list_reserve(trp_world_allocator(world), &space->found, count) ||
                trp_out_of_memory(trp_world_log(world));
    space->found.count = done ? (uint32_t)count : 0;
    return done && !fits;
}

static TrpSpace *space_to_lend_from(TrpWorld *world) {
    return trp_check_serial(world, "a reflected function that lists actors")
               ? trp_space_current(world)
               : NULL;
}

static TrpFoundActors lend(const TrpSpace *space) {
    return space ? (TrpFoundActors){.items = space->found.items, .count = space->found.count}
                 : (TrpFoundActors){0};
}

static TrpFoundActors actors_in_sphere(TrpWorld *world, TrpVec3 centre, float radius, int channels,
                                       TrpActorRef ignore) {
    TrpSpace *space = space_to_lend_from(world);
    for (bool again = space != NULL; again;) {
        size_t count = trp_actors_in_sphere(world, centre, radius, FILTER(.ignore = ignore),
                                            space->found.items, space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

static TrpFoundActors actors_in_capsule(TrpWorld *world, TrpVec3 from, TrpVec3 to, float radius,
                                        int channels, TrpActorRef ignore) {
    TrpSpace *space = space_to_lend_from(world);
    for (bool again = space != NULL; again;) {
        size_t count = trp_actors_in_capsule(world, from, to, radius, FILTER(.ignore = ignore),
                                             space->found.items, space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

static TrpFoundActors actors_in_box(TrpWorld *world, TrpVec3 centre, TrpQuat rotation,
                                    TrpVec3 half_extents, int channels, TrpActorRef ignore) {
    TrpSpace *space = space_to_lend_from(world);
    for (bool again = space != NULL; again;) {
        size_t count =
            trp_actors_in_box(world, centre, rotation, half_extents, FILTER(.ignore = ignore),
                              space->found.items, space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

/* The hits lie in the same buffer as the actors do, and each takes the room of several. */
static TrpFoundHits cast_ray_all(TrpWorld *world, TrpVec3 from, TrpVec3 to, int channels,
                                 TrpActorRef ignore) {
    enum { ROOM = (sizeof(TrpHit) + sizeof(TrpActorRef) - 1) / sizeof(TrpActorRef) };
    TrpSpace *space = space_to_lend_from(world);
    for (bool again = space != NULL; again;) {
        size_t count =
            trp_cast_ray_all(world, trp_ray_between(from, to), FILTER(.ignore = ignore),
                             (TrpHit *)(void *)space->found.items, space->found.capacity / ROOM);
        again = had_to_grow(world, space, count * ROOM);
    }
    TrpFoundActors lent = lend(space);
    return (TrpFoundHits){.any = {lent.items, lent.count / ROOM, 0}};
}

static TrpVec2 camera_project(TrpWorld *world TRP_UNUSED, TrpCamera camera, TrpVec3 point) {
    return trp_camera_project(&camera, point);
}

static TrpRay camera_ray(TrpWorld *world TRP_UNUSED, TrpCamera camera, TrpVec2 point) {
    return trp_camera_ray(&camera, point);
}

static TrpFoundActors overlapping_actors(TrpWorld *world, TrpActorRef actor) {
    TrpSpace *space = space_to_lend_from(world);
    for (bool again = space != NULL; again;) {
        size_t count = trp_overlapping_actors(trp_get(world, actor), space->found.items,
                                              space->found.capacity);
        again = had_to_grow(world, space, count);
    }
    return lend(space);
}

/* ---- Classes ---- */

static void shape_defaults(TrpShape *self) {
    self->kind = &point_kind;
    self->channels = 1;
}

bool trp_may_change_shape(const TrpShape *shape) {
    return trp_is_a(TrpShape, shape) && trp_check_serial(trp_world(shape), "changing a shape");
}

void trp_shape_set_offset_(TrpShape *shape, TrpVec3 offset) {
    if (trp_may_change_shape(shape)) {
        shape->offset = offset;
        trp_space_update(shape);
    }
}

void trp_shape_set_channels_(TrpShape *shape, uint32_t channels, uint32_t ignores) {
    if (trp_may_change_shape(shape)) {
        shape->channels = channels;
        shape->ignores = ignores;
        trp_space_update(shape);
    }
}

void trp_shape_set_overlaps_(TrpShape *shape, uint32_t overlaps) {
    if (trp_may_change_shape(shape)) {
        shape->overlaps = overlaps;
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
                   TRP_PROPERTY(TrpShape, ignores, .on_change = trp_space_update),
                   TRP_PROPERTY(TrpShape, overlaps, .on_change = trp_space_update)),
    TRP_PURE_FUNCTION(sweep, TrpHit, sweep, (TrpVec3, motion), (int, channels)),
    TRP_FUNCTION(sweep_move, TrpHit, sweep_move, (TrpVec3, motion), (int, channels)),
    TRP_FUNCTION(slide, TrpHit, slide, (TrpVec3, motion), (int, channels)),
    TRP_FUNCTION(slide_level, TrpHit, slide_level, (TrpVec3, motion), (int, channels)),
    TRP_STATIC_FUNCTION(cast_ray, TrpHit, cast_ray, (TrpVec3, from), (TrpVec3, to),
                        (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_FUNCTION(pick, TrpHit, pick, (TrpCamera, camera), (TrpVec2, point), (int, channels)),
    TRP_STATIC_FUNCTION(actors_in_sphere, TrpFoundActors, actors_in_sphere, (TrpVec3, centre),
                        (float, radius), (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_FUNCTION(actors_in_capsule, TrpFoundActors, actors_in_capsule, (TrpVec3, from),
                        (TrpVec3, to), (float, radius), (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_FUNCTION(actors_in_box, TrpFoundActors, actors_in_box, (TrpVec3, centre),
                        (TrpQuat, rotation), (TrpVec3, half_extents), (int, channels),
                        (TrpActorRef, ignore)),
    TRP_STATIC_FUNCTION(cast_ray_all, TrpFoundHits, cast_ray_all, (TrpVec3, from), (TrpVec3, to),
                        (int, channels), (TrpActorRef, ignore)),
    TRP_STATIC_PURE_FUNCTION(camera_project, TrpVec2, camera_project, (TrpCamera, camera),
                             (TrpVec3, point)),
    TRP_STATIC_PURE_FUNCTION(camera_ray, TrpRay, camera_ray, (TrpCamera, camera), (TrpVec2, point)),
    TRP_STATIC_PURE_FUNCTION(overlapping_actors, TrpFoundActors, overlapping_actors,
                             (TrpActorRef, actor)),
    TRP_STATIC_PURE_FUNCTION(are_overlapping, bool, are_overlapping, (TrpActorRef, a),
                             (TrpActorRef, b)));

static void sphere_defaults(TrpSphereShape *self) {
    self->super.kind = &sphere_kind;
    self->radius = 0.5f;
}

static void sphere_changed(TrpSphereShape *self) {
    trp_space_update(&self->super);
}

void trp_sphere_set_radius_(TrpSphereShape *sphere, float radius) {
    if (trp_may_change_shape(trp_up(TrpShape, sphere))) {
        sphere->radius = radius;
        sphere_changed(sphere);
    }
}

TRP_DEFINE(TrpSphereShape,
    .defaults = sphere_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpSphereShape, radius, .min = 0, .on_change = sphere_changed)));

static void capsule_defaults(TrpCapsuleShape *self) {
    self->super.kind = &capsule_kind;
    self->radius = 0.5f;
    self->half_height = 1;
}

static void capsule_changed(TrpCapsuleShape *self) {
    trp_space_update(&self->super);
}

void trp_capsule_set_size_(TrpCapsuleShape *capsule, float radius, float half_height) {
    if (trp_may_change_shape(trp_up(TrpShape, capsule))) {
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

bool trp_register_collision(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_register(TrpSphereShape, registry) && trp_register(TrpBoxShape, registry) &&
           trp_register(TrpCapsuleShape, registry) && trp_register(TrpPolygonShape, registry) &&
           trp_register(TrpPolylineShape, registry) && trp_register(TrpTileShape, registry) &&
           trp_register_system(registry, &trp_collision_system) &&
           trp_register_system(registry, &trp_overlap_system);
}
