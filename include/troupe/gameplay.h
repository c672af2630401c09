/* Pawns, the controllers that possess them, extending actors from outside, and finding them by
 * tag. docs/pawns.md has the manual. */
#ifndef TROUPE_GAMEPLAY_H
#define TROUPE_GAMEPLAY_H

#include <troupe/init_states.h>
#include <troupe/model.h>
#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Registers the classes of this header and of model.h, and the functions that graphs call. */
TRP_API bool trp_register_gameplay(TrpRegistry *registry);

/* ---- Pawns and controllers ---- */

TRP_LIBRARY_CLASS(TrpController, TrpActor);

/* An actor that a controller can possess. It ticks after the controllers of its tick group, and
 * hears of possession only while it is in play. */
TRP_LIBRARY_CLASS(TrpPawn, TrpActor);
#define TrpPawn_FUNCTIONS \
    (void, possessed, (TrpControllerRef, controller)), \
        (void, unpossessed, (TrpControllerRef, controller))
TRP_OVERRIDABLE(TrpPawn);
struct TrpPawn {
    TRP_EXTENDS(TrpPawn, TrpActor);
    TrpControllerRef controller; /* C changes it through trp_possess */
    TrpControllerRef linked_;
    bool is_driven_elsewhere; /* on a client: the server has given it a controller that is not here
                               */
};

/* A pawn that walks. Moving it is left to the game's physics. */
TRP_LIBRARY_CLASS(TrpCharacter, TrpPawn);
struct TrpCharacter {
    TRP_EXTENDS(TrpCharacter, TrpPawn);
};

/* An input action that is held, with what the controller's pawn has heard of it. See input.h. */
typedef struct TrpHeldAction {
    TrpTag action;
    TrpVec3 value;
    TrpPawnRef pawn; /* which has heard the next two */
    TrpVec3 pawn_value;
    bool pawn_pressed;
    bool is_carried; /* from another controller, so this one heard no press */
} TrpHeldAction;
TRP_LIBRARY_TYPE(TrpHeldAction);

struct TrpController {
    TRP_EXTENDS(TrpController, TrpActor);
    TrpPawnRef pawn; /* C changes it through trp_possess */
    TrpPawnRef linked_;
    bool owes_notice_;
    TRP_ARRAY(TrpHeldAction) held_actions; /* C changes it through trp_set_input */
};

TRP_LIBRARY_CLASS(TrpPlayerController, TrpController);
struct TrpPlayerController {
    TRP_EXTENDS(TrpPlayerController, TrpController);
};

/* The controller lets go of its pawn, and takes this one from whichever controller has it. */
#define trp_possess(controller, pawn) \
    trp_possess_(TRP_UP_(TrpController, controller), TRP_UP_(TrpPawn, pawn))
#define trp_unpossess(controller) trp_possess(controller, NULL)
/* Each gives NULL if there is none. */
#define trp_controller_of(pawn) trp_controller_of_(TRP_UP_(TrpPawn, pawn))
#define trp_pawn_of(controller) trp_pawn_of_(TRP_UP_(TrpController, controller))

/* Players are numbered from 0, in the order in which their controllers were made. */
#define trp_player_controller(context, player) trp_player_controller_(trp_world(context), player)
#define trp_player_pawn(context, player) trp_player_pawn_(trp_world(context), player)
#define trp_player_character(context, player) trp_player_character_(trp_world(context), player)

/* ---- Pawn data ---- */

/* What a kind of pawn is set up from. Extend it, and read it with trp_defaults. */
TRP_LIBRARY_CLASS(TrpPawnData, TrpObject);
struct TrpPawnData {
    TRP_EXTENDS(TrpPawnData, TrpObject);
    TrpPawnClass pawn_class; /* for a game mode to spawn */
    /* PawnExtension grants these at DataInitialized: first the components that the pawn lacks,
     * and then whatever a system takes for an effect. See abilities.h. */
    TRP_ARRAY(TrpComponentClass) abilities;
    TRP_ARRAY(TrpObjectClass) effects;
};

/* The feature that a pawn's others wait for. It reaches DataAvailable once it has pawn data and its
 * pawn has a controller, and DataInitialized once all the pawn's features have reached
 * DataAvailable. Its actor must be a pawn, and can have only one. */
TRP_LIBRARY_CLASS(TrpPawnExtension, TrpComponent);
struct TrpPawnExtension {
    TRP_EXTENDS(TrpPawnExtension, TrpComponent);
    TrpPawnDataClass pawn_data;
};

/* ---- Extending actors from outside ---- */

/* Adds the component to every present and future actor of a class, unless it has one of that class
 * already. Requests are counted. */
#define trp_request_component(context, actor_class, component_class) \
    trp_request_component_(trp_world(context), TRP_CLASS_AS_(TrpActor, actor_class).cls, \
                           TRP_CLASS_AS_(TrpComponent, component_class).cls)
/* Withdrawing the last request destroys what it added. False, with an error, if there is none. */
#define trp_withdraw_component(context, actor_class, component_class) \
    trp_withdraw_component_(trp_world(context), TRP_CLASS_AS_(TrpActor, actor_class).cls, \
                            TRP_CLASS_AS_(TrpComponent, component_class).cls)

/* Calls a reflected function that takes (TrpActorRef, actor), (bool, added): with true for each
 * actor of the class that is in play or begins play, and with false before that actor ends or when
 * the handler is removed. A handler ends with its object. Adding one twice is harmless. */
#define trp_add_extension_handler(actor_class, listener, function) \
    trp_add_extension_handler_(TRP_CLASS_AS_(TrpActor, actor_class).cls, TRP_OBJECT_(listener), \
                               TRP_FUNCTION_NAME_(function))
#define trp_remove_extension_handler(actor_class, listener, function) \
    trp_remove_extension_handler_(TRP_CLASS_AS_(TrpActor, actor_class).cls, TRP_OBJECT_(listener), \
                                  TRP_FUNCTION_NAME_(function))

/* ---- Finding actors by tag ---- */

/* As TRP_EACH, over the actors that have the tag or one below it, or whose tags match a
 * `const TrpTagQuery *`. */
#define TRP_EACH_TAGGED(T, name, context, tag) \
    TRP_EACH_WHERE_(T, name, context, TrpTag, tag, trp_has_tag(name, name##_filter_.wanted))
#define TRP_EACH_MATCHING(T, name, context, query) \
    TRP_EACH_WHERE_(T, name, context, const TrpTagQuery *, query, \
                    trp_tag_query_matches(name##_filter_.wanted, trp_actor_tags(name)))
/* The oldest such actor, or NULL. */
#define trp_find_tagged(context, tag) trp_find_tagged_(trp_world(context), tag)
#define trp_find_matching(context, query) trp_find_matching_(trp_world(context), query)

/* ==== What the macros above are made of ==== */

/* The outer loop evaluates the filter once. */
/* clang-format off */
#define TRP_EACH_WHERE_(T, name, context, Filter, filter, condition) \
    for (struct { Filter wanted; bool running; } name##_filter_ = {filter, true}; \
         name##_filter_.running; name##_filter_.running = false) \
        TRP_EACH (T, name, context) \
            if (!(condition)) {} else
/* clang-format on */

TRP_API void trp_possess_(TrpController *controller, TrpPawn *pawn);
TRP_API TrpController *trp_controller_of_(const TrpPawn *pawn);
TRP_API TrpPawn *trp_pawn_of_(const TrpController *controller);
TRP_API TrpPlayerController *trp_player_controller_(TrpWorld *world, int player);
TRP_API TrpPawn *trp_player_pawn_(TrpWorld *world, int player);
TRP_API TrpCharacter *trp_player_character_(TrpWorld *world, int player);
TRP_API bool trp_request_component_(TrpWorld *world, const TrpClass *actor_class,
                                    const TrpClass *component_class);
TRP_API bool trp_withdraw_component_(TrpWorld *world, const TrpClass *actor_class,
                                     const TrpClass *component_class);
TRP_API bool trp_add_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                        const char *function);
TRP_API bool trp_remove_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                           const char *function);
TRP_API TrpActor *trp_find_tagged_(TrpWorld *world, TrpTag tag);
TRP_API TrpActor *trp_find_matching_(TrpWorld *world, const TrpTagQuery *query);

TRP_END_C

#endif
