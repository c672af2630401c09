/* What possession and the gameplay system ask of input. */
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

#endif
