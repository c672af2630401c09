/* Making an instance's objects one at a time, for restoring a save and for live reload. Each call
 * reports its own failure, after which the caller throws the world's state away. */
#ifndef TRP_WORLD_MEMBERS_H
#define TRP_WORLD_MEMBERS_H

#include "world/difference.h"
#include "world/internal.h"

/* Where an object lies among those of its class, which decides when it ticks. */
TRP_INLINE uint32_t trp_slot_of(const TrpWorld *world, uint32_t place) {
    return trp_block_at(world, place)->ordinal * TRP_BLOCK_SLOTS + place % TRP_BLOCK_SLOTS;
}

TRP_INLINE uint64_t trp_outside_key(const TrpBaked *baked, TrpHandle ref) {
    return trp_hash(&(TrpHandle){ref & ~TRP_UNFIT_}, sizeof ref, baked->home_world);
}

/* The live object that a reference in one of the instance's images stands for, or NULL. */
TRP_INLINE TrpObject *trp_image_target(const TrpWorld *world, TrpInstance *instance,
                                       TrpHandle ref) {
    return trp_ref_node(ref) != TRP_NO_NODE ? trp_member_at(world, instance, trp_ref_node(ref))
                                            : trp_outside_target(world, instance->baked, ref);
}

/* An instance with that serial and no members. Gives its index, or TRP_NO_NODE. */
uint32_t trp_instance_create_empty(TrpWorld *world, const TrpBaked *baked, uint32_t root,
                                   uint64_t serial);
/* A copy of the node's image, in that slot if it is free. It is linked to nothing, inactive, and
 * unfit for use until it is bound. */
TrpObject *trp_member_create(TrpWorld *world, uint32_t instance, uint32_t node, uint32_t slot);
/* Makes all of an empty instance of a whole baked tree, as a spawn does, with each node in its slot
 * if that is free. The objects are pending, and the root is linked to nothing. */
bool trp_members_create(TrpWorld *world, uint32_t instance, const uint32_t *slots);
/* That slot if it is free, or else the lowest. Its object is still dead. */
TrpObject *trp_slot_take(TrpWorld *world, const TrpClass *cls, uint32_t slot);
/* Points the references in a value that was copied from an image at the instance's members. */
void trp_value_bind(TrpWorld *world, TrpInstance *instance, const TrpType *type, void *value);
/* Does that for a new member, and gives it arrays of its own. This one does not report. */
bool trp_member_bind(TrpWorld *world, TrpObject *object);

/* Moves a live object to a node of another instance. The former one stays, even if it is empty. */
void trp_member_move(TrpWorld *world, TrpObject *object, uint32_t instance, uint32_t node);
/* Puts each object of an instance in a new one of its own class. */
bool trp_instance_split(TrpWorld *world, uint32_t index);

/* Keeps a free slot out of use until the next flush. */
bool trp_slot_hold(TrpWorld *world, const TrpClass *cls, uint32_t slot);
/* Moves an object with no check, and leaves depths and activity to the caller. */
void trp_move_quietly(TrpWorld *world, TrpObject *object, TrpActor *parent);

#endif
