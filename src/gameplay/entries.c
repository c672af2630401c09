/* Init states, listeners, component requests and possession, as a system's entries. */
#include "gameplay/saving.h"
#include "gameplay/state.h"

static const char *const fact_names[TRP_FACT_KIND_COUNT] = {
    [TRP_FACT_FEATURE] = "feature",
    [TRP_FACT_LISTENER] = "listener",
    [TRP_FACT_REQUEST] = "request",
    [TRP_FACT_EXTENSION_HANDLER] = "extension-handler",
};

typedef struct Saving {
    const TrpTagDictionary *tags;
    TrpStateWriter *writer;
} Saving;

static void save_fact(void *user, const TrpGameplayFact *fact) {
    const Saving *saving = user;
    TrpStateWriter *writer = saving->writer;
    trp_write_begin(writer, fact_names[fact->kind]);
    trp_write_text(writer, "name", fact->feature);
    trp_write_text(writer, "state",
                   fact->state.id ? trp_tag_name(saving->tags, fact->state) : NULL);
    trp_write_text(writer, "function", fact->function);
    trp_write_text(writer, "class", fact->actor_class ? fact->actor_class->name : NULL);
    trp_write_text(writer, "component", fact->component_class ? fact->component_class->name : NULL);
    if (fact->count) {
        trp_write_number(writer, "count", fact->count);
    }
    trp_write_object(writer, "object", fact->object);
    trp_write_object(writer, "actor", trp_up(TrpObject, fact->actor));
    trp_write_end(writer);
}

/* A restored controller normally possesses its pawn in on_register. That hook does not run for a
 * deferred controller, nor in a reload, which may replace the pawn; so the pair is saved too. */
static void save_possessions(TrpWorld *world, TrpStateWriter *writer) {
    TrpControllerClass controllers = {trp_class_find(trp_registry(world), "Controller")};
    if (!controllers.cls || controllers.cls->info != &trp_info_TrpController) {
        return;
    }
    TRP_EACH_OF (controllers, controller, world) {
        bool is_deferred = trp_up(TrpObject, controller)->state_ & TRP_PENDING;
        if ((is_deferred || trp_writing(writer) == TRP_WRITING_RELOAD) &&
            trp_controller_of(trp_pawn_of(controller)) == controller) {
            trp_write_begin(writer, "possession");
            trp_write_object(writer, "object", trp_up(TrpObject, controller));
            trp_write_object(writer, "actor", trp_up(TrpObject, trp_pawn_of(controller)));
            trp_write_end(writer);
        }
    }
}

void trp_gameplay_save(TrpWorld *world, void *gameplay, TrpStateWriter *writer) {
    (void)gameplay;
    trp_gameplay_visit(world, save_fact, &(Saving){trp_registry(world)->tags, writer});
    if (trp_writing(writer) != TRP_WRITING_HASH) { /* the controller's `pawn` is in the hash */
        save_possessions(world, writer);
    }
}

/* False if the entry names one that is not here. */
static bool find_object(const TrpSavedEntry *entry, const char *name, TrpObject **object) {
    bool is_here = trp_entry_object(entry, name, object) == TRP_PRESENT;
    *object = is_here ? *object : NULL;
    return is_here;
}

static bool find_class(const TrpWorld *world, const TrpSavedEntry *entry, const char *name,
                       const TrpClass **cls) {
    const char *class_name = trp_entry_text(entry, name);
    *cls = trp_class_find(trp_registry(world), class_name);
    if (class_name && !*cls) {
        trp_warning(entry->log, TRP_UNKNOWN_CLASS, entry->location,
                    "there is no class '%s', so this %s is kept but not used", class_name,
                    entry->name);
    }
    return !class_name || *cls;
}

static bool find_state(const TrpWorld *world, const TrpSavedEntry *entry, TrpTag *state) {
    const char *name = trp_entry_text(entry, "state");
    *state = name ? trp_tag_find(trp_registry(world)->tags, name) : (TrpTag){0};
    if (name && !state->id) {
        trp_warning(entry->log, TRP_UNKNOWN_TAG, entry->location, "there is no init state '%s'",
                    name);
    }
    return !name || state->id;
}

static TrpLoaded load_fact(TrpWorld *world, const TrpSavedEntry *entry) {
    TrpGameplayFact fact = {.feature = trp_entry_text(entry, "name"),
                            .function = trp_entry_text(entry, "function")};
    while (strcmp(fact_names[fact.kind], entry->name) != 0) {
        fact.kind++;
    }
    TrpObject *actor = NULL;
    double count = 0;
    if (fact.kind == TRP_FACT_REQUEST && !trp_entry_number(entry, "count", &count)) {
        return TRP_LOAD_FAILED;
    }
    fact.count = (uint32_t)fmin(fmax(count, 0), INT32_MAX);
    bool is_here = find_object(entry, "object", &fact.object) &&
                   find_object(entry, "actor", &actor) &&
                   find_class(world, entry, "class", &fact.actor_class) &&
                   find_class(world, entry, "component", &fact.component_class) &&
                   find_state(world, entry, &fact.state);
    fact.actor = trp_cast(TrpActor, actor);
    bool is_used = is_here && trp_gameplay_restore(world, &fact, entry->log, entry->location);
    /* The feature of an object that is here starts afresh, and will be saved as it then is. */
    return is_used || (fact.kind == TRP_FACT_FEATURE && fact.object) ? TRP_LOADED : TRP_LOAD_KEEP;
}

TrpLoaded trp_gameplay_load(TrpWorld *world, void *gameplay, const TrpSavedEntry *entry) {
    TrpObject *controller, *pawn;
    (void)gameplay;
    if (strcmp(entry->name, "possession") != 0) {
        return entry->is_later ? load_fact(world, entry) : TRP_LOAD_LATER;
    }
    if (find_object(entry, "object", &controller) && find_object(entry, "actor", &pawn)) {
        trp_possession_restore(trp_cast(TrpController, controller), trp_cast(TrpPawn, pawn));
    }
    return TRP_LOADED;
}
