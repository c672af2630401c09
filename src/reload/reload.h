/* A reload: finding what has changed (changes.c), declaring and baking it again (apply.c), and
 * having every world follow, whole or not at all. */
#ifndef TRP_RELOAD_RELOAD_H
#define TRP_RELOAD_RELOAD_H

#include "project/project.h"
#include "world/restore.h"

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

#endif
