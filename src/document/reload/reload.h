/* A reload: finding what has changed (changes.c), and applying it whole or not at all (apply.c). */
#ifndef TRP_DOCUMENT_RELOAD_H
#define TRP_DOCUMENT_RELOAD_H

#include "document/project/project.h"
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

#endif
