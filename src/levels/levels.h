/* What the files of this folder share. */
#ifndef TRP_LEVELS_LEVELS_H
#define TRP_LEVELS_LEVELS_H

#include "world/world.h"

#include <troupe/binary_save.h>
#include <troupe/gameplay.h>
#include <troupe/travel.h>
#include <troupe/wait.h>

/* ---- Work that waits for the end of the frame (requests.c) ---- */

typedef enum TrpRequestKind {
    TRP_REQUEST_TRAVEL,
    TRP_REQUEST_ADD,
    TRP_REQUEST_REMOVE,
    TRP_REQUEST_SAVE_ACTOR,
    TRP_REQUEST_LOAD_ACTOR,
    TRP_REQUEST_KINDS
} TrpRequestKind;

/* Its texts are interned. */
typedef struct TrpRequest {
    TrpRequestKind kind;
    const char *path; /* of a scene or, for the last two kinds, of a save */
    const char *spot; /* or NULL */
    bool fresh, forget, new_game;
    bool stays;        /* the scene that is added stays through travel */
    TrpActorRef actor; /* to save, or to load under */
    TrpWaitToken wait; /* of the graph that asked */
} TrpRequest;

/* A scene that was left along with a level, and comes back with it. */
typedef struct TrpLevelPart {
    const char *level, *path;
} TrpLevelPart;

typedef struct TrpLevels {
    TRP_ARRAY(TrpRequest) requests; /* oldest first, and with no travel among them */
    TrpRequest travel;              /* if it has a path */
    TRP_ARRAY(TrpLevelPart) parts;
    bool has_time_scale; /* the game has set one for the whole level */
    float time_scale;
    bool has_entrance; /* the latest travel had a spot or a start */
    TrpVec3 entrance;
} TrpLevels;

extern const TrpSystem trp_level_system;

/* Checks the request and keeps it. Its texts need not be interned yet. False with an error. */
bool trp_request(TrpWorld *world, TrpRequest request);
/* False, with an error, unless a graph may use that file. It may come from a mod, and must not be
 * able to replace just any. */
bool trp_check_save_path(const TrpLog *log, const char *path);
/* Today's path of a scene that a reload may have moved. NULL stays NULL. */
const char *trp_present_path(const TrpWorld *world, const char *path);

/* ---- Doing it, in an idle world (travel.c) ---- */

void trp_travel_now(TrpWorld *world, TrpRequest request);
/* NULL with an error. */
TrpScene *trp_level_add_now(TrpWorld *world, TrpRequest request);
void trp_level_remove_now(TrpWorld *world, TrpRequest request);

/* Gives the level's time scale to a scene that has just joined it, and may be NULL. */
void trp_level_pass_time_scale(TrpScene *scene);

/* ---- Those who come along (travellers.c) ---- */

bool trp_stays_loaded(const TrpScene *scene);

typedef struct TrpMove {
    TrpActorRef actor, former_parent;
} TrpMove;
typedef TRP_ARRAY(TrpMove) TrpMoves;

/* Moves the travellers in `scene` to the top of `to`, where they keep their places in the world.
 * `moves` grows with the world's work allocator. False with an error. */
bool trp_move_travellers(TrpScene *scene, TrpScene *to, TrpMoves *moves);
/* The node of the actor with that id, name or former id, or TRP_NO_NODE. */
uint32_t trp_find_spot(const TrpBaked *baked, const char *spot);
/* `travellers` is the scene that holds them between two levels. */
void trp_place_travellers(TrpScene *travellers, TrpVec3 position, TrpQuat rotation);
TrpQuat trp_world_rotation(const TrpActor *actor);

/* ---- A new level's doubles of the travellers (doubles.c) ---- */

typedef struct TrpPossession {
    TrpControllerRef controller;
    TrpPawnRef pawn;
} TrpPossession;

typedef struct TrpDoubles {
    bool has_start; /* it placed a pawn for the first player, here */
    TrpVec3 position;
    TrpQuat rotation;
    TRP_ARRAY(TrpPossession) pawns; /* that it placed for players who came without one */
} TrpDoubles;

/* For a scene that has not started. Free `doubles->pawns` with the world's work allocator.
 * `doubles` is NULL for a further scene, which keeps any players of its own. */
void trp_replace_doubles(TrpScene *scene, TrpDoubles *doubles);

#endif
