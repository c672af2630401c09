/* Reading a function's signature, written as (result type, name, (type, parameter)...), and saying
 * what is wrong with one. Nothing here is for a game to use. */
#ifndef TROUPE_SIGNATURES_H
#define TROUPE_SIGNATURES_H

#include <troupe/macros.h>

TRP_QUIET_MACROS_

/* clang-format off */

/* The variable arguments below are a function's name and then its parameters. */
#define TRP_NAMED_(prefix, suffix, ...) TRP_NAMED_NOW_(prefix, suffix, __VA_ARGS__, ~)
#define TRP_NAMED_NOW_(prefix, suffix, name, ...) prefix##_##name##suffix
#define TRP_TYPED_NAME_(type, ...) type TRP_FIRST_(__VA_ARGS__, ~)
#define TRP_BARE_NAME_(type, ...) TRP_FIRST_(__VA_ARGS__, ~)
#define TRP_AS_FIELD_(unused, x) TRP_TYPED_NAME_ x;
#define TRP_AS_PARAMETER_(unused, x) , TRP_TYPED_NAME_ x
#define TRP_AS_ASSIGNMENT_(block, x) block.TRP_BARE_NAME_ x = TRP_BARE_NAME_ x;
#define TRP_AS_ARGUMENT_(block, x) , block->TRP_BARE_NAME_ x
#define TRP_BLOCK_(R, ...) \
    struct { \
        TRP_PARAMETERS_(TRP_AS_FIELD_, ~, __VA_ARGS__) \
        TRP_IF_VOID_(R, char, R) result_[1]; \
    }

/* ---- Mistakes that the preprocessor can see ----
 *
 * A signature that has one is replaced by a single error, since C would make pages of it. Each rule
 * adds `("what to write"),` to a list if it is broken. */

/* The first such message, in its parentheses, or else `~`. */
#define TRP_MISTAKE_IN_(...) TRP_FIRST_OF_(TRP_MISTAKES_IN_(__VA_ARGS__) ~)
#define TRP_MISTAKES_IN_(...) \
    TRP_IF_TUPLE_(TRP_FIRST_OF_(__VA_ARGS__), TRP_NO_HEAD_, \
        TRP_IF_TUPLE_(TRP_PROBE_(__VA_ARGS__, (), ~), TRP_NO_HEAD_, \
            TRP_IF_(TRP_AT_MOST_TWELVE_(__VA_ARGS__), TRP_PART_MISTAKES_, TRP_TOO_MANY_)))(__VA_ARGS__)
#define TRP_NO_HEAD_(...) ("write a result type and a name before the parameters, as in void, heal"),
#define TRP_TOO_MANY_(...) ("give at most 10 parameters, each as (type, name)"),
#define TRP_NO_COMMA_(...) ("put a comma between one pair of parentheses and the next"),
#define TRP_NO_PAIR_(...) \
    ("write each parameter as (type, name), as in (float, amount); if there are none, write nothing"),
#define TRP_MANY_WORDS_(Type) (TRP_ONE_WORD_ADVICE_(Type)),
#define TRP_ONE_WORD_ADVICE_(Type) \
    #Type " is not a one-word type: write TrpString for text, a reference such as TrpActorRef for " \
    "an object, or a name such as uint32_t"

#define TRP_PART_MISTAKES_(R, ...) \
    TRP_TYPE_MISTAKES_(R) TRP_PARAMETERS_(TRP_PARAMETER_MISTAKES_, ~, __VA_ARGS__)
#define TRP_PARAMETER_MISTAKES_(unused, x) \
    TRP_IF_TUPLE_(x, TRP_IF_TUPLE_(TRP_NOTHING_ x, TRP_NO_COMMA_, TRP_PAIR_MISTAKES_), TRP_NO_PAIR_)(x)
#define TRP_PAIR_MISTAKES_(x) \
    TRP_IF_TUPLE_(TRP_PROBE_(TRP_UNWRAP_ x, (), ~), TRP_NO_PAIR_, TRP_TYPE_MISTAKES_OF_)(TRP_FIRST_OF_ x)
#define TRP_TYPE_MISTAKES_OF_(Type) TRP_TYPE_MISTAKES_(Type)
/* A keyword splits the type in two, and then nothing may be left of it before the `()`. */
#define TRP_TYPE_MISTAKES_(Type) \
    TRP_IF_TUPLE_(TRP_PROBE_(TRP_KEYWORD_##Type (), (), ~), TRP_NOTHING_, TRP_MANY_WORDS_)(Type)
#define TRP_KEYWORD_char ~,
#define TRP_KEYWORD_const ~,
#define TRP_KEYWORD_enum ~,
#define TRP_KEYWORD_long ~,
#define TRP_KEYWORD_short ~,
#define TRP_KEYWORD_signed ~,
#define TRP_KEYWORD_struct ~,
#define TRP_KEYWORD_unsigned ~,
#define TRP_KEYWORD_void ~,

#define TRP_AT_MOST_TWELVE_(...) \
    TRP_THIRTEENTH_IS_MARK_(__VA_ARGS__, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, \
        TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, \
        TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, TRP_TUPLE_MARK_, ~)
#define TRP_THIRTEENTH_IS_MARK_(a, b, c, d, e, f, g, h, i, j, k, l, x, ...) TRP_PROBE_(x (), 0, ~)

/* `where` is the name that the error starts with. */
#define TRP_REPORT_(where, mistake) TRP_ASSERT_(0, TRP_TEXT_(where) ": " TRP_UNWRAP_ mistake);

/* ---- Mistakes that only the compiler can see ---- */

/* Whatever declares a value type's TrpInfo also declares `struct trp_reflected_T`. */
#define TRP_REFLECTED_(Type) struct trp_reflected_##Type
#define TRP_REFLECTED_ADVICE_(Type) \
    #Type " is not a reflected type. For a class write " #Type "Ref. For a struct or an enum, put " \
    "its TRP_DEFINE_STRUCT or TRP_DEFINE_ENUM above, or TRP_TYPE(" #Type ") if that is elsewhere"
#define TRP_CHECK_TYPE_(Type) \
    (TRP_ADVISE_(!TRP_HAS_STAR_(Type), TRP_ONE_WORD_ADVICE_(Type)) + \
     TRP_ADVISE_(TRP_IS_DECLARED_(trp_reflected_##Type), TRP_REFLECTED_ADVICE_(Type)))

/* For TRP_VALUE. The type was left out if there is one argument where it and the value belong, or if
 * they start as a cast or a compound literal does. */
#define TRP_CHOOSE_VALUE_(T, value, ...) \
    TRP_IF_(TRP_PROBE_(TRP_CALL_THIRD_ value, 0, ~), TRP_UNTYPED_VALUE_, \
            TRP_IF_TUPLE_(T, TRP_UNTYPED_VALUE_, TRP_TYPED_VALUE_))
/* The mark lies where a game's own value has nothing, since that may end in a macro's name. */
#define TRP_NO_VALUE_ (~, ~, TRP_TUPLE_MARK_)
#define TRP_CALL_THIRD_(...) TRP_CALL_THIRD_NOW_(__VA_ARGS__, ~, ~, ~)
#define TRP_CALL_THIRD_NOW_(first, second, third, ...) third()
#define TRP_UNTYPED_VALUE_(name, ...) \
    ((void)TRP_CHECK_(0, "give a name, a type and a value, as in (name, float, 40)"), \
     TRP_LITERAL_(TrpValue, name, NULL, NULL))
#define TRP_TYPED_VALUE_(name, T, ...) \
    TRP_LITERAL_(TrpValue, name, ((void)TRP_CHECK_TYPE_(T), &trp_info_##T), \
                 TRP_TEMPORARY_(T, __VA_ARGS__))
#define TRP_CHECK_READ_ORDER_(object) \
    TRP_ADVISE_(_Generic((object), char *: 0, const char *: 0, default: 1), \
                "the type comes first: write trp_read(float, object, name)")

#define TRP_ASSERT_NO_STAR_(Type) TRP_ASSERT_(!TRP_HAS_STAR_(Type), TRP_ONE_WORD_ADVICE_(Type));
#define TRP_ASSERT_REFLECTED_(Type) \
    TRP_ASSERT_(TRP_IS_DECLARED_(trp_reflected_##Type), TRP_REFLECTED_ADVICE_(Type));
/* F(Type) for each type in a signature but void. */
#define TRP_EACH_TYPE_(F, R, ...) \
    TRP_IF_VOID_(R, TRP_NOTHING_, F)(R) TRP_PARAMETERS_(TRP_ON_TYPE_, F, __VA_ARGS__)
#define TRP_ON_TYPE_(F, x) TRP_ON_TYPE_NOW_(F, TRP_FIRST_ x)
#define TRP_ON_TYPE_NOW_(F, Type) F(Type)

/* ---- The list T##_FUNCTIONS ---- */

/* F(context..., result, name, parameters...) for each well-written function that Owner lists. An
 * undefined list is a bare name, and is passed over. */
#define TRP_SIGNATURES_(F, Owner, ...) TRP_SIGNATURE_LIST_((F, __VA_ARGS__), Owner##_FUNCTIONS)
#define TRP_SIGNATURE_LIST_(call, ...) TRP_FUNCTIONS_(TRP_SIGNATURE_, call, ~, __VA_ARGS__)
#define TRP_SIGNATURE_(call, x) \
    TRP_IF_TUPLE_(TRP_MISTAKE_IN_ITEM_(x), TRP_NOTHING_, TRP_SIGNATURE_SPREAD_)( \
        TRP_UNWRAP_ call, TRP_UNWRAP_ x)
#define TRP_SIGNATURE_SPREAD_(...) TRP_SIGNATURE_CALL_(__VA_ARGS__)
#define TRP_SIGNATURE_CALL_(F, ...) F(__VA_ARGS__)

#define TRP_MISTAKE_IN_ITEM_(x) \
    TRP_IF_TUPLE_(x, TRP_IF_TUPLE_(TRP_NOTHING_ x, TRP_ITEMS_TOUCH_, TRP_MISTAKE_IN_TUPLE_), \
                  TRP_ITEM_IS_BARE_)(x)
#define TRP_MISTAKE_IN_TUPLE_(x) TRP_MISTAKE_IN_ x
#define TRP_ITEMS_TOUCH_(x) TRP_FIRST_OF_(TRP_NO_COMMA_(x))
#define TRP_ITEM_IS_BARE_(x) ("put each function in parentheses, as in (void, use, (float, force))")

/* Reports the mistakes in the list, unless all of it is one bare name. */
#define TRP_ASSERT_SIGNATURES_(Owner) TRP_ASSERT_LIST_(Owner, Owner##_FUNCTIONS)
#define TRP_ASSERT_LIST_(Owner, ...) \
    TRP_IF_TUPLE_(TRP_FIRST_OF_(__VA_ARGS__), TRP_ASSERT_ITEMS_, \
        TRP_IF_TUPLE_(TRP_PROBE_(__VA_ARGS__, (), ~), TRP_NOTHING_, TRP_ASSERT_FIRST_ITEM_))( \
            Owner, __VA_ARGS__)
#define TRP_ASSERT_ITEMS_(Owner, ...) TRP_FUNCTIONS_(TRP_ASSERT_ITEM_, Owner, ~, __VA_ARGS__)
#define TRP_ASSERT_FIRST_ITEM_(Owner, first, ...) TRP_ASSERT_ITEM_(Owner, first)
#define TRP_ASSERT_ITEM_(Owner, x) TRP_ASSERT_ITEM_NOW_(Owner, TRP_MISTAKE_IN_ITEM_(x))
#define TRP_ASSERT_ITEM_NOW_(Owner, mistake) \
    TRP_IF_TUPLE_(mistake, TRP_REPORT_, TRP_NOTHING_)(Owner, mistake)

/* clang-format on */

#endif
