/* Where a map's cells are, in one form for all orientations. */
#ifndef TRP_ASSETS_TILE_GRID_H
#define TRP_ASSETS_TILE_GRID_H

#include <troupe/tiled.h>

/* Each pair is an (x, z) in the layer's space. */
typedef struct TrpTileGrid {
    double origin[2];    /* the middle of cell (0, 0) */
    double steps[2][2];  /* to the next column, and to the next row */
    double shifts[2][2]; /* of odd columns, and of odd rows, on a staggered map */
    /* Gives a vector in columns and rows. It is zero if the cells have no area. */
    double inverse[2][2];
    double anchor[2];   /* from a cell's middle to the bottom left corner of its tile's picture */
    TrpVec2 corners[6]; /* from a cell's middle, in order */
    uint32_t corner_count;
} TrpTileGrid;

TrpTileGrid trp_tile_grid(const TrpTiledMap *map);

TRP_INLINE void trp_grid_center(const TrpTileGrid *grid, int32_t x, int32_t y, double center[2]) {
    for (int i = 0; i < 2; i++) {
        center[i] = grid->origin[i] + x * grid->steps[0][i] + y * grid->steps[1][i] +
                    (x % 2 ? grid->shifts[0][i] : 0) + (y % 2 ? grid->shifts[1][i] : 0);
    }
}

#endif
