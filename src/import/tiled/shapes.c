/* An object's shape, as Tiled's screen shows it before the object is turned. */
#include "base/number.h"
#include "gameplay/tile_packing.h"
#include "import/tiled/importer.h"
#include "reflect/registry.h"
#include "xml/tree.h"

typedef struct Outline {
    Tiled *tiled;
    const TiledProjection *projection;
    TrpElement *owner, *points;
    TiledPoint least, most;
} Outline;

static void add_point(Outline *outline, TiledPoint point) {
    point = tiled_slant(outline->projection, point);
    if (!outline->points) {
        outline->least = outline->most = point;
    }
    outline->least = (TiledPoint){fmin(outline->least.x, point.x), fmin(outline->least.y, point.y)};
    outline->most = (TiledPoint){fmax(outline->most.x, point.x), fmax(outline->most.y, point.y)};
    trp_import_give_floats(
        outline->tiled->prefab,
        trp_tiled_add_item(outline->tiled, outline->owner, "shape.points", &outline->points),
        (float[]){(float)point.x, (float)point.y}, 2);
}

static TiledBox box_around(const Outline *outline) {
    TiledPoint least = outline->least, most = outline->most;
    return (TiledBox){{(least.x + most.x) / 2, (least.y + most.y) / 2},
                      {most.x - least.x, most.y - least.y}};
}

static TiledBox add_points(Outline *outline, TiledNode shape) {
    const char *text = tiled_get(shape, "points");
    while (text && *(text += strspn(text, TRP_XML_SPACE)) && tiled_ok(outline->tiled)) {
        float x = 0, y = 0;
        const char *rest = trp_float_read(text, &x);
        rest = rest && *rest == ',' ? trp_float_read(rest + 1, &y) : NULL;
        if (!rest || !strchr(TRP_XML_SPACE, *rest) || !isfinite(x) || !isfinite(y)) {
            (void)tiled_error(outline->tiled, shape,
                              "the points have '%.20s'; each must be two numbers, such as 1.5,2",
                              text);
        }
        add_point(outline, (TiledPoint){x, y});
        text = rest;
    }
    return box_around(outline);
}

static TiledBox add_corners(Outline *outline, TiledPoint size) {
    add_point(outline, (TiledPoint){0, 0});
    add_point(outline, (TiledPoint){size.x, 0});
    add_point(outline, size);
    add_point(outline, (TiledPoint){0, size.y});
    return box_around(outline);
}

/* That of a part of the tile's own image, of all of it, or of the tileset's grid. */
static double natural_length(Tiled *tiled, const TiledObject *object, const char *name,
                             const char *name_in_tileset) {
    const TiledTile *tile = object->tile;
    double length = tile ? trp_tiled_real(tiled, tile->node, name) : 0;
    length = length == 0 && tile ? trp_tiled_real(tiled, tile->image, name) : length;
    return length != 0 ? length : trp_tiled_real(tiled, object->tileset->node, name_in_tileset);
}

/* Where the object's position is in its picture, from (0, 0) at the top left to (1, 1). */
static TiledPoint anchor_of(Tiled *tiled, const TiledObject *object, bool is_isometric) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    size_t choice = trp_tiled_choice(tiled, object->tileset->node, "objectalignment", alignments);
    if (!choice) {
        return (TiledPoint){is_isometric ? 0.5 : 0, 1};
    }
    size_t column = (choice - 1) % 3, row = (choice - 1) / 3;
    return (TiledPoint){(double)column / 2, (double)row / 2};
}

static double tile_center(double size, double natural, double anchor, double offset) {
    return size * (0.5 - anchor) + (natural != 0 ? offset * size / natural : offset);
}

static TiledBox add_tile(Outline *outline, const TiledObject *object, TiledPoint size) {
    Tiled *tiled = outline->tiled;
    TrpTiledTile tile = trp_tile_unpack(object->tile_bits);
    TrpElement *owner = outline->owner;
    trp_tiled_set_number(tiled, owner, "shape.tile.gid", tile.gid);
    trp_tiled_set(tiled, owner, "shape.tile.flip_horizontal", tile.flip_horizontal ? "true" : NULL);
    trp_tiled_set(tiled, owner, "shape.tile.flip_vertical", tile.flip_vertical ? "true" : NULL);
    trp_tiled_set(tiled, owner, "shape.tile.flip_diagonal", tile.flip_diagonal ? "true" : NULL);
    trp_tiled_set(tiled, owner, "shape.tile.turn_120", tile.turn_120 ? "true" : NULL);

    TiledPoint natural = {natural_length(tiled, object, "width", "tilewidth"),
                          natural_length(tiled, object, "height", "tileheight")};
    size = (TiledPoint){size.x != 0 ? size.x : natural.x, size.y != 0 ? size.y : natural.y};
    TiledPoint anchor = anchor_of(tiled, object, outline->projection->is_isometric);
    TiledNode offset = object->tileset->offset;
    return (TiledBox){
        {tile_center(size.x, natural.x, anchor.x, trp_tiled_real(tiled, offset, "x")),
         tile_center(size.y, natural.y, anchor.y, trp_tiled_real(tiled, offset, "y"))},
        size};
}

static void add_text(Tiled *tiled, TiledNode shape, TiledTarget *target) {
    trp_buffer_truncate(&tiled->long_value, 0);
    trp_element_text(shape.element, &tiled->long_value);
    trp_tiled_set(tiled, target->owner, "shape.text", tiled_text(tiled, &tiled->long_value));
    trp_tiled_copy(tiled, shape, NULL, &(TiledForm){.prefix = "text/"}, target);
}

static TiledNode shape_of(Tiled *tiled, TiledNode object) {
    TILED_EACH(tiled, child, object) {
        if (trp_names_include(TILED_SHAPES, child.element->name)) {
            return child;
        }
    }
    return (TiledNode){0};
}

static TiledPoint size_of(Tiled *tiled, TiledNode object) {
    return (TiledPoint){trp_tiled_real(tiled, object, "width"),
                        trp_tiled_real(tiled, object, "height")};
}

TiledBox trp_tiled_add_shape(Tiled *tiled, const TiledObject *object,
                             const TiledProjection *projection, TiledTarget *target) {
    TiledNode shape = shape_of(tiled, object->node);
    shape = shape.element ? shape : shape_of(tiled, object->base);
    TiledPoint size = size_of(tiled, object->node);
    /* Tiled overrides a template's size whole, and only with one that has an area. */
    if (object->base.element && (size.x <= 0 || size.y <= 0)) {
        size = size_of(tiled, object->base);
    }
    TiledBox box = {{size.x / 2, size.y / 2}, {fabs(size.x), fabs(size.y)}};
    Outline outline = {tiled, projection, .owner = target->owner};
    trp_tiled_set(tiled, target->owner, "shape.kind",
                  object->tileset ? "tile"
                  : shape.element ? shape.element->name
                                  : "rectangle");
    if (object->tileset) {
        box = add_tile(&outline, object, size);
    } else if (tiled_is(shape, "polygon") || tiled_is(shape, "polyline")) {
        box = add_points(&outline, shape);
    } else if (tiled_is(shape, "text")) {
        add_text(tiled, shape, target);
    } else if (tiled_is(shape, "point")) {
        box = (TiledBox){0};
    } else if (projection->x.y != 0 || projection->y.x != 0) {
        box = add_corners(&outline, size);
    }
    trp_tiled_set_point(tiled, target->owner, "shape.center", box.center);
    trp_tiled_set_point(tiled, target->owner, "shape.size", box.size);
    return box;
}
