/* The whole game's counted tags and input actions. */
#ifndef TESTS_GAME_SIGNALS_H
#define TESTS_GAME_SIGNALS_H

#include <troupe/troupe.h>

/* `listener` has a function `act`, or is NULL. */
void act_on_signals(TrpWorld *world, TrpActor *actor, TrpActor *listener);

#endif
