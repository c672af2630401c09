/* A Tiled map as a prefab: the map's own settings, and its tree of layers. */
#include "import/tiled/map.h"
#include "reflect/registry.h"

#define LAYERS "layer objectgroup imagelayer group"

static bool is_layer(SourceNode node) {
    return trp_names_include(LAYERS, node.element->name);
}

/* The next layer or object in file order, or none. `*climbed` counts the levels that it left, where
 * a step to a sibling leaves one. */
static SourceNode next_part(SourceNode map, SourceNode at, size_t *climbed) {
    bool holds_parts =
        at.element == map.element || source_is(at, "group") || source_is(at, "objectgroup");
    const TrpElement *parent = at.element;
    SourceNode next = holds_parts ? source_first(at) : (SourceNode){at.file, NULL};
    for (*climbed = 0;; next = source_next(next)) {
        for (; !next.element && parent && parent != map.element; parent = parent->parent) {
            next = source_next((SourceNode){at.file, parent});
            ++*climbed;
        }
        if (!next.element || !parent ||
            (strcmp(parent->name, "objectgroup") == 0 ? source_is(next, "object")
                                                      : is_layer(next))) {
            return next;
        }
    }
}

/* Old versions of Tiled placed an image layer by x and y. */
static double layer_offset(Importer *importer, SourceNode layer, const char *name,
                           const char *old_name) {
    bool is_old = source_is(layer, "imagelayer") && !source_get(layer, name);
    return trp_source_real(importer, layer, is_old ? old_name : name);
}

/* The map or a layer. Its properties wait until every object is known. */
typedef struct Holder {
    SourceNode sources[2];
    TrpElement *actor;
    TiledCollision collision;
    bool has_tiles;
    uint32_t parent; /* the index of the holder around it */
} Holder;
typedef TRP_ARRAY(Holder) Holders;

/* Play may paint any tile of the map on the layer, so it does not matter which it has now. */
static void add_tile_shape(Importer *importer, const Holder *layer, bool has_colliders) {
    TiledSolidity solidity = layer->collision.solidity;
    if (solidity == TILED_SOLID || (has_colliders && solidity == TILED_UNMARKED)) {
        TrpElement *shape =
            trp_importer_add_component(importer, layer->actor, "shape", "TrpTileShape");
        trp_importer_set(importer, shape, "solid", solidity == TILED_SOLID ? "true" : NULL);
        trp_tiled_set_channels(importer, shape, &layer->collision);
    }
}

static Holder add_layer(Importer *importer, SourceNode layer, const Holder *parent) {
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
    bool has_tiles = source_is(layer, "layer"), has_image = source_is(layer, "imagelayer");
    TiledForm form = {has_image ? image_fields : fields, "id name offsetx offsety width height",
                      .children = has_tiles                   ? "properties data"
                                  : has_image                 ? "properties image"
                                  : source_is(layer, "group") ? "properties " LAYERS
                                                              : "properties object"};
    uint64_t tiled_id;
    const char *id = trp_tiled_choose_id(importer, layer, &importer->map->layer_ids, &tiled_id);
    TrpElement *actor = trp_import_add_actor(importer->prefab, parent->actor, id,
                                             source_get(layer, "name"), "Actor");
    Holder holder = {.actor = actor, .has_tiles = has_tiles};
    trp_tiled_list_sources(importer, layer, "layer", holder.sources);
    holder.collision = trp_tiled_collision(importer, holder.sources, 2, parent->collision);
    if (!tiled_id) {
        trp_tiled_record_id(importer->prefab, actor, 0);
    }
    TiledPoint corner = has_image ? importer->map->origin.corner : (TiledPoint){0, 0};
    trp_tiled_set_position(importer, actor,
                           (TiledPoint){corner.x + layer_offset(importer, layer, "offsetx", "x"),
                                        corner.y + layer_offset(importer, layer, "offsety", "y")},
                           false);
    TiledTarget target = {.owner = trp_importer_add_component(importer, actor, "layer",
                                                              has_tiles   ? "TiledTileLayer"
                                                              : has_image ? "TiledImageLayer"
                                                                          : "TiledLayer")};
    trp_tiled_copy(importer, layer, NULL, &form, &target);
    if (has_tiles) {
        trp_tiled_add_tiles(importer, layer, target.owner);
    } else if (has_image) {
        trp_tiled_copy_image(importer, source_child(layer, "image"), &target);
    }
    return holder;
}

/* Adds the layers, and lists the objects. */
static void read_parts(Importer *importer, SourceNode map, Holders *holders) {
    size_t climbed, depth = 0;
    for (SourceNode at = map;
         importer_ok(importer) && (at = next_part(map, at, &climbed)).element;) {
        trp_tiled_note_id(importer, at,
                          is_layer(at) ? &importer->map->layer_ids : &importer->map->object_ids);
        depth = depth + 1 - climbed;
        if (depth >= TRP_MAX_HIERARCHY_DEPTH) {
            (void)importer_refuse(importer, TRP_LIMIT_EXCEEDED, at,
                                  "groups are nested %d deep here; flatten them",
                                  TRP_MAX_HIERARCHY_DEPTH);
        }
    }
    uint32_t parent = 0;
    bool after_object = false;
    for (SourceNode at = map;
         importer_ok(importer) && (at = next_part(map, at, &climbed)).element;) {
        for (climbed -= after_object; climbed; climbed--) {
            parent = holders->items[parent].parent;
        }
        after_object = !is_layer(at);
        if (after_object) {
            TiledObject object = trp_tiled_read_object(importer, at);
            object.parent = holders->items[parent].actor;
            object.collision = holders->items[parent].collision;
            object.target.id =
                trp_tiled_choose_id(importer, at, &importer->map->object_ids, &object.tiled_id);
            object.target.line = at.element->line;
            importer_memory(importer,
                            trp_list_push(&importer->lasting, &importer->map->objects, object));
        } else {
            Holder layer = add_layer(importer, at, &holders->items[parent]);
            layer.parent = parent;
            parent = holders->count;
            importer_memory(importer, trp_list_push(&importer->lasting, holders, layer));
        }
    }
}

static void link_objects(Importer *importer) {
    importer->targets = (TrpMap){0};
    for (uint32_t i = 0; i < importer->map->objects.count && importer_ok(importer); i++) {
        TiledObject *object = &importer->map->objects.items[i];
        uint64_t id = object->tiled_id;
        trp_tiled_inherit(importer, object);
        object->target.cls = trp_custom_class(importer, object->node, object->class_name);
        /* As in Tiled, a reference leads to the first object with its id. */
        CustomTarget *first = id ? trp_map_pointer(&importer->targets, id) : NULL;
        if (first) {
            first->has_namesake = true;
        } else if (id) {
            importer_memory(importer, trp_map_set_pointer(&importer->lasting, &importer->targets,
                                                          id, &object->target));
        }
    }
}

static TiledTransform read_projection(Importer *importer, SourceNode map,
                                      TrpTiledOrientation kind) {
    if (kind != TRP_TILED_ISOMETRIC && kind != TRP_TILED_OBLIQUE) {
        return TILED_UPRIGHT;
    }
    double width = (double)trp_source_whole(importer, map, "tilewidth", 1, INT32_MAX);
    double height = (double)trp_source_whole(importer, map, "tileheight", 1, INT32_MAX);
    if (kind == TRP_TILED_OBLIQUE) {
        return (TiledTransform){.x = {1, trp_source_real(importer, map, "skewy") / width},
                                .y = {trp_source_real(importer, map, "skewx") / height, 1}};
    }
    importer->map->is_isometric = true;
    return trp_tiled_isometric((TiledPoint){width, height},
                               trp_source_real(importer, map, "height"));
}

static void read_settings(Importer *importer, SourceNode map, TrpElement *component) {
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
    /* The last three are about the file, and differ between its forms. */
    static const TiledForm form = {fields,
                                   "staggeraxis staggerindex version tiledversion compressionlevel",
                                   "properties tileset " LAYERS, NULL};
    TiledMap *own = importer->map;
    own->orientation =
        (TrpTiledOrientation)trp_source_choice(importer, map, "orientation", orientations);
    own->projection = read_projection(importer, map, own->orientation);
    own->projection.origin.x += own->origin.corner.x;
    own->projection.origin.y += own->origin.corner.y;
    importer->map->is_infinite =
        trp_source_parse_flag(importer, map, "infinite", source_get(map, "infinite"));
    trp_importer_set(importer, component, "stagger_x",
                     trp_source_choice(importer, map, "staggeraxis", axes) ? "true" : NULL);
    trp_importer_set(importer, component, "stagger_even",
                     trp_source_choice(importer, map, "staggerindex", indices) ? "true" : NULL);
    trp_tiled_copy(importer, map, NULL, &form, &(TiledTarget){.owner = component});
    if (own->origin.cell.x || own->origin.cell.y) {
        trp_importer_set_number(importer, component, "left", own->origin.cell.x);
        trp_importer_set_number(importer, component, "top", own->origin.cell.y);
    }
    trp_tiled_set_point(importer, component, "corner", own->origin.corner);
}

static void add_contents(Importer *importer, SourceNode map, TrpElement *owner) {
    TrpElement *component = trp_importer_add_component(importer, owner, "settings", "TiledMap");
    Holders holders = {0};
    Holder whole = {.actor = owner};
    trp_tiled_list_sources(importer, map, "map", whole.sources);
    importer_memory(importer, trp_list_push(&importer->lasting, &holders, whole));
    read_settings(importer, map, component);
    trp_tiled_read_tilesets(importer, map);
    read_parts(importer, map, &holders);
    link_objects(importer);
    bool has_colliders = trp_tiled_has_colliders(importer);
    TRP_EACH_ITEM (holder, holders) {
        if (holder->has_tiles) {
            add_tile_shape(importer, holder, has_colliders);
        }
        trp_custom_add_properties(importer, holder->sources, 2, holder->actor, NULL);
    }
    for (uint32_t i = 0; i < importer->map->objects.count && importer_ok(importer); i++) {
        trp_tiled_add_object(importer, &importer->map->objects.items[i]);
    }
    trp_tiled_add_tilesets(importer, component);
    const TrpElement *earlier = trp_tiled_earlier_map(importer, owner);
    if (earlier && importer_ok(importer)) {
        trp_tiled_keep_tilesets(importer, trp_element_child(earlier, "component"), component);
    }
    trp_tiled_follow_shift(importer, map, owner);
}

void trp_tiled_add_map(Importer *importer, SourceNode map, TrpElement *owner,
                       const char *id_prefix) {
    if (!map.element) {
        return;
    }
    *importer->map = (TiledMap){id_prefix,
                                importer->map->projects,
                                importer->map->history,
                                trp_tiled_origin(importer, owner),
                                .layer_ids.letter = 'l',
                                .object_ids.letter = 'o',
                                .cells = importer->map->cells};
    trp_tiled_find_project(importer, map);
    trp_tiled_complete(importer, map.file);
    add_contents(importer, map, owner);
}

static void pass_errors(void *user, const TrpDiagnostic *diagnostic) {
    if (diagnostic->severity == TRP_ERROR) {
        trp_report(user, TRP_ERROR, diagnostic->code, diagnostic->location, "%s",
                   diagnostic->message);
    }
}

/* Gives NULL, and sets the history's `is_settled`, if the source must be read again. */
static TrpDocument *import_once(const char *path, TrpRegistry *project,
                                const TrpImportOptions *options, TiledHistory *history) {
    Importer importer;
    TrpImportOptions own = *options;
    TrpLog log = options->files.log;
    bool is_repeat = history->is_settled;
    if (!trp_importer_start(&importer, path, project, &own)) {
        return NULL;
    }
    if (is_repeat) { /* the source's warnings were given the first time */
        own.files.log = (TrpLog){pass_errors, &log};
    }
    importer.map = &(TiledMap){.history = history};
    importer.placement = "position rotation";
    trp_tiled_list_earlier_maps(&importer);
    SourceNode root = trp_tiled_open_first(&importer);
    if (source_is(root, "world")) {
        trp_tiled_add_world(&importer, root);
    } else {
        trp_tiled_add_map(&importer, trp_tiled_expect(&importer, root, "map"),
                          trp_document_root(importer.prefab), "");
    }
    if (!is_repeat && history->moved.count && importer_ok(&importer)) {
        history->is_settled = true;
        (void)importer_fail(&importer);
    }
    return trp_importer_finish(&importer, &trp_tiled_id_scheme);
}

TrpDocument *trp_import_tiled(const char *path, TrpRegistry *project,
                              const TrpImportOptions *options) {
    options = trp_import_options(options);
    if (!trp_check_given(&options->files.log, path)) {
        return NULL;
    }
    project = project ? project : options->project;
    TiledHistory history = {.arena.allocator = options->files.allocator};
    TrpDocument *prefab = import_once(path, project, options, &history);
    if (history.is_settled) {
        prefab = import_once(path, project, options, &history);
    }
    trp_arena_free(&history.arena);
    return prefab;
}
