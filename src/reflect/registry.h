/* The inside of a registry.
 *
 * Worlds on different threads share it. Whatever changes it holds its lock. What play reads all
 * the time needs no lock: `names`, `index`, and a class once it is closed. */
#ifndef TRP_REFLECT_REGISTRY_H
#define TRP_REFLECT_REGISTRY_H

#include "base/lock.h"
#include "base/names.h"
#include "base/report.h"

#include <troupe/define.h>

/* How the layer that declared a prefab gets it baked, the first time that is needed. */
typedef struct TrpBaker {
    bool (*bake)(TrpClass *cls);
    void (*release)(void *user); /* when the registry is destroyed */
    bool (*has_files)(const void *user);
    void *user; /* the project, if there is one */
} TrpBaker;

struct TrpBaked;
struct TrpParse;

/* Where scenes come from. See bake/scenes.h. */
typedef struct TrpScenes {
    struct TrpSceneSource *newest;
    TRP_ARRAY(const char *) paths; /* sorted and interned */
    TrpMap by_former_path;         /* today's path, by the hash of a former one */
    bool knows_paths, knows_former_paths;
    const char *(*read)(const struct TrpParse *parse); /* a value of the `scene` type */
    /* For a scene with no file, which a save holds as XML. NULL until there is a project. */
    bool (*write_text)(const struct TrpBaked *baked, TrpBuffer *text);
    struct TrpBaked *(*bake_text)(TrpRegistry *registry, const char *file, const char *text);
    void (*release)(TrpRegistry *registry);
} TrpScenes;

struct TrpRegistry {
    const TrpKind *kind;
    TrpKind blank;
    TrpAllocator allocator;
    TrpLog log;      /* never changes; it passes each report on to the logs below */
    TrpLog game_log; /* never changes; the one to copy into whatever may outlast the registry */
    uint64_t index_changes;      /* what was found in the index holds while this is the same */
    uint32_t memory_shortages;   /* that were reported while its lock was held */
    TrpLog listener;             /* hears what the game's log does, from one thread */
    const void *listener_thread; /* NULL while there is no listener */
    TrpLock lock;
    TrpArena arena;
    TrpAllocator lasting; /* takes from `arena` */
    /* What files declare and compile to. Each reload starts a new one, and frees the last. */
    TrpArena declared;
    TrpAllocator until_reload; /* takes from `declared` */
    /* What a game may point to, and so outlasts its declaration, by a hash of what identifies it.
     * Declaring the same again uses the same memory. */
    TrpMap reusable;
    TrpNames names;
    TrpTagDictionary *tags;
    TRP_ARRAY(TrpClass *) classes; /* class number n is item n - 1 */
    TrpMap index;                  /* everything that is looked up, by trp_index_key */
    TrpOutgrownMaps outgrown;      /* of `index` */
    TRP_ARRAY(uint64_t) journal;   /* the keys of `index` in order, for rolling back */
    uint32_t declaring;            /* how many registrations are under way */
    uint32_t value_depth;
    bool filling_component;  /* a C component's `defaults` is running */
    bool declaration_failed; /* inside a hook, which has no result of its own */
    uint32_t linked;         /* the classes before this one have been described */
    TrpMap former;           /* what `index` had, while classes are declared again */
    TrpWorld *worlds;        /* oldest first */
    TrpWorld *newest_world;
    uint64_t worlds_made;
    struct TrpRegisteredSystem *systems;
    struct TrpOfferedModule *modules;
    uint64_t salt; /* sets its worlds' handles apart from those of other registries */
    struct TrpInitOrder *init_order; /* for the gameplay layer, from `arena` */
    uint32_t *offers_left;           /* of names as suggestions, while a call limits them */
    bool components_hear_hits;       /* some class of component has a hit hook */
    TrpBaker baker;
    TrpScenes scenes;
    uint32_t renewals;           /* how many reloads have begun; under the lock */
    struct TrpLateClasses *late; /* see late.h; NULL unless a pack has any */
    struct TrpPacks *packs;      /* NULL until one is opened */
    void (*release_baked)(TrpClass *cls);
};

typedef enum TrpIndexSpace {
    TRP_INDEX_INFO, /* keyed by the descriptor's address alone */
    TRP_INDEX_CLASS,
    TRP_INDEX_FORMER_CLASS,
    TRP_INDEX_TYPE,
    TRP_INDEX_CHANNEL, /* a collision channel's name, by its bit alone */
    TRP_INDEX_PROPERTY,
    TRP_INDEX_FORMER_PROPERTY,
    /* For the graph layer: the property that holds a node's state, by the node's graph and id, and
     * by its id alone. */
    TRP_INDEX_NODE_STATE,
    TRP_INDEX_NODE_STATE_BY_ID,
    TRP_INDEX_FUNCTION,
    TRP_INDEX_FORMER_FUNCTION,
    /* Functions that a graph can call without naming their class. The owner is 0 for the first of
     * a name, and 1 for the second, which makes it ambiguous. */
    TRP_INDEX_STATIC_FUNCTION,
    TRP_INDEX_INTERFACE_FUNCTION,
    TRP_INDEX_FORMER_STATIC_FUNCTION,
    TRP_INDEX_FORMER_INTERFACE_FUNCTION
} TrpIndexSpace;

/* `name` is interned; `owner` is a class's number or 0. */
TRP_INLINE uint64_t trp_index_key(TrpIndexSpace space, uint32_t owner, const char *name) {
    return (uint64_t)space << 60 | (uint64_t)owner << 32 | trp_name_number(name);
}

TRP_INLINE void *trp_index_at(const TrpRegistry *registry, uint64_t key) {
    return trp_shared_map_pointer(&registry->index, key);
}

/* These take a const registry, since some calls that only read it must lock it too. */
TRP_INLINE void trp_registry_lock(const TrpRegistry *registry) {
    trp_lock((TrpLock *)&registry->lock);
}

TRP_INLINE void trp_registry_unlock(const TrpRegistry *registry) {
    trp_unlock((TrpLock *)&registry->lock);
}

/* `log` also hears whatever the calling thread reports to the game's log. There is one listener at
 * a time: this does nothing while there is another. */
void trp_registry_add_listener(TrpRegistry *registry, TrpLog log);
/* Does nothing unless the listener is the one with that `user`. */
void trp_registry_remove_listener(TrpRegistry *registry, const void *user);

/* These report when memory runs out. The first two take the lock; the others need it held. */
const char *trp_intern(TrpRegistry *registry, const char *text);
const char *trp_intern_part(TrpRegistry *registry, const char *text, size_t length);
bool trp_index_add(TrpRegistry *registry, uint64_t key, const void *entry);
/* Adds each of the space-separated names that is not taken. `names` may be NULL. */
bool trp_index_add_former(TrpRegistry *registry, TrpIndexSpace space, uint32_t owner,
                          const char *names, const void *entry);
void *trp_lasting(TrpRegistry *registry, size_t count, size_t size, size_t alignment);
/* The same from `declared`. */
void *trp_until_reload(TrpRegistry *registry, size_t count, size_t size, size_t alignment);
/* What `reusable` has for that key, or else new and zeroed memory that it then has. */
void *trp_reusable(TrpRegistry *registry, uint64_t key, size_t size);
#define trp_lasting_new(registry, T, count) \
    ((T *)trp_lasting(registry, count, sizeof(T), _Alignof(T)))

/* The interned copy, or NULL if there is none, in which case nothing has that name. */
const char *trp_interned(const TrpRegistry *registry, const char *text);
void *trp_index_find(const TrpRegistry *registry, TrpIndexSpace space, const char *name);
/* Whether `name` is one of the space-separated `names`, which may be NULL. */
bool trp_names_include(const char *names, const char *name);
/* Letters of any script, digits, _ and -: what can stand in a type's name or a property's path. */
bool trp_is_plain_name(const char *name);

/* Rolling back forgets the classes, types and init states that were declared since the mark. */
typedef struct TrpRegistryMark {
    uint32_t classes, journal;
    struct TrpInitOrder *init_order;
} TrpRegistryMark;
TrpRegistryMark trp_registry_mark(const TrpRegistry *registry);
void trp_registry_roll_back(TrpRegistry *registry, TrpRegistryMark mark);
/* Frees the name of a class that declares no members and that no other class names. It keeps its
 * number, so that worlds can still destroy its objects, but is no longer found or listed. */
void trp_registry_withdraw(TrpRegistry *registry, TrpClass *cls);

/* A kind that nothing fits: that of registries, worlds and destroyed objects. */
TrpKind trp_blank_kind(TrpRegistry *registry, TrpWorld *world, const TrpAllocator *allocator);

/* The value type for `info` if it is registered, and otherwise NULL. It changes nothing. */
const TrpType *trp_known_type(const TrpRegistry *registry, const TrpInfo *info);

/* Whether a parallel tick is under way. `world` may be NULL, here and below. */
TRP_INLINE bool trp_in_parallel(const TrpWorld *world) {
    return TRP_UNLIKELY(world && ((const TrpWorldHead *)(const void *)world)->guard);
}

/* False, with an error that names `call`, in a parallel tick to which `changed` does not belong. */
TRP_INLINE bool trp_check_own(const TrpWorld *world, const TrpObject *changed, const char *call) {
    return !trp_in_parallel(world) ||
           ((const TrpWorldHead *)(const void *)world)->guard(world, changed, call);
}

/* False, with an error that names `call`, in any parallel tick. */
TRP_INLINE bool trp_check_serial(const TrpWorld *world, const char *call) {
    return trp_check_own(world, NULL, call);
}

/* Of a registry, a world or an object. NULL, for the default log, if that is NULL. */
TRP_INLINE const TrpLog *trp_context_log(const void *context) {
    return context ? &trp_registry_of_(context)->log : NULL;
}

TRP_INLINE const TrpLog *trp_log_of(const TrpObject *object) {
    return &object->kind_->registry->log;
}

#endif
