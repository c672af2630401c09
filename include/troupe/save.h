/* Save games: a whole playing world in one file.
 *
 * A save holds how each object differs from the scene or prefab that made it, so a patched level or
 * a new default reaches old saves. What a build does not understand is reported, and kept through
 * play and the next save. docs/saves.md has the details.
 *
 * These calls write text, and need the XML library. A file is replaced whole or not at all. */
#ifndef TROUPE_SAVE_H
#define TROUPE_SAVE_H

#include <troupe/binary_save.h>
#include <troupe/migrate.h>
#include <troupe/project.h>

TRP_BEGIN_C

/* Inside a hook the world is half changed, so the save waits for the next safe point: the end of
 * the frame or, outside one, the next tick, flush, reload or rollback, or the world's end. True
 * then means that it will be tried, and a failure goes to the log. A save that is asked for while
 * the world is being destroyed holds it as it was before that. */
TRP_API bool trp_world_save(TrpWorld *world, const char *path);

/* Gets the text of a save, which lasts for the call; or NULL if there could be none. */
typedef void TrpSaveReceiver(void *user, const char *text, size_t length);
/* The same as trp_world_save, but to memory. Inside a hook, `user` must last until the safe point,
 * and asking twice with the same arguments gives one save. */
TRP_API bool trp_world_save_to(TrpWorld *world, TrpSaveReceiver *receive, void *user);
/* Adds the text to a buffer at once, and so is refused inside a hook. */
TRP_API bool trp_world_save_text(TrpWorld *world, TrpBuffer *text);

/* Makes a new world of a save in either form, so a failure leaves the running one as it was. Open
 * the project first. It runs on_register, but begin_play only for objects that a level or a prefab
 * has gained since. `options` may be NULL. */
TRP_API TrpWorld *trp_world_load(TrpRegistry *registry, const char *path,
                                 const TrpWorldOptions *options);
TRP_API TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                        const TrpWorldOptions *options);

typedef enum TrpSaveForm { TRP_SAVE_TEXT, TRP_SAVE_BINARY } TrpSaveForm;
/* Adds to `converted` a save of either form, in the form that is asked for. Nothing is lost, and
 * the registry needs none of the game's classes. */
TRP_API bool trp_save_convert(TrpRegistry *registry, TrpSource source, TrpSaveForm form,
                              TrpBuffer *converted);

TRP_END_C

#endif
