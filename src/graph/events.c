#include "graph/events.h"

#include "graph/compiler/node.h"
#include "graph/machine/machine.h"
#include "reflect/replication.h"

#include <troupe/actor_tags.h>
#include <troupe/init_states.h>
#include <troupe/input.h>

static void call_for_run(TrpObject *first, void *block, const TrpCallable *callable) {
    TrpRun run = *(const TrpRun *)block;
    for (size_t i = 0; i < run.count; i++) {
        TrpObject *object = trp_run_at(first, run.stride, i);
        if (trp_is_active(object)) {
            trp_graph_call(object, &run.dt, callable);
        }
    }
}

static void call_with_actor(TrpObject *self, void *block, const TrpCallable *callable) {
    TrpActorRef other = trp_ref(TrpActor, *(TrpActor **)block);
    trp_graph_call(self, &other, callable);
}

static void call_if_pressed(TrpObject *self, void *block, const TrpCallable *callable) {
    if (((const TrpInput *)block)->pressed) {
        trp_graph_call(self, block, callable);
    }
}

static void call_if_released(TrpObject *self, void *block, const TrpCallable *callable) {
    if (((const TrpInput *)block)->released) {
        trp_graph_call(self, block, callable);
    }
}

static const TrpHookEvent hook_events[] = {
    {"on_register", TRP_HOOK_ON_REGISTER, trp_graph_call, NULL, NULL, NULL},
    {"begin_play", TRP_HOOK_BEGIN_PLAY, trp_graph_call, NULL, NULL, NULL},
    {"tick", TRP_HOOK_TICK, call_for_run, "dt", "float", NULL},
    {"end_play", TRP_HOOK_END_PLAY, trp_graph_call, "reason", "EndReason", NULL},
    {"on_unregister", TRP_HOOK_ON_UNREGISTER, trp_graph_call, NULL, NULL, NULL},
    {"on_restore", TRP_HOOK_ON_RESTORE, trp_graph_call, NULL, NULL, NULL},
    {"begin_overlap", TRP_HOOK_BEGIN_OVERLAP, call_with_actor, "other", "ref:Actor", NULL},
    {"end_overlap", TRP_HOOK_END_OVERLAP, call_with_actor, "other", "ref:Actor", NULL},
    {"hit", TRP_HOOK_HIT, trp_graph_call, "hit", "Hit", NULL},
    {"tag_changed", TRP_HOOK_TAG_CHANGED, trp_graph_call, NULL, NULL, &trp_info_TrpTagChange},
    {"input_pressed", TRP_HOOK_INPUT, call_if_pressed, NULL, NULL, &trp_info_TrpInput},
    {"input_released", TRP_HOOK_INPUT, call_if_released, NULL, NULL, &trp_info_TrpInput},
    {"input_changed", TRP_HOOK_INPUT, trp_graph_call, NULL, NULL, &trp_info_TrpInput},
};

const TrpHookEvent *trp_hook_event_at(size_t index) {
    return index < TRP_COUNT(hook_events) ? &hook_events[index] : NULL;
}

TrpEvent trp_event_named(const TrpClass *cls, const char *name) {
    const TrpFunction *function = trp_class_present_function(cls, name);
    if (function && function->overridable) {
        return (TrpEvent){.function = function};
    }
    function = trp_is_new_init_state_event(cls, name) ? NULL : trp_class_function(cls, name);
    function = function && function->overridable ? function : NULL;
    for (size_t i = 0; i < TRP_COUNT(hook_events); i++) {
        /* The later hooks also give way to a former name. */
        if (strcmp(hook_events[i].name, name) == 0 && !(function && hook_events[i].members)) {
            return (TrpEvent){.hook = &hook_events[i]};
        }
    }
    return (TrpEvent){.function = function};
}

static TrpEntry *entry_of(const TrpClass *cls, const TrpCallable *callable, TrpThunk *call) {
    TrpEntry *entry = callable && callable->call == call ? callable->data : NULL;
    return entry && entry->cls == cls ? entry : NULL;
}

TrpEntry *trp_entry_named(const TrpClass *cls, const char *name) {
    TrpEvent event = trp_event_named(cls, name);
    if (event.function) {
        return entry_of(cls, trp_past_route(trp_kind_callable(&cls->kind, event.function)),
                        trp_graph_call);
    }
    TrpEntry *entry = NULL;
    if (event.hook) {
        TRP_EACH_ITEM (callable, cls->hooks[event.hook->hook]) {
            entry = entry ? entry : entry_of(cls, callable, event.hook->call);
        }
    }
    return entry;
}

bool trp_is_awaited(const TrpFunction *function) {
    const TrpEntry *first = entry_of(function->owner, &function->callable, trp_graph_call);
    return function->result || (first && first->awaited);
}

bool trp_graph_declare_function(TrpClass *cls, TrpFunction function, bool is_event,
                                TrpLocation location) {
    TrpEntry *entry = trp_class_new(cls, TrpEntry, 1);
    if (!entry) {
        return false;
    }
    function.overridable = true;
    function.callable = (TrpCallable){trp_graph_call, entry};
    *entry = (TrpEntry){.cls = cls, .awaited = !is_event};
    entry->function = trp_class_add_function(cls, function, location);
    return entry->function != NULL;
}

bool trp_is_new_init_state_event(const TrpClass *cls, const char *name) {
    return strcmp(name, TRP_INIT_STATE_EVENT) == 0 && !trp_class_present_function(cls, name);
}

bool trp_lay_out_init_state_event(TrpRegistry *registry, TrpFunction *function) {
    const TrpParameter parameters[] = {{"actor", .type = trp_type(TrpActorRef, registry)},
                                       {"feature", .type = trp_type(TrpString, registry)},
                                       {"state", .type = trp_type(TrpTag, registry)},
                                       {"implementer", .type = trp_type(TrpObjectRef, registry)}};
    bool done = true;
    for (size_t i = 0; i < TRP_COUNT(parameters); i++) {
        done &= parameters[i].type != NULL;
    }
    *function = (TrpFunction){.name = TRP_INIT_STATE_EVENT};
    return done &&
           trp_function_lay_out(registry, function, parameters, TRP_COUNT(parameters), NULL);
}

/* As it registers, so that it hears the first states, which come with begin_play. */
static void listen_to_own_actor(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)block;
    (void)callable;
    trp_listen_to_actor(trp_actor_of(self), self, TRP_INIT_STATE_EVENT, .at_once = true);
}

static bool declare_event(TrpClass *cls, const char *name, TrpLocation location) {
    if (trp_is_new_init_state_event(cls, name)) {
        TrpFunction function;
        return trp_lay_out_init_state_event(cls->kind.registry, &function) &&
               trp_graph_declare_function(cls, function, true, location) &&
               trp_class_add_hook(cls, TRP_HOOK_ON_REGISTER,
                                  (TrpCallable){listen_to_own_actor, NULL});
    }
    TrpEvent event = trp_event_named(cls, name);
    if (!event.hook && (!event.function || event.function->owner == cls)) {
        return true;
    }
    TrpEntry *entry = trp_class_new(cls, TrpEntry, 1);
    if (!entry) {
        return false;
    }
    *entry = (TrpEntry){.cls = cls, .function = event.function};
    if (event.hook) {
        return trp_class_add_hook(cls, event.hook->hook, (TrpCallable){event.hook->call, entry});
    }
    entry->awaited = trp_is_awaited(event.function);
    return trp_class_override(cls, event.function, (TrpCallable){trp_graph_call, entry});
}

bool trp_graph_declare(TrpClass *cls, const TrpDefinition *definition) {
    bool done = true;
    TRP_EACH_ITEM (graph, definition->graphs) {
        TRP_EACH_ITEM (node, graph->nodes) {
            if (trp_node_kind(node->type)->starts && node->name) {
                done = done && declare_event(cls, node->name, node->location);
            }
        }
    }
    return done && trp_declare_states(cls, definition);
}
