/* Making solids. */
#include "collision/solid.h"

TrpSolid trp_solid_sphere(TrpVec3 centre, float radius) {
    return (TrpSolid){.core = TRP_CORE_POINT, .centre = centre, .radius = radius};
}

/* Makes three axes at right angles, which follow the given directions as far as those allow. */
static void choose_axes(TrpVec3 axes[3], TrpVec3 x, TrpVec3 y, TrpVec3 z) {
    const TrpVec3 wanted[] = {x, y, z, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    size_t count = 0;
    for (size_t i = 0; i < TRP_COUNT(wanted) && count < 2; i++) {
        TrpVec3 axis = trp_vec3_normalize(wanted[i]);
        /* Crossing twice keeps the result square even where the two are nearly parallel. */
        axis = count ? trp_vec3_cross(trp_vec3_cross(axes[0], axis), axes[0]) : axis;
        if (trp_vec3_dot(axis, axis) > 1e-4f) {
            axes[count++] = trp_vec3_normalize(axis);
        }
    }
    axes[2] = trp_vec3_cross(axes[0], axes[1]);
}

TrpSolid trp_solid_capsule(TrpVec3 centre, TrpVec3 reach, float radius) {
    TrpSolid solid = trp_solid_sphere(centre, radius);
    solid.half[0] = trp_vec3_length(reach);
    if (solid.half[0] > 0) {
        solid.core = TRP_CORE_SEGMENT;
        choose_axes(solid.axes, reach, reach, reach);
    }
    return solid;
}

TrpSolid trp_solid_box(const TrpMatrix *place, TrpVec3 half_extents) {
    TrpSolid solid = {.core = TRP_CORE_BOX, .centre = place->origin};
    choose_axes(solid.axes, place->x, place->y, place->z);
    bool negative = half_extents.x < 0 || half_extents.y < 0 || half_extents.z < 0;
    for (int i = 0; i < 3; i++) {
        TrpVec3 axis = solid.axes[i];
        solid.half[i] = negative ? -1
                                 : fabsf(trp_vec3_dot(axis, place->x)) * half_extents.x +
                                       fabsf(trp_vec3_dot(axis, place->y)) * half_extents.y +
                                       fabsf(trp_vec3_dot(axis, place->z)) * half_extents.z;
    }
    return solid;
}
