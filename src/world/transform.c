/* Local transforms, and world transforms that are worked out when they are asked for. */
#include "world/parallel.h"
#include "world/placing.h"

#include <string.h>

bool trp_next_move_is_heard(const TrpActor *actor) {
    return actor->flags_ & TRP_TRANSFORM_CACHED;
}

/* Nothing below an actor with no cached transform has one, so the walk stops there. */
static void forget_transforms(TrpActor *actor) {
    TrpWorld *world = actor->super.kind_->world;
    for (TrpActor *each = actor; each;) {
        if (each->flags_ & TRP_TRANSFORM_CACHED) {
            each->flags_ &= (uint16_t)~TRP_TRANSFORM_CACHED;
            trp_announce_move(world, each);
            each = trp_next_actor(world, actor, each);
        } else {
            each = trp_actor_after(world, actor, each);
        }
    }
}

TRP_ALWAYS_INLINE void note_move(TrpActor *actor, unsigned changes) {
    TrpWorld *world = actor->super.kind_->world;
    if (world) {
        trp_change_log_add(&world->change_log, trp_place_of(&actor->super), changes);
    }
    if (actor->flags_ & TRP_TRANSFORM_CACHED) {
        forget_transforms(actor);
    }
}

void trp_actor_moved(TrpActor *actor) {
    note_move(actor, TRP_LOGGED_POSITION | TRP_LOGGED_ROTATION | TRP_LOGGED_SCALE);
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
        note_move(actor, TRP_LOGGED_POSITION);
    }
}

static void set_queued_rotation(TrpWorld *world, TrpObject *actor, void *rotation) {
    (void)world;
    trp_set_rotation((TrpActor *)actor, *(TrpQuat *)rotation);
}

void trp_set_rotation_(TrpActor *actor, TrpQuat rotation) {
    if (changes_now(actor, set_queued_rotation, &rotation, sizeof rotation)) {
        actor->rotation_ = rotation;
        note_move(actor, TRP_LOGGED_ROTATION);
    }
}

static void set_queued_scale(TrpWorld *world, TrpObject *actor, void *scale) {
    (void)world;
    trp_set_scale((TrpActor *)actor, *(TrpVec3 *)scale);
}

void trp_set_scale_(TrpActor *actor, TrpVec3 scale) {
    if (changes_now(actor, set_queued_scale, &scale, sizeof scale)) {
        actor->scale_ = scale;
        note_move(actor, TRP_LOGGED_SCALE);
    }
}

static TrpMatrix *cached(const TrpWorld *world, const TrpActor *actor) {
    uint32_t place = trp_place_of(&actor->super);
    return &trp_block_at(world, place)->transforms[place % TRP_BLOCK_SLOTS];
}

/* As a scene and most groups do. */
TRP_ALWAYS_INLINE bool only_moves(const TrpMatrix *matrix) {
    static const TrpVec3 unturned[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return memcmp((const char *)matrix, (const char *)unturned, sizeof unturned) == 0;
}

/* The actor's world transform, given its parent's if it has one. */
TRP_ALWAYS_INLINE TrpMatrix placed_under(const TrpMatrix *above, const TrpActor *actor) {
    TrpMatrix local = trp_matrix_compose(actor->position_, actor->rotation_, actor->scale_);
    if (above && only_moves(above)) {
        local.origin = trp_vec3_add(local.origin, above->origin);
        return local;
    }
    return above ? trp_matrix_multiply(above, &local) : local;
}

/* Without the memory for it, or in a parallel tick, it is simply worked out again next time. */
TRP_ALWAYS_INLINE bool can_cache(TrpWorld *world, const TrpActor *actor) {
    if (trp_in_parallel(world)) {
        return false;
    }
    TrpBlock *block = trp_block_at(world, trp_place_of(&actor->super));
    if (TRP_UNLIKELY(!block->transforms)) {
        block->transforms =
            trp_heap_take(&world->heap, block->slots * sizeof(TrpMatrix), _Alignof(TrpMatrix));
    }
    return block->transforms != NULL;
}

static const TrpActor *parent_of(const TrpWorld *world, const TrpActor *actor) {
    return actor->super.parent_ ? trp_actor_at(world, actor->super.parent_) : NULL;
}

/* Each round climbs to what is known, remembering the last few steps, and comes down those. Gives
 * the cached transform or, failing that, `spare`. */
static const TrpMatrix *work_out(TrpWorld *world, const TrpActor *actor, TrpMatrix *spare) {
    enum { REMEMBERED = 64 };
    const TrpActor *path[REMEMBERED], *known = NULL;
    const TrpMatrix *matrix = NULL;
    while (known != actor) {
        uint32_t steps = 0;
        const TrpActor *above = actor;
        for (; above && above != known && !(above->flags_ & TRP_TRANSFORM_CACHED);
             above = parent_of(world, above)) {
            path[steps++ % REMEMBERED] = above;
        }
        if (above && above != known) {
            matrix = cached(world, above);
        }
        known = above;
        for (uint32_t last = steps > REMEMBERED ? steps - REMEMBERED : 0; steps > last;) {
            known = path[--steps % REMEMBERED];
            TrpMatrix *next = spare;
            if (matrix != spare && can_cache(world, known)) {
                next = cached(world, known);
                ((TrpActor *)known)->flags_ |= TRP_TRANSFORM_CACHED;
            }
            *next = placed_under(matrix, known);
            matrix = next;
        }
    }
    return matrix;
}

/* A renderer mostly asks for parents first, which needs no climb. */
TRP_NEVER_INLINE TrpMatrix uncached(TrpWorld *world, const TrpActor *actor) {
    const TrpActor *parent = parent_of(world, actor);
    if (!parent || !(parent->flags_ & TRP_TRANSFORM_CACHED) || !can_cache(world, actor)) {
        TrpMatrix spare;
        return *work_out(world, actor, &spare);
    }
    ((TrpActor *)actor)->flags_ |= TRP_TRANSFORM_CACHED;
    TrpMatrix matrix = placed_under(cached(world, parent), actor);
    *cached(world, actor) = matrix;
    return matrix;
}

TrpMatrix trp_world_transform_(const TrpActor *actor) {
    TrpWorld *world = trp_live_world(actor);
    if (!world) {
        return placed_under(NULL, trp_readable_(actor));
    }
    return actor->flags_ & TRP_TRANSFORM_CACHED ? *cached(world, actor) : uncached(world, actor);
}

static void set_queued_world_position(TrpWorld *world, TrpObject *actor, void *position) {
    (void)world;
    trp_set_world_position((TrpActor *)actor, *(TrpVec3 *)position);
}

/* Once a flattened transform is turned, rounding leaves it a little volume. */
static bool is_flat(const TrpMatrix *m) {
    double volume = trp_vec3_dot(m->x, trp_vec3_cross(m->y, m->z));
    return volume * volume <=
           1e-10 * trp_vec3_dot(m->x, m->x) * trp_vec3_dot(m->y, m->y) * trp_vec3_dot(m->z, m->z);
}

void trp_set_world_position_(TrpActor *actor, TrpVec3 position) {
    if (!changes_now(actor, set_queued_world_position, &position, sizeof position)) {
        return;
    }
    const TrpActor *parent = trp_parent(actor);
    if (parent) {
        TrpMatrix above = trp_world_transform(parent), inverse;
        position = only_moves(&above) ? trp_vec3_subtract(position, above.origin)
                   : !is_flat(&above) && trp_matrix_invert(&above, &inverse)
                       ? trp_matrix_point(&inverse, position)
                       : trp_point_under(parent, position);
    }
    trp_set_position(actor, position);
}
