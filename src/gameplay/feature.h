/* A class's features, and declaring them. C tables and prefabs take the same steps, between
 * trp_class_open and trp_class_close. Each step reports its own failure. */
#ifndef TRP_GAMEPLAY_FEATURE_H
#define TRP_GAMEPLAY_FEATURE_H

#include "bake/baked.h"
#include "gameplay/init_order.h"
#include "reflect/class.h"
#include "reflect/value.h"

typedef enum TrpGateKind {
    TRP_GATE_PROPERTY,
    TRP_GATE_FEATURE,
    TRP_GATE_OTHERS,
    TRP_GATE_FUNCTION
} TrpGateKind;

typedef struct TrpGate {
    TrpGateKind kind;
    TrpTag state;     /* the state that the gate keeps the feature from entering */
    const char *name; /* of the property or the other feature; interned */
    TrpTag reached;   /* the state that the other feature, or all others, must have reached */
    TrpPath path;     /* zero if the class has no such property, so that the gate never opens */
    TrpAnyFunction *function;
    TrpGateCaller *caller;
    TrpLocation location;
} TrpGate;

/* The arguments that handlers and listeners are called with. */
typedef struct TrpInitBlock {
    TrpActorRef actor;
    TrpString feature;
    TrpTag state;
    TrpObjectRef implementer;
} TrpInitBlock;

typedef struct TrpInitHandler {
    TrpTag state; /* the null tag means every state */
    TrpCallable callable;
} TrpInitHandler;

typedef struct TrpFeature {
    TrpString name;           /* interned */
    struct TrpFeature *next;  /* of the same class; inherited ones come first */
    const TrpClass *writer;   /* the class that may change it; its subclasses share it */
    const TrpClass *declarer; /* the last class that declared or extended it, at `location` */
    TrpLocation location;
    TRP_ARRAY(TrpGate) gates;
    TRP_ARRAY(TrpInitHandler) handlers;
} TrpFeature;

/* A new feature, or the class's own copy of an inherited one. */
TrpFeature *trp_class_add_feature(TrpClass *cls, const char *name, TrpLocation location);
/* Adds the gates of a rule. `caller` is for its gate function, if it has one. */
bool trp_feature_add_gates(TrpFeature *feature, const TrpFeatureRule *rule, TrpGateCaller *caller,
                           TrpLocation location);
/* Once the class has all its properties, finds those that its gates name. In a prefab, an unknown
 * one is a warning. */
bool trp_class_finish_features(TrpClass *cls);

/* False, with errors, if an actor of the tree has two features of one name, or features whose
 * declared gates wait for each other. `location` stands in for that of what is declared in C. */
bool trp_baked_check_features(const TrpBaked *baked, TrpLocation location);

#endif
