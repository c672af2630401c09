/* The score and the outcome, and the function that registers all of the arena's classes. */
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include <troupe/troupe.h>

#define STEP_SECONDS (1.0f / 60)

typedef enum Result { RESULT_OPEN, RESULT_WON, RESULT_LOST } Result;

TRP_CLASS(Match, TrpActor);
struct Match {
    TRP_EXTENDS(Match, TrpActor);
    Result result;
    int score;
    TrpString news; /* shown for a few seconds */
};

/* Graphs have these three as add_score, announce and end_match. */
void match_add_score(TrpWorld *world, int points);
void match_announce(TrpWorld *world, TrpString text);
void match_end(TrpWorld *world, bool won);
/* Whether more than one person plays it, so that none of them may pause it. */
bool match_is_shared(TrpWorld *world);

bool register_arena(TrpRegistry *registry);

#endif
