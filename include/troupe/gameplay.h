/* Pawns, the controllers that possess them, and the players. docs/pawns.md has the manual. */
#ifndef TROUPE_GAMEPLAY_H
#define TROUPE_GAMEPLAY_H

#include <troupe/model.h>
#include <troupe/world.h>

/* Registers the classes of this header and of model.h. */
TRP_API bool trp_register_gameplay(TrpRegistry *registry);

/* ---- Pawns and controllers ---- */

TRP_CLASS(TrpController, TrpActor);

/* An actor that a controller can possess. It ticks after the controllers of its tick group, and
 * hears of possession only while it is in play. */
TRP_CLASS(TrpPawn, TrpActor);
#define TrpPawn_FUNCTIONS \
    (void, possessed, (TrpControllerRef, controller)), \
        (void, unpossessed, (TrpControllerRef, controller))
TRP_OVERRIDABLE(TrpPawn);
struct TrpPawn {
    TRP_EXTENDS(TrpPawn, TrpActor);
    TrpControllerRef controller; /* C changes it through trp_possess */
    TrpControllerRef linked_;
};

/* A pawn that walks. Moving it is left to the game's physics. */
TRP_CLASS(TrpCharacter, TrpPawn);
struct TrpCharacter {
    TRP_EXTENDS(TrpCharacter, TrpPawn);
};

struct TrpController {
    TRP_EXTENDS(TrpController, TrpActor);
    TrpPawnRef pawn; /* C changes it through trp_possess */
    TrpPawnRef linked_;
    bool owes_notice_;
};

TRP_CLASS(TrpPlayerController, TrpController);
struct TrpPlayerController {
    TRP_EXTENDS(TrpPlayerController, TrpController);
};

/* The controller lets go of its pawn, and takes this one from whichever controller has it. */
#define trp_possess(controller, pawn) \
    trp_possess_(trp_up(TrpController, controller), trp_up(TrpPawn, pawn))
#define trp_unpossess(controller) trp_possess(controller, NULL)
/* Each gives NULL if there is none. */
#define trp_controller_of(pawn) trp_controller_of_(trp_up(TrpPawn, pawn))
#define trp_pawn_of(controller) trp_pawn_of_(trp_up(TrpController, controller))

/* Players are numbered from 0, in the order in which their controllers were made. */
#define trp_player_controller(context, player) trp_player_controller_(trp_world(context), player)
#define trp_player_pawn(context, player) trp_pawn_of(trp_player_controller(context, player))
#define trp_player_character(context, player) \
    trp_cast(TrpCharacter, trp_player_pawn(context, player))

/* ---- Pawn data ---- */

/* What a kind of pawn is set up from. Extend it, and read it with trp_defaults. */
TRP_CLASS(TrpPawnData, TrpObject);
struct TrpPawnData {
    TRP_EXTENDS(TrpPawnData, TrpObject);
    TrpPawnClass pawn_class; /* for a game mode to spawn */
};

/* The feature that a pawn's others wait for. It reaches DataAvailable once it has pawn data and its
 * pawn has a controller, and DataInitialized once all the pawn's features have reached
 * DataAvailable. Its actor must be a pawn, and can have only one. */
TRP_CLASS(TrpPawnExtension, TrpComponent);
struct TrpPawnExtension {
    TRP_EXTENDS(TrpPawnExtension, TrpComponent);
    TrpPawnDataClass pawn_data;
};

/* ==== What the macros above are made of ==== */

TRP_API void trp_possess_(TrpController *controller, TrpPawn *pawn);
TRP_API TrpController *trp_controller_of_(const TrpPawn *pawn);
TRP_API TrpPawn *trp_pawn_of_(const TrpController *controller);
TRP_API TrpPlayerController *trp_player_controller_(const TrpWorld *world, int player);

#endif
