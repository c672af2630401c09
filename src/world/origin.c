/* Where an object came from, for the rest of the library. */
#include "world/members.h"

TrpOrigin trp_origin_of(const TrpObject *object) {
    const TrpInstance *instance = trp_instance_of(object->kind_->world, object);
    return (TrpOrigin){instance->baked, instance->root, instance->serial,
                       trp_instance_is_scene(instance), instance->requested};
}

void trp_mark_requested(const TrpObject *component) {
    trp_instance_of(component->kind_->world, component)->requested = true;
}

TrpObject *trp_made_with(const TrpObject *object, uint32_t node) {
    const TrpWorld *world = object->kind_->world;
    return trp_member_at(world, trp_instance_of(world, object), node);
}

uint64_t trp_seniority(const TrpWorld *world, const TrpObject *object) {
    return trp_instance_of(world, object)->serial << 24 | object->node_;
}

bool trp_is_leaving(const TrpWorld *world, const TrpObject *object) {
    return !trp_instance_of(world, object)->serial;
}

/* The reference is a handle of the tree's home world, so a load or a reload notes who has taken
 * that object's place. */
TrpObject *trp_outside_target(const TrpWorld *world, const TrpBaked *baked, TrpHandle ref) {
    const TrpMapEntry *successor =
        world->outside_targets.count
            ? trp_map_find(&world->outside_targets, trp_outside_key(baked, ref))
            : NULL;
    if (successor) {
        return trp_resolve_(world, successor->number);
    }
    return baked->home_world == world->id ? trp_resolve_(world, ref & ~TRP_UNFIT_) : NULL;
}
