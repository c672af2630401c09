/* Streaming: loading a scene a little in each frame, while the game plays on. docs/shipping.md has
 * examples, and says what a save, a snapshot, a reload or travel does meanwhile.
 *
 * A scene is read, and its objects are made, out of the game's sight. Then it joins the world
 * whole, with its actors deferred, and they start in tree order. A stream is known by its scene's
 * path. */
#ifndef TROUPE_STREAM_H
#define TROUPE_STREAM_H

#include <troupe/scenes.h>

TRP_BEGIN_C

/* ---- Reading on another thread ----
 *
 * This is optional: a stream reads its own scene, within its budget. The registry's allocator and
 * log, and the project's loader, are called on whichever thread takes the steps. */

typedef struct TrpSceneRead TrpSceneRead;

/* NULL, with an error, if there is no such scene. */
TRP_API TrpSceneRead *trp_scene_read_create(TrpRegistry *registry, const char *path);
/* Works for about that long, and gives true while there is more to do. */
TRP_API bool trp_scene_read_step(TrpSceneRead *read, double seconds);
/* From 0 to 1. Any thread may ask while another takes steps. */
TRP_API float trp_scene_read_progress(const TrpSceneRead *read);
/* For one that was not given to a stream. */
TRP_API void trp_scene_read_destroy(TrpSceneRead *read);

/* ---- Streams ---- */

typedef struct TrpStreamOptions {
    double seconds; /* the time that it may take of each frame; 0 for 2 ms */
    /* In place of a time, for a game that must play alike on every machine: the scene joins the
     * world in the next frame, however long that takes, and this many objects start in each. */
    uint32_t objects;
    TrpSceneRead *read; /* of the same scene, finished or not. The call takes it over, always. */
} TrpStreamOptions;

/* Asks for the scene; trp_world_tick does the work. `options` may be NULL. Streams take their turns
 * in order, and asking for a scene that is loaded or under way does nothing more. False, with an
 * error, if there is no such scene. */
TRP_API bool trp_stream_scene(TrpWorld *world, const char *path, const TrpStreamOptions *options);

typedef struct TrpStreamStatus {
    bool is_streaming;
    float progress;  /* from 0 to 1; it never falls, except after a load or a rollback */
    TrpScene *scene; /* once it has joined the world; NULL after a failure or a cancellation */
} TrpStreamStatus;

TRP_API TrpStreamStatus trp_stream_status(const TrpWorld *world, const char *path);
/* Takes away what there is of the scene, within the same budget. False if it is not streaming. */
TRP_API bool trp_stream_cancel(TrpWorld *world, const char *path);

TRP_END_C

#endif
