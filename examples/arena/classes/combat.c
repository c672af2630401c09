#include "combat.h"

TRP_DEFINE(DamageType,
    TRP_PROPERTIES(TRP_PROPERTY(DamageType, label),
                   TRP_PROPERTY(DamageType, color),
                   TRP_PROPERTY(DamageType, push, .tooltip = "How far it throws its victim")));

/* ---- Health ---- */

static void health_fill(Health *self) {
    self->current = self->maximum;
}

static void health_heal(Health *self, float amount) {
    self->current = fminf(self->current + amount, self->maximum);
}

void health_hurt(Health *self, float amount, DamageTypeClass type) {
    if (!self || self->current <= 0) {
        return;
    }
    float factor = trp_class_is_a(type.cls, self->weakness.cls) ? 2 : 1;
    self->current = fmaxf(self->current - amount * factor, 0);
    if (self->current == 0) {
        trp_broadcast(Emptied, self, &self->on_emptied);
    }
}

TRP_DEFINE(Health,
    .one_per_actor = true,
    TRP_PROPERTIES(TRP_PROPERTY(Health, maximum, .min = 0),
                   TRP_PROPERTY(Health, current, .min = 0),
                   TRP_PROPERTY_OF(Health, weakness, DamageTypeClass),
                   TRP_PROPERTY_OF(Health, on_emptied, Emptied)),
    TRP_FEATURE(Health, {TRP_INIT_DATA_AVAILABLE, .property = "maximum", .handler = health_fill}),
    TRP_FUNCTION(health_heal, void, heal, (float, amount)),
    TRP_FUNCTION(health_hurt, void, hurt, (float, amount), (DamageTypeClass, type)));

/* ---- Projectiles ---- */

static void projectile_strike(Projectile *self, TrpHit hit, TrpVec3 direction) {
    Health *health = trp_component(Health, trp_get(self, hit.actor));
    const DamageType *type = trp_defaults(self->damage_type);
    if (health && type) {
        trp_slide_level(trp_get(self, hit.shape), trp_vec3_scale(direction, type->push),
                        &(TrpFilter){.channels = WALLS});
    }
    health_hurt(health, self->damage, self->damage_type);
    if (self->impact.cls) {
        trp_spawn_with(self, self->impact, NULL, TRP_VALUE("position", TrpVec3, hit.point));
    }
    trp_destroy(self);
}

/* A sweep, where an overlap would miss what lies between two frames. */
static void projectile_tick(Projectile *self, float dt) {
    TrpVec3 direction = trp_world_transform(self).x;
    TrpVec3 motion = trp_vec3_scale(direction, self->speed * dt);
    TrpHit hit =
        trp_sweep(trp_get(self, self->shape), motion, &(TrpFilter){.channels = WALLS | ENEMIES});
    if (hit.found) {
        projectile_strike(self, hit, direction);
    } else {
        trp_set_position(self, trp_vec3_add(trp_position(self), motion));
    }
}

static void projectile_shape_defaults(TrpSphereShape *shape) {
    trp_sphere_set_radius(shape, 4);
    trp_shape_set_channels(shape, 0, 0);
}

TRP_DEFINE(Projectile,
    .tick = projectile_tick,
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = projectile_shape_defaults),
    TRP_PROPERTIES(TRP_PROPERTY(Projectile, speed),
                   TRP_PROPERTY(Projectile, damage),
                   TRP_PROPERTY(Projectile, reload, .tooltip = "Seconds until the next shot"),
                   TRP_PROPERTY_OF(Projectile, damage_type, DamageTypeClass),
                   TRP_PROPERTY_OF(Projectile, impact, TrpActorClass)));
