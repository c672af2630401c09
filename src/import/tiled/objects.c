/* Objects: what they inherit from templates and tiles, and the actors that they become. */
#include "gameplay/tile_packing.h"
#include "import/tiled/importer.h"

#define PLACEMENT "name class type x y width height rotation gid"

static uint32_t read_tile_bits(Tiled *tiled, TiledNode node) {
    uint32_t bits = (uint32_t)trp_tiled_whole(tiled, node, "gid", 0, UINT32_MAX);
    return bits & TRP_GID_MASK ? bits : 0;
}

TiledObject trp_tiled_read_object(Tiled *tiled, TiledNode node) {
    TiledObject object = {node, .tile_bits = read_tile_bits(tiled, node)};
    if (object.tile_bits) {
        object.tileset = trp_tiled_use_gid(tiled, node, object.tile_bits & TRP_GID_MASK);
    }
    return object;
}

static void inherit_template(Tiled *tiled, TiledObject *object) {
    TiledNode root = trp_tiled_open(tiled, object->node, "template", "template");
    if (!root.element) {
        return;
    }
    trp_tiled_repeat(tiled, object->node, root.file->weight);
    object->base = tiled_child(root, "object");
    if (!object->base.element || tiled_get(object->base, "template")) {
        (void)tiled_error(tiled, root,
                          "a template must hold an <object> that has no template itself; save it "
                          "again in Tiled");
    }
    uint32_t bits = object->tile_bits ? 0 : read_tile_bits(tiled, object->base);
    if (bits) {
        object->tile_bits = (bits & ~(uint32_t)TRP_GID_MASK) |
                            trp_tiled_translate_gid(tiled, object->base, bits & TRP_GID_MASK);
        object->tileset = root.file->tileset;
    }
}

void trp_tiled_inherit(Tiled *tiled, TiledObject *object) {
    inherit_template(tiled, object);
    object->tile = trp_tiled_find_tile(object->tileset, object->tile_bits & TRP_GID_MASK);
    const char *name = trp_tiled_class(object->node);
    object->class_name = name ? name : trp_tiled_class(object->base);
    if (object->tile) {
        trp_tiled_repeat(tiled, object->node, object->tile->weight);
        object->class_name =
            object->class_name ? object->class_name : trp_tiled_class(object->tile->node);
    }
}

/* The object if it gives the attribute, else its template's. */
static TiledNode owner_of(const TiledObject *object, const char *attribute) {
    const char *own = tiled_get(object->node, attribute);
    return own && *own ? object->node : object->base;
}

static const char *name_of(const TiledObject *object) {
    const char *name = tiled_get(owner_of(object, "name"), "name");
    return name && *name ? name : NULL;
}

static TiledPoint position_of(Tiled *tiled, const TiledObject *object) {
    return (TiledPoint){trp_tiled_real(tiled, object->node, "x"),
                        trp_tiled_real(tiled, object->node, "y")};
}

static double degrees_of(Tiled *tiled, const TiledObject *object) {
    return trp_tiled_real(tiled, owner_of(object, "rotation"), "rotation");
}

static void list_property_sources(const TiledObject *object, TiledNode sources[3]) {
    sources[0] = object->tile ? object->tile->properties : (TiledNode){0};
    sources[1] = tiled_child(object->base, "properties");
    sources[2] = tiled_child(object->node, "properties");
}

static TiledBox describe(Tiled *tiled, const TiledObject *object, const TiledProjection *projection,
                         const TiledForm *form, TrpElement *owner) {
    TiledTarget target = {.owner = owner};
    trp_tiled_set(tiled, owner, "class_name", object->class_name);
    TiledBox box = trp_tiled_add_shape(tiled, object, projection, &target);
    trp_tiled_copy(tiled, object->node, NULL, form, &target);
    trp_tiled_copy(tiled, object->base, object->node.element, form, &target);
    return box;
}

/* Seen from above, where y points at the viewer, clockwise is the negative way. */
static void set_rotation(Tiled *tiled, TrpElement *actor, double degrees, bool has_class) {
    const double pi = 3.14159265358979323846;
    double turn = remainder(degrees, 360);
    float half = (float)(-turn * pi / 360);
    if (has_class || turn != 0) {
        float rotation[] = {0, trp_sin(half), 0, fabs(turn) == 180 ? 0 : trp_cos(half)};
        trp_import_set_floats(tiled->prefab, actor, "rotation", rotation, 4);
    }
}

void trp_tiled_add_object(Tiled *tiled, const TiledObject *object) {
    static const TiledField fields[] = {{"template", "template_file", TILED_PATH},
                                        {"opacity", "opacity", TILED_REAL},
                                        {"visible", "visible", TILED_FLAG},
                                        {0}};
    static const TiledForm form = {fields, "id " PLACEMENT, "properties " TILED_SHAPES, NULL};
    TrpElement *actor =
        trp_import_add_actor(tiled->prefab, object->parent, object->id, name_of(object),
                             object->cls ? trp_class_name(object->cls) : "Actor");
    TiledPoint point = tiled_slant(&tiled->projection, position_of(tiled, object));
    point.x += tiled->projection.origin_x;
    if (!object->tiled_id) {
        trp_tiled_record_id(tiled->prefab, actor, 0);
    }
    trp_tiled_set_position(tiled, actor, point, object->cls != NULL);
    set_rotation(tiled, actor, degrees_of(tiled, object), object->cls != NULL);

    TrpElement *component = trp_tiled_add_component(tiled, actor, "object", "TiledObject");
    TiledBox box = describe(tiled, object, &tiled->projection, &form, component);
    TiledNode sources[3];
    list_property_sources(object, sources);
    trp_tiled_add_properties(tiled, sources, TRP_COUNT(sources), actor, object->cls);
    trp_tiled_fit_bounds(tiled, actor, object->cls, box);
}

void trp_tiled_add_collider(Tiled *tiled, TiledNode node, TrpElement *item) {
    static const TiledField fields[] = {{"template", "template_file", TILED_PATH}, {0}};
    static const TiledForm form = {fields, PLACEMENT, "properties " TILED_SHAPES, NULL};
    TiledObject object = trp_tiled_read_object(tiled, node);
    trp_tiled_inherit(tiled, &object);
    trp_tiled_set(tiled, item, "name", name_of(&object));
    trp_tiled_set_point(tiled, item, "position", position_of(tiled, &object));
    double degrees = degrees_of(tiled, &object);
    if (degrees != 0) {
        trp_tiled_set_number(tiled, item, "degrees", degrees);
    }
    describe(tiled, &object, &TILED_UPRIGHT, &form, item);
    TiledNode sources[3];
    list_property_sources(&object, sources);
    trp_tiled_list_properties(tiled, sources, TRP_COUNT(sources), item);
}
