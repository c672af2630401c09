/* The components that an imported Tiled map is made of. Troupe draws nothing: they tell the game
 * what the map holds. A unit is a pixel, a TrpVec2 is an actor's own (x, z), and paths start from
 * the prefab's folder. Each call takes NULL, and then gives NULL or zero.
 *
 * `extras` holds whatever has no field of its own, as strings: an attribute under its name, and an
 * element, such as wangsets, as XML. */
#ifndef TROUPE_TILED_H
#define TROUPE_TILED_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Custom properties ---- */

typedef enum TrpEntryType {
    TRP_ENTRY_STRING,
    TRP_ENTRY_INT,
    TRP_ENTRY_FLOAT,
    TRP_ENTRY_BOOL,
    TRP_ENTRY_COLOR,
    TRP_ENTRY_FILE,
    TRP_ENTRY_OBJECT,
    TRP_ENTRY_CLASS, /* the members or items of these two follow, as entries of their own */
    TRP_ENTRY_LIST
} TrpEntryType;

typedef struct TrpPropertyEntry {
    TrpString name; /* with those of the classes and lists around it: Route/stops/0 */
    TrpEntryType type;
    TrpString custom_type; /* the name of its class or enum in Tiled, if it has one */
    TrpString text;        /* a string, a colour as #AARRGGBB, or a file */
    double number;         /* an int, a float, an object's id in Tiled, or a list's length */
    bool flag;
    TrpActorRef object;
} TrpPropertyEntry;

typedef TRP_ARRAY(TrpPropertyEntry) TrpPropertyEntries;

/* The custom properties that its actor's class does not have. */
TRP_LIBRARY_CLASS(TrpProperties, TrpComponent);
struct TrpProperties {
    TRP_EXTENDS(TrpProperties, TrpComponent);
    TrpPropertyEntries entries;
};

/* The entry with that name, or NULL. */
TRP_API const TrpPropertyEntry *trp_entry_find(const TrpPropertyEntries *entries, const char *name);
/* The same, in an actor's Properties. */
#define trp_custom_property(actor, name) trp_custom_property_(TRP_UP_(TrpActor, actor), name)

/* ---- Objects ---- */

typedef struct TrpTiledTile {
    uint32_t gid; /* among all the map's tilesets; 0 for no tile */
    bool flip_horizontal, flip_vertical;
    bool flip_diagonal; /* done first; on a hexagonal map, a turn of 60 degrees instead */
    bool turn_120;      /* only on a hexagonal map */
} TrpTiledTile;
TRP_LIBRARY_TYPE(TrpTiledTile);

typedef enum TrpTiledShapeKind {
    TRP_TILED_RECTANGLE,
    TRP_TILED_ELLIPSE,
    TRP_TILED_CAPSULE,
    TRP_TILED_POINT,
    TRP_TILED_POLYGON,
    TRP_TILED_POLYLINE,
    TRP_TILED_TEXT,
    TRP_TILED_TILE
} TrpTiledShapeKind;

typedef struct TrpTiledShape {
    TrpTiledShapeKind kind;
    TrpVec2 center, size; /* of the box around it, whatever its kind and alignment */
    /* Of a polygon or a polyline. Where the map slants the first three kinds, their corners. */
    TRP_ARRAY(TrpVec2) points;
    TrpString text;
    TrpTiledTile tile;
} TrpTiledShape;

TRP_LIBRARY_CLASS(TrpTiledObject, TrpComponent);
struct TrpTiledObject {
    TRP_EXTENDS(TrpTiledObject, TrpComponent);
    TrpString class_name; /* in Tiled, whether or not the project has it */
    TrpString template_file;
    TrpTiledShape shape;
    float opacity;
    bool visible;
    TrpPropertyEntries extras;
};

/* ---- Layers ---- */

/* By itself, a group or a layer of objects. */
TRP_LIBRARY_CLASS(TrpTiledLayer, TrpComponent);
struct TrpTiledLayer {
    TRP_EXTENDS(TrpTiledLayer, TrpComponent);
    TrpString class_name, tint;
    float opacity, parallax_x, parallax_y;
    bool visible;
    TrpPropertyEntries extras;
};

typedef struct TrpTiledImage {
    TrpString source;
    int32_t width, height;
} TrpTiledImage;

TRP_LIBRARY_CLASS(TrpTiledImageLayer, TrpTiledLayer);
struct TrpTiledImageLayer {
    TRP_EXTENDS(TrpTiledImageLayer, TrpTiledLayer);
    TrpTiledImage image;
    bool repeat_x, repeat_y;
};

typedef struct TrpTiledChunk {
    int32_t x, y;
    TrpString cells;
} TrpTiledChunk;

/* A cell that play has changed. It names its tileset, so it holds when a patch renumbers gids. See
 * TrpTiledTileset's `saved_name`. */
typedef struct TrpTiledChange {
    int32_t x, y;
    TrpString tileset;
    uint32_t namesakes_before; /* earlier tilesets with the same name */
    TrpTiledTile tile;         /* its gid is 1 for the tileset's first tile */
} TrpTiledChange;

/* Those of one chunk, by y and then x. */
typedef struct TrpTiledChanges {
    int32_t x, y;
    TRP_ARRAY(TrpTiledChange) cells;
} TrpTiledChanges;

TRP_LIBRARY_CLASS(TrpTiledTileLayer, TrpTiledLayer);
struct TrpTiledTileLayer {
    TRP_EXTENDS(TrpTiledTileLayer, TrpTiledLayer);
    int32_t left, top, width, height; /* in cells; all the tiles of its file are inside */
    /* The cells, packed. Read them with trp_tile_at. */
    TRP_ARRAY(uint32_t) palette;
    TRP_ARRAY(TrpTiledChunk) chunks;
    TRP_ARRAY(TrpTiledChanges) changes;
    uint32_t revision_, lost_;
};

/* The tile in a cell, which may be anywhere. It unpacks and allocates nothing. */
TRP_API TrpTiledTile trp_tile_at(const TrpTiledTileLayer *layer, int32_t x, int32_t y);
/* Changes any cell; a gid of 0 empties it. A tile shape follows at once, and a save keeps only the
 * changed cells. False, with an error, if the layer's map has no tileset for the gid, in a parallel
 * tick, or if memory runs out. */
TRP_API bool trp_set_tile(TrpTiledTileLayer *layer, int32_t x, int32_t y, TrpTiledTile tile);

typedef struct TrpTiledCell {
    int32_t x, y;
} TrpTiledCell;

typedef struct TrpTiledArea {
    TrpTiledCell first, last; /* `last` is before `first` if it is empty */
} TrpTiledArea;

/* The layer's own rectangle, grown to hold any tiles that play has put outside it. */
TRP_API TrpTiledArea trp_tile_area(const TrpTiledTileLayer *layer);

/* ---- The map and its tilesets ---- */

typedef struct TrpTiledFrame {
    int32_t tile_id, milliseconds;
} TrpTiledFrame;

/* An object from Tiled's collision editor, placed from its tile's top left corner. */
typedef struct TrpTiledCollider {
    TrpString name, class_name, template_file;
    TrpVec2 position;
    float degrees; /* clockwise */
    TrpTiledShape shape;
    TrpPropertyEntries properties, extras;
} TrpTiledCollider;

typedef struct TrpTiledTileInfo {
    int32_t id; /* in its tileset */
    TrpString class_name;
    TrpTiledImage image;         /* in a collection of images */
    int32_t x, y, width, height; /* the part of `image` that it shows; all of it if width is 0 */
    TRP_ARRAY(TrpTiledFrame) frames;
    TRP_ARRAY(TrpTiledCollider) colliders;
    TrpPropertyEntries properties, extras;
} TrpTiledTileInfo;

typedef struct TrpTiledTileset {
    uint32_t first_gid; /* a tile's id is its gid less this */
    TrpString name, class_name, source;
    int32_t tile_width, tile_height, spacing, margin, tile_count, columns, offset_x, offset_y;
    TrpTiledImage image;
    TRP_ARRAY(TrpTiledTileInfo) tiles; /* those that it says more about, by id */
    TrpPropertyEntries properties, extras;
    /* Unless the number is 0, changed cells know it as the saved_number-th tileset of this name. An
     * import sets the two when a tileset is renamed, or changes places with a namesake. */
    TrpString saved_name;
    uint32_t saved_number;
} TrpTiledTileset;

typedef enum TrpTiledOrientation {
    TRP_TILED_ORTHOGONAL,
    TRP_TILED_ISOMETRIC,
    TRP_TILED_OBLIQUE,
    TRP_TILED_STAGGERED,
    TRP_TILED_HEXAGONAL
} TrpTiledOrientation;

/* On the prefab's root. */
TRP_LIBRARY_CLASS(TrpTiledMap, TrpComponent);
struct TrpTiledMap {
    TRP_EXTENDS(TrpTiledMap, TrpComponent);
    TrpString class_name, background;
    TrpTiledOrientation orientation;
    int32_t width, height, tile_width, tile_height;
    int32_t hex_side_length, skew_x, skew_y;
    bool infinite, stagger_x, stagger_even;
    TRP_ARRAY(TrpTiledTileset) tilesets; /* by first_gid */
    TrpPropertyEntries extras;
    /* Where Tiled's cell (0, 0) and its pixel (0, 0) are. All are 0 until an import finds that the
     * map was resized, and moves them so that its contents stay where they were. */
    int32_t left, top;
    TrpVec2 corner;
    TRP_ARRAY(TrpTiledTileset) retired_tilesets; /* for the next import, should one come back */
    uint32_t revision_;
};

/* The nearest map on the layer's actor or above it. */
TRP_API TrpTiledMap *trp_map_of(const TrpTiledTileLayer *layer);
/* The tileset that a gid belongs to, and what that says about the tile; or NULL. */
TRP_API const TrpTiledTileset *trp_tileset_of(const TrpTiledMap *map, uint32_t gid);
TRP_API const TrpTiledTileInfo *trp_tile_info(const TrpTiledMap *map, uint32_t gid);
/* The middle of a cell, in its layer's space, for any orientation. */
TRP_API TrpVec3 trp_cell_center(const TrpTiledMap *map, int32_t x, int32_t y);
/* The cell that holds a point of its layer's space. */
TRP_API TrpTiledCell trp_cell_at(const TrpTiledMap *map, TrpVec3 point);

/* Registers all of the above. Opening a project does this too. */
TRP_API bool trp_register_tiled(TrpRegistry *registry);

/* ==== What the macros above are made of ==== */

TRP_API const TrpPropertyEntry *trp_custom_property_(const TrpActor *actor, const char *name);

/* These let the functions of the same names take a subclass or a reference. */
#define trp_tile_at(layer, ...) trp_tile_at(TRP_UP_(TrpTiledTileLayer, layer), __VA_ARGS__)
#define trp_set_tile(layer, ...) trp_set_tile(TRP_UP_(TrpTiledTileLayer, layer), __VA_ARGS__)
#define trp_tile_area(layer) trp_tile_area(TRP_UP_(TrpTiledTileLayer, layer))
#define trp_map_of(layer) trp_map_of(TRP_UP_(TrpTiledTileLayer, layer))
#define trp_tileset_of(map, ...) trp_tileset_of(TRP_UP_(TrpTiledMap, map), __VA_ARGS__)
#define trp_tile_info(map, ...) trp_tile_info(TRP_UP_(TrpTiledMap, map), __VA_ARGS__)
#define trp_cell_center(map, ...) trp_cell_center(TRP_UP_(TrpTiledMap, map), __VA_ARGS__)
#define trp_cell_at(map, ...) trp_cell_at(TRP_UP_(TrpTiledMap, map), __VA_ARGS__)

TRP_END_C

#endif
