/* Draws a game into pixels in memory. Showing them is up to window.c. */
#ifndef RPG_VIEW_H
#define RPG_VIEW_H

#include "../art/art.h"
#include "game.h"

enum { VIEW_WIDTH = 400, VIEW_HEIGHT = 240 };

/* It is large, so allocate it. */
typedef struct View {
    Color pixels[VIEW_HEIGHT][VIEW_WIDTH];
    float light[VIEW_HEIGHT][VIEW_WIDTH];
    Picture tiles[TILE_COUNT];
    int left, top; /* where the view's corner is in the world */
} View;

/* NULL if memory runs out. Free it with `free`. */
View *view_create(void);
void draw_scenery(View *view, TrpWorld *world);
void draw_hud(View *view, const Game *game);

/* ---- Painting, which is clipped to the view ---- */

typedef struct Box {
    int x, y, width, height;
} Box;

typedef enum Alignment { LEFT, CENTER, RIGHT } Alignment;

typedef struct TextStyle {
    Color color;
    Alignment alignment;
    int size; /* of a pixel; 0 means 1 */
} TextStyle;

void paint_box(View *view, Box box, Color color, float opacity);
void paint_picture(View *view, const Picture *picture, int left, int top);
/* Around the origin of `place`, which is in the view's pixels. Unless `ink` is 0, it replaces all
 * but the outline's. */
void paint_placed(View *view, const Picture *picture, const TrpMatrix *place, char ink);
void paint_text(View *view, int x, int y, TextStyle style, const char *text);
/* Breaks lines between words. */
void paint_paragraph(View *view, Box box, Color color, const char *text);

#endif
