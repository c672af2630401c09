/* Making a shape's compound, and placing it in the world. */
#include "collision/geometry.h"

bool trp_compound_is_current(const TrpCompound *compound, const TrpShape *shape) {
    const TrpShapeKind *kind = trp_kind_of(shape);
    return compound->is_current && compound->kind == kind &&
           !(kind->is_outdated && kind->is_outdated(shape, compound->data));
}

void trp_compound_free(TrpCompound *compound, const TrpAllocator *allocator) {
    if (compound->data) {
        trp_free(allocator, compound->data, compound->size, 1);
    }
    *compound = (TrpCompound){0};
}

bool trp_compound_prepare(TrpCompound *compound, const TrpAllocator *allocator,
                          const TrpShape *shape) {
    const TrpShapeKind *kind = trp_kind_of(shape);
    size_t size = kind->prepare ? kind->prepare(shape, NULL) : 0;
    void *data = size ? trp_allocate(allocator, size, 1) : NULL;
    if (size && !data) {
        return false;
    }
    if (data) {
        kind->prepare(shape, data);
    }
    trp_compound_free(compound, allocator);
    *compound =
        (TrpCompound){.kind = kind, .shape = shape, .data = data, .size = size, .is_current = true};
    compound->fault = kind->fault ? kind->fault(shape, data) : NULL;
    return true;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++) {
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

static void divide(double vector[3], double divisor) {
    for (int i = 0; i < 3; i++) {
        vector[i] /= divisor;
    }
}

/* Whether they are at right angles, within the precision of a rotation held in floats. */
static bool are_orthogonal(const double a[3], const double b[3]) {
    return dot(a, b) * dot(a, b) <= 1e-12 * dot(a, a) * dot(b, b);
}

static TrpFrame frame_of(const TrpMatrix *place) {
    const double x[] = {place->x.x, place->x.y, place->x.z};
    const double y[] = {place->y.x, place->y.y, place->y.z};
    const double z[] = {place->z.x, place->z.y, place->z.z};
    TrpFrame frame = {.place = *place};
    double *up = frame.rows[1];
    cross(z, x, up);
    double area = sqrt(dot(up, up));
    frame.is_flat = !(area * area > 1e-12 * dot(x, x) * dot(z, z));
    if (frame.is_flat) {
        return frame;
    }
    divide(up, dot(up, y) < 0 ? -area : area);
    frame.rise = dot(up, y);
    const double *standing = frame.rise * frame.rise > 1e-12 * dot(y, y) ? y : up;
    cross(standing, z, frame.rows[0]);
    cross(x, standing, frame.rows[2]);
    divide(frame.rows[0], dot(frame.rows[0], x));
    divide(frame.rows[2], dot(frame.rows[2], z));
    double *lengths = frame.row_lengths;
    for (int i = 0; i < 3; i++) {
        lengths[i] = sqrt(dot(frame.rows[i], frame.rows[i]));
    }
    frame.is_upright = are_orthogonal(x, y) && are_orthogonal(z, y);
    frame.is_orthogonal = frame.is_upright && are_orthogonal(x, z);
    frame.stretch = !frame.is_orthogonal      ? lengths[0] + lengths[2]
                    : lengths[0] > lengths[2] ? lengths[0]
                                              : lengths[2];
    frame.scale_x = (float)sqrt(dot(x, x));
    frame.scale_z = (float)sqrt(dot(z, z));
    frame.axes[0] = trp_vec3_scale(place->x, 1 / frame.scale_x);
    frame.axes[1] = trp_vec3((float)up[0], (float)up[1], (float)up[2]);
    frame.axes[2] = trp_vec3_cross(frame.axes[0], frame.axes[1]);
    return frame;
}

TrpSolid trp_compound_place(TrpCompound *compound, const TrpMatrix *place) {
    compound->frame = frame_of(place);
    return compound->kind->solid(compound->shape, place, compound->data);
}

TrpGeometry trp_geometry_copy(const TrpGeometry *geometry, TrpCompound *room) {
    if (geometry->compound) {
        *room = *geometry->compound;
    }
    return (TrpGeometry){geometry->solid, geometry->compound ? room : NULL};
}
