/* A send's records, which are written once for all the clients that need them.
 *
 * A record's *age* is how many ticks' changes it covers. Its *shape* says which groups it has, and
 * how many bits of each lane. A send's records of one shape are a *batch*, which goes in a packet
 * as one list. They are asked for in *lots*: up to 64 neighbouring ids, of one age. */
#ifndef TRP_NET_RECORDS_H
#define TRP_NET_RECORDS_H

#include "session.h"

/* Steps are summed up for an epoch of ticks. */
enum { TRP_EPOCH = 16 };

enum { TRP_LARGEST_RECORD_BITS = (TRP_LARGEST_SECTION - 40) * 8 }; /* that goes in a packet */

typedef struct TrpShapedSlot {
    uint32_t index;
    uint32_t mask;     /* the bits of its lane that are sent */
    uint32_t too_wide; /* the bits of a step that those are too few for */
    uint8_t width;
    uint8_t full_width; /* 0 unless it is a lane */
    uint64_t place;     /* what moves those bits to their place in a record that is one word */
} TrpShapedSlot;
typedef TRP_ARRAY(TrpShapedSlot) TrpShapedSlots;

typedef struct TrpRecordShape {
    const TrpNetClass *type;
    uint64_t groups;
    uint32_t age_class;
    TrpShapedSlots slots;
    uint32_t size; /* of each record, if that `is_word` */
    bool is_word;
    uint32_t users; /* how many entities have chosen it */
    uint32_t next;  /* of its class, or 0 */
    uint32_t batch; /* in this send, or 0 */
    uint32_t run;   /* its last in this send, or 0 */
} TrpRecordShape;

typedef struct TrpBatch {
    size_t shape_at; /* in `bits` */
    uint32_t shape_size, shape;
    uint32_t size; /* of each record, if that `is_word` */
    bool is_word;
    /* These are of the client that is being written to. It has none if the first is 0. */
    uint32_t first_piece, last_piece, count;
} TrpBatch;

/* Those of a lot's records that are in one batch. */
typedef struct TrpLotRun {
    uint64_t ids;
    uint32_t batch;
} TrpLotRun;

typedef struct TrpLot {
    uint64_t ids;
    uint64_t oversized; /* those of them that no packet holds */
    uint32_t word;      /* of a TrpIdSet */
    uint32_t age;
    bool is_owners;
    uint32_t next; /* of its word, or 0 */
    uint32_t first_run, end_run;
    /* Each is its bits if its batch `is_word`, and otherwise a span of `bits`. */
    uint64_t records[64];
} TrpLot;

enum { TRP_SPAN_SIZE_BITS = 24 }; /* the rest of a span is where it starts */

/* Its lists of shapes, batches, runs and lots start at 1. */
typedef struct TrpRecords {
    TrpNet *net;
    uint32_t tick;
    TRP_ARRAY(TrpRecordShape) shapes;
    uint32_t forgotten_shapes;  /* a shape's serial is this plus its index */
    TrpIds first_shapes;        /* by class */
    uint32_t favourite;         /* the shape with the most users, which is tried first */
    TrpShapedSlots first_slots; /* of the first record that is being written */
    TRP_ARRAY(TrpBatch) batches;
    TRP_ARRAY(TrpLotRun) runs;
    TRP_ARRAY(TrpLot) lots;
    TrpIds first_lots; /* by word */
    TrpBitWriter bits;
} TrpRecords;

/* Ages are rounded up to a power of two. */
TRP_INLINE unsigned trp_age_class(uint32_t age) {
    return trp_net_bit_length(2 * (uint64_t)age - 1) - 1;
}

TRP_INLINE TrpSlotPast *trp_slot_pasts(const TrpEntity *entity) {
    return (TrpSlotPast *)(void *)(entity->state.values + entity->type->value_count);
}

TRP_INLINE bool trp_shape_is_for(const TrpRecordShape *shape, const TrpEntity *entity,
                                 uint64_t groups, unsigned age_class) {
    return shape->type == entity->type && shape->groups == groups && shape->age_class == age_class;
}

TRP_INLINE uint32_t trp_record_size(const TrpBatch *batch, uint64_t record) {
    return batch->is_word ? batch->size : (uint32_t)trp_low_bits(record, TRP_SPAN_SIZE_BITS);
}

/* ---- shapes.c ---- */

/* Lists the slots of those groups, with no widths yet. */
bool trp_list_slots(TrpRecords *records, const TrpNetClass *type, uint64_t groups,
                    TrpShapedSlots *slots);
void trp_put_shape(TrpBitWriter *writer, const TrpNetClass *type, uint64_t groups,
                   const TrpShapedSlot *slots);
/* One that fits the entity's record. 0 if memory runs out. */
uint32_t trp_choose_shape(TrpRecords *records, const TrpEntity *entity, uint64_t groups,
                          unsigned age_class);
void trp_forget_shapes(TrpRecords *records);

/* ---- records.c ---- */

void trp_records_start(TrpRecords *records, TrpNet *net);
void trp_records_free(TrpRecords *records);
/* Drops the last send's. */
void trp_records_begin(TrpRecords *records, uint32_t tick);
/* Adds the ids to the lot that all clients of about that age share, and gives it; or 0. */
uint32_t trp_records_ask(TrpRecords *records, uint32_t word, uint64_t ids, uint32_t age,
                         bool is_owners);
/* Those that a record of that age holds for an owner. */
uint64_t trp_groups_since(const TrpEntity *entity, uint32_t tick, uint32_t age);
/* Makes all that were asked for. */
void trp_records_make(TrpRecords *records);
/* Makes a lot of that one record, for exactly that age. 0 if memory runs out. */
uint32_t trp_records_make_one(TrpRecords *records, uint32_t id, uint32_t age, bool is_owners);
void trp_batch_put_shape(const TrpRecords *records, TrpBitWriter *writer, const TrpBatch *batch);
void trp_record_put(const TrpRecords *records, TrpBitWriter *writer, const TrpBatch *batch,
                    uint64_t record);
/* Writes the entity's differences from its class's defaults, with their shape. */
void trp_record_put_first(TrpRecords *records, TrpBitWriter *writer, uint32_t id, bool is_owners);

#endif
