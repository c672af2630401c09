/* The player's controller, which a person or a script steers. */
#ifndef ARENA_PLAYER_H
#define ARENA_PLAYER_H

#include "enemy.h"

typedef struct Input {
    TrpVec3 walk;
    TrpVec2 cursor; /* on the screen */
    bool shoot;
    uint32_t spell;
} Input;

TRP_CLASS(Player, TrpPlayerController);
struct Player {
    TRP_EXTENDS(Player, TrpPlayerController);
    bool human; /* the window sets `input`; otherwise script_input does */
    Input input;
    TrpVec3 aim;
    HighlightableRef hovered;
};

/* It depends on the world alone, so a match plays on in the same way from a save or a snapshot. */
Input script_input(TrpPawn *pawn);

#endif
