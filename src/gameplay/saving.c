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

static void tell_interest(const Visit *visit, const TrpInterest *interest, TrpGameplayFact fact) {
    fact.object = trp_get(visit->world, interest->binding.listener);
    fact.function = fact.object ? interest->binding.function->name : NULL;
    fact.actor_class = interest->actor_class;
    fact.component_class = interest->component_class;
    if (fact.object || fact.component_class) {
        tell(visit, fact);
    }
}

static void tell_listeners(const Visit *visit, const TrpRoster *listeners, TrpActor *actor) {
    for (uint32_t i = 0; i < listeners->entries.count; i++) {
        const TrpInitListener *listener = trp_roster_at(listeners, i);
        const char *feature = listener->feature.length ? listener->feature.text : NULL;
        tell_interest(visit, &listener->interest,
                      (TrpGameplayFact){.kind = TRP_FACT_LISTENER,
                                        .actor = actor,
                                        .feature = feature,
                                        .state = listener->state});
    }
}

static void tell_object(const Visit *visit, TrpObject *object) {
    if (trp_instance_of(visit->world, object)->requested) {
        tell(visit, (TrpGameplayFact){.kind = TRP_FACT_REQUESTED, .object = object});
    }
    TrpActor *actor = trp_cast(TrpActor, object);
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
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            tell_object(&each, object);
        }
    }
    tell_listeners(&each, &gameplay->class_listeners, NULL);
    for (uint32_t i = 0; i < gameplay->requests.entries.count; i++) {
        const TrpRequest *request = trp_roster_at(&gameplay->requests, i);
        tell_interest(&each, &request->interest,
                      (TrpGameplayFact){.kind = TRP_FACT_REQUEST, .count = request->count});
    }
    for (uint32_t i = 0; i < gameplay->extension_handlers.entries.count; i++) {
        tell_interest(&each, trp_roster_at(&gameplay->extension_handlers, i),
                      (TrpGameplayFact){.kind = TRP_FACT_EXTENSION_HANDLER});
    }
}

/* ---- Restoring ---- */

bool trp_gameplay_begin_restore(TrpWorld *world) {
    TrpGameplay *gameplay = trp_gameplay_require(world);
    if (gameplay) {
        gameplay->restoring = true;
    }
    return gameplay != NULL;
}

/* Features take their turns in the order of their list, so each goes to the end as it is named. */
static void restore_feature(TrpWorld *world, const TrpGameplayFact *fact, TrpLocation location) {
    TrpActorInit *init = trp_actor_init_find(trp_actor_of(fact->object));
    uint32_t index =
        init ? trp_progress_find(&init->features, trp_interned(world->registry, fact->feature))
             : TRP_NO_FEATURE;
    if (index == TRP_NO_FEATURE || init->features.items[index].implementer != fact->object) {
        trp_warning(trp_world_log(world), TRP_UNKNOWN_MEMBER, location,
                    "%s no longer has the feature %s, so its state is left out",
                    fact->object->kind_->cls->name, fact->feature);
        return;
    }
    TrpProgress progress = init->features.items[index];
    progress.state = fact->state;
    trp_list_remove(&init->features, index);
    init->features.items[init->features.count++] = progress;
}

static bool is_whole(const TrpWorld *world, const TrpGameplayFact *fact) {
    bool has_object = fact->object && trp_live_world(fact->object) == world;
    switch (fact->kind) {
    case TRP_FACT_FEATURE:
        return has_object && fact->feature;
    case TRP_FACT_LISTENER:
        return has_object &&
               (fact->actor ? trp_live_world(fact->actor) == world && !fact->actor_class
                            : fact->actor_class != NULL);
    case TRP_FACT_REQUEST:
        return fact->count != 0;
    case TRP_FACT_REQUESTED:
        return has_object && trp_instance_of(world, fact->object)->count == 1 &&
               trp_is_a(TrpComponent, fact->object);
    default:
        return has_object && fact->kind == TRP_FACT_EXTENSION_HANDLER;
    }
}

bool trp_gameplay_restore(TrpWorld *world, const TrpGameplayFact *fact, TrpLocation location) {
    const TrpLog *log = trp_world_log(world);
    if (!is_whole(world, fact)) {
        return trp_error(log, TRP_BAD_DOCUMENT, location,
                         "this record of a feature, listener or request is incomplete");
    }
    if (fact->state.id && !trp_state_check(world->registry, fact->state, location)) {
        return false;
    }
    if (fact->kind == TRP_FACT_FEATURE) {
        restore_feature(world, fact, location);
        return true;
    }
    if (fact->kind == TRP_FACT_REQUESTED) {
        return trp_instance_of(world, fact->object)->requested = true;
    }
    if (fact->kind == TRP_FACT_REQUEST) {
        TrpRequest *request = trp_request_require(world, fact->actor_class, fact->component_class);
        return request && (request->count = fact->count) != 0;
    }
    if (!trp_class_require_function(fact->object->kind_->cls, fact->function, TRP_WARNING,
                                    location)) {
        return true;
    }
    if (fact->kind == TRP_FACT_EXTENSION_HANDLER) {
        return trp_extension_handler_set(fact->actor_class, fact->object, fact->function, true);
    }
    return (fact->actor || trp_check_actor_class(world, fact->actor_class)) &&
           trp_listener_add(fact->actor, fact->actor_class, fact->object, fact->function,
                            (TrpInitFilter){.feature = fact->feature, .state = fact->state});
}

static void start_features(TrpActor *actor, TrpActorInit *init, void *user) {
    (void)user;
    init->holds++;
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
