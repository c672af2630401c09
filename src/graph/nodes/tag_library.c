/* Built-in functions on tags: counting them, testing several, and changing containers. */
#include "graph/nodes/library.h"

#include <troupe/actor_tags.h>

struct TrpTagLibrary {
    TRP_EXTENDS(TrpTagLibrary, TrpObject);
};

static void push_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag)) {
        trp_push_tag(trp_get(world, target), tag);
    }
}

static void pop_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag) && !trp_pop_tag(trp_get(world, target), tag)) {
        fault(world, "its target has no push of that tag to take back");
    }
}

static int count_tag(WORLD, TrpActorRef target, TrpTag tag) {
    return trp_count_tag(trp_get(world, target), tag);
}

static TrpTagEventsRef tag_events(WORLD, TrpActorRef target) {
    return trp_ref(TrpTagEvents, trp_tag_events(trp_get(world, target)));
}

TRP_DEFINE(TrpTagLibrary,
    .abstract = true,
    .sealed = true,
    IMPURE(push_tag, void, push_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(pop_tag, void, pop_tag, (TrpActorRef, target), (TrpTag, tag)),
    PURE(count_tag, int, count_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(tag_events, TrpTagEventsRef, tag_events, (TrpActorRef, target)));
