/* A world's shapes: where each is, and which are near one another. Nothing here needs saving, since
 * it all follows from the shapes and their actors. */
#ifndef TRP_COLLISION_SPACE_H
#define TRP_COLLISION_SPACE_H

#include "collision/geometry.h"
#include "collision/tree.h"
#include "overlap/overlap.h"
#include "overlap/pairs.h"

#include <troupe/collision.h>

/* A convex shape touches no vast one while its centre is less than `radius` from `centre`. So in
 * the open, most slides and contact tests need no search of a tile layer. It saves only work: no
 * result depends on it. */
typedef struct TrpClearance {
    TrpVec3 centre;
    float radius;
    uint32_t
        vast_changes; /* the space's count when it was measured; it holds only until the next */
} TrpClearance;

/* The broad phase's record of one shape. */
typedef struct TrpProxy {
    TrpActor *actor;
    uint32_t channels, ignores, overlaps;
    uint32_t first_end; /* the head of its list of pairs; in an unused proxy, the next unused */
    uint32_t next_of_actor;
    bool stale, moved,
        unpaired;      /* whether it is in those lists, where it stays if its shape ends */
    bool needs_pairs;  /* its neighbours may have changed, so its pairs must be found again */
    bool is_neighbour; /* of the proxy whose pairs are being found */
    bool warned;
    bool is_in_the_open; /* its last slide had no part of a vast shape within reach */
    TrpGeometry geometry;
    TrpBounds loose;       /* its bounds in the tree, enlarged so that small moves stay inside */
    float travelled;       /* by slides, in the frame `travel_frame` */
    uint32_t travel_frame; /* its low bits */
    TrpShape *shape;       /* NULL in an unused proxy */
    TrpClearance clearance;
    uint32_t actor_slot, previous_of_actor;
} TrpProxy;

typedef struct TrpSpace {
    TRP_ARRAY(TrpProxy) proxies; /* the first is never used */
    uint32_t first_unused;
    TrpTree tree, vast; /* a shape of a vast kind is in the second */
    uint32_t vast_changes;
    TRP_ARRAY(uint32_t) by_actor; /* by its slot number: the first of its proxies, or 0 */
    uint32_t ignorers[32]; /* by channel: the channels of every shape that has ever ignored it */
    /* Proxies that could overlap and whose loose bounds meet, with one contact if they touch. */
    TrpPairs pairs;
    /* The proxies whose solids are out of date, those whose contacts are, and those whose
     * neighbours may be. Each list has capacity for every proxy, so adding to it cannot fail. */
    TRP_ARRAY(uint32_t) stale;
    TRP_ARRAY(uint32_t) moved;
    TRP_ARRAY(uint32_t) unpaired;
    struct TrpHitDelivery *delivering; /* the innermost hit whose hooks are running */
    bool complete;                     /* every registered shape has a proxy */
    TRP_ARRAY(TrpActorRef) found;      /* the last array that was lent to a graph */
} TrpSpace;

/* Whether each is on a channel that the other does not ignore. */
TRP_INLINE bool trp_may_overlap(const TrpProxy *a, const TrpProxy *b) {
    return a->actor != b->actor && (a->channels & ~b->ignores) && (b->channels & ~a->ignores);
}

/* Whether it is known that the shape can move that far, any way, and touch no vast shape. */
TRP_INLINE bool trp_is_clear(const TrpSpace *space, const TrpProxy *proxy, float reach) {
    const TrpClearance *clearance = &proxy->clearance;
    float room = clearance->radius - reach;
    TrpVec3 gone = trp_vec3_subtract(proxy->geometry.solid.centre, clearance->centre);
    return room > 0 && clearance->vast_changes == space->vast_changes &&
           trp_vec3_dot(gone, gone) < room * room;
}

/* Whether the shape counts: it is active and valid. */
TRP_INLINE bool trp_space_has(const TrpSpace *space, uint32_t index) {
    return trp_tree_has(&space->tree, index) || trp_tree_has(&space->vast, index);
}

TRP_INLINE void trp_space_query(const TrpSpace *space, const TrpBounds *bounds, uint32_t channels,
                                void (*visit)(void *user, uint32_t index), void *user) {
    trp_tree_query(&space->tree, bounds, channels, visit, user);
    if (space->vast.root) {
        trp_tree_query(&space->vast, bounds, channels, visit, user);
    }
}

/* The space, with every solid up to date. NULL, with an error, if memory runs out; and in a
 * parallel tick, if there has never been a shape. */
TrpSpace *trp_space_current(TrpWorld *world);

/* Before a convex shape of the ordinary tree moves that way, keeping `skin` from all else: loosens
 * its bounds if need be, and brings its neighbours up to date. Gives its proxy, or NULL if its
 * neighbours cannot be relied on. */
const TrpProxy *trp_space_prepare_move(TrpWorld *world, TrpSpace *space, uint32_t index,
                                       TrpVec3 motion, float skin);

/* A shape's on_register, on_change and on_unregister. */
void trp_space_add(TrpShape *shape);
void trp_space_update(TrpShape *shape);
void trp_space_remove(TrpShape *shape);

extern const TrpSystem trp_collision_system;

/* False for what is no shape and, with an error, in a parallel tick. (shapes.c) */
bool trp_may_change_shape(const TrpShape *shape);

/* NULL unless it is a box, a polygon or a polyline. (outline_shapes.c) */
TrpOutlinePoints *trp_points_of(const TrpShape *shape);

/* A live shape's geometry as it is now, whether or not the space has it. It must not be moved in
 * memory. (mover.c) */
typedef struct TrpMover {
    TrpGeometry geometry;
    TrpCompound compound;
    const TrpAllocator *allocator; /* of the compound's data, if it has its own */
} TrpMover;

/* False if the shape is invalid or, with an error, if memory runs out. Close it either way. */
bool trp_mover_open(TrpMover *mover, const TrpShape *shape, const TrpMatrix *place);

TRP_INLINE void trp_mover_close(TrpMover *mover) {
    if (mover->allocator) {
        trp_compound_free(&mover->compound, mover->allocator);
    }
}

#endif
