/* The inside of a world, for this folder alone. docs/architecture.md explains the storage. */
#ifndef TRP_WORLD_INTERNAL_H
#define TRP_WORLD_INTERNAL_H

#include "world/heap.h"
#include "world/world.h"

#include <troupe/change_log.h>
#include <troupe/time_scale.h>

/* An actor's `flags_`. */
enum {
    TRP_TRANSFORM_CACHED = 1, /* if so, its parent's is too */
    TRP_TRACKED = 2,          /* see trp_track */
    TRP_CROWDED = 4           /* with components: see components.c */
};

enum { TRP_PAGE_SLOTS = 1 << TRP_SLOT_BITS_ };
#define TRP_PLACE_MASK ((uint32_t)TRP_UNFIT_ - 1)
#define TRP_GENERATION_ONE (TRP_UNFIT_ << 1)
#define TRP_GENERATION_MASK (((TrpHandle)1 << TRP_CLASS_SHIFT_) - TRP_GENERATION_ONE)
#define TRP_DEAD_CLASS ((TrpHandle)0xFFFF << TRP_CLASS_SHIFT_)

/* The objects of one class. An object's `kind_` points at its pool. */
typedef struct TrpPool {
    TrpKind kind;
    const TrpPlan *plan;
    TrpHandle revival; /* added to a dead slot's handle, it gives the next object's */
    uint32_t size, stride;
    uint32_t free_count;
    struct TrpBlock *open;      /* no block before this one has a free slot */
    TRP_ARRAY(uint32_t) blocks; /* in the world's, in slot order */
    uint32_t next_page_slots;
    /* By whether it is left pending. One that is not has either nothing to run, and so is as good
     * as started, or a place in `world->starting`. */
    uint8_t state_when_made[2];
    bool has_lifecycle, has_registration, ticks, has_fresh;
    bool has_refs, has_storage;    /* as in `plan`, but nearer */
    TRP_ARRAY(struct TrpGap) gaps; /* see pool.h */
} TrpPool;

/* Up to 64 neighbouring slots, with one bit for each in every mask. */
typedef struct TrpBlock {
    char *base;
    uint64_t free;
    uint64_t dying;   /* destroyed, and free after the next flush */
    uint64_t owning;  /* dying, with strings or arrays for the flush to free */
    uint64_t retired; /* there is no such slot, or it is spent and not yet renumbered */
    uint64_t ticking;
    uint64_t fresh;  /* began to tick during this frame, so it waits for the next */
    uint64_t scaled; /* its time scale is not 1, and is in `time_scales` */
    TrpPool *pool;
    float *time_scales;
    TrpMatrix *transforms;       /* made when one is first asked for */
    uint32_t *components_before; /* see components.c */
    uint32_t place;              /* of its first slot */
    uint32_t ordinal;            /* in its pool */
    uint32_t next_dying;         /* a block's index plus one */
    uint16_t slots;
    bool is_renumbered; /* some of its slots may have places in the page's successors */
} TrpBlock;

typedef struct TrpPage {
    uint32_t first_block;
    uint32_t successor; /* the first place of the same page under its next number, or 0 */
} TrpPage;

enum { TRP_INLINE_MEMBERS = 4 };

/* One spawn, load or cloned subtree: which baked nodes its objects came from, and where they are.
 */
typedef struct TrpInstance {
    const TrpBaked *baked; /* NULL in an unused record */
    uint32_t root;         /* it covers this node's subtree */
    uint32_t count;        /* of nodes in that subtree */
    uint32_t live;
    bool requested;  /* a component that a component request added, or a clone of one */
    uint64_t serial; /* the n of @n */
    union {
        uint32_t few[TRP_INLINE_MEMBERS];
        uint32_t *many;
    } members; /* each node's place, or 0 if it is gone */
} TrpInstance;

typedef struct TrpTimer {
    TrpHandle object;
    const TrpFunction *function; /* NULL in the gap that a dropped timer leaves */
    TrpDeadline deadline;
    double period; /* in its object's own seconds; 0 fires once */
    uint64_t order;
    uint32_t queue_index;
} TrpTimer;

/* What few objects have. */
typedef struct TrpExtras {
    TrpString name;
    bool renamed, is_transient;
    float time_scale;
    TRP_ARRAY(TrpTimer) timers; /* oldest first */
    struct TrpListIndex *timers_by_function;
    struct TrpTagLedger *tags;
} TrpExtras;

typedef enum TrpPostponedKind {
    TRP_POSTPONED_START,
    TRP_POSTPONED_DESTROY,
    TRP_POSTPONED_REFRESH,
    TRP_POSTPONED_ATTACH,
    TRP_POSTPONED_ATTACH_IN_PLACE
} TrpPostponedKind;

typedef struct TrpPostponed {
    TrpPostponedKind kind;
    TrpHandle object, parent;
} TrpPostponed;

/* An object left its siblings. Loops over siblings read these to keep their place. */
typedef struct TrpDeparture {
    uint32_t place, previous, next;
} TrpDeparture;

struct TrpWorld {
    /* A snapshot copies from the head's `page_origins` up to and including the heap's state. */
    TrpWorldHead head;
    TRP_ARRAY(TrpPage) pages;
    TRP_ARRAY(TrpBlock) blocks;
    uint32_t first_dying;
    uint32_t object_count;
    TRP_ARRAY(TrpInstance) instances;
    TRP_ARRAY(uint64_t) unused_instances; /* a bit for each record, and set beyond the last */
    uint32_t unused_cursor;               /* no word before this one has a bit set */
    uint32_t used_instances;
    bool indexes_serials; /* from the first time that an @n is looked up */
    TrpMap by_serial;
    TrpMap extras;          /* by place */
    TrpMap scene_uses;      /* from a baked scene to how many instances use it */
    TrpMap outside_targets; /* see trp_outside_target */
    TRP_ARRAY(struct TrpBindingIndex) binding_indexes;
    uint32_t first_scene;
    TrpHandle chosen_scene;
    TRP_ARRAY(TrpPool *) ticking_pools;
    uint32_t sorted_pools;
    uint64_t pool_changes;        /* counts each new pool, and each that follows a reload */
    TrpMap subclasses;            /* by class number: see iterate.c */
    TRP_ARRAY(TrpTimer *) timers; /* a binary heap */
    uint64_t next_timer_order;
    double time;
    /* What is due by this time is due now. It is a thousandth of a frame ahead, since sixty frames
     * of a float's 1/60 need not add up to exactly one second. */
    double reached;
    uint32_t scaled_actors;   /* whose own time scale is not 1 */
    bool time_scales_changed; /* since the clock last moved */
    uint64_t frame;
    uint64_t random;
    struct TrpMaking *making; /* see making.h */
    const struct TrpRegisteredSystem *last_started;
    unsigned class_events,
        tracked_events;         /* what its systems listen to, with a class and without */
    bool has_transients;        /* or has ever had */
    TrpMap away;                /* see state/away.h */
    struct TrpHistory *history; /* NULL until it makes a partial save */
    TrpHeap heap;

    TrpKind blank;          /* of the world itself, and of its destroyed objects */
    TrpAllocator allocator; /* takes from `heap` */
    TrpChangeLog change_log;
    TrpRegistry *registry;
    TrpWorld *previous_of_registry, *next_of_registry;
    uint64_t id;
    TrpHandle
        unused_handle; /* of a new slot, less its place: dead, at the world's first generation */
    void *user;
    void (*print)(void *user, const char *line);
    void (*print_listener)(void *user, const char *line);
    void *print_listener_user;
    uint64_t graph_steps;
    TrpMap attachments; /* by system */
    const TrpBroadcastWatcher *broadcast_watcher;
    /* What is under way, innermost first. The records are on the call stack. */
    struct TrpBroadcast *broadcasts;
    struct TrpPhase *phases;
    bool ticking, in_run, firing_timers, ending, is_restoring, is_receiving;
    TrpHeldScenes held_scenes;
    bool may_release_scenes;
    struct TrpSceneRead *reads;
    const TrpObject *starts_alone; /* during trp_start_alone */
    struct TrpSnapshot *snapshots;
    struct TrpKept *kept; /* what a save or a reload had that today's files have no use for */
    struct TrpWaitingForSafePoint *safe_point_calls;
    bool is_past_safe_points;
    TrpJobs jobs;
    struct TrpPass *pass; /* the parallel tick that is under way */
    /* Working space, from `heap.source`. */
    TRP_ARRAY(struct TrpJob) job_queues;
    TRP_ARRAY(struct TrpWorker *) workers; /* by thread */
    TRP_ARRAY(TrpPostponed) postponed;
    TRP_ARRAY(TrpObject *) starting;    /* a stack, since hooks spawn too */
    TRP_ARRAY(char) scratch;            /* never held across a hook */
    TRP_ARRAY(TrpDeparture) departures; /* since the last flush */
    uint64_t forgotten_departures;
};

/* At least `size` bytes of working space, keeping what it held. NULL if memory runs out. */
TRP_INLINE void *trp_world_scratch(TrpWorld *world, size_t size) {
    return trp_list_reserve(&world->heap.source, &world->scratch, size) ? world->scratch.items
                                                                        : NULL;
}

/* ---- Storage (pages.c, pool.c) ---- */

TRP_INLINE uint32_t trp_block_index(const TrpWorld *world, uint32_t place) {
    return world->pages.items[place >> TRP_SLOT_BITS_].first_block +
           place % TRP_PAGE_SLOTS / TRP_BLOCK_SLOTS;
}

TRP_INLINE TrpBlock *trp_block_at(const TrpWorld *world, uint32_t place) {
    return &world->blocks.items[trp_block_index(world, place)];
}

TRP_INLINE uint64_t trp_slot_bit(uint32_t place) {
    return (uint64_t)1 << place % TRP_BLOCK_SLOTS;
}

TRP_INLINE TrpPool *trp_pool_of(const TrpObject *object) {
    return (TrpPool *)object->kind_;
}

/* For a pass over the whole world. Objects were mostly made in the order in which it meets them, so
 * those of this class that come next lie just ahead. */
TRP_INLINE void trp_prefetch_next_of_class(const TrpObject *object) {
    enum { BYTES_AHEAD = 4096 };
    trp_prefetch_beyond(object, BYTES_AHEAD, 2);
}

/* NULL if the world has had no object of that class. */
TRP_INLINE TrpPool *trp_pool_find(const TrpWorld *world, uint32_t class_number) {
    TrpKind *kind =
        class_number < world->head.kinds.count ? world->head.kinds.items[class_number] : NULL;
    return kind != &world->blank ? (TrpPool *)kind : NULL;
}

/* Numbers a page, and gives its first place; or TRP_NO_NODE if memory runs out. */
uint32_t trp_page_add(TrpWorld *world, uint32_t slots, uint32_t first_block);
/* Gives a spent slot fresh generations. False if memory runs out. */
bool trp_slot_renumber(TrpWorld *world, TrpObject *dead);
/* Says where the page that starts with the place `first` lies. */
void trp_page_move(TrpWorld *world, uint32_t first, const char *base, size_t stride);
/* Makes the class's pool if need be, with that many free slots. NULL, with an error, if not. */
TrpPool *trp_pool_grow(TrpWorld *world, const TrpClass *cls, size_t free_slots);
/* Brings what a pool knows of its class up to date. False if memory runs out. */
bool trp_pool_follow_class(TrpWorld *world, TrpPool *pool, const TrpClass *cls);
/* Frees the slots of destroyed objects, and their strings and arrays. */
void trp_pools_flush(TrpWorld *world);

/* ---- Instances (instance.c) ---- */

TRP_INLINE TrpInstance *trp_instance_of(const TrpWorld *world, const TrpObject *object) {
    return &world->instances.items[object->instance_];
}

TRP_INLINE uint32_t *trp_members(TrpInstance *instance) {
    return instance->count <= TRP_INLINE_MEMBERS ? instance->members.few : instance->members.many;
}

TRP_INLINE const TrpBakedNode *trp_node_of(const TrpWorld *world, const TrpObject *object) {
    return &trp_instance_of(world, object)->baked->nodes.items[object->node_];
}

/* A scene's own instance, whose objects have plain addresses. */
TRP_INLINE bool trp_instance_is_scene(const TrpInstance *instance) {
    return !instance->root && !instance->baked->cls;
}

/* The live object for a node of the instance's baked tree, or NULL. */
TRP_INLINE TrpObject *trp_member_at(const TrpWorld *world, TrpInstance *instance, uint32_t node) {
    uint32_t offset = node - instance->root;
    uint32_t place = offset < instance->count ? trp_members(instance)[offset] : 0;
    return place ? trp_object_at(world, place) : NULL;
}

/* Makes one with the next serial and no members, and gives its index; or TRP_NO_NODE, with no
 * report and no change, if memory runs out. */
uint32_t trp_instance_create(TrpWorld *world, const TrpBaked *baked, uint32_t root);
/* NULL if there is none, or with an error if memory runs out. */
TrpInstance *trp_instance_find(TrpWorld *world, uint64_t serial);
/* One that has that serial gets a new one. False, with an error, if memory runs out. */
bool trp_instance_renumber(TrpWorld *world, TrpInstance *instance, uint64_t serial);
/* Before serials are changed. The next lookup builds the index again. */
void trp_forget_serial_index(TrpWorld *world);
/* ---- Extras (extras.c) and timers (timer.c) ---- */

TRP_INLINE TrpExtras *trp_extras_of(const TrpWorld *world, const TrpObject *object) {
    return object->state_ & TRP_HAS_EXTRAS ? trp_map_pointer(&world->extras, trp_place_of(object))
                                           : NULL;
}

/* These three do not report, and give NULL or false when memory runs out. */
TrpExtras *trp_extras_add(TrpWorld *world, TrpObject *object);
bool trp_extras_copy(TrpWorld *world, TrpObject *copy, const TrpObject *source);
bool trp_timer_schedule(TrpWorld *world, TrpObject *object, const TrpFunction *function,
                        TrpDeadline deadline, double period);
void trp_extras_release(TrpWorld *world, const TrpObject *object);
void trp_timers_release(TrpWorld *world, TrpExtras *extras);
void trp_timers_fire(TrpWorld *world);

/* ---- Transient objects (transient.c) ---- */

/* Whether it is the top of a transient subtree, by its class or by a mark of its own. */
bool trp_is_marked_transient(const TrpWorld *world, const TrpObject *object);
/* False, with no report, if memory runs out. */
bool trp_mark_transient(TrpWorld *world, TrpObject *object, bool is_transient);

/* As trp_is_transient, with no call in a world that has none. */
TRP_INLINE bool trp_is_unsaved(const TrpWorld *world, const TrpObject *object) {
    return TRP_UNLIKELY(world->has_transients) && trp_is_transient_(object);
}

/* As trp_part_is_state, but not a binding whose listener is transient. */
TRP_INLINE bool trp_part_is_saved(const TrpWorld *world, TrpValuePart part) {
    return trp_part_is_state(world, part) &&
           !(part.type->kind == TRP_TYPE_BINDING &&
             trp_is_unsaved(world, trp_resolve_(world, *(const TrpHandle *)part.value)));
}

/* ---- The hierarchy (hierarchy.c, components.c, transform.c) ---- */

void trp_forget_departures(TrpWorld *world);
/* The place of the component before the one at `place`, or of the last if that is 0; else 0. */
uint32_t trp_component_before(const TrpWorld *world, const TrpActor *actor, uint32_t place);
/* The same for one that is about to be linked last, or to be unlinked. */
uint32_t trp_component_joins(TrpWorld *world, TrpActor *actor, uint32_t place);
uint32_t trp_component_leaves(TrpWorld *world, TrpActor *actor, const TrpObject *component);
/* False, with an error, unless an object of `cls` with `depth` levels below it can go there. */
bool trp_check_parent(const TrpWorld *world, const TrpActor *parent, const TrpClass *cls,
                      uint32_t depth);
/* The on_change of a transform: drops the cached transforms of the subtree. */
void trp_actor_moved(TrpActor *actor);

/* ---- change_log.c ---- */

/* It does nothing for an object that is gone, or is in no world. */
void trp_log_change(const TrpObject *object, unsigned changes);

/* ---- Lifecycle (spawn.c, lifecycle.c, tick.c) ---- */

/* As trp_start, for the objects in `world->starting` from `first` on, which their maker has put
 * there in place of marking them pending. Not during a tick_run. */
void trp_start_listed(TrpWorld *world, uint32_t first, bool has_registration);
/* As trp_start, for an actor and its components. Its children stay pending. */
bool trp_start_alone(TrpWorld *world, TrpObject *actor);
/* Whether objects may be made as already started if their classes have no lifecycle, and be listed
 * for trp_start_listed if they have. */
bool trp_may_skip_start(const TrpWorld *world, const TrpActor *parent);
/* As trp_destroy, with that reason for end_play. The object is alive, and no tick is under way. */
void trp_destroy_for(TrpWorld *world, TrpObject *object, TrpEndReason reason);

/* Single steps, for an object that a save or a reload carries on with. `base` is its class or one
 * of that one's bases. The first runs on_register as far as `base`, and the second runs a start
 * hook for the classes after it. */
void trp_register_as(TrpWorld *world, TrpObject *object, const TrpClass *base);
void trp_run_phase_after(TrpWorld *world, TrpObject *object, TrpHook hook, const TrpClass *base);
/* The object counts as ended, but only the classes that `successor` lacks hear end_play. */
void trp_end_play_down_to(TrpWorld *world, TrpObject *object, const TrpClass *successor);
void trp_unregister(TrpWorld *world, TrpObject *object);

/* Destroys a subtree without running any hook. */
void trp_discard(TrpWorld *world, TrpObject *root);
void trp_require_teardown(const TrpWorld *world, TrpObject *object);
/* Sets or clears the object's ticking bit to match its state. */
void trp_sync_tick(TrpWorld *world, const TrpObject *object);
/* Queues a change for when the current tick_run returns. False, with an error, if it cannot. */
bool trp_postpone(TrpWorld *world, TrpPostponedKind kind, const TrpObject *object,
                  const TrpActor *parent);
/* As trp_snapshot_restore, but with no hook. */
void trp_snapshot_rewind(const struct TrpSnapshot *snapshot);
/* Voids the world's snapshots, since it is gone or its classes have changed. */
void trp_snapshots_orphan(TrpWorld *world);

/* ---- Events (event.c, bindings.c) ---- */

/* For a timer or a binding. NULL unless the object is alive; with an error, if it lacks it. */
const TrpFunction *trp_function_to_call(const TrpObject *object, const char *name);
/* Calls those of `bindings`, a copy of the event's, that are not unbound or destroyed meanwhile. */
void trp_call_listeners(TrpWorld *world, const TrpArray *event, TrpBinding *bindings,
                        uint32_t count, void *block);

#endif
