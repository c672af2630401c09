/* Writing records: a shape, and then the slots that it lists.
 *
 * Only a lane's low bits are sent: enough of them that the client can tell the value from any that
 * it may hold, which is one from the version that it acknowledged up to the present one. So neither
 * side keeps old values, and a record does not say what it is a difference from. More bits than are
 * needed do no harm. That lets clients that are about as far behind share one record, and lets
 * entities that move alike share one shape, which a packet then holds only once. */
#include "host.h"

/* A shared shape is narrowed to what was needed after each so many uses. Meanwhile a few records
 * that would widen it by much get shapes of their own. */
enum { USES_IN_A_REVIEW = 64, MOST_MISFITS = 4, SMALL_WIDENING = 2 };

/* ---- Shapes ---- */

static bool start_shape(TrpHost *host, TrpRecordShape *shape, const TrpNetClass *type,
                        uint64_t groups) {
    if (!trp_net_reserve(&host->net.memory, &shape->slots, type->slots.count)) {
        return false;
    }
    shape->groups = groups;
    shape->slots.count = shape->uses = shape->tick = 0;
    shape->misfits = MOST_MISFITS;
    TRP_EACH_BIT (group, groups) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            shape->slots.items[shape->slots.count++] = (TrpShapedSlot){
                .index = i, .full_width = trp_is_lane(slot) ? (uint8_t)slot->width : 0};
        }
    }
    return true;
}

static void put_shape(TrpBitWriter *writer, const TrpNetClass *type, const TrpRecordShape *shape) {
    const TrpShapedSlot *slot = shape->slots.items;
    TRP_EACH_BIT (group, type->all_groups) {
        bool is_present = shape->groups >> group & 1;
        trp_put_bits(writer, is_present, 1);
        for (uint32_t i = type->groups[group].first; is_present && i < type->groups[group].end;
             i++, slot++) {
            if (slot->full_width) {
                trp_put_bits(writer, slot->width ? 2u * slot->width - 1 : 0,
                             slot->width ? 1 + TRP_WIDTH_BITS : 1);
            }
        }
    }
}

static void put_slots(TrpBitWriter *writer, const TrpEntity *entity, const TrpRecordShape *shape) {
    TRP_EACH_ITEM (slot, shape->slots) {
        if (slot->full_width) {
            trp_put_bits(writer, trp_low_bits(entity->state.slots[slot->index].lane, slot->width),
                         slot->width);
        } else {
            const TrpBytes *value =
                &entity->state.values[entity->type->slots.items[slot->index].value];
            trp_put_sized_bytes(writer, value->items, value->count);
        }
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

void trp_record_put_first(TrpHost *host, TrpBitWriter *writer, uint32_t id, bool is_owner) {
    const TrpEntity *entity = &host->net.entities.items[id];
    const TrpNetClass *type = entity->type;
    TrpRecordShape *shape = &host->exact;
    uint64_t groups = 0;
    TRP_EACH_BIT (group, type->all_groups & (is_owner ? UINT64_MAX : ~TRP_OWNER_GROUPS)) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            groups |= (uint64_t)!is_default(entity, i) << group;
        }
    }
    if (!start_shape(host, shape, type, groups)) {
        return;
    }
    TRP_EACH_ITEM (slot, shape->slots) {
        uint32_t step =
            entity->state.slots[slot->index].lane - type->defaults.slots[slot->index].lane;
        slot->width = step ? (uint8_t)trp_step_width(step, slot->full_width) : 0;
    }
    put_shape(writer, type, shape);
    put_slots(writer, entity, shape);
}

/* ---- Differences ---- */

static uint64_t groups_since(const TrpEntity *entity, const TrpVersion *version, uint32_t age) {
    const TrpNetClass *type = entity->type;
    uint64_t groups = version->groups;
    TRP_EACH_BIT (group, type->all_groups & ~groups) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            groups |= (uint64_t)(version->number - entity->state.slots[i].changed < age) << group;
        }
    }
    return groups;
}

/* Sets what each lane needs, and gives by how many bits the shape falls short. 2^n steps of w bits
 * each add up to no more than w + n bits. A lane that moved a moment ago keeps its width, so that
 * the shape stays the same. */
TRP_NET_INLINE unsigned measure(TrpRecordShape *shape, const TrpSlotState *states, uint32_t version,
                                uint32_t age) {
    unsigned lacking = 0, more = age > TRP_EPOCH ? 32 : trp_age_class(age);
    uint32_t window = age > TRP_EPOCH ? age : TRP_EPOCH;
    for (TrpShapedSlot *slot = shape->slots.items, *end = slot + shape->slots.count; slot != end;
         slot++) {
        TrpSlotState state = states[slot->index];
        unsigned needed =
            (state.peaks[0] > state.peaks[1] ? state.peaks[0] : state.peaks[1]) + more;
        needed = needed < slot->full_width ? needed : slot->full_width;
        needed = version - state.changed < window ? needed : 0;
        slot->needed = (uint8_t)needed;
        if (needed > slot->most) {
            lacking += needed > slot->width ? needed - slot->width : 0;
            slot->most = needed > slot->width ? slot->most : (uint8_t)needed;
        }
    }
    return lacking;
}

static void widen(TrpRecordShape *shape) {
    TRP_EACH_ITEM (slot, shape->slots) {
        if (slot->needed > slot->width) {
            slot->width = slot->most = slot->needed;
            shape->tick = 0;
        }
    }
}

static void review(TrpRecordShape *shape) {
    TRP_EACH_ITEM (slot, shape->slots) {
        shape->tick = slot->most == slot->width ? shape->tick : 0;
        slot->width = slot->most;
        slot->most = 0;
    }
    shape->uses = shape->misfits = 0;
}

/* The class's shape for those groups, in place of the one that was used longest ago if need be. */
TRP_NET_INLINE TrpRecordShape *find_shape(TrpHost *host, TrpNetClass *type, uint64_t groups,
                                          unsigned age_class) {
    size_t size = TRP_AGE_CLASSES * TRP_SHAPES_OF_AN_AGE * sizeof(TrpRecordShape);
    if (!type->shapes && !(type->shapes = trp_net_allocate(&host->net.memory, size))) {
        return NULL;
    }
    TrpRecordShape *first = &type->shapes[age_class * TRP_SHAPES_OF_AN_AGE], *oldest = first;
    for (TrpRecordShape *each = first; each < first + TRP_SHAPES_OF_AN_AGE; each++) {
        if (each->groups == groups && each->slots.items) {
            return each;
        }
        oldest = each->tick < oldest->tick ? each : oldest;
    }
    return start_shape(host, oldest, type, groups) ? oldest : NULL;
}

/* NULL if the record had better have a shape of its own. */
TRP_NET_INLINE TrpRecordShape *share_shape(TrpHost *host, const TrpEntity *entity, uint64_t groups,
                                           uint32_t version, uint32_t age) {
    TrpRecordShape *shape = find_shape(host, entity->type, groups, trp_age_class(age));
    if (shape && ++shape->uses > USES_IN_A_REVIEW) {
        review(shape);
    }
    unsigned lacking = shape ? measure(shape, entity->state.slots, version, age) : 0;
    if (lacking > SMALL_WIDENING && shape->misfits++ < MOST_MISFITS) {
        return NULL;
    }
    if (lacking) {
        widen(shape);
    }
    return shape;
}

static TrpRecordShape *own_shape(TrpHost *host, const TrpEntity *entity, uint64_t groups,
                                 uint32_t version, uint32_t age) {
    if (!start_shape(host, &host->exact, entity->type, groups)) {
        return NULL;
    }
    measure(&host->exact, entity->state.slots, version, age);
    widen(&host->exact);
    return &host->exact;
}

/* Most records are a few lanes, which fit one word. */
TRP_NET_INLINE void fill(TrpRecord *record, TrpBitWriter *writer, const TrpEntity *entity,
                         const TrpRecordShape *shape) {
    const TrpSlotState *states = entity->state.slots;
    uint64_t bits = 0;
    unsigned size = 0;
    for (const TrpShapedSlot *slot = shape->slots.items, *end = slot + shape->slots.count;
         slot != end && size <= TRP_BITS_AT_ONCE; slot++) {
        bits |= trp_low_bits(states[slot->index].lane, slot->width) << size;
        size += slot->full_width ? slot->width : 2 * TRP_BITS_AT_ONCE;
    }
    record->is_word = size <= TRP_BITS_AT_ONCE;
    record->bits = record->is_word ? bits : writer->bits;
    if (!record->is_word) {
        put_slots(writer, entity, shape);
        size = (unsigned)(writer->bits - record->bits);
    }
    record->size = size;
}

uint32_t trp_record_make(TrpHost *host, uint32_t id, uint32_t acknowledged, bool is_owner,
                         bool is_exact) {
    const TrpEntity *entity = &host->net.entities.items[id];
    TrpVersion *version = &host->versions.items[id];
    uint32_t age = version->number - acknowledged, index = host->shared_records.count;
    bool is_shared = !is_owner && !is_exact && age <= TRP_EPOCH;
    age = is_shared ? 1u << trp_age_class(age) : age;
    uint64_t groups = age > 1 ? groups_since(entity, version, age) : version->groups;
    groups &= is_owner ? UINT64_MAX : ~TRP_OWNER_GROUPS;
    TrpRecordShape *shape =
        is_shared ? share_shape(host, entity, groups, version->number, age) : NULL;
    shape = shape ? shape : own_shape(host, entity, groups, version->number, age);
    if (!shape || !trp_net_reserve(&host->net.memory, &host->shared_records, index + (size_t)1)) {
        return 0;
    }
    TrpBitWriter *writer = &host->shared_bits;
    if (shape->tick != host->tick) {
        shape->tick = host->tick;
        shape->at = (uint32_t)writer->bits;
        put_shape(writer, entity->type, shape);
        shape->size = (uint32_t)writer->bits - shape->at;
    }
    TrpRecord *record = &host->shared_records.items[host->shared_records.count++];
    fill(record, writer, entity, shape);
    record->shape = shape->at;
    record->shape_size = shape->size;
    record->is_oversized = record->size + record->shape_size > TRP_LARGEST_RECORD_BITS;
    record->age_class = (uint8_t)trp_age_class(age);
    record->version = version->number;
    if (is_shared) {
        record->next = version->tick == host->tick ? version->records : 0;
        version->tick = host->tick;
        version->records = index;
    }
    return host->net.memory.ran_out ? 0 : index;
}
