/* Systems: code and state that belong to a whole world, such as weather, a wave director or a
 * physics engine. Troupe's own graphs, gameplay, collision and overlaps are systems too.
 * docs/systems.md has an example. */
#ifndef TROUPE_SYSTEM_H
#define TROUPE_SYSTEM_H

#include <troupe/world.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* When in a frame a system works. */
typedef enum TrpSystemPhase {
    TRP_BEFORE_TICKS = -1,
    TRP_AFTER_TICKS, /* and after timers */
    TRP_LAST_PHASE
} TrpSystemPhase;

/* What can happen to an object. They are bits, so a system can ask for several.
 *
 * An object is CREATED once and is ENDING once in each world. A load or a reload that makes it
 * again announces that too, while trp_world_is_restoring. */
typedef enum TrpObjectEventKind {
    /* Before any of its hooks. What is spawned under it now starts with it. */
    TRP_OBJECT_CREATED = 1,
    TRP_OBJECT_BEGUN = 2,  /* after its begin_play, if it survives that */
    TRP_OBJECT_ENDING = 4, /* before its end_play */
    /* It is ending, and a hook has destroyed an ancestor: it will be gone when that call returns.
     */
    TRP_OBJECT_STILL_ENDING = 8,
    /* These two come in the middle of a change: take note of them, and leave the world alone. */
    TRP_OBJECT_MOVED = 16,   /* its actor, since that one's world transform was last read */
    TRP_OBJECT_TOGGLED = 32, /* trp_is_active has changed */
    /* These three tell what a patch has changed. The first comes only in a reload. */
    TRP_OBJECT_REPLACED = 64,   /* it is about to give way to a new object of another class */
    TRP_OBJECT_REMOVED = 128,   /* it is about to be destroyed; in a load it has never begun */
    TRP_OBJECT_RECLASSED = 256, /* it has begun, and has other classes than it was saved with */
    /* trp_time_scale or trp_own_time_scale has changed. This too comes in the middle of a change.
     */
    TRP_OBJECT_TIME_SCALED = 512,
    TRP_OBJECT_TAG_CHANGED = 1024, /* an actor has gained or lost a tag, and its hooks have heard */
    /* It was loaded into a running world, as part of one level or one actor, and has resumed. */
    TRP_OBJECT_ARRIVED = 2048,
    TRP_OBJECT_RENAMED = 4096 /* by trp_set_name */
} TrpObjectEventKind;

typedef struct TrpObjectEvent {
    TrpObjectEventKind kind;
    TrpObject *object;
    /* For TRP_OBJECT_RECLASSED: the names of its former class and that one's bases, with spaces
     * between. */
    const char *former_classes;
    TrpTag tag; /* these two are for TRP_OBJECT_TAG_CHANGED */
    bool present;
} TrpObjectEvent;

typedef enum TrpWorldEvent {
    TRP_SYSTEM_STARTED, /* its state is new: give it its first values. A load then changes them. */
    /* Bring up to date whatever others may ask you for. It comes before each parallel tick, in
     * which nothing can change, and before a query of what is touching. */
    TRP_WORLD_SETTLE,
    TRP_WORLD_ROLLED_BACK, /* to a snapshot, state included */
    TRP_WORLD_RELOCATED,   /* objects may lie at other pointers; references hold */
    TRP_WORLD_RENUMBERED,  /* objects have other addresses, since a scene was saved to its file */
    /* The steps of a load or a reload, in order. */
    TRP_RESTORE_BEGINS,      /* objects have their values; forget what `load` will bring back */
    TRP_RESTORE_REGISTERING, /* on_register is about to run for the objects that were made again */
    TRP_RESTORE_REGISTERED,
    TRP_RESTORE_ENDS, /* before the objects that a patch added or removed begin or end */
    /* What a patch removed or replaced is gone, and what it added has yet to begin. From here on
     * the game finds the same tree in a load as in a reload, so a system may call it. */
    TRP_RESTORE_ENDED,
    TRP_WORLD_ENDS, /* every object is gone: let go of what lies outside the world */
    /* Some time scales may have changed, and the clock is about to move on: see time_scale.h. */
    TRP_WORLD_TIME_SCALED,
    /* A client leaves its server. At the first its replicas still are such, and at the second it
     * has authority: start whatever only the server did for them. */
    TRP_TAKEOVER_BEGINS,
    TRP_TAKEOVER_ENDS
} TrpWorldEvent;

typedef struct TrpStateWriter TrpStateWriter;
typedef struct TrpSavedEntry TrpSavedEntry;

typedef enum TrpLoaded {
    TRP_LOADED,     /* or given up for good, with a warning */
    TRP_LOAD_LATER, /* ask again when on_register has run */
    TRP_LOAD_KEEP,  /* for the next save: a later build or patch may have what it is about */
    TRP_LOAD_FAILED /* with an error */
} TrpLoaded;

/* Keep it in static memory: its address stands for the system. Only `name` is required. */
typedef struct TrpSystem {
    const char *name;
    const char *was; /* former names, with spaces between */
    TrpSystemPhase phase;
    int order; /* within the phase, lowest first and then by name. Troupe's own are below 0. */

    /* Each world has one of this reflected struct, as TRP_INFO(Weather). Saves, snapshots, reloads
     * and the state hash all hold it. The world owns its strings and arrays:
     * trp_string_set(world, &weather->name, "fog"). */
    const TrpInfo *state;
    /* For state that is not reflected, or that goes on after the reflected struct. It starts
     * zeroed.
     */
    size_t state_size;

    void (*frame)(TrpWorld *world, void *state, float dt);
    void (*on_world)(TrpWorld *world, void *state, TrpWorldEvent event);

    /* `on_object` hears the `events` of each object of this class or interface, as TRP_INFO(Enemy).
     * With no class it hears only of the actors that were given to trp_track, and of their
     * components' toggling; that costs other objects nothing. */
    const TrpInfo *objects;
    unsigned events;
    void (*on_object)(TrpWorld *world, void *state, const TrpObjectEvent *event);
    /* May narrow `objects` further, so that other classes keep their quicker start. While it gives
     * false for a class, you may miss the events of a new object of it, until trp_track. */
    bool (*concerns)(TrpWorld *world, void *state, const TrpClass *cls);

    /* State that reflection cannot describe is written as entries, for saves, reloads and the hash.
     * `entries` lists their names, with spaces between. Write them in an order that does not depend
     * on the bits of references or on the past, and write none for a state that is empty. */
    const char *entries;
    void (*save)(TrpWorld *world, void *state, TrpStateWriter *writer);
    TrpLoaded (*load)(TrpWorld *world, void *state, const TrpSavedEntry *entry);

    /* Appends lines, each with a newline, that tell a person what the system knows of the object.
     * `troupe dump` and the editor show them. It changes nothing. */
    void (*explain)(TrpWorld *world, void *state, const TrpObject *object, TrpBuffer *text);
    /* For `troupe check` and the editor: reports a prefab's mistakes, at its `location`. False if
     * one is an error. */
    bool (*check)(const TrpClass *prefab, TrpLocation location);
    /* Gives a pawn one of the `effects` of its PawnData. False if that class is not this system's
     * to give. */
    bool (*grant)(TrpWorld *world, void *state, TrpActor *pawn, const TrpClass *granted);
    /* Hears each call of a function that has `runs_on`, before it runs, and may send it elsewhere.
     * False if it is not to run here. trp_invoke_here and a call of the parent's version go past.
     */
    bool (*route)(TrpWorld *world, void *state, TrpObject *object, const TrpFunction *function,
                  void *block);
    /* In a world with no authority: whether it keeps the object as a copy of a server's. */
    bool (*mirrors)(TrpWorld *world, void *state, const TrpObject *object);
    /* A notice tells clients of something that happens once, and so leaves no state to replicate.
     * `notice` is a reflected struct. On a client, `on_notice` hears what the server's system gave
     * to trp_send_notice. Check it as you would a stranger's. */
    const TrpInfo *notice;
    void (*on_notice)(TrpWorld *world, void *state, TrpActor *actor, const void *notice);
    /* Hears each trp_send_notice, and may take it to other worlds. */
    void (*carry_notice)(TrpWorld *world, void *state, const struct TrpSystem *sender,
                         TrpActor *actor, const void *notice);
    /* For trp_report_stalls: warns of what it knows the game to be waiting for, as TRP_STALLED, and
     * gives the number of warnings. */
    size_t (*report_stalls)(TrpWorld *world, void *state);
} TrpSystem;

#define TRP_INFO(T) (&trp_info_##T)

/* The system runs in every world of the registry from now on. Registering it again does nothing.
 * False, with an error, if another has its name or one of its entries' names, or if a world was
 * loaded without it from a save that has its state. Register it before creating a world: one that
 * exists starts it only at its next frame, with an error if it has missed objects by then. */
TRP_API bool trp_register_system(TrpRegistry *registry, const TrpSystem *system);
/* The registry's systems, in the order in which they were registered. Start with NULL. */
TRP_API const TrpSystem *trp_system_next(const TrpRegistry *registry, const TrpSystem *after);
/* The system's state in that world. The pointer lasts as long as the world, unless that is rolled
 * back to before the system started. Registers the system if need be; NULL, with an error, if that
 * fails. */
#define trp_system_state(context, system) trp_system_state_(trp_world(context), system)
/* The type of its reflected state, or NULL if it has none. */
#define trp_system_type(context, system) \
    ((system)->state ? trp_type_(trp_registry(context), (system)->state) : NULL)
/* Changes which events the system hears in that world. Hearing of starts and ends slows the spawns
 * of every class a little, so ask for them only while they matter. */
TRP_API void trp_system_listen(TrpWorld *world, const TrpSystem *system, unsigned events);
/* From now on, systems that have no `objects` hear of this actor. Call it in on_register, so
 * that it also holds for clones, and after a load or a reload. */
#define trp_track(actor) trp_track_(TRP_UP_(TrpActor, actor))
/* Memory that snapshots hold and that ends with the world, for state that is not reflected. */
TRP_INLINE const TrpAllocator *trp_world_allocator(const TrpWorld *world) {
    return ((const TrpWorldHead *)(const void *)world)->kind->allocator;
}

/* For memory that no snapshot holds. Give it back yourself. */
TRP_API const TrpAllocator *trp_work_allocator(const TrpWorld *world);
/* One pointer for each system that no snapshot brings back, for what lies outside the world. It
 * starts as NULL. False, with an error, if memory runs out, which setting NULL never needs. */
TRP_API bool trp_system_attach(TrpWorld *world, const TrpSystem *system, void *pointer);
TRP_API void *trp_system_attachment(const TrpWorld *world, const TrpSystem *system);

/* Appends what each system has to `explain` about the object. False if that is nothing. */
#define trp_explain(object, text) trp_explain_(TRP_OBJECT_(object), text)

/* For a network module: sets what trp_has_authority gives. No save or snapshot holds it. */
TRP_INLINE void trp_world_set_authority(TrpWorld *world, bool has_authority) {
    if (world) {
        ((TrpWorldHead *)(void *)world)->is_client = !has_authority;
    }
}

/* Whether a load or a reload is between TRP_RESTORE_BEGINS and TRP_RESTORE_ENDS. */
TRP_API bool trp_world_is_restoring(const TrpWorld *world);

/* ---- Writing entries. Names are letters, digits, _ and -. A mistake fails the save. ---- */

typedef enum TrpWriting { TRP_WRITING_SAVE, TRP_WRITING_RELOAD, TRP_WRITING_HASH } TrpWriting;
TRP_API TrpWriting trp_writing(const TrpStateWriter *writer);

/* Whether a live object is in what is being written. Transient ones are not, and a level or an
 * actor can be saved alone. An entry goes along only if the first object that it names is in, and
 * it names no transient one. */
TRP_API bool trp_writing_includes(const TrpStateWriter *writer, const TrpObject *object);

/* Begins an entry, inside the one that is open if there is one. The rest add to the open one. */
TRP_API void trp_write_begin(TrpStateWriter *writer, const char *name);
TRP_API void trp_write_end(TrpStateWriter *writer);
/* For names and the like; a player's text goes in a TrpString value. NULL writes nothing. */
TRP_API void trp_write_text(TrpStateWriter *writer, const char *name, const char *text);
TRP_API void trp_write_number(TrpStateWriter *writer, const char *name, double number);
/* A number that is a time on the world's clock. */
TRP_API void trp_write_time(TrpStateWriter *writer, const char *name, double time);
/* NULL writes nothing. A kept entry is dropped when the object that it names "object" is gone. */
TRP_API void trp_write_object(TrpStateWriter *writer, const char *name, const TrpObject *object);
/* A value of any reflected type. Its name may be any text. */
TRP_API void trp_write_value(TrpStateWriter *writer, const char *name, const TrpType *type,
                             const void *value);

/* Fails the save. Report why first. */
TRP_API void trp_write_failure(TrpStateWriter *writer);

/* ---- Reading entries ---- */

struct TrpSavedEntry {
    const char *name;  /* NULL past the last one */
    const TrpLog *log; /* gives each message once, and errors as warnings */
    TrpLocation location;
    bool is_later; /* on_register has run */
    void *apply_;
    const void *entry_;
};

TRP_API TrpSavedEntry trp_entry_first(const TrpSavedEntry *outer);
TRP_API TrpSavedEntry trp_entry_next(const TrpSavedEntry *entry);
/* NULL if none was written. */
TRP_API const char *trp_entry_text(const TrpSavedEntry *entry, const char *name);
/* False, with an error, if there is no such number: give TRP_LOAD_FAILED. */
TRP_API bool trp_entry_number(const TrpSavedEntry *entry, const char *name, double *number);

typedef enum TrpPresence {
    TRP_PRESENT,  /* or none was written, and the object is NULL */
    TRP_STAND_IN, /* its class is missing from this build */
    TRP_LEAVING,  /* a patch has removed it, and it is about to be destroyed */
    TRP_ABSENT    /* the object is NULL */
} TrpPresence;
TRP_API TrpPresence trp_entry_object(const TrpSavedEntry *entry, const char *name,
                                     TrpObject **object);

/* Says where the value with that name goes, and sets its type; or gives NULL to pass over it. */
typedef void *TrpValueFinder(void *user, const char *name, const TrpType **type);
/* Converts each of the entry's values, as a load converts a property. */
TRP_API void trp_entry_values(const TrpSavedEntry *entry, TrpValueFinder *find, void *user);

/* ==== What the macros above are made of ==== */

TRP_API void *trp_system_start_(TrpWorld *world, const TrpSystem *system);
TRP_API void trp_track_(TrpActor *actor);
TRP_API bool trp_explain_(const TrpObject *object, TrpBuffer *text);

/* NULL if it has not started in that world. */
TRP_INLINE size_t trp_system_entry_(const TrpSystem *system) {
    return (uintptr_t)system / 32 % 32;
}

TRP_INLINE void *trp_system_find_(const TrpWorld *world, const TrpSystem *system) {
    const TrpWorldHead *head = (const TrpWorldHead *)(const void *)world;
    const TrpRunningSystem *running = head->likely_systems[trp_system_entry_(system)];
    if (running && running->system != system) {
        running = head->systems;
    }
    while (running && running->system != system) {
        running = running->next;
    }
    return running ? running->state : NULL;
}

TRP_INLINE void *trp_system_state_(TrpWorld *world, const TrpSystem *system) {
    void *state = world ? trp_system_find_(world, system) : NULL;
    return state ? state : trp_system_start_(world, system);
}

/* These let the functions of the same names take a subclass or a reference. */
#define trp_writing_includes(writer, object) trp_writing_includes(writer, TRP_OBJECT_(object))
#define trp_write_object(writer, name, object) trp_write_object(writer, name, TRP_OBJECT_(object))

TRP_END_C

#endif
