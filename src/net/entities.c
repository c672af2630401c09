/* The table of entities, and the values that are kept for each. */
#include "session.h"

static size_t slots_size(const TrpNetClass *type) {
    return type->slots.count * sizeof(TrpSlotState);
}

static size_t values_size(const TrpNet *net, const TrpNetClass *type) {
    return type->value_count * sizeof(TrpBytes) +
           (net->is_client ? 0 : type->slots.count * sizeof(TrpSlotPast));
}

bool trp_state_create(TrpNet *net, const TrpNetClass *type, TrpState *state) {
    state->values = trp_net_allocate(&net->memory, values_size(net, type));
    state->slots = trp_block_take(&net->memory, &net->pools, slots_size(type));
    if (!state->values || !state->slots) {
        trp_state_free(net, type, state);
        return false;
    }
    memset(state->slots, 0, slots_size(type));
    return true;
}

void trp_state_free(TrpNet *net, const TrpNetClass *type, TrpState *state) {
    for (uint32_t i = 0; state->values && i < type->value_count; i++) {
        trp_net_free_list(&net->memory, &state->values[i]);
    }
    trp_net_free(&net->memory, state->values, values_size(net, type));
    trp_block_give_back(&net->pools, state->slots, slots_size(type));
    *state = (TrpState){0};
}

void trp_state_reset(TrpNet *net, const TrpNetClass *type, TrpState *state, uint64_t groups) {
    TRP_EACH_BIT (group, groups & type->all_groups) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            state->slots[i] = type->defaults.slots[i];
            if (!trp_is_lane(slot)) {
                const TrpBytes *value = &type->defaults.values[slot->value];
                trp_net_assign(&net->memory, &state->values[slot->value], value->items,
                               value->count);
            }
        }
    }
}

TrpEntity *trp_entity_add(TrpNet *net, uint32_t id, TrpNetClass *type) {
    TrpState state;
    if (!trp_net_lengthen(&net->memory, &net->entities, id + 1u) ||
        !trp_state_create(net, type, &state)) {
        return NULL;
    }
    trp_state_reset(net, type, &state, UINT64_MAX);
    TrpEntity *entity = &net->entities.items[id];
    entity->type = type;
    entity->state = state;
    net->entity_count++;
    return entity;
}

void trp_entity_bind(TrpNet *net, uint32_t id, const TrpObject *object) {
    if ((net->entities.items[id].handle = trp_handle_(object)) != 0) {
        trp_watch_place(net, object, id);
    }
}

void trp_entity_remove(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    uint32_t generation = entity->generation;
    trp_watch_stop(net, id);
    trp_ids_remove(&net->referrers, id);
    trp_state_free(net, entity->type, &entity->state);
    memset(entity, 0, sizeof *entity);
    entity->generation = generation;
    net->entity_count--;
}

void trp_entity_put(const TrpNet *net, TrpBitWriter *writer, uint32_t id) {
    trp_put_number(writer, id);
    trp_put_number(writer, net->entities.items[id].generation);
}

uint32_t trp_entity_take(const TrpNet *net, TrpBitReader *reader) {
    uint32_t id = (uint32_t)trp_take_number(reader, UINT32_MAX);
    uint64_t generation = trp_take_number(reader, UINT32_MAX);
    return id < net->entities.count && net->entities.items[id].type &&
                   net->entities.items[id].generation == generation
               ? id
               : 0;
}

bool trp_net_is_part_of(const TrpObject *object, const TrpObject *whole, TrpBuffer *address) {
    trp_buffer_truncate(address, 0);
    return trp_address_of_part(object, whole, address);
}
