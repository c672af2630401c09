/* Init states, listeners, component requests and possession, as the entries of a difference. */
#include "gameplay/saving.h"
#include "state/systems.h"

#include <troupe/gameplay.h>

static const char *const fact_tags[TRP_FACT_KIND_COUNT] = {
    [TRP_FACT_FEATURE] = "feature",
    [TRP_FACT_LISTENER] = "listener",
    [TRP_FACT_REQUEST] = "request",
    [TRP_FACT_EXTENSION_HANDLER] = "extension-handler",
};

static void capture_fact(void *user, const TrpGameplayFact *fact) {
    TrpCapture *capture = user;
    TrpDifference *difference = capture->difference;
    const char *object = trp_capture_address_text(capture, fact->object);
    const char *actor = trp_capture_address_text(capture, fact->actor);
    const char *const *fields = TRP_FIELDS(
        "name", trp_difference_text(difference, fact->feature), "state",
        fact->state.id ? trp_tag_name(capture->world->registry->tags, fact->state) : NULL,
        "function", fact->function, "class", fact->actor_class ? fact->actor_class->name : NULL,
        "component", fact->component_class ? fact->component_class->name : NULL, "count",
        fact->count ? trp_capture_number_text(capture, fact->count) : NULL, "object", object,
        "actor", actor);
    (void)trp_difference_push(difference, &difference->entries,
                              trp_capture_entry(capture, fact_tags[fact->kind], fields));
}

/* A controller takes up its pawn again in on_register. That does not run for one that is deferred,
 * nor in a reload, where the pawn may be replaced. */
static void capture_possessions(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    TrpControllerClass controllers = {trp_class_find(capture->world->registry, "Controller")};
    if (!controllers.cls || controllers.cls->info != &trp_info_TrpController) {
        return;
    }
    TRP_EACH_OF (controllers, controller, capture->world) {
        bool is_deferred = trp_up(TrpObject, controller)->state_ & TRP_PENDING;
        if ((is_deferred || difference->is_live) &&
            trp_controller_of(trp_pawn_of(controller)) == controller) {
            const char *object = trp_capture_address_text(capture, controller);
            const char *pawn = trp_capture_address_text(capture, trp_pawn_of(controller));
            (void)trp_difference_push(
                difference, &difference->entries,
                trp_capture_entry(capture, "possession",
                                  TRP_FIELDS("object", object, "actor", pawn)));
        }
    }
}

void trp_capture_gameplay(TrpCapture *capture) {
    trp_gameplay_visit(capture->world, capture_fact, capture);
    capture_possessions(capture);
}

TrpOutcome trp_restore_possession(TrpApply *apply, const TrpStateEntry *entry) {
    TrpObject *controller, *pawn;
    if (trp_entry_object(apply, entry, "object", &controller) &&
        trp_entry_object(apply, entry, "actor", &pawn)) {
        trp_possession_restore(trp_cast(TrpController, controller), trp_cast(TrpPawn, pawn));
    }
    return TRP_RESTORED;
}

static bool find_class(TrpApply *apply, const TrpStateEntry *entry, const char *name,
                       const TrpClass **cls) {
    const char *class_name = trp_entry_get(entry, name);
    *cls = trp_class_find(apply->world->registry, class_name);
    if (class_name && !*cls) {
        trp_apply_say(apply, entry, TRP_WARNING, TRP_UNKNOWN_CLASS,
                      "there is no class '%s', so this %s is kept but not used", class_name,
                      entry->tag);
    }
    return !class_name || *cls;
}

static bool find_state(TrpApply *apply, const TrpStateEntry *entry, TrpTag *state) {
    const char *name = trp_entry_get(entry, "state");
    *state = name ? trp_tag_find(apply->world->registry->tags, name) : (TrpTag){0};
    if (name && !state->id) {
        trp_apply_say(apply, entry, TRP_WARNING, TRP_UNKNOWN_TAG, "there is no init state '%s'",
                      name);
    }
    return !name || state->id;
}

TrpOutcome trp_restore_fact(TrpApply *apply, const TrpStateEntry *entry) {
    TrpGameplayFact fact = {.feature = trp_entry_get(entry, "name"),
                            .function = trp_entry_get(entry, "function")};
    while (strcmp(fact_tags[fact.kind], entry->tag) != 0) {
        fact.kind++;
    }
    TrpObject *actor = NULL;
    double count = 0;
    if (fact.kind == TRP_FACT_REQUEST && !trp_entry_number(apply, entry, "count", &count)) {
        return TRP_FAILED;
    }
    fact.count = count < INT32_MAX ? (uint32_t)count : INT32_MAX;
    bool is_here = trp_entry_object(apply, entry, "object", &fact.object) &&
                   trp_entry_object(apply, entry, "actor", &actor) &&
                   find_class(apply, entry, "class", &fact.actor_class) &&
                   find_class(apply, entry, "component", &fact.component_class) &&
                   find_state(apply, entry, &fact.state);
    fact.actor = trp_cast(TrpActor, actor);
    bool is_used = is_here && trp_gameplay_restore(apply->world, &fact, &apply->log,
                                                   trp_apply_location(apply, entry->line));
    /* The feature of an object that is here starts afresh, and will be captured as it then is. */
    return is_used || (fact.kind == TRP_FACT_FEATURE && fact.object) ? TRP_RESTORED : TRP_KEEP;
}
