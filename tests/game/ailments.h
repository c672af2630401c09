/* The whole game's attributes, effects and abilities. */
#ifndef TESTS_GAME_AILMENTS_H
#define TESTS_GAME_AILMENTS_H

#include "support/scratch.h"

#include <troupe/troupe.h>

bool register_ailments(TrpRegistry *registry);
/* Writes their files, in a form that follows from the seed `start`. */
void write_ailments(Scratch *scratch, uint64_t start);
void ail_at_random(TrpActor *actor, TrpActor *other);

#endif
