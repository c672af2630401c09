/* Writing records.
 *
 * Only a lane's low bits are sent: enough of them that the client can tell the value from any that
 * it may hold, which is one from the last that it acknowledged up to the present one. So neither
 * side keeps old values, and a record does not say what it is a difference from. That lets clients
 * that are about as far behind share one record. */
#include "records.h"

void trp_records_start(TrpRecords *records, TrpNet *net) {
    *records = (TrpRecords){.net = net, .bits.memory = &net->memory};
}

void trp_records_free(TrpRecords *records) {
    TrpNetMemory *memory = &records->net->memory;
    for (uint32_t i = 0; i < records->shapes.capacity; i++) {
        trp_net_free_list(memory, &records->shapes.items[i].slots);
    }
    trp_net_free_list(memory, &records->shapes);
    trp_net_free_list(memory, &records->first_shapes);
    trp_net_free_list(memory, &records->first_slots);
    trp_net_free_list(memory, &records->batches);
    trp_net_free_list(memory, &records->runs);
    trp_net_free_list(memory, &records->lots);
    trp_net_free_list(memory, &records->first_lots);
    trp_net_free_list(memory, &records->bits.room);
}

void trp_records_begin(TrpRecords *records, uint32_t tick) {
    TrpNetMemory *memory = &records->net->memory;
    for (uint32_t i = 1; i < records->batches.count; i++) {
        TrpRecordShape *shape = &records->shapes.items[records->batches.items[i].shape];
        shape->batch = shape->run = 0;
    }
    if (tick % TRP_EPOCH == 0) {
        trp_forget_shapes(records);
    }
    if (records->first_lots.count) {
        memset(records->first_lots.items, 0, records->first_lots.count * sizeof(uint32_t));
    }
    records->tick = tick;
    records->bits.bits = records->batches.count = records->runs.count = records->lots.count = 0;
    (void)(trp_net_lengthen(memory, &records->first_lots, records->net->entities.count / 64 + 1) &&
           trp_net_lengthen(memory, &records->shapes, 1) &&
           trp_net_lengthen(memory, &records->batches, 1) &&
           trp_net_lengthen(memory, &records->runs, 1) &&
           trp_net_lengthen(memory, &records->lots, 1));
}

static void put_slots(TrpBitWriter *writer, const TrpEntity *entity, const TrpShapedSlots *slots) {
    const TrpSlotState *states = entity->state.slots;
    uint64_t held = 0;
    unsigned size = 0;
    TRP_EACH_ITEM (slot, *slots) {
        if (!slot->full_width || size + slot->width > TRP_BITS_AT_ONCE) {
            trp_put_bits(writer, held, size);
            held = size = 0;
        }
        if (slot->full_width) {
            held |= (uint64_t)(states[slot->index].lane & slot->mask) << size;
            size += slot->width;
        } else {
            const TrpBytes *value =
                &entity->state.values[entity->type->slots.items[slot->index].value];
            trp_put_sized_bytes(writer, value->items, value->count);
        }
    }
    trp_put_bits(writer, held, size);
}

void trp_batch_put_shape(const TrpRecords *records, TrpBitWriter *writer, const TrpBatch *batch) {
    trp_put_span(writer, records->bits.room.items, batch->shape_at, batch->shape_size);
}

void trp_record_put(const TrpRecords *records, TrpBitWriter *writer, const TrpBatch *batch,
                    uint64_t record) {
    if (batch->is_word) {
        trp_put_bits(writer, record, batch->size);
    } else {
        trp_put_span(writer, records->bits.room.items, (size_t)(record >> TRP_SPAN_SIZE_BITS),
                     trp_record_size(batch, record));
    }
}

/* ---- A first record ---- */

static bool is_default(const TrpEntity *entity, uint32_t index) {
    const TrpNetClass *type = entity->type;
    const TrpNetSlot *slot = &type->slots.items[index];
    const TrpBytes *value = &entity->state.values[slot->value];
    return trp_is_lane(slot) ? entity->state.slots[index].lane == type->defaults.slots[index].lane
                             : trp_net_same_bytes(&type->defaults.values[slot->value], value->items,
                                                  value->count);
}

void trp_record_put_first(TrpRecords *records, TrpBitWriter *writer, uint32_t id, bool is_owners) {
    const TrpEntity *entity = &records->net->entities.items[id];
    const TrpNetClass *type = entity->type;
    uint64_t groups = 0;
    TRP_EACH_BIT (group, type->all_groups & (is_owners ? UINT64_MAX : ~TRP_OWNER_GROUPS)) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            groups |= (uint64_t)!is_default(entity, i) << group;
        }
    }
    if (!trp_list_slots(records, type, groups, &records->first_slots)) {
        return;
    }
    TRP_EACH_ITEM (slot, records->first_slots) {
        uint32_t step = trp_step_bits(entity->state.slots[slot->index].lane -
                                          type->defaults.slots[slot->index].lane,
                                      type->slots.items[slot->index].mask);
        slot->width = step ? (uint8_t)trp_net_bit_length(step) : 0;
        slot->mask = (uint32_t)trp_low_bits(UINT32_MAX, slot->width);
    }
    trp_put_shape(writer, type, groups, records->first_slots.items);
    put_slots(writer, entity, &records->first_slots);
}

/* ---- Differences ---- */

uint64_t trp_groups_since(const TrpEntity *entity, uint32_t tick, uint32_t age) {
    const TrpNetClass *type = entity->type;
    const TrpSlotPast *pasts = trp_slot_pasts(entity);
    uint64_t groups = entity->latest;
    TRP_EACH_BIT (group, tick - entity->others_changed < age ? type->all_groups & ~groups : 0) {
        groups |= (uint64_t)(tick - pasts[type->groups[group].first].changed < age) << group;
    }
    return groups;
}

/* False if a lane has taken too wide a step since the shape was chosen. The word means nothing
 * unless the shape `is_word`. */
TRP_NET_INLINE bool pack(const TrpShapedSlot *slot, const TrpShapedSlot *end,
                         const TrpSlotState *states, uint64_t *word) {
    uint64_t bits = 0;
    uint32_t too_wide = 0;
    for (; slot != end; slot++) {
        too_wide |= states[slot->index].steps & slot->too_wide;
        bits += (states[slot->index].lane & slot->mask) * slot->place;
    }
    *word = bits;
    return !too_wide;
}

static bool start_batch(TrpRecords *records, TrpRecordShape *shape) {
    TrpBatch batch = {.shape_at = records->bits.bits,
                      .shape = (uint32_t)(shape - records->shapes.items),
                      .size = shape->size,
                      .is_word = shape->is_word};
    trp_put_shape(&records->bits, shape->type, shape->groups, shape->slots.items);
    batch.shape_size = (uint32_t)(records->bits.bits - batch.shape_at);
    shape->batch = records->batches.count;
    return trp_net_push(&records->net->memory, &records->batches, batch);
}

static void write_span(TrpRecords *records, TrpLot *lot, unsigned bit, const TrpEntity *entity,
                       const TrpRecordShape *shape) {
    size_t start = records->bits.bits;
    put_slots(&records->bits, entity, &shape->slots);
    size_t size = records->bits.bits - start;
    lot->records[bit] = (uint64_t)start << TRP_SPAN_SIZE_BITS | size;
    lot->oversized |=
        (uint64_t)(size + records->batches.items[shape->batch].shape_size > TRP_LARGEST_RECORD_BITS)
        << bit;
}

/* The shape that the entity had last, if that still fits, or else another. NULL if memory runs out.
 */
static TrpRecordShape *make_first(TrpRecords *records, const TrpLot *lot, TrpEntity *entity,
                                  uint64_t *word) {
    unsigned age_class = trp_age_class(lot->age);
    uint64_t groups = trp_groups_since(entity, records->tick, lot->age);
    groups &= lot->is_owners ? UINT64_MAX : ~TRP_OWNER_GROUPS;
    uint32_t *serial = &entity->shapes[age_class % TRP_COUNT(entity->shapes)];
    uint32_t index = *serial - records->forgotten_shapes;
    TrpRecordShape *shape = &records->shapes.items[index < records->shapes.count ? index : 0];
    while (!trp_shape_is_for(shape, entity, groups, age_class) ||
           !pack(shape->slots.items, shape->slots.items + shape->slots.count, entity->state.slots,
                 word)) {
        if (!(index = trp_choose_shape(records, entity, groups, age_class))) {
            return NULL;
        }
        *serial = index + records->forgotten_shapes;
        shape = &records->shapes.items[index];
    }
    return shape;
}

/* Neighbours mostly keep to the same shape. Gives the ids that are left from the first that does
 * not. */
TRP_NEVER_INLINE uint64_t make_alike(const TrpRecords *records, TrpLot *lot, uint64_t ids,
                                     const TrpRecordShape *shape) {
    const TrpEntity *entities = records->net->entities.items + (size_t)lot->word * 64;
    const TrpShapedSlot *slots = shape->slots.items, *end = slots + shape->slots.count;
    uint32_t serial = (uint32_t)(shape - records->shapes.items) + records->forgotten_shapes;
    size_t kept_at = shape->age_class % TRP_COUNT(entities->shapes);
    for (; ids; ids &= ids - 1) {
        size_t bit = trp_net_lowest_bit(ids);
        const TrpEntity *entity = &entities[bit];
        if (entity->shapes[kept_at] != serial || entity->latest != shape->groups ||
            records->tick - entity->others_changed < lot->age ||
            !pack(slots, end, entity->state.slots, &lot->records[bit])) {
            break;
        }
    }
    return ids;
}

static void make_lot(TrpRecords *records, TrpLot *lot) {
    if (!trp_net_reserve(&records->net->memory, &records->runs, records->runs.count + 64u)) {
        return;
    }
    TrpEntity *entities = records->net->entities.items + (size_t)lot->word * 64;
    lot->first_run = records->runs.count;
    for (uint64_t ids = lot->ids, left; ids; ids = left) {
        unsigned first = trp_net_lowest_bit(ids);
        TrpRecordShape *shape = make_first(records, lot, &entities[first], &lot->records[first]);
        if (!shape || (!shape->batch && !start_batch(records, shape))) {
            return;
        }
        if (shape->run < lot->first_run) {
            shape->run = records->runs.count++;
            records->runs.items[shape->run] = (TrpLotRun){0, shape->batch};
        }
        left = make_alike(records, lot, ids & (ids - 1), shape);
        records->runs.items[shape->run].ids |= ids & ~left;
        TRP_EACH_BIT (bit, shape->is_word ? 0 : ids & ~left) {
            write_span(records, lot, (unsigned)bit, &entities[bit], shape);
        }
    }
    lot->end_run = records->runs.count;
}

TRP_NET_INLINE uint32_t add_lot(TrpRecords *records, uint32_t word, uint32_t age, bool is_owners) {
    if (!trp_net_lengthen(&records->net->memory, &records->lots, records->lots.count + 1u)) {
        return 0;
    }
    TrpLot *lot = &records->lots.items[records->lots.count - 1];
    memset(lot, 0, offsetof(TrpLot, records));
    lot->word = word;
    lot->age = age;
    lot->is_owners = is_owners;
    return records->lots.count - 1;
}

uint32_t trp_records_ask(TrpRecords *records, uint32_t word, uint64_t ids, uint32_t age,
                         bool is_owners) {
    uint32_t rounded = (uint32_t)1 << trp_age_class(age), index = records->first_lots.items[word];
    const TrpLot *lots = records->lots.items;
    while (index && (lots[index].age != rounded || lots[index].is_owners != is_owners)) {
        index = lots[index].next;
    }
    if (!index && (index = add_lot(records, word, rounded, is_owners)) != 0) {
        records->lots.items[index].next = records->first_lots.items[word];
        records->first_lots.items[word] = index;
    }
    records->lots.items[index].ids |= ids;
    return index;
}

void trp_records_make(TrpRecords *records) {
    for (uint32_t word = 0; word < records->first_lots.count; word++) {
        for (uint32_t index = records->first_lots.items[word]; index;
             index = records->lots.items[index].next) {
            make_lot(records, &records->lots.items[index]);
        }
    }
}

uint32_t trp_records_make_one(TrpRecords *records, uint32_t id, uint32_t age, bool is_owners) {
    uint32_t index = add_lot(records, id / 64, age, is_owners);
    if (index) {
        records->lots.items[index].ids = (uint64_t)1 << id % 64;
        make_lot(records, &records->lots.items[index]);
    }
    return records->net->memory.ran_out ? 0 : index;
}
