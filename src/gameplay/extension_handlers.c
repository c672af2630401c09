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

const TrpType *trp_extension_event(TrpRegistry *registry) {
    return trp_type(TrpActorExtended, registry);
}

static void release(TrpWorld *world, void *handler) {
    trp_map_free(trp_world_allocator(world), &((TrpExtensionHandler *)handler)->heard);
}

static void end_loop(TrpWorld *world, TrpGameplay *gameplay) {
    if (!--gameplay->extension_loops && gameplay->extension_handlers.expired_work) {
        trp_subscriptions_compact(world, &gameplay->extension_handlers, release);
        trp_gameplay_update_announcements(world);
    }
}

static bool is_news(const TrpExtensionHandler *handler, const TrpActor *actor) {
    return !handler->removed && trp_is_live(actor) && (actor->super.state_ & TRP_BEGUN) &&
           !trp_is_a(TrpScene, actor);
}

static bool mark_heard(TrpWorld *world, TrpExtensionHandler *handler, TrpActor *actor) {
    trp_track(actor); /* no handler may have concerned it when it started */
    return trp_map_add(trp_world_allocator(world), &handler->heard, actor->super.handle_) ||
           trp_out_of_memory(trp_world_log(world));
}

static void tell(TrpWorld *world, TrpExtensionHandler *handler, TrpActor *actor, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    Block block = {trp_ref(TrpActor, actor), added};
    bool has_heard = trp_map_find(&handler->heard, block.actor.handle) != NULL;
    if (has_heard == added || (added && !is_news(handler, actor))) {
        return;
    }
    if (!added) {
        trp_map_remove(&handler->heard, block.actor.handle);
    } else if (!mark_heard(world, handler, actor)) {
        return;
    }
    if (!gameplay->restoring) {
        TrpBinding binding = handler->subscription.binding;
        trp_hooks_enter(world);
        trp_invoke(trp_get(world, binding.listener), binding.function, &block);
        trp_hooks_leave(world);
    }
}

void trp_extension_handlers_notify(TrpWorld *world, TrpActor *actor, bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    const TrpKind *kind = actor->super.kind_;
    TrpExtensionHandler *handler;
    gameplay->extension_loops++;
    for (uint32_t at = 0; (handler = trp_subscriptions_next(world, &gameplay->extension_handlers,
                                                            kind, &at)) != NULL;
         at++) {
        tell(world, handler, actor, added);
    }
    end_loop(world, gameplay);
}

void trp_extension_handlers_free(TrpWorld *world, TrpSubscriptionList *handlers) {
    trp_subscriptions_free(world, handlers, release);
}

void trp_extension_handlers_assume_notified(TrpWorld *world, TrpActor *actor) {
    TrpSubscriptionList *handlers = &trp_gameplay_of(world)->extension_handlers;
    TrpExtensionHandler *handler;
    for (uint32_t at = 0;
         (handler = trp_subscriptions_next(world, handlers, actor->super.kind_, &at)); at++) {
        mark_heard(world, handler, actor);
    }
}

void trp_extension_handlers_follow_class(TrpWorld *world, TrpActor *actor, const char *was) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpExtensionHandler *handler;
    gameplay->extension_loops++;
    for (uint32_t at = 0;
         trp_is_live(actor) &&
         (handler = trp_subscriptions_next(world, &gameplay->extension_handlers, NULL, &at));
         at++) {
        bool is_covered = trp_kind_is_a(actor->super.kind_, handler->subscription.actor_class);
        if (is_covered == trp_lineage_includes(was, handler->subscription.actor_class)) {
            continue;
        }
        trp_map_remove(&handler->heard, actor->super.handle_);
        if (is_covered || mark_heard(world, handler, actor)) {
            tell(world, handler, actor, is_covered);
        }
    }
    end_loop(world, gameplay);
}

static void tell_of_each(TrpWorld *world, uint32_t position, const TrpAgedList *actors,
                         bool added) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpSubscriptionList *handlers = &gameplay->extension_handlers;
    gameplay->extension_loops++;
    ((TrpExtensionHandler *)trp_subscriptions_at(handlers, position))->removed = !added;
    TRP_EACH_ITEM (actor, *actors) {
        tell(world, trp_subscriptions_at(handlers, position),
             (TrpActor *)trp_resolve_(world, actor->object), added);
    }
    if (!added) {
        trp_subscriptions_cancel(handlers, trp_subscriptions_at(handlers, position));
    }
    end_loop(world, gameplay);
}

static bool find(TrpWorld *world, const TrpSubscription *wanted, uint32_t *position) {
    TrpSubscriptionList *handlers = &trp_gameplay_of(world)->extension_handlers;
    const TrpExtensionHandler *handler;
    while ((handler = trp_subscriptions_find(world, handlers, wanted, position)) &&
           handler->removed) {
        ++*position;
    }
    return handler != NULL;
}

static bool append(TrpWorld *world, TrpSubscription subscription, uint32_t actor_count,
                   uint32_t *position) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpSubscriptionList *handlers = &gameplay->extension_handlers;
    TrpExtensionHandler handler = {.subscription = subscription};
    if (!trp_subscriptions_reserve(world, handlers, sizeof handler, gameplay->extension_loops != 0,
                                   release) ||
        !trp_map_reserve(trp_world_allocator(world), &handler.heard, actor_count)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    *position = handlers->entries.count;
    trp_subscriptions_append(handlers, &handler);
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
    TrpSubscription subscription = {
        .binding = {{listener->handle_},
                    trp_listener_function(listener, function, &trp_info_TrpActorExtended,
                                          "ref:Actor actor, bool added")},
        .actor_class = actor_class};
    if (!subscription.binding.function || !trp_gameplay_require(world)) {
        return false;
    }
    uint32_t position = 0;
    if (present == find(world, &subscription, &position)) {
        return true;
    }
    TrpAgedList actors;
    bool done = trp_list_actors(world, actor_class, &actors) &&
                (!present || append(world, subscription, actors.count, &position));
    if (done) {
        tell_of_each(world, position, &actors, present);
    }
    trp_list_free(trp_work_allocator(world), &actors);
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
