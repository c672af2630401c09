#include "paint.h"

enum { MOST_CORNERS = 40 };

/* A convex outline. Adding a `way_out` to each point moves every edge out by one. */
typedef struct Outline {
    TrpVec2 points[MOST_CORNERS], ways_out[MOST_CORNERS];
    int count;
} Outline;

static TrpVec2 unit_corner(Form form, int index, int count) {
    static const TrpVec2 box[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    static const TrpVec2 spike[] = {{1, 0}, {-1, 1}, {-1, -1}};
    float angle = 6.2831853f * (float)index / (float)count;
    return form == FORM_BOX     ? box[index]
           : form == FORM_SPIKE ? spike[index]
                                : (TrpVec2){cosf(angle), sinf(angle)};
}

static TrpVec3 edge_normal(const Outline *outline, int index) {
    TrpVec2 from = outline->points[index % outline->count];
    TrpVec2 to = outline->points[(index + 1) % outline->count];
    return trp_vec3_normalize(trp_vec3(to.y - from.y, from.x - to.x, 0));
}

static Outline outline_of(Figure figure) {
    Outline outline = {.count = figure.size.x > 12 ? MOST_CORNERS : MOST_CORNERS / 2};
    if (figure.form == FORM_BOX || figure.form == FORM_DIAMOND || figure.form == FORM_SPIKE) {
        outline.count = figure.form == FORM_SPIKE ? 3 : 4;
    }
    float cosine = cosf(figure.radians), sine = sinf(figure.radians);
    for (int i = 0; i < outline.count; i++) {
        TrpVec2 corner = unit_corner(figure.form, i, outline.count);
        float x = corner.x * figure.size.x, y = corner.y * figure.size.y;
        outline.points[i] = (TrpVec2){figure.centre.x + x * cosine - y * sine,
                                      figure.centre.y + x * sine + y * cosine};
    }
    for (int i = 0; i < outline.count; i++) {
        TrpVec3 before = edge_normal(&outline, i + outline.count - 1);
        TrpVec3 after = edge_normal(&outline, i);
        float sharpness = fmaxf(1 + trp_vec3_dot(before, after), 0.25f);
        outline.ways_out[i] =
            (TrpVec2){(before.x + after.x) / sharpness, (before.y + after.y) / sharpness};
    }
    return outline;
}

static Corner corner_at(const Outline *outline, int index, float margin, Color color) {
    TrpVec2 point = outline->points[index % outline->count];
    TrpVec2 way = outline->ways_out[index % outline->count];
    return (Corner){{point.x + way.x * margin, point.y + way.y * margin}, color};
}

static void paint_quad(Window *window, Corner a, Corner b, Corner c, Corner d) {
    window_triangle(window, a, b, c);
    window_triangle(window, a, c, d);
}

static void paint_band(Window *window, const Outline *outline, float from, Color inner, float to,
                       Color outer) {
    for (int i = 0; i < outline->count; i++) {
        paint_quad(window, corner_at(outline, i, from, inner), corner_at(outline, i, to, outer),
                   corner_at(outline, i + 1, to, outer), corner_at(outline, i + 1, from, inner));
    }
}

static void paint_fan(Window *window, const Outline *outline, Corner centre, float margin,
                      Color rim) {
    for (int i = 0; i < outline->count; i++) {
        window_triangle(window, centre, corner_at(outline, i, margin, rim),
                        corner_at(outline, i + 1, margin, rim));
    }
}

void paint_figure(Window *window, Figure figure, float margin, Color color) {
    const float softness = 1.2f, ring_width = 2;
    Outline outline = outline_of(figure);
    Color clear = {color.rgb, 0};
    Corner centre = {figure.centre, color};
    float edge = margin - softness / 2;
    if (figure.form == FORM_GLOW) {
        Color faint = {color.rgb, color.opacity / 4};
        paint_fan(window, &outline, centre, -figure.size.x / 2, faint);
        paint_band(window, &outline, -figure.size.x / 2, faint, 0, clear);
        return;
    }
    if (figure.form == FORM_RING) {
        paint_band(window, &outline, edge - ring_width - softness, clear, edge - ring_width, color);
        paint_band(window, &outline, edge - ring_width, color, edge, color);
    } else {
        paint_fan(window, &outline, centre, edge, color);
    }
    paint_band(window, &outline, edge, color, edge + softness, clear);
}

void paint_rectangle(Window *window, float left, float top, float width, float height,
                     Color color) {
    float right = left + width, bottom = top + height;
    paint_quad(window, (Corner){{left, top}, color}, (Corner){{right, top}, color},
               (Corner){{right, bottom}, color}, (Corner){{left, bottom}, color});
}
