#include "combat.h"

#include <string.h>

static float damage_harm(const DamageType *self, TrpActorRef target, TrpActorRef source,
                         float value) {
    (void)source;
    const Health *health = trp_component(Health, target);
    return trp_class_is_a(trp_class_of(DamageType, self).cls, health->weakness.cls) ? 2 * value
                                                                                    : value;
}

TRP_DEFINE(DamageType,
    TRP_PURE_FUNCTION(damage_harm, float, harm, (TrpActorRef, target), (TrpActorRef, source), (float, value)),
    TRP_PROPERTIES(TRP_PROPERTY(DamageType, label),
                   TRP_PROPERTY(DamageType, color),
                   TRP_PROPERTY(DamageType, push, .tooltip = "How far it throws its victim")));

/* ---- Health ---- */

static void health_changed(Health *self, TrpString attribute, float before, float after,
                           TrpGameplayEffectClass effect, TrpActorRef source) {
    (void)before, (void)effect, (void)source;
    if (after == 0 && strcmp(attribute.text, "health") == 0 && trp_has_authority(self)) {
        trp_broadcast(Emptied, self, &self->on_emptied);
    }
}

TRP_DEFINE(Health,
    .one_per_actor = true,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Health, health, TrpGameplayAttribute, .min = 0, .max_name = "max_health", .was = "current", .replicated = true),
                   TRP_PROPERTY_OF(Health, max_health, TrpGameplayAttribute, .was = "maximum", .replicated = true),
                   TRP_PROPERTY_OF(Health, weakness, DamageTypeClass),
                   TRP_PROPERTY_OF(Health, on_emptied, Emptied)),
    TRP_FEATURE(Health, {TRP_INIT_DATA_AVAILABLE, .property = "max_health"}),
    TRP_IMPLEMENTS(TrpAttributeListener, .attribute_changed = health_changed));

/* ---- Projectiles ---- */

static void projectile_strike(Projectile *self, TrpHit hit, TrpVec3 direction) {
    TrpActor *victim = trp_get(hit.actor);
    const DamageType *type = trp_defaults(self->damage_type);
    if (trp_component(Health, victim) && type) {
        trp_slide_level(hit.shape, trp_vec3_scale(direction, type->push),
                        &(TrpFilter){.channels = WALLS});
        trp_apply_effect_from(victim, self->damage_type, self, self->damage);
        trp_apply_effect(victim, self->lingers);
    }
    if (self->impact.cls) {
        trp_spawn_with(self, self->impact, NULL, TRP_VALUE("position", TrpVec3, hit.point));
    }
    trp_destroy(self);
}

/* A sweep, where an overlap would miss what lies between two frames. */
static void projectile_tick(Projectile *self, float dt) {
    if (!trp_has_authority(self)) {
        return;
    }
    TrpVec3 direction = trp_world_transform(self).x;
    TrpVec3 motion = trp_vec3_scale(direction, self->speed * dt);
    TrpHit hit = trp_sweep(self->shape, motion, &(TrpFilter){.channels = WALLS | ENEMIES});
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
    .replicated = true,
    .tick = projectile_tick,
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = projectile_shape_defaults),
    TRP_PROPERTIES(TRP_PROPERTY(Projectile, speed),
                   TRP_PROPERTY(Projectile, damage),
                   TRP_PROPERTY_OF(Projectile, lingers, TrpGameplayEffectClass),
                   TRP_PROPERTY_OF(Projectile, damage_type, DamageTypeClass),
                   TRP_PROPERTY_OF(Projectile, impact, TrpActorClass)));
