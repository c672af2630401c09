/* Rotations, and an actor's rotation and scale as the world sees them. */
#include <troupe/rotation.h>

static const TrpVec3 zero = {0, 0, 0}, one = {1, 1, 1}, unit_y = {0, 1, 0}, minus_z = {0, 0, -1};

static bool is_zero(TrpVec3 v) {
    return trp_vec3_dot(v, v) == 0;
}

static float sign_of(float number) {
    return number < 0 ? -1.0f : 1.0f;
}

static float quat_dot(TrpQuat a, TrpQuat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static TrpQuat mix(TrpQuat a, float of_a, TrpQuat b, float of_b) {
    return (TrpQuat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                     a.w * of_a + b.w * of_b};
}

/* A zeroed one turns nothing, here as in a transform. */
static TrpQuat unit(TrpQuat q) {
    float length = sqrtf(quat_dot(q, q));
    return length == 0 ? (TrpQuat){0, 0, 0, 1}
                       : (TrpQuat){q.x / length, q.y / length, q.z / length, q.w / length};
}

TrpQuat trp_quat_inverse(TrpQuat rotation) {
    return unit((TrpQuat){0 - rotation.x, 0 - rotation.y, 0 - rotation.z, rotation.w});
}

TrpQuat trp_quat_slerp(TrpQuat a, TrpQuat b, float t) {
    a = unit(a);
    b = unit(b);
    float side = sign_of(quat_dot(a, b));
    TrpQuat difference = mix(a, 1, b, -side), sum = mix(a, 1, b, side);
    float angle = 2 * trp_atan2(sqrtf(quat_dot(difference, difference)), sqrtf(quat_dot(sum, sum)));
    return unit(angle < 1e-4f ? mix(a, 1 - t, b, side * t)
                              : mix(a, trp_sin((1 - t) * angle), b, side * trp_sin(t * angle)));
}

/* The rotation whose X axis lies along `x`, with its Y axis on the side of `y`. */
static TrpQuat rotation_along(TrpVec3 x, TrpVec3 y) {
    const TrpVec3 sides[] = {trp_vec3_normalize(y), unit_y, minus_z};
    TrpMatrix axes = {.x = trp_vec3_normalize(x)};
    for (size_t i = 0; i < TRP_COUNT(sides) && trp_vec3_length(axes.z) < 1e-5f; i++) {
        axes.z = trp_vec3_cross(axes.x, sides[i]);
    }
    axes.y = trp_vec3_cross(trp_vec3_normalize(axes.z), axes.x);
    axes.z = trp_vec3_cross(axes.x, axes.y);
    TrpVec3 position, scale;
    TrpQuat rotation;
    trp_matrix_decompose(&axes, &position, &rotation, &scale);
    return rotation;
}

TrpQuat trp_quat_towards(TrpVec3 direction, TrpVec3 up, TrpVec3 forward) {
    TrpQuat own = rotation_along(is_zero(forward) ? minus_z : forward, unit_y);
    return is_zero(direction)
               ? (TrpQuat){0, 0, 0, 1}
               : unit(trp_quat_multiply(rotation_along(direction, up), trp_quat_inverse(own)));
}

/* ---- Actors ---- */

static float mirror_of(const TrpMatrix *m) {
    return sign_of(trp_vec3_dot(trp_vec3_cross(m->x, m->y), m->z));
}

TrpQuat trp_world_rotation_(const TrpActor *actor) {
    TrpMatrix place = trp_world_transform(actor);
    TrpVec3 position, scale;
    TrpQuat rotation;
    trp_matrix_decompose(&place, &position, &rotation, &scale);
    return scale.x == 0 || scale.y == 0
               ? rotation
               : rotation_along(trp_vec3_scale(place.x, mirror_of(&place)), place.y);
}

TrpVec3 trp_world_scale_(const TrpActor *actor) {
    TrpMatrix place = trp_world_transform(actor);
    return trp_vec3(mirror_of(&place) * trp_vec3_length(place.x), trp_vec3_length(place.y),
                    trp_vec3_length(place.z));
}

/* A parent that is flat only turns it. */
static TrpVec3 direction_in_parent(const TrpActor *actor, TrpVec3 direction) {
    TrpMatrix above = trp_world_transform(trp_parent(actor)), inverse;
    return trp_matrix_invert(&above, &inverse)
               ? trp_matrix_direction(&inverse, direction)
               : trp_quat_rotate(trp_quat_inverse(trp_world_rotation(trp_parent(actor))),
                                 direction);
}

void trp_set_world_rotation_(TrpActor *actor, TrpQuat rotation) {
    TrpMatrix place = trp_world_transform(actor), wanted = trp_matrix_compose(zero, rotation, one);
    TrpVec3 x = trp_vec3_scale(wanted.x, mirror_of(&place) * sign_of(trp_scale(actor).x));
    TrpVec3 y = trp_vec3_scale(wanted.y, sign_of(trp_scale(actor).y));
    trp_set_rotation(actor,
                     rotation_along(direction_in_parent(actor, x), direction_in_parent(actor, y)));
}

static float undo_stretch(float wanted, TrpVec3 axis, float otherwise) {
    return is_zero(axis) ? otherwise : wanted / trp_vec3_length(axis);
}

void trp_set_world_scale_(TrpActor *actor, TrpVec3 scale) {
    TrpMatrix above = trp_world_transform(trp_parent(actor));
    TrpMatrix turned = trp_matrix_compose(zero, trp_rotation(actor), one);
    TrpMatrix axes = trp_matrix_multiply(&above, &turned);
    TrpVec3 own = trp_scale(actor);
    trp_set_scale(actor, trp_vec3(undo_stretch(scale.x * mirror_of(&above), axes.x, own.x),
                                  undo_stretch(scale.y, axes.y, own.y),
                                  undo_stretch(scale.z, axes.z, own.z)));
}

void trp_look_at_(TrpActor *actor, TrpVec3 point, TrpVec3 up, TrpVec3 forward) {
    TrpVec3 way = trp_vec3_subtract(point, trp_world_position(actor)), scale = trp_scale(actor);
    if (is_zero(way)) {
        return;
    }
    forward = is_zero(forward) ? minus_z : forward;
    TrpVec3 scaled = trp_vec3(forward.x * scale.x, forward.y * scale.y, forward.z * scale.z);
    up = trp_vec3_scale(is_zero(up) ? unit_y : up, sign_of(scale.y));
    trp_set_rotation(actor, trp_quat_towards(direction_in_parent(actor, way),
                                             direction_in_parent(actor, up),
                                             is_zero(scaled) ? forward : scaled));
}
