/* How a call checks and converts what it is given: an object, a reference or a context. Nothing
 * here is for a game to use.
 *
 * Each language defines these, where `x` is a value that TRP_WITH_ has named:
 *
 *     TRP_CHECK_OBJECT_(x)    fails to compile unless x is a pointer to an object, or a reference
 *     TRP_CHECK_FOLLOW_(x)    the same, and a reference must have a world to be followed in
 *     TRP_POINTS_TO_(T, x)    whether the compiler knows x's object to be a T
 *     TRP_FOLLOW_(x)          a pointer to x's object
 *     TRP_HANDLE_OF_(x)       its handle, for which a reference needs no world
 *     TRP_LIKE_(T, x)         the type `T *`, or `const T *` if x's object is const */
#ifndef TROUPE_ARGUMENTS_H
#define TROUPE_ARGUMENTS_H

#include <troupe/base.h>
#include <troupe/macros.h>

TRP_QUIET_MACROS_

/* Tells a reference from a class reference: the size of what its `form_` points to. */
enum { TRP_REF_FORM_ = 1, TRP_CLASS_FORM_ = 2 };

/* clang-format off */

/* F(value, ...). Where the compiler can, the value is written once and F is given a name for it, so
 * that a mistake in it is reported once and nested calls stay small. F cannot use these itself. */
#define TRP_WITH_(F, value, ...) TRP_WITH_NAME_(trp_given_, F, value, __VA_ARGS__)
#define TRP_WITH_REF_(F, value, ...) TRP_WITH_NAME_(trp_given_ref_, F, value, __VA_ARGS__)

#if defined(__cplusplus) || defined(TRP_STANDARD_C_)
#define TRP_WITH_NAME_(name, F, value, ...) F((value), __VA_ARGS__)
#elif defined(__clang__)
#define TRP_WITH_NAME_(name, ...) TRP_LET_(TRP_JOIN_(name, __COUNTER__), __VA_ARGS__)
#else
#define TRP_WITH_NAME_ TRP_LET_
#endif
#define TRP_LET_(name, F, value, ...) \
    ((__extension__({ __auto_type name = (value); F(name, __VA_ARGS__); })))

/* clang's analyzer trusts a caller who does not check a function's result for NULL, but not once the
 * result has left a statement expression. So it is not shown where the pointer came from. */
#if defined(__clang_analyzer__)
void *trp_opaque_(const void *pointer);
#define TRP_OPAQUE_ trp_opaque_
#else
#define TRP_OPAQUE_
#endif

#ifndef __cplusplus

/* Every branch of a _Generic must compile, so these stand in for what a value is not. They pass for
 * any class. */
typedef void TrpAnyLineage_(int TRP_LEVELS_(TRP_ANY_LEVEL_, ~));
typedef struct TrpAnyObject_ { TrpAnyLineage_ *is_a_troupe_object_; } TrpAnyObject_;
typedef union TrpAnyRef_ {
    uint64_t handle;
    const struct TrpClass *cls;
    void *type_;
    TrpAnyLineage_ *lineage_, *pattern_;
    char (*form_)[TRP_REF_FORM_];
} TrpAnyRef_;
extern TrpAnyObject_ *const trp_any_;
extern const TrpAnyRef_ trp_any_ref_;
/* When a value has a mistake in it, gcc drops its name and finds one of these, with no more errors. */
extern void *const trp_given_;
extern const TrpAnyRef_ trp_given_ref_;

/* A reference is followed in the world of the `self` where the call is written. Calls that are
 * given pointers must compile where there is none, so there is always this one, which is never
 * defined. It is a function since no compiler warns when a parameter hides one. */
typedef struct TrpNoSelfInThisFunction *TrpNoSelf_(void);
#ifndef TRP_EXPLICIT_CONTEXT
TrpNoSelf_ self;
#define TRP_AMBIENT_ self
#else
#define TRP_AMBIENT_ (TrpNoSelf_ *)0
#endif

#if defined(TRP_STANDARD_C_)
#define TRP_CHOOSE_(flag, yes, no) _Generic((char (*)[1 + (flag)])0, char (*)[2]: yes, default: no)
/* Standard C cannot ask whether a value is a pointer. So a reference starts with two numbers here,
 * and three zeros fill two references, where they would fill three pointers. */
#define TRP_REF_HALVES_ uint32_t halves_[2];
#define TRP_IS_UNION_(x) (sizeof(TRP_TYPE_OF_(x)[]){0, 0, 0} == 16)
#define TRP_IS_POINTER_(x) !TRP_IS_UNION_(x)
#define TRP_IS_REF_ TRP_IS_UNION_
#else
#define TRP_CHOOSE_ __builtin_choose_expr
#define TRP_REF_HALVES_
/* 13 and 5 are the compilers' numbers for a union and a pointer. */
#define TRP_IS_UNION_(x) (__builtin_classify_type(x) == 13)
#define TRP_IS_POINTER_(x) (__builtin_classify_type(x) == 5)
#define TRP_IS_REF_(x) (TRP_IS_UNION_(x) && sizeof *TRP_REF_IN_(x).form_ == TRP_REF_FORM_)
#endif
#define TRP_REF_IN_(x) TRP_CHOOSE_(TRP_IS_UNION_(x), x, trp_any_ref_)
#define TRP_POINTER_IN_(x) TRP_CHOOSE_(TRP_IS_POINTER_(x), x, (void *)0)
#define TRP_IS_WORLD_(x) _Generic(x, TrpWorld *: 1, const TrpWorld *: 1, default: 0)
#define TRP_EXISTS_(x) _Generic(x, TrpNoSelf_ *: 0, default: 1)

/* A void pointer, as NULL is, passes for anything, as it does elsewhere in C. */
#define TRP_AS_OBJECT_(pointer) _Generic(pointer, void *: trp_any_, default: pointer)
#define TRP_LINEAGE_OF_(x) \
    TRP_CHOOSE_(TRP_IS_UNION_(x), TRP_REF_IN_(x).lineage_, \
                TRP_AS_OBJECT_(TRP_POINTER_IN_(x))->is_a_troupe_object_)
#define TRP_POINTS_TO_(T, x) TRP_DESCENDS_(T, TRP_LINEAGE_OF_(x))
#define TRP_FITS_REF_(ref, x) \
    _Generic(TRP_LINEAGE_OF_(x), TRP_TYPE_OF_(*(ref).pattern_) *: 1, default: 0)
#define TRP_LIKE_(T, x) \
    TRP_TYPE_OF_(_Generic(1 ? TRP_POINTER_IN_(x) : (void *)1, \
                          const void *: (const T *)0, default: (T *)0))
#define TRP_POINTER_TYPE_(x) TRP_TYPE_OF_(TRP_CHOOSE_(TRP_IS_UNION_(x), TRP_REF_IN_(x).type_, x))

/* Only registries, worlds and objects lead to a world. A void pointer could be anything. */
#define TRP_CHECK_KIND_(pointer) \
    sizeof _Generic(pointer, TrpWorld *: trp_any_, const TrpWorld *: trp_any_, \
                    TrpRegistry *: trp_any_, const TrpRegistry *: trp_any_, \
                    TrpNoSelf_ *: trp_any_, default: pointer)->is_a_troupe_object_
#define TRP_CHECK_EXISTS_(x) \
    TRP_CHECK_(TRP_EXISTS_(x), "there is no self here: give the call a world or an object")
#define TRP_CHECK_CONTEXT_(x) \
    (TRP_CHECK_EXISTS_(x) + \
     TRP_ADVISE_(TRP_IS_POINTER_(x), "the context is a world, or a pointer to an object in one") + \
     TRP_CHECK_KIND_(x))
#define TRP_CHECK_OBJECT_(x) \
    (TRP_ADVISE_(TRP_EXISTS_(x), "there is no self here") + \
     TRP_ADVISE_(TRP_IS_REF_(x) || (TRP_IS_POINTER_(x) && !TRP_IS_WORLD_(x)), \
                 "this call takes an object: give it a pointer to one, or a reference"))
#define TRP_CONTEXT_FOR_(x) TRP_CHOOSE_(TRP_IS_UNION_(x), TRP_AMBIENT_, trp_any_)
#define TRP_CHECK_AMBIENT_(x) \
    (TRP_CHECK_(TRP_EXISTS_(TRP_CONTEXT_FOR_(x)), \
                "a reference needs a world, and there is no self here: " \
                "write trp_get(world, reference)") + \
     TRP_CHECK_KIND_(TRP_CONTEXT_FOR_(x)))
#define TRP_CHECK_FOLLOW_(x) (TRP_CHECK_OBJECT_(x) + TRP_CHECK_AMBIENT_(x))
#define TRP_CHECK_OWNER_(x) \
    (TRP_ADVISE_(TRP_IS_REF_(x) || TRP_IS_POINTER_(x), "this call takes an object or a world") + \
     TRP_CHECK_AMBIENT_(x) + \
     sizeof TRP_LINEAGE_OF_(TRP_CHOOSE_(TRP_IS_WORLD_(x), trp_any_, x)))
#define TRP_CHECK_REF_(x) \
    TRP_CHECK_(TRP_IS_REF_(x), "this call takes a reference; a pointer can be used as it is")
#define TRP_CHECK_TEXT_(x, message) \
    TRP_CHECK_(_Generic(x, char *: 1, const char *: 1, void *: 1, default: 0), message)

#define TRP_FOLLOW_(x) \
    TRP_CHOOSE_(TRP_IS_UNION_(x), \
                trp_resolve_(trp_world_of_(TRP_OPAQUE_((const void *)TRP_CONTEXT_FOR_(x))), \
                             TRP_REF_IN_(x).handle), \
                TRP_POINTER_IN_(x))
#define TRP_HANDLE_OF_(x) \
    TRP_CHOOSE_(TRP_IS_UNION_(x), TRP_REF_IN_(x).handle, \
                trp_handle_((const TrpObject *)TRP_POINTER_IN_(x)))
#define TRP_REF_LITERAL_(Ref, value) ((Ref){.handle = value})

/* ---- The arguments of an overridable function or an event ---- */

/* A struct whose members tell which of the parameters are references, and of what type. Each
 * reference type declares its trp_is_ref_ with a size of 2. Any other's is left without a size. */
#define TRP_REF_PARAMETERS_(name, ...) \
    TRP_PARAMETERS_(TRP_AS_REF_MARK_, ~, __VA_ARGS__) \
    typedef struct { \
        TRP_TEN_MEMBERS_(TRP_PARAMETERS_(TRP_AS_REF_TYPE_, ~, __VA_ARGS__) TrpAnyRef_, TrpAnyRef_, \
                         TrpAnyRef_, TrpAnyRef_, TrpAnyRef_, TrpAnyRef_, TrpAnyRef_, TrpAnyRef_, \
                         TrpAnyRef_, TrpAnyRef_, ~) \
    } name;
#define TRP_AS_REF_MARK_(unused, x) TRP_REF_MARK_ x
#define TRP_REF_MARK_(Type, ...) extern char trp_is_ref_##Type[];
#define TRP_AS_REF_TYPE_(unused, x) TRP_REF_TYPE_ x,
#define TRP_REF_TYPE_(Type, ...) \
    TRP_TYPE_OF_(_Generic(&trp_is_ref_##Type, char (*)[1]: trp_any_ref_, default: *(Type *)0))
#define TRP_TEN_MEMBERS_(...) TRP_TEN_MEMBERS_NOW_(__VA_ARGS__)
#define TRP_TEN_MEMBERS_NOW_(A, B, C, D, E, F, G, H, I, J, ...) \
    A at0; B at1; C at2; D at3; E at4; F at5; G at6; H at7; I at8; J at9;

#define TRP_ARGUMENT_(Refs, at, x) TRP_ARGUMENT_FOR_(((Refs *)0)->at, x)
#define TRP_ARGUMENT_FOR_(parameter, x) \
    _Generic(parameter, TrpAnyRef_: x, \
             default: TRP_REF_LIKE_(parameter, _Generic(parameter, TrpAnyRef_: (void *)0, default: x)))

/* Converts each argument in turn. The commas of a compound literal split it among a macro's
 * arguments, so conversion stops at one that may be such a piece: one that starts as `(Type) more`
 * does. The `(0) + 0` that ends every list stops it in the same way. */
#define TRP_ARGUMENTS_(Refs, ...) TRP_ARGUMENTS_0(Refs, __VA_ARGS__)
#define TRP_NEXT_(Convert, x, ...) \
    TRP_IF_TUPLE_(x, TRP_IF_TUPLE_(TRP_NOTHING_ x (), Convert, \
                                   TRP_IF_TUPLE_(TRP_FIRST_OF_ x, Convert, TRP_REST_)), Convert)
#define TRP_ARGUMENTS_0(R, ...) TRP_NEXT_(TRP_CONVERT_0, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_0(R, x, ...) TRP_ARGUMENT_(R, at0, x), TRP_ARGUMENTS_1(R, __VA_ARGS__)
#define TRP_ARGUMENTS_1(R, ...) TRP_NEXT_(TRP_CONVERT_1, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_1(R, x, ...) TRP_ARGUMENT_(R, at1, x), TRP_ARGUMENTS_2(R, __VA_ARGS__)
#define TRP_ARGUMENTS_2(R, ...) TRP_NEXT_(TRP_CONVERT_2, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_2(R, x, ...) TRP_ARGUMENT_(R, at2, x), TRP_ARGUMENTS_3(R, __VA_ARGS__)
#define TRP_ARGUMENTS_3(R, ...) TRP_NEXT_(TRP_CONVERT_3, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_3(R, x, ...) TRP_ARGUMENT_(R, at3, x), TRP_ARGUMENTS_4(R, __VA_ARGS__)
#define TRP_ARGUMENTS_4(R, ...) TRP_NEXT_(TRP_CONVERT_4, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_4(R, x, ...) TRP_ARGUMENT_(R, at4, x), TRP_ARGUMENTS_5(R, __VA_ARGS__)
#define TRP_ARGUMENTS_5(R, ...) TRP_NEXT_(TRP_CONVERT_5, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_5(R, x, ...) TRP_ARGUMENT_(R, at5, x), TRP_ARGUMENTS_6(R, __VA_ARGS__)
#define TRP_ARGUMENTS_6(R, ...) TRP_NEXT_(TRP_CONVERT_6, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_6(R, x, ...) TRP_ARGUMENT_(R, at6, x), TRP_ARGUMENTS_7(R, __VA_ARGS__)
#define TRP_ARGUMENTS_7(R, ...) TRP_NEXT_(TRP_CONVERT_7, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_7(R, x, ...) TRP_ARGUMENT_(R, at7, x), TRP_ARGUMENTS_8(R, __VA_ARGS__)
#define TRP_ARGUMENTS_8(R, ...) TRP_NEXT_(TRP_CONVERT_8, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_8(R, x, ...) TRP_ARGUMENT_(R, at8, x), TRP_ARGUMENTS_9(R, __VA_ARGS__)
#define TRP_ARGUMENTS_9(R, ...) TRP_NEXT_(TRP_CONVERT_9, __VA_ARGS__, ~)(R, __VA_ARGS__)
#define TRP_CONVERT_9(R, x, ...) TRP_ARGUMENT_(R, at9, x), TRP_ARGUMENTS_10(R, __VA_ARGS__)
#define TRP_ARGUMENTS_10(R, ...) __VA_ARGS__

#else

extern "C++" {
struct TrpObject;
struct TrpWorld;
struct TrpRegistry;

template <class Given> struct TrpCheckPointer_ {
    static_assert(!std::is_union_v<std::decay_t<Given>>,
                  "in C++ this call takes a pointer: write trp_get(context, reference)");
};
template <class Object> uint64_t trp_handle_of_(Object *object) {
    return trp_handle_((std::conditional_t<true, const TrpObject, Object> *)object); /* in object.h */
}
template <class Ref> decltype(Ref::handle) trp_handle_of_(Ref ref) { return ref.handle; }
inline uint64_t trp_handle_of_(decltype(nullptr)) { return 0; }
template <class Object> Object *trp_follow_(Object *object) { return object; }
template <class Ref> decltype(Ref::type_) trp_follow_(Ref);
inline void *trp_follow_(decltype(nullptr)) { return nullptr; }

/* These are never called. */
template <class Lineage, class Object> decltype(Object::is_a_troupe_object_) trp_lineage_(Object *);
template <class Lineage, class Ref> decltype(Ref::handle, Ref::lineage_) trp_lineage_(Ref);
template <class Lineage> Lineage trp_lineage_(decltype(nullptr));
template <class T, class Object>
std::conditional_t<std::is_const_v<Object>, const T, T> *trp_like_(Object *);
template <class T> T *trp_like_(void *);
char trp_context_(const TrpWorld *);
char trp_context_(const TrpRegistry *);
char trp_context_(void *);
template <class Object> decltype(Object::is_a_troupe_object_) trp_context_(Object *);
}

#define TRP_IS_WORLD_(x) (std::is_convertible_v<decltype(x), const TrpWorld *>)
#define TRP_REF_HALVES_
#define TRP_REF_IN_(x) x
#define TRP_POINTS_TO_(T, x) TRP_DESCENDS_(T, trp_lineage_<T##_Lineage_ *>(x))
#define TRP_FITS_REF_(ref, x) \
    std::is_convertible_v<decltype(trp_lineage_<decltype((ref).lineage_)>(x)), decltype((ref).lineage_)>
#define TRP_LIKE_(T, x) decltype(trp_like_<T>(trp_follow_(x)))
#define TRP_POINTER_TYPE_(x) decltype(trp_follow_(x))
#define TRP_CHECK_OBJECT_(x) 0
#define TRP_CHECK_REF_(x) 0
#define TRP_CHECK_TEXT_(x, message) 0
#define TRP_CHECK_FOLLOW_(x) sizeof(TrpCheckPointer_<decltype(x)>)
#define TRP_CHECK_OWNER_(x) (TRP_CHECK_FOLLOW_(x) + sizeof(trp_context_(trp_follow_(x))))
#define TRP_CHECK_CONTEXT_(x) sizeof(trp_context_(x))
#define TRP_FOLLOW_(x) trp_follow_(x)
#define TRP_HANDLE_OF_(x) trp_handle_of_(x)
#define TRP_REF_LITERAL_(Ref, value) (Ref{value})
#define TRP_REF_PARAMETERS_(name, ...)
#define TRP_ARGUMENTS_(Refs, ...) __VA_ARGS__

#endif

#define TRP_CHECK_ADDRESS_(pointer, what) \
    TRP_ADVISE_(!TRP_IS_UNION_(pointer), "give the address of the " what ": put & before it")
/* Each of these is its argument, once that has been checked. */
#define TRP_ADDRESS_(pointer, what) ((void)TRP_CHECK_ADDRESS_(pointer, what), (pointer))
#define TRP_FUNCTION_NAME_(name) \
    ((void)TRP_CHECK_TEXT_((name), "list the function with TRP_FUNCTION, and give its name in quotes"), \
     (name))

/* The object or reference x, as a reference of the same type as `ref`. */
#define TRP_REF_LIKE_(ref, x) TRP_REF_LITERAL_(TRP_TYPE_OF_(ref), TRP_WITH_(TRP_FITTED_HANDLE_, x, ref))
#define TRP_FITTED_HANDLE_(x, ref) \
    ((void)TRP_CHECK_OBJECT_(x), \
     (void)TRP_CHECK_(TRP_FITS_REF_(ref, x), "the reference cannot hold an object of this class; " \
                      "to check at run time, write trp_as(Class, object)"), \
     TRP_HANDLE_OF_(x))

/* clang-format on */

#endif
