/* Shapes, queries and overlaps. */
#include "flat/arguments.h"

/* ---- Shapes ---- */

void trp_flat_shape_changed(TrpWorld *world, TrpHandle shape) {
    trp_shape_changed_(AS(TrpShape, shape));
}

bool trp_flat_shape_set_points(TrpWorld *world, TrpHandle shape, const TrpVec2 *points,
                               size_t count) {
    return trp_shape_set_points_(AS(TrpShape, shape), points, count);
}

void trp_flat_shape_solids(TrpWorld *world, TrpHandle shape, TrpSolidVisitor *visit, void *user) {
    if (GIVEN(visit)) {
        trp_shape_solids_(AS(TrpShape, shape), NULL, visit, user);
    }
}

/* ---- Queries ---- */

void trp_flat_cast_ray(TrpWorld *world, const TrpRay *ray, const TrpFilter *filter, TrpHit *hit) {
    GIVE(hit, GIVEN(ray) ? trp_cast_ray_(world, *ray, filter) : (TrpHit){0});
}

size_t trp_flat_cast_ray_all(TrpWorld *world, const TrpRay *ray, const TrpFilter *filter,
                             TrpHit *hits, size_t capacity) {
    return GIVEN(ray) ? trp_cast_ray_all_(world, *ray, filter, hits, capacity) : 0;
}

void trp_flat_pick(TrpWorld *world, const TrpCamera *camera, const TrpVec2 *point,
                   const TrpFilter *filter, TrpHit *hit) {
    GIVE(hit, GIVEN(point) ? trp_pick_(world, camera, *point, filter) : (TrpHit){0});
}

size_t trp_flat_actors_in_sphere(TrpWorld *world, const TrpVec3 *centre, float radius,
                                 const TrpFilter *filter, TrpHandle *actors, size_t capacity) {
    return GIVEN(centre) ? trp_actors_in_sphere_(world, *centre, radius, filter,
                                                 (TrpActorRef *)actors, capacity)
                         : 0;
}

size_t trp_flat_actors_in_capsule(TrpWorld *world, const TrpVec3 *from, const TrpVec3 *to,
                                  float radius, const TrpFilter *filter, TrpHandle *actors,
                                  size_t capacity) {
    return GIVEN(from) && GIVEN(to) ? trp_actors_in_capsule_(world, *from, *to, radius, filter,
                                                             (TrpActorRef *)actors, capacity)
                                    : 0;
}

size_t trp_flat_actors_in_box(TrpWorld *world, const TrpVec3 *centre, const TrpQuat *rotation,
                              const TrpVec3 *half_extents, const TrpFilter *filter,
                              TrpHandle *actors, size_t capacity) {
    return GIVEN(centre) && GIVEN(rotation) && GIVEN(half_extents)
               ? trp_actors_in_box_(world, *centre, *rotation, *half_extents, filter,
                                    (TrpActorRef *)actors, capacity)
               : 0;
}

/* ---- Moving shapes ---- */

#define MOVE(call) \
    GIVE(hit, GIVEN(motion) ? call(AS(TrpShape, shape), *motion, filter) : (TrpHit){0})

void trp_flat_sweep(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                    const TrpFilter *filter, TrpHit *hit) {
    MOVE(trp_sweep_);
}

void trp_flat_sweep_move(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                         const TrpFilter *filter, TrpHit *hit) {
    MOVE(trp_sweep_move_);
}

void trp_flat_slide(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                    const TrpFilter *filter, TrpHit *hit) {
    MOVE(trp_slide_);
}

void trp_flat_slide_level(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                          const TrpFilter *filter, TrpHit *hit) {
    MOVE(trp_slide_level_);
}

/* ---- Overlaps ---- */

bool trp_flat_overlapping(TrpWorld *world, TrpHandle actor, TrpHandle other) {
    return trp_overlapping_(ACTOR(actor), ACTOR(other));
}

bool trp_flat_touching(TrpWorld *world, TrpHandle actor, TrpHandle other) {
    return trp_touching_(ACTOR(actor), ACTOR(other));
}

size_t trp_flat_overlapping_actors(TrpWorld *world, TrpHandle actor, TrpHandle *others,
                                   size_t capacity) {
    return trp_overlapping_actors_(ACTOR(actor), (TrpActorRef *)others, capacity);
}

#define ACTOR_IF_ALIVE(handle) (trp_flat_is_alive(world, handle) ? ACTOR(handle) : NULL)

bool trp_flat_contact_begin(TrpWorld *world, TrpHandle actor, TrpHandle other) {
    return trp_contact_begin_(ACTOR_IF_ALIVE(actor), ACTOR_IF_ALIVE(other));
}

void trp_flat_contact_end(TrpWorld *world, TrpHandle actor, TrpHandle other) {
    trp_contact_end_(ACTOR_IF_ALIVE(actor), ACTOR_IF_ALIVE(other));
}
