/* A game whose every hook does something at random, by the world's own numbers. Two worlds that are
 * the same therefore stay the same, and the least difference between two soon shows. */
#ifndef TESTS_GAME_CRITTERS_H
#define TESTS_GAME_CRITTERS_H

#include <troupe/troupe.h>

/* A world's `user`. */
typedef struct Director {
    int depth; /* of hooks that act */
    bool
        is_patching; /* a reload ends objects that a load never starts, so their hooks keep still */
    bool is_still;   /* no hook acts at all */
    int saves_wanted; /* counts the hooks down to the one that asks for a save */
    TrpSaveReceiver *receive;
    void *receiver;
} Director;

bool register_critters(TrpRegistry *registry);
TrpActor *pick_actor(TrpWorld *world);
/* Does one thing at random, as a hook would. */
void act_at_random(TrpWorld *world);
/* A line for each critter, sorted, with values that a client must share with its server. */
void describe_critters(TrpWorld *world, bool with_addresses, TrpBuffer *text);

#endif
