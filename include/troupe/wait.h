/* Calls that wait, and latent functions: C functions at which a graph waits, until the game resumes
 * or cancels the call. docs/waiting.md has examples. */
#ifndef TROUPE_WAIT_H
#define TROUPE_WAIT_H

#include <troupe/define.h>

#include <string.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Stands for one waiting call. It is a plain value, and zero stands for none. Keep it in a
 * reflected property, with TRP_PROPERTY_OF(T, field, TrpWaitToken), and it holds through saves and
 * reloads. It goes stale when the call is resumed or cancelled, and when the graph's object or the
 * function's target ends. */
typedef struct TrpWaitToken {
    TrpObjectRef object_;
    uint64_t number_;
} TrpWaitToken;
TRP_LIBRARY_TYPE(TrpWaitToken);

/* Entries of TRP_DEFINE, written as TRP_FUNCTION is. The C function returns void, and takes a token
 * before its parameters: `void (T *self, TrpWaitToken wait, ...)`. The result type is that of the
 * value that resumes the call. A caller that is not a graph's `call` node does not wait: it gets
 * zero, and the token is zero. */
#define TRP_LATENT_FUNCTION(...) TRP_FUNCTION_ENTRY_(LATENT, TRP_SELF_, TRP_IS_LATENT_, __VA_ARGS__)
#define TRP_STATIC_LATENT_FUNCTION(...) \
    TRP_FUNCTION_ENTRY_(LATENT, TRP_NO_SELF_, TRP_IS_LATENT_ | TRP_IS_STATIC_, __VA_ARGS__)

/* Each of these does nothing, and gives false, if the token is stale or from another world. */

/* The call goes on when waiting calls next wake, after a frame's timers. If the latent function has
 * not returned yet, the call goes on as soon as it does. Its result is zero. */
#define trp_wait_resume(context, token) trp_wait_resume_(trp_world(context), token, NULL, NULL)
/* The same, with a copy of the result that a `const Type *` points to. If the function's result has
 * another type, that is an error, and the call still waits. */
#define trp_wait_resume_with(context, token, Type, ...) \
    trp_wait_resume_(trp_world(context), token, &trp_info_##Type, \
                     1 ? (__VA_ARGS__) : (const Type *)0)
/* Ends the call, and the functions that wait for it. */
#define trp_wait_cancel(context, token) trp_wait_cancel_(trp_world(context), token)
#define trp_is_waiting(context, token) trp_is_waiting_(trp_world(context), token)

/* Ends every wait in the object's own graphs, as destroying it would. Another object's call that
 * waits for one of them goes on with zero, when waiting calls next wake. Timers are left alone. */
#define trp_cancel_waits(object) trp_cancel_waits_(TRP_OBJECT_(object))
/* Whether there is any for that to end. */
#define trp_has_waits(object) trp_has_waits_(TRP_OBJECT_(object))

/* ==== What the macros above are made of ==== */

TRP_API bool trp_wait_resume_(TrpWorld *world, TrpWaitToken token, const TrpInfo *type,
                              const void *result);
TRP_API bool trp_wait_cancel_(TrpWorld *world, TrpWaitToken token);
TRP_API void trp_cancel_waits_(TrpObject *object);
TRP_API bool trp_has_waits_(const TrpObject *object);
TRP_API bool trp_is_waiting_(const TrpWorld *world, TrpWaitToken token);

/* clang-format off */

/* A graph passes the token as the callable's data. */
#define TRP_BEFORE_LATENT(T, SELF, flags, function, R, ...) \
    TRP_THUNK_(TRP_THUNK_OF_(T, __VA_ARGS__)) { \
        _Static_assert(_Generic(&function, \
            void (*)(SELF(T), TrpWaitToken TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__)): 1, \
            default: 0), #function " must return void, and take a TrpWaitToken second"); \
        TRP_BLOCK_(R, __VA_ARGS__) *typed_ = block_; \
        (void)typed_; \
        TRP_IF_VOID_(R, , memset(typed_->result_, 0, sizeof typed_->result_);) \
        function((SELF(T))((flags) & TRP_IS_STATIC_ ? (void *)self_->kind_->world : (void *)self_), \
            callable_->data ? *(const TrpWaitToken *)callable_->data : (TrpWaitToken){.number_ = 0} \
            TRP_PARAMETERS_(TRP_AS_ARGUMENT_, typed_, __VA_ARGS__)); \
    }

/* clang-format on */

TRP_END_C

#endif
