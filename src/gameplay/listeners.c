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

/* ---- Sweeping ---- */

static void free_name(TrpWorld *world, TrpInitListener *listener) {
    trp_free(&world->allocator, (char *)listener->feature.text, listener->feature.capacity, 1);
}

void trp_listeners_free(TrpWorld *world, TrpInitListeners *listeners) {
    TRP_EACH_ITEM (listener, listeners->list) {
        free_name(world, listener);
    }
    trp_list_free(&world->allocator, &listeners->list);
    trp_map_free(&world->allocator, &listeners->last_of);
}

static void blank(TrpInitListeners *listeners, TrpInitListener *listener) {
    listeners->blanks += listener->binding.listener.handle != 0;
    listener->binding.listener.handle = 0;
}

static void sweep(TrpWorld *world, TrpInitListeners *listeners) {
    if (trp_gameplay_of(world)->delivering) {
        return;
    }
    uint32_t kept = 0;
    TRP_EACH_ITEM (listener, listeners->list) {
        if (trp_get(world, listener->binding.listener)) {
            listeners->list.items[kept++] = *listener;
        } else {
            free_name(world, listener);
        }
    }
    listeners->list.count = kept;
    listeners->blanks = listeners->indexed = 0;
    trp_map_free(&world->allocator, &listeners->last_of);
}

static void sweep_if_sparse(TrpWorld *world, TrpInitListeners *listeners) {
    if (listeners->blanks > listeners->list.count / 2) {
        sweep(world, listeners);
    }
}

/* ---- Delivering ---- */

static bool wants(const TrpWorld *world, const TrpInitListener *listener, const TrpObject *actor,
                  const TrpInitBlock *block) {
    return (!listener->actor_class || trp_kind_is_a(actor->kind_, listener->actor_class)) &&
           trp_state_reaches(world->registry->init_order, block->state, listener->state) &&
           (!listener->feature.length || strcmp(listener->feature.text, block->feature.text) == 0);
}

/* `listeners` may be the actor's, and so lasts only while that is well. */
static void deliver_to(TrpWorld *world, TrpInitListeners *listeners, const TrpObject *actor,
                       const TrpNotice *notice) {
    uint32_t index = notice->is_private ? listeners->list.count : 0;
    while (index && listeners->list.items[index - 1].since >= notice->time) {
        index--;
    }
    for (; trp_is_well(actor) && index < listeners->list.count; index++) {
        TrpInitListener *listener = &listeners->list.items[index];
        if (listener->since > notice->time) {
            return;
        }
        TrpObject *object = trp_get(world, listener->binding.listener);
        if (!object) {
            blank(listeners, listener);
        } else if (wants(world, listener, actor, &notice->block)) {
            TrpInitBlock block = notice->block;
            trp_invoke(object, listener->binding.function, &block);
        }
    }
}

static void deliver(TrpWorld *world, TrpGameplay *gameplay) {
    if (gameplay->delivering) {
        return;
    }
    gameplay->delivering = true;
    world->busy++;
    for (uint32_t i = 0; i < gameplay->notices.count; i++) {
        TrpNotice notice = gameplay->notices.items[i];
        const TrpActor *actor = trp_get(world, notice.block.actor);
        TrpActorInit *init = trp_actor_init_find(actor);
        if (init && init->listeners.list.count) {
            deliver_to(world, &init->listeners, &actor->super, &notice);
        }
        deliver_to(world, &gameplay->class_listeners, trp_up(TrpObject, actor), &notice);
    }
    gameplay->notices.count = 0;
    world->busy--;
    gameplay->delivering = false;
    sweep_if_sparse(world, &gameplay->class_listeners);
}

bool trp_notices_reserve(TrpWorld *world) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    size_t total = (size_t)gameplay->notices.count + gameplay->promised_notices + 1;
    return trp_list_reserve(&world->allocator, &gameplay->notices, total) ||
           trp_out_of_memory(trp_world_log(world));
}

void trp_notify(TrpWorld *world, TrpInitBlock block) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    const TrpActorInit *init = trp_actor_init_find(trp_get(world, block.actor));
    if (gameplay->class_listeners.list.count || (init && init->listeners.list.count)) {
        gameplay->notices.items[gameplay->notices.count++] =
            (TrpNotice){.block = block, .time = ++gameplay->clock};
        deliver(world, gameplay);
    }
}

/* ---- Adding and removing ---- */

/* A full list is swept, and then left at most half full, so that sweeping stays rare. */
static bool make_room(TrpWorld *world, TrpInitListeners *listeners) {
    if (listeners->list.count < listeners->list.capacity) {
        return true;
    }
    sweep(world, listeners);
    return trp_list_reserve(&world->allocator, &listeners->list,
                            (size_t)listeners->list.count * 2 + 1);
}

static bool queue_present_states(TrpWorld *world, const TrpActor *actor, uint64_t time) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    const TrpActorInit *init = trp_actor_init_find(actor);
    for (uint32_t i = 0; init && i < init->features.count; i++) {
        TrpProgress progress = init->features.items[i];
        if (!progress.feature || !progress.state.id) {
            continue;
        }
        if (!trp_notices_reserve(world)) {
            return false;
        }
        gameplay->notices.items[gameplay->notices.count++] =
            (TrpNotice){trp_init_block(init, progress), time, true};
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
    trp_list_free(&world->heap.source, &actors);
    return done;
}

/* Of an actor or, if that is NULL, of all classes. */
static TrpInitListeners *require_list(TrpWorld *world, TrpActor *actor) {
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
    bool fits =
        found && (!filter.state.id || trp_state_check(world->registry, filter.state, TRP_NOWHERE));
    TrpInitListeners *listeners = fits ? require_list(world, actor) : NULL;
    if (!listeners) {
        return false;
    }
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpInitListener added = {.binding = {{listener->handle_}, found},
                             .actor_class = cls,
                             .state = filter.state,
                             .since = ++gameplay->clock};
    const char *name = filter.feature ? filter.feature : "";
    uint32_t queued = gameplay->notices.count;
    bool done = (make_room(world, listeners) &&
                 trp_string_assign(trp_store_of(listener), &added.feature, name, strlen(name))) ||
                trp_out_of_memory(trp_world_log(world));
    if (done && filter.at_once) {
        done = actor ? queue_present_states(world, actor, added.since)
                     : queue_class_states(world, cls, added.since);
    }
    if (!done) {
        gameplay->notices.count = queued;
        free_name(world, &added);
        return false;
    }
    listeners->list.items[listeners->list.count++] = added;
    deliver(world, gameplay);
    return true;
}

bool trp_listen_to_actor_(TrpActor *actor, TrpObject *listener, const char *function,
                          TrpInitFilter filter) {
    TrpWorld *world = trp_live_world(listener);
    if (!world || !trp_is_well(actor)) {
        return false;
    }
    if (trp_live_world(actor) != world) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "an object cannot listen to an actor of another world");
    }
    return trp_is_restoring(world) || trp_listener_add(actor, NULL, listener, function, filter);
}

bool trp_listen_to_class_(const TrpClass *cls, TrpObject *listener, const char *function,
                          TrpInitFilter filter) {
    TrpWorld *world = trp_live_world(listener);
    return world && trp_check_actor_class(world, cls) &&
           (trp_is_restoring(world) || trp_listener_add(NULL, cls, listener, function, filter));
}

/* Leaves out the last few, which are as quick to search, and those for which there is no memory. */
static void extend_index(TrpWorld *world, TrpInitListeners *listeners) {
    enum { FEW = 32 };
    for (; listeners->list.count - listeners->indexed > FEW; listeners->indexed++) {
        TrpInitListener *each = &listeners->list.items[listeners->indexed];
        TrpHandle object = each->binding.listener.handle;
        TrpMapEntry *last =
            object ? trp_map_add(&world->allocator, &listeners->last_of, object) : NULL;
        if (last) {
            each->earlier = (uint32_t)last->number;
            last->number = listeners->indexed + 1;
        } else if (object) {
            return;
        }
    }
}

/* The next that may be the object's, going backwards. Both positions are plus one. */
static uint32_t candidate_before(const TrpInitListeners *listeners, TrpHandle object,
                                 uint32_t position) {
    if (position <= listeners->indexed) {
        return listeners->list.items[position - 1].earlier;
    }
    if (position - 1 > listeners->indexed) {
        return position - 1;
    }
    const TrpMapEntry *last = trp_map_find(&listeners->last_of, object);
    return last ? (uint32_t)last->number : 0;
}

static void stop(TrpInitListeners *listeners, const TrpClass *cls, TrpObject *listener,
                 const char *name) {
    TrpWorld *world = listener->kind_->world;
    if (!trp_check_serial(world, "ceasing to listen to init states")) {
        return;
    }
    const TrpFunction *function =
        trp_class_require_function(listener->kind_->cls, name, TRP_ERROR, TRP_NOWHERE);
    extend_index(world, listeners);
    for (uint32_t at = listeners->list.count; at;
         at = candidate_before(listeners, listener->handle_, at)) {
        TrpInitListener *each = &listeners->list.items[at - 1];
        if (each->binding.listener.handle == listener->handle_ &&
            each->binding.function == function && each->actor_class == cls) {
            blank(listeners, each);
        }
    }
    sweep_if_sparse(world, listeners);
}

void trp_stop_listening_to_actor_(TrpActor *actor, TrpObject *listener, const char *function) {
    TrpActorInit *init = trp_actor_init_find(actor);
    const TrpWorld *world = trp_live_world(listener);
    if (init && world && world == trp_live_world(actor)) {
        stop(&init->listeners, NULL, listener, function);
    }
}

void trp_stop_listening_to_class_(const TrpClass *cls, TrpObject *listener, const char *function) {
    const TrpWorld *world = trp_live_world(listener);
    if (world && trp_gameplay_of(world)) {
        stop(&trp_gameplay_of(world)->class_listeners, cls, listener, function);
    }
}
