/* The looks of a Tiled map's components. The page combines a layer with the groups around it, and
 * a tile with its map's tilesets. */
#include "assets/tile_cells.h"
#include "assets/tile_grid.h"
#include "base/number.h"
#include "remote/text.h"
#include "remote/view/looks.h"

static void add_extra(TrpLook *look, const TrpPropertyEntries *extras, const char *name,
                      const char *member) {
    const TrpPropertyEntry *entry = trp_entry_find(extras, name);
    trp_look_text(look, member, entry ? trp_text(entry->text) : NULL);
}

static void add_image(TrpLook *look, const TrpTiledImage *image, const TrpPropertyEntries *extras) {
    trp_look_source(look, image->source);
    trp_look_floats(look, "size", (float[]){(float)image->width, (float)image->height}, 2);
    add_extra(look, extras, "image/trans", "clear_color");
}

/* ---- Maps ---- */

static void describe_tileset(TrpLook *look, const TrpTiledTileset *tileset) {
    trp_look_part(look, "tileset");
    trp_look_number(look, "first_gid", tileset->first_gid);
    add_image(look, &tileset->image, &tileset->extras);
    trp_look_number(look, "tile_width", tileset->tile_width);
    trp_look_number(look, "tile_height", tileset->tile_height);
    trp_look_number(look, "spacing", tileset->spacing);
    trp_look_number(look, "margin", tileset->margin);
    trp_look_floats(look, "offset", (float[]){(float)tileset->offset_x, (float)tileset->offset_y},
                    2);
    add_extra(look, &tileset->extras, "tilerendersize", "render_size");
    add_extra(look, &tileset->extras, "fillmode", "fill_mode");
    TRP_EACH_ITEM (tile, tileset->tiles) {
        if (tile->image.source.length || tile->frames.count) {
            trp_look_part(look, "tile");
            trp_look_number(look, "gid", (double)tileset->first_gid + tile->id);
            add_image(look, &tile->image, &tile->extras);
            trp_look_floats(
                look, "area",
                (float[]){(float)tile->x, (float)tile->y, (float)tile->width, (float)tile->height},
                4);
            trp_look_number(look, "shows",
                            (double)tileset->first_gid +
                                (tile->frames.count ? tile->frames.items[0].tile_id : tile->id));
        }
    }
}

static void add_pairs(TrpLook *look, const char *name, const double *first, const double *second) {
    trp_look_floats(look, name,
                    (float[]){(float)first[0], (float)first[1], (float)second[0], (float)second[1]},
                    4);
}

static void describe_map(TrpLook *look, const TrpTiledMap *map) {
    TrpTileGrid grid = trp_tile_grid(map);
    trp_look_part(look, "map");
    trp_look_number(look, "order", look->object->node_);
    add_pairs(look, "origin_and_anchor", grid.origin, grid.anchor);
    add_pairs(look, "steps", grid.steps[0], grid.steps[1]);
    add_pairs(look, "shifts", grid.shifts[0], grid.shifts[1]);
    trp_look_floats(look, "corners", grid.corners, (size_t)2 * grid.corner_count);
    trp_look_floats(
        look, "area",
        (float[]){(float)map->left, (float)map->top, (float)map->width, (float)map->height}, 4);
    trp_look_number(look, "tile_width", map->tile_width);
    trp_look_number(look, "tile_height", map->tile_height);
    trp_look_number(look, "orientation", map->orientation);
    trp_look_text(look, "background", trp_text(map->background));
    add_extra(look, &map->extras, "renderorder", "render_order");
    TRP_EACH_ITEM (tileset, map->tilesets) {
        describe_tileset(look, tileset);
    }
}

/* ---- Layers ---- */

static void list_chunk(TrpLook *look, const TrpChunkView *view, int32_t x, int32_t y,
                       uint64_t hash) {
    hash = trp_hash(view->length ? view->text : "", view->length, hash);
    for (uint32_t i = 0; view->changes && i < view->changes->cells.count; i++) {
        const TrpTiledChange *change = &view->changes->cells.items[i];
        uint32_t index = trp_cell_index(change->x, change->y);
        hash = trp_hash((uint32_t[]){index, trp_view_tile(view, index)}, 2 * sizeof index, hash);
    }
    trp_buffer_format(&look->text, "%s%d %d %u", look->text.length ? " " : "", x, y,
                      (unsigned)hash);
}

/* Each chunk is listed with a hash, so that the page asks only for the cells that it lacks. */
static void describe_cells(TrpLook *look, const TrpTiledTileLayer *layer) {
    uint64_t palette = trp_hash(layer->palette.count ? (const void *)layer->palette.items : "",
                                layer->palette.count * sizeof(uint32_t), 0);
    TRP_EACH_ITEM (chunk, layer->chunks) {
        TrpChunkView view = trp_chunk_view(layer, chunk->x, chunk->y);
        if (!view.changes) {
            list_chunk(look, &view, chunk->x, chunk->y, palette);
        }
    }
    TRP_EACH_ITEM (chunk, layer->changes) {
        TrpChunkView view = trp_chunk_view(layer, chunk->x, chunk->y);
        list_chunk(look, &view, chunk->x, chunk->y, palette);
    }
    trp_look_part(look, "cells");
    trp_look_text(look, "chunks", trp_buffer_text(&look->text));
    trp_buffer_truncate(&look->text, 0);
}

json_t *trp_chunk_json(const TrpTiledTileLayer *layer, int32_t x, int32_t y) {
    char text[TRP_CHUNK_CELLS * sizeof "4294967295" + TRP_NUMBER_TEXT_SIZE];
    size_t length = 0;
    TrpChunkView view = trp_chunk_view(layer, x, y);
    for (uint32_t i = 0; i < TRP_CHUNK_CELLS; i++) {
        length += trp_uint_write(text + length, trp_view_tile(&view, i));
        text[length++] = ' ';
    }
    return json_stringn_nocheck(text, length - 1);
}

static void describe_layer(TrpLook *look, const TrpTiledLayer *layer) {
    const TrpTiledTileLayer *tiles = trp_cast(TrpTiledTileLayer, layer);
    const TrpTiledImageLayer *image = trp_cast(TrpTiledImageLayer, layer);
    trp_look_part(look, "layer");
    trp_look_number(look, "order", look->object->node_);
    trp_look_number(look, "opacity", layer->visible ? layer->opacity : 0);
    trp_look_text(look, "tint", trp_text(layer->tint));
    add_extra(look, &layer->extras, "color", "color");
    add_extra(look, &layer->extras, "draworder", "draw_order");
    if (tiles) {
        describe_cells(look, tiles);
    } else if (image && image->image.source.length) {
        trp_look_part(look, "picture");
        add_image(look, &image->image, &layer->extras);
        trp_look_floats(look, "repeats", (float[]){image->repeat_x, image->repeat_y}, 2);
    }
}

/* ---- Objects ---- */

static void describe_map_object(TrpLook *look, const TrpTiledObject *object) {
    static const char *const forms[] = {"rectangle", "ellipse",  "capsule", "point",
                                        "polygon",   "polyline", "text",    "tile"};
    const TrpTiledShape *shape = &object->shape;
    const TrpActor *layer = trp_parent(trp_parent(object));
    trp_look_part(look, "object");
    trp_look_text(look, "form",
                  (size_t)shape->kind < TRP_COUNT(forms) ? forms[shape->kind] : "point");
    trp_look_number(look, "order", (double)look->object->node_ - (layer ? layer->super.node_ : 0));
    trp_look_number(look, "opacity", object->visible ? object->opacity : 0);
    trp_look_floats(look, "box", (TrpVec2[]){shape->center, shape->size}, 4);
    trp_look_floats(look, "points", shape->points.items, (size_t)2 * shape->points.count);
    trp_look_text(look, "text", trp_text(shape->text));
    trp_look_number(look, "tile", trp_tile_pack(shape->tile));
}

void trp_look_tiled(TrpLook *look) {
    const TrpTiledMap *map = trp_cast(TrpTiledMap, look->object);
    const TrpTiledLayer *layer = trp_cast(TrpTiledLayer, look->object);
    const TrpTiledObject *object = trp_cast(TrpTiledObject, look->object);
    if (map) {
        describe_map(look, map);
    } else if (layer) {
        describe_layer(look, layer);
    } else if (object) {
        describe_map_object(look, object);
    }
}
