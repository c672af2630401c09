/* Players and ownership in a game with a network. */
#include "flat/arguments.h"

bool trp_flat_net_set_owner(TrpWorld *world, TrpHandle actor, TrpHandle owner) {
    TrpPlayerController *player;
    TrpActor *found = ACTOR(actor);
    return found && IF_GIVEN(TrpPlayerController, owner, player) &&
           trp_net_set_owner_(found, player);
}

bool trp_flat_net_is_local(TrpWorld *world, TrpHandle object) {
    return trp_net_is_local_(OBJECT(object));
}

void trp_flat_net_kick(TrpWorld *world, TrpHandle controller, const char *reason) {
    trp_net_kick_(AS(TrpPlayerController, controller), reason);
}

void trp_flat_net_mark_teleport(TrpWorld *world, TrpHandle actor) {
    trp_net_mark_teleport_(ACTOR(actor));
}

bool trp_flat_net_is_replaying(TrpWorld *world) {
    return trp_net_is_replaying_(world);
}
