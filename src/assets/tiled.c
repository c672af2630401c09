/* The classes of an imported Tiled map. */
#include "assets/tile_cells.h"
#include "base/report.h"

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

TRP_DEFINE_STRUCT(TrpTiledChange,
    TRP_PROPERTY(TrpTiledChange, x),
    TRP_PROPERTY(TrpTiledChange, y),
    TRP_PROPERTY(TrpTiledChange, tileset),
    TRP_PROPERTY(TrpTiledChange, namesakes_before),
    TRP_PROPERTY_OF(TrpTiledChange, tile, TrpTiledTile));

TRP_DEFINE_STRUCT(TrpTiledChanges,
    TRP_PROPERTY(TrpTiledChanges, x),
    TRP_PROPERTY(TrpTiledChanges, y),
    TRP_ARRAY_OF(TrpTiledChanges, cells, TrpTiledChange));

TRP_DEFINE_STRUCT(TrpTiledCell,
    TRP_PROPERTY(TrpTiledCell, x),
    TRP_PROPERTY(TrpTiledCell, y));

/* For graphs, which work in world space. */
static TrpTiledCell cell_at(const TrpTiledTileLayer *self, TrpVec3 point) {
    TrpMatrix place = trp_world_transform(trp_parent(self)), inverse;
    return trp_matrix_invert(&place, &inverse)
               ? trp_cell_at(trp_map_of(self), trp_matrix_point(&inverse, point))
               : (TrpTiledCell){0, 0};
}

static TrpVec3 cell_center(const TrpTiledTileLayer *self, int32_t x, int32_t y) {
    TrpMatrix place = trp_world_transform(trp_parent(self));
    return trp_matrix_point(&place, trp_cell_center(trp_map_of(self), x, y));
}

TRP_DEFINE_STRUCT(TrpTiledArea,
    TRP_PROPERTY_OF(TrpTiledArea, first, TrpTiledCell),
    TRP_PROPERTY_OF(TrpTiledArea, last, TrpTiledCell));

static TrpPropertyEntry or_nothing(const TrpPropertyEntry *entry) {
    return entry ? *entry : (TrpPropertyEntry){0};
}

static TrpPropertyEntry custom_property(TrpWorld *world, TrpActorRef target, TrpString name) {
    return or_nothing(trp_custom_property(trp_get(world, target), trp_text(name)));
}

static const TrpTiledTileInfo *info_at(const TrpTiledTileLayer *self, int32_t x, int32_t y) {
    return trp_tile_info(trp_map_of(self), trp_tile_at(self, x, y).gid);
}

static TrpPropertyEntry tile_property(const TrpTiledTileLayer *self, int32_t x, int32_t y,
                                      TrpString name) {
    const TrpTiledTileInfo *info = info_at(self, x, y);
    return or_nothing(info ? trp_entry_find(&info->properties, trp_text(name)) : NULL);
}

static TrpString tile_class(const TrpTiledTileLayer *self, int32_t x, int32_t y) {
    const TrpTiledTileInfo *info = info_at(self, x, y);
    return info ? info->class_name : (TrpString){0};
}

#define CELLS .on_change = trp_tile_layer_changed
TRP_DEFINE(TrpTiledTileLayer,
    .on_register = trp_tile_layer_registered,
    .on_unregister = trp_tile_layer_changed,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledTileLayer, left, CELLS),
                   TRP_PROPERTY(TrpTiledTileLayer, top, CELLS),
                   TRP_PROPERTY(TrpTiledTileLayer, width, CELLS),
                   TRP_PROPERTY(TrpTiledTileLayer, height, CELLS),
                   TRP_ARRAY_OF(TrpTiledTileLayer, palette, uint32_t, CELLS),
                   TRP_ARRAY_OF(TrpTiledTileLayer, chunks, TrpTiledChunk, CELLS),
                   TRP_ARRAY_OF(TrpTiledTileLayer, changes, TrpTiledChanges, CELLS, .read_only = true)),
    TRP_PURE_FUNCTION(trp_tile_at, TrpTiledTile, tile_at, (int32_t, x), (int32_t, y)),
    TRP_FUNCTION(trp_set_tile, bool, set_tile, (int32_t, x), (int32_t, y), (TrpTiledTile, tile)),
    TRP_PURE_FUNCTION(trp_tile_area, TrpTiledArea, tile_area),
    TRP_PURE_FUNCTION(tile_class, TrpString, tile_class, (int32_t, x), (int32_t, y)),
    TRP_PURE_FUNCTION(tile_property, TrpPropertyEntry, tile_property, (int32_t, x), (int32_t, y),
                      (TrpString, name)),
    TRP_STATIC_PURE_FUNCTION(custom_property, TrpPropertyEntry, custom_property,
                             (TrpActorRef, target), (TrpString, name)),
    TRP_PURE_FUNCTION(cell_at, TrpTiledCell, cell_at, (TrpVec3, point)),
    TRP_PURE_FUNCTION(cell_center, TrpVec3, cell_center, (int32_t, x), (int32_t, y)));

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
    TRP_PROPERTY(TrpTiledTileInfo, x),
    TRP_PROPERTY(TrpTiledTileInfo, y),
    TRP_PROPERTY(TrpTiledTileInfo, width),
    TRP_PROPERTY(TrpTiledTileInfo, height),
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
    TRP_ARRAY_OF(TrpTiledTileset, extras, TrpPropertyEntry),
    TRP_PROPERTY(TrpTiledTileset, saved_name),
    TRP_PROPERTY(TrpTiledTileset, saved_number));

#define GRID .on_change = trp_tiled_map_changed
TRP_DEFINE(TrpTiledMap,
    .on_unregister = trp_tiled_map_changed,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTiledMap, class_name),
                   TRP_PROPERTY(TrpTiledMap, background),
                   TRP_PROPERTY_OF(TrpTiledMap, orientation, TrpTiledOrientation, GRID),
                   TRP_PROPERTY(TrpTiledMap, width),
                   TRP_PROPERTY(TrpTiledMap, height, GRID),
                   TRP_PROPERTY(TrpTiledMap, tile_width, GRID),
                   TRP_PROPERTY(TrpTiledMap, tile_height, GRID),
                   TRP_PROPERTY(TrpTiledMap, hex_side_length, GRID),
                   TRP_PROPERTY(TrpTiledMap, skew_x, GRID),
                   TRP_PROPERTY(TrpTiledMap, skew_y, GRID),
                   TRP_PROPERTY(TrpTiledMap, infinite),
                   TRP_PROPERTY(TrpTiledMap, stagger_x, GRID),
                   TRP_PROPERTY(TrpTiledMap, stagger_even, GRID),
                   TRP_ARRAY_OF(TrpTiledMap, tilesets, TrpTiledTileset, .on_change = trp_tilesets_changed),
                   TRP_ARRAY_OF(TrpTiledMap, extras, TrpPropertyEntry),
                   TRP_PROPERTY(TrpTiledMap, left, GRID),
                   TRP_PROPERTY(TrpTiledMap, top, GRID),
                   TRP_PROPERTY(TrpTiledMap, corner, GRID),
                   TRP_ARRAY_OF(TrpTiledMap, retired_tilesets, TrpTiledTileset, .read_only = true)));

bool trp_register_tiled(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_register(TrpProperties, registry) && trp_register(TrpTiledObject, registry) &&
           trp_register(TrpTiledImageLayer, registry) &&
           trp_register(TrpTiledTileLayer, registry) && trp_register(TrpTiledMap, registry);
}
