/* Listeners to init states, and the one queue through which they all hear. */
#include "gameplay/state.h"

#include <string.h>
#include <troupe/events.h>

/* The parameters of a TrpInitBlock. */
TRP_EVENT(TrpInitStateEntered, (TrpActorRef, actor), (TrpString, feature), (TrpTag, state),
          (TrpObjectRef, implementer));

bool trp_listeners_register(TrpRegistry *registry) {
    return trp_register(TrpInitStateEntered, registry);
}

const TrpType *trp_listener_event(TrpRegistry *registry) {
    return trp_type(TrpInitStateEntered, registry);
}

/* ---- Compacting ---- */

static void free_name(TrpWorld *world, void *entry) {
    const TrpInitListener *listener = entry;
    trp_free(trp_world_allocator(world), (char *)listener->feature.text, listener->feature.capacity,
             1);
}

void trp_listeners_free(TrpWorld *world, TrpSubscriptionList *listeners) {
    trp_subscriptions_free(world, listeners, free_name);
}

static void tidy(TrpWorld *world, TrpSubscriptionList *listeners) {
    if (!trp_gameplay_of(world)->delivering) {
        trp_subscriptions_compact(world, listeners, free_name);
    }
}

/* ---- Delivering ---- */

static bool wants(const TrpWorld *world, const TrpInitListener *listener,
                  const TrpInitBlock *block) {
    return trp_state_reaches(trp_registry(world)->init_order, block->state, listener->state) &&
           (!listener->feature.length || strcmp(listener->feature.text, block->feature.text) == 0);
}

/* `listeners` may be the actor's, and so lasts only while the actor is alive. */
static void deliver_to(TrpWorld *world, TrpSubscriptionList *listeners, const TrpObject *actor,
                       const TrpNotification *notification) {
    bool goes_by_class = listeners == &trp_gameplay_of(world)->class_listeners;
    uint32_t at = notification->is_private ? listeners->entries.count : 0;
    while (at && ((TrpInitListener *)trp_subscriptions_at(listeners, at - 1))->since >=
                     notification->time) {
        at--;
    }
    for (; trp_is_live(actor); at++) {
        const TrpInitListener *listener =
            trp_subscriptions_next(world, listeners, goes_by_class ? actor->kind_ : NULL, &at);
        if (!listener || listener->since > notification->time) {
            return;
        }
        if (wants(world, listener, &notification->block)) {
            TrpBinding binding = listener->subscription.binding;
            TrpInitBlock block = notification->block;
            trp_invoke(trp_get(world, binding.listener), binding.function, &block);
        }
    }
}

static void deliver(TrpWorld *world, TrpGameplay *gameplay) {
    if (gameplay->delivering) {
        return;
    }
    gameplay->delivering = true;
    trp_hooks_enter(world);
    for (uint32_t i = 0; i < gameplay->notifications.count; i++) {
        TrpNotification notification = gameplay->notifications.items[i];
        const TrpActor *actor = trp_get(world, notification.block.actor);
        TrpActorInit *init = trp_actor_init_find(actor);
        if (init && init->listeners.entries.count) {
            deliver_to(world, &init->listeners, &actor->super, &notification);
        }
        deliver_to(world, &gameplay->class_listeners, trp_up(TrpObject, actor), &notification);
    }
    gameplay->notifications.count = 0;
    trp_hooks_leave(world);
    gameplay->delivering = false;
    tidy(world, &gameplay->class_listeners);
}

bool trp_notifications_reserve(TrpWorld *world) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    size_t total = (size_t)gameplay->notifications.count + gameplay->reserved_notifications + 1;
    return trp_list_reserve(trp_world_allocator(world), &gameplay->notifications, total) ||
           trp_out_of_memory(trp_world_log(world));
}

void trp_notify(TrpWorld *world, TrpInitBlock block) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    gameplay->notifications.items[gameplay->notifications.count++] =
        (TrpNotification){.block = block, .time = ++gameplay->clock};
    deliver(world, gameplay);
}

/* ---- Adding and removing ---- */

static bool queue_present_states(TrpWorld *world, const TrpActor *actor, uint64_t time) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    const TrpActorInit *init = trp_actor_init_find(actor);
    for (uint32_t i = 0; init && i < init->features.count; i++) {
        TrpProgress progress = init->features.items[i];
        if (!progress.feature || !progress.state.id) {
            continue;
        }
        if (!trp_notifications_reserve(world)) {
            return false;
        }
        gameplay->notifications.items[gameplay->notifications.count++] =
            (TrpNotification){trp_init_block(init, progress), time, true};
    }
    return true;
}

static bool queue_class_states(TrpWorld *world, const TrpClass *cls, uint64_t time) {
    TrpAgedList actors;
    bool done = trp_list_actors(world, cls, &actors);
    for (uint32_t i = 0; done && i < actors.count; i++) {
        done = queue_present_states(world, (TrpActor *)trp_resolve_(world, actors.items[i].object),
                                    time);
    }
    trp_list_free(trp_work_allocator(world), &actors);
    return done;
}

/* Of an actor or, if that is NULL, of all classes. */
static TrpSubscriptionList *require_list(TrpWorld *world, TrpActor *actor) {
    TrpGameplay *gameplay = trp_gameplay_require(world);
    TrpActorInit *init = gameplay && actor ? trp_actor_init_require(actor) : NULL;
    if (actor) {
        return init ? &init->listeners : NULL;
    }
    return gameplay ? &gameplay->class_listeners : NULL;
}

bool trp_listener_add(TrpActor *actor, const TrpClass *cls, TrpObject *listener,
                      const char *function, TrpInitFilter filter) {
    TrpWorld *world = listener->kind_->world;
    if (!trp_check_serial(world, "listening to init states")) {
        return false;
    }
    const TrpFunction *found =
        trp_listener_function(listener, function, &trp_info_TrpInitStateEntered,
                              "ref:Actor actor, string feature, tag state, ref:Object implementer");
    bool fits = found && (!filter.state.id ||
                          trp_state_check(trp_registry(world), filter.state, TRP_NOWHERE));
    TrpSubscriptionList *listeners = fits ? require_list(world, actor) : NULL;
    if (!listeners) {
        return false;
    }
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpInitListener added = {
        .subscription = {.actor_class = cls, .binding = {{listener->handle_}, found}},
        .state = filter.state,
        .since = ++gameplay->clock};
    const char *name = filter.feature ? filter.feature : "";
    uint32_t queued = gameplay->notifications.count;
    bool done = (trp_subscriptions_reserve(world, listeners, sizeof added, gameplay->delivering,
                                           free_name) &&
                 trp_string_assign(trp_store_of(listener), &added.feature, name, strlen(name))) ||
                trp_out_of_memory(trp_world_log(world));
    if (done && filter.at_once) {
        done = actor ? queue_present_states(world, actor, added.since)
                     : queue_class_states(world, cls, added.since);
    }
    if (!done) {
        gameplay->notifications.count = queued;
        free_name(world, &added);
        return false;
    }
    trp_subscriptions_append(listeners, &added);
    deliver(world, gameplay);
    return true;
}

static bool check_same_world(const TrpWorld *world, const TrpActor *actor) {
    return trp_live_world(actor) == world ||
           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                     "an object cannot listen to an actor of another world");
}

bool trp_listen_to_actor_(TrpActor *actor, TrpObject *listener, const char *function,
                          TrpInitFilter filter) {
    TrpWorld *world = trp_live_world(listener);
    if (!world || !trp_is_live(actor) || !check_same_world(world, actor)) {
        return false;
    }
    return trp_is_restoring(world) || trp_listener_add(actor, NULL, listener, function, filter);
}

bool trp_listen_to_class_(const TrpClass *cls, TrpObject *listener, const char *function,
                          TrpInitFilter filter) {
    TrpWorld *world = trp_live_world(listener);
    return world && trp_check_actor_class(world, cls) &&
           (trp_is_restoring(world) || trp_listener_add(NULL, cls, listener, function, filter));
}

static void stop(TrpSubscriptionList *listeners, const TrpClass *cls, TrpObject *listener,
                 const char *name) {
    TrpWorld *world = listener->kind_->world;
    if (!trp_check_serial(world, "ceasing to listen to init states")) {
        return;
    }
    const TrpFunction *function = trp_class_require_function(
        listener->kind_->cls, name, TRP_AS_ERROR(trp_log_of(listener), TRP_NOWHERE));
    TrpSubscription wanted = {.actor_class = cls, .binding = {{listener->handle_}, function}},
                    *found;
    for (uint32_t at = 0; (found = trp_subscriptions_find(world, listeners, &wanted, &at)) != NULL;
         at++) {
        trp_subscriptions_cancel(listeners, found);
    }
    tidy(world, listeners);
}

void trp_stop_listening_to_actor_(TrpActor *actor, TrpObject *listener, const char *function) {
    TrpActorInit *init = trp_actor_init_find(actor);
    const TrpWorld *world = trp_live_world(listener);
    if (world && trp_live_world(actor) && check_same_world(world, actor) && init) {
        stop(&init->listeners, NULL, listener, function);
    }
}

void trp_stop_listening_to_class_(const TrpClass *cls, TrpObject *listener, const char *function) {
    const TrpWorld *world = trp_live_world(listener);
    if (world && trp_check_class_home(trp_registry(world), cls) && trp_gameplay_of(world)) {
        stop(&trp_gameplay_of(world)->class_listeners, cls, listener, function);
    }
}
