/* Overlaps, gaps and sweeps where a compound is involved, from those of its parts. */
#include "collision/probe.h"

static void stop_if_touching(TrpMeeting *meeting, const TrpSolid *a, const TrpSolid *b) {
    if (trp_solids_touch(a, b)) {
        meeting->length = -1;
    }
}

bool trp_compounds_touch(const TrpGeometry *a, const TrpGeometry *b) {
    TrpMeeting meeting = {.test = stop_if_touching};
    trp_meet(&meeting, a, b);
    return meeting.length < 0;
}

typedef struct Nearest {
    TrpMeeting meeting;
    TrpGap gap;
} Nearest;

static void keep_nearest(TrpMeeting *meeting, const TrpSolid *a, const TrpSolid *b) {
    Nearest *nearest = (Nearest *)meeting;
    TrpGap gap = trp_solids_gap(a, b);
    if (gap.width <= meeting->margin && gap.width < nearest->gap.width) {
        nearest->gap = gap;
    }
}

TrpGap trp_compounds_nearest(const TrpGeometry *a, const TrpGeometry *b, float margin) {
    Nearest nearest = {{.test = keep_nearest, .margin = margin}, {.width = HUGE_VAL}};
    trp_meet(&nearest.meeting, a, b);
    return nearest.gap;
}

/* ---- Sweeps ---- */

enum { MOST_TIES = 6 };

typedef struct Tie {
    TrpGap gap;
    float facing;
} Tie;

typedef struct Sweep {
    TrpMeeting meeting;
    bool sliding, is_resting;
    double limit, distance;
    float tolerance; /* parts that are met within this of one another are met together */
    uint32_t count;
    Tie ties[MOST_TIES]; /* each with quite another normal */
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

static void keep_first(TrpMeeting *meeting, const TrpSolid *a, const TrpSolid *b) {
    Sweep *sweep = (Sweep *)meeting;
    TrpGap gap;
    double distance = trp_solid_sweep(a, meeting->direction, meeting->length, b, &gap);
    if (distance == 0 && sweep->sliding && !trp_goes_into(meeting->direction, &gap)) {
        sweep->is_resting |= meeting->upright &&
                             fabsf(trp_vec3_dot(gap.normal, meeting->upright->axes[1])) > 0.9999f;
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
        meeting->length = fmin(sweep->limit, distance + sweep->tolerance);
    }
    add_tie(sweep, (Tie){gap, facing(a, gap.normal) + facing(b, gap.normal)});
}

/* At a seam, the sides that two parts turn to each other are met together with the surface. The
 * surface's normal is the one that leads furthest into the open. */
static TrpGap break_tie(const Sweep *sweep, const TrpGeometry *mover, const TrpGeometry *other) {
    float step = 16 * sweep->tolerance;
    TrpGap best = sweep->ties[0].gap;
    double widest = -HUGE_VAL;
    for (uint32_t i = 0; i < sweep->count; i++) {
        TrpCompound room;
        TrpGeometry moved = trp_geometry_copy(mover, &room);
        trp_geometry_move(&moved, trp_vec3_scale(sweep->meeting.direction, (float)sweep->distance));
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
                           const TrpGeometry *other, bool sliding, TrpGap *meeting) {
    Sweep sweep;
    sweep.meeting = (TrpMeeting){.test = keep_first, .direction = direction, .length = length};
    sweep.sliding = sliding;
    sweep.is_resting = false;
    sweep.limit = length;
    sweep.count = 0;
    trp_meet(&sweep.meeting, mover, other);
    /* What slides along on top of prisms of one height has none of them in its way. */
    if (!sweep.count || sweep.is_resting) {
        return -1;
    }
    *meeting = sweep.count > 1 ? break_tie(&sweep, mover, other) : sweep.ties[0].gap;
    return sweep.distance;
}
