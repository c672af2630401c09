/* Applying a difference to today's scenes and prefabs: the one function behind a load and a reload.
 *
 * For a load the world is new, and every object is made. For a reload it is the world that was
 * captured, and an object whose class is the same lives on. Nothing else sets the two apart.
 *
 *   match.c      finds each source's tree, and each saved part's node in it
 *   plan.c       decides which nodes get an object, and under which parent
 *   build.c      makes or takes over the objects, and links them
 *   values.c     gives them their values, names and timers, through convert.c
 *   regroup.c    keeps in place what has a new parent
 *   restore_systems.c  puts back what systems keep
 *   finish.c     runs the hooks
 */
#ifndef TRP_WORLD_STATE_APPLY_H
#define TRP_WORLD_STATE_APPLY_H

#include "world/restore.h"
#include "world/state/kept.h"
#include "world/state/leaves.h"

/* A source's tree as it is today. Parts are counted from the root, in both trees. */
typedef struct TrpMatch {
    const TrpSavedSource *saved;
    const TrpBaked *baked;
    uint32_t root, count;
    uint64_t size;          /* of its objects; 0 until it is wanted */
    uint32_t *predecessors; /* for each of today's parts the saved one, or TRP_NO_NODE */
    TrpMap by_address;      /* to a saved part; filled at the first lookup */
    /* For each of today's parts, its `begun` unless a record has another lineage. */
    const TrpClass **begun;
    bool is_unchanged;  /* its parts have the classes, parents and transforms that were saved */
    bool is_missing;    /* its class is, so `baked` is a plain actor's or component's */
    bool left_its_file; /* it was a subtree that its file has lost, so `baked` is its class's */
    const TrpRecord **overrides; /* then, by today's part */
    const TrpSavedSource *kept;
} TrpMatch;

/* A part of an instance as it was at the capture. */
typedef struct TrpFormer {
    const TrpRecord *record;
    struct TrpTarget *successor; /* NULL if today's tree has no such part */
    struct TrpRestored *instance;
    /* In a reload, its object. In a load, only an actor that is gone gets one: see finish.c. */
    TrpObject *object;
    uint32_t parent_place;
    bool is_examined, has_new_origin; /* see regroup.c */
} TrpFormer;

typedef enum TrpFate {
    TRP_FATE_LIVES,
    TRP_FATE_GONE,     /* play destroyed it, or what it would have been in */
    TRP_FATE_SET_ASIDE /* a component with no actor that can take it; its record is kept */
} TrpFate;

/* A part of an instance as it is to be. */
typedef struct TrpTarget {
    TrpObject *object;
    const TrpRecord *record;
    TrpFormer *former; /* NULL unless the source listed it */
    struct TrpRestored *instance;
    struct TrpTarget *parent;
    struct TrpTarget *substitute; /* references to it lead here, if it does not live itself */
    /* The class that it had begun to play as, or the nearest base of that which its class has too.
     * NULL if it is new. */
    const TrpClass *begun;
    uint32_t mark; /* for walks */
    uint8_t fate;
    bool is_placed;     /* by its turn, and not where its file puts it */
    bool is_displaced;  /* set aside for a twin */
    bool is_made;       /* its object did not live on */
    bool changes_actor; /* a component that lives on under another */
    bool gains_components;
    bool is_deferred; /* as its record says */
} TrpTarget;

typedef struct TrpRestored {
    const TrpSavedInstance *saved;
    TrpMatch *match;
    TrpTarget *targets;
    TrpFormer *formers;
    uint32_t index; /* in the world */
    bool has_unused_records, is_linked;
    bool stands_by; /* its objects stay as they are, and no step visits it */
    bool
        is_intact; /* every part is alive and where its file puts it, so it is made as a spawn is */
} TrpRestored;

typedef struct TrpTimerToSet {
    TrpHandle object;
    const TrpFunction *function;
    const TrpSavedTimer *saved;
    uint32_t sequence;
} TrpTimerToSet;

typedef struct TrpResuming {
    TrpObject *object;
    const TrpClass *begun;
} TrpResuming;

typedef struct TrpChanged {
    TrpHandle object;
    const TrpProperty *property;
} TrpChanged;

/* A save names the same few properties and parts again and again, mostly by the same pointers. */
enum { TRP_RECENT = 128 };

typedef struct TrpRecentPart {
    const TrpMatch *match;
    const char *address;
    uint32_t part;
} TrpRecentPart;

TRP_INLINE size_t trp_recent_index(const void *owner, const char *name) {
    return (trp_pointer_key(owner) + trp_pointer_key(name)) * 0x9E3779B97F4A7C15u >> 32 &
           (TRP_RECENT - 1);
}

/* Give the first three fields, and zero the rest. It must not move after trp_apply. */
typedef struct TrpApply {
    TrpWorld *world;
    const TrpDifference *difference;
    TrpLacksBase *lacks_base;

    TrpDifference work; /* for its memory, and its `failed` */
    TrpKept *kept;
    TrpLog log; /* passes each message on once, and errors as warnings */
    TrpMap heard;
    bool is_muted;

    TrpMatch *matches;      /* by source */
    TrpRestored *instances; /* as in the difference */
    TrpRestored **by_index; /* of the world's instances */
    uint32_t index_count, marks;
    TRP_ARRAY(TrpTarget *) placed;   /* in their turns */
    TRP_ARRAY(TrpTarget *) in_order; /* those that live, each actor after its components */
    /* Parts of that list, so that no later step need pass over all of it. */
    TRP_ARRAY(TrpResuming) resuming;       /* those that have hooks to run */
    TRP_ARRAY(TrpTarget *) patched;        /* new, of another class, or under another actor */
    TRP_ARRAY(TrpTarget *) regrouped;      /* actors that may have other parents */
    TRP_ARRAY(const TrpTarget *) outdated; /* which are to be migrated */
    TRP_ARRAY(TrpFormer *) leaving;        /* whose objects are to be destroyed */
    TRP_ARRAY(TrpTimerToSet) timers;
    TRP_ARRAY(TrpChanged) changed;
    TRP_ARRAY(const TrpStateEntry *) later_entries;
    TrpMap leaves, lineages, former_ids, former_addresses;
    TrpMap bystanders;   /* by serial: the TrpRestored of those that have been looked up */
    TrpMap away_handles; /* see away.c */
    uint32_t made_handles;
    const char *last_tag; /* of an entry, and the system that takes it */
    const TrpSystem *last_system;
    TrpRecentPart *recent_parts;
    struct TrpRecentLeaf *recent_leaves;
    TrpBuffer text;
} TrpApply;

/* Runs none of the game's hooks, so a snapshot can undo it. False with an error. For a reload, the
 * world is flushed and its pools have their classes' new layouts. */
bool trp_apply(TrpApply *apply);
/* Runs the hooks, and cannot be undone. False, with an error, if memory ran out for some of it. */
bool trp_apply_finish(TrpApply *apply);
/* Whether or not those two were called, or succeeded. */
void trp_apply_free(TrpApply *apply);

/* ---- Its parts. Those that give false have reported why, or else have set `work.failed`. ---- */

#define trp_apply_new(apply, T, count) trp_difference_new(&(apply)->work, T, count)
#define trp_apply_push(apply, list, ...) trp_difference_push(&(apply)->work, list, __VA_ARGS__)

TRP_INLINE TrpLocation trp_apply_location(const TrpApply *apply, uint32_t line) {
    return (TrpLocation){apply->difference->path, line, line != 0};
}

/* A designer who reloads has just taken the thing out, so that is only worth a note. */
TRP_INLINE TrpSeverity trp_gone_severity(const TrpApply *apply) {
    return apply->difference->is_live && !apply->difference->is_arrival ? TRP_NOTE : TRP_WARNING;
}

/* What the world was keeping has been reported already. `item` has a `line` and a `was_kept`. */
#define trp_apply_say(apply, item, severity, code, ...) \
    ((item)->was_kept ? (void)0 \
                      : trp_report(&(apply)->log, severity, code, \
                                   trp_apply_location(apply, (item)->line), __VA_ARGS__))
#define trp_apply_say_gone(apply, item, code, ...) \
    trp_apply_say(apply, item, trp_gone_severity(apply), code, __VA_ARGS__)
#define trp_apply_damaged(apply, line, ...) \
    trp_error(trp_world_log((apply)->world), TRP_BAD_DOCUMENT, trp_apply_location(apply, line), \
              "the save is damaged: " __VA_ARGS__)

TRP_INLINE uint32_t trp_target_part(const TrpTarget *target) {
    return (uint32_t)(target - target->instance->targets);
}

TRP_INLINE uint32_t trp_former_part(const TrpFormer *former) {
    return (uint32_t)(former - former->instance->formers);
}

TRP_INLINE const TrpBakedNode *trp_target_node(const TrpTarget *target) {
    const TrpMatch *match = target->instance->match;
    return &match->baked->nodes.items[match->root + trp_target_part(target)];
}

/* NULL for an instance's root. */
TRP_INLINE TrpTarget *trp_file_parent(const TrpTarget *target) {
    const TrpRestored *instance = target->instance;
    return target == instance->targets
               ? NULL
               : &instance->targets[trp_target_node(target)->parent - instance->match->root];
}

/* The target itself if it lives, else its substitute or NULL. `target` may be NULL. */
TRP_INLINE TrpTarget *trp_living(TrpTarget *target) {
    return !target || target->fate == TRP_FATE_LIVES ? target : target->substitute;
}

TRP_INLINE bool trp_is_stand_in(const TrpTarget *target) {
    return target->instance->match->is_missing;
}

/* Whether it carries on where it was, with on_register but no second begin_play. */
TRP_INLINE bool trp_is_resumed(const TrpTarget *target) {
    return target->changes_actor || (target->is_made && target->begun && !target->is_deferred);
}

/* A difference's records and values lie in the order of its instances, so this fetches those of an
 * instance that comes soon. */
TRP_INLINE void trp_prefetch_saved(const TrpSavedInstance *instance) {
    enum { BYTES_AHEAD = 8192, LINES = 12 };
    if (instance->records) {
        trp_prefetch_beyond(instance->records, BYTES_AHEAD, LINES);
    }
}

/* The same for its targets. */
TRP_INLINE void trp_prefetch_instance(const TrpRestored *instance) {
    enum { BYTES_AHEAD = 8192, MOST_LINES = 16 };
    uint32_t count = instance->match->count;
    trp_prefetch_saved(instance->saved);
    trp_prefetch_beyond(instance->targets, BYTES_AHEAD, count < MOST_LINES ? count : MOST_LINES);
}

/* Declares `target` as each part of each instance. `break` leaves only that instance. */
#define TRP_EACH_TARGET(target, apply) \
    for (TrpRestored *each_ = (apply)->instances; \
         each_ < (apply)->instances + (apply)->difference->instances.count; each_++) \
        for (TrpTarget *target = each_->targets; target < each_->targets + each_->match->count; \
             target++)

/* ---- match.c ---- */

bool trp_match_sources(TrpApply *apply);
/* Gives the instance its targets and its former parts, with their records. */
bool trp_match_instance(TrpApply *apply, TrpRestored *instance);
/* The saved part whose address is those bytes, or TRP_NO_NODE. */
uint32_t trp_saved_part(TrpApply *apply, TrpMatch *match, const char *address, size_t length);

/* What is at an address: either may be NULL. */
typedef struct TrpFound {
    TrpFormer *former;
    TrpTarget *target;
} TrpFound;

TrpFound trp_apply_find(TrpApply *apply, TrpAddress address);
/* What a reference leads to. Its address may be older than the instance's list of parts, if it was
 * kept or its owner was away. NULL if nothing lives there. */
TrpTarget *trp_apply_target(TrpApply *apply, TrpAddress address);
/* Whether today's tree has that address for a part that was saved under another. */
bool trp_address_is_taken(TrpApply *apply, const TrpRestored *instance, const char *address);
/* The parent that it had at the capture, or NULL if that is not known. */
TrpFormer *trp_former_parent(TrpApply *apply, const TrpFormer *former);
/* The lineage that a target or a former part was saved with, or NULL. `former` may be NULL. */
const char *trp_saved_lineage(const TrpRecord *record, const TrpFormer *former);
/* The class that an object with that lineage had begun as, or the nearest base of that which `cls`
 * has too. */
const TrpClass *trp_class_begun(TrpApply *apply, const char *lineage, const TrpClass *cls);
/* The first class of a lineage, if it is here and can have objects. */
const TrpClass *trp_lineage_class(TrpApply *apply, const char *lineage);

/* ---- former_ids.c ---- */

/* Adds to `predecessors` the parts that have other addresses today. */
void trp_follow_former_ids(TrpApply *apply, TrpMatch *match);
/* As trp_baked_find, but an id may be a former one. */
uint32_t trp_find_renamed(TrpApply *apply, const TrpBaked *baked, uint32_t scope,
                          const char *address);

/* ---- The steps ---- */

bool trp_plan(TrpApply *apply);
bool trp_build(TrpApply *apply);
/* Moves the components that change actors, once they have taken leave of the former ones. */
void trp_move_components(TrpApply *apply);
bool trp_apply_values(TrpApply *apply);
void trp_apply_system_values(TrpApply *apply, const TrpRunningSystem *running,
                             const TrpDatum *first);
void trp_set_saved_timers(TrpApply *apply);
void trp_keep_regrouped_in_place(TrpApply *apply);

/* ---- convert.c ---- */

typedef enum TrpConverted {
    TRP_CONVERTED_WHOLE,
    TRP_CONVERTED_PARTLY, /* the value is the nearest that the type can hold */
    TRP_CONVERTED_NOT     /* the value is as it was */
} TrpConverted;

/* Gives `value` the datum's meaning, with a warning if that is not all of it. For an array, and
 * unless it is NULL, `understood` gets a flag for each of the datum's items. */
TrpConverted trp_convert(TrpApply *apply, const TrpDatum *datum, const TrpType *type, void *value,
                         bool *understood);

/* ---- migrate.c ---- */

/* False, with an error, if the record is from a newer build. */
bool trp_check_versions(TrpApply *apply, const TrpTarget *target, bool *is_outdated);
void trp_migrate(TrpApply *apply, const TrpTarget *target);

#endif
