/* A reload: finding what has changed (changes.c), declaring and baking it again (apply.c), and
 * having every world follow (worlds.c), whole or not at all. */
#ifndef TRP_RELOAD_RELOAD_H
#define TRP_RELOAD_RELOAD_H

#include "project/project.h"
#include "reflect/redeclare.h"
#include "world/world.h"

/* A file as it will be. */
typedef struct TrpNextFile {
    const char *path;      /* interned */
    TrpDocument *document; /* NULL for a scene */
    bool is_new;           /* the document is the reload's, until that succeeds */
    bool is_on_disk;
} TrpNextFile;

typedef struct TrpNextScene {
    TrpBaked *former, *baked;
    TrpDocument *document; /* if it has changed; until it is baked */
} TrpNextScene;

typedef struct TrpReload {
    TrpProject *project;
    TRP_ARRAY(TrpNextFile) files;
    TRP_ARRAY(TrpNextScene) scenes;
    bool changes_classes;
} TrpReload;

bool trp_reload_apply(TrpReload *reload);

/* ---- The worlds. Each call reports its own failure. ---- */

typedef struct TrpFollowers {
    TrpRegistry *registry;
    struct TrpFollower *items;
    size_t count, capacity;
} TrpFollowers;

/* Captures and flushes every world, before any class changes. Release them even if this fails. */
bool trp_worlds_capture(TrpFollowers *followers, TrpRegistry *registry);
/* `classes` is NULL if none was declared again. `scenes` maps a baked scene to what replaces it. */
bool trp_worlds_apply(TrpFollowers *followers, const TrpRedeclaration *classes,
                      const TrpMap *scenes);
/* Runs the hooks if the reload `is_kept`, and otherwise puts the worlds back as they were. */
void trp_worlds_release(TrpFollowers *followers, bool is_kept);

#endif
