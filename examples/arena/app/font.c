/* Text, in a font of five by seven dots. */
#include "paint.h"

#include <ctype.h>
#include <string.h>

enum { COLUMNS = 5, ROWS = 7, ADVANCE = COLUMNS + 1 };

/* Each row's dots are the bits of a number. */
static const unsigned char glyphs[256][ROWS] = {
    ['A'] = {14, 17, 17, 31, 17, 17, 17}, ['B'] = {30, 17, 17, 30, 17, 17, 30},
    ['C'] = {15, 16, 16, 16, 16, 16, 15}, ['D'] = {30, 17, 17, 17, 17, 17, 30},
    ['E'] = {31, 16, 16, 30, 16, 16, 31}, ['F'] = {31, 16, 16, 30, 16, 16, 16},
    ['G'] = {15, 16, 16, 19, 17, 17, 15}, ['H'] = {17, 17, 17, 31, 17, 17, 17},
    ['I'] = {31, 4, 4, 4, 4, 4, 31},      ['J'] = {1, 1, 1, 1, 1, 17, 14},
    ['K'] = {17, 17, 18, 28, 18, 17, 17}, ['L'] = {16, 16, 16, 16, 16, 16, 31},
    ['M'] = {17, 27, 21, 17, 17, 17, 17}, ['N'] = {17, 25, 21, 19, 17, 17, 17},
    ['O'] = {14, 17, 17, 17, 17, 17, 14}, ['P'] = {30, 17, 17, 30, 16, 16, 16},
    ['Q'] = {14, 17, 17, 17, 17, 18, 13}, ['R'] = {30, 17, 17, 30, 17, 17, 17},
    ['S'] = {15, 16, 16, 14, 1, 1, 30},   ['T'] = {31, 4, 4, 4, 4, 4, 4},
    ['U'] = {17, 17, 17, 17, 17, 17, 14}, ['V'] = {17, 17, 17, 17, 10, 10, 4},
    ['W'] = {17, 17, 17, 17, 21, 27, 17}, ['X'] = {17, 17, 10, 4, 10, 17, 17},
    ['Y'] = {17, 17, 10, 4, 4, 4, 4},     ['Z'] = {31, 1, 2, 4, 8, 16, 31},
    ['0'] = {14, 17, 17, 21, 17, 17, 14}, ['1'] = {4, 12, 4, 4, 4, 4, 14},
    ['2'] = {30, 1, 1, 14, 16, 16, 31},   ['3'] = {30, 1, 1, 14, 1, 1, 30},
    ['4'] = {17, 17, 17, 31, 1, 1, 1},    ['5'] = {31, 16, 16, 30, 1, 1, 30},
    ['6'] = {14, 16, 16, 30, 17, 17, 14}, ['7'] = {31, 1, 1, 2, 4, 4, 4},
    ['8'] = {14, 17, 17, 14, 17, 17, 14}, ['9'] = {14, 17, 17, 15, 1, 1, 14},
};

void paint_text(Window *window, float x, float top, float align, float dot, Color color,
                const char *text) {
    float left = roundf(x - align * dot * ((float)strlen(text) * ADVANCE - 1));
    for (; *text; text++) {
        const unsigned char *glyph = glyphs[toupper((unsigned char)*text)];
        for (int row = 0; row < ROWS; row++) {
            for (int column = 0; column < COLUMNS; column++) {
                if (glyph[row] >> (COLUMNS - 1 - column) & 1) {
                    paint_rectangle(window, left + (float)column * dot, top + (float)row * dot, dot,
                                    dot, color);
                }
            }
        }
        left += ADVANCE * dot;
    }
}
