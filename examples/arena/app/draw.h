/* Drawing a match. It changes nothing in the world. */
#ifndef ARENA_DRAW_H
#define ARENA_DRAW_H

#include "paint.h"

void draw_world(Window *window, TrpWorld *world);
void draw_hud(Window *window, TrpWorld *world, bool is_solo);

#endif
