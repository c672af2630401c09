/* The built-in functions on queries and curves. */
#include "graph/nodes/data_library.h"

#include <troupe/actor.h>
#include <troupe/curve.h>
#include <troupe/query.h>

struct TrpDataLibrary {
    TRP_EXTENDS(TrpDataLibrary, TrpObject);
};

static bool matches_query(TrpWorld *world, TrpActorRef target, TrpQuery query) {
    const TrpActor *actor = trp_get(world, target);
    return actor && trp_query_matches(query, trp_actor_tags(actor));
}

static bool tags_match_query(TrpWorld *world TRP_UNUSED, TrpTags tags, TrpQuery query) {
    return trp_query_matches(query, &tags);
}

static float evaluate_curve(TrpWorld *world TRP_UNUSED, TrpCurve curve, float time) {
    return trp_curve_evaluate(curve, time);
}

#define PURE TRP_STATIC_PURE_FUNCTION

TRP_DEFINE(TrpDataLibrary,
    .abstract = true,
    .sealed = true,
    PURE(matches_query, bool, matches_query, (TrpActorRef, target), (TrpQuery, query)),
    PURE(tags_match_query, bool, tags_match_query, (TrpTags, tags), (TrpQuery, query)),
    PURE(evaluate_curve, float, evaluate_curve, (TrpCurve, curve), (float, time)));
