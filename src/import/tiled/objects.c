/* Objects: what they inherit from templates and tiles, and the actors that they become. */
#include "assets/tile_packing.h"
#include "import/tiled/map.h"

#define PLACEMENT "name class type x y width height rotation gid"

static uint32_t read_tile_bits(Importer *importer, SourceNode node) {
    uint32_t bits = (uint32_t)trp_source_whole(importer, node, "gid", 0, UINT32_MAX);
    return bits & TRP_GID_MASK ? bits : 0;
}

TiledObject trp_tiled_read_object(Importer *importer, SourceNode node) {
    TiledObject object = {node, .tile_bits = read_tile_bits(importer, node)};
    if (object.tile_bits) {
        object.tileset = trp_tiled_use_gid(importer, node, object.tile_bits & TRP_GID_MASK);
    }
    return object;
}

static void inherit_template(Importer *importer, TiledObject *object) {
    SourceNode root = trp_tiled_open(importer, object->node, "template", "template");
    if (!root.element) {
        return;
    }
    trp_tiled_complete(importer, root.file);
    trp_importer_repeat(importer, object->node, root.file->weight);
    object->base = source_child(root, "object");
    if (!object->base.element || source_get(object->base, "template")) {
        (void)importer_error(
            importer, root,
            "a template must hold an <object> that has no template itself; save it "
            "again in Tiled");
    }
    uint32_t bits = object->tile_bits ? 0 : read_tile_bits(importer, object->base);
    if (bits) {
        uint32_t gid = trp_tiled_translate_gid(importer, object->base, bits & TRP_GID_MASK);
        object->tile_bits = (bits & ~(uint32_t)TRP_GID_MASK) | gid;
        object->tileset = gid ? trp_tiled_use_gid(importer, object->base, gid) : NULL;
    }
}

void trp_tiled_inherit(Importer *importer, TiledObject *object) {
    inherit_template(importer, object);
    object->tile = trp_tiled_find_tile(object->tileset, object->tile_bits & TRP_GID_MASK);
    const char *name = trp_tiled_class(object->node);
    object->class_name = name ? name : trp_tiled_class(object->base);
    if (object->tile) {
        trp_importer_repeat(importer, object->node, object->tile->weight);
        object->class_name =
            object->class_name ? object->class_name : trp_tiled_class(object->tile->node);
    }
}

/* The object if it gives the attribute, else its template's. */
static SourceNode owner_of(const TiledObject *object, const char *attribute) {
    const char *own = source_get(object->node, attribute);
    return own && *own ? object->node : object->base;
}

const char *trp_tiled_name(const TiledObject *object) {
    const char *name = source_get(owner_of(object, "name"), "name");
    return name && *name ? name : NULL;
}

TiledPoint trp_tiled_position(Importer *importer, const TiledObject *object,
                              const TiledTransform *projection) {
    return tiled_move(projection, (TiledPoint){trp_source_real(importer, object->node, "x"),
                                               trp_source_real(importer, object->node, "y")});
}

double trp_tiled_degrees(Importer *importer, const TiledObject *object) {
    return trp_source_real(importer, owner_of(object, "rotation"), "rotation");
}

enum { SOURCES = 4 };

static void list_property_sources(Importer *importer, const TiledObject *object,
                                  SourceNode sources[SOURCES]) {
    sources[0] = trp_tiled_defaults(importer, object->class_name, "object");
    if (!sources[0].element && object->tile) {
        sources[0] = trp_tiled_defaults(importer, trp_tiled_class(object->tile->node), "tile");
    }
    sources[1] = object->tile ? object->tile->properties : (SourceNode){0};
    sources[2] = source_child(object->base, "properties");
    sources[3] = source_child(object->node, "properties");
}

static void describe(Importer *importer, const TiledObject *object,
                     const TiledTransform *projection, const TiledForm *form, TrpElement *owner) {
    TiledTarget target = {.owner = owner};
    trp_importer_set(importer, owner, "class_name", object->class_name);
    trp_tiled_add_shape(importer, object, projection, &target);
    trp_tiled_copy(importer, object->node, NULL, form, &target);
    trp_tiled_copy(importer, object->base, object->node.element, form, &target);
}

/* Seen from above, where y points at the viewer, clockwise is the negative way. */
static void set_rotation(Importer *importer, TrpElement *actor, double degrees, bool has_class) {
    const double pi = 3.14159265358979323846;
    double turn = remainder(degrees, 360);
    float half = (float)(-turn * pi / 360);
    if (has_class || turn != 0) {
        float rotation[] = {0, trp_sin(half), 0, fabs(turn) == 180 ? 0 : trp_cos(half)};
        trp_import_set_floats(importer->prefab, actor, "rotation", rotation, 4);
    }
}

void trp_tiled_add_object(Importer *importer, const TiledObject *object) {
    static const TiledField fields[] = {{"template", "template_file", TILED_PATH},
                                        {"opacity", "opacity", TILED_REAL},
                                        {"visible", "visible", TILED_FLAG},
                                        {0}};
    static const TiledForm form = {fields, "id " PLACEMENT, "properties " TILED_SHAPES, NULL};
    TrpElement *actor = trp_import_add_actor(
        importer->prefab, object->parent, object->target.id, trp_tiled_name(object),
        object->target.cls ? trp_class_name(object->target.cls) : "Actor");
    TiledPoint point = trp_tiled_position(importer, object, &importer->map->projection);
    if (!object->tiled_id) {
        trp_tiled_record_id(importer->prefab, actor, 0);
    }
    trp_tiled_set_position(importer, actor, point, object->target.cls != NULL);
    set_rotation(importer, actor, trp_tiled_degrees(importer, object), object->target.cls != NULL);

    TrpElement *component = trp_importer_add_component(importer, actor, "object", "TiledObject");
    describe(importer, object, &importer->map->projection, &form, component);
    SourceNode sources[SOURCES];
    list_property_sources(importer, object, sources);
    trp_custom_add_properties(importer, sources, TRP_COUNT(sources), actor, object->target.cls);
    /* An object with a class has its own use for these properties. */
    size_t count = object->target.cls ? 0 : SOURCES;
    trp_tiled_add_outline(importer, object,
                          trp_tiled_collision(importer, sources, count, object->collision), actor);
}

void trp_tiled_add_collider(Importer *importer, SourceNode node, const TiledTransform *projection,
                            TrpElement *item) {
    static const TiledField fields[] = {{"template", "template_file", TILED_PATH}, {0}};
    static const TiledForm form = {fields, PLACEMENT, "properties " TILED_SHAPES, NULL};
    TiledObject object = trp_tiled_read_object(importer, node);
    trp_tiled_inherit(importer, &object);
    trp_importer_set(importer, item, "name", trp_tiled_name(&object));
    trp_tiled_set_point(importer, item, "position",
                        trp_tiled_position(importer, &object, projection));
    double degrees = trp_tiled_degrees(importer, &object);
    if (degrees != 0) {
        trp_importer_set_number(importer, item, "degrees", degrees);
    }
    describe(importer, &object, projection, &form, item);
    SourceNode sources[SOURCES];
    list_property_sources(importer, &object, sources);
    trp_custom_list_properties(importer, sources, TRP_COUNT(sources), item);
}
