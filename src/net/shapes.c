/* Choosing a record's shape. Spare bits do no harm, so entities that move alike share one, which a
 * packet then holds only once. Shapes only ever widen, and so are made afresh in each epoch. */
#include "records.h"

enum {
    LIST_BITS = 64,     /* about what one more list adds to a packet */
    FEW_USERS = 16,     /* up to here, a list costs more than the bits that sharing wastes */
    SMALL_WIDENING = 2, /* bits, which others are likely to need soon */
    SMALL_WASTE = 4,    /* bits of a record, and as many for each lane as a small widening */
    MOST_COMPARED = 256 /* of a class's shapes, newest first */
};

bool trp_list_needed_slots(TrpRecords *records, const TrpNetClass *type, uint64_t groups) {
    TrpShapedSlots *needed = &records->needed;
    if (!trp_net_reserve(&records->net->memory, needed, type->slots.count)) {
        return false;
    }
    TrpShapedSlot *next = needed->items;
    TRP_EACH_BIT (group, groups) {
        for (uint32_t i = type->groups[group].first, end = type->groups[group].end; i < end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            *next++ = (TrpShapedSlot){.index = i,
                                      .full_width = trp_is_lane(slot) ? (uint8_t)slot->width : 0};
        }
    }
    needed->count = (uint32_t)(next - needed->items);
    return true;
}

void trp_put_shape(TrpBitWriter *writer, const TrpNetClass *type, uint64_t groups,
                   const TrpShapedSlot *slots) {
    TRP_EACH_BIT (group, type->all_groups) {
        bool is_present = groups >> group & 1;
        trp_put_bits(writer, is_present, 1);
        for (uint32_t i = type->groups[group].first; is_present && i < type->groups[group].end;
             i++, slots++) {
            if (slots->full_width) {
                trp_put_bits(writer, slots->width ? 2u * slots->width - 1 : 0,
                             slots->width ? 1 + TRP_WIDTH_BITS : 1);
            }
        }
    }
}

/* 2^n steps of w bits each add up to no more than w + n bits. */
static void measure(TrpShapedSlots *needed, const TrpEntity *entity, unsigned age_class) {
    const TrpSlotPast *pasts = trp_slot_pasts(entity);
    bool is_old = age_class > trp_age_class(TRP_EPOCH);
    TRP_EACH_ITEM (slot, *needed) {
        const TrpSlotPast *past = &pasts[slot->index];
        uint32_t steps = entity->state.slots[slot->index].steps |
                         (is_old ? past->older_steps : past->earlier_steps);
        unsigned width = steps ? trp_net_bit_length(steps) + age_class : 0;
        slot->width = width < slot->full_width ? (uint8_t)width : slot->full_width;
    }
}

/* The bits that sharing the shape would add to a send, or UINT32_MAX if a new one is better. */
static uint32_t cost_of_sharing(const TrpRecordShape *shape, const TrpShapedSlot *needed) {
    uint32_t lacking = 0, wasted = 0;
    for (uint32_t i = 0; i < shape->slots.count; i++) {
        int spare = shape->slots.items[i].width - needed[i].width;
        lacking += spare < 0 ? (uint32_t)-spare : 0;
        wasted += spare > 0 ? (uint32_t)spare : 0;
    }
    uint32_t cost = wasted + lacking * (shape->users < LIST_BITS ? shape->users : LIST_BITS);
    bool is_close =
        lacking <= SMALL_WIDENING && wasted <= SMALL_WASTE + SMALL_WIDENING * shape->slots.count;
    return is_close || (shape->users < FEW_USERS && cost < LIST_BITS) ? cost : UINT32_MAX;
}

static void lay_out(TrpRecordShape *shape) {
    shape->size = shape->batch = shape->run = 0;
    shape->is_word = true;
    TRP_EACH_ITEM (slot, shape->slots) {
        slot->mask = (uint32_t)trp_low_bits(UINT32_MAX, slot->width);
        slot->too_wide = slot->width == slot->full_width
                             ? 0
                             : ~(uint32_t)((uint64_t)slot->mask >> shape->age_class);
        slot->place = (uint64_t)1 << shape->size % 64;
        shape->size += slot->width;
        shape->is_word &= slot->full_width && shape->size <= TRP_BITS_AT_ONCE;
    }
}

static void widen(TrpRecordShape *shape, const TrpShapedSlot *needed) {
    bool has_grown = false;
    for (uint32_t i = 0; i < shape->slots.count; i++) {
        if (needed[i].width > shape->slots.items[i].width) {
            shape->slots.items[i].width = needed[i].width;
            has_grown = true;
        }
    }
    if (has_grown) {
        lay_out(shape);
    }
}

/* A shape that was forgotten has left its list of slots behind, for the next. */
static uint32_t add_shape(TrpRecords *records, const TrpNetClass *type, uint64_t groups,
                          unsigned age_class) {
    TrpNetMemory *memory = &records->net->memory;
    uint32_t index = records->shapes.count, count = records->needed.count;
    if (!trp_net_reserve(memory, &records->shapes, index + (size_t)1) ||
        !trp_net_reserve(memory, &records->shapes.items[index].slots, count + (size_t)1)) {
        return 0;
    }
    TrpRecordShape *shape = &records->shapes.items[records->shapes.count++];
    *shape = (TrpRecordShape){type,       groups,
                              age_class,  shape->slots,
                              .users = 1, .next = records->first_shapes.items[type->index]};
    memcpy(shape->slots.items, records->needed.items, count * sizeof(TrpShapedSlot));
    shape->slots.count = count;
    lay_out(shape);
    return records->first_shapes.items[type->index] = index;
}

uint32_t trp_choose_shape(TrpRecords *records, const TrpEntity *entity, uint64_t groups,
                          unsigned age_class) {
    const TrpNetClass *type = entity->type;
    if (!trp_list_needed_slots(records, type, groups) ||
        !trp_net_lengthen(&records->net->memory, &records->first_shapes, type->index + 1u)) {
        return 0;
    }
    measure(&records->needed, entity, age_class);
    TrpRecordShape *shapes = records->shapes.items;
    uint32_t best = 0, least = UINT32_MAX, left = MOST_COMPARED;
    for (uint32_t each = records->first_shapes.items[type->index]; each && left--;
         each = shapes[each].next) {
        uint32_t cost = shapes[each].groups == groups && shapes[each].age_class == age_class
                            ? cost_of_sharing(&shapes[each], records->needed.items)
                            : UINT32_MAX;
        best = cost < least ? each : best;
        least = cost < least ? cost : least;
    }
    if (!best) {
        return add_shape(records, type, groups, age_class);
    }
    shapes[best].users++;
    widen(&shapes[best], records->needed.items);
    return best;
}

void trp_forget_shapes(TrpRecords *records) {
    TRP_EACH_ITEM (first, records->first_shapes) {
        *first = 0;
    }
    records->forgotten_shapes += records->shapes.count;
    records->shapes.count = records->shapes.count != 0;
}
