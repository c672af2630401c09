/* The shapes that can have an outline: boxes, polygons and polylines. */
#include "collision/chain.h"
#include "collision/space.h"

/* ---- Their kinds ---- */

typedef struct Outlined {
    TrpOutlinePoints *points; /* NULL for a shape of any other class */
    TrpOutlineSpec spec;
    float half_height;
} Outlined;

static Outlined outline_of(const TrpShape *shape) {
    TrpBoxShape *box = (TrpBoxShape *)trp_cast(TrpBoxShape, shape);
    TrpPolygonShape *polygon = (TrpPolygonShape *)trp_cast(TrpPolygonShape, shape);
    TrpPolylineShape *line = (TrpPolylineShape *)trp_cast(TrpPolylineShape, shape);
    if (box) {
        TrpVec3 half = box->half_extents;
        return (Outlined){&box->points,
                          {box->outline, .half = {half.x, half.z}},
                          half.x < 0 || half.z < 0 ? -1 : half.y};
    }
    return polygon ? (Outlined){&polygon->points,
                                {.outline = TRP_OUTLINE_POLYGON},
                                polygon->half_height}
           : line  ? (Outlined){&line->points, {.outline = TRP_OUTLINE_POLYLINE}, line->half_height}
                   : (Outlined){0};
}

typedef struct Prism {
    const TrpChain *chain;
    float half_height;
} Prism;

static size_t prepare(const TrpShape *shape, void *data) {
    Outlined outlined = outline_of(shape);
    TrpOutlineSpec *spec = &outlined.spec;
    size_t head = trp_align_up(sizeof(Prism), 8);
    spec->points = outlined.points ? outlined.points->items : NULL;
    spec->count = outlined.points ? outlined.points->count : 0;
    spec->round_sides = TRP_MOST_ROUND_SIDES;
    if (data) {
        *(Prism *)data = (Prism){trp_chain_make(spec, (char *)data + head), outlined.half_height};
    }
    return head + trp_chain_size(spec);
}

static TrpSolid solid_around(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    const Prism *prism = data;
    const TrpRectangle *box = &prism->chain->nodes[1];
    (void)shape;
    return trp_solid_around(place, (double[]){box->low[0], box->low[1]},
                            (double[]){box->high[0], box->high[1]}, prism->half_height);
}

static void parts(const TrpShape *shape, const TrpMatrix *place, const void *data,
                  TrpProbe *probe) {
    const Prism *prism = data;
    (void)shape;
    (void)place;
    if (trp_probe_prisms(probe, prism->half_height)) {
        trp_probe_chain(probe, prism->chain, &(TrpPose){.matrix = {{1, 0}, {0, 1}}},
                        prism->half_height);
    }
}

static const char *fault(const TrpShape *shape, const void *data) {
    Outlined outlined = outline_of(shape);
    TrpShapeOutline outline = outlined.spec.outline;
    if (outline == TRP_OUTLINE_POLYGON || outline == TRP_OUTLINE_POLYLINE) {
        return trp_chain_fault(((const Prism *)data)->chain);
    }
    return outlined.points && outlined.points->count && outlined.points->count != 4
               ? "has points that are not used: its outline takes four corners or none"
               : NULL;
}

static const TrpShapeKind prism_kind = {
    .solid = solid_around, .parts = parts, .prepare = prepare, .fault = fault};

static TrpSolid box_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    (void)data;
    return trp_solid_box(place, ((const TrpBoxShape *)shape)->half_extents);
}

static const TrpShapeKind *box_variant(const TrpShape *shape) {
    const TrpBoxShape *box = (const TrpBoxShape *)shape;
    return box->outline == TRP_OUTLINE_RECTANGLE && !box->points.count ? shape->kind : &prism_kind;
}

static const TrpShapeKind box_kind = {.solid = box_solid, .variant = box_variant};

/* ---- Their classes ---- */

TrpOutlinePoints *trp_points_of(const TrpShape *shape) {
    return outline_of(shape).points;
}

bool trp_shape_set_points_(TrpShape *shape, const TrpVec2 *points, size_t count) {
    if (!shape || !trp_may_change_shape(shape)) {
        return false;
    }
    TrpOutlinePoints *own = trp_points_of(shape);
    if (!own || (count && !points)) {
        return trp_error(
            trp_log_of(trp_up(TrpObject, shape)), TRP_BAD_CALL, TRP_NOWHERE,
            "trp_shape_set_points takes a box, a polygon or a polyline, and its points");
    }
    /* The points may be some of its own, so it shrinks only after they are copied. */
    if (count > own->count && !trp_array_resize(shape, own, count)) {
        return false;
    }
    if (count) {
        memmove(own->items, points, count * sizeof *points);
    }
    own->count = (uint32_t)count;
    trp_shape_changed(shape);
    return true;
}

static void box_defaults(TrpBoxShape *self) {
    self->super.kind = &box_kind;
    self->half_extents = trp_vec3(0.5f, 0.5f, 0.5f);
}

static void box_changed(TrpBoxShape *self) {
    trp_shape_changed(self);
}

void trp_box_set_half_extents_(TrpBoxShape *box, TrpVec3 half_extents) {
    if (trp_may_change_shape(trp_up(TrpShape, box))) {
        box->half_extents = half_extents;
        box_changed(box);
    }
}

/* The members have the spelling of a TiledShape's kinds. */
TRP_DEFINE_ENUM(TrpShapeOutline,
    TRP_MEMBER(TRP_OUTLINE_RECTANGLE, "rectangle"),
    TRP_MEMBER(TRP_OUTLINE_ELLIPSE, "ellipse"),
    TRP_MEMBER(TRP_OUTLINE_CAPSULE, "capsule"),
    TRP_MEMBER(TRP_OUTLINE_POLYGON, "polygon"),
    TRP_MEMBER(TRP_OUTLINE_POLYLINE, "polyline"));

TRP_DEFINE(TrpBoxShape,
    .defaults = box_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(TrpBoxShape, half_extents, .min = 0, .on_change = box_changed),
                   TRP_PROPERTY_OF(TrpBoxShape, outline, TrpShapeOutline, .on_change = box_changed),
                   TRP_ARRAY_OF(TrpBoxShape, points, TrpVec2, .on_change = box_changed)));

static void polygon_defaults(TrpPolygonShape *self) {
    self->super.kind = &prism_kind;
    self->half_height = 0.5f;
}

static void polygon_changed(TrpPolygonShape *self) {
    trp_shape_changed(self);
}

TRP_DEFINE(TrpPolygonShape,
    .defaults = polygon_defaults,
    TRP_PROPERTIES(
        TRP_ARRAY_OF(TrpPolygonShape, points, TrpVec2, .on_change = polygon_changed),
        TRP_PROPERTY(TrpPolygonShape, half_height, .min = 0, .on_change = polygon_changed)));

static void polyline_defaults(TrpPolylineShape *self) {
    self->super.kind = &prism_kind;
    self->half_height = 0.5f;
}

static void polyline_changed(TrpPolylineShape *self) {
    trp_shape_changed(self);
}

TRP_DEFINE(TrpPolylineShape,
    .defaults = polyline_defaults,
    TRP_PROPERTIES(
        TRP_ARRAY_OF(TrpPolylineShape, points, TrpVec2, .on_change = polyline_changed),
        TRP_PROPERTY(TrpPolylineShape, half_height, .min = 0, .on_change = polyline_changed)));
