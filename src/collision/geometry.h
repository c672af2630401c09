/* A shape as it stands in the world: one convex solid, or a compound of many. */
#ifndef TRP_COLLISION_GEOMETRY_H
#define TRP_COLLISION_GEOMETRY_H

#include "base/memory.h"
#include "collision/solid.h"

/* A compound's world matrix, and what is needed to turn world vectors back into its own space. */
typedef struct TrpFrame {
    TrpMatrix place;
    /* Rows 0 and 2 give a world vector's own x and z. Row 1 has unit length, and gives its height
     * over the plane of those two; so a scale of zero along Y does no harm. */
    double rows[3][3], row_lengths[3];
    double rise;    /* the height of one unit of its own Y */
    double stretch; /* no world vector gets longer than this many times in its own x and z */
    TrpVec3 axes[3];
    float scale_x, scale_z;
    bool is_upright;    /* its Y is at right angles to its X and Z */
    bool is_orthogonal; /* and so are those two to each other */
    bool is_flat;       /* X or Z has collapsed, and only `place` is filled in */
} TrpFrame;

typedef struct TrpListedPart {
    TrpSolid solid;
    TrpBounds bounds;
} TrpListedPart;

typedef struct TrpPartList {
    const TrpListedPart *items;
    uint32_t count;
    const TrpFrame *upright; /* as in TrpPartSearch */
} TrpPartList;

/* A shape that is made of many convex parts, such as an outline or a tile layer. */
typedef struct TrpCompound {
    TrpPartList listed; /* if not empty, a convex solid is tested against these parts alone */
    const TrpShapeKind *kind;
    const TrpShape *shape;
    void *data;
    size_t size;       /* of `data` */
    bool is_current;   /* whether `data` is up to date */
    const char *fault; /* what is wrong with the shape, for a warning; or NULL */
    TrpFrame frame;
} TrpCompound;

typedef struct TrpGeometry {
    TrpSolid solid;        /* the shape itself, or a solid that encloses the compound */
    TrpCompound *compound; /* NULL if it is convex */
} TrpGeometry;

/* ---- From a shape (compound.c) ---- */

TRP_INLINE const TrpShapeKind *trp_kind_of(const TrpShape *shape) {
    return shape->kind->variant ? shape->kind->variant(shape) : shape->kind;
}

/* Any NaN or infinity in the transform reaches the origin, even through an offset of zero. */
TRP_INLINE void trp_place_offset(TrpMatrix *place, const TrpShape *shape) {
    place->origin = trp_matrix_point(place, shape->offset);
}

TRP_INLINE TrpMatrix trp_shape_place(const TrpShape *shape, const TrpActor *actor) {
    TrpMatrix place = trp_world_transform(actor);
    trp_place_offset(&place, shape);
    return place;
}

/* Whether the compound's data fits the shape as it is now. */
bool trp_compound_is_current(const TrpCompound *compound, const TrpShape *shape);
/* Rebuilds the compound's data. A new compound must be zeroed first. False if memory runs out. */
bool trp_compound_prepare(TrpCompound *compound, const TrpAllocator *allocator,
                          const TrpShape *shape);
/* Sets the compound's world matrix, and gives an enclosing solid, which may be invalid. */
TrpSolid trp_compound_place(TrpCompound *compound, const TrpMatrix *place);
void trp_compound_free(TrpCompound *compound, const TrpAllocator *allocator);

/* A copy that can be moved about. `room` holds its compound, which shares the original's data. */
TrpGeometry trp_geometry_copy(const TrpGeometry *geometry, TrpCompound *room);

TRP_INLINE void trp_geometry_move(TrpGeometry *geometry, TrpVec3 step) {
    geometry->solid.centre = trp_vec3_add(geometry->solid.centre, step);
    if (geometry->compound) {
        TrpVec3 *origin = &geometry->compound->frame.place.origin;
        *origin = trp_vec3_add(*origin, step);
    }
}

/* ---- Between two, of which at least one is a compound (compound_queries.c, escape.c) ---- */

bool trp_compounds_touch(const TrpGeometry *a, const TrpGeometry *b);
/* The gap between their nearest parts; its width is HUGE_VAL if they are more than `margin` apart.
 * If they overlap, the normal leads out of one part only, and perhaps into another. */
TrpGap trp_compounds_nearest(const TrpGeometry *a, const TrpGeometry *b, float margin);

typedef struct TrpEscapeOptions {
    float margin;
    bool level;     /* push the first horizontally, unless it stands on the second */
    bool is_wedged; /* short pushes have failed, so search in full even for a shallow overlap */
} TrpEscapeOptions;

/* As trp_compounds_nearest, but for a deep overlap the gap leads out of the whole compound. */
TrpGap trp_compounds_gap(const TrpGeometry *a, const TrpGeometry *b, TrpEscapeOptions options);
/* As trp_solid_sweep. With `sliding`, it ignores parts that the mover already touches but is not
 * moving into. */
double trp_compounds_sweep(const TrpGeometry *mover, TrpVec3 direction, double length,
                           const TrpGeometry *other, bool sliding, TrpGap *contact);

/* ---- Between any two ---- */

TRP_INLINE bool trp_geometries_touch(const TrpGeometry *a, const TrpGeometry *b) {
    return TRP_UNLIKELY(a->compound || b->compound) ? trp_compounds_touch(a, b)
                                                    : trp_solids_touch(&a->solid, &b->solid);
}

TRP_INLINE TrpGap trp_geometries_gap(const TrpGeometry *a, const TrpGeometry *b,
                                     TrpEscapeOptions options) {
    return a->compound || b->compound ? trp_compounds_gap(a, b, options)
                                      : trp_solids_gap(&a->solid, &b->solid);
}

TRP_INLINE double trp_geometry_sweep(const TrpGeometry *mover, TrpVec3 direction, double length,
                                     const TrpGeometry *other, bool sliding, TrpGap *contact) {
    if (mover->compound || other->compound) {
        return trp_compounds_sweep(mover, direction, length, other, sliding, contact);
    }
    double distance = trp_solid_sweep(&mover->solid, direction, length, &other->solid, contact);
    return distance == 0 && sliding && !trp_goes_into(direction, contact) ? -1 : distance;
}

#endif
