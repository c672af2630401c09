#include "collision/nearby.h"

#include "collision/probe.h"

enum { STEPS_AHEAD = 8 };

typedef struct Finder {
    TrpPartSearch parts;
    TrpNearby *nearby;
    const TrpSearch *search;
} Finder;

static void keep_part(TrpPartSearch *parts, const TrpSolid *mover, const TrpSolid *part) {
    TrpNearby *nearby = ((Finder *)parts)->nearby;
    (void)mover;
    if (nearby->part_count < TRP_NEARBY_PARTS) {
        nearby->parts[nearby->part_count++] = (TrpListedPart){*part, trp_solid_bounds(part)};
    } else {
        parts->length = -1;
    }
}

static void keep_shape(void *user, uint32_t index) {
    Finder *finder = user;
    TrpNearby *nearby = finder->nearby;
    const TrpProxy *proxy = &finder->search->space->proxies.items[index];
    uint32_t first = nearby->part_count;
    if (finder->parts.length < 0 || !trp_search_accepts(finder->search, proxy)) {
        nearby->reach = 0;
        return;
    }
    finder->parts.upright = NULL;
    trp_search_parts(&finder->parts, &finder->search->geometry, &proxy->geometry);
    if (nearby->part_count == first) {
        return;
    }
    if (nearby->shape_count == TRP_NEARBY_SHAPES) {
        finder->parts.length = -1;
        return;
    }
    TrpNearbyShape *shape = &nearby->shapes[nearby->shape_count++];
    shape->index = index;
    shape->compound.listed =
        (TrpPartList){&nearby->parts[first], nearby->part_count - first, finder->parts.upright};
    shape->geometry = (TrpGeometry){proxy->geometry.solid, &shape->compound};
}

static void visit_vast_shapes(const TrpSearch *search, float reach,
                              void (*visit)(void *user, uint32_t index), void *user) {
    TrpSolid padded = search->geometry.solid;
    padded.radius += reach;
    TrpBounds bounds = trp_solid_bounds(&padded);
    trp_tree_query(&search->space->vast, &bounds, UINT32_MAX, visit, user);
}

/* ---- Clearance ---- */

/* No more than the distance between whatever the two hold. */
static float distance_between(const TrpBounds *a, const TrpBounds *b) {
    float distance = 0;
    for (int i = 0; i < 3; i++) {
        distance = trp_maxf(distance, trp_maxf(a->low[i] - b->high[i], b->low[i] - a->high[i]));
    }
    return distance;
}

static void set_clearance(const TrpSearch *search, TrpProxy *proxy, float radius) {
    TrpVec3 centre = search->geometry.solid.centre;
    proxy->clearance = (TrpClearance){centre, radius * 0.999f - trp_rounding_at(centre),
                                      search->space->vast_changes};
}

typedef struct Lookout {
    TrpPartSearch parts;
    const TrpSearch *search;
    TrpBounds mover;
    float room;
} Lookout;

static void look_at_part(TrpPartSearch *parts, const TrpSolid *mover, const TrpSolid *part) {
    Lookout *lookout = (Lookout *)parts;
    TrpBounds bounds = trp_solid_bounds(part);
    (void)mover;
    lookout->room = trp_minf(lookout->room, distance_between(&lookout->mover, &bounds));
}

static void look_at_shape(void *user, uint32_t index) {
    Lookout *lookout = user;
    trp_search_parts(&lookout->parts, &lookout->search->geometry,
                     &lookout->search->space->proxies.items[index].geometry);
}

/* One wider search, which serves for several slides. */
static void look_ahead(const TrpSearch *search, TrpProxy *proxy, float reach) {
    const TrpSolid *solid = &search->geometry.solid;
    float wide = reach + trp_minf(STEPS_AHEAD * reach, 2 * trp_solid_size(solid));
    Lookout lookout = {{.test = look_at_part, .margin = wide, .is_listing = true},
                       search,
                       trp_solid_bounds(solid),
                       wide};
    visit_vast_shapes(search, wide, look_at_shape, &lookout);
    set_clearance(search, proxy, lookout.parts.length == 0 ? lookout.room : 0);
}

void trp_nearby_note_clearance(const TrpNearby *nearby, const TrpSearch *search, TrpProxy *proxy) {
    if (nearby->reach == 0) {
        return;
    }
    const TrpSolid *solid = &search->geometry.solid;
    TrpBounds bounds = trp_solid_bounds(solid);
    float room = nearby->reach - trp_vec3_length(trp_vec3_subtract(solid->centre, nearby->centre));
    for (uint32_t i = 0; i < nearby->part_count; i++) {
        room = trp_minf(room, distance_between(&bounds, &nearby->parts[i].bounds));
    }
    set_clearance(search, proxy, room);
    proxy->is_in_the_open = !nearby->part_count;
}

/* ---- The list ---- */

bool trp_nearby_find(TrpNearby *nearby, const TrpSearch *search, TrpProxy *proxy, float reach) {
    nearby->shape_count = nearby->part_count = 0;
    nearby->reach = 0;
    bool is_clear = proxy && trp_is_clear(search->space, proxy, reach);
    if (proxy && !is_clear && proxy->is_in_the_open) {
        look_ahead(search, proxy, reach);
        is_clear = proxy->is_in_the_open = trp_is_clear(search->space, proxy, reach);
    }
    if (is_clear) {
        return true;
    }
    Finder finder = {{.test = keep_part, .margin = reach, .is_listing = true}, nearby, search};
    nearby->reach = reach;
    nearby->centre = search->geometry.solid.centre;
    visit_vast_shapes(search, reach, keep_shape, &finder);
    return finder.parts.length == 0;
}
