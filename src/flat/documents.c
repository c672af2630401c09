/* The calls that need the XML layer. They stand apart so that a game which ships a pack links none
 * of it. */
#include "flat/arguments.h"

TrpHandle trp_flat_scene_load(TrpWorld *world, const char *path) {
    return trp_flat_handle(trp_scene_load(world, path));
}

TrpHandle trp_flat_scene_load_source(TrpWorld *world, const TrpSource *source) {
    return GIVEN(source) ? trp_flat_handle(trp_scene_load_source(world, *source)) : 0;
}

bool trp_flat_scene_save(TrpWorld *world, TrpHandle scene, const char *path) {
    const TrpScene *found = AS(TrpScene, scene);
    return found && trp_scene_save(found, path);
}

bool trp_flat_prefab_save(TrpWorld *world, TrpHandle object, const char *name, const char *path) {
    const TrpObject *found = OBJECT(object);
    return found && trp_prefab_save_(found, name, path);
}
