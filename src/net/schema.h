/* How replicated classes are laid out for sending. An entity's values lie in *slots*: a number is a
 * *lane* of up to 32 bits, and any other value is a string of bytes. The slots of one property make
 * a *group*. */
#ifndef TRP_NET_SCHEMA_H
#define TRP_NET_SCHEMA_H

#include "lists.h"

#include <string.h>
#include <troupe/extension.h>

/* ---- Classes ---- */

typedef enum TrpSlotKind {
    TRP_LANE_BOOL,
    TRP_LANE_8,
    TRP_LANE_16,
    TRP_LANE_32,
    TRP_LANE_LOW, /* these two: the halves of 64 bits */
    TRP_LANE_HIGH,
    TRP_LANE_FLOAT, /* these two count steps of a precision */
    TRP_LANE_DOUBLE,
    TRP_LANE_ROLE,
    TRP_SLOT_VALUE,
    TRP_SLOT_PARENT,
    TRP_SLOT_PARTS /* in the group of `enabled`: see parts.c */
} TrpSlotKind;

enum { TRP_LARGEST_IN_LANES = 128 }; /* bytes of a property; a larger one goes as a value */

typedef struct TrpNetSlot {
    TrpSlotKind kind;
    uint32_t width;  /* of a lane, in bits */
    uint32_t mask;   /* those bits */
    uint32_t offset; /* in the object */
    uint32_t value;  /* of any other slot: its index among those */
    double steps;    /* in one unit; 0 is exact */
    const TrpProperty *property;
} TrpNetSlot;

/* Every class has the first three groups, and an actor's the next four. Where there are more
 * properties than groups, the last group takes the rest. */
enum {
    TRP_GROUP_ROLE,
    TRP_GROUP_PARENT,
    TRP_GROUP_ENABLED,
    TRP_GROUP_POSITION,
    TRP_GROUP_ROTATION,
    TRP_GROUP_SCALE,
    TRP_GROUP_TAGS,
    TRP_FIRST_OWNER_GROUP = 48,
    TRP_GROUP_COUNT = 64
};
#define TRP_GROUP(name) ((uint64_t)1 << TRP_GROUP_##name)
#define TRP_TRANSFORM_GROUPS (TRP_GROUP(POSITION) | TRP_GROUP(ROTATION) | TRP_GROUP(SCALE))
#define TRP_OWNER_GROUPS (UINT64_MAX << TRP_FIRST_OWNER_GROUP)

/* A role is its owner's number, shifted past this flag. The flag tells that a scene is the current
 * one, that a pawn has a controller, or that a controller has a pawn. */
enum { TRP_ROLE_FLAG = 1 };
/* The top bits of its lane count an actor's teleports, so that the news of one is in the same
 * record as the new transform. */
enum { TRP_ROLE_BITS = 28 };

/* A server sums up a lane's steps by their trp_step_bits: see history.c. */
typedef struct TrpSlotState {
    uint32_t lane;
    uint32_t steps; /* in the entity's epoch */
} TrpSlotState;

/* What a server seldom needs of a slot. These follow an entity's `values`. */
typedef struct TrpSlotPast {
    uint32_t earlier_steps; /* in the epoch before */
    uint32_t older_steps;   /* in all the epochs before */
    uint32_t changed;       /* of a group's first slot: the tick, unless it is a `latest` group */
} TrpSlotPast;

/* The values of an entity, as they are sent. No bytes at all stand for a zeroed value. */
typedef struct TrpState {
    TrpBytes *values;
    TrpSlotState *slots;
} TrpState;

/* Eight bytes of an object that are compared with a copy. */
typedef struct TrpWatchedWord {
    size_t offset;
    uint64_t mask, groups;
} TrpWatchedWord;

/* A property that owns memory, of which a hash is kept. */
typedef struct TrpWatchedValue {
    const TrpType *type;
    size_t offset;
    uint64_t groups;
    bool is_string;
} TrpWatchedValue;

enum { TRP_WIDTH_BITS = 5 };

typedef struct TrpNetClass {
    const TrpClass *cls;
    uint32_t index; /* by name, and so the same on both sides */
    bool is_actor, is_scene, is_controller;
    TRP_ARRAY(TrpNetSlot) slots;
    struct {
        uint32_t first, end;
    } groups[TRP_GROUP_COUNT];
    uint64_t all_groups, reference_groups;
    uint64_t number_groups; /* those of one lane */
    uint32_t value_count;
    TrpState defaults;
    TRP_ARRAY(const TrpFunction *) functions; /* those with `runs_on`, by name */

    TRP_ARRAY(TrpWatchedWord) words;
    TRP_ARRAY(TrpWatchedValue) hashed;
    TRP_ARRAY(uint64_t) rows; /* one for each entity: see watch.c */
    size_t row_size;
    TrpIds watched; /* those entities */
} TrpNetClass;

/* A tag or a class, which is sent as a hash of its name. */
typedef struct TrpNamed {
    uint64_t key;
    const void *pointer;
    TrpTag tag;
} TrpNamed;
typedef TRP_ARRAY(TrpNamed) TrpNameIndex;

typedef struct TrpSchema {
    TRP_ARRAY(TrpNetClass) classes;
    TrpNameIndex by_class; /* whose keys are the classes' addresses */
    TrpNameIndex class_names, tag_names;
    const TrpClass *last_named;
    TrpBuffer description; /* a line for each thing that both sides must agree on */
    bool has_relevant;     /* some class implements NetRelevant */
} TrpSchema;

/* ---- Lanes ---- */

/* The nearest whole number of steps. What is too large gets the largest, and NaN one of its own. */
TRP_INLINE uint32_t trp_to_steps(double number, double steps) {
    double scaled = number * steps;
    if (TRP_UNLIKELY(!(fabs(scaled) < INT32_MAX))) {
        return scaled > 0 ? 0x7FFFFFFFu : scaled < 0 ? 0x80000001u : 0x80000000u;
    }
    /* A double of this size has no room for a fraction, and so its low bits are the answer. */
    double rounded = scaled + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint32_t)bits;
}

TRP_INLINE double trp_from_steps(uint32_t lane, double steps) {
    return lane == 0x80000000u ? NAN : (int32_t)lane / steps;
}

/* The low `width` bits as a signed number. */
TRP_INLINE int32_t trp_signed_bits(uint32_t bits, unsigned width) {
    uint32_t sign = 1u << (width - 1);
    return (int32_t)(((bits & (2 * sign - 1)) ^ sign) - sign);
}

/* Its length is how many low bits of a lane tell it from a value that lies `step` away. */
TRP_INLINE uint32_t trp_step_bits(uint32_t step, uint32_t lane_mask) {
    return (step ^ step << 1) & lane_mask;
}

TRP_INLINE bool trp_is_lane(const TrpNetSlot *slot) {
    return slot->kind < TRP_SLOT_VALUE;
}

/* What a lane is in its object. */
typedef union TrpLaneValue {
    uint8_t byte;
    uint16_t half;
    uint32_t word;
    uint64_t wide;
    float real;
    double precise;
} TrpLaneValue;

/* For any lane but the role. */
TRP_NET_INLINE uint32_t trp_lane_load(const TrpNetSlot *slot, const void *object) {
    const char *at = (const char *)object + slot->offset;
    TrpLaneValue value;
    switch (slot->kind) {
    case TRP_LANE_FLOAT:
        memcpy(&value, at, sizeof value.real);
        return trp_to_steps(value.real, slot->steps);
    case TRP_LANE_32:
        memcpy(&value, at, sizeof value.word);
        return value.word;
    case TRP_LANE_16:
        memcpy(&value, at, sizeof value.half);
        return value.half;
    case TRP_LANE_BOOL:
    case TRP_LANE_8:
        return (uint8_t)*at;
    default:
        memcpy(&value, at, sizeof value.wide);
        return slot->kind == TRP_LANE_DOUBLE
                   ? trp_to_steps(value.precise, slot->steps)
                   : (uint32_t)(value.wide >> (slot->kind == TRP_LANE_HIGH ? 32 : 0));
    }
}

#endif
