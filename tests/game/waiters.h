/* The game's prefabs that wait: on timelines, for events, and inside a data prefab's function. */
#ifndef TESTS_GAME_WAITERS_H
#define TESTS_GAME_WAITERS_H

#include "support/scratch.h"

/* Writes Waiter and Tonic. Each `version` has other times, and some lack a node or replace one. */
void write_waiters(Scratch *scratch, uint32_t version);

#endif
