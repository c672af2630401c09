/* A match in a window. */
#ifndef ARENA_PLAY_H
#define ARENA_PLAY_H

#include <troupe/troupe.h>

/* Plays until the window is closed. Restarting and loading replace `*world`. False if there is no
 * display. */
bool play_in_window(TrpWorld **world, bool human);

/* A new match, or NULL. */
TrpWorld *start_match(TrpRegistry *registry);

#endif
