/* Reading a layer's cells: those of its file, under the changes that play has made. */
#ifndef TRP_ASSETS_TILE_CELLS_H
#define TRP_ASSETS_TILE_CELLS_H

#include "assets/tile_packing.h"

/* One chunk of a layer. It lasts until the layer changes. */
typedef struct TrpChunkView {
    const TrpTiledTileLayer *layer;
    const char *text;
    uint32_t length, digits;
    const TrpTiledChanges *changes; /* NULL if it has none */
} TrpChunkView;

/* `x` and `y` count chunks. */
TrpChunkView trp_chunk_view(const TrpTiledTileLayer *layer, int32_t x, int32_t y);
/* Gives the changed cell's tile, or `unchanged`. */
uint32_t trp_changed_tile(const TrpChunkView *view, uint32_t index, uint32_t unchanged);

/* The tile at a trp_cell_index, in the form that trp_tile_unpack takes. Files can be edited,
 * so nothing here trusts the text's length or its digits. */
TRP_INLINE uint32_t trp_view_tile(const TrpChunkView *view, uint32_t index) {
    uint32_t number = trp_cell_read(view->text, view->length, view->digits, index) - 1;
    uint32_t bits = number < view->layer->palette.count ? view->layer->palette.items[number] : 0;
    return view->changes ? trp_changed_tile(view, index, bits) : bits;
}

/* Whether any chunk from `low` to `high`, which count chunks, has tiles or changes. */
bool trp_has_chunks_in(const TrpTiledTileLayer *layer, const int32_t low[2], const int32_t high[2]);

/* These tell tile shapes of a change to a layer's cells, or to a map's grid or tilesets. */
void trp_tile_layer_changed(TrpTiledTileLayer *layer);
void trp_tiled_map_changed(TrpTiledMap *map);
/* These also warn of changed cells whose tileset is gone. */
void trp_tile_layer_registered(TrpTiledTileLayer *layer);
void trp_tilesets_changed(TrpTiledMap *map);

/* Whether a tile of the layer's file, or one that play has put in it, has colliders. While none
 * has, the answer holds until the layer's or the map's `revision_` changes. */
bool trp_layer_has_colliders(const TrpTiledTileLayer *layer, const TrpTiledMap *map);

#endif
