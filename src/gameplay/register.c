/* Registering the gameplay layer, and the functions through which graphs reach it. */
#include "gameplay/input.h"
#include "gameplay/state.h"

TRP_CLASS(TrpGameplayLibrary, TrpObject);
struct TrpGameplayLibrary {
    TRP_EXTENDS(TrpGameplayLibrary, TrpObject);
};

static TrpTag get_init_state(TrpWorld *world, TrpActorRef actor, TrpString feature) {
    return trp_feature_state(trp_get(world, actor), feature.text);
}

static bool feature_reached(TrpWorld *world, TrpActorRef actor, TrpString feature, TrpTag state) {
    return trp_feature_reached(trp_get(world, actor), feature.text, state);
}

static bool features_reached(TrpWorld *world, TrpActorRef actor, TrpTag state, TrpString except) {
    return trp_features_reached(trp_get(world, actor), state, except.text);
}

static void retry_features(TrpWorld *world, TrpActorRef actor) {
    trp_features_retry(trp_get(world, actor));
}

static bool listen_to_actor(TrpWorld *world, TrpActorRef actor, TrpObjectRef listener,
                            TrpString function, TrpString feature, TrpTag state, bool at_once) {
    return trp_listen_to_actor(trp_get(world, actor), trp_get(world, listener), trp_text(function),
                               feature.text, state, at_once);
}

static bool listen_to_class(TrpWorld *world, TrpActorClass actor_class, TrpObjectRef listener,
                            TrpString function, TrpString feature, TrpTag state, bool at_once) {
    return trp_listen_to_class(actor_class, trp_get(world, listener), trp_text(function),
                               feature.text, state, at_once);
}

static void stop_listening_to_actor(TrpWorld *world, TrpActorRef actor, TrpObjectRef listener,
                                    TrpString function) {
    trp_stop_listening_to_actor(trp_get(world, actor), trp_get(world, listener),
                                trp_text(function));
}

static void stop_listening_to_class(TrpWorld *world, TrpActorClass actor_class,
                                    TrpObjectRef listener, TrpString function) {
    if (trp_check_actor_class(world, actor_class.cls)) {
        trp_stop_listening_to_class(actor_class, trp_get(world, listener), trp_text(function));
    }
}

static bool request_component(TrpWorld *world, TrpActorClass actor_class,
                              TrpComponentClass component_class) {
    return trp_request_component(world, actor_class, component_class);
}

static bool withdraw_component(TrpWorld *world, TrpActorClass actor_class,
                               TrpComponentClass component_class) {
    return trp_withdraw_component(world, actor_class, component_class);
}

static bool add_extension_handler(TrpWorld *world, TrpActorClass actor_class, TrpObjectRef listener,
                                  TrpString function) {
    return trp_add_extension_handler(actor_class, trp_get(world, listener), trp_text(function));
}

static bool remove_extension_handler(TrpWorld *world, TrpActorClass actor_class,
                                     TrpObjectRef listener, TrpString function) {
    return trp_remove_extension_handler(actor_class, trp_get(world, listener), trp_text(function));
}

static TrpActorRef find_tagged(TrpWorld *world, TrpTag tag) {
    return trp_ref(TrpActor, trp_find_tagged(world, tag));
}

TRP_DEFINE(TrpGameplayLibrary,
    .abstract = true,
    .sealed = true,
    TRP_STATIC_PURE_FUNCTION(get_init_state, TrpTag, get_init_state, (TrpActorRef, actor),
                             (TrpString, feature)),
    TRP_STATIC_PURE_FUNCTION(feature_reached, bool, feature_reached, (TrpActorRef, actor),
                             (TrpString, feature), (TrpTag, state)),
    TRP_STATIC_PURE_FUNCTION(features_reached, bool, features_reached, (TrpActorRef, actor),
                             (TrpTag, state), (TrpString, except)),
    TRP_STATIC_FUNCTION(retry_features, void, retry_features, (TrpActorRef, actor)),
    TRP_STATIC_FUNCTION(listen_to_actor, bool, listen_to_actor, (TrpActorRef, actor),
                        (TrpObjectRef, listener), (TrpString, function), (TrpString, feature),
                        (TrpTag, state), (bool, at_once)),
    TRP_STATIC_FUNCTION(listen_to_class, bool, listen_to_class, (TrpActorClass, actor_class),
                        (TrpObjectRef, listener), (TrpString, function), (TrpString, feature),
                        (TrpTag, state), (bool, at_once)),
    TRP_STATIC_FUNCTION(stop_listening_to_actor, void, stop_listening_to_actor,
                        (TrpActorRef, actor), (TrpObjectRef, listener), (TrpString, function)),
    TRP_STATIC_FUNCTION(stop_listening_to_class, void, stop_listening_to_class,
                        (TrpActorClass, actor_class), (TrpObjectRef, listener),
                        (TrpString, function)),
    TRP_STATIC_FUNCTION(request_component, bool, request_component, (TrpActorClass, actor_class),
                        (TrpComponentClass, component_class)),
    TRP_STATIC_FUNCTION(withdraw_component, bool, withdraw_component, (TrpActorClass, actor_class),
                        (TrpComponentClass, component_class)),
    TRP_STATIC_FUNCTION(add_extension_handler, bool, add_extension_handler,
                        (TrpActorClass, actor_class), (TrpObjectRef, listener),
                        (TrpString, function)),
    TRP_STATIC_FUNCTION(remove_extension_handler, bool, remove_extension_handler,
                        (TrpActorClass, actor_class), (TrpObjectRef, listener),
                        (TrpString, function)),
    TRP_STATIC_PURE_FUNCTION(find_tagged, TrpActorRef, find_tagged, (TrpTag, tag)));

bool trp_register_gameplay(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_register(TrpPlayerController, registry) && trp_register(TrpCharacter, registry) &&
           trp_register(TrpPawnExtension, registry) && trp_register(TrpMesh, registry) &&
           trp_register(TrpSkin, registry) && trp_register(TrpModelCamera, registry) &&
           trp_register(TrpModelLight, registry) && trp_register(TrpGameplayLibrary, registry) &&
           trp_input_register(registry) && trp_listeners_register(registry) &&
           trp_extension_handlers_register(registry) &&
           trp_register_system(registry, &trp_gameplay_system);
}
