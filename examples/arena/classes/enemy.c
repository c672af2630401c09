#include "enemy.h"

#include "hero.h"
#include "match.h"

TRP_DEFINE(Highlightable);
TRP_DEFINE(Hostile);

static const float seconds_between_blows = 0.8f;

static void enemy_highlight(Enemy *self, bool on) {
    trp_set_enabled(self->halo, on);
}

static void enemy_hunt(Enemy *self, TrpActorRef prey) {
    self->prey = prey;
}

static void enemy_die(Enemy *self) {
    match_add_score(trp_world(self), self->worth);
    if (self->remains.cls) {
        trp_spawn_with(self, self->remains, NULL,
                       TRP_VALUE("position", TrpVec3, trp_world_position(self)));
    }
    trp_destroy(self);
}

static void enemy_begin_play(Enemy *self) {
    trp_bind(Emptied, &trp_get(self->health)->on_emptied, self, "die");
}

static void enemy_keep_watch(Enemy *self) {
    TrpActor *player = trp_get(self, nearest_hero(trp_world(self), trp_world_position(self)));
    TrpRay view = trp_ray_between(trp_world_position(self), trp_world_position(player));
    if (player && view.length < self->sight &&
        !trp_cast_ray(self, view, &(TrpFilter){.channels = WALLS}).found) {
        trp_ref_set(&self->prey, player);
    }
}

static void enemy_tick(Enemy *self, float dt) {
    if (!trp_has_authority(self)) {
        return;
    }
    TrpActor *prey = trp_get(self->prey);
    if (!trp_is_active(prey)) {
        enemy_keep_watch(self);
        return;
    }
    TrpVec3 way = trp_vec3_subtract(trp_world_position(prey), trp_world_position(self));
    face(trp_up(TrpActor, self), way);
    TrpHit hit = trp_slide_level(self->shape,
                                 trp_vec3_scale(trp_vec3_normalize(way), self->speed.current * dt),
                                 &(TrpFilter){.channels = WALLS | HEROES | ENEMIES});

    self->rest = fmaxf(self->rest - dt, 0);
    if (trp_ref_equal(hit.actor, self->prey) && self->rest == 0) {
        trp_apply_effect_from(prey, trp_class_named(DamageType, self, "Damage"), self,
                              self->damage);
        self->rest = seconds_between_blows;
    }
}

static void enemy_shape_defaults(TrpSphereShape *shape) {
    trp_shape_set_channels(shape, ENEMIES, 0);
}

TRP_DEFINE(Enemy,
    .replicated = true,
    .begin_play = enemy_begin_play,
    .tick = enemy_tick,
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = enemy_shape_defaults),
    TRP_COMPONENT(health, Health),
    TRP_PROPERTIES(TRP_PROPERTY_OF(Enemy, halo, FlatMeshRef),
                   TRP_PROPERTY(Enemy, prey),
                   TRP_PROPERTY_OF(Enemy, speed, TrpGameplayAttribute, .min = 0),
                   TRP_PROPERTY(Enemy, sight, .min = 0),
                   TRP_PROPERTY(Enemy, damage),
                   TRP_PROPERTY(Enemy, rest),
                   TRP_PROPERTY(Enemy, worth),
                   TRP_PROPERTY_OF(Enemy, remains, TrpActorClass)),
    TRP_FUNCTION(enemy_die, void, die),
    TRP_IMPLEMENTS(Highlightable, .highlight = enemy_highlight),
    TRP_IMPLEMENTS(Hostile, .hunt = enemy_hunt));
