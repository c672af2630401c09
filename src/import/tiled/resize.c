/* Keeping a map's cells and objects where they were when Tiled shifts them all. Saves, variants and
 * game code hold cell numbers and positions, so it is the map's corner that moves instead. */
#include "import/tiled/shift.h"
#include "xml/tree.h"

/* The maps of a world are told apart by their names. */
static uint64_t key_of(const TrpElement *holder) {
    return holder->kind == TRP_XML_ACTOR
               ? trp_import_hash_text(trp_element_get(holder, "name"), 0) | 1
               : 2;
}

void trp_tiled_list_earlier_maps(Importer *importer) {
    TrpElement *root = importer->earlier ? trp_document_root(importer->earlier) : NULL;
    TrpMap *maps = &importer->map->history->earlier;
    *maps = (TrpMap){0};
    for (TrpElement *at = root; at; at = at == root ? at->first_child : at->next) {
        importer_memory(importer,
                        !trp_tiled_starts_with(at, "TiledMap") ||
                            trp_map_set_pointer(&importer->lasting, maps, key_of(at), at));
    }
}

const TrpElement *trp_tiled_earlier_map(const Importer *importer, const TrpElement *holder) {
    return holder ? trp_map_pointer(&importer->map->history->earlier, key_of(holder)) : NULL;
}

static int32_t clamped(int64_t number, int32_t least) {
    return number < least                   ? least
           : number > TILED_FURTHEST_ORIGIN ? TILED_FURTHEST_ORIGIN
                                            : (int32_t)number;
}

TiledOrigin trp_tiled_origin(const Importer *importer, const TrpElement *holder) {
    const TrpElement *earlier = trp_tiled_earlier_map(importer, holder);
    if (!earlier) {
        return (TiledOrigin){0};
    }
    const TiledOrigin *moved = trp_map_pointer(&importer->map->history->moved, key_of(holder));
    if (moved) {
        return *moved;
    }
    const TrpElement *settings = trp_element_child(earlier, "component");
    float corner[2] = {0};
    trp_import_read_floats(settings, "corner", corner, 2);
    return (TiledOrigin){{clamped(trp_import_whole_of(settings, "left"), -TILED_FURTHEST_ORIGIN),
                          clamped(trp_import_whole_of(settings, "top"), -TILED_FURTHEST_ORIGIN)},
                         {corner[0], corner[1]}};
}

static bool is_true(const TrpElement *settings, const char *name) {
    const char *text = trp_import_value_of(settings, name);
    return text && strcmp(text, "true") == 0;
}

static TiledVersion read_version(const Importer *importer, const TrpElement *holder) {
    const TrpElement *settings = trp_element_child(holder, "component");
    TiledVersion version = {
        holder, .map = {.orientation = importer->map->orientation,
                        .left = importer->map->origin.cell.x,
                        .top = importer->map->origin.cell.y,
                        .width = clamped(trp_import_whole_of(settings, "width"), 0),
                        .height = clamped(trp_import_whole_of(settings, "height"), 0),
                        .tile_width = trp_import_whole_of(settings, "tile_width"),
                        .tile_height = trp_import_whole_of(settings, "tile_height"),
                        .hex_side_length = trp_import_whole_of(settings, "hex_side_length"),
                        .skew_x = trp_import_whole_of(settings, "skew_x"),
                        .skew_y = trp_import_whole_of(settings, "skew_y"),
                        .infinite = is_true(settings, "infinite"),
                        .stagger_x = is_true(settings, "stagger_x"),
                        .stagger_even = is_true(settings, "stagger_even")}};
    version.grid = trp_tile_grid(&version.map);
    return version;
}

static bool have_like_cells(const TrpTileGrid *a, const TrpTileGrid *b) {
    bool are_alike = true;
    for (int i = 0; i < 4; i++) {
        are_alike &= a->steps[i / 2][i % 2] == b->steps[i / 2][i % 2];
    }
    return are_alike;
}

/* An odd shift across the lines of a staggered map makes the indented ones the others. */
static bool changes_stagger(const TrpTiledMap *map, TrpTiledCell by) {
    return map->orientation >= TRP_TILED_STAGGERED && (map->stagger_x ? by.x : by.y) % 2;
}

static void move_origin(Importer *importer, const TrpElement *holder, TiledOrigin origin) {
    TiledHistory *history = importer->map->history;
    TrpAllocator allocator = trp_arena_allocator(&history->arena);
    TiledOrigin *kept = trp_arena_new(&history->arena, TiledOrigin, 1);
    if (importer_memory(importer, kept && trp_map_set_pointer(&allocator, &history->moved,
                                                              key_of(holder), kept))) {
        *kept = origin;
    }
}

void trp_tiled_follow_shift(Importer *importer, SourceNode map, const TrpElement *holder) {
    const TrpElement *earlier = trp_tiled_earlier_map(importer, holder);
    if (!earlier || !importer_ok(importer) || importer->map->history->is_settled) {
        return;
    }
    TiledVersion old = read_version(importer, earlier), new = read_version(importer, holder);
    if (!have_like_cells(&old.grid, &new.grid)) {
        return;
    }
    TiledShift shift = trp_tiled_find_shift(importer, &old, &new);
    TrpTiledCell by = shift.by;
    /* An isometric map also moves on the screen when it gains rows at its bottom. */
    double pixels[2];
    for (int i = 0; i < 2; i++) {
        pixels[i] = new.grid.origin[i] - old.grid.origin[i] + by.x *new.grid.steps[0][i] +
                    by.y *new.grid.steps[1][i];
    }
    bool has_moved = by.x || by.y || (new.map.orientation == TRP_TILED_ISOMETRIC &&pixels[0] != 0);
    if (shift.certainty == TILED_UNKNOWN || !has_moved) {
        return;
    }
    bool restaggers = changes_stagger(&new.map, by) || old.map.stagger_even != new.map.stagger_even;
    if (shift.certainty == TILED_LIKELY || restaggers) {
        importer_report(
            importer, TRP_WARNING, TRP_BAD_IMPORT, map,
            "this map seems to have been shifted by %d columns and %d rows, and is imported as it "
            "is, so cells and positions in earlier saves no longer fit it; to keep them, go back "
            "to the earlier map and prefab, use Resize Map%s, and import before any other edit",
            (int)by.x, (int)by.y, restaggers ? " with an even offset" : "");
        return;
    }
    TiledOrigin origin = importer->map->origin;
    origin.cell = (TrpTiledCell){clamped((int64_t)origin.cell.x - by.x, -TILED_FURTHEST_ORIGIN),
                                 clamped((int64_t)origin.cell.y - by.y, -TILED_FURTHEST_ORIGIN)};
    origin.corner = (TiledPoint){origin.corner.x - pixels[0], origin.corner.y - pixels[1]};
    move_origin(importer, holder, origin);
    importer_report(importer, TRP_NOTE, TRP_CONVERTED, map,
                    "resizing has shifted this map by %d columns and %d rows; the prefab keeps its "
                    "cell numbers and positions so that saves still fit, and Tiled's cell (0, 0) "
                    "is now its cell (%d, %d)",
                    (int)by.x, (int)by.y, (int)origin.cell.x, (int)origin.cell.y);
}
