/* The searches that rays, sweeps and slides share. */
#ifndef TRP_COLLISION_QUERY_H
#define TRP_COLLISION_QUERY_H

#include "collision/neighbours.h"

typedef struct TrpSearch {
    TrpWorld *world;
    TrpSpace *space;
    TrpFilter filter;
    TrpGeometry geometry;           /* what searches; a point, for a ray */
    const TrpActor *mover;          /* if not NULL, it and the actors below it are ignored */
    uint32_t mover_channels;        /* a shape whose `overlaps` has all of these is ignored */
    const struct TrpNearby *nearby; /* if not NULL, used in place of the vast shapes */
    /* If not NULL, a proxy whose neighbours are all that can be accepted within its loose bounds.
     */
    const TrpProxy *home;
    float fellow_size; /* round shapes below this size that are on just `mover_channels` are ignored
                        */
    bool sliding;      /* a sweep ignores what it already touches but is not moving into */
} TrpSearch;

/* Sets the search's space, unless it is set. False if the world has none. Also false, with an
 * error, if the solid, the direction or the length is invalid, or if memory runs out. */
bool trp_search_start(TrpSearch *search, const TrpFilter *filter, TrpVec3 direction, float length);
bool trp_search_accepts(const TrpSearch *search, const TrpProxy *proxy);

/* Whether the home's neighbours can stand in for the ordinary tree within those bounds. */
TRP_INLINE bool trp_search_is_at_home(const TrpSearch *search, const TrpBounds *bounds) {
    return search->home && trp_bounds_contain(&search->home->loose, bounds);
}

/* Whether that neighbour is of the ordinary tree, and may be within `reach` of the solid. */
TRP_INLINE bool trp_search_may_reach(const TrpSearch *search, uint32_t index, float reach) {
    const TrpSpace *space = search->space;
    return !trp_solids_are_far(&search->geometry.solid, &space->proxies.items[index].geometry.solid,
                               reach) &&
           trp_tree_has(&space->tree, index);
}

/* The first shape that the solid meets as it goes that far along a direction of any length. */
TrpHit trp_search_sweep(const TrpSearch *search, TrpVec3 direction, float length);
typedef void TrpShapeVisitor(void *user, const TrpProxy *proxy, const TrpGap *gap, float distance);
/* Calls `visit` for each shape that it meets on that way. */
void trp_search_each(const TrpSearch *search, TrpVec3 direction, float length,
                     TrpShapeVisitor *visit, void *user);
TrpHit trp_hit_on(const TrpProxy *proxy, const TrpGap *gap, float distance);
/* Whether a shape at `distance` comes before `other`, which may be NULL, at `other_distance`. */
bool trp_is_nearer(const TrpProxy *proxy, float distance, const TrpProxy *other,
                   float other_distance);

#endif
