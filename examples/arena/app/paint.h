/* Shapes and text in screen points, made of triangles. */
#ifndef ARENA_PAINT_H
#define ARENA_PAINT_H

#include "window.h"

typedef struct Figure {
    Form form;
    TrpVec2 centre;
    TrpVec2 size;  /* half its length and width */
    float radians; /* clockwise */
} Figure;

/* With soft edges. `margin` makes it larger all round. */
void paint_figure(Window *window, Figure figure, float margin, Color color);
void paint_rectangle(Window *window, float left, float top, float width, float height, Color color);

/* In capitals, seven dots high. `align` is 0 to start at `x`, 0.5 to centre on it, 1 to end there.
 */
void paint_text(Window *window, float x, float top, float align, float dot, Color color,
                const char *text);

#endif
