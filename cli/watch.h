/* Following changes to a running game's files. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "game.h"

#include <uv.h>

typedef struct Watch Watch;

/* From now on the loop reloads the game between frames. After a failure, which it reports, the
 * loop stops. */
Watch *watch_start(Game *game, const char *path, uv_loop_t *loop);
/* Once the loop has closed all its handles. `watch` may be NULL. */
void watch_free(Watch *watch);

#endif
