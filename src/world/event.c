/* Multicast events. While any broadcast is under way, bindings are blanked rather than removed, so
 * that none slips past the loop. */
#include "world/world.h"

#include <troupe/events.h>

static void drop_dead_listeners(const TrpWorld *world, TrpArray *event) {
    TrpBinding *bindings = event->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; !world->broadcasts && i < event->count; i++) {
        if (trp_resolve_(world, bindings[i].listener.handle)) {
            bindings[kept++] = bindings[i];
        }
    }
    event->count = world->broadcasts ? event->count : kept;
}

static TrpBinding *find(const TrpArray *event, const TrpObject *listener,
                        const TrpFunction *function) {
    TrpBinding *bindings = event->items;
    for (uint32_t i = 0; i < event->count; i++) {
        if (bindings[i].listener.handle == listener->handle_ && bindings[i].function == function) {
            return &bindings[i];
        }
    }
    return NULL;
}

bool trp_event_add(TrpArray *event, TrpObject *listener, const TrpFunction *function) {
    TrpWorld *world = listener->kind_->world;
    if (find(event, listener, function)) {
        return true;
    }
    if (event->count == event->capacity) {
        drop_dead_listeners(world, event);
    }
    TrpBinding *binding =
        trp_any_insert(&world->allocator, event, event->count, 1, sizeof *binding);
    if (!binding) {
        return trp_out_of_memory(trp_world_log(world));
    }
    *binding = (TrpBinding){{listener->handle_}, function};
    return true;
}

void trp_event_remove(TrpArray *event, TrpObject *listener, const TrpFunction *function) {
    TrpBinding *binding = find(event, listener, function);
    if (binding) {
        binding->listener.handle = 0;
        drop_dead_listeners(listener->kind_->world, event);
    }
}

static const TrpFunction *function_of(const TrpObject *listener, const char *name) {
    return trp_live_world(listener)
               ? trp_class_require_function(listener->kind_->cls, name, TRP_ERROR, TRP_NOWHERE)
               : NULL;
}

bool trp_bind_(const TrpInfo *type, TrpArray *event, TrpObject *listener, const char *function) {
    const TrpFunction *found = function_of(listener, function);
    const TrpType *event_type = found ? trp_type_(listener->kind_->registry, type) : NULL;
    if (!event_type) {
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
    const TrpFunction *found = function_of(listener, function);
    if (found) {
        trp_event_remove(event, listener, found);
    }
}

void trp_broadcast_(TrpWorld *world, const TrpArray *event, void *block) {
    if (!world) {
        return;
    }
    world->busy++;
    world->broadcasts++;
    for (uint32_t i = 0, count = event->count; i < count && i < event->count; i++) {
        TrpBinding binding = ((const TrpBinding *)event->items)[i];
        trp_invoke(trp_get(world, binding.listener), binding.function, block);
    }
    world->broadcasts--;
    world->busy--;
}
