/* An actor's transform, tags and time scale. */
#include "flat/arguments.h"

/* ---- Transforms ---- */

void trp_flat_position(TrpWorld *world, TrpHandle actor, TrpVec3 *position) {
    GIVE(position, trp_readable_(ACTOR(actor))->position_);
}

void trp_flat_rotation(TrpWorld *world, TrpHandle actor, TrpQuat *rotation) {
    GIVE(rotation, trp_readable_(ACTOR(actor))->rotation_);
}

void trp_flat_scale(TrpWorld *world, TrpHandle actor, TrpVec3 *scale) {
    GIVE(scale, trp_readable_(ACTOR(actor))->scale_);
}

void trp_flat_set_position(TrpWorld *world, TrpHandle actor, const TrpVec3 *position) {
    if (GIVEN(position)) {
        trp_set_position_(ACTOR(actor), *position);
    }
}

void trp_flat_set_rotation(TrpWorld *world, TrpHandle actor, const TrpQuat *rotation) {
    if (GIVEN(rotation)) {
        trp_set_rotation_(ACTOR(actor), *rotation);
    }
}

void trp_flat_set_scale(TrpWorld *world, TrpHandle actor, const TrpVec3 *scale) {
    if (GIVEN(scale)) {
        trp_set_scale_(ACTOR(actor), *scale);
    }
}

void trp_flat_world_transform(TrpWorld *world, TrpHandle actor, TrpMatrix *transform) {
    GIVE(transform, trp_world_transform_(ACTOR(actor)));
}

void trp_flat_world_position(TrpWorld *world, TrpHandle actor, TrpVec3 *position) {
    GIVE(position, trp_world_transform_(ACTOR(actor)).origin);
}

void trp_flat_world_rotation(TrpWorld *world, TrpHandle actor, TrpQuat *rotation) {
    GIVE(rotation, trp_world_rotation_(ACTOR(actor)));
}

void trp_flat_world_scale(TrpWorld *world, TrpHandle actor, TrpVec3 *scale) {
    GIVE(scale, trp_world_scale_(ACTOR(actor)));
}

void trp_flat_set_world_position(TrpWorld *world, TrpHandle actor, const TrpVec3 *position) {
    if (GIVEN(position)) {
        trp_set_world_position_(ACTOR(actor), *position);
    }
}

void trp_flat_set_world_rotation(TrpWorld *world, TrpHandle actor, const TrpQuat *rotation) {
    if (GIVEN(rotation)) {
        trp_set_world_rotation_(ACTOR(actor), *rotation);
    }
}

void trp_flat_set_world_scale(TrpWorld *world, TrpHandle actor, const TrpVec3 *scale) {
    if (GIVEN(scale)) {
        trp_set_world_scale_(ACTOR(actor), *scale);
    }
}

void trp_flat_look_at(TrpWorld *world, TrpHandle actor, const TrpVec3 *point, const TrpVec3 *up,
                      const TrpVec3 *forward) {
    if (GIVEN(point) && GIVEN(up) && GIVEN(forward)) {
        trp_look_at_(ACTOR(actor), *point, *up, *forward);
    }
}

/* ---- Tags ---- */

bool trp_flat_tag_matches(TrpWorld *world, TrpTagId tag, TrpTagId pattern) {
    return IS_TAG(tag) && IS_TAG(pattern) &&
           trp_tag_matches(trp_registry(world)->tags, TAG(tag), TAG(pattern));
}

const TrpTags *trp_flat_actor_tags(TrpWorld *world, TrpHandle actor) {
    return &trp_readable_(ACTOR(actor))->tags_;
}

bool trp_flat_has_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) && trp_has_tag_(ACTOR(actor), TAG(tag));
}

bool trp_flat_add_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) && trp_add_tag_(ACTOR(actor), TAG(tag));
}

void trp_flat_remove_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    if (IS_TAG(tag)) {
        trp_remove_tag_(ACTOR(actor), TAG(tag));
    }
}

bool trp_flat_push_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) && trp_push_tag_(ACTOR(actor), TAG(tag));
}

bool trp_flat_pop_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) && trp_pop_tag_(ACTOR(actor), TAG(tag));
}

int trp_flat_count_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag) {
    return IS_TAG(tag) ? trp_count_tag_(ACTOR(actor), TAG(tag)) : 0;
}

TrpHandle trp_flat_tag_events(TrpWorld *world, TrpHandle actor) {
    return trp_flat_handle(trp_tag_events_(ACTOR(actor)));
}

TrpHandle trp_flat_find_tagged(TrpWorld *world, TrpTagId tag) {
    return IS_TAG(tag) ? trp_flat_handle(trp_find_tagged_(world, TAG(tag))) : 0;
}

TrpHandle trp_flat_find_matching(TrpWorld *world, const TrpTagQuery *query) {
    return trp_flat_handle(trp_find_matching_(world, query));
}

/* ---- Time scales ---- */

bool trp_flat_set_time_scale(TrpWorld *world, TrpHandle actor, float scale) {
    return trp_set_time_scale_(ACTOR(actor), scale);
}

float trp_flat_own_time_scale(TrpWorld *world, TrpHandle actor) {
    return trp_own_time_scale_(ACTOR(actor));
}

float trp_flat_time_scale(TrpWorld *world, TrpHandle object) {
    return trp_time_scale_(OBJECT(object));
}

void trp_flat_deadline_after(TrpWorld *world, TrpHandle object, double seconds,
                             TrpDeadline *deadline) {
    const TrpObject *found = OBJECT(object);
    GIVE(deadline, found ? trp_deadline_after_(found, seconds) : (TrpDeadline){0});
}

bool trp_flat_deadline_follow(TrpWorld *world, TrpDeadline *deadline, TrpHandle object) {
    const TrpObject *found = OBJECT(object);
    return found && GIVEN(deadline) && trp_deadline_follow_(deadline, found);
}
