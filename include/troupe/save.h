/* Save games: a whole playing world in one file.
 *
 * A save holds how each object differs from the scene or prefab that made it, so a patched level or
 * a new default reaches old saves. What a build does not understand is reported, and kept through
 * play and the next save. docs/saves.md has the details. */
#ifndef TROUPE_SAVE_H
#define TROUPE_SAVE_H

#include <troupe/project.h>

TRP_BEGIN_C

/* Replaces the file whole or not at all. From inside a hook, the rest of that frame is not saved.
 */
TRP_API bool trp_world_save(TrpWorld *world, const char *path);
/* Adds the same text to a buffer. */
TRP_API bool trp_world_save_text(TrpWorld *world, TrpBuffer *text);

/* Makes a new world of a save, so a failure leaves the running one as it was. Open the project
 * first. It runs on_register, but begin_play only for objects that a level or a prefab has gained
 * since. `options` may be NULL. */
TRP_API TrpWorld *trp_world_load(TrpRegistry *registry, const char *path,
                                 const TrpWorldOptions *options);
TRP_API TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                        const TrpWorldOptions *options);

/* ---- Inside a class's `migrate` ----
 *
 * It runs for each object that has saved values from an earlier `version`, base class first, when
 * every object exists and has the values that could be used as they were. It may change values, but
 * not the tree. */

/* The class's version when the object was saved. */
TRP_API uint32_t trp_old_version(const TrpOldValues *old);
/* Reads what was saved under that name as a T, which need not be a property any more. False if the
 * save has no such value, since the object had its default, or if it is not a T. Read a string or
 * an array straight into a property, which then owns it. */
#define trp_old_read(T, old, name, value) \
    ((void)TRP_SAME_TYPE_(*(value), T, #value), trp_old_read_(old, name, &trp_info_##T, value))

TRP_API bool trp_old_read_(TrpOldValues *old, const char *name, const TrpInfo *type, void *value);

TRP_END_C

#endif
