#include "gameplay/wait.h"

/* A longer chain leaves out its middle, so that a message always has room for the root cause. */
enum { LINKS_IN_FULL = 8 };

typedef struct Wait {
    const TrpGate *gate; /* the first that refuses, or NULL */
    uint32_t other;      /* the listed feature that it waits for, or TRP_NO_FEATURE */
    const char *text;    /* otherwise, the name of one that is not listed, or a function's reason */
} Wait;

typedef struct Marks {
    bool at[TRP_NO_FEATURE + 1];
} Marks;

static TrpLocation either(TrpLocation location, TrpLocation fallback) {
    return location.line ? location : fallback;
}

bool trp_check_feature_count(const TrpRegistry *registry, uint32_t count, const char *name,
                             TrpLocation location) {
    return count < TRP_MAX_FEATURES ||
           trp_error(&registry->log, TRP_LIMIT_EXCEEDED, location,
                     "%s is past the limit of %d features on an actor", name, TRP_MAX_FEATURES);
}

bool trp_progress_add(const TrpAllocator *allocator, TrpProgressList *list,
                      const TrpFeature *feature, TrpObject *implementer, TrpLocation fallback) {
    const TrpRegistry *registry = feature->writer->kind.registry;
    uint32_t twin = trp_progress_find(list, feature->name.text);
    if (twin != TRP_NO_FEATURE) {
        const TrpFeature *first = list->items[twin].feature;
        return trp_error(&registry->log, TRP_DUPLICATE_FEATURE,
                         either(feature->location, either(first->location, fallback)),
                         "an actor has two features called %s, from a %s and a %s; remove one or "
                         "rename it",
                         feature->name.text, first->declarer->name, feature->declarer->name);
    }
    TrpProgress progress = {.feature = feature, .implementer = implementer};
    return trp_check_feature_count(registry, list->count, feature->name.text,
                                   either(feature->location, fallback)) &&
           (trp_list_push(allocator, list, progress) || trp_out_of_memory(&registry->log));
}

/* ---- Gates ---- */

static bool is_set(const TrpObject *object, TrpPath path) {
    const TrpType *type = path.leaf->type;
    const void *value = (const char *)object + path.offset;
    return trp_type_is(type, TRP_REFERS)
               ? trp_resolve_(object->kind_->world, *(const TrpHandle *)value) != NULL
               : trp_value_is_set(type, value);
}

static const TrpFeature *feature_yet_to_begin(const TrpObject *object) {
    return object->state_ & (TRP_BEGUN | TRP_PENDING | TRP_DYING) ? NULL
                                                                  : object->kind_->cls->feature;
}

/* A component that an on_register adds begins play before its siblings have all registered. */
static const TrpFeature *unlisted_feature(const TrpObject *implementer) {
    const TrpWorld *world = implementer->kind_->world;
    const TrpActor *actor = trp_actor_of(implementer);
    const TrpFeature *found = feature_yet_to_begin(&actor->super);
    for (uint32_t place = actor->first_component_; place && !found;) {
        const TrpObject *component = trp_object_at(world, place);
        found = feature_yet_to_begin(component);
        place = component->next_;
    }
    return found;
}

static bool waits_for_others(const TrpInitOrder *order, const TrpProgressList *list, uint32_t index,
                             Wait *wait) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (i != index && list->items[i].feature &&
            !trp_state_reaches(order, list->items[i].state, wait->gate->reached)) {
            wait->other = i;
            return true;
        }
    }
    const TrpObject *implementer = list->items[index].implementer;
    const TrpFeature *unlisted = implementer ? unlisted_feature(implementer) : NULL;
    wait->text = unlisted ? unlisted->name.text : NULL;
    return unlisted != NULL;
}

/* A feature mostly still waits for the one that it waited for before, which spares a search. */
static uint32_t find_awaited(const TrpProgressList *list, uint32_t index, const char *name) {
    uint32_t last = list->items[index].awaited - 1u;
    const TrpFeature *feature = last < list->count ? list->items[last].feature : NULL;
    return feature && feature->name.text == name ? last : trp_progress_find(list, name);
}

static bool refuses(const TrpInitOrder *order, const TrpProgressList *list, uint32_t index,
                    Wait *wait) {
    const TrpGate *gate = wait->gate;
    const TrpObject *implementer = list->items[index].implementer;
    switch (gate->kind) {
    case TRP_GATE_PROPERTY:
        return implementer && !(gate->path.leaf && is_set(implementer, gate->path));
    case TRP_GATE_FEATURE:
        wait->text = gate->name;
        wait->other = find_awaited(list, index, gate->name);
        return wait->other == TRP_NO_FEATURE
                   ? implementer != NULL
                   : !trp_state_reaches(order, list->items[wait->other].state, gate->reached);
    case TRP_GATE_OTHERS:
        return waits_for_others(order, list, index, wait);
    default:
        return implementer && (wait->text = gate->caller(gate->function, implementer)) != NULL;
    }
}

/* The null tag for a feature that has finished or left. */
static TrpTag following_state(const TrpInitOrder *order, const TrpProgress *progress) {
    return !progress->feature || trp_state_is_last(order, progress->state)
               ? (TrpTag){0}
               : order->states[trp_state_rank(order, progress->state)];
}

static Wait wait_for(const TrpInitOrder *order, const TrpProgressList *list, uint32_t index,
                     TrpTag state) {
    const TrpFeature *feature = list->items[index].feature;
    for (uint32_t i = 0; state.id && i < feature->gates.count; i++) {
        if (feature->gates.items[i].state.id == state.id) {
            Wait wait = {.gate = &feature->gates.items[i], .other = TRP_NO_FEATURE};
            if (refuses(order, list, index, &wait)) {
                return wait;
            }
        }
    }
    return (Wait){.other = TRP_NO_FEATURE};
}

TrpTag trp_progress_next(const TrpInitOrder *order, TrpProgressList *list, uint32_t index) {
    TrpTag state = following_state(order, &list->items[index]);
    Wait wait = wait_for(order, list, index, state);
    if (state.id && !wait.gate) {
        return state;
    }
    TrpProgress *progress = &list->items[index];
    progress->awaited = 0;
    if (wait.other != TRP_NO_FEATURE) {
        progress->awaited = (uint16_t)(wait.other + 1);
        progress->awaited_state = list->items[wait.other].state;
    }
    return (TrpTag){0};
}

/* ---- Explaining ---- */

static Wait wait_of(const TrpInitOrder *order, const TrpProgressList *list, uint32_t index) {
    return wait_for(order, list, index, following_state(order, &list->items[index]));
}

static void write_wait(const TrpRegistry *registry, const TrpProgressList *list,
                       TrpProgress progress, Wait wait, TrpBuffer *text) {
    const TrpGate *gate = wait.gate;
    trp_buffer_format(text, "%s waits %s %s", progress.feature->name.text,
                      progress.state.id ? "at" : "before",
                      trp_state_label(registry, progress.state.id ? progress.state : gate->state));
    if (gate->kind == TRP_GATE_FUNCTION) {
        trp_buffer_format(text, ": %s", wait.text);
    } else if (gate->kind == TRP_GATE_PROPERTY) {
        trp_buffer_format(text, ": %s %s", gate->name,
                          gate->path.leaf ? "is not set" : "is not one of its properties");
    } else {
        bool is_listed = wait.other != TRP_NO_FEATURE;
        const char *other = is_listed ? list->items[wait.other].feature->name.text : wait.text;
        trp_buffer_format(text, " for %s to reach %s; ", other,
                          trp_state_label(registry, gate->reached));
        if (!is_listed) {
            trp_buffer_format(text, "the actor has no feature %s", other);
        }
    }
}

/* A chain that ends at an open gate is no stall: the next check moves it on. */
static TrpStall explain(const TrpRegistry *registry, const TrpProgressList *list, uint32_t index,
                        TrpBuffer *text, Marks *told) {
    TrpStall stall = {.found = true};
    size_t start = text->length, cut = start;
    Marks met = {0};
    for (uint32_t links = 0; index != TRP_NO_FEATURE && !met.at[index]; links++) {
        TrpProgress progress = list->items[index];
        Wait wait = wait_of(registry->init_order, list, index);
        if (!wait.gate) {
            trp_buffer_truncate(text, start);
            return (TrpStall){0};
        }
        stall.location = either(stall.location, wait.gate->location);
        if (links > LINKS_IN_FULL) {
            trp_buffer_truncate(text, cut);
            trp_buffer_format(text, "(%u more); ", (unsigned)(links - LINKS_IN_FULL));
        } else {
            cut = text->length;
        }
        write_wait(registry, list, progress, wait, text);
        met.at[index] = told->at[index] = true;
        index = wait.other;
    }
    if (index != TRP_NO_FEATURE) {
        stall.circular = true;
        trp_buffer_append_text(text, "this is a circular wait, so one of these gates must go");
    }
    return stall;
}

TrpStall trp_progress_explain(const TrpRegistry *registry, const TrpProgressList *list,
                              uint32_t index, TrpBuffer *text) {
    return explain(registry, list, index, text, &(Marks){0});
}

size_t trp_progress_report(const TrpRegistry *registry, const TrpProgressList *list,
                           TrpSeverity severity, const char *prefix, TrpLocation fallback) {
    Marks awaited = {0}, told = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        awaited.at[wait_of(registry->init_order, list, i).other] = true;
    }
    size_t count = 0;
    /* First the heads of chains. What is left after them can only be in a circle. */
    for (uint32_t turn = 0, features = list->count; turn < 2 * features; turn++) {
        uint32_t index = turn % features;
        if (told.at[index] || (turn < features && awaited.at[index])) {
            continue;
        }
        TrpBuffer text = {.allocator = registry->allocator};
        TrpStall stall = explain(registry, list, index, &text, &told);
        if (stall.found && text.failed) {
            (void)trp_out_of_memory(&registry->log);
        } else if (stall.found) {
            trp_report(&registry->log, severity, stall.circular ? TRP_CIRCULAR_WAIT : TRP_STALLED,
                       either(stall.location, fallback), "%s: %s", prefix, trp_buffer_text(&text));
        }
        count += stall.found;
        trp_buffer_free(&text);
    }
    return count;
}
