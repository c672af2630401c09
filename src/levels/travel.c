/* Travel itself. The new scene is baked first, which finds nearly every failure while nothing has
 * changed. Between the two levels the travellers wait in a scene of their own. */
#include "bake/scenes.h"
#include "gameplay/input.h"
#include "levels/stream.h"
#include "save/save.h"
#include "world/time_scale_calls.h"

#include <troupe/scenes.h>

static void ignore(TrpTravelListener *self, TrpScenePath scene) {
    (void)self;
    (void)scene;
}

TRP_DEFINE(TrpTravelListener,
    TRP_IMPLEMENTS(TrpTravelListener, .level_leaving = ignore, .level_entered = ignore,
                   .travel_failed = ignore));

typedef struct OldScene {
    TrpSceneRef scene;
    const char *path; /* NULL for a current scene that no file made */
    bool is_left;
} OldScene;

typedef struct Journey {
    TrpWorld *world;
    TrpRequest request;
    TrpBaked *baked;
    uint32_t spot;           /* a node of `baked`, or TRP_NO_NODE */
    TRP_ARRAY(OldScene) old; /* the current scene first */
    TrpSceneRef travellers;
    TrpMoves moves;
    TrpDoubles doubles;
    TrpCarriedActions held; /* by the players whom a new game replaces */
    bool is_remembered;
} Journey;

static bool out_of_memory(const TrpWorld *world) {
    return trp_out_of_memory(trp_world_log(world));
}

static const char *path_of(const TrpScene *scene) {
    return scene ? trp_present_path(trp_world(scene), trp_scene_path(scene)) : NULL;
}

TrpScene *trp_scene_loaded_(const TrpWorld *world, const char *path) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), path)) {
        return NULL;
    }
    path = trp_scene_path_find(trp_registry(world), path);
    TrpScene *scene = NULL;
    while (path && (scene = trp_scene_next(world, scene)) != NULL && path_of(scene) != path) {
    }
    return scene;
}

/* ---- Telling the game ---- */

typedef enum News { LEAVING, ENTERED, FAILED } News;

/* They are listed first, since a listener may rearrange the tree. */
static void tell(TrpWorld *world, News news, const char *path) {
    if (!trp_first(TrpTravelListener, world)) {
        return;
    }
    TRP_ARRAY(TrpTravelListenerRef) listeners = {0};
    bool done = true;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            if (trp_is_a(TrpTravelListener, object) && (object->state_ & TRP_BEGUN)) {
                done = done && (trp_list_push(trp_work_allocator(world), &listeners,
                                              trp_as(TrpTravelListener, object)) ||
                                out_of_memory(world));
            }
        }
    }
    trp_hooks_enter(world);
    TRP_EACH_ITEM (each, listeners) {
        TrpTravelListener *listener = trp_get(world, *each);
        if (news == LEAVING) {
            trp_call(TrpTravelListener, level_leaving, listener, (TrpScenePath){path});
        } else if (news == ENTERED) {
            trp_call(TrpTravelListener, level_entered, listener, (TrpScenePath){path});
        } else {
            trp_call(TrpTravelListener, travel_failed, listener, (TrpScenePath){path});
        }
    }
    trp_hooks_leave(world);
    trp_list_free(trp_work_allocator(world), &listeners);
}

/* ---- A level's further scenes ---- */

static TrpLevels *levels_of(TrpWorld *world) {
    return trp_system_state(world, &trp_level_system);
}

static bool is_of_level(const TrpScene *scene) {
    return (scene == trp_scene_current(trp_world(scene)) || trp_scene_path(scene)) &&
           !trp_stays_loaded(scene);
}

void trp_level_pass_time_scale(TrpScene *scene) {
    const TrpLevels *levels = scene ? trp_system_find_(trp_world(scene), &trp_level_system) : NULL;
    if (levels && levels->has_time_scale && is_of_level(scene)) {
        trp_set_time_scale(scene, levels->time_scale);
    }
}

bool trp_set_level_time_scale_(TrpWorld *world, float scale) {
    TrpLevels *levels = trp_check_given(NULL, world) &&
                                trp_check_serial(world, "trp_set_level_time_scale") &&
                                trp_check_time_scale(trp_world_log(world), scale) &&
                                trp_register_levels(trp_registry(world))
                            ? levels_of(world)
                            : NULL;
    if (!levels) {
        return false;
    }
    levels->has_time_scale = true;
    levels->time_scale = scale > 0 ? scale : 0; /* never -0, which would hash apart */
    bool done = true;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        done &= !is_of_level(scene) || trp_set_time_scale(scene, scale);
    }
    return done;
}

/* Takes the level's scenes off the list, and enters or forgets each. */
static void settle_parts(TrpWorld *world, const char *level, bool enters) {
    TrpLevels *levels = levels_of(world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < levels->parts.count; i++) {
        TrpLevelPart part = levels->parts.items[i];
        if (trp_present_path(world, part.level) != level) {
            levels->parts.items[kept++] = part;
        } else if (!enters) {
            trp_level_forget(world, part.path);
        } else if (!trp_scene_loaded(world, part.path)) {
            trp_level_pass_time_scale(trp_level_enter(world, part.path));
        }
    }
    levels->parts.count = kept;
}

static bool leave(TrpScene *scene, bool forgets) {
    const char *path = path_of(scene);
    if (path && !forgets && !trp_is_transient(scene)) {
        return trp_level_leave(scene);
    }
    if (path && forgets) {
        trp_level_forget(trp_world(scene), path);
    }
    trp_destroy(scene);
    return true;
}

static void leave_out_doubles(TrpScene *scene, void *user) {
    (void)user;
    trp_replace_doubles(scene, NULL);
}

TrpScene *trp_level_add_now(TrpWorld *world, TrpRequest request) {
    TrpScene *scene = trp_scene_loaded(world, request.path);
    TrpBaked *baked = scene ? NULL : trp_scene_bake_path(trp_registry(world), request.path);
    if (baked && request.fresh) {
        trp_level_forget(world, request.path);
    }
    bool is_new = baked && !trp_level_is_remembered(world, request.path), joins = baked != NULL;
    scene = joins ? trp_level_enter_baked(world, baked, is_new ? leave_out_doubles : NULL, NULL)
                  : scene;
    trp_baked_release(baked);
    if (scene && request.stays && !trp_stays_loaded(scene)) {
        trp_spawn(world, trp_class(TrpKeepLoaded, world), &scene->super);
    }
    trp_level_pass_time_scale(joins ? scene : NULL);
    return scene;
}

void trp_level_remove_now(TrpWorld *world, TrpRequest request) {
    TrpScene *scene = trp_scene_loaded(world, request.path), *level = trp_scene_current(world);
    TrpMoves moves = {0};
    if (!scene && request.forget) {
        trp_level_forget(world, request.path);
    } else if (scene && scene == level) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "'%s' is the current scene, so it was not unloaded; travel to another",
                        request.path);
    } else if (scene && trp_move_travellers(scene, level, &moves)) {
        leave(scene, request.forget);
    }
    trp_list_free(trp_work_allocator(world), &moves);
}

/* ---- Leaving ---- */

static bool add_old(Journey *journey, const TrpScene *scene) {
    OldScene old = {trp_ref(TrpScene, scene), path_of(scene), false};
    return trp_list_push(trp_work_allocator(journey->world), &journey->old, old) ||
           out_of_memory(journey->world);
}

static bool list_old_scenes(Journey *journey) {
    const TrpScene *current = trp_scene_current(journey->world);
    bool done = !current || trp_stays_loaded(current) || add_old(journey, current);
    for (TrpScene *scene = NULL; done && (scene = trp_scene_next(journey->world, scene));) {
        if (scene != current && is_of_level(scene)) {
            done = add_old(journey, scene);
        }
    }
    return done;
}

/* The world remembers one scene for each path, so a second would be lost. */
static bool check_old_scenes(const Journey *journey) {
    TrpWorld *world = journey->world;
    TrpMap seen = {0};
    bool done = true;
    TRP_EACH_ITEM (old, journey->old) {
        if (!done || !old->path || journey->request.forget ||
            trp_is_transient(trp_get(world, old->scene))) {
            continue;
        }
        TrpMapEntry *entry =
            trp_map_add(trp_work_allocator(world), &seen, trp_pointer_key(old->path));
        done = entry ? !entry->number++ ||
                           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                                     "cannot travel, since '%s' is loaded twice and only one could "
                                     "be remembered; use a prefab, make the copies transient, or "
                                     "travel with `forget`",
                                     old->path)
                     : out_of_memory(world);
    }
    trp_map_free(trp_work_allocator(world), &seen);
    return done;
}

static bool gather_travellers(Journey *journey) {
    TrpScene *travellers = trp_scene_create(journey->world, "Travellers");
    journey->travellers = trp_ref(TrpScene, travellers);
    bool done = travellers != NULL;
    TRP_EACH_ITEM (old, journey->old) {
        TrpScene *scene = trp_get(journey->world, old->scene);
        done = done && (!scene || journey->request.new_game ||
                        trp_move_travellers(scene, travellers, &journey->moves));
    }
    return done;
}

static const char *old_level(const Journey *journey) {
    return journey->old.count ? journey->old.items[0].path : NULL;
}

/* The level itself goes last, and so comes back first if the journey fails. */
static bool leave_old_scenes(Journey *journey) {
    TrpWorld *world = journey->world;
    TrpLevels *levels = levels_of(world);
    if (!trp_list_reserve(trp_world_allocator(world), &levels->parts,
                          levels->parts.count + journey->old.count)) {
        return out_of_memory(world);
    }
    trp_streams_cancel_unseen(world);
    for (uint32_t i = journey->old.count; i--;) {
        OldScene *old = &journey->old.items[i];
        TrpScene *scene = trp_get(world, old->scene);
        if (scene && !(old->is_left = leave(scene, journey->request.forget))) {
            return false;
        }
    }
    return true;
}

static void note_parts(const Journey *journey) {
    TrpLevels *levels = levels_of(journey->world);
    for (uint32_t i = 1; i < journey->old.count && old_level(journey); i++) {
        const OldScene *old = &journey->old.items[i];
        if (old->is_left && trp_level_is_remembered(journey->world, old->path)) {
            levels->parts.items[levels->parts.count++] =
                (TrpLevelPart){old_level(journey), old->path};
        }
    }
}

/* ---- Arriving ---- */

static void make_current(TrpScene *scene, void *user) {
    (void)user;
    trp_scene_make_current(scene);
}

/* The level's hooks find it current, and the travellers where they arrive. */
static void prepare_arrival(TrpScene *scene, void *user) {
    Journey *journey = user;
    TrpScene *travellers = trp_get(journey->world, journey->travellers);
    trp_scene_make_current(scene);
    const TrpActor *spot =
        journey->spot == TRP_NO_NODE
            ? NULL
            : trp_actor_of(trp_made_with(trp_up(TrpObject, scene), journey->spot));
    TrpVec3 position = trp_world_position(spot);
    TrpQuat rotation = trp_world_rotation(spot);
    if (travellers && !journey->is_remembered) {
        trp_replace_doubles(scene, &journey->doubles);
    }
    if (!spot && journey->request.spot) {
        trp_warning(trp_world_log(journey->world), TRP_UNKNOWN_ADDRESS, TRP_NOWHERE,
                    "'%s' is no longer in '%s', so the travellers keep their positions",
                    journey->request.spot, journey->request.path);
    }
    TrpLevels *levels = levels_of(journey->world);
    levels->has_entrance = spot || journey->doubles.has_start;
    levels->entrance = spot ? position : journey->doubles.position;
    if (travellers && levels->has_entrance) {
        trp_place_travellers(travellers, levels->entrance,
                             spot ? rotation : journey->doubles.rotation);
    }
}

bool trp_travel_entrance(const TrpWorld *world, TrpVec3 *position) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), position)) {
        return false;
    }
    const TrpLevels *levels = trp_system_find_(world, &trp_level_system);
    if (levels && levels->has_entrance) {
        *position = levels->entrance;
    }
    return levels && levels->has_entrance;
}

/* Whoever still waits goes to the current scene. One that cannot stays where it is. */
static void release_travellers(const Journey *journey) {
    TrpScene *travellers = trp_get(journey->world, journey->travellers);
    TrpScene *level = trp_scene_current(journey->world);
    TRP_EACH_CHILD (TrpActor, actor, travellers) {
        trp_attach_in_place(actor, level);
    }
    if (travellers && !travellers->super.first_child_) {
        trp_destroy(travellers);
    }
}

static bool arrive(Journey *journey) {
    TrpWorld *world = journey->world;
    const char *path = journey->request.path;
    trp_world_sweep(world); /* so that the new level reuses the memory of the old */
    if (journey->request.new_game) {
        trp_level_forget(world, NULL);
        levels_of(world)->parts.count = 0;
        levels_of(world)->has_time_scale = false;
    } else if (journey->request.fresh) {
        trp_level_forget(world, path);
    }
    journey->is_remembered = trp_level_is_remembered(world, path);
    if (!trp_level_enter_baked(world, journey->baked, prepare_arrival, journey)) {
        return false;
    }
    trp_level_pass_time_scale(trp_scene_current(world));
    note_parts(journey);
    settle_parts(world, path, journey->is_remembered);
    release_travellers(journey);
    TRP_EACH_ITEM (owed, journey->doubles.pawns) {
        TrpController *controller = trp_get(world, owed->controller);
        if (!trp_pawn_of(controller)) {
            trp_possess(controller, trp_get(world, owed->pawn));
        }
    }
    return true;
}

/* After a failure that baking could not foresee, such as a lack of memory. */
static void turn_back(const Journey *journey) {
    TrpWorld *world = journey->world;
    TRP_EACH_ITEM (old, journey->old) {
        TrpBaked *baked =
            old->is_left && old->path ? trp_scene_bake_path(trp_registry(world), old->path) : NULL;
        if (baked) {
            trp_level_enter_baked(world, baked, old == journey->old.items ? make_current : NULL,
                                  NULL);
        }
        trp_baked_release(baked);
    }
    TRP_EACH_ITEM (move, journey->moves) {
        TrpActor *parent = trp_get(world, move->former_parent);
        if (parent) {
            trp_attach_in_place(trp_get(world, move->actor), parent);
        }
    }
    release_travellers(journey);
}

static bool check_destination(Journey *journey) {
    const TrpLog *log = trp_world_log(journey->world);
    TrpRequest request = journey->request;
    const TrpScene *loaded = trp_scene_loaded(journey->world, request.path);
    if (loaded && trp_stays_loaded(loaded)) {
        return trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                         "cannot travel to '%s', which is loaded and stays through travel",
                         request.path);
    }
    if (!(journey->baked = trp_scene_bake_path(trp_registry(journey->world), request.path))) {
        return false;
    }
    journey->spot = request.spot ? trp_find_spot(journey->baked, request.spot) : TRP_NO_NODE;
    return !request.spot || journey->spot != TRP_NO_NODE ||
           trp_error(log, TRP_UNKNOWN_ADDRESS, TRP_NOWHERE,
                     "cannot travel to '%s', which has no actor with the id or the name '%s'",
                     request.path, request.spot);
}

void trp_travel_now(TrpWorld *world, TrpRequest request) {
    request.path = trp_present_path(world, request.path);
    request.forget |= request.new_game;
    Journey journey = {.world = world, .request = request};
    bool done = check_destination(&journey);
    if (done) {
        tell(world, LEAVING, request.path);
        done = list_old_scenes(&journey) && check_old_scenes(&journey) &&
               (!request.new_game || trp_input_collect(world, trp_stays_loaded, &journey.held)) &&
               gather_travellers(&journey) && leave_old_scenes(&journey) && arrive(&journey);
    }
    if (!done) {
        turn_back(&journey);
    } else if (journey.held.count) {
        trp_input_hand_on(world, trp_stays_loaded, &journey.held);
    }
    tell(world, done ? ENTERED : FAILED, done ? old_level(&journey) : request.path);
    trp_baked_release(journey.baked);
    const TrpAllocator *allocator = trp_work_allocator(world);
    trp_list_free(allocator, &journey.old);
    trp_list_free(allocator, &journey.moves);
    trp_list_free(allocator, &journey.held);
    trp_list_free(allocator, &journey.doubles.pawns);
}
