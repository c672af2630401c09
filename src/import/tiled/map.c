/* A Tiled map as a prefab: the map's own settings, and its tree of layers. */
#include "import/tiled/importer.h"
#include "reflect/registry.h"

#define LAYERS "layer objectgroup imagelayer group"

static bool is_layer(TiledNode node) {
    return trp_names_include(LAYERS, node.element->name);
}

/* The next layer or object in file order, or none. `*climbed` counts the levels that it left, where
 * a step to a sibling leaves one. */
static TiledNode next_part(TiledNode map, TiledNode at, size_t *climbed) {
    bool holds_parts =
        at.element == map.element || tiled_is(at, "group") || tiled_is(at, "objectgroup");
    const TrpElement *parent = at.element;
    TiledNode next = holds_parts ? tiled_first(at) : (TiledNode){at.file, NULL};
    for (*climbed = 0;; next = tiled_next(next)) {
        for (; !next.element && parent != map.element; parent = parent->parent) {
            next = tiled_next((TiledNode){at.file, parent});
            ++*climbed;
        }
        if (!next.element || (strcmp(parent->name, "objectgroup") == 0 ? tiled_is(next, "object")
                                                                       : is_layer(next))) {
            return next;
        }
    }
}

/* Old versions of Tiled placed an image layer by x and y. */
static double layer_offset(Tiled *tiled, TiledNode layer, const char *name, const char *old_name) {
    bool is_old = tiled_is(layer, "imagelayer") && !tiled_get(layer, name);
    return trp_tiled_real(tiled, layer, is_old ? old_name : name);
}

static TrpElement *add_layer(Tiled *tiled, TiledNode layer, TrpElement *parent) {
    static const TiledField image_fields[] = {{"repeatx", "repeat_x", TILED_FLAG},
                                              {"repeaty", "repeat_y", TILED_FLAG},
                                              {"class", "class_name", TILED_TEXT},
                                              {"tintcolor", "tint", TILED_TEXT},
                                              {"opacity", "opacity", TILED_REAL},
                                              {"parallaxx", "parallax_x", TILED_REAL},
                                              {"parallaxy", "parallax_y", TILED_REAL},
                                              {"visible", "visible", TILED_FLAG},
                                              {0}};
    static const TiledField *const fields = image_fields + 2;
    bool has_tiles = tiled_is(layer, "layer"), has_image = tiled_is(layer, "imagelayer");
    TiledForm form = {has_image ? image_fields : fields, "id name offsetx offsety width height",
                      .children = has_tiles                  ? "properties data"
                                  : has_image                ? "properties image"
                                  : tiled_is(layer, "group") ? "properties " LAYERS
                                                             : "properties object"};
    char id[TILED_ID_SIZE];
    uint64_t tiled_id = trp_tiled_choose_id(tiled, layer, &tiled->layer_ids, id);
    TrpElement *actor =
        trp_import_add_actor(tiled->prefab, parent, id, tiled_get(layer, "name"), "Actor");
    if (!tiled_id) {
        trp_tiled_record_id(tiled->prefab, actor, 0);
    }
    trp_tiled_set_position(tiled, actor,
                           (TiledPoint){layer_offset(tiled, layer, "offsetx", "x"),
                                        layer_offset(tiled, layer, "offsety", "y")},
                           false);
    TiledTarget target = {.owner = trp_tiled_add_component(tiled, actor, "layer",
                                                           has_tiles   ? "TiledTileLayer"
                                                           : has_image ? "TiledImageLayer"
                                                                       : "TiledLayer")};
    trp_tiled_copy(tiled, layer, NULL, &form, &target);
    if (has_tiles) {
        trp_tiled_add_tiles(tiled, layer, target.owner);
    } else if (has_image) {
        trp_tiled_copy_image(tiled, tiled_child(layer, "image"), &target);
    }
    return actor;
}

/* The map or a layer. Its properties wait until every object is known. */
typedef struct Holder {
    TiledNode properties;
    TrpElement *actor;
} Holder;
typedef TRP_ARRAY(Holder) Holders;

static void hold(Tiled *tiled, Holders *holders, TiledNode node, TrpElement *actor) {
    Holder holder = {tiled_child(node, "properties"), actor};
    tiled_memory(tiled, trp_list_push(&tiled->lasting, holders, holder));
}

/* Adds the layers, and lists the objects. */
static void read_parts(Tiled *tiled, TiledNode map, Holders *holders) {
    size_t climbed, depth = 0;
    for (TiledNode at = map; tiled_ok(tiled) && (at = next_part(map, at, &climbed)).element;) {
        trp_tiled_note_id(tiled, at, is_layer(at) ? &tiled->layer_ids : &tiled->object_ids);
        depth = depth + 1 - climbed;
        if (depth >= TRP_MAX_HIERARCHY_DEPTH) {
            (void)tiled_refuse(tiled, TRP_LIMIT_EXCEEDED, at,
                               "groups are nested %d deep here; flatten them",
                               TRP_MAX_HIERARCHY_DEPTH);
        }
    }
    TrpElement *parent = trp_document_root(tiled->prefab);
    bool after_object = false;
    for (TiledNode at = map; tiled_ok(tiled) && (at = next_part(map, at, &climbed)).element;) {
        for (climbed -= after_object; climbed; climbed--) {
            parent = parent->parent;
        }
        after_object = !is_layer(at);
        if (after_object) {
            TiledObject object = trp_tiled_read_object(tiled, at);
            object.parent = parent;
            object.tiled_id = trp_tiled_choose_id(tiled, at, &tiled->object_ids, object.id);
            tiled_memory(tiled, trp_list_push(&tiled->lasting, &tiled->objects, object));
        } else {
            parent = add_layer(tiled, at, parent);
            hold(tiled, holders, at, parent);
        }
    }
}

static void link_objects(Tiled *tiled) {
    for (uint32_t i = 0; i < tiled->objects.count && tiled_ok(tiled); i++) {
        TiledObject *object = &tiled->objects.items[i];
        uint64_t id = object->tiled_id;
        trp_tiled_inherit(tiled, object);
        /* As in Tiled, a reference leads to the first object with its id. */
        tiled_memory(tiled,
                     !id || trp_map_find(&tiled->objects_by_id, id) ||
                         trp_map_set_pointer(&tiled->lasting, &tiled->objects_by_id, id, object));
    }
}

static TiledProjection read_projection(Tiled *tiled, TiledNode map, TrpTiledOrientation kind) {
    if (kind != TRP_TILED_ISOMETRIC && kind != TRP_TILED_OBLIQUE) {
        return TILED_UPRIGHT;
    }
    double width = (double)trp_tiled_whole(tiled, map, "tilewidth", 1, INT32_MAX);
    double height = (double)trp_tiled_whole(tiled, map, "tileheight", 1, INT32_MAX);
    if (kind == TRP_TILED_OBLIQUE) {
        return (TiledProjection){.x = {1, trp_tiled_real(tiled, map, "skewy") / width},
                                 .y = {trp_tiled_real(tiled, map, "skewx") / height, 1}};
    }
    /* Along both of an isometric map's axes, a cell is as many pixels as a tile is high. */
    return (TiledProjection){.x = {width / height / 2, 0.5},
                             .y = {-width / height / 2, 0.5},
                             .origin_x = trunc(trp_tiled_real(tiled, map, "height") * width / 2),
                             .is_isometric = true};
}

static void read_settings(Tiled *tiled, TiledNode map, TrpElement *component) {
    static const char *const orientations[] = {"orthogonal", "isometric", "oblique",
                                               "staggered",  "hexagonal", NULL};
    static const char *const axes[] = {"y", "x", NULL}, *const indices[] = {"odd", "even", NULL};
    static const TiledField fields[] = {{"class", "class_name", TILED_TEXT},
                                        {"backgroundcolor", "background", TILED_TEXT},
                                        {"orientation", "orientation", TILED_TEXT},
                                        {"width", "width", TILED_WHOLE},
                                        {"height", "height", TILED_WHOLE},
                                        {"tilewidth", "tile_width", TILED_WHOLE},
                                        {"tileheight", "tile_height", TILED_WHOLE},
                                        {"hexsidelength", "hex_side_length", TILED_WHOLE},
                                        {"skewx", "skew_x", TILED_WHOLE},
                                        {"skewy", "skew_y", TILED_WHOLE},
                                        {"infinite", "infinite", TILED_FLAG},
                                        {0}};
    static const TiledForm form = {fields, "staggeraxis staggerindex", "properties tileset " LAYERS,
                                   NULL};
    tiled->projection = read_projection(
        tiled, map, (TrpTiledOrientation)trp_tiled_choice(tiled, map, "orientation", orientations));
    tiled->is_infinite = trp_tiled_parse_flag(tiled, map, "infinite", tiled_get(map, "infinite"));
    trp_tiled_set(tiled, component, "stagger_x",
                  trp_tiled_choice(tiled, map, "staggeraxis", axes) ? "true" : NULL);
    trp_tiled_set(tiled, component, "stagger_even",
                  trp_tiled_choice(tiled, map, "staggerindex", indices) ? "true" : NULL);
    trp_tiled_copy(tiled, map, NULL, &form, &(TiledTarget){.owner = component});
}

static void add_map(Tiled *tiled, TiledNode map) {
    TrpElement *root = trp_document_root(tiled->prefab);
    TrpElement *component = trp_tiled_add_component(tiled, root, "settings", "TiledMap");
    Holders holders = {0};
    hold(tiled, &holders, map, root);
    read_settings(tiled, map, component);
    trp_tiled_read_tilesets(tiled, map);
    read_parts(tiled, map, &holders);
    link_objects(tiled);
    trp_tiled_choose_classes(tiled);
    for (uint32_t i = 0; i < holders.count && tiled_ok(tiled); i++) {
        trp_tiled_add_properties(tiled, &holders.items[i].properties, 1, holders.items[i].actor,
                                 NULL);
    }
    for (uint32_t i = 0; i < tiled->objects.count && tiled_ok(tiled); i++) {
        trp_tiled_add_object(tiled, &tiled->objects.items[i]);
    }
    trp_tiled_add_tilesets(tiled, component);
    trp_import_keep_ids(tiled->prefab, tiled->options, &trp_tiled_id_scheme);
}

TrpDocument *trp_import_tiled(const char *path, TrpRegistry *project,
                              const TrpImportOptions *options) {
    if (!trp_check_given(options ? &options->files.log : NULL, path)) {
        return NULL;
    }
    options = trp_import_options(options);
    TrpAllocator allocator = options->files.allocator;
    Tiled tiled = {options,
                   project,
                   trp_import_create_prefab(path, options),
                   .arena.allocator = allocator,
                   .names.arena.allocator = allocator,
                   .layer_ids.letter = 'l',
                   .object_ids.letter = 'o'};
    if (!tiled.prefab) {
        return NULL;
    }
    tiled.lasting = trp_arena_allocator(&tiled.arena);
    tiled.text = tiled.long_value = tiled.entry_name = (TrpBuffer){.allocator = allocator};
    TiledNode map = trp_tiled_open_map(&tiled, path);
    if (map.element) {
        add_map(&tiled, map);
    }
    for (TiledFile *file = tiled.files; file; file = file->next) {
        trp_document_free(file->document);
    }
    trp_buffer_free(&tiled.text);
    trp_buffer_free(&tiled.long_value);
    trp_buffer_free(&tiled.entry_name);
    trp_names_free(&tiled.names);
    trp_arena_free(&tiled.arena);
    if (!tiled_ok(&tiled)) {
        trp_document_free(tiled.prefab);
        return NULL;
    }
    return tiled.prefab;
}
