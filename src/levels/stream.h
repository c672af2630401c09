/* The inside of a world's streams. */
#ifndef TRP_LEVELS_STREAM_H
#define TRP_LEVELS_STREAM_H

#include "bake/scene_read.h"
#include "levels/levels.h"
#include "world/making.h"

typedef enum TrpStreamPhase {
    TRP_STREAM_READING, /* or being made, if it is the first and the world is making a scene */
    TRP_STREAM_STARTING,
    TRP_STREAM_ENDING /* it was cancelled, or has failed: what there is of it is being taken away */
} TrpStreamPhase;

typedef struct TrpStream {
    const char *path; /* interned */
    double seconds;
    uint32_t objects;
    TrpStreamPhase phase;
    TrpSceneRef scene;
    TrpStartCursor cursor;
    float progress;
    TRP_ARRAY(TrpWaitToken) waits; /* of graphs */
} TrpStream;

/* In the order of their turns. Only the first is worked on. */
typedef TRP_ARRAY(TrpStream) TrpStreams;

extern const TrpSystem trp_stream_system;

/* ---- Calls (stream.c) ---- */

/* One that is not ending, or NULL. The pointer lasts until a hook runs. */
TrpStream *trp_stream_find(const TrpWorld *world, const char *interned);
/* The scene from that path, unless it is being taken away. */
TrpScene *trp_stream_loaded(const TrpWorld *world, const char *interned);
/* As trp_stream_scene. The graph goes on with the scene, or with null. */
void trp_stream_and_wait(TrpWorld *world, const char *path, TrpStreamOptions options,
                         TrpWaitToken wait);
/* Lets the graphs that wait for it go on, with `scene`, and leaves it to be cleared away. */
void trp_stream_end(TrpWorld *world, TrpStream *stream, TrpScene *scene);
/* Unloads at once what is left of cancelled scenes. */
void trp_streams_settle(TrpWorld *world);
/* Cancels those whose scenes have not joined the world. */
void trp_streams_cancel_unseen(TrpWorld *world);

/* ---- Frames (stream_work.c) ---- */

void trp_streams_work(TrpWorld *world, TrpStreams *streams);
/* Frees the reads that no stream is waiting for, or else all. */
void trp_streams_drop_reads(TrpWorld *world, bool all);

#endif
