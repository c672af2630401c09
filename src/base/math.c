#include <troupe/math.h>

TrpQuat trp_quat_from_axis(TrpVec3 axis, float angle) {
    TrpVec3 part = trp_vec3_scale(trp_vec3_normalize(axis), trp_sin(angle / 2));
    return (TrpQuat){part.x, part.y, part.z, trp_cos(angle / 2)};
}

TrpQuat trp_quat_multiply(TrpQuat a, TrpQuat b) {
    return (TrpQuat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

TrpVec3 trp_quat_rotate(TrpQuat rotation, TrpVec3 vector) {
    TrpMatrix turn = trp_matrix_compose(trp_vec3(0, 0, 0), rotation, trp_vec3(1, 1, 1));
    return trp_matrix_direction(&turn, vector);
}

/* Works from the largest of the four parts, which is the one that loses no precision. */
static TrpQuat rotation_of_axes(TrpVec3 x, TrpVec3 y, TrpVec3 z) {
    const TrpQuat scaled[] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    const float sizes[] = {scaled[0].x, scaled[1].y, scaled[2].z, scaled[3].w};
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = sizes[i] > sizes[best] ? i : best;
    }
    TrpQuat q = scaled[best];
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (TrpQuat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static bool is_zero(TrpVec3 vector) {
    return trp_vec3_dot(vector, vector) == 0;
}

/* An axis that was scaled to nothing has no direction, so it takes one square to the others. */
static void complete_axes(TrpVec3 axes[3]) {
    for (int i = 0; i < 3; i++) {
        TrpVec3 *next = &axes[(i + 1) % 3], *last = &axes[(i + 2) % 3];
        if (!is_zero(axes[i]) && is_zero(*next) && is_zero(*last)) {
            TrpVec3 aside = fabsf(axes[i].x) < 0.5f ? trp_vec3(1, 0, 0) : trp_vec3(0, 1, 0);
            *next = trp_vec3_normalize(trp_vec3_cross(aside, axes[i]));
        }
        if (is_zero(*last)) {
            *last = trp_vec3_normalize(trp_vec3_cross(axes[i], *next));
        }
    }
}

void trp_matrix_decompose(const TrpMatrix *matrix, TrpVec3 *position, TrpQuat *rotation,
                          TrpVec3 *scale) {
    float mirror = trp_vec3_dot(trp_vec3_cross(matrix->x, matrix->y), matrix->z) < 0 ? -1.0f : 1.0f;
    *position = matrix->origin;
    *scale = trp_vec3(mirror * trp_vec3_length(matrix->x), trp_vec3_length(matrix->y),
                      trp_vec3_length(matrix->z));
    TrpVec3 axes[] = {trp_vec3_scale(trp_vec3_normalize(matrix->x), mirror),
                      trp_vec3_normalize(matrix->y), trp_vec3_normalize(matrix->z)};
    complete_axes(axes);
    *rotation = rotation_of_axes(axes[0], axes[1], axes[2]);
}

bool trp_matrix_invert(const TrpMatrix *matrix, TrpMatrix *inverse) {
    TrpVec3 a = trp_vec3_cross(matrix->y, matrix->z), b = trp_vec3_cross(matrix->z, matrix->x),
            c = trp_vec3_cross(matrix->x, matrix->y);
    float k = 1 / trp_vec3_dot(matrix->x, a);
    if (!isfinite(k)) {
        return false;
    }
    TrpMatrix result = {{a.x * k, b.x * k, c.x * k},
                        {a.y * k, b.y * k, c.y * k},
                        {a.z * k, b.z * k, c.z * k},
                        {0, 0, 0}};
    result.origin = trp_matrix_direction(&result, trp_vec3_scale(matrix->origin, -1));
    *inverse = result;
    return true;
}
