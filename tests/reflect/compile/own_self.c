/* A `self` that is not Troupe's does not get in the way of calls that are given pointers. */
#define TRP_EXPLICIT_CONTEXT
#include <troupe/world.h>

struct {
    TrpActorRef target;
} self;

void destroy_target(TrpWorld *world) {
    trp_destroy(trp_get(world, self.target));
}
