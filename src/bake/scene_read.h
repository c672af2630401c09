/* The inside of a TrpSceneRead: a scene's job, which starts again after a reload. */
#ifndef TRP_BAKE_SCENE_READ_H
#define TRP_BAKE_SCENE_READ_H

#include "bake/scenes.h"

#include <troupe/stream.h>

struct TrpSceneRead {
    TrpRegistry *registry;
    const char *path; /* interned */
    TrpSceneJob *job; /* NULL before the first step and after the last */
    TrpBaked *baked;  /* held, once it is done */
    uint32_t renewals;
    uint32_t thousandths; /* of the work */
    bool failed;
    struct TrpSceneRead *next; /* of the world that has taken it over */
};

TrpStep trp_scene_read_once(TrpSceneRead *read);

#endif
