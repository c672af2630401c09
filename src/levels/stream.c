/* The calls on streams, and the system that works on them and saves them. */
#include "levels/stream.h"

static const double usual_seconds = 0.002;

/* An empty list, if the system has not started. */
static TrpStreams streams_of(const TrpWorld *world) {
    const TrpStreams *streams = trp_system_find_(world, &trp_stream_system);
    return streams ? *streams : (TrpStreams){0};
}

TrpStream *trp_stream_find(const TrpWorld *world, const char *interned) {
    TrpStreams streams = streams_of(world);
    TRP_EACH_ITEM (stream, streams) {
        if (stream->path == interned && stream->phase != TRP_STREAM_ENDING) {
            return stream;
        }
    }
    return NULL;
}

static bool is_ending(const TrpWorld *world, const TrpScene *scene) {
    TrpStreams streams = streams_of(world);
    TRP_EACH_ITEM (stream, streams) {
        if (stream->phase == TRP_STREAM_ENDING && trp_get(world, stream->scene) == scene) {
            return true;
        }
    }
    return false;
}

TrpScene *trp_stream_loaded(const TrpWorld *world, const char *interned) {
    TrpScene *scene = NULL;
    while ((scene = trp_scene_next(world, scene)) != NULL &&
           (trp_scene_path(scene) != interned || is_ending(world, scene))) {
    }
    return scene;
}

static void resume(TrpWorld *world, TrpWaitToken wait, TrpScene *scene) {
    TrpActorRef result = trp_ref(TrpActor, scene);
    trp_wait_resume_with(world, wait, TrpActorRef, &result);
}

void trp_stream_end(TrpWorld *world, TrpStream *stream, TrpScene *scene) {
    stream->phase = TRP_STREAM_ENDING;
    stream->scene = scene ? (TrpSceneRef){0} : stream->scene;
    TRP_EACH_ITEM (wait, stream->waits) {
        resume(world, *wait, scene);
    }
    trp_list_free(trp_world_allocator(world), &stream->waits);
}

/* NULL with an error. */
static TrpStream *add_stream(TrpWorld *world, TrpStream stream) {
    TrpStreams *streams = trp_system_state(world, &trp_stream_system);
    stream.seconds = stream.seconds > 0 ? stream.seconds : usual_seconds;
    return streams && (trp_list_push(trp_world_allocator(world), streams, stream) ||
                       trp_out_of_memory(trp_world_log(world)))
               ? &streams->items[streams->count - 1]
               : NULL;
}

/* ---- Calls ---- */

/* Gives the scene's own path, or NULL with an error. */
static const char *check_request(TrpWorld *world, const char *path, TrpStreamOptions options) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), path) ||
        !trp_check_serial(world, "trp_stream_scene") ||
        !(path = trp_scene_require(trp_registry(world), path))) {
        return NULL;
    }
    const TrpLog *log = trp_world_log(world);
    const TrpSceneRead *read = options.read;
    return (options.seconds >= 0 ||
            trp_error(log, TRP_BAD_CALL, TRP_NOWHERE, "a stream's `seconds` must be 0 or more")) &&
                   (!read || (read->registry == trp_registry(world) && read->path == path) ||
                    trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                              "the stream of %s was given a read of %s, or of another registry",
                              path, read->path))
               ? path
               : NULL;
}

bool trp_stream_scene(TrpWorld *world, const char *path, const TrpStreamOptions *options) {
    TrpStreamOptions chosen = options ? *options : (TrpStreamOptions){0};
    bool done = (path = check_request(world, path, chosen)) != NULL;
    bool is_new = done && !trp_stream_find(world, path) && !trp_stream_loaded(world, path);
    if (is_new) {
        trp_streams_drop_reads(world, false); /* one that has failed must not be used again */
        done = add_stream(world, (TrpStream){path, chosen.seconds, .objects = chosen.objects});
    }
    if (done && is_new && chosen.read) {
        chosen.read->next = *trp_world_reads(world);
        *trp_world_reads(world) = chosen.read;
    } else {
        trp_scene_read_destroy(chosen.read);
    }
    return done;
}

void trp_stream_and_wait(TrpWorld *world, const char *path, TrpStreamOptions options,
                         TrpWaitToken wait) {
    path = trp_stream_scene(world, path, &options) ? trp_present_path(world, path) : NULL;
    TrpStream *stream = path ? trp_stream_find(world, path) : NULL;
    if (!stream || !(trp_list_push(trp_world_allocator(world), &stream->waits, wait) ||
                     trp_out_of_memory(trp_world_log(world)))) {
        resume(world, wait, path && !stream ? trp_stream_loaded(world, path) : NULL);
    }
}

TrpStreamStatus trp_stream_status(const TrpWorld *world, const char *path) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), path) ||
        !(path = trp_scene_path_find(trp_registry(world), path))) {
        return (TrpStreamStatus){0};
    }
    const TrpStream *stream = trp_stream_find(world, path);
    TrpScene *scene = stream ? trp_get(world, stream->scene) : trp_stream_loaded(world, path);
    return (TrpStreamStatus){stream != NULL, stream ? stream->progress : scene ? 1 : 0, scene};
}

bool trp_stream_cancel(TrpWorld *world, const char *path) {
    TrpStream *stream = trp_check_given(NULL, world) &&
                                trp_check_given(trp_world_log(world), path) &&
                                trp_check_serial(world, "trp_stream_cancel")
                            ? trp_stream_find(world, trp_scene_path_find(trp_registry(world), path))
                            : NULL;
    if (stream) {
        trp_stream_end(world, stream, NULL);
    }
    return stream != NULL;
}

void trp_streams_settle(TrpWorld *world) {
    for (uint32_t i = 0; i < streams_of(world).count; i++) {
        const TrpStream *stream = &streams_of(world).items[i];
        if (stream->phase == TRP_STREAM_ENDING) {
            trp_destroy(trp_get(world, stream->scene));
        }
    }
}

void trp_streams_cancel_unseen(TrpWorld *world) {
    TrpStreams streams = streams_of(world);
    TRP_EACH_ITEM (stream, streams) {
        if (stream->phase == TRP_STREAM_READING) {
            trp_stream_end(world, stream, NULL);
        }
    }
}

/* ---- The system ---- */

/* What is out of sight is saved as a request, and what has not started as deferred objects. */
static void save_stream(TrpWorld *world, const TrpStream *stream, TrpStateWriter *writer) {
    const TrpType *token = trp_type(TrpWaitToken, world);
    trp_write_begin(writer, "trp_stream");
    trp_write_text(writer, "path", trp_present_path(world, stream->path));
    trp_write_object(writer, "object", trp_up(TrpObject, trp_get(world, stream->scene)));
    trp_write_text(writer, "phase",
                   stream->phase == TRP_STREAM_READING    ? NULL
                   : stream->phase == TRP_STREAM_STARTING ? "starting"
                                                          : "ending");
    trp_write_number(writer, "seconds", stream->seconds);
    trp_write_number(writer, "objects", stream->objects);
    TRP_EACH_ITEM (wait, stream->waits) {
        if (token && trp_is_waiting(world, *wait)) {
            trp_write_begin(writer, "wait");
            trp_write_value(writer, "token", token, wait);
            trp_write_end(writer);
        }
    }
    trp_write_end(writer);
}

/* A reload leaves the state as it is. */
static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    TRP_EACH_ITEM (stream, *(TrpStreams *)state) {
        if (trp_writing(writer) != TRP_WRITING_RELOAD &&
            (stream->phase != TRP_STREAM_ENDING || trp_get(world, stream->scene))) {
            save_stream(world, stream, writer);
        }
    }
}

typedef struct Token {
    TrpWaitToken token;
    const TrpType *type;
} Token;

static void *find_token(void *user, const char *name, const TrpType **type) {
    *type = ((Token *)user)->type;
    return *type && strcmp(name, "token") == 0 ? user : NULL;
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    const char *path = trp_entry_text(entry, "path"), *phase = trp_entry_text(entry, "phase");
    double seconds, objects;
    TrpObject *scene;
    (void)state;
    (void)trp_entry_object(entry, "object", &scene);
    if (!trp_entry_number(entry, "seconds", &seconds) ||
        !trp_entry_number(entry, "objects", &objects) ||
        !(path = trp_intern(trp_registry(world), path ? path : ""))) {
        return TRP_LOAD_FAILED;
    }
    TrpStream *stream = add_stream(
        world, (TrpStream){trp_present_path(world, path), seconds,
                           objects >= 1 ? (uint32_t)fmin(objects, UINT32_MAX) : 0,
                           !phase                           ? TRP_STREAM_READING
                           : strcmp(phase, "starting") == 0 ? TRP_STREAM_STARTING
                                                            : TRP_STREAM_ENDING,
                           .scene = trp_ref(TrpScene, phase ? trp_cast(TrpScene, scene) : NULL)});
    bool done = stream != NULL;
    for (TrpSavedEntry wait = trp_entry_first(entry); done && wait.name;
         wait = trp_entry_next(&wait)) {
        Token token = {.type = trp_type(TrpWaitToken, world)};
        trp_entry_values(&wait, find_token, &token);
        done = trp_list_push(trp_world_allocator(world), &stream->waits, token.token) ||
               trp_out_of_memory(trp_world_log(world));
    }
    return done ? TRP_LOADED : TRP_LOAD_FAILED;
}

static void frame(TrpWorld *world, void *state, float dt) {
    (void)dt;
    if (((TrpStreams *)state)->count || *trp_world_reads(world)) {
        trp_streams_work(world, state);
    }
}

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    (void)state;
    if (event == TRP_WORLD_ENDS) {
        trp_streams_drop_reads(world, true);
    }
}

const TrpSystem trp_stream_system = {.name = "trp_streams",
                                     .phase = TRP_BEFORE_TICKS,
                                     .order = -1000,
                                     .state_size = sizeof(TrpStreams),
                                     .frame = frame,
                                     .on_world = on_world,
                                     .entries = "trp_stream",
                                     .save = save,
                                     .load = load};
