/* Turning things: between two rotations, towards a point, and as the world sees them. */
#ifndef TROUPE_ROTATION_H
#define TROUPE_ROTATION_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* From `a` at 0 to `b` at 1, the short way round and at an even speed. */
TRP_API TrpQuat trp_quat_slerp(TrpQuat a, TrpQuat b, float t);
TRP_API TrpQuat trp_quat_inverse(TrpQuat rotation);
/* Turns the axis `forward` to point along `direction`, with the top as near to `up` as can be. A
 * zero `forward` means -Z, and a zero `up` +Y. A zero direction gives no turn. */
TRP_API TrpQuat trp_quat_towards(TrpVec3 direction, TrpVec3 up, TrpVec3 forward);

/* Under a parent that shears the actor, its rotation is that of its X axis and its XY plane. A
 * mirror shows as a negative X scale. */
#define trp_world_rotation(actor) trp_world_rotation_(TRP_UP_(TrpActor, actor))
#define trp_world_scale(actor) trp_world_scale_(TRP_UP_(TrpActor, actor))
#define trp_set_world_rotation(actor, ...) \
    trp_set_world_rotation_(TRP_UP_(TrpActor, actor), __VA_ARGS__)
/* An axis that a parent has flattened stays as it is. */
#define trp_set_world_scale(actor, ...) trp_set_world_scale_(TRP_UP_(TrpActor, actor), __VA_ARGS__)
/* trp_look_at(actor, point, up, forward), with `point` and `up` in the world. An actor that is at
 * the point stays as it is. */
#define trp_look_at(actor, ...) trp_look_at_(TRP_UP_(TrpActor, actor), __VA_ARGS__)

/* ==== What the macros above are made of ==== */

TRP_API TrpQuat trp_world_rotation_(const TrpActor *actor);
TRP_API TrpVec3 trp_world_scale_(const TrpActor *actor);
TRP_API void trp_set_world_rotation_(TrpActor *actor, TrpQuat rotation);
TRP_API void trp_set_world_scale_(TrpActor *actor, TrpVec3 scale);
TRP_API void trp_look_at_(TrpActor *actor, TrpVec3 point, TrpVec3 up, TrpVec3 forward);

TRP_END_C

#endif
