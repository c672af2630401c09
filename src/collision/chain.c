#include "collision/chain.h"

enum { LEAF_EDGES = 4 };

/* ---- Making one ---- */

static bool joins_points(const TrpOutlineSpec *spec) {
    return spec->outline == TRP_OUTLINE_POLYGON || spec->outline == TRP_OUTLINE_POLYLINE;
}

static uint32_t steps_round_a_corner(const TrpOutlineSpec *spec) {
    bool is_round = spec->outline == TRP_OUTLINE_ELLIPSE || spec->outline == TRP_OUTLINE_CAPSULE;
    return is_round ? spec->round_sides / 4 : 0;
}

static size_t most_edges(const TrpOutlineSpec *spec) {
    return joins_points(spec) ? spec->count : 4 * (steps_round_a_corner(spec) + 1);
}

static size_t leaves_for(size_t edges) {
    size_t leaves = 1;
    while (leaves * LEAF_EDGES < edges) {
        leaves *= 2;
    }
    return leaves;
}

size_t trp_chain_size(const TrpOutlineSpec *spec) {
    size_t edges = most_edges(spec);
    return trp_align_up(sizeof(TrpChain), 8) + (edges + 1) * sizeof(TrpVec2) +
           2 * leaves_for(edges) * sizeof(TrpRectangle);
}

static bool is_same_point(TrpVec2 a, TrpVec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* While the chain is being built, `edges` holds the number of points. */
static void add_point(TrpChain *chain, const TrpOutlineSpec *spec, double x, double y) {
    const TrpVec2 *place = spec->place;
    TrpVec2 point = {(float)(place ? place[0].x * x + place[1].x * y + place[2].x : x),
                     (float)(place ? place[0].y * x + place[1].y * y + place[2].y : y)};
    if (!chain->edges || !is_same_point(point, chain->points[chain->edges - 1])) {
        chain->points[chain->edges++] = point;
    }
}

/* All three kinds are a parallelogram whose corners are rounded off: not at all, wholly, or by
 * half of its shorter side. */
static void add_parallelogram(TrpChain *chain, const TrpOutlineSpec *spec) {
    const TrpVec2 *corners = spec->points;
    TrpVec2 centre = spec->centre, u = {spec->half.x, 0}, v = {0, spec->half.y};
    if (spec->count == 4) {
        centre = (TrpVec2){(corners[0].x + corners[2].x) / 2, (corners[0].y + corners[2].y) / 2};
        u = (TrpVec2){(corners[1].x - corners[0].x) / 2, (corners[1].y - corners[0].y) / 2};
        v = (TrpVec2){(corners[3].x - corners[0].x) / 2, (corners[3].y - corners[0].y) / 2};
    }
    uint32_t steps = steps_round_a_corner(spec);
    double round_u = steps != 0, round_v = round_u;
    if (spec->outline == TRP_OUTLINE_CAPSULE) {
        double length_u = sqrt((double)u.x * u.x + (double)u.y * u.y);
        double length_v = sqrt((double)v.x * v.x + (double)v.y * v.y);
        round_u = length_v < length_u ? length_v / length_u : 1;
        round_v = length_u < length_v ? length_u / length_v : 1;
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        for (uint32_t i = 0; i <= steps; i++) {
            uint32_t step = corner % 2 ? steps - i : i;
            float angle = step ? 1.57079633f * (float)step / (float)steps : 0;
            double cosine = step == steps ? 0 : trp_cos(angle);
            double sine = step == steps ? 1 : trp_sin(angle);
            double a = (1 - round_u + round_u * cosine) * (corner == 1 || corner == 2 ? -1 : 1);
            double b = (1 - round_v + round_v * sine) * (corner >= 2 ? -1 : 1);
            add_point(chain, spec, centre.x + u.x * a + v.x * b, centre.y + u.y * a + v.y * b);
        }
    }
}

static void include(TrpRectangle *rectangle, TrpRectangle other) {
    for (int i = 0; i < 2; i++) {
        rectangle->low[i] = trp_minf(rectangle->low[i], other.low[i]);
        rectangle->high[i] = trp_maxf(rectangle->high[i], other.high[i]);
    }
}

static TrpRectangle around_edge(const TrpVec2 ends[2]) {
    return (TrpRectangle){{trp_minf(ends[0].x, ends[1].x), trp_minf(ends[0].y, ends[1].y)},
                          {trp_maxf(ends[0].x, ends[1].x), trp_maxf(ends[0].y, ends[1].y)}};
}

static void make_tree(TrpChain *chain) {
    bool is_finite = true;
    for (uint32_t node = 1; node < 2 * chain->leaves; node++) {
        chain->nodes[node] = (TrpRectangle){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    }
    for (uint32_t edge = 0; edge < chain->edges; edge++) {
        const TrpVec2 *ends = &chain->points[edge];
        is_finite &= isfinite(ends[0].x + ends[0].y + ends[1].x + ends[1].y) != 0;
        include(&chain->nodes[chain->leaves + edge / LEAF_EDGES], around_edge(ends));
    }
    for (uint32_t node = 2 * chain->leaves - 1; node > 1; node--) {
        include(&chain->nodes[node / 2], chain->nodes[node]);
    }
    if (!is_finite || !chain->edges) {
        float nowhere = is_finite ? 0 : NAN;
        chain->nodes[1] = (TrpRectangle){{nowhere, nowhere}, {nowhere, nowhere}};
    }
}

static bool is_box(const TrpChain *chain) {
    const TrpVec2 *p = chain->points;
    return chain->is_closed && chain->edges == 4 &&
           ((p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y) ||
            (p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x));
}

TrpChain *trp_chain_make(const TrpOutlineSpec *spec, void *memory) {
    TrpChain *chain = memory;
    TrpVec2 *points = (void *)((char *)memory + trp_align_up(sizeof(TrpChain), 8));
    *chain = (TrpChain){.points = points,
                        .nodes = (void *)(points + most_edges(spec) + 1),
                        .is_closed = spec->outline != TRP_OUTLINE_POLYLINE};
    if (!joins_points(spec)) {
        add_parallelogram(chain, spec);
    }
    for (uint32_t i = 0; joins_points(spec) && i < spec->count; i++) {
        add_point(chain, spec, spec->points[i].x, spec->points[i].y);
    }
    /* A lone point is an edge of no length. */
    uint32_t count = chain->edges;
    if (count == 1 || (count && chain->is_closed && !is_same_point(points[0], points[count - 1]))) {
        points[count++] = points[0];
    }
    chain->edges = count ? count - 1 : 0;
    chain->leaves = (uint32_t)leaves_for(chain->edges);
    chain->is_box = is_box(chain);
    make_tree(chain);
    return chain;
}

TrpSolid trp_solid_around(const TrpMatrix *place, const double low[2], const double high[2],
                          float half_height) {
    TrpMatrix centred = *place;
    centred.origin = trp_matrix_point(
        place, trp_vec3((float)(low[0] + high[0]) / 2, 0, (float)(low[1] + high[1]) / 2));
    return trp_solid_box(&centred, trp_vec3((float)(high[0] - low[0]) / 2, half_height,
                                            (float)(high[1] - low[1]) / 2));
}

/* ---- Walking the tree ---- */

/* The next node in order that is not below this one; 0 at the end. */
static uint32_t node_after(uint32_t node) {
    while (node % 2) {
        node /= 2;
    }
    return node ? node + 1 : 0;
}

/* A walk down the tree. Start with `node` 1, and go on while it is not 0. */
typedef struct Walk {
    uint32_t node;
    uint32_t first, end; /* the edges of the leaf that it has just entered */
} Walk;

/* Enters the walk's node if it is wanted, and otherwise passes over it. */
static void walk_on(Walk *walk, const TrpChain *chain, bool is_wanted) {
    bool is_leaf = walk->node >= chain->leaves;
    walk->first = walk->end = 0;
    if (is_wanted && is_leaf) {
        walk->first = (walk->node - chain->leaves) * LEAF_EDGES;
        walk->end =
            walk->first + LEAF_EDGES < chain->edges ? walk->first + LEAF_EDGES : chain->edges;
    }
    walk->node = is_wanted && !is_leaf ? 2 * walk->node : node_after(walk->node);
}

/* Above zero on one side of the edge, and below on the other. */
static double side_of(const TrpVec2 edge[2], double x, double y) {
    return ((double)edge[1].x - edge[0].x) * (y - edge[0].y) -
           ((double)edge[1].y - edge[0].y) * (x - edge[0].x);
}

static bool is_inside(const TrpChain *chain, double x, double y) {
    bool inside = false;
    for (Walk walk = {.node = 1}; walk.node;) {
        const TrpRectangle *box = &chain->nodes[walk.node];
        walk_on(&walk, chain, box->low[1] <= y && y < box->high[1] && x <= box->high[0]);
        for (uint32_t index = walk.first; index < walk.end; index++) {
            const TrpVec2 *edge = &chain->points[index];
            if ((edge[0].y > y) != (edge[1].y > y)) {
                inside ^= (side_of(edge, x, y) > 0) == (edge[1].y > y);
            }
        }
    }
    return inside;
}

static bool parts_ends(const TrpVec2 edge[2], const TrpVec2 ends[2]) {
    return side_of(edge, ends[0].x, ends[0].y) * side_of(edge, ends[1].x, ends[1].y) < 0;
}

static bool rectangles_meet(const TrpRectangle *a, const TrpRectangle *b) {
    return a->low[0] <= b->high[0] && b->low[0] <= a->high[0] && a->low[1] <= b->high[1] &&
           b->low[1] <= a->high[1];
}

/* Gives up after a fixed amount of work for each edge, since many long edges would make it
 * quadratic. It only decides a warning: a polygon that crosses itself still works. */
static bool crosses_itself(const TrpChain *chain) {
    int64_t tests_left = 512 * (int64_t)chain->edges;
    for (uint32_t i = 0; i < chain->edges && tests_left > 0; i++) {
        const TrpVec2 *own = &chain->points[i];
        TrpRectangle around = around_edge(own);
        for (Walk walk = {.node = 1}; walk.node; tests_left--) {
            const TrpRectangle *box = &chain->nodes[walk.node];
            walk_on(&walk, chain, rectangles_meet(box, &around));
            for (uint32_t index = walk.first; index < walk.end; index++) {
                const TrpVec2 *edge = &chain->points[index];
                if (edge > own && parts_ends(own, edge) && parts_ends(edge, own)) {
                    return true;
                }
            }
        }
    }
    return false;
}

const char *trp_chain_fault(const TrpChain *chain) {
    if (!chain->is_closed) {
        return !chain->edges || is_same_point(chain->points[0], chain->points[1])
                   ? "is a polyline with fewer than two points, so it has no length"
                   : NULL;
    }
    return chain->edges < 3 ? "is a polygon with fewer than three points, so it has no inside"
           : crosses_itself(chain)
               ? "is a polygon that crosses itself, so what it encloses twice is outside it"
               : NULL;
}

/* ---- Probing ---- */

static bool is_on_track(const TrpProbe *probe, const TrpTrack *track, const TrpRectangle *box) {
    return trp_track_meets(track, probe->search->length, (double[]){box->low[0], box->low[1]},
                           (double[]){box->high[0], box->high[1]});
}

/* Whether the probe stays clear of the whole line through the two points. */
static bool stays_beside(const TrpProbe *probe, const double from[2], const double to[2]) {
    const TrpTrack *track = &probe->track;
    double across[] = {from[1] - to[1], to[0] - from[0]};
    double start = across[0] * (track->at[0] - from[0]) + across[1] * (track->at[1] - from[1]);
    double end =
        start + (across[0] * track->step[0] + across[1] * track->step[1]) * probe->search->length;
    double reach = probe->round * sqrt(across[0] * across[0] + across[1] * across[1]) +
                   fabs(across[0]) * probe->core_reach[0] + fabs(across[1]) * probe->core_reach[1];
    return (start > reach && end > reach) || (start < -reach && end < -reach);
}

static void probe_as_box(TrpProbe *probe, const TrpRectangle *box, const TrpPose *pose,
                         float half_height) {
    double low[2], high[2];
    trp_pose_point(pose, box->low[0], box->low[1], low);
    trp_pose_point(pose, box->high[0], box->high[1], high);
    double centre[] = {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2};
    double half[] = {fabs(high[0] - low[0]) / 2, fabs(high[1] - low[1]) / 2};
    trp_probe_box(probe, centre, half, half_height);
}

void trp_probe_chain(TrpProbe *probe, const TrpChain *chain, const TrpPose *pose,
                     float half_height) {
    const double(*turn)[2] = pose->matrix;
    const double back[2][2] = {{turn[0][0], turn[1][0]}, {turn[0][1], turn[1][1]}};
    const TrpRectangle *root = &chain->nodes[1];
    TrpTrack track = trp_track_map(&probe->track, back, pose->origin);
    if (!is_on_track(probe, &track, root)) {
        return;
    }
    if (chain->is_box && probe->frame->is_orthogonal && turn[0][0] * turn[0][1] == 0) {
        probe_as_box(probe, root, pose, half_height);
        return;
    }
    TrpTrack entry = {0};
    if (chain->is_closed && trp_probe_entry(probe, half_height, entry.at)) {
        TrpTrack own = trp_track_map(&entry, back, pose->origin);
        if (is_inside(chain, own.at[0], own.at[1])) {
            double size = (double)root->high[0] - root->low[0] + root->high[1] - root->low[1];
            trp_probe_inside(probe, entry.at, size, half_height);
        }
    }
    for (Walk walk = {.node = 1}; walk.node;) {
        const TrpRectangle *box = &chain->nodes[walk.node];
        walk_on(&walk, chain, is_on_track(probe, &track, box));
        for (uint32_t index = walk.first; index < walk.end; index++) {
            const TrpVec2 *edge = &chain->points[index];
            double from[2], to[2];
            TrpRectangle around = around_edge(edge);
            trp_pose_point(pose, edge[0].x, edge[0].y, from);
            trp_pose_point(pose, edge[1].x, edge[1].y, to);
            if (is_on_track(probe, &track, &around) && !stays_beside(probe, from, to)) {
                trp_probe_wall(probe, from, to, half_height);
            }
        }
    }
}
