/* Asking about an actor's features, and the stall report. */
#include "gameplay/state.h"

static uint32_t index_of(const TrpActor *actor, const TrpActorInit *init, const char *feature) {
    return init ? trp_progress_find(&init->features, trp_interned(trp_registry(actor), feature))
                : TRP_NO_FEATURE;
}

TrpTag trp_feature_state_(const TrpActor *actor, const char *feature) {
    const TrpActorInit *init = trp_actor_init_find(actor);
    uint32_t index = index_of(actor, init, feature);
    return index != TRP_NO_FEATURE ? init->features.items[index].state : (TrpTag){0};
}

bool trp_feature_reached_(const TrpActor *actor, const char *feature, TrpTag state) {
    const TrpWorld *world = trp_live_world(actor);
    return world && trp_state_check(trp_registry(world), state, TRP_NOWHERE) &&
           trp_state_reaches(trp_registry(world)->init_order, trp_feature_state(actor, feature),
                             state);
}

bool trp_features_reached_(const TrpActor *actor, TrpTag state, const char *except) {
    const TrpWorld *world = trp_live_world(actor);
    const TrpActorInit *init = trp_actor_init_find(actor);
    uint32_t left_out = index_of(actor, init, except);
    bool reached = world && trp_state_check(trp_registry(world), state, TRP_NOWHERE);
    for (uint32_t i = 0; reached && init && i < init->features.count; i++) {
        const TrpProgress *progress = &init->features.items[i];
        reached = i == left_out || !progress->feature ||
                  trp_state_reaches(trp_registry(world)->init_order, progress->state, state);
    }
    return reached;
}

TrpFeatureStatus trp_feature_at_(const TrpActor *actor, size_t index) {
    const TrpActorInit *init = trp_actor_init_find(actor);
    for (uint32_t i = 0; init && i < init->features.count; i++) {
        const TrpProgress *progress = &init->features.items[i];
        if (progress->feature && !index--) {
            return (TrpFeatureStatus){
                progress->feature->name.text, progress->implementer, progress->state,
                trp_state_is_last(trp_registry(actor)->init_order, progress->state)};
        }
    }
    return (TrpFeatureStatus){0};
}

bool trp_feature_explain_(const TrpActor *actor, const char *feature, TrpBuffer *text) {
    if (!trp_check_given(trp_context_log(actor), text)) {
        return false;
    }
    const TrpActorInit *init = trp_actor_init_find(actor);
    uint32_t index = index_of(actor, init, feature);
    return index != TRP_NO_FEATURE &&
           trp_progress_explain(trp_registry(actor), &init->features, index, text).found;
}

static void report_actor(TrpActor *actor, TrpActorInit *init, void *count) {
    const TrpRegistry *registry = trp_registry(actor);
    TrpBuffer address = {.allocator = registry->allocator};
    trp_address(actor, NULL, &address);
    /* A serial number alone would tell the reader nothing. */
    if (*trp_buffer_text(&address) == '@') {
        trp_buffer_format(&address, " (%s)", actor->super.kind_->cls->name);
    }
    if (address.failed) {
        (void)trp_out_of_memory(&registry->log);
    }
    *(size_t *)count += trp_progress_report(registry, &init->features, TRP_WARNING,
                                            trp_buffer_text(&address), TRP_NOWHERE);
    trp_buffer_free(&address);
}

size_t trp_report_stalls(TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    size_t count = 0;
    if (trp_check_serial(world, "trp_report_stalls")) {
        trp_waiting_visit(world, report_actor, &count);
        for (const TrpSystem *each = NULL; (each = trp_system_next(trp_registry(world), each));) {
            void *state = each->report_stalls ? trp_system_find_(world, each) : NULL;
            count += state ? each->report_stalls(world, state) : 0;
        }
    }
    return count;
}
