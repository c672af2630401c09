#include "world/graft.h"

#include "world/members.h"

/* The places past the last node stay 0, as if their objects were gone. */
static bool make_room(TrpWorld *world, TrpInstance *instance, uint32_t node) {
    if (node < instance->count) {
        return true;
    }
    uint32_t count = 2 * node + TRP_INLINE_MEMBERS;
    uint32_t *places = trp_allocate(&world->allocator, count, sizeof *places);
    if (!places) {
        return trp_out_of_memory(trp_world_log(world));
    }
    memcpy(places, trp_members(instance), instance->count * sizeof *places);
    if (instance->count > TRP_INLINE_MEMBERS) {
        trp_free(&world->allocator, instance->members.many, instance->count, sizeof *places);
    }
    instance->members.many = places;
    instance->count = count;
    return true;
}

TrpObject *trp_graft_create(const TrpObject *scene, uint32_t node) {
    TrpWorld *world = scene->kind_->world;
    TrpInstance *instance = trp_instance_of(world, scene);
    TrpActor *parent = (TrpActor *)trp_made_with(scene, instance->baked->nodes.items[node].parent);
    TrpObject *object = make_room(world, instance, node)
                            ? trp_member_create(world, scene->instance_, node, TRP_ANY_SLOT)
                            : NULL;
    if (!object) {
        return NULL;
    }
    object->node_ = node & TRP_INDEX_MASK;
    trp_link(world, object, parent);
    trp_refresh_active(world, object);
    TrpActor *actor = trp_cast(TrpActor, object);
    if (!actor) {
        return object;
    }
    actor->depth_ = (uint16_t)(parent->depth_ + 1);
    return trp_check_parent(world, parent, object->kind_->cls, 0) ? object : NULL;
}

bool trp_graft_bind(TrpObject *object) {
    TrpWorld *world = object->kind_->world;
    return trp_member_bind(world, object) || trp_out_of_memory(trp_world_log(world));
}

bool trp_graft_refresh(TrpObject *object) {
    TrpWorld *world = object->kind_->world;
    const TrpBakedNode *node = trp_node_of(world, object);
    TRP_EACH_ITEM (each, node->cls->properties) {
        const TrpProperty *property = *each;
        void *value = (char *)object + property->offset;
        if (!trp_value_assign(trp_store_of(object), property->type, value,
                              (const char *)node->image + property->offset)) {
            return trp_out_of_memory(trp_world_log(world));
        }
        trp_value_bind(world, trp_instance_of(world, object), property->type, value);
        trp_property_notify(object, property);
    }
    return trp_set_name(object, node->name);
}

void trp_graft_put_after(TrpActor *actor, TrpActor *sibling) {
    TrpWorld *world = actor->super.kind_->world;
    TrpActor *parent = trp_parent(actor);
    trp_unlink(world, &actor->super);
    uint32_t *link = sibling ? &sibling->super.next_ : &parent->first_child_;
    if (!*link) {
        trp_link(world, &actor->super, parent);
        return;
    }
    TrpActor *next = trp_actor_at(world, *link);
    actor->super.next_ = *link;
    actor->previous_ = next->previous_;
    *link = next->previous_ = trp_place_of(&actor->super);
}

void trp_graft_move_component(TrpObject *component, TrpActor *actor) {
    TrpWorld *world = component->kind_->world;
    trp_unlink(world, component);
    trp_link(world, component, actor);
    trp_refresh_active(world, component);
}
