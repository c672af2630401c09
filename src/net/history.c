/* A server's copy of an entity's values, and what it remembers of how they changed: when each group
 * last did, and how wide each lane's steps were. records.c needs no more than that. */
#include "host.h"

/* Far enough back that no record's age reaches it. */
#define LONG_AGO ((uint32_t)1 << 31)

TRP_NET_APART void turn_epoch(TrpEntity *entity, uint32_t epoch) {
    uint32_t kept = epoch == entity->epoch + 1 ? UINT32_MAX : 0;
    TrpSlotPast *past = trp_slot_pasts(entity);
    for (TrpSlotState *state = entity->state.slots, *end = (void *)past; state != end;
         state++, past++) {
        past->older_steps |= state->steps;
        state->earlier_steps = state->steps & kept;
        state->steps = 0;
    }
    entity->epoch = epoch;
    memset(entity->shapes, 0, sizeof entity->shapes);
}

TRP_NET_INLINE TrpEntity *entity_now(TrpHost *host, uint32_t id) {
    TrpEntity *entity = &host->net.entities.items[id];
    if (TRP_NET_UNLIKELY(entity->epoch != host->tick / TRP_EPOCH)) {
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

TRP_NET_INLINE uint32_t take_float(TrpSlotState *state, float number, double steps, bool is_exact) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return take_lane(state, is_exact ? bits : trp_to_steps(number, steps), UINT32_MAX);
}

TRP_NET_INLINE uint32_t take_three(TrpSlotState *states, float x, float y, float z, double steps,
                                   bool is_exact) {
    return take_float(&states[0], x, steps, is_exact) | take_float(&states[1], y, steps, is_exact) |
           take_float(&states[2], z, steps, is_exact);
}

/* Transforms are most of what changes, so they do not go slot by slot. */
TRP_NET_INLINE uint64_t take_transform(const TrpEntity *entity, const TrpActor *actor,
                                       uint64_t groups) {
    enum { ROTATION = 3, SCALE = 7 }; /* slots after the position's first */
    uint32_t first = entity->type->groups[TRP_GROUP_POSITION].first;
    const TrpNetSlot *slots = entity->type->slots.items + first;
    TrpSlotState *states = entity->state.slots + first;
    uint64_t changed = 0;
    if (groups & TRP_GROUP(POSITION)) {
        const TrpVec3 *at = &actor->position_;
        uint32_t steps = slots->kind == TRP_LANE_FLOAT
                             ? take_three(states, at->x, at->y, at->z, slots->steps, false)
                             : take_three(states, at->x, at->y, at->z, 0, true);
        changed |= steps ? TRP_GROUP(POSITION) : 0;
    }
    if (groups & TRP_GROUP(ROTATION)) {
        const TrpQuat *turn = &actor->rotation_;
        double each = slots[ROTATION].steps;
        bool is_exact = slots[ROTATION].kind != TRP_LANE_FLOAT;
        uint32_t steps = take_three(states + ROTATION, turn->x, turn->y, turn->z, each, is_exact) |
                         take_float(states + ROTATION + 3, turn->w, each, is_exact);
        changed |= steps ? TRP_GROUP(ROTATION) : 0;
    }
    if (groups & TRP_GROUP(SCALE)) {
        const TrpVec3 *scale = &actor->scale_;
        uint32_t steps = take_three(states + SCALE, scale->x, scale->y, scale->z, 0, true);
        changed |= steps ? TRP_GROUP(SCALE) : 0;
    }
    return changed;
}

TRP_NET_APART uint32_t take_value(TrpNet *net, const TrpEntity *entity, const TrpNetSlot *slot,
                                  const TrpObject *object, size_t group) {
    TrpBytes *kept = &entity->state.values[slot->value];
    size_t size = trp_net_encode_slot(net, slot, object), total = size;
    if (entity->type->reference_groups >> group & 1) {
        trp_ids_add(&net->memory, &net->referrers, (uint32_t)(entity - net->entities.items));
    }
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

TRP_NET_INLINE uint64_t take_groups(TrpNet *net, const TrpEntity *entity, const TrpObject *object,
                                    uint64_t groups) {
    const TrpNetClass *type = entity->type;
    uint64_t changed = groups & TRP_TRANSFORM_GROUPS
                           ? take_transform(entity, (const TrpActor *)object, groups)
                           : 0;
    TRP_EACH_BIT (group, groups & ~TRP_TRANSFORM_GROUPS) {
        uint32_t index = type->groups[group].first, end = type->groups[group].end, steps = 0;
        for (; index < end; index++) {
            const TrpNetSlot *slot = &type->slots.items[index];
            steps |= trp_is_lane(slot) ? take_lane(&entity->state.slots[index],
                                                   trp_lane_load(slot, object), slot->mask)
                                       : take_value(net, entity, slot, object, (size_t)group);
        }
        changed |= (uint64_t)(steps != 0) << group;
    }
    return changed;
}

uint64_t trp_history_take(TrpHost *host, uint32_t id, const TrpObject *object, uint64_t groups) {
    return take_groups(&host->net, entity_now(host, id), object, groups);
}

uint64_t trp_history_take_transform(TrpHost *host, uint32_t id, const TrpActor *stand_in) {
    return trp_history_take(host, id, &stand_in->super, TRP_TRANSFORM_GROUPS);
}

/* A new owner has none of the owner's values, so those count as changed by any amount. */
uint64_t trp_history_take_role(TrpHost *host, uint32_t id, uint32_t role) {
    TrpEntity *entity = entity_now(host, id);
    const TrpNetClass *type = entity->type;
    uint64_t secrets = role >> 1 != entity->role >> 1 ? type->all_groups & TRP_OWNER_GROUPS : 0;
    TRP_EACH_BIT (group, secrets) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            entity->state.slots[i].steps = UINT32_MAX;
        }
    }
    entity->role = role;
    return take_lane(entity->state.slots, role, UINT32_MAX) ? TRP_GROUP(ROLE) | secrets : 0;
}

/* ---- Noting changes. An entity mostly changes the same groups as last time. ---- */

TRP_NET_APART void replace_latest(TrpEntity *entity, uint64_t groups, uint32_t last_tick) {
    TRP_EACH_BIT (group, entity->latest & ~groups) {
        trp_slot_pasts(entity)[entity->type->groups[group].first].changed = last_tick;
        entity->others_changed = last_tick;
    }
    entity->latest = groups;
}

TRP_NET_INLINE void note(TrpHost *host, uint32_t id, TrpEntity *entity, uint64_t groups) {
    uint32_t *changed_at = &host->changed_at.items[id];
    if (TRP_NET_UNLIKELY(groups != entity->latest)) {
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
    TRP_EACH_ITEM (change, net->changes) {
        if (TRP_NET_UNLIKELY(!change->groups ||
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
    entity->latest = TRP_GROUP(ROLE);
    entity->others_changed = host->changed_at.items[id] = never;
    trp_ids_remove(&host->changed, id);
}
