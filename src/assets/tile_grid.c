#include "assets/tile_grid.h"

static void set_pair(double pair[2], int first, double a, double b) {
    pair[first] = a;
    pair[!first] = b;
}

/* Lines of cells lie side by side, and every other one is shifted along by half a cell. Like Tiled,
 * this rounds each slanted part of a cell down to whole pixels. */
static void lay_out_staggered(TrpTileGrid *grid, const TrpTiledMap *map) {
    int across = map->stagger_x ? 0 : 1; /* the axis that counts the lines */
    double side = map->orientation == TRP_TILED_HEXAGONAL ? map->hex_side_length : 0;
    double slant = trunc(((across ? map->tile_height : map->tile_width) - side) / 2);
    double half = trunc((across ? map->tile_width : map->tile_height) / 2.0);
    double tip = slant + side / 2;
    set_pair(grid->origin, across, tip, map->stagger_even ? 2 * half : half);
    set_pair(grid->steps[across], across, slant + side, 0);
    set_pair(grid->steps[!across], across, 0, 2 * half);
    set_pair(grid->shifts[across], across, 0, map->stagger_even ? -half : half);
    set_pair(grid->anchor, 0, across ? -half : -tip, across ? tip : half);
    const double corners[][2] = {{tip, 0},  {side / 2, half},   {-side / 2, half},
                                 {-tip, 0}, {-side / 2, -half}, {side / 2, -half}};
    for (grid->corner_count = 0; grid->corner_count < 6; grid->corner_count++) {
        const double *corner = corners[grid->corner_count];
        grid->corners[grid->corner_count] =
            (TrpVec2){(float)corner[across], (float)corner[!across]};
    }
}

static void lay_out_parallelograms(TrpTileGrid *grid, const TrpTiledMap *map) {
    double width = map->tile_width, height = map->tile_height;
    double *column = grid->steps[0], *row = grid->steps[1];
    bool is_isometric = map->orientation == TRP_TILED_ISOMETRIC;
    bool is_oblique = map->orientation == TRP_TILED_OBLIQUE;
    if (is_isometric) {
        set_pair(column, 0, width / 2, height / 2);
        set_pair(row, 0, -width / 2, height / 2);
        set_pair(grid->origin, 0, trunc(map->height * width / 2), height / 2);
        set_pair(grid->anchor, 0, -width / 2, height / 2);
    } else {
        set_pair(column, 0, width, is_oblique ? map->skew_y : 0);
        set_pair(row, 0, is_oblique ? map->skew_x : 0, height);
        set_pair(grid->origin, 0, (column[0] + row[0]) / 2, (column[1] + row[1]) / 2);
        set_pair(grid->anchor, 0, (row[0] - column[0]) / 2, (row[1] - column[1]) / 2);
    }
    for (uint32_t i = 0; i < 4; i++) {
        double x = i == 1 || i == 2 ? 0.5 : -0.5, y = i >= 2 ? 0.5 : -0.5;
        grid->corners[grid->corner_count++] =
            (TrpVec2){(float)(x * column[0] + y * row[0]), (float)(x * column[1] + y * row[1])};
    }
}

TrpTileGrid trp_tile_grid(const TrpTiledMap *map) {
    TrpTileGrid grid = {0};
    if (map->orientation == TRP_TILED_STAGGERED || map->orientation == TRP_TILED_HEXAGONAL) {
        lay_out_staggered(&grid, map);
    } else {
        lay_out_parallelograms(&grid, map);
    }
    const double *column = grid.steps[0], *row = grid.steps[1];
    grid.origin[0] += map->corner.x - map->left * column[0] - map->top * row[0];
    grid.origin[1] += map->corner.y - map->left * column[1] - map->top * row[1];
    double area = column[0] * row[1] - column[1] * row[0];
    if (area != 0) {
        set_pair(grid.inverse[0], 0, row[1] / area, -row[0] / area);
        set_pair(grid.inverse[1], 0, -column[1] / area, column[0] / area);
    }
    return grid;
}

TrpVec3(trp_cell_center)(const TrpTiledMap *map, int32_t x, int32_t y) {
    double center[] = {0, 0};
    if (map) {
        TrpTileGrid grid = trp_tile_grid(map);
        trp_grid_center(&grid, x, y, center);
    }
    return trp_vec3((float)center[0], 0, (float)center[1]);
}

/* How many times a cell would have to grow about its middle to hold that point. */
static double growth_to_hold(const TrpTileGrid *grid, double x, double y) {
    double growth = 0;
    for (uint32_t i = 0; i < grid->corner_count; i++) {
        TrpVec2 from = grid->corners[i], to = grid->corners[(i + 1) % grid->corner_count];
        double area = (double)from.x * to.y - (double)from.y * to.x;
        double needed = area != 0 ? (x * (to.y - from.y) - y * (to.x - from.x)) / area : 0;
        growth = needed > growth ? needed : growth;
    }
    return growth;
}

/* Of two cells that share the point, the later one has it. */
TrpTiledCell(trp_cell_at)(const TrpTiledMap *map, TrpVec3 point) {
    TrpTiledCell best = {0, 0};
    if (!map) {
        return best;
    }
    TrpTileGrid grid = trp_tile_grid(map);
    int32_t guess[2];
    for (int i = 0; i < 2; i++) {
        double cell = floor(grid.inverse[i][0] * (point.x - grid.origin[0]) +
                            grid.inverse[i][1] * (point.z - grid.origin[1]) + 0.5);
        guess[i] = (int32_t)fmin(fmax(cell, INT32_MIN + 1.0), INT32_MAX - 1.0);
    }
    double least = HUGE_VAL, center[2];
    for (int32_t i = 0; i < 9; i++) {
        TrpTiledCell cell = {guess[0] + (i % 3 - 1), guess[1] + (i / 3 - 1)};
        trp_grid_center(&grid, cell.x, cell.y, center);
        double growth = growth_to_hold(&grid, point.x - center[0], point.z - center[1]);
        if (growth <= least) {
            least = growth;
            best = cell;
        }
    }
    return best;
}
