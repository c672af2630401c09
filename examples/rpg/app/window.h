#ifndef RPG_WINDOW_H
#define RPG_WINDOW_H

#include "script.h"

/* Plays until the player quits. With a script, that plays until it has finished. False, with a
 * message, if no window could be opened. */
bool play_in_window(Game *game, Script *script);

#endif
