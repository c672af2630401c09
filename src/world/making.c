#include "world/making.h"

#include "world/members.h"
#include "world/pool.h"

typedef struct TrpHiddenBlock {
    uint32_t index; /* in the world's */
    uint64_t slots, taken;
} TrpHiddenBlock;

typedef struct TrpMaking {
    uint32_t instance;
    uint32_t pass, at;
    uint32_t group, next_ordinal; /* whose slots are being taken, and where to look for a block */
    TRP_ARRAY(TrpHiddenBlock) blocks;
} TrpMaking;

typedef enum Pass { TAKE_SLOTS, COPY_IMAGES, PATCH_REFERENCES, BIND_DEEP_NODES, PASS_COUNT } Pass;

static TrpInstance *instance_of(const TrpWorld *world, const TrpMaking *making) {
    return &world->instances.items[making->instance];
}

static void end(TrpWorld *world) {
    trp_list_free(&world->allocator, &world->making->blocks);
    trp_delete(&world->allocator, world->making);
    world->making = NULL;
}

/* Its instance's serial is 0 until it is shown, so no address finds it. */
bool trp_making_begin(TrpWorld *world, TrpBaked *baked) {
    if (!trp_check_parent(world, NULL, baked->nodes.items[0].cls, baked->depth) ||
        !trp_check_room(world, baked->count) || !trp_hold_scene(world, baked)) {
        return false;
    }
    if (!(world->making = trp_new(&world->allocator, TrpMaking))) {
        return trp_out_of_memory(trp_world_log(world));
    }
    if ((world->making->instance = trp_instance_create_empty(world, baked, 0, 0)) == TRP_NO_NODE) {
        end(world);
    }
    return world->making != NULL;
}

bool trp_is_making(const TrpWorld *world) {
    return world->making != NULL;
}

struct TrpSceneRead **trp_world_reads(TrpWorld *world) {
    return &world->reads;
}

/* ---- The passes, each over one thing of its range ---- */

static bool is_empty(const TrpBlock *block) {
    return block->free && block->free == ~block->retired;
}

static TrpHiddenBlock *hide_block(TrpWorld *world, TrpMaking *making, const TrpClass *cls) {
    TrpPool *pool = trp_pool_reserve(world, cls, 0);
    for (; pool; making->next_ordinal++) {
        if (making->next_ordinal == pool->blocks.count &&
            !trp_pool_grow(world, cls, pool->free_count + 1u)) {
            return NULL;
        }
        uint32_t index = pool->blocks.items[making->next_ordinal];
        TrpBlock *block = &world->blocks.items[index];
        if (!is_empty(block)) {
            continue;
        }
        if (!trp_list_push(&world->allocator, &making->blocks,
                           ((TrpHiddenBlock){index, block->free, 0}))) {
            (void)trp_out_of_memory(trp_world_log(world));
            return NULL;
        }
        pool->free_count -= trp_bit_count(block->free);
        block->free = 0;
        block->retired = UINT64_MAX;
        return &making->blocks.items[making->blocks.count - 1];
    }
    return NULL;
}

static bool take_slot(TrpWorld *world, TrpMaking *making, TrpInstance *instance, uint32_t at) {
    const TrpBaked *baked = instance->baked;
    if (at == baked->groups.items[making->group].first + baked->groups.items[making->group].count) {
        making->group++;
        making->next_ordinal = 0;
    }
    const TrpBakedGroup *group = &baked->groups.items[making->group];
    TrpHiddenBlock *hidden =
        at > group->first ? &making->blocks.items[making->blocks.count - 1] : NULL;
    if ((!hidden || hidden->taken == hidden->slots) &&
        !(hidden = hide_block(world, making, group->cls))) {
        return false;
    }
    const TrpBlock *block = &world->blocks.items[hidden->index];
    uint32_t slot = trp_lowest_bit(hidden->slots & ~hidden->taken);
    hidden->taken |= (uint64_t)1 << slot;
    trp_members(instance)[baked->grouped.items[at]] =
        trp_place_in(block, slot, trp_object_in(block, slot));
    return true;
}

/* An image's links hold a node's index plus one. */
static uint32_t place_of(TrpInstance *instance, uint32_t link) {
    return link ? trp_members(instance)[link - 1] : 0;
}

static void copy_image(TrpWorld *world, const TrpMaking *making, uint32_t index) {
    TrpInstance *instance = instance_of(world, making);
    const TrpBakedNode *node = &instance->baked->nodes.items[index];
    TrpObject *object = trp_object_at(world, trp_members(instance)[index]);
    trp_revive(object, trp_pool_find(world, node->cls->number));
    object->parent_ = place_of(instance, node->image->parent_);
    object->next_ = place_of(instance, node->image->next_);
    trp_set_instance_and_state(object, making->instance, TRP_PENDING | node->image->state_);
    trp_copy_body(object, node->image, node->cls->layout.size, node->cls->is_actor);
    if (node->cls->is_actor) {
        const TrpActor *links = (const TrpActor *)node->image;
        TrpActor *actor = (TrpActor *)object;
        actor->previous_ = place_of(instance, links->previous_);
        actor->first_child_ = place_of(instance, links->first_child_);
        actor->first_component_ = place_of(instance, links->first_component_);
        actor->depth_ = links->depth_;
        actor->flags_ = 0;
    }
}

static void patch_reference(const TrpWorld *world, TrpInstance *instance, const TrpPatch *patch) {
    char *field = (char *)trp_member_at(world, instance, patch->node) + patch->offset;
    const TrpObject *target = trp_member_at(world, instance, trp_ref_node(patch->target));
    *(TrpHandle *)(void *)field = target->handle_ | (patch->target & TRP_UNFIT_);
}

static uint32_t length_of(const TrpBaked *baked, uint32_t pass) {
    return pass == PATCH_REFERENCES  ? baked->patches.count
           : pass == BIND_DEEP_NODES ? baked->deep.count
                                     : baked->count;
}

TrpStep trp_making_step(TrpWorld *world) {
    TrpMaking *making = world->making;
    TrpInstance *instance = instance_of(world, making);
    const TrpBaked *baked = instance->baked;
    uint32_t length = length_of(baked, making->pass);
    for (uint32_t stop = trp_step_end(making->at, length); making->at < stop;) {
        uint32_t at = making->at++;
        if (making->pass == TAKE_SLOTS && !take_slot(world, making, instance, at)) {
            return TRP_STEP_FAILED;
        }
        if (making->pass == COPY_IMAGES) {
            copy_image(world, making, at);
        } else if (making->pass == PATCH_REFERENCES) {
            patch_reference(world, instance, &baked->patches.items[at]);
        } else if (making->pass == BIND_DEEP_NODES &&
                   !trp_member_bind(world, trp_member_at(world, instance, baked->deep.items[at]))) {
            (void)trp_out_of_memory(trp_world_log(world));
            return TRP_STEP_FAILED;
        }
    }
    making->pass += making->at == length;
    making->at = making->at == length ? 0 : making->at;
    return making->pass == PASS_COUNT ? TRP_STEP_DONE : TRP_STEP_MORE;
}

float trp_making_progress(const TrpWorld *world) {
    const TrpMaking *making = world->making;
    uint32_t length = length_of(instance_of(world, making)->baked, making->pass);
    return ((float)making->pass + (float)making->at / (float)(length + 1)) / PASS_COUNT;
}

/* ---- Ending ---- */

/* The slots that are not `in_use` are free again. */
static TrpBlock *show_block(const TrpWorld *world, const TrpHiddenBlock *hidden, uint64_t in_use) {
    TrpBlock *block = &world->blocks.items[hidden->index];
    TrpPool *pool = block->pool;
    block->retired = ~hidden->slots;
    block->free = hidden->slots & ~in_use;
    pool->free_count += trp_bit_count(block->free);
    pool->open = block->free && block < pool->open ? block : pool->open;
    return block;
}

TrpScene *trp_making_show(TrpWorld *world) {
    TrpMaking *making = world->making;
    TrpInstance *instance = instance_of(world, making);
    if (!trp_check_room(world, instance->count)) {
        return NULL;
    }
    TRP_EACH_ITEM (hidden, making->blocks) {
        show_block(world, hidden, hidden->taken);
    }
    end(world);
    trp_forget_serial_index(world);
    instance->serial = world->head.next_serial++;
    world->object_count += instance->live = instance->count;
    TrpObject *root = trp_member_at(world, instance, 0);
    trp_link(world, root, NULL);
    return (TrpScene *)root;
}

/* Until it is bound, an object shares its image's arrays. */
static bool is_bound(const TrpWorld *world, const TrpMaking *making, const TrpObject *object) {
    const TrpBaked *baked = instance_of(world, making)->baked;
    return making->pass == PASS_COUNT || (making->pass == BIND_DEEP_NODES && making->at &&
                                          object->node_ <= baked->deep.items[making->at - 1]);
}

static void undo_block(TrpWorld *world, const TrpMaking *making, const TrpHiddenBlock *hidden) {
    const TrpBlock *block = &world->blocks.items[hidden->index];
    uint64_t made = 0;
    for (uint64_t left = hidden->taken; left; left &= left - 1) {
        made |= trp_class_of_(trp_object_in(block, trp_lowest_bit(left))) ? left & (0 - left) : 0;
    }
    for (show_block(world, hidden, made); made; made &= made - 1) {
        TrpObject *object = trp_object_in(block, trp_lowest_bit(made));
        if (!is_bound(world, making, object)) {
            memset(object + 1, 0, block->pool->size - sizeof *object);
        }
        trp_pool_give_back(world, object);
    }
}

TrpStep trp_making_undo_step(TrpWorld *world) {
    TrpMaking *making = world->making;
    if (!making) {
        return TRP_STEP_DONE;
    }
    for (int work = 0; making->blocks.count && work < TRP_STEP_SIZE; work += TRP_BLOCK_SLOTS) {
        undo_block(world, making, &making->blocks.items[--making->blocks.count]);
    }
    if (making->blocks.count) {
        return TRP_STEP_MORE;
    }
    trp_instance_release(world, making->instance);
    end(world);
    return TRP_STEP_DONE;
}

void trp_making_abandon(TrpWorld *world) {
    while (trp_making_undo_step(world) == TRP_STEP_MORE) {
    }
}
