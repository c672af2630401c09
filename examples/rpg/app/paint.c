#include "view.h"

#include <stdlib.h>
#include <string.h>

View *view_create(void) {
    View *view = calloc(1, sizeof *view);
    for (int id = 0; view && id < TILE_COUNT; id++) {
        view->tiles[id] = tile_picture(id);
    }
    return view;
}

static bool is_in_view(int x, int y) {
    return x >= 0 && y >= 0 && x < VIEW_WIDTH && y < VIEW_HEIGHT;
}

static uint8_t blend(uint8_t under, uint8_t over, float opacity) {
    return (uint8_t)(under + (over - under) * opacity);
}

void paint_box(View *view, Box box, Color color, float opacity) {
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            if (is_in_view(x, y)) {
                Color *pixel = &view->pixels[y][x];
                *pixel = (Color){blend(pixel->red, color.red, opacity),
                                 blend(pixel->green, color.green, opacity),
                                 blend(pixel->blue, color.blue, opacity)};
            }
        }
    }
}

void paint_picture(View *view, const Picture *picture, int left, int top) {
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int x = 0; x < PICTURE_SIZE; x++) {
            if (picture->inks[y][x] && is_in_view(left + x, top + y)) {
                view->pixels[top + y][left + x] = ink_color(picture->inks[y][x]);
            }
        }
    }
}

void paint_placed(View *view, const Picture *picture, const TrpMatrix *place, char ink) {
    TrpMatrix inverse;
    if (!trp_matrix_invert(place, &inverse)) {
        return;
    }
    int reach = (int)(trp_vec3_length(place->x) * PICTURE_SIZE * 0.75f);
    for (int y = (int)place->origin.z - reach; y < (int)place->origin.z + reach; y++) {
        for (int x = (int)place->origin.x - reach; x < (int)place->origin.x + reach; x++) {
            TrpVec3 from = trp_matrix_point(&inverse, trp_vec3(x + 0.5f, 0, y + 0.5f));
            int column = (int)floorf(from.x) + PICTURE_SIZE / 2;
            int row = (int)floorf(from.z) + PICTURE_SIZE / 2;
            if (column >= 0 && row >= 0 && column < PICTURE_SIZE && row < PICTURE_SIZE &&
                picture->inks[row][column] && is_in_view(x, y)) {
                view->pixels[y][x] = ink_color(
                    ink && picture->inks[row][column] != 'K' ? ink : picture->inks[row][column]);
            }
        }
    }
}

static int text_width(const char *text, size_t length) {
    int width = 0;
    for (size_t i = 0; i < length; i++) {
        width += (int)strcspn(glyph_rows(text[i]), " ") + 1;
    }
    return width;
}

static void paint_letters(View *view, int x, int y, int size, Color color, const char *text,
                          size_t length) {
    for (size_t i = 0; i < length; i++) {
        const char *rows = glyph_rows(text[i]);
        int width = text_width(&text[i], 1);
        for (int at = 0; rows[at]; at++) {
            if (rows[at] == '#') {
                Box dot = {x + at % width * size, y + at / width * size, size, size};
                paint_box(view, (Box){dot.x + 1, dot.y + 1, size, size}, ink_color('K'), 1);
                paint_box(view, dot, color, 1);
            }
        }
        x += width * size;
    }
}

void paint_text(View *view, int x, int y, TextStyle style, const char *text) {
    int size = style.size ? style.size : 1;
    x -= text_width(text, strlen(text)) * size * (int)style.alignment / RIGHT;
    paint_letters(view, x, y, size, style.color, text, strlen(text));
}

void paint_paragraph(View *view, Box box, Color color, const char *text) {
    for (int x = 0, y = 0; *text;) {
        size_t length = strcspn(text, " ");
        if (x > 0 && x + text_width(text, length) > box.width) {
            x = 0;
            y += LINE_HEIGHT;
        }
        length += text[length] == ' ';
        paint_letters(view, box.x + x, box.y + y, 1, color, text, length);
        x += text_width(text, length);
        text += length;
    }
}
