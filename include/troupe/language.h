/* What C, C++ and their compilers spell differently, so that the other headers are written once.
 * Nothing here is for a game to use. */
#ifndef TROUPE_LANGUAGE_H
#define TROUPE_LANGUAGE_H

/* clang-format off */

#if defined(_MSC_VER) && !defined(__clang__)
#if !defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL
#error "Troupe needs the standard preprocessor: compile C with /std:c11, and C++ with /Zc:preprocessor"
#elif !defined(__cplusplus) && _MSC_VER < 1939
#error "Troupe needs __typeof__, which came in Visual Studio 2022 version 17.9"
#endif
#endif

/* Stands in each header, after its includes. Under every error, gcc lists the macros that led to
 * it, unless they are a system header's. */
#if defined(__GNUC__) && !defined(__clang__)
#define TRP_QUIET_MACROS_ _Pragma("GCC system_header")
#else
#define TRP_QUIET_MACROS_
#endif
TRP_QUIET_MACROS_

/* A parent's traits, read so that a misspelt parent is one error and not dozens. gcc reports an
 * unknown name only once. clang reports it each time, but not the uses of what was declared with it. */
#if defined(__clang__)
#define TRP_INHERIT_(T, Parent) extern TRP_TYPE_OF_(Parent##_traits_) T##_inherited_;
#define TRP_INHERITED_(T, Parent) T##_inherited_
#else
#define TRP_INHERIT_(T, Parent)
#define TRP_INHERITED_(T, Parent) Parent##_traits_
#endif

#ifndef __cplusplus

/* C11 with only __typeof__ and __COUNTER__ added, as MSVC has it. The same programs compile, but
 * mistakes get no advice. The tests turn this on with other compilers too. */
#if !defined(__GNUC__) && !defined(__clang__)
#define TRP_STANDARD_C_ 1
#endif

#define TRP_EXTERN_ extern
#define TRP_ANONYMOUS_
#define TRP_ASSERT_(condition, message) _Static_assert(condition, message)

/* TRP_CHECK_ is a compile-time check inside an expression, whose value is 0. TRP_ADVISE_ is one
 * that only puts into words what would not compile anyway. */
#if defined(TRP_STANDARD_C_)
/* MSVC documents no _Static_assert inside a struct, and warns about a struct inside sizeof. */
#define TRP_CHECK_(condition, message) (0 * sizeof(char[(condition) ? 1 : -1]))
#define TRP_ADVISE_(condition, message) 0
#define TRP_ADVISE_IN_UNION_(condition, message)
#define TRP_ASSERT_IN_UNION_(condition, message) char checked_[(condition) ? 1 : -1]
#else
#if defined(__clang__)
/* Inside a struct, clang wants a compound literal to be constant even where it is never evaluated,
 * so the condition reaches the struct through a parameter's type. gcc warns about that form. */
#define TRP_CHECK_(condition, message) \
    (0 * sizeof(void (*)(char (*holds_)[1 + !!(condition)], char (*)[sizeof(struct { \
        _Static_assert(sizeof *holds_ == 2, message); char checked; })])))
#else
#define TRP_CHECK_(condition, message) \
    (0 * sizeof(struct { _Static_assert(condition, message); char checked; }))
#endif
#define TRP_ADVISE_ TRP_CHECK_
#define TRP_ADVISE_IN_UNION_(condition, message) _Static_assert(condition, message);
#define TRP_ASSERT_IN_UNION_ TRP_ASSERT_
#endif

/* Whether `struct tag` has been declared. If not, each parameter list makes a type of its own. */
#define TRP_SAME_TAG_(tag) _Generic((void (*)(struct tag *))0, void (*)(struct tag *): 1, default: 0)
#if defined(TRP_STANDARD_C_)
#define TRP_IS_DECLARED_(tag) 1
#elif defined(__clang__)
#define TRP_IS_DECLARED_(tag) \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wvisibility\"") \
    TRP_SAME_TAG_(tag) _Pragma("clang diagnostic pop")
#else
#define TRP_IS_DECLARED_ TRP_SAME_TAG_
#endif
/* Only around a `*` does it matter on which side `const` stands. */
#define TRP_HAS_STAR_(Type) _Generic((const Type *)0, Type const *: 0, default: 1)
#define TRP_TYPE_OF_(value) __typeof__(value)
#define TRP_HAS_TYPE_(value, Type) _Generic(&(value), Type *: 1, default: 0)
#define TRP_ZERO_ {0}
#define TRP_LITERAL_(T, ...) ((T){__VA_ARGS__})
/* A pointer to one value, and an array of values. In C++ they last only for the statement. */
#define TRP_TEMPORARY_(T, ...) ((T[1]){__VA_ARGS__})
#define TRP_ZEROED_TEMPORARY_(T) ((T[1]){0})
#define TRP_LIST_(T, ...) ((const T[]){__VA_ARGS__})

/* Each class has a function type whose i-th parameter encodes its ancestor at level i, and a
 * pattern with arrays of unknown size, which match any, below its own level. */
#define TRP_ANCESTOR_(i, T, Parent) \
    T##_at##i##_ = i == T##_depth_ ? (int)T##_id_ : (int)sizeof *TRP_INHERITED_(T, Parent).at##i,
#define TRP_NO_ANCESTOR_(i, T) T##_at##i##_ = 1,
#define TRP_ANCESTOR_TRAIT_(i, T) char (*at##i)[T##_at##i##_];
#define TRP_ANCESTOR_TRAITS_(T) TRP_LEVELS_(TRP_ANCESTOR_TRAIT_, T)
#define TRP_ANY_LEVEL_(i, unused) , char (*)[]
#define TRP_LINEAGE_LEVEL_(i, T) , char (*)[T##_at##i##_]
#define TRP_PATTERN_LEVEL_(i, T) \
    , __typeof__(_Generic((char (*)[T##_at##i##_])0, \
                          char (*)[1]: (char (*)[])0, default: (char (*)[T##_at##i##_])0))
#define TRP_LINEAGE_TYPES_(T) \
    typedef void T##_Lineage_(int TRP_LEVELS_(TRP_LINEAGE_LEVEL_, T)); \
    typedef void T##_Pattern_(int TRP_LEVELS_(TRP_PATTERN_LEVEL_, T))
#define TRP_ROOT_LINEAGE_(T) enum { TRP_LEVELS_(TRP_NO_ANCESTOR_, T) }; TRP_LINEAGE_TYPES_(T)
#define TRP_LINEAGE_(T, Parent) \
    enum { TRP_LEVELS_(TRP_ANCESTOR_, T, Parent) }; TRP_LINEAGE_TYPES_(T)

#define TRP_DESCENDS_(T, lineage) _Generic(lineage, T##_Pattern_ *: 1, default: 0)

#else

extern "C++" {
#include <stddef.h>
#include <type_traits>

template <bool Holds> struct TrpCheck_ {
    static_assert(Holds, "the class or type given to this Troupe call does not fit");
};
template <class T> T *trp_temporary_(T &&value) { return &value; }
template <class T> const T *trp_temporary_(const T &value) { return &value; }
template <class T, size_t Count> const T (&trp_list_(const T (&items)[Count]))[Count] {
    return items;
}
}

#define TRP_EXTERN_ extern "C"
#if defined(__GNUC__)
#define TRP_ANONYMOUS_ __extension__
#else
#define TRP_ANONYMOUS_
#endif
#define TRP_ASSERT_(condition, message) static_assert(condition, message)
#define TRP_ASSERT_IN_UNION_ TRP_ASSERT_
#define TRP_CHECK_(condition, message) (0 * sizeof(TrpCheck_<(condition)>))
#define TRP_ADVISE_(condition, message) 0
#define TRP_ADVISE_IN_UNION_(condition, message)
#define TRP_IS_DECLARED_(tag) true
#define TRP_HAS_STAR_(Type) (!std::is_same_v<const Type *, Type const *>)
#define TRP_TYPE_OF_(value) std::remove_reference_t<decltype(value)>
#define TRP_HAS_TYPE_(value, Type) std::is_same_v<decltype(&(value)), Type *>
#define TRP_ZERO_ {}
#define TRP_LITERAL_(T, ...) (T{__VA_ARGS__})
#define TRP_TEMPORARY_(T, ...) (trp_temporary_<T>(__VA_ARGS__))
#define TRP_ZEROED_TEMPORARY_(T) (trp_temporary_<T>(T{}))
#define TRP_LIST_(T, ...) (trp_list_<T>({__VA_ARGS__}))

#define TRP_ANCESTOR_TRAITS_(T)
#define TRP_ROOT_LINEAGE_(T) typedef struct T##_Lineage_ { char unused; } T##_Pattern_
#define TRP_LINEAGE_(T, Parent) typedef struct T##_Lineage_ : Parent##_Lineage_ {} T##_Pattern_
#define TRP_DESCENDS_(T, lineage) std::is_convertible_v<decltype(lineage), T##_Lineage_ *>

#endif
/* clang-format on */

#endif
