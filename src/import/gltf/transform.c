/* A node's transform, from its translation, rotation and scale or from its matrix. */
#include "import/gltf/model.h"

#include <cglm/cglm.h>

/* Loose enough for numbers that were written with three digits. */
static const float TOLERANCE = 0.005f;

/* Leaves `numbers` alone if the key is absent. */
static bool read_numbers(GltfModel *model, size_t index, const json_t *node, const char *key,
                         float *numbers, size_t count) {
    const json_t *list = json_object_get(node, key);
    for (size_t i = 0; list && i < count; i++) {
        const json_t *number = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_number(number) ||
            fabs(json_number_value(number)) > FLT_MAX) {
            return gltf_error(model, "nodes[%zu].%s must be %zu numbers that fit a float", index,
                              key, count);
        }
        numbers[i] = (float)json_number_value(number);
    }
    return true;
}

/* Gives the length that it had. Squares are summed as doubles, where no float overflows. */
static float normalise(float *vector, size_t count) {
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (double)vector[i] * vector[i];
    }
    double length = sqrt(squares);
    for (size_t i = 0; i < count && length > 0; i++) {
        vector[i] = (float)(vector[i] / length);
    }
    return (float)fmin(length, FLT_MAX);
}

/* An axis scaled to nothing has no direction: any will do that is square to the others. */
static void complete_axes(mat3 axes) {
    for (int i = 0; i < 3; i++) {
        float *axis = axes[i], *next = axes[(i + 1) % 3], *last = axes[(i + 2) % 3];
        if (glm_vec3_norm2(axis) == 0) {
            glm_vec3_cross(next, last, axis);
        }
        for (int choice = i; glm_vec3_norm2(axis) < 0.25f && choice < i + 3; choice++) {
            glm_vec3_zero(axis);
            axis[choice % 3] = 1;
            glm_vec3_muladds(next, -glm_vec3_dot(axis, next), axis);
            glm_vec3_muladds(last, -glm_vec3_dot(axis, last), axis);
        }
        normalise(axis, 3);
    }
}

/* `matrix` is column by column. False if it shears or projects. */
static bool decompose(float *matrix, GltfTransform *transform) {
    mat3 axes;
    float error = fabsf(matrix[15] - 1);
    for (size_t i = 0; i < 3; i++) {
        glm_vec3_copy(matrix + 4 * i, axes[i]);
        transform->scale[i] = normalise(axes[i], 3);
        transform->position[i] = matrix[12 + i];
    }
    complete_axes(axes);
    size_t mirrored = 0; /* the axis that leaves the least turning to do */
    for (size_t i = 0; i < 3; i++) {
        error = fmaxf(error, fabsf(matrix[4 * i + 3]));
        error = fmaxf(error, fabsf(glm_vec3_dot(axes[i], axes[(i + 1) % 3])));
        mirrored = axes[i][i] < axes[mirrored][mirrored] ? i : mirrored;
    }
    if (glm_mat3_det(axes) < 0) {
        glm_vec3_negate(axes[mirrored]);
        transform->scale[mirrored] = -transform->scale[mirrored];
    }
    versor rotation;
    glm_mat3_quat(axes, rotation);
    normalise(rotation, 4);
    memcpy(transform->rotation, rotation, sizeof rotation);
    return error <= TOLERANCE;
}

bool trp_gltf_mend_rotation(float rotation[4]) {
    /* A rotation that is a unit but for rounding keeps its digits. */
    float unit[4];
    float length = normalise(memcpy(unit, rotation, sizeof unit), 4);
    if (fabsf(length - 1) > 1e-5f) {
        memcpy(rotation, unit, sizeof unit);
    }
    return length > 0;
}

bool trp_gltf_read_transform(GltfModel *model, size_t index, const json_t *node) {
    GltfTransform *transform = &model->nodes[index].transform;
    *transform = GLTF_IDENTITY;
    if (json_object_get(node, "matrix")) {
        float matrix[16] = {0};
        if (json_object_get(node, "translation") || json_object_get(node, "rotation") ||
            json_object_get(node, "scale")) {
            return gltf_error(model,
                              "nodes[%zu] has a matrix and also a translation, rotation or scale; "
                              "keep one form",
                              index);
        }
        return read_numbers(model, index, node, "matrix", matrix, 16) &&
               (decompose(matrix, transform) ||
                gltf_error(model,
                           "nodes[%zu].matrix shears or projects, which glTF forbids; apply the "
                           "transform to the mesh and export again",
                           index));
    }
    if (!read_numbers(model, index, node, "translation", transform->position, 3) ||
        !read_numbers(model, index, node, "rotation", transform->rotation, 4) ||
        !read_numbers(model, index, node, "scale", transform->scale, 3)) {
        return false;
    }
    return trp_gltf_mend_rotation(transform->rotation) ||
           gltf_error(model, "nodes[%zu].rotation is all zeros; no rotation is 0, 0, 0, 1", index);
}
