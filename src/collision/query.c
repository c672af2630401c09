/* Rays, and the actors within a volume. */
#include "collision/query.h"

#include "collision/nearby.h"
#include "world/work_list.h"

TRP_NEVER_INLINE bool report_bad_motion(TrpWorld *world, const TrpActor *mover, TrpVec3 motion) {
    /* A parallel tick may use this allocator, but not the work allocator. */
    TrpBuffer address = {.allocator = *trp_world_allocator(world)};
    trp_address(mover, NULL, &address);
    trp_report(trp_world_log(world), TRP_ERROR, TRP_BAD_CALL, TRP_NOWHERE,
               "the %s '%s' cannot slide or sweep by (%g, %g, %g), which is NaN, infinite or "
               "beyond 1e15",
               trp_class_name(trp_class_of(TrpActor, mover).cls), trp_buffer_text(&address),
               (double)motion.x, (double)motion.y, (double)motion.z);
    trp_buffer_free(&address);
    return false;
}

bool trp_search_start(TrpSearch *search, const TrpFilter *filter, TrpVec3 direction, float length) {

    if (filter && !trp_check_items(trp_world_log(search->world), filter->also_ignore,
                                   filter->also_ignore_count)) {
        return false;
    }
    if (!trp_solid_is_valid(&search->geometry.solid) || !trp_point_is_valid(direction) ||
        !(length >= 0)) {
        if (search->mover) {
            return report_bad_motion(search->world, search->mover, direction);
        }
        return trp_error(trp_world_log(search->world), TRP_BAD_CALL, TRP_NOWHERE,
                         "a query's position, direction or size is NaN, infinite or beyond 1e15, "
                         "or its size or length is negative");
    }
    search->filter = filter ? *filter : (TrpFilter){0};
    search->filter.channels = search->filter.channels ? search->filter.channels : UINT32_MAX;
    search->space = search->space ? search->space : trp_space_current(search->world);
    return search->space != NULL;
}

bool trp_search_accepts(const TrpSearch *search, const TrpProxy *proxy) {
    const TrpFilter *filter = &search->filter;
    if (!(proxy->channels & filter->channels) ||
        (search->mover_channels && !(search->mover_channels & ~proxy->overlaps))) {
        return false;
    }
    if (search->fellow_size > 0 && proxy->channels == search->mover_channels &&
        !proxy->geometry.compound && proxy->geometry.solid.core != TRP_CORE_BOX &&
        trp_solid_size(&proxy->geometry.solid) < search->fellow_size) {
        return false;
    }
    const TrpActor *actor = proxy->actor;
    bool ignored = filter->ignore.handle && filter->ignore.handle == actor->super.handle_;
    for (size_t i = 0; i < filter->also_ignore_count; i++) {
        ignored |= filter->also_ignore[i].handle == actor->super.handle_;
    }
    while (search->mover && actor->depth_ > search->mover->depth_) {
        actor = trp_actor_at(search->world, actor->super.parent_);
    }
    return !ignored && actor != search->mover;
}

static uint64_t seniority_of(const TrpProxy *proxy) {
    return trp_seniority(trp_world(proxy->shape), trp_up(TrpObject, proxy->shape));
}

bool trp_is_nearer(const TrpProxy *proxy, float distance, const TrpProxy *other,
                   float other_distance) {
    return !other || distance < other_distance ||
           (distance == other_distance && seniority_of(proxy) < seniority_of(other));
}

TrpHit trp_hit_on(const TrpProxy *proxy, const TrpGap *gap, float distance) {
    return (TrpHit){.found = true,
                    .actor = trp_ref(TrpActor, proxy->actor),
                    .shape = trp_ref(TrpShape, proxy->shape),
                    .point = gap->point,
                    .normal = gap->normal,
                    .distance = distance};
}

/* ---- Collector ---- */

typedef struct Found {
    uint64_t seniority;
    TrpHit hit;
} Found;

typedef struct Collector {
    const TrpSearch *search;
    TrpVec3 direction;
    float length;
    const TrpGeometry *stand_in; /* used in place of the visited shape's own geometry */
    /* A query keeps the nearest hit, or keeps every hit, or passes each to a visitor. */
    const TrpProxy *nearest;
    TrpGap nearest_gap;
    TrpWorkList all;
    TrpShapeVisitor *visit;
    void *user;
} Collector;

static void keep(Collector *collector, Found found) {
    trp_work_list_add(collector->search->world, &collector->all, &found, sizeof found);
}

static int compare_found(const void *left, const void *right) {
    const Found *a = left, *b = right;
    return a->hit.distance != b->hit.distance ? (a->hit.distance < b->hit.distance ? -1 : 1)
                                              : trp_compare_seniority(a->seniority, b->seniority);
}

/* Free the collector's list afterwards. */
static const Found *sort_kept(Collector *collector) {
    return trp_work_list_sort(collector->search->world, &collector->all, sizeof(Found),
                              compare_found);
}

/* ---- Rays and sweeps ---- */

/* Below zero for a miss. Distances are compared as floats, so that rounding decides no order. */
static float distance_to(const Collector *collector, const TrpProxy *proxy, TrpGap *gap) {
    const TrpSearch *search = collector->search;
    if (!trp_search_accepts(search, proxy)) {
        return -1;
    }
    float distance = (float)trp_geometry_sweep(
        &search->geometry, collector->direction, collector->length * (1 + 1e-6),
        collector->stand_in ? collector->stand_in : &proxy->geometry, search->sliding, gap);
    return distance <= collector->length ? distance : -1;
}

/* What starts inside a shape gets the shortest way out of it. */
static TrpHit hit_on_way(const TrpSearch *search, const TrpProxy *proxy, TrpGap gap,
                         float distance) {
    const TrpGeometry *geometry = &search->geometry;
    if (distance == 0 && !search->sliding && (geometry->compound || proxy->geometry.compound)) {
        TrpGap out = trp_compounds_gap(geometry, &proxy->geometry, (TrpEscapeOptions){0});
        gap = out.width <= 0 ? out : gap;
    }
    if (distance == 0 && !search->mover) {
        gap.point = geometry->solid.centre;
    }
    return trp_hit_on(proxy, &gap, distance);
}

static float keep_nearest(void *user, uint32_t index) {
    Collector *collector = user;
    const TrpProxy *proxy = &collector->search->space->proxies.items[index];
    TrpGap gap;
    float distance = distance_to(collector, proxy, &gap);
    if (distance >= 0 && trp_is_nearer(proxy, distance, collector->nearest, collector->length)) {
        collector->nearest = proxy;
        collector->nearest_gap = gap;
        collector->length = distance;
    }
    return collector->length;
}

static float visit_each(void *user, uint32_t index) {
    Collector *collector = user;
    const TrpProxy *proxy = &collector->search->space->proxies.items[index];
    TrpGap gap;
    float distance = distance_to(collector, proxy, &gap);
    if (distance >= 0) {
        collector->visit(collector->user, proxy, &gap, distance);
    }
    return collector->length;
}

TRP_ALWAYS_INLINE void sweep_tree(Collector *collector, const TrpTree *tree,
                                  float (*visit)(void *user, uint32_t index)) {
    const TrpSearch *search = collector->search;
    if (trp_tree_is_on(tree, search->filter.channels)) {
        TrpBounds bounds = trp_solid_bounds(&search->geometry.solid);
        trp_tree_sweep(tree, &bounds, collector->direction, collector->length,
                       search->filter.channels, visit, collector);
    }
}

/* False if the way leads where the search's home cannot tell what is there. */
TRP_ALWAYS_INLINE bool sweep_neighbours(Collector *collector,
                                        float (*visit)(void *user, uint32_t index)) {
    const TrpSearch *search = collector->search;
    if (!search->home) {
        return false;
    }
    TrpVec3 motion = trp_vec3_scale(collector->direction, collector->length);
    TrpBounds bounds =
        trp_solid_swept_bounds(&search->geometry.solid, motion, collector->length * 1e-5f);
    if (!trp_search_is_at_home(search, &bounds)) {
        return false;
    }
    TRP_EACH_PAIR_END (end, search->space, search->home) {
        uint32_t index = trp_neighbour_at(search->space, end);
        if (trp_search_may_reach(search, index, collector->length)) {
            visit(collector, index);
        }
    }
    return true;
}

TRP_ALWAYS_INLINE void gather_along(Collector *collector, TrpVec3 direction, float length,
                                    float (*visit)(void *user, uint32_t index)) {
    /* No two valid solids are further apart than this. */
    const float furthest = 16 * TRP_MAX_COORDINATE;
    const TrpSearch *search = collector->search;
    collector->direction = trp_vec3_normalize(direction);
    collector->length = trp_vec3_length(direction) > 0 ? trp_minf(length, furthest) : 0;
    if (search->nearby) {
        for (uint32_t i = 0; i < search->nearby->shape_count; i++) {
            collector->stand_in = &search->nearby->shapes[i].geometry;
            visit(collector, search->nearby->shapes[i].index);
        }
        collector->stand_in = NULL;
    } else {
        sweep_tree(collector, &search->space->vast, visit);
    }
    if (!sweep_neighbours(collector, visit)) {
        sweep_tree(collector, &search->space->tree, visit);
    }
}

TrpHit trp_search_sweep(const TrpSearch *search, TrpVec3 direction, float length) {
    if (search->nearby && !search->nearby->shape_count &&
        !trp_tree_is_on(&search->space->tree, search->filter.channels)) {
        return (TrpHit){0};
    }
    Collector collector = {.search = search};
    gather_along(&collector, direction, length, keep_nearest);
    return collector.nearest
               ? hit_on_way(search, collector.nearest, collector.nearest_gap, collector.length)
               : (TrpHit){0};
}

void trp_search_each(const TrpSearch *search, TrpVec3 direction, float length,
                     TrpShapeVisitor *visit, void *user) {
    gather_along(&(Collector){.search = search, .visit = visit, .user = user}, direction, length,
                 visit_each);
}

TrpRay trp_ray_between(TrpVec3 from, TrpVec3 to) {
    TrpVec3 direction = trp_vec3_subtract(to, from);
    return (TrpRay){from, direction, trp_vec3_length(direction)};
}

TrpHit trp_cast_ray_(TrpWorld *world, TrpRay ray, const TrpFilter *filter) {
    if (!trp_check_given(NULL, world)) {
        return (TrpHit){0};
    }
    TrpSearch search = {.world = world, .geometry.solid = trp_solid_sphere(ray.origin, 0)};
    return trp_search_start(&search, filter, ray.direction, ray.length)
               ? trp_search_sweep(&search, ray.direction, ray.length)
               : (TrpHit){0};
}

static void keep_hit(void *user, const TrpProxy *proxy, const TrpGap *gap, float distance) {
    Collector *collector = user;
    keep(collector,
         (Found){seniority_of(proxy), hit_on_way(collector->search, proxy, *gap, distance)});
}

size_t trp_cast_ray_all_(TrpWorld *world, TrpRay ray, const TrpFilter *filter, TrpHit *hits,
                         size_t capacity) {
    if (!trp_check_given(NULL, world) || !trp_check_items(trp_world_log(world), hits, capacity)) {
        return 0;
    }
    TrpSearch search = {.world = world, .geometry.solid = trp_solid_sphere(ray.origin, 0)};
    if (!trp_search_start(&search, filter, ray.direction, ray.length)) {
        return 0;
    }
    Collector collector = {.search = &search};
    trp_search_each(&search, ray.direction, ray.length, keep_hit, &collector);
    const Found *found = sort_kept(&collector);
    size_t count = collector.all.count;
    for (size_t i = 0; i < count && i < capacity; i++) {
        hits[i] = found[i].hit;
    }
    trp_work_list_free(world, &collector.all);
    return count;
}

/* ---- Volumes ---- */

static void keep_if_touching(void *user, uint32_t index) {
    Collector *collector = user;
    const TrpSearch *search = collector->search;
    const TrpProxy *proxy = &search->space->proxies.items[index];
    if (trp_search_accepts(search, proxy) &&
        trp_geometries_touch(&search->geometry, &proxy->geometry)) {
        keep(collector, (Found){trp_seniority(search->world, &proxy->actor->super),
                                {.actor = trp_ref(TrpActor, proxy->actor)}});
    }
}

static size_t actors_in(TrpWorld *world, TrpSolid solid, const TrpFilter *filter,
                        TrpActorRef *actors, size_t capacity) {
    TrpSearch search = {.world = world, .geometry.solid = solid};
    if (!trp_search_start(&search, filter, trp_vec3(0, 0, 0), 0)) {
        return 0;
    }
    Collector collector = {.search = &search};
    TrpBounds bounds = trp_solid_bounds(&solid);
    trp_space_query(search.space, &bounds, search.filter.channels, keep_if_touching, &collector);
    size_t count = 0;
    const Found *found = sort_kept(&collector);
    for (size_t i = 0; i < collector.all.count; i++) {
        TrpActorRef actor = found[i].hit.actor;
        if ((!i || !trp_ref_equal(actor, found[i - 1].hit.actor)) && count++ < capacity) {
            actors[count - 1] = actor;
        }
    }
    trp_work_list_free(world, &collector.all);
    return count;
}

size_t trp_actors_in_sphere_(TrpWorld *world, TrpVec3 centre, float radius, const TrpFilter *filter,
                             TrpActorRef *actors, size_t capacity) {
    if (!trp_check_given(NULL, world) || !trp_check_items(trp_world_log(world), actors, capacity)) {
        return 0;
    }
    return actors_in(world, trp_solid_sphere(centre, radius), filter, actors, capacity);
}

size_t trp_actors_in_capsule_(TrpWorld *world, TrpVec3 from, TrpVec3 to, float radius,
                              const TrpFilter *filter, TrpActorRef *actors, size_t capacity) {
    if (!trp_check_given(NULL, world) || !trp_check_items(trp_world_log(world), actors, capacity)) {
        return 0;
    }
    TrpVec3 reach = trp_vec3_scale(trp_vec3_subtract(to, from), 0.5f);
    TrpSolid capsule = trp_solid_capsule(trp_vec3_add(from, reach), reach, radius);
    return actors_in(world, capsule, filter, actors, capacity);
}

size_t trp_actors_in_box_(TrpWorld *world, TrpVec3 centre, TrpQuat rotation, TrpVec3 half_extents,
                          const TrpFilter *filter, TrpActorRef *actors, size_t capacity) {
    if (!trp_check_given(NULL, world) || !trp_check_items(trp_world_log(world), actors, capacity)) {
        return 0;
    }
    TrpMatrix place = trp_matrix_compose(centre, rotation, trp_vec3(1, 1, 1));
    return actors_in(world, trp_solid_box(&place, half_extents), filter, actors, capacity);
}
