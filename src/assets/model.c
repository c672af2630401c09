/* The classes of an imported model. */
#include <troupe/model.h>

TRP_DEFINE_STRUCT(TrpMeshInstance,
    TRP_PROPERTY(TrpMeshInstance, position),
    TRP_PROPERTY(TrpMeshInstance, rotation),
    TRP_PROPERTY(TrpMeshInstance, scale));

TRP_DEFINE(TrpMesh,
    TRP_PROPERTIES(TRP_PROPERTY(TrpMesh, source),
                   TRP_PROPERTY(TrpMesh, index),
                   TRP_PROPERTY(TrpMesh, mesh_name),
                   TRP_PROPERTY(TrpMesh, bounds_min),
                   TRP_PROPERTY(TrpMesh, bounds_max),
                   TRP_ARRAY_OF(TrpMesh, instances, TrpMeshInstance)));

TRP_DEFINE(TrpSkin,
    TRP_PROPERTIES(TRP_PROPERTY(TrpSkin, index), TRP_ARRAY_OF(TrpSkin, joints, TrpActorRef)));

TRP_DEFINE(TrpModelCamera,
    TRP_PROPERTIES(TRP_PROPERTY(TrpModelCamera, camera_name),
                   TRP_PROPERTY(TrpModelCamera, orthographic),
                   TRP_PROPERTY(TrpModelCamera, field_of_view),
                   TRP_PROPERTY(TrpModelCamera, aspect_ratio),
                   TRP_PROPERTY(TrpModelCamera, view_width),
                   TRP_PROPERTY(TrpModelCamera, view_height),
                   TRP_PROPERTY(TrpModelCamera, near_plane),
                   TRP_PROPERTY(TrpModelCamera, far_plane)));

/* The members have glTF's own spelling. */
TRP_DEFINE_ENUM(TrpLightKind,
    TRP_MEMBER(TRP_LIGHT_DIRECTIONAL, "directional"),
    TRP_MEMBER(TRP_LIGHT_POINT, "point"),
    TRP_MEMBER(TRP_LIGHT_SPOT, "spot"));

static void light_defaults(TrpModelLight *self) {
    self->color = trp_vec3(1, 1, 1);
    self->intensity = 1;
    self->outer_cone_angle = 0.78539816f; /* an eighth of a turn */
}

TRP_DEFINE(TrpModelLight,
    .defaults = light_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpModelLight, light_name),
                   TRP_PROPERTY_OF(TrpModelLight, kind, TrpLightKind),
                   TRP_PROPERTY(TrpModelLight, color),
                   TRP_PROPERTY(TrpModelLight, intensity),
                   TRP_PROPERTY(TrpModelLight, range),
                   TRP_PROPERTY(TrpModelLight, inner_cone_angle),
                   TRP_PROPERTY(TrpModelLight, outer_cone_angle)));
