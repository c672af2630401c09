/* Calling functions: at once, through an event, by a timer, or after a wait. */
#include "flat/arguments.h"
#include "reflect/value.h"

/* ---- Functions ---- */

#define IS_BLOCK(function, block) \
    (HAS_ROOM(block, (function)->block_size) && IS_VALUE((function)->parameters, block))

static bool check_receiver(const TrpObject *object, const TrpFunction *function, const char *call) {
    const TrpClass *owner = function->owner;
    if (!owner) {
        return trp_error(trp_log_of(object), TRP_BAD_CALL, TRP_NOWHERE,
                         "%s: '%s' is an event; broadcast it", call, function->name);
    }
    return trp_check_class_home(object->kind_->registry, owner) &&
           (function->is_static || owner->is_interface || trp_kind_is_a(object->kind_, owner) ||
            trp_error(trp_log_of(object), TRP_WRONG_CLASS, TRP_NOWHERE,
                      "%s: '%s' is a function of %s, and `object` is of class %s", call,
                      function->name, owner->name, object->kind_->cls->name));
}

bool trp_flat_invoke(TrpWorld *world, TrpHandle object, const TrpFunction *function, void *block) {
    if (!GIVEN(function)) {
        return false;
    }
    object = !object && function->is_static ? trp_flat_defaults(function->owner) : object;
    TrpObject *found = READABLE(object);
    return found && check_receiver(found, function, __func__) && IS_BLOCK(function, block) &&
           trp_invoke_(found, function, block);
}

bool trp_flat_call_parent(TrpWorld *world, TrpHandle object, const TrpClass *cls,
                          const TrpFunction *function, void *block) {
    TrpObject *found = GIVEN(cls) && GIVEN(function) ? READABLE(object) : NULL;
    if (!found || !check_receiver(found, function, __func__) || !IS_BLOCK(function, block)) {
        return false;
    }
    if (!cls->parent || cls->is_interface || !trp_kind_is_a(found->kind_, cls)) {
        return trp_error(trp_log_of(found), TRP_WRONG_CLASS, TRP_NOWHERE,
                         "%s: `cls` must be a class that %s extends, and have a parent", __func__,
                         found->kind_->cls->name);
    }
    const TrpCallable *callable = trp_kind_callable(&cls->parent->kind, function);
    if (callable) {
        callable->call(found, block, callable);
    }
    return callable != NULL;
}

/* ---- Events ---- */

typedef struct Event {
    const TrpType *type; /* NULL after an error */
    TrpArray *bindings;
} Event;

static Event find_event(TrpObject *object, const char *name, const char *call) {
    const TrpClass *cls = trp_class_of_(object);
    TrpPath path;
    if (!cls || !trp_path_find(cls->kind.registry, cls, &cls->layout, name, &path,
                               TRP_AS_ERROR(trp_log_of(object), TRP_NOWHERE))) {
        return (Event){0};
    }
    if (path.leaf->type->kind != TRP_TYPE_EVENT) {
        (void)trp_error(trp_log_of(object), TRP_BAD_CALL, TRP_NOWHERE,
                        "%s: %s's '%s' is of type %s, which is no event", call, cls->name, name,
                        path.leaf->type->name);
        return (Event){0};
    }
    return (Event){path.leaf->type, (TrpArray *)(void *)((char *)object + path.offset)};
}

#define EVENT(object, event) find_event(GIVEN(event) ? OBJECT(object) : NULL, event, __func__)

bool trp_flat_bind(TrpWorld *world, TrpHandle object, const char *event, TrpHandle listener,
                   const char *function) {
    Event found = EVENT(object, event);
    const TrpInfo *info = found.type ? trp_info_of_type(trp_registry(world), found.type) : NULL;
    return info && trp_bind_(info, found.bindings, OBJECT(listener), function);
}

void trp_flat_unbind(TrpWorld *world, TrpHandle object, const char *event, TrpHandle listener,
                     const char *function) {
    Event found = EVENT(object, event);
    if (found.type) {
        trp_unbind_(found.bindings, OBJECT(listener), function);
    }
}

void trp_flat_broadcast(TrpWorld *world, TrpHandle object, const char *event, void *block) {
    Event found = EVENT(object, event);
    char no_arguments = 0;
    if (found.type && IS_BLOCK(found.type->signature, block)) {
        trp_broadcast_(world, found.bindings, block ? block : &no_arguments);
    }
}

/* ---- Timers ---- */

bool trp_flat_timer_once(TrpWorld *world, TrpHandle object, const char *function, double seconds) {
    return trp_timer_set_(OBJECT(object), function, seconds, false);
}

bool trp_flat_timer_repeat(TrpWorld *world, TrpHandle object, const char *function,
                           double seconds) {
    return trp_timer_set_(OBJECT(object), function, seconds, true);
}

void trp_flat_timer_cancel(TrpWorld *world, TrpHandle object, const char *function) {
    trp_timer_cancel_(OBJECT(object), function);
}

double trp_flat_timer_remaining(TrpWorld *world, TrpHandle object, const char *function) {
    return trp_timer_remaining_(OBJECT(object), function);
}

/* ---- Waiting calls ---- */

bool trp_flat_wait_resume(TrpWorld *world, const TrpWaitToken *token, const TrpType *type,
                          const void *value) {
    const TrpInfo *info = NULL;
    if ((type || value) &&
        !(IS_VALUE(type, value) && (info = trp_info_of_type(trp_registry(world), type)) != NULL)) {
        return false;
    }
    return GIVEN(token) && trp_wait_resume_(world, *token, info, value);
}

bool trp_flat_wait_cancel(TrpWorld *world, const TrpWaitToken *token) {
    return GIVEN(token) && trp_wait_cancel_(world, *token);
}

bool trp_flat_is_waiting(TrpWorld *world, const TrpWaitToken *token) {
    return GIVEN(token) && trp_is_waiting_(world, *token);
}

void trp_flat_cancel_waits(TrpWorld *world, TrpHandle object) {
    trp_cancel_waits_(OBJECT(object));
}

bool trp_flat_has_waits(TrpWorld *world, TrpHandle object) {
    return trp_has_waits_(OBJECT(object));
}

bool trp_flat_defer(TrpWorld *world, TrpDeferred *function, const void *data, size_t size) {
    return trp_defer_(world, function, data, size);
}
