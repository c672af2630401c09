/* Moving a shape among others. */
#include "collision/query.h"

enum { MOST_PUSHES = 8, MOST_WALLS = 4 };

static bool start(TrpSearch *search, const TrpShape *shape, TrpVec3 motion,
                  const TrpFilter *filter) {
    *search = (TrpSearch){.world = trp_live_world(shape), .mover = trp_parent(shape)};
    if (!search->world) {
        return false;
    }
    search->solid = trp_shape_solid(shape, search->mover);
    if (!trp_solid_is_sound(&search->solid)) {
        return false; /* the space warns of that, once */
    }
    bool started = trp_search_start(search, filter, motion, 0);
    search->filter.channels &= ~shape->ignores;
    return started;
}

TrpHit trp_sweep_(const TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    TrpSearch search;
    return start(&search, shape, motion, filter)
               ? trp_search_sweep(&search, motion, trp_vec3_length(motion))
               : (TrpHit){0};
}

typedef struct Slide {
    TrpSearch search;
    bool level;
    float skin; /* the gap that it keeps: too small to see, and too large for rounding to close */
    const TrpProxy *deepest;
    TrpGap deepest_gap;
    TrpHit first_hit;
} Slide;

static void move(Slide *slide, TrpVec3 direction, float distance) {
    TrpVec3 *centre = &slide->search.solid.centre;
    *centre = trp_vec3_add(*centre, trp_vec3_scale(direction, distance));
}

/* The part of a vector that the shape is free to follow. */
static TrpVec3 free_part(const Slide *slide, TrpVec3 vector) {
    return trp_vec3(vector.x, slide->level ? 0 : vector.y, vector.z);
}

static void keep_deepest(void *user, uint32_t index) {
    Slide *slide = user;
    const TrpProxy *proxy = &slide->search.space->proxies.items[index];
    if (!trp_search_accepts(&slide->search, proxy)) {
        return;
    }
    TrpGap gap = trp_solids_gap(&slide->search.solid, &proxy->solid);
    bool is_floor = trp_vec3_length(free_part(slide, gap.normal)) < 0.1f;
    if (gap.width < slide->skin / 2 && !is_floor &&
        trp_is_nearer(proxy, (float)gap.width, slide->deepest, (float)slide->deepest_gap.width)) {
        slide->deepest = proxy;
        slide->deepest_gap = gap;
    }
}

static void push_out(Slide *slide) {
    for (int push = 0; push < MOST_PUSHES; push++) {
        TrpSolid padded = slide->search.solid;
        padded.radius += slide->skin;
        TrpBounds bounds = trp_solid_bounds(&padded);
        slide->deepest = NULL;
        trp_tree_query(&slide->search.space->tree, &bounds, slide->search.filter.channels,
                       keep_deepest, slide);
        if (!slide->deepest) {
            return;
        }
        const TrpGap *gap = &slide->deepest_gap;
        TrpVec3 out = free_part(slide, gap->normal);
        move(slide, out, (slide->skin - (float)gap->width) / trp_vec3_dot(out, out));
        if (!slide->first_hit.found && gap->width <= 0) {
            slide->first_hit = trp_hit_on(slide->deepest, gap, 0);
        }
    }
}

static TrpVec3 along_wall(TrpVec3 motion, TrpVec3 normal) {
    return trp_vec3_subtract(motion, trp_vec3_scale(normal, trp_vec3_dot(motion, normal)));
}

static void glide(Slide *slide, TrpVec3 wanted) {
    TrpVec3 motion = wanted, last_wall = {0};
    for (int walls = 0; walls < MOST_WALLS && trp_vec3_dot(motion, wanted) > 0; walls++) {
        TrpVec3 direction = trp_vec3_normalize(motion);
        float length = trp_vec3_length(motion);
        /* It looks a skin further, so that it does not end up closer than that. */
        TrpHit hit = trp_search_sweep(&slide->search, direction, length + slide->skin);
        float closing = -trp_vec3_dot(direction, hit.normal);
        float clear = closing > 0 ? hit.distance - slide->skin / closing : hit.distance;
        float gone = hit.found ? trp_lesser(trp_greater(clear, 0), length) : length;
        move(slide, direction, gone);
        if (!hit.found) {
            return;
        }
        slide->first_hit = slide->first_hit.found ? slide->first_hit : hit;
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

static TrpHit slide_shape(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter, bool level) {
    Slide slide = {.level = level};
    motion = free_part(&slide, motion);
    if (!start(&slide.search, shape, motion, filter)) {
        return slide.first_hit;
    }
    const TrpSolid *solid = &slide.search.solid;
    TrpVec3 from = solid->centre;
    float size = solid->radius + solid->half[0] + solid->half[1] + solid->half[2];
    slide.skin = size * 1e-3f + trp_vec3_length(from) * 5e-7f + 1e-6f;
    slide.search.sliding = true;
    push_out(&slide);
    glide(&slide, motion);
    TrpVec3 moved = trp_vec3_subtract(solid->centre, from);
    if (trp_vec3_dot(moved, moved) > 0) {
        TrpActor *actor = trp_parent(shape);
        trp_set_world_position(actor, trp_vec3_add(trp_world_position(actor), moved));
    }
    return slide.first_hit;
}

TrpHit trp_slide_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    return slide_shape(shape, motion, filter, false);
}

TrpHit trp_slide_level_(TrpShape *shape, TrpVec3 motion, const TrpFilter *filter) {
    return slide_shape(shape, motion, filter, true);
}
