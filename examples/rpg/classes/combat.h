/* Whatever walks and fights. Its moves are abilities, in prefabs/abilities. */
#ifndef RPG_COMBAT_H
#define RPG_COMBAT_H

#include "looks.h"

#include <troupe/abilities.h>

/* What a sword or a missile can strike. `extra` may be null. */
#define Hittable_FUNCTIONS \
    (void, take_hit, (TrpActorRef, attacker), (float, damage), (TrpGameplayEffectClass, extra))
TRP_INTERFACE(Hittable);

TRP_CLASS(Creature, TrpCharacter);
#define Creature_FUNCTIONS (void, die)
TRP_OVERRIDABLE(Creature);
struct Creature {
    TRP_EXTENDS(Creature, TrpCharacter);
    TrpGameplayAttribute health, max_health, speed, attack, armor;
    TrpGameplayEffectClass after_hit;
    float recoil;              /* the speed at which a hit throws it back */
    uint32_t foes, blocked_by; /* channels */
    TrpVec3 heading, facing, push;
    TrpSphereShapeRef body;
    SpriteRef sprite;
    float flash; /* seconds for which it is still drawn white */
};

/* Wanders until it sees the hero. Then it gives chase, and tells its abilities Event.Seen or
 * Event.Near. */
TRP_CLASS(Monster, Creature);
struct Monster {
    TRP_EXTENDS(Monster, Creature);
    TrpString title; /* one that has a title has a health bar */
    float sight, reach;
    float keep_away; /* it backs off from a hero who is nearer */
    float weave;     /* how far it strays from a straight line, in radians */
    float alert;     /* seconds until it gives up the chase */
    TrpVec3 home;
};

TRP_CLASS(Missile, TrpActor);
struct Missile {
    TRP_EXTENDS(Missile, TrpActor);
    float speed, range, damage;
    TrpGameplayEffectClass extra;
    TrpActorRef shooter;
    uint32_t stopped_by;
    TrpSphereShapeRef body;
};

TrpVec3 way_to(const Creature *self, TrpVec3 point);
/* Whether no wall, chest or the like stands between the two. */
bool can_see(const Creature *self, const TrpActor *other);
TrpQuat turn_by(float angle);

#endif
