/* Going from level to level, and loading further scenes into one. docs/levels.md has examples.
 *
 * The level is the current scene, together with the other scenes that were loaded from files. These
 * calls may be made from any hook, and take effect at the end of the frame or, outside one, of the
 * next. A `path` is from the project's folder. Each gives false, with an error, if there is no such
 * scene; a later failure goes to the log. */
#ifndef TROUPE_TRAVEL_H
#define TROUPE_TRAVEL_H

#include <troupe/scene_path.h>
#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Registers the classes of this header, and the graph nodes for levels and time scales. Opening a
 * project or a pack does so too. */
TRP_API bool trp_register_levels(TrpRegistry *registry);

typedef struct TrpTravelOptions {
    /* The id or the name of an actor in the scene's file. The first player's pawn arrives there,
     * and the other travellers keep their distance from it. NULL or "" for none. */
    const char *spot;
    bool fresh;    /* forget what was remembered of the new level, and its further scenes */
    bool forget;   /* do not remember the old one */
    bool new_game; /* nobody comes along, and every level is forgotten */
} TrpTravelOptions;

/* Leaves the level, and then enters another, as it was left if it is remembered. Player
 * controllers, their pawns and actors with a TrpTraveller come along. If the scene cannot be
 * loaded, the level stays. Of several calls in one frame the last wins. `options` may be NULL.
 * On a client, which follows its server, it does nothing and gives false. */
#define trp_travel(context, path, ...) trp_travel_(trp_world(context), path, __VA_ARGS__)
/* Where the world is about to travel, or NULL. */
#define trp_travel_destination(context) trp_travel_destination_(trp_world(context))

/* Sets where the latest travel put the first player's pawn, or would have. False if its level had
 * no spot or start for that. */
TRP_API bool trp_travel_entrance(const TrpWorld *world, TrpVec3 *position);

/* Adds a scene to the level, as it was left if it is remembered and not `fresh`. Nothing happens if
 * it is loaded already. */
#define trp_level_add(context, path, fresh) trp_level_add_(trp_world(context), path, fresh)
/* Unloads such a scene, and remembers it unless `forget`. Its travellers go to the current scene.
 */
#define trp_level_remove(context, path, forget) trp_level_remove_(trp_world(context), path, forget)
/* Sets the time scale of each of the level's scenes, and of those that join it later, by travel
 * too. Scenes that stay through travel keep theirs. It takes effect at once, and is not for a
 * parallel tick. */
#define trp_set_level_time_scale(context, scale) \
    trp_set_level_time_scale_(trp_world(context), scale)
/* The oldest scene that was loaded from that path, or NULL. */
#define trp_scene_loaded(context, path) trp_scene_loaded_(trp_world(context), path)

/* While it is enabled, its actor comes along in travel. */
TRP_LIBRARY_CLASS(TrpTraveller, TrpComponent);
struct TrpTraveller {
    TRP_EXTENDS(TrpTraveller, TrpComponent);
};

/* A scene that has one of these at its top stays loaded through travel. */
TRP_LIBRARY_CLASS(TrpKeepLoaded, TrpActor);
struct TrpKeepLoaded {
    TRP_EXTENDS(TrpKeepLoaded, TrpActor);
};

/* Every object that implements this hears of travel, in tree order. `level_leaving` comes before
 * anything has changed, and `level_entered` when all is in place. A remembered level's objects get
 * no second begin_play, so that is how they learn of a return. */
#define TrpTravelListener_FUNCTIONS \
    (void, level_leaving, (TrpScenePath, to)), (void, level_entered, (TrpScenePath, from)), \
        (void, travel_failed, (TrpScenePath, to))
TRP_EXPORTED_INTERFACE(TRP_API, TrpTravelListener);

/* ==== What the macros above are made of ==== */

TRP_API bool trp_travel_(TrpWorld *world, const char *path, const TrpTravelOptions *options);
TRP_API const char *trp_travel_destination_(const TrpWorld *world);
TRP_API bool trp_level_add_(TrpWorld *world, const char *path, bool fresh);
TRP_API bool trp_level_remove_(TrpWorld *world, const char *path, bool forget);
TRP_API bool trp_set_level_time_scale_(TrpWorld *world, float scale);
TRP_API TrpScene *trp_scene_loaded_(const TrpWorld *world, const char *path);

TRP_END_C

#endif
