#include "assets/tile_cells.h"

#include "world/world.h"

#include <string.h>

/* ---- Finding a chunk or a changed cell ---- */

/* Chunks, chunks of changes and changed cells all start with an x and a y, and are sorted by them.
 */
typedef struct Sorted {
    const char *items;
    size_t count, size;
} Sorted;

#define SORTED(array) ((Sorted){(const char *)(array).items, (array).count, sizeof *(array).items})

static TrpTiledCell place_of(Sorted list, size_t index) {
    TrpTiledCell place;
    memcpy(&place, list.items + index * list.size, sizeof place);
    return place;
}

/* The first item that is not before (x, y). */
static size_t first_from(Sorted list, int32_t x, int32_t y) {
    uint64_t wanted = trp_chunk_key(x, y);
    size_t low = 0, high = list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        TrpTiledCell place = place_of(list, middle);
        if (trp_chunk_key(place.x, place.y) < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_at(Sorted list, uint64_t index, int32_t x, int32_t y) {
    return index < list.count && place_of(list, (size_t)index).x == x &&
           place_of(list, (size_t)index).y == y;
}

/* Most layers are a full rectangle of chunks, in which the index can be worked out. */
TRP_ALWAYS_INLINE const void *find(Sorted list, int32_t x, int32_t y) {
    if (!list.count) {
        return NULL;
    }
    TrpTiledCell first = place_of(list, 0), last = place_of(list, list.count - 1);
    uint64_t row = (uint64_t)last.x - (uint64_t)first.x + 1;
    uint64_t index = ((uint64_t)y - (uint64_t)first.y) * row + (uint64_t)x - (uint64_t)first.x;
    if (!is_at(list, index, x, y) && !is_at(list, index = first_from(list, x, y), x, y)) {
        return NULL;
    }
    return list.items + (size_t)index * list.size;
}

static bool has_any_in(Sorted list, const int32_t low[2], const int32_t high[2]) {
    for (size_t index = first_from(list, low[0], low[1]); index < list.count;) {
        TrpTiledCell place = place_of(list, index);
        bool is_past = place.x > high[0];
        if (place.y > high[1] || (is_past && place.y == high[1])) {
            return false;
        }
        if (!is_past && place.x >= low[0]) {
            return true;
        }
        size_t next = first_from(list, low[0], place.y + is_past);
        index = next > index ? next : index + 1; /* an edited file may be out of order */
    }
    return false;
}

bool trp_has_chunks_in(const TrpTiledTileLayer *layer, const int32_t low[2],
                       const int32_t high[2]) {
    return has_any_in(SORTED(layer->chunks), low, high) ||
           has_any_in(SORTED(layer->changes), low, high);
}

TrpChunkView trp_chunk_view(const TrpTiledTileLayer *layer, int32_t x, int32_t y) {
    const TrpTiledChunk *chunk = find(SORTED(layer->chunks), x, y);
    return (TrpChunkView){layer, chunk ? chunk->cells.text : NULL, chunk ? chunk->cells.length : 0,
                          trp_cell_digits(layer->palette.count),
                          find(SORTED(layer->changes), x, y)};
}

/* ---- Reading ---- */

TrpTiledMap *(trp_map_of)(const TrpTiledTileLayer *layer) {
    TrpTiledMap *map = NULL;
    for (const TrpActor *actor = trp_parent(layer); actor && !map; actor = trp_parent(actor)) {
        map = trp_component(TrpTiledMap, actor);
    }
    return map;
}

static TrpString saved_name_of(const TrpTiledTileset *tileset) {
    return tileset->saved_number ? tileset->saved_name : tileset->name;
}

static bool is_named(const TrpTiledTileset *tileset, TrpString name) {
    return strcmp(trp_text(saved_name_of(tileset)), trp_text(name)) == 0;
}

/* The tile that a change stands for in today's map: none, if its tileset has gone or shrunk. */
static uint32_t tile_of(const TrpTiledChange *change, const TrpTiledMap *map) {
    TrpTiledTile tile = change->tile;
    uint32_t namesakes = 0;
    for (uint32_t i = 0; map && tile.gid && i < map->tilesets.count; i++) {
        const TrpTiledTileset *tileset = &map->tilesets.items[i];
        if (is_named(tileset, change->tileset) &&
            (tileset->saved_number ? tileset->saved_number - 1 : namesakes++) ==
                change->namesakes_before) {
            tile.gid += tileset->first_gid - 1;
            return trp_tileset_of(map, tile.gid) == tileset ? trp_tile_pack(tile) : 0;
        }
    }
    return 0;
}

uint32_t trp_changed_tile(const TrpChunkView *view, uint32_t index, uint32_t unchanged) {
    int32_t x = (int32_t)((uint32_t)view->changes->x * TRP_CHUNK_SIDE + index % TRP_CHUNK_SIDE);
    int32_t y = (int32_t)((uint32_t)view->changes->y * TRP_CHUNK_SIDE + index / TRP_CHUNK_SIDE);
    const TrpTiledChange *change = find(SORTED(view->changes->cells), x, y);
    return !change ? unchanged : change->tile.gid ? tile_of(change, trp_map_of(view->layer)) : 0;
}

TrpTiledTile(trp_tile_at)(const TrpTiledTileLayer *layer, int32_t x, int32_t y) {
    if (!layer) {
        return trp_tile_unpack(0);
    }
    TrpChunkView view = trp_chunk_view(layer, trp_chunk_of(x), trp_chunk_of(y));
    return trp_tile_unpack(trp_view_tile(&view, trp_cell_index(x, y)));
}

static bool has_colliders(const TrpTiledMap *map, uint32_t bits) {
    const TrpTiledTileInfo *info = trp_tile_info(map, bits & TRP_GID_MASK);
    return info && info->colliders.count;
}

bool trp_layer_has_colliders(const TrpTiledTileLayer *layer, const TrpTiledMap *map) {
    TRP_EACH_ITEM (bits, layer->palette) {
        if (has_colliders(map, *bits)) {
            return true;
        }
    }
    TRP_EACH_ITEM (chunk, layer->changes) {
        TRP_EACH_ITEM (change, chunk->cells) {
            if (has_colliders(map, tile_of(change, map))) {
                return true;
            }
        }
    }
    return false;
}

static int32_t last_of(int32_t first, int32_t count) {
    int64_t last = (int64_t)first + count - 1;
    return last > INT32_MAX ? INT32_MAX : (int32_t)last;
}

static bool holds_chunk(TrpTiledArea area, const TrpTiledChanges *chunk) {
    int64_t x = (int64_t)chunk->x * TRP_CHUNK_SIDE, y = (int64_t)chunk->y * TRP_CHUNK_SIDE;
    return area.first.x <= x && x + TRP_CHUNK_SIDE - 1 <= area.last.x && area.first.y <= y &&
           y + TRP_CHUNK_SIDE - 1 <= area.last.y;
}

static void include_cell(TrpTiledArea *area, TrpTiledCell cell) {
    bool is_empty = area->last.x < area->first.x;
    area->first.x = is_empty || cell.x < area->first.x ? cell.x : area->first.x;
    area->first.y = is_empty || cell.y < area->first.y ? cell.y : area->first.y;
    area->last.x = is_empty || cell.x > area->last.x ? cell.x : area->last.x;
    area->last.y = is_empty || cell.y > area->last.y ? cell.y : area->last.y;
}

TrpTiledArea(trp_tile_area)(const TrpTiledTileLayer *layer) {
    TrpTiledArea area = {{0, 0}, {-1, -1}};
    if (layer && layer->width > 0 && layer->height > 0) {
        area = (TrpTiledArea){
            {layer->left, layer->top},
            {last_of(layer->left, layer->width), last_of(layer->top, layer->height)}};
    }
    for (uint32_t i = 0; layer && i < layer->changes.count; i++) {
        const TrpTiledChanges *chunk = &layer->changes.items[i];
        for (uint32_t k = holds_chunk(area, chunk) ? 0 : chunk->cells.count; k > 0; k--) {
            const TrpTiledChange *change = &chunk->cells.items[k - 1];
            if (change->tile.gid) {
                include_cell(&area, (TrpTiledCell){change->x, change->y});
            }
        }
    }
    return area;
}

/* ---- Changing ---- */

/* The shapes of an actor that is being destroyed need not be told, since they end with it. */
static void tell_shapes(TrpActor *actor) {
    if (actor && !(actor->super.state_ & TRP_DYING)) {
        trp_announce_move(trp_world(actor), actor);
    }
}

void trp_tile_layer_changed(TrpTiledTileLayer *layer) {
    layer->revision_++;
    tell_shapes(trp_parent(layer));
}

void trp_tiled_map_changed(TrpTiledMap *map) {
    map->revision_++;
    TRP_EACH_IN_TREE (object, trp_parent(map)) {
        tell_shapes(trp_owner(TrpActor, trp_cast(TrpTiledTileLayer, object)));
    }
}

static void warn_of_lost_tiles(TrpTiledTileLayer *layer) {
    const TrpTiledMap *map = trp_map_of(layer);
    const TrpTiledChange *example = NULL;
    uint32_t lost = 0;
    TRP_EACH_ITEM (chunk, layer->changes) {
        TRP_EACH_ITEM (change, chunk->cells) {
            if (change->tile.gid && !tile_of(change, map) && !lost++) {
                example = change;
            }
        }
    }
    if (example && lost > layer->lost_) {
        const TrpWorld *world = trp_world(layer);
        TrpBuffer address = {.allocator = *trp_work_allocator(world)};
        trp_address(layer, NULL, &address);
        trp_warning(
            trp_world_log(world), TRP_UNKNOWN_ADDRESS, TRP_NOWHERE,
            "the map no longer has the tiles that play put in %lu of the cells of '%s', such "
            "as tile %lu of the tileset '%s' at (%ld, %ld); they are kept, and are empty "
            "until it has them again",
            (unsigned long)lost, trp_buffer_text(&address), (unsigned long)example->tile.gid - 1,
            trp_text(example->tileset), (long)example->x, (long)example->y);
        trp_buffer_free(&address);
    }
    layer->lost_ = lost;
}

void trp_tile_layer_registered(TrpTiledTileLayer *layer) {
    trp_tile_layer_changed(layer);
    warn_of_lost_tiles(layer);
}

void trp_tilesets_changed(TrpTiledMap *map) {
    trp_tiled_map_changed(map);
    TRP_EACH_IN_TREE (object, trp_parent(map)) {
        TrpTiledTileLayer *layer = trp_cast(TrpTiledTileLayer, object);
        if (layer) {
            warn_of_lost_tiles(layer);
        }
    }
}

/* Moves the array's last item to `index`. */
static void move_last(TrpArray *array, size_t index, void *spare, size_t size) {
    char *place = (char *)array->items + index * size;
    size_t after = (array->count - 1 - index) * size;
    memcpy(spare, place + after, size);
    memmove(place + size, place, after);
    memcpy(place, spare, size);
}

/* Stores `change` for the cell, or removes the cell's change if that is NULL. If memory runs out,
 * the layer stays as it was. */
static bool record(TrpTiledTileLayer *layer, int32_t x, int32_t y, TrpTiledChange *change) {
    TrpTiledChanges added = {.x = trp_chunk_of(x), .y = trp_chunk_of(y)};
    size_t at = first_from(SORTED(layer->changes), added.x, added.y);
    if (!is_at(SORTED(layer->changes), at, added.x, added.y)) {
        if (!change || !trp_array_push(layer, &layer->changes, added)) {
            return !change;
        }
        move_last(&layer->changes.any, at, &added, sizeof added);
    }
    TrpTiledChanges *chunk = &layer->changes.items[at];
    size_t index = first_from(SORTED(chunk->cells), x, y);
    bool had_one = is_at(SORTED(chunk->cells), index, x, y);
    bool done = !change || trp_array_push(layer, &chunk->cells, *change);
    if (done && change) {
        move_last(&chunk->cells.any, index++, change, sizeof *change);
    }
    if (done && had_one) {
        trp_array_remove(layer, &chunk->cells, index);
    }
    if (!chunk->cells.count) {
        trp_array_remove(layer, &layer->changes, at);
    }
    return done;
}

bool(trp_set_tile)(TrpTiledTileLayer *layer, int32_t x, int32_t y, TrpTiledTile tile) {
    TrpWorld *world = trp_live_world(layer);
    if (!world || !trp_check_serial(world, "trp_set_tile")) {
        return false;
    }
    TrpTiledChange change = {.x = x, .y = y};
    if (tile.gid) {
        const TrpTiledMap *map = trp_map_of(layer);
        layer->revision_ += has_colliders(map, tile.gid);
        const TrpTiledTileset *tileset = trp_tileset_of(map, tile.gid);
        if (!tileset || tile.gid > TRP_GID_MASK) {
            return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                             "the gid %lu is in none of the tilesets of a TiledMap above the layer",
                             (unsigned long)tile.gid);
        }
        change.tileset = saved_name_of(tileset);
        change.tile = tile;
        change.tile.gid -= tileset->first_gid - 1;
        for (const TrpTiledTileset *other = map->tilesets.items; other < tileset; other++) {
            change.namesakes_before += !other->saved_number && is_named(other, tileset->name);
        }
        if (tileset->saved_number) {
            change.namesakes_before = tileset->saved_number - 1;
        }
    }
    TrpChunkView file = trp_chunk_view(layer, trp_chunk_of(x), trp_chunk_of(y));
    file.changes = NULL;
    bool is_as_in_file = trp_view_tile(&file, trp_cell_index(x, y)) == trp_tile_pack(tile);
    bool done = record(layer, x, y, is_as_in_file ? NULL : &change);
    tell_shapes(trp_parent(layer));
    return done;
}
