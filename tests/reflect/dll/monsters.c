#include "monsters.h"

TRP_DEFINE_TAG(Status_Hungry, "Status.Hungry", NULL);
TRP_DEFINE_ENUM(Temper, TRP_MEMBER(MILD, "Mild"), TRP_MEMBER(FIERCE, "Fierce"));
TRP_DEFINE(Edible);

static int monster_bite(Monster *self, TrpActorRef victim) {
    trp_broadcast(Roared, self, &self->on_roared, FIERCE);
    return trp_is_a(Edible, victim) ? 3 : 0;
}

TRP_DEFINE(Monster,
    TRP_TAGS(&Status_Hungry),
    TRP_PROPERTIES(TRP_PROPERTY_OF(Monster, temper, Temper),
                   TRP_PROPERTY_OF(Monster, on_roared, Roared)),
    TRP_OVERRIDES(Monster, .bite = monster_bite));
