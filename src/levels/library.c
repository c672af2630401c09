/* The graph nodes for levels and time scales. */
#include "reflect/class.h"

#include <troupe/time_scale.h>
#include <troupe/travel.h>

TRP_CLASS(TrpLevelLibrary, TrpObject);
struct TrpLevelLibrary {
    TRP_EXTENDS(TrpLevelLibrary, TrpObject);
};

static void set_time_scale(TrpWorld *world, TrpActorRef target, float scale) {
    trp_set_time_scale(trp_get(world, target), scale);
}

static float get_time_scale(TrpWorld *world, TrpObjectRef target) {
    return trp_time_scale(trp_get(world, target));
}

static float get_own_time_scale(TrpWorld *world, TrpActorRef target) {
    return trp_own_time_scale(trp_get(world, target));
}

static TrpActorRef get_level(TrpWorld *world, TrpObjectRef target) {
    return trp_ref(TrpActor, trp_scene_of(trp_get(world, target)));
}

#define PURE TRP_STATIC_PURE_FUNCTION
#define IMPURE TRP_STATIC_FUNCTION

TRP_DEFINE(TrpLevelLibrary,
    .abstract = true,
    .sealed = true,
    IMPURE(set_time_scale, void, set_time_scale, (TrpActorRef, target), (float, scale)),
    PURE(get_time_scale, float, get_time_scale, (TrpObjectRef, target)),
    PURE(get_own_time_scale, float, get_own_time_scale, (TrpActorRef, target)),
    PURE(get_level, TrpActorRef, get_level, (TrpObjectRef, target)));

bool trp_register_levels(TrpRegistry *registry) {
    return trp_check_given(NULL, registry) && trp_register(TrpLevelLibrary, registry);
}
