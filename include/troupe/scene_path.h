/* A scene as a value: the `scene` type of files, graphs and saves.
 *
 *     TRP_PROPERTY_OF(Door, next, TrpScenePath)
 *     <set name="next" value="levels/cave.scene"/>
 *
 * The registry keeps the text, so a value is copied by assignment, and two are equal if their
 * pointers are. */
#ifndef TROUPE_SCENE_PATH_H
#define TROUPE_SCENE_PATH_H

#include <troupe/reflect.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

typedef struct TrpScenePath {
    const char *path; /* from the project's folder, or NULL for no scene */
} TrpScenePath;
TRP_LIBRARY_TYPE(TrpScenePath);

/* The scene that has that path, or once had it. If there is none, it warns and keeps the path. */
#define trp_scene_named(context, path) trp_scene_named_(trp_registry(context), path)

/* ==== What the macros above are made of ==== */

TRP_API TrpScenePath trp_scene_named_(TrpRegistry *registry, const char *path);

TRP_END_C

#endif
