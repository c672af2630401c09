/* Reading records, and giving a client's objects their values. records.c tells how a lane is sent.
 */
#include "client.h"

/* ---- Reading ---- */

void trp_take_shape(TrpClient *client, TrpBitReader *reader, const TrpNetClass *type) {
    TrpReadShape *shape = &client->shape;
    shape->groups = shape->lane_bits = shape->slots.count = 0;
    shape->has_values = false;
    reader->failed |= !trp_net_reserve(&client->net.memory, &shape->slots, type->slots.count);
    TRP_EACH_BIT (group, reader->failed ? 0 : type->all_groups) {
        if (!trp_take_bits(reader, 1)) {
            continue;
        }
        shape->groups |= (uint64_t)1 << group;
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            uint64_t width = trp_is_lane(slot) && trp_take_bits(reader, 1)
                                 ? trp_take_bits(reader, TRP_WIDTH_BITS) + 1
                                 : 0;
            reader->failed |= width > slot->width;
            shape->slots.items[shape->slots.count] =
                (TrpReadSlot){i, (uint8_t)group, (uint8_t)width};
            shape->slots.count += width || !trp_is_lane(slot);
            shape->lane_bits += (size_t)width;
            shape->has_values |= !trp_is_lane(slot);
        }
    }
}

static void pass_over_slots(const TrpReadShape *shape, TrpBitReader *reader) {
    if (!shape->has_values && shape->lane_bits <= reader->end - reader->bits) {
        reader->bits += shape->lane_bits;
        return;
    }
    TRP_EACH_ITEM (slot, shape->slots) {
        if (slot->width) {
            trp_take_bits(reader, slot->width);
        } else {
            trp_take_sized_bytes(reader, TRP_NET_MAX_VALUE);
        }
    }
}

static bool take_slot(TrpNet *net, TrpBitReader *reader, TrpEntity *entity, TrpReadSlot read) {
    const TrpNetSlot *slot = &entity->type->slots.items[read.index];
    if (read.width) {
        uint32_t *lane = &entity->state.slots[read.index].lane;
        int32_t step =
            trp_signed_bits((uint32_t)trp_take_bits(reader, read.width) - *lane, read.width);
        *lane = (*lane + (uint32_t)step) & slot->mask;
        return step != 0;
    }
    TrpBitReader bytes = trp_take_sized_bytes(reader, TRP_NET_MAX_VALUE);
    size_t size = trp_bytes_left(&bytes);
    TrpBytes *kept = &entity->state.values[slot->value];
    if (!trp_net_reserve(&net->memory, &net->text, size)) {
        return false;
    }
    trp_copy_bytes(bytes, net->text.items);
    return !trp_net_same_bytes(kept, net->text.items, size) &&
           trp_net_assign(&net->memory, kept, net->text.items, size);
}

uint64_t trp_take_slots(TrpClient *client, TrpBitReader *reader, uint32_t id) {
    TrpEntity *entity = &client->net.entities.items[id];
    const TrpReadSlot *slot = client->shape.slots.items;
    uint64_t changed = 0;
    for (uint32_t left = reader->failed ? 0 : client->shape.slots.count; left; left--, slot++) {
        changed |= (uint64_t)take_slot(&client->net, reader, entity, *slot) << slot->group;
    }
    return changed;
}

void trp_take_record(TrpClient *client, TrpBitReader *reader, uint32_t id, uint64_t stamp) {
    TrpEntity *entity = &client->net.entities.items[id];
    const TrpNetClass *type = entity->type;
    TrpBitReader slots = *reader;
    pass_over_slots(&client->shape, reader);
    if (reader->failed || stamp <= entity->newest) {
        return;
    }
    entity->newest = stamp;
    bool was_owned = trp_client_owns(client, id);
    bool is_eased = type->is_actor && client->shape.groups & TRP_TRANSFORM_GROUPS &&
                    client->options.interpolation_delay >= 0;
    TrpPose before = is_eased && !entity->motion ? trp_pose_of(entity) : (TrpPose){0};
    uint32_t role = entity->state.slots[0].lane;
    uint64_t changed = trp_take_slots(client, &slots, id);
    if (was_owned && !trp_client_owns(client, id)) {
        trp_state_reset(&client->net, type, &entity->state, TRP_OWNER_GROUPS);
        changed |= TRP_OWNER_GROUPS;
    }
    if (trp_is_predicted(client, trp_entity_object(&client->net, id))) {
        changed &= ~TRP_TRANSFORM_GROUPS; /* until its steps can be repeated */
    } else if (changed & TRP_GROUP(PARENT)) {
        trp_motion_stop(client, id);
        changed |= TRP_TRANSFORM_GROUPS;
    } else if (is_eased && (changed & TRP_TRANSFORM_GROUPS)) {
        trp_motion_add(client, id, before, stamp,
                       (role ^ entity->state.slots[0].lane) >> TRP_ROLE_BITS != 0);
        changed &= ~TRP_TRANSFORM_GROUPS; /* it is placed once all packets are in */
    }
    if (changed) {
        trp_apply_groups(client, id, changed);
    }
}

/* ---- Applying ---- */

static void store_lane(const TrpNetSlot *slot, uint32_t lane, char *at) {
    TrpLaneValue value;
    size_t size = slot->width <= 8 ? 1 : slot->width / 8;
    if (slot->kind == TRP_LANE_FLOAT) {
        value.real = (float)trp_from_steps(lane, slot->steps);
    } else if (slot->kind == TRP_LANE_DOUBLE) {
        value.precise = trp_from_steps(lane, slot->steps);
        size = sizeof value.precise;
    } else if (slot->kind == TRP_LANE_LOW || slot->kind == TRP_LANE_HIGH) {
        memcpy(&value, at, size = sizeof value.wide);
        value.wide =
            slot->kind == TRP_LANE_LOW ? lane : (uint32_t)value.wide | (uint64_t)lane << 32;
    } else if (size == 1) {
        value.byte = (uint8_t)lane;
    } else if (size == 2) {
        value.half = (uint16_t)lane;
    } else {
        value.word = lane;
    }
    memcpy(at, &value, size);
}

static float float_at(const TrpEntity *entity, uint32_t index) {
    const TrpNetSlot *slot = &entity->type->slots.items[index];
    uint32_t lane = entity->state.slots[index].lane;
    float number;
    memcpy(&number, &lane, sizeof number);
    return slot->kind == TRP_LANE_FLOAT ? (float)trp_from_steps(lane, slot->steps) : number;
}

TrpPose trp_pose_of(const TrpEntity *entity) {
    uint32_t at = entity->type->groups[TRP_GROUP_POSITION].first;
    return (TrpPose){
        {float_at(entity, at), float_at(entity, at + 1), float_at(entity, at + 2)},
        {float_at(entity, at + 3), float_at(entity, at + 4), float_at(entity, at + 5),
         float_at(entity, at + 6)},
        {float_at(entity, at + 7), float_at(entity, at + 8), float_at(entity, at + 9)}};
}

static void store(TrpClient *client, TrpObject *object, const TrpProperty *property,
                  const void *value) {
    if (trp_value_equal(property->type, (char *)object + property->offset, value)) {
        return;
    }
    if (!property->replicated) { /* `enabled` and `tags`, whose on_change is the library's */
        trp_property_set(object, property, value);
    } else if (trp_property_store(object, property, value) && property->on_change.call) {
        (void)trp_net_push(&client->net.memory, &client->stored, property);
    }
}

/* Gives the slot after the property's last. */
static uint32_t store_property(TrpClient *client, const TrpEntity *entity, TrpObject *object,
                               uint32_t index) {
    const TrpNetSlot *slots = entity->type->slots.items, *slot = &slots[index];
    const TrpProperty *property = slot->property;
    if (trp_is_lane(slot)) {
        union {
            char bytes[TRP_LARGEST_IN_LANES];
            long double aligned;
        } value;
        memcpy(value.bytes, (char *)object + property->offset, property->type->size);
        for (; index < entity->type->slots.count && slots[index].property == property; index++) {
            store_lane(&slots[index], entity->state.slots[index].lane,
                       value.bytes + (slots[index].offset - property->offset));
        }
        store(client, object, property, value.bytes);
        return index;
    }
    const TrpBytes *bytes = &entity->state.values[slot->value];
    if (slot->kind == TRP_SLOT_PARTS) {
        trp_parts_apply(client, object, bytes, &entity->state.slots[index].lane);
        return index + 1;
    }
    TrpDecoding decoding =
        trp_net_decoding(&client->net, trp_bit_reader(bytes->items, bytes->count), false);
    client->net.referrer = (uint32_t)(entity - client->net.entities.items);
    void *value = trp_net_decode(&decoding, property->type, slot->steps, property->type->size);
    client->net.referrer = 0;
    if (value) {
        store(client, object, property, value);
    } else {
        trp_channel_fail(&client->channel, "the server's %s.%s %s",
                         trp_class_name(entity->type->cls), property->name, decoding.fault);
    }
    trp_scratch_free(&decoding.scratch);
    return index + 1;
}

TrpActor *trp_find_parent(TrpClient *client, uint32_t id, bool *is_waiting) {
    const TrpBytes *bytes = &client->net.entities.items[id].state.values[0];
    TrpDecoding decoding =
        trp_net_decoding(&client->net, trp_bit_reader(bytes->items, bytes->count), false);
    decoding.finds_hidden = true;
    TrpObject *parent = bytes->count ? trp_net_decode_object(&decoding) : NULL;
    trp_scratch_free(&decoding.scratch);
    *is_waiting = bytes->count && !trp_is_a(TrpActor, parent);
    return trp_cast(TrpActor, parent);
}

static bool lies_below(const TrpActor *actor, const TrpActor *ancestor) {
    while (actor && actor != ancestor) {
        actor = trp_parent(actor);
    }
    return actor != NULL;
}

/* Its parent may be missing, or still below it, until other records come. */
static void attach(TrpClient *client, uint32_t id, TrpActor *actor) {
    bool is_waiting;
    TrpActor *parent = trp_find_parent(client, id, &is_waiting);
    if (!parent && !is_waiting) {
        parent = trp_mirror_shelter(client);
        is_waiting = trp_ref(TrpActor, parent).handle == client->limbo.handle;
    }
    if (parent && parent != trp_parent(actor)) {
        is_waiting |= trp_is_deferred(parent) != trp_is_deferred(actor) ||
                      lies_below(parent, actor) || !trp_attach(actor, parent);
    }
    trp_ids_put(&client->net.memory, &client->homeless, id, is_waiting);
}

static void store_role(TrpClient *client, uint32_t id, TrpObject *object) {
    bool flag = client->net.entities.items[id].state.slots[0].lane & TRP_ROLE_FLAG;
    TrpPawn *pawn = trp_cast(TrpPawn, object);
    if (pawn) {
        pawn->is_driven_elsewhere = flag && !trp_client_owns(client, id);
    } else if (flag && trp_is_a(TrpScene, object)) {
        trp_scene_make_current((TrpScene *)object);
    }
}

void trp_store_groups(TrpClient *client, uint32_t id, uint64_t groups) {
    TrpNet *net = &client->net;
    const TrpEntity *entity = &net->entities.items[id];
    const TrpNetClass *type = entity->type;
    TrpObject *object = trp_entity_object(net, id);
    if (!object) {
        return;
    }
    if (groups & TRP_GROUP(ROLE)) {
        store_role(client, id, object);
    }
    if (type->is_actor && !type->is_scene && (groups & TRP_GROUP(PARENT))) {
        attach(client, id, (TrpActor *)object);
    }
    if (type->is_actor && (groups & TRP_TRANSFORM_GROUPS)) {
        trp_motion_place(client, id);
    }
    groups &= type->all_groups & ~(TRP_GROUP(ROLE) | TRP_GROUP(PARENT) | TRP_TRANSFORM_GROUPS);
    TRP_EACH_BIT (group, groups) {
        for (uint32_t i = type->groups[group].first;
             i < type->groups[group].end && trp_class_of_(object);) {
            i = store_property(client, entity, object, i);
        }
    }
}

void trp_tell_stored(TrpClient *client, uint32_t id, uint32_t first, uint32_t end) {
    TrpObject *object = trp_entity_object(&client->net, id);
    for (uint32_t i = first; i < end && trp_class_of_(object); i++) {
        const TrpCallable *on_change = &client->stored.items[i]->on_change;
        on_change->call(object, NULL, on_change);
    }
}

/* What the game has changed by now is put back first, since the new copy would hide it. */
void trp_apply_groups(TrpClient *client, uint32_t id, uint64_t groups) {
    TrpNet *net = &client->net;
    uint64_t strayed = trp_watch_update(net, id);
    groups |= trp_is_predicted(client, trp_entity_object(net, id)) ? 0 : strayed;
    trp_store_groups(client, id, groups);
    trp_tell_stored(client, id, 0, client->stored.count);
    client->stored.count = 0;
    trp_watch_take(net, id);
}

void trp_revert_changes(TrpClient *client) {
    TrpNet *net = &client->net;
    trp_watch_take_log(net);
    trp_watch_compare(net);
    for (uint32_t i = 0; i < net->changes.count && trp_client_goes_on(client); i++) {
        TrpChange change = net->changes.items[i];
        const TrpObject *object = trp_entity_object(net, change.id);
        if (object && !trp_is_predicted(client, object)) {
            trp_apply_groups(client, change.id, change.groups);
        }
    }
}
