/* Pawns, input, extending actors from outside, and init states. */
#include "flat/arguments.h"

/* ---- Pawns ---- */

void trp_flat_possess(TrpWorld *world, TrpHandle controller, TrpHandle pawn) {
    TrpPawn *found = AS(TrpPawn, pawn);
    if (found) {
        trp_possess_(AS(TrpController, controller), found);
    }
}

void trp_flat_unpossess(TrpWorld *world, TrpHandle controller) {
    trp_possess_(AS(TrpController, controller), NULL);
}

TrpHandle trp_flat_controller_of(TrpWorld *world, TrpHandle pawn) {
    return trp_flat_handle(trp_controller_of_(AS(TrpPawn, pawn)));
}

TrpHandle trp_flat_pawn_of(TrpWorld *world, TrpHandle controller) {
    return trp_flat_handle(trp_pawn_of_(AS(TrpController, controller)));
}

TrpHandle trp_flat_player_controller(TrpWorld *world, int player) {
    return trp_flat_handle(trp_player_controller_(world, player));
}

TrpHandle trp_flat_player_pawn(TrpWorld *world, int player) {
    return trp_flat_handle(trp_player_pawn_(world, player));
}

/* ---- Input ---- */

bool trp_flat_set_input(TrpWorld *world, TrpHandle controller, TrpTagId action,
                        const TrpVec3 *value) {
    return IS_TAG(action) && GIVEN(value) &&
           trp_set_input_(AS(TrpController, controller), TAG(action), *value);
}

void trp_flat_release_all_input(TrpWorld *world, TrpHandle controller) {
    trp_release_all_input_(AS(TrpController, controller));
}

void trp_flat_input_value(TrpWorld *world, TrpHandle object, TrpTagId action, TrpVec3 *value) {
    GIVE(value, IS_TAG(action) ? trp_input_value_(OBJECT(object), TAG(action)) : (TrpVec3){0});
}

bool trp_flat_input_held(TrpWorld *world, TrpHandle object, TrpTagId action) {
    return IS_TAG(action) && trp_input_held_(OBJECT(object), TAG(action));
}

bool trp_flat_bind_input(TrpWorld *world, TrpHandle actor, TrpTagId action, TrpInputTrigger trigger,
                         TrpHandle listener, const char *function) {
    return IS_TAG(action) &&
           trp_bind_input_(ACTOR(actor), TAG(action), trigger, OBJECT(listener), function);
}

void trp_flat_unbind_input(TrpWorld *world, TrpHandle actor, TrpTagId action,
                           TrpInputTrigger trigger, TrpHandle listener, const char *function) {
    if (IS_TAG(action)) {
        trp_unbind_input_(ACTOR(actor), TAG(action), trigger, OBJECT(listener), function);
    }
}

/* ---- Extending actors from outside ---- */

bool trp_flat_request_component(TrpWorld *world, const TrpClass *actor_class,
                                const TrpClass *component_class) {
    return IS_CLASS(TrpActor, actor_class) && IS_CLASS(TrpComponent, component_class) &&
           trp_request_component_(world, actor_class, component_class);
}

bool trp_flat_withdraw_component(TrpWorld *world, const TrpClass *actor_class,
                                 const TrpClass *component_class) {
    return IS_CLASS(TrpActor, actor_class) && IS_CLASS(TrpComponent, component_class) &&
           trp_withdraw_component_(world, actor_class, component_class);
}

bool trp_flat_add_extension_handler(TrpWorld *world, const TrpClass *actor_class,
                                    TrpHandle listener, const char *function) {
    return IS_CLASS(TrpActor, actor_class) &&
           trp_add_extension_handler_(actor_class, OBJECT(listener), function);
}

bool trp_flat_remove_extension_handler(TrpWorld *world, const TrpClass *actor_class,
                                       TrpHandle listener, const char *function) {
    return IS_CLASS(TrpActor, actor_class) &&
           trp_remove_extension_handler_(actor_class, OBJECT(listener), function);
}

/* ---- Init states ---- */

TrpTagId trp_flat_feature_state(TrpWorld *world, TrpHandle actor, const char *feature) {
    return trp_feature_state_(ACTOR(actor), feature).id;
}

bool trp_flat_feature_reached(TrpWorld *world, TrpHandle actor, const char *feature,
                              TrpTagId state) {
    return IS_TAG(state) && trp_feature_reached_(ACTOR(actor), feature, TAG(state));
}

bool trp_flat_features_reached(TrpWorld *world, TrpHandle actor, TrpTagId state,
                               const char *except) {
    return IS_TAG(state) && trp_features_reached_(ACTOR(actor), TAG(state), except);
}

void trp_flat_features_retry(TrpWorld *world, TrpHandle actor) {
    trp_features_retry_(ACTOR(actor));
}

void trp_flat_feature_at(TrpWorld *world, TrpHandle actor, size_t index,
                         TrpFlatFeatureStatus *status) {
    TrpFeatureStatus now = trp_feature_at_(ACTOR(actor), index);
    GIVE(status, ((TrpFlatFeatureStatus){now.name, trp_flat_handle(now.implementer), now.state.id,
                                         now.finished}));
}

bool trp_flat_feature_explain(TrpWorld *world, TrpHandle actor, const char *feature,
                              TrpBuffer *text) {
    return trp_feature_explain_(ACTOR(actor), feature, text);
}

bool trp_flat_listen_to_actor(TrpWorld *world, TrpHandle actor, TrpHandle listener,
                              const char *function, const TrpInitFilter *filter) {
    TrpInitFilter wanted = filter ? *filter : (TrpInitFilter){0};
    return IS_TAG(wanted.state.id) &&
           trp_listen_to_actor_(ACTOR(actor), OBJECT(listener), function, wanted);
}

bool trp_flat_listen_to_class(TrpWorld *world, const TrpClass *actor_class, TrpHandle listener,
                              const char *function, const TrpInitFilter *filter) {
    TrpInitFilter wanted = filter ? *filter : (TrpInitFilter){0};
    return IS_CLASS(TrpActor, actor_class) && IS_TAG(wanted.state.id) &&
           trp_listen_to_class_(actor_class, OBJECT(listener), function, wanted);
}

void trp_flat_stop_listening_to_actor(TrpWorld *world, TrpHandle actor, TrpHandle listener,
                                      const char *function) {
    trp_stop_listening_to_actor_(ACTOR(actor), OBJECT(listener), function);
}

void trp_flat_stop_listening_to_class(TrpWorld *world, const TrpClass *actor_class,
                                      TrpHandle listener, const char *function) {
    if (IS_CLASS(TrpActor, actor_class)) {
        trp_stop_listening_to_class_(actor_class, OBJECT(listener), function);
    }
}
