/* Preprocessor plumbing behind the class macros. Nothing here is for a game to use. */
#ifndef TROUPE_MACROS_H
#define TROUPE_MACROS_H

#include <troupe/language.h>

TRP_QUIET_MACROS_

#define TRP_JOIN_(a, b) TRP_JOIN_NOW_(a, b)
#define TRP_JOIN_NOW_(a, b) a##b
#define TRP_UNWRAP_(...) __VA_ARGS__
#define TRP_NOTHING_(...)
#define TRP_FIRST_(first, ...) first
#define TRP_SECOND_(first, second, ...) second
#define TRP_FIRST_OF_(...) TRP_FIRST_(__VA_ARGS__, ~)
#define TRP_TEXT_(...) TRP_TEXT_NOW_(__VA_ARGS__)
#define TRP_TEXT_NOW_(...) #__VA_ARGS__
#define TRP_REST_(first, ...) __VA_ARGS__
#define TRP_PROBE_(...) TRP_SECOND_(__VA_ARGS__)

/* Each expands to `yes` or `no`. */
#define TRP_IF_(flag, yes, no) TRP_JOIN_(TRP_IF_, flag)(yes, no)
#define TRP_IF_0(yes, no) no
#define TRP_IF_1(yes, no) yes
#define TRP_TUPLE_MARK_(...) ~, 1,
#define TRP_IF_TUPLE_(x, yes, no) TRP_IF_(TRP_PROBE_(TRP_TUPLE_MARK_ x, 0, ~), yes, no)
#define TRP_VOID_MARK_void ~, 1
#define TRP_IF_VOID_(type, yes, no) TRP_IF_(TRP_PROBE_(TRP_VOID_MARK_##type, 0, ~), yes, no)

/* By default, a function of the wrong signature in a table would only be a warning. */
/* clang-format off */
#if defined(__clang__)
#define TRP_STRICT_BEGIN_ \
    _Pragma("clang diagnostic push") \
    _Pragma("clang diagnostic error \"-Wincompatible-pointer-types\"") \
    _Pragma("clang diagnostic ignored \"-Winitializer-overrides\"")
#define TRP_STRICT_END_ _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define TRP_STRICT_BEGIN_ \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"") \
    _Pragma("GCC diagnostic ignored \"-Woverride-init\"")
#define TRP_STRICT_END_ _Pragma("GCC diagnostic pop")
#elif defined(_MSC_VER)
#define TRP_STRICT_BEGIN_ __pragma(warning(push)) __pragma(warning(error : 4028 4113 4133))
#define TRP_STRICT_END_ __pragma(warning(pop))
#else
#define TRP_STRICT_BEGIN_
#define TRP_STRICT_END_
#endif

/* F(i, ...) for each level of C classes below Object. */
#define TRP_LEVELS_(F, ...) \
    F(1, __VA_ARGS__) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) \
    F(5, __VA_ARGS__) F(6, __VA_ARGS__) F(7, __VA_ARGS__) F(8, __VA_ARGS__) \
    F(9, __VA_ARGS__) F(10, __VA_ARGS__) F(11, __VA_ARGS__) F(12, __VA_ARGS__) \
    F(13, __VA_ARGS__) F(14, __VA_ARGS__) F(15, __VA_ARGS__) F(16, __VA_ARGS__) \
    F(17, __VA_ARGS__) F(18, __VA_ARGS__) F(19, __VA_ARGS__)

#define TRP_COUNT_REST_(...) TRP_PICK_(__VA_ARGS__, \
    48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, \
    25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define TRP_PICK_( \
    a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, \
    a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, \
    a33, a34, a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, count, ...) count

/* F(c, x) for each argument x after the first. A macro cannot expand inside itself, so each of
 * the three lists that nest has a loop of its own. */

/* Up to 48 entries in a class's table. */
#define TRP_ENTRIES_(F, c, ...) \
    TRP_JOIN_(TRP_ENTRIES_, TRP_COUNT_REST_(__VA_ARGS__))(F, c, __VA_ARGS__, ~)
#define TRP_ENTRIES_0(F, c, ...)
#define TRP_ENTRIES_1(F, c, done, x, ...) F(c, x) TRP_ENTRIES_0(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_2(F, c, done, x, ...) F(c, x) TRP_ENTRIES_1(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_3(F, c, done, x, ...) F(c, x) TRP_ENTRIES_2(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_4(F, c, done, x, ...) F(c, x) TRP_ENTRIES_3(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_5(F, c, done, x, ...) F(c, x) TRP_ENTRIES_4(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_6(F, c, done, x, ...) F(c, x) TRP_ENTRIES_5(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_7(F, c, done, x, ...) F(c, x) TRP_ENTRIES_6(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_8(F, c, done, x, ...) F(c, x) TRP_ENTRIES_7(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_9(F, c, done, x, ...) F(c, x) TRP_ENTRIES_8(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_10(F, c, done, x, ...) F(c, x) TRP_ENTRIES_9(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_11(F, c, done, x, ...) F(c, x) TRP_ENTRIES_10(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_12(F, c, done, x, ...) F(c, x) TRP_ENTRIES_11(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_13(F, c, done, x, ...) F(c, x) TRP_ENTRIES_12(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_14(F, c, done, x, ...) F(c, x) TRP_ENTRIES_13(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_15(F, c, done, x, ...) F(c, x) TRP_ENTRIES_14(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_16(F, c, done, x, ...) F(c, x) TRP_ENTRIES_15(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_17(F, c, done, x, ...) F(c, x) TRP_ENTRIES_16(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_18(F, c, done, x, ...) F(c, x) TRP_ENTRIES_17(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_19(F, c, done, x, ...) F(c, x) TRP_ENTRIES_18(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_20(F, c, done, x, ...) F(c, x) TRP_ENTRIES_19(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_21(F, c, done, x, ...) F(c, x) TRP_ENTRIES_20(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_22(F, c, done, x, ...) F(c, x) TRP_ENTRIES_21(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_23(F, c, done, x, ...) F(c, x) TRP_ENTRIES_22(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_24(F, c, done, x, ...) F(c, x) TRP_ENTRIES_23(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_25(F, c, done, x, ...) F(c, x) TRP_ENTRIES_24(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_26(F, c, done, x, ...) F(c, x) TRP_ENTRIES_25(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_27(F, c, done, x, ...) F(c, x) TRP_ENTRIES_26(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_28(F, c, done, x, ...) F(c, x) TRP_ENTRIES_27(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_29(F, c, done, x, ...) F(c, x) TRP_ENTRIES_28(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_30(F, c, done, x, ...) F(c, x) TRP_ENTRIES_29(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_31(F, c, done, x, ...) F(c, x) TRP_ENTRIES_30(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_32(F, c, done, x, ...) F(c, x) TRP_ENTRIES_31(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_33(F, c, done, x, ...) F(c, x) TRP_ENTRIES_32(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_34(F, c, done, x, ...) F(c, x) TRP_ENTRIES_33(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_35(F, c, done, x, ...) F(c, x) TRP_ENTRIES_34(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_36(F, c, done, x, ...) F(c, x) TRP_ENTRIES_35(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_37(F, c, done, x, ...) F(c, x) TRP_ENTRIES_36(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_38(F, c, done, x, ...) F(c, x) TRP_ENTRIES_37(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_39(F, c, done, x, ...) F(c, x) TRP_ENTRIES_38(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_40(F, c, done, x, ...) F(c, x) TRP_ENTRIES_39(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_41(F, c, done, x, ...) F(c, x) TRP_ENTRIES_40(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_42(F, c, done, x, ...) F(c, x) TRP_ENTRIES_41(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_43(F, c, done, x, ...) F(c, x) TRP_ENTRIES_42(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_44(F, c, done, x, ...) F(c, x) TRP_ENTRIES_43(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_45(F, c, done, x, ...) F(c, x) TRP_ENTRIES_44(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_46(F, c, done, x, ...) F(c, x) TRP_ENTRIES_45(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_47(F, c, done, x, ...) F(c, x) TRP_ENTRIES_46(F, c, x, __VA_ARGS__)
#define TRP_ENTRIES_48(F, c, done, x, ...) F(c, x) TRP_ENTRIES_47(F, c, x, __VA_ARGS__)

/* Up to 32 overridable functions in a class or an interface. */
#define TRP_FUNCTIONS_(F, c, ...) \
    TRP_JOIN_(TRP_FUNCTIONS_, TRP_COUNT_REST_(__VA_ARGS__))(F, c, __VA_ARGS__, ~)
#define TRP_FUNCTIONS_0(F, c, ...)
#define TRP_FUNCTIONS_1(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_0(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_2(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_1(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_3(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_2(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_4(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_3(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_5(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_4(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_6(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_5(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_7(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_6(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_8(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_7(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_9(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_8(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_10(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_9(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_11(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_10(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_12(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_11(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_13(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_12(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_14(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_13(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_15(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_14(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_16(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_15(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_17(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_16(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_18(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_17(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_19(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_18(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_20(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_19(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_21(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_20(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_22(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_21(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_23(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_22(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_24(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_23(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_25(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_24(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_26(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_25(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_27(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_26(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_28(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_27(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_29(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_28(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_30(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_29(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_31(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_30(F, c, x, __VA_ARGS__)
#define TRP_FUNCTIONS_32(F, c, done, x, ...) F(c, x) TRP_FUNCTIONS_31(F, c, x, __VA_ARGS__)

/* Up to 10 parameters in a function. */
#define TRP_PARAMETERS_(F, c, ...) \
    TRP_JOIN_(TRP_PARAMETERS_, TRP_COUNT_REST_(__VA_ARGS__))(F, c, __VA_ARGS__, ~)
#define TRP_PARAMETERS_0(F, c, ...)
#define TRP_PARAMETERS_1(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_0(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_2(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_1(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_3(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_2(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_4(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_3(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_5(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_4(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_6(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_5(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_7(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_6(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_8(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_7(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_9(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_8(F, c, x, __VA_ARGS__)
#define TRP_PARAMETERS_10(F, c, done, x, ...) F(c, x) TRP_PARAMETERS_9(F, c, x, __VA_ARGS__)

/* clang-format on */

#endif
