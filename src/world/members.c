#include "world/members.h"

#include "world/pool.h"

uint32_t trp_instance_create_empty(TrpWorld *world, const TrpBaked *baked, uint32_t root,
                                   uint64_t serial) {
    uint64_t next_serial = world->head.next_serial;
    world->head.next_serial = serial;
    uint32_t index = trp_instance_create(world, baked, root);
    world->head.next_serial = next_serial;
    if (index == TRP_NO_NODE) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    return index;
}

TrpObject *trp_slot_take(TrpWorld *world, const TrpClass *cls, uint32_t slot) {
    TrpPool *pool = trp_pool_reserve(world, cls, 1);
    uint32_t ordinal = slot / TRP_BLOCK_SLOTS;
    while (pool && slot != TRP_ANY_SLOT && ordinal >= pool->blocks.count) {
        pool = trp_pool_grow(world, cls, pool->free_count + 1u);
    }
    if (!pool) {
        return NULL;
    }
    TrpBlock *block =
        slot != TRP_ANY_SLOT ? &world->blocks.items[pool->blocks.items[ordinal]] : NULL;
    if (!block || !(block->free & trp_slot_bit(slot))) {
        block = trp_pool_open_block(world, pool);
        slot = trp_lowest_bit(block->free);
    }
    block->free &= ~trp_slot_bit(slot);
    pool->free_count--;
    return trp_object_in(block, slot % TRP_BLOCK_SLOTS);
}

TrpObject *trp_member_create(TrpWorld *world, uint32_t instance, uint32_t node, uint32_t slot) {
    TrpInstance *record = &world->instances.items[instance];
    const TrpBakedNode *baked = &record->baked->nodes.items[node];
    TrpObject *object = trp_check_room(world, 1) ? trp_slot_take(world, baked->cls, slot) : NULL;
    if (!object) {
        return NULL;
    }
    trp_prefetch_next_of_class(object);
    trp_revive(object, trp_pool_find(world, baked->cls->number));
    trp_copy_body(object, baked->image, baked->cls->layout.size, baked->cls->is_actor);
    object->parent_ = object->next_ = 0;
    trp_set_instance_and_state(object, instance, baked->image->state_ & TRP_IS_ACTOR);
    if (baked->cls->is_actor) {
        TrpActor *actor = (TrpActor *)object;
        actor->previous_ = actor->first_child_ = actor->first_component_ = 0;
        actor->depth_ = actor->flags_ = 0;
    }
    trp_members(record)[node - record->root] = trp_place_of(object);
    record->live++;
    world->object_count++;
    return object;
}

typedef struct Binding {
    TrpWorld *world;
    TrpInstance *instance;
} Binding;

static void bind_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Binding *binding = user;
    const TrpObject *target = trp_image_target(binding->world, binding->instance, *ref);
    (void)type;
    *ref = target ? target->handle_ | (*ref & TRP_UNFIT_) : 0;
}

void trp_value_bind(TrpWorld *world, TrpInstance *instance, const TrpType *type, void *value) {
    trp_value_visit_refs(type, value, bind_ref, &(Binding){world, instance});
}

bool trp_member_bind(TrpWorld *world, TrpObject *object) {
    const TrpType *layout = &object->kind_->cls->layout;
    bool done = trp_value_own(trp_store_of(object), layout, object, TRP_COPY_BAKED);
    trp_value_bind(world, trp_instance_of(world, object), layout, object);
    return done;
}

void trp_member_move(TrpWorld *world, TrpObject *object, uint32_t instance, uint32_t node) {
    TrpInstance *from = trp_instance_of(world, object), *to = &world->instances.items[instance];
    trp_members(from)[object->node_ - from->root] = 0;
    from->live--;
    trp_members(to)[node - to->root] = trp_place_of(object);
    to->live++;
    object->instance_ = instance & TRP_INDEX_MASK;
    object->node_ = node & TRP_INDEX_MASK;
}

bool trp_instance_split(TrpWorld *world, uint32_t index) {
    for (uint32_t i = 0; i < world->instances.items[index].count; i++) {
        uint32_t place = trp_members(&world->instances.items[index])[i];
        TrpObject *object = place ? trp_object_at(world, place) : NULL;
        const TrpBaked *baked = object ? trp_class_baked(object->kind_->cls) : NULL;
        uint32_t own = baked ? trp_instance_create(world, baked, 0) : TRP_NO_NODE;
        if (own != TRP_NO_NODE) {
            trp_member_move(world, object, own, 0);
        } else if (object) {
            return baked && trp_out_of_memory(trp_world_log(world));
        }
    }
    trp_instance_release(world, index);
    return true;
}

uint32_t trp_level_instance_create(TrpWorld *world, TrpBaked *baked) {
    trp_forget_serial_index(world);
    if (!trp_hold_scene(world, baked)) {
        return TRP_NO_NODE;
    }
    return trp_instance_create_empty(world, baked, 0, 0);
}

void trp_level_adopt(TrpWorld *world, uint32_t instance, const TrpAdoption *objects, size_t count) {
    TrpInstance *level = &world->instances.items[instance];
    TrpInstance *former = trp_instance_of(world, objects->object);
    level->serial = former->serial;
    for (const TrpAdoption *each = objects; each < objects + count; each++) {
        uint32_t index = each->object->instance_;
        if (each->node < level->count &&
            level->baked->nodes.items[each->node].cls == each->object->kind_->cls) {
            trp_member_move(world, each->object, instance, each->node);
        }
        if (!world->instances.items[index].live) {
            trp_instance_release(world, index);
        }
    }
    if (former->baked) {
        former->serial = world->head.next_serial++;
    }
    trp_systems_tell(world, TRP_WORLD_RENUMBERED);
}

bool trp_slot_hold(TrpWorld *world, const TrpClass *cls, uint32_t slot) {
    TrpObject *object = trp_slot_take(world, cls, slot);
    if (object) {
        trp_revive(object, trp_pool_find(world, cls->number));
        memset(object + 1, 0, cls->layout.size - sizeof *object);
        trp_pool_give_back(world, object);
    }
    return object != NULL;
}

void trp_move_quietly(TrpWorld *world, TrpObject *object, TrpActor *parent) {
    trp_unlink(world, object);
    trp_link(world, object, parent);
    if (object->state_ & TRP_TEARDOWN) {
        trp_require_teardown(world, &parent->super);
    }
    if (object->state_ & TRP_IS_ACTOR) {
        trp_actor_moved((TrpActor *)object);
    }
}
