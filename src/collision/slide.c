/* Moving a shape among others. */
#include "collision/move.h"
#include "collision/nearby.h"

enum { MOST_PUSHES = 8 };

/* Close the mover afterwards, whatever this gives. */
static bool start(TrpSearch *search, TrpMover *mover, const TrpShape *shape, TrpVec3 motion,
                  const TrpFilter *filter) {
    mover->allocator = NULL;
    search->world = trp_live_world(shape);
    search->space = search->world ? trp_space_current(search->world) : NULL;
    if (!search->space) {
        return false;
    }
    search->mover = trp_parent(shape);
    search->mover_channels = shape->channels;
    search->sliding = false;
    search->nearby = NULL;
    search->home = NULL;
    search->fellow_size = 0;
    if (trp_space_has(search->space, shape->proxy_) && trp_is_active(shape)) {
        const TrpProxy *proxy = &search->space->proxies.items[shape->proxy_];
        search->geometry = trp_geometry_copy(&proxy->geometry, &mover->compound);
    } else {
        TrpMatrix place = trp_shape_place(shape, search->mover);
        if (!trp_mover_open(mover, shape, &place)) {
            return false; /* if it is not valid, the space has warned of that */
        }
        search->geometry = mover->geometry;
    }
    if (!trp_search_start(search, filter, motion, 0)) {
        return false;
    }
    search->filter.channels &= ~(shape->ignores | shape->overlaps);
    return true;
}

TrpHit trp_sweep_(const TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    TrpSearch search;
    TrpMover mover;
    TrpHit hit = start(&search, &mover, shape, motion, filter)
                     ? trp_search_sweep(&search, motion, trp_vec3_length(motion))
                     : (TrpHit){0};
    trp_mover_close(&mover);
    return hit;
}

typedef struct Slide {
    TrpSearch search;
    bool level, is_wedged, is_open;
    float skin; /* the gap that it keeps: too small to see, and too large for rounding to close */
    const TrpProxy *deepest;
    TrpGap deepest_gap;
    TrpMove move;
} Slide;

static TrpVec3 advance(Slide *slide, TrpVec3 direction, float distance) {
    TrpVec3 step = trp_vec3_scale(direction, distance);
    trp_geometry_move(&slide->search.geometry, step);
    return step;
}

static void note_hit(Slide *slide, TrpHit hit) {
    TrpMove *move = &slide->move;
    for (uint32_t i = 0; i < move->hit_count; i++) {
        if (trp_ref_equal(move->hits[i].shape, hit.shape)) {
            return;
        }
    }
    move->hits[move->hit_count++] = hit;
}

/* The vector, without its vertical part if the slide is level. */
static TrpVec3 free_part(const Slide *slide, TrpVec3 vector) {
    return trp_vec3(vector.x, slide->level ? 0 : vector.y, vector.z);
}

static void keep_if_deepest(Slide *slide, const TrpProxy *proxy, TrpGap gap) {
    if (gap.width < slide->skin / 2 &&
        trp_vec3_length(free_part(slide, gap.normal)) >= 0.1f && /* or else it is a floor */
        trp_is_nearer(proxy, (float)gap.width, slide->deepest, (float)slide->deepest_gap.width)) {
        slide->deepest = proxy;
        slide->deepest_gap = gap;
    }
}

static void keep_deepest(void *user, uint32_t index) {
    Slide *slide = user;
    const TrpProxy *proxy = &slide->search.space->proxies.items[index];
    if (trp_search_accepts(&slide->search, proxy)) {
        TrpEscapeOptions options = {slide->skin / 2, slide->level, slide->is_wedged};
        keep_if_deepest(slide, proxy,
                        trp_geometries_gap(&slide->search.geometry, &proxy->geometry, options));
    }
}

static void find_deepest(Slide *slide) {
    const TrpSearch *search = &slide->search;
    const TrpNearby *nearby = search->nearby;
    slide->deepest = NULL;
    for (uint32_t i = 0; nearby && i < nearby->shape_count; i++) {
        const TrpNearbyShape *shape = &nearby->shapes[i];
        TrpGap gap = trp_compounds_nearest(&search->geometry, &shape->geometry, slide->skin / 2);
        /* The way out of an overlap may lead past the nearby parts, so it takes the whole shape. */
        if (gap.width < 0) {
            keep_deepest(slide, shape->index);
        } else {
            keep_if_deepest(slide, &search->space->proxies.items[shape->index], gap);
        }
    }
    TrpBounds bounds = trp_solid_swept_bounds(&search->geometry.solid, (TrpVec3){0}, slide->skin);
    if (!nearby && search->space->vast.root) {
        trp_tree_query(&search->space->vast, &bounds, search->filter.channels, keep_deepest, slide);
    }
    if (trp_search_is_at_home(search, &bounds)) {
        TRP_EACH_PAIR_END (end, search->space, search->home) {
            uint32_t index = trp_neighbour_at(search->space, end);
            if (trp_search_may_reach(search, index, slide->skin)) {
                keep_deepest(slide, index);
            }
        }
    } else if (trp_tree_is_on(&search->space->tree, search->filter.channels)) {
        trp_tree_query(&search->space->tree, &bounds, search->filter.channels, keep_deepest, slide);
    }
}

typedef struct Barrier {
    const TrpProxy *left; /* what the push leads out of */
    float distance;
} Barrier;

static void keep_barrier(void *user, const TrpProxy *proxy, const TrpGap *gap, float distance) {
    Barrier *barrier = user;
    (void)gap;
    if (distance > 0) { /* from a corner of a tile layer, the only way out may be through it */
        barrier->distance = trp_minf(barrier->distance, proxy == barrier->left ? 0 : distance);
    }
}

/* The share of a push that keeps the mover's centre out of walls. Once it was inside one,
 * the next push might lead out on the far side. A short push cannot take it that far, since what it
 * leaves is the deepest. */
static float share_of_push(const Slide *slide, TrpVec3 push) {
    const TrpSolid *solid = &slide->search.geometry.solid;
    float length = trp_vec3_length(push);
    float thickness =
        solid->radius + trp_minf(trp_minf(solid->half[0], solid->half[1]), solid->half[2]);
    if (slide->search.geometry.compound || length < thickness / 3) {
        return 1;
    }
    TrpSearch centre = slide->search;
    centre.geometry.solid = trp_solid_sphere(solid->centre, 0);
    centre.nearby = NULL;
    centre.sliding = false;
    centre.fellow_size = 2 * trp_solid_size(solid); /* or a pile would take long to come apart */
    Barrier barrier = {slide->deepest, INFINITY};
    trp_search_each(&centre, push, length + slide->skin, keep_barrier, &barrier);
    return trp_minf(trp_maxf(barrier.distance - slide->skin, 0) / length, 1);
}

static void push_out(Slide *slide) {
    for (int push = 0; !slide->is_open && push < MOST_PUSHES; push++) {
        slide->is_wedged = push >= MOST_PUSHES / 2;
        find_deepest(slide);
        if (!slide->deepest) {
            return;
        }
        const TrpGap *gap = &slide->deepest_gap;
        TrpVec3 out = free_part(slide, gap->normal);
        float times = (slide->skin - (float)gap->width) / trp_vec3_dot(out, out);
        TrpVec3 step =
            advance(slide, out, times * share_of_push(slide, trp_vec3_scale(out, times)));
        slide->move.push = trp_vec3_add(slide->move.push, step);
        if (trp_vec3_length(slide->move.push) > 2 * slide->skin) {
            slide->search.nearby = NULL; /* other parts are within reach now */
        }
        if (!slide->move.hit_count && gap->width <= 0) {
            note_hit(slide, trp_hit_on(slide->deepest, gap, 0));
        }
    }
}

static TrpVec3 along_wall(TrpVec3 motion, TrpVec3 normal) {
    return trp_vec3_subtract(motion, trp_vec3_scale(normal, trp_vec3_dot(motion, normal)));
}

static void sweep_and_slide(Slide *slide, TrpVec3 wanted, int most_walls) {
    TrpVec3 motion = wanted, last_wall = {0};
    for (int walls = 0; walls < most_walls && trp_vec3_dot(motion, wanted) > 0; walls++) {
        TrpVec3 direction = trp_vec3_normalize(motion);
        float length = trp_vec3_length(motion);
        /* Sweep one skin further, so that the move never ends closer to a wall than that. */
        TrpHit hit = slide->is_open
                         ? (TrpHit){0}
                         : trp_search_sweep(&slide->search, direction, length + slide->skin);
        float closing = -trp_vec3_dot(direction, hit.normal);
        float clear = closing > 0 ? hit.distance - slide->skin / closing : hit.distance;
        float gone = hit.found ? trp_minf(trp_maxf(clear, 0), length) : length;
        TrpMove *move = &slide->move;
        move->legs[move->leg_count++] = advance(slide, direction, gone);
        move->length += gone;
        if (!hit.found) {
            return;
        }
        note_hit(slide, hit);
        TrpVec3 wall = trp_vec3_normalize(free_part(slide, hit.normal));
        TrpVec3 rest = trp_vec3_scale(direction, length - gone);
        motion = along_wall(rest, wall);
        /* Between two walls, the only way on is along the crease where they meet. */
        if (trp_vec3_dot(motion, last_wall) < -1e-4f * length) {
            TrpVec3 crease = trp_vec3_normalize(trp_vec3_cross(wall, last_wall));
            motion = trp_vec3_scale(crease, trp_vec3_dot(rest, crease));
        }
        last_wall = wall;
    }
}

/* NULL if the search is not with the solid of the shape's proxy, or if other threads may read that.
 */
static TrpProxy *writable_proxy(const TrpSearch *search, const TrpShape *shape) {
    return !trp_in_parallel(search->world) && trp_space_has(search->space, shape->proxy_) &&
                   trp_is_active(shape)
               ? &search->space->proxies.items[shape->proxy_]
               : NULL;
}

static const TrpProxy *find_home(const TrpSearch *search, const TrpShape *shape, TrpVec3 motion,
                                 float skin) {
    TrpSpace *space = search->space;
    return !search->geometry.compound && trp_tree_has(&space->tree, shape->proxy_) &&
                   trp_tree_is_on(&space->tree, search->filter.channels) &&
                   trp_neighbours_cover(space, &space->proxies.items[shape->proxy_],
                                        search->filter.channels)
               ? trp_space_prepare_move(search->world, space, shape->proxy_, motion, 2 * skin)
               : NULL;
}

/* Whether it is sure that the whole motion meets nothing, as in most frames of most movers. */
static bool is_way_open(const Slide *slide, TrpVec3 motion) {
    const TrpSearch *search = &slide->search;
    if (!search->home ||
        (search->space->vast.root && (!search->nearby || search->nearby->shape_count))) {
        return false;
    }
    TrpBounds bounds = trp_solid_swept_bounds(&search->geometry.solid, motion, 2 * slide->skin);
    if (!trp_search_is_at_home(search, &bounds)) {
        return false;
    }
    float reach = trp_vec3_length(motion) + 2 * slide->skin;
    TRP_EACH_PAIR_END (end, search->space, search->home) {
        if (trp_search_may_reach(search, trp_neighbour_at(search->space, end), reach)) {
            return false;
        }
    }
    return true;
}

static TrpHit slide_shape(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter, bool level,
                          int most_walls) {
    Slide slide;
    TrpMover mover;
    slide.level = level;
    motion = free_part(&slide, motion);
    if (!start(&slide.search, &mover, shape, motion, filter)) {
        trp_mover_close(&mover);
        return (TrpHit){0};
    }
    const TrpSolid *solid = &slide.search.geometry.solid;
    TrpVec3 from = solid->centre;
    TrpMove *move = &slide.move;
    move->push = trp_vec3(0, 0, 0);
    move->length = 0;
    move->radius = slide.search.geometry.compound ? 0 : solid->radius;
    move->leg_count = move->hit_count = 0;
    slide.deepest_gap.width = 0;
    slide.skin = trp_solid_size(solid) * 1e-3f + trp_vec3_length(from) * 5e-7f + 1e-6f;
    slide.search.sliding = true;
    slide.search.home = find_home(&slide.search, shape, motion, slide.skin);
    TrpNearby nearby;
    TrpProxy *proxy = NULL;
    if (slide.search.space->vast.root && !slide.search.geometry.compound) {
        proxy = writable_proxy(&slide.search, shape);
        float reach = trp_vec3_length(motion) + 4 * slide.skin;
        slide.search.nearby =
            trp_nearby_find(&nearby, &slide.search, proxy, reach) ? &nearby : NULL;
    }
    slide.is_open = is_way_open(&slide, motion);
    push_out(&slide);
    sweep_and_slide(&slide, motion, most_walls);
    if (proxy && slide.search.nearby) {
        trp_nearby_note_clearance(&nearby, &slide.search, proxy);
    }
    trp_mover_close(&mover);
    TrpVec3 moved = trp_vec3_subtract(solid->centre, from);
    move->has_moved = trp_vec3_dot(moved, moved) > 0;
    move->position = trp_vec3_add(trp_world_position(slide.search.mover), moved);
    trp_move_make(slide.search.space, shape, move);
    return move->hit_count ? move->hits[0] : (TrpHit){0};
}

TrpHit trp_sweep_move_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    return slide_shape(shape, motion, filter, false, 1);
}

TrpHit trp_slide_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    return slide_shape(shape, motion, filter, false, TRP_MOST_WALLS);
}

TrpHit trp_slide_level_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    return slide_shape(shape, motion, filter, true, TRP_MOST_WALLS);
}
