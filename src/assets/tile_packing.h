/* How a tile layer's cells are packed. They are text, which spawning borrows and never copies.
 *
 * A chunk is a square of cells, row by row; its x and y count chunks. Chunks are sorted by y and
 * then x, and an empty one is left out. A cell is a number in base 64, low digit first: 0 for no
 * tile, else one more than an index into the palette. The last cell fills the rest of the chunk. */
#ifndef TRP_ASSETS_TILE_PACKING_H
#define TRP_ASSETS_TILE_PACKING_H

#include <troupe/tiled.h>

enum { TRP_CHUNK_SIDE = 32, TRP_CHUNK_CELLS = TRP_CHUNK_SIDE * TRP_CHUNK_SIDE, TRP_DIGIT_BITS = 6 };
enum { TRP_ZERO_DIGIT = '?' }; /* the 64 characters from here on need no escape in XML */
enum { TRP_GID_MASK = 0x0FFFFFFF };

TRP_INLINE uint32_t trp_cell_digits(uint32_t palette_count) {
    return palette_count < 1 << TRP_DIGIT_BITS       ? 1
           : palette_count < 1 << 2 * TRP_DIGIT_BITS ? 2
                                                     : 3;
}

TRP_INLINE uint32_t trp_place_in_chunk(int32_t cell) {
    return (uint32_t)cell % TRP_CHUNK_SIDE;
}

TRP_INLINE int32_t trp_chunk_of(int32_t cell) {
    return (cell - (int32_t)trp_place_in_chunk(cell)) / TRP_CHUNK_SIDE;
}

TRP_INLINE uint32_t trp_cell_index(int32_t x, int32_t y) {
    return trp_place_in_chunk(y) * TRP_CHUNK_SIDE + trp_place_in_chunk(x);
}

/* Chunks are in the order of their keys. */
TRP_INLINE uint64_t trp_chunk_key(int32_t x, int32_t y) {
    return (uint64_t)((uint32_t)y ^ 1u << 31) << 32 | ((uint32_t)x ^ 1u << 31);
}

/* The number in one of a chunk's cells. Files can be edited, so it may be past the palette. */
TRP_INLINE uint32_t trp_cell_read(const char *text, uint32_t length, uint32_t digits,
                                  uint32_t index) {
    if (digits == 1 && index < length) { /* the usual case */
        return (uint32_t)(text[index] - TRP_ZERO_DIGIT);
    }
    if (length < digits) {
        return 0;
    }
    uint32_t at = index * digits, last = length - digits, number = 0;
    const char *cell = text + (at < last ? at : last);
    for (uint32_t i = 0; i < digits; i++) {
        number |= (uint32_t)(cell[i] - TRP_ZERO_DIGIT) << i * TRP_DIGIT_BITS;
    }
    return number;
}

enum { TRP_CHUNK_TEXT_SIZE = 3 * TRP_CHUNK_CELLS + 1 };

TRP_INLINE void trp_cells_write(char text[TRP_CHUNK_TEXT_SIZE],
                                const uint32_t numbers[TRP_CHUNK_CELLS], uint32_t digits) {
    size_t count = TRP_CHUNK_CELLS;
    while (count > 1 && numbers[count - 2] == numbers[count - 1]) {
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t digit = 0; digit < digits; digit++) {
            *text++ = (char)(TRP_ZERO_DIGIT +
                             (numbers[i] >> digit * TRP_DIGIT_BITS) % (1 << TRP_DIGIT_BITS));
        }
    }
    *text = '\0';
}

/* From Tiled's own form, which the palette holds: a gid under four flags. */
TRP_INLINE TrpTiledTile trp_tile_unpack(uint32_t bits) {
    return (TrpTiledTile){bits & TRP_GID_MASK, bits >> 31 & 1, bits >> 30 & 1, bits >> 29 & 1,
                          bits >> 28 & 1};
}

TRP_INLINE uint32_t trp_tile_pack(TrpTiledTile tile) {
    uint32_t flags = (uint32_t)(tile.flip_horizontal << 3 | tile.flip_vertical << 2 |
                                tile.flip_diagonal << 1 | tile.turn_120);
    return tile.gid ? flags << 28 | (tile.gid & TRP_GID_MASK) : 0;
}

#endif
