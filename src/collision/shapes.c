/* The shape classes and their setters. */
#include <troupe/collision.h>

static void shape_defaults(TrpShape *self) {
    self->channels = 1;
}

void trp_shape_set_offset_(TrpShape *shape, TrpVec3 offset) {
    if (trp_is_a(TrpShape, shape)) {
        shape->offset = offset;
    }
}

void trp_shape_set_channels_(TrpShape *shape, uint32_t channels, uint32_t ignores) {
    if (trp_is_a(TrpShape, shape)) {
        shape->channels = channels;
        shape->ignores = ignores;
    }
}

TRP_DEFINE(TrpShape,
    .abstract = true,
    .defaults = shape_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpShape, offset),
                   TRP_PROPERTY(TrpShape, channels),
                   TRP_PROPERTY(TrpShape, ignores)));

static void sphere_defaults(TrpSphereShape *self) {
    self->radius = 0.5f;
}

void trp_sphere_set_radius_(TrpSphereShape *sphere, float radius) {
    if (trp_is_a(TrpShape, sphere)) {
        sphere->radius = radius;
    }
}

TRP_DEFINE(TrpSphereShape,
    .defaults = sphere_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpSphereShape, radius, .min = 0)));

static void box_defaults(TrpBoxShape *self) {
    self->half_extents = trp_vec3(0.5f, 0.5f, 0.5f);
}

void trp_box_set_half_extents_(TrpBoxShape *box, TrpVec3 half_extents) {
    if (trp_is_a(TrpShape, box)) {
        box->half_extents = half_extents;
    }
}

TRP_DEFINE(TrpBoxShape,
    .defaults = box_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpBoxShape, half_extents)));

static void capsule_defaults(TrpCapsuleShape *self) {
    self->radius = 0.5f;
    self->half_height = 1;
}

void trp_capsule_set_size_(TrpCapsuleShape *capsule, float radius, float half_height) {
    if (trp_is_a(TrpShape, capsule)) {
        capsule->radius = radius;
        capsule->half_height = half_height;
    }
}

TRP_DEFINE(TrpCapsuleShape,
    .defaults = capsule_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpCapsuleShape, radius, .min = 0),
                   TRP_PROPERTY(TrpCapsuleShape, half_height, .min = 0)));

bool trp_register_collision(TrpRegistry *registry) {
    return trp_register(TrpSphereShape, registry) && trp_register(TrpBoxShape, registry) &&
           trp_register(TrpCapsuleShape, registry);
}
