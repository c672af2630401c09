/* The classes of an imported Tiled map, and looking things up in them. */
#include "gameplay/tile_packing.h"

#include <stdlib.h>
#include <string.h>

/* The members have Tiled's own spelling. */
TRP_DEFINE_ENUM(TrpEntryType,
    TRP_MEMBER(TRP_ENTRY_STRING, "string"),
    TRP_MEMBER(TRP_ENTRY_INT, "int"),
    TRP_MEMBER(TRP_ENTRY_FLOAT, "float"),
    TRP_MEMBER(TRP_ENTRY_BOOL, "bool"),
    TRP_MEMBER(TRP_ENTRY_COLOR, "color"),
    TRP_MEMBER(TRP_ENTRY_FILE, "file"),
    TRP_MEMBER(TRP_ENTRY_OBJECT, "object"),
    TRP_MEMBER(TRP_ENTRY_CLASS, "class"),
    TRP_MEMBER(TRP_ENTRY_LIST, "list"));

TRP_DEFINE_ENUM(TrpTiledShapeKind,
    TRP_MEMBER(TRP_TILED_RECTANGLE, "rectangle"),
    TRP_MEMBER(TRP_TILED_ELLIPSE, "ellipse"),
    TRP_MEMBER(TRP_TILED_CAPSULE, "capsule"),
    TRP_MEMBER(TRP_TILED_POINT, "point"),
    TRP_MEMBER(TRP_TILED_POLYGON, "polygon"),
    TRP_MEMBER(TRP_TILED_POLYLINE, "polyline"),
    TRP_MEMBER(TRP_TILED_TEXT, "text"),
    TRP_MEMBER(TRP_TILED_TILE, "tile"));

TRP_DEFINE_ENUM(TrpTiledOrientation,
    TRP_MEMBER(TRP_TILED_ORTHOGONAL, "orthogonal"),
    TRP_MEMBER(TRP_TILED_ISOMETRIC, "isometric"),
    TRP_MEMBER(TRP_TILED_OBLIQUE, "oblique"),
    TRP_MEMBER(TRP_TILED_STAGGERED, "staggered"),
    TRP_MEMBER(TRP_TILED_HEXAGONAL, "hexagonal"));

TRP_DEFINE_STRUCT(TrpPropertyEntry,
    TRP_PROPERTY(TrpPropertyEntry, name),
    TRP_PROPERTY_OF(TrpPropertyEntry, type, TrpEntryType),
    TRP_PROPERTY(TrpPropertyEntry, custom_type),
    TRP_PROPERTY(TrpPropertyEntry, text),
    TRP_PROPERTY(TrpPropertyEntry, number),
    TRP_PROPERTY(TrpPropertyEntry, flag),
    TRP_PROPERTY(TrpPropertyEntry, object));

TRP_DEFINE(TrpProperties,
    TRP_PROPERTIES(TRP_ARRAY_OF(TrpProperties, entries, TrpPropertyEntry)));

TRP_DEFINE_STRUCT(TrpTiledTile,
    TRP_PROPERTY(TrpTiledTile, gid),
    TRP_PROPERTY(TrpTiledTile, flip_horizontal),
    TRP_PROPERTY(TrpTiledTile, flip_vertical),
    TRP_PROPERTY(TrpTiledTile, flip_diagonal),
    TRP_PROPERTY(TrpTiledTile, turn_120));

TRP_DEFINE_STRUCT(TrpTiledShape,
    TRP_PROPERTY_OF(TrpTiledShape, kind, TrpTiledShapeKind),
    TRP_PROPERTY(TrpTiledShape, center),
    TRP_PROPERTY(TrpTiledShape, size),
    TRP_ARRAY_OF(TrpTiledShape, points, TrpVec2),
    TRP_PROPERTY(TrpTiledShape, text),
    TRP_PROPERTY_OF(TrpTiledShape, tile, TrpTiledTile));

static void object_defaults(TrpTiledObject *self) {
    self->opacity = 1;
    self->visible = true;
}

TRP_DEFINE(TrpTiledObject,
    .defaults = object_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledObject, class_name),
                   TRP_PROPERTY(TrpTiledObject, template_file),
                   TRP_PROPERTY_OF(TrpTiledObject, shape, TrpTiledShape),
                   TRP_PROPERTY(TrpTiledObject, opacity),
                   TRP_PROPERTY(TrpTiledObject, visible),
                   TRP_ARRAY_OF(TrpTiledObject, extras, TrpPropertyEntry)));

static void layer_defaults(TrpTiledLayer *self) {
    self->opacity = self->parallax_x = self->parallax_y = 1;
    self->visible = true;
}

TRP_DEFINE(TrpTiledLayer,
    .defaults = layer_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledLayer, class_name),
                   TRP_PROPERTY(TrpTiledLayer, tint),
                   TRP_PROPERTY(TrpTiledLayer, opacity),
                   TRP_PROPERTY(TrpTiledLayer, parallax_x),
                   TRP_PROPERTY(TrpTiledLayer, parallax_y),
                   TRP_PROPERTY(TrpTiledLayer, visible),
                   TRP_ARRAY_OF(TrpTiledLayer, extras, TrpPropertyEntry)));

TRP_DEFINE_STRUCT(TrpTiledImage,
    TRP_PROPERTY(TrpTiledImage, source),
    TRP_PROPERTY(TrpTiledImage, width),
    TRP_PROPERTY(TrpTiledImage, height));

TRP_DEFINE(TrpTiledImageLayer,
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpTiledImageLayer, image, TrpTiledImage),
                   TRP_PROPERTY(TrpTiledImageLayer, repeat_x),
                   TRP_PROPERTY(TrpTiledImageLayer, repeat_y)));

TRP_DEFINE_STRUCT(TrpTiledChunk,
    TRP_PROPERTY(TrpTiledChunk, x),
    TRP_PROPERTY(TrpTiledChunk, y),
    TRP_PROPERTY(TrpTiledChunk, cells));

TRP_DEFINE(TrpTiledTileLayer,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledTileLayer, left),
                   TRP_PROPERTY(TrpTiledTileLayer, top),
                   TRP_PROPERTY(TrpTiledTileLayer, width),
                   TRP_PROPERTY(TrpTiledTileLayer, height),
                   TRP_ARRAY_OF(TrpTiledTileLayer, palette, uint32_t),
                   TRP_ARRAY_OF(TrpTiledTileLayer, chunks, TrpTiledChunk)));

TRP_DEFINE_STRUCT(TrpTiledFrame,
    TRP_PROPERTY(TrpTiledFrame, tile_id),
    TRP_PROPERTY(TrpTiledFrame, milliseconds));

TRP_DEFINE_STRUCT(TrpTiledCollider,
    TRP_PROPERTY(TrpTiledCollider, name),
    TRP_PROPERTY(TrpTiledCollider, class_name),
    TRP_PROPERTY(TrpTiledCollider, template_file),
    TRP_PROPERTY(TrpTiledCollider, position),
    TRP_PROPERTY(TrpTiledCollider, degrees),
    TRP_PROPERTY_OF(TrpTiledCollider, shape, TrpTiledShape),
    TRP_ARRAY_OF(TrpTiledCollider, properties, TrpPropertyEntry),
    TRP_ARRAY_OF(TrpTiledCollider, extras, TrpPropertyEntry));

TRP_DEFINE_STRUCT(TrpTiledTileInfo,
    TRP_PROPERTY(TrpTiledTileInfo, id),
    TRP_PROPERTY(TrpTiledTileInfo, class_name),
    TRP_PROPERTY_OF(TrpTiledTileInfo, image, TrpTiledImage),
    TRP_ARRAY_OF(TrpTiledTileInfo, frames, TrpTiledFrame),
    TRP_ARRAY_OF(TrpTiledTileInfo, colliders, TrpTiledCollider),
    TRP_ARRAY_OF(TrpTiledTileInfo, properties, TrpPropertyEntry),
    TRP_ARRAY_OF(TrpTiledTileInfo, extras, TrpPropertyEntry));

TRP_DEFINE_STRUCT(TrpTiledTileset,
    TRP_PROPERTY(TrpTiledTileset, first_gid),
    TRP_PROPERTY(TrpTiledTileset, name),
    TRP_PROPERTY(TrpTiledTileset, class_name),
    TRP_PROPERTY(TrpTiledTileset, source),
    TRP_PROPERTY(TrpTiledTileset, tile_width),
    TRP_PROPERTY(TrpTiledTileset, tile_height),
    TRP_PROPERTY(TrpTiledTileset, spacing),
    TRP_PROPERTY(TrpTiledTileset, margin),
    TRP_PROPERTY(TrpTiledTileset, tile_count),
    TRP_PROPERTY(TrpTiledTileset, columns),
    TRP_PROPERTY(TrpTiledTileset, offset_x),
    TRP_PROPERTY(TrpTiledTileset, offset_y),
    TRP_PROPERTY_OF(TrpTiledTileset, image, TrpTiledImage),
    TRP_ARRAY_OF(TrpTiledTileset, tiles, TrpTiledTileInfo),
    TRP_ARRAY_OF(TrpTiledTileset, properties, TrpPropertyEntry),
    TRP_ARRAY_OF(TrpTiledTileset, extras, TrpPropertyEntry));

TRP_DEFINE(TrpTiledMap,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledMap, class_name),
                   TRP_PROPERTY(TrpTiledMap, background),
                   TRP_PROPERTY_OF(TrpTiledMap, orientation, TrpTiledOrientation),
                   TRP_PROPERTY(TrpTiledMap, width),
                   TRP_PROPERTY(TrpTiledMap, height),
                   TRP_PROPERTY(TrpTiledMap, tile_width),
                   TRP_PROPERTY(TrpTiledMap, tile_height),
                   TRP_PROPERTY(TrpTiledMap, hex_side_length),
                   TRP_PROPERTY(TrpTiledMap, skew_x),
                   TRP_PROPERTY(TrpTiledMap, skew_y),
                   TRP_PROPERTY(TrpTiledMap, infinite),
                   TRP_PROPERTY(TrpTiledMap, stagger_x),
                   TRP_PROPERTY(TrpTiledMap, stagger_even),
                   TRP_ARRAY_OF(TrpTiledMap, tilesets, TrpTiledTileset),
                   TRP_ARRAY_OF(TrpTiledMap, extras, TrpPropertyEntry)));

bool trp_register_tiled(TrpRegistry *registry) {
    return trp_register(TrpProperties, registry) && trp_register(TrpTiledObject, registry) &&
           trp_register(TrpTiledImageLayer, registry) &&
           trp_register(TrpTiledTileLayer, registry) && trp_register(TrpTiledMap, registry);
}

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
    uint32_t digits = trp_cell_digits(layer->palette.count), number = 0;
    if (chunk && chunk->cells.length >= digits) {
        uint32_t at = trp_cell_index(x, y) * digits, last = chunk->cells.length - digits;
        const char *cell = chunk->cells.text + (at < last ? at : last);
        for (uint32_t i = 0; i < digits; i++) {
            number |= (uint32_t)(cell[i] - TRP_ZERO_DIGIT) << i * TRP_DIGIT_BITS;
        }
    }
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
