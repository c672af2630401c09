/* The whole game's packs and streams. */
#ifndef TESTS_GAME_SHIPPING_H
#define TESTS_GAME_SHIPPING_H

#include "support/scratch.h"

#include <troupe/troupe.h>

void write_streamed_level(Scratch *project);
/* Packs the project as it is now, and opens that on top of whatever packs the registry has. */
bool open_as_pack(TrpRegistry *registry, const Scratch *project);
/* Now and then starts a stream or cancels it. */
void act_on_streams(TrpWorld *world);

#endif
