/* A game's DLL, with one of each thing that it can export. */
#ifndef TESTS_REFLECT_MONSTERS_H
#define TESTS_REFLECT_MONSTERS_H

#include <troupe/events.h>
#include <troupe/world.h>

#ifdef BUILDING_MONSTERS
#define MONSTERS_API TRP_EXPORT
#else
#define MONSTERS_API TRP_IMPORT
#endif

typedef enum Temper { MILD, FIERCE } Temper;
TRP_EXPORTED_TYPE(MONSTERS_API, Temper);
TRP_EXPORTED_TAG(MONSTERS_API, Status_Hungry);
TRP_EXPORTED_INTERFACE(MONSTERS_API, Edible);

TRP_EVENT(Roared, (Temper, temper));

TRP_EXPORTED_CLASS(MONSTERS_API, Monster, TrpActor);
#define Monster_FUNCTIONS (int, bite, (TrpActorRef, victim))
TRP_OVERRIDABLE(Monster);
struct Monster {
    TRP_EXTENDS(Monster, TrpActor);
    Temper temper;
    Roared on_roared;
};

#endif
