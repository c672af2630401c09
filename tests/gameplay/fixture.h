/* A world with a pawn's usual features, and a journal of what their handlers and listeners did. */
#ifndef TESTS_GAMEPLAY_FIXTURE_H
#define TESTS_GAMEPLAY_FIXTURE_H

#include "support/support.h"

#include <troupe/troupe.h>

/* Waits for its `input`, and then for PawnExtension. */
TRP_CLASS(Hero, TrpComponent);
struct Hero {
    TRP_EXTENDS(Hero, TrpComponent);
    TrpString input;
};

/* Waits for PawnExtension. */
TRP_CLASS(Health, TrpComponent);
struct Health {
    TRP_EXTENDS(Health, TrpComponent);
};

/* Waits while it is `blinded`, and then for Hero. */
TRP_CLASS(Camera, TrpComponent);
struct Camera {
    TRP_EXTENDS(Camera, TrpComponent);
    bool blinded;
};

/* Has a PawnExtension from C. */
TRP_CLASS(Knight, TrpCharacter);
struct Knight {
    TRP_EXTENDS(Knight, TrpCharacter);
    TrpPawnExtensionRef extension;
};

/* Its functions are `hear` for init states and `extend` for actors. */
TRP_CLASS(Ear, TrpActor);
struct Ear {
    TRP_EXTENDS(Ear, TrpActor);
};

/* A callback, as the journal has it: "Hero>2" is Hero's handler for the second state, "a:Hero=2"
 * is the Ear called a hearing of that, and "a+b" and "a-b" are its hearing of the actor b. */
typedef struct Call {
    const char *text;
    TrpObject *self;
    TrpActor *actor;
} Call;

typedef struct Game {
    Probe own_probe, *probe;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpBuffer journal;
    void (*on_call)(struct Game *game, Call call); /* after it is written down; may be NULL */
    void *user;
} Game;

/* False if memory runs out. `probe` may be NULL. Stop the game either way. */
bool game_try_start(Game *game, Probe *probe);
void game_start(Game *game);
/* Replaces `game->world` by a new one with an empty scene. */
bool game_add_world(Game *game);
/* Checks that nothing leaked and, for a game with its own probe, that nothing was reported. */
void game_stop(Game *game);
void game_write(TrpObject *self, TrpActor *actor, const char *format, ...) TRP_PRINTF(3);

/* Compares the journal, and empties it. */
#define assert_journal(game, expected) \
    (assert_string_equal(trp_buffer_text(&(game)->journal), expected), \
     trp_buffer_truncate(&(game)->journal, 0))
/* Checks that `code` was reported, and forgets all that was. */
#define assert_refused(game, code) \
    (assert_reported((game)->probe, code), probe_clear((game)->probe))

#define spawn(T, game, parent) trp_spawn((game)->world, trp_class(T, (game)->world), parent)
/* States are numbered from 1, and 0 is none. */
TrpTag state_tag(const Game *game, int number);
#define state_of(actor, feature) \
    state_number(trp_registry(actor), trp_feature_state(actor, feature))
int state_number(const TrpRegistry *registry, TrpTag state);
Ear *spawn_ear(Game *game, const char *name);
void give_data(TrpPawn *pawn);
TrpPlayerController *give_controller(TrpPawn *pawn);
/* A Knight with a Hero that has its input. It lacks pawn data and a controller. */
TrpPawn *spawn_hero(Game *game);
TrpPawn *spawn_ready_hero(Game *game);
void tick(Game *game);

#endif
