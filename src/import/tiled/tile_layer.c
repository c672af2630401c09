/* A tile layer's cells, packed as assets/tile_packing.h describes. */
#include "assets/tile_packing.h"
#include "base/number.h"
#include "import/tiled/map.h"
#include "xml/tree.h"

#include <stdlib.h>

enum { FURTHEST_CELL = 1 << 29 }; /* so that the size of any area fits an int32_t */

typedef struct Area {
    int32_t left, top, right, bottom;
} Area;

typedef struct Chunk {
    int32_t x, y;
    uint32_t cells[TRP_CHUNK_CELLS];
} Chunk;

typedef struct Packer {
    Importer *importer;
    SourceNode data, block;
    TrpArena arena;
    TrpAllocator allocator; /* takes from `arena` */
    Area whole, area;
    int32_t x, y; /* of the next cell in `area` */
    TRP_ARRAY(uint32_t) palette;
    TRP_ARRAY(Chunk *) chunks;
    TrpMap numbers_by_tile, chunks_by_key;
    Chunk *last_chunk;
} Packer;

/* These two give 0 after an error. */
static uint32_t number_of(Packer *packer, uint32_t tile) {
    Importer *importer = packer->importer;
    const TrpMapEntry *known = trp_map_find(&packer->numbers_by_tile, tile);
    if (known) {
        return (uint32_t)known->number;
    }
    if (packer->palette.count == TRP_MAX_LAYER_TILES) {
        return importer_refuse(importer, TRP_LIMIT_EXCEEDED, packer->block,
                               "this layer has more than %d different tiles; split it",
                               TRP_MAX_LAYER_TILES);
    }
    const TiledTileset *tileset = trp_tiled_use_gid(importer, packer->block, tile & TRP_GID_MASK);
    bool added = tileset &&
                 importer_memory(
                     importer, trp_list_push(&packer->allocator, &packer->palette, tile) &&
                                   trp_map_set_number(&packer->allocator, &packer->numbers_by_tile,
                                                      tile, packer->palette.count));
    return added ? packer->palette.count : 0;
}

static Chunk *chunk_at(Packer *packer, int32_t x, int32_t y) {
    uint64_t key = trp_chunk_key(x, y);
    Chunk *chunk = trp_map_pointer(&packer->chunks_by_key, key);
    if (chunk) {
        return chunk;
    }
    /* Tiles that lie far apart take a chunk each. */
    if ((uint64_t)packer->chunks.count * TRP_CHUNK_CELLS >= 2 * (uint64_t)TRP_MAX_MAP_CELLS) {
        (void)importer_refuse(packer->importer, TRP_LIMIT_EXCEEDED, packer->block,
                              "this layer's tiles are spread over too large an area; split it");
        return NULL;
    }
    chunk = trp_arena_new(&packer->arena, Chunk, 1);
    if (!importer_memory(
            packer->importer,
            chunk && trp_list_push(&packer->allocator, &packer->chunks, chunk) &&
                trp_map_set_pointer(&packer->allocator, &packer->chunks_by_key, key, chunk))) {
        return NULL;
    }
    chunk->x = x;
    chunk->y = y;
    return chunk;
}

static bool store_cell(Packer *packer, uint32_t tile) {
    int32_t x = trp_chunk_of(packer->x), y = trp_chunk_of(packer->y);
    Chunk *chunk = packer->last_chunk;
    if (!chunk || chunk->x != x || chunk->y != y) {
        chunk = packer->last_chunk = chunk_at(packer, x, y);
    }
    return chunk &&
           (chunk->cells[trp_cell_index(packer->x, packer->y)] = number_of(packer, tile)) != 0;
}

static bool store_cells(void *user, const uint32_t *cells, size_t count) {
    Packer *packer = user;
    for (size_t i = 0; i < count; i++) {
        if ((cells[i] & TRP_GID_MASK) && !store_cell(packer, cells[i])) {
            return false;
        }
        if (++packer->x == packer->area.right) {
            packer->x = packer->area.left;
            packer->y++;
        }
    }
    return true;
}

static Area read_area(Importer *importer, SourceNode node) {
    Area area = {.left = importer->map->origin.cell.x, .top = importer->map->origin.cell.y};
    if (source_is(node, "chunk")) {
        area.left += (int32_t)trp_source_whole(importer, node, "x", -FURTHEST_CELL, FURTHEST_CELL);
        area.top += (int32_t)trp_source_whole(importer, node, "y", -FURTHEST_CELL, FURTHEST_CELL);
    }
    area.right = area.left + (int32_t)trp_source_whole(importer, node, "width", 0, FURTHEST_CELL);
    area.bottom = area.top + (int32_t)trp_source_whole(importer, node, "height", 0, FURTHEST_CELL);
    return area;
}

static Area joined(Area a, Area b) {
    return (Area){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                  a.right > b.right ? a.right : b.right, a.bottom > b.bottom ? a.bottom : b.bottom};
}

/* Without a sink this only checks the block, and counts it towards the map's limit. */
static void read_block(Packer *packer, SourceNode block, SourceNode sized, TiledSink *sink) {
    Importer *importer = packer->importer;
    Area area = read_area(importer, sized);
    uint64_t cells = (uint64_t)(area.right - area.left) * (uint64_t)(area.bottom - area.top);
    if (!sink) {
        packer->whole = packer->block.element ? joined(packer->whole, area) : area;
        importer->map->cells += cells;
    }
    if (importer->map->cells > TRP_MAX_MAP_CELLS) {
        (void)importer_refuse(importer, TRP_LIMIT_EXCEEDED, sized,
                              "this width and height take the map past %d cells in all; correct "
                              "them, or split the map",
                              TRP_MAX_MAP_CELLS);
    }
    packer->block = block;
    packer->area = area;
    packer->x = area.left;
    packer->y = area.top;
    trp_tiled_decode(importer, packer->data, block, cells, sink, packer);
}

static void read_blocks(Packer *packer, SourceNode layer, TiledSink *sink) {
    Importer *importer = packer->importer;
    SourceNode data = packer->data;
    trp_buffer_truncate(&importer->long_value, 0);
    trp_element_text(data.element, &importer->long_value);
    /* An infinite map's empty layer has no chunks, whatever size it gives. */
    if (!trp_text_is_blank(importer_text(importer, &importer->long_value)) ||
        source_child(data, "tile").element ||
        (!importer->map->is_infinite && !source_child(data, "chunk").element)) {
        read_block(packer, data, layer, sink);
    }
    SOURCE_EACH(importer, chunk, data) {
        if (source_is(chunk, "chunk")) {
            read_block(packer, chunk, chunk, sink);
        }
    }
}

static int compare_chunks(const void *a, const void *b) {
    const Chunk *first = *(Chunk *const *)a, *second = *(Chunk *const *)b;
    return trp_chunk_key(first->x, first->y) < trp_chunk_key(second->x, second->y)
               ? -1
               : first != second;
}

static void add_chunk(Importer *importer, const Chunk *chunk, uint32_t digits, TrpElement *item) {
    char text[TRP_CHUNK_TEXT_SIZE];
    trp_cells_write(text, chunk->cells, digits);
    trp_importer_set_number(importer, item, "x", chunk->x);
    trp_importer_set_number(importer, item, "y", chunk->y);
    trp_importer_set(importer, item, "cells", text);
}

static void add_packed(Packer *packer, TrpElement *component) {
    Importer *importer = packer->importer;
    Area whole = packer->whole;
    trp_importer_set_number(importer, component, "left", whole.left);
    trp_importer_set_number(importer, component, "top", whole.top);
    trp_importer_set_number(importer, component, "width", whole.right - whole.left);
    trp_importer_set_number(importer, component, "height", whole.bottom - whole.top);
    TrpElement *palette = NULL, *chunks = NULL;
    for (uint32_t i = 0; i < packer->palette.count && importer_ok(importer); i++) {
        char text[TRP_NUMBER_TEXT_SIZE];
        trp_uint_write(text, packer->palette.items[i]);
        trp_element_set(importer->prefab,
                        trp_importer_add_item(importer, component, "palette", &palette), "value",
                        text);
    }
    if (packer->chunks.count) {
        qsort(packer->chunks.items, packer->chunks.count, sizeof(Chunk *), compare_chunks);
    }
    for (uint32_t i = 0; i < packer->chunks.count && importer_ok(importer); i++) {
        add_chunk(importer, packer->chunks.items[i], trp_cell_digits(packer->palette.count),
                  trp_importer_add_item(importer, component, "chunks", &chunks));
    }
}

void trp_tiled_add_tiles(Importer *importer, SourceNode layer, TrpElement *component) {
    Packer packer = {importer, source_child(layer, "data"),
                     .arena.allocator = importer->options->files.allocator};
    packer.allocator = trp_arena_allocator(&packer.arena);
    if (packer.data.element) {
        /* Nothing is stored until all of the data is known to fit. */
        read_blocks(&packer, layer, NULL);
        read_blocks(&packer, layer, store_cells);
    } else {
        packer.whole = read_area(importer, layer);
    }
    add_packed(&packer, component);
    trp_arena_free(&packer.arena);
}
