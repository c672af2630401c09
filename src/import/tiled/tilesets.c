/* Tilesets: which one a gid belongs to, and all that they say about their tiles. */
#include "assets/tile_packing.h"
#include "import/tiled/map.h"

#include <inttypes.h>
#include <stdlib.h>

static int compare_tiles(const void *a, const void *b) {
    return ((const TiledTile *)a)->id - ((const TiledTile *)b)->id;
}

static int compare_tilesets(const void *a, const void *b) {
    return (int)(*(TiledTileset *const *)a)->first_gid -
           (int)(*(TiledTileset *const *)b)->first_gid;
}

static void read_tiles(Importer *importer, TiledTileset *tileset) {
    SOURCE_EACH(importer, node, tileset->node) {
        if (source_is(node, "tile")) {
            TiledTile tile = {node, source_child(node, "properties"), source_child(node, "image"),
                              .id =
                                  (int32_t)trp_source_whole(importer, node, "id", 0, TRP_GID_MASK)};
            const char *class_name = trp_tiled_class(node);
            SourceNode colliders = source_child(node, "objectgroup");
            tile.weight = trp_source_weigh(tile.properties) + trp_source_weigh(colliders) +
                          (class_name ? strlen(class_name) : 0);
            SOURCE_EACH(importer, collider, colliders) {
                tile.collides |=
                    source_is(collider, "object") && !source_child(collider, "point").element;
            }
            importer_memory(importer, trp_list_push(&importer->lasting, &tileset->tiles, tile));
        }
    }
    uint32_t count = tileset->tiles.count;
    if (count) {
        qsort(tileset->tiles.items, count, sizeof(TiledTile), compare_tiles);
    }
    /* A collection of images has gaps where tiles were removed. */
    if (count && (tileset->id_count || !tileset->image.element) &&
        (uint32_t)tileset->tiles.items[count - 1].id >= tileset->id_count) {
        tileset->id_count = (uint32_t)tileset->tiles.items[count - 1].id + 1;
    }
}

static TiledTileset *tileset_of(const Importer *importer, const SourceFile *file) {
    return trp_map_pointer(&importer->map->tilesets_by_file, trp_pointer_key(file));
}

static void note_tileset(Importer *importer, const SourceFile *file, TiledTileset *tileset) {
    importer_memory(importer,
                    tileset_of(importer, file) ||
                        trp_map_set_pointer(&importer->lasting, &importer->map->tilesets_by_file,
                                            trp_pointer_key(file), tileset));
}

/* `node` is in a map or a template, and is the tileset or names its file. */
static TiledTileset *add_tileset(Importer *importer, SourceNode node, uint32_t first_gid) {
    SourceNode external = trp_tiled_open(importer, node, "source", "tileset");
    TiledTileset *tileset = trp_arena_new(&importer->arena, TiledTileset, 1);
    if (!importer_memory(importer, tileset && trp_list_push(&importer->lasting,
                                                            &importer->map->tilesets, tileset))) {
        return NULL;
    }
    tileset->mention = node;
    if (external.element) {
        node = external;
        note_tileset(importer, node.file, tileset);
        trp_tiled_complete(importer, node.file);
        trp_importer_repeat(importer, tileset->mention, node.file->weight);
    }
    tileset->node = node;
    tileset->first_gid = first_gid;
    tileset->id_count = (uint32_t)trp_source_whole(importer, node, "tilecount", 0, TRP_GID_MASK);
    tileset->image = source_child(node, "image");
    tileset->offset = source_child(node, "tileoffset");
    tileset->grid = source_child(node, "grid");
    read_tiles(importer, tileset);
    return tileset;
}

static uint32_t read_first_gid(Importer *importer, SourceNode node) {
    return (uint32_t)trp_source_whole(importer, node, "firstgid", 1, TRP_GID_MASK);
}

void trp_tiled_read_tilesets(Importer *importer, SourceNode map) {
    SOURCE_EACH(importer, node, map) {
        if (source_is(node, "tileset")) {
            add_tileset(importer, node, read_first_gid(importer, node));
        }
    }
    /* Tiled writes them in order. An empty one shares its first gid with the next, which wins. */
    for (uint32_t i = 1; i < importer->map->tilesets.count; i++) {
        if (compare_tilesets(&importer->map->tilesets.items[i - 1],
                             &importer->map->tilesets.items[i]) > 0) {
            qsort(importer->map->tilesets.items, importer->map->tilesets.count,
                  sizeof(TiledTileset *), compare_tilesets);
        }
    }
}

const TiledTileset *trp_tiled_use_gid(Importer *importer, SourceNode user, uint32_t gid) {
    uint32_t low = 0, high = importer->map->tilesets.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (importer->map->tilesets.items[middle]->first_gid <= gid) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!low) {
        (void)importer_error(importer, user,
                             "the tile %" PRIu32 " is in none of the map's tilesets; put its "
                             "<tileset> back, or correct the tile",
                             gid);
        return NULL;
    }
    TiledTileset *tileset = importer->map->tilesets.items[low - 1];
    /* Tiled keeps such tiles, for when the tileset's image grows again. */
    if (tileset->id_count && gid - tileset->first_gid >= tileset->id_count && !tileset->warned) {
        tileset->warned = true;
        importer_report(importer, TRP_WARNING, TRP_BAD_IMPORT, user,
                        "the tile %" PRIu32 " is past the end of its tileset, which has %" PRIu32
                        "; it is kept, but has no picture",
                        gid, tileset->id_count);
    }
    importer->map->highest_gid =
        gid > importer->map->highest_gid ? gid : importer->map->highest_gid;
    return tileset;
}

/* The first gid that no tileset and no tile of the map has. */
static uint32_t free_gid(const Importer *importer) {
    uint32_t gid = importer->map->highest_gid + 1;
    if (importer->map->tilesets.count) {
        const TiledTileset *last = importer->map->tilesets.items[importer->map->tilesets.count - 1];
        uint32_t end = last->first_gid + (last->id_count ? last->id_count : 1);
        gid = end > gid ? end : gid;
    }
    return gid;
}

/* A template may use a tileset that the map does not list. */
static TiledTileset *find_template_tileset(Importer *importer, SourceNode mention) {
    TiledTileset *tileset = tileset_of(importer, mention.file);
    if (!tileset) {
        SourceNode external = trp_tiled_open(importer, mention, "source", "tileset");
        tileset = external.element ? tileset_of(importer, external.file) : NULL;
        tileset = tileset ? tileset : add_tileset(importer, mention, free_gid(importer));
        note_tileset(importer, mention.file, tileset);
    }
    return tileset;
}

uint32_t trp_tiled_translate_gid(Importer *importer, SourceNode object, uint32_t gid) {
    SourceNode mention = source_child((SourceNode){object.file, object.element->parent}, "tileset");
    if (!mention.element) {
        return importer_error(importer, object,
                              "this template has a gid but no <tileset>; save it again");
    }
    uint32_t first_gid = read_first_gid(importer, mention);
    const TiledTileset *tileset = find_template_tileset(importer, mention);
    if (!tileset) {
        return 0;
    }
    uint32_t in_map = tileset->first_gid + gid - first_gid;
    if (gid < first_gid || in_map > TRP_GID_MASK ||
        trp_tiled_use_gid(importer, object, in_map) != tileset) {
        return importer_error(importer, object,
                              "the tile %" PRIu32 " is not in this template's tileset; choose its "
                              "tile again in Tiled",
                              gid);
    }
    return in_map;
}

const TiledTile *trp_tiled_find_tile(const TiledTileset *tileset, uint32_t gid) {
    if (!tileset || !tileset->tiles.count) {
        return NULL;
    }
    TiledTile wanted = {.id = (int32_t)(gid - tileset->first_gid)};
    return bsearch(&wanted, tileset->tiles.items, tileset->tiles.count, sizeof wanted,
                   compare_tiles);
}

bool trp_tiled_has_colliders(const Importer *importer) {
    bool collides = false;
    TRP_EACH_ITEM (tileset, importer->map->tilesets) {
        TRP_EACH_ITEM (tile, (*tileset)->tiles) {
            collides |= tile->collides;
        }
    }
    return collides;
}

static void list_properties(Importer *importer, SourceNode node, const char *user,
                            TrpElement *item) {
    SourceNode sources[2];
    trp_tiled_list_sources(importer, node, user, sources);
    trp_custom_list_properties(importer, sources, TRP_COUNT(sources), item);
}

static void write_frames(Importer *importer, SourceNode animation, TrpElement *tile) {
    TrpElement *frames = NULL;
    SOURCE_EACH(importer, frame, animation) {
        TrpElement *item = trp_importer_add_item(importer, tile, "frames", &frames);
        trp_importer_set_number(
            importer, item, "tile_id",
            (double)trp_source_whole(importer, frame, "tileid", 0, TRP_GID_MASK));
        trp_importer_set_number(
            importer, item, "milliseconds",
            (double)trp_source_whole(importer, frame, "duration", 0, INT32_MAX));
    }
}

static void write_tile(Importer *importer, const TiledTileset *tileset, const TiledTile *tile,
                       TrpElement *item) {
    static const TiledField fields[] = {{"x", "x", TILED_WHOLE},
                                        {"y", "y", TILED_WHOLE},
                                        {"width", "width", TILED_WHOLE},
                                        {"height", "height", TILED_WHOLE},
                                        {0}};
    static const TiledForm form = {fields, "id class type",
                                   "properties image animation objectgroup", NULL};
    static const TiledForm group_form = {
        .attributes = "id draworder", .children = "object", .prefix = "objectgroup/"};
    TiledTarget target = {.owner = item};
    SourceNode group = source_child(tile->node, "objectgroup");
    TrpElement *colliders = NULL;
    TiledTransform projection =
        group.element ? trp_tiled_collider_projection(importer, tileset, tile) : TILED_UPRIGHT;
    trp_importer_set_number(importer, item, "id", tile->id);
    trp_importer_set(importer, item, "class_name", trp_tiled_class(tile->node));
    trp_tiled_copy_image(importer, tile->image, &target);
    write_frames(importer, source_child(tile->node, "animation"), item);
    SOURCE_EACH(importer, object, group) {
        if (source_is(object, "object")) {
            trp_tiled_add_collider(importer, object, &projection,
                                   trp_importer_add_item(importer, item, "colliders", &colliders));
        }
    }
    list_properties(importer, tile->node, "tile", item);
    trp_tiled_copy(importer, tile->node, NULL, &form, &target);
    trp_tiled_copy(importer, group, NULL, &group_form, &target);
}

static void write_tileset(Importer *importer, const TiledTileset *tileset, TrpElement *item) {
    static const TiledField fields[] = {{"name", "name", TILED_TEXT},
                                        {"class", "class_name", TILED_TEXT},
                                        {"tilewidth", "tile_width", TILED_WHOLE},
                                        {"tileheight", "tile_height", TILED_WHOLE},
                                        {"spacing", "spacing", TILED_WHOLE},
                                        {"margin", "margin", TILED_WHOLE},
                                        {"tilecount", "tile_count", TILED_WHOLE},
                                        {"columns", "columns", TILED_WHOLE},
                                        {0}};
    static const TiledField offset_fields[] = {
        {"x", "offset_x", TILED_WHOLE}, {"y", "offset_y", TILED_WHOLE}, {0}};
    static const TiledForm form = {fields, "firstgid source version tiledversion",
                                   "properties image tileoffset tile", NULL};
    const char *source = source_get(tileset->mention, "source");
    TiledTarget target = {.owner = item};
    trp_importer_set_number(importer, item, "first_gid", tileset->first_gid);
    trp_importer_set(importer, item, "source",
                     source ? trp_source_path(importer, tileset->mention, source) : NULL);
    trp_tiled_copy(importer, tileset->node, NULL, &form, &target);
    trp_tiled_copy(importer, tileset->offset, NULL,
                   &(TiledForm){offset_fields, .prefix = "tileoffset/"}, &target);
    trp_tiled_copy_image(importer, tileset->image, &target);
    list_properties(importer, tileset->node, "tileset", item);
    TrpElement *tiles = NULL;
    for (uint32_t i = 0; i < tileset->tiles.count && importer_ok(importer); i++) {
        write_tile(importer, tileset, &tileset->tiles.items[i],
                   trp_importer_add_item(importer, item, "tiles", &tiles));
    }
}

void trp_tiled_add_tilesets(Importer *importer, TrpElement *component) {
    TrpElement *array = NULL;
    for (uint32_t i = 0; i < importer->map->tilesets.count && importer_ok(importer); i++) {
        write_tileset(importer, importer->map->tilesets.items[i],
                      trp_importer_add_item(importer, component, "tilesets", &array));
    }
}
