/* Plays the game as a person would: it looks at the world, and changes it only by its controls. */
#ifndef RPG_SCRIPT_H
#define RPG_SCRIPT_H

#include "game.h"

typedef enum Deed {
    DO_END,
    DO_PICK,   /* the choice with that label, in the menu that is open */
    DO_USE,    /* the actor with that name, agreeing to whatever it asks */
    DO_REACH,  /* the actor, or where it was if it is gone */
    DO_LEAVE,  /* by that exit */
    DO_SLAY,   /* the monster */
    DO_KINDLE, /* the brazier */
    DO_WEAR,   /* the item of that class */
    DO_SAVE,   /* to the first slot */
    DO_LOAD,   /* from it */
    DO_WIN     /* wait for the last screen */
} Deed;

typedef struct Step {
    Deed deed;
    const char *name;
} Step;

/* From the title to victory. */
extern const Step walkthrough[];

enum { MOST_CELLS = 64 }; /* across a level, and down it */

/* The way from every cell of a level to one of them. */
typedef struct Route {
    TrpActorRef goal;
    TrpTiledCell end;
    uint8_t ground[MOST_CELLS][MOST_CELLS];
    uint16_t distances[MOST_CELLS][MOST_CELLS];
} Route;

/* Which way to walk. `crosses_water` leads to the shore nearest to a goal on an island. */
TrpVec3 route_toward(Route *route, const Creature *walker, const TrpActor *goal,
                     bool crosses_water);
bool is_bush_at(const Creature *walker, TrpVec3 point);

/* Start with `{.step = walkthrough}`. It has finished when its step is DO_END. */
typedef struct Script {
    const Step *step;
    int frames;     /* that the step has taken */
    bool has_acted; /* what remains of the step is to wait for the outcome */
    Controls last;
    Route route;
} Script;

Controls script_controls(Script *script, const Game *game);
bool script_is_stuck(const Script *script);

#endif
