/* Warning of polygons that have no clear inside. */
#include "import/tiled/map.h"

#include <stdlib.h>

typedef struct Edge {
    TiledPoint from, to; /* from left to right */
} Edge;

static int compare_edges(const void *a, const void *b) {
    double first = ((const Edge *)a)->from.x, second = ((const Edge *)b)->from.x;
    return (first > second) - (first < second);
}

static double side_of(Edge edge, TiledPoint point) {
    return (edge.to.x - edge.from.x) * (point.y - edge.from.y) -
           (edge.to.y - edge.from.y) * (point.x - edge.from.x);
}

/* Edges that only touch, as neighbours do, do not cross. */
static bool cross(Edge a, Edge b) {
    return side_of(a, b.from) * side_of(a, b.to) < 0 && side_of(b, a.from) * side_of(b, a.to) < 0;
}

/* Sweeps along x, and compares only the edges that overlap there. A comb with thousands of long
 * teeth has too many of those, so the work is capped; it collides as drawn with or without the
 * warning. */
static bool any_cross(Edge *edges, uint32_t count) {
    enum { MOST_PAIRS_PER_EDGE = 1024 };
    qsort(edges, count, sizeof *edges, compare_edges);
    uint64_t pairs_left = (uint64_t)count * MOST_PAIRS_PER_EDGE;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && edges[j].from.x <= edges[i].to.x && pairs_left;
             j++, pairs_left--) {
            if (cross(edges[i], edges[j])) {
                return true;
            }
        }
    }
    return false;
}

static bool crosses_itself(Importer *importer) {
    const TrpAllocator *allocator = &importer->options->files.allocator;
    const TiledPoint *points = importer->map->points.items;
    uint32_t count = importer->map->points.count;
    TRP_ARRAY(Edge) edges = {0};
    if (!importer_memory(importer, trp_list_reserve(allocator, &edges, count))) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        TiledPoint a = points[i], b = points[(i + 1) % count];
        edges.items[i] = a.x <= b.x ? (Edge){a, b} : (Edge){b, a};
    }
    bool crosses = any_cross(edges.items, count);
    trp_list_free(allocator, &edges);
    return crosses;
}

void trp_tiled_check_polygon(Importer *importer, const TiledObject *object) {
    const char *fault = importer->map->points.count < 3
                            ? "has fewer than three points, so it has no inside"
                        : crosses_itself(importer)
                            ? "crosses itself, so the parts that it covers twice are outside it"
                            : NULL;
    const char *id = source_get(object->node, "id"), *name = trp_tiled_name(object);
    if (fault) {
        importer_report(importer, TRP_WARNING, TRP_BAD_SHAPE, object->node,
                        "the polygon of object %s%s%.100s%s %s; redraw it in Tiled",
                        id ? id : "without an id", name ? " '" : "", name ? name : "",
                        name ? "'" : "", fault);
    }
}
