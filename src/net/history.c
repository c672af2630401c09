/* A server's copy of an entity's values, and what it remembers of how they changed: when each group
 * last did, and how wide each lane's steps were. records.c needs no more than that. */
#include "host.h"

/* Far enough back that no record's age reaches it. */
#define LONG_AGO ((uint32_t)1 << 31)

TRP_NEVER_INLINE void turn_epoch(TrpEntity *entity, uint32_t epoch) {
    uint32_t kept = epoch == entity->epoch + 1 ? UINT32_MAX : 0;
    const TrpNetClass *type = entity->type;
    TrpSlotState *states = entity->state.slots;
    TrpSlotPast *pasts = trp_slot_pasts(entity);
    TRP_EACH_BIT (group, entity->ever_changed) {
        for (uint32_t i = type->groups[group].first, end = type->groups[group].end; i < end; i++) {
            pasts[i].older_steps |= states[i].steps;
            pasts[i].earlier_steps = states[i].steps & kept;
            states[i].steps = 0;
        }
    }
    entity->epoch = epoch;
}

TRP_NET_INLINE TrpEntity *entity_now(TrpHost *host, uint32_t id) {
    TrpEntity *entity = &host->net.entities.items[id];
    if (TRP_UNLIKELY(entity->epoch != host->tick / TRP_EPOCH)) {
        turn_epoch(entity, host->tick / TRP_EPOCH);
    }
    return entity;
}

/* ---- Taking values. Each of these gives 0 unless it found a change. ---- */

TRP_NET_INLINE uint32_t take_lane(TrpSlotState *state, uint32_t lane, uint32_t mask) {
    uint32_t step = trp_step_bits(lane - state->lane, mask);
    state->lane = lane;
    state->steps |= step;
    return step;
}

/* Transforms are most of what changes, so they do not go slot by slot. */
TRP_NET_INLINE uint64_t take_floats(const TrpEntity *entity, unsigned group, const void *floats,
                                    size_t count) {
    uint32_t first = entity->type->groups[group].first, steps = 0;
    const TrpNetSlot *slot = &entity->type->slots.items[first];
    TrpSlotState *states = &entity->state.slots[first];
    if (slot->kind == TRP_LANE_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            float number;
            memcpy(&number, (const char *)floats + i * sizeof number, sizeof number);
            steps |= take_lane(&states[i], trp_to_steps(number, slot->steps), UINT32_MAX);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, (const char *)floats + i * sizeof bits, sizeof bits);
            steps |= take_lane(&states[i], bits, UINT32_MAX);
        }
    }
    return (uint64_t)(steps != 0) << group;
}

static uint32_t take_value(TrpNet *net, const TrpEntity *entity, const TrpNetSlot *slot,
                           const TrpObject *object) {
    TrpBytes *kept = &entity->state.values[slot->value];
    net->referrer = slot->property ? (uint32_t)(entity - net->entities.items) : 0;
    size_t size = trp_net_encode_slot(net, slot, object), total = size;
    net->referrer = 0;
    if (trp_net_same_bytes(kept, net->value.room.items, size)) {
        return 0;
    }
    for (uint32_t i = 0; i < entity->type->value_count; i++) {
        total += i == slot->value ? 0 : entity->state.values[i].count;
    }
    if (total > TRP_NET_MAX_VALUE && slot->property) {
        trp_net_report(net->world, TRP_ERROR, TRP_LIMIT_EXCEEDED,
                       "%s's '%s' is not sent, since its values would take %zu bytes and the "
                       "limit is %d",
                       trp_class_name(entity->type->cls), slot->property->name, total,
                       TRP_NET_MAX_VALUE);
        return 0;
    }
    return trp_net_assign(&net->memory, kept, net->value.room.items, size);
}

TRP_NEVER_INLINE uint64_t take_slots(TrpNet *net, const TrpEntity *entity, const TrpObject *object,
                                     const TrpObject *lanes, uint64_t groups) {
    const TrpNetClass *type = entity->type;
    uint64_t changed = 0;
    TRP_EACH_BIT (group, groups) {
        uint32_t index = type->groups[group].first, end = type->groups[group].end, steps = 0;
        for (; index < end; index++) {
            const TrpNetSlot *slot = &type->slots.items[index];
            steps |= trp_is_lane(slot) ? take_lane(&entity->state.slots[index],
                                                   trp_lane_load(slot, lanes), slot->mask)
                                       : take_value(net, entity, slot, object);
        }
        changed |= (uint64_t)(steps != 0) << group;
    }
    return changed;
}

TRP_NET_INLINE uint64_t take_groups(TrpNet *net, const TrpEntity *entity, const TrpObject *object,
                                    uint64_t groups) {
    const TrpNetClass *type = entity->type;
    const TrpActor *actor = (const TrpActor *)object;
    uint64_t changed = 0;
    if (groups & TRP_GROUP(POSITION)) {
        changed = take_floats(entity, TRP_GROUP_POSITION, &actor->position_, 3);
    }
    if (groups & TRP_GROUP(ROTATION)) {
        changed |= take_floats(entity, TRP_GROUP_ROTATION, &actor->rotation_, 4);
    }
    for (uint64_t left = groups & type->number_groups; left; left &= left - 1) {
        uint32_t index = type->groups[trp_net_lowest_bit(left)].first;
        const TrpNetSlot *slot = &type->slots.items[index];
        uint32_t step =
            take_lane(&entity->state.slots[index], trp_lane_load(slot, object), slot->mask);
        changed |= step ? left & ~(left - 1) : 0;
    }
    groups &= ~(TRP_GROUP(POSITION) | TRP_GROUP(ROTATION) | type->number_groups);
    return groups ? changed | take_slots(net, entity, object, object, groups) : changed;
}

uint64_t trp_history_take(TrpHost *host, uint32_t id, const TrpObject *object, uint64_t groups) {
    return take_groups(&host->net, entity_now(host, id), object, groups);
}

uint64_t trp_history_take_stand_in(TrpHost *host, uint32_t id, const TrpObject *object,
                                   const TrpActor *stand_in, uint64_t groups) {
    return trp_history_take(host, id, &stand_in->super, TRP_TRANSFORM_GROUPS) |
           take_slots(&host->net, entity_now(host, id), object, &stand_in->super,
                      groups & TRP_GROUP(ENABLED));
}

void trp_history_widen(TrpHost *host, uint32_t id, uint64_t groups) {
    const TrpEntity *entity = entity_now(host, id);
    TRP_EACH_BIT (group, groups) {
        for (uint32_t i = entity->type->groups[group].first; i < entity->type->groups[group].end;
             i++) {
            entity->state.slots[i].steps = UINT32_MAX;
        }
    }
}

/* A new owner has none of the owner's values, so those count as changed by any amount. */
uint64_t trp_history_take_role(TrpHost *host, uint32_t id, uint32_t role) {
    TrpEntity *entity = entity_now(host, id);
    const TrpNetClass *type = entity->type;
    uint64_t secrets = role >> 1 != entity->role >> 1 ? type->all_groups & TRP_OWNER_GROUPS : 0;
    trp_history_widen(host, id, secrets);
    entity->role = role;
    return take_lane(entity->state.slots, role | entity->teleports, UINT32_MAX)
               ? TRP_GROUP(ROLE) | secrets
               : 0;
}

/* ---- Noting changes. An entity mostly changes the same groups as last time. ---- */

TRP_NEVER_INLINE void replace_latest(TrpEntity *entity, uint64_t groups, uint32_t last_tick) {
    TRP_EACH_BIT (group, entity->latest & ~groups) {
        trp_slot_pasts(entity)[entity->type->groups[group].first].changed = last_tick;
        entity->others_changed = last_tick;
    }
    entity->latest = groups;
    entity->ever_changed |= groups;
}

TRP_NET_INLINE void note(TrpHost *host, uint32_t id, TrpEntity *entity, uint64_t groups) {
    uint32_t *changed_at = &host->changed_at.items[id];
    if (TRP_UNLIKELY(groups != entity->latest)) {
        if (!groups) {
            return;
        }
        replace_latest(entity, *changed_at == host->tick ? groups | entity->latest : groups,
                       *changed_at);
    }
    *changed_at = host->tick;
    host->changed.items[id / 64] |= (uint64_t)1 << id % 64;
}

void trp_history_note(TrpHost *host, uint32_t id, uint64_t groups) {
    note(host, id, &host->net.entities.items[id], groups);
}

void trp_history_take_changes(TrpHost *host) {
    TrpNet *net = &host->net;
    TrpChange *left = net->changes.items;
    const TrpChange *change = net->changes.items;
    for (uint32_t count = net->changes.count; count; count--, change++) {
        if (TRP_UNLIKELY(!change->groups ||
                         change->groups & (TRP_GROUP(ROLE) | TRP_GROUP(PARENT)) ||
                         trp_ids_have(&host->loose, change->id))) {
            *left++ = *change;
        } else {
            TrpEntity *entity = entity_now(host, change->id);
            note(host, change->id, entity,
                 take_groups(net, entity, change->object, change->groups));
        }
    }
    net->changes.count = net->changes.count ? (uint32_t)(left - net->changes.items) : 0;
}

/* Its `latest` is never 0, so that a look which finds nothing counts as unusual. */
void trp_history_begin(TrpHost *host, uint32_t id) {
    TrpEntity *entity = &host->net.entities.items[id];
    uint32_t never = host->tick - LONG_AGO;
    for (uint32_t i = 0; i < entity->type->slots.count; i++) {
        entity->state.slots[i] = (TrpSlotState){.lane = entity->state.slots[i].lane};
        trp_slot_pasts(entity)[i] = (TrpSlotPast){.changed = never};
    }
    entity->latest = entity->ever_changed = TRP_GROUP(ROLE);
    entity->others_changed = host->changed_at.items[id] = never;
    trp_ids_remove(&host->changed, id);
}
