/* A running game: its world, its save slots and its fixed step. It needs no window. */
#ifndef RPG_GAME_H
#define RPG_GAME_H

#include "../classes/player.h"

enum { STEPS_A_SECOND = 60 };

typedef enum Button {
    BUTTON_ATTACK,
    BUTTON_FIRE,
    BUTTON_DASH,
    BUTTON_DRINK,
    BUTTON_USE,
    BUTTON_BAG,
    BUTTON_MENU,
    BUTTON_COUNT
} Button;

/* What a person or the script holds down during one step. */
typedef struct Controls {
    TrpVec3 move;
    bool held[BUTTON_COUNT];
} Controls;

typedef struct Game {
    TrpRegistry *registry;
    TrpWorld *world;
    const char *save_folder, *save_name; /* the first slot is FOLDER/NAME-1.save */
    TrpSaveLabel slots[SAVE_SLOTS];      /* one with no title is empty */
    bool has_quit;
} Game;

extern const TrpWorldOptions world_options;

/* Starts at the title. The registry has the game's classes, and its pack or its project. */
bool game_start(Game *game, TrpRegistry *registry, const char *save_folder, const char *save_name);
void game_step(Game *game, const Controls *controls);
void game_stop(Game *game);

#endif
