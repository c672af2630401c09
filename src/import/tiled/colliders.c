/* Making objects collide as they are drawn. Each outline becomes a BoxShape that has it. */
#include "assets/tile_packing.h"
#include "import/tiled/map.h"
#include "reflect/built_in_names.h"
#include "reflect/channels.h"
#include "reflect/class.h"
#include "reflect/registry.h"

#include <stdio.h>

/* Half the height of a shape that no class gives one; that of a TileShape too. */
static const float HALF_HEIGHT = 32;
static const double PI = 3.14159265358979323846;

/* The shapes of one actor. */
typedef struct Shapes {
    Importer *importer;
    TrpElement *actor;
    const TrpBoxShape *bounds; /* its class's; may be NULL */
    const TrpClass *bounds_class;
    TiledCollision collision; /* for an object that has no class */
    TiledTransform unscale;   /* undoes the actor's scale, so that they are as large as drawn */
    uint32_t count;
} Shapes;

static const char *const set_names[TILED_CHANNEL_SETS] = {"channels", "ignores", "overlaps"};

static bool read_channels(Importer *importer, SourceNode property, const char *name,
                          uint32_t *channels) {
    const char *members = source_get(property, "members"); /* of one of Tiled's enums */
    const char *text = members ? members : trp_custom_value(importer, property).text;
    bool ran_out = false;
    TrpLog quiet = trp_quiet_log(&ran_out);
    bool fits = trp_channels_read(importer->project, &quiet, text, name, TRP_NOWHERE, channels);
    if (!fits) {
        importer_report(importer, TRP_WARNING, TRP_BAD_VALUE, property,
                        "'%s' does not change how this collides, since '%.100s' is not a list of "
                        "the channels that troupe.xml names",
                        name, text);
    }
    return fits;
}

TiledCollision trp_tiled_collision(Importer *importer, const SourceNode *sources, size_t count,
                                   TiledCollision around) {
    SourceNode property = trp_custom_find(importer, sources, count, "solid");
    const char *text = property.element ? trp_custom_value(importer, property).text : "";
    TiledCollision own = around;
    own.solidity = trp_names_include("true 1", text)    ? TILED_SOLID
                   : trp_names_include("false 0", text) ? TILED_NOT_SOLID
                                                        : around.solidity;
    for (int i = 0; i < TILED_CHANNEL_SETS && importer->project; i++) {
        property = trp_custom_find(importer, sources, count, set_names[i]);
        own.has_set[i] |=
            property.element && read_channels(importer, property, set_names[i], &own.sets[i]);
    }
    return own;
}

void trp_tiled_set_channels(Importer *importer, TrpElement *shape,
                            const TiledCollision *collision) {
    for (int i = 0; i < TILED_CHANNEL_SETS; i++) {
        if (collision->has_set[i]) {
            trp_buffer_truncate(&importer->text, 0);
            trp_channels_write(importer->project, collision->sets[i], &importer->text);
            trp_importer_set(importer, shape, set_names[i],
                             importer_text(importer, &importer->text));
        }
    }
}

/* First `inner`, then `outer`. */
static TiledTransform combine(TiledTransform outer, TiledTransform inner) {
    return (TiledTransform){tiled_slant(&outer, inner.x), tiled_slant(&outer, inner.y),
                            tiled_move(&outer, inner.origin)};
}

/* Clockwise on the screen. Quarter turns are exact. */
static TiledTransform turn_by(double degrees, TiledPoint origin) {
    float angle = (float)(remainder(degrees, 360) * PI / 180);
    TiledPoint x = {trp_cos(angle), trp_sin(angle)};
    x = remainder(degrees, 90) == 0 ? (TiledPoint){round(x.x), round(x.y)} : x;
    return (TiledTransform){x, {-x.y, x.x}, origin};
}

/* A further shape for the same actor is like its class's `bounds` in all but its outline. */
static void copy_settings(const Shapes *shapes, TrpElement *component) {
    Importer *importer = shapes->importer;
    const TrpType *layout = &shapes->bounds_class->layout;
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        if (!property->transient && trp_type_has_text(property->type) &&
            !trp_names_include("offset half_extents", property->name) &&
            property->offset != offsetof(TrpBoxShape, outline)) {
            trp_buffer_truncate(&importer->text, 0);
            trp_value_write(importer->project, property->type,
                            (const char *)shapes->bounds + property->offset, &importer->text);
            trp_importer_set(importer, component, property->name,
                             importer_text(importer, &importer->text));
        }
    }
}

/* A property of BoxShape, by its full name only if the game's class has taken the short one. */
static const char *box_property(const Shapes *shapes, const char *full_name) {
    const char *name = full_name + strlen("trp_");
    const TrpProperty *property =
        shapes->bounds ? trp_class_property(shapes->bounds_class, name) : NULL;
    return property && !trp_is_built_in(property->owner->info) ? full_name : name;
}

static TrpElement *next_shape(Shapes *shapes) {
    Importer *importer = shapes->importer;
    if (!shapes->count++ && shapes->bounds) {
        return trp_element_add(importer->prefab, shapes->actor, "override",
                               TRP_ATTRIBUTES("target", "bounds"));
    }
    char role[sizeof "shape4294967295"] = "shape";
    if (shapes->count > 1) {
        snprintf(role, sizeof role, "shape%u", (unsigned)shapes->count);
    }
    TrpElement *component = trp_importer_add_component(
        importer, shapes->actor, role,
        shapes->bounds ? trp_class_name(shapes->bounds_class) : "BoxShape");
    if (shapes->bounds) {
        copy_settings(shapes, component);
    } else {
        trp_tiled_set_channels(importer, component, &shapes->collision);
    }
    return component;
}

/* A capsule that is stretched is no longer one, so this puts its outline in the map's `points`. */
static void trace_capsule(Importer *importer, TiledPoint size) {
    enum { STEPS = 8 }; /* in a quarter turn */
    double radius = fmin(fabs(size.x), fabs(size.y)) / 2;
    importer->map->points.count = 0;
    for (int corner = 0; corner < 4; corner++) {
        TiledPoint center = {size.x / 2 + (corner % 3 ? -1 : 1) * (fabs(size.x) / 2 - radius),
                             size.y / 2 + (corner < 2 ? 1 : -1) * (fabs(size.y) / 2 - radius)};
        for (int step = 0; step <= STEPS; step++) {
            TiledTransform turn = turn_by(90.0 * (corner * STEPS + step) / STEPS, center);
            TiledPoint point = tiled_move(&turn, (TiledPoint){radius, 0});
            importer_memory(importer,
                            trp_list_push(&importer->lasting, &importer->map->points, point));
        }
    }
}

static void set_points(Shapes *shapes, TrpElement *shape, TiledPoint center) {
    Importer *importer = shapes->importer;
    TrpElement *array = NULL;
    TRP_EACH_ITEM (point, importer->map->points) {
        trp_import_give_floats(
            importer->prefab,
            trp_importer_add_item(importer, shape, box_property(shapes, "trp_points"), &array),
            (float[]){(float)(point->x - center.x), (float)(point->y - center.y)}, 2);
    }
}

/* The figure's points are the map's. `by` takes them to the screen, from the actor's position. */
static void add_figure(Shapes *shapes, TiledFigure figure, TiledTransform by) {
    Importer *importer = shapes->importer;
    const TrpBoxShape *bounds = shapes->bounds;
    by = combine(shapes->unscale, by);
    double stretch = hypot(by.x.x, by.x.y) / hypot(by.y.x, by.y.y);
    if (figure.kind == TRP_TILED_CAPSULE && fabs(stretch - 1) > 1e-4) {
        trace_capsule(importer, figure.size);
        figure.kind = TRP_TILED_POLYGON;
    }
    TiledBox box = trp_tiled_move_points(importer->map, &by);
    if (box.size.x == 0 && box.size.y == 0) {
        return;
    }
    TrpElement *shape = next_shape(shapes);
    float offset[] = {(float)box.center.x, bounds ? bounds->super.offset.y : 0,
                      (float)box.center.y};
    float half[] = {(float)box.size.x / 2, bounds ? bounds->half_extents.y : HALF_HEIGHT,
                    (float)box.size.y / 2};
    trp_import_set_floats(importer->prefab, shape, "offset", offset, 3);
    trp_import_set_floats(importer->prefab, shape, "half_extents", half, 3);
    bool is_box = figure.kind == TRP_TILED_RECTANGLE || figure.kind >= TRP_TILED_TEXT;
    bool is_path = figure.kind == TRP_TILED_POLYGON || figure.kind == TRP_TILED_POLYLINE;
    if (!is_box || (bounds && bounds->outline != TRP_OUTLINE_RECTANGLE)) {
        trp_importer_set(importer, shape, box_property(shapes, "trp_outline"),
                         trp_tiled_kind_name(is_box ? TRP_TILED_RECTANGLE : figure.kind));
    }
    if (is_path || by.x.y != 0 || by.y.x != 0) {
        set_points(shapes, shape, box.center);
    } else if (bounds && bounds->points.count) {
        trp_element_add(importer->prefab, shape, "set",
                        TRP_ATTRIBUTES("name", box_property(shapes, "trp_points")));
    }
}

/* From the pixels of a tile object's picture to the screen. */
static TiledTransform place_picture(Importer *importer, const TiledObject *object, TiledBox box) {
    TiledPoint size = trp_tiled_tile_size(importer, object->tileset, object->tile);
    TrpTiledTile tile = trp_tile_unpack(object->tile_bits);
    TiledPoint scale = {(size.x != 0 ? box.size.x / size.x : 1) * (tile.flip_horizontal ? -1 : 1),
                        (size.y != 0 ? box.size.y / size.y : 1) * (tile.flip_vertical ? -1 : 1)};
    return (TiledTransform){
        {scale.x, 0},
        {0, scale.y},
        {box.center.x - scale.x * size.x / 2, box.center.y - scale.y * size.y / 2}};
}

static void add_tile_colliders(Shapes *shapes, const TiledObject *object, TiledBox box) {
    Importer *importer = shapes->importer;
    TiledTransform picture = place_picture(importer, object, box);
    TiledTransform projection =
        trp_tiled_collider_projection(importer, object->tileset, object->tile);
    TiledTransform slant = {.x = projection.x, .y = projection.y};
    SOURCE_EACH(importer, node, source_child(object->tile->node, "objectgroup")) {
        if (source_is(node, "object")) {
            TiledObject collider = trp_tiled_read_object(importer, node);
            trp_tiled_inherit(importer, &collider);
            TiledTransform turn = turn_by(trp_tiled_degrees(importer, &collider),
                                          trp_tiled_position(importer, &collider, &projection));
            add_figure(shapes, trp_tiled_read_figure(importer, &collider),
                       combine(picture, combine(turn, slant)));
        }
    }
}

void trp_tiled_add_outline(Importer *importer, const TiledObject *object, TiledCollision collision,
                           TrpElement *actor) {
    const TrpClass *cls = object->target.cls;
    Shapes shapes = {importer, .actor = actor, .collision = collision};
    TiledSolidity solidity = collision.solidity;
    shapes.bounds = trp_custom_bounds(cls, &shapes.bounds_class);
    bool tile_collides = object->tile && object->tile->collides;
    /* A class says for itself how it collides. */
    bool is_solid =
        !cls && (solidity == TILED_SOLID || (tile_collides && solidity == TILED_UNMARKED));
    if (!actor || !(shapes.bounds || is_solid)) {
        return;
    }
    TrpVec3 scale = trp_custom_scale(importer, actor, cls);
    shapes.unscale = (TiledTransform){.x.x = scale.x != 0 ? 1.0 / scale.x : 1,
                                      .y.y = scale.z != 0 ? 1.0 / scale.z : 1};
    TiledFigure figure = trp_tiled_read_figure(importer, object);
    TiledTransform by = importer->map->projection;
    by.origin = (TiledPoint){0, 0};
    if (figure.kind != TRP_TILED_TILE) {
        add_figure(&shapes, figure, figure.kind == TRP_TILED_TEXT ? TILED_UPRIGHT : by);
        return;
    }
    TiledBox box = trp_tiled_picture(importer, object, figure.size);
    if (tile_collides) {
        add_tile_colliders(&shapes, object, box);
    } else {
        trp_tiled_put_corners(importer, box.size);
        add_figure(
            &shapes, figure,
            turn_by(0, (TiledPoint){box.center.x - box.size.x / 2, box.center.y - box.size.y / 2}));
    }
}
