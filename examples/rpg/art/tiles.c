/* Each tile is a function from a pixel's place to its ink. */
#include "art.h"

#include <stdlib.h>

/* From 0 to 99, and always the same for a place. */
static int grain(int x, int y) {
    uint32_t mixed = (uint32_t)(x + 31) * 2654435761u ^ (uint32_t)(y + 17) * 2246822519u;
    return (int)((mixed ^ mixed >> 15) * 668265263u >> 16) % 100;
}

static int distance_squared(int x, int y, int from_x, int from_y) {
    int across = 2 * (x - from_x) + 1, down = 2 * (y - from_y) + 1;
    return (across * across + down * down) / 4;
}

static char grass(int x, int y) {
    return grain(x, y / 2) < 3 ? 'G' : 'g';
}

static char tufts(int x, int y) {
    return grain(x + 40, y / 2) < 7 ? 'G' : grain(x + 40, (y + 1) / 2) < 7 ? 'l' : 'g';
}

static char flowers(int x, int y) {
    int white = abs(x - 4) + abs(y - 4), red = abs(x - 11) + abs(y - 10);
    return !white || !red ? 'y' : white == 1 ? 'w' : red == 1 ? 'r' : grass(x, y);
}

static char path(int x, int y) {
    return grain(x / 2, y) < 8 ? 'D' : 'd';
}

static char water(int x, int y) {
    return y % 8 == 2 && (x + y) % 16 < 4 ? 'c' : grain(x / 3, y) < 10 ? 'B' : 'b';
}

static char water_later(int x, int y) {
    return water((x + 2) % PICTURE_SIZE, y);
}

static char bank(int x, int y) {
    int depth = y + (grain(x / 2, 0) < 40);
    return depth < 4 ? 'N' : depth < 6 ? 'B' : water(x, y);
}

static char bridge(int x, int y) {
    return x % 4 == 3 || (x % 4 == 1 && y % 8 == 2) ? 'N' : 'n';
}

/* A ball that is lit from the top left, in three inks from light to dark and an outline. */
static char ball(int x, int y, int middle, int size, const char *inks) {
    int distance = distance_squared(x, y, 8, middle) + grain(x, y) / 14;
    int shade = distance_squared(x, y, 6, middle - 3) + grain(x / 2, y / 2) / 4;
    if (distance > size) {
        return distance > size + 13 ? 0 : inks[3];
    }
    return inks[shade < size / 2 ? 0 : shade < size + 12 ? 1 : 2];
}

static char tree(int x, int y) {
    char crown = ball(x, y, 6, 48, "gGLK");
    return crown ? crown : x > 5 && x < 10 && y > 8 ? "NnNK"[x - 6] : 0;
}

static char pine(int x, int y) {
    int half_width = y / 3 + y % 5 + 1, out = abs(2 * x - 15) / 2;
    if (y > 13) {
        return out < 2 ? 'N' : 0;
    }
    return out > half_width ? 0 : out == half_width ? 'K' : x < 8 && y % 5 < 4 ? 'G' : 'L';
}

static char bush(int x, int y) {
    char leaf = ball(x, y, 9, 36, "llgL");
    return leaf == 'l' && grain(x, y + 9) < 9 ? 'r' : leaf;
}

static char rock(int x, int y) {
    return ball(x, y, 9, 38, "WaAK");
}

static char fence(int x, int y) {
    if (x % 8 > 2 && x % 8 < 6 && y > 2 && y < 15) {
        return x % 8 == 5 || y == 14 ? 'N' : 'n';
    }
    return y == 6 || y == 10 ? 'n' : y == 7 || y == 11 ? 'N' : 0;
}

/* Courses of bricks, in the inks of a top edge, a face and a joint. */
static char bricks(int x, int y, int width, const char *inks) {
    bool is_joint = y % 4 == 3 || (x + y / 4 * width / 2) % width == 0;
    return inks[is_joint ? 2 : y % 4 == 0 ? 0 : 1];
}

static char roof(int x, int y) {
    return bricks(x, y, 4, "OOR");
}

static char plaster(int x, int y) {
    return y < 2 || x == 0 ? 'N' : y > 12 ? bricks(x, y - 1, 4, "aaA") : y == 2 ? 'D' : 's';
}

static char window(int x, int y) {
    if (x < 4 || x > 12 || y < 4 || y > 10) {
        return plaster(x, y);
    }
    return x % 4 == 0 || y % 3 == 1 ? 'N' : 'y';
}

static char house_door(int x, int y) {
    if (x < 3 || x > 13 || y < 3) {
        return plaster(x, y);
    }
    return x == 11 && y == 10 ? 'y' : x % 5 == 3 || y == 3 ? 'N' : 'n';
}

static char flagstone(int x, int y) {
    return x == 0 || y == 0 ? 'k' : x == 15 || y == 15 || grain(x, y) < 6 ? 'F' : 'f';
}

static char cracked(int x, int y) {
    return x + grain(0, y / 2) / 40 == 12 - y / 2 && y < 12 ? 'k' : flagstone(x, y);
}

static char wall_face(int x, int y) {
    return y > 13 ? 'k' : bricks(x, y, 8, "aAk");
}

static char wall_top(int x, int y) {
    return grain(x / 2, y / 2) < 10 ? 'k' : 'K';
}

static char stairs(int x, int y) {
    return x < 2 || x > 13 ? 'A' : y % 4 == 3 ? 'K' : "kfAa"[y / 4];
}

static char carpet(int x, int y) {
    return abs(x - 8) + abs(y - 8) == 5 ? 'O' : 'R';
}

static char stump(int x, int y) {
    return distance_squared(x, y, 8, 11) < 12 && grain(x, y) < 55 ? 'L' : grass(x, y);
}

Picture tile_picture(int id) {
    static char (*const tiles[TILE_COUNT])(int x, int y) = {
        grass,      tufts,     flowers, path,      water,    water_later, bank,    bridge,
        tree,       pine,      bush,    rock,      fence,    roof,        plaster, window,
        house_door, flagstone, cracked, wall_face, wall_top, stairs,      carpet,  stump};
    Picture picture;
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int x = 0; x < PICTURE_SIZE; x++) {
            picture.inks[y][x] = tiles[id](x, y);
        }
    }
    return picture;
}
