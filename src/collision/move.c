#include "collision/move.h"

#include "collision/query.h"

/* ---- What it crosses ---- */

typedef struct Crossing {
    const TrpProxy *mover;
    TrpGeometry end;
    uint32_t frame;
    bool is_first_leg; /* of the frame */
} Crossing;

static float travelled_by(const TrpProxy *proxy, uint32_t frame) {
    return proxy->travel_frame == frame ? proxy->travelled : 0;
}

/* Shapes move one at a time, so one that follows another closely may enter the leader's old
 * position before the leader has left it. That does not count as crossing it. */
static void note_crossing(void *user, const TrpProxy *other, const TrpGap *gap, float distance) {
    const Crossing *crossing = user;
    (void)gap;
    bool is_following =
        distance == 0 && crossing->is_first_leg && travelled_by(other, crossing->frame) > 0;
    if (!is_following && trp_may_overlap(crossing->mover, other) &&
        !trp_geometries_touch(&crossing->end, &other->geometry)) {
        trp_overlap_cross(crossing->mover->actor, other->actor);
    }
}

static void search_path(TrpWorld *world, const TrpShape *shape, const TrpMove *move,
                        bool is_first_move) {
    TrpSpace *space = trp_space_current(world);
    if (!space || !trp_space_has(space, shape->proxy_)) {
        return;
    }
    const TrpProxy *proxy = &space->proxies.items[shape->proxy_];
    TrpCompound room, end_room;
    TrpSearch search = {.world = world,
                        .space = space,
                        .filter.channels = ~proxy->ignores,
                        .geometry = trp_geometry_copy(&proxy->geometry, &room),
                        .mover = proxy->actor,
                        .home = space->unpaired.count ? NULL : proxy};
    trp_geometry_move(&search.geometry, move->push);
    Crossing crossing = {proxy, trp_geometry_copy(&search.geometry, &end_room),
                         (uint32_t)trp_world_frame(world), is_first_move};
    for (uint32_t i = 0; i < move->leg_count; i++) {
        trp_geometry_move(&crossing.end, move->legs[i]);
    }
    for (uint32_t i = 0; i < move->leg_count; i++, crossing.is_first_leg = false) {
        trp_search_each(&search, move->legs[i], trp_vec3_length(move->legs[i]), note_crossing,
                        &crossing);
        trp_geometry_move(&search.geometry, move->legs[i]);
    }
}

/* A round shape that moves less than a quarter of its radius can only graze, by under a hundredth
 * of that radius, anything that it touches at neither end. So short steps skip the search. */
static void find_crossings(TrpWorld *world, TrpSpace *space, const TrpShape *shape,
                           const TrpMove *move) {
    TrpProxy *proxy = &space->proxies.items[shape->proxy_];
    uint32_t frame = (uint32_t)trp_world_frame(world);
    float before = travelled_by(proxy, frame);
    proxy->travel_frame = frame;
    proxy->travelled = before + move->length;
    if (proxy->travelled > move->radius / 4) {
        search_path(world, shape, move, before == 0);
    }
}

/* ---- What it hits ---- */

enum { MOST_NESTED_HITS = 32 };

typedef struct TrpHitDelivery {
    struct TrpHitDelivery *outer;
    const TrpShape *mover;
} TrpHitDelivery;

static void tell(TrpObject *listener, const TrpHit *hit) {
    const TrpClass *cls = trp_class_of_(listener);
    for (uint32_t i = 0; listener && cls && i < cls->hooks[TRP_HOOK_HIT].count &&
                         trp_is_active(listener) && (listener->state_ & TRP_BEGUN);
         i++) {
        const TrpCallable *hook = &cls->hooks[TRP_HOOK_HIT].items[i];
        TrpHit copy = *hit;
        hook->call(listener, &copy, hook);
    }
}

/* A level may be one actor with thousands of shapes, so its components are visited only if some
 * component class has a hit hook. */
static void tell_actor(const TrpWorld *world, TrpActor *actor, const TrpHit *hit) {
    tell(trp_up(TrpObject, actor), hit);
    if (!trp_registry(world)->components_hear_hits) {
        return;
    }
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        tell(component, hit);
    }
}

/* A hook that moves the same shape would otherwise call itself without end. */
static bool may_deliver(const TrpSpace *space, const TrpShape *mover) {
    uint32_t depth = 0;
    const TrpHitDelivery *outer = space->delivering;
    for (; outer && outer->mover != mover; outer = outer->outer) {
        depth++;
    }
    return !outer && depth < MOST_NESTED_HITS;
}

/* The shape that was hit is notified first, so it can still look at a bullet that destroys
 * itself. */
static void deliver_hits(TrpWorld *world, TrpSpace *space, TrpShape *shape, const TrpMove *move) {
    TrpHitDelivery delivery = {space->delivering, shape};
    TrpActorRef mover = trp_ref(TrpActor, trp_parent(shape));
    TrpShapeRef moving = trp_ref(TrpShape, shape);
    space->delivering = &delivery;
    trp_hooks_enter(world);
    for (const TrpHit *hit = move->hits;
         hit < move->hits + move->hit_count && trp_get(world, mover); hit++) {
        TrpHit mirrored = *hit;
        mirrored.actor = mover;
        mirrored.shape = moving;
        mirrored.normal = trp_vec3_subtract(trp_vec3(0, 0, 0), hit->normal);
        tell_actor(world, trp_get(world, hit->actor), &mirrored);
        tell_actor(world, trp_get(world, mover), hit);
    }
    trp_hooks_leave(world);
    space->delivering = delivery.outer;
}

/* ---- The move ---- */

static void make_queued(TrpWorld *world, TrpObject *shape, void *move) {
    TrpSpace *space = trp_system_find_(world, &trp_collision_system);
    if (trp_live_world(shape)) {
        trp_move_make(space, (TrpShape *)shape, move);
    }
}

void trp_move_make(TrpSpace *space, TrpShape *shape, const TrpMove *move) {
    TrpWorld *world = trp_world(shape);
    if (trp_in_parallel(world)) {
        trp_queue_copy(world, make_queued, trp_up(TrpObject, shape), move, sizeof *move);
        return;
    }
    if (move->length > 0 && shape->proxy_) {
        find_crossings(world, space, shape, move);
    }
    if (move->has_moved) {
        trp_set_world_position(trp_parent(shape), move->position);
    }
    if (move->hit_count && may_deliver(space, shape)) {
        deliver_hits(world, space, shape, move);
    }
}
