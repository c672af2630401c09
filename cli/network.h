/* The tool's sessions: with another process over ENet, or with a client of its own. */
#ifndef CLI_NETWORK_H
#define CLI_NETWORK_H

#include "game.h"

/* Each reports its failure. Nobody plays at the tool's server, so the first client takes the
 * level's own controller. */

/* Loads the path, and listens where --host says. */
bool network_host(Game *game, const char *path);
/* Opens the path's classes, and starts an empty world that joins the server of --join. */
bool network_join(Game *game, const char *path);
/* After each frame: false once a client's session is over. */
bool network_goes_on(Game *game);
/* At the end: a client that never got in has failed. A server may end whenever it likes. */
void network_check_joined(const Game *game);

/* Gives the loaded game a client over a simulated link, and plays both from when that has joined.
 * The client's world then takes the server's place in `game`. */
bool network_play_with_client(Game *game, uint64_t frames);

#endif
