/* A game's scenes, by their paths from the project's folder, such as "levels/cave.scene". These
 * calls read no XML themselves, so the same code runs from a project's files and from a pack. A
 * scene is also found by a former path. */
#ifndef TROUPE_SCENES_H
#define TROUPE_SCENES_H

#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Loads a scene into the world and starts it. Destroy it to unload it. */
TRP_API TrpScene *trp_scene_open(TrpWorld *world, const char *path);

TRP_API bool trp_scene_exists(const TrpRegistry *registry, const char *path);

/* The paths that these give last as long as the registry. */

/* Every scene's path, in byte order; NULL past the last. */
TRP_API const char *trp_scene_path_at(const TrpRegistry *registry, size_t index);
/* The scene that troupe.xml names as `start`, or NULL. */
TRP_API const char *trp_start_scene(const TrpRegistry *registry);
/* NULL for a scene that was created in play, or loaded from text. */
TRP_API const char *trp_scene_path(const TrpScene *scene);

/* ==== What the calls above are made of ==== */

/* Lets the function of the same name take a subclass or a reference. */
#define trp_scene_path(scene) trp_scene_path(TRP_UP_(TrpScene, scene))

TRP_END_C

#endif
