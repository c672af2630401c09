/* What the rest of the library may do with a world, beyond the public calls. A TrpWorld itself is
 * opaque outside this folder. */
#ifndef TRP_WORLD_WORLD_H
#define TRP_WORLD_WORLD_H

#include "bake/baked.h"

#include <troupe/system.h>

TRP_INLINE TrpWorldHead *trp_world_head(const TrpWorld *world) {
    return (TrpWorldHead *)(void *)world;
}

TRP_INLINE const TrpLog *trp_world_log(const TrpWorld *world) {
    return &trp_world_head(world)->kind->registry->log;
}

/* The world of a live object; NULL for anything else, default objects included. */
TRP_INLINE TrpWorld *trp_live_world(const void *object) {
    const TrpObject *base = object;
    return base && base->kind_->cls && base->handle_ ? base->kind_->world : NULL;
}

/* A world for an editor to look at and rearrange, in which none of the game's code runs. Its
 * objects never start, so they get no hook. It starts no system, so it has no graphs or collision,
 * and it cannot tick, so no timer fires. For on_change, see trp_property_notify. */
TrpWorld *trp_world_create_inert(TrpRegistry *registry);

/* Unique in its registry. */
uint64_t trp_world_id(const TrpWorld *world);
/* The registry's worlds, oldest first. `after` is NULL for the first. */
TrpWorld *trp_world_next(const TrpRegistry *registry, const TrpWorld *after);
/* For an editor: it hears each printed line too. NULL for none. */
void trp_world_listen_to_prints(TrpWorld *world, void (*listener)(void *user, const char *line),
                                void *user);
/* As in its options. */
uint64_t trp_world_graph_steps(const TrpWorld *world);
/* What is due by this time is due now. */
double trp_world_reached(const TrpWorld *world);
/* Whether trp_world_destroy is under way. */
bool trp_world_is_ending(const TrpWorld *world);

/* Whether the restore that is under way brings one level or one actor into a running world. */
bool trp_world_is_receiving(const TrpWorld *world);

/* ---- Running the game's code ---- */

/* Bracket every call that may run a hook, so that the hook cannot flush or destroy the world. */
TRP_INLINE void trp_hooks_enter(TrpWorld *world) {
    trp_world_head(world)->busy++;
}

TRP_INLINE void trp_hooks_leave(TrpWorld *world) {
    trp_world_head(world)->busy--;
}

TRP_INLINE bool trp_in_hook(const TrpWorld *world) {
    return trp_world_head(world)->busy != 0;
}

/* Runs one hook of each class in `cls`'s lineage, for as long as the object lives. */
void trp_run_hooks(TrpObject *object, const TrpClass *cls, TrpHook hook, void *block);

/* False, with an error that names `call`, while a hook is running. */
bool trp_world_check_idle(const TrpWorld *world, const char *call);

/* Work that a hook asks for, and that needs a world in which nothing is half done. The safe points
 * are the start and the end of a frame, a flush, and the moments before a world is reloaded,
 * rewound or destroyed. `can_run` is false if there will be no such point. */
typedef void TrpSafePointCall(TrpWorld *world, const void *data, bool can_run);
/* Copies the data. A call that waits already with the same data is not added again. False, with an
 * error, if memory runs out. */
bool trp_at_safe_point(TrpWorld *world, TrpSafePointCall *call, const void *data, size_t size);
/* The same with no data, and before the calls that wait already. */
bool trp_first_at_safe_point(TrpWorld *world, TrpSafePointCall *call);
/* Makes those calls. The world is idle. */
void trp_reach_safe_point(TrpWorld *world);
/* A flush, but one that lets go of no scene and reaches no safe point. */
void trp_world_sweep(TrpWorld *world);

/* From inside a parallel tick: makes a change when the class has ticked, with a copy of `data`.
 * `object` may have been destroyed by then. */
typedef void TrpChange(TrpWorld *world, TrpObject *object, void *data);
bool trp_queue_copy(const TrpWorld *world, TrpChange *change, const TrpObject *object,
                    const void *data, size_t size);

/* ---- Systems ---- */

/* Every world has it. A save is read before its world exists, so the built-ins include it too. */
extern const TrpSystem trp_time_scale_system;

void trp_systems_tell(TrpWorld *world, TrpWorldEvent event);
/* Systems hear TRP_OBJECT_MOVED. */
void trp_announce_move(TrpWorld *world, TrpActor *actor);
/* Whether its next move will be announced. Reading its world transform makes it so, unless memory
 * runs out. */
bool trp_next_move_is_heard(const TrpActor *actor);

/* ---- Places: the low 32 bits of a handle, which the tree's links hold ---- */

TRP_INLINE uint32_t trp_place_of(const TrpObject *object) {
    return (uint32_t)object->handle_;
}

/* `place` is not 0. */
TRP_INLINE TrpObject *trp_object_at(const TrpWorld *world, uint32_t place) {
    const TrpWorldHead *head = trp_world_head(world);
    return trp_locate_(head->page_origins.items, head->page_strides.items, place);
}

TRP_INLINE TrpActor *trp_actor_at(const TrpWorld *world, uint32_t place) {
    return (TrpActor *)trp_object_at(world, place);
}

/* Numbers the world's slots densely, in runs of TRP_BLOCK_SLOTS that each hold one class. The
 * handle may be a dead object's. */
enum { TRP_BLOCK_SLOTS = 64 };
size_t trp_slot_number(const TrpWorld *world, TrpHandle handle);

/* A scene that has yet to start. */
TrpScene *trp_scene_make_empty(TrpWorld *world);

/* ---- Where objects came from ---- */

/* The spawn, load or clone that made an object. The object's `node_` is a node of `baked`. */
typedef struct TrpOrigin {
    const TrpBaked *baked;
    uint32_t root;     /* the node whose subtree was made */
    uint64_t serial;   /* the n of @n */
    bool is_scene;     /* a scene's own, whose objects have plain addresses */
    bool is_requested; /* a component request added it */
} TrpOrigin;

/* The objects given to these are alive. */
TrpOrigin trp_origin_of(const TrpObject *object);
void trp_mark_requested(const TrpObject *component);
/* The live object that was made along with this one from that node, or NULL. */
TrpObject *trp_made_with(const TrpObject *object, uint32_t node);
/* The live object that stands for node `part` of `head`'s class, or NULL. It need not be below
 * `head` any more. `scratch` is working space: check whether it failed. */
TrpObject *trp_live_part(const TrpObject *head, uint32_t part, TrpBuffer *scratch);
/* Sorts objects oldest first: by their spawn's @n, then by their place in what was spawned. A save
 * keeps both, as it does not keep handles. */
uint64_t trp_seniority(const TrpWorld *world, const TrpObject *object);
/* A load or a reload has found its node gone, so it waits to be destroyed. */
bool trp_is_leaving(const TrpWorld *world, const TrpObject *object);
/* Whether it lies in a transient subtree that play added somewhere below `root`. A copy of `root`
 * does without those, since whatever generated them will do so again. */
bool trp_is_transient_addition(const TrpObject *object, const TrpObject *root);
/* What an image's reference that leads out of its tree stands for, or NULL. */
TrpObject *trp_outside_target(const TrpWorld *world, const TrpBaked *baked, TrpHandle ref);

/* ---- Scenes ---- */

typedef TRP_ARRAY(TrpBaked *) TrpHeldScenes;

/* Keeps a baked scene for as long as instances use it. False, with an error, if memory runs out. */
bool trp_hold_scene(TrpWorld *world, TrpBaked *baked);
/* Lets go of baked scenes that nothing uses, and gives the rest. */
TrpHeldScenes trp_release_scenes(TrpWorld *world);

typedef struct TrpAdoption {
    TrpObject *object;
    uint32_t node;
} TrpAdoption;

/* Making a live scene an instance of another baked one, in two steps of which only the first can
 * fail. It gives an index, or TRP_NO_NODE with an error. */
uint32_t trp_level_instance_create(TrpWorld *world, TrpBaked *baked);
/* The objects become its members, and it takes the serial of the first, which is its root. What
 * remains of that one's former instance gets a new serial. */
void trp_level_adopt(TrpWorld *world, uint32_t instance, const TrpAdoption *objects, size_t count);
/* In place of that second step. */
void trp_instance_release(TrpWorld *world, uint32_t index);

/* ---- The hierarchy ---- */

/* An actor itself, or a component's. NULL unless the object is alive. */
TRP_INLINE TrpActor *trp_actor_of(const TrpObject *object) {
    return trp_is_a(TrpActor, object) ? (TrpActor *)object : trp_parent(object);
}

/* The next actor in tree order, passing over all that is below `actor`. */
TRP_INLINE TrpActor *trp_actor_after(const TrpWorld *world, const void *root,
                                     const TrpActor *actor) {
    for (; actor != root; actor = trp_actor_at(world, actor->super.parent_)) {
        if (actor->super.next_) {
            return trp_actor_at(world, actor->super.next_);
        }
    }
    return NULL;
}

TRP_INLINE TrpActor *trp_next_actor(const TrpWorld *world, const void *root,
                                    const TrpActor *actor) {
    return actor->first_child_ ? trp_actor_at(world, actor->first_child_)
                               : trp_actor_after(world, root, actor);
}

/* Each actor, then its components, then its children. */
TRP_INLINE TrpObject *trp_next_object(const TrpWorld *world, const TrpObject *root,
                                      const TrpObject *object) {
    const TrpActor *actor = (const TrpActor *)object;
    if (object->state_ & TRP_IS_ACTOR) {
        if (actor->first_component_) {
            return trp_object_at(world, actor->first_component_);
        }
    } else if (object == root) {
        return NULL;
    } else if (object->next_) {
        return trp_object_at(world, object->next_);
    } else {
        actor = trp_actor_at(world, object->parent_);
    }
    return (TrpObject *)trp_next_actor(world, root, actor);
}

/* Makes it the last child or component of `parent`, or the last scene if that is NULL. */
void trp_link(TrpWorld *world, TrpObject *object, TrpActor *parent);
/* The object keeps its own links, so that a walk that stands on it can go on. */
void trp_unlink(TrpWorld *world, TrpObject *object);
/* Brings TRP_ACTIVE, and ticking, in line with the `enabled` flags in the subtree. */
void trp_refresh_active(TrpWorld *world, TrpObject *root);

/* ---- Starting objects ---- */

/* Makes a scene's objects, not yet started: follow with trp_start. The world holds `baked`. */
TrpScene *trp_scene_instantiate(TrpWorld *world, TrpBaked *baked);
/* Makes and starts them, and lets go of `baked`, which is NULL if baking failed. */
TrpScene *trp_scene_start_baked(TrpWorld *world, TrpBaked *baked);
/* As trp_scene_instantiate for a class's objects, whether or not it can be spawned, for an editor
 * to look at. */
TrpObject *trp_tree_instantiate(TrpWorld *world, const TrpBaked *baked, TrpActor *parent);
/* Runs on_register and then begin_play over the pending objects below these roots, as one set. If
 * that cannot be done, it destroys them, with no hook run, and gives false. */
bool trp_start(TrpWorld *world, TrpObject *const *roots, size_t count);

/* ---- Tags ---- */

/* The start of an actor's `tags`, without those that are only pushed. It is what a file holds. */
TrpTags trp_added_tags(const TrpActor *actor);

/* ---- Events ---- */

/* What waits for events without being among their listeners. */
typedef struct TrpBroadcastWatcher {
    /* The event's signature if anything waits for it, else NULL. A parallel tick may ask. */
    const TrpFunction *(*awaits)(const TrpWorld *world, const TrpArray *event);
    /* Comes before the event's listeners. */
    void (*hear)(TrpWorld *world, const TrpArray *event, const void *block);
} TrpBroadcastWatcher;

/* A world has one, which it borrows from then on. */
void trp_watch_broadcasts(TrpWorld *world, const TrpBroadcastWatcher *watcher);

/* As trp_bind and trp_unbind, for a function that is known to fit. */
bool trp_event_add(TrpArray *event, TrpObject *listener, const TrpFunction *function);
void trp_event_remove(TrpArray *event, TrpObject *listener, const TrpFunction *function);

#endif
