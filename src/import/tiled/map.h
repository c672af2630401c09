/* Reading one Tiled map, with the tilesets, templates and project that belong to it. All of them
 * are read as the elements of Tiled's XML, whichever form they were saved in. */
#ifndef TRP_IMPORT_TILED_MAP_H
#define TRP_IMPORT_TILED_MAP_H

#include "import/custom/custom.h"

#include <math.h>

typedef struct TiledTile {
    SourceNode node, properties, image;
    int32_t id;
    bool collides;
    uint64_t weight; /* of its properties and colliders, which its objects repeat */
} TiledTile;

typedef struct TiledTileset {
    SourceNode node, mention; /* the same if it is embedded */
    uint32_t first_gid;
    uint32_t id_count;          /* 0 if the file does not tell */
    TRP_ARRAY(TiledTile) tiles; /* by id */
    SourceNode image, offset, grid;
    bool warned;
} TiledTileset;

typedef struct TiledPoint {
    double x, y;
} TiledPoint;

typedef struct TiledBox {
    TiledPoint center, size;
} TiledBox;

/* An affine map: where the two axes go, and where (0, 0) does. */
typedef struct TiledTransform {
    TiledPoint x, y, origin;
} TiledTransform;

typedef enum TiledSolidity { TILED_UNMARKED, TILED_SOLID, TILED_NOT_SOLID } TiledSolidity;
enum { TILED_CHANNEL_SETS = 3 }; /* a shape's `channels`, `ignores` and `overlaps` */

/* What the properties `solid`, `channels` and so on say, on a part of the map or else on the
 * nearest one around it. */
typedef struct TiledCollision {
    TiledSolidity solidity;
    uint32_t sets[TILED_CHANNEL_SETS];
    bool has_set[TILED_CHANNEL_SETS];
} TiledCollision;

typedef struct TiledObject {
    SourceNode node, base;    /* `base` is its template's object */
    TrpElement *parent;       /* in the prefab */
    TiledCollision collision; /* of its layer */
    CustomTarget target;
    uint64_t tiled_id;  /* 0 if it has none */
    uint32_t tile_bits; /* a gid of the map, and its flags */
    const TiledTileset *tileset;
    const TiledTile *tile; /* NULL if its tileset says nothing about it */
    const char *class_name;
} TiledObject;

/* The ids of layers, or of objects. */
typedef struct TiledIds {
    char letter;
    TrpMap uses;
    uint64_t highest;
} TiledIds;

/* What the maps of a world pass on to one another, since most share one project. */
typedef struct TiledProjects {
    SourceFile *current; /* NULL if the map has none */
    TrpMap types;        /* of that one, each a SourceNode, by use and name */
    TrpMap by_folder;    /* the path that each search found, or "" */
} TiledProjects;

/* Where the prefab has Tiled's cell (0, 0), and its pixel (0, 0). */
typedef struct TiledOrigin {
    TrpTiledCell cell;
    TiledPoint corner;
} TiledOrigin;

enum { TILED_FURTHEST_ORIGIN = 1 << 28 }; /* in cells */

/* What is known of the maps from the import before. If one turns out to have been shifted, the
 * source is read a second time, and this outlasts the first importer. */
typedef struct TiledHistory {
    TrpMap earlier; /* the holder of each map in the importer's earlier prefab */
    TrpArena arena;
    TrpMap moved;    /* the new TiledOrigin of each map that was shifted; in `arena` */
    bool is_settled; /* this is the second time */
} TiledHistory;

typedef struct TiledMap {
    const char *id_prefix; /* sets apart the maps of a world; otherwise empty */
    TiledProjects projects;
    TiledHistory *history;
    TiledOrigin origin;
    TrpTiledOrientation orientation;
    TiledIds layer_ids, object_ids;
    TRP_ARRAY(TiledTileset *) tilesets; /* by first gid */
    TrpMap tilesets_by_file;            /* that a file is or, if it is a template, that it uses */
    TRP_ARRAY(TiledObject) objects;
    TRP_ARRAY(TiledPoint) points; /* of the last figure that was read */
    TiledTransform projection;    /* from the pixels in which it stores objects to the screen's */
    bool is_isometric, is_infinite;
    uint32_t highest_gid;
    uint64_t cells; /* with those of the world's earlier maps */
} TiledMap;

/* Where <set>s go: an actor, a component or an <item>. Start with `{owner}`. */
typedef struct TiledTarget {
    TrpElement *owner, *extras;
} TiledTarget;

/* ---- map.c and world.c ---- */

/* Adds the map's components and layers to an actor, or to the prefab's root. */
void trp_tiled_add_map(Importer *importer, SourceNode map, TrpElement *owner,
                       const char *id_prefix);
void trp_tiled_add_world(Importer *importer, SourceNode root);

/* ---- files.c ---- */

/* The root of the file that is being imported, whatever that is. */
SourceNode trp_tiled_open_first(Importer *importer);
/* The root of a file that `node` names, which must be a `root`. Each file is read once. */
SourceNode trp_tiled_open_path(Importer *importer, SourceNode node, const char *path,
                               const char *root);
/* The same for the path in an attribute; nothing if there is none. */
SourceNode trp_tiled_open(Importer *importer, SourceNode node, const char *attribute,
                          const char *root);
/* Gives `root` if it has that name, and otherwise nothing, with an error. */
SourceNode trp_tiled_expect(Importer *importer, SourceNode root, const char *name);

/* ---- json_forms.c ---- */

/* A file in one of Tiled's JSON formats as the elements of its XML, or NULL with an error. A file
 * that does not say what it is counts as a `root`. */
TrpDocument *trp_tiled_read_json(const char *path, const TrpBuffer *bytes, const char *root,
                                 const TrpFileOptions *options);

/* ---- project_file.c and custom_types.c ---- */

/* Finds and reads the .tiled-project of a map, if it has one. */
void trp_tiled_find_project(Importer *importer, SourceNode map);
/* Makes it the current project; nothing stands for none. */
void trp_tiled_read_types(Importer *importer, SourceNode project);
/* Gives the values of custom types in a file what only the project knows: the members that are at
 * their defaults, and the types that JSON leaves out. Then it weighs the file. */
void trp_tiled_complete(Importer *importer, SourceFile *file);
/* The <properties> that a class gives to a `user`, such as "object" or "layer"; or nothing. */
SourceNode trp_tiled_defaults(Importer *importer, const char *class_name, const char *user);

/* ---- ids.c ---- */

/* Note every id before choosing the first. Choosing gives the id of a first import, and sets
 * `*tiled_id` to Tiled's, or to 0 in an old map that has none. */
void trp_tiled_note_id(Importer *importer, SourceNode node, TiledIds *ids);
const char *trp_tiled_choose_id(Importer *importer, SourceNode node, TiledIds *ids,
                                uint64_t *tiled_id);
/* Tells the next import the id in Tiled of an actor whose own id does not show it. */
void trp_tiled_record_id(TrpDocument *prefab, TrpElement *actor, uint64_t id);
/* Whether an actor's first component, which says what part of a map it is, has that class. */
bool trp_tiled_starts_with(const TrpElement *actor, const char *component_class);
extern const TrpIdScheme trp_tiled_id_scheme;

/* ---- resize.c and tileset_ids.c ---- */

/* A map's holder is the actor that has its TiledMap, or the prefab's root. */
void trp_tiled_list_earlier_maps(Importer *importer);
/* The holder of the same map in the earlier prefab, or NULL. */
const TrpElement *trp_tiled_earlier_map(const Importer *importer, const TrpElement *holder);
TiledOrigin trp_tiled_origin(const Importer *importer, const TrpElement *holder);
/* Once the map is imported: if it was shifted, moves its origin in the history, or warns. */
void trp_tiled_follow_shift(Importer *importer, SourceNode map, const TrpElement *holder);
/* Both are TiledMap components. */
void trp_tiled_keep_tilesets(Importer *importer, const TrpElement *earlier, TrpElement *settings);

/* ---- fields.c ---- */

/* `class`, or `type` as most versions call it; NULL if both are empty. */
const char *trp_tiled_class(SourceNode node);
/* The sources of the custom properties of anything but an object: its class's, then its own. */
void trp_tiled_list_sources(Importer *importer, SourceNode node, const char *user,
                            SourceNode sources[2]);
/* These two add nothing for (0, 0), unless the actor has a class, which may set another place. */
void trp_tiled_set_point(Importer *importer, TrpElement *owner, const char *name, TiledPoint point);
void trp_tiled_set_position(Importer *importer, TrpElement *actor, TiledPoint point,
                            bool has_class);

typedef enum TiledFieldKind {
    TILED_TEXT,
    TILED_PATH,
    TILED_WHOLE,
    TILED_REAL,
    TILED_FLAG
} TiledFieldKind;

typedef struct TiledField {
    const char *attribute, *property;
    TiledFieldKind kind;
} TiledField;

/* What becomes of an element's parts. Any that it does not name is kept among the extras. */
typedef struct TiledForm {
    const TiledField *fields;          /* attributes that are copied; ends with a zeroed one */
    const char *attributes, *children; /* what the caller sees to, with spaces between */
    const char *prefix;                /* of the extras' names */
} TiledForm;

/* Leaves out the attributes that `shadow`, which may be NULL, has too. */
void trp_tiled_copy(Importer *importer, SourceNode node, const TrpElement *shadow,
                    const TiledForm *form, TiledTarget *target);
void trp_tiled_copy_image(Importer *importer, SourceNode image, TiledTarget *target);

/* ---- tile_data.c and tile_layer.c ---- */

/* Takes a run of cells, each a gid and its flags. False stops the decoding. */
typedef bool TiledSink(void *user, const uint32_t *cells, size_t count);

/* Decodes `block`, which is `data` or one of its chunks, and stops at the first cell too many.
 * False unless there are exactly `expected`. `sink` may be NULL, to check only that. */
bool trp_tiled_decode(Importer *importer, SourceNode data, SourceNode block, uint64_t expected,
                      TiledSink *sink, void *user);
void trp_tiled_add_tiles(Importer *importer, SourceNode layer, TrpElement *component);

/* ---- tilesets.c ---- */

void trp_tiled_read_tilesets(Importer *importer, SourceNode map);
/* The tileset of a gid of the map, which `user` uses. NULL, with an error, if there is none. */
const TiledTileset *trp_tiled_use_gid(Importer *importer, SourceNode user, uint32_t gid);
/* A template's gid as the map's. Call it once all the map's own gids were used. */
uint32_t trp_tiled_translate_gid(Importer *importer, SourceNode object, uint32_t gid);
const TiledTile *trp_tiled_find_tile(const TiledTileset *tileset, uint32_t gid);
bool trp_tiled_has_colliders(const Importer *importer);
void trp_tiled_add_tilesets(Importer *importer, TrpElement *component);

/* ---- objects.c ---- */

/* Reads an object's own tile; and later its template, with what that and its tile give it. */
TiledObject trp_tiled_read_object(Importer *importer, SourceNode node);
void trp_tiled_inherit(Importer *importer, TiledObject *object);
/* These may come from its template. The name may be NULL. */
const char *trp_tiled_name(const TiledObject *object);
double trp_tiled_degrees(Importer *importer, const TiledObject *object);
TiledPoint trp_tiled_position(Importer *importer, const TiledObject *object,
                              const TiledTransform *projection);
void trp_tiled_add_object(Importer *importer, const TiledObject *object);
/* One of a tile's colliders, as an item of its tileset. */
void trp_tiled_add_collider(Importer *importer, SourceNode node, const TiledTransform *projection,
                            TrpElement *item);

/* ---- shapes.c ---- */

#define TILED_UPRIGHT ((TiledTransform){.x = {1, 0}, .y = {0, 1}})
#define TILED_SHAPES "ellipse capsule point polygon polyline text"

/* For a direction, which the origin does not move. */
TRP_INLINE TiledPoint tiled_slant(const TiledTransform *by, TiledPoint point) {
    return (TiledPoint){point.x * by->x.x + point.y * by->y.x,
                        point.x * by->x.y + point.y * by->y.y};
}

TRP_INLINE TiledPoint tiled_move(const TiledTransform *by, TiledPoint point) {
    point = tiled_slant(by, point);
    return (TiledPoint){point.x + by->origin.x, point.y + by->origin.y};
}

/* Onto a grid of diamonds, each `cell` in size, whose first column has `rows` of them. */
TiledTransform trp_tiled_isometric(TiledPoint cell, double rows);

/* An object's shape, in the pixels that it is stored in. */
typedef struct TiledFigure {
    TrpTiledShapeKind kind;
    SourceNode node; /* that gives its kind; nothing for a rectangle */
    TiledPoint size;
} TiledFigure;

/* Puts its points, or else the corners of its size, in the map's `points`. */
TiledFigure trp_tiled_read_figure(Importer *importer, const TiledObject *object);
/* Replaces them with the corners of a box that starts at (0, 0). */
void trp_tiled_put_corners(Importer *importer, TiledPoint size);
const char *trp_tiled_kind_name(TrpTiledShapeKind kind);
/* Moves the map's `points`, and gives the box around them. */
TiledBox trp_tiled_move_points(TiledMap *map, const TiledTransform *by);
/* The size of a tile's picture. `tile` may be NULL. */
TiledPoint trp_tiled_tile_size(Importer *importer, const TiledTileset *tileset,
                               const TiledTile *tile);
/* Where a tile object of that size shows its picture, from the object's position. */
TiledBox trp_tiled_picture(Importer *importer, const TiledObject *object, TiledPoint size);
/* From the pixels in which a tile stores its colliders to those of its picture. */
TiledTransform trp_tiled_collider_projection(Importer *importer, const TiledTileset *tileset,
                                             const TiledTile *tile);
void trp_tiled_add_shape(Importer *importer, const TiledObject *object,
                         const TiledTransform *projection, TiledTarget *target);

/* ---- polygons.c ---- */

/* Warns if the polygon in the map's `points` has too few of them, or crosses itself. */
void trp_tiled_check_polygon(Importer *importer, const TiledObject *object);

/* ---- colliders.c ---- */

/* What those properties say, or else `around`. */
TiledCollision trp_tiled_collision(Importer *importer, const SourceNode *sources, size_t count,
                                   TiledCollision around);
void trp_tiled_set_channels(Importer *importer, TrpElement *shape, const TiledCollision *collision);
/* Gives the object's outline to its class's `bounds`, or to a new shape if it is solid. */
void trp_tiled_add_outline(Importer *importer, const TiledObject *object, TiledCollision collision,
                           TrpElement *actor);

#endif
