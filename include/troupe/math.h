/* The little vector arithmetic that transforms need. Right-handed, Y up, angles in radians. */
#ifndef TROUPE_MATH_H
#define TROUPE_MATH_H

#include <math.h>
#include <troupe/base.h>

TRP_BEGIN_C

typedef struct TrpVec2 {
    float x, y;
} TrpVec2;

typedef struct TrpVec3 {
    float x, y, z;
} TrpVec3;

typedef struct TrpVec4 {
    float x, y, z, w;
} TrpVec4;

typedef struct TrpQuat {
    float x, y, z, w;
} TrpQuat;

/* An affine transform as four columns: where the three axes and the origin land. */
typedef struct TrpMatrix {
    TrpVec3 x, y, z, origin;
} TrpMatrix;

TRP_INLINE TrpVec3 trp_vec3(float x, float y, float z) {
    TrpVec3 vector = {x, y, z};
    return vector;
}

TRP_INLINE TrpVec3 trp_vec3_add(TrpVec3 a, TrpVec3 b) {
    return trp_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

TRP_INLINE TrpVec3 trp_vec3_subtract(TrpVec3 a, TrpVec3 b) {
    return trp_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

TRP_INLINE TrpVec3 trp_vec3_scale(TrpVec3 a, float factor) {
    return trp_vec3(a.x * factor, a.y * factor, a.z * factor);
}

TRP_INLINE float trp_vec3_dot(TrpVec3 a, TrpVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TRP_INLINE TrpVec3 trp_vec3_cross(TrpVec3 a, TrpVec3 b) {
    return trp_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

TRP_INLINE float trp_vec3_length(TrpVec3 a) {
    return sqrtf(trp_vec3_dot(a, a));
}

TRP_INLINE float trp_vec3_distance(TrpVec3 a, TrpVec3 b) {
    return trp_vec3_length(trp_vec3_subtract(a, b));
}

/* `a` when t is 0, and `b` when it is 1. */
TRP_INLINE TrpVec3 trp_vec3_lerp(TrpVec3 a, TrpVec3 b, float t) {
    return trp_vec3_add(a, trp_vec3_scale(trp_vec3_subtract(b, a), t));
}

/* A zero vector stays zero. */
TRP_INLINE TrpVec3 trp_vec3_normalize(TrpVec3 a) {
    float length = trp_vec3_length(a);
    return length > 0 ? trp_vec3(a.x / length, a.y / length, a.z / length) : a;
}

TRP_INLINE TrpVec3 trp_matrix_direction(const TrpMatrix *matrix, TrpVec3 direction) {
    TrpVec3 sum = trp_vec3_scale(matrix->x, direction.x);
    sum = trp_vec3_add(sum, trp_vec3_scale(matrix->y, direction.y));
    return trp_vec3_add(sum, trp_vec3_scale(matrix->z, direction.z));
}

TRP_INLINE TrpVec3 trp_matrix_point(const TrpMatrix *matrix, TrpVec3 point) {
    return trp_vec3_add(trp_matrix_direction(matrix, point), matrix->origin);
}

/* As sinf, cosf, atan2f and powf, but with the same result on every platform. */
TRP_API float trp_sin(float angle);
TRP_API float trp_cos(float angle);
TRP_API float trp_atan2(float y, float x);
TRP_API float trp_pow(float base, float exponent);

TRP_API TrpQuat trp_quat_from_axis(TrpVec3 axis, float angle);
/* Turns by b, then by a. */
TRP_API TrpQuat trp_quat_multiply(TrpQuat a, TrpQuat b);
TRP_API TrpVec3 trp_quat_rotate(TrpQuat rotation, TrpVec3 vector);

/* Scales, then turns, then moves. The rotation need not have unit length. */
TRP_INLINE TrpMatrix trp_matrix_compose(TrpVec3 position, TrpQuat rotation, TrpVec3 scale) {
    float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    float norm = x * x + y * y + z * z + w * w;
    float k = norm > 0 ? 2 / norm : 0;
    TrpVec3 right = {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)};
    TrpVec3 up = {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)};
    TrpVec3 back = {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)};
    TrpMatrix matrix = {trp_vec3_scale(right, scale.x), trp_vec3_scale(up, scale.y),
                        trp_vec3_scale(back, scale.z), position};
    return matrix;
}

/* Drops any shear. A mirror becomes a negative x scale. */
TRP_API void trp_matrix_decompose(const TrpMatrix *matrix, TrpVec3 *position, TrpQuat *rotation,
                                  TrpVec3 *scale);

/* Applies b, then a. */
TRP_INLINE TrpMatrix trp_matrix_multiply(const TrpMatrix *a, const TrpMatrix *b) {
    TrpMatrix product = {trp_matrix_direction(a, b->x), trp_matrix_direction(a, b->y),
                         trp_matrix_direction(a, b->z), trp_matrix_point(a, b->origin)};
    return product;
}

/* False if the matrix flattens space. */
TRP_API bool trp_matrix_invert(const TrpMatrix *matrix, TrpMatrix *inverse);

TRP_END_C

#endif
