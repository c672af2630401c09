/* Putting a scene into a world by its path. */
#include "bake/scenes.h"
#include "world/world.h"

#include <troupe/extension.h>
#include <troupe/scenes.h>

static TrpScene *make_scene(TrpWorld *world, TrpBaked *baked) {
    TrpScene *scene = baked ? trp_scene_instantiate(world, baked) : NULL;
    trp_baked_release(baked);
    return scene;
}

static TrpScene *start_scene(TrpScene *scene) {
    return trp_finish_spawn(scene) ? scene : NULL;
}

TrpScene *trp_scene_start_baked(TrpWorld *world, TrpBaked *baked) {
    return start_scene(make_scene(world, baked));
}

TrpScene *trp_scene_open_deferred(TrpWorld *world, const char *path) {
    if (!trp_check_given(NULL, world) || !trp_check_serial(world, "loading a scene")) {
        return NULL;
    }
    return path ? make_scene(world, trp_scene_bake_path(trp_registry(world), path))
                : trp_scene_make_empty(world);
}

TrpScene *trp_scene_open(TrpWorld *world, const char *path) {
    return trp_check_given(NULL, world) && trp_check_given(trp_world_log(world), path)
               ? start_scene(trp_scene_open_deferred(world, path))
               : NULL;
}

const char *(trp_scene_path)(const TrpScene *scene) {
    return trp_live_world(scene) ? trp_origin_of(trp_up(TrpObject, scene)).baked->path : NULL;
}
