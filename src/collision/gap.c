/* The gap between two solids, and sweeps that close it. The work is in doubles and relative to the
 * second solid, so that a long ray or a far place costs no precision that a float could show. */
#include "collision/solid.h"

typedef struct Vector {
    double x, y, z;
} Vector;

/* Between two cores. The point is on the second, from its centre. */
typedef struct CoreGap {
    double width;
    Vector normal, point;
} CoreGap;

static Vector widen(TrpVec3 a) {
    return (Vector){a.x, a.y, a.z};
}

static TrpVec3 narrow(Vector a) {
    return trp_vec3((float)a.x, (float)a.y, (float)a.z);
}

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector scaled(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static Vector along(Vector a, Vector b, double factor) {
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static double within(double value, double half) {
    return value < -half ? -half : value > half ? half : value;
}

static Vector offset_between(const TrpSolid *a, const TrpSolid *b) {
    return along(widen(a->centre), widen(b->centre), -1);
}

/* When two cores are closer than this, the direction between them is only rounding error. */
static double rounding_error(const TrpSolid *a, const TrpSolid *b, Vector offset) {
    return 1e-13 * (fabs(offset.x) + fabs(offset.y) + fabs(offset.z) + a->half[0] + b->half[0]);
}

/* In all of these, `offset` leads from b's centre to a's. A point is a segment of no length. */
static CoreGap segments_gap(const TrpSolid *a, const TrpSolid *b, Vector offset) {
    Vector u = widen(a->axes[0]), v = widen(b->axes[0]), across = cross(u, v);
    double on_a = 0, on_b = 0, slant = dot(across, across);
    if (slant > 1e-20) {
        on_a = within(dot(cross(v, offset), across) / slant, a->half[0]);
    }
    if (b->core == TRP_CORE_SEGMENT) {
        on_b = within(dot(along(offset, u, on_a), v) / dot(v, v), b->half[0]);
    }
    Vector point = scaled(v, on_b);
    if (a->core == TRP_CORE_SEGMENT) {
        on_a = within(dot(along(point, offset, -1), u) / dot(u, u), a->half[0]);
    }
    Vector between = along(along(offset, u, on_a), point, -1);
    double width = sqrt(dot(between, between));
    if (width > rounding_error(a, b, offset)) {
        return (CoreGap){width, scaled(between, 1 / width), point};
    }
    /* The cores intersect, so any direction at right angles to both is a shortest way out. */
    const TrpSolid *longer = a->core > b->core ? a : b;
    Vector out = slant > 1e-20                      ? scaled(across, 1 / sqrt(slant))
                 : longer->core == TRP_CORE_SEGMENT ? widen(longer->axes[1])
                                                    : (Vector){1, 0, 0};
    return (CoreGap){0, out, point};
}

static void in_box(const TrpSolid *box, Vector vector, double parts[3]) {
    for (int i = 0; i < 3; i++) {
        parts[i] = dot(vector, widen(box->axes[i]));
    }
}

static Vector from_box(const TrpSolid *box, const double parts[3]) {
    Vector sum = scaled(widen(box->axes[0]), parts[0]);
    return along(along(sum, widen(box->axes[1]), parts[1]), widen(box->axes[2]), parts[2]);
}

/* How far a core reaches from its centre along a direction. */
static double reach(const TrpSolid *solid, Vector direction) {
    double parts[3];
    in_box(solid, direction, parts);
    return fabs(parts[0]) * solid->half[0] + fabs(parts[1]) * solid->half[1] +
           fabs(parts[2]) * solid->half[2];
}

static void try_axis(const TrpSolid *a, const TrpSolid *b, Vector offset, Vector axis,
                     CoreGap *widest) {
    double squared = dot(axis, axis);
    if (squared > 1e-12) {
        axis = scaled(axis, (dot(offset, axis) < 0 ? -1 : 1) / sqrt(squared));
        double width = dot(offset, axis) - reach(a, axis) - reach(b, axis);
        if (width > widest->width) {
            widest->width = width;
            widest->normal = axis;
        }
    }
}

/* Any core against a box, by the axis that parts them most. It is exact where they overlap. */
static CoreGap separating_axis(const TrpSolid *a, const TrpSolid *box, Vector offset,
                               Vector point) {
    CoreGap widest = {.width = -HUGE_VAL, .point = point};
    int edges = a->core == TRP_CORE_BOX ? 3 : a->core == TRP_CORE_SEGMENT;
    for (int i = 0; i < 3; i++) {
        try_axis(a, box, offset, widen(box->axes[i]), &widest);
    }
    for (int i = 0; i < edges; i++) {
        try_axis(a, box, offset, widen(a->axes[i]), &widest);
        for (int j = 0; j < 3; j++) {
            try_axis(a, box, offset, cross(widen(a->axes[i]), widen(box->axes[j])), &widest);
        }
    }
    return widest;
}

/* A line in a box's own space. */
typedef struct Line {
    double start[3], step[3];
    const float *half;
} Line;

/* The derivative, along the line, of the squared distance to the box. */
static double slope_at(const Line *line, double at) {
    double slope = 0;
    for (int i = 0; i < 3; i++) {
        double place = line->start[i] + line->step[i] * at;
        slope += (place - within(place, line->half[i])) * line->step[i];
    }
    return slope;
}

/* The slope rises, and bends only where the line crosses a face's plane. So its zero is found by
 * narrowing the range down to one straight piece. */
static double nearest_on_segment(const Line *line, double half_length) {
    double low = -half_length, high = half_length;
    for (int i = 0; i < 6; i++) {
        double face = i % 2 ? line->half[i / 2] : -line->half[i / 2];
        double at = line->step[i / 2] != 0 ? (face - line->start[i / 2]) / line->step[i / 2] : low;
        if (at > low && at < high) {
            *(slope_at(line, at) < 0 ? &low : &high) = at;
        }
    }
    double falling = slope_at(line, low), rising = slope_at(line, high);
    return falling >= 0  ? low
           : rising <= 0 ? high
                         : low + (high - low) * falling / (falling - rising);
}

static CoreGap box_gap(const TrpSolid *a, const TrpSolid *box, Vector offset) {
    Line line = {.half = box->half};
    double at = 0, nearest[3], outside[3];
    in_box(box, offset, line.start);
    if (a->core == TRP_CORE_SEGMENT) {
        in_box(box, widen(a->axes[0]), line.step);
        at = nearest_on_segment(&line, a->half[0]);
    }
    for (int i = 0; i < 3; i++) {
        double place = line.start[i] + line.step[i] * at;
        nearest[i] = within(place, box->half[i]);
        outside[i] = place - nearest[i];
    }
    double width =
        sqrt(outside[0] * outside[0] + outside[1] * outside[1] + outside[2] * outside[2]);
    Vector point = from_box(box, nearest);
    return a->core != TRP_CORE_BOX && width > rounding_error(a, box, offset)
               ? (CoreGap){width, scaled(from_box(box, outside), 1 / width), point}
               : separating_axis(a, box, offset, point);
}

/* How far a point, given from the box's centre, lies outside it. */
static double distance_from_box(const TrpSolid *box, Vector point) {
    double parts[3], squared = 0;
    in_box(box, point, parts);
    for (int i = 0; i < 3; i++) {
        double outside = parts[i] - within(parts[i], box->half[i]);
        squared += outside * outside;
    }
    return sqrt(squared);
}

enum { BOX_EDGES = 12 };

/* The point of one of a's edges that is nearest to the box, from that box's centre. */
static Vector nearest_on_edge(const TrpSolid *a, int edge, const TrpSolid *box, Vector offset) {
    int axis = edge / 4, second = (axis + 1) % 3, third = (axis + 2) % 3;
    Vector way = widen(a->axes[axis]);
    Vector middle =
        along(offset, widen(a->axes[second]), edge & 1 ? a->half[second] : -a->half[second]);
    middle = along(middle, widen(a->axes[third]), edge & 2 ? a->half[third] : -a->half[third]);
    Line line = {.half = box->half};
    in_box(box, middle, line.start);
    in_box(box, way, line.step);
    return along(middle, way, nearest_on_segment(&line, a->half[axis]));
}

/* A separating axis says how two boxes meet, but not where. Unless `guess` lies in both, this
 * averages the points at which the edges of each reach the other. */
static Vector where_boxes_meet(const TrpSolid *a, const TrpSolid *b, Vector offset, Vector guess) {
    double slack = 1e-6 * ((double)a->half[0] + a->half[1] + a->half[2] + b->half[0] + b->half[1] +
                           b->half[2]);
    if (distance_from_box(a, along(guess, offset, -1)) <= slack) {
        return guess;
    }
    Vector sum = {0, 0, 0};
    int count = 0;
    for (int edge = 0; edge < BOX_EDGES; edge++) {
        Vector of_a = nearest_on_edge(a, edge, b, offset);
        if (distance_from_box(b, of_a) <= slack) {
            sum = along(sum, of_a, 1);
            count++;
        }
        Vector of_b = nearest_on_edge(b, edge, a, scaled(offset, -1));
        if (distance_from_box(a, of_b) <= slack) {
            sum = along(sum, along(of_b, offset, 1), 1);
            count++;
        }
    }
    return count ? scaled(sum, 1.0 / count) : guess;
}

/* Between the solids themselves, radii included. */
static CoreGap measure(const TrpSolid *a, const TrpSolid *b, Vector offset) {
    CoreGap gap;
    if (b->core == TRP_CORE_BOX) {
        gap = box_gap(a, b, offset);
    } else if (a->core == TRP_CORE_BOX) {
        gap = box_gap(b, a, scaled(offset, -1));
        gap.point = along(along(offset, gap.point, 1), gap.normal, gap.width);
        gap.normal = scaled(gap.normal, -1);
    } else {
        gap = segments_gap(a, b, offset);
    }
    gap.width -= (double)a->radius + b->radius;
    gap.point = along(gap.point, gap.normal, b->radius);
    return gap;
}

static TrpGap in_world(CoreGap gap, const TrpSolid *second) {
    return (TrpGap){gap.width, narrow(gap.normal),
                    narrow(along(widen(second->centre), gap.point, 1))};
}

TrpGap trp_solids_gap(const TrpSolid *a, const TrpSolid *b) {
    Vector offset = offset_between(a, b);
    CoreGap gap = measure(a, b, offset);
    if (a->core == TRP_CORE_BOX && b->core == TRP_CORE_BOX && gap.width <= 0) {
        gap.point = where_boxes_meet(a, b, offset, gap.point);
    }
    return in_world(gap, b);
}

/* An order of solids by their places alone. Those that share a centre touch either way round. */
static bool comes_first(TrpVec3 a, TrpVec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

bool trp_solids_touch(const TrpSolid *a, const TrpSolid *b) {
    if (a->core == TRP_CORE_POINT && b->core == TRP_CORE_POINT) {
        Vector offset = offset_between(a, b);
        double radii = (double)a->radius + b->radius;
        return dot(offset, offset) <= radii * radii;
    }
    const TrpSolid *first = comes_first(a->centre, b->centre) ? a : b, *second = first == a ? b : a;
    return measure(first, second, offset_between(first, second)).width <= 0;
}

/* The gap is a convex function of the distance moved, so Newton's method never overshoots. It lands
 * on a flat face in one step, and needs many only where it grazes a round one. */
double trp_solid_sweep(const TrpSolid *mover, TrpVec3 direction, double length,
                       const TrpSolid *other, TrpGap *contact) {
    enum { MOST_STEPS = 64 };
    Vector offset = offset_between(mover, other), way = widen(direction);
    CoreGap gap = measure(mover, other, offset);
    double moved = 0;
    double slack = rounding_error(mover, other, offset) + 1e-12 * (mover->radius + other->radius);
    for (int step = 0; step < MOST_STEPS && gap.width > slack; step++) {
        Vector normal = gap.normal;
        double closing = -dot(way, normal);
        if (closing <= 0 || (moved += gap.width / closing) > length) {
            return -1;
        }
        gap = measure(mover, other, along(offset, way, moved));
        /* Once the gap has closed its normal is unreliable, so the last step's is used. */
        gap.normal = gap.width > slack ? gap.normal : normal;
    }
    if (mover->core == TRP_CORE_BOX && other->core == TRP_CORE_BOX) {
        gap.point = where_boxes_meet(mover, other, along(offset, way, moved), gap.point);
    }
    *contact = in_world(gap, other);
    return moved;
}
