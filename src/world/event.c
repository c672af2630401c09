/* Multicast events. A broadcast works from a copy of the bindings, so its listeners may do anything
 * to the event, and even move it. */
#include "reflect/recent_names.h"
#include "world/bindings.h"
#include "world/parallel.h"

#include <string.h>
#include <troupe/events.h>

const TrpFunction *trp_function_to_call(const TrpObject *object, const char *name) {
    const TrpClass *cls = trp_class_of_(object);
    if (cls && !object->handle_) {
        (void)trp_error(trp_log_of(object), TRP_BAD_CALL, TRP_NOWHERE,
                        "the default object of %s can have no timers and cannot listen; do this "
                        "in begin_play",
                        cls->name);
        return NULL;
    }
    const TrpFunction *function = cls ? trp_recall_member(object, name, NULL) : NULL;
    if (cls && !function &&
        (function = trp_class_require_function(
             cls, name, TRP_AS_ERROR(&cls->kind.registry->log, TRP_NOWHERE)))) {
        trp_remember_member(object, name, NULL, function, function->name);
    }
    return function;
}

/* An event is given without its owner, but all that a world's objects own lies in its heap. */
static bool check_event(TrpWorld *world, const void *event, const char *call, const char *other) {
    return trp_heap_holds(&world->heap, event) ||
           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                     "%s: the event must be a property of an object in the same world as the %s",
                     call, other);
}

bool trp_bind_(const TrpInfo *type, TrpArray *event, TrpObject *listener, const char *function) {
    if (!trp_check_given(trp_context_log(listener), event)) {
        return false;
    }
    if (!trp_check_serial(trp_live_world(listener), "trp_bind")) {
        return false;
    }
    const TrpFunction *found = trp_function_to_call(listener, function);
    const TrpType *event_type = found ? trp_type_(listener->kind_->registry, type) : NULL;
    if (!event_type || !check_event(trp_world(listener), event, "trp_bind", "listener")) {
        return false;
    }
    if (!trp_function_can_listen(found, event_type->signature)) {
        return trp_error(
            trp_log_of(listener), TRP_BAD_SIGNATURE, TRP_NOWHERE,
            "%s's '%s' cannot listen to %s; it must give nothing, and take the event's "
            "parameters or the first few of them",
            listener->kind_->cls->name, function, event_type->name);
    }
    return trp_event_add(event, listener, found);
}

void trp_unbind_(TrpArray *event, TrpObject *listener, const char *function) {
    if (!trp_check_given(trp_context_log(listener), event)) {
        return;
    }
    const TrpFunction *found = trp_function_to_call(listener, function);
    if (found && trp_check_serial(trp_world(listener), "trp_unbind") &&
        check_event(trp_world(listener), event, "trp_unbind", "listener")) {
        trp_event_remove(event, listener, found);
    }
}

void trp_watch_broadcasts(TrpWorld *world, const TrpBroadcastWatcher *watcher) {
    world->broadcast_watcher = watcher;
}

void trp_call_listeners(TrpWorld *world, const TrpArray *event, TrpBinding *bindings,
                        uint32_t count, void *block) {
    TrpBroadcast broadcast = {event, {bindings, count, 0}, world->broadcasts};
    trp_hooks_enter(world);
    world->broadcasts = &broadcast;
    if (TRP_UNLIKELY(world->broadcast_watcher)) {
        world->broadcast_watcher->hear(world, event, block);
    }
    for (uint32_t i = 0; i < count; i++) {
        trp_invoke(trp_get(world, bindings[i].listener), bindings[i].function, block);
    }
    world->broadcasts = broadcast.outer;
    trp_hooks_leave(world);
}

void trp_broadcast_(TrpWorld *world, const TrpArray *event, void *block) {
    TrpBinding few[8];
    uint32_t count = trp_check_given(trp_context_log(world), event) ? event->count : 0;
    if ((!count && !trp_watched_signature(world, event)) || !trp_check_given(NULL, world)) {
        return;
    }
    if (trp_in_parallel(world)) {
        trp_queue_broadcast(world, event, block);
        return;
    }
    /* Only a listener that cannot be found gives cause to look for the event. */
    if (count && !trp_get(world, ((const TrpBinding *)event->items)->listener) &&
        !check_event(world, event->items, "trp_broadcast", "context")) {
        return;
    }
    size_t size = count * sizeof *few;
    TrpBinding *bindings = size <= sizeof few ? few : trp_resize(&world->allocator, NULL, 0, size);
    if (!bindings) {
        (void)trp_out_of_memory(trp_world_log(world));
        return;
    }
    if (count) {
        memcpy(bindings, event->items, size);
    }
    trp_call_listeners(world, event, bindings, count, block);
    if (bindings != few) {
        trp_resize(&world->allocator, bindings, size, 0);
    }
}
