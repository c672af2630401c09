/* The inside of a class, and building one. C tables and prefabs take the same three steps: declare
 * it, so that others can name it; open it, once its parent is closed, and add members; close it.
 * Each step reports its own failure, after which the caller rolls the registry back. */
#ifndef TRP_REFLECT_CLASS_H
#define TRP_REFLECT_CLASS_H

#include "reflect/registry.h"

typedef enum TrpClassStage {
    TRP_CLASS_DECLARED,
    TRP_CLASS_OPEN,
    TRP_CLASS_CLOSED,
    TRP_CLASS_RETIRED /* until a reload declares it again */
} TrpClassStage;

/* A class's functions for an interface, or for the overridable set of itself or a base class. */
typedef struct TrpImplementation {
    const TrpClass *owner;
    TRP_ARRAY(TrpCallable) slots;
    const TrpClass *writer; /* the class that may change `slots`; the others share them */
} TrpImplementation;

typedef struct TrpNativeComponent {
    const char *id;
    const TrpProperty *field;
    TrpCallable defaults; /* which may be zeroed */
} TrpNativeComponent;

typedef TRP_ARRAY(TrpCallable) TrpHooks;

/* Lists that a class inherits start out shared with its parent, and nothing frees them one by
 * one: grow them through trp_class_storage. */
struct TrpClass {
    TrpKind kind;
    const char *name;
    const TrpClass *parent;
    const TrpInfo *info;    /* NULL unless written in C */
    const TrpClass *native; /* itself, or its nearest ancestor in C */
    const void *key;        /* in function tables */
    TrpLocation location;
    uint32_t number;
    uint32_t first_descendant, last_descendant; /* its own number and its subclasses' lie between */
    TrpClassStage stage;
    bool is_interface, is_actor;
    bool is_withdrawn; /* see trp_registry_withdraw */
    TrpClassSettings settings;
    const TrpClass *owner_class;  /* that a component needs its actor to be */
    const TrpClass *unique_class; /* of which an actor may have only one */

    TrpType layout;
    TRP_ARRAY(const TrpProperty *) properties;
    TRP_ARRAY(const TrpFunction *) functions; /* its own */
    TRP_ARRAY(TrpImplementation) implementations;
    bool owns_implementations;
    TRP_ARRAY(TrpNativeComponent) components; /* its own */

    TrpHooks hooks[TRP_HOOK_COUNT]; /* base class first */
    bool ticks_one_by_one;          /* some tick hook may change the world as it goes */
    TRP_ARRAY(const TrpClass *) ticks_after;
    uint32_t tick_rank; /* of a C class: the longest chain of classes that it ticks after */

    /* For the layers above. A class starts with its parent's. */
    const struct TrpFeature *feature;
    /* If set, it is asked for a property whose name is neither a present nor a former one. */
    const TrpProperty *(*find_renamed)(const TrpClass *cls, const char *name, size_t length);

    TrpThunk *migrate; /* its own; its callable's data is this class */
    TrpThunk *set_defaults;
    TrpObject *defaults; /* a prefab has none until it is baked */
    /* Where a prefab's default object lies. Each bake uses it again, since games point to it. */
    void *defaults_room;
    size_t defaults_room_size;
    bool defaults_outlast_bake; /* see trp_drop_spare_bake */
    struct TrpBaked *baked;     /* NULL until then */
    bool is_bake_shared;        /* `baked` will not be let go, so any thread may use it unlocked */
    struct TrpDefined *defined; /* NULL for a class in C, or one made of a live tree */
    void *source;               /* its project's file, if it has one */
};

/* For all that belongs to one declaration of the class, and that no game points to. */
TRP_INLINE const TrpAllocator *trp_class_storage(const TrpClass *cls) {
    return cls->info ? &cls->kind.registry->lasting : &cls->kind.registry->until_reload;
}

/* Zeroed memory from there. NULL with an error. */
#define trp_class_new(cls, T, count) \
    ((T *)((cls)->info ? trp_lasting : trp_until_reload)((cls)->kind.registry, count, sizeof(T), \
                                                         _Alignof(T)))

/* False, with an error, if the name is taken or there is no room for another class. */
bool trp_check_class_name(const TrpRegistry *registry, const char *name, TrpLocation location);
/* `parent` need only be declared. It is NULL for Object alone, and `info` is NULL for a prefab. */
TrpClass *trp_class_declare(TrpRegistry *registry, const char *name, const TrpClass *parent,
                            const TrpInfo *info, bool is_interface, TrpLocation location);
void trp_class_open(TrpClass *cls);
/* Copies `property`. If its offset is 0, it is placed after all that the class has so far. */
const TrpProperty *trp_class_add_property(TrpClass *cls, TrpProperty property,
                                          TrpLocation location);
/* Copies `function`. The callable of an overridable one, if any, becomes its first version. */
const TrpFunction *trp_class_add_function(TrpClass *cls, TrpFunction function,
                                          TrpLocation location);
/* Makes the function, which its class has already, answer to those names too. `was` may be NULL. */
bool trp_function_set_former_names(TrpFunction *function, const char *was);
/* `interface` is closed. Those that it extends come along, and so do their default functions. */
bool trp_class_add_interface(TrpClass *cls, const TrpClass *interface);
/* Sets the class's version of an overridable function that it has. */
bool trp_class_override(TrpClass *cls, const TrpFunction *function, TrpCallable callable);
/* A tick hook gets a TrpRun, and must pass over objects that are no longer active. */
bool trp_class_add_hook(TrpClass *cls, TrpHook hook, TrpCallable callable);
bool trp_class_close(TrpClass *cls);

/* Part of closing: checks that no function is missing, and builds the kind's tables. */
bool trp_class_build_tables(TrpClass *cls);
/* Works out `tick_rank` for every C class. False, with an error, if the order is impossible. */
bool trp_rank_ticks(TrpRegistry *registry);

/* What the class or its nearest ancestor has in the index under an interned name, or NULL. */
const void *trp_class_member(const TrpClass *cls, TrpIndexSpace space, const char *interned);
/* Whether `name` is one of its present names, and not a former one. */
bool trp_class_is_called(const TrpClass *cls, const char *name);
/* As trp_class_property, for a name that need not end in a zero byte. */
const TrpProperty *trp_class_property_named(const TrpClass *cls, const char *name, size_t length);
/* As trp_class_function, but not by a former name. */
const TrpFunction *trp_class_present_function(const TrpClass *cls, const char *name);
/* Notes at `location`, if that is in a file, that a member of `owner` was found by a former name.
 * It does nothing if the two names are the same. */
void trp_note_renamed(const TrpLog *log, TrpLocation location, const char *owner,
                      const char *written, const char *present);

/* A lineage is the names of a class and then of its bases, with spaces between. This takes the next
 * name from one, and gives false at its end. `*cls` is NULL for a class that is not here. */
bool trp_lineage_next(const TrpRegistry *registry, const char **lineage, const TrpClass **cls);
bool trp_lineage_includes(const char *lineage, const TrpClass *cls);

/* "; did you mean ...?" for a name that was not found. */
TrpSuggestion trp_suggest_class(const TrpRegistry *registry, const char *name);
TrpSuggestion trp_suggest_member(const TrpType *layout, const char *name);
/* As trp_class_function, but reports a failure or a former name at `location`. */
const TrpFunction *trp_class_require_function(const TrpClass *cls, const char *name,
                                              const TrpDiagnosticContext *context);

/* False, with an error, for a class of another registry. NULL passes. */
TRP_INLINE bool trp_check_class_home(const TrpRegistry *registry, const TrpClass *cls) {
    return !cls || cls->kind.registry == registry ||
           trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                     "this %s is a class of another registry", cls->name);
}

TRP_INLINE TrpTickGroup trp_tick_group(const TrpClass *cls) {
    return cls->settings.tick_group ? cls->settings.tick_group : TRP_TICK_MIDDLE;
}

TRP_INLINE bool trp_kind_is_a(const TrpKind *kind, const TrpClass *base) {
    if (base->is_interface) {
        return trp_has_table_(kind, base->key);
    }
    uint32_t level = base->kind.levels - 1;
    return level < kind->levels && kind->lineage[level] == base;
}

/* What runs when `function` is called on an object of this kind. NULL if it has no such thing. */
TRP_INLINE const TrpCallable *trp_kind_callable(const TrpKind *kind, const TrpFunction *function) {
    if (!function->overridable) {
        return function->is_static || trp_kind_is_a(kind, function->owner) ? &function->callable
                                                                           : NULL;
    }
    const TrpFunctionTable *table = trp_table_(kind, function->owner->key);
    return table->key == function->owner->key && table->slots[function->slot].call
               ? &table->slots[function->slot]
               : NULL;
}

#endif
