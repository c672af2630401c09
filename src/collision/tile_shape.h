/* What a tile shape keeps: each tile's colliders. It reads the cells from the layer as it goes, so
 * changing one costs it nothing. */
#ifndef TRP_COLLISION_TILE_SHAPE_H
#define TRP_COLLISION_TILE_SHAPE_H

#include "assets/tile_cells.h"
#include "assets/tile_grid.h"
#include "collision/chain.h"

typedef struct TrpTileColliders {
    uint32_t gid, count;
    const TrpChain **chains; /* relative to the middle of its picture, which flips leave in place */
    /* From a cell's middle to that of the picture, as it is and when flipped diagonally. */
    double middles[2][2];
} TrpTileColliders;

typedef struct TrpTileData {
    TrpTiledTileLayerRef layer;
    TrpTiledMapRef map;
    uint32_t map_revision, layer_revision;
    TrpTileGrid grid;
    bool is_hexagonal;
    const TrpChain *whole_cell; /* from its middle; NULL unless the shape is `solid` */
    TrpTileColliders *tiles;    /* those that have any, by gid */
    uint32_t count;
    /* How far any collider reaches from its cell's place in the grid, in columns and rows. */
    double low[2], high[2];
} TrpTileData;

/* Where a tile's colliders lie, from the middle of its cell. `bits` holds its flips. */
TrpPose trp_tile_pose(const TrpTileData *data, const TrpTileColliders *tile, uint32_t bits);

/* Two operations of the kind. (tile_search.c) */
TrpSolid trp_tiles_solid(const TrpShape *shape, const TrpMatrix *place, const void *memory);
void trp_tiles_parts(const TrpShape *shape, const TrpMatrix *place, const void *memory,
                     TrpProbe *probe);

#endif
