/* Init states: the parts of an actor, called features, each move through one order of states as
 * what they wait for arrives. docs/init-states.md has the manual.
 *
 * Asking about NULL or a destroyed actor gives zero. A tag that is not a state is an error. */
#ifndef TROUPE_INIT_STATES_H
#define TROUPE_INIT_STATES_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

enum { TRP_MAX_INIT_STATES = 64, TRP_MAX_FEATURES = 256 /* on one actor */ };

/* ---- The order of states ---- */

/* The names of the built-in states. trp_tag gives their tags. */
#define TRP_INIT_SPAWNED "InitState.Spawned"
#define TRP_INIT_DATA_AVAILABLE "InitState.DataAvailable"
#define TRP_INIT_DATA_INITIALIZED "InitState.DataInitialized"
#define TRP_INIT_GAMEPLAY_READY "InitState.GameplayReady"

/* Declares a tag and puts it right after another state. Do that at start-up, before registering the
 * classes that name it. Inserting a state that already comes later than `after` is harmless. */
TRP_API bool trp_init_state_insert(TrpRegistry *registry, const char *name, const char *after);
/* The states in order; the null tag past the last. */
TRP_API TrpTag trp_init_state_at(const TrpRegistry *registry, size_t index);

/* ---- Declaring a feature ---- */

/* An entry of TRP_DEFINE, for an actor or a component: TRP_FEATURE(Name, rules...).
 *
 *     TRP_FEATURE(Hero,
 *         {TRP_INIT_DATA_AVAILABLE, .property = "input"},
 *         {TRP_INIT_DATA_INITIALIZED, .feature = "PawnExtension", .handler = hero_bind_input})
 *
 * A subclass that names an inherited feature adds to its rules. A rule has these members. */
#define TRP_FEATURE(...) (FEATURE, __VA_ARGS__, )
#define TRP_FEATURE_RULE(Gate, Handler) \
    const char *state;    /* the one that this rule is about entering */ \
    const char *property; /* wait until it is set: not zero, empty or null */ \
    const char *feature;  /* wait for that one, or with "*" for all the actor's others, */ \
    const char *reached;  /* to reach this state, or else `state` */ \
    Gate;    /* `const char *(const T *)`: why it must wait, or NULL. It changes nothing. */ \
    Handler; /* `void (T *)`: runs once, when the gates have let it through */

/* ---- Asking ---- */

/* The null tag if the actor has no such feature, or it has no state yet. */
#define trp_feature_state(actor, feature) trp_feature_state_(TRP_UP_(TrpActor, actor), feature)
/* Whether the feature is at or past the state. */
#define trp_feature_reached(actor, feature, state) \
    trp_feature_reached_(TRP_UP_(TrpActor, actor), feature, state)
/* Whether all the actor's features are, apart from `except`, which may be NULL. */
#define trp_features_reached(actor, state, except) \
    trp_features_reached_(TRP_UP_(TrpActor, actor), state, except)
/* Checks the actor's waiting features now. The end of the frame would do so anyway. */
#define trp_features_retry(actor) trp_features_retry_(TRP_UP_(TrpActor, actor))

typedef struct TrpFeatureStatus {
    const char *name; /* lasts as long as the registry */
    TrpObject *implementer;
    TrpTag state;
    bool finished; /* at the last state */
} TrpFeatureStatus;

/* The actor's features, in the order in which they registered. `name` is NULL past the last. */
#define trp_feature_at(actor, index) trp_feature_at_(TRP_UP_(TrpActor, actor), index)
/* Appends what the feature waits for, down to the root cause. False, appending nothing, if it is
 * not stalled. */
#define trp_feature_explain(actor, feature, text) \
    trp_feature_explain_(TRP_UP_(TrpActor, actor), feature, text)
/* Warns of each stall in the world, as TRP_STALLED or TRP_CIRCULAR_WAIT, and gives their number. */
TRP_API size_t trp_report_stalls(TrpWorld *world);

/* ---- Listening ---- */

typedef struct TrpInitFilter {
    const char *feature; /* NULL for all */
    TrpTag state;        /* hear this one and later ones; the null tag for all */
    bool at_once;        /* also hear the present state of each feature that is there already */
} TrpInitFilter;

/* Each call adds one listener, which ends with its object. The reflected function gives nothing,
 * and takes these parameters or the first few of them:
 *
 *     (TrpActorRef, actor), (TrpString, feature), (TrpTag, state), (TrpObjectRef, implementer)
 *
 * The last arguments fill a TrpInitFilter; a 0 hears everything. */
#define trp_listen_to_actor(actor, listener, function, ...) \
    trp_listen_to_actor_(TRP_UP_(TrpActor, actor), TRP_OBJECT_(listener), \
                         TRP_FUNCTION_NAME_(function), TRP_LITERAL_(TrpInitFilter, __VA_ARGS__))
#define trp_listen_to_class(class_ref, listener, function, ...) \
    trp_listen_to_class_(TRP_CLASS_AS_(TrpActor, class_ref).cls, TRP_OBJECT_(listener), \
                         TRP_FUNCTION_NAME_(function), TRP_LITERAL_(TrpInitFilter, __VA_ARGS__))
/* These remove every such listener, whatever its filter. */
#define trp_stop_listening_to_actor(actor, listener, function) \
    trp_stop_listening_to_actor_(TRP_UP_(TrpActor, actor), TRP_OBJECT_(listener), \
                                 TRP_FUNCTION_NAME_(function))
#define trp_stop_listening_to_class(class_ref, listener, function) \
    trp_stop_listening_to_class_(TRP_CLASS_AS_(TrpActor, class_ref).cls, TRP_OBJECT_(listener), \
                                 TRP_FUNCTION_NAME_(function))

/* ==== What the macros above are made of ==== */

typedef struct TrpFeatureRule {
    TRP_FEATURE_RULE(TrpAnyFunction *gate, TrpAnyFunction *handler)
} TrpFeatureRule;

/* Calls a gate function by its true type. */
typedef const char *TrpGateCaller(TrpAnyFunction *gate, const TrpObject *self);

/* `rules` is an array of structs laid out as TrpFeatureRule is. */
TRP_API void trp_declare_feature_(TrpDeclaring *declaring, const char *name, const void *rules,
                                  size_t count, TrpGateCaller *caller);

/* clang-format off */
#define TRP_BEFORE_FEATURE(T, Name, ...) \
    static const char *T##_##Name##_gate_(TrpAnyFunction *gate_, const TrpObject *self_) { \
        return ((const char *(*)(const T *))gate_)((const T *)self_); \
    }
/* The empty first rule lets a feature have none of its own. */
#define TRP_INSIDE_FEATURE(T, Name, ...) { \
    const struct { TRP_FEATURE_RULE(const char *(*gate)(const T *self), void (*handler)(T *self)) } \
        rules_[] = {{0}, __VA_ARGS__}; \
    trp_declare_feature_(declaring_, #Name, rules_ + 1, TRP_COUNT(rules_) - 1, T##_##Name##_gate_); \
}
/* clang-format on */

TRP_API TrpTag trp_feature_state_(const TrpActor *actor, const char *feature);
TRP_API bool trp_feature_reached_(const TrpActor *actor, const char *feature, TrpTag state);
TRP_API bool trp_features_reached_(const TrpActor *actor, TrpTag state, const char *except);
TRP_API void trp_features_retry_(TrpActor *actor);
TRP_API TrpFeatureStatus trp_feature_at_(const TrpActor *actor, size_t index);
TRP_API bool trp_feature_explain_(const TrpActor *actor, const char *feature, TrpBuffer *text);
TRP_API bool trp_listen_to_actor_(TrpActor *actor, TrpObject *listener, const char *function,
                                  TrpInitFilter filter);
TRP_API bool trp_listen_to_class_(const TrpClass *cls, TrpObject *listener, const char *function,
                                  TrpInitFilter filter);
TRP_API void trp_stop_listening_to_actor_(TrpActor *actor, TrpObject *listener,
                                          const char *function);
TRP_API void trp_stop_listening_to_class_(const TrpClass *cls, TrpObject *listener,
                                          const char *function);

TRP_END_C

#endif
