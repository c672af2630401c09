/* A turned actor under a stretched parent is sheared, and a position, a rotation and a scale cannot
 * undo that. So a move keeps these, which is everything when there is no shear:
 *
 * - the actor's origin, and the length of each of its axes, as the world sees them;
 * - the direction of its first axis, and the plane of its first two.
 *
 * Under any parent, one local transform has those values. So however many parents an actor visits,
 * it comes home with the transform that it left with, and nothing has to be remembered. */
#include "world/placing.h"

#include <float.h>

/* A change that is smaller than this comes from the rounding of floats, and is not made. */
static const double noise = 2 * (double)FLT_EPSILON;

/* In doubles, since a stretch magnifies rounding. */
typedef struct Vector {
    double at[3];
} Vector;

static Vector widen(TrpVec3 v) {
    return (Vector){{v.x, v.y, v.z}};
}

static TrpVec3 narrow(Vector v) {
    return trp_vec3((float)v.at[0], (float)v.at[1], (float)v.at[2]);
}

static double dot(Vector a, Vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static Vector add_scaled(Vector a, Vector b, double factor) {
    return (Vector){
        {a.at[0] + b.at[0] * factor, a.at[1] + b.at[1] * factor, a.at[2] + b.at[2] * factor}};
}

static Vector scaled(Vector v, double factor) {
    return add_scaled((Vector){{0}}, v, factor);
}

static Vector cross(Vector a, Vector b) {
    return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static Vector unit_axis(int axis) {
    Vector v = {{0}};
    v.at[axis] = 1;
    return v;
}

static Vector turned(TrpQuat rotation, Vector v) {
    Vector part = {{rotation.x, rotation.y, rotation.z}}, once = cross(part, v);
    double w = rotation.w, norm = dot(part, part) + w * w, k = norm > 0 ? 2 / norm : 0;
    return add_scaled(add_scaled(v, once, k * w), cross(part, once), k);
}

static TrpQuat conjugate(TrpQuat q) {
    return (TrpQuat){-q.x, -q.y, -q.z, q.w};
}

/* The product of the local transforms along a line of ancestors. */
typedef struct Space {
    Vector axes[3], origin;
    Vector signs;     /* the products of their scales' signs, axis by axis */
    TrpQuat rotation; /* the product of their rotations alone */
} Space;

static const Space identity = {
    {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0}}, {{1, 1, 1}}, {0, 0, 0, 1}};

/* A scale of zero counts as 1, or it would wipe out the transform of all that passes through. */
static Vector scale_of(const TrpActor *actor) {
    Vector scale = widen(actor->scale_);
    for (int i = 0; i < 3; i++) {
        scale.at[i] = scale.at[i] == 0 ? 1 : scale.at[i];
    }
    return scale;
}

static Vector stretched(Vector v, Vector scale) {
    return (Vector){{v.at[0] * scale.at[0], v.at[1] * scale.at[1], v.at[2] * scale.at[2]}};
}

/* Applies the transforms from `actor` up to, but not including, its ancestor `top`. */
static Space lifted(Space space, const TrpActor *actor, const TrpActor *top) {
    for (; actor != top; actor = trp_parent(actor)) {
        Vector scale = scale_of(actor);
        for (int i = 0; i < 3; i++) {
            space.axes[i] = turned(actor->rotation_, stretched(space.axes[i], scale));
            space.signs.at[i] *= scale.at[i] < 0 ? -1 : 1;
        }
        space.origin = add_scaled(turned(actor->rotation_, stretched(space.origin, scale)),
                                  widen(actor->position_), 1);
        space.rotation = trp_quat_multiply(actor->rotation_, space.rotation);
    }
    return space;
}

static Vector direction_out(const Space *space, Vector v) {
    Vector sum = {{0}};
    for (int i = 0; i < 3; i++) {
        sum = add_scaled(sum, space->axes[i], v.at[i]);
    }
    return sum;
}

static Vector direction_in(const Space *space, Vector v) {
    const Vector *axes = space->axes;
    double volume = dot(axes[0], cross(axes[1], axes[2]));
    Vector inside;
    for (int i = 0; i < 3; i++) {
        inside.at[i] = dot(v, cross(axes[(i + 1) % 3], axes[(i + 2) % 3])) / volume;
    }
    return inside;
}

TrpVec3 trp_point_under(const TrpActor *parent, TrpVec3 position) {
    Space space = lifted(identity, parent, NULL);
    return narrow(direction_in(&space, add_scaled(widen(position), space.origin, -1)));
}

/* NULL for actors of different scenes. */
static const TrpActor *common_ancestor(const TrpActor *a, const TrpActor *b) {
    while (a != b) {
        if (!b || (a && a->depth_ >= b->depth_)) {
            a = trp_parent(a);
        } else {
            b = trp_parent(b);
        }
    }
    return a;
}

/* The old parent and the new. They are taken from their common ancestor down, which leaves the
 * rounding of all above it out of the result. */
typedef struct Move {
    Space from, to;
    Space shared; /* from that ancestor to the world */
} Move;

static Vector moved_position(const Move *move, TrpVec3 position) {
    Vector offset = add_scaled(move->from.origin, move->to.origin, -1);
    return direction_in(&move->to,
                        add_scaled(direction_out(&move->from, widen(position)), offset, 1));
}

static double length_in_world(const Move *move, const Space *parent, Vector v) {
    v = direction_out(&move->shared, direction_out(parent, v));
    return sqrt(dot(v, v));
}

/* Gram-Schmidt. An axis with a scale of zero shows nothing, so it yields to the others. */
static void make_square(Vector axes[3], Vector scale) {
    int order[3], count = 0;
    for (int turn = 0; turn < 6; turn++) {
        if ((scale.at[turn % 3] == 0) == (turn >= 3)) {
            order[count++] = turn % 3;
        }
    }
    for (int i = 0; i < count; i++) {
        Vector *axis = &axes[order[i]];
        for (int earlier = 0; earlier < i; earlier++) {
            *axis = add_scaled(*axis, axes[order[earlier]], -dot(*axis, axes[order[earlier]]));
        }
        *axis = scaled(*axis, 1 / sqrt(dot(*axis, *axis)));
    }
}

/* Of the two quaternions for these axes, the one nearer to `near`. */
static TrpQuat rotation_of(const Vector axes[3], TrpQuat near) {
    TrpMatrix matrix = {narrow(axes[0]), narrow(axes[1]), narrow(axes[2]), {0, 0, 0}};
    TrpVec3 unused;
    TrpQuat q;
    trp_matrix_decompose(&matrix, &unused, &q, &unused);
    bool is_opposite = q.x * near.x + q.y * near.y + q.z * near.z + q.w * near.w < 0;
    return is_opposite ? (TrpQuat){0 - q.x, 0 - q.y, 0 - q.z, 0 - q.w} : q;
}

static bool is_finite(TrpVec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

bool trp_keep_in_place(TrpActor *actor, const TrpActor *parent) {
    const TrpActor *former = trp_parent(actor), *top = common_ancestor(former, parent);
    Move move = {lifted(identity, former, top), lifted(identity, parent, top),
                 lifted(identity, top, NULL)};
    /* The actor undoes a mirror on the axis that has it, and so keeps flips of its own. */
    Vector flips = stretched(move.from.signs, move.to.signs), scale = widen(actor->scale_);
    Vector before[3], after[3];
    for (int i = 0; i < 3; i++) {
        before[i] = turned(actor->rotation_, unit_axis(i));
        after[i] =
            scaled(direction_in(&move.to, direction_out(&move.from, before[i])), flips.at[i]);
    }
    make_square(after, scale);

    Vector position = moved_position(&move, actor->position_), old = widen(actor->position_);
    bool turns = false;
    for (int i = 0; i < 3; i++) {
        Vector swing = add_scaled(after[i], before[i], -1);
        turns |= dot(swing, swing) > noise * noise;
        double growth = length_in_world(&move, &move.from, before[i]) /
                        length_in_world(&move, &move.to, after[i]);
        growth = fabs(growth - 1) <= noise ? 1 : growth;
        scale.at[i] = scale.at[i] == 0 ? scale.at[i] : scale.at[i] * flips.at[i] * growth;
        if (fabs(position.at[i] - old.at[i]) <= 1e-12 * sqrt(dot(old, old))) {
            position.at[i] = old.at[i];
        }
    }
    if (!is_finite(narrow(position)) || !is_finite(narrow(scale))) {
        return trp_error(trp_log_of(&actor->super), TRP_BAD_VALUE, TRP_NOWHERE,
                         "this %s cannot keep its place under that parent, since its transform "
                         "would not be finite",
                         actor->super.kind_->cls->name);
    }
    if (turns) {
        TrpQuat between = trp_quat_multiply(conjugate(move.to.rotation), move.from.rotation);
        actor->rotation_ = rotation_of(after, trp_quat_multiply(between, actor->rotation_));
    }
    actor->position_ = narrow(position);
    actor->scale_ = narrow(scale);
    return true;
}
