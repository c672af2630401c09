/* Declaring classes and interfaces, and the casts between them.
 *
 * Every call that takes an object takes a pointer to any subclass, and treats NULL and a destroyed
 * object alike. In C it also takes a reference, wherever a variable named `self` points to an
 * object or a world: the reference is followed in that world. For this the header declares a `self`
 * at file scope. A file that has its own there defines TRP_EXPLICIT_CONTEXT first, and uses
 * trp_get.
 *
 * A `context` is a registry, a world or a pointer to any object in one. Names that end in an
 * underscore belong to the macros. */
#ifndef TROUPE_OBJECT_H
#define TROUPE_OBJECT_H

#include <troupe/arguments.h>
#include <troupe/signatures.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

typedef struct TrpRegistry TrpRegistry;
typedef struct TrpWorld TrpWorld;
typedef struct TrpClass TrpClass;
typedef struct TrpObject TrpObject;
typedef struct TrpInfo TrpInfo;
struct TrpFunction;

/* ---- Declaring ---- */

/* Declares the types T, T##Ref and T##Class. Follow it with the struct itself. */
#define TRP_CLASS(T, Parent) TRP_EXPORTED_CLASS(TRP_VISIBLE_, T, Parent)

/* The first member of a class's struct. The parent's fields are under `super`. */
#define TRP_EXTENDS(T, Parent) \
    union { \
        TRP_ADVISE_IN_UNION_(TRP_IS_DECLARED_(trp_declared_##T) && \
                                 sizeof(struct trp_extends_##T *), \
                             "put TRP_CLASS(" #T ", " #Parent "); before the struct") \
        Parent super; \
        T##_Lineage_ *is_a_troupe_object_; \
        TRP_ASSERT_IN_UNION_((int)T##_parent_ == (int)Parent##_id_, \
                             "TRP_CLASS gave " #T " another parent"); \
    }

/* TRP_INTERFACE(T) or TRP_INTERFACE(T, Parent) declares an interface. Its functions, if it has
 * any, are listed before it, each as (result type, name, (parameter type, name)...):
 *
 *     #define Usable_FUNCTIONS (void, use, (TrpActorRef, user)), (bool, is_locked)
 *     TRP_INTERFACE(Usable);
 *
 * Like a class, it has a TRP_DEFINE in a C file. Each type is one word. A `T *` points to an object
 * that implements the interface. */
#define TRP_INTERFACE(...) TRP_EXPORTED_INTERFACE(TRP_VISIBLE_, __VA_ARGS__)

/* Declares the functions in T##_FUNCTIONS, which subclasses and graphs may override. */
#define TRP_OVERRIDABLE(T) \
    TRP_ASSERT_SIGNATURES_(T) \
    TRP_SIGNATURES_(TRP_EACH_TYPE_, T, TRP_ASSERT_NO_STAR_) \
    TRP_FUNCTION_NAMES_(T) \
    enum { TRP_SIGNATURES_(TRP_SLOT_, T, T) T##_slot_count_ }; \
    TRP_SIGNATURES_(TRP_CALLER_, T, T) \
    struct T

/* For a class or an interface that a DLL defines and other programs use. `api` is the game's own
 * macro, which is TRP_EXPORT while the DLL is built and TRP_IMPORT elsewhere. */
#define TRP_EXPORTED_CLASS(api, T, Parent) \
    TRP_DECLARE_(T, Parent, 0, api); \
    TRP_ASSERT_(!T##_extends_interface_, #Parent " is an interface: use TRP_IMPLEMENTS")
#define TRP_EXPORTED_INTERFACE(api, ...) TRP_INTERFACE_(api, __VA_ARGS__, TrpObject, ~)

/* ---- Casting pointers ---- */

/* The object as a T, which is a class or an interface, or NULL. */
#define trp_cast(T, object) TRP_CAST_(T, object, trp_cast_, )
#define trp_is_a(T, object) trp_is_a_(TRP_OBJECT_(object), TRP_TARGET_(T))
/* NULL unless the object's class is T itself. */
#define trp_cast_exact(T, object) TRP_CAST_(T, object, trp_cast_exact_, )
/* As trp_cast, but a failure is reported with both class names. NULL passes quietly. */
#define trp_cast_checked(T, object) TRP_CAST_(T, object, trp_cast_checked_, , __FILE__, __LINE__)
/* The object as its base class T. It costs nothing, and does not compile unless it is right. */
#define trp_up(T, object) TRP_WITH_(TRP_UP_SAYING_, object, T, #object " is not a subclass of " #T)

/* ---- References ---- */

/* A T##Ref is a weak reference: zero is null, and it reads as null once its object is destroyed.
 * It also reads as null in any other world, the one that a save loads into included. Its bits
 * differ from run to run, so they must not decide what a game does. */
typedef uint64_t TrpHandle;

/* A T##Ref to an object that the compiler knows to be a T. */
#define trp_ref(T, object) \
    TRP_REF_LITERAL_(T##Ref, TRP_WITH_(TRP_HANDLE_AS_, object, T, TRP_NOT_A_(T)))
/* trp_ref_set(&self->target, enemy) assigns a pointer, a reference or NULL to a reference. It does
 * not compile unless the class fits. */
#define trp_ref_set(ref, object) \
    ((void)TRP_CHECK_ADDRESS_(ref, "reference"), (void)(*(ref) = TRP_REF_LIKE_(*(ref), object)))
/* A T##Ref, checked at run time. If T is an interface that the object lacks, the result reads as
 * null, but trp_ref_object still gives the object. */
#define trp_as(T, object) TRP_REF_LITERAL_(T##Ref, trp_as_(TRP_OBJECT_(object), TRP_TARGET_(T)))
/* trp_get(context, ref) gives the object, or NULL. The pointer is safe to use until the frame ends.
 * trp_get(ref) takes `self` as the context. */
#define trp_get(...) TRP_JOIN_(TRP_GET_, TRP_COUNT_REST_(__VA_ARGS__))(__VA_ARGS__)
#define trp_ref_object(context, ref) \
    trp_resolve_(trp_world(context), TRP_WITH_REF_(TRP_HANDLE_IN_, ref, ~) & ~TRP_UNFIT_)
/* As trp_as, from a reference. It never touches the object. */
#define trp_ref_cast(T, context, ref) \
    TRP_REF_LITERAL_(T##Ref, trp_ref_cast_(trp_world(context), \
                                           TRP_WITH_REF_(TRP_HANDLE_IN_, ref, ~), TRP_TARGET_(T)))
/* The reference as one to its base class T. Does not compile unless that is right. */
#define trp_ref_as(T, ref) \
    TRP_REF_LITERAL_( \
        T##Ref, TRP_WITH_(TRP_HANDLE_AS_, ref, T, #ref " does not refer to a subclass of " #T))
/* Whether two references, or a reference and a pointer, lead to the same object. */
#define trp_ref_equal(a, b) \
    (((trp_ref(TrpObject, a).handle ^ trp_ref(TrpObject, b).handle) & ~TRP_UNFIT_) == 0)

/* ---- Class references ---- */

/* A T##Class holds T, a descendant or null, in its `cls`. It lasts as long as its registry. */

/* T itself. Null, with an error, if T was never registered. */
#define trp_class(T, context) \
    TRP_LITERAL_(T##Class, trp_class_(trp_registry(context), &trp_info_##T))
/* The C class or prefab with that name. Null, with an error, unless it is a T. */
#define trp_class_named(T, context, name) \
    TRP_LITERAL_(T##Class, trp_class_named_(trp_registry(context), name, &trp_info_##T))
/* The class of an object, typed as the pointer is. */
#define trp_class_of(T, object) \
    TRP_LITERAL_(T##Class, trp_class_of_((const TrpObject *)TRP_UP_(T, object)))
/* Converts to a base class's reference. Does not compile unless that is right. */
#define trp_class_as(T, class_ref) \
    TRP_CLASS_SAYING_(T, class_ref, #class_ref " is not a subclass of " #T)
/* Converts at run time: null unless the class is a T. */
#define trp_class_cast(T, class_ref) \
    TRP_LITERAL_(T##Class, trp_class_cast_((class_ref).cls, TRP_TARGET_(T)))

/* ---- Calling overridable functions ---- */

/* trp_call(Usable, use, object, arguments...) gives {bool ran; value}. If the object is NULL or
 * lacks the interface, nothing runs and the value is zero. In C, a parameter that is a reference
 * takes what trp_ref_set takes, up to the first argument that starts with a parenthesis and goes
 * on after it, as a cast or a compound literal does. Put such an argument in parentheses. */
#define trp_call(T, function, ...) \
    ((void)TRP_CHECK_CALL_(T, function, __VA_ARGS__), \
     (T##_##function##_call_)(TRP_WITH_(TRP_RECEIVER_, TRP_FIRST_(__VA_ARGS__, ~), T), NULL, \
                              TRP_ARGUMENTS_AFTER_(T##_##function##_Refs_, __VA_ARGS__)))
/* Inside Self's override: trp_call_parent(Self, Usable, use, self, arguments...). */
#define trp_call_parent(Self, T, function, ...) \
    (T##_##function##_call_)((TrpObject *)TRP_UP_(Self, TRP_FIRST_(__VA_ARGS__, ~)), \
                             &trp_info_##Self, \
                             TRP_ARGUMENTS_AFTER_(T##_##function##_Refs_, __VA_ARGS__))

/* ---- Contexts ---- */

/* Both are NULL for NULL. A default object is in no world. */
#define trp_world(context) TRP_WITH_(TRP_WORLD_OF_, context, ~)
#define trp_registry(context) trp_registry_of_(TRP_WITH_(TRP_CONTEXT_, context, ~))

/* ==== What the macros above are made of ==== */

/* A C function or a graph. `block` holds the arguments as a struct would, then the result. */
typedef struct TrpCallable {
    void (*call)(TrpObject *self, void *block, const struct TrpCallable *callable);
    void *data;
} TrpCallable;

/* A class's functions for one interface, or for one base class's overridable set. */
typedef struct TrpFunctionTable {
    const void *key;
    TrpCallable *slots;
} TrpFunctionTable;

/* A class as one world sees it. It is laid out here so that casts compile to a few instructions. */
typedef struct TrpKind {
    const TrpInfo *ancestors[TRP_MAX_NATIVE_DEPTH];
    const TrpFunctionTable *tables; /* a perfect hash by key */
    uint64_t table_multiplier;
    uint64_t table_bits; /* trp_key_bit_ of each key */
    uint32_t table_mask;
    uint32_t levels;                /* of `lineage`; 0 for a destroyed object */
    const TrpClass *const *lineage; /* from Object down, prefabs included */
    const TrpClass *cls;            /* NULL for a destroyed object */
    TrpWorld *world;
    TrpRegistry *registry;
    const TrpAllocator *allocator; /* of the object's strings and arrays */
} TrpKind;

/* A handle holds, from the low bits up: slot, page, a mark, generation and the class's number. The
 * slot and the page together are its place. Each world adds offsets of its own to the last two. */
enum { TRP_SLOT_BITS_ = 9, TRP_CLASS_SHIFT_ = 48 };
#define TRP_UNFIT_ ((TrpHandle)1 << 31) /* an interface reference to a non-implementer */

typedef struct TrpWorldHead {
    const TrpKind *kind;
    uint32_t busy;      /* how many calls that run hooks are under way; no snapshot holds it */
    bool is_inert;      /* an editor's world, in which none of the game's code runs */
    bool is_client;     /* see trp_has_authority */
    double server_lead; /* see trp_server_time */
    struct TrpRecentNames *recent_names;
    /* By page. An object lies at origin + place * stride, if its place is below the page's end.
     * Three arrays take fewer instructions to read than one of structs, and instructions are what
     * limits how many cache misses can overlap. */
    TRP_ARRAY(uintptr_t) page_origins;
    TRP_ARRAY(size_t) page_strides;
    TRP_ARRAY(uint32_t) page_ends;
    TRP_ARRAY(TrpKind *) kinds;                  /* by class number */
    uint32_t class_offset;                       /* what a handle adds to that number */
    uint64_t next_serial;                        /* the n of the next @n */
    struct TrpRunningSystem *systems;            /* in the order in which they work */
    struct TrpRunningSystem *likely_systems[32]; /* by address; one may have lost its entry */
    uint32_t search_hint; /* the array item in which a string or an array was last found */
    /* NULL except during a parallel tick. False, with an error that names `call`, unless `changed`
     * is the calling tick's own. */
    bool (*guard)(const TrpWorld *world, const struct TrpObject *changed, const char *call);
    /* Called before an actor's `tags` is assigned, so that its on_change can tell what is new. */
    bool (*before_tags_set)(struct TrpObject *actor);
} TrpWorldHead;

typedef struct TrpRunningSystem {
    const struct TrpSystem *system;
    struct TrpRunningSystem *next;
    void *state;
    const struct TrpType *state_type;
    const TrpClass *objects;
    unsigned events;
    bool (*route)(TrpWorld *world, void *state, TrpObject *object,
                  const struct TrpFunction *function, void *block);
} TrpRunningSystem;

/* T##_traits_ is never defined. Its sizes tell a subclass all about T: see TRP_INHERITED_. */
#define TRP_TYPES_(T, linkage) \
    typedef union T##Ref { \
        TRP_REF_HALVES_ \
        TrpHandle handle; \
        struct T *type_; \
        T##_Lineage_ *lineage_; \
        T##_Pattern_ *pattern_; \
        char (*form_)[TRP_REF_FORM_]; \
    } T##Ref; \
    typedef union T##Class { \
        const TrpClass *cls; \
        struct T *type_; \
        T##_Lineage_ *lineage_; \
        char (*form_)[TRP_CLASS_FORM_]; \
    } T##Class; \
    struct trp_declared_##T; \
    TRP_REFLECTED_(T##Ref); \
    TRP_REFLECTED_(T##Class); \
    extern char trp_is_ref_##T##Ref[2]; \
    extern struct T##_Traits_ { \
        char (*id)[T##_id_], (*depth)[1 + T##_depth_], (*is_interface)[1 + T##_is_interface_]; \
        TRP_ANCESTOR_TRAITS_(T) \
    } T##_traits_; \
    TRP_EXTERN_ linkage const TrpInfo trp_info_##T, trp_info_##T##Ref, trp_info_##T##Class

#define TRP_ASSERT_CLASS_(T) \
    TRP_ASSERT_(TRP_IS_DECLARED_(trp_declared_##T), \
                #T " is not a class: declare it first with TRP_CLASS. The names of built-in " \
                   "ones start with Trp");

#define TRP_DECLARE_(T, Parent, is_an_interface, linkage) \
    TRP_ASSERT_CLASS_(Parent) \
    typedef struct T T; \
    TRP_INHERIT_(T, Parent) \
    enum { \
        T##_extends_interface_ = (int)sizeof *TRP_INHERITED_(T, Parent).is_interface - 1, \
        T##_depth_ = (int)sizeof *TRP_INHERITED_(T, Parent).depth, \
        T##_id_ = __COUNTER__ + 3, \
        T##_parent_ = (int)sizeof *TRP_INHERITED_(T, Parent).id, \
        T##_is_interface_ = is_an_interface \
    }; \
    TRP_LINEAGE_(T, Parent); \
    TRP_ASSERT_((int)T##_depth_ < (int)TRP_MAX_NATIVE_DEPTH, #T " has too many C ancestors"); \
    TRP_INLINE const TrpInfo *T##_parent_info_(void) { \
        return &trp_info_##Parent; \
    } \
    TRP_TYPES_(T, linkage)

#define TRP_DECLARE_TYPE_(api, T) \
    TRP_REFLECTED_(T); \
    TRP_EXTERN_ api const TrpInfo trp_info_##T

/* TRP_CLASS and TRP_TYPE for the library's own, which may be imported from a DLL. */
#define TRP_LIBRARY_CLASS(T, Parent) TRP_EXPORTED_CLASS(TRP_API, T, Parent)
#define TRP_LIBRARY_TYPE(T) TRP_DECLARE_TYPE_(TRP_API, T)

#define TRP_INTERFACE_(api, T, Parent, ...) \
    TRP_DECLARE_(T, Parent, 1, api); \
    TRP_ASSERT_(T##_extends_interface_ || T##_depth_ == 1, #Parent " is not an interface"); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
    }; \
    TRP_OVERRIDABLE(T)

enum { TrpObject_id_ = 2, TrpObject_depth_ = 0, TrpObject_is_interface_ = 0 };
TRP_ROOT_LINEAGE_(TrpObject);
TRP_TYPES_(TrpObject, TRP_API);

/* The root of every class. Its fields are the library's. */
struct TrpObject {
    union {
        const TrpKind *kind_;
        TrpObject_Lineage_ *is_a_troupe_object_;
    };
    TrpHandle handle_;
    uint32_t parent_, next_; /* the low bits of handles */
    uint32_t instance_ : 24, state_ : 8;
#if defined(_WIN32) /* where a bit-field shares its word only with other bit-fields */
    union {
        TRP_ANONYMOUS_ struct { uint32_t node_ : 24, enabled_bits_ : 8; };
        TRP_ANONYMOUS_ struct {
            uint8_t node_bytes_[3];
            bool enabled_;
        };
    };
#else
    uint32_t node_ : 24;
    bool enabled_;
#endif
};
TRP_ASSERT_(sizeof(TrpObject) <= 32, "the compiler has not packed an object's header");

#define TRP_CHECK_CLASS_(T) \
    TRP_ADVISE_(TRP_IS_DECLARED_(trp_declared_##T) && !TRP_HAS_STAR_(struct trp_declared_##T), \
                #T " is not a class: give the name of one first, without a *")
#define TRP_INFO_OF_(T) ((void)TRP_CHECK_CLASS_(T), &trp_info_##T)
#define TRP_TARGET_(T) TRP_INFO_OF_(T), TRP_DEPTH_(T)
#define TRP_DEPTH_(T) (T##_is_interface_ ? -1 : (int)T##_depth_)
#define TRP_CAST_(T, object, ...) \
    ((void)TRP_CHECK_CLASS_(T), TRP_WITH_(TRP_CAST_IN_, object, T, __VA_ARGS__))
#define TRP_OBJECT_(object) TRP_WITH_(TRP_OBJECT_IN_, object, ~)
#define TRP_OWNER_(owner) TRP_WITH_(TRP_OWNER_IN_, owner, ~)
/* Inside another macro the object is already expanded, and may be pages long. */
#define TRP_NOT_A_(T) "the object is not a subclass of " #T "; trp_cast checks at run time"
#define TRP_UP_(T, object) TRP_WITH_(TRP_UP_SAYING_, object, T, TRP_NOT_A_(T))
#define TRP_CLASS_SAYING_(T, class_ref, message) \
    TRP_LITERAL_(T##Class, TRP_WITH_REF_(TRP_CLASS_IN_, class_ref, T, message))
#define TRP_CLASS_AS_(T, class_ref) TRP_CLASS_SAYING_(T, class_ref, "the class is not a " #T)
#define TRP_GET_0(ref) TRP_GET_1(self, ref)
#define TRP_GET_1(context, ref) TRP_WITH_REF_(TRP_GET_IN_, ref, trp_world(context))
#define TRP_ARGUMENTS_AFTER_(Refs, ...) TRP_ARGUMENTS_(Refs, TRP_REST_(__VA_ARGS__, (0) + 0))

/* Each of these is given to TRP_WITH_. */
#define TRP_OBJECT_IN_(x, unused) \
    ((void)TRP_CHECK_FOLLOW_(x), (void)TRP_POINTS_TO_(TrpObject, x), (TrpObject *)TRP_FOLLOW_(x))
#define TRP_OWNER_IN_(x, unused) ((void)TRP_CHECK_OWNER_(x), (TrpObject *)(void *)TRP_FOLLOW_(x))
#define TRP_UP_SAYING_(x, T, message) \
    ((void)TRP_CHECK_FOLLOW_(x), (void)TRP_CHECK_(TRP_POINTS_TO_(T, x), message), \
     (TRP_LIKE_(T, x))TRP_FOLLOW_(x))
#define TRP_CAST_IN_(x, T, cast, ...) \
    ((TRP_LIKE_(T, x))TRP_OPAQUE_( \
        cast(TRP_OBJECT_IN_(x, ~), &trp_info_##T, TRP_DEPTH_(T) __VA_ARGS__)))
#define TRP_RECEIVER_(x, T) \
    ((void)TRP_CHECK_(T##_is_interface_ || TRP_POINTS_TO_(T, x), TRP_NOT_A_(T)), \
     TRP_OBJECT_IN_(x, ~))
#define TRP_HANDLE_AS_(x, T, message) \
    ((void)TRP_CHECK_OBJECT_(x), (void)TRP_CHECK_(TRP_POINTS_TO_(T, x), message), TRP_HANDLE_OF_(x))
#define TRP_HANDLE_IN_(x, unused) ((void)TRP_CHECK_REF_(x), TRP_REF_IN_(x).handle)
#define TRP_GET_IN_(x, world) \
    ((TRP_TYPE_OF_(TRP_REF_IN_(x).type_))TRP_OPAQUE_(trp_resolve_(world, TRP_HANDLE_IN_(x, ~))))
#define TRP_CLASS_IN_(x, T, message) \
    ((void)TRP_CHECK_(TRP_DESCENDS_(T, x.lineage_), message), x.cls)
#define TRP_CONTEXT_(x, unused) ((void)TRP_CHECK_CONTEXT_(x), (const void *)x)
#define TRP_WORLD_OF_(x, unused) \
    ((void)TRP_CHECK_CONTEXT_(x), TRP_IS_WORLD_(x) ? (TrpWorld *)x : trp_world_of_(x))

TRP_API const TrpClass *trp_class_(TrpRegistry *registry, const TrpInfo *info);
TRP_API const TrpClass *trp_class_named_(TrpRegistry *registry, const char *name,
                                         const TrpInfo *base);
TRP_API TrpObject *trp_cast_checked_(TrpObject *object, const TrpInfo *target, int depth,
                                     const char *file, int line);

/* Registries, worlds and objects all start with a pointer to a kind. */
TRP_INLINE TrpWorld *trp_world_of_(const void *context) {
    return context ? (*(const TrpKind *const *)context)->world : NULL;
}

TRP_INLINE TrpRegistry *trp_registry_of_(const void *context) {
    return context ? (*(const TrpKind *const *)context)->registry : NULL;
}

TRP_INLINE const TrpFunctionTable *trp_table_(const TrpKind *kind, const void *key) {
    return &kind->tables[(uint32_t)((uintptr_t)key * kind->table_multiplier >> 40) &
                         kind->table_mask];
}

TRP_INLINE uint64_t trp_key_bit_(const void *key) {
    return (uint64_t)1 << ((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 58);
}

/* The bit nearly always gives the answer, and a mispredicted branch on it is found out sooner. */
TRP_INLINE bool trp_has_table_(const TrpKind *kind, const void *key) {
    return (kind->table_bits & trp_key_bit_(key)) && trp_table_(kind, key)->key == key;
}

/* A depth below zero stands for an interface. */
TRP_INLINE bool trp_fits_(const TrpKind *kind, const TrpInfo *target, int depth) {
    return depth < 0 ? trp_has_table_(kind, target) : kind->ancestors[depth] == target;
}

TRP_INLINE bool trp_is_a_(const TrpObject *object, const TrpInfo *target, int depth) {
    return object && trp_fits_(object->kind_, target, depth);
}

TRP_INLINE TrpObject *trp_cast_(TrpObject *object, const TrpInfo *target, int depth) {
    return trp_is_a_(object, target, depth) ? object : NULL;
}

TRP_INLINE TrpObject *trp_cast_exact_(TrpObject *object, const TrpInfo *target, int depth) {
    return trp_cast_(object, target, depth) && object->kind_->levels == (uint32_t)depth + 1 ? object
                                                                                            : NULL;
}

TRP_INLINE const TrpClass *trp_class_of_(const TrpObject *object) {
    return object ? object->kind_->cls : NULL;
}

TRP_INLINE const TrpClass *trp_class_cast_(const TrpClass *cls, const TrpInfo *target, int depth) {
    return cls && trp_fits_((const TrpKind *)(const void *)cls, target, depth) ? cls : NULL;
}

TRP_INLINE TrpHandle trp_handle_(const TrpObject *object) {
    return object && object->kind_->cls ? object->handle_ : 0;
}

TRP_INLINE TrpHandle trp_narrow_(TrpHandle handle, const TrpKind *kind, const TrpInfo *target,
                                 int depth) {
    if (trp_fits_(kind, target, depth)) {
        return handle;
    }
    return depth < 0 && kind->cls ? handle | TRP_UNFIT_ : 0;
}

TRP_INLINE TrpHandle trp_as_(const TrpObject *object, const TrpInfo *target, int depth) {
    return object ? trp_narrow_(object->handle_, object->kind_, target, depth) : 0;
}

TRP_INLINE TrpHandle trp_ref_cast_(const TrpWorld *world, TrpHandle handle, const TrpInfo *target,
                                   int depth) {
    const TrpWorldHead *head = (const TrpWorldHead *)(const void *)world;
    if (!head) {
        return 0;
    }
    uint32_t number = (uint32_t)(handle >> TRP_CLASS_SHIFT_) - head->class_offset;
    return number < head->kinds.count
               ? trp_narrow_(handle & ~TRP_UNFIT_, head->kinds.items[number], target, depth)
               : 0;
}

TRP_INLINE TrpObject *trp_locate_(const uintptr_t *origins, const size_t *strides, uint32_t place) {
    size_t page = place >> TRP_SLOT_BITS_;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): an origin lies outside the page's memory */
    return (TrpObject *)(origins[page] + place * strides[page]);
}

/* The tables are read before any branch, so that a loop reads them only once. */
TRP_INLINE TrpObject *trp_resolve_(const TrpWorld *world, TrpHandle handle) {
    static const TrpWorldHead no_world = TRP_ZERO_;
    uintptr_t stand_in = (uintptr_t)&no_world & (0 - (uintptr_t)!world);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a choice between pointers becomes a branch */
    const TrpWorldHead *head = (const TrpWorldHead *)((uintptr_t)world | stand_in);
    const uintptr_t *origins = head->page_origins.items;
    const size_t *strides = head->page_strides.items;
    const uint32_t *ends = head->page_ends.items;
    uint32_t place = (uint32_t)handle, page = place >> TRP_SLOT_BITS_;
    if (page >= head->page_ends.count || place >= ends[page]) {
        return NULL;
    }
    TrpObject *object = trp_locate_(origins, strides, place);
    return object->handle_ == handle ? object : NULL;
}

/* The kind of the parent of the C class `info`, among an object's ancestors. */
TRP_API const TrpKind *trp_kind_above_(const TrpKind *kind, const TrpInfo *info);

TRP_INLINE bool trp_dispatch_(TrpObject *self, const TrpInfo *above, const void *key, int slot,
                              void *block) {
    if (!self) {
        return false;
    }
    const TrpKind *kind = above ? trp_kind_above_(self->kind_, above) : self->kind_;
    const TrpFunctionTable *table = trp_table_(kind, key);
    if (table->key != key || !table->slots[slot].call) {
        return false;
    }
    const TrpCallable *callable = &table->slots[slot];
    /* Only a graph's callable has data, and a graph refuses a default object, which has no world.
     */
    bool runs = !callable->data || self->kind_->world;
    callable->call(self, block, callable);
    return runs;
}

/* A struct with a member for each function, one byte longer than it has parameters. */
#ifdef __cplusplus
#define TRP_FUNCTION_NAMES_(T)
#else
#define TRP_FUNCTION_NAMES_(T) \
    typedef struct { \
        TRP_SIGNATURES_(TRP_FUNCTION_NAME_FIELD_, T, ~) char none_; \
    } T##_functions_;
#endif
#define TRP_FUNCTION_NAME_FIELD_(unused, R, ...) \
    char TRP_FIRST_OF_(__VA_ARGS__)[1 + TRP_COUNT_REST_(__VA_ARGS__)];
#define TRP_CHECK_CALL_(T, function, ...) \
    TRP_ADVISE_(sizeof((T##_functions_ *)0)->function <= 1 + TRP_COUNT_REST_(__VA_ARGS__), \
                "give " #function " all its arguments, after the object")

#define TRP_SLOT_(T, R, ...) TRP_NAMED_(T, _slot_, __VA_ARGS__),
/* clang-format off */
#define TRP_CALLER_(T, R, ...) \
    TRP_REF_PARAMETERS_(TRP_NAMED_(T, _Refs_, __VA_ARGS__), __VA_ARGS__) \
    typedef struct { \
        bool ran; \
        TRP_IF_VOID_(R, , R value;) \
    } TRP_NAMED_(T, _Result, __VA_ARGS__); \
    TRP_INLINE TRP_NAMED_(T, _Result, __VA_ARGS__) TRP_NAMED_(T, _call_, __VA_ARGS__)( \
        TrpObject *self_, const TrpInfo *above_ \
        TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__), int end_) { \
        TRP_BLOCK_(R, __VA_ARGS__) block_ = TRP_ZERO_; \
        TRP_PARAMETERS_(TRP_AS_ASSIGNMENT_, block_, __VA_ARGS__) \
        TRP_NAMED_(T, _Result, __VA_ARGS__) outcome_; \
        (void)end_; \
        outcome_.ran = trp_dispatch_(self_, above_, &trp_info_##T, \
                                     TRP_NAMED_(T, _slot_, __VA_ARGS__), &block_); \
        TRP_IF_VOID_(R, , outcome_.value = block_.result_[0];) \
        return outcome_; \
    }
/* clang-format on */

TRP_END_C

#endif
