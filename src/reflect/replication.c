#include "reflect/replication.h"

const char *trp_runs_on_name(TrpRunsOn runs_on) {
    static const char *const names[] = {"caller", "server", "owner", "everyone"};
    return names[(unsigned)runs_on < TRP_COUNT(names) ? runs_on : TRP_ON_CALLER];
}

/* ---- Checking ---- */

static bool can_have_precision(const TrpType *type) {
    while (trp_type_has_items(type)) {
        type = type->item;
    }
    return type->kind == TRP_TYPE_FLOAT || type->kind == TRP_TYPE_VECTOR ||
           type->kind == TRP_TYPE_STRUCT;
}

static const char *property_mistake(const TrpProperty *property, bool is_in_struct) {
    if ((unsigned)property->replicated > TRP_TO_OWNER) {
        return "is replicated to no one known; give true or TRP_TO_OWNER";
    }
    if (property->replicated && is_in_struct) {
        return "cannot be replicated by itself; mark the property that holds the struct";
    }
    if (property->replicated && property->type->kind == TRP_TYPE_EVENT) {
        return "is an event, whose listeners cannot be replicated; use a function with runs_on";
    }
    if (!isfinite(property->precision) || property->precision < 0) {
        return "needs a precision above 0, such as 0.01, or none";
    }
    return property->precision == 0 || can_have_precision(property->type)
               ? NULL
               : "holds no floats, so it cannot have a precision";
}

bool trp_check_property_marks(const TrpLog *log, const char *owner, bool is_in_struct,
                              const TrpProperty *property, TrpLocation location) {
    const char *mistake = property_mistake(property, is_in_struct);
    return !mistake || trp_error(log, TRP_BAD_DECLARATION, location, "%s's '%s' %s", owner,
                                 property->name, mistake);
}

static const char *function_mistake(const TrpFunction *function) {
    if ((unsigned)function->runs_on > TRP_ON_EVERYONE) {
        return "runs on no one known; give TRP_ON_SERVER, TRP_ON_OWNER or TRP_ON_EVERYONE";
    }
    if (!function->runs_on) {
        return function->unreliable ? "has no runs_on, so it cannot be unreliable" : NULL;
    }
    if (function->result || function->pure || function->latent) {
        return "may run on another machine, so it cannot give a result or be waited for";
    }
    return function->is_static ? "has no object, so it cannot have runs_on" : NULL;
}

bool trp_check_function_marks(const TrpLog *log, const char *owner, const TrpFunction *function,
                              TrpLocation location) {
    const char *mistake = function_mistake(function);
    return !mistake || trp_error(log, TRP_BAD_SIGNATURE, location, "%s's '%s' %s", owner,
                                 function->name, mistake);
}

/* ---- Routes ---- */

typedef struct Route {
    const TrpFunction *function;
    TrpCallable body;
} Route;

static bool runs_here(TrpWorld *world, TrpObject *self, const TrpFunction *function, void *block) {
    bool runs = true;
    for (const TrpRunningSystem *running = ((const TrpWorldHead *)(const void *)world)->systems;
         running; running = running->next) {
        if (running->route) {
            runs &= running->route(world, running->state, self, function, block);
        }
    }
    return runs;
}

static void follow_route(TrpObject *self, void *block, const TrpCallable *callable) {
    const Route *route = callable->data;
    TrpWorld *world = self->kind_->world;
    if (!world) {
        (void)trp_error(trp_log_of(self), TRP_BAD_CALL, TRP_NOWHERE,
                        "'%s' has runs_on, so it needs an object in a world",
                        route->function->name);
        return;
    }
    /* Any version but the object's own is a parent's, called by one that is already running. */
    const TrpCallable *own = trp_kind_callable(self->kind_, route->function);
    bool is_routed = self->handle_ && own && own->data == route;
    if (!is_routed || (trp_check_serial(world, "calling a function that has runs_on") &&
                       runs_here(world, self, route->function, block))) {
        route->body.call(self, block, &route->body);
    }
}

const TrpCallable *trp_past_route(const TrpCallable *callable) {
    return callable && callable->call == follow_route ? &((const Route *)callable->data)->body
                                                      : callable;
}

static bool add_route(TrpClass *cls, const TrpFunction *function, TrpCallable *callable) {
    if (!function->runs_on || !callable->call || callable->call == follow_route) {
        return true;
    }
    Route *route = trp_class_new(cls, Route, 1);
    if (route) {
        *route = (Route){function, *callable};
        *callable = (TrpCallable){follow_route, route};
    }
    return route != NULL;
}

bool trp_class_add_routes(TrpClass *cls) {
    bool done = true;
    TRP_EACH_ITEM (each, cls->functions) {
        TrpFunction *function = (TrpFunction *)*each;
        done = done && (function->overridable || add_route(cls, function, &function->callable));
    }
    TRP_EACH_ITEM (implementation, cls->implementations) {
        if (implementation->writer != cls) {
            continue;
        }
        TRP_EACH_ITEM (each, implementation->owner->functions) {
            done = done && (!(*each)->overridable ||
                            add_route(cls, *each, &implementation->slots.items[(*each)->slot]));
        }
    }
    return done;
}

bool trp_invoke_here_(TrpObject *object, const TrpFunction *function, void *block) {
    const TrpCallable *callable = trp_class_of_(object) && function && object->handle_
                                      ? trp_past_route(trp_kind_callable(object->kind_, function))
                                      : NULL;
    if (callable) {
        callable->call(object, block, callable);
    }
    return callable != NULL;
}
