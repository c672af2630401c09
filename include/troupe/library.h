/* Functions that need no object: those of a data prefab, and those of a library. docs/libraries.md
 * has examples. */
#ifndef TROUPE_LIBRARY_H
#define TROUPE_LIBRARY_H

#include <troupe/definition.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Running a class's functions without an object ---- */

/* The class's default values, as an object whose functions run in the context's world. Give it to
 * trp_call or trp_invoke. It is read-only and in no scene, and a reference to it is null. The
 * pointer is safe to use until the frame ends. NULL for a null class, and with an error if the
 * class cannot be baked. */
#define trp_defaults_in(context, class_ref) \
    ((const TRP_TYPE_OF_(*(class_ref).type_) *)trp_defaults_in_(trp_world(context), \
                                                                (class_ref).cls))

/* ---- Libraries ---- */

/* Any graph can call the functions of a prefab that extends this, by their names alone. */
TRP_LIBRARY_CLASS(TrpFunctionLibrary, TrpObject);
struct TrpFunctionLibrary {
    TRP_EXTENDS(TrpFunctionLibrary, TrpObject);
};

/* A library in C: TRP_DEFINE_LIBRARY(Name, entries...). Its entries are plain or static functions.
 * Register it with trp_register(Name, registry); in another file, TRP_TYPE(Name) declares it. */
#define TRP_DEFINE_LIBRARY(T, ...) \
    TRP_CLASS(T, TrpFunctionLibrary); \
    struct T { \
        TRP_EXTENDS(T, TrpFunctionLibrary); \
    }; \
    TRP_DEFINE(T, .abstract = true, .sealed = true, __VA_ARGS__)

/* Entries that are written as TRP_FUNCTION is, for a C function that takes neither an object nor a
 * world: TRP_PLAIN_PURE_FUNCTION(ease, float, ease, (float, t)). */
#define TRP_PLAIN_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(PLAIN, TRP_NO_SELF_, TRP_IS_STATIC_, __VA_ARGS__)
#define TRP_PLAIN_PURE_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(PLAIN, TRP_NO_SELF_, TRP_IS_PURE_ | TRP_IS_STATIC_, __VA_ARGS__)

/* ==== What the macros above are made of ==== */

TRP_API const TrpObject *trp_defaults_in_(TrpWorld *world, const TrpClass *cls);

/* clang-format off */

/* A list that starts with a comma, without that comma; or `none` if the list is empty. */
#define TRP_LIST_OR_(none, ...) TRP_LIST_OR_NOW_(none, __VA_ARGS__)
#define TRP_LIST_OR_NOW_(none, ...) \
    TRP_IF_TUPLE_(TRP_SECOND_OF_(__VA_ARGS__, (), ~), TRP_NONE_OF_, TRP_TAIL_OF_)(none, __VA_ARGS__)
#define TRP_SECOND_OF_(first, second, ...) second
#define TRP_NONE_OF_(none, ...) none
#define TRP_TAIL_OF_(none, first, ...) __VA_ARGS__

#define TRP_BEFORE_PLAIN(T, SELF, flags, function, R, ...) \
    TRP_THUNK_(TRP_THUNK_OF_(T, __VA_ARGS__)) { \
        _Static_assert(_Generic(&function, \
            R (*)(TRP_LIST_OR_(void, ~ TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__))): 1, \
            default: 0), TRP_WRONG_SIGNATURE_(function, R, \
                TRP_LIST_OR_(void, ~ TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__)))); \
        TRP_THUNK_START_; \
        TRP_BLOCK_(R, __VA_ARGS__) *typed_ = block_; \
        (void)typed_; \
        TRP_IF_VOID_(R, , typed_->result_[0] =) \
        function(TRP_LIST_OR_(, ~ TRP_PARAMETERS_(TRP_AS_ARGUMENT_, typed_, __VA_ARGS__))); \
    }

/* clang-format on */

TRP_END_C

#endif
