/* Taking the first stream through its phases, a step at a time. A hook may add streams or cancel
 * them, so the list is read again after each step. */
#include "base/clock.h"
#include "levels/stream.h"
#include "save/save.h"

/* The shares of a large scene's time that have gone when it is read, and when it is made. */
static const float read_share = 0.6f, made_share = 0.8f;

static void note_progress(TrpStream *stream, float from, float to, float part) {
    stream->progress = fmaxf(stream->progress, from + (to - from) * part);
}

/* ---- Reading ---- */

void trp_streams_drop_reads(TrpWorld *world, bool all) {
    for (TrpSceneRead **link = trp_world_reads(world), *read; (read = *link) != NULL;) {
        const TrpStream *stream = all ? NULL : trp_stream_find(world, read->path);
        if (stream && stream->phase == TRP_STREAM_READING) {
            link = &read->next;
        } else {
            *link = read->next;
            trp_scene_read_destroy(read);
        }
    }
}

/* After a load or a rollback there may be none yet. NULL with an error. */
static TrpSceneRead *read_for(TrpWorld *world, const TrpStream *stream) {
    TrpSceneRead **first = trp_world_reads(world), *read = *first;
    while (read && read->path != stream->path) {
        read = read->next;
    }
    if (!read && (read = trp_scene_read_create(trp_registry(world), stream->path)) != NULL) {
        read->path = stream->path; /* though a patch may have moved the scene since */
        read->next = *first;
        *first = read;
    }
    return read;
}

/* A level that was left comes back as a save loads: in one step, and in an idle world. */
static void enter_remembered(TrpWorld *world, const void *data, bool can_run) {
    const char *path = *(const char *const *)data;
    TrpStream *stream = can_run ? trp_stream_find(world, path) : NULL;
    TrpSceneRead *read = stream ? read_for(world, stream) : NULL;
    if (!read || trp_scene_read_once(read) != TRP_STEP_DONE || trp_stream_loaded(world, path)) {
        return;
    }
    TrpBaked *baked = read->baked;
    baked->holders++;
    TrpScene *scene = trp_level_enter_baked(world, baked, NULL, NULL);
    trp_baked_release(baked);
    trp_level_pass_time_scale(scene);
    if ((stream = trp_stream_find(world, path)) != NULL && stream->phase == TRP_STREAM_READING) {
        trp_stream_end(world, stream, scene);
    }
}

static void join_world(TrpWorld *world, TrpStream *stream, TrpScene *scene) {
    stream->phase = TRP_STREAM_STARTING;
    stream->scene = trp_ref(TrpScene, scene);
    if (scene) {
        trp_replace_doubles(scene, NULL);
        trp_level_pass_time_scale(scene);
    } else {
        trp_stream_end(world, stream, NULL);
    }
}

/* False if it must wait for the end of the frame. */
static bool read_step(TrpWorld *world, TrpStream *stream) {
    TrpSceneRead *read = read_for(world, stream);
    TrpStep step = read ? trp_scene_read_once(read) : TRP_STEP_FAILED;
    if (step == TRP_STEP_MORE) {
        note_progress(stream, 0, read_share, trp_scene_read_progress(read));
        return true;
    }
    TrpScene *loaded = trp_stream_loaded(world, stream->path);
    if (step == TRP_STEP_FAILED || loaded) {
        trp_stream_end(world, stream, loaded);
    } else if (trp_level_is_remembered(world, stream->path)) {
        (void)trp_at_safe_point(world, enter_remembered, (const void *)&stream->path,
                                sizeof stream->path);
        return false;
    } else if (stream->objects) {
        join_world(world, stream, trp_scene_instantiate(world, read->baked));
    } else if (!trp_making_begin(world, read->baked)) {
        trp_stream_end(world, stream, NULL);
    }
    return true;
}

/* ---- Making, starting and ending ---- */

/* Meanwhile the game may have loaded the same scene by another way, and even left it again. */
static void make_step(TrpWorld *world, TrpStream *stream) {
    TrpStep step = trp_making_step(world);
    TrpScene *loaded = step == TRP_STEP_DONE ? trp_stream_loaded(world, stream->path) : NULL;
    if (step == TRP_STEP_MORE) {
        note_progress(stream, read_share, made_share, trp_making_progress(world));
    } else if (step == TRP_STEP_FAILED || loaded) {
        trp_stream_end(world, stream, loaded);
    } else if (trp_level_is_remembered(world, stream->path)) {
        trp_making_abandon(world);
    } else {
        join_world(world, stream, trp_making_show(world));
    }
}

static void start_step(TrpWorld *world, TrpStreams *streams, uint32_t *objects) {
    TrpScene *scene = trp_get(world, streams->items->scene);
    TrpStep step =
        scene ? trp_start_step(scene, &streams->items->cursor, objects) : TRP_STEP_FAILED;
    TrpStream *stream = streams->items;
    note_progress(stream, made_share, 1, stream->cursor.progress);
    if (step != TRP_STEP_MORE && stream->phase == TRP_STREAM_STARTING) {
        trp_stream_end(world, stream, step == TRP_STEP_DONE ? scene : NULL);
    }
}

static void end_step(TrpWorld *world, TrpStreams *streams, uint32_t *objects) {
    TrpScene *scene = trp_get(world, streams->items->scene);
    if (scene) {
        trp_unload_step(scene, objects);
    } else if (trp_making_undo_step(world) == TRP_STEP_DONE) {
        trp_list_remove(streams, 0);
    }
}

/* ---- Frames ---- */

static bool take_step(TrpWorld *world, TrpStreams *streams, uint32_t *objects) {
    TrpStream *stream = streams->items;
    if (stream->phase == TRP_STREAM_ENDING) {
        end_step(world, streams, objects);
    } else if (stream->phase == TRP_STREAM_STARTING) {
        start_step(world, streams, objects);
    } else if (trp_is_making(world)) {
        make_step(world, stream);
    } else {
        return read_step(world, stream);
    }
    return true;
}

/* A stream that is counted in objects has its frames to itself, so that no clock decides when. */
void trp_streams_work(TrpWorld *world, TrpStreams *streams) {
    TrpBudget budget = trp_budget_start();
    uint32_t objects = 0;
    bool is_counted = streams->count && streams->items->objects;
    trp_hooks_enter(world);
    for (bool goes_on = streams->count != 0; goes_on;) {
        goes_on = take_step(world, streams, &objects) && streams->count &&
                  is_counted == (streams->items->objects != 0) &&
                  (is_counted ? objects < streams->items->objects
                              : trp_budget_allows(&budget, streams->items->seconds));
    }
    trp_hooks_leave(world);
    trp_streams_drop_reads(world, false);
}
