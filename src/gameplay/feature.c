#include "gameplay/feature.h"

#include "gameplay/state.h"
#include "reflect/declare.h"
#include "reflect/struct_hooks.h"

#include <string.h>

static bool keep_location(TrpRegistry *registry, TrpLocation *location) {
    return !location->file || (location->file = trp_intern(registry, location->file)) != NULL;
}

/* Gives the class copies of its inherited features, which it can then change. */
static bool own_features(TrpClass *cls) {
    if (!cls->feature || cls->feature->writer == cls) {
        return true;
    }
    TrpFeature *first = NULL, **link = &first;
    for (const TrpFeature *inherited = cls->feature; inherited; inherited = inherited->next) {
        TrpFeature *copy = trp_class_new(cls, TrpFeature, 1);
        if (!copy) {
            return false;
        }
        *copy = *inherited;
        copy->writer = cls;
        /* The copy shares the parent's lists. With no spare capacity, its first addition
         * reallocates and leaves the parent's list alone. */
        copy->gates.capacity = copy->gates.count;
        copy->handlers.capacity = copy->handlers.count;
        *link = copy;
        link = &copy->next;
    }
    cls->feature = first;
    return true;
}

static const char *feature_name(TrpRegistry *registry, const char *name, TrpLocation location) {
    if (!trp_is_plain_name(name)) {
        (void)trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                        "'%s' cannot be a feature's name; use letters, digits, _ and -", name);
        return NULL;
    }
    return trp_intern(registry, name);
}

/* A class's first feature adds the hooks that register, start and unregister all of them. */
static bool prepare_class(TrpClass *cls, TrpLocation location) {
    TrpRegistry *registry = cls->kind.registry;
    if (cls->feature) {
        return own_features(cls);
    }
    if (!cls->is_actor && !trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent))) {
        return trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                         "%s cannot have a feature; only actors and components can", cls->name);
    }
    return trp_init_order_start(registry) &&
           trp_class_add_hook(cls, TRP_HOOK_ON_REGISTER,
                              (TrpCallable){trp_features_register, NULL}) &&
           trp_class_add_hook(cls, TRP_HOOK_BEGIN_PLAY, (TrpCallable){trp_features_start, NULL}) &&
           trp_class_add_hook(cls, TRP_HOOK_ON_UNREGISTER,
                              (TrpCallable){trp_features_unregister, NULL});
}

TrpFeature *trp_class_add_feature(TrpClass *cls, const char *name, TrpLocation location) {
    TrpRegistry *registry = cls->kind.registry;
    if (!(name = feature_name(registry, name, location)) || !keep_location(registry, &location) ||
        !prepare_class(cls, location)) {
        return NULL;
    }
    uint32_t count = 0;
    TrpFeature *last = NULL, *feature = (TrpFeature *)cls->feature;
    for (; feature && feature->name.text != name; feature = feature->next) {
        last = feature;
        count++;
    }
    if (feature && feature->declarer == cls) {
        (void)trp_error(&registry->log, TRP_DUPLICATE_FEATURE, location,
                        "%s declares the feature %s twice; put its gates together", cls->name,
                        name);
        return NULL;
    }
    if (!feature) {
        if (!trp_check_feature_count(registry, count, name, location) ||
            !(feature = trp_class_new(cls, TrpFeature, 1))) {
            return NULL;
        }
        feature->name = (TrpString){name, (uint32_t)strlen(name), 0};
        feature->writer = cls;
        if (last) {
            last->next = feature;
        } else {
            cls->feature = feature;
        }
    }
    feature->declarer = cls;
    feature->location = location;
    return feature;
}

static bool add_gate(TrpFeature *feature, TrpGateKind kind, TrpGate gate) {
    TrpRegistry *registry = feature->writer->kind.registry;
    gate.kind = kind;
    return trp_list_push(trp_class_storage(feature->writer), &feature->gates, gate) ||
           trp_out_of_memory(&registry->log);
}

static bool add_feature_gate(TrpFeature *feature, const TrpFeatureRule *rule, TrpGate gate) {
    TrpRegistry *registry = feature->writer->kind.registry;
    bool is_for_others = strcmp(rule->feature, "*") == 0;
    gate.name = is_for_others ? NULL : feature_name(registry, rule->feature, gate.location);
    gate.reached =
        rule->reached ? trp_state_named(registry, rule->reached, gate.location) : gate.state;
    return (is_for_others || gate.name) && gate.reached.id &&
           add_gate(feature, is_for_others ? TRP_GATE_OTHERS : TRP_GATE_FEATURE, gate);
}

bool trp_feature_add_gates(TrpFeature *feature, const TrpFeatureRule *rule, TrpGateCaller *caller,
                           TrpLocation location) {
    TrpRegistry *registry = feature->writer->kind.registry;
    const char *lack = NULL;
    if (!rule->state) {
        lack = "the state that it guards";
    } else if (rule->reached && !rule->feature) {
        lack = "the feature that is to reach that state";
    } else if (!rule->property && !rule->feature && !rule->gate && !rule->handler) {
        lack = "a property or a feature to wait for";
    }
    if (lack) {
        return trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                         "a gate of the feature %s must name %s", feature->name.text, lack);
    }
    TrpGate gate = {.state = trp_state_named(registry, rule->state, location),
                    .function = rule->gate,
                    .caller = caller,
                    .location = location};
    return gate.state.id && keep_location(registry, &gate.location) &&
           (!rule->property || ((gate.name = trp_intern(registry, rule->property)) != NULL &&
                                add_gate(feature, TRP_GATE_PROPERTY, gate))) &&
           (!rule->feature || add_feature_gate(feature, rule, gate)) &&
           (!rule->gate || add_gate(feature, TRP_GATE_FUNCTION, gate));
}

static bool find_property(const TrpClass *cls, TrpGate *gate) {
    TrpRegistry *registry = cls->kind.registry;
    TrpType layout = cls->layout; /* which lists its own properties only once the class is closed */
    layout.members = cls->properties.items;
    layout.count = cls->properties.count;
    TrpPath path;
    TrpDiagnosticContext context = {&registry->log, cls->info ? TRP_ERROR : TRP_WARNING,
                                    gate->location};
    if (!trp_path_find(registry, cls, &layout, gate->name, &path, &context)) {
        return !cls->info;
    }
    trp_path_note_renamed(&registry->log, cls->name, gate->name, path, gate->location);
    gate->path = path = trp_path_enter(path, true);
    TrpTypeKind kind = path.leaf->type->kind;
    return (kind != TRP_TYPE_STRUCT && kind != TRP_TYPE_FIXED_ARRAY) ||
           trp_error(&registry->log, TRP_BAD_DECLARATION, gate->location,
                     "a gate cannot tell when %s's '%s', a %s, is set; name a single value",
                     cls->name, gate->name, path.leaf->type->name);
}

bool trp_class_finish_features(TrpClass *cls) {
    const TrpFeature *inherited = cls->parent->feature;
    bool done = true;
    for (const TrpFeature *feature = cls->feature; feature; feature = feature->next) {
        for (uint32_t i = inherited ? inherited->gates.count : 0; i < feature->gates.count; i++) {
            TrpGate *gate = &feature->gates.items[i];
            done &= gate->kind != TRP_GATE_PROPERTY || find_property(cls, gate);
        }
        inherited = inherited ? inherited->next : NULL;
    }
    return done;
}

/* ---- C tables ---- */

static bool add_native_handler(TrpFeature *feature, const TrpFeatureRule *rule) {
    TrpRegistry *registry = feature->writer->kind.registry;
    TrpInitHandler handler = {.state = trp_tag_find(registry->tags, rule->state)};
    return trp_native_callable(registry, feature->writer->info, rule->handler, &handler.callable) &&
           (trp_list_push(trp_class_storage(feature->writer), &feature->handlers, handler) ||
            trp_out_of_memory(&registry->log));
}

void trp_declare_feature_(TrpDeclaring *declaring, const char *name, const void *rules,
                          size_t count, TrpGateCaller *caller) {
    TrpFeature *feature =
        declaring->failed ? NULL : trp_class_add_feature(declaring->cls, name, TRP_NOWHERE);
    bool done = feature != NULL;
    for (size_t i = 0; done && i < count; i++) {
        TrpFeatureRule rule;
        memcpy(&rule, (const char *)rules + i * sizeof rule, sizeof rule);
        done = trp_feature_add_gates(feature, &rule, caller, TRP_NOWHERE) &&
               (!rule.handler || add_native_handler(feature, &rule));
    }
    declaring->failed = !done;
    declaring->finish = trp_class_finish_features;
}
