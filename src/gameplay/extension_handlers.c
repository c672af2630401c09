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

/* Frees the list. */
static void tell_of_each(TrpWorld *world, uint32_t index, TrpAgedList *actors, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    gameplay->extension_loops++;
    TRP_EACH_ITEM (actor, *actors) {
        tell(world, index, (TrpActor *)trp_resolve_(world, actor->object), added);
    }
    end_loop(world, gameplay);
    trp_list_free(&world->heap.source, actors);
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

static bool describe(const TrpClass *actor_class, TrpObject *listener, const char *function,
                     TrpExtensionHandler *handler) {
    TrpWorld *world = trp_live_world(listener);
    if (!world || !trp_check_actor_class(world, actor_class)) {
        return false;
    }
    *handler = (TrpExtensionHandler){
        .binding = {{listener->handle_},
                    trp_listener_function(listener, function, &trp_info_TrpActorExtended,
                                          "ref:Actor actor, bool added")},
        .actor_class = actor_class};
    return handler->binding.function && trp_gameplay_require(world);
}

bool trp_extension_handler_add(const TrpClass *actor_class, TrpObject *listener,
                               const char *function) {
    TrpExtensionHandler handler;
    if (!describe(actor_class, listener, function, &handler)) {
        return false;
    }
    TrpWorld *world = listener->kind_->world;
    TrpGameplay *gameplay = trp_gameplay_of(world);
    uint32_t index = find(gameplay, &handler);
    if (index < gameplay->extension_handlers.count) {
        return true;
    }
    TrpAgedList actors;
    if (!trp_list_actors(world, actor_class, &actors)) {
        return false;
    }
    if (!trp_map_reserve(&world->allocator, &handler.heard, actors.count) ||
        !trp_list_push(&world->allocator, &gameplay->extension_handlers, handler)) {
        trp_map_free(&world->allocator, &handler.heard);
        trp_list_free(&world->heap.source, &actors);
        return trp_out_of_memory(trp_world_log(world));
    }
    trp_gameplay_update_announcements(world);
    tell_of_each(world, index, &actors, true);
    return true;
}

bool trp_add_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                const char *function) {
    return trp_is_restoring(trp_live_world(listener)) ||
           trp_extension_handler_add(actor_class, listener, function);
}

bool trp_remove_extension_handler_(const TrpClass *actor_class, TrpObject *listener,
                                   const char *function) {
    TrpExtensionHandler handler;
    if (!describe(actor_class, listener, function, &handler)) {
        return false;
    }
    TrpWorld *world = listener->kind_->world;
    TrpGameplay *gameplay = trp_gameplay_of(world);
    uint32_t index = find(gameplay, &handler);
    if (index == gameplay->extension_handlers.count) {
        return true;
    }
    TrpAgedList actors;
    if (!trp_list_actors(world, actor_class, &actors)) {
        return false;
    }
    gameplay->extension_handlers.items[index].removed = true;
    tell_of_each(world, index, &actors, false);
    return true;
}
