#include "art.h"

#include <stdlib.h>
#include <string.h>

/* A capital is the darker of a pair. */
Color ink_color(char ink) {
    static const Color palette[128] = {
        ['K'] = {20, 16, 32},    ['k'] = {44, 40, 62},    ['w'] = {250, 246, 236},
        ['W'] = {200, 204, 212}, ['a'] = {142, 146, 164}, ['A'] = {92, 94, 118},
        ['r'] = {226, 66, 66},   ['R'] = {150, 44, 58},   ['o'] = {246, 140, 48},
        ['O'] = {190, 88, 56},   ['y'] = {255, 226, 96},  ['Y'] = {214, 164, 58},
        ['g'] = {98, 164, 78},   ['G'] = {70, 132, 70},   ['l'] = {156, 214, 92},
        ['L'] = {36, 88, 60},    ['b'] = {70, 132, 214},  ['B'] = {46, 82, 160},
        ['c'] = {150, 222, 244}, ['p'] = {176, 110, 220}, ['P'] = {98, 58, 142},
        ['n'] = {156, 104, 62},  ['N'] = {98, 62, 46},    ['s'] = {248, 200, 158},
        ['d'] = {208, 176, 122}, ['D'] = {180, 146, 98},  ['f'] = {74, 72, 96},
        ['F'] = {62, 60, 84},
    };
    return palette[ink & 127];
}

static char swapped(char ink, const char *swaps) {
    for (; swaps && *swaps; swaps += 2) {
        if (swaps[0] == ink) {
            return swaps[1];
        }
    }
    return ink;
}

static bool is_inked(const Picture *picture, int x, int y) {
    return x >= 0 && y >= 0 && x < PICTURE_SIZE && y < PICTURE_SIZE && picture->inks[y][x];
}

static Picture outlined(const Picture *plain) {
    Picture picture = *plain;
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int x = 0; x < PICTURE_SIZE; x++) {
            if (!plain->inks[y][x] && (is_inked(plain, x - 1, y) || is_inked(plain, x + 1, y) ||
                                       is_inked(plain, x, y - 1) || is_inked(plain, x, y + 1))) {
                picture.inks[y][x] = 'K';
            }
        }
    }
    return picture;
}

Picture picture_of(const Drawing *drawing) {
    Picture plain = {0};
    bool is_mirrored = drawing->width < 0;
    int width = abs(drawing->width), height = (int)strlen(drawing->rows) / width;
    int left = PICTURE_SIZE / 2 - (is_mirrored ? width : width / 2);
    for (int y = 0; y < height; y++) {
        char *row = plain.inks[y + (PICTURE_SIZE - height) / 2];
        for (int x = 0; x < width; x++) {
            char ink = swapped(drawing->rows[y * width + x], drawing->swaps);
            row[left + x] = ink == '.' ? 0 : ink;
            if (is_mirrored) {
                row[PICTURE_SIZE - 1 - left - x] = row[left + x];
            }
        }
    }
    return outlined(&plain);
}

static const Drawing *find_in(const Drawing *drawing, const char *name) {
    while (drawing->name && strcmp(drawing->name, name) != 0) {
        drawing++;
    }
    return drawing->name ? drawing : NULL;
}

static const Drawing *find(const char *name) {
    const Drawing *drawing = find_in(creatures, name);
    return drawing ? drawing : find_in(things, name);
}

bool picture_exists(const char *name) {
    return find(name) != NULL;
}

Picture picture_named(const char *name) {
    const Drawing *drawing = find(name);
    return drawing ? picture_of(drawing) : (Picture){0};
}
