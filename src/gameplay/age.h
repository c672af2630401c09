/* The order in which objects were made. Unlike handles and class numbers, it is the same after a
 * save is restored, so whatever visits many actors and runs the game's code goes by it. */
#ifndef TRP_GAMEPLAY_AGE_H
#define TRP_GAMEPLAY_AGE_H

#include "world/world.h"

typedef struct TrpAged {
    uint64_t seniority;
    TrpHandle object;
} TrpAged;

typedef TRP_ARRAY(TrpAged) TrpAgedList;

/* The objects given to these are alive. */
TRP_INLINE TrpAged trp_aged(const TrpObject *object) {
    return (TrpAged){trp_seniority(object->kind_->world, object), object->handle_};
}

TRP_INLINE bool trp_aged_before(TrpAged a, TrpAged b) {
    return a.seniority < b.seniority;
}

/* `oldest` may be NULL. */
TRP_INLINE TrpObject *trp_older(TrpObject *oldest, TrpObject *object) {
    return oldest && trp_aged_before(trp_aged(oldest), trp_aged(object)) ? oldest : object;
}

void trp_sort_by_age(TrpAgedList *list);
/* Lists the actors of a class, oldest first, in memory from `*trp_work_allocator(world)`. False,
 * with an error and nothing to free, if that runs out. */
bool trp_list_actors(TrpWorld *world, const TrpClass *cls, TrpAgedList *actors);

#endif
