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

typedef struct TrpReload {
    TrpProject *project;
    TRP_ARRAY(TrpNextFile) files;
    TrpMap scenes; /* by baked scene, the document of one that has changed; until it is baked */
    bool changes_classes;
} TrpReload;

bool trp_reload_apply(TrpReload *reload);

#endif
