/* Finding one actor by its tags. */
#include "gameplay/age.h"

#include <troupe/gameplay.h>

TrpActor *trp_find_tagged_(TrpWorld *world, TrpTag tag) {
    TrpObject *oldest = NULL;
    TRP_EACH_TAGGED (TrpActor, actor, world, tag) {
        oldest = trp_older(oldest, &actor->super);
    }
    return (TrpActor *)oldest;
}

TrpActor *trp_find_matching_(TrpWorld *world, const TrpTagQuery *query) {
    TrpObject *oldest = NULL;
    TRP_EACH_MATCHING (TrpActor, actor, world, query) {
        oldest = trp_older(oldest, &actor->super);
    }
    return (TrpActor *)oldest;
}
