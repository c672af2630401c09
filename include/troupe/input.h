/* Input, named by tags. The game maps its devices to actions, and hands those to a controller. The
 * controller, its pawn and their components hear them: in an `input` hook, in a graph's events, or
 * through a binding. docs/input.md has the manual. */
#ifndef TROUPE_INPUT_H
#define TROUPE_INPUT_H

#include <troupe/events.h>
#include <troupe/gameplay.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* What an `input` hook hears, whenever an action's value changes. */
typedef struct TrpInput {
    TrpTag action;
    TrpVec3 value;
    bool pressed;  /* it was zero */
    bool released; /* it is zero, and this actor heard it pressed */
} TrpInput;
TRP_LIBRARY_TYPE(TrpInput);

/* ---- From the game ---- */

/* An action is held while its value is not zero. Setting the value that it has does nothing, so a
 * game may set it in every frame. False, with an error, for the null tag or a value that is not
 * finite. */
#define trp_set_input(controller, action, ...) \
    trp_set_input_(TRP_UP_(TrpController, controller), action, __VA_ARGS__)
/* For a button, whose value is (1, 0, 0). */
#define trp_press_input(controller, action) trp_set_input(controller, action, trp_vec3(1, 0, 0))
#define trp_release_input(controller, action) trp_set_input(controller, action, trp_vec3(0, 0, 0))
/* For when the window loses the focus. */
#define trp_release_all_input(controller) trp_release_all_input_(TRP_UP_(TrpController, controller))

/* For a world that was just loaded, and replaces `from`. Each player lets go of what was held in
 * the save, and holds what the same player holds in `from`, with no press. So the key that chose
 * "Load" does nothing in the loaded game. False, with an error, if the two have different
 * registries. */
TRP_API bool trp_carry_input(TrpWorld *to, TrpWorld *from);

/* ---- Asking. `object` is a controller, its pawn, or a component of either. ---- */

#define trp_input_value(object, action) trp_input_value_(TRP_OBJECT_(object), action)
#define trp_input_held(object, action) trp_input_held_(TRP_OBJECT_(object), action)

/* ---- Binding ---- */

typedef enum TrpInputTrigger { TRP_PRESSED, TRP_RELEASED, TRP_CHANGED } TrpInputTrigger;
TRP_LIBRARY_TYPE(TrpInputTrigger);

/* Calls a reflected function of `listener` when `actor`, a pawn or a controller, hears the action
 * or one below it. The function takes (TrpTag, action), (TrpVec3, value), or the first few of them.
 * The bindings are kept in an InputBindings component, which is added if the actor has none. */
#define trp_bind_input(actor, action, trigger, listener, function) \
    trp_bind_input_(TRP_UP_(TrpActor, actor), action, trigger, TRP_OBJECT_(listener), \
                    TRP_FUNCTION_NAME_(function))
#define trp_unbind_input(actor, action, trigger, listener, function) \
    trp_unbind_input_(TRP_UP_(TrpActor, actor), action, trigger, TRP_OBJECT_(listener), \
                      TRP_FUNCTION_NAME_(function))

/* ==== What the macros above are made of ==== */

TRP_API bool trp_set_input_(TrpController *controller, TrpTag action, TrpVec3 value);
TRP_API void trp_release_all_input_(TrpController *controller);
TRP_API TrpVec3 trp_input_value_(const TrpObject *object, TrpTag action);
TRP_API bool trp_input_held_(const TrpObject *object, TrpTag action);
TRP_API bool trp_bind_input_(TrpActor *actor, TrpTag action, TrpInputTrigger trigger,
                             TrpObject *listener, const char *function);
TRP_API void trp_unbind_input_(TrpActor *actor, TrpTag action, TrpInputTrigger trigger,
                               TrpObject *listener, const char *function);

TRP_END_C

#endif
