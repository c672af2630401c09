/* Local transforms, and world transforms that are worked out when they are asked for. */
#include "world/parallel.h"

#include <string.h>

void trp_notify_watchers(TrpWorld *world, TrpActor *actor) {
    for (int i = 0; actor && (actor->flags_ & TRP_WATCHED) && i < TRP_SYSTEM_COUNT; i++) {
        if (world->systems[i].on_watched) {
            world->systems[i].on_watched(world, actor);
        }
    }
}

/* Nothing below an actor with no cached transform has one, so the walk stops there. */
void trp_actor_moved(TrpActor *actor) {
    TrpWorld *world = actor->super.kind_->world;
    for (TrpActor *each = actor; each;) {
        if (each->flags_ & TRP_TRANSFORM_CACHED) {
            each->flags_ &= (uint16_t)~TRP_TRANSFORM_CACHED;
            trp_notify_watchers(world, each);
            each = trp_next_actor(world, actor, each);
        } else {
            each = trp_actor_after(world, actor, each);
        }
    }
}

/* False if the actor is gone, or if a parallel tick has to queue the change. So all of a class's
 * ticks see the same transforms, whichever of them ran first. */
TRP_INLINE bool changes_now(TrpActor *actor, TrpChange *change, const void *value, size_t size) {
    if (!trp_class_of(TrpActor, actor).cls) {
        return false;
    }
    const TrpWorld *world = actor->super.kind_->world;
    if (!trp_in_parallel(world)) {
        return true;
    }
    void *queued = trp_queue(world, change, &actor->super, size);
    if (queued) {
        memcpy(queued, value, size);
    }
    return false;
}

static void set_queued_position(TrpWorld *world, TrpObject *actor, void *position) {
    (void)world;
    trp_set_position((TrpActor *)actor, *(TrpVec3 *)position);
}

void trp_set_position_(TrpActor *actor, TrpVec3 position) {
    if (changes_now(actor, set_queued_position, &position, sizeof position)) {
        actor->position_ = position;
        trp_actor_moved(actor);
    }
}

static void set_queued_rotation(TrpWorld *world, TrpObject *actor, void *rotation) {
    (void)world;
    trp_set_rotation((TrpActor *)actor, *(TrpQuat *)rotation);
}

void trp_set_rotation_(TrpActor *actor, TrpQuat rotation) {
    if (changes_now(actor, set_queued_rotation, &rotation, sizeof rotation)) {
        actor->rotation_ = rotation;
        trp_actor_moved(actor);
    }
}

static void set_queued_scale(TrpWorld *world, TrpObject *actor, void *scale) {
    (void)world;
    trp_set_scale((TrpActor *)actor, *(TrpVec3 *)scale);
}

void trp_set_scale_(TrpActor *actor, TrpVec3 scale) {
    if (changes_now(actor, set_queued_scale, &scale, sizeof scale)) {
        actor->scale_ = scale;
        trp_actor_moved(actor);
    }
}

static TrpMatrix local_transform(const TrpActor *actor) {
    return trp_matrix_compose(actor->position_, actor->rotation_, actor->scale_);
}

static TrpMatrix cached(const TrpWorld *world, const TrpActor *actor) {
    uint32_t place = trp_place_of(&actor->super);
    return trp_block_at(world, place)->transforms[place % TRP_BLOCK_SLOTS];
}

/* Without the memory for it, or in a parallel tick, it is simply worked out again next time. */
static void try_to_cache(TrpWorld *world, TrpActor *actor, const TrpActor *parent,
                         const TrpMatrix *matrix) {
    if (trp_in_parallel(world)) {
        return;
    }
    uint32_t place = trp_place_of(&actor->super);
    TrpBlock *block = trp_block_at(world, place);
    if (!block->transforms) {
        block->transforms =
            trp_heap_take(&world->heap, block->slots * sizeof *matrix, _Alignof(TrpMatrix));
    }
    if (block->transforms && (!parent || (parent->flags_ & TRP_TRANSFORM_CACHED))) {
        block->transforms[place % TRP_BLOCK_SLOTS] = *matrix;
        actor->flags_ |= TRP_TRANSFORM_CACHED;
    }
}

TrpMatrix trp_world_transform_(const TrpActor *actor) {
    TrpWorld *world = trp_live_world(actor);
    if (!world) {
        return local_transform(trp_readable_(actor));
    }
    if (actor->flags_ & TRP_TRANSFORM_CACHED) {
        return cached(world, actor);
    }
    /* Each round climbs to what is known, remembering the last few steps, and comes down those. */
    enum { REMEMBERED = 64 };
    TrpActor *path[REMEMBERED];
    const TrpActor *known = NULL;
    TrpMatrix matrix = {0};
    while (known != actor) {
        uint32_t steps = 0;
        TrpActor *above = (TrpActor *)actor;
        for (; above && above != known && !(above->flags_ & TRP_TRANSFORM_CACHED);
             above = trp_parent(above)) {
            path[steps++ % REMEMBERED] = above;
        }
        if (above != known) {
            matrix = cached(world, above);
        }
        known = above;
        for (uint32_t last = steps > REMEMBERED ? steps - REMEMBERED : 0; steps > last;) {
            TrpActor *next = path[--steps % REMEMBERED];
            TrpMatrix local = local_transform(next);
            matrix = known ? trp_matrix_multiply(&matrix, &local) : local;
            try_to_cache(world, next, known, &matrix);
            known = next;
        }
    }
    return matrix;
}

static void set_queued_world_position(TrpWorld *world, TrpObject *actor, void *position) {
    (void)world;
    trp_set_world_position((TrpActor *)actor, *(TrpVec3 *)position);
}

void trp_set_world_position_(TrpActor *actor, TrpVec3 position) {
    if (!changes_now(actor, set_queued_world_position, &position, sizeof position)) {
        return;
    }
    const TrpActor *parent = trp_parent(actor);
    if (parent) {
        TrpMatrix above = trp_world_transform(parent), inverse;
        if (!trp_matrix_invert(&above, &inverse)) {
            return;
        }
        position = trp_matrix_point(&inverse, position);
    }
    trp_set_position(actor, position);
}
