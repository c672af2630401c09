/* What an event node can name, and where its code hangs in a class. */
#ifndef TRP_GRAPH_EVENTS_H
#define TRP_GRAPH_EVENTS_H

#include "graph/machine/bytecode.h"
#include "graph/model.h"

/* A hook of the object's lifecycle, with the one parameter that it may have, or else a struct whose
 * members are its parameters. */
typedef struct TrpHookEvent {
    const char *name;
    TrpHook hook;
    TrpThunk *call;
    const char *parameter, *type;
    const TrpInfo *members;
} TrpHookEvent;

/* NULL past the last. */
const TrpHookEvent *trp_hook_event_at(size_t index);

/* At most one is set. A function that the class can override comes first. */
typedef struct TrpEvent {
    const TrpFunction *function;
    const TrpHookEvent *hook;
} TrpEvent;

TrpEvent trp_event_named(const TrpClass *cls, const char *name);
/* The entry that `cls` itself has for an event, or NULL. */
TrpEntry *trp_entry_named(const TrpClass *cls, const char *name);
/* Whether a graph that calls the function waits for its delays. */
bool trp_is_awaited(const TrpFunction *function);

/* This event is a function that listens to the object's own actor. The first class that has its
 * node declares it. */
#define TRP_INIT_STATE_EVENT "init_state"
bool trp_is_new_init_state_event(const TrpClass *cls, const char *name);
bool trp_lay_out_init_state_event(TrpRegistry *registry, TrpFunction *function);

/* ---- What nodes remember (state.c) ---- */

/* Adds a property for each node that has state. It reports its own failure. */
bool trp_declare_states(TrpClass *cls, const TrpDefinition *definition);
/* The property of one of the class's own nodes, or NULL. */
const TrpProperty *trp_state_of(const TrpClass *cls, const TrpGraph *graph,
                                const TrpGraphNode *node);
bool trp_is_state(const TrpProperty *property);

#endif
