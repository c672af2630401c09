/* Depenetration: the shortest push out of a compound. Leaving one part may lead into the next, so
 * this tries the likely directions: it steps along each until it is clear, and sweeps back to find
 * the surface. */
#include "collision/probe.h"

enum { MOST_WAYS = 32, MOST_STEPS = 256, NEAREST_WALLS = 4 };

typedef struct Escape {
    TrpPartSearch search; /* for finding the nearest walls */
    const TrpGeometry *mover, *other;
    bool level;
    float first_step;
    TrpGap best;
    uint32_t way_count, wall_count;
    TrpVec3 ways[MOST_WAYS]; /* those that have been tried */
    TrpGap walls[NEAREST_WALLS];
} Escape;

static bool is_worth_trying(Escape *escape, TrpVec3 way) {
    bool is_new = escape->way_count < MOST_WAYS && trp_vec3_dot(way, way) > 0.5f;
    for (uint32_t i = 0; i < escape->way_count; i++) {
        is_new &= !trp_is_same_direction(escape->ways[i], way);
    }
    if (is_new) {
        escape->ways[escape->way_count++] = way;
    }
    return is_new;
}

/* Gives the normal of the surface where it comes out; zero if it does not, or only further off
 * than the best way so far. */
static TrpVec3 follow(Escape *escape, TrpVec3 way, float first_step) {
    const TrpVec3 none = {0, 0, 0};
    way.y = escape->level ? 0 : way.y;
    way = trp_vec3_length(way) > 0.1f ? trp_vec3_normalize(way) : none;
    if (!is_worth_trying(escape, way)) {
        return none;
    }
    float distance = first_step, most = (float)-escape->best.width;
    for (int step = 0; step < MOST_STEPS && distance < 2 * most; step++) {
        TrpCompound room;
        TrpGeometry moved = trp_geometry_copy(escape->mover, &room);
        trp_geometry_move(&moved, trp_vec3_scale(way, distance));
        if (!trp_compounds_touch(&moved, escape->other)) {
            TrpGap surface = escape->best;
            double back = trp_compounds_sweep(&moved, trp_vec3_scale(way, -1), distance,
                                              escape->other, false, &surface);
            double depth = back < 0 ? 0 : distance - back;
            if (depth < most) {
                escape->best = (TrpGap){-depth, way, surface.point};
            }
            return surface.normal;
        }
        distance *= 1.25f;
    }
    return none;
}

/* A surface that was reached at a slant is nearer along its normal. */
static void try_way(Escape *escape, TrpVec3 way, float first_step) {
    follow(escape, follow(escape, way, first_step), escape->first_step);
}

static void keep_wall(TrpPartSearch *search, const TrpSolid *a, const TrpSolid *b) {
    Escape *escape = (Escape *)search;
    TrpGap gap = trp_solids_gap(a, b);
    uint32_t place = escape->wall_count;
    for (uint32_t i = 0; i < escape->wall_count && place == escape->wall_count; i++) {
        place = trp_is_same_direction(escape->walls[i].normal, gap.normal) ? i : place;
    }
    if (place == NEAREST_WALLS) {
        place = 0;
        for (uint32_t i = 1; i < NEAREST_WALLS; i++) {
            place = fabs(escape->walls[i].width) > fabs(escape->walls[place].width) ? i : place;
        }
    }
    if (place == escape->wall_count || fabs(gap.width) < fabs(escape->walls[place].width)) {
        escape->wall_count += place == escape->wall_count;
        escape->walls[place] = gap;
    }
}

/* The mover may be on either side of a wall, so both directions are tried. */
static void try_nearest_walls(Escape *escape, float margin) {
    escape->search = (TrpPartSearch){.test = keep_wall, .margin = margin, .walls_only = true};
    escape->wall_count = 0;
    trp_search_parts(&escape->search, escape->mover, escape->other);
    for (uint32_t i = 0; i < escape->wall_count; i++) {
        const TrpGap *wall = &escape->walls[i];
        float step = (float)fabs(wall->width) * 1.001f + escape->first_step / 64;
        try_way(escape, wall->normal, step);
        try_way(escape, trp_vec3_scale(wall->normal, -1), step);
    }
}

static bool is_level_with(const TrpSolid *mover, const TrpSolid *other) {
    TrpBounds bounds = trp_solid_bounds(other);
    return bounds.low[1] <= mover->centre.y && mover->centre.y <= bounds.high[1];
}

TrpGap trp_compounds_gap(const TrpGeometry *a, const TrpGeometry *b, TrpEscapeOptions options) {
    TrpGap nearest = trp_compounds_nearest(a, b, options.margin);
    /* While the cores are apart, the nearest point is on the surface and never on a seam. */
    if (nearest.width >= 0 ||
        (!options.is_wedged && nearest.width > -(double)a->solid.radius - b->solid.radius)) {
        return nearest;
    }
    float size = trp_solid_size(&a->solid), whole = size + trp_solid_size(&b->solid);
    Escape escape = {.mover = a,
                     .other = b,
                     .level = options.level && is_level_with(&a->solid, &b->solid),
                     .first_step =
                         size / 16 + 16 * trp_rounding_at(a->solid.centre) + whole * 1e-6f,
                     .best = {-4.0 * whole, nearest.normal, nearest.point}};
    try_way(&escape, nearest.normal, (float)-nearest.width * 1.001f + escape.first_step / 64);
    try_nearest_walls(&escape, 0);
    const TrpFrame *frame = &(b->compound ? b : a)->compound->frame;
    for (int i = 0; i < 6; i++) {
        try_way(&escape, trp_vec3_scale(frame->axes[i / 2], i % 2 ? -1.0f : 1.0f),
                escape.first_step);
    }
    if (escape.best.width == -4.0 * whole) {
        return nearest;
    }
    try_nearest_walls(&escape, (float)-escape.best.width);
    return escape.best;
}
