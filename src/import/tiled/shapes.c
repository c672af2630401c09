/* An object's shape, as Tiled's screen shows it before the object is turned. */
#include "assets/tile_packing.h"
#include "base/number.h"
#include "import/tiled/map.h"
#include "reflect/registry.h"
#include "xml/tree.h"

TiledTransform trp_tiled_isometric(TiledPoint cell, double rows) {
    /* Along both axes, a cell is as many pixels as it is high on the screen. */
    return (TiledTransform){.x = {cell.x / cell.y / 2, 0.5},
                            .y = {-cell.x / cell.y / 2, 0.5},
                            .origin.x = trunc(rows * cell.x / 2)};
}

static void add_point(Importer *importer, double x, double y) {
    TiledPoint point = {x, y};
    importer_memory(importer, trp_list_push(&importer->lasting, &importer->map->points, point));
}

void trp_tiled_put_corners(Importer *importer, TiledPoint size) {
    importer->map->points.count = 0;
    add_point(importer, 0, 0);
    add_point(importer, size.x, 0);
    add_point(importer, size.x, size.y);
    add_point(importer, 0, size.y);
}

static void read_points(Importer *importer, SourceNode shape) {
    const char *text = source_get(shape, "points");
    while (text && *(text += strspn(text, TRP_XML_SPACE)) && importer_ok(importer)) {
        float x = 0, y = 0;
        const char *rest = trp_float_read(text, &x);
        rest = rest && *rest == ',' ? trp_float_read(rest + 1, &y) : NULL;
        if (!rest || !strchr(TRP_XML_SPACE, *rest) || !isfinite(x) || !isfinite(y)) {
            (void)importer_error(importer, shape,
                                 "the points have '%.20s'; each must be two numbers, such as 1.5,2",
                                 text);
        }
        add_point(importer, x, y);
        text = rest;
    }
}

static SourceNode shape_of(Importer *importer, SourceNode object) {
    SOURCE_EACH(importer, child, object) {
        if (trp_names_include(TILED_SHAPES, child.element->name)) {
            return child;
        }
    }
    return (SourceNode){0};
}

static TiledPoint size_of(Importer *importer, SourceNode node) {
    return (TiledPoint){trp_source_real(importer, node, "width"),
                        trp_source_real(importer, node, "height")};
}

/* By TrpTiledShapeKind. */
static const char *const kind_names[] = {"rectangle", "ellipse",  "capsule", "point",
                                         "polygon",   "polyline", "text",    "tile"};

const char *trp_tiled_kind_name(TrpTiledShapeKind kind) {
    return kind_names[kind];
}

TiledFigure trp_tiled_read_figure(Importer *importer, const TiledObject *object) {
    TiledFigure figure = {.node = shape_of(importer, object->node),
                          .size = size_of(importer, object->node)};
    figure.node = figure.node.element ? figure.node : shape_of(importer, object->base);
    /* Tiled overrides a template's size whole, and only with one that has an area. */
    if (object->base.element && (figure.size.x <= 0 || figure.size.y <= 0)) {
        figure.size = size_of(importer, object->base);
    }
    for (size_t i = 0; i < TRP_COUNT(kind_names); i++) {
        figure.kind = source_is(figure.node, kind_names[i]) ? (TrpTiledShapeKind)i : figure.kind;
    }
    figure.kind = object->tileset ? TRP_TILED_TILE : figure.kind;
    importer->map->points.count = 0;
    if (figure.kind == TRP_TILED_POLYGON || figure.kind == TRP_TILED_POLYLINE) {
        read_points(importer, figure.node);
    } else if (figure.kind != TRP_TILED_POINT) {
        trp_tiled_put_corners(importer, figure.size);
    }
    return figure;
}

TiledBox trp_tiled_move_points(TiledMap *map, const TiledTransform *by) {
    TiledPoint least = {0}, most = {0};
    for (uint32_t i = 0; i < map->points.count; i++) {
        TiledPoint point = map->points.items[i] = tiled_move(by, map->points.items[i]);
        least = i ? (TiledPoint){fmin(least.x, point.x), fmin(least.y, point.y)} : point;
        most = i ? (TiledPoint){fmax(most.x, point.x), fmax(most.y, point.y)} : point;
    }
    return (TiledBox){{(least.x + most.x) / 2, (least.y + most.y) / 2},
                      {most.x - least.x, most.y - least.y}};
}

/* That of a part of the tile's own image, of all of it, or of the tileset's grid. */
static double natural_length(Importer *importer, const TiledTileset *tileset, const TiledTile *tile,
                             const char *name, const char *name_in_tileset) {
    double length = tile ? trp_source_real(importer, tile->node, name) : 0;
    length = length == 0 && tile ? trp_source_real(importer, tile->image, name) : length;
    return length != 0 ? length : trp_source_real(importer, tileset->node, name_in_tileset);
}

TiledPoint trp_tiled_tile_size(Importer *importer, const TiledTileset *tileset,
                               const TiledTile *tile) {
    return (TiledPoint){natural_length(importer, tileset, tile, "width", "tilewidth"),
                        natural_length(importer, tileset, tile, "height", "tileheight")};
}

/* Tiled's collision editor puts one diamond of the grid at the picture's bottom left. */
TiledTransform trp_tiled_collider_projection(Importer *importer, const TiledTileset *tileset,
                                             const TiledTile *tile) {
    if (!source_has(tileset->grid, "orientation", "isometric")) {
        return TILED_UPRIGHT;
    }
    TiledPoint cell = size_of(importer, tileset->grid);
    cell = cell.x > 0 && cell.y > 0 ? cell : trp_tiled_tile_size(importer, tileset, NULL);
    TiledTransform projection = cell.y > 0 ? trp_tiled_isometric(cell, 1) : TILED_UPRIGHT;
    projection.origin.y = trp_tiled_tile_size(importer, tileset, tile).y - cell.y;
    return projection;
}

/* Where the object's position is in its picture, from (0, 0) at the top left to (1, 1). */
static TiledPoint anchor_of(Importer *importer, const TiledObject *object) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    size_t choice =
        trp_source_choice(importer, object->tileset->node, "objectalignment", alignments);
    if (!choice) {
        return (TiledPoint){importer->map->is_isometric ? 0.5 : 0, 1};
    }
    size_t column = (choice - 1) % 3, row = (choice - 1) / 3;
    return (TiledPoint){(double)column / 2, (double)row / 2};
}

TiledBox trp_tiled_picture(Importer *importer, const TiledObject *object, TiledPoint size) {
    TiledPoint natural = trp_tiled_tile_size(importer, object->tileset, object->tile);
    size = (TiledPoint){size.x != 0 ? size.x : natural.x, size.y != 0 ? size.y : natural.y};
    TiledPoint anchor = anchor_of(importer, object);
    TiledBox box = {{size.x * (0.5 - anchor.x), size.y * (0.5 - anchor.y)}, size};
    TiledPoint scale = {natural.x != 0 ? size.x / natural.x : 1,
                        natural.y != 0 ? size.y / natural.y : 1};
    if (source_has(object->tileset->node, "fillmode", "preserve-aspect-fit") && natural.x != 0 &&
        natural.y != 0) {
        scale.x = scale.y = fmin(scale.x, scale.y);
        box.size = (TiledPoint){natural.x * scale.x, natural.y * scale.y};
    }
    box.center.x += trp_source_real(importer, object->tileset->offset, "x") * scale.x;
    box.center.y += trp_source_real(importer, object->tileset->offset, "y") * scale.y;
    return box;
}

static void add_tile(Importer *importer, TrpTiledTile tile, TrpElement *owner) {
    trp_importer_set_number(importer, owner, "shape.tile.gid", tile.gid);
    trp_importer_set(importer, owner, "shape.tile.flip_horizontal",
                     tile.flip_horizontal ? "true" : NULL);
    trp_importer_set(importer, owner, "shape.tile.flip_vertical",
                     tile.flip_vertical ? "true" : NULL);
    trp_importer_set(importer, owner, "shape.tile.flip_diagonal",
                     tile.flip_diagonal ? "true" : NULL);
    trp_importer_set(importer, owner, "shape.tile.turn_120", tile.turn_120 ? "true" : NULL);
}

static void add_text(Importer *importer, SourceNode shape, TiledTarget *target) {
    trp_buffer_truncate(&importer->long_value, 0);
    trp_element_text(shape.element, &importer->long_value);
    trp_importer_set(importer, target->owner, "shape.text",
                     importer_text(importer, &importer->long_value));
    trp_tiled_copy(importer, shape, NULL, &(TiledForm){.prefix = "text/"}, target);
}

static void add_points(Importer *importer, TrpElement *owner) {
    TrpElement *array = NULL;
    TRP_EACH_ITEM (point, importer->map->points) {
        trp_import_give_floats(importer->prefab,
                               trp_importer_add_item(importer, owner, "shape.points", &array),
                               (float[]){(float)point->x, (float)point->y}, 2);
    }
}

void trp_tiled_add_shape(Importer *importer, const TiledObject *object,
                         const TiledTransform *projection, TiledTarget *target) {
    TiledFigure figure = trp_tiled_read_figure(importer, object);
    trp_importer_set(importer, target->owner, "shape.kind", kind_names[figure.kind]);
    if (figure.kind == TRP_TILED_POLYGON) {
        trp_tiled_check_polygon(importer, object);
    }
    /* Text stays upright on every map. */
    TiledTransform slant = figure.kind == TRP_TILED_TEXT
                               ? TILED_UPRIGHT
                               : (TiledTransform){.x = projection->x, .y = projection->y};
    TiledBox box = trp_tiled_move_points(importer->map, &slant);
    if (figure.kind == TRP_TILED_TILE) {
        add_tile(importer, trp_tile_unpack(object->tile_bits), target->owner);
        box = trp_tiled_picture(importer, object, figure.size);
    } else if (figure.kind == TRP_TILED_TEXT) {
        add_text(importer, figure.node, target);
    } else if (figure.kind >= TRP_TILED_POLYGON || slant.x.y != 0 || slant.y.x != 0) {
        add_points(importer, target->owner);
    }
    trp_tiled_set_point(importer, target->owner, "shape.center", box.center);
    trp_tiled_set_point(importer, target->owner, "shape.size", box.size);
}
