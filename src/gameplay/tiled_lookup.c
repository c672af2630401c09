/* Looking up properties, tiles and cells in an imported Tiled map. */
#include "gameplay/tile_packing.h"

#include <stdlib.h>
#include <string.h>

const TrpPropertyEntry *trp_entry_find(const TrpPropertyEntries *entries, const char *name) {
    for (uint32_t i = 0; entries && name && i < entries->count; i++) {
        if (strcmp(trp_text(entries->items[i].name), name) == 0) {
            return &entries->items[i];
        }
    }
    return NULL;
}

/* The map's component comes after any that the actor's class has, and beats them. */
const TrpPropertyEntry *trp_custom_property_(const TrpActor *actor, const char *name) {
    const TrpPropertyEntry *found = NULL;
    TRP_EACH_COMPONENT (TrpProperties, properties, actor) {
        const TrpPropertyEntry *entry = trp_entry_find(&properties->entries, name);
        found = entry ? entry : found;
    }
    return found;
}

static int compare_chunk(const void *key, const void *item) {
    const TrpTiledChunk *chunk = item;
    uint64_t wanted = *(const uint64_t *)key, found = trp_chunk_key(chunk->x, chunk->y);
    return (wanted > found) - (wanted < found);
}

/* Files can be edited, so nothing here trusts the text's length or its digits. */
TrpTiledTile trp_tile_at(const TrpTiledTileLayer *layer, int32_t x, int32_t y) {
    if (!layer || !layer->chunks.count) {
        return trp_tile_unpack(0);
    }
    uint64_t key = trp_chunk_key(trp_chunk_of(x), trp_chunk_of(y));
    const TrpTiledChunk *chunk =
        bsearch(&key, layer->chunks.items, layer->chunks.count, sizeof *chunk, compare_chunk);
    uint32_t number =
        chunk ? trp_cell_read(chunk->cells.text, chunk->cells.length,
                              trp_cell_digits(layer->palette.count), trp_cell_index(x, y))
              : 0;
    return trp_tile_unpack(number - 1 < layer->palette.count ? layer->palette.items[number - 1]
                                                             : 0);
}

const TrpTiledTileset *trp_tileset_of(const TrpTiledMap *map, uint32_t gid) {
    for (uint32_t i = map && gid ? map->tilesets.count : 0; i > 0; i--) {
        if (map->tilesets.items[i - 1].first_gid <= gid) {
            return &map->tilesets.items[i - 1];
        }
    }
    return NULL;
}

static int compare_tile(const void *key, const void *item) {
    int64_t wanted = *(const uint32_t *)key, found = ((const TrpTiledTileInfo *)item)->id;
    return (wanted > found) - (wanted < found);
}

const TrpTiledTileInfo *trp_tile_info(const TrpTiledMap *map, uint32_t gid) {
    const TrpTiledTileset *tileset = trp_tileset_of(map, gid);
    if (!tileset || !tileset->tiles.count) {
        return NULL;
    }
    uint32_t id = gid - tileset->first_gid;
    return bsearch(&id, tileset->tiles.items, tileset->tiles.count, sizeof(TrpTiledTileInfo),
                   compare_tile);
}

/* Lines of cells lie along one axis, and every other one is shifted by half a cell. Like Tiled,
 * this rounds each slanted part of a cell down to whole pixels. */
static TrpVec3 staggered_center(const TrpTiledMap *map, int32_t x, int32_t y) {
    bool columns = map->stagger_x;
    int32_t line = columns ? x : y, place = columns ? y : x;
    double side = map->orientation == TRP_TILED_HEXAGONAL ? map->hex_side_length : 0;
    double slant = trunc(((columns ? map->tile_width : map->tile_height) - side) / 2);
    double half = trunc((columns ? map->tile_height : map->tile_width) / 2.0);
    bool shifted = (line % 2 != 0) != map->stagger_even;
    float across = (float)(line * (slant + side) + slant + side / 2);
    float along = (float)((2.0 * place + 1 + shifted) * half);
    return columns ? trp_vec3(across, 0, along) : trp_vec3(along, 0, across);
}

TrpVec3 trp_cell_center(const TrpTiledMap *map, int32_t x, int32_t y) {
    if (!map) {
        return trp_vec3(0, 0, 0);
    }
    double column = x + 0.5, row = y + 0.5, width = map->tile_width, height = map->tile_height;
    switch (map->orientation) {
    case TRP_TILED_ISOMETRIC:
        return trp_vec3((float)((column - row) * width / 2 + trunc(map->height * width / 2)), 0,
                        (float)((column + row) * height / 2));
    case TRP_TILED_OBLIQUE:
        return trp_vec3((float)(column * width + row * map->skew_x), 0,
                        (float)(row * height + column * map->skew_y));
    case TRP_TILED_STAGGERED:
    case TRP_TILED_HEXAGONAL:
        return staggered_center(map, x, y);
    default:
        return trp_vec3((float)(column * width), 0, (float)(row * height));
    }
}
