/* The system that keeps travel and the like until the frame's end. Saves, snapshots and the hash
 * hold what is waiting. */
#include "bake/scenes.h"
#include "levels/stream.h"
#include "world/time_scale_calls.h"

#include <limits.h>
#include <troupe/files.h>

const char *trp_present_path(const TrpWorld *world, const char *path) {
    const char *present = path ? trp_scene_path_find(trp_registry(world), path) : NULL;
    return present ? present : path;
}

/* ---- Asking ---- */

static bool keep(TrpWorld *world, TrpLevels *levels, TrpRequest request) {
    if (request.kind == TRP_REQUEST_TRAVEL) {
        levels->travel = request;
        return true;
    }
    return trp_list_push(trp_world_allocator(world), &levels->requests, request) ||
           trp_out_of_memory(trp_world_log(world));
}

static void keep_queued(TrpWorld *world, TrpObject *object, void *request) {
    (void)object;
    TrpLevels *levels = trp_system_state(world, &trp_level_system);
    (void)(levels && keep(world, levels, *(TrpRequest *)request));
}

/* An empty text becomes NULL. */
static bool intern(TrpRegistry *registry, const char **text) {
    bool is_empty = !*text || !**text;
    *text = is_empty ? NULL : trp_intern(registry, *text);
    return is_empty || *text;
}

static bool names_scene(TrpRequestKind kind) {
    return kind != TRP_REQUEST_SAVE_ACTOR && kind != TRP_REQUEST_LOAD_ACTOR;
}

bool trp_check_save_path(const TrpLog *log, const char *path) {
    return (trp_path_has_extension(path, ".save") && *path != '/' && !strpbrk(path, ":\\") &&
            !strstr(path, "..")) ||
           trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                     "a graph cannot use the file '%s'; name a .save in or below the current "
                     "folder, as in saves/hero.save",
                     path);
}

bool trp_request(TrpWorld *world, TrpRequest request) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), request.path)) {
        return false;
    }
    /* A client's level follows its server's. */
    if (request.kind == TRP_REQUEST_TRAVEL && !trp_has_authority(world)) {
        return false;
    }
    TrpRegistry *registry = trp_registry(world);
    if (names_scene(request.kind) ? !(request.path = trp_scene_require(registry, request.path))
                                  : !trp_check_save_path(trp_world_log(world), request.path)) {
        return false;
    }
    if (!intern(registry, &request.path) || !intern(registry, &request.spot)) {
        return false;
    }
    if (trp_in_parallel(world)) {
        return trp_queue_copy(world, keep_queued, NULL, &request, sizeof request);
    }
    TrpLevels *levels = trp_system_state(world, &trp_level_system);
    return levels && trp_register_levels(registry) && keep(world, levels, request);
}

bool trp_travel_(TrpWorld *world, const char *path, const TrpTravelOptions *options) {
    TrpTravelOptions chosen = options ? *options : (TrpTravelOptions){0};
    return trp_request(world,
                       (TrpRequest){TRP_REQUEST_TRAVEL, path, chosen.spot, .fresh = chosen.fresh,
                                    .forget = chosen.forget, .new_game = chosen.new_game});
}

const char *trp_travel_destination_(const TrpWorld *world) {
    const TrpLevels *levels =
        trp_check_given(NULL, world) ? trp_system_find_(world, &trp_level_system) : NULL;
    return levels ? levels->travel.path : NULL;
}

bool trp_level_add_(TrpWorld *world, const char *path, bool fresh) {
    return trp_request(world, (TrpRequest){TRP_REQUEST_ADD, path, .fresh = fresh});
}

bool trp_level_remove_(TrpWorld *world, const char *path, bool forget) {
    return trp_request(world, (TrpRequest){TRP_REQUEST_REMOVE, path, .forget = forget});
}

/* ---- The frame's end ---- */

static TrpActor *load_actor(TrpWorld *world, TrpRequest request) {
    TrpActor *parent = trp_get(world, request.actor);
    return parent || !request.actor.handle ? trp_actor_load(world, request.path, parent) : NULL;
}

static void carry_out(TrpWorld *world, TrpRequest request) {
    if (request.kind == TRP_REQUEST_REMOVE) {
        trp_wait_resume(world, request.wait); /* first, since the graph may be in that scene */
        trp_level_remove_now(world, request);
    } else if (request.kind != TRP_REQUEST_SAVE_ACTOR) {
        TrpActor *made = request.kind == TRP_REQUEST_ADD
                             ? (TrpActor *)trp_level_add_now(world, request)
                             : load_actor(world, request);
        TrpActorRef result = trp_ref(TrpActor, made);
        trp_wait_resume_with(world, request.wait, TrpActorRef, &result);
    } else if (trp_get(world, request.actor)) {
        trp_actor_save(trp_get(world, request.actor), request.path);
    } else {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "'%s' was not written, since its actor was gone by the end of the frame",
                        request.path);
    }
}

/* What hooks ask for meanwhile waits for the next frame, so two levels that send the player to each
 * other cannot hang the game. Travel comes last, since the rest was meant for the old level. */
static void carry_out_all(TrpWorld *world, const void *data, bool can_run) {
    (void)data;
    TrpLevels *levels = trp_system_find_(world, &trp_level_system);
    TrpLevels due = *levels;
    if (!can_run) {
        return;
    }
    levels->travel = (TrpRequest){0};
    levels->requests.any = (TrpArray){0};
    trp_streams_settle(world);
    TRP_EACH_ITEM (request, due.requests) {
        carry_out(world, *request);
    }
    trp_list_free(trp_world_allocator(world), &due.requests);
    if (due.travel.path) {
        trp_travel_now(world, due.travel);
    }
    trp_world_sweep(world); /* as any frame ends */
}

/* Before the saves that hooks have asked for, which then hold the new level. */
static void end_frame(TrpWorld *world, void *state, float dt) {
    (void)dt;
    const TrpLevels *levels = state;
    if (levels->travel.path || levels->requests.count) {
        trp_first_at_safe_point(world, carry_out_all);
    }
}

/* ---- Saves ---- */

static const char *const entry_names[TRP_REQUEST_KINDS] = {[TRP_REQUEST_TRAVEL] = "travel",
                                                           [TRP_REQUEST_ADD] = "add-scene",
                                                           [TRP_REQUEST_REMOVE] = "remove-scene",
                                                           [TRP_REQUEST_SAVE_ACTOR] = "save-actor",
                                                           [TRP_REQUEST_LOAD_ACTOR] = "load-actor"};

static void save_request(TrpWorld *world, const TrpRequest *request, TrpStateWriter *writer) {
    const TrpType *token = trp_type(TrpWaitToken, world), *ref = trp_type(TrpActorRef, world);
    trp_write_begin(writer, entry_names[request->kind]);
    trp_write_text(writer, "path", trp_present_path(world, request->path));
    trp_write_text(writer, "spot", request->spot);
    trp_write_text(writer, "fresh", request->fresh ? "true" : NULL);
    trp_write_text(writer, "forget", request->forget ? "true" : NULL);
    trp_write_text(writer, "new-game", request->new_game ? "true" : NULL);
    trp_write_text(writer, "stays", request->stays ? "true" : NULL);
    if (ref && !names_scene(request->kind)) {
        trp_write_value(writer, "actor", ref, &request->actor);
    }
    if (token && trp_is_waiting(world, request->wait)) {
        trp_write_value(writer, "wait", token, &request->wait);
    }
    trp_write_end(writer);
}

/* A reload leaves the state as it is, and paths are followed when they are used. */
static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    const TrpLevels *levels = state;
    if (trp_writing(writer) == TRP_WRITING_RELOAD) {
        return;
    }
    TRP_EACH_ITEM (request, levels->requests) {
        save_request(world, request, writer);
    }
    if (levels->travel.path) {
        save_request(world, &levels->travel, writer);
    }
    if (levels->has_time_scale) {
        trp_write_begin(writer, "level-time");
        trp_write_number(writer, "scale", levels->time_scale);
        trp_write_end(writer);
    }
    if (levels->has_entrance) {
        trp_write_begin(writer, "level-entrance");
        trp_write_number(writer, "x", levels->entrance.x);
        trp_write_number(writer, "y", levels->entrance.y);
        trp_write_number(writer, "z", levels->entrance.z);
        trp_write_end(writer);
    }
    TRP_EACH_ITEM (part, levels->parts) {
        trp_write_begin(writer, "level-part");
        trp_write_text(writer, "level", trp_present_path(world, part->level));
        trp_write_text(writer, "path", trp_present_path(world, part->path));
        trp_write_end(writer);
    }
}

typedef struct Loading {
    TrpWorld *world;
    TrpRequest *request;
} Loading;

static void *find_value(void *user, const char *name, const TrpType **type) {
    const Loading *loading = user;
    if (strcmp(name, "wait") == 0) {
        *type = trp_type(TrpWaitToken, loading->world);
        return &loading->request->wait;
    }
    *type = trp_type(TrpActorRef, loading->world);
    return strcmp(name, "actor") == 0 ? &loading->request->actor : NULL;
}

static TrpLoaded load_time_scale(TrpLevels *levels, const TrpSavedEntry *entry) {
    double scale;
    levels->has_time_scale =
        trp_entry_number(entry, "scale", &scale) && trp_check_time_scale(entry->log, scale);
    levels->time_scale = levels->has_time_scale ? (float)scale : 1;
    return levels->has_time_scale ? TRP_LOADED : TRP_LOAD_FAILED;
}

static TrpLoaded load_entrance(TrpLevels *levels, const TrpSavedEntry *entry) {
    double x = 0, y = 0, z = 0;
    levels->has_entrance = trp_entry_number(entry, "x", &x) && trp_entry_number(entry, "y", &y) &&
                           trp_entry_number(entry, "z", &z);
    levels->entrance = trp_vec3((float)x, (float)y, (float)z);
    return levels->has_entrance ? TRP_LOADED : TRP_LOAD_FAILED;
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    TrpLevels *levels = state;
    if (strcmp(entry->name, "level-time") == 0) {
        return load_time_scale(levels, entry);
    }
    if (strcmp(entry->name, "level-entrance") == 0) {
        return load_entrance(levels, entry);
    }
    TrpRegistry *registry = trp_registry(world);
    const char *level = trp_entry_text(entry, "level");
    TrpRequest request = {.path = trp_entry_text(entry, "path"),
                          .spot = trp_entry_text(entry, "spot"),
                          .fresh = trp_entry_text(entry, "fresh") != NULL,
                          .forget = trp_entry_text(entry, "forget") != NULL,
                          .new_game = trp_entry_text(entry, "new-game") != NULL,
                          .stays = trp_entry_text(entry, "stays") != NULL};
    while (request.kind < TRP_REQUEST_KINDS &&
           strcmp(entry_names[request.kind], entry->name) != 0) {
        request.kind++;
    }
    if (!intern(registry, &request.path) || !intern(registry, &request.spot) ||
        !intern(registry, &level)) {
        return TRP_LOAD_FAILED;
    }
    bool is_part = request.kind == TRP_REQUEST_KINDS;
    if (!request.path || (is_part && !level)) {
        return TRP_LOAD_KEEP;
    }
    if (!names_scene(request.kind) && !trp_check_save_path(entry->log, request.path)) {
        return TRP_LOADED;
    }
    trp_entry_values(entry, find_value, &(Loading){world, &request});
    TrpLevelPart part = {level, request.path};
    bool done = is_part ? trp_list_push(trp_world_allocator(world), &levels->parts, part) ||
                              trp_out_of_memory(trp_world_log(world))
                        : keep(world, levels, request);
    return done ? TRP_LOADED : TRP_LOAD_FAILED;
}

const TrpSystem trp_level_system = {
    .name = "Travel",
    .phase = TRP_LAST_PHASE,
    .order = INT_MAX, /* it must see what every other system has asked for */
    .state_size = sizeof(TrpLevels),
    .frame = end_frame,
    .entries = "travel add-scene remove-scene save-actor load-actor level-part level-time "
               "level-entrance",
    .save = save,
    .load = load,
};
