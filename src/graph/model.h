/* The two steps that make a definition's graphs part of its class, and looking at them. */
#ifndef TRP_GRAPH_MODEL_H
#define TRP_GRAPH_MODEL_H

#include "definition/definition.h"

#include <troupe/graph.h>
#include <troupe/wait.h>

/* What a graph passes to a latent function, in place of its callable's data. */
typedef struct TrpLatentCall {
    TrpWaitToken token; /* first, for the thunks in wait.h */
    const void *data;   /* the callable's own */
} TrpLatentCall;

/* ---- While the class is open. Each reports its own failure. ---- */

/* Adds a function that is laid out already. Until an event node gives it a body, it does nothing.
 * A graph that calls it waits for its delays, unless `is_event`. */
bool trp_graph_declare_function(TrpClass *cls, TrpFunction function, bool is_event,
                                TrpLocation location);
/* Adds the hooks and overrides that event nodes name, and a property for each node that has state.
 * What is wrong with a node is left for compiling to report. */
bool trp_graph_declare(TrpClass *cls, const TrpDefinition *definition);

/* ---- Once it is closed ---- */

/* Gives the class's events their code, all or none. Doing it again replaces the code for new calls;
 * the old code lasts as long as the registry, for the calls that wait in it. */
bool trp_graph_compile(const TrpClass *cls, const TrpDefinition *definition);
/* As trp_graph_inspect, for a definition with one graph. `problems` are listed first. */
TrpGraphView *trp_graph_view(const TrpClass *cls, const TrpDefinition *definition,
                             const TrpProblem *problems);
/* As trp_graph_show. */
bool trp_graph_write(const TrpDefinition *definition, TrpAllocator allocator, TrpLog log,
                     TrpBuffer *text);

#endif
