#include "gameplay/saving.h"

#include "gameplay/state.h"

typedef struct Visit {
    const TrpWorld *world;
    TrpFactVisitor *visitor;
    void *user;
} Visit;

static void tell(const Visit *visit, TrpGameplayFact fact) {
    visit->visitor(visit->user, &fact);
}

static void tell_interest(const Visit *visit, const TrpSubscription *subscription,
                          TrpGameplayFact fact) {
    fact.object = trp_get(visit->world, subscription->binding.listener);
    fact.function = fact.object ? subscription->binding.function->name : NULL;
    fact.actor_class = subscription->actor_class;
    fact.component_class = subscription->component_class;
    if (fact.object || fact.component_class) {
        tell(visit, fact);
    }
}

static void tell_listeners(const Visit *visit, const TrpSubscriptionList *listeners,
                           TrpActor *actor) {
    for (uint32_t i = 0; i < listeners->entries.count; i++) {
        const TrpInitListener *listener = trp_subscriptions_at(listeners, i);
        const char *feature = listener->feature.length ? listener->feature.text : NULL;
        tell_interest(visit, &listener->subscription,
                      (TrpGameplayFact){.kind = TRP_FACT_LISTENER,
                                        .actor = actor,
                                        .feature = feature,
                                        .state = listener->state});
    }
}

static void tell_actor(const Visit *visit, TrpActor *actor) {
    const TrpActorInit *init = trp_actor_init_find(actor);
    if (!init) {
        return;
    }
    TRP_EACH_ITEM (progress, init->features) {
        tell(visit, (TrpGameplayFact){.kind = TRP_FACT_FEATURE,
                                      .object = progress->implementer,
                                      .feature = progress->feature->name.text,
                                      .state = progress->state});
    }
    tell_listeners(visit, &init->listeners, actor);
}

void trp_gameplay_visit(const TrpWorld *world, TrpFactVisitor *visit, void *user) {
    const TrpGameplay *gameplay = trp_gameplay_of(world);
    const Visit each = {world, visit, user};
    if (!gameplay) {
        return;
    }
    for (TrpScene *scene = NULL;
         gameplay->by_block.count && (scene = trp_scene_next(world, scene));) {
        for (TrpActor *actor = trp_up(TrpActor, scene); actor;
             actor = trp_next_actor(world, scene, actor)) {
            tell_actor(&each, actor);
        }
    }
    tell_listeners(&each, &gameplay->class_listeners, NULL);
    for (uint32_t i = 0; i < gameplay->requests.entries.count; i++) {
        const TrpRequest *request = trp_subscriptions_at(&gameplay->requests, i);
        tell_interest(&each, &request->subscription,
                      (TrpGameplayFact){.kind = TRP_FACT_REQUEST, .count = request->count});
    }
    for (uint32_t i = 0; i < gameplay->extension_handlers.entries.count; i++) {
        tell_interest(&each, trp_subscriptions_at(&gameplay->extension_handlers, i),
                      (TrpGameplayFact){.kind = TRP_FACT_EXTENSION_HANDLER});
    }
}

/* ---- Restoring ---- */

static void rejoin(TrpObject *object) {
    if (object->kind_->cls->feature && (object->state_ & TRP_REGISTERED) &&
        !trp_is_leaving(trp_world(object), object)) {
        trp_features_register(object, NULL, NULL);
    }
}

/* The objects that live on through a reload join in the order in which a load registers them. */
void trp_gameplay_begin_restore(TrpWorld *world) {
    trp_gameplay_of(world)->restoring = true;
    trp_gameplay_clear(world);
    trp_gameplay_update_announcements(world);
    for (TrpScene *scene = NULL;
         trp_gameplay_of(world)->by_block.count && (scene = trp_scene_next(world, scene));) {
        TrpActor *root = &scene->super;
        for (TrpActor *actor = root; actor; actor = trp_next_actor(world, root, actor)) {
            for (uint32_t place = actor->first_component_; place;) {
                TrpObject *component = trp_object_at(world, place);
                rejoin(component);
                place = component->next_;
            }
            rejoin(&actor->super);
        }
    }
}

/* Features take their turns in the order of their list, so each goes to the end as it is named. */
static bool restore_feature(TrpWorld *world, const TrpGameplayFact *fact) {
    TrpActorInit *init = trp_actor_init_find(trp_actor_of(fact->object));
    uint32_t index =
        init ? trp_progress_find(&init->features, trp_interned(trp_registry(world), fact->feature))
             : TRP_NO_FEATURE;
    if (index == TRP_NO_FEATURE || init->features.items[index].implementer != fact->object) {
        return false;
    }
    TrpProgress progress = init->features.items[index];
    progress.state = fact->state;
    trp_list_remove(&init->features, index);
    init->features.items[init->features.count++] = progress;
    return true;
}

static bool can_be_requested(const TrpClass *actor, const TrpClass *cls) {
    return cls && trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent)) && !trp_class_is_abstract(cls) &&
           (!cls->owner_class || trp_class_is_a(actor, cls->owner_class));
}

static bool is_whole(const TrpGameplayFact *fact) {
    bool has_actor_class = fact->actor_class && fact->actor_class->is_actor;
    switch (fact->kind) {
    case TRP_FACT_FEATURE:
        return fact->object && fact->feature;
    case TRP_FACT_LISTENER:
        return fact->object && fact->function &&
               (fact->actor ? !fact->actor_class : has_actor_class);
    case TRP_FACT_REQUEST:
        return fact->count && has_actor_class &&
               can_be_requested(fact->actor_class, fact->component_class);
    default:
        return fact->object && fact->function && has_actor_class;
    }
}

static bool restore_interest(TrpWorld *world, const TrpGameplayFact *fact) {
    const TrpFunction *function = trp_class_function(fact->object->kind_->cls, fact->function);
    const TrpType *event = fact->kind == TRP_FACT_LISTENER
                               ? trp_listener_event(trp_registry(world))
                               : trp_extension_event(trp_registry(world));
    if (!function || !event || !trp_function_can_listen(function, event->signature)) {
        return false;
    }
    return fact->kind == TRP_FACT_LISTENER
               ? trp_listener_add(fact->actor, fact->actor_class, fact->object, fact->function,
                                  (TrpInitFilter){.feature = fact->feature, .state = fact->state})
               : trp_extension_handler_set(fact->actor_class, fact->object, fact->function, true);
}

bool trp_gameplay_restore(TrpWorld *world, const TrpGameplayFact *fact, const TrpLog *log,
                          TrpLocation location) {
    const TrpInitOrder *order = trp_observe(trp_registry(world)->init_order);
    if (!is_whole(fact)) {
        return trp_error(
            log, TRP_BAD_DOCUMENT, location,
            "a feature, listener or request is incomplete, or no longer fits its classes");
    }
    if (fact->state.id && !(order && trp_state_rank(order, fact->state))) {
        return trp_error(log, TRP_UNKNOWN_STATE, location, "%s is no longer an init state",
                         trp_tag_name(trp_registry(world)->tags, fact->state));
    }
    if (fact->kind == TRP_FACT_REQUEST) {
        TrpRequest *request = trp_request_require(world, fact->actor_class, fact->component_class);
        return request && (request->count += fact->count) != 0;
    }
    const char *name = fact->object->kind_->cls->name;
    if (fact->kind == TRP_FACT_FEATURE) {
        return restore_feature(world, fact) ||
               trp_error(log, TRP_UNKNOWN_MEMBER, location,
                         "%s no longer has the feature %s, so its state is left out", name,
                         fact->feature);
    }
    return restore_interest(world, fact) ||
           trp_error(log, TRP_UNKNOWN_FUNCTION, location,
                     "%s has no function '%s' that can listen, so it is kept but not used", name,
                     fact->function);
}

static void start_features(TrpActor *actor, TrpActorInit *init, void *user) {
    (void)user;
    init->users++;
    TRP_EACH_ITEM (progress, init->features) {
        progress->started = (progress->implementer->state_ & TRP_BEGUN) != 0;
    }
    trp_actor_init_release(actor->super.kind_->world, init);
}

void trp_gameplay_end_restore(TrpWorld *world) {
    trp_waiting_visit(world, start_features, NULL);
    trp_gameplay_of(world)->restoring = false;
    trp_gameplay_update_announcements(world);
}
