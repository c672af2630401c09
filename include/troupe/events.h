/* Timers and multicast events. Each holds a weak reference and a reflected function, so it can be
 * cloned, saved by name, and bound to C or to a graph alike. */
#ifndef TROUPE_EVENTS_H
#define TROUPE_EVENTS_H

#include <troupe/actor.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Timers ----
 *
 * An object has at most one timer for each of its functions, which must take and give nothing.
 * Timers use game time and fire after the frame's ticks: earliest first, then in the order in which
 * they were set. One that another timer sets waits for the next frame. They end with their
 * object. */

/* Starts or restarts the timer. False, with an error, if there is no such function. */
#define trp_timer_once(object, function, seconds) \
    trp_timer_set_(TRP_OBJECT_(object), TRP_FUNCTION_NAME_(function), seconds, false)
/* Fires once for each period that passes, however long a frame is. At least a millisecond. */
#define trp_timer_repeat(object, function, seconds) \
    trp_timer_set_(TRP_OBJECT_(object), TRP_FUNCTION_NAME_(function), seconds, true)
#define trp_timer_cancel(object, function) \
    trp_timer_cancel_(TRP_OBJECT_(object), TRP_FUNCTION_NAME_(function))
/* Seconds until it fires; below zero if it is not set. */
#define trp_timer_remaining(object, function) \
    trp_timer_remaining_(TRP_OBJECT_(object), TRP_FUNCTION_NAME_(function))

/* ---- Events ---- */

/* TRP_EVENT(Died, (TrpActorRef, killer), ...) declares a type for a property, which its class lists
 * with TRP_PROPERTY_OF. Change one through the calls below, or set it whole by reflection. */
#define TRP_EVENT(...) TRP_EVENT_(TRP_FIRST_(__VA_ARGS__, ~), __VA_ARGS__)

/* Adds a listener, once. It is in the same world as the event's owner. Its reflected function gives
 * nothing, and takes the event's parameters or the first few of them. False, with an error,
 * otherwise. Binding and unbinding search the event's listeners. */
#define trp_bind(T, event, listener, function) \
    trp_bind_(&trp_info_##T, TRP_EVENT_ARRAY_(T, event), TRP_OBJECT_(listener), \
              TRP_FUNCTION_NAME_(function))
#define trp_unbind(T, event, listener, function) \
    trp_unbind_(TRP_EVENT_ARRAY_(T, event), TRP_OBJECT_(listener), TRP_FUNCTION_NAME_(function))
/* trp_broadcast(Died, self, &self->on_died, arguments...) calls the listeners in the order in which
 * they were bound. One that is bound meanwhile hears the next broadcast, and one that is unbound or
 * destroyed meanwhile is passed over. Arguments convert as trp_call's do. */
#define trp_broadcast(T, context, ...) \
    T##_broadcast_(trp_world(context), TRP_ADDRESS_(TRP_FIRST_OF_(__VA_ARGS__), "event"), \
                   TRP_ARGUMENTS_AFTER_(T##_Refs_, __VA_ARGS__))

/* ==== What the macros above are made of ==== */

TRP_API bool trp_timer_set_(TrpObject *object, const char *function, double seconds, bool repeats);
TRP_API void trp_timer_cancel_(TrpObject *object, const char *function);
TRP_API double trp_timer_remaining_(const TrpObject *object, const char *function);
TRP_API bool trp_bind_(const TrpInfo *type, TrpArray *event, TrpObject *listener,
                       const char *function);
TRP_API void trp_unbind_(TrpArray *event, TrpObject *listener, const char *function);
TRP_API void trp_broadcast_(TrpWorld *world, const TrpArray *event, void *block);

#define TRP_EVENT_ARRAY_(T, event) \
    ((void)TRP_SAME_TYPE_(*TRP_ADDRESS_(event, "event"), T, "the event"), &(event)->any)

/* clang-format off */
#define TRP_EVENT_(T, ...) TRP_EVENT_UNLESS_(TRP_MISTAKE_IN_(void, __VA_ARGS__), T, __VA_ARGS__)
#define TRP_EVENT_UNLESS_(mistake, ...) \
    TRP_IF_TUPLE_(mistake, TRP_MISTAKEN_EVENT_, TRP_EVENT_NOW_)(mistake, __VA_ARGS__)
#define TRP_MISTAKEN_EVENT_(mistake, T, ...) TRP_REPORT_(T, mistake) TRP_EVENT_NOW_(~, T, T)
#define TRP_EVENT_NOW_(unused, T, ...) \
    TRP_EACH_TYPE_(TRP_ASSERT_NO_STAR_, void, __VA_ARGS__) \
    TRP_EACH_TYPE_(TRP_ASSERT_REFLECTED_, void, __VA_ARGS__) \
    TRP_REFLECTED_(T); \
    typedef TRP_ARRAY(TrpBinding) T; \
    TRP_REF_PARAMETERS_(T##_Refs_, __VA_ARGS__) \
    TRP_INLINE void T##_broadcast_(TrpWorld *world_, const T *event_ \
                                   TRP_PARAMETERS_(TRP_AS_PARAMETER_, ~, __VA_ARGS__), int end_) { \
        TRP_BLOCK_(void, __VA_ARGS__) block_ = TRP_ZERO_; \
        TRP_PARAMETERS_(TRP_AS_ASSIGNMENT_, block_, __VA_ARGS__) \
        (void)end_; \
        trp_broadcast_(world_, &event_->any, &block_); \
    } \
    TRP_INLINE void T##_describe_(TrpDeclaring *declaring_) { \
        TRP_DECLARE_FUNCTION_(0, NULL, void, __VA_ARGS__) \
    } \
    static const TrpInfo trp_info_##T TRP_UNUSED = { \
        #T, TRP_TYPE_EVENT, 0, 0, false, T##_describe_, NULL, NULL, NULL}
/* clang-format on */

TRP_END_C

#endif
