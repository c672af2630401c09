/* From a point on the screen to a ray, and from a point in the world to the screen. */
#include "world/world.h"

#include <troupe/collision.h>

TRP_DEFINE_STRUCT(TrpCamera,
    TRP_PROPERTY(TrpCamera, position),
    TRP_PROPERTY(TrpCamera, target),
    TRP_PROPERTY(TrpCamera, up),
    TRP_PROPERTY(TrpCamera, field_of_view),
    TRP_PROPERTY(TrpCamera, view_height),
    TRP_PROPERTY(TrpCamera, screen));

typedef struct View {
    TrpVec3 forward, right, up;
    bool flat;
    float unit; /* the size of a screen point, at distance 1 unless flat; NaN for a bad camera */
} View;

static View view_of(const TrpCamera *camera) {
    const float half_turn = 3.14159265f;
    TrpVec3 forward = trp_vec3_normalize(trp_vec3_subtract(camera->target, camera->position));
    TrpVec3 up = camera->up;
    if (trp_vec3_dot(up, up) == 0) {
        up = forward.x == 0 && forward.z == 0 ? trp_vec3(0, 0, -1) : trp_vec3(0, 1, 0);
    }
    TrpVec3 right = trp_vec3_normalize(trp_vec3_cross(forward, up));
    View view = {forward, right, trp_vec3_cross(right, forward), camera->field_of_view == 0, NAN};

    bool has_view = view.flat ? camera->view_height > 0
                              : camera->field_of_view > 0 && camera->field_of_view < half_turn &&
                                    camera->view_height == 0;
    if (has_view && camera->screen.x > 0 && camera->screen.y > 0 && trp_vec3_length(view.up) > 0) {
        float half = camera->field_of_view / 2;
        float height = view.flat ? camera->view_height : 2 * trp_sin(half) / trp_cos(half);
        view.unit = height / camera->screen.y;
    }
    return view;
}

TrpRay trp_camera_ray(const TrpCamera *camera, TrpVec2 point) {
    if (!trp_check_given(NULL, camera)) {
        return (TrpRay){{0, 0, 0}, {NAN, NAN, NAN}, INFINITY};
    }
    View view = view_of(camera);
    if (isnan(view.unit)) {
        return (TrpRay){camera->position, {NAN, NAN, NAN}, INFINITY};
    }
    TrpVec3 aside =
        trp_vec3_add(trp_vec3_scale(view.right, (point.x - camera->screen.x / 2) * view.unit),
                     trp_vec3_scale(view.up, (camera->screen.y / 2 - point.y) * view.unit));
    return view.flat ? (TrpRay){trp_vec3_add(camera->position, aside), view.forward, INFINITY}
                     : (TrpRay){camera->position,
                                trp_vec3_normalize(trp_vec3_add(view.forward, aside)), INFINITY};
}

TrpVec2 trp_camera_project(const TrpCamera *camera, TrpVec3 point) {
    if (!trp_check_given(NULL, camera)) {
        return (TrpVec2){NAN, NAN};
    }
    View view = view_of(camera);
    TrpVec3 way = trp_vec3_subtract(point, camera->position);
    float depth = trp_vec3_dot(way, view.forward);
    float unit = !(depth > 0) ? NAN : view.flat ? view.unit : view.unit * depth;
    return (TrpVec2){camera->screen.x / 2 + trp_vec3_dot(way, view.right) / unit,
                     camera->screen.y / 2 - trp_vec3_dot(way, view.up) / unit};
}

TrpHit trp_pick_(TrpWorld *world, const TrpCamera *camera, TrpVec2 point, const TrpFilter *filter) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), camera)) {
        return (TrpHit){0};
    }
    TrpRay ray = trp_camera_ray(camera, point);
    if (isnan(ray.direction.x)) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "picking needs a finite point and a camera with a screen size, a target "
                        "away from its position, an up that is not along the view, and either a "
                        "view_height or a field_of_view in radians, below pi");
        return (TrpHit){0};
    }
    return trp_cast_ray_(world, ray, filter);
}
