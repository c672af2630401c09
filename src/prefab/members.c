/* Giving a class the members that its definition lists, and compiling its graphs. */
#include "base/number.h"
#include "definition/parameter_defaults.h"
#include "gameplay/feature.h"
#include "graph/model.h"
#include "prefab/prefab.h"

#include <troupe/library.h>

enum { MOST_PARAMETERS = 64 };

/* A type that is not here is warned of, and left NULL. */
static bool find_type(TrpRegistry *registry, const char *name, TrpLocation location,
                      const TrpType **type) {
    return trp_type_look_up(registry, name, TRP_AS_WARNING(&registry->log, location), type);
}

/* ---- Variables and features ---- */

/* `name` is NULL unless the bound may be another property. */
static bool read_bound(TrpRegistry *registry, const char *text, const char *what,
                       TrpLocation location, double *bound, const char **name) {
    const char *rest = text && name ? trp_double_read(text, &(double){0}) : "";
    if ((!rest || *rest) && trp_is_plain_name(text)) {
        *name = text;
        return true;
    }
    const TrpType *type = text ? trp_type(double, registry) : NULL;
    return !text || (type && trp_value_parse(registry, (TrpStore){0}, type, text, bound, what,
                                             location) == TRP_PARSED);
}

bool trp_variable_describe(TrpRegistry *registry, const TrpVariable *variable,
                           TrpProperty *property) {
    TrpLocation location = variable->location;
    *property = (TrpProperty){.name = variable->name,
                              .was = variable->was,
                              .tooltip = variable->tooltip,
                              .min = -HUGE_VAL,
                              .max = HUGE_VAL,
                              .transient = variable->transient,
                              .replicated = variable->replicated};
    if (!find_type(registry, variable->type, location, &property->type)) {
        return false;
    }
    bool takes_names = !property->type || property->type->hooks;
    return read_bound(registry, variable->min, "min", location, &property->min,
                      takes_names ? &property->min_name : NULL) &&
           read_bound(registry, variable->max, "max", location, &property->max,
                      takes_names ? &property->max_name : NULL) &&
           read_bound(registry, variable->precision, "precision", location, &property->precision,
                      NULL);
}

static bool add_variable(TrpClass *cls, const TrpVariable *variable) {
    TrpProperty property;
    return trp_variable_describe(cls->kind.registry, variable, &property) &&
           (!property.type || trp_class_add_property(cls, property, variable->location));
}

static bool add_features(TrpClass *cls, const TrpDefinition *definition) {
    bool done = true;
    TRP_EACH_ITEM (written, definition->features) {
        TrpFeature *feature = trp_class_add_feature(cls, written->name, written->location);
        done &= feature != NULL;
        TRP_EACH_ITEM (gate, written->gates) {
            TrpFeatureRule rule = {.state = gate->state,
                                   .property = gate->property,
                                   .feature = gate->feature,
                                   .reached = gate->reached};
            done &= feature && trp_feature_add_gates(feature, &rule, NULL, gate->location);
        }
    }
    return trp_class_finish_features(cls) && done;
}

/* ---- Functions, events and dispatchers ---- */

static bool check_parameter(const TrpLog *log, const TrpVariable *parameters, uint32_t index) {
    const TrpVariable *parameter = &parameters[index];
    if (!trp_is_plain_name(parameter->name)) {
        return trp_error(log, TRP_BAD_DECLARATION, parameter->location,
                         "'%s' cannot be a name; use letters, digits, _ and -", parameter->name);
    }
    for (uint32_t i = 0; i < index; i++) {
        if (strcmp(parameters[i].name, parameter->name) == 0) {
            return trp_error(log, TRP_DUPLICATE_NAME, parameter->location,
                             "there is already a parameter '%s'; choose another name",
                             parameter->name);
        }
    }
    return index < MOST_PARAMETERS ||
           trp_error(log, TRP_LIMIT_EXCEEDED, parameter->location,
                     "this is past the limit of %d parameters", MOST_PARAMETERS);
}

/* Leaves the function without parameters, not even an empty list, if a type is not here. */
static bool lay_out(TrpRegistry *registry, const TrpFunctionDefinition *written,
                    TrpFunction *function) {
    TrpParameter parameters[MOST_PARAMETERS];
    const TrpType *result = NULL;
    if (written->result && !find_type(registry, written->result, written->location, &result)) {
        return false;
    }
    if (written->pure && !written->result) {
        return trp_error(&registry->log, TRP_BAD_SIGNATURE, written->location,
                         "a pure function needs a result=\"type\"");
    }
    bool is_known = result || !written->result;
    for (uint32_t i = 0; i < written->parameters.count; i++) {
        const TrpVariable *parameter = &written->parameters.items[i];
        const TrpType *type;
        if (!check_parameter(&registry->log, written->parameters.items, i) ||
            !find_type(registry, parameter->type, parameter->location, &type)) {
            return false;
        }
        parameters[i] =
            (TrpParameter){parameter->name,       .type = type,
                           .was = parameter->was, .is_bounded = parameter->min || parameter->max,
                           .min = -HUGE_VAL,      .max = HUGE_VAL};
        if (!read_bound(registry, parameter->min, "min", parameter->location, &parameters[i].min,
                        NULL) ||
            !read_bound(registry, parameter->max, "max", parameter->location, &parameters[i].max,
                        NULL)) {
            return false;
        }
        is_known &= type != NULL;
    }
    return !is_known ||
           trp_function_lay_out(registry, function, parameters, written->parameters.count, result);
}

static bool add_dispatcher(TrpClass *cls, TrpFunction signature, TrpLocation location) {
    TrpRegistry *registry = cls->kind.registry;
    TrpBuffer name = {.allocator = registry->allocator};
    trp_buffer_format(&name, "%s.%s", cls->name, signature.name);
    TrpProperty property = {.name = signature.name,
                            .type = !name.failed || trp_out_of_memory(&registry->log)
                                        ? trp_type_event(registry, name.data, signature)
                                        : NULL,
                            .was = signature.was,
                            .min = -HUGE_VAL,
                            .max = HUGE_VAL};
    trp_buffer_free(&name);
    return property.type && trp_class_add_property(cls, property, location);
}

/* A callable that has data counts as refusing default objects: see trp_dispatch_. */
static void call_body(TrpObject *self, void *block, const TrpCallable *callable) {
    const TrpFunctionDefinition *written = callable->data;
    if (self->kind_->world) {
        written->body.call(self, block, &written->body);
    } else {
        (void)trp_error(trp_log_of(self), TRP_BAD_CALL, TRP_NOWHERE,
                        "'%s' needs a world; call it on trp_defaults_in", written->name);
    }
}

static bool add_function(TrpClass *cls, const TrpFunctionDefinition *written) {
    TrpFunction function = {.name = written->name,
                            .pure = written->pure,
                            .is_static = trp_fits_(&cls->kind, TRP_TARGET_(TrpFunctionLibrary)),
                            .was = written->was,
                            .runs_on = written->runs_on,
                            .unreliable = written->unreliable};
    bool done = lay_out(cls->kind.registry, written, &function);
    if (!done || !function.parameters) {
        return done;
    }
    for (uint32_t i = 0; i < written->parameters.count; i++) {
        done &= trp_parameter_set_default(cls, &function, i, &written->parameters.items[i].value);
    }
    if (!done) {
        return false;
    }
    if (written->kind == TRP_DEFINES_DISPATCHER) {
        function.defaults_ = NULL; /* its type outlasts a reload: see trp_dispatcher_default */
        return add_dispatcher(cls, function, written->location);
    }
    if (cls->is_interface || written->body.call) {
        function.overridable = true;
        function.callable = written->body.call && written->body.data
                                ? (TrpCallable){call_body, (void *)written}
                                : written->body;
        return trp_class_add_function(cls, function, written->location) != NULL;
    }
    return trp_graph_declare_function(cls, function, written->kind == TRP_DEFINES_EVENT,
                                      written->location);
}

/* ---- The whole class ---- */

static bool add_interface(TrpClass *cls, const TrpImplements *written) {
    TrpRegistry *registry = cls->kind.registry;
    const TrpClass *interface = trp_class_find(registry, written->name);
    if (!interface) {
        TrpSuggestion suggestion = trp_suggest_class(registry, written->name);
        trp_warning(&registry->log, TRP_UNKNOWN_CLASS, written->location,
                    "there is no interface '%s', so %s does not implement it%s", written->name,
                    cls->name, suggestion.hint);
        return true;
    }
    if (!interface->is_interface) {
        return trp_error(&registry->log, TRP_WRONG_CLASS, written->location,
                         "%s is a class, not an interface; use extends", written->name);
    }
    /* One that is still open has failed, and said why. */
    return interface->stage == TRP_CLASS_CLOSED && trp_class_add_interface(cls, interface);
}

bool trp_prefab_add_members(const TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    TrpClass *cls = defined->cls;
    TrpRegistry *registry = cls->kind.registry;
    bool done = trp_problems_report(defined->member_problems, &registry->log) &&
                trp_check_former_names(registry, definition);
    if (!cls->is_interface) {
        cls->settings.abstract |= definition->abstract;
        cls->settings.transient |= definition->transient;
        cls->settings.replicated |= definition->replicated;
        done &= !definition->was || (cls->settings.was = trp_intern(registry, definition->was));
        TRP_EACH_ITEM (variable, definition->variables) {
            done &= add_variable(cls, variable);
        }
        if (!done || !add_features(cls, definition)) {
            return false;
        }
    }
    TRP_EACH_ITEM (interface, definition->implements) {
        done &= add_interface(cls, interface);
    }
    TRP_EACH_ITEM (function, definition->functions) {
        done &= add_function(cls, function);
    }
    return done && (cls->is_interface || trp_graph_declare(cls, definition));
}

bool trp_prefab_compile(const TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    const TrpLog *log = &defined->cls->kind.registry->log;
    if (!trp_problems_report(defined->graph_problems, log)) {
        return false;
    }
    /* Without its base class a graph cannot be checked, and the rest should still load. */
    if (defined->base_is_unknown && definition->graphs.count) {
        trp_warning(log, TRP_UNKNOWN_CLASS, definition->graphs.items[0].location,
                    "the base class of %s is missing, so its graphs do not run",
                    defined->cls->name);
        return true;
    }
    return trp_graph_compile(defined->cls, definition);
}
