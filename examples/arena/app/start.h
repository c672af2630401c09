/* Starting a match from the pack inside the program, and telling how it ended. */
#ifndef ARENA_START_H
#define ARENA_START_H

#include "classes/match.h"

/* Each gives NULL on failure. */
TrpRegistry *open_arena(void);
TrpWorld *start_match(TrpRegistry *registry);

/* For a match that nobody watches: until it is decided, or for five minutes. */
bool match_goes_on(TrpWorld *world);
void print_outcome(TrpWorld *world);

#endif
