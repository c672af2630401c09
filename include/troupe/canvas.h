/* How an actor or a component of the game looks in the editor's viewport:
 *
 *     static void lamp_draw(const Lamp *self, TrpCanvas *canvas) {
 *         trp_draw(canvas, &(TrpFigure){.form = TRP_FIGURE_GLOW,
 *                                       .half_size = {self->reach, 0, self->reach},
 *                                       .color = self->color});
 *     }
 *
 *     TRP_DEFINE(Lamp, .draw = lamp_draw, ...);
 *
 * Only the editor calls `draw`, a base class's first, as often as it likes. It also does so for the
 * objects of a file that is being edited, which have not started. So a hook changes nothing, and
 * reads only its own actor, the actors above it and what its properties refer to. */
#ifndef TROUPE_CANVAS_H
#define TROUPE_CANVAS_H

#include <troupe/math.h>

TRP_BEGIN_C

typedef enum TrpFigureForm {
    /* Flat, in the figure's X and Z. Seen from above, X goes to the right and Z down. */
    TRP_FIGURE_RECTANGLE,
    TRP_FIGURE_DISC,
    TRP_FIGURE_DIAMOND,
    TRP_FIGURE_TRIANGLE, /* it points along +X */
    TRP_FIGURE_RING,
    TRP_FIGURE_GLOW,  /* a disc that fades towards its rim */
    TRP_FIGURE_IMAGE, /* the file `text`, which `color` tints unless it is black */
    /* Solid and lit. */
    TRP_FIGURE_BOX,
    TRP_FIGURE_SPHERE,
    TRP_FIGURE_CYLINDER, /* along Y */
    /* These take no size. */
    TRP_FIGURE_LINE, /* through `points` */
    TRP_FIGURE_TEXT  /* `text`, upright and of one size on the screen */
} TrpFigureForm;

typedef struct TrpFigure {
    TrpFigureForm form;
    TrpVec3 center, half_size; /* in the actor's space */
    TrpQuat rotation;          /* about the center; zero is none */
    TrpVec3 color;             /* red, green and blue from 0 to 1, as the screen shows them */
    float transparency;        /* from 0 to 1 */
    /* A flat figure covers tiles, those of lower layers, and its actor's earlier ones. */
    int16_t layer;
    const char *text;      /* an image's path starts from the project's folder */
    const TrpVec3 *points; /* from the center */
    size_t point_count;
    /* The part of an image to show, in pixels from its top left corner. With no size, all of it. */
    TrpVec2 crop_start, crop_size;
} TrpFigure;

typedef struct TrpCanvas {
    void (*add_)(struct TrpCanvas *canvas, const TrpFigure *figure);
} TrpCanvas;

/* Copies all that it needs. */
TRP_INLINE void trp_draw(TrpCanvas *canvas, const TrpFigure *figure) {
    canvas->add_(canvas, figure);
}

TRP_END_C

#endif
