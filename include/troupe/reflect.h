/* Registries, and looking at classes, properties and functions at run time.
 *
 * Everything that a registry gives out lasts as long as it does, and it must outlast its worlds.
 * Worlds on different threads can share one. These calls change it, and need it to themselves:
 * registering, declaring tags, redirects or init states, opening or adding to a project, reloading,
 * serving the editor, and destroying it. docs/threads.md has the details. */
#ifndef TROUPE_REFLECT_H
#define TROUPE_REFLECT_H

#include <troupe/math.h>
#include <troupe/object.h>
#include <troupe/tags.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

typedef struct TrpType TrpType;
typedef struct TrpProperty TrpProperty;
typedef struct TrpFunction TrpFunction;

/* ---- Registries ---- */

typedef struct TrpRegistryOptions {
    TrpAllocator allocator;
    TrpLog log;
} TrpRegistryOptions;

/* `options` may be NULL. */
TRP_API TrpRegistry *trp_registry_create(const TrpRegistryOptions *options);
/* Refused, with an error, while the registry has worlds. */
TRP_API void trp_registry_destroy(TrpRegistry *registry);
TRP_API TrpTagDictionary *trp_registry_tags(const TrpRegistry *registry);

/* Registers a class, interface, struct or enum and all that it needs, or on failure nothing.
 * Registering one twice is harmless. */
#define trp_register(T, registry) trp_register_(registry, &trp_info_##T)

/* The tag with that name. Null, with an error, if there is none. */
#define trp_tag(context, name) trp_tag_(trp_registry(context), name)
/* Whether `tag` is the one with that name, or below it. False, with an error, if there is none. */
#define trp_tag_is(context, tag, name) trp_tag_is_(trp_registry(context), tag, name)
/* The tag for a `TrpNativeTag *`, which a class lists with TRP_TAGS. */
#define trp_native_tag(context, native) trp_native_tag_(trp_registry(context), native)

/* ---- Strings and arrays ----
 *
 * One in a reflected property belongs to its object, which frees it. Read it directly; change a
 * string, or an array's length, only through these calls. Never copy one by assignment. */

/* Zeroed, it is empty. The text is UTF-8, with a zero byte after it. */
typedef struct TrpString {
    const char *text;
    uint32_t length;
    uint32_t capacity; /* 0 if the text is only borrowed */
} TrpString;

/* Borrows a string literal, which is safe to assign to an empty string. */
#define TRP_STRING(literal) TRP_LITERAL_(TrpString, "" literal, sizeof(literal) - 1, 0)

TRP_INLINE const char *trp_text(TrpString string) {
    return string.text ? string.text : "";
}

/* Copies zero-terminated text into a string of `owner`. False, with an error, if memory runs out or
 * the string is not in one of its reflected properties. A system's state is owned by its world. */
#define trp_string_set(owner, string, text) trp_string_set_(TRP_OWNER_(owner), string, text)
/* These take a pointer to a TRP_ARRAY of `owner`. New items are zeroed, and the strings and arrays
 * inside removed ones are freed. Each gives false, with an error, if it changed nothing. */
#define trp_array_resize(owner, array, count) \
    trp_array_resize_(TRP_OWNER_(owner), &TRP_ADDRESS_(array, "array")->any, count)
#define trp_array_remove(owner, array, index) \
    trp_array_remove_(TRP_OWNER_(owner), &TRP_ADDRESS_(array, "array")->any, index)
/* Appends a deep copy of an item, given as a value of the item type or as an initialiser. */
#define trp_array_push(owner, array, ...) \
    trp_array_push_(TRP_OWNER_(owner), &TRP_ADDRESS_(array, "array")->any, \
                    TRP_TEMPORARY_(TRP_TYPE_OF_(*(array)->items), __VA_ARGS__))

/* ---- Types ---- */

/* How a value is stored. Several types may share a kind. */
typedef enum TrpTypeKind {
    TRP_TYPE_BOOL,
    TRP_TYPE_INT, /* the size tells these three's width */
    TRP_TYPE_UINT,
    TRP_TYPE_FLOAT,
    TRP_TYPE_STRING,
    TRP_TYPE_ENUM,
    TRP_TYPE_VECTOR, /* `count` floats; quaternions too */
    TRP_TYPE_TAG,
    TRP_TYPE_OPAQUE, /* bytes that only the type understands; use its text */
    TRP_TYPE_CLASS,
    TRP_TYPE_REF,
    TRP_TYPE_BINDING, /* a TrpBinding: the item of an event */
    TRP_TYPE_STRUCT,
    TRP_TYPE_FIXED_ARRAY,
    TRP_TYPE_ARRAY, /* this and the rest are laid out as a TrpArray */
    TRP_TYPE_TAGS,
    TRP_TYPE_EVENT,
    TRP_TYPE_MAP,   /* its item is a struct of `key` and `value`: see map.h */
    TRP_TYPE_OBJECT /* only in a TrpInfo: a class or an interface */
} TrpTypeKind;

typedef struct TrpEnumMember {
    const char *name;
    int64_t value;
    const char *was; /* former names, with spaces between them */
} TrpEnumMember;

/* A listener of an event. */
typedef struct TrpBinding {
    TrpObjectRef listener;
    const TrpFunction *function;
} TrpBinding;

/* A registry has one of each type, so types compare by pointer. */
struct TrpType {
    const char *name; /* as files write it: float, ref:Enemy, Item[] */
    TrpTypeKind kind;
    uint32_t size, alignment;
    uint32_t count;                    /* of floats, fixed items, `members` or `enumerators` */
    const TrpType *item;               /* of any array; for an enum, the integer that stores it */
    const TrpClass *cls;               /* what a reference or class reference accepts */
    const TrpProperty *const *members; /* of a struct */
    const TrpEnumMember *enumerators;
    const TrpFunction *signature;       /* of an event and its bindings */
    const struct TrpStructHooks *hooks; /* of a struct, or NULL: see define.h */
    const struct TrpPlan *plan_;
    const struct TrpTypeOps *ops_;
    uint32_t traits_;
};

enum { TRP_HAS_TEXT_ = 1, TRP_HAS_ITEMS_ = 2, TRP_GROWS_ = 4 };

/* Whether a file holds a value as one text: any but a reference, a binding, a struct or an array.
 */
TRP_INLINE bool trp_type_has_text(const TrpType *type) {
    return (type->traits_ & TRP_HAS_TEXT_) != 0;
}

/* Whether it is an array, fixed or growing. Tags, events and maps are arrays too. */
TRP_INLINE bool trp_type_has_items(const TrpType *type) {
    return (type->traits_ & TRP_HAS_ITEMS_) != 0;
}

/* Whether a value is laid out as a TrpArray. */
TRP_INLINE bool trp_type_grows(const TrpType *type) {
    return (type->traits_ & TRP_GROWS_) != 0;
}

/* The type for a C type's one-word name, such as float or EnemyRef. It is registered if need be. */
#define trp_type(T, context) trp_type_(trp_registry(context), &trp_info_##T)
/* The type that files call `name`. NULL, with a report at `location`, if there is none. */
TRP_API const TrpType *trp_type_named(TrpRegistry *registry, const char *name, TrpSeverity severity,
                                      TrpLocation location);
/* Lists the structs and enums that the registry has. Start with `*cursor` 0; NULL ends them. */
TRP_API const TrpType *trp_type_next(const TrpRegistry *registry, size_t *cursor);
/* Whether a file or a definition declares that struct or enum, as opposed to C. */
TRP_API bool trp_type_is_defined(const TrpType *type);
/* A struct's member by its name or a former name, or NULL. */
TRP_API const TrpProperty *trp_type_member(const TrpType *type, const char *name);
/* The items of a fixed or growing array; `capacity` is 0. */
TRP_API TrpArray trp_value_items(const TrpType *type, const void *value);
/* Compares floats by their bits. Transient members are left out. */
TRP_API bool trp_value_equal(const TrpType *type, const void *a, const void *b);
/* Appends the text that a file would hold, for any type that has one. */
TRP_API void trp_value_write(const TrpRegistry *registry, const TrpType *type, const void *value,
                             TrpBuffer *text);

/* ---- Properties ---- */

/* Which clients a server sends a property to. `true` is TRP_TO_EVERYONE. */
typedef enum TrpReplicated { TRP_TO_NO_ONE, TRP_TO_EVERYONE, TRP_TO_OWNER } TrpReplicated;

struct TrpProperty {
    const char *name;
    const TrpType *type;
    uint32_t offset;
    uint32_t owner_level_;
    const TrpClass *owner; /* NULL in a struct or a parameter list */
    const char *was;       /* former names, with spaces between them, or NULL */
    const char *tooltip;
    double min, max; /* infinite where there is no bound */
    bool transient;  /* never saved, and reset in clones */
    bool read_only;  /* graphs and the editor cannot assign it */
    bool plain_float_;
    TrpReplicated replicated;
    TrpCallable on_change;
    const char *min_name, *max_name; /* of properties that bound it, if its type allows that */
    double precision;                /* the step in which its floats are sent; 0 is exact */
};

/* A member of a struct, or an item of an array. */
typedef struct TrpValuePart {
    const TrpType *type; /* NULL past the last part */
    void *value;
    const TrpProperty *member; /* NULL for an item */
    uint32_t index;
} TrpValuePart;

TRP_INLINE TrpValuePart trp_value_part(const TrpType *type, const void *value, uint32_t index) {
    TrpValuePart part = {NULL, NULL, NULL, index};
    const TrpArray *array = trp_type_grows(type) ? (const TrpArray *)value : NULL;
    if (type->kind == TRP_TYPE_STRUCT && index < type->count) {
        part.member = type->members[index];
        part.type = part.member->type;
        part.value = (char *)value + part.member->offset;
    } else if (trp_type_has_items(type) && index < (array ? array->count : type->count)) {
        part.type = type->item;
        part.value = (char *)(array ? array->items : value) + (size_t)index * type->item->size;
    }
    return part;
}

/* Loops over the members or the items of a value; other values have no parts. A function that calls
 * itself on each part visits a whole value, and goes no deeper than TRP_MAX_VALUE_DEPTH. */
#define TRP_EACH_PART(part, whole_type, whole) \
    for (TrpValuePart part = trp_value_part(whole_type, whole, 0); (part).type; \
         (part) = trp_value_part(whole_type, whole, (part).index + 1))

/* Where the property lives in an object. NULL unless the object has that property. */
#define trp_property_at(object, property) trp_property_at_(TRP_OBJECT_(object), property)
/* Copies in a value of the property's own type, clamps it to the property's range and calls its
 * on_change. False, with an error, if the object, a reference or a class does not fit, or for a NaN
 * where there is a range. */
#define trp_property_set(object, property, value) \
    trp_property_set_(TRP_OBJECT_(object), property, value)
/* The same for any property that is a number. */
#define trp_property_set_float(object, property, number) \
    trp_property_set_float_(TRP_OBJECT_(object), property, number)

/* A value for a property known by name, as in TRP_VALUE("health", float, 40). */
typedef struct TrpValue {
    const char *name; /* "stats.armor" reaches into a struct */
    const TrpInfo *type;
    const void *data;
} TrpValue;
#define TRP_VALUE(name, ...) TRP_CHOOSE_VALUE_(__VA_ARGS__, TRP_NO_VALUE_, ~)(name, __VA_ARGS__)

/* By name, which suits a prefab's variables: trp_set(goblin, "speed", float, 2). False, with an
 * error, unless the object has such a property. */
#define trp_set(object, name, ...) trp_set_(TRP_OBJECT_(object), TRP_VALUE(name, __VA_ARGS__))
/* Its value as a T; zero, with an error, unless the object has such a property. Strings and
 * arrays are borrowed. */
#define trp_read(T, object, name) \
    (*((void)TRP_CHECK_READ_ORDER_(object), \
       (T const *)trp_read_(TRP_OBJECT_(object), name, ((void)TRP_CHECK_TYPE_(T), &trp_info_##T), \
                            TRP_ZEROED_TEMPORARY_(T))))

/* ---- Functions ---- */

/* Where a function runs in a game with a network. With none, it runs where it is called. */
typedef enum TrpRunsOn { TRP_ON_CALLER, TRP_ON_SERVER, TRP_ON_OWNER, TRP_ON_EVERYONE } TrpRunsOn;
/* "caller", "server", "owner" or "everyone". */
TRP_API const char *trp_runs_on_name(TrpRunsOn runs_on);

struct TrpFunction {
    const char *name;
    const TrpClass *owner;
    const TrpType *parameters; /* a struct: the start of the block */
    const TrpType *result;     /* NULL for void */
    uint32_t result_offset, block_size;
    uint32_t slot; /* in its owner's table, if overridable */
    bool overridable;
    bool pure;      /* changes nothing, so its node has no exec pins */
    bool is_static; /* takes a world, not an object */
    bool latent;    /* a graph that calls it waits: see wait.h */
    TrpCallable callable;
    const char *was; /* former names, with spaces between them, or NULL */
    struct TrpParameterDefaults *defaults_;
    TrpRunsOn runs_on;
    bool unreliable; /* a call to another machine may be lost */
};

/* Calls a function with a block of its arguments, which receives the result. Strings and arrays
 * are borrowed, both ways. False if the object is gone or lacks the function; and, with an error,
 * if it is a default object and the function a graph. */
#define trp_invoke(object, function, block) trp_invoke_(TRP_OBJECT_(object), function, block)
/* The same on this machine, whatever the function's `runs_on`. It needs a live object. */
#define trp_invoke_here(object, function, block) \
    trp_invoke_here_(TRP_OBJECT_(object), function, block)

/* ---- Classes ---- */

/* By its name or a former name, or NULL. */
TRP_API const TrpClass *trp_class_find(const TrpRegistry *registry, const char *name);
/* The next class that a reference to `base` accepts, prefabs and abstract classes included, in
 * order of registration. Start with `after` NULL. A NULL base lists interfaces too. */
TRP_API const TrpClass *trp_class_next(const TrpRegistry *registry, const TrpClass *base,
                                       const TrpClass *after);
TRP_API const char *trp_class_name(const TrpClass *cls);
TRP_API const TrpClass *trp_class_parent(const TrpClass *cls);
/* Whether `cls` is `base`, descends from it or implements it. False if either is NULL. */
TRP_API bool trp_class_is_a(const TrpClass *cls, const TrpClass *base);
TRP_API bool trp_class_is_abstract(const TrpClass *cls);
TRP_API bool trp_class_is_interface(const TrpClass *cls);
TRP_API bool trp_class_is_prefab(const TrpClass *cls);
TRP_API bool trp_class_is_replicated(const TrpClass *cls);
/* A struct type whose members are all the class's properties, inherited ones first. */
TRP_API const TrpType *trp_class_layout(const TrpClass *cls);
/* By its name or a former name, or NULL. */
TRP_API const TrpProperty *trp_class_property(const TrpClass *cls, const char *name);
/* A function of the class, its ancestors or its interfaces, by its name or else a former name; or
 * NULL. */
TRP_API const TrpFunction *trp_class_function(const TrpClass *cls, const char *name);
/* The functions that the class itself declares, and all its interfaces. NULL past the last. */
TRP_API const TrpFunction *trp_class_function_at(const TrpClass *cls, size_t index);
TRP_API const TrpClass *trp_class_interface_at(const TrpClass *cls, size_t index);

/* ==== What the macros above are made of ==== */

TRP_API bool trp_register_(TrpRegistry *registry, const TrpInfo *info);
TRP_API const TrpType *trp_type_(TrpRegistry *registry, const TrpInfo *info);
TRP_API TrpTag trp_tag_(const TrpRegistry *registry, const char *name);
TRP_API TrpTag trp_native_tag_(const TrpRegistry *registry, const TrpNativeTag *native);
TRP_API bool trp_string_set_(TrpObject *owner, TrpString *string, const char *text);
TRP_API bool trp_array_resize_(TrpObject *owner, TrpArray *array, size_t count);
TRP_API bool trp_array_remove_(TrpObject *owner, TrpArray *array, size_t index);
TRP_API bool trp_array_push_(TrpObject *owner, TrpArray *array, const void *item);
TRP_API bool trp_property_set_(TrpObject *object, const TrpProperty *property, const void *value);
TRP_API bool trp_property_set_number_(TrpObject *object, const TrpProperty *property,
                                      double number);
TRP_API bool trp_set_(TrpObject *object, TrpValue value);
TRP_API const void *trp_read_(const TrpObject *object, const char *name, const TrpInfo *type,
                              void *zero);
TRP_API bool trp_invoke_(TrpObject *object, const TrpFunction *function, void *block);
TRP_API bool trp_invoke_here_(TrpObject *object, const TrpFunction *function, void *block);

TRP_INLINE bool trp_tag_is_(const TrpRegistry *registry, TrpTag tag, const char *name) {
    TrpTag wanted = trp_tag_(registry, name);
    return wanted.id && trp_tag_matches(trp_registry_tags(registry), tag, wanted);
}

TRP_INLINE void *trp_property_at_(TrpObject *object, const TrpProperty *property) {
    return object && property && property->owner_level_ < object->kind_->levels &&
                   object->kind_->lineage[property->owner_level_] == property->owner
               ? (char *)object + property->offset
               : NULL;
}

TRP_INLINE bool trp_property_set_float_(TrpObject *object, const TrpProperty *property,
                                        float number) {
    float *field = (float *)trp_property_at_(object, property);
    if (!field || !property->plain_float_ || !object->handle_ ||
        ((const TrpWorldHead *)(const void *)object->kind_->world)->guard) {
        return trp_property_set_number_(object, property, number);
    }
    *field = number;
    return true;
}

TRP_END_C

#endif
