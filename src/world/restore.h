/* Turning worlds into differences and back, for saves and reloads. Each call reports its own
 * failure. */
#ifndef TRP_WORLD_RESTORE_H
#define TRP_WORLD_RESTORE_H

#include "reflect/redeclare.h"
#include "world/difference.h"

/* Whether a class lacks its base in this build, and so cannot stand for what was saved. */
typedef bool TrpLacksBase(const TrpClass *cls);

/* Fills a difference that was just started, from an idle world. It borrows from the registry, the
 * world's levels and what the world keeps. */
bool trp_capture(TrpWorld *world, TrpDifference *difference);
/* The same for a save, whose levels get their paths or their text. Unless `root` is NULL it takes
 * that level or actor alone; references to it from elsewhere in the world will then find it again
 * if it is destroyed and received. */
bool trp_capture_save(TrpWorld *world, const TrpActor *root, TrpDifference *difference);
/* Bakes the levels that a save names. The world holds them. */
bool trp_bake_levels(TrpWorld *world, const TrpDifference *difference);
/* Whether a system of this build takes entries with that tag. */
bool trp_is_known_entry(const TrpRegistry *registry, const char *tag);

/* Applies a difference to a new world. After a failure the world has been destroyed, and with it
 * any save that its hooks asked for. */
bool trp_world_restore(TrpWorld *world, const TrpDifference *difference, TrpLacksBase *lacks_base);

/* Runs once a scene's objects are linked and have their values, before any of their hooks. */
typedef void TrpPrepareScene(TrpScene *scene, void *user);

typedef struct TrpReceiving {
    const TrpActor *parent; /* NULL for a level */
    bool is_own;            /* this game is known to have made the save */
    TrpLacksBase *lacks_base;
    TrpPrepareScene *prepare; /* may be NULL */
    void *user;
} TrpReceiving;

/* Adds a partial save to an idle world, and uses the difference up. Gives its root; or NULL, with
 * the world as it was, or if a hook has destroyed that. */
TrpActor *trp_world_receive(TrpWorld *world, TrpDifference *partial, TrpReceiving how);

const TrpHistory *trp_history_of(const TrpWorld *world);
bool trp_history_add_ticket(TrpWorld *world, uint64_t ticket);
/* Copies the path and the bytes. */
bool trp_history_remember(TrpWorld *world, TrpRemembered level);
void trp_history_forget(TrpWorld *world, uint32_t index);
bool trp_history_restore(TrpWorld *world, const TrpHistory *saved);

/* ---- Having all of a registry's worlds follow a reload ---- */

typedef struct TrpFollowers {
    TrpRegistry *registry;
    struct TrpFollower *items;
    size_t count, capacity;
} TrpFollowers;

/* Captures and flushes every world, before any class changes. Release them even if this fails. */
bool trp_worlds_capture(TrpFollowers *followers, TrpRegistry *registry, TrpLacksBase *lacks_base);
bool trp_worlds_have_objects(const TrpRegistry *registry, const TrpClass *cls);
/* Bakes each class that an instance was made from. */
bool trp_worlds_bake(const TrpRegistry *registry);
/* `classes` is NULL if none was declared again. `scenes` maps a baked scene to what replaces it. */
bool trp_worlds_apply(TrpFollowers *followers, const TrpRedeclaration *classes,
                      const TrpMap *scenes);
/* Runs the hooks if the reload `is_kept`, and otherwise puts the worlds back as they were. */
void trp_worlds_release(TrpFollowers *followers, bool is_kept);

/* For a system whose entry holds a growing array or a map, and a position in it. Once
 * trp_entry_values has loaded `name` into `value`: how many of its first `count` saved items a
 * patch has left out. */
struct TrpSavedEntry;
uint32_t trp_entry_hidden_items(const struct TrpSavedEntry *entry, const char *name,
                                const TrpType *type, TrpArray *value, uint32_t count);

#endif
