/* Worlds: spawning, cloning and destroying objects, finding them by class, and running frames.
 *
 * A world belongs to one thread at a time; docs/threads.md has the rules of a parallel tick.
 * Only a reload moves objects, and a destroyed one's memory is reused only after the frame ends or
 * the world is flushed, so a pointer is safe until then. Keep a reference for anything longer. A
 * call that fails reports why, and changes nothing. */
#ifndef TROUPE_WORLD_H
#define TROUPE_WORLD_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* A game's job system, on which classes with `tick_parallel` tick: see docs/threads.md. Zeroed,
 * they tick on the world's own thread, with the same outcome. thread_pool.h has a ready one. */
typedef struct TrpJobs {
    uint32_t thread_count; /* that may run jobs, the caller of `run` included if it does */
    /* Calls job(data, i) once for each i below `count`, on any threads and in any order, and
     * returns when all have returned. */
    void (*run)(void *user, void (*job)(void *data, uint32_t index), void *data, uint32_t count);
    /* Inside a job: the calling thread's own number, below `thread_count`. */
    uint32_t (*thread)(void *user);
    /* Of one mutex, which is held while a job allocates. */
    void (*lock)(void *user);
    void (*unlock)(void *user);
    void *user;
} TrpJobs;

typedef struct TrpWorldOptions {
    TrpAllocator allocator; /* the registry's, if zeroed */
    uint64_t seed;          /* of trp_random */
    /* Receives each line that a graph prints. If NULL, they go to standard output. */
    void (*print)(void *user, const char *line);
    void *user;
    /* The work that one call into a graph may do before it is stopped as a runaway. A simple node
     * is about one step. 0 means 50 million. */
    uint64_t graph_steps;
    TrpJobs jobs; /* must outlast the world's last tick */
} TrpWorldOptions;

/* `options` may be NULL. A world reports to its registry's log. */
TRP_API TrpWorld *trp_world_create(TrpRegistry *registry, const TrpWorldOptions *options);
/* Ends play for every object. Not from inside a hook. */
TRP_API void trp_world_destroy(TrpWorld *world);
TRP_API void *trp_world_user(const TrpWorld *world);
/* Sends a line where graphs print theirs. Unlike puts, this leaves `troupe dump --json` whole. */
TRP_API void trp_print(const TrpWorld *world, const char *line);
/* Whether this world decides what happens: false only in a client of a server. */
#define trp_has_authority(context) trp_has_authority_(trp_world(context))

/* One frame: ticks, timers, the modules' own work, and a flush. Not from inside a hook.
 *
 * Within a tick group, classes go by the length of their TRP_TICK_AFTER chain, and then by name. A
 * class's objects go by slot, and a new one takes the lowest that is free. */
TRP_API void trp_world_tick(TrpWorld *world, float dt);
/* Frees the slots of destroyed objects, which voids pointers to them. Not from inside a hook. */
TRP_API void trp_world_flush(TrpWorld *world);
/* Game time in seconds: the sum of every frame's dt, the current one included. */
TRP_API double trp_world_time(const TrpWorld *world);
TRP_API uint64_t trp_world_frame(const TrpWorld *world);
/* The world's own random numbers, which saves and snapshots keep: from 0 up to but not 1, and from
 * 0 up to but not `bound`. */
TRP_API float trp_random(TrpWorld *world);
TRP_API uint32_t trp_random_below(TrpWorld *world, uint32_t bound);
/* Live actors and components, the scenes' roots included. */
TRP_API size_t trp_world_object_count(const TrpWorld *world);
/* Of the state of play. Equal worlds give equal hashes on every platform. 0, with an error, if
 * memory runs out.
 *
 * It covers the tree, its names, and every reflected value that is not transient, with references
 * as addresses and tags and classes by name. It covers the random state, the current scene, which
 * levels are remembered, deferred spawns, init states and their listeners, component requests, and
 * timers and waiting calls with their order. The clock counts only while one of those or a
 * `tick_interval` waits on it, so an idle world keeps its hash.
 *
 * It leaves out overlaps, which follow from shapes and transforms, and transient objects with the
 * `@` numbers that they use up. */
TRP_API uint64_t trp_world_hash(const TrpWorld *world);

/* trp_defer(context, function, data, size) calls function(world, data) at once or, from a parallel
 * tick, when the class has ticked: on the world's own thread, and with a copy of the data that is
 * aligned as malloc's is. False if it will not be called. */
#define trp_defer(context, ...) trp_defer_(trp_world(context), __VA_ARGS__)
typedef void TrpDeferred(TrpWorld *world, const void *data);

/* ---- Scenes ---- */

TRP_API TrpScene *trp_scene_create(TrpWorld *world, const char *name);
/* In order of creation. Start with `after` NULL. */
TRP_API TrpScene *trp_scene_next(const TrpWorld *world, const TrpScene *after);
/* Where objects with no parent go: the scene that was chosen or, failing that, the oldest. */
TRP_API TrpScene *trp_scene_current(const TrpWorld *world);
TRP_API void trp_scene_make_current(TrpScene *scene);

/* ---- Spawning ---- */

/* Spawns a C class or a prefab, and gives a pointer typed as the class reference is. An actor goes
 * under `parent`, or under the current scene if that is NULL. A component is added to `parent`.
 * If the object destroys itself as it starts, the result points to the destroyed object. */
#define trp_spawn(context, class_ref, parent) TRP_SPAWN_(context, class_ref, parent, NULL, 0, false)
/* The same, with TRP_VALUEs that are set before any hook runs. */
#define trp_spawn_with(context, class_ref, parent, ...) \
    TRP_SPAWN_(context, class_ref, parent, TRP_LIST_(TrpValue, __VA_ARGS__), \
               sizeof TRP_LIST_(TrpValue, __VA_ARGS__) / sizeof(TrpValue), false)
/* As trp_spawn, but no hook runs until trp_finish_spawn. What is spawned under it meanwhile waits
 * too. */
#define trp_spawn_deferred(context, class_ref, parent) \
    TRP_SPAWN_(context, class_ref, parent, NULL, 0, true)
#define trp_finish_spawn(object) trp_finish_spawn_(TRP_OBJECT_(object))
/* Spawns `count` actors, in sets of TRP_SPAWN_SET: each set starts while it is still in the cache.
 * `refs` is NULL, or room for references to them. Room for all is made first. If a later set still
 * fails, as when a hook destroys the parent, the earlier ones stay and the other refs are null. */
enum { TRP_SPAWN_SET = 64 };
#define trp_spawn_many(context, class_ref, parent, count, refs) \
    trp_spawn_many_(trp_world(context), (class_ref).cls, TRP_UP_(TrpActor, parent), count, refs)

/* Copies an object and all below it, under `parent` or, if that is NULL, beside the original.
 * References into the copied set point to the copies; all others keep their target. */
#define trp_clone(object, parent) TRP_WITH_(TRP_CLONE_, object, TRP_UP_(TrpActor, parent))
/* Copies several trees as one set. A root that lies inside another is copied once, in its place. */
#define trp_clone_set(roots, count, parent, copies) \
    trp_clone_set_(roots, count, TRP_UP_(TrpActor, parent), copies)

/* Runs end_play and then on_unregister over the subtree, and then references to it read null.
 * Destroying something twice does nothing.
 *
 * An end hook runs once, and only if its class's start hook had its turn. An actor that teardown
 * has reached can neither move nor gain children, but its end_play can move a child out. */
#define trp_destroy(object) trp_destroy_(TRP_OBJECT_(object))
/* Destroys each in turn, fetching the next ones from memory meanwhile. Null ones are passed over.
 */
#define trp_destroy_many(context, refs, count) trp_destroy_many_(trp_world(context), refs, count)

/* ---- Classes ---- */

/* The class's read-only default object. This bakes a prefab, as its first spawn would. */
#define trp_defaults(class_ref) \
    ((const TRP_TYPE_OF_(*(class_ref).type_) *)trp_defaults_((class_ref).cls))
/* Bakes a class now, so that its first spawn is as quick as the rest. */
#define trp_preload(class_ref) (trp_defaults_((class_ref).cls) != NULL)
/* Makes a prefab, which extends the object's class, of the object and all below it. References that
 * lead out of the tree keep their target in this world, and are null in others. */
#define trp_prefab_from(T, object, name) \
    TRP_LITERAL_(T##Class, trp_prefab_from_((TrpObject *)TRP_UP_(T, object), name))

/* ---- Finding objects by class ---- */

/* A loop that declares `name` as each live T, which may be an interface: class by class in order of
 * registration, and then by slot. The body may spawn and destroy; what it spawns is not visited.
 * Scenes are visited only as TrpScene. */
#define TRP_EACH(T, name, context) \
    TRP_EACH_(T, name, trp_each_info_(trp_world(context), TRP_INFO_OF_(T)))
/* The same for a class reference, such as a prefab. */
#define TRP_EACH_OF(class_ref, name, context) \
    TRP_EACH_(TRP_TYPE_OF_(*(class_ref).type_), name, \
              trp_each_(trp_world(context), (class_ref).cls))
/* The first T that TRP_EACH would visit, or NULL. It suits a class of which a world has one. */
#define trp_first(T, context) ((T *)trp_first_(trp_each_info_(trp_world(context), TRP_INFO_OF_(T))))

/* ==== What the macros above are made of ==== */

#define TRP_SPAWN_(context, class_ref, parent, values, count, deferred) \
    ((void)TRP_ADVISE_(TRP_IS_UNION_(*(TRP_TYPE_OF_(class_ref) *)0), \
                       "give a class reference: trp_class(T, context), or for a prefab " \
                       "trp_class_named(T, context, name)"), \
     (TRP_TYPE_OF_((class_ref).type_))trp_spawn_( \
         trp_world(context), (class_ref).cls, TRP_UP_(TrpActor, parent), values, count, deferred))

#define TRP_CLONE_(x, parent) ((TRP_POINTER_TYPE_(x))trp_clone_(TRP_OBJECT_IN_(x, ~), parent))

typedef struct TrpEach {
    char *at, *end;
    size_t stride;
    const TrpKind *kind;
    const TrpWorldHead *world;
    const TrpClass *base;
    uint64_t next_serial;
    uint32_t number, block;
    bool running;
} TrpEach;

#define TRP_EACH_(T, name, start) \
    for (TrpEach name##_loop_ = start; name##_loop_.running; name##_loop_.running = false) \
        for (T * name; (name = (T *)trp_each_next_(&name##_loop_)) != NULL;)

TRP_API bool trp_defer_(TrpWorld *world, TrpDeferred *function, const void *data, size_t size);
TRP_API TrpObject *trp_spawn_(TrpWorld *world, const TrpClass *cls, TrpActor *parent,
                              const TrpValue *values, size_t count, bool deferred);
TRP_API bool trp_spawn_many_(TrpWorld *world, const TrpClass *cls, TrpActor *parent, size_t count,
                             TrpActorRef *refs);
TRP_API bool trp_finish_spawn_(TrpObject *object);
TRP_API TrpObject *trp_clone_(TrpObject *object, TrpActor *parent);
TRP_API bool trp_clone_set_(TrpObject *const *roots, size_t count, TrpActor *parent,
                            TrpObject **copies);
TRP_API void trp_destroy_(TrpObject *object);
TRP_API void trp_destroy_many_(TrpWorld *world, const TrpActorRef *refs, size_t count);
TRP_API const TrpObject *trp_defaults_(const TrpClass *cls);
TRP_API const TrpClass *trp_prefab_from_(TrpObject *object, const char *name);
TRP_API TrpEach trp_each_(const TrpWorld *world, const TrpClass *base);
TRP_API TrpEach trp_each_info_(const TrpWorld *world, const TrpInfo *base);
TRP_API bool trp_each_advance_(TrpEach *loop);
TRP_API bool trp_is_older_(const TrpObject *object, uint64_t serial);

TRP_INLINE bool trp_has_authority_(const TrpWorld *world) {
    return !world || !((const TrpWorldHead *)(const void *)world)->is_client;
}

TRP_INLINE TrpObject *trp_each_next_(TrpEach *loop) {
    while (loop->at != loop->end || trp_each_advance_(loop)) {
        TrpObject *object = (TrpObject *)(void *)loop->at;
        loop->at += loop->stride;
        if (object->kind_ == loop->kind && (loop->world->next_serial == loop->next_serial ||
                                            trp_is_older_(object, loop->next_serial))) {
            return object;
        }
    }
    return NULL;
}

TRP_INLINE TrpObject *trp_first_(TrpEach loop) {
    return trp_each_next_(&loop);
}

/* Lets the function of the same name take a subclass or a reference. */
#define trp_scene_make_current(scene) trp_scene_make_current(TRP_UP_(TrpScene, scene))

TRP_END_C

#endif
