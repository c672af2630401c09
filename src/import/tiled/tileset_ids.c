/* Keeping what saves know a tileset by. A cell that play has changed holds a name, and a number
 * that tells namesakes apart. A tileset keeps the pair that it first had, whatever it is renamed
 * to. */
#include "import/tiled/map.h"
#include "xml/tree.h"

enum { SOURCE = 1, NAME = 2, IMAGE = 4, CLUES = 3 };
static const char *const clues[CLUES] = {"source", "name", "image.source"};

typedef struct Tileset {
    TrpElement *item;
    const TrpElement *saved_name; /* the <set> that holds it; NULL if it is empty */
    uint64_t saved_number;        /* from 1 */
    struct Tileset *partner, *next_alike;
} Tileset;
typedef TRP_ARRAY(Tileset) Tilesets;

static uint64_t key_of(const TrpElement *name) {
    return trp_import_hash_text(name ? trp_element_get(name, "value") : NULL, 0) | 1;
}

/* The count that is kept for a name; `spare` if memory runs out. */
static uint64_t *counter(Importer *importer, TrpMap *counters, const TrpElement *name,
                         uint64_t *spare) {
    TrpMapEntry *entry = trp_map_add(&importer->lasting, counters, key_of(name));
    return importer_memory(importer, entry) ? &entry->number : spare;
}

static void list_tilesets(Importer *importer, const TrpElement *settings, const char *array,
                          Tilesets *list) {
    const TrpElement *set = trp_import_find_set(settings, array);
    TrpMap namesakes = {0};
    for (TrpElement *item = set ? set->first_child : NULL; item; item = item->next) {
        if (item->kind != TRP_XML_ITEM) {
            continue;
        }
        Tileset tileset = {item, trp_import_find_set(item, "saved_name"),
                           .saved_number = (uint32_t)trp_import_whole_of(item, "saved_number")};
        if (!tileset.saved_number) {
            uint64_t spare = 0;
            tileset.saved_name = trp_import_find_set(item, "name");
            tileset.saved_number = ++*counter(importer, &namesakes, tileset.saved_name, &spare);
        }
        importer_memory(importer, trp_list_push(&importer->lasting, list, tileset));
    }
}

/* 0 if it is paired, or lacks a source or an image that is asked for. A name may be empty. */
static uint64_t signature(const Tileset *tileset, unsigned same) {
    uint64_t sum = 1;
    for (unsigned i = 0; i < CLUES; i++) {
        uint64_t hash = trp_import_hash_text(trp_import_value_of(tileset->item, clues[i]), i);
        if (!hash && same & ~(unsigned)NAME & 1u << i) {
            return 0;
        }
        sum += same & 1u << i ? hash : 0;
    }
    return tileset->partner ? 0 : sum;
}

/* Pairs those that agree in the clues, in the order of the map. */
static void pair_by(Importer *importer, Tilesets *old, Tilesets *new, unsigned same) {
    TrpMap firsts = {0};
    for (uint32_t i = old->count; i--;) {
        Tileset *tileset = &old->items[i];
        uint64_t key = signature(tileset, same);
        tileset->next_alike = trp_map_pointer(&firsts, key);
        importer_memory(importer,
                        !key || trp_map_set_pointer(&importer->lasting, &firsts, key, tileset));
    }
    TRP_EACH_ITEM (tileset, *new) {
        TrpMapEntry *first = trp_map_find(&firsts, signature(tileset, same));
        if (first && first->pointer) {
            tileset->partner = first->pointer;
            tileset->partner->partner = tileset;
            first->pointer = tileset->partner->next_alike;
        }
    }
}

static TrpElement *copy_set(Importer *importer, TrpElement *item, const TrpElement *set) {
    return set && item ? trp_element_add_copy(importer->prefab, item, set) : NULL;
}

static void write_identity(Importer *importer, TrpElement *item, const Tileset *as) {
    TrpElement *name = copy_set(importer, item, as->saved_name);
    if (name) {
        trp_element_set(importer->prefab, name, "name", "saved_name");
    }
    trp_importer_set_number(importer, item, "saved_number", (double)as->saved_number);
}

/* A new tileset gets a number that no earlier one of its name has had. */
static void identify(Importer *importer, const Tilesets *old, Tilesets *new) {
    TrpMap highest = {0}, namesakes = {0};
    uint64_t spare = 0;
    TRP_EACH_ITEM (tileset, *old) {
        uint64_t *number = counter(importer, &highest, tileset->saved_name, &spare);
        *number = tileset->saved_number > *number ? tileset->saved_number : *number;
    }
    TRP_EACH_ITEM (tileset, *new) {
        const TrpElement *name = tileset->saved_name;
        const Tileset *as = tileset->partner ? tileset->partner : tileset;
        if (!tileset->partner) {
            tileset->saved_number = ++*counter(importer, &highest, name, &spare);
        }
        uint64_t *before = counter(importer, &namesakes, name, &spare);
        if (key_of(as->saved_name) == key_of(name) && as->saved_number == *before + 1) {
            ++*before; /* its name and its place say it all */
        } else {
            write_identity(importer, tileset->item, as);
        }
    }
}

void trp_tiled_keep_tilesets(Importer *importer, const TrpElement *earlier, TrpElement *settings) {
    static const unsigned rules[] = {
        SOURCE | NAME | IMAGE, SOURCE | IMAGE, NAME | IMAGE, SOURCE | NAME, SOURCE, IMAGE, NAME};
    Tilesets old = {0}, new = {0};
    list_tilesets(importer, earlier, "tilesets", &old);
    list_tilesets(importer, earlier, "retired_tilesets", &old);
    list_tilesets(importer, settings, "tilesets", &new);
    for (size_t i = 0; i < TRP_COUNT(rules); i++) {
        pair_by(importer, &old, &new, rules[i]);
    }
    identify(importer, &old, &new);
    TrpElement *retired = NULL;
    TRP_EACH_ITEM (tileset, old) {
        if (!tileset->partner && importer_ok(importer)) {
            TrpElement *item =
                trp_importer_add_item(importer, settings, "retired_tilesets", &retired);
            for (size_t i = 0; i < CLUES; i++) {
                copy_set(importer, item, trp_import_find_set(tileset->item, clues[i]));
            }
            write_identity(importer, item, tileset);
        }
    }
}
