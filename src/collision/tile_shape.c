/* The tile shape's class, and turning its map's colliders into chains. */
#include "collision/tile_shape.h"

/* ---- One tile ---- */

static bool has_extra(const TrpTiledTileset *tileset, const char *name, const char *text) {
    const TrpPropertyEntry *entry = trp_entry_find(&tileset->extras, name);
    return entry && strcmp(trp_text(entry->text), text) == 0;
}

typedef struct Picture {
    double size[2];  /* in its own pixels */
    double scale[2]; /* as it is drawn */
    double room[2];  /* the size of the area that it is centred in */
} Picture;

static Picture picture_of(const TrpTiledMap *map, const TrpTiledTileset *tileset,
                          const TrpTiledTileInfo *tile) {
    int32_t width = tile->width ? tile->width : tile->image.width;
    int32_t height = tile->height ? tile->height : tile->image.height;
    Picture picture = {
        .size = {width ? width : tileset->tile_width, height ? height : tileset->tile_height}};
    bool fits_grid = has_extra(tileset, "tilerendersize", "grid");
    for (int i = 0; i < 2; i++) {
        picture.room[i] = !fits_grid ? picture.size[i] : i ? map->tile_height : map->tile_width;
        picture.scale[i] = picture.size[i] > 0 ? picture.room[i] / picture.size[i] : 1;
    }
    if (has_extra(tileset, "fillmode", "preserve-aspect-fit")) {
        picture.scale[0] = picture.scale[1] = fmin(picture.scale[0], picture.scale[1]);
    }
    return picture;
}

/* Quarter turns come out exact, so that a turned rectangle is still a box. */
static TrpVec2 turned_x_axis(float degrees) {
    static const TrpVec2 quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    float turn = fmodf(degrees, 360), angle = turn * (3.14159265f / 180);
    return fmodf(turn, 90) == 0 ? quarters[(int)(turn / 90 + 4) % 4]
                                : (TrpVec2){trp_cos(angle), trp_sin(angle)};
}

/* False for what has no extent: a point, a text, or a shape of no size. `place` is filled in. */
static bool draw_collider(const TrpTiledCollider *collider, const Picture *picture,
                          TrpVec2 place[3], TrpOutlineSpec *spec) {
    const TrpTiledShape *shape = &collider->shape;
    TrpVec2 x = turned_x_axis(collider->degrees), at = collider->position;
    float scale_x = (float)picture->scale[0], scale_y = (float)picture->scale[1];
    place[0] = (TrpVec2){x.x * scale_x, x.y * scale_y};
    place[1] = (TrpVec2){-x.y * scale_x, x.x * scale_y};
    place[2] = (TrpVec2){(float)((at.x - picture->size[0] / 2) * scale_x),
                         (float)((at.y - picture->size[1] / 2) * scale_y)};
    /* Enough sides for a round one to be right to a tenth of a pixel. */
    float size = trp_maxf(shape->size.x * scale_x, shape->size.y * scale_y);
    *spec = (TrpOutlineSpec){.outline = shape->kind == TRP_TILED_ELLIPSE    ? TRP_OUTLINE_ELLIPSE
                                        : shape->kind == TRP_TILED_CAPSULE  ? TRP_OUTLINE_CAPSULE
                                        : shape->kind == TRP_TILED_POLYGON  ? TRP_OUTLINE_POLYGON
                                        : shape->kind == TRP_TILED_POLYLINE ? TRP_OUTLINE_POLYLINE
                                                                            : TRP_OUTLINE_RECTANGLE,
                             .points = shape->points.items,
                             .count = shape->points.count,
                             .centre = shape->center,
                             .half = {shape->size.x / 2, shape->size.y / 2},
                             .round_sides = size <= 40 ? 32 : TRP_MOST_ROUND_SIDES,
                             .place = place};
    return shape->kind != TRP_TILED_POINT && shape->kind != TRP_TILED_TEXT &&
           (shape->points.count || shape->size.x != 0 || shape->size.y != 0);
}

/* On a hexagonal map, the picture is flipped and then turned. On any other, it is flipped along its
 * diagonal first. */
TrpPose trp_tile_pose(const TrpTileData *data, const TrpTileColliders *tile, uint32_t bits) {
    static const double cosines[] = {1, 0.5, -0.5, -1};
    static const double sines[] = {0, 0.8660254037844386, 0.8660254037844386, 0};
    TrpTiledTile flips = trp_tile_unpack(bits);
    double x = flips.flip_horizontal ? -1 : 1, y = flips.flip_vertical ? -1 : 1;
    if (flips.flip_diagonal && !data->is_hexagonal) {
        return (TrpPose){{tile->middles[1][0], tile->middles[1][1]}, {{0, x}, {y, 0}}};
    }
    int sixths = data->is_hexagonal ? flips.flip_diagonal + 2 * flips.turn_120 : 0;
    return (TrpPose){
        {tile->middles[0][0], tile->middles[0][1]},
        {{cosines[sixths] * x, -sines[sixths] * y}, {sines[sixths] * x, cosines[sixths] * y}}};
}

/* ---- All of them ---- */

/* The map is visited twice: first with no `data`, to measure, and then to fill it in. */
typedef struct Builder {
    TrpTileData *data;
    size_t size;
} Builder;

static void *take(Builder *builder, size_t size) {
    builder->size += trp_align_up(size, 8);
    return builder->data ? (char *)builder->data + builder->size - trp_align_up(size, 8) : NULL;
}

static const TrpChain *add_chain(Builder *builder, const TrpOutlineSpec *spec) {
    void *memory = take(builder, trp_chain_size(spec));
    return memory ? trp_chain_make(spec, memory) : NULL;
}

static void include_reach(TrpTileData *data, const TrpChain *chain, const TrpPose *pose) {
    const TrpRectangle *box = &chain->nodes[1];
    const TrpTileGrid *grid = &data->grid;
    for (int corner = 0; corner < 8; corner++) {
        double point[2];
        trp_pose_point(pose, corner & 1 ? box->high[0] : box->low[0],
                       corner & 2 ? box->high[1] : box->low[1], point);
        for (int i = 0; corner & 4 && i < 2; i++) {
            point[i] += grid->shifts[0][i] + grid->shifts[1][i];
        }
        for (int i = 0; i < 2; i++) {
            double reach = grid->inverse[i][0] * point[0] + grid->inverse[i][1] * point[1];
            /* A NaN stays, and makes the shape invalid. */
            data->low[i] = reach < data->low[i] || isnan(reach) ? reach : data->low[i];
            data->high[i] = reach > data->high[i] ? reach : data->high[i];
        }
    }
}

static void add_tile(Builder *builder, const TrpTiledMap *map, const TrpTiledTileset *tileset,
                     const TrpTiledTileInfo *info) {
    TrpTileData *data = builder->data;
    TrpTileColliders tile = {.gid = tileset->first_gid + (uint32_t)info->id};
    Picture picture = picture_of(map, tileset, info);
    tile.chains = take(builder, info->colliders.count * sizeof(TrpChain *));
    /* Flipped diagonally, the picture keeps its bottom left corner where it was. */
    for (int flipped = 0; data && flipped < 2; flipped++) {
        tile.middles[flipped][0] =
            data->grid.anchor[0] + tileset->offset_x * picture.scale[0] + picture.room[flipped] / 2;
        tile.middles[flipped][1] = data->grid.anchor[1] + tileset->offset_y * picture.scale[1] -
                                   picture.room[!flipped] / 2;
    }
    TRP_EACH_ITEM (collider, info->colliders) {
        TrpVec2 place[3];
        TrpOutlineSpec spec;
        const TrpChain *chain =
            draw_collider(collider, &picture, place, &spec) ? add_chain(builder, &spec) : NULL;
        for (uint32_t flips = 0; chain && flips < 16; flips++) {
            TrpPose pose = trp_tile_pose(data, &tile, flips << 28);
            include_reach(data, chain, &pose);
        }
        if (chain) {
            tile.chains[tile.count++] = chain;
        }
    }
    if (tile.count && trp_tileset_of(map, tile.gid) == tileset) {
        data->tiles[data->count++] = tile;
    }
}

static void add_tiles(Builder *builder, const TrpTiledMap *map) {
    size_t count = 0;
    TRP_EACH_ITEM (tileset, map->tilesets) {
        TRP_EACH_ITEM (info, tileset->tiles) {
            count += info->colliders.count != 0;
        }
    }
    TrpTileColliders *tiles = take(builder, count * sizeof *tiles);
    if (builder->data) {
        builder->data->tiles = tiles;
    }
    TRP_EACH_ITEM (tileset, map->tilesets) {
        TRP_EACH_ITEM (info, tileset->tiles) {
            if (info->colliders.count) {
                add_tile(builder, map, tileset, info);
            }
        }
    }
}

static const TrpTiledTileLayer *layer_of(const TrpShape *shape) {
    return trp_component(TrpTiledTileLayer, trp_parent(shape));
}

static size_t prepare(const TrpShape *shape, void *memory) {
    const TrpTiledTileLayer *layer = layer_of(shape);
    const TrpTiledMap *map = trp_map_of(layer);
    Builder builder = {.data = memory};
    TrpTileData *data = take(&builder, sizeof *data);
    if (!map) {
        return builder.size;
    }
    TrpTileGrid grid = trp_tile_grid(map);
    if (data) {
        *data = (TrpTileData){.layer = trp_ref(TrpTiledTileLayer, layer),
                              .map = trp_ref(TrpTiledMap, map),
                              .map_revision = map->revision_,
                              .layer_revision = layer->revision_,
                              .grid = grid,
                              .is_hexagonal = map->orientation == TRP_TILED_HEXAGONAL};
    }
    TrpOutlineSpec cell = {TRP_OUTLINE_POLYGON, grid.corners, .count = grid.corner_count};
    const TrpChain *whole =
        ((const TrpTileShape *)shape)->solid ? add_chain(&builder, &cell) : NULL;
    if (whole) {
        data->whole_cell = whole;
        include_reach(data, whole, &(TrpPose){.matrix = {{1, 0}, {0, 1}}});
    }
    if (((const TrpTileShape *)shape)->solid || trp_layer_has_colliders(layer, map)) {
        add_tiles(&builder, map);
    }
    return builder.size;
}

static bool is_empty(const TrpShape *shape, const void *memory) {
    const TrpTileData *data = memory;
    (void)shape;
    return !data->count && !data->whole_cell;
}

static bool is_outdated(const TrpShape *shape, const void *memory) {
    const TrpTileData *data = memory;
    const TrpTiledTileLayer *layer = layer_of(shape);
    const TrpTiledMap *map = trp_map_of(layer);
    return !trp_ref_equal(data->map, trp_ref(TrpTiledMap, map)) ||
           (layer && map &&
            (map->revision_ != data->map_revision || trp_get(shape, data->layer) != layer ||
             (is_empty(shape, data) && layer->revision_ != data->layer_revision)));
}

static const char *fault(const TrpShape *shape, const void *memory) {
    const TrpTileData *data = memory;
    (void)shape;
    if (!data->map.handle) {
        return "has no tiles: its actor needs a TiledTileLayer, and a TiledMap on it or above it";
    }
    return NULL;
}

static const TrpShapeKind tiles_kind = {.solid = trp_tiles_solid,
                                        .parts = trp_tiles_parts,
                                        .prepare = prepare,
                                        .is_outdated = is_outdated,
                                        .fault = fault,
                                        .is_vast = true,
                                        .is_empty = is_empty};

static void tiles_defaults(TrpTileShape *self) {
    self->super.kind = &tiles_kind;
    self->half_height = 32;
}

static void tiles_changed(TrpTileShape *self) {
    trp_shape_changed(self);
}

TRP_DEFINE(TrpTileShape,
    .defaults = tiles_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTileShape, half_height, .min = 0, .on_change = tiles_changed),
                   TRP_PROPERTY(TrpTileShape, solid, .on_change = tiles_changed)));
