/* One import of a Tiled map. The first error is reported and sets the prefab's `failed`; after
 * that every call is harmless and gives a default, so only loops need to check. */
#ifndef TRP_IMPORT_TILED_IMPORTER_H
#define TRP_IMPORT_TILED_IMPORTER_H

#include "base/names.h"
#include "base/report.h"
#include "import/ids/ids.h"
#include "import/prefab.h"

#include <troupe/import_tiled.h>

enum { TILED_ID_SIZE = 24 };

/* A map, a tileset or a template. */
typedef struct TiledFile {
    TrpDocument *document;
    const char *folder;           /* from the prefab's */
    struct TiledTileset *tileset; /* that it is or, in a template, that it uses */
    uint32_t first_gid;           /* of that tileset, in a template */
    uint64_t weight;
    struct TiledFile *next;
} TiledFile;

/* An element of one of those files. A NULL element reads as one with nothing in it. */
typedef struct TiledNode {
    TiledFile *file;
    const TrpElement *element;
} TiledNode;

typedef struct TiledTile {
    TiledNode node, properties, image;
    int32_t id;
    uint64_t weight; /* of its properties, which its objects repeat */
} TiledTile;

typedef struct TiledTileset {
    TiledNode node, mention; /* the same if it is embedded */
    uint32_t first_gid;
    uint32_t id_count;          /* 0 if the file does not tell */
    TRP_ARRAY(TiledTile) tiles; /* by id */
    TiledNode image, offset;
    bool warned;
} TiledTileset;

typedef struct TiledPoint {
    double x, y;
} TiledPoint;

typedef struct TiledBox {
    TiledPoint center, size;
} TiledBox;

/* From the pixels in which a map stores objects to those of Tiled's screen. */
typedef struct TiledProjection {
    TiledPoint x, y;
    double origin_x;
    bool is_isometric;
} TiledProjection;

typedef struct TiledObject {
    TiledNode node, base; /* `base` is its template's object */
    TrpElement *parent;   /* in the prefab */
    char id[TILED_ID_SIZE];
    uint64_t tiled_id;  /* 0 if it has none */
    uint32_t tile_bits; /* a gid of the map, and its flags */
    const TiledTileset *tileset;
    const TiledTile *tile; /* NULL if its tileset says nothing about it */
    const char *class_name;
    const TrpClass *cls; /* NULL for a plain actor */
} TiledObject;

/* The ids of layers, or of objects. */
typedef struct TiledIds {
    char letter;
    TrpMap uses;
    uint64_t highest;
} TiledIds;

typedef struct Tiled {
    const TrpImportOptions *options;
    TrpRegistry *project;
    TrpDocument *prefab;
    TrpArena arena;
    TrpAllocator lasting; /* takes from `arena` */
    TrpNames names;
    TrpBuffer text, long_value, entry_name; /* scratch */

    const char *map_path;
    TiledFile *files;
    TrpMap files_by_path, objects_by_id, classes_by_name;
    TrpMap unknown_properties; /* those for which a hint was sought, by class and name */
    TiledIds layer_ids, object_ids;
    TRP_ARRAY(TiledTileset *) tilesets; /* by first gid */
    TRP_ARRAY(TiledObject) objects;
    TiledProjection projection;
    bool is_infinite;
    uint32_t highest_gid;
    uint64_t cells, weight;
} Tiled;

/* Where <set>s go: an actor, a component or an <item>. Start with `{owner}`. */
typedef struct TiledTarget {
    TrpElement *owner, *extras;
} TiledTarget;

TRP_INLINE bool tiled_ok(const Tiled *tiled) {
    return !tiled->prefab->failed;
}

TRP_INLINE TrpLocation tiled_location(TiledNode node) {
    return node.element ? trp_element_location(node.file->document, node.element) : TRP_NOWHERE;
}

/* For a failure that was reported already. Gives false. */
TRP_INLINE bool tiled_fail(Tiled *tiled) {
    tiled->prefab->failed = true;
    return false;
}

#define tiled_report(tiled, severity, code, node, ...) \
    (tiled_ok(tiled) ? trp_report(&(tiled)->options->files.log, severity, code, \
                                  tiled_location(node), __VA_ARGS__) \
                     : (void)0)
/* These give false. */
#define tiled_refuse(tiled, code, node, ...) \
    (tiled_report(tiled, TRP_ERROR, code, node, __VA_ARGS__), tiled_fail(tiled))
#define tiled_error(tiled, node, ...) tiled_refuse(tiled, TRP_BAD_IMPORT, node, __VA_ARGS__)

/* Gives `enough`, and reports a lack of memory if that is false. */
TRP_INLINE bool tiled_memory(Tiled *tiled, bool enough) {
    return enough || tiled_refuse(tiled, TRP_OUT_OF_MEMORY, (TiledNode){0}, "out of memory");
}

TRP_INLINE const char *tiled_text(Tiled *tiled, const TrpBuffer *buffer) {
    return tiled_memory(tiled, !buffer->failed) ? trp_buffer_text(buffer) : "";
}

TRP_INLINE const char *tiled_get(TiledNode node, const char *attribute) {
    return node.element ? trp_element_get(node.element, attribute) : NULL;
}

TRP_INLINE bool tiled_is(TiledNode node, const char *name) {
    return node.element && strcmp(node.element->name, name) == 0;
}

TRP_INLINE TiledNode tiled_child(TiledNode node, const char *name) {
    return (TiledNode){node.file, node.element ? trp_element_child(node.element, name) : NULL};
}

TRP_INLINE TiledNode tiled_first(TiledNode node) {
    return (TiledNode){node.file,
                       node.element ? trp_element_skip_to_tag(node.element->first_child) : NULL};
}

TRP_INLINE TiledNode tiled_next(TiledNode node) {
    return (TiledNode){node.file, trp_element_skip_to_tag(node.element->next)};
}

#define TILED_EACH(tiled, child, node) \
    for (TiledNode child = tiled_first(node); child.element && tiled_ok(tiled); \
         child = tiled_next(child))

/* ---- files.c ---- */

/* The root of the map, or of the file that an attribute names. Each file is read once. */
TiledNode trp_tiled_open_map(Tiled *tiled, const char *path);
TiledNode trp_tiled_open(Tiled *tiled, TiledNode node, const char *attribute, const char *root);
/* A path in that node's file, as seen from the prefab. It lasts until `text` is next used. */
const char *trp_tiled_path(Tiled *tiled, TiledNode node, const char *path);
/* About how many bytes the node takes in a file. */
uint64_t trp_tiled_weigh(TiledNode node);
/* Counts bytes that the prefab will repeat, so that a small map cannot ask for a vast one. */
void trp_tiled_repeat(Tiled *tiled, TiledNode node, uint64_t weight);

/* ---- attributes.c ---- */

/* These read `text`, which is that of `what` in `node`. NULL and empty text give 0. */
double trp_tiled_parse_real(Tiled *tiled, TiledNode node, const char *what, const char *text);
bool trp_tiled_parse_flag(Tiled *tiled, TiledNode node, const char *what, const char *text);
/* These read an attribute. One that is absent is 0. */
double trp_tiled_real(Tiled *tiled, TiledNode node, const char *attribute);
int64_t trp_tiled_whole(Tiled *tiled, TiledNode node, const char *attribute, int64_t least,
                        int64_t most);
/* Its index among `words`, which end with NULL. */
size_t trp_tiled_choice(Tiled *tiled, TiledNode node, const char *attribute,
                        const char *const *words);
/* `class`, or `type` as most versions call it; NULL if both are empty. */
const char *trp_tiled_class(TiledNode node);

/* ---- ids.c ---- */

/* Note every id before choosing the first. Choosing gives Tiled's id, or 0 in an old map that has
 * none, and writes the id of a first import to `text`. */
void trp_tiled_note_id(Tiled *tiled, TiledNode node, TiledIds *ids);
uint64_t trp_tiled_choose_id(Tiled *tiled, TiledNode node, TiledIds *ids, char text[TILED_ID_SIZE]);
bool trp_tiled_id_is_shared(const TiledIds *ids, uint64_t id);
/* Tells the next import the id in Tiled of an actor whose own id does not show it. */
void trp_tiled_record_id(TrpDocument *prefab, TrpElement *actor, uint64_t id);
extern const TrpIdScheme trp_tiled_id_scheme;

/* ---- fields.c ---- */

/* Each adds an element to `owner`. A text that is NULL or empty adds nothing. */
TrpElement *trp_tiled_add_component(Tiled *tiled, TrpElement *actor, const char *suffix,
                                    const char *class_name);
/* An <item> of the array `name`, whose <set> is kept in `*array` and made if that is NULL. */
TrpElement *trp_tiled_add_item(Tiled *tiled, TrpElement *owner, const char *name,
                               TrpElement **array);
void trp_tiled_set(Tiled *tiled, TrpElement *owner, const char *name, const char *text);
void trp_tiled_set_number(Tiled *tiled, TrpElement *owner, const char *name, double number);
/* These two add nothing for (0, 0), unless the actor has a class, which may set another place. */
void trp_tiled_set_point(Tiled *tiled, TrpElement *owner, const char *name, TiledPoint point);
void trp_tiled_set_position(Tiled *tiled, TrpElement *actor, TiledPoint point, bool has_class);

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
void trp_tiled_copy(Tiled *tiled, TiledNode node, const TrpElement *shadow, const TiledForm *form,
                    TiledTarget *target);
void trp_tiled_copy_image(Tiled *tiled, TiledNode image, TiledTarget *target);

/* ---- classes.c ---- */

/* Gives each object the project's class of its class name, if there is one. */
void trp_tiled_choose_classes(Tiled *tiled);
/* Fits the class's BoxShape called `bounds`, if it has one, to a box. */
void trp_tiled_fit_bounds(Tiled *tiled, TrpElement *actor, const TrpClass *cls, TiledBox box);

/* ---- properties.c and class_values.c ---- */

/* The value of a <property> or an <item>, checked against its type. */
typedef struct TiledValue {
    TrpEntryType type;
    const char *type_name;
    const char *text; /* may be in the importer's scratch */
    double number;
    const TiledObject *object;
} TiledValue;

TiledValue trp_tiled_value(Tiled *tiled, TiledNode property);
/* Warns if a reference could mean another object as well. */
void trp_tiled_check_target(Tiled *tiled, TiledNode property, const TiledObject *target);

/* Custom properties come from each of `nodes`, which are <properties>, and a later one beats an
 * earlier. An actor gets those that `cls` has, or only `tags` if that is NULL, and a component for
 * the rest. */
void trp_tiled_add_properties(Tiled *tiled, const TiledNode *nodes, size_t count, TrpElement *actor,
                              const TrpClass *cls);
/* The same for the `properties` of a tileset or one of its parts. */
void trp_tiled_list_properties(Tiled *tiled, const TiledNode *nodes, size_t count,
                               TrpElement *item);

typedef enum TiledMatch { TILED_UNMATCHED, TILED_SET, TILED_STRUCT } TiledMatch;

/* Sets the custom property called `name` on the actor if its class has a place for it. `taken`
 * remembers the places that are set. A struct is matched member by member, by the caller. */
TiledMatch trp_tiled_match(Tiled *tiled, TiledNode property, const char *name, TrpElement *actor,
                           const TrpClass *cls, TrpMap *taken);

/* ---- tile_data.c and tile_layer.c ---- */

/* Takes a run of cells, each a gid and its flags. False stops the decoding. */
typedef bool TiledSink(void *user, const uint32_t *cells, size_t count);

/* Decodes `block`, which is `data` or one of its chunks, and stops at the first cell too many.
 * False unless there are exactly `expected`. `sink` may be NULL, to check only that. */
bool trp_tiled_decode(Tiled *tiled, TiledNode data, TiledNode block, uint64_t expected,
                      TiledSink *sink, void *user);
void trp_tiled_add_tiles(Tiled *tiled, TiledNode layer, TrpElement *component);

/* ---- tilesets.c ---- */

void trp_tiled_read_tilesets(Tiled *tiled, TiledNode map);
/* The tileset of a gid of the map, which `user` uses. NULL, with an error, if there is none. */
const TiledTileset *trp_tiled_use_gid(Tiled *tiled, TiledNode user, uint32_t gid);
/* A template's gid as the map's. Call it once all the map's own gids were used. */
uint32_t trp_tiled_translate_gid(Tiled *tiled, TiledNode object, uint32_t gid);
const TiledTile *trp_tiled_find_tile(const TiledTileset *tileset, uint32_t gid);
void trp_tiled_add_tilesets(Tiled *tiled, TrpElement *component);

/* ---- objects.c and shapes.c ---- */

/* Reads an object's own tile; and later its template, with what that and its tile give it. */
TiledObject trp_tiled_read_object(Tiled *tiled, TiledNode node);
void trp_tiled_inherit(Tiled *tiled, TiledObject *object);
void trp_tiled_add_object(Tiled *tiled, const TiledObject *object);
void trp_tiled_add_collider(Tiled *tiled, TiledNode node, TrpElement *item);

TRP_INLINE TiledPoint tiled_slant(const TiledProjection *projection, TiledPoint point) {
    return (TiledPoint){point.x * projection->x.x + point.y * projection->y.x,
                        point.x * projection->x.y + point.y * projection->y.y};
}

#define TILED_UPRIGHT ((TiledProjection){.x = {1, 0}, .y = {0, 1}})
#define TILED_SHAPES "ellipse capsule point polygon polyline text"

TiledBox trp_tiled_add_shape(Tiled *tiled, const TiledObject *object,
                             const TiledProjection *projection, TiledTarget *target);

#endif
