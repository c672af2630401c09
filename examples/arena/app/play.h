/* A match in a window. */
#ifndef ARENA_PLAY_H
#define ARENA_PLAY_H

#include <troupe/troupe.h>

typedef struct PlayOptions {
    bool human; /* or else the script plays */
    /* For a game with a network, which nobody can restart or load. False ends the play. */
    bool (*is_connected)(TrpWorld *world);
} PlayOptions;

/* Plays until the window is closed. Restarting and loading replace `*world`. False if there is no
 * display. */
bool play_in_window(TrpWorld **world, PlayOptions options);

#endif
