/* The window, its input and its triangles. window.c holds every call to SDL. */
#ifndef ARENA_WINDOW_H
#define ARENA_WINDOW_H

#include "classes/player.h"

typedef struct Window Window;

typedef enum Command {
    COMMAND_NONE,
    COMMAND_QUIT,
    COMMAND_RESTART,
    COMMAND_SAVE,
    COMMAND_LOAD
} Command;

typedef struct Color {
    TrpVec3 rgb;
    float opacity;
} Color;

typedef struct Corner {
    TrpVec2 at;
    Color color;
} Corner;

/* NULL if there is no display. */
Window *window_open(const char *title, int width, int height);
void window_close(Window *window);

/* Brings `controls` and `cursor` up to date, and gives the next command. It sets buttons, but never
 * clears them. */
Command window_poll(Controls *controls, TrpVec2 *cursor);
double window_seconds(void);

void window_triangle(Window *window, Corner a, Corner b, Corner c);
/* Shows what was drawn, and starts an empty frame. */
void window_show(Window *window);

#endif
