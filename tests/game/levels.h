/* The whole game's part that has to do with levels: time scales, transient objects, travel, further
 * scenes and saving one actor. */
#ifndef TESTS_GAME_LEVELS_H
#define TESTS_GAME_LEVELS_H

#include "support/scratch.h"

#include <troupe/troupe.h>

bool register_level_classes(TrpRegistry *registry);
void write_other_levels(Scratch *project);
void act_on_levels(TrpWorld *world, TrpActor *actor);
/* Between two frames: now and then it saves an actor, and loads that somewhere else. */
void copy_through_a_save(TrpWorld *world);
/* A load leaves transient objects out, so nothing in play may depend on them. */
uint32_t count_lasting_objects(TrpWorld *world);

#endif
