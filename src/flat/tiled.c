/* The tiles and properties of imported Tiled maps. */
#include "flat/arguments.h"

void trp_flat_tile_at(TrpWorld *world, TrpHandle layer, int32_t x, int32_t y, TrpTiledTile *tile) {
    GIVE(tile, trp_tile_at(AS(TrpTiledTileLayer, layer), x, y));
}

bool trp_flat_set_tile(TrpWorld *world, TrpHandle layer, int32_t x, int32_t y,
                       const TrpTiledTile *tile) {
    return GIVEN(tile) && trp_set_tile(AS(TrpTiledTileLayer, layer), x, y, *tile);
}

void trp_flat_tile_area(TrpWorld *world, TrpHandle layer, TrpTiledArea *area) {
    GIVE(area, trp_tile_area(AS(TrpTiledTileLayer, layer)));
}

TrpHandle trp_flat_map_of(TrpWorld *world, TrpHandle layer) {
    return trp_flat_handle(trp_map_of(AS(TrpTiledTileLayer, layer)));
}

void trp_flat_cell_center(TrpWorld *world, TrpHandle map, int32_t x, int32_t y, TrpVec3 *center) {
    GIVE(center, trp_cell_center(AS(TrpTiledMap, map), x, y));
}

void trp_flat_cell_at(TrpWorld *world, TrpHandle map, const TrpVec3 *point, TrpTiledCell *cell) {
    GIVE(cell, GIVEN(point) ? trp_cell_at(AS(TrpTiledMap, map), *point) : (TrpTiledCell){0});
}

const void *trp_flat_custom_property(TrpWorld *world, TrpHandle actor, const char *name) {
    return trp_custom_property_(ACTOR(actor), name);
}

const void *trp_flat_tileset_of(TrpWorld *world, TrpHandle map, uint32_t gid) {
    return trp_tileset_of(AS(TrpTiledMap, map), gid);
}

const void *trp_flat_tile_info(TrpWorld *world, TrpHandle map, uint32_t gid) {
    return trp_tile_info(AS(TrpTiledMap, map), gid);
}
