/* Component requests. What they add is marked in its instance, and a clone's copy keeps the mark,
 * so a request needs no list of its own. */
#include "gameplay/state.h"

static TrpRequest *find(TrpWorld *world, const TrpClass *actor_class,
                        const TrpClass *component_class) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpSubscription wanted = {.actor_class = actor_class, .component_class = component_class};
    return gameplay && component_class
               ? trp_subscriptions_find(world, &gameplay->requests, &wanted, &(uint32_t){0})
               : NULL;
}

/* The class of the next request that covers the actor, from `*position` on; or NULL. */
static const TrpClass *next_component(TrpWorld *world, const TrpActor *actor, uint32_t *position) {
    const TrpSubscription *request = trp_subscriptions_next(
        world, &trp_gameplay_of(world)->requests, actor->super.kind_, position);
    ++*position;
    return request && !trp_is_a(TrpScene, actor) ? request->component_class : NULL;
}

static bool is_wanted(TrpWorld *world, const TrpActor *actor, const TrpClass *cls) {
    const TrpClass *each;
    for (uint32_t at = 0; (each = next_component(world, actor, &at)) != NULL;) {
        if (each == cls) {
            return true;
        }
    }
    return false;
}

static void tidy(TrpWorld *world) {
    trp_subscriptions_compact(world, &trp_gameplay_of(world)->requests, NULL);
    trp_gameplay_update_announcements(world);
}

/* The mark is set before any hook runs, since one might withdraw the request. */
static bool add_component(TrpWorld *world, TrpActor *actor, const TrpClass *cls) {
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        const TrpClass *own = component->kind_->cls;
        if (trp_is_live(component) && (own == cls || trp_class_is_a(own, cls->unique_class))) {
            return true;
        }
    }
    TrpObject *component = trp_spawn_deferred(world, (TrpObjectClass){cls}, actor);
    if (component) {
        trp_mark_requested(component);
    }
    return trp_finish_spawn(component);
}

/* The actor is pending, so no hook runs here. */
void trp_requests_apply(TrpWorld *world, TrpActor *actor) {
    const TrpClass *cls;
    for (uint32_t at = 0; (cls = next_component(world, actor, &at)) != NULL;) {
        add_component(world, actor, cls);
    }
    if (trp_gameplay_of(world)->requests.expired_work) {
        tidy(world);
    }
}

static void remove_component(TrpActor *actor, const TrpClass *cls) {
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        if (component->kind_->cls == cls && trp_origin_of(component).is_requested) {
            trp_destroy(component);
        }
    }
}

void trp_requests_follow_class(TrpWorld *world, TrpActor *actor, const char *was) {
    TrpSubscriptionList *requests = &trp_gameplay_of(world)->requests;
    const TrpSubscription *request;
    for (uint32_t at = 0;
         trp_is_live(actor) && (request = trp_subscriptions_next(world, requests, NULL, &at));
         at++) {
        const TrpClass *cls = request->component_class;
        bool is_covered = trp_kind_is_a(actor->super.kind_, request->actor_class);
        if (is_covered && !trp_lineage_includes(was, request->actor_class)) {
            add_component(world, actor, cls);
        } else if (!is_covered && !is_wanted(world, actor, cls)) {
            remove_component(actor, cls);
        }
    }
}

void trp_requests_follow_arrival(TrpWorld *world, TrpActor *actor) {
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        if (trp_origin_of(component).is_requested &&
            !is_wanted(world, actor, component->kind_->cls)) {
            trp_destroy(component);
        }
    }
    if (trp_is_live(actor) && !trp_is_a(TrpScene, actor)) {
        trp_requests_follow_class(world, actor, "");
    }
}

/* Brings actors in line with the requests for `cls`, which hooks may change along the way. */
static bool update_actors(TrpWorld *world, const TrpAgedList *actors, const TrpClass *cls,
                          bool may_add) {
    bool done = true;
    for (uint32_t i = 0; done && i < actors->count; i++) {
        TrpActor *actor = (TrpActor *)trp_resolve_(world, actors->items[i].object);
        if (!trp_is_live(actor)) {
            continue;
        }
        if (!is_wanted(world, actor, cls)) {
            remove_component(actor, cls);
        } else if (may_add && !(actor->super.state_ & TRP_PENDING)) {
            done = add_component(world, actor, cls);
        }
    }
    return done;
}

static bool check_request(const TrpWorld *world, const TrpClass *actor_class, const TrpClass *cls) {
    if (!trp_check_actor_class(world, actor_class)) {
        return false;
    }
    if (!cls || cls->is_actor || cls->kind.registry != trp_registry(world)) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "%s is not a component class of this world's registry",
                         cls ? cls->name : "a null class reference");
    }
    return trp_check_spawnable(cls, TRP_NOWHERE) &&
           trp_check_component(cls, actor_class, NULL, TRP_NOWHERE) && trp_class_baked(cls);
}

TrpRequest *trp_request_require(TrpWorld *world, const TrpClass *actor_class,
                                const TrpClass *component_class) {
    TrpRequest *request = find(world, actor_class, component_class);
    TrpGameplay *gameplay = !request && check_request(world, actor_class, component_class)
                                ? trp_gameplay_require(world)
                                : NULL;
    if (!gameplay) {
        return request;
    }
    if (!trp_subscriptions_reserve(world, &gameplay->requests, sizeof *request, false, NULL)) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    TrpRequest added = {
        .subscription = {.actor_class = actor_class, .component_class = component_class}};
    request = trp_subscriptions_append(&gameplay->requests, &added);
    trp_gameplay_update_announcements(world);
    return request;
}

/* Lowers the request's count. If it reaches 0, the component is taken from `actors`, which then
 * lists the actors of the request's class. */
static void withdraw(TrpWorld *world, TrpRequest *request, const TrpAgedList *actors) {
    if (!request || --request->count) {
        return;
    }
    const TrpClass *cls = request->subscription.component_class;
    trp_subscriptions_cancel(&trp_gameplay_of(world)->requests, &request->subscription);
    tidy(world);
    update_actors(world, actors, cls, false);
}

bool trp_request_component_(TrpWorld *world, const TrpClass *actor_class,
                            const TrpClass *component_class) {
    if (!trp_check_given(NULL, world)) {
        return false;
    }
    if (!trp_check_serial(world, "trp_request_component")) {
        return false;
    }
    /* A whole save has counted what on_register asks for again, but a partial one has not. */
    if (trp_is_restoring(world) && !trp_world_is_receiving(world)) {
        return true;
    }
    TrpRequest *request = trp_request_require(world, actor_class, component_class);
    if (!request || request->count++) {
        return request != NULL;
    }
    TrpAgedList actors;
    bool done = trp_list_actors(world, actor_class, &actors) &&
                update_actors(world, &actors, component_class, true);
    if (!done) {
        withdraw(world, find(world, actor_class, component_class), &actors);
    }
    trp_list_free(trp_work_allocator(world), &actors);
    return done;
}

bool trp_withdraw_component_(TrpWorld *world, const TrpClass *actor_class,
                             const TrpClass *component_class) {
    if (!trp_check_given(NULL, world)) {
        return false;
    }
    if (!trp_check_serial(world, "trp_withdraw_component")) {
        return false;
    }
    if (trp_is_restoring(world)) {
        return true;
    }
    TrpRequest *request = find(world, actor_class, component_class);
    if (!request) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "there is no request to withdraw for a %s on each %s",
                         component_class ? component_class->name : "null class",
                         actor_class ? actor_class->name : "null class");
    }
    TrpAgedList actors = {0};
    if (request->count == 1 && !trp_list_actors(world, actor_class, &actors)) {
        return false;
    }
    withdraw(world, request, &actors);
    trp_list_free(trp_work_allocator(world), &actors);
    return true;
}
