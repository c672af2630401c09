/* Registers the classes, for the game and for the troupe tool. Each brings those that it names. */
#include "hero.h"
#include "match.h"
#include "player.h"

bool register_arena(TrpRegistry *registry) {
    return trp_offer_abilities(registry) && trp_register(Match, registry) &&
           trp_register(Enemy, registry) && trp_register(Projectile, registry) &&
           trp_register(Hero, registry) && trp_register(Camera, registry) &&
           trp_register(Animator, registry);
}

TRP_MODULE(register_arena);
