/* An imported map's tiles. A layer's chunks hold indices into its palette, and the palette holds
 * numbers that the map's tilesets give out, so none of the three can merge without the others. */
#include "assets/tile_packing.h"
#include "base/number.h"
#include "merge/model.h"

#include <stdlib.h>

typedef struct Chunk {
    int32_t x, y;
    const char *text[VERSIONS]; /* NULL where it is empty */
    uint32_t length[VERSIONS];
    bool is_used; /* in the result */
} Chunk;

typedef TRP_ARRAY(uint32_t) Palette;

/* The functions that take it give false for a conflict, for data that no import writes, and when
 * memory runs out. */
typedef struct Layer {
    Merge *merge;
    Item *component, *palette, *chunks;
    TrpArena arena;
    TrpAllocator allocator; /* takes from `arena` */
    Palette palettes[VERSIONS], merged;
    TrpMap numbers; /* by tile: one more than its index in `merged` */
    TRP_ARRAY(Chunk) all;
    bool is_resized[SIDES];
} Layer;

static const TrpElement *set_in(const TrpElement *owner, const char *name) {
    TRP_EACH_CHILD_TAG (child, owner) {
        if (child->kind == TRP_XML_SET && has_attribute(child, "name", name)) {
            return child;
        }
    }
    return NULL;
}

static const char *text_in(const TrpElement *owner, const char *name) {
    const TrpElement *set = set_in(owner, name);
    const char *text = set ? trp_element_get(set, "value") : NULL;
    return text ? text : "";
}

static bool read_number(const char *text, int64_t least, int64_t most, int64_t *number) {
    text = text ? trp_int_read(text, number) : NULL;
    return text && !*text && *number >= least && *number <= most;
}

static bool is_component(const Item *item, const char *class_name) {
    for (int version = 0; version < VERSIONS; version++) {
        const TrpElement *element = item->in[version];
        if (!element || element->kind != TRP_XML_COMPONENT ||
            !has_attribute(element, "class", class_name)) {
            return false;
        }
    }
    return true;
}

static Item *find_set(const Merge *merge, const Item *component, const char *name) {
    for (int side = 0; side < SIDES; side++) {
        EACH_CHILD(child, merge, component, side) {
            const TrpElement *element = (*child)->in[side];
            if (element->kind == TRP_XML_SET && has_attribute(element, "name", name)) {
                return *child;
            }
        }
    }
    return NULL;
}

static bool was_changed(const Item *item, int side) {
    return item->edited[side] || (item->in[BASE] && !item->in[side]);
}

/* ---- Reading a layer ---- */

#define layer_push(layer, list, item) \
    trp_merge_has_memory((layer)->merge, trp_list_push(&(layer)->allocator, list, item))

/* Packing the layer again would drop a comment, or markup that an import does not write. */
static bool holds_only(const TrpElement *element, int kind, size_t attribute_count) {
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (child->kind != kind || child->attribute_count != attribute_count) {
            return false;
        }
    }
    return true;
}

static bool is_plain_array(const TrpElement *set, size_t attributes_of_items) {
    return set->attribute_count == 1 && !is_remark(set->next) &&
           holds_only(set, TRP_XML_ITEM, attributes_of_items);
}

static bool read_palette(Layer *layer, int version) {
    const TrpElement *set = layer->palette->in[version];
    if (set && !is_plain_array(set, 1)) {
        return false;
    }
    for (const TrpElement *item = set ? set->first_child : NULL; item; item = item->next) {
        int64_t tile;
        if (item->first_child ||
            !read_number(trp_element_get(item, "value"), 1, UINT32_MAX, &tile) ||
            !layer_push(layer, &layer->palettes[version], (uint32_t)tile)) {
            return false;
        }
    }
    return true;
}

static bool read_chunks(Layer *layer, int version) {
    const TrpElement *set = layer->chunks->in[version];
    if (set && !is_plain_array(set, 0)) {
        return false;
    }
    for (const TrpElement *item = set ? set->first_child : NULL; item; item = item->next) {
        int64_t x, y;
        Chunk chunk = {0};
        chunk.text[version] = text_in(item, "cells");
        chunk.length[version] = (uint32_t)strlen(chunk.text[version]);
        if (!holds_only(item, TRP_XML_SET, 2) || !chunk.length[version] ||
            !read_number(text_in(item, "x"), INT32_MIN, INT32_MAX, &x) ||
            !read_number(text_in(item, "y"), INT32_MIN, INT32_MAX, &y) ||
            item->first_child->next->next != item->last_child) {
            return false;
        }
        chunk.x = (int32_t)x;
        chunk.y = (int32_t)y;
        if (!layer_push(layer, &layer->all, chunk)) {
            return false;
        }
    }
    return true;
}

static int compare_chunks(const void *a, const void *b) {
    const Chunk *first = a, *second = b;
    uint64_t left = trp_chunk_key(first->x, first->y), right = trp_chunk_key(second->x, second->y);
    return (left > right) - (left < right);
}

/* Leaves one chunk for each place, in order, with the text of all its versions. */
static bool pair_chunks(Layer *layer) {
    Chunk *chunks = layer->all.items;
    uint32_t count = 0;
    if (layer->all.count) {
        qsort(chunks, layer->all.count, sizeof *chunks, compare_chunks);
    }
    for (uint32_t i = 0; i < layer->all.count; i++) {
        if (!count || compare_chunks(&chunks[count - 1], &chunks[i]) != 0) {
            chunks[count++] = chunks[i];
            continue;
        }
        int version = chunks[i].text[OURS] ? OURS : chunks[i].text[THEIRS] ? THEIRS : BASE;
        if (chunks[count - 1].text[version]) {
            return false;
        }
        chunks[count - 1].text[version] = chunks[i].text[version];
        chunks[count - 1].length[version] = chunks[i].length[version];
    }
    layer->all.count = count;
    return true;
}

/* A side may have enlarged the layer, but what it cut off may be where the other side painted. */
static bool read_areas(Layer *layer) {
    static const char *const axes[][2] = {{"left", "width"}, {"top", "height"}};
    for (size_t axis = 0; axis < TRP_COUNT(axes); axis++) {
        int64_t start[VERSIONS], size[VERSIONS];
        for (int version = 0; version < VERSIONS; version++) {
            const TrpElement *component = layer->component->in[version];
            if (!read_number(text_in(component, axes[axis][0]), INT32_MIN, INT32_MAX,
                             &start[version]) ||
                !read_number(text_in(component, axes[axis][1]), 0, INT32_MAX, &size[version])) {
                return false;
            }
        }
        for (int side = 0; side < SIDES; side++) {
            layer->is_resized[side] |= start[side] != start[BASE] || size[side] != size[BASE];
            if (size[BASE] && (start[side] > start[BASE] ||
                               start[side] + size[side] < start[BASE] + size[BASE])) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Merging its cells ---- */

static bool merge_cell(const Layer *layer, const Chunk *chunk, uint32_t index, uint32_t *tile) {
    uint32_t tiles[VERSIONS];
    for (int version = 0; version < VERSIONS; version++) {
        const Palette *palette = &layer->palettes[version];
        uint32_t number = trp_cell_read(chunk->text[version], chunk->length[version],
                                        trp_cell_digits(palette->count), index);
        tiles[version] = number - 1 < palette->count ? palette->items[number - 1] : 0;
    }
    *tile = tiles[tiles[OURS] == tiles[BASE] ? THEIRS : OURS];
    for (int side = 0; side < SIDES; side++) {
        /* Resizing a map can shift its tiles, which looks like painting over them. */
        bool may_have_shifted = layer->is_resized[side] && tiles[BASE];
        if (tiles[side] != tiles[BASE] && (tiles[side] != *tile || may_have_shifted)) {
            return false;
        }
    }
    return true;
}

static bool note_tile(Layer *layer, uint32_t tile) {
    TrpMapEntry *entry = trp_map_add(&layer->allocator, &layer->numbers, tile);
    if (!trp_merge_has_memory(layer->merge, entry) ||
        (!entry->number && !layer_push(layer, &layer->merged, tile))) {
        return false;
    }
    entry->number = entry->number ? entry->number : layer->merged.count;
    return layer->merged.count < 1 << 3 * TRP_DIGIT_BITS;
}

/* Goes through the layer row by row, so that the palette is in the order that an import gives. */
static bool find_palette(Layer *layer) {
    Chunk *end = layer->all.items + layer->all.count;
    for (Chunk *first = layer->all.items, *chunk = first; first < end; first = chunk) {
        for (uint32_t row = 0; row < TRP_CHUNK_CELLS; row += TRP_CHUNK_SIDE) {
            for (chunk = first; chunk < end && chunk->y == first->y; chunk++) {
                for (uint32_t index = row, tile; index < row + TRP_CHUNK_SIDE; index++) {
                    if (!merge_cell(layer, chunk, index, &tile) ||
                        (tile && !note_tile(layer, tile))) {
                        return false;
                    }
                    chunk->is_used |= tile != 0;
                }
            }
        }
    }
    return true;
}

static void add_number(TrpDocument *document, TrpElement *parent, const char *name,
                       int64_t number) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_int_write(text, number);
    trp_element_add(document, parent, name ? "set" : "item",
                    TRP_ATTRIBUTES("name", name, "value", text));
}

static TrpElement *replace_set(Layer *layer, Item *item, const char *name) {
    TrpElement *set = trp_tag_create(layer->merge->scratch, "set", TRP_ATTRIBUTES("name", name));
    item->shown[OURS] = item->shown[THEIRS] = set;
    return set;
}

static void pack(Layer *layer) {
    TrpDocument *scratch = layer->merge->scratch;
    TrpElement *palette = replace_set(layer, layer->palette, "palette");
    TRP_EACH_ITEM (tile, layer->merged) {
        add_number(scratch, palette, NULL, *tile);
    }
    TrpElement *chunks = replace_set(layer, layer->chunks, "chunks");
    TRP_EACH_ITEM (chunk, layer->all) {
        if (!chunk->is_used) {
            continue;
        }
        uint32_t numbers[TRP_CHUNK_CELLS];
        for (uint32_t index = 0, tile; index < TRP_CHUNK_CELLS; index++) {
            merge_cell(layer, chunk, index, &tile);
            const TrpMapEntry *entry = tile ? trp_map_find(&layer->numbers, tile) : NULL;
            numbers[index] = entry ? (uint32_t)entry->number : 0;
        }
        char text[TRP_CHUNK_TEXT_SIZE];
        trp_cells_write(text, numbers, trp_cell_digits(layer->merged.count));
        TrpElement *item = trp_element_add(scratch, chunks, "item", NULL);
        add_number(scratch, item, "x", chunk->x);
        add_number(scratch, item, "y", chunk->y);
        trp_element_add(scratch, item, "set", TRP_ATTRIBUTES("name", "cells", "value", text));
    }
}

static bool sides_agree(const Item *item) {
    const TrpElement *ours = item->in[OURS], *theirs = item->in[THEIRS];
    return ours && theirs && trp_element_equal(ours, theirs);
}

static void merge_layer(Merge *merge, Item *component) {
    Item *palette = find_set(merge, component, "palette");
    Item *chunks = find_set(merge, component, "chunks");
    if (!palette || !chunks || (sides_agree(palette) && sides_agree(chunks))) {
        return;
    }
    Layer layer = {merge, component, palette, chunks, .arena.allocator = merge->allocator};
    layer.allocator = trp_arena_allocator(&layer.arena);
    bool is_sound = read_areas(&layer), merges = true;
    for (int side = 0; side < SIDES; side++) {
        if (!was_changed(palette, side) && !was_changed(chunks, side)) {
            return;
        }
        merges = merges && palette->in[side] && chunks->in[side];
    }
    merges = merges && is_sound && !palette->takes_sides && !chunks->takes_sides;
    for (int version = 0; version < VERSIONS; version++) {
        merges = merges && read_palette(&layer, version) && read_chunks(&layer, version);
    }
    if (merges && pair_chunks(&layer) && (!layer.all.count || find_palette(&layer))) {
        pack(&layer);
    } else {
        take_sides(palette, TWO_PAINTINGS);
        take_sides(chunks, TWO_PAINTINGS);
    }
    trp_arena_free(&layer.arena);
}

/* ---- Tilesets ---- */

/* Whether `map` starts with the tilesets of `old`, with the same numbers for their tiles. */
static bool keeps_numbers(const TrpElement *old, const TrpElement *map) {
    const TrpElement *before = set_in(old, "tilesets"), *after = set_in(map, "tilesets");
    const TrpElement *now = after ? trp_element_skip_to_tag(after->first_child) : NULL;
    for (const TrpElement *then = before ? trp_element_skip_to_tag(before->first_child) : NULL;
         then;
         then = trp_element_skip_to_tag(then->next), now = trp_element_skip_to_tag(now->next)) {
        if (!now || strcmp(text_in(then, "name"), text_in(now, "name")) != 0 ||
            strcmp(text_in(then, "first_gid"), text_in(now, "first_gid")) != 0) {
            return false;
        }
    }
    return true;
}

/* What `side` painted or placed has numbers that mean other tiles on the other side. */
static void contest_tiles(Merge *merge, int side) {
    for (size_t i = 1; i < merge->in_order[side].count; i++) {
        Item *item = merge->in_order[side].items[i];
        const TrpElement *element = item->in[side], *owner = item->parent[side]->in[side];
        if (element->kind != TRP_XML_SET || !item->edited[side]) {
            continue;
        }
        if (has_attribute(element, "name", "shape.tile.gid") ||
            (has_attribute(owner, "class", "TiledTileLayer") &&
             (has_attribute(element, "name", "palette") ||
              has_attribute(element, "name", "chunks")))) {
            take_sides(item, RENUMBERED_TILES);
        }
    }
}

void trp_merge_tiles(Merge *merge) {
    bool is_renumbered[SIDES] = {false, false};
    TRP_EACH_ITEM (item, merge->all) {
        const TrpElement *const *in = (*item)->in;
        for (int side = 0; side < SIDES && is_component(*item, "TiledMap"); side++) {
            is_renumbered[side] |=
                !keeps_numbers(in[BASE], in[side]) && !keeps_numbers(in[!side], in[side]);
        }
    }
    for (int side = 0; side < SIDES; side++) {
        if (is_renumbered[!side]) {
            contest_tiles(merge, side);
        }
    }
    TRP_EACH_ITEM (item, merge->all) {
        if (is_component(*item, "TiledTileLayer") && !merge->scratch->failed) {
            merge_layer(merge, *item);
        }
    }
}
