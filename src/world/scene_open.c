/* Putting a scene into a world by its path. */
#include "bake/scenes.h"
#include "world/world.h"

#include <troupe/scenes.h>

TrpScene *trp_scene_start_baked(TrpWorld *world, TrpBaked *baked) {
    TrpObject *root = baked ? (TrpObject *)trp_scene_instantiate(world, baked) : NULL;
    trp_baked_release(baked);
    return root && trp_start(world, &root, 1) ? (TrpScene *)root : NULL;
}

TrpScene *trp_scene_open(TrpWorld *world, const char *path) {
    return trp_check_given(NULL, world) && trp_check_given(trp_world_log(world), path) &&
                   trp_check_serial(world, "loading a scene")
               ? trp_scene_start_baked(world, trp_scene_bake_path(trp_registry(world), path))
               : NULL;
}

const char *(trp_scene_path)(const TrpScene *scene) {
    return trp_live_world(scene) ? trp_origin_of(trp_up(TrpObject, scene)).baked->path : NULL;
}
