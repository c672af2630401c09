/* Checking a tree, and working out once all that spawning it would otherwise work out each time. A
 * large scene does not fit the cache, so one pass does all that needs a node's image. */
#include "bake/passes.h"

/* Its earlier siblings are the nodes between it and its actor. */
static bool check_component(const TrpDraft *draft, uint32_t index) {
    const TrpBakedNode *nodes = draft->baked->nodes.items, *node = &nodes[index];
    const TrpClass *cls = node->cls, *actor = nodes[node->parent].cls, *twin = NULL;
    for (uint32_t other = node->parent + 1; cls->unique_class && other < index; other++) {
        twin = trp_class_is_a(nodes[other].cls, cls->unique_class) ? nodes[other].cls : twin;
    }
    /* Finding the location takes a search, so the usual cases are settled first. */
    return (!twin && (node->parent || draft->baked->cls) &&
            (!cls->owner_class || trp_class_is_a(actor, cls->owner_class))) ||
           trp_check_component(cls, actor, twin, trp_draft_location(draft, index));
}

/* The first child's `previous_` is the last child. */
static bool link_actor(TrpDraft *draft, uint32_t index, TrpActor *parent) {
    TrpBaked *baked = draft->baked;
    TrpActor *actor = (TrpActor *)baked->nodes.items[index].image;
    actor->previous_ = actor->first_child_ = actor->first_component_ = 0;
    actor->flags_ = 0;
    actor->depth_ = parent ? (uint16_t)(parent->depth_ + 1) : 0;
    if (parent) {
        parent->first_child_ = parent->first_child_ ? parent->first_child_ : index + 1;
        TrpActor *eldest = (TrpActor *)baked->nodes.items[parent->first_child_ - 1].image;
        if (eldest != actor) {
            baked->nodes.items[eldest->previous_ - 1].image->next_ = index + 1;
        }
        actor->previous_ = eldest->previous_;
        eldest->previous_ = index + 1;
    }
    baked->depth = actor->depth_ > baked->depth ? actor->depth_ : baked->depth;
    return actor->depth_ <= TRP_MAX_HIERARCHY_DEPTH ||
           trp_error(&baked->registry->log, TRP_LIMIT_EXCEEDED, trp_draft_location(draft, index),
                     "this is past the limit of %d levels of actors", TRP_MAX_HIERARCHY_DEPTH);
}

static bool link_image(TrpDraft *draft, uint32_t index) {
    TrpBakedNode *nodes = draft->baked->nodes.items, *node = &nodes[index];
    TrpObject *image = node->image;
    TrpActor *parent = index ? (TrpActor *)nodes[node->parent].image : NULL;
    bool is_actor = node->cls->is_actor;
    bool active = image->enabled_ && (!parent || (parent->super.state_ & TRP_ACTIVE));
    image->parent_ = node->parent + 1;
    image->next_ = 0;
    image->node_ = index & TRP_INDEX_MASK;
    image->state_ = (uint8_t)((active ? TRP_ACTIVE : 0) | (is_actor ? TRP_IS_ACTOR : 0));
    if (is_actor || !parent) {
        return !is_actor || link_actor(draft, index, parent);
    }
    *(parent->first_component_ ? &node[-1].image->next_ : &parent->first_component_) = index + 1;
    return check_component(draft, index);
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

static bool count_in_group(TrpDraft *draft, uint32_t index) {
    TrpBaked *baked = draft->baked;
    const TrpAllocator *allocator = &baked->registry->allocator;
    const TrpClass *cls = baked->nodes.items[index].cls;
    const TrpMapEntry *entry = trp_map_find(&draft->group_by_class, cls->number);
    uint32_t group = entry ? (uint32_t)entry->number : baked->groups.count;
    if (!entry) {
        baked->has_registration |= trp_class_has_registration(cls);
        TrpBakedGroup added = {cls, .has_lifecycle = trp_class_has_lifecycle(cls)};
        if (!trp_list_push(allocator, &baked->groups, added) ||
            !trp_map_set_number(allocator, &draft->group_by_class, cls->number, group)) {
            return false;
        }
    }
    baked->groups.items[group].count++;
    draft->group_by_node[index] = (uint16_t)group;
    return true;
}

static bool list_if_it_starts(const TrpDraft *draft, uint32_t index) {
    TrpBaked *baked = draft->baked;
    return !baked->groups.items[draft->group_by_node[index]].has_lifecycle ||
           trp_list_push(&baked->registry->allocator, &baked->starting, index);
}

/* Reaching the node `next` ends the subtrees that it is not in. An actor starts after its
 * components, so reaching another actor also starts the one before. */
static bool end_subtrees(const TrpDraft *draft, uint32_t next) {
    TrpBaked *baked = draft->baked;
    TrpBakedNode *nodes = baked->nodes.items;
    uint32_t last = next - 1, parent = next < baked->count ? nodes[next].parent : TRP_NO_NODE;
    for (uint32_t open = last; open != parent; open = nodes[open].parent) {
        nodes[open].end = next;
    }
    if (next < baked->count && !nodes[next].cls->is_actor) {
        return list_if_it_starts(draft, next);
    }
    return list_if_it_starts(draft, last && !nodes[last].cls->is_actor ? nodes[last].parent : last);
}

bool trp_draft_compile_nodes(TrpDraft *draft, uint32_t from, uint32_t to) {
    TrpBaked *baked = draft->baked;
    _Static_assert(TRP_MAX_CLASSES <= UINT16_MAX, "a group's index must fit");
    bool has_room =
        from || (draft->group_by_node = trp_arena_take(
                     &draft->scratch, baked->count * sizeof(uint16_t), sizeof(uint16_t)));
    for (uint32_t i = from; has_room && i < to; i++) {
        if (!link_image(draft, i)) {
            return false;
        }
        has_room =
            count_in_group(draft, i) && list_patches(baked, i) && (!i || end_subtrees(draft, i));
    }
    return (has_room && (to < baked->count || end_subtrees(draft, to))) ||
           trp_out_of_memory(&baked->registry->log);
}

bool trp_draft_group_nodes(TrpDraft *draft, uint32_t from, uint32_t to) {
    TrpBaked *baked = draft->baked;
    if (!trp_list_reserve(&baked->registry->allocator, &baked->grouped, baked->count)) {
        return trp_out_of_memory(&baked->registry->log);
    }
    for (uint32_t i = 0; !from && i < baked->groups.count; i++) {
        TrpBakedGroup *group = &baked->groups.items[i];
        group->first = baked->grouped.count;
        baked->grouped.count += group->count;
        group->count = 0;
    }
    for (uint32_t i = from; i < to; i++) {
        TrpBakedGroup *group = &baked->groups.items[draft->group_by_node[i]];
        baked->grouped.items[group->first + group->count++] = i;
    }
    return true;
}
