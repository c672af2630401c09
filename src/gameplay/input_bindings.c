/* Binding functions to input actions, and the functions through which graphs reach input. The
 * bindings are a component's reflected events, so clones and saves need no code here. */
#include "gameplay/input.h"
#include "world/world.h"

TRP_DEFINE_ENUM(TrpInputTrigger,
    TRP_MEMBER(TRP_PRESSED, "Pressed"),
    TRP_MEMBER(TRP_RELEASED, "Released"),
    TRP_MEMBER(TRP_CHANGED, "Changed"));

TRP_EVENT(TrpInputHeard, (TrpTag, action), (TrpVec3, value));

typedef struct TrpInputBinding {
    TrpTag action;
    TrpInputTrigger trigger;
    TrpInputHeard listeners;
} TrpInputBinding;

TRP_DEFINE_STRUCT(TrpInputBinding,
    TRP_PROPERTY(TrpInputBinding, action),
    TRP_PROPERTY_OF(TrpInputBinding, trigger, TrpInputTrigger),
    TRP_PROPERTY_OF(TrpInputBinding, listeners, TrpInputHeard));

TRP_CLASS(TrpInputBindings, TrpComponent);
struct TrpInputBindings {
    TRP_EXTENDS(TrpInputBindings, TrpComponent);
    TRP_ARRAY(TrpInputBinding) bindings;
};

static void call_bindings(TrpInputBindings *self, const TrpInput *input) {
    const bool fires[] = {
        [TRP_PRESSED] = input->pressed, [TRP_RELEASED] = input->released, [TRP_CHANGED] = true};
    for (uint32_t i = 0, count = self->bindings.count;
         i < count && trp_live_world(self) && i < self->bindings.count; i++) {
        const TrpInputBinding *binding = &self->bindings.items[i];
        if ((unsigned)binding->trigger < TRP_COUNT(fires) && fires[binding->trigger] &&
            trp_tag_matches(trp_registry(self)->tags, input->action, binding->action)) {
            trp_broadcast(TrpInputHeard, self, &binding->listeners, input->action, input->value);
        }
    }
}

static TrpInputBinding *find_binding(const TrpInputBindings *self, TrpTag action,
                                     TrpInputTrigger trigger) {
    for (uint32_t i = 0; self && i < self->bindings.count; i++) {
        TrpInputBinding *binding = &self->bindings.items[i];
        if (binding->action.id == action.id && binding->trigger == trigger) {
            return binding;
        }
    }
    return NULL;
}

static const char *find_mistake(const TrpActor *actor, TrpTag action, TrpInputTrigger trigger) {
    if (!trp_is_a(TrpPawn, actor) && !trp_is_a(TrpController, actor)) {
        return "only a pawn or a controller hears input";
    }
    if (!action.id || action.id > trp_tag_count(trp_registry(actor)->tags)) {
        return "the action must be a tag of this registry, and not the null tag";
    }
    return (unsigned)trigger > TRP_CHANGED ? "the trigger is none of the three" : NULL;
}

bool trp_bind_input_(TrpActor *actor, TrpTag action, TrpInputTrigger trigger, TrpObject *listener,
                     const char *function) {
    TrpWorld *world = trp_live_world(actor);
    if (!world || !trp_live_world(listener) || !trp_check_serial(world, "trp_bind_input")) {
        return false;
    }
    const char *mistake = find_mistake(actor, action, trigger);
    if (mistake) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "input cannot be bound on %s: %s", actor->super.kind_->cls->name, mistake);
    }
    TrpInputBindings *self = trp_component(TrpInputBindings, actor);
    self = self ? self : trp_spawn(world, trp_class(TrpInputBindings, world), actor);
    if (self && !find_binding(self, action, trigger)) {
        trp_array_push(self, &self->bindings, {.action = action, .trigger = trigger});
    }
    TrpInputBinding *binding = find_binding(self, action, trigger);
    return binding && trp_bind(TrpInputHeard, &binding->listeners, listener, function);
}

void trp_unbind_input_(TrpActor *actor, TrpTag action, TrpInputTrigger trigger, TrpObject *listener,
                       const char *function) {
    TrpInputBinding *binding =
        find_binding(trp_component(TrpInputBindings, actor), action, trigger);
    if (binding) {
        trp_unbind(TrpInputHeard, &binding->listeners, listener, function);
    }
}

/* ---- For graphs. A component stands for its actor. ---- */

static TrpActor *actor_at(TrpWorld *world, TrpObjectRef target) {
    TrpObject *object = trp_get(world, target);
    return object ? trp_actor_of(object) : NULL;
}

static bool bind_input(TrpWorld *world, TrpObjectRef target, TrpTag action, TrpInputTrigger trigger,
                       TrpObjectRef listener, TrpString function) {
    return trp_bind_input(actor_at(world, target), action, trigger, trp_get(world, listener),
                          trp_text(function));
}

static void unbind_input(TrpWorld *world, TrpObjectRef target, TrpTag action,
                         TrpInputTrigger trigger, TrpObjectRef listener, TrpString function) {
    trp_unbind_input(actor_at(world, target), action, trigger, trp_get(world, listener),
                     trp_text(function));
}

static TrpVec3 input_value(TrpWorld *world, TrpObjectRef target, TrpTag action) {
    return trp_input_value(trp_get(world, target), action);
}

static bool input_held(TrpWorld *world, TrpObjectRef target, TrpTag action) {
    return trp_input_held(trp_get(world, target), action);
}

static void set_input(TrpWorld *world, TrpControllerRef target, TrpTag action, TrpVec3 value) {
    trp_set_input(trp_get(world, target), action, value);
}

static void press_input(TrpWorld *world, TrpControllerRef target, TrpTag action) {
    trp_press_input(trp_get(world, target), action);
}

static void release_input(TrpWorld *world, TrpControllerRef target, TrpTag action) {
    trp_release_input(trp_get(world, target), action);
}

static void release_all_input(TrpWorld *world, TrpControllerRef target) {
    trp_release_all_input(trp_get(world, target));
}

TRP_DEFINE(TrpInputBindings,
    .one_per_actor = true,
    .sealed = true,
    .input = call_bindings,
    TRP_NEEDS(TrpInput),
    TRP_PROPERTIES(TRP_ARRAY_OF(TrpInputBindings, bindings, TrpInputBinding, .read_only = true)),
    TRP_STATIC_FUNCTION(bind_input, bool, bind_input, (TrpObjectRef, target), (TrpTag, action),
                        (TrpInputTrigger, trigger), (TrpObjectRef, listener), (TrpString, function)),
    TRP_STATIC_FUNCTION(unbind_input, void, unbind_input, (TrpObjectRef, target), (TrpTag, action),
                        (TrpInputTrigger, trigger), (TrpObjectRef, listener), (TrpString, function)),
    TRP_STATIC_PURE_FUNCTION(input_value, TrpVec3, input_value, (TrpObjectRef, target),
                             (TrpTag, action)),
    TRP_STATIC_PURE_FUNCTION(input_held, bool, input_held, (TrpObjectRef, target), (TrpTag, action)),
    TRP_STATIC_FUNCTION(set_input, void, set_input, (TrpControllerRef, target), (TrpTag, action),
                        (TrpVec3, value)),
    TRP_STATIC_FUNCTION(press_input, void, press_input, (TrpControllerRef, target), (TrpTag, action)),
    TRP_STATIC_FUNCTION(release_input, void, release_input, (TrpControllerRef, target),
                        (TrpTag, action)),
    TRP_STATIC_FUNCTION(release_all_input, void, release_all_input, (TrpControllerRef, target)));

bool trp_input_register(TrpRegistry *registry) {
    return trp_register(TrpInputBindings, registry);
}
