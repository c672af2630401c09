/* Where a page's samples play: a project in a scratch folder, which is the current one meanwhile.
 */
#ifndef TESTS_MANUAL_STAGE_H
#define TESTS_MANUAL_STAGE_H

#include "support/scratch.h"
#include "support/support.h"

#include <troupe/troupe.h>

typedef struct Stage {
    Probe probe;
    Scratch scratch;
    TrpRegistry *registry;
    TrpWorld *world;
} Stage;

/* Makes the folder, with an empty main.scene, and the registry. */
void stage_open(Stage *stage);
/* `sample` is a name that extract.cmake gave. */
void stage_copy(Stage *stage, const char *sample, const char *path);
/* Opens and checks the project, and loads main.scene into a new world. */
TrpWorld *stage_play(Stage *stage);
/* Fails if there was an error, a warning or a leak. */
void stage_close(Stage *stage);

#endif
