/* Scenes, travel, and saving one actor. */
#include "flat/arguments.h"

/* ---- Scenes ---- */

TrpHandle trp_flat_scene_create(TrpWorld *world, const char *name) {
    return trp_flat_handle(trp_scene_create(world, name));
}

TrpHandle trp_flat_scene_next(TrpWorld *world, TrpHandle from) {
    TrpScene *after;
    return IF_GIVEN(TrpScene, from, after) ? trp_flat_handle(trp_scene_next(world, after)) : 0;
}

TrpHandle trp_flat_scene_current(TrpWorld *world) {
    return trp_flat_handle(trp_scene_current(world));
}

void trp_flat_scene_make_current(TrpWorld *world, TrpHandle scene) {
    trp_scene_make_current(AS(TrpScene, scene));
}

TrpHandle trp_flat_scene_open(TrpWorld *world, const char *path) {
    return trp_flat_handle(trp_scene_open(world, path));
}

const char *trp_flat_scene_path(TrpWorld *world, TrpHandle scene) {
    return trp_scene_path(AS(TrpScene, scene));
}

TrpHandle trp_flat_scene_loaded(TrpWorld *world, const char *path) {
    return trp_flat_handle(trp_scene_loaded_(world, path));
}

void trp_flat_stream_status(TrpWorld *world, const char *path, TrpFlatStreamStatus *status) {
    TrpStreamStatus now = trp_stream_status(world, path);
    GIVE(status,
         ((TrpFlatStreamStatus){now.is_streaming, now.progress, trp_flat_handle(now.scene)}));
}

/* ---- Levels ---- */

bool trp_flat_travel(TrpWorld *world, const char *path, const TrpTravelOptions *options) {
    return trp_travel_(world, path, options);
}

const char *trp_flat_travel_destination(TrpWorld *world) {
    return trp_travel_destination_(world);
}

bool trp_flat_level_add(TrpWorld *world, const char *path, bool fresh) {
    return trp_level_add_(world, path, fresh);
}

bool trp_flat_level_remove(TrpWorld *world, const char *path, bool forget) {
    return trp_level_remove_(world, path, forget);
}

TrpHandle trp_flat_level_enter(TrpWorld *world, const char *path) {
    return trp_flat_handle(trp_level_enter(world, path));
}

bool trp_flat_level_leave(TrpWorld *world, TrpHandle scene) {
    TrpScene *found = AS(TrpScene, scene);
    return found && trp_level_leave(found);
}

bool trp_flat_set_level_time_scale(TrpWorld *world, float scale) {
    return trp_set_level_time_scale_(world, scale);
}

/* ---- Saving one actor ---- */

bool trp_flat_actor_save(TrpWorld *world, TrpHandle actor, const char *path) {
    TrpActor *found = ACTOR(actor);
    return found && trp_actor_save_(found, path);
}

bool trp_flat_actor_save_bytes(TrpWorld *world, TrpHandle actor, TrpBuffer *bytes) {
    TrpActor *found = ACTOR(actor);
    return found && trp_actor_save_bytes_(found, bytes);
}

TrpHandle trp_flat_actor_load(TrpWorld *world, const char *path, TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under) ? trp_flat_handle(trp_actor_load_(world, path, under))
                                             : 0;
}

TrpHandle trp_flat_actor_load_bytes(TrpWorld *world, const void *bytes, size_t size,
                                    TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under)
               ? trp_flat_handle(trp_actor_load_bytes_(world, bytes, size, under))
               : 0;
}
