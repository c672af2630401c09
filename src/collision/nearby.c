#include "collision/nearby.h"

#include "collision/probe.h"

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

bool trp_nearby_find(TrpNearby *nearby, const TrpSearch *search, float reach) {
    Finder finder = {{.test = keep_part, .margin = reach, .is_listing = true}, nearby, search};
    TrpSolid padded = search->geometry.solid;
    padded.radius += reach;
    TrpBounds bounds = trp_solid_bounds(&padded);
    nearby->shape_count = nearby->part_count = 0;
    trp_tree_query(&search->space->vast, &bounds, search->filter.channels, keep_shape, &finder);
    return finder.parts.length == 0;
}
