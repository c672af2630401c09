/* Playing the arena inside a test. A call that cannot do its job fails it. */
#ifndef TESTS_EXAMPLES_PLAYING_H
#define TESTS_EXAMPLES_PLAYING_H

#include "classes/hero.h"
#include "classes/match.h"
#include "classes/player.h"
#include "programs.h"

#define ARENA_PROGRAM BUILD_FOLDER "/examples/arena/arena"

typedef struct Arena {
    Probe probe;
    TrpRegistry *registry;
    TrpWorldOptions options; /* for worlds that print nothing */
    TrpWorld *world;
} Arena;

void arena_open(Arena *arena);
/* Also checks that nothing was reported, and that nothing leaked. */
void arena_close(Arena *arena);
void play_frames(TrpWorld *world, uint64_t frames);
/* Takes the player away from the script. */
Player *take_over(TrpWorld *world);

#endif
