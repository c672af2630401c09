/* Extends and uses what monsters.c defines, from outside its DLL. */
#include "monsters.h"

#include <stdio.h>

TRP_CLASS(Troll, Monster);
struct Troll {
    TRP_EXTENDS(Troll, Monster);
    MonsterRef rival;
    MonsterClass young;
    Temper heard;
};

static int troll_bite(Troll *self, TrpActorRef victim) {
    return 2 * trp_call_parent(Troll, Monster, bite, self, victim).value;
}

static void troll_hear(Troll *self, Temper temper) {
    self->heard = temper;
}

TRP_DEFINE(Troll,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Troll, rival, MonsterRef),
                   TRP_PROPERTY_OF(Troll, young, MonsterClass),
                   TRP_PROPERTY_OF(Troll, heard, Temper)),
    TRP_FUNCTION(troll_hear, void, hear, (Temper, temper)),
    TRP_OVERRIDES(Monster, .bite = troll_bite),
    TRP_IMPLEMENTS(Edible));

#define CHECK(condition) ((condition) ? 0 : printf("%s:%d: failed\n", __FILE__, __LINE__) != 0)

static int count_failures(TrpWorld *world) {
    Monster *monster = trp_spawn(world, trp_class(Monster, world), NULL);
    Troll *troll = trp_spawn(world, trp_class(Troll, world), NULL);
    if (CHECK(monster && troll)) {
        return 1;
    }
    int failures = CHECK(trp_cast(Monster, troll) && !trp_cast(Troll, monster));
    failures += CHECK(trp_bind(Roared, &monster->on_roared, troll, "hear"));
    failures += CHECK(trp_call(Monster, bite, monster, troll).value == 3 && troll->heard == FIERCE);
    failures += CHECK(trp_call(Monster, bite, troll, troll).value == 6);
    failures += CHECK(trp_call(Monster, bite, troll, monster).value == 0);
    failures += CHECK(trp_set(troll, "temper", Temper, FIERCE) && troll->super.temper == FIERCE);
    return failures + CHECK(trp_add_tag(troll, trp_native_tag(world, &Status_Hungry)));
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    int failures = CHECK(trp_register(Troll, registry));
    TrpWorld *world = trp_world_create(registry, NULL);
    trp_scene_create(world, "main");
    failures += count_failures(world);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return failures;
}
