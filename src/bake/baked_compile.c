/* Working out, once, all that spawning a baked tree would otherwise work out each time. */
#include "bake/baked.h"

static void link_images(TrpBaked *baked) {
    TrpBakedNode *nodes = baked->nodes.items;
    for (uint32_t i = 0; i < baked->count; i++) {
        TrpObject *image = nodes[i].image;
        const TrpActor *parent = (const TrpActor *)nodes[i ? nodes[i].parent : 0].image;
        bool is_actor = nodes[i].cls->is_actor;
        bool active = image->enabled_ && (!i || (parent->super.state_ & TRP_ACTIVE));
        uint32_t after = nodes[i].end;
        bool has_next =
            i && after < nodes[nodes[i].parent].end && nodes[after].cls->is_actor == is_actor;
        image->parent_ = i ? nodes[i].parent + 1 : 0;
        image->next_ = has_next ? after + 1 : 0;
        image->node_ = i & TRP_INDEX_MASK;
        image->state_ = (uint8_t)((active ? TRP_ACTIVE : 0) | (is_actor ? TRP_IS_ACTOR : 0));
        if (is_actor) {
            TrpActor *actor = (TrpActor *)image;
            actor->previous_ = actor->first_child_ = actor->first_component_ = 0;
            actor->depth_ = i ? (uint16_t)(parent->depth_ + 1) : 0;
            actor->flags_ = 0;
        }
    }
    for (uint32_t i = 1; i < baked->count; i++) {
        TrpActor *parent = (TrpActor *)nodes[nodes[i].parent].image;
        uint32_t *first =
            nodes[i].cls->is_actor ? &parent->first_child_ : &parent->first_component_;
        *first = *first ? *first : i + 1;
        if (nodes[i].cls->is_actor) {
            TrpActor *eldest = (TrpActor *)nodes[*first - 1].image;
            ((TrpActor *)nodes[i].image)->previous_ = eldest->previous_;
            eldest->previous_ = i + 1;
        }
    }
}

static bool group_nodes(TrpBaked *baked) {
    const TrpAllocator *allocator = &baked->registry->allocator;
    TrpMap group_of = {0};
    bool done = trp_list_reserve(allocator, &baked->grouped, baked->count);
    for (uint32_t i = 0; done && i < baked->count; i++) {
        const TrpClass *cls = baked->nodes.items[i].cls;
        TrpMapEntry *entry = trp_map_add(allocator, &group_of, cls->number);
        if (entry && !entry->number &&
            trp_list_push(allocator, &baked->groups, ((TrpBakedGroup){.cls = cls}))) {
            entry->number = baked->groups.count;
        }
        if ((done = entry && entry->number)) {
            baked->groups.items[entry->number - 1].count++;
        }
    }
    TRP_EACH_ITEM (group, baked->groups) {
        group->first = baked->grouped.count;
        baked->grouped.count += group->count;
        group->count = 0;
        baked->has_registration |= trp_class_has_registration(group->cls);
    }
    for (uint32_t i = 0; done && i < baked->count; i++) {
        const TrpMapEntry *entry = trp_map_find(&group_of, baked->nodes.items[i].cls->number);
        TrpBakedGroup *group = &baked->groups.items[entry ? entry->number - 1 : 0];
        baked->grouped.items[group->first + group->count++] = i;
    }
    trp_map_free(allocator, &group_of);
    return done;
}

/* A deep node's references are all bound as its arrays are copied, so it gets no patches. */
static bool list_patches(TrpBaked *baked, uint32_t index) {
    const TrpAllocator *allocator = &baked->registry->allocator;
    const TrpBakedNode *node = &baked->nodes.items[index];
    uint32_t before = baked->patches.count;
    bool deep = false;
    TRP_EACH_ITEM (slot, node->cls->layout.plan_->slots) {
        void *at = (char *)node->image + slot->offset;
        if (trp_type_grows(slot->type)) {
            TrpArray *array = at;
            deep |= array->count != 0;
            *array = array->count ? *array : (TrpArray){0};
        } else if (trp_type_is(slot->type, TRP_REFERS) && *(TrpHandle *)at) {
            TrpPatch patch = {index, slot->offset, *(TrpHandle *)at};
            deep |= trp_ref_node(patch.target) == TRP_NO_NODE;
            if (!trp_list_push(allocator, &baked->patches, patch)) {
                return false;
            }
        }
    }
    baked->patches.count = deep ? before : baked->patches.count;
    return !deep || trp_list_push(allocator, &baked->deep, index);
}

static bool list_if_it_starts(TrpBaked *baked, uint32_t index) {
    return !trp_class_has_lifecycle(baked->nodes.items[index].cls) ||
           trp_list_push(&baked->registry->allocator, &baked->starting, index);
}

/* An actor starts after its components, which are the nodes between it and the next actor. */
static bool list_starting(TrpBaked *baked) {
    bool done = true;
    for (uint32_t i = 1, waiting = 0; done && i <= baked->count; i++) {
        bool is_component = i < baked->count && !baked->nodes.items[i].cls->is_actor;
        done = list_if_it_starts(baked, is_component ? i : waiting);
        waiting = is_component ? waiting : i;
    }
    return done;
}

bool trp_baked_compile(TrpBaked *baked) {
    link_images(baked);
    bool done = group_nodes(baked) && list_starting(baked);
    for (uint32_t i = 0; done && i < baked->count; i++) {
        done = list_patches(baked, i);
    }
    return done;
}
