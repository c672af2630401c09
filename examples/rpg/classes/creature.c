#include "combat.h"

#include <stdio.h>
#include <string.h>

enum { MOST_STRUCK = 16 };
static const float push_drag = 8, slowest_push = 4, flash_seconds = 0.12f;

TRP_DEFINE(Hittable);

TrpVec3 way_to(const Creature *self, TrpVec3 point) {
    return trp_vec3_subtract(point, trp_world_position(self));
}

bool can_see(const Creature *self, const TrpActor *other) {
    TrpRay ray = trp_ray_between(trp_world_position(self), trp_world_position(other));
    TrpHit hit = trp_cast_ray(self, ray, &(TrpFilter){.channels = trp_channels(self, "Walls")});
    return !hit.found || trp_ref_equal(hit.actor, other);
}

TrpQuat turn_by(float angle) {
    return trp_quat_from_axis(trp_vec3(0, -1, 0), angle);
}

static void creature_defaults(Creature *self) {
    self->facing = trp_vec3(0, 0, 1);
}

static void creature_tick(Creature *self, float dt) {
    TrpVec3 velocity = trp_vec3_add(trp_vec3_scale(self->heading, self->speed.current), self->push);
    if (trp_vec3_length(velocity) > 0) {
        trp_slide_level(self->body, trp_vec3_scale(velocity, dt),
                        &(TrpFilter){.channels = self->blocked_by});
    }
    bool is_pushed = trp_vec3_length(self->push) > slowest_push;
    self->push = trp_vec3_scale(self->push, is_pushed ? fmaxf(1 - push_drag * dt, 0) : 0);
    self->flash = fmaxf(self->flash - dt, 0);
}

static void creature_leap(Creature *self, float speed) {
    self->push = trp_vec3_scale(self->facing, speed);
}

static TrpVec3 creature_ahead(const Creature *self, float distance) {
    return trp_vec3_add(trp_world_position(self), trp_vec3_scale(self->facing, distance));
}

static void creature_strike(Creature *self, float distance, float radius) {
    TrpActorRef struck[MOST_STRUCK];
    size_t count = trp_actors_in_sphere(self, creature_ahead(self, distance), radius,
                                        &(TrpFilter){.channels = self->foes}, struck, MOST_STRUCK);
    for (size_t i = 0; i < count && i < MOST_STRUCK; i++) {
        trp_call(Hittable, take_hit, struck[i], self, self->attack.current,
                 (TrpGameplayEffectClass){0});
    }
}

/* `angle` is from the way that it faces. */
static void creature_shoot(Creature *self, MissileClass kind, float angle) {
    Missile *missile = trp_spawn(self, kind, NULL);
    if (missile) {
        trp_set_position(missile, trp_world_position(self));
        trp_set_rotation(missile, turn_by(trp_atan2(self->facing.z, self->facing.x) + angle));
        trp_ref_set(&missile->shooter, self);
        missile->stopped_by = self->foes | trp_channels(self, "Walls");
    }
}

static void creature_take_hit(Creature *self, TrpActorRef attacker, float damage,
                              TrpGameplayEffectClass extra) {
    TrpGameplayEffectClass wound = trp_class_named(TrpGameplayEffect, self, "Damage");
    if (!trp_apply_effect_from(self, wound, attacker, damage).applied ||
        self->health.current <= 0) {
        return;
    }
    if (trp_get(attacker)) {
        TrpVec3 toward = trp_vec3_normalize(way_to(self, trp_world_position(attacker)));
        self->push = trp_vec3_scale(toward, -self->recoil);
    }
    trp_apply_effect(self, self->after_hit);
    trp_apply_effect_from(self, extra, attacker, 0);
}

static void creature_attribute_changed(Creature *self, TrpString attribute, float before,
                                       float after, TrpGameplayEffectClass effect,
                                       TrpActorRef source) {
    (void)effect, (void)source;
    if (strcmp(trp_text(attribute), "health") != 0) {
        return;
    }
    char change[16];
    snprintf(change, sizeof change, "%+d", (int)(after - before));
    const TrpVec3 green = {0.5f, 1, 0.5f}, red = {1, 0.35f, 0.35f}, cream = {1, 0.9f, 0.6f};
    TrpVec3 hurt = trp_controller_of(self) ? red : cream;
    float_text(trp_world(self), trp_world_position(self), after > before ? green : hurt, change);
    self->flash = after < before ? flash_seconds : 0;
    if (after <= 0) {
        trp_call(Creature, die, self);
    } else if (after <= self->max_health.current / 2) {
        trp_add_tag(self, trp_tag(self, "Status.Wounded"));
    } else {
        trp_remove_tag(self, trp_tag(self, "Status.Wounded"));
    }
}

TRP_DEFINE(Creature,
    .abstract = true,
    .defaults = creature_defaults,
    .tick = creature_tick,
    TRP_PROPERTIES(
        TRP_PROPERTY_OF(Creature, health, TrpGameplayAttribute, .min = 0, .max_name = "max_health"),
        TRP_PROPERTY_OF(Creature, max_health, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Creature, speed, TrpGameplayAttribute, .min = 0),
        TRP_PROPERTY_OF(Creature, attack, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Creature, armor, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Creature, after_hit, TrpGameplayEffectClass),
        TRP_PROPERTY(Creature, recoil),
        TRP_PROPERTY(Creature, foes),
        TRP_PROPERTY(Creature, blocked_by),
        TRP_PROPERTY(Creature, heading),
        TRP_PROPERTY(Creature, facing),
        TRP_PROPERTY(Creature, push)),
    TRP_COMPONENT(body, TrpSphereShape),
    TRP_COMPONENT(sprite, Sprite),
    TRP_FUNCTION(creature_leap, void, leap, (float, speed)),
    TRP_PURE_FUNCTION(creature_ahead, TrpVec3, ahead, (float, distance)),
    TRP_FUNCTION(creature_strike, void, strike, (float, distance), (float, radius)),
    TRP_FUNCTION(creature_shoot, void, shoot, (MissileClass, kind), (float, angle)),
    TRP_IMPLEMENTS(Hittable, .take_hit = creature_take_hit),
    TRP_IMPLEMENTS(TrpAttributeListener, .attribute_changed = creature_attribute_changed));

static void missile_tick(Missile *self, float dt) {
    TrpVec3 step = trp_quat_rotate(trp_rotation(self), trp_vec3(self->speed * dt, 0, 0));
    TrpHit hit = trp_sweep_move(self->body, step, &(TrpFilter){.channels = self->stopped_by});
    trp_call(Hittable, take_hit, hit.actor, self->shooter, self->damage, self->extra);
    self->range -= self->speed * dt;
    if (hit.found || self->range <= 0) {
        trp_destroy(self);
    }
}

TRP_DEFINE(Missile,
    .tick = missile_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Missile, speed),
                   TRP_PROPERTY(Missile, range),
                   TRP_PROPERTY(Missile, damage),
                   TRP_PROPERTY_OF(Missile, extra, TrpGameplayEffectClass),
                   TRP_PROPERTY(Missile, shooter),
                   TRP_PROPERTY(Missile, stopped_by)),
    TRP_COMPONENT(body, TrpSphereShape));
