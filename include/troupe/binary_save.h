/* Binary saves, of a whole world or of one level or one actor. They mean what the text saves of
 * save.h do, are smaller and quicker, and need no XML code. docs/saves.md has the details. */
#ifndef TROUPE_BINARY_SAVE_H
#define TROUPE_BINARY_SAVE_H

#include <troupe/files.h>
#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Whole worlds ---- */

enum { TRP_MAX_SAVE_TITLE = 255 }; /* bytes */

/* As trp_world_save. The title, which may be NULL, and the time of day are for a menu of slots. */
TRP_API bool trp_world_save_binary(TrpWorld *world, const char *path, const char *title);
/* As trp_world_save_text. `saved_at` is in seconds since 1970, in UTC. */
TRP_API bool trp_world_save_bytes(TrpWorld *world, TrpBuffer *bytes, const char *title,
                                  int64_t saved_at);

/* As trp_world_load, for a game that links no XML code. They refuse a text save. */
TRP_API TrpWorld *trp_world_load_binary(TrpRegistry *registry, const char *path,
                                        const TrpWorldOptions *options);
TRP_API TrpWorld *trp_world_load_bytes(TrpRegistry *registry, const void *bytes, size_t size,
                                       const TrpWorldOptions *options);

/* Whether the bytes start as a binary save does, however damaged the rest may be. */
TRP_API bool trp_is_binary_save(const void *bytes, size_t size);

typedef struct TrpSaveLabel {
    char title[TRP_MAX_SAVE_TITLE + 1];
    int64_t saved_at;
    double world_time;
    bool is_partial; /* it holds one level or one actor */
} TrpSaveLabel;

/* These read only the first few hundred bytes of a binary save. `options` may be NULL. */
TRP_API bool trp_save_label(const char *path, const TrpFileOptions *options, TrpSaveLabel *label);
TRP_API bool trp_save_label_bytes(const void *bytes, size_t size, const TrpFileOptions *options,
                                  TrpSaveLabel *label);

/* ---- One level or one actor ----
 *
 * These binary saves hold an actor or a scene with all below it. Each call takes time in proportion
 * to the whole world. Only trp_actor_save may be called inside a hook, where it waits as
 * trp_world_save does. */

#define trp_actor_save(actor, path) trp_actor_save_(TRP_UP_(TrpActor, actor), path)
#define trp_actor_save_bytes(actor, bytes) trp_actor_save_bytes_(TRP_UP_(TrpActor, actor), bytes)

/* Adds what was saved to a running world, or changes nothing. An actor goes under `parent`, or
 * under the current scene if that is NULL; a scene takes none. Its objects resume as in a load.
 * Destroyed objects are flushed first. */
#define trp_actor_load(world, path, parent) trp_actor_load_(world, path, TRP_UP_(TrpActor, parent))
#define trp_actor_load_bytes(world, bytes, size, parent) \
    trp_actor_load_bytes_(world, bytes, size, TRP_UP_(TrpActor, parent))

/* Unloads a scene that came from a file or a pack, and has the world remember it, in saves too. */
TRP_API bool trp_level_leave(TrpScene *scene);
/* Brings back the level that was left or, if none is remembered, loads it as trp_scene_open does.
 * The path is from the project's folder. */
TRP_API TrpScene *trp_level_enter(TrpWorld *world, const char *path);
TRP_API bool trp_level_is_remembered(const TrpWorld *world, const char *path);
/* Forgets one level or, if `path` is NULL, all. A hook may call it. */
TRP_API void trp_level_forget(TrpWorld *world, const char *path);

/* ==== What the macros above are made of ==== */

TRP_API bool trp_actor_save_(TrpActor *actor, const char *path);
TRP_API bool trp_actor_save_bytes_(TrpActor *actor, TrpBuffer *bytes);
TRP_API TrpActor *trp_actor_load_(TrpWorld *world, const char *path, TrpActor *parent);
TRP_API TrpActor *trp_actor_load_bytes_(TrpWorld *world, const void *bytes, size_t size,
                                        TrpActor *parent);

/* Lets the function of the same name take a subclass or a reference. */
#define trp_level_leave(scene) trp_level_leave(TRP_UP_(TrpScene, scene))

TRP_END_C

#endif
