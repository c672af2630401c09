/* Finding a way across a level, for the script. */
#include "script.h"

#include <string.h>

enum { UNKNOWN, OPEN, WATER, BLOCKED };
enum { UNREACHED = UINT16_MAX, CLEARANCE = 5, MOAT = 2 /* cells */ };

static const TrpTiledCell sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

bool is_bush_at(const Creature *walker, TrpVec3 point) {
    TRP_EACH (TrpTiledTileLayer, layer, walker) {
        const TrpTiledMap *map = trp_map_of(layer);
        TrpTiledCell cell = trp_cell_at(map, point);
        const TrpTiledTileInfo *tile = trp_tile_info(map, trp_tile_at(layer, cell.x, cell.y).gid);
        if (tile && strcmp(trp_text(tile->class_name), "Bush") == 0) {
            return true;
        }
    }
    return false;
}

static bool is_touched(const Creature *walker, TrpVec3 point, const char *channel) {
    TrpFilter filter = {.channels = trp_channels(walker, channel)};
    return trp_actors_in_sphere(walker, point, CLEARANCE, &filter, NULL, 0) > 0;
}

static uint8_t survey(const Creature *walker, TrpVec3 point) {
    if (is_touched(walker, point, "Walls")) {
        return is_bush_at(walker, point) ? OPEN : BLOCKED;
    }
    return is_touched(walker, point, "Water") ? WATER : OPEN;
}

static bool is_inside(TrpTiledCell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < MOST_CELLS && cell.y < MOST_CELLS;
}

static uint16_t distance_at(const Route *route, TrpTiledCell cell) {
    return is_inside(cell) ? route->distances[cell.y][cell.x] : UNREACHED;
}

/* Breadth first from the end, until it comes to the walker. */
static void flood(Route *route, const Creature *walker, TrpTiledCell start, bool crosses_water) {
    const TrpTiledMap *map = trp_first(TrpTiledMap, walker);
    TrpTiledCell queue[MOST_CELLS * MOST_CELLS];
    memset(route->distances, 0xFF, sizeof route->distances);
    route->distances[route->end.y][route->end.x] = 0;
    queue[0] = route->end;
    for (size_t next = 0, count = 1; next < count && distance_at(route, start) == UNREACHED;
         next++) {
        for (size_t side = 0; side < TRP_COUNT(sides); side++) {
            TrpTiledCell cell = {queue[next].x + sides[side].x, queue[next].y + sides[side].y};
            if (!is_inside(cell) || distance_at(route, cell) != UNREACHED) {
                continue;
            }
            uint8_t *ground = &route->ground[cell.y][cell.x];
            *ground = *ground ? *ground : survey(walker, trp_cell_center(map, cell.x, cell.y));
            bool is_moat = crosses_water && distance_at(route, queue[next]) < MOAT;
            if (*ground == OPEN || (*ground == WATER && is_moat) ||
                (cell.x == start.x && cell.y == start.y)) {
                route->distances[cell.y][cell.x] = distance_at(route, queue[next]) + 1;
                queue[count++] = cell;
            }
        }
    }
}

TrpVec3 route_toward(Route *route, const Creature *walker, const TrpActor *goal,
                     bool crosses_water) {
    const TrpTiledMap *map = trp_first(TrpTiledMap, walker);
    TrpTiledCell start = trp_cell_at(map, trp_world_position(walker));
    TrpTiledCell end = trp_cell_at(map, trp_world_position(goal));
    if (!is_inside(end)) {
        return way_to(walker, trp_world_position(goal));
    }
    bool is_new = !trp_ref_equal(route->goal, goal);
    if (is_new) {
        trp_ref_set(&route->goal, goal);
        memset(route->ground, UNKNOWN, sizeof route->ground);
    }
    if (is_new || end.x != route->end.x || end.y != route->end.y ||
        distance_at(route, start) == UNREACHED) {
        route->end = end;
        flood(route, walker, start, crosses_water);
    }
    for (size_t side = 0; side < TRP_COUNT(sides) && distance_at(route, start) > 1; side++) {
        TrpTiledCell cell = {start.x + sides[side].x, start.y + sides[side].y};
        if (distance_at(route, cell) < distance_at(route, start)) {
            return way_to(walker, trp_cell_center(map, cell.x, cell.y));
        }
    }
    return way_to(walker, trp_world_position(goal));
}
