/* The graph nodes for time scales, levels and saves. */
#include "levels/stream.h"
#include "world/time_scale_calls.h"

#include <troupe/scenes.h>
#include <troupe/time_scale.h>

TRP_CLASS(TrpLevelLibrary, TrpObject);
struct TrpLevelLibrary {
    TRP_EXTENDS(TrpLevelLibrary, TrpObject);
};

/* ---- Time ---- */

static void set_time_scale(TrpWorld *world, TrpActorRef target, float scale) {
    trp_set_time_scale(trp_get(world, target), scale);
}

static void set_level_time_scale(TrpWorld *world, float scale) {
    trp_set_level_time_scale(world, scale);
}

static float get_time_scale(TrpWorld *world, TrpObjectRef target) {
    return trp_time_scale(trp_get(world, target));
}

static float get_own_time_scale(TrpWorld *world, TrpActorRef target) {
    return trp_own_time_scale(trp_get(world, target));
}

/* ---- Levels ---- */

static TrpActorRef get_level(TrpWorld *world, TrpObjectRef target) {
    return trp_ref(TrpActor, trp_scene_of(trp_get(world, target)));
}

static TrpScenePath get_current_scene(TrpWorld *world) {
    const TrpScene *scene = trp_scene_current(world);
    return (TrpScenePath){scene ? trp_present_path(world, trp_scene_path(scene)) : NULL};
}

static TrpScenePath to_scene(TrpWorld *world, TrpString text) {
    return trp_scene_named(world, trp_text(text));
}

static bool is_chosen(const TrpWorld *world, TrpScenePath scene, const char *node) {
    if (!scene.path) {
        trp_warning(trp_world_log(world), TRP_GRAPH_FAULT, TRP_NOWHERE,
                    "a graph's '%s' was given no scene, so it was skipped", node);
    }
    return scene.path != NULL;
}

static void travel(TrpWorld *world, TrpScenePath scene, bool fresh, TrpString spot, bool forget) {
    if (is_chosen(world, scene, "travel")) {
        trp_travel(world, scene.path, &(TrpTravelOptions){spot.text, fresh, .forget = forget});
    }
}

static void new_game(TrpWorld *world, TrpScenePath scene) {
    if (is_chosen(world, scene, "new_game")) {
        trp_travel(world, scene.path, &(TrpTravelOptions){.new_game = true});
    }
}

/* A graph whose request is refused goes on at once. */
static void request_and_wait(TrpWorld *world, TrpRequest request, const char *node) {
    if (!is_chosen(world, (TrpScenePath){request.path}, node) || !trp_request(world, request)) {
        trp_wait_resume(world, request.wait);
    }
}

static void load_scene(TrpWorld *world, TrpWaitToken wait, TrpScenePath scene, bool fresh,
                       bool stays) {
    TrpRequest request = {TRP_REQUEST_ADD, scene.path, .fresh = fresh, .stays = stays,
                          .wait = wait};
    request_and_wait(world, request, "load_scene");
}

static void unload_scene(TrpWorld *world, TrpWaitToken wait, TrpScenePath scene, bool forget) {
    TrpRequest request = {TRP_REQUEST_REMOVE, scene.path, .forget = forget, .wait = wait};
    request_and_wait(world, request, "unload_scene");
}

static void stream_scene(TrpWorld *world, TrpWaitToken wait, TrpScenePath scene, float seconds,
                         int objects) {
    TrpStreamOptions options = {seconds, .objects = objects > 0 ? (uint32_t)objects : 0};
    if (is_chosen(world, scene, "stream_scene")) {
        trp_stream_and_wait(world, scene.path, options, wait);
    } else {
        trp_wait_resume(world, wait);
    }
}

static void cancel_stream(TrpWorld *world, TrpScenePath scene) {
    if (is_chosen(world, scene, "cancel_stream")) {
        trp_stream_cancel(world, scene.path);
    }
}

static bool is_streaming(TrpWorld *world, TrpScenePath scene) {
    return scene.path && trp_stream_status(world, scene.path).is_streaming;
}

static float get_stream_progress(TrpWorld *world, TrpScenePath scene) {
    return scene.path ? trp_stream_status(world, scene.path).progress : 0;
}

static TrpActorRef get_loaded_scene(TrpWorld *world, TrpScenePath scene) {
    return trp_ref(TrpActor, scene.path ? trp_scene_loaded(world, scene.path) : NULL);
}

static bool is_remembered(TrpWorld *world, TrpScenePath scene) {
    return scene.path && trp_level_is_remembered(world, scene.path);
}

static void forget_scene(TrpWorld *world, TrpScenePath scene) {
    if (is_chosen(world, scene, "forget_scene")) {
        trp_level_forget(world, scene.path);
    }
}

static void forget_all_scenes(TrpWorld *world) {
    trp_level_forget(world, NULL);
}

/* ---- Saves ---- */

static bool save_game(TrpWorld *world, TrpString path, TrpString title) {
    return trp_check_save_path(trp_world_log(world), trp_text(path)) &&
           trp_world_save_binary(world, trp_text(path), trp_text(title));
}

static void save_actor(TrpWorld *world, TrpActorRef target, TrpString path) {
    trp_request(world, (TrpRequest){TRP_REQUEST_SAVE_ACTOR, trp_text(path), .actor = target});
}

static void load_actor(TrpWorld *world, TrpWaitToken wait, TrpString path, TrpActorRef parent) {
    TrpRequest request = {TRP_REQUEST_LOAD_ACTOR, trp_text(path), .actor = parent, .wait = wait};
    request_and_wait(world, request, "load_actor");
}

static void set_transient(TrpWorld *world, TrpObjectRef target, bool transient) {
    trp_set_transient(trp_get(world, target), transient);
}

static bool is_transient(TrpWorld *world, TrpObjectRef target) {
    return trp_is_transient(trp_get(world, target));
}

#define PURE TRP_STATIC_PURE_FUNCTION
#define IMPURE TRP_STATIC_FUNCTION

TRP_DEFINE(TrpLevelLibrary,
    .abstract = true,
    .sealed = true,
    TRP_NEEDS(TrpTraveller),
    TRP_NEEDS(TrpKeepLoaded),
    TRP_NEEDS(TrpTravelListener),
    TRP_NEEDS(TrpPlayerController),
    IMPURE(set_time_scale, void, set_time_scale, (TrpActorRef, target), (float, scale)),
    IMPURE(set_level_time_scale, void, set_level_time_scale, (float, scale)),
    PURE(get_time_scale, float, get_time_scale, (TrpObjectRef, target)),
    PURE(get_own_time_scale, float, get_own_time_scale, (TrpActorRef, target)),
    PURE(get_level, TrpActorRef, get_level, (TrpObjectRef, target)),
    PURE(get_current_scene, TrpScenePath, get_current_scene),
    PURE(to_scene, TrpScenePath, to_scene, (TrpString, text)),
    IMPURE(travel, void, travel, (TrpScenePath, scene), (bool, fresh), (TrpString, spot),
           (bool, forget)),
    IMPURE(new_game, void, new_game, (TrpScenePath, scene)),
    TRP_STATIC_LATENT_FUNCTION(load_scene, TrpActorRef, load_scene, (TrpScenePath, scene), (bool, fresh), (bool, stays)),
    TRP_STATIC_LATENT_FUNCTION(unload_scene, void, unload_scene, (TrpScenePath, scene), (bool, forget)),
    TRP_STATIC_LATENT_FUNCTION(stream_scene, TrpActorRef, stream_scene, (TrpScenePath, scene),
                               (float, seconds), (int, objects)),
    IMPURE(cancel_stream, void, cancel_stream, (TrpScenePath, scene)),
    PURE(is_streaming, bool, is_streaming, (TrpScenePath, scene)),
    PURE(get_stream_progress, float, get_stream_progress, (TrpScenePath, scene)),
    PURE(get_loaded_scene, TrpActorRef, get_loaded_scene, (TrpScenePath, scene)),
    PURE(is_remembered, bool, is_remembered, (TrpScenePath, scene)),
    IMPURE(forget_scene, void, forget_scene, (TrpScenePath, scene)),
    IMPURE(forget_all_scenes, void, forget_all_scenes),
    IMPURE(save_game, bool, save_game, (TrpString, path), (TrpString, title)),
    IMPURE(save_actor, void, save_actor, (TrpActorRef, target), (TrpString, path)),
    TRP_STATIC_LATENT_FUNCTION(load_actor, TrpActorRef, load_actor, (TrpString, path),
                               (TrpActorRef, parent)),
    IMPURE(set_transient, void, set_transient, (TrpObjectRef, target), (bool, transient)),
    PURE(is_transient, bool, is_transient, (TrpObjectRef, target)));

bool trp_register_levels(TrpRegistry *registry) {
    return trp_check_given(NULL, registry) && trp_register(TrpLevelLibrary, registry) &&
           trp_register_time_scales(registry) && trp_register_system(registry, &trp_level_system) &&
           trp_register_system(registry, &trp_stream_system);
}
