/* All the game's art, drawn in code. A pixel is an ink: a letter of the palette, or 0 for none. */
#ifndef RPG_ART_H
#define RPG_ART_H

#include <stdbool.h>
#include <stdint.h>

enum { PICTURE_SIZE = 16, LINE_HEIGHT = 10 };

typedef struct Color {
    uint8_t red, green, blue;
} Color;

typedef struct Picture {
    char inks[PICTURE_SIZE][PICTURE_SIZE];
} Picture;

Color ink_color(char ink);

/* ---- Sprites ---- */

typedef struct Drawing {
    const char *name;
    int width; /* of a row. Below zero, the rows are the left half, and are mirrored. */
    const char *rows;
    const char *swaps; /* pairs of inks: the second is used in place of the first */
} Drawing;

/* Each ends with one that has no name. Add to the end of `things`: levels/things.tsx numbers them.
 */
extern const Drawing creatures[], things[];

/* Centred and outlined. A name that has no drawing gives an empty picture. */
Picture picture_named(const char *name);
bool picture_exists(const char *name);
Picture picture_of(const Drawing *drawing);

/* ---- Tiles, in the order of levels/tiles.tsx ---- */

enum { TILE_COUNT = 24 };
Picture tile_picture(int id);

/* ---- Text ---- */

/* A letter's rows, with a space after each. '#' is a pixel. */
const char *glyph_rows(char letter);

/* Writes the tilesets' pictures for Tiled and the editor: tiles.png, creatures.png, things.png. */
bool write_sheets(const char *folder);

#endif
