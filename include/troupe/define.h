/* The tables that describe classes, structs and enums. Each stands once, in a C file:
 *
 *     TRP_DEFINE(Enemy,
 *         .defaults = enemy_defaults,
 *         .tick = enemy_tick,
 *         TRP_PROPERTIES(TRP_PROPERTY(Enemy, health, .min = 0, .was = "hp"),
 *                        TRP_PROPERTY_OF(Enemy, damage_type, DamageTypeClass)),
 *         TRP_FUNCTION(enemy_heal, void, heal, (float, amount)),
 *         TRP_IMPLEMENTS(Highlightable, .highlight = enemy_highlight));
 *
 * Entries come in any order, and zero means the default. */
#ifndef TROUPE_DEFINE_H
#define TROUPE_DEFINE_H

#include <troupe/reflect.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

struct TrpActor;
struct TrpCanvas;
struct TrpHit;
struct TrpInput;
typedef struct TrpOldValues TrpOldValues;

typedef enum TrpEndReason {
    TRP_END_DESTROYED,
    TRP_END_SCENE_UNLOADED,
    TRP_END_WORLD_DESTROYED,
    TRP_END_RELOADED /* a reload took it out of its file, or gave it another class */
} TrpEndReason;

/* Groups tick in this order. A class that names none takes its parent's, or else the middle one. */
typedef enum TrpTickGroup { TRP_TICK_EARLY = 1, TRP_TICK_MIDDLE, TRP_TICK_LATE } TrpTickGroup;

/* The settings in a class's table. Subclasses inherit all but the first three, and
 * `tick_parallel` only until they add a tick. */
#define TRP_CLASS_SETTINGS \
    const char *was;    /* former names, with spaces between them */ \
    bool abstract;      /* cannot be spawned */ \
    uint32_t version;   /* raise it when `migrate` has more to do */ \
    bool sealed;        /* prefabs cannot extend it */ \
    bool attached_in_c; /* prefabs and scenes cannot attach it */ \
    bool one_per_actor; /* of this class and its subclasses */ \
    bool transient;     /* its objects are in no save and no hash: see trp_set_transient */ \
    bool replicated;    /* a server sends its objects to clients: see docs/network.md */ \
    bool tick_parallel; /* this table's tick keeps the rules in docs/threads.md */ \
    TrpTickGroup tick_group; \
    float tick_interval; /* seconds between ticks; dt is then a multiple of it */

/* The hooks in a class's table. Those of base classes always run too: first when an object starts
 * or ticks, and last when it ends. */
#define TRP_CLASS_HOOKS(T) \
    void (*defaults)(T * self); /* once, on a copy of the parent's default object */ \
    /* When a save from an earlier `version` loads, before on_register. See save.h. */ \
    void (*migrate)(T * self, TrpOldValues * old); \
    void (*on_register)(T * self); \
    void (*begin_play)(T * self); \
    void (*tick)(T * self, float dt); \
    /* In place of tick: objects that lie `stride` bytes apart. See trp_run_at. */ \
    void (*tick_run)(T * first, size_t count, size_t stride, float dt); \
    void (*end_play)(T * self, TrpEndReason reason); \
    void (*on_unregister)(T * self); \
    void (*on_restore)(T * self);                          /* after a snapshot is restored */ \
    void (*draw)(const T *self, struct TrpCanvas *canvas); /* for the editor: see canvas.h */ \
    void (*begin_overlap)(T * self, struct TrpActor * other); \
    void (*end_overlap)(T * self, struct TrpActor * other); \
    void (*hit)(T * self, const struct TrpHit *hit); /* a move was blocked: see collision.h */ \
    void (*tag_changed)(T * self, TrpTag tag, bool present); /* see actor_tags.h */ \
    void (*input)(T * self, const struct TrpInput *input);   /* see input.h */

/* The options that may follow a property's field. A class's may also have an `.on_change`. */
#define TRP_PROPERTY_OPTIONS \
    const char *name; /* if not the field's */ \
    const char *was;  /* former names, with spaces between them */ \
    const char *tooltip; \
    double min, max; /* clamp each number of a vector or an array too, and refuse NaN */ \
    const char *min_name, *max_name; /* other properties as its bounds, for an attribute */ \
    double precision;                /* the step in which its floats are sent; 0 is exact */ \
    TrpReplicated replicated;        /* true, or TRP_TO_OWNER */ \
    bool transient;                  /* never saved, and reset in clones */ \
    bool read_only;                  /* graphs and the editor cannot assign it */

#define trp_run_at(first, stride, index) \
    ((__typeof__(first))(void *)((char *)(first) + (index) * (stride)))

/* Defines a class or an interface: TRP_DEFINE(T, entries...). */
#ifdef __cplusplus
#define TRP_DEFINE(...) static_assert(false, "put TRP_DEFINE in a .c file; its hooks may be in C++")
#else
#define TRP_DEFINE(...) TRP_DEFINE_(TRP_FIRST_(__VA_ARGS__, ~), __VA_ARGS__)
#endif

/* ---- Entries of TRP_DEFINE ---- */

#define TRP_PROPERTIES(...) (PROPERTIES, __VA_ARGS__)
/* TRP_PROPERTY(T, field, options...): a number, bool, string, vector, tag, tags or TrpActorRef. */
#define TRP_PROPERTY(...) \
    TRP_IF_TUPLE_(TRP_PROBE_(__VA_ARGS__, (), ~), TRP_NO_FIELD_, TRP_PROPERTY_)(__VA_ARGS__, )
/* TRP_PROPERTY_OF(T, field, Type, options...): any reflected type, by its one-word name. */
#define TRP_PROPERTY_OF(T, ...) TRP_IF_TYPED_(TRP_PROPERTY_OF_, __VA_ARGS__)(T, __VA_ARGS__, )
/* The same for a `TRP_ARRAY(Type) field`, and for a `Type field[n]`. */
#define TRP_ARRAY_OF(T, ...) TRP_IF_TYPED_(TRP_ARRAY_OF_, __VA_ARGS__)(T, __VA_ARGS__, )
#define TRP_FIXED_ARRAY_OF(T, ...) TRP_IF_TYPED_(TRP_FIXED_ARRAY_OF_, __VA_ARGS__)(T, __VA_ARGS__, )

/* TRP_FUNCTION(c_function, result type, name, (parameter type, name)...) reflects a function whose
 * first parameter is `T *self`. A pure one changes nothing, and takes `const T *self`. A static
 * one takes `TrpWorld *world` in its place. Any parameter, here or in an interface or an event, may
 * list former names: (float, amount, "hp points"). */
#define TRP_FUNCTION(...) TRP_FUNCTION_ENTRY_(FUNCTION, TRP_SELF_, 0, __VA_ARGS__)
#define TRP_PURE_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(FUNCTION, TRP_CONST_SELF_, TRP_IS_PURE_, __VA_ARGS__)
#define TRP_STATIC_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(FUNCTION, TRP_NO_SELF_, TRP_IS_STATIC_, __VA_ARGS__)
#define TRP_STATIC_PURE_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(FUNCTION, TRP_NO_SELF_, TRP_IS_PURE_ | TRP_IS_STATIC_, __VA_ARGS__)
/* TRP_FUNCTION_WAS(name, "old older") gives former names to a function that this class or interface
 * declares, overridable or not. */
#define TRP_FUNCTION_WAS(name, was) (FUNCTION_WAS, #name, was)
/* TRP_RUNS_ON(name, TRP_ON_SERVER) says where such a function runs in a game with a network. Add
 * `.unreliable = true` if a call may be lost. A direct call of the C function always runs here. */
#define TRP_RUNS_ON(name, ...) (RUNS_ON, #name, __VA_ARGS__)

/* TRP_IMPLEMENTS(Interface, .function = c_function, ...). Each takes `T *self` first. In an
 * interface's own table it gives default functions, or names a further interface to extend. */
#define TRP_IMPLEMENTS(...) (IMPLEMENTS, __VA_ARGS__, )
/* The same for the overridable functions of this class or a base class. */
#define TRP_OVERRIDES(...) (IMPLEMENTS, __VA_ARGS__, )

/* TRP_COMPONENT(field, Class, options...) gives every actor of this class a component, and keeps a
 * reference to it in `Class##Ref field`. The options are `.id`, if not the field's name, and
 * `.defaults`, a `void (Class *)` that sets it up. */
#define TRP_COMPONENT(field, ...) (COMPONENT, field, __VA_ARGS__, )
/* A component of this class may be attached only to an actor of that one. */
#define TRP_OWNER(Class) (OWNER, Class)
/* This class and its subclasses tick after that class and its subclasses. */
#define TRP_TICK_AFTER(Class) (TICK_AFTER, Class)
/* Registers another class or type along with this one. */
#define TRP_NEEDS(T) (NEEDS, T)
/* Declares native tags, given as `TrpNativeTag *`, along with this class. */
#define TRP_TAGS(...) (TAGS, __VA_ARGS__)

/* ---- Your own value types ---- */

/* In a header, after the typedef of T: lets other files use the type in their tables. */
#define TRP_TYPE(T) TRP_DECLARE_TYPE_(TRP_VISIBLE_, T)
/* The same for a type that a DLL defines: see TRP_EXPORTED_CLASS. */
#define TRP_EXPORTED_TYPE(api, T) TRP_DECLARE_TYPE_(api, T)

/* TRP_DEFINE_STRUCT(T, TRP_PROPERTY(T, field), ...) */
#define TRP_DEFINE_STRUCT(T, ...) TRP_DEFINE_HOOKED_STRUCT(T, NULL, __VA_ARGS__)

/* For a struct that stands for one value, as an attribute does. Keep it in static memory. Any
 * member may be left out. */
typedef struct TrpStructHooks {
    const char *name; /* a second name for the type in files, which gives way to a game's own */
    /* The members that are meant when a file, a graph, trp_set or trp_read names a whole value. */
    const char *written, *read;
    bool has_named_bounds;     /* a property's min and max may be names; the hooks apply them */
    void (*fill)(void *value); /* works out the other members, after a file has set one */
    /* For each class's property of this type, before the class's own hook of that name. */
    void (*on_register)(TrpObject *object, const TrpProperty *property);
    void (*on_change)(TrpObject *object, const TrpProperty *property);
} TrpStructHooks;

/* TRP_DEFINE_HOOKED_STRUCT(T, &hooks, TRP_PROPERTY(T, field), ...) */
#define TRP_DEFINE_HOOKED_STRUCT(T, hooks, ...) \
    TRP_STRICT_BEGIN_ \
    static void T##_describe_(TrpDeclaring *declaring_) { \
        const TrpPropertyInfo members_[] = {TRP_STRUCT_MEMBERS_(__VA_ARGS__)}; \
        trp_declare_struct_(declaring_, members_, TRP_COUNT(members_), hooks); \
    } \
    TRP_STRICT_END_ \
    TRP_VALUE_INFO_(T, TRP_TYPE_STRUCT, T##_describe_)

/* TRP_DEFINE_ENUM(T, TRP_MEMBER(ELEMENT_FIRE, "Fire", .was = "Flame"), ...) */
#define TRP_DEFINE_ENUM(T, ...) \
    static void T##_describe_(TrpDeclaring *declaring_) { \
        static const TrpEnumMember members_[] = {__VA_ARGS__}; \
        trp_declare_enum_(declaring_, members_, TRP_COUNT(members_)); \
    } \
    TRP_VALUE_INFO_(T, TRP_TYPE_ENUM, T##_describe_)
#define TRP_MEMBER(constant, ...) \
    { .value = constant, .name = __VA_ARGS__ }

/* Makes a struct of two to four floats, such as raylib's Vector3, the same as a vec2 to vec4. */
#define TRP_DEFINE_VECTOR(T) \
    _Static_assert(sizeof(T) == 8 || sizeof(T) == 12 || sizeof(T) == 16, \
                   #T " is not two, three or four floats"); \
    TRP_VALUE_INFO_(T, TRP_TYPE_VECTOR, NULL)

/* Reflects `typedef TRP_ARRAY(Item) T`, for a parameter or an array of arrays. */
#define TRP_DEFINE_ARRAY(T, Item) \
    static void T##_describe_(TrpDeclaring *declaring_) { \
        (void)TRP_CHECK_TYPE_(Item); \
        (void)TRP_SAME_TYPE_(((T *)0)->items[0], Item, #T "'s item"); \
        trp_declare_item_(declaring_, &trp_info_##Item); \
    } \
    TRP_VALUE_INFO_(T, TRP_TYPE_ARRAY, T##_describe_)

/* ==== What the macros above are made of ====
 *
 * A table becomes a function that describes the type to a registry. Inside a function, the address
 * of data in another DLL is allowed, where in a static initialiser it is not. */

typedef struct TrpDeclaring TrpDeclaring;
typedef void TrpAnyFunction(void);

/* The constant descriptor of a C type. */
struct TrpInfo {
    const char *name;
    TrpTypeKind kind;
    uint32_t size, alignment;
    bool is_interface;
    void (*describe)(TrpDeclaring *declaring);
    const TrpInfo *(*parent)(void);
    const TrpInfo *target; /* of a reference or class reference */
    /* Calls a `void (T *)` by its true type. */
    void (*apply)(TrpAnyFunction *function, TrpObject *self);
};

#define TRP_PROPERTY_FIELDS_ \
    const char *field_; \
    const TrpInfo *type_; \
    uint32_t offset_, fixed_count_; \
    TRP_PROPERTY_OPTIONS \
    bool grows_;

typedef struct TrpPropertyInfo {
    TRP_PROPERTY_FIELDS_
    TrpAnyFunction *on_change;
} TrpPropertyInfo;

typedef struct TrpParameterInfo {
    const char *name;
    const TrpInfo *type;
    const char *was;
} TrpParameterInfo;

typedef struct TrpRunsOnInfo {
    const char *name;
    TrpRunsOn runs_on;
    bool unreliable;
} TrpRunsOnInfo;

typedef struct TrpClassSettings {
    TRP_CLASS_SETTINGS
} TrpClassSettings;

typedef enum TrpHook {
    TRP_HOOK_ON_REGISTER,
    TRP_HOOK_BEGIN_PLAY,
    TRP_HOOK_TICK,     /* its block is a TrpRun */
    TRP_HOOK_END_PLAY, /* a TrpEndReason */
    TRP_HOOK_ON_UNREGISTER,
    TRP_HOOK_ON_RESTORE,
    TRP_HOOK_BEGIN_OVERLAP, /* these two: a `TrpActor *` */
    TRP_HOOK_END_OVERLAP,
    TRP_HOOK_HIT,         /* a TrpHit */
    TRP_HOOK_TAG_CHANGED, /* a TrpTagChange */
    TRP_HOOK_INPUT,       /* a TrpInput */
    TRP_HOOK_DRAW,        /* a TrpCanvas */
    TRP_HOOK_COUNT,
    TRP_HOOK_DEFAULTS,
    TRP_HOOK_MIGRATE, /* its block is a TrpOldValues */
    TRP_HOOK_TICK_RUN
} TrpHook;

typedef struct TrpTagChange {
    TrpTag tag;
    bool present;
} TrpTagChange;

typedef struct TrpRun {
    size_t count, stride;
    float dt;
} TrpRun;

enum { TRP_IS_PURE_ = 1, TRP_IS_STATIC_ = 2, TRP_IS_OVERRIDABLE_ = 4, TRP_IS_LATENT_ = 8 };
enum { TRP_STATE_ACTIVE_ = 1 }; /* alive, and enabled along with all its ancestors */

typedef void TrpThunk(TrpObject *self, void *block, const TrpCallable *callable);

TRP_API void trp_declare_settings_(TrpDeclaring *declaring, const TrpClassSettings *settings);
TRP_API void trp_declare_hook_(TrpDeclaring *declaring, TrpHook hook, TrpThunk *thunk);
/* `properties` is an array of structs laid out as TrpPropertyInfo is. */
TRP_API void trp_declare_properties_(TrpDeclaring *declaring, const void *properties, size_t count);
TRP_API void trp_declare_struct_(TrpDeclaring *declaring, const TrpPropertyInfo *members,
                                 size_t count, const TrpStructHooks *hooks);
/* `signature` is the function's name with its result type, its parameters, and a NULL name. */
TRP_API void trp_declare_function_(TrpDeclaring *declaring, const TrpParameterInfo *signature,
                                   int flags, TrpThunk *thunk);
TRP_API void trp_declare_function_was_(TrpDeclaring *declaring, const char *name, const char *was);
TRP_API void trp_declare_runs_on_(TrpDeclaring *declaring, TrpRunsOnInfo info);
TRP_API void trp_declare_implements_(TrpDeclaring *declaring, const TrpInfo *owner,
                                     TrpThunk *const *slots);
TRP_API void trp_declare_component_(TrpDeclaring *declaring, const TrpPropertyInfo *field,
                                    const char *id, TrpAnyFunction *defaults);
TRP_API void trp_declare_owner_(TrpDeclaring *declaring, const TrpInfo *owner);
TRP_API void trp_declare_tick_after_(TrpDeclaring *declaring, const TrpInfo *earlier);
TRP_API void trp_declare_need_(TrpDeclaring *declaring, const TrpInfo *info);
TRP_API void trp_declare_tags_(TrpDeclaring *declaring, const TrpNativeTag *const *tags);
TRP_API void trp_declare_enum_(TrpDeclaring *declaring, const TrpEnumMember *members, size_t count);
TRP_API void trp_declare_item_(TrpDeclaring *declaring, const TrpInfo *item);

/* The built-in value types: C's name, and the kind. */
/* clang-format off */
#define TRP_BUILT_IN_TYPES_(X) \
    X(_Bool, BOOL) X(short, INT) X(int, INT) X(long, INT) X(unsigned, UINT) X(size_t, UINT) \
    X(int8_t, INT) X(int16_t, INT) X(int32_t, INT) X(int64_t, INT) \
    X(uint8_t, UINT) X(uint16_t, UINT) X(uint32_t, UINT) X(uint64_t, UINT) \
    X(float, FLOAT) X(double, FLOAT) X(TrpString, STRING) X(TrpTag, TAG) X(TrpTags, TAGS) \
    X(TrpVec2, VECTOR) X(TrpVec3, VECTOR) X(TrpVec4, VECTOR) X(TrpQuat, VECTOR)
/* clang-format on */
#define TRP_BUILT_IN_TYPE_(T, kind) TRP_LIBRARY_TYPE(T);
TRP_BUILT_IN_TYPES_(TRP_BUILT_IN_TYPE_)
TRP_LIBRARY_TYPE(char);
#define trp_info_bool trp_info__Bool
#define trp_reflected_bool trp_reflected__Bool
TRP_EXTERN_ TRP_API const TrpInfo trp_info__Bool; /* in C++, _Bool may be a macro for bool */

#define TRP_VALUE_INFO_(T, type_kind, describer) \
    TRP_TYPE(T); \
    const TrpInfo trp_info_##T = {.name = #T, \
                                  .kind = type_kind, \
                                  .size = sizeof(T), \
                                  .alignment = _Alignof(T), \
                                  .describe = describer}

/* clang-format off */

#define TRP_FIELD_(T, field) (((T *)0)->field)
#define TRP_SAME_TYPE_(value, Type, what) \
    TRP_CHECK_(TRP_HAS_TYPE_(value, Type), what " is not a " #Type)

/* An enum passes for an integer, but not for another enum: that tells the two apart. */
#if defined(__GNUC__)
typedef enum { TRP_ANY_INT_ = INT32_MIN } TrpPlainInt_;
typedef enum { TRP_ANY_UNSIGNED_ = INT32_MAX } TrpPlainUnsigned_;
#else
typedef int TrpPlainInt_;
typedef unsigned TrpPlainUnsigned_;
#endif

#define TRP_DEDUCE_(value, known, unknown) _Generic(&(value), \
    bool *: known(_Bool), char *: known(char), \
    signed char *: known(int8_t), unsigned char *: known(uint8_t), \
    short *: known(int16_t), unsigned short *: known(uint16_t), \
    TrpPlainInt_ *: known(int32_t), TrpPlainUnsigned_ *: known(uint32_t), \
    long *: known(long), \
    unsigned long *: sizeof(long) == 8 ? known(uint64_t) : known(uint32_t), \
    long long *: known(int64_t), unsigned long long *: known(uint64_t), \
    float *: known(float), double *: known(double), TrpString *: known(TrpString), \
    TrpVec2 *: known(TrpVec2), TrpVec3 *: known(TrpVec3), TrpVec4 *: known(TrpVec4), \
    TrpQuat *: known(TrpQuat), TrpTag *: known(TrpTag), TrpTags *: known(TrpTags), \
    TrpObjectRef *: known(TrpObjectRef), TrpActorRef *: known(TrpActorRef), \
    default: unknown)
#define TRP_INFO_(Type) &trp_info_##Type
#define TRP_ONE_(Type) sizeof #Type

/* Directly in a class's table, the parenthesis reads as an entry, which says what is wrong. In its
 * proper place it only zeroes `fixed_count_`. */
enum { TRP_STRAY_ };
#define TRP_BEFORE_TRP_STRAY_(T, ...) \
    _Static_assert(0, "put the properties of " #T " inside TRP_PROPERTIES(...)");
#define TRP_INSIDE_TRP_STRAY_ TRP_NOTHING_
#define TRP_PROPERTY_AT_(T, field, check, ...) \
    {.field_ = #field, .offset_ = (uint32_t)(offsetof(T, field) + check), (TRP_STRAY_), \
     .min = -HUGE_VAL, .max = HUGE_VAL, .type_ = __VA_ARGS__}
#define TRP_IF_TYPED_(F, ...) TRP_IF_TUPLE_(TRP_PROBE_(__VA_ARGS__, (), ~), TRP_NO_TYPE_, F)
#define TRP_NO_FIELD_(...) \
    {.offset_ = TRP_CHECK_(0, "name the class and the field, as in TRP_PROPERTY(Enemy, health)")}
#define TRP_NO_TYPE_(...) \
    {.offset_ = TRP_CHECK_(0, "name the class, the field and its type, as in (Enemy, mood, Mood)")}
#define TRP_STRUCT_MEMBERS_(...) \
    TRP_IF_TUPLE_(TRP_FIRST_OF_(__VA_ARGS__), TRP_CLASS_ENTRY_IN_STRUCT_, TRP_UNWRAP_)(__VA_ARGS__)
#define TRP_CLASS_ENTRY_IN_STRUCT_(...) \
    {.offset_ = TRP_CHECK_(0, "a struct lists only its properties, with no TRP_PROPERTIES around them")}
#define TRP_PROPERTY_(T, field, ...) \
    TRP_PROPERTY_AT_(T, field, \
        TRP_CHECK_(TRP_DEDUCE_(TRP_FIELD_(T, field), TRP_ONE_, 0), \
                   "name the type of " #T "." #field " with TRP_PROPERTY_OF, TRP_ARRAY_OF or " \
                   "TRP_FIXED_ARRAY_OF; in place of a pointer, use a reference or a TrpString"), \
        TRP_DEDUCE_(TRP_FIELD_(T, field), TRP_INFO_, NULL), __VA_ARGS__)
#define TRP_PROPERTY_OF_(T, field, Type, ...) \
    TRP_PROPERTY_AT_(T, field, \
        TRP_CHECK_TYPE_(Type) + TRP_SAME_TYPE_(TRP_FIELD_(T, field), Type, #T "." #field), \
        &trp_info_##Type, __VA_ARGS__)
#define TRP_ARRAY_OF_(T, field, Type, ...) \
    TRP_PROPERTY_AT_(T, field, TRP_CHECK_TYPE_(Type) + \
        TRP_ADVISE_(TRP_IS_UNION_(TRP_FIELD_(T, field)), \
                    "declare " #T "." #field " as TRP_ARRAY(" #Type "), or use TRP_FIXED_ARRAY_OF") + \
        TRP_SAME_TYPE_(TRP_FIELD_(T, field).items[0], Type, "an item of " #T "." #field), \
        &trp_info_##Type, .grows_ = true, __VA_ARGS__)
#define TRP_FIXED_ARRAY_OF_(T, field, Type, ...) \
    TRP_PROPERTY_AT_(T, field, TRP_CHECK_TYPE_(Type) + \
        TRP_CHECK_(_Generic(&TRP_FIELD_(T, field), Type (*)[]: 1, default: 0), \
                   #T "." #field " is not a fixed array of " #Type), \
        &trp_info_##Type, .fixed_count_ = sizeof TRP_FIELD_(T, field) / sizeof(Type), __VA_ARGS__)

/* A table is read three times. Plain entries fill a typed struct. An entry (KIND, ...) becomes
 * TRP_BEFORE_KIND(T, ...) at file scope, and TRP_INSIDE_KIND(T, ...) in the describing function. */
#define TRP_PLAIN_ENTRY_(T, x) TRP_IF_TUPLE_(x (), TRP_NOTHING_, TRP_UNWRAP_)(x,)
#define TRP_ENTRY_(stage, x) \
    TRP_IF_TUPLE_(x, TRP_ENTRY_SPREAD_, TRP_NOTHING_)(TRP_UNWRAP_ stage, TRP_UNWRAP_ x)
#define TRP_ENTRY_SPREAD_(...) TRP_ENTRY_CALL_(__VA_ARGS__)
#define TRP_ENTRY_CALL_(prefix, T, kind, ...) prefix##kind(T, __VA_ARGS__)

#define TRP_THUNK_(name) \
    TRP_INLINE void name(TrpObject *self_, void *block_, const TrpCallable *callable_)
#define TRP_THUNK_OF_(T, ...) TRP_JOIN_(T##_thunk_of_, TRP_FIRST_OF_(__VA_ARGS__))
#define TRP_THUNK_START_ (void)self_, (void)block_, (void)callable_
#define TRP_HOOK_THUNK_(T, hook, arguments) \
    TRP_THUNK_(T##_##hook##_hook_) { \
        TRP_THUNK_START_; \
        if (T##_table_.hook) { T##_table_.hook arguments; } \
    }
#define TRP_HOOK_(T, hook, HOOK) \
    if (T##_table_.hook) { trp_declare_hook_(declaring_, TRP_HOOK_##HOOK, T##_##hook##_hook_); }

#define TRP_REFERENCE_INFOS_(T) \
    const TrpInfo trp_info_##T##Ref = { \
        .name = #T "Ref", .kind = TRP_TYPE_REF, .size = sizeof(TrpHandle), \
        .target = &trp_info_##T}; \
    const TrpInfo trp_info_##T##Class = { \
        .name = #T "Class", .kind = TRP_TYPE_CLASS, .size = sizeof(TrpClass *), \
        .target = &trp_info_##T}

#define TRP_DEFINE_(T, ...) TRP_DEFINE_NOW_(T, __VA_ARGS__)
#define TRP_DEFINE_NOW_(T, ...) \
    _Static_assert(TRP_IS_DECLARED_(trp_declared_##T), \
                   #T " is not a class: declare it with TRP_CLASS, or use TRP_DEFINE_STRUCT"); \
    _Static_assert(!TRP_IS_DECLARED_(trp_declared_##T) || TRP_IS_DECLARED_(trp_extends_##T), \
                   "define struct " #T " first, and start it with TRP_EXTENDS(" #T ", its parent);"); \
    typedef struct T T; /* or a misspelt T would be an error in every line below */ \
    TRP_SIGNATURES_(TRP_EACH_TYPE_, T, TRP_ASSERT_REFLECTED_) \
    TRP_STRICT_BEGIN_ \
    TRP_ENTRIES_(TRP_ENTRY_, (TRP_BEFORE_, T), __VA_ARGS__) \
    static const struct { \
        union { struct { TRP_CLASS_SETTINGS }; TrpClassSettings settings_; }; \
        TRP_CLASS_HOOKS(T) \
        char start_; \
    } T##_table_ = {.start_ = 0, TRP_ENTRIES_(TRP_PLAIN_ENTRY_, T, __VA_ARGS__)}; \
    TRP_HOOK_THUNK_(T, defaults, ((T *)self_)) \
    TRP_HOOK_THUNK_(T, migrate, ((T *)self_, (TrpOldValues *)block_)) \
    TRP_HOOK_THUNK_(T, on_register, ((T *)self_)) \
    TRP_HOOK_THUNK_(T, begin_play, ((T *)self_)) \
    TRP_HOOK_THUNK_(T, end_play, ((T *)self_, *(TrpEndReason *)block_)) \
    TRP_HOOK_THUNK_(T, on_unregister, ((T *)self_)) \
    TRP_HOOK_THUNK_(T, on_restore, ((T *)self_)) \
    TRP_HOOK_THUNK_(T, draw, ((const T *)self_, (struct TrpCanvas *)block_)) \
    TRP_HOOK_THUNK_(T, begin_overlap, ((T *)self_, *(struct TrpActor **)block_)) \
    TRP_HOOK_THUNK_(T, end_overlap, ((T *)self_, *(struct TrpActor **)block_)) \
    TRP_HOOK_THUNK_(T, hit, ((T *)self_, (const struct TrpHit *)block_)) \
    TRP_HOOK_THUNK_(T, tag_changed, ((T *)self_, ((TrpTagChange *)block_)->tag, \
                                     ((TrpTagChange *)block_)->present)) \
    TRP_HOOK_THUNK_(T, input, ((T *)self_, (const struct TrpInput *)block_)) \
    TRP_HOOK_THUNK_(T, tick_run, ((T *)self_, ((TrpRun *)block_)->count, \
                                  ((TrpRun *)block_)->stride, ((TrpRun *)block_)->dt)) \
    /* The table is constant, so the compiler can inline the game's tick into this loop. */ \
    TRP_THUNK_(T##_tick_hook_) { \
        TRP_THUNK_START_; \
        const TrpRun run_ = *(TrpRun *)block_; \
        for (size_t i_ = 0; T##_table_.tick && i_ < run_.count; i_++) { \
            TrpObject *object_ = trp_run_at(self_, run_.stride, i_); \
            if (object_->state_ & TRP_STATE_ACTIVE_) { T##_table_.tick((T *)object_, run_.dt); } \
        } \
    } \
    static void T##_apply_(TrpAnyFunction *function_, TrpObject *self_) { \
        ((void (*)(T *))function_)((T *)self_); \
    } \
    static void T##_describe_(TrpDeclaring *declaring_) { \
        trp_declare_settings_(declaring_, &T##_table_.settings_); \
        TRP_HOOK_(T, defaults, DEFAULTS) \
        TRP_HOOK_(T, migrate, MIGRATE) \
        TRP_HOOK_(T, on_register, ON_REGISTER) \
        TRP_HOOK_(T, begin_play, BEGIN_PLAY) \
        TRP_HOOK_(T, tick, TICK) \
        TRP_HOOK_(T, tick_run, TICK_RUN) \
        TRP_HOOK_(T, end_play, END_PLAY) \
        TRP_HOOK_(T, on_unregister, ON_UNREGISTER) \
        TRP_HOOK_(T, on_restore, ON_RESTORE) \
        TRP_HOOK_(T, draw, DRAW) \
        TRP_HOOK_(T, begin_overlap, BEGIN_OVERLAP) \
        TRP_HOOK_(T, end_overlap, END_OVERLAP) \
        TRP_HOOK_(T, hit, HIT) \
        TRP_HOOK_(T, tag_changed, TAG_CHANGED) \
        TRP_HOOK_(T, input, INPUT) \
        TRP_SIGNATURES_(TRP_DECLARE_FUNCTION_, T, TRP_IS_OVERRIDABLE_, NULL) \
        TRP_ENTRIES_(TRP_ENTRY_, (TRP_INSIDE_, T), __VA_ARGS__) \
    } \
    TRP_STRICT_END_ \
    const TrpInfo trp_info_##T = { \
        .name = #T, .kind = TRP_TYPE_OBJECT, .size = sizeof(T), .alignment = _Alignof(T), \
        .is_interface = T##_is_interface_, .describe = T##_describe_, \
        .parent = T##_parent_info_, .apply = T##_apply_}; \
    TRP_REFERENCE_INFOS_(T); \
    _Static_assert(offsetof(T, is_a_troupe_object_) == 0, "TRP_EXTENDS must come first in struct " #T)

#define TRP_BEFORE_PROPERTIES TRP_NOTHING_
#define TRP_INSIDE_PROPERTIES(T, ...) { \
    const struct { TRP_PROPERTY_FIELDS_ void (*on_change)(T *self); } list_[] = {__VA_ARGS__}; \
    trp_declare_properties_(declaring_, list_, TRP_COUNT(list_)); \
}

#define TRP_SELF_(T) T *
#define TRP_CONST_SELF_(T) const T *
#define TRP_NO_SELF_(T) TrpWorld *
#define TRP_POINTER_(R, Self, pointer, ...) \
    R (*pointer)(Self TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__))
/* The body of a thunk: unpacks the block, calls, and stores the result. */
#define TRP_CALL_FROM_BLOCK_(function, self, R, ...) \
    TRP_THUNK_START_; \
    TRP_BLOCK_(R, __VA_ARGS__) *typed_ = block_; \
    (void)typed_; \
    TRP_IF_VOID_(R, , typed_->result_[0] =) \
    (function)(self TRP_PARAMETERS_(TRP_AS_ARGUMENT_, typed_, __VA_ARGS__));
#define TRP_PARAMETER_INFO_(type, ...) TRP_PARAMETER_ROW_(&trp_info_##type, __VA_ARGS__, NULL, ~)
#define TRP_PARAMETER_ROW_(info, name, was, ...) {#name, info, was},
#define TRP_AS_INFO_(unused, x) TRP_PARAMETER_INFO_ x
#define TRP_RESULT_INFO_(R, name, ...) {#name, TRP_IF_VOID_(R, NULL, &trp_info_##R), NULL},
#define TRP_DECLARE_FUNCTION_(flags, thunk, R, ...) \
    trp_declare_function_(declaring_, TRP_LIST_(TrpParameterInfo, \
        TRP_RESULT_INFO_(R, __VA_ARGS__, ~) \
        TRP_PARAMETERS_(TRP_AS_INFO_, ~, __VA_ARGS__) {NULL, NULL, NULL}), flags, thunk);

/* The entry for a function of some kind or, if its signature is written wrongly, for an error. */
#define TRP_FUNCTION_ENTRY_(kind, SELF, flags, ...) \
    TRP_ENTRY_UNLESS_(TRP_MISTAKE_IN_(TRP_REST_(__VA_ARGS__)), TRP_FIRST_OF_(__VA_ARGS__), \
                      (TRP_SIGNED_, kind, SELF, flags, __VA_ARGS__))
#define TRP_ENTRY_UNLESS_(mistake, function, entry) \
    TRP_IF_TUPLE_(mistake, (TRP_MISTAKE_, function, mistake), entry)
#define TRP_BEFORE_TRP_MISTAKE_(T, function, mistake) TRP_REPORT_(function, mistake)
#define TRP_INSIDE_TRP_MISTAKE_ TRP_NOTHING_
#define TRP_BEFORE_TRP_SIGNED_(T, kind, SELF, flags, function, ...) \
    TRP_EACH_TYPE_(TRP_ASSERT_NO_STAR_, __VA_ARGS__) \
    TRP_EACH_TYPE_(TRP_ASSERT_REFLECTED_, __VA_ARGS__) \
    TRP_BEFORE_##kind(T, SELF, flags, function, __VA_ARGS__)
#define TRP_INSIDE_TRP_SIGNED_(T, kind, SELF, flags, function, R, ...) \
    TRP_DECLARE_FUNCTION_(flags, TRP_THUNK_OF_(T, __VA_ARGS__), R, __VA_ARGS__)

#define TRP_WRONG_SIGNATURE_(function, R, ...) \
    "the table says that " #function " is " #R " " #function "(" TRP_TEXT_(__VA_ARGS__) \
    "): change one to match the other"
#define TRP_BEFORE_FUNCTION(T, SELF, flags, function, R, ...) \
    TRP_THUNK_(TRP_THUNK_OF_(T, __VA_ARGS__)) { \
        _Static_assert(_Generic(&function, TRP_POINTER_(R, SELF(T), , __VA_ARGS__): 1, default: 0), \
                       TRP_WRONG_SIGNATURE_(function, R, \
                           SELF(T)TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__))); \
        TRP_CALL_FROM_BLOCK_(function, \
            (SELF(T))((flags) & TRP_IS_STATIC_ ? (void *)self_->kind_->world : (void *)self_), \
            R, __VA_ARGS__) \
    }

#define TRP_BEFORE_FUNCTION_WAS TRP_NOTHING_
#define TRP_INSIDE_FUNCTION_WAS(T, name, was) trp_declare_function_was_(declaring_, name, was);
#define TRP_BEFORE_RUNS_ON TRP_NOTHING_
#define TRP_INSIDE_RUNS_ON(T, function, ...) \
    trp_declare_runs_on_(declaring_, (TrpRunsOnInfo){.name = function, .runs_on = __VA_ARGS__});

#define TRP_SLOT_FIELD_(T, R, ...) TRP_POINTER_(R, T *, TRP_FIRST_(__VA_ARGS__, ~), __VA_ARGS__);
#define TRP_SLOT_THUNK_(T, table, R, ...) \
    TRP_THUNK_(TRP_NAMED_(table, _, __VA_ARGS__)) { \
        if (table.TRP_FIRST_(__VA_ARGS__, ~)) { \
            TRP_CALL_FROM_BLOCK_(table.TRP_FIRST_(__VA_ARGS__, ~), (T *)self_, R, __VA_ARGS__) \
        } \
    }
#define TRP_SLOT_ENTRY_(table, R, ...) \
    table.TRP_FIRST_(__VA_ARGS__, ~) ? TRP_NAMED_(table, _, __VA_ARGS__) : NULL,
#define TRP_BEFORE_IMPLEMENTS(T, Owner, ...) \
    typedef Owner T##_##Owner##_spelling_; /* so that a misspelt name is the first error */ \
    static const struct { TRP_SIGNATURES_(TRP_SLOT_FIELD_, Owner, T) char start_; } \
        T##_##Owner##_slots = {.start_ = 0, __VA_ARGS__}; \
    TRP_SIGNATURES_(TRP_SLOT_THUNK_, Owner, T, T##_##Owner##_slots)
#define TRP_INSIDE_IMPLEMENTS(T, Owner, ...) \
    (void)T##_##Owner##_slots; \
    trp_declare_implements_(declaring_, &trp_info_##Owner, (TrpThunk *const[]){ \
        TRP_SIGNATURES_(TRP_SLOT_ENTRY_, Owner, T##_##Owner##_slots) NULL});

#define TRP_BEFORE_COMPONENT(T, field, Class, ...) \
    TRP_ASSERT_CLASS_(Class) \
    typedef struct Class Class; /* these two keep a misspelt class from making more errors */ \
    typedef union Class##Ref Class##Ref;
#define TRP_INSIDE_COMPONENT(T, field, Class, ...) { \
    const TrpPropertyInfo field_ = TRP_PROPERTY_AT_(T, field, \
        TRP_SAME_TYPE_(TRP_FIELD_(T, field), Class##Ref, #T "." #field), \
        &trp_info_##Class##Ref, .read_only = true); \
    const struct { const char *id; void (*defaults)(Class *component); } options_ = { \
        .id = #field, __VA_ARGS__}; \
    trp_declare_component_(declaring_, &field_, options_.id, (TrpAnyFunction *)options_.defaults); \
}

#define TRP_BEFORE_OWNER TRP_NOTHING_
#define TRP_INSIDE_OWNER(T, Class) trp_declare_owner_(declaring_, &trp_info_##Class);
#define TRP_BEFORE_TICK_AFTER TRP_NOTHING_
#define TRP_INSIDE_TICK_AFTER(T, Class) trp_declare_tick_after_(declaring_, &trp_info_##Class);
#define TRP_BEFORE_NEEDS TRP_NOTHING_
#define TRP_INSIDE_NEEDS(T, Other) trp_declare_need_(declaring_, &trp_info_##Other);
#define TRP_BEFORE_TAGS TRP_NOTHING_
#define TRP_INSIDE_TAGS(T, ...) \
    trp_declare_tags_(declaring_, (const TrpNativeTag *const[]){__VA_ARGS__, NULL});

/* clang-format on */

/* Every table may name actors, so they are declared here. actor.h has the rest. */
TRP_LIBRARY_CLASS(TrpActor, TrpObject);

TRP_END_C

#endif
