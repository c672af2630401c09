/* A small game in C for graphs to use, and a world that records what they print. */
#ifndef TESTS_GRAPH_GAME_H
#define TESTS_GRAPH_GAME_H

#include "support/scratch.h"

#include <troupe/troupe.h>

#define Highlightable_FUNCTIONS (void, highlight, (bool, on))
TRP_INTERFACE(Highlightable);

typedef enum Mood { CALM, ANGRY } Mood;

typedef struct Stats {
    int armor;
    TrpString motto;
} Stats;

TRP_EVENT(Died, (TrpActorRef, victim));

TRP_CLASS(Fighter, TrpActor);
#define Fighter_FUNCTIONS (float, hurt, (float, amount)), (TrpString, title)
TRP_OVERRIDABLE(Fighter);
struct Fighter {
    TRP_EXTENDS(Fighter, TrpActor);
    float health, health_at_start, x;
    int counter, changes, slots[3];
    uint8_t level;
    double wealth;
    Mood mood;
    TrpString nick;
    Stats stats;
    TrpMeshRef body;
    Died on_died;
};

typedef struct Game {
    Probe own, *probe;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpBuffer output; /* each printed line, after its frame's number */
} Game;

enum { GAME_STEPS = 400000 };

/* `probe` and `log` may be NULL; the probe then takes the diagnostics. False if it failed an
 * allocation; close the game either way. */
bool game_open(Game *game, Probe *probe, const TrpLog *log);
/* Also checks that nothing was leaked. */
void game_close(Game *game);
/* Declares one prefab, and spawns it. NULL after an error. */
TrpActor *game_spawn(Game *game, const char *prefab);
/* Replaces the world with that of a save. */
bool game_load(Game *game, const TrpBuffer *save);
TrpDocument *game_parse(Game *game, const char *text);
void game_tick(Game *game, int frames, float dt);

/* For writing prefabs. */
/* clang-format off */
#define MAIN(content) "<prefab name='Main'>" content "</prefab>"
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"
#define SET(name, value) "<set name='" name "' value='" value "'/>"
#define EVENT(id, name) "<node id='" id "' type='event' name='" name "'/>"
#define SAY(id, from, text) \
    "<node id='" id "' type='print'>" SET("text", text) "</node>" WIRE(from, id ".exec")
#define NODE(id, type, content) "<node id='" id "' type='" type "'>" content "</node>"
#define NAMED(id, type, name, content) \
    "<node id='" id "' type='" type "' name='" name "'>" content "</node>"
/* clang-format on */

#endif
