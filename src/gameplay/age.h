/* The order in which objects were made, which is the same after a save is restored. */
#ifndef TRP_GAMEPLAY_AGE_H
#define TRP_GAMEPLAY_AGE_H

#include "world/world.h"

/* Both are alive. Within one spawn, the order is that of the tree. */
TRP_INLINE bool trp_made_before(const TrpObject *a, const TrpObject *b) {
    const TrpWorld *world = a->kind_->world;
    uint64_t first = trp_instance_of(world, a)->serial, second = trp_instance_of(world, b)->serial;
    return first != second ? first < second : a->node_ < b->node_;
}

#endif
