/* Overlaps, gaps and sweeps where a compound is involved, from those of its parts. */
#include "collision/probe.h"

static void stop_if_touching(TrpPartSearch *search, const TrpSolid *a, const TrpSolid *b) {
    if (trp_solids_touch(a, b)) {
        search->length = -1;
    }
}

bool trp_compounds_touch(const TrpGeometry *a, const TrpGeometry *b) {
    TrpPartSearch search = {.test = stop_if_touching};
    trp_search_parts(&search, a, b);
    return search.length < 0;
}

typedef struct Nearest {
    TrpPartSearch search;
    TrpGap gap;
} Nearest;

static void keep_nearest(TrpPartSearch *search, const TrpSolid *a, const TrpSolid *b) {
    Nearest *nearest = (Nearest *)search;
    TrpGap gap = trp_solids_gap(a, b);
    if (gap.width <= search->margin && gap.width < nearest->gap.width) {
        nearest->gap = gap;
    }
}

TrpGap trp_compounds_nearest(const TrpGeometry *a, const TrpGeometry *b, float margin) {
    Nearest nearest = {{.test = keep_nearest, .margin = margin}, {.width = HUGE_VAL}};
    trp_search_parts(&nearest.search, a, b);
    return nearest.gap;
}

/* ---- Sweeps ---- */

enum { MOST_TIES = 6 };

typedef struct Tie {
    TrpGap gap;
    float facing;
} Tie;

typedef struct Sweep {
    TrpPartSearch search;
    bool sliding, is_resting;
    double limit, distance;
    float tolerance; /* parts that are met within this of one another are met together */
    uint32_t count;
    Tie ties[MOST_TIES]; /* the first hits, with clearly different normals */
} Sweep;

/* 0 if the normal is that of one of a box's faces, and less the further it is from one. */
static float facing(const TrpSolid *solid, TrpVec3 normal) {
    float sum = 0;
    for (int i = 0; solid->core == TRP_CORE_BOX && i < 3; i++) {
        sum += fabsf(trp_vec3_dot(normal, solid->axes[i]));
    }
    return sum > 0 ? 1 - sum : 0;
}

/* Beside a seam, a round mover meets one part's face and the next one's corner, with nearly the
 * same normal. The face has the true one. */
static void add_tie(Sweep *sweep, Tie tie) {
    for (Tie *other = sweep->ties; other < sweep->ties + sweep->count; other++) {
        if (trp_vec3_dot(other->gap.normal, tie.gap.normal) > 0.9f) {
            *other = tie.facing > other->facing ? tie : *other;
            return;
        }
    }
    if (sweep->count < MOST_TIES) {
        sweep->ties[sweep->count++] = tie;
    }
}

static void keep_first(TrpPartSearch *search, const TrpSolid *a, const TrpSolid *b) {
    Sweep *sweep = (Sweep *)search;
    TrpGap gap;
    double distance = trp_solid_sweep(a, search->direction, search->length, b, &gap);
    if (distance == 0 && sweep->sliding && !trp_goes_into(search->direction, &gap)) {
        sweep->is_resting |=
            search->upright && fabsf(trp_vec3_dot(gap.normal, search->upright->axes[1])) > 0.9999f;
        return;
    }
    if (distance < 0) {
        return;
    }
    if (!sweep->count || distance < sweep->distance - sweep->tolerance) {
        sweep->count = 0;
        sweep->tolerance = 8 * (trp_rounding_at(gap.point) + (float)distance * 1e-9f);
    }
    if (!sweep->count || distance < sweep->distance) {
        sweep->distance = distance;
        search->length = fmin(sweep->limit, distance + sweep->tolerance);
    }
    add_tie(sweep, (Tie){gap, facing(a, gap.normal) + facing(b, gap.normal)});
}

/* At a seam, the mover hits the hidden sides between two parts at the same moment as the real
 * surface. The real normal is the one along which a small step gets furthest from every part. */
static TrpGap break_tie(const Sweep *sweep, const TrpGeometry *mover, const TrpGeometry *other) {
    float step = 16 * sweep->tolerance;
    TrpGap best = sweep->ties[0].gap;
    double widest = -HUGE_VAL;
    for (uint32_t i = 0; i < sweep->count; i++) {
        TrpCompound room;
        TrpGeometry moved = trp_geometry_copy(mover, &room);
        trp_geometry_move(&moved, trp_vec3_scale(sweep->search.direction, (float)sweep->distance));
        trp_geometry_move(&moved, trp_vec3_scale(sweep->ties[i].gap.normal, step));
        double width = trp_compounds_nearest(&moved, other, 2 * step).width;
        if (width > widest) {
            widest = width;
            best = sweep->ties[i].gap;
        }
    }
    return best;
}

double trp_compounds_sweep(const TrpGeometry *mover, TrpVec3 direction, double length,
                           const TrpGeometry *other, bool sliding, TrpGap *contact) {
    Sweep sweep;
    sweep.search = (TrpPartSearch){.test = keep_first, .direction = direction, .length = length};
    sweep.sliding = sliding;
    sweep.is_resting = false;
    sweep.limit = length;
    sweep.count = 0;
    trp_search_parts(&sweep.search, mover, other);
    /* A mover that rests on top of prisms of one height is blocked by none of them. */
    if (!sweep.count || sweep.is_resting) {
        return -1;
    }
    *contact = sweep.count > 1 ? break_tie(&sweep, mover, other) : sweep.ties[0].gap;
    return sweep.distance;
}
