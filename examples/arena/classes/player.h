/* The player's controller, which a person or a script steers, and the game's input actions. */
#ifndef ARENA_PLAYER_H
#define ARENA_PLAYER_H

#include "enemy.h"

TRP_DECLARE_TAG(Input_Move);
TRP_DECLARE_TAG(Input_Aim);
TRP_DECLARE_TAG(Input_Shoot);
TRP_DECLARE_TAG(Input_Use);
TRP_DECLARE_TAG(Input_Pause);
TRP_DECLARE_TAG(Input_Spell_First);
TRP_DECLARE_TAG(Input_Spell_Second);

TRP_CLASS(Player, TrpPlayerController);
struct Player {
    TRP_EXTENDS(Player, TrpPlayerController);
    bool human; /* script_controls steers until someone else presses a button */
    bool is_scripting;
    HighlightableRef hovered;
};

/* What the window or the script wants for one frame. */
typedef struct Controls {
    TrpVec3 walk, aim;
    bool shoot, use, pause, spells[2];
} Controls;

/* Hands them to the controller as actions. */
void player_send(Player *player, Controls controls);

/* It depends on the world alone, so a match plays on in the same way from a save or a snapshot. */
Controls script_controls(TrpPawn *pawn);

#endif
