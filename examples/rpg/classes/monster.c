#include "combat.h"

static const float thinking_seconds = 0.2f, memory_seconds = 3, roaming_radius = 32;

/* From -1 to 1. */
static float either_way(Monster *self) {
    return 2 * trp_random(trp_world(self)) - 1;
}

static void wander(Monster *self) {
    Creature *creature = trp_up(Creature, self);
    if (either_way(self) < 0.6f) {
        return;
    }
    TrpVec3 goal = self->home;
    goal.x += either_way(self) * roaming_radius;
    goal.z += either_way(self) * roaming_radius;
    creature->facing = trp_vec3_normalize(way_to(creature, goal));
    creature->heading = trp_vec3_scale(creature->facing, either_way(self) > 0 ? 0.3f : 0);
}

static void chase(Monster *self, TrpVec3 way) {
    Creature *creature = trp_up(Creature, self);
    float distance = trp_vec3_length(way);
    float pace = distance < self->keep_away ? -0.7f : distance < self->reach ? 0 : 1;
    creature->facing = trp_vec3_normalize(way);
    TrpVec3 course = trp_quat_rotate(turn_by(either_way(self) * self->weave), creature->facing);
    creature->heading = trp_vec3_scale(course, pace);
}

static void monster_think(Monster *self) {
    TrpTag attacking = trp_tag(self, "Status.Attacking");
    if (trp_has_tag(self, attacking)) {
        return;
    }
    TrpActor *hero = trp_up(TrpActor, trp_player_pawn(self, 0));
    Creature *creature = trp_up(Creature, self);
    TrpVec3 way = way_to(creature, trp_world_position(hero));
    float distance = trp_vec3_length(way);
    bool sees =
        hero && distance < self->sight * (self->alert > 0 ? 1.5f : 1) && can_see(creature, hero);
    self->alert = sees ? memory_seconds : fmaxf(self->alert - thinking_seconds, 0);
    if (hero && self->alert > 0) {
        chase(self, way);
    } else {
        wander(self);
    }
    if (sees) {
        const char *event = distance < self->reach ? "Event.Near" : "Event.Seen";
        trp_send_ability_event(self, trp_tag(self, event), hero, distance);
    }
    if (trp_has_tag(self, attacking)) {
        creature->heading = trp_vec3(0, 0, 0);
    }
}

static void monster_begin_play(Monster *self) {
    self->home = trp_world_position(self);
    trp_timer_repeat(self, "think", thinking_seconds);
}

static void monster_take_hit(Monster *self, TrpActorRef attacker, float damage,
                             TrpGameplayEffectClass extra) {
    self->alert = memory_seconds;
    trp_call_parent(Monster, Hittable, take_hit, self, attacker, damage, extra);
}

TRP_DEFINE(Monster,
    .abstract = true,
    .begin_play = monster_begin_play,
    TRP_PROPERTIES(TRP_PROPERTY(Monster, title),
                   TRP_PROPERTY(Monster, sight),
                   TRP_PROPERTY(Monster, reach),
                   TRP_PROPERTY(Monster, keep_away),
                   TRP_PROPERTY(Monster, weave),
                   TRP_PROPERTY(Monster, alert),
                   TRP_PROPERTY(Monster, home)),
    TRP_FUNCTION(monster_think, void, think),
    TRP_IMPLEMENTS(Hittable, .take_hit = monster_take_hit));
