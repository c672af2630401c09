/* Finding the cells that a probe reaches. The work is in columns and rows, where every orientation
 * is a plain grid: each cell is a point there, and the probe is grown by the colliders' reach. */
#include "collision/tile_shape.h"

enum { FEW_CELLS = 4, MOST_PENDING = 66 }; /* each of two sides can be halved 32 times */

typedef struct Cells {
    int32_t first[2], last[2];
} Cells;

typedef struct Search {
    TrpProbe *probe;
    const TrpTileData *data;
    const TrpTiledTileLayer *layer;
    float half_height;
    TrpTrack track;
} Search;

TrpSolid trp_tiles_solid(const TrpShape *shape, const TrpMatrix *place, const void *memory) {
    const TrpTileData *data = memory;
    const TrpTileGrid *grid = &data->grid;
    TrpTiledArea area = trp_tile_area(trp_get(shape, data->layer));
    double low[2], high[2];
    const double first[] = {area.first.x + data->low[0], area.first.y + data->low[1]};
    const double last[] = {fmax(area.last.x, area.first.x) + data->high[0],
                           fmax(area.last.y, area.first.y) + data->high[1]};
    for (int i = 0; i < 2; i++) {
        low[i] = high[i] = grid->origin[i];
        for (int axis = 0; axis < 2; axis++) {
            double step = grid->steps[axis][i];
            low[i] += step * (step > 0 ? first : last)[axis];
            high[i] += step * (step > 0 ? last : first)[axis];
        }
    }
    return trp_solid_around(place, low, high, ((const TrpTileShape *)shape)->half_height);
}

static const TrpTileColliders *colliders_of(const TrpTileData *data, uint32_t gid) {
    uint32_t low = 0, high = data->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (data->tiles[middle].gid == gid) {
            return &data->tiles[middle];
        }
        *(data->tiles[middle].gid < gid ? &low : &high) = middle + (data->tiles[middle].gid < gid);
    }
    return NULL;
}

TRP_NEVER_INLINE void probe_tile(const Search *search, int32_t x, int32_t y, uint32_t bits) {
    const TrpTileData *data = search->data;
    const TrpTileColliders *tile = colliders_of(data, bits & TRP_GID_MASK);
    if (!tile && !data->whole_cell) {
        return;
    }
    double middle[2];
    TrpPose pose = tile ? trp_tile_pose(data, tile, bits) : (TrpPose){.matrix = {{1, 0}, {0, 1}}};
    trp_grid_center(&data->grid, x, y, middle);
    pose.origin[0] += middle[0];
    pose.origin[1] += middle[1];
    for (uint32_t i = 0; i < (tile ? tile->count : 1); i++) {
        trp_probe_chain(search->probe, tile ? tile->chains[i] : data->whole_cell, &pose,
                        search->half_height);
    }
}

/* The cells are all in one chunk. */
TRP_ALWAYS_INLINE void probe_in_chunk(const Search *search, int32_t left, int32_t top,
                                      uint32_t width, uint32_t height) {
    const TrpChunkView view = trp_chunk_view(search->layer, trp_chunk_of(left), trp_chunk_of(top));
    uint32_t start = trp_cell_index(left, top);
    for (uint32_t row = 0; row < height; row++, start += TRP_CHUNK_SIDE) {
        for (uint32_t column = 0; column < width; column++) {
            uint32_t bits = trp_view_tile(&view, start + column);
            if (bits & TRP_GID_MASK) {
                probe_tile(search, left + (int32_t)column, top + (int32_t)row, bits);
            }
        }
    }
}

/* How many of the cells from `first` to `last` are in the first one's chunk. */
static uint32_t run_in_chunk(int64_t first, int32_t last) {
    uint32_t room = TRP_CHUNK_SIDE - trp_place_in_chunk((int32_t)first);
    return last - first < room ? (uint32_t)(last - first + 1) : room;
}

static void probe_each(const Search *search, const Cells *cells) {
    for (int64_t y = cells->first[1], height; y <= cells->last[1]; y += height) {
        height = run_in_chunk(y, cells->last[1]);
        for (int64_t x = cells->first[0], width; x <= cells->last[0]; x += width) {
            width = run_in_chunk(x, cells->last[0]);
            probe_in_chunk(search, (int32_t)x, (int32_t)y, (uint32_t)width, (uint32_t)height);
        }
    }
}

static int64_t side_of(const Cells *cells, int axis) {
    return (int64_t)cells->last[axis] - cells->first[axis] + 1;
}

static bool are_few(const Cells *cells) {
    return side_of(cells, 0) <= FEW_CELLS && side_of(cells, 1) <= FEW_CELLS;
}

static bool may_matter(const Search *search, const Cells *cells) {
    const int32_t *first = cells->first, *last = cells->last;
    if (!trp_track_meets(&search->track, search->probe->search->length,
                         (double[]){first[0], first[1]}, (double[]){last[0], last[1]})) {
        return false;
    }
    return side_of(cells, 0) + side_of(cells, 1) < TRP_CHUNK_SIDE ||
           trp_has_chunks_in(search->layer,
                             (int32_t[]){trp_chunk_of(first[0]), trp_chunk_of(first[1])},
                             (int32_t[]){trp_chunk_of(last[0]), trp_chunk_of(last[1])});
}

/* It halves the cells again and again, nearer half first, and drops each half that is empty or off
 * the track. So a ray stops at its first hit, and crosses a wide empty space in a few steps. */
TRP_NEVER_INLINE void probe_many(const Search *search, Cells all) {
    Cells pending[MOST_PENDING];
    pending[0] = all;
    for (uint32_t count = 1; count;) {
        Cells cells = pending[--count];
        if (!may_matter(search, &cells)) {
            continue;
        }
        if (are_few(&cells)) {
            probe_each(search, &cells);
            continue;
        }
        int axis = side_of(&cells, 1) > side_of(&cells, 0);
        bool backwards = search->track.step[axis] < 0;
        int32_t middle = (int32_t)(cells.first[axis] + side_of(&cells, axis) / 2);
        pending[count] = pending[count + 1] = cells;
        pending[count + backwards].first[axis] = middle;
        pending[count + !backwards].last[axis] = middle - 1;
        count += 2;
    }
}

/* floor(place), clamped to the range of cells. The sum is positive, so the conversion rounds it
 * down. */
static int32_t cell_below(double place) {
    place = place > INT32_MIN ? place : INT32_MIN;
    place = place < INT32_MAX ? place : INT32_MAX;
    return (int32_t)((int64_t)(place - INT32_MIN) + INT32_MIN);
}

void trp_tiles_parts(const TrpShape *shape, const TrpMatrix *place, const void *memory,
                     TrpProbe *probe) {
    const TrpTileData *data = memory;
    Search search = {probe, data, trp_get(shape, data->layer),
                     ((const TrpTileShape *)shape)->half_height,
                     trp_track_map(&probe->track, data->grid.inverse, data->grid.origin)};
    (void)place;
    bool has_area = data->grid.inverse[0][0] != 0 || data->grid.inverse[0][1] != 0;
    if (!search.layer || !has_area || !(data->count || data->whole_cell) ||
        !trp_probe_prisms(probe, search.half_height)) {
        return;
    }
    Cells cells;
    for (int i = 0; i < 2; i++) {
        double start = search.track.at[i] -= (data->low[i] + data->high[i]) / 2;
        double reach = search.track.reach[i] += (data->high[i] - data->low[i]) / 2;
        double end = start + search.track.step[i] * probe->search->length;
        cells.first[i] = cell_below((start < end ? start : end) - reach + 0.99999);
        cells.last[i] = cell_below((start < end ? end : start) + reach);
        if (cells.first[i] > cells.last[i]) {
            return;
        }
    }
    if (are_few(&cells)) {
        probe_each(&search, &cells);
    } else {
        probe_many(&search, cells);
    }
}
