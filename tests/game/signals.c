#include "game/signals.h"

static void act_on_input(TrpWorld *world, TrpActor *actor, TrpTag action, TrpActor *listener) {
    if (listener && (trp_is_a(TrpPawn, actor) || trp_is_a(TrpController, actor))) {
        trp_bind_input(actor, action, (TrpInputTrigger)trp_random_below(world, 3), listener, "act");
    }
    TrpVec3 value = trp_vec3((float)trp_random_below(world, 3), 0, 0);
    trp_set_input(trp_player_controller(world, 0), action, value);
}

void act_on_signals(TrpWorld *world, TrpActor *actor, TrpActor *listener) {
    TrpTag tag = trp_tag(world, trp_random_below(world, 2) ? "Fur.Short" : "Fur.Long");
    uint32_t choice = trp_random_below(world, 9);
    if (choice == 0) {
        trp_add_tag(actor, tag);
    } else if (choice == 1) {
        trp_remove_tag(actor, tag);
    } else if (choice == 2) {
        trp_pop_tag(actor, tag);
    } else if (choice == 3 && listener) {
        TrpTagEvents *events = trp_tag_events(actor);
        if (events) {
            trp_bind(TrpTagChanged, &events->changed, listener, "act");
        }
    } else if (choice < 6) {
        trp_push_tag(actor, tag);
    } else {
        act_on_input(world, choice == 6 ? actor : trp_up(TrpActor, trp_player_pawn(world, 0)), tag,
                     listener);
    }
}
