/* Each possible shift is tried on landmarks of the earlier map: its objects, and a sample of the
 * cells at which one kind of tile begins. The one that misses the fewest wins. */
#include "import/tiled/shift.h"

#include "assets/tile_packing.h"
#include "base/number.h"
#include "xml/tree.h"

enum {
    MOST_SAMPLES = 256,
    /* Of a longer range of shifts, only this many are tried at each end. */
    END_SHIFTS = 128,
    /* How far a map that has kept its size is searched. */
    NEAR_SHIFT = 16,
    /* A sample that falls outside the new map costs 1, or cropping nearly all would always win. */
    MISS_COST = 3
};

typedef struct Cells {
    const char *text;
    uint32_t length;
    TrpTiledCell place; /* counts chunks */
} Cells;

typedef struct Layer {
    TRP_ARRAY(uint32_t) palette;
    TRP_ARRAY(Cells) chunks;
    TrpMap indices; /* in `chunks`, by key_of */
} Layer;

typedef struct Sample {
    const Layer *layer; /* the new one */
    int64_t x, y;
    uint32_t tile;
} Sample;

typedef struct Score {
    TrpTiledCell by;
    uint64_t tile_hits, tile_misses, object_hits;
    uint64_t cost; /* of its misses, and of the samples that it crops; UINT64_MAX if nothing hits */
} Score;

typedef struct Finder {
    Importer *importer;
    const TiledVersion *old, *new;
    TrpMap old_parts, new_parts; /* layers and objects, by label; NULL for a label that is shared */
    TrpMap votes;                /* how many objects moved by a shift, by its key_of */
    uint64_t objects;
    TrpTiledCell favourite; /* has the most votes */
    Sample samples[MOST_SAMPLES];
    uint32_t sample_count;
    uint64_t edges, stride; /* every stride-th edge is a sample */
    Score best;
    uint64_t next_best; /* the cost of the runner-up */
} Finder;

/* Never 0, which a map cannot hold. */
static uint64_t key_of(int32_t x, int32_t y) {
    return trp_chunk_key(x, y) | (x == INT32_MIN);
}

/* ---- Layers and objects that both versions have ---- */

static uint64_t label_of(const TrpElement *element) {
    if (element->kind != TRP_XML_ACTOR || !trp_element_get(element, "id")) {
        return 0;
    }
    TrpActorLook look = trp_tiled_id_scheme.describe(element);
    return look.key ? look.key : look.name;
}

static void list_parts(Importer *importer, const TrpElement *holder, TrpMap *parts) {
    for (TrpElement *at = holder->first_child; at; at = trp_element_walk(at, holder)) {
        uint64_t label = label_of(at);
        importer_memory(importer,
                        !label || trp_map_set_pointer(&importer->lasting, parts, label,
                                                      trp_map_find(parts, label) ? NULL : at));
    }
}

/* Calls `visit` with the earlier and the new actor of each part whose first component is that. */
static void visit_pairs(Finder *finder, const char *component,
                        void (*visit)(Finder *, const TrpElement *, const TrpElement *)) {
    const TrpElement *holder = finder->new->holder;
    for (const TrpElement *at = holder->first_child; at && importer_ok(finder->importer);
         at = trp_element_walk(at, holder)) {
        uint64_t label = trp_tiled_starts_with(at, component) ? label_of(at) : 0;
        const TrpElement *old = trp_map_pointer(&finder->old_parts, label);
        if (old && trp_map_pointer(&finder->new_parts, label)) {
            visit(finder, old, at);
        }
    }
}

/* ---- Objects ---- */

static uint64_t votes_for(const Finder *finder, TrpTiledCell by) {
    const TrpMapEntry *entry = trp_map_find(&finder->votes, key_of(by.x, by.y));
    return entry ? entry->number : 0;
}

static void vote(Finder *finder, const TrpElement *old, const TrpElement *new) {
    const TrpTileGrid *before = &finder->old->grid, *after = &finder->new->grid;
    float from[3] = {0}, to[3] = {0};
    trp_import_read_floats(old, "position", from, 3);
    trp_import_read_floats(new, "position", to, 3);
    double x = (to[0] - after->origin[0]) - (from[0] - before->origin[0]);
    double y = (to[2] - after->origin[1]) - (from[2] - before->origin[1]);
    finder->objects++;
    int32_t whole[2];
    for (int i = 0; i < 2; i++) {
        double cells = after->inverse[i][0] * x + after->inverse[i][1] * y;
        if (!(fabs(cells) < TILED_FURTHEST_ORIGIN && fabs(cells - round(cells)) < 0.01)) {
            return;
        }
        whole[i] = (int32_t)round(cells);
    }
    TrpMapEntry *entry =
        trp_map_add(&finder->importer->lasting, &finder->votes, key_of(whole[0], whole[1]));
    if (importer_memory(finder->importer, entry) &&
        ++entry->number > votes_for(finder, finder->favourite)) {
        finder->favourite = (TrpTiledCell){whole[0], whole[1]};
    }
}

/* ---- Tiles ---- */

static const TrpElement *first_item(const TrpElement *actor, const char *array) {
    const TrpElement *set = trp_import_find_set(trp_element_child(actor, "component"), array);
    return set ? set->first_child : NULL;
}

static const Layer *read_layer(Importer *importer, const TrpElement *actor) {
    const TrpAllocator *lasting = &importer->lasting;
    Layer *layer = trp_arena_new(&importer->arena, Layer, 1);
    bool ok = layer != NULL;
    for (const TrpElement *item = first_item(actor, "palette"); item && ok; item = item->next) {
        const char *text = trp_element_get(item, "value");
        uint64_t number = 0;
        trp_uint_read(text ? text : "", &number);
        uint32_t tile = (uint32_t)number;
        ok = trp_list_push(lasting, &layer->palette, tile);
    }
    for (const TrpElement *item = first_item(actor, "chunks"); item && ok; item = item->next) {
        const char *text = trp_import_value_of(item, "cells");
        Cells cells = {text,
                       text ? (uint32_t)strlen(text) : 0,
                       {trp_import_whole_of(item, "x"), trp_import_whole_of(item, "y")}};
        ok = trp_map_set_number(lasting, &layer->indices, key_of(cells.place.x, cells.place.y),
                                layer->chunks.count) &&
             trp_list_push(lasting, &layer->chunks, cells);
    }
    return importer_memory(importer, ok) ? layer : NULL;
}

static uint32_t tile_at(const Layer *layer, int64_t x, int64_t y) {
    const TrpMapEntry *index =
        trp_map_find(&layer->indices, key_of(trp_chunk_of((int32_t)x), trp_chunk_of((int32_t)y)));
    if (!index) {
        return 0;
    }
    const Cells *cells = &layer->chunks.items[index->number];
    uint32_t number =
        trp_cell_read(cells->text, cells->length, trp_cell_digits(layer->palette.count),
                      trp_cell_index((int32_t)x, (int32_t)y));
    return number - 1 < layer->palette.count ? layer->palette.items[number - 1] : 0;
}

/* When the samples run over, every other one goes, so they stay spread over all the layers. */
static void offer_sample(Finder *finder, Sample sample) {
    if (finder->edges++ % finder->stride) {
        return;
    }
    if (finder->sample_count == MOST_SAMPLES) {
        finder->sample_count /= 2;
        finder->stride *= 2;
        for (size_t i = 0; i < finder->sample_count; i++) {
            finder->samples[i] = finder->samples[2 * i];
        }
    }
    finder->samples[finder->sample_count++] = sample;
}

static void take_samples(Finder *finder, const TrpElement *old, const TrpElement *new) {
    const Layer *before = read_layer(finder->importer, old);
    const Layer *after = read_layer(finder->importer, new);
    for (uint32_t i = 0; before && after && i < before->chunks.count; i++) {
        TrpTiledCell chunk = before->chunks.items[i].place;
        for (int64_t index = 0; index < TRP_CHUNK_CELLS; index++) {
            int64_t x = (int64_t)chunk.x * TRP_CHUNK_SIDE + index % TRP_CHUNK_SIDE;
            int64_t y = (int64_t)chunk.y * TRP_CHUNK_SIDE + index / TRP_CHUNK_SIDE;
            uint32_t tile = tile_at(before, x, y);
            if (tile && (tile != tile_at(before, x - 1, y) || tile != tile_at(before, x, y - 1))) {
                offer_sample(finder, (Sample){after, x, y, tile});
            }
        }
    }
}

/* ---- Trying shifts ---- */

static bool was_cropped(const TrpTiledMap *map, int64_t x, int64_t y) {
    return !map->infinite && (x < map->left || x - map->left >= map->width || y < map->top ||
                              y - map->top >= map->height);
}

/* The cost at which a shift is no rival to the best: that of twice its misses, and two more. */
static uint64_t far_behind(const Finder *finder) {
    const Score *best = &finder->best;
    uint64_t misses = best->tile_misses + finder->objects - best->object_hits;
    return best->cost == UINT64_MAX ? UINT64_MAX : best->cost + MISS_COST * (misses + 2);
}

static Score score_of(const Finder *finder, TrpTiledCell by) {
    Score score = {by, .object_hits = votes_for(finder, by)};
    score.cost = MISS_COST * (finder->objects - score.object_hits);
    for (uint32_t i = 0; i < finder->sample_count && score.cost < far_behind(finder); i++) {
        const Sample *sample = &finder->samples[i];
        int64_t x = sample->x + by.x, y = sample->y + by.y;
        if (tile_at(sample->layer, x, y) == sample->tile) {
            score.tile_hits++;
        } else if (was_cropped(&finder->new->map, x, y)) {
            score.cost++;
        } else {
            score.tile_misses++;
            score.cost += MISS_COST;
        }
    }
    score.cost = score.tile_hits || score.object_hits ? score.cost : UINT64_MAX;
    return score;
}

static void try_shift(Finder *finder, TrpTiledCell by) {
    if (by.x == finder->best.by.x && by.y == finder->best.by.y) {
        return;
    }
    Score score = score_of(finder, by), loser = score;
    if (score.cost < finder->best.cost) {
        loser = finder->best;
        finder->best = score;
    }
    finder->next_best = loser.cost < finder->next_best ? loser.cost : finder->next_best;
}

static int32_t next_shift(int32_t shift, int32_t low, int32_t high) {
    return shift - low == END_SHIFTS && high - shift > END_SHIFTS ? high - END_SHIFTS : shift + 1;
}

/* Tiled shifts a map by no more than it grows or shrinks. */
static void try_shifts(Finder *finder, const int32_t growth[2]) {
    int32_t reach = growth[0] || growth[1] ? 0 : NEAR_SHIFT, low[2], high[2];
    for (int i = 0; i < 2; i++) {
        low[i] = growth[i] < 0 ? growth[i] : -reach;
        high[i] = growth[i] > 0 ? growth[i] : reach;
    }
    finder->best = score_of(finder, (TrpTiledCell){0, 0});
    try_shift(finder, finder->favourite);
    for (int32_t y = low[1]; y <= high[1]; y = next_shift(y, low[1], high[1])) {
        for (int32_t x = low[0]; x <= high[0]; x = next_shift(x, low[0], high[0])) {
            try_shift(finder, (TrpTiledCell){x, y});
        }
    }
}

static TiledCertainty certainty_of(const Finder *finder, bool was_resized) {
    const Score *best = &finder->best;
    bool tiles_agree = best->tile_hits > best->tile_misses;
    bool objects_agree = 2 * best->object_hits > finder->objects;
    bool all_agree = (tiles_agree || !finder->sample_count) && (objects_agree || !finder->objects);
    bool is_clear =
        finder->next_best >= far_behind(finder) && best->tile_hits + best->object_hits > 1;
    if (!was_resized) {
        return tiles_agree && all_agree && is_clear ? TILED_LIKELY : TILED_UNKNOWN;
    }
    if (!tiles_agree && !objects_agree) {
        return TILED_UNKNOWN;
    }
    return (all_agree && is_clear) || (!best->by.x && !best->by.y) ? TILED_CERTAIN : TILED_LIKELY;
}

TiledShift trp_tiled_find_shift(Importer *importer, const TiledVersion *old,
                                const TiledVersion *new) {
    Finder finder = {
        importer, old, new, .stride = 1, .best.cost = UINT64_MAX, .next_best = UINT64_MAX};
    const int32_t growth[] = {new->map.width - old->map.width, new->map.height - old->map.height};
    bool was_resized = growth[0] || growth[1];
    list_parts(importer, old->holder, &finder.old_parts);
    list_parts(importer, new->holder, &finder.new_parts);
    visit_pairs(&finder, "TiledObject", vote);
    if (!was_resized && 2 * votes_for(&finder, (TrpTiledCell){0, 0}) > finder.objects) {
        return (TiledShift){0}; /* the usual import need not read its tiles */
    }
    visit_pairs(&finder, "TiledTileLayer", take_samples);
    try_shifts(&finder, growth);
    return (TiledShift){finder.best.by, certainty_of(&finder, was_resized)};
}
