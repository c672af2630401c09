/* A Tiled world as a prefab: an actor for each of its maps, where the world puts it. */
#include "base/number.h"
#include "import/tiled/map.h"
#include "import/tiled/pattern.h"

typedef struct World {
    Importer *importer;
    const char *folder;
    TrpMap ids;      /* those that are taken, by their hashes */
    TrpMap files;    /* that are placed, by their kept paths */
    SourceNode rule; /* the <pattern> that is being tried */
    Pattern pattern;
} World;

/* A map's id comes from its path alone, so that it does not change with the rest of the world. */
static const char *choose_id(World *world, const char *name) {
    Importer *importer = world->importer;
    TrpBuffer *id = &importer->text;
    trp_buffer_truncate(id, 0);
    bool is_ascii = true;
    for (const char *at = name; *at; at++) {
        is_ascii &= (unsigned char)*at < 0x80;
        trp_buffer_append(id, trp_is_word_letter(*at) ? at : "_", (*at & 0xC0) != 0x80);
    }
    size_t length = id->length;
    /* The world's own components have ids that start with `map`. */
    for (uint64_t tries = !is_ascii || !length || strcmp(name, "map") == 0; importer_ok(importer);
         tries++) {
        trp_buffer_truncate(id, length);
        if (tries) {
            trp_buffer_format(id, "_%08x", (unsigned)trp_hash(name, strlen(name), tries));
        }
        TrpMapEntry *uses = trp_map_add(&importer->lasting, &world->ids,
                                        trp_hash(importer_text(importer, id), id->length, 0));
        if (importer_memory(importer, uses) && !uses->number++) {
            break;
        }
    }
    return trp_importer_keep(importer, importer_text(importer, id));
}

static void place_map(World *world, SourceNode entry, const char *written, TiledPoint position) {
    Importer *importer = world->importer;
    TrpBuffer text = importer_buffer(importer);
    trp_path_join(&text, world->folder, written);
    const char *path = trp_importer_keep(importer, importer_text(importer, &text));
    /* As in Tiled, a map lies where it is first given a place. */
    TrpMapEntry *uses = trp_map_add(&importer->lasting, &world->files, trp_pointer_key(path));
    SourceNode map = importer_memory(importer, uses) && !uses->number++
                         ? trp_tiled_open_path(importer, entry, path, "map")
                         : (SourceNode){0};
    if (map.element) {
        const char *dot = strrchr(trp_path_name(written), '.');
        trp_buffer_truncate(&text, 0);
        trp_buffer_append(&text, written, dot ? (size_t)(dot - written) : strlen(written));
        const char *name = importer_text(importer, &text), *id = choose_id(world, name);
        TrpElement *actor = trp_import_add_actor(
            importer->prefab, trp_document_root(importer->prefab), id, name, "Actor");
        TiledPoint corner = trp_tiled_origin(importer, actor).corner;
        trp_tiled_set_position(importer, actor,
                               (TiledPoint){position.x - corner.x, position.y - corner.y}, false);
        trp_buffer_truncate(&text, 0);
        trp_buffer_format(&text, "%s-", id);
        trp_tiled_add_map(importer, map, actor, importer_text(importer, &text));
    }
    trp_buffer_free(&text);
}

/* A capture that is not a whole number counts as 0, as in Tiled. */
static double coordinate(World *world, const char *name, const uint8_t marks[2],
                         const char *multiplier, const char *offset) {
    char digits[PATTERN_LONGEST_NAME + 1] = "";
    memcpy(digits, name + marks[0], marks[1] > marks[0] ? (size_t)(marks[1] - marks[0]) : 0);
    int64_t number = 0;
    const char *rest = trp_int_read(digits + (*digits == '+'), &number);
    double step = source_get(world->rule, multiplier)
                      ? (double)trp_source_whole(world->importer, world->rule, multiplier,
                                                 INT32_MIN, INT32_MAX)
                      : 1;
    return (rest && !*rest ? (double)number : 0) * step +
           trp_source_real(world->importer, world->rule, offset);
}

static bool try_file(void *user, const char *name, bool is_folder) {
    World *world = user;
    uint8_t marks[4];
    /* A pattern is not anchored, and may match the map's picture or its prefab too. */
    bool is_map = trp_path_has_extension(name, ".tmx") || trp_path_has_extension(name, ".tmj") ||
                  trp_path_has_extension(name, ".json") || trp_path_has_extension(name, ".xml");
    if (!is_folder && is_map && *name != '.' && trp_pattern_match(&world->pattern, name, marks)) {
        place_map(world, world->rule, name,
                  (TiledPoint){coordinate(world, name, marks, "multiplierX", "offsetX"),
                               coordinate(world, name, marks + 2, "multiplierY", "offsetY")});
    }
    return importer_ok(world->importer);
}

static void place_matches(World *world, SourceNode rule) {
    Importer *importer = world->importer;
    const char *text = source_get(rule, "regexp");
    const char *fault = trp_pattern_read(&world->pattern, text ? text : "");
    uint32_t placed = world->files.count;
    world->rule = rule;
    if (fault) {
        (void)importer_error(importer, rule,
                             "the regexp cannot be read at '%.40s'; keep it short, with only "
                             "classes, \\d, \\w, \\s, groups, |, anchors and repeats",
                             fault);
    } else if (world->pattern.captures != 2) {
        (void)importer_error(importer, rule, "the regexp has %d captures; give it two, for x and y",
                             world->pattern.captures);
    } else if (!trp_folder_list(world->folder, try_file, world, &importer->options->files)) {
        (void)importer_fail(importer);
    } else if (world->files.count == placed) {
        importer_report(importer, TRP_WARNING, TRP_BAD_IMPORT, rule,
                        "the regexp '%.100s' finds no map in the world's folder that lacks a place",
                        text);
    }
}

void trp_tiled_add_world(Importer *importer, SourceNode root) {
    TrpBuffer folder = importer_buffer(importer);
    trp_path_folder(&folder, importer->path);
    World *world = trp_arena_new(&importer->arena, World, 1);
    if (importer_memory(importer, world)) {
        world->importer = importer;
        world->folder = importer_text(importer, &folder);
        SourceNode properties = source_child(root, "properties");
        trp_tiled_find_project(importer, root);
        trp_tiled_complete(importer, root.file);
        trp_custom_add_properties(importer, &properties, 1, trp_document_root(importer->prefab),
                                  NULL);
    }
    SOURCE_EACH(importer, entry, root) {
        const char *file = source_get(entry, "fileName");
        if (source_is(entry, "pattern")) {
            place_matches(world, entry);
        } else if (source_is(entry, "worldmap") &&
                   ((file && *file) ||
                    importer_error(importer, entry, "this map needs a \"fileName\""))) {
            place_map(world, entry, file,
                      (TiledPoint){trp_source_real(importer, entry, "x"),
                                   trp_source_real(importer, entry, "y")});
        }
    }
    trp_buffer_free(&folder);
}
