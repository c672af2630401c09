/* Moving one instance over to a new baked tree. Whatever is still as the old tree made it follows
 * the new one, and whatever play has changed stays. */
#include "world/reshape.h"

#include <string.h>

/* A value that differs between a node's two images. */
typedef struct Leaf {
    const TrpProperty *property;
    const TrpType *type;
    uint32_t offset;
} Leaf;

/* Nodes are counted from their instance's root. */
typedef struct Part {
    uint32_t former;          /* the node at the same address before, or TRP_NO_NODE */
    bool keeps_class;         /* so that its object lives on */
    const void *former_image; /* in its class's new layout */
    TRP_ARRAY(Leaf) leaves;
} Part;

/* Worked out once for all the instances of one tree. */
typedef struct Difference {
    const TrpBaked *former, *baked;
    uint32_t former_root, root, former_count, count;
    uint32_t *successors; /* by former node */
    Part *parts;
    bool keeps_shape;
} Difference;

static const TrpBakedNode *node_at(const Difference *difference, uint32_t part) {
    return &difference->baked->nodes.items[difference->root + part];
}

static const TrpBakedNode *former_at(const Difference *difference, uint32_t part) {
    return &difference->former->nodes.items[difference->former_root + part];
}

/* A clone of something that its file no longer has becomes a plain object of its class. */
static bool find_root(const TrpReshape *reshape, Difference *difference, TrpBuffer *address) {
    const TrpBaked *former = difference->former;
    const TrpClass *cls = former_at(difference, 0)->cls;
    const TrpBaked *baked = former->cls ? trp_class_baked(former->cls)
                                        : trp_map_pointer(reshape->scenes, trp_pointer_key(former));
    if (!baked) {
        return false;
    }
    trp_baked_address(former, 0, difference->former_root, address);
    uint32_t root = trp_baked_find(baked, 0, trp_buffer_text(address));
    bool is_there = root < baked->count && baked->nodes.items[root].cls == cls;
    difference->baked = is_there ? baked : trp_class_baked(cls);
    difference->root = is_there ? root : 0;
    return difference->baked && !address->failed;
}

static bool match_nodes(Difference *difference, TrpBuffer *address) {
    bool same_addresses = difference->count == difference->former_count;
    for (uint32_t i = 1; same_addresses && i < difference->count; i++) {
        const TrpBakedNode *now = node_at(difference, i), *then = former_at(difference, i);
        same_addresses = now->id == then->id &&
                         now->scope - difference->root == then->scope - difference->former_root &&
                         now->scope < difference->baked->count;
    }
    difference->keeps_shape = same_addresses;
    for (uint32_t i = 0; i < difference->count; i++) {
        difference->parts[i].former = TRP_NO_NODE;
    }
    for (uint32_t i = 0; i < difference->former_count; i++) {
        uint32_t part = i;
        if (i && !same_addresses) {
            trp_buffer_truncate(address, 0);
            trp_baked_address_below(difference->former, difference->former_root,
                                    difference->former_root + i, address);
            part = trp_baked_find_below(difference->baked, difference->root,
                                        trp_buffer_text(address)) -
                   difference->root;
        }
        bool is_matched = part < difference->count && difference->parts[part].former == TRP_NO_NODE;
        difference->successors[i] = is_matched ? part : TRP_NO_NODE;
        if (is_matched) {
            const TrpBakedNode *now = node_at(difference, part), *then = former_at(difference, i);
            difference->parts[part] = (Part){.former = i, .keeps_class = now->cls == then->cls};
            difference->keeps_shape &=
                now->cls == then->cls &&
                (!i || now->parent - difference->root == then->parent - difference->former_root);
        }
    }
    return !address->failed;
}

static bool same_node(void *user, TrpHandle former, TrpHandle now) {
    const Difference *difference = user;
    uint32_t from = trp_ref_node(former) - difference->former_root,
             to = trp_ref_node(now) - difference->root;
    if (!former || !now || from >= difference->former_count) {
        return former == now && (!former || to >= difference->count);
    }
    return difference->successors[from] == to && to < difference->count &&
           difference->parts[to].keeps_class;
}

static bool list_leaves(TrpReshape *reshape, Difference *difference, uint32_t index, Leaf leaf) {
    Part *part = &difference->parts[index];
    bool done = true;
    for (uint32_t i = 0; done && i < leaf.type->count; i++) {
        const TrpProperty *member = leaf.type->members[i];
        Leaf inner = {leaf.property ? leaf.property : member, member->type,
                      leaf.offset + member->offset};
        if (member->type->kind == TRP_TYPE_STRUCT) {
            done = list_leaves(reshape, difference, index, inner);
        } else if (!trp_value_compare(member->type, (const char *)part->former_image + inner.offset,
                                      (const char *)node_at(difference, index)->image +
                                          inner.offset,
                                      same_node, difference)) {
            done = trp_list_push(&reshape->scratch, &part->leaves, inner);
        }
    }
    return done;
}

static bool compare_images(TrpReshape *reshape, Difference *difference, uint32_t index) {
    Part *part = &difference->parts[index];
    const TrpBakedNode *former = former_at(difference, part->former);
    const TrpType *layout = &former->cls->layout;
    const TrpRelayout *relayout = trp_relayout_of(reshape, former->cls);
    const TrpFormerClass *former_class = trp_former_class(reshape->classes, former->cls);
    if (!relayout || (former_class && former_class->cls.native != former->cls->native)) {
        return relayout != NULL; /* no object of such a class is alive */
    }
    void *image = relayout->is_needed
                      ? trp_arena_take(&reshape->arena, layout->size, layout->alignment)
                      : former->image;
    if (image && relayout->is_needed) {
        trp_relayout(relayout, former->cls, image, former->image, NULL);
    }
    part->former_image = image;
    return image &&
           (!part->keeps_class || list_leaves(reshape, difference, index, (Leaf){NULL, layout, 0}));
}

static const Difference *difference_for(TrpReshape *reshape, const TrpInstance *instance) {
    uint64_t key = trp_pointer_key(&instance->baked->nodes.items[instance->root]);
    Difference *difference = trp_map_pointer(&reshape->differences, key);
    if (difference || !(difference = trp_arena_new(&reshape->arena, Difference, 1))) {
        return difference;
    }
    *difference = (Difference){
        .former = instance->baked, .former_root = instance->root, .former_count = instance->count};
    TrpBuffer address = {.allocator = reshape->scratch};
    if (!find_root(reshape, difference, &address)) {
        return NULL;
    }
    difference->count = node_at(difference, 0)->end - difference->root;
    difference->parts = trp_arena_new(&reshape->arena, Part, difference->count);
    difference->successors = trp_arena_new(&reshape->arena, uint32_t, difference->former_count);
    bool done = difference->parts && difference->successors && match_nodes(difference, &address);
    for (uint32_t i = 0; done && i < difference->count; i++) {
        done = difference->parts[i].former == TRP_NO_NODE || compare_images(reshape, difference, i);
    }
    return done && trp_map_set_pointer(&reshape->scratch, &reshape->differences, key, difference)
               ? difference
               : NULL;
}

typedef struct Move {
    TrpReshape *reshape;
    TrpWorld *world;
    const Difference *difference;
    TrpInstance *former, *instance;
    uint32_t index; /* of `instance` */
} Move;

static TrpObject *former_object(const Move *move, uint32_t part) {
    return trp_member_at(move->world, move->former, move->former->root + part);
}

static TrpObject *object_at(const Move *move, uint32_t part) {
    return trp_member_at(move->world, move->instance, move->instance->root + part);
}

/* The object that was at this part's address, whatever its class. */
static TrpObject *predecessor(const Move *move, uint32_t part) {
    uint32_t former = move->difference->parts[part].former;
    return former != TRP_NO_NODE ? former_object(move, former) : NULL;
}

static TrpActor *file_parent(const Move *move, uint32_t part) {
    return (TrpActor *)object_at(move,
                                 node_at(move->difference, part)->parent - move->instance->root);
}

/* Whether play has left the part's former object where its file put it. */
static bool was_in_place(const Move *move, uint32_t part) {
    const TrpObject *object = predecessor(move, part);
    uint32_t parent = former_at(move->difference, move->difference->parts[part].former)->parent;
    return trp_up(TrpObject, trp_parent(object)) ==
           former_object(move, parent - move->former->root);
}

static bool add_member(const Move *move, uint32_t part, TrpActor *parent) {
    TrpReshape *reshape = move->reshape;
    TrpObject *before = predecessor(move, part);
    TrpObject *object =
        trp_member_create(move->world, move->index, move->instance->root + part, TRP_ANY_SLOT);
    if (!object) {
        return false;
    }
    object->state_ |= TRP_PENDING;
    trp_link(move->world, object, parent);
    return trp_list_push(&reshape->scratch, &reshape->added, object) &&
           (!before || trp_map_set_number(&reshape->scratch, &reshape->replacements,
                                          before->handle_, object->handle_));
}

/* What play destroyed stays destroyed. A component cannot change actors, so it is made anew. */
static bool take_member(const Move *move, uint32_t part, bool *in_place) {
    const Part *known = &move->difference->parts[part];
    TrpObject *object = predecessor(move, part);
    TrpActor *parent = part ? file_parent(move, part) : NULL;
    bool is_actor = node_at(move->difference, part)->cls->is_actor;
    *in_place = parent && (!object || was_in_place(move, part));
    if (object && known->keeps_class && (is_actor || !part || trp_parent(object) == parent)) {
        trp_members(move->instance)[part] = trp_place_of(object);
        move->instance->live++;
        return true;
    }
    if (object && !*in_place && is_actor) {
        parent = trp_parent(object);
    }
    return !parent || (!object && known->former != TRP_NO_NODE) || add_member(move, part, parent);
}

static bool is_as_it_was_made(void *user, TrpHandle ref, TrpHandle image_ref) {
    const Move *move = user;
    return trp_resolve_(move->world, ref & ~TRP_UNFIT_) ==
           trp_image_target(move->world, move->former, image_ref);
}

static bool is_untouched(const Move *move, const TrpObject *object, const Part *part,
                         const TrpType *type, uint32_t offset) {
    return trp_value_compare(type, (const char *)object + offset,
                             (const char *)part->former_image + offset, is_as_it_was_made,
                             (void *)move);
}

static bool update_values(const Move *move, uint32_t index, TrpObject *object) {
    TrpReshape *reshape = move->reshape;
    const Part *part = &move->difference->parts[index];
    for (uint32_t i = 0; i < part->leaves.count; i++) {
        Leaf leaf = part->leaves.items[i];
        void *value = (char *)object + leaf.offset;
        if (!is_untouched(move, object, part, leaf.type, leaf.offset)) {
            continue;
        }
        if (!trp_value_assign(trp_store_of(object), leaf.type, value,
                              (const char *)node_at(move->difference, index)->image +
                                  leaf.offset) ||
            (leaf.property->on_change.call &&
             !trp_list_push(&reshape->scratch, &reshape->changed,
                            ((TrpChanged){object->handle_, leaf.property})))) {
            return false;
        }
        trp_value_bind(move->world, move->instance, leaf.type, value);
    }
    return true;
}

/* An object that replaces one of another class takes over what play changed of what they share. */
static bool inherit_values(const Move *move, uint32_t index, TrpObject *object,
                           const TrpObject *before) {
    bool done = !(before->state_ & TRP_HAS_EXTRAS) ||
                !trp_extras_of(move->world, before)->renamed ||
                trp_set_name(object, trp_name(before));
    TRP_EACH_ITEM (each, object->kind_->cls->properties) {
        const TrpProperty *property = *each;
        const void *value = trp_property_at(before, property);
        if (done && value &&
            !is_untouched(move, before, &move->difference->parts[index], property->type,
                          property->offset)) {
            done = trp_value_assign(trp_store_of(object), property->type,
                                    (char *)object + property->offset, value);
        }
    }
    return done;
}

/* The file's own children come first, in its order. A move that would make a loop with what play
 * has done is left out. */
static void put_in_order(const Move *move, const bool *in_place) {
    for (uint32_t part = 1; part < move->instance->count; part++) {
        TrpObject *object = in_place[part] ? object_at(move, part) : NULL;
        TrpActor *parent = file_parent(move, part);
        if (object && trp_parent(object) != parent && !trp_is_at_or_above(object, parent)) {
            trp_move_quietly(move->world, object, parent);
        }
    }
    for (uint32_t part = move->instance->count; part-- > 1;) {
        TrpObject *object = in_place[part] ? object_at(move, part) : NULL;
        if (object && trp_parent(object) == file_parent(move, part)) {
            trp_move_to_front(move->world, object);
        }
    }
}

/* Those that live on leave the former instance, which keeps the doomed until they are destroyed. */
static bool part_ways(const Move *move, uint32_t former_index) {
    TrpReshape *reshape = move->reshape;
    bool done = true;
    for (uint32_t i = 0; i < move->former->count; i++) {
        TrpObject *object = former_object(move, i);
        uint32_t part = move->difference->successors[i];
        if (object && part != TRP_NO_NODE && object_at(move, part) == object) {
            object->instance_ = move->index & TRP_INDEX_MASK;
            object->node_ = (move->instance->root + part) & TRP_INDEX_MASK;
            trp_members(move->former)[i] = 0;
            move->former->live--;
        } else if (object) {
            done &= trp_list_push(&reshape->scratch, &reshape->doomed, object);
        }
    }
    move->instance->requested = move->former->requested;
    move->former->serial = 0;
    if (!move->former->live) {
        trp_instance_release(move->world, former_index);
    }
    if (!move->instance->live) {
        trp_instance_release(move->world, move->index);
    }
    return done;
}

bool trp_reshape_instance(TrpReshape *reshape, uint32_t index) {
    TrpWorld *world = reshape->world;
    const TrpInstance *former = &world->instances.items[index];
    const TrpBaked *baked = former->baked;
    if (baked->cls ? baked->cls->baked == baked
                   : !trp_map_find(reshape->scenes, trp_pointer_key(baked))) {
        return true;
    }
    Move move = {.reshape = reshape, .world = world, .difference = difference_for(reshape, former)};
    const Difference *difference = move.difference;
    move.index = difference ? trp_instance_create_empty(world, difference->baked, difference->root,
                                                        former->serial)
                            : TRP_NO_NODE;
    bool *in_place = move.index != TRP_NO_NODE ? trp_world_scratch(world, difference->count) : NULL;
    if (!in_place) {
        return false;
    }
    move.former = &world->instances.items[index];
    move.instance = &world->instances.items[move.index];
    bool done = true;
    for (uint32_t part = 0; done && part < difference->count; part++) {
        done = take_member(&move, part, &in_place[part]);
    }
    for (uint32_t part = 0; done && part < difference->count; part++) {
        TrpObject *object = object_at(&move, part), *before = predecessor(&move, part);
        done = !object ||
               (object == before ? update_values(&move, part, object)
                                 : trp_member_bind(world, object) &&
                                       (!before || inherit_values(&move, part, object, before)));
    }
    if (done && !difference->keeps_shape) {
        reshape->restructured = true;
        put_in_order(&move, in_place);
    }
    return done && part_ways(&move, index);
}
