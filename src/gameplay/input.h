/* What possession, travel and the gameplay system ask of input. */
#ifndef TRP_GAMEPLAY_INPUT_H
#define TRP_GAMEPLAY_INPUT_H

#include <troupe/input.h>

bool trp_input_register(TrpRegistry *registry);
/* Has the controller's pawn told, in trp_input_frame, the values that it has not heard. */
void trp_input_catch_up(const TrpController *controller);
/* Tells a pawn that has left the controller that all is let go. */
void trp_input_let_go(TrpController *controller, TrpPawn *pawn);
/* Catches up the pawns that are new, or were paused or disabled when a value changed. */
void trp_input_frame(TrpWorld *world);

typedef struct TrpCarriedAction {
    int rank; /* of its player, among those that are not passed over */
    TrpTag action;
    TrpVec3 value;
} TrpCarriedAction;
typedef TRP_ARRAY(TrpCarriedAction) TrpCarriedActions;
/* Whether the players in a scene take no part. NULL means that all do. */
typedef bool TrpPassesOver(const TrpScene *scene);

/* Lists what the players hold, with the world's work allocator. */
bool trp_input_collect(TrpWorld *world, TrpPassesOver *passes_over, TrpCarriedActions *actions);
/* Has the players of the same ranks hold those, with no press. */
bool trp_input_hand_on(TrpWorld *world, TrpPassesOver *passes_over,
                       const TrpCarriedActions *actions);

#endif
