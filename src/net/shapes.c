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

bool trp_list_slots(TrpRecords *records, const TrpNetClass *type, uint64_t groups,
                    TrpShapedSlots *slots) {
    if (!trp_net_reserve(&records->net->memory, slots, type->slots.count)) {
        return false;
    }
    TrpShapedSlot *next = slots->items;
    TRP_EACH_BIT (group, groups) {
        for (uint32_t i = type->groups[group].first, end = type->groups[group].end; i < end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            *next++ = (TrpShapedSlot){.index = i,
                                      .full_width = trp_is_lane(slot) ? (uint8_t)slot->width : 0};
        }
    }
    slots->count = (uint32_t)(next - slots->items);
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
TRP_NET_INLINE uint8_t needed_width(const TrpEntity *entity, const TrpShapedSlot *slot,
                                    unsigned age_class) {
    const TrpSlotPast *past = &trp_slot_pasts(entity)[slot->index];
    uint32_t steps =
        entity->state.slots[slot->index].steps |
        (age_class > trp_age_class(TRP_EPOCH) ? past->older_steps : past->earlier_steps);
    unsigned width = steps ? trp_net_bit_length(steps) + age_class : 0;
    return width < slot->full_width ? (uint8_t)width : slot->full_width;
}

typedef struct Fit {
    uint32_t
        cost; /* the bits that sharing would add to a send, or UINT32_MAX if it had better not */
    bool needs_widening;
} Fit;

static Fit fit_of(const TrpRecordShape *shape, const TrpEntity *entity) {
    uint32_t lacking = 0, wasted = 0;
    for (uint32_t i = 0; i < shape->slots.count; i++) {
        const TrpShapedSlot *slot = &shape->slots.items[i];
        int spare = slot->width - needed_width(entity, slot, shape->age_class);
        lacking += spare < 0 ? (uint32_t)-spare : 0;
        wasted += spare > 0 ? (uint32_t)spare : 0;
    }
    uint32_t cost = wasted + lacking * (shape->users < LIST_BITS ? shape->users : LIST_BITS);
    bool is_close =
        lacking <= SMALL_WIDENING && wasted <= SMALL_WASTE + SMALL_WIDENING * shape->slots.count;
    bool pays = is_close || (shape->users < FEW_USERS && cost < LIST_BITS);
    return (Fit){pays ? cost : UINT32_MAX, lacking != 0};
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

static void widen(TrpRecordShape *shape, const TrpEntity *entity) {
    TRP_EACH_ITEM (slot, shape->slots) {
        uint8_t width = needed_width(entity, slot, shape->age_class);
        slot->width = width > slot->width ? width : slot->width;
    }
    lay_out(shape);
}

/* A shape that was forgotten has left its list of slots behind, for the next. */
static uint32_t add_shape(TrpRecords *records, const TrpNetClass *type, uint64_t groups,
                          unsigned age_class) {
    uint32_t index = records->shapes.count;
    if (!trp_net_reserve(&records->net->memory, &records->shapes, index + (size_t)1) ||
        !trp_list_slots(records, type, groups, &records->shapes.items[index].slots)) {
        return 0;
    }
    TrpRecordShape *shape = &records->shapes.items[records->shapes.count++];
    *shape = (TrpRecordShape){type, groups, age_class, shape->slots,
                              .next = records->first_shapes.items[type->index]};
    return records->first_shapes.items[type->index] = index;
}

/* 0 if none will do. */
static uint32_t find_best(const TrpRecords *records, const TrpEntity *entity, uint64_t groups,
                          unsigned age_class, Fit *best_fit) {
    const TrpRecordShape *shapes = records->shapes.items;
    uint32_t best = 0, left = MOST_COMPARED;
    if (trp_shape_is_for(&shapes[records->favourite], entity, groups, age_class) &&
        shapes[records->favourite].users >= FEW_USERS) {
        Fit fit = fit_of(&shapes[records->favourite], entity);
        if (fit.cost != UINT32_MAX && !fit.needs_widening) {
            *best_fit = fit;
            return records->favourite;
        }
    }
    for (uint32_t each = records->first_shapes.items[entity->type->index]; each && left--;
         each = shapes[each].next) {
        Fit fit = trp_shape_is_for(&shapes[each], entity, groups, age_class)
                      ? fit_of(&shapes[each], entity)
                      : *best_fit;
        if (fit.cost < best_fit->cost) {
            *best_fit = fit;
            best = each;
        }
    }
    return best;
}

uint32_t trp_choose_shape(TrpRecords *records, const TrpEntity *entity, uint64_t groups,
                          unsigned age_class) {
    if (!trp_net_lengthen(&records->net->memory, &records->first_shapes,
                          entity->type->index + 1u)) {
        return 0;
    }
    Fit fit = {UINT32_MAX, true};
    uint32_t index = find_best(records, entity, groups, age_class, &fit);
    if (!index && !(index = add_shape(records, entity->type, groups, age_class))) {
        return 0;
    }
    TrpRecordShape *shapes = records->shapes.items;
    if (fit.needs_widening) {
        widen(&shapes[index], entity);
    }
    if (++shapes[index].users > shapes[records->favourite].users) {
        records->favourite = index;
    }
    return index;
}

void trp_forget_shapes(TrpRecords *records) {
    TRP_EACH_ITEM (first, records->first_shapes) {
        *first = 0;
    }
    records->favourite = 0;
    records->forgotten_shapes += records->shapes.count;
    records->shapes.count = records->shapes.count != 0;
}
