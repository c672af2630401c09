/* The pause menu. It has a scene of its own, so it runs while the level stands still. */
#ifndef ARENA_MENU_H
#define ARENA_MENU_H

#include <troupe/troupe.h>

typedef enum MenuItem { MENU_RESUME, MENU_SLOW_MOTION, MENU_ITEMS } MenuItem;

TRP_CLASS(Menu, TrpActor);
struct Menu {
    TRP_EXTENDS(Menu, TrpActor);
    MenuItem item;
    float seconds;   /* since it opened, for the blinking of the chosen item */
    bool is_leaning; /* the way to walk points up or down, and has moved the choice already */
};

/* For each action that the player hears. It opens the menu, steers it and closes it. */
void menu_hear(TrpWorld *world, const TrpInput *input);

#endif
