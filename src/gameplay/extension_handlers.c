/* Extension handlers. Each keeps the set of actors that it has heard of, so that however callbacks
 * nest, it hears of each one's arrival once, and of its end only after that. */
#include "gameplay/state.h"

#include <troupe/events.h>

TRP_EVENT(TrpActorExtended, (TrpActorRef, actor), (bool, added));

typedef struct Block {
    TrpActorRef actor;
    bool added;
} Block;

bool trp_extension_handlers_register(TrpRegistry *registry) {
    return trp_register(TrpActorExtended, registry);
}

static void end_loop(TrpWorld *world, TrpGameplay *gameplay) {
    if (--gameplay->extension_loops) {
        return;
    }
    uint32_t kept = 0;
    TRP_EACH_ITEM (handler, gameplay->extension_handlers) {
        if (!handler->removed && trp_get(world, handler->binding.listener)) {
            gameplay->extension_handlers.items[kept++] = *handler;
        } else {
            trp_map_free(&world->allocator, &handler->heard);
        }
    }
    gameplay->extension_handlers.count = kept;
    trp_gameplay_update_announcements(world);
}

static bool is_news(const TrpExtensionHandler *handler, const TrpActor *actor) {
    return !handler->removed && trp_is_well(actor) && (actor->super.state_ & TRP_BEGUN) &&
           trp_kind_is_a(actor->super.kind_, handler->actor_class) && !trp_is_a(TrpScene, actor);
}

static void tell(TrpWorld *world, uint32_t index, TrpActor *actor, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpExtensionHandler *handler = &gameplay->extension_handlers.items[index];
    Block block = {trp_ref(TrpActor, actor), added};
    bool has_heard = trp_map_find(&handler->heard, block.actor.handle) != NULL;
    if (has_heard == added || (added && !is_news(handler, actor))) {
        return;
    }
    if (!added) {
        trp_map_remove(&handler->heard, block.actor.handle);
    } else if (trp_map_add(&world->allocator, &handler->heard, block.actor.handle)) {
        trp_require_teardown(world, &actor->super);
    } else {
        (void)trp_out_of_memory(trp_world_log(world));
        return;
    }
    if (!gameplay->restoring) {
        world->busy++;
        trp_invoke(trp_get(world, handler->binding.listener), handler->binding.function, &block);
        world->busy--;
    }
}

void trp_extension_handlers_tell(TrpWorld *world, TrpActor *actor, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    gameplay->extension_loops++;
    for (uint32_t i = 0; i < gameplay->extension_handlers.count; i++) {
        tell(world, i, actor, added);
    }
    end_loop(world, gameplay);
}

static void tell_of_each(TrpWorld *world, uint32_t index, const TrpAgedList *actors, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    gameplay->extension_loops++;
    TRP_EACH_ITEM (actor, *actors) {
        tell(world, index, (TrpActor *)trp_resolve_(world, actor->object), added);
    }
    end_loop(world, gameplay);
}

/* The count if there is none. */
static uint32_t find(const TrpGameplay *gameplay, const TrpExtensionHandler *wanted) {
    uint32_t index = 0;
    for (; index < gameplay->extension_handlers.count; index++) {
        const TrpExtensionHandler *each = &gameplay->extension_handlers.items[index];
        if (!each->removed && each->actor_class == wanted->actor_class &&
            each->binding.listener.handle == wanted->binding.listener.handle &&
            each->binding.function == wanted->binding.function) {
            break;
        }
    }
    return index;
}

static bool append(TrpWorld *world, TrpExtensionHandler handler, uint32_t actor_count) {
    if (!trp_map_reserve(&world->allocator, &handler.heard, actor_count) ||
        !trp_list_push(&world->allocator, &trp_gameplay_of(world)->extension_handlers, handler)) {
        trp_map_free(&world->allocator, &handler.heard);
        return trp_out_of_memory(trp_world_log(world));
    }
    trp_gameplay_update_announcements(world);
    return true;
}

bool trp_extension_handler_set(const TrpClass *actor_class, TrpObject *listener,
                               const char *function, bool present) {
    TrpWorld *world = trp_live_world(listener);
    if (!world || !trp_check_serial(world, "adding or removing an extension handler") ||
        !trp_check_actor_class(world, actor_class)) {
        return false;
    }
    TrpExtensionHandler handler = {
        .binding = {{listener->handle_},
                    trp_listener_function(listener, function, &trp_info_TrpActorExtended,
                                          "ref:Actor actor, bool added")},
        .actor_class = actor_class};
    TrpGameplay *gameplay = handler.binding.function ? trp_gameplay_require(world) : NULL;
    if (!gameplay) {
        return false;
    }
    uint32_t index = find(gameplay, &handler);
    if (present == (index < gameplay->extension_handlers.count)) {
        return true;
    }
    TrpAgedList actors;
    bool done = trp_list_actors(world, actor_class, &actors) &&
                (!present || append(world, handler, actors.count));
    if (done) {
        gameplay->extension_handlers.items[index].removed = !present;
        tell_of_each(world, index, &actors, present);
    }
    trp_list_free(&world->heap.source, &actors);
    return done;
}

bool trp_add_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                const char *function) {
    return trp_is_restoring(trp_live_world(listener)) ||
           trp_extension_handler_set(actor_class, listener, function, true);
}

bool trp_remove_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                   const char *function) {
    return trp_extension_handler_set(actor_class, listener, function, false);
}
