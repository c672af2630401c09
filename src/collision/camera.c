/* From a point on the screen to a ray. */
#include "world/world.h"

#include <troupe/collision.h>

TRP_DEFINE_STRUCT(TrpCamera,
    TRP_PROPERTY(TrpCamera, position),
    TRP_PROPERTY(TrpCamera, target),
    TRP_PROPERTY(TrpCamera, up),
    TRP_PROPERTY(TrpCamera, field_of_view),
    TRP_PROPERTY(TrpCamera, view_height),
    TRP_PROPERTY(TrpCamera, screen));

TrpRay trp_camera_ray(const TrpCamera *camera, TrpVec2 point) {
    const float half_turn = 3.14159265f;
    TrpVec3 forward = trp_vec3_normalize(trp_vec3_subtract(camera->target, camera->position));
    TrpVec3 up = camera->up;
    if (trp_vec3_dot(up, up) == 0) {
        up = forward.x == 0 && forward.z == 0 ? trp_vec3(0, 0, -1) : trp_vec3(0, 1, 0);
    }
    TrpVec3 right = trp_vec3_normalize(trp_vec3_cross(forward, up));
    up = trp_vec3_cross(right, forward);

    bool flat = camera->field_of_view == 0;
    bool has_view = flat ? camera->view_height > 0
                         : camera->field_of_view > 0 && camera->field_of_view < half_turn &&
                               camera->view_height == 0;
    if (!has_view || !(camera->screen.x > 0 && camera->screen.y > 0 && trp_vec3_length(up) > 0)) {
        return (TrpRay){camera->position, {NAN, NAN, NAN}, INFINITY};
    }
    float height = flat ? camera->view_height : 2 * tanf(camera->field_of_view / 2);
    float unit = height / camera->screen.y;
    TrpVec3 aside = trp_vec3_add(trp_vec3_scale(right, (point.x - camera->screen.x / 2) * unit),
                                 trp_vec3_scale(up, (camera->screen.y / 2 - point.y) * unit));
    return flat ? (TrpRay){trp_vec3_add(camera->position, aside), forward, INFINITY}
                : (TrpRay){camera->position, trp_vec3_normalize(trp_vec3_add(forward, aside)),
                           INFINITY};
}

TrpHit trp_pick_(TrpWorld *world, const TrpCamera *camera, TrpVec2 point, const TrpFilter *filter) {
    TrpRay ray = trp_camera_ray(camera, point);
    if (world && isnan(ray.direction.x)) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "picking needs a finite point and a camera with a screen size, a target "
                        "away from its position, an up that is not along the view, and either a "
                        "view_height or a field_of_view in radians, below pi");
        return (TrpHit){0};
    }
    return trp_cast_ray_(world, ray, filter);
}
