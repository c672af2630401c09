/* Adding a kind of shape. Derive a class from TrpShape, point its `kind` at a row of operations in
 * its `defaults`, and call trp_shape_changed when a field that they read changes. Overlaps, queries
 * and slides then work with it, against every other kind. docs/collision.md has an example. */
#ifndef TROUPE_SHAPE_KIND_H
#define TROUPE_SHAPE_KIND_H

#include <troupe/collision.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Solids ---- */

typedef enum TrpCore { TRP_CORE_POINT, TRP_CORE_SEGMENT, TRP_CORE_BOX } TrpCore;

/* A convex volume in world space: a core, padded by a radius. A segment lies along the first axis.
 * What a core does not use is zero. */
typedef struct TrpSolid {
    TrpCore core;
    TrpVec3 centre;
    float radius;
    float half[3];
    TrpVec3 axes[3]; /* of unit length, at right angles */
} TrpSolid;

TRP_API TrpSolid trp_solid_sphere(TrpVec3 centre, float radius);
/* `reach` leads from the centre to the centre of a round end. */
TRP_API TrpSolid trp_solid_capsule(TrpVec3 centre, TrpVec3 reach, float radius);
/* The box around a box that `place` has moved, which is the same box unless it was sheared. */
TRP_API TrpSolid trp_solid_box(const TrpMatrix *place, TrpVec3 half_extents);

/* ---- Kinds ---- */

/* One query, on its way through the parts of a shape. */
typedef struct TrpProbe TrpProbe;

/* `place` leads from the shape's own space, which is centred on its `offset`, to the world. `data`
 * is what `prepare` wrote, or NULL. Operations change nothing, since parallel ticks call them from
 * several threads. Only `solid` is required, and the three after `parts` are used only with it. */
struct TrpShapeKind {
    /* The shape itself or, if it has parts, a solid that holds them all. */
    TrpSolid (*solid)(const TrpShape *shape, const TrpMatrix *place, const void *data);
    /* Calls trp_probe_solid for each part that the probe may reach. Parts may overlap. */
    void (*parts)(const TrpShape *shape, const TrpMatrix *place, const void *data, TrpProbe *probe);
    /* Works out what is worth keeping until the shape changes, such as an index of its parts. It is
     * called with NULL to give the size that it needs, and then with that many zeroed bytes. */
    size_t (*prepare)(const TrpShape *shape, void *data);
    /* Whether `data` must be made again. It is asked whenever the shape's actor has moved. */
    bool (*is_outdated)(const TrpShape *shape, const void *data);
    /* NULL, or the end of a warning's sentence about the shape: "has no parts". */
    const char *(*fault)(const TrpShape *shape, const void *data);
    /* For a class whose shapes are not all of one kind: the row to use for this one. */
    const TrpShapeKind *(*variant)(const TrpShape *shape);
    /* Such a shape has parts, and spans a level, as a tile layer does. It is indexed apart from the
     * small ones, which makes queries quicker. */
    bool is_vast;
    /* Whether a shape that may have parts has none just now. Queries then skip it altogether. */
    bool (*is_empty)(const TrpShape *shape, const void *data);
};

/* Whether the probe may touch anything in that box of the shape's own space. */
TRP_API bool trp_probe_reaches(const TrpProbe *probe, TrpVec3 low, TrpVec3 high);
TRP_API void trp_probe_solid(TrpProbe *probe, const TrpSolid *part);

/* It also serves as a property's on_change, through a function that takes your class. */
#define trp_shape_changed(shape) trp_shape_changed_(TRP_UP_(TrpShape, shape))

/* trp_shape_solids(shape, visit, user) gives `visit` each solid of any shape, in world space, until
 * it gives false; for drawing them. An outline comes as its walls, each a box of no thickness. */
#define trp_shape_solids(shape, ...) trp_shape_solids_(TRP_UP_(TrpShape, shape), NULL, __VA_ARGS__)
typedef bool TrpSolidVisitor(void *user, const TrpSolid *solid);

/* ==== What the macros above are made of ==== */

TRP_API void trp_shape_changed_(TrpShape *shape);
/* With a `place`, the solids are where that puts them. */
TRP_API void trp_shape_solids_(const TrpShape *shape, const TrpMatrix *place,
                               TrpSolidVisitor *visit, void *user);

TRP_END_C

#endif
