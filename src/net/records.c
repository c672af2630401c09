/* Writing records: a shape, and then the slots that it lists.
 *
 * Only a lane's low bits are sent: enough of them that the client can tell the value from any that
 * it may hold, which is one from the version that it acknowledged up to the present one. So neither
 * side keeps old values, and a record does not say what it is a difference from. More bits than are
 * needed do no harm. That lets clients that are about as far behind share one record, and lets
 * entities that move alike share one shape, which a packet then holds only once. */
#include "host.h"

enum { MOST_SPARE_BITS = 12 };

static void put_shape(TrpBitWriter *writer, const TrpNetClass *type, const TrpRecordShape *shape) {
    TRP_EACH_BIT(group, type->all_groups) {
        bool is_present = shape->groups >> group & 1;
        trp_put_bits(writer, is_present, 1);
        for (uint32_t i = type->groups[group].first; is_present && i < type->groups[group].end;
             i++) {
            unsigned width = shape->widths.items[i];
            if (trp_is_lane(&type->slots.items[i])) {
                trp_put_bits(writer, width ? 2 * width - 1 : 0, width ? 1 + TRP_WIDTH_BITS : 1);
            }
        }
    }
}

static void put_slots(TrpBitWriter *writer, const TrpEntity *entity, const TrpRecordShape *shape) {
    const TrpNetClass *type = entity->type;
    TRP_EACH_BIT(group, shape->groups) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            unsigned width = shape->widths.items[i];
            if (trp_is_lane(slot)) {
                trp_put_bits(writer, trp_low_bits(entity->state.slots[i].lane, width), width);
            } else {
                const TrpBytes *value = &entity->state.values[slot->value];
                trp_put_sized_bytes(writer, value->items, value->count);
            }
        }
    }
}

static bool prepare(TrpHost *host, TrpRecordShape *shape, const TrpNetClass *type) {
    return trp_net_lengthen(&host->net.memory, &shape->widths, type->slots.count);
}

void trp_record_put_first(TrpHost *host, TrpBitWriter *writer, uint32_t id, bool is_owner) {
    const TrpEntity *entity = &host->net.entities.items[id];
    const TrpNetClass *type = entity->type;
    TrpRecordShape *shape = &host->exact;
    if (!prepare(host, shape, type)) {
        return;
    }
    shape->groups = 0;
    TRP_EACH_BIT(group, type->all_groups & (is_owner ? UINT64_MAX : ~TRP_OWNER_GROUPS)) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            const TrpBytes *value = &entity->state.values[slot->value];
            uint32_t step = entity->state.slots[i].lane - type->defaults.slots[i].lane;
            shape->widths.items[i] = step ? (uint8_t)trp_step_width(step, slot->width) : 0;
            if (trp_is_lane(slot) ? step != 0
                                  : !trp_net_same_bytes(&type->defaults.values[slot->value],
                                                        value->items, value->count)) {
                shape->groups |= (uint64_t)1 << group;
            }
        }
    }
    put_shape(writer, type, shape);
    put_slots(writer, entity, shape);
}

/* ---- Differences ---- */

static uint64_t groups_since(const TrpEntity *entity, const TrpVersion *version, uint32_t age) {
    const TrpNetClass *type = entity->type;
    uint64_t groups = version->groups;
    TRP_EACH_BIT(group, age > 1 ? type->all_groups & ~groups : 0) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            groups |= (uint64_t)(version->number - entity->state.slots[i].changed < age) << group;
        }
    }
    return groups;
}

/* 2^n steps of w bits each add up to no more than w + n bits. A lane that moved a moment ago keeps
 * its width, so that the shape stays the same. */
static inline unsigned width_needed(const TrpNetSlot *slot, TrpSlotState state, uint32_t version,
                                    uint32_t age, unsigned age_class) {
    uint32_t rested = version - state.changed;
    if (age > TRP_EPOCH) {
        return rested < age ? slot->width : 0;
    }
    unsigned peak = state.peaks[0] > state.peaks[1] ? state.peaks[0] : state.peaks[1];
    unsigned width = rested < TRP_EPOCH ? peak + age_class : 0;
    return width < slot->width ? width : slot->width;
}

/* The class's last shape for those groups if it fits, or can be widened to; or else a new one. */
static TrpRecordShape *share_shape(TrpHost *host, TrpNetClass *type, unsigned age_class) {
    const TrpRecordShape *exact = &host->exact;
    size_t count = TRP_AGE_CLASSES * TRP_SHAPES_OF_AN_AGE;
    if (!type->shapes &&
        !(type->shapes = trp_net_allocate(&host->net.memory, count * sizeof *exact))) {
        return NULL;
    }
    TrpRecordShape *first = &type->shapes[age_class * TRP_SHAPES_OF_AN_AGE], *shape = first;
    for (TrpRecordShape *each = first; each < first + TRP_SHAPES_OF_AN_AGE; each++) {
        if (each->groups == exact->groups) {
            shape = each;
            break;
        }
        shape = each->tick < shape->tick ? each : shape;
    }
    if (!prepare(host, shape, type)) {
        return NULL;
    }
    const uint8_t *needed = exact->widths.items;
    uint8_t *widths = shape->widths.items;
    unsigned spare = 0;
    bool is_wide_enough = true;
    TRP_EACH_BIT(group, exact->groups) {
        for (uint32_t i = type->groups[group].first, end = type->groups[group].end; i < end; i++) {
            is_wide_enough &= widths[i] >= needed[i];
            spare += widths[i] > needed[i] ? (unsigned)(widths[i] - needed[i]) : 0;
        }
    }
    bool is_alike = shape->groups == exact->groups && spare <= MOST_SPARE_BITS;
    if (!is_alike || !is_wide_enough) {
        for (uint32_t i = 0; i < type->slots.count; i++) {
            widths[i] = is_alike && widths[i] > needed[i] ? widths[i] : needed[i];
        }
        shape->groups = exact->groups;
        shape->tick = 0;
    }
    return shape;
}

uint32_t trp_record_make(TrpHost *host, uint32_t id, uint32_t acknowledged, bool is_owner,
                         bool is_exact) {
    const TrpEntity *entity = &host->net.entities.items[id];
    TrpNetClass *type = entity->type;
    TrpVersion *version = &host->versions.items[id];
    uint32_t age = version->number - acknowledged;
    unsigned age_class = trp_age_class(age);
    bool is_shared = !is_owner && !is_exact && age <= TRP_EPOCH;
    age = is_shared ? 1u << age_class : age;

    TrpRecordShape *shape = &host->exact;
    if (!prepare(host, shape, type)) {
        return 0;
    }
    shape->tick = 0;
    shape->groups =
        groups_since(entity, version, age) & (is_owner ? UINT64_MAX : ~TRP_OWNER_GROUPS);
    TRP_EACH_BIT(group, shape->groups) {
        for (uint32_t i = type->groups[group].first, end = type->groups[group].end; i < end; i++) {
            shape->widths.items[i] = (uint8_t)width_needed(
                &type->slots.items[i], entity->state.slots[i], version->number, age, age_class);
        }
    }
    if (is_shared && !(shape = share_shape(host, type, age_class))) {
        return 0;
    }

    TrpBitWriter *writer = &host->shared_bits;
    if (shape->tick != host->tick) {
        shape->tick = host->tick;
        shape->at = (uint32_t)writer->bits;
        put_shape(writer, type, shape);
        shape->size = (uint32_t)writer->bits - shape->at;
    }
    size_t start = writer->bits;
    put_slots(writer, entity, shape);
    TrpRecord record = {start, (uint32_t)(writer->bits - start), shape->at, shape->size, age_class,
                        0};
    if (record.size <= TRP_BITS_AT_ONCE &&
        trp_net_reserve(writer->memory, &writer->room, start / 8 + 8)) {
        record.bits =
            trp_low_bits(trp_bits_load(writer->room.items + start / 8) >> start % 8, record.size);
        writer->bits = start;
    }
    record.next = version->tick == host->tick ? version->records : 0;
    if (!trp_net_push(&host->net.memory, &host->shared_records, record) ||
        host->net.memory.ran_out) {
        return 0;
    }
    if (is_shared) {
        version->tick = host->tick;
        version->records = host->shared_records.count - 1;
    }
    return host->shared_records.count - 1;
}
