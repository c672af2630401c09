/* Saving one level or one actor, and loading it into a running world; and remembering a level,
 * which is keeping such a save in the world. */
#include "bake/scenes.h"
#include "definition/definition.h"
#include "overlap/overlap.h"
#include "save/save.h"

static bool write_partial(const TrpActor *root, uint64_t ticket, TrpBuffer *bytes) {
    TrpWorld *world = trp_world(root);
    if (trp_is_transient(root)) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "this %s is transient, so it cannot be saved",
                         root->super.kind_->cls->name);
    }
    return trp_binary_save(world, (TrpSaveRequest){.root = root, .ticket = ticket}, bytes);
}

/* Only a game in just this state can make the same ticket, and its serials then mean the same. */
static uint64_t issue_ticket(TrpWorld *world) {
    uint64_t state = trp_world_hash(world);
    uint64_t ticket = trp_hash_word(trp_hash_word(state, trp_world_frame(world)),
                                    trp_world_head(world)->next_serial) |
                      1;
    return state && trp_history_add_ticket(world, ticket) ? ticket : 0;
}

static bool check_alive(const TrpActor *actor) {
    return trp_check_given(NULL, actor) &&
           (trp_live_world(actor) ||
            trp_error(trp_context_log(actor), TRP_BAD_CALL, TRP_NOWHERE,
                      "an actor that has been destroyed, or is in no world, cannot be saved"));
}

bool trp_actor_save_bytes_(TrpActor *actor, TrpBuffer *bytes) {
    if (!check_alive(actor) || !trp_check_given(trp_context_log(actor), bytes) ||
        !trp_world_check_idle(trp_world(actor), "trp_actor_save_bytes")) {
        return false;
    }
    uint64_t ticket = issue_ticket(trp_world(actor));
    return ticket && write_partial(actor, ticket, bytes);
}

static TrpFileOptions file_options(const TrpWorld *world) {
    return (TrpFileOptions){.allocator = *trp_work_allocator(world), .log = *trp_world_log(world)};
}

/* The path follows the reference. */
static void save_file_later(TrpWorld *world, const void *data, bool can_run) {
    const char *path = (const char *)data + sizeof(TrpActorRef);
    TrpActorRef ref;
    memcpy(&ref, data, sizeof ref);
    TrpActor *actor = can_run ? trp_get(world, ref) : NULL;
    if (actor) {
        trp_actor_save_(actor, path);
    } else {
        (void)trp_error(
            trp_world_log(world), TRP_BAD_CALL, (TrpLocation){.file = path},
            "the actor was destroyed before the safe point at which it was to be saved");
    }
}

bool trp_actor_save_(TrpActor *actor, const char *path) {
    if (!check_alive(actor) || !trp_check_given(trp_context_log(actor), path) ||
        !trp_check_serial(trp_world(actor), "saving")) {
        return false;
    }
    TrpWorld *world = trp_world(actor);
    TrpFileOptions options = file_options(world);
    TrpBuffer bytes = {.allocator = options.allocator};
    bool done;
    if (trp_in_hook(world)) {
        trp_put_u64(&bytes, actor->super.handle_);
        trp_put_bytes(&bytes, path, strlen(path) + 1);
        done = bytes.failed ? trp_out_of_memory(&options.log)
                            : trp_at_safe_point(world, save_file_later, bytes.data, bytes.length);
    } else {
        done = trp_actor_save_bytes_(actor, &bytes) &&
               trp_file_write(path, bytes.data, bytes.length, &options);
    }
    trp_buffer_free(&bytes);
    return done;
}

/* ---- Loading ---- */

static bool read_partial(TrpWorld *world, TrpSource source, TrpDifference *partial) {
    trp_difference_start(partial, *trp_work_allocator(world));
    partial->path = source.path;
    return trp_binary_read(trp_registry(world), source.bytes, source.length, partial) &&
           (trp_difference_find(partial, partial->root.serial) ||
            trp_error(trp_world_log(world), TRP_BAD_DOCUMENT, (TrpLocation){.file = source.path},
                      "this save holds a whole world, and not one level or one actor; load it with "
                      "trp_world_load"));
}

static const TrpSavedSource *root_source(const TrpDifference *partial) {
    return trp_difference_find(partial, partial->root.serial)->source;
}

static bool holds_a_scene(const TrpDifference *partial) {
    return root_source(partial)->level && !root_source(partial)->root && !partial->root.part;
}

static bool choose_parent(TrpWorld *world, const TrpDifference *partial, TrpActor **parent) {
    const char *mistake = NULL;
    if (holds_a_scene(partial)) {
        mistake = *parent ? "a saved level cannot be given a parent" : NULL;
    } else if (!(*parent = *parent ? *parent : trp_up(TrpActor, trp_scene_current(world)))) {
        mistake = "the world has no scene to load the actor into";
    } else if (trp_live_world(*parent) != world) {
        mistake = "the parent is not alive in that world";
    }
    return !mistake || trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE, "%s", mistake);
}

static TrpActor *load(TrpWorld *world, TrpSource source, TrpActor *parent) {
    TrpDifference partial;
    TrpActor *root =
        read_partial(world, source, &partial) && choose_parent(world, &partial, &parent)
            ? trp_world_receive(world, &partial,
                                (TrpReceiving){parent, .lacks_base = trp_base_is_unknown})
            : NULL;
    trp_difference_free(&partial);
    return root;
}

static bool check_idle(const TrpWorld *world, const char *call) {
    return trp_check_given(NULL, world) && trp_world_check_idle(world, call);
}

TrpActor *trp_actor_load_bytes_(TrpWorld *world, const void *bytes, size_t size, TrpActor *parent) {
    return check_idle(world, "trp_actor_load_bytes") &&
                   trp_check_items(trp_world_log(world), bytes, size)
               ? load(world, (TrpSource){NULL, bytes, size}, parent)
               : NULL;
}

TrpActor *trp_actor_load_(TrpWorld *world, const char *path, TrpActor *parent) {
    if (!check_idle(world, "trp_actor_load")) {
        return NULL;
    }
    TrpFileOptions options = file_options(world);
    TrpBuffer bytes = {.allocator = options.allocator};
    TrpActor *root = trp_file_read(path, &bytes, &options)
                         ? load(world, (TrpSource){path, bytes.data, bytes.length}, parent)
                         : NULL;
    trp_buffer_free(&bytes);
    return root;
}

/* ---- Remembered levels ---- */

#define NOT_REMEMBERED UINT32_MAX

/* The file may have moved since the level was left, so both paths are followed to today's. */
static uint32_t find_remembered(const TrpWorld *world, const char *path) {
    const TrpHistory *history = trp_history_of(world);
    const char *today = trp_scene_path_find(trp_registry(world), path);
    for (int follows = 0; follows < 2; follows++) {
        for (uint32_t i = history->levels.count; i--;) {
            const char *left = history->levels.items[i].path;
            left = follows ? trp_scene_path_find(trp_registry(world), left) : left;
            if (left && strcmp(left, today ? today : path) == 0) {
                return i;
            }
        }
    }
    return NOT_REMEMBERED;
}

bool trp_level_is_remembered(const TrpWorld *world, const char *path) {
    return trp_check_given(NULL, world) && trp_check_given(trp_world_log(world), path) &&
           find_remembered(world, path) != NOT_REMEMBERED;
}

void trp_level_forget(TrpWorld *world, const char *path) {
    if (!trp_check_given(NULL, world) || !trp_check_serial(world, "trp_level_forget")) {
        return;
    }
    for (uint32_t index;
         (index = path ? find_remembered(world, path) : trp_history_of(world)->levels.count - 1) !=
         NOT_REMEMBERED;) {
        trp_history_forget(world, index);
    }
}

bool(trp_level_leave)(TrpScene *scene) {
    TrpActor *root = trp_up(TrpActor, scene);
    if (!check_alive(root) || !trp_world_check_idle(trp_world(scene), "trp_level_leave")) {
        return false;
    }
    TrpWorld *world = trp_world(scene);
    const char *path = trp_origin_of(&root->super).baked->path;
    if (!path) {
        return trp_error(
            trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
            "a scene with no file cannot be entered again; save it with trp_actor_save");
    }
    if (!trp_overlaps_end_across(root) || !check_alive(root)) {
        return false;
    }
    TrpBuffer bytes = {.allocator = *trp_work_allocator(world)};
    uint32_t earlier = find_remembered(world, path);
    bool done = write_partial(root, 0, &bytes) &&
                trp_history_remember(world, (TrpRemembered){path, bytes.data, bytes.length});
    trp_buffer_free(&bytes);
    if (done && earlier != NOT_REMEMBERED) {
        trp_history_forget(world, earlier);
    }
    if (done) {
        trp_destroy(scene);
    }
    return done;
}

typedef struct Entering {
    uint32_t remembered;
    TrpPrepareScene *prepare;
    void *user;
} Entering;

/* From here on nothing can fail, and a hook must find that the level is no longer away. */
static void forget_and_prepare(TrpScene *scene, void *user) {
    const Entering *entering = user;
    trp_history_forget(trp_world(scene), entering->remembered);
    if (entering->prepare) {
        entering->prepare(scene, entering->user);
    }
}

static TrpScene *recall(TrpWorld *world, TrpBaked *baked, Entering entering) {
    const TrpRemembered *level = &trp_history_of(world)->levels.items[entering.remembered];
    TrpBuffer bytes = {.allocator = *trp_work_allocator(world)}; /* it outlasts the world's copy */
    TrpDifference partial = {0};
    trp_put_bytes(&bytes, level->bytes, level->size);
    bool is_read =
        (!bytes.failed || trp_out_of_memory(trp_world_log(world))) &&
        read_partial(world, (TrpSource){baked->path, bytes.data, bytes.length}, &partial) &&
        (holds_a_scene(&partial) ||
         trp_error(trp_world_log(world), TRP_BAD_DOCUMENT, (TrpLocation){.file = baked->path},
                   "the save is damaged: what it remembers of this level is no scene")) &&
        trp_hold_scene(world, baked);
    TrpActor *root = NULL;
    if (is_read) {
        root_source(&partial)->level->baked = baked;
        root = trp_world_receive(
            world, &partial,
            (TrpReceiving){NULL, true, trp_base_is_unknown, forget_and_prepare, &entering});
    }
    trp_difference_free(&partial);
    trp_buffer_free(&bytes);
    return trp_cast(TrpScene, root);
}

TrpScene *trp_level_enter_baked(TrpWorld *world, TrpBaked *baked, TrpPrepareScene *prepare,
                                void *user) {
    Entering entering = {find_remembered(world, baked->path), prepare, user};
    if (entering.remembered != NOT_REMEMBERED) {
        return recall(world, baked, entering);
    }
    TrpScene *scene = trp_scene_instantiate(world, baked);
    TrpObject *root = trp_up(TrpObject, scene);
    if (scene && prepare) {
        prepare(scene, user);
    }
    return scene && trp_start(world, &root, 1) && trp_class_of_(root) ? scene : NULL;
}

TrpScene *trp_level_enter(TrpWorld *world, const char *path) {
    TrpBaked *baked =
        check_idle(world, "trp_level_enter") && trp_check_given(trp_world_log(world), path)
            ? trp_scene_bake_path(trp_registry(world), path)
            : NULL;
    TrpScene *scene = baked ? trp_level_enter_baked(world, baked, NULL, NULL) : NULL;
    trp_baked_release(baked);
    return scene;
}
