/* The log of changes, which a parallel tick adds to once it is over. */
#include "world/internal.h"

TrpChangeLog *trp_change_log(TrpWorld *world) {
    return world ? &world->change_log : NULL;
}

static void log_queued(TrpWorld *world, TrpObject *object, void *changes) {
    trp_change_log_add(&world->change_log, trp_place_of(object), *(unsigned *)changes);
}

void trp_log_change(const TrpObject *object, unsigned changes) {
    TrpWorld *world = trp_live_world(object);
    if (world && !trp_in_parallel(world)) {
        trp_change_log_add(&world->change_log, trp_place_of(object), changes);
    } else if (world && world->change_log.size) {
        trp_queue_copy(world, log_queued, object, &changes, sizeof changes);
    }
}
