/* A world's state as a difference from the scenes and prefabs that it was made from.
 *
 *     world --capture--> difference --apply--> world, on today's scenes and prefabs
 *                          ^      |
 *                     read |      v write
 *                          a save
 *
 * A load and a reload are the same trp_apply, so they cannot disagree. A difference goes by names
 * and addresses alone, since the classes and trees that it is applied to may have changed. It knows
 * no file format. All of it lies in one arena, and what it points to elsewhere is only borrowed. */
#ifndef TRP_WORLD_DIFFERENCE_H
#define TRP_WORLD_DIFFERENCE_H

#include "world/world.h"

/* @serial/part. A part that starts with a slash is named from the top of its file, and any other
 * from the root of its instance. With a serial of 0, `part` is text that is no address, or NULL. */
typedef struct TrpAddress {
    uint64_t serial;
    const char *part; /* NULL for the instance's root */
} TrpAddress;

/* A value apart from its type. A reference has a `target`; a binding has that and the function's
 * name as its `text`; a struct has named children, and an array nameless ones. */
typedef struct TrpDatum {
    const char *name;    /* "stats.armor" reaches into a struct */
    const TrpType *type; /* if set, `bytes` stands in for the text that the value would have */
    union {
        const char *text; /* may be NULL */
        const void *bytes;
    };
    TrpAddress target;
    struct TrpDatum *first, *next;
    uint32_t line;
    bool is_transient; /* only a reload captures these, and only for objects that live on */
    bool was_kept;     /* the world had no use for it, and has said so */
    bool is_away;      /* its target is not in the difference, and may come back: see away.h */
} TrpDatum;

/* A struct and an array are a level each, and a binding is one more. */
enum { TRP_MAX_DATUM_DEPTH = 2 * TRP_MAX_VALUE_DEPTH + 2 };

/* In a partial save, a field that is a time on the world's clock starts with this. */
#define TRP_TIME_MARK "time "

typedef struct TrpField {
    const char *name, *text;
    uint64_t serial; /* if not 0, the field is an address, and `text` is its part or "" */
} TrpField;

/* Something that a system keeps, such as a waiting call; or something that no one here knows. */
typedef struct TrpStateEntry {
    const char *tag, *text;
    TRP_ARRAY(TrpField) fields;
    TrpDatum *values;
    struct TrpStateEntry *parent, *first, *next;
    uint32_t line;
    bool was_kept;
} TrpStateEntry;

typedef struct TrpSavedTimer {
    const char *function;
    double due, period;
    uint64_t turn;
    struct TrpSavedTimer *next;
    uint32_t line;
    bool was_kept;
} TrpSavedTimer;

/* What play did to one object. An object that is as it was made has none. */
typedef struct TrpRecord {
    const char *part;     /* NULL for the instance's root */
    const char *lineage;  /* only if its source does not give the class that it had */
    const char *versions; /* of its classes, as in "Boss:1 Enemy:3" */
    const char *name;     /* given in play */
    uint64_t turn;     /* among the siblings that play placed; 0 if it is where its file put it */
    TrpAddress parent; /* with a turn, unless it is a scene */
    TrpAddress home;   /* a parent that it could not have, and returns to when it can */
    TrpDatum *values;
    TrpSavedTimer *timers;
    TrpStateEntry *unknown;
    struct TrpRecord *next;
    uint32_t line;
    bool
        is_displaced; /* a component with no object, since its actor had one of its class already */
    bool is_transient; /* a part that was left out, and so starts afresh */
    bool is_destroyed, is_deferred, was_kept;
} TrpRecord;

typedef struct TrpTransform {
    TrpVec3 position;
    TrpQuat rotation;
    TrpVec3 scale;
} TrpTransform;

extern const TrpTransform trp_unmoved;

/* One node of a tree, as it was at the capture. Version 1 saves may give the address alone. */
typedef struct TrpSavedPart {
    const char *address; /* NULL for the root */
    const char *lineage; /* its class and then that one's bases, with spaces between */
    uint32_t parent;     /* among the parts, or TRP_NO_NODE */
    /* Of an actor with children, or that a record names as its parent, so that those can stay in
     * place if it no longer holds them; and of a landmark. NULL is read as trp_unmoved, and any
     * other part may or may not have one, so an apply must not read it. */
    const TrpTransform *transform;
    bool has_landmarks; /* for the capture's own use */
} TrpSavedPart;

/* A scene goes by its path. One with no file goes into the save whole, as XML; and one that the
 * game created empty has neither. */
typedef struct TrpSavedLevel {
    const TrpBaked *baked; /* whoever applies the difference puts today's here */
    const char *path, *text;
    uint32_t number, line; /* it is item `number` less one of the difference's levels */
} TrpSavedLevel;

/* What instances were made from: a class, a level, or for a clone a subtree of either. */
typedef struct TrpSavedSource {
    const char *class_name;
    TrpSavedLevel *level;
    const char *prefab, *root;
    TrpSavedPart *parts;
    uint32_t count;
    bool has_tree; /* the parts have their lineages and parents */
    /* Of a subtree: the names and values that its file gave to the parts of its class. Clones start
     * from these if the file loses the subtree. */
    TrpRecord *overrides;
    /* Where an arrival has joined two halves of an instance: the source of the half that was away.
     * Its parts come first here, but those that stayed are listed as they are today. */
    const struct TrpSavedSource *arriving;
    uint32_t number, line; /* it is item `number` less one of the difference's sources */
} TrpSavedSource;

#define TRP_ANY_SLOT UINT32_MAX

/* One spawn, load or clone. */
typedef struct TrpSavedInstance {
    uint64_t serial;
    const TrpSavedSource *source;
    TrpRecord *records;
    uint32_t *slots;  /* by part, or NULL. They decide the order of ticks. */
    uint32_t *places; /* by part, in a reload: where the live objects are, or 0 */
    uint32_t line;
    bool is_actor, is_requested;
} TrpSavedInstance;

/* In the order of their serials. */
typedef TRP_ARRAY(TrpSavedInstance) TrpSavedInstances;

/* The types that a class's numbers had, so that a conversion can be reported. */
typedef struct TrpSavedClass {
    const char *name;
    TRP_ARRAY(TrpField) numbers;
    uint32_t line;
} TrpSavedClass;

/* Slots of destroyed objects. Spawns pass over them until the next flush. */
typedef struct TrpHeldSlots {
    const char *class_name;
    TRP_ARRAY(uint32_t) slots;
} TrpHeldSlots;

/* A level that was left, as the bytes of a partial binary save. */
typedef struct TrpRemembered {
    const char *path;
    const void *bytes;
    size_t size;
} TrpRemembered;

typedef struct TrpHistory {
    /* One for each partial save that the game has made. A serial in a partial save means the same
     * here only if its ticket is among these. */
    TRP_ARRAY(uint64_t) tickets;
    TRP_ARRAY(TrpRemembered) levels;
} TrpHistory;

typedef struct TrpDifference {
    TrpArena arena;
    TrpAllocator storage; /* takes from `arena`, so a difference must not move */
    const char *path;     /* for diagnostics */
    bool is_live;         /* it is for a reload of the world that it was captured from */
    bool is_arrival;      /* it is live, and a partial save is joined to it */
    /* It is an arrival that leaves the world's own objects in place. Their instances are
     * `bystanders`, whose records hold only the values that refer to what is away. */
    bool has_bystanders;
    bool failed; /* memory ran out as it was built */

    /* If set, a capture hands over each instance as it is made, and keeps only their count.
     * That spares a large save most of its memory. */
    void (*take_instance)(void *user, const TrpSavedInstance *instance);
    uint32_t handed_over; /* that count, which is known before the first */
    /* Likewise for the entries so far, after the last instance. */
    void (*take_entries)(void *user);
    void *user;

    const char *title; /* may be NULL */
    int64_t saved_at;
    TrpAddress root; /* set in a partial save, which holds that level or actor alone */
    uint64_t ticket; /* likewise */
    TrpHistory history;

    uint64_t frame, random, next_serial;
    double time, reached;
    TrpAddress current_scene;
    TRP_ARRAY(TrpSavedLevel *) levels;
    TRP_ARRAY(TrpSavedSource *) sources;
    TrpSavedInstances instances, bystanders;
    TRP_ARRAY(TrpSavedClass) classes;
    TRP_ARRAY(TrpHeldSlots) held;
    TRP_ARRAY(TrpStateEntry *) entries; /* in the order in which they are put back */
} TrpDifference;

void trp_difference_start(TrpDifference *difference, TrpAllocator allocator);
void trp_difference_free(TrpDifference *difference);

/* Whether its clock and its next serial are such as a game can reach. */
TRP_INLINE bool trp_difference_is_in_range(const TrpDifference *difference) {
    return difference->time >= 0 && difference->time < 1e12 && difference->reached < 1e12 &&
           difference->next_serial - 1 < (uint64_t)1 << 40;
}

/* NULL if there is none. */
TrpSavedInstance *trp_instances_find(const TrpSavedInstances *instances, uint64_t serial);
TRP_INLINE TrpSavedInstance *trp_difference_find(const TrpDifference *difference, uint64_t serial) {
    return trp_instances_find(&difference->instances, serial);
}

/* ---- Building one. When memory runs out these set `failed`, and give NULL or false. ---- */

TRP_INLINE void *trp_difference_take(TrpDifference *difference, size_t count, size_t size) {
    void *block = count == 1 ? trp_arena_take(&difference->arena, size, sizeof(double))
                             : trp_arena_zeroed(&difference->arena, count, size, sizeof(double));
    difference->failed |= !block;
    return block && count == 1 ? memset(block, 0, size) : block;
}
#define trp_difference_new(difference, T, count) \
    ((T *)trp_difference_take(difference, count, sizeof(T)))
#define trp_difference_push(difference, list, ...) \
    (trp_list_push(&(difference)->storage, list, (__VA_ARGS__)) || \
     ((difference)->failed = true, false))
/* A datum with room for a plain value of that type after it, or for none if that is NULL. */
TRP_INLINE TrpDatum *trp_datum_new(TrpDifference *difference, const TrpType *type) {
    TrpDatum *datum =
        trp_arena_take(&difference->arena, sizeof *datum + (type ? type->size : 0), sizeof(double));
    difference->failed |= !datum;
    if (datum) {
        *datum = (TrpDatum){.type = type, .bytes = type ? datum + 1 : NULL};
    }
    return datum;
}
/* A copy of the text, which may be NULL. */
const char *trp_difference_text(TrpDifference *difference, const char *text);
const char *trp_difference_buffer(TrpDifference *difference, const TrpBuffer *text);

/* Deep copies of one item, without those that follow it. They borrow nothing. */
TrpDatum *trp_datum_copy(TrpDifference *to, const TrpRegistry *registry, const TrpDatum *datum);
TrpStateEntry *trp_entry_copy(TrpDifference *to, const TrpRegistry *registry,
                              const TrpStateEntry *entry);
TrpSavedTimer *trp_saved_timer_copy(TrpDifference *to, const TrpSavedTimer *timer);
TrpRecord *trp_record_copy(TrpDifference *to, const TrpRegistry *registry, const TrpRecord *record);
TrpSavedSource *trp_source_copy(TrpDifference *to, const TrpRegistry *registry,
                                const TrpSavedSource *source);

/* ---- Reading one ---- */

/* The text may be written into `scratch`. NULL if it has none, or if `scratch` fails. */
const char *trp_datum_text(const TrpRegistry *registry, const TrpDatum *datum, TrpBuffer *scratch);
/* The text of a field, or NULL. */
const char *trp_entry_get(const TrpStateEntry *entry, const char *name);
/* A field's address, whichever way it is held. Unset if there is no such field. */
TrpAddress trp_field_address(const TrpField *field);
TrpAddress trp_entry_address(const TrpStateEntry *entry, const char *name);
TRP_INLINE TrpField trp_address_field(const char *name, TrpAddress address) {
    return (TrpField){name, address.part ? address.part : "", address.serial};
}
/* One step of a walk over `within` and all that it holds. */
const TrpStateEntry *trp_entry_walk(const TrpStateEntry *entry, const TrpStateEntry *within);

/* Whether play gave the actor its parent or its position. `record` may be NULL. */
bool trp_was_placed_in_play(const TrpRecord *record);
/* The first few actors that a file puts right under a part; gives how many. A patch that moves the
 * part but leaves one of these where it was has only moved the part's origin. Their transforms are
 * captured if play has placed an actor under that part. */
enum { TRP_LANDMARKS = 4 };
uint32_t trp_find_landmarks(const TrpSavedSource *source, uint32_t part,
                            uint32_t landmarks[TRP_LANDMARKS]);

/* A key for a map of parts. */
TRP_INLINE uint64_t trp_part_key(const char *part) {
    return part ? trp_hash(part, strlen(part), 0) : 1;
}

TRP_INLINE bool trp_address_is_set(TrpAddress address) {
    return address.serial || address.part;
}

/* The address borrows the text, which may be NULL. */
TrpAddress trp_address_read(const char *text);
void trp_address_write(TrpAddress address, TrpBuffer *text);

/* Puts an item at the end of a list, given the link that ends it. */
#define TRP_APPEND(end, item) \
    do { \
        if ((*(end) = (item)) != NULL) { \
            (end) = &(*(end))->next; \
        } \
    } while (0)

#endif
